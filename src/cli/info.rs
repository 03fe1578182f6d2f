use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Finding, Subject, print, print_json, tell};
use crate::animate::with_binds;
use crate::avatar::face_report;
use crate::diagnostic::{Diagnostics, Printable, Result};
use crate::profile::{Profile, PropertyTable};
use crate::scene::{Scene, Shared, Transform};
use crate::shot::Shot;
use crate::stage::{Input, Player, Posed};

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
    /// The path of each standard bone.
    rig: serde_json::Map<String, serde_json::Value>,
    /// One line on the eyes and the eyelids.
    face: Option<String>,
    /// How strongly each shows.
    expressions: BTreeMap<&'a str, f32>,
    springs: BTreeMap<&'static str, usize>,
    licences: Vec<BTreeMap<&'a str, &'a str>>,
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
    let asset =
        Shared::new(Input::one(&args.subject.input, &args.subject.open)?.load()?.with_shapes(args.shot.blend_shapes));
    let mut player = Player::new(asset.clone(), &args.shot)?;
    let posed = player.seek(&args.shot, args.shot.time.into())?;
    let mut diagnostics = player.diagnostics(&posed);
    for material in asset.scene.materials() {
        diagnostics.extend(profiles.list().iter().filter_map(|profile| profile.substitution(material)));
    }
    let report = Report::new(&asset.scene, &posed, profiles.list(), &diagnostics);
    if args.subject.json { print_json(&report) } else { print(&report) }?;
    diagnostics.faults().for_each(tell);
    Ok(Finding::when(diagnostics.has_errors()))
}

impl<'a> Report<'a> {
    fn new(scene: &'a Scene, posed: &Posed, profiles: &[Profile], diagnostics: &'a Diagnostics) -> Self {
        let paths = scene.paths();
        let mut nodes: Vec<NodeReport<'_>> = Vec::new();
        for ((node, path), world) in scene.nodes.iter().zip(paths.iter().cloned()).zip(&posed.pose.world_from_node) {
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
                table: profile.properties(
                    with_binds(material, &scene.expressions, &posed.pose.expression_weights)
                        .as_ref()
                        .unwrap_or(material),
                ),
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
            rig: (scene.rig.iter().flat_map(|rig| rig.bones.iter()))
                .map(|(bone, node)| (bone.name().to_owned(), paths[node].clone().into()))
                .collect(),
            face: face_report(scene),
            expressions: (scene.expressions.iter().map(|own| own.name.as_str()))
                .zip(posed.pose.expression_weights.iter().copied())
                .collect(),
            springs: [
                ("chains", scene.springs.len()),
                ("joints", scene.springs.iter().map(|chain| chain.joints.len()).sum()),
                ("colliders", scene.colliders.len()),
            ]
            .into(),
            licences: (scene.licences.iter())
                .map(|licence| licence.terms.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect())
                .collect(),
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
        if self.springs["chains"] > 0 {
            let [chains, joints, colliders] = ["chains", "joints", "colliders"].map(|key| self.springs[key]);
            write!(f, "\nSprings    {chains} chains, {joints} joints, {colliders} authored colliders")?;
        }
        self.face.iter().try_for_each(|face| write!(f, "\nFace       {}", Printable(face)))?;
        write!(f, "\n\nNodes")?;
        for node in &self.nodes {
            write!(f, "\n{:indent$}{}", "", Printable(node.name), indent = 2 + 2 * node.depth)?;
            if !node.materials.is_empty() {
                write!(f, "  [{}]", Printable(&node.materials.join(", ")))?;
            }
        }
        let name = |path: &serde_json::Value| {
            path.as_str().and_then(|path| path.rsplit('/').next()).unwrap_or_default().to_owned()
        };
        section(f, "Rig", self.rig.iter().map(|(bone, path)| format!("{bone:<24} {}", name(path))))?;
        section(f, "Clips", self.clips.iter().map(|(name, seconds)| format!("{name}  {seconds:.2} s")))?;
        section(f, "Expressions", self.expressions.iter().map(|(name, weight)| format!("{name} = {weight}")))?;
        section(f, "Blend shapes", self.shapes.iter().map(|(name, weight)| format!("{name} = {weight}")))?;
        section(f, "Licence", self.licences.iter().flatten().map(|(key, value)| format!("{key:<24} {value}")))?;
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

/// A heading and its lines, unless there are none.
fn section(f: &mut fmt::Formatter<'_>, heading: &str, lines: impl Iterator<Item = String>) -> fmt::Result {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        write!(f, "\n\n{heading}")?;
    }
    lines.try_for_each(|line| write!(f, "\n  {}", Printable(&line)))
}
