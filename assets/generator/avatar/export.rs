//! Writes the skeleton and the meshes as a GLB, in compact vertex formats.

use bytemuck::Pod;
use glam::{I16Vec3, Mat4, Vec3};
use serde_json::{Value, json};

use super::face::shape_names;
use super::mesh::Mesh;
use super::skeleton::BONES;
use crate::gltf_writer::GltfWriter;

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

/// Each node has a name, and a mesh for each of its material slots.
pub fn glb(nodes: &[(&str, Vec<Mesh>)]) -> Vec<u8> {
    let mut gltf = GltfWriter::default();
    // The bones come first, so that a bone's index is also its node's.
    for (index, bone) in BONES.iter().enumerate() {
        let offset = bone.position - bone.parent.map_or(Vec3::ZERO, |parent| BONES[parent].position);
        let mut node = json!({ "name": bone.name, "translation": offset.to_array() });
        let children: Vec<_> = (0..BONES.len()).filter(|&child| BONES[child].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        gltf.push("nodes", node);
    }
    let unbind: Vec<_> = BONES.iter().map(|bone| Mat4::from_translation(-bone.position).to_cols_array()).collect();
    let unbind = gltf.accessor(&unbind, FLOAT);
    let skin = gltf.push("skins", json!({ "joints": Vec::from_iter(0..BONES.len()), "inverseBindMatrices": unbind }));

    let mut roots = vec![gltf.push("nodes", json!({ "name": "Armature", "children": [0] }))];
    for (name, slots) in nodes {
        let mut mesh = json!({ "primitives": Vec::from_iter(slots.iter().map(|slot| add_primitive(&mut gltf, slot))) });
        if slots[0].has_shapes() {
            mesh["extras"] = json!({ "targetNames": shape_names() });
        }
        let mesh = gltf.push("meshes", mesh);
        roots.push(gltf.push("nodes", json!({ "name": name, "mesh": mesh, "skin": skin })));
    }
    gltf.json["scene"] = json!(gltf.push("scenes", json!({ "nodes": roots })));
    for list in ["extensionsUsed", "extensionsRequired"] {
        gltf.push(list, json!("KHR_mesh_quantization"));
    }
    gltf.glb()
}

fn add_primitive(gltf: &mut GltfWriter, mesh: &Mesh) -> Value {
    let vertices = mesh.vertices.iter();
    let positions: Vec<_> = vertices.clone().map(|vertex| vertex.position.to_array()).collect();
    let normals: Vec<_> = vertices.clone().map(|v| (v.normal * 127.0).round().extend(0.0).as_i8vec4().into()).collect();
    let uvs: Vec<_> = vertices.clone().map(|vertex| (vertex.uv * 65535.0).round().as_u16vec2().into()).collect();
    let (joints, weights): (Vec<_>, Vec<_>) = vertices.map(|vertex| vertex.weights.packed()).unzip();

    // A normal's fourth byte is padding.
    let normals = normalized::<i8, 4>(gltf, &normals, BYTE);
    gltf.json["accessors"][normals]["type"] = json!("VEC3");
    let view = gltf.json["accessors"][normals]["bufferView"].as_u64().expect("it has a view") as usize;
    gltf.json["bufferViews"][view]["byteStride"] = json!(4);

    let attributes = json!({
        "POSITION": gltf.floats(&positions),
        "NORMAL": normals,
        "TEXCOORD_0": normalized::<u16, 2>(gltf, &uvs, UNSIGNED_SHORT),
        "JOINTS_0": gltf.accessor(&joints, UNSIGNED_BYTE),
        "WEIGHTS_0": normalized(gltf, &weights, UNSIGNED_BYTE),
    });
    let indices: Vec<_> = mesh.triangles.as_flattened().iter().map(|&index| [short(index as usize)]).collect();
    let mut primitive = json!({ "attributes": attributes, "indices": gltf.shorts(&indices) });
    if mesh.has_shapes() {
        primitive["targets"] = (0..shape_names().len()).map(|shape| add_target(gltf, mesh, shape)).collect();
    }
    primitive
}

/// A blend shape, which stores only the vertices that it moves.
fn add_target(gltf: &mut GltfWriter, mesh: &Mesh, shape: usize) -> Value {
    let deltas = mesh.vertices.iter().enumerate().filter_map(|(index, vertex)| {
        let [shift, turn] = *vertex.shapes.get(shape)?;
        let (shift, turn) = ((shift * 32767.0).round().as_i16vec3(), (turn * 127.0).round().as_i8vec3());
        (shift != I16Vec3::ZERO).then_some((short(index), shift, turn))
    });
    let (moved, shifts, turns): (Vec<_>, Vec<_>, Vec<_>) = deltas.collect();
    let count = mesh.vertices.len();
    let [mut position, mut normal] =
        [SHORT, BYTE].map(|kind| json!({ "componentType": kind, "normalized": true, "count": count, "type": "VEC3" }));
    if !moved.is_empty() {
        let indices = json!({ "bufferView": gltf.view(&moved), "componentType": UNSIGNED_SHORT });
        let sparse = |view| json!({ "count": moved.len(), "indices": indices, "values": { "bufferView": view } });
        position["sparse"] = sparse(gltf.view(&shifts));
        normal["sparse"] = sparse(gltf.view(&turns));
    }
    let all_shifts = shifts.into_iter().chain((moved.len() < count).then_some(I16Vec3::ZERO));
    position["min"] = json!(all_shifts.clone().fold(I16Vec3::MAX, I16Vec3::min).to_array());
    position["max"] = json!(all_shifts.fold(I16Vec3::MIN, I16Vec3::max).to_array());
    json!({ "POSITION": gltf.push("accessors", position), "NORMAL": gltf.push("accessors", normal) })
}

fn normalized<T: Pod, const N: usize>(gltf: &mut GltfWriter, values: &[[T; N]], component_type: u32) -> usize {
    let index = gltf.accessor(values, component_type);
    gltf.json["accessors"][index]["normalized"] = json!(true);
    index
}

fn short(index: usize) -> u16 {
    index.try_into().expect("a mesh has fewer than 65,536 vertices")
}
