//! Meshes with their skins and blend shapes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::hierarchy::Turn;
use super::{matrix, vector};
use crate::color::{linear_from_srgb, map_rgb};
use crate::diagnostic::Result;
use crate::import::Context;
use crate::limits;
use crate::scene::{Geometry, Influence, Material, Mesh, MorphDelta, MorphTarget, Part, Shape, Shared, Skin};

pub struct Meshes {
    /// By ufbx's mesh number: each slot's index among the node's materials, and its geometry.
    slots: Vec<Vec<(usize, Shared<Geometry>)>>,
    materials: Vec<Shared<Material>>,
    unbound: Shared<Material>,
}

impl Meshes {
    pub fn read(fbx: &ufbx::Scene, materials: Vec<Shared<Material>>, context: &Context) -> Result<Self> {
        limits::MODEL_ELEMENTS.check(fbx.meshes.iter().map(|mesh| 3 * mesh.num_triangles as u64).sum())?;
        let slots = fbx.meshes.iter().map(|mesh| read_slots(mesh)).collect();
        Ok(Self {
            slots,
            materials,
            unbound: context.unbound.clone().unwrap_or_else(|| Shared::new(Material::default())),
        })
    }

    pub fn of_node(&self, node: &ufbx::Node, index_of: &[Option<usize>], turns: &[Turn]) -> Option<Mesh> {
        let source = node.mesh.as_deref()?;
        let part = |(slot, geometry): &(usize, Shared<Geometry>)| {
            let material =
                node.materials.get(*slot).map(|material| &self.materials[material.element.typed_id as usize]);
            Part { geometry: geometry.clone(), material: material.unwrap_or(&self.unbound).clone() }
        };
        let shape = |channel: &ufbx::BlendChannel| Shape {
            name: shape_name(channel),
            weight: channel.weight as f32,
            is_set: false,
        };
        let joint = |node: &ufbx::Node, fbx_from_mesh: &ufbx::Matrix| {
            let number = node.element.typed_id as usize;
            Some((index_of[number]?, turns[number].node_from_fbx() * matrix(fbx_from_mesh)))
        };
        let own = joint(node, &node.geometry_to_node)?;
        let skin = skin_of(source).map(|skin| {
            let bound = skin
                .clusters
                .iter()
                .map(|cluster| cluster.bone_node.as_ref().and_then(|bone| joint(bone, &cluster.geometry_to_bone)));
            // One more joint, the mesh's own node, holds the vertices that no bone does.
            let (joints, binds): (Vec<_>, Vec<_>) = bound.map(|bound| bound.unwrap_or(own)).chain([own]).unzip();
            Skin { joints, joint_from_mesh: binds.into() }
        });
        // FBX can also offset a mesh within its node without moving the node's children.
        let offset = skin.is_none().then(|| Arc::<[Affine3A]>::from([own.1]));
        Some(Mesh {
            parts: self.slots[source.element.typed_id as usize].iter().map(part).collect(),
            shapes: channels(source).map(shape).collect(),
            skin,
            instances: offset,
            ..Mesh::default()
        })
    }
}

pub fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// Blender names a shape after its geometry; Maya's channels have the deformer's name in front.
fn shape_name(channel: &ufbx::BlendChannel) -> String {
    let own = channel.target_shape.as_ref().map(|shape| &*shape.element.name).filter(|name| !name.is_empty());
    own.unwrap_or(&channel.element.name).to_owned()
}

fn skin_of(mesh: &ufbx::Mesh) -> Option<&ufbx::SkinDeformer> {
    let usable = |skin: &&ufbx::SkinDeformer| (1..usize::from(u16::MAX)).contains(&skin.clusters.len());
    mesh.skin_deformers.iter().map(|skin| &**skin).find(usable)
}

/// One slot for each material that has a triangle, in the order of the mesh's materials. A repeat joins the first.
fn read_slots(mesh: &ufbx::Mesh) -> Vec<(usize, Shared<Geometry>)> {
    let (mut first_slots, mut corners) = (HashMap::new(), vec![Vec::new(); mesh.materials.len().max(1)]);
    let slots: Vec<usize> = (mesh.materials.iter().enumerate())
        .map(|(slot, material)| *first_slots.entry(material.element.typed_id).or_insert(slot))
        .collect();
    let mut triangles = vec![0; 3 * mesh.max_face_triangles];
    for (index, &face) in mesh.faces.iter().enumerate().filter(|(_, face)| face.num_indices >= 3) {
        let slot =
            mesh.face_material.get(index).and_then(|&material| slots.get(material as usize)).copied().unwrap_or(0);
        let count = mesh.triangulate_face(&mut triangles, face) as usize;
        corners[slot].extend_from_slice(&triangles[..3 * count]);
    }
    let used = corners.into_iter().enumerate().filter(|(_, corners)| !corners.is_empty());
    used.map(|(slot, corners)| (slot, Shared::new(read_geometry(mesh, &corners)))).collect()
}

