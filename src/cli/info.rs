use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Finding, Subject, print, print_json, tell};
use crate::diagnostic::{Diagnostics, Printable, Result};
use crate::profile::{Profile, PropertyTable};
use crate::scene::Transform;
use crate::shot::Shot;
use crate::stage::{Asset, Input, Posed};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    shot: Shot,
}

#[derive(Serialize)]
struct Report<'a> {
    triangles: usize,
    bounds: BTreeMap<&'static str, [f32; 3]>,
    nodes: Vec<NodeReport<'a>>,
    cameras: Vec<&'a str>,
    lights: usize,
    shapes: BTreeMap<&'a str, f32>,
    /// Each one's length in seconds.
    clips: BTreeMap<&'a str, f32>,
    /// Standard bones; only a rig names any.
    rig: BTreeMap<&'a str, &'a str>,
    materials: Vec<MaterialReport<'a>>,
    diagnostics: &'a Diagnostics,
}

#[derive(Serialize)]
struct NodeReport<'a> {
    name: &'a str,
    path: String,
    position: [f32; 3],
    rotation: [f32; 4],
    /// The material in each slot.
    materials: Vec<&'a str>,
    #[serde(skip)]
    depth: usize,
}

#[derive(Serialize)]
struct MaterialReport<'a> {
    name: &'a str,
    profile: String,
    file: Option<&'a str>,
    /// The file and line that set each key of its definition.
    origins: BTreeMap<&'a str, String>,
    #[serde(flatten)]
    table: PropertyTable,
}

pub fn run(args: &Args) -> Result<Finding> {
    args.shot.validate()?;
    let profiles = args.shot.profiles()?;
    let mut asset = Input::one(&args.subject.input, &args.subject.open)?.load()?;
    let posed = Posed::new(&asset.scene, &args.shot).map_err(|error| error.in_file(&asset.input))?;
    asset.diagnostics.extend(posed.diagnostics.iter().map(|fault| fault.clone().in_file(&asset.input)));
    for material in asset.scene.materials() {
        asset.diagnostics.extend(profiles.list().iter().filter_map(|profile| profile.substitution(material)));
    }
    let report = Report::new(&asset, &posed, profiles.list());
    if args.subject.json { print_json(&report) } else { print(&report) }?;
    asset.diagnostics.faults().for_each(tell);
    Ok(Finding::when(asset.diagnostics.has_errors()))
}

impl<'a> Report<'a> {
    fn new(Asset { scene, diagnostics, .. }: &'a Asset, posed: &Posed, profiles: &[Profile]) -> Self {
        let mut nodes: Vec<NodeReport<'_>> = Vec::new();
        for ((node, path), world) in scene.nodes.iter().zip(scene.paths()).zip(&posed.pose.world_from_node) {
            nodes.push(NodeReport {
                name: &node.name,
                path,
                position: world.translation.into(),
                rotation: Transform::Matrix(*world).parts().1.to_array(),
                materials: node
                    .mesh
                    .iter()
                    .flat_map(|mesh| &mesh.parts)
                    .map(|part| part.material.name.as_str())
                    .collect(),
                depth: node.parent.map_or(0, |parent| nodes[parent].depth + 1),
            });
        }
        let nodes = nodes.into_iter().zip(&posed.shown).filter(|(_, shown)| **shown).map(|(node, _)| node).collect();
        let shown = scene.nodes.iter().zip(&posed.pose.shape_weights).zip(&posed.shown).filter(|(_, shown)| **shown);
        // A name that several meshes have gives its largest weight.
        let mut shapes = BTreeMap::new();
        for (shape, &weight) in
            shown.flat_map(|((node, weights), _)| node.mesh.iter().flat_map(|mesh| &mesh.shapes).zip(weights))
        {
            shapes.entry(shape.name.as_str()).and_modify(|largest| *largest = weight.max(*largest)).or_insert(weight);
        }
        let materials = profiles.iter().flat_map(|profile| {
            scene.materials().into_iter().map(|material| MaterialReport {
                name: &material.name,
                profile: profile.to_string(),
                file: material.file.as_deref(),
                origins: material
                    .origins
                    .iter()
                    .map(|(key, place)| (key.as_str(), format!("{}:{}", place.file.name, place.line)))
                    .collect(),
                table: profile.properties(material),
            })
        });
        Self {
            triangles: posed.triangle_count(),
            bounds: [("min", posed.bounds.min.into()), ("max", posed.bounds.max.into())].into(),
            nodes,
            cameras: scene.nodes.iter().filter(|node| node.camera.is_some()).map(|node| node.name.as_str()).collect(),
            lights: posed.lights.len(),
            shapes,
            clips: scene.clips.iter().map(|clip| (clip.name.as_str(), clip.duration_s())).collect(),
            rig: BTreeMap::new(),
            materials: materials.collect(),
            diagnostics,
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = [0, 1, 2].map(|axis| self.bounds["max"][axis] - self.bounds["min"][axis]);
        writeln!(f, "Triangles  {}\nSize       {x:.3} x {y:.3} x {z:.3} m", self.triangles)?;
        write!(f, "Lights     {}", self.lights)?;
        if !self.cameras.is_empty() {
            write!(f, "\nCameras    {}", Printable(&self.cameras.join(", ")))?;
        }
        write!(f, "\n\nNodes")?;
        for node in &self.nodes {
            write!(f, "\n{:indent$}{}", "", Printable(node.name), indent = 2 + 2 * node.depth)?;
            if !node.materials.is_empty() {
                write!(f, "  [{}]", Printable(&node.materials.join(", ")))?;
            }
        }
        if !self.clips.is_empty() {
            write!(f, "\n\nClips")?;
            self.clips.iter().try_for_each(|(name, seconds)| write!(f, "\n  {}  {seconds:.2} s", Printable(name)))?;
        }
        if !self.shapes.is_empty() {
            write!(f, "\n\nBlend shapes")?;
            self.shapes.iter().try_for_each(|(name, weight)| write!(f, "\n  {} = {weight}", Printable(name)))?;
        }
        for MaterialReport { name, profile, table, origins, .. } in &self.materials {
            write!(f, "\n\nMaterial {} in {profile}: {}, queue {}", Printable(name), table.shader, table.queue)?;
            table
                .properties
                .iter()
                .try_for_each(|(name, value)| write!(f, "\n  {name:<24} {}", Printable(&value.to_string())))?;
            origins.iter().try_for_each(|(key, place)| {
                write!(f, "\n  {:<24} is set in {}", Printable(key).to_string(), Printable(place))
            })?;
            if !table.keywords.is_empty() {
                write!(f, "\n  {:<24} {}", "keywords", Vec::from_iter(table.keywords.iter().copied()).join(" "))?;
            }
        }
        Ok(())
    }
}
