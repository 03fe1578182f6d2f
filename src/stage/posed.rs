//! A scene in one pose, flattened into what is drawn.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use super::PlacedLight;
use crate::animate::{Pose, deform};
use crate::diagnostic::Result;
use crate::limits;
use crate::scene::{Bounds, Geometry, Material, Mesh, Part, Scene, Shared};
use crate::shot::Shot;

pub struct Posed {
    pub pose: Pose,
    /// In the order in which the scene first uses them.
    pub batches: Vec<Batch>,
    pub lights: Vec<PlacedLight>,
    /// Of everything drawn, after skinning and morphing. A unit box when nothing is.
    pub bounds: Bounds,
    /// Whether there are few enough vertices for [`Self::outline`] to give them all.
    has_exact_outline: bool,
}

/// Copies of one geometry that can be drawn in one call.
pub struct Batch {
    pub geometry: Shared<Geometry>,
    pub material: Shared<Material>,
    /// The placements turn the geometry inside out, so its front faces wind the other way.
    pub mirrored: bool,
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
        let pose = Pose::stored(scene);
        let shown = shown_nodes(scene, &shot.hide)?;
        let nodes = || scene.nodes.iter().enumerate().filter(|(index, _)| shown[*index]);
        let meshes: Vec<_> = nodes().filter_map(|(index, node)| Some((index, node.mesh.as_ref()?))).collect();
        let copies = |mesh: &Mesh| mesh.parts.len() * mesh.instances.as_ref().map_or(1, |instances| instances.len());
        limits::PLACEMENTS.check(meshes.iter().map(|(_, mesh)| copies(mesh) as u64).sum())?;

        let parts: Vec<_> = meshes.par_iter().flat_map(|&(node, mesh)| deformed_parts(mesh, node, &pose)).collect();
        let batches = gather(parts);
        let lights =
            nodes().filter_map(|(index, node)| Some(PlacedLight::new(node.light?, pose.world_from_node[index])));
        let vertices: usize = batches.iter().map(|batch| batch.geometry.positions.len() * batch.placements.len()).sum();
        let lights = lights.collect();
        let mut posed = Self { pose, batches, lights, bounds: Bounds::EMPTY, has_exact_outline: vertices <= 4_000_000 };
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

fn shown_nodes(scene: &Scene, hide: &[String]) -> Result<Vec<bool>> {
    let mut shown = vec![true; scene.nodes.len()];
    for target in hide {
        shown[scene.find(target).map_err(|error| error.about("--hide"))?] = false;
    }
    for (index, node) in scene.nodes.iter().enumerate() {
        shown[index] &= node.parent.is_none_or(|parent| shown[parent]);
    }
    Ok(shown)
}

/// Each part of a mesh after morphing and skinning, with the places where it is drawn.
fn deformed_parts(mesh: &Mesh, node: usize, pose: &Pose) -> Vec<(Part, Vec<Affine3A>)> {
    let joints = mesh.skin.as_ref().map(|skin| pose.joint_matrices(skin));
    let deformed = |part: &Part| {
        let joints = joints.as_deref().filter(|_| !part.geometry.influence_sets.is_empty());
        let geometry = deform(&part.geometry, &mesh.shapes, joints).map_or_else(|| part.geometry.clone(), Shared::new);
        // Only its joints place a skinned mesh.
        let world_from_node = if joints.is_some() { Affine3A::IDENTITY } else { pose.world_from_node[node] };
        let instances = mesh.instances.as_deref().unwrap_or(&[Affine3A::IDENTITY]);
        let places = instances.iter().map(|&instance| world_from_node * instance).collect();
        (Part { geometry, material: part.material.clone() }, places)
    };
    mesh.parts.par_iter().filter(|part| !part.geometry.indices.is_empty()).map(deformed).collect()
}

fn gather(parts: Vec<(Part, Vec<Affine3A>)>) -> Vec<Batch> {
    let (mut batches, mut known, mut measured) = (Vec::<Batch>::new(), HashMap::new(), HashMap::new());
    let mut orders = 0..;
    for (Part { geometry, material }, places) in parts {
        let bounds =
            *measured.entry(geometry.clone()).or_insert_with(|| Bounds::around(geometry.positions.iter().copied()));
        for (world_from_mesh, order) in places.into_iter().zip(&mut orders) {
            // Scaling to nothing is a common way to hide a mesh, and must not widen the bounds.
            let is_collapsed = world_from_mesh.matrix3 == glam::Mat3A::ZERO;
            let is_in_reach = |corner: &Vec3| world_from_mesh.transform_point3(*corner).length() < FARTHEST_M;
            if is_collapsed || !bounds.corners().iter().all(is_in_reach) {
                continue;
            }
            let mirrored = world_from_mesh.matrix3.determinant() < 0.0;
            let index = *known.entry((geometry.clone(), material.clone(), mirrored)).or_insert_with(|| {
                let (geometry, material) = (geometry.clone(), material.clone());
                batches.push(Batch { geometry, material, mirrored, bounds, placements: Vec::new() });
                batches.len() - 1
            });
            batches[index].placements.push(Placement { world_from_mesh, order });
        }
    }
    batches
}
