use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use glam::{Affine3A, Quat};
use serde::Serialize;

use super::{Finding, print, print_json, tell};
use crate::diagnostic::{Diagnostics, Printable, Result};
use crate::profile::PropertyTable;
use crate::shot::Shot;
use crate::stage::{Asset, Input, OpenOptions, Posed};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A model file, a pallet folder, a definition inside one, or demo
    input: PathBuf,
    /// Print the description as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    open: OpenOptions,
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
    #[serde(flatten)]
    table: PropertyTable,
}

pub fn run(args: &Args) -> Result<Finding> {
    args.shot.validate()?;
    let asset = Input::one(&args.input, &args.open)?.load()?;
    let posed = Posed::new(&asset.scene, &args.shot).map_err(|error| error.in_file(&asset.input))?;
    let report = Report::new(&asset, &posed, &args.shot);
    if args.json { print_json(&report) } else { print(&report) }?;
    asset.diagnostics.iter().for_each(tell);
    Ok(Finding::when(asset.diagnostics.has_errors()))
}

impl<'a> Report<'a> {
    fn new(Asset { scene, diagnostics, .. }: &'a Asset, posed: &Posed, shot: &Shot) -> Self {
        let mut nodes: Vec<NodeReport<'_>> = Vec::new();
        for ((node, path), world) in scene.nodes.iter().zip(scene.paths()).zip(&posed.pose.world_from_node) {
            nodes.push(NodeReport {
                name: &node.name,
                path,
                position: world.translation.into(),
                rotation: rotation_of(world).to_array(),
                materials: node
                    .mesh
                    .iter()
                    .flat_map(|mesh| &mesh.parts)
                    .map(|part| part.material.name.as_str())
                    .collect(),
                depth: node.parent.map_or(0, |parent| nodes[parent].depth + 1),
            });
        }
        let shapes = scene.nodes.iter().flat_map(|node| &node.mesh).flat_map(|mesh| &mesh.shapes);
        let materials = shot.profile.list().iter().flat_map(|profile| {
            scene.materials().into_iter().map(|material| MaterialReport {
                name: &material.name,
                profile: profile.to_string(),
                table: profile.properties(material),
            })
        });
        Self {
            triangles: posed.triangle_count(),
            bounds: [("min", posed.bounds.min.into()), ("max", posed.bounds.max.into())].into(),
            nodes,
            cameras: scene.nodes.iter().filter(|node| node.camera.is_some()).map(|node| node.name.as_str()).collect(),
            lights: posed.lights.len(),
            shapes: shapes.map(|shape| (shape.name.as_str(), shape.weight)).collect(),
            rig: BTreeMap::new(),
            materials: materials.collect(),
            diagnostics,
        }
    }
}

/// A node scaled to nothing has no rotation to speak of.
fn rotation_of(matrix: &Affine3A) -> Quat {
    let (_, rotation, _) = matrix.to_scale_rotation_translation();
    if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY }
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
        if !self.shapes.is_empty() {
            write!(f, "\n\nBlend shapes")?;
            self.shapes.iter().try_for_each(|(name, weight)| write!(f, "\n  {} = {weight}", Printable(name)))?;
        }
        for MaterialReport { name, profile, table } in &self.materials {
            write!(f, "\n\nMaterial {} in {profile}: {}, queue {}", Printable(name), table.shader, table.queue)?;
            table
                .properties
                .iter()
                .try_for_each(|(name, value)| write!(f, "\n  {name:<24} {}", Printable(&value.to_string())))?;
            if !table.keywords.is_empty() {
                write!(f, "\n  {:<24} {}", "keywords", Vec::from_iter(table.keywords.iter().copied()).join(" "))?;
            }
        }
        Ok(())
    }
}
