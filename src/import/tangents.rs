//! MikkTSpace tangents for normal-mapped geometry that has none.

use std::collections::{HashMap, HashSet};

use bevy_mikktspace::TangentSpace;
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use crate::scene::{Geometry, Mesh, Part, Scene, Shared, Topology};

/// What was made for the last scene, which the next may share.
#[derive(Default)]
pub struct Tangents(HashMap<(Shared<Geometry>, usize), Shared<Geometry>>);

impl Tangents {
    /// Gives tangents to each part whose material has a normal map. Call it once materials are final.
    pub fn add_missing(&mut self, scene: &mut Scene) {
        let meshes = scene.with_objects().flat_map(Scene::meshes);
        let jobs: HashSet<_> =
            meshes.flat_map(|(_, mesh)| (0..mesh.parts.len()).filter_map(|slot| job(mesh, slot))).collect();
        let made = |job: &(Shared<Geometry>, usize)| {
            self.0.get(job).cloned().unwrap_or_else(|| Shared::new(with_tangents(&job.0, job.1)))
        };
        self.0 = jobs.par_iter().map(|job| (job.clone(), made(job))).collect();
        scene.change_all(|scene| {
            for mesh in scene.nodes.iter_mut().flat_map(|node| &mut node.mesh) {
                for slot in 0..mesh.parts.len() {
                    if let Some(job) = job(mesh, slot) {
                        mesh.parts[slot].geometry = self.0[&job].clone();
                    }
                }
            }
        });
    }
}

/// The geometry and UV set that a part needs tangents for, if it needs any.
fn job(mesh: &Mesh, slot: usize) -> Option<(Shared<Geometry>, usize)> {
    let Part { geometry, material } = &mesh.parts[slot];
    let others = mesh.variants.iter().filter(|own| own.slot == slot).map(|own| &own.material);
    let uv_set = [material].into_iter().chain(others).find_map(|own| own.tangent_uv_set())?;
    let lacks_tangents = geometry.topology == Topology::Triangles && geometry.tangents.is_empty();
    (lacks_tangents && uv_set < geometry.uv_sets.len()).then(|| (geometry.clone(), uv_set))
}

fn with_tangents(source: &Geometry, uv_set: usize) -> Geometry {
    let mut corners =
        Corners { geometry: source, uvs: &source.uv_sets[uv_set], crowds: crowds(source), tangents: Vec::new() };
    corners.tangents.resize(source.indices.len(), Vec4::ZERO);
    // The error type has no values.
    let _ = bevy_mikktspace::generate_tangents(&mut corners);

    // The corners at one vertex can disagree, as they do on a mirror seam; each further opinion gets its own vertex.
    let mut geometry = source.clone();
    let mut tangents: Vec<Option<Vec4>> = vec![None; source.positions.len()];
    let (mut copies, mut originals) = (HashMap::new(), Vec::new());
    for (index, tangent) in geometry.indices.iter_mut().zip(corners.tangents) {
        if *tangents[*index as usize].get_or_insert(tangent) != tangent {
            *index = *copies.entry((*index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                originals.push(*index);
                tangents.push(Some(tangent));
                tangents.len() as u32 - 1
            });
        }
    }
    geometry.duplicate_vertices(&originals);
    geometry.tangents = tangents.into_iter().map(Option::unwrap_or_default).collect();
    geometry
}

/// For each corner, which group of a hundred it is in among the corners at its position. MikkTSpace recurses around a
/// vertex and takes quadratic time there, so the hub of a great fan is shown to it as many vertices.
fn crowds(geometry: &Geometry) -> Vec<u32> {
    let mut counts: HashMap<[u32; 3], u32> = HashMap::new();
    let crowd = |&index: &u32| {
        let count = counts.entry((geometry.positions[index as usize] + 0.0).to_array().map(f32::to_bits)).or_default();
        *count += 1;
        *count / 100
    };
    geometry.indices.iter().map(crowd).collect()
}

struct Corners<'a> {
    geometry: &'a Geometry,
    uvs: &'a [Vec2],
    crowds: Vec<u32>,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[3 * face + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.geometry.triangle_count()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let flat = || {
            let [a, b, c] = [0, 1, 2].map(|corner| self.geometry.positions[self.vertex(face, corner)]);
            (b - a).cross(c - a).normalize_or_zero()
        };
        let normal = self.geometry.normals.get(self.vertex(face, corner)).copied().unwrap_or_else(flat);
        // Corners are one vertex only if their normals are equal to the last bit.
        normal.to_array().map(|x| f32::from_bits(x.to_bits() + self.crowds[3 * face + corner]))
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        // MikkTSpace, and a normal map's green, take V to point up the image.
        let uv = self.uvs[self.vertex(face, corner)];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[3 * face + corner] = space.unwrap_or_default().tangent_encoded().into();
    }
}
