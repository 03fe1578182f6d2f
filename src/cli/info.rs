use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use glam::Affine3A;
use serde::Serialize;

use super::{Finding, Subject, print, print_json, tell};
use crate::animate::with_binds;
use crate::avatar::face_report;
use crate::diagnostic::{Diagnostics, Printable, Result};
use crate::profile::{Profile, PropertyTable, WaterLook};
use crate::scene::{PropBox, Scene, Shared, Transform};
use crate::shot::Shot;
use crate::stage::{Input, Performance, Player, Posed, Stance, cameras};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  palletview info model.glb --profile urp                        The properties that URP's shader gets
  palletview info demo:avatar --animation walk --time 1 --json   Where each bone is")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    shot: Shot,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    triangles: usize,
    bounds: BTreeMap<&'static str, [f32; 3]>,
    nodes: Vec<NodeReport<'a>>,
    physics_props: Vec<PropReport>,
    cameras: Vec<&'a str>,
    variants: BTreeSet<&'a str>,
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

impl<'a> NodeReport<'a> {
    fn new(name: &'a str, path: String, world: Affine3A, depth: usize) -> Self {
        let rotation = Transform::Matrix(world).parts().1.to_array();
        Self { name, path, position: world.translation.into(), rotation, materials: Vec::new(), depth }
    }

    /// The nodes of a scene that are shown, which may be under one of a map's entities.
    fn all(scene: &'a Scene, stance: &Stance, world_from_pose: Affine3A, under: Option<&Self>) -> Vec<Self> {
        let mut nodes: Vec<Self> = Vec::new();
        for (node, &place) in scene.nodes.iter().zip(&stance.pose.world_from_node) {
            let above = node.parent.map(|parent| &nodes[parent]).or(under);
            let (path, depth) = above
                .map_or((node.name.clone(), 0), |above| (format!("{}/{}", above.path, node.name), above.depth + 1));
            let materials =
                node.mesh.iter().flat_map(|mesh| &mesh.parts).map(|part| part.material.name.as_str()).collect();
            nodes.push(Self { materials, ..Self::new(&node.name, path, world_from_pose * place, depth) });
        }
        nodes.into_iter().zip(&*stance.shown).filter(|(_, shown)| **shown).map(|(node, _)| node).collect()
    }
}

/// The static box of an instance.
#[derive(Serialize)]
struct PropReport {
    path: String,
    position: [f32; 3],
    rotation: [f32; 4],
    size: [f32; 3],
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
    let report = Report::new(&asset.scene, &player, &posed, (profiles.list(), args.shot.water), &diagnostics);
    if args.subject.json { print_json(&report) } else { print(&report) }?;
    diagnostics.faults().for_each(tell);
    Ok(Finding::when(diagnostics.has_errors()))
}

impl<'a> Report<'a> {
    fn new(
        scene: &'a Scene,
        player: &'a Player,
        posed: &Posed,
        (profiles, water): (&[Profile], WaterLook),
        diagnostics: &'a Diagnostics,
    ) -> Self {
        let (paths, pose, bounds) = (scene.paths(), &posed.stance.pose, posed.tight_bounds());
        let (mut nodes, mut props) = (NodeReport::all(scene, &posed.stance, Affine3A::IDENTITY, None), Vec::new());
        let mut stances = vec![(scene, &*posed.stance)];
        for (map, (index, performance)) in scene.map.iter().cycle().zip(player.entities()) {
            let entity = &map.entities[index];
            let own = NodeReport::new(
                &entity.name,
                map.path(index),
                entity.world_from_entity,
                map.lineage(index).count() - 1,
            );
            props.extend(map.prop_box(entity).map(|PropBox { center, rotation, size }| PropReport {
                path: own.path.clone(),
                position: center.into(),
                rotation: rotation.into(),
                size: size.into(),
            }));
            let within = performance.map(|Performance { object, stance, world_from_pose }| {
                stances.extend(object.shape_names().next().map(|_| (object, stance)));
                NodeReport::all(object, stance, world_from_pose, Some(&own))
            });
            nodes.extend([own].into_iter().chain(within.into_iter().flatten()));
        }
        let shown =
            stances.iter().flat_map(|(scene, own)| scene.nodes.iter().zip(&own.pose.shape_weights).zip(&*own.shown));
        let shown = shown.filter(|(_, shown)| **shown);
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
                table: profile.properties_with(
                    with_binds(material, &scene.expressions, &pose.expression_weights).as_ref().unwrap_or(material),
                    water,
                ),
            })
        });
        Self {
            triangles: posed.triangle_count(),
            bounds: [("min", bounds.min.into()), ("max", bounds.max.into())].into(),
            nodes,
            physics_props: props,
            cameras: cameras(scene).map(|(name, ..)| name).collect(),
            variants: scene.variant_names(),
            lights: posed.lights.len(),
            shapes,
            clips: scene.clips.iter().map(|clip| (clip.name.as_str(), clip.duration_s())).collect(),
            rig: (scene.rig.iter().flat_map(|rig| rig.bones.iter()))
                .map(|(bone, node)| (bone.name().to_owned(), paths[node].clone().into()))
                .collect(),
            face: face_report(scene),
            expressions: (scene.expressions.iter().map(|own| own.name.as_str()))
                .zip(pose.expression_weights.iter().copied())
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
        section(f, "Physics props", self.physics_props.iter().map(|own| format!("{}  {:?} m", own.path, own.size)))?;
        section(f, "Material variants", self.variants.iter().map(ToString::to_string))?;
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