fn read_geometry(mesh: &ufbx::Mesh, corners: &[u32]) -> Geometry {
    let normal = |corner: usize| vector(mesh.vertex_normal[corner]).normalize_or_zero();
    let uv = |set: &ufbx::UvSet, corner: usize| {
        let uv = if set.vertex_uv.exists { set.vertex_uv[corner] } else { ufbx::Vec2::default() };
        Vec2::new(uv.x as f32, 1.0 - uv.y as f32)
    };
    let color = |corner: usize| {
        let ufbx::Vec4 { x, y, z, w } = mesh.vertex_color[corner];
        map_rgb(glam::DVec4::new(x, y, z, w).as_vec4(), linear_from_srgb)
    };
    // FBX stores attributes by corner; corners that agree in everything become one vertex.
    let (mut vertices, mut known, mut key) = (Vec::new(), HashMap::new(), Vec::new());
    let mut weld = |corner: usize| {
        key.clear();
        key.push(mesh.vertex_indices[corner]);
        key.extend(
            mesh.vertex_normal.exists.then(|| normal(corner).to_array().map(f32::to_bits)).into_iter().flatten(),
        );
        key.extend(mesh.vertex_color.exists.then(|| color(corner).to_array().map(f32::to_bits)).into_iter().flatten());
        key.extend(mesh.uv_sets.iter().flat_map(|set| uv(set, corner).to_array().map(f32::to_bits)));
        known.get(&key).copied().unwrap_or_else(|| {
            known.insert(key.clone(), vertices.len() as u32);
            vertices.push(corner);
            vertices.len() as u32 - 1
        })
    };
    let indices = corners.iter().map(|&corner| weld(corner as usize)).collect();
    let points: Vec<usize> = vertices.iter().map(|&corner| mesh.vertex_indices[corner] as usize).collect();
    let each = |exists: bool| vertices.iter().copied().filter(move |_| exists);
    Geometry {
        indices,
        positions: points.iter().map(|&point| vector(mesh.vertices[point])).collect(),
        normals: each(mesh.vertex_normal.exists).map(normal).collect(),
        colors: each(mesh.vertex_color.exists).map(color).collect::<Vec<Vec4>>(),
        uv_sets: mesh.uv_sets.iter().map(|set| each(true).map(|corner| uv(set, corner)).collect()).collect(),
        influence_sets: skin_of(mesh).map(|skin| read_influences(skin, &points)).unwrap_or_default(),
        morph_targets: read_morph_targets(mesh, &points),
        ..Geometry::default()
    }
}

fn read_influences(skin: &ufbx::SkinDeformer, points: &[usize]) -> Vec<Vec<Influence>> {
    /// ufbx sorts a vertex's weights from the heaviest, and those past this many move nothing that can be seen.
    const MOST_SETS: usize = 8;
    let weights = |point: usize| {
        let range = skin.vertices.get(point).map(|vertex| (vertex.weight_begin as usize, vertex.num_weights as usize));
        range.map_or(&[][..], |(first, count)| &skin.weights.as_ref()[first..][..count])
    };
    let influence = |point: usize, set: usize| {
        let mut influence = Influence { joints: [skin.clusters.len() as u16; 4], weights: [0.0; 4] };
        influence.weights[0] = f32::from(set == 0 && weights(point).is_empty());
        for (slot, weight) in weights(point).iter().skip(4 * set).take(4).enumerate() {
            (influence.joints[slot], influence.weights[slot]) = (weight.cluster_index as u16, weight.weight as f32);
        }
        influence
    };
    let sets = skin.max_weights_per_vertex.div_ceil(4).clamp(1, MOST_SETS);
    (0..sets).map(|set| points.iter().map(|&point| influence(point, set)).collect()).collect()
}

fn read_morph_targets(mesh: &ufbx::Mesh, points: &[usize]) -> Vec<MorphTarget> {
    let mut vertices_at: HashMap<usize, Vec<u32>> = HashMap::new();
    if channels(mesh).next().is_some() {
        points.iter().zip(0..).for_each(|(&point, vertex)| vertices_at.entry(point).or_default().push(vertex));
    }
    let target = |channel: &ufbx::BlendChannel| {
        let offsets = channel.target_shape.iter().flat_map(|shape| {
            let normal = |entry| shape.normal_offsets.get(entry).map_or(Vec3::ZERO, |&offset| vector(offset));
            let moves = shape.offset_vertices.iter().zip(shape.position_offsets.iter()).enumerate();
            moves.map(move |(entry, (&point, &offset))| (point as usize, vector(offset), normal(entry)))
        });
        let at_vertices = |(point, position, normal)| {
            let vertices = vertices_at.get(&point).into_iter().flatten();
            vertices.map(move |&vertex| MorphDelta { vertex, position, normal, tangent: Vec3::ZERO })
        };
        let mut deltas: Vec<_> = offsets
            .filter(|(_, position, normal)| [*position, *normal] != [Vec3::ZERO; 2])
            .flat_map(at_vertices)
            .collect();
        deltas.sort_by_key(|delta| delta.vertex);
        // Exporters that work out no normals write zeros.
        MorphTarget { has_normals: deltas.iter().any(|delta| delta.normal != Vec3::ZERO), deltas }
    };
    channels(mesh).map(target).collect()
}
