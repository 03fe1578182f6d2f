//! A scene in one pose, flattened into what is drawn.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};

use glam::{Affine3A, Mat3A, Vec3};
use rayon::prelude::*;

use super::PlacedLight;
use crate::animate::{Pose, deform};
use crate::diagnostic::{Code, Diagnostic, Result, suggest};
use crate::limits;
use crate::scene::{Bounds, Clip, Geometry, Material, Mesh, Part, Scene, Shared};
use crate::shot::Shot;

pub struct Posed {
    pub pose: Pose,
    /// In the order in which the scene first uses them.
    pub batches: Vec<Batch>,
    pub lights: Vec<PlacedLight>,
    /// Of everything drawn, after skinning and morphing. A unit box when nothing is.
    pub bounds: Bounds,
    /// Whether each node is there: neither hidden nor an accessory of another role.
    pub shown: Vec<bool>,
    /// What could not be placed.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether there are few enough vertices for [`Self::outline`] to give them all.
    has_exact_outline: bool,
}

/// Copies of one geometry that can be drawn in one call.
pub struct Batch {
    pub geometry: Shared<Geometry>,
    pub material: Shared<Material>,
    /// The placements turn the geometry inside out, so its front faces wind the other way.
    pub mirrored: bool,
    pub casts_shadow: bool,
    /// In the geometry's own space.
    pub bounds: Bounds,
    pub placements: Vec<Placement>,
}

#[derive(Clone, Copy)]
pub struct Placement {
    pub world_from_mesh: Affine3A,
    /// The place in the scene's own order, which settles ties in sorting.
    pub order: u32,
}

/// Past this, squared distances overflow 32-bit floats.
const FARTHEST_M: f32 = 1e15;

impl Posed {
    pub fn new(scene: &Scene, shot: &Shot) -> Result<Self> {
        let pose =
            Pose::new(scene, shot.animation.as_deref().map(|name| find_clip(scene, name)).transpose()?, shot.time);
        let shown = shown_nodes(scene, shot)?;
        let nodes = || scene.nodes.iter().enumerate().filter(|(index, _)| shown[*index]);
        let meshes: Vec<_> = nodes()
            .filter_map(|(index, node)| Some((index, node.mesh.as_ref().filter(|mesh| !mesh.is_disabled)?)))
            .collect();
        let copies = |mesh: &Mesh| mesh.instances.as_ref().map_or(1, |instances| instances.len() as u64);
        let total = |each: fn(&Part) -> u64| {
            meshes.iter().map(|(_, mesh)| copies(mesh) * mesh.parts.iter().map(each).sum::<u64>()).sum()
        };
        limits::PLACEMENTS.check(total(|_| 1))?;
        limits::TRIANGLES.check(total(|part| part.geometry.triangle_count() as u64))?;

        let morphed = Morphed::default();
        let parts: Vec<_> =
            meshes.par_iter().flat_map(|&(node, mesh)| deformed_parts(mesh, node, &pose, &morphed)).collect();
        let (batches, lost) = gather(parts);
        let lost = lost.into_iter().map(|node| {
            let message =
                format!("`{}` is not drawn: its place is not finite, or is too far away", scene.nodes[node].name);
            Diagnostic::error(Code::BadModel, message, "correct its transform, its instances or its bind matrices")
        });
        let lights =
            nodes().filter_map(|(index, node)| Some(PlacedLight::new(node.light?, pose.world_from_node[index])));
        let vertices: usize = batches.iter().map(|batch| batch.geometry.positions.len() * batch.placements.len()).sum();
        let lights = lights.collect();
        let mut posed = Self {
            pose,
            batches,
            lights,
            shown,
            diagnostics: lost.collect(),
            bounds: Bounds::EMPTY,
            has_exact_outline: vertices <= 4_000_000,
        };
        let mut bounds = Bounds::EMPTY;
        posed.outline(|point| bounds = bounds.union(Bounds { min: point, max: point }));
        posed.bounds =
            if bounds.is_empty() { Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) } } else { bounds };
        Ok(posed)
    }

    /// Visits points whose hull holds everything drawn.
    pub fn outline(&self, mut visit: impl FnMut(Vec3)) {
        for batch in &self.batches {
            let corners = batch.bounds.corners();
            let points = if self.has_exact_outline { &batch.geometry.positions[..] } else { &corners };
            for placement in &batch.placements {
                points.iter().for_each(|&point| visit(placement.world_from_mesh.transform_point3(point)));
            }
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.geometry.triangle_count() * batch.placements.len()).sum()
    }
}

fn find_clip<'a>(scene: &'a Scene, name: &str) -> Result<&'a Clip> {
    scene.clips.iter().find(|clip| clip.name == name).ok_or_else(|| {
        let remedy = suggest(name, scene.clips.iter().map(|clip| &clip.name));
        Diagnostic::error(Code::Usage, format!("--animation: there is no clip `{name}`"), remedy)
    })
}

fn shown_nodes(scene: &Scene, shot: &Shot) -> Result<Vec<bool>> {
    let mut shown: Vec<_> =
        scene.nodes.iter().map(|node| node.role.as_ref().is_none_or(|role| *role == shot.role)).collect();
    for target in &shot.hide {
        shown[scene.find(target).map_err(|error| error.about("--hide"))?] = false;
    }
    for (index, node) in scene.nodes.iter().enumerate() {
        shown[index] &= node.parent.is_none_or(|parent| shown[parent]);
    }
    Ok(shown)
}

/// A part after morphing and skinning, with the places where it is drawn.
struct PlacedPart {
    node: usize,
    part: Part,
    casts_shadow: bool,
    places: Vec<Affine3A>,
}

/// Geometry with no skin, by its weights, so that copies of a morphed mesh share one result.
type Morphed = Mutex<HashMap<(Shared<Geometry>, Vec<u32>), Shared<Geometry>>>;

fn deformed_parts(mesh: &Mesh, node: usize, pose: &Pose, morphed: &Morphed) -> Vec<PlacedPart> {
    let (joints, weights) = (mesh.skin.as_ref().map(|skin| pose.joint_matrices(skin)), &pose.shape_weights[node]);
    let deformed = |Part { geometry, material }: &Part| {
        let joints = joints.as_deref().filter(|_| !geometry.influence_sets.is_empty());
        let apply = || deform(geometry, weights, joints).map_or_else(|| geometry.clone(), Shared::new);
        let geometry = if joints.is_some() || weights.is_empty() {
            apply()
        } else {
            let key = (geometry.clone(), weights.iter().map(|weight| weight.to_bits()).collect());
            morphed.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(apply).clone()
        };
        // Only its joints place a skinned mesh.
        let world_from_node = if joints.is_some() { Affine3A::IDENTITY } else { pose.world_from_node[node] };
        let instances = mesh.instances.as_deref().unwrap_or(&[Affine3A::IDENTITY]);
        let places = instances.iter().map(|&instance| world_from_node * instance).collect();
        PlacedPart {
            node,
            part: Part { geometry, material: material.clone() },
            casts_shadow: !mesh.casts_no_shadow,
            places,
        }
    };
    mesh.parts.par_iter().filter(|part| !part.geometry.indices.is_empty()).map(deformed).collect()
}

/// Gives the batches, and the nodes with something that could not be placed.
fn gather(parts: Vec<PlacedPart>) -> (Vec<Batch>, BTreeSet<usize>) {
    let (mut batches, mut known, mut measured) = (Vec::<Batch>::new(), HashMap::new(), HashMap::new());
    let (mut orders, mut lost) = (0.., BTreeSet::new());
    for PlacedPart { node, part: Part { geometry, material }, casts_shadow, places } in parts {
        let measure = || {
            let positions = &geometry.positions;
            positions.iter().all(|position| position.is_finite()).then(|| Bounds::around(positions.iter().copied()))
        };
        let bounds = *measured.entry(geometry.clone()).or_insert_with(measure);
        // Scaling to nothing is a common way to hide a mesh, and must not widen the bounds.
        for (world_from_mesh, order) in places.into_iter().filter(|place| place.matrix3 != Mat3A::ZERO).zip(&mut orders)
        {
            let is_in_reach = |corner: &Vec3| world_from_mesh.transform_point3(*corner).length() < FARTHEST_M;
            let Some(bounds) = bounds.filter(|bounds| bounds.corners().iter().all(is_in_reach)) else {
                lost.insert(node);
                continue;
            };
            let mirrored = world_from_mesh.matrix3.determinant() < 0.0;
            let index =
                *known.entry((geometry.clone(), material.clone(), mirrored, casts_shadow)).or_insert_with(|| {
                    let (geometry, material) = (geometry.clone(), material.clone());
                    batches.push(Batch { geometry, material, mirrored, casts_shadow, bounds, placements: Vec::new() });
                    batches.len() - 1
                });
            batches[index].placements.push(Placement { world_from_mesh, order });
        }
    }
    (batches, lost)
}
