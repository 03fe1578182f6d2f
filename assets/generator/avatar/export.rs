//! Writes the skeleton and the meshes as a GLB, in compact vertex formats.

use bytemuck::Pod;
use glam::{I8Vec3, I16Vec3, Mat4, Vec3};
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

pub fn glb(meshes: &[(&str, Mesh)]) -> Vec<u8> {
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
    for (name, mesh) in meshes {
        let mesh = add_mesh(&mut gltf, mesh);
        roots.push(gltf.push("nodes", json!({ "name": name, "mesh": mesh, "skin": skin })));
    }
    gltf.json["scene"] = json!(gltf.push("scenes", json!({ "nodes": roots })));
    for list in ["extensionsUsed", "extensionsRequired"] {
        gltf.push(list, json!("KHR_mesh_quantization"));
    }
    gltf.glb()
}

fn add_mesh(gltf: &mut GltfWriter, mesh: &Mesh) -> usize {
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
    let mut json = json!({ "primitives": [{ "attributes": attributes, "indices": gltf.shorts(&indices) }] });
    let targets = shape_names().into_iter().enumerate();
    let (names, targets): (Vec<_>, Vec<_>) =
        targets.filter_map(|(shape, name)| Some((name, add_target(gltf, mesh, shape)?))).unzip();
    if !names.is_empty() {
        json["primitives"][0]["targets"] = json!(targets);
        json["extras"] = json!({ "targetNames": names });
    }
    gltf.push("meshes", json)
}

/// A blend shape as sparse accessors, unless it leaves this mesh alone.
fn add_target(gltf: &mut GltfWriter, mesh: &Mesh, shape: usize) -> Option<Value> {
    const STILL_M: f32 = 5e-5;
    let deltas = mesh.vertices.iter().enumerate().filter_map(|(i, v)| Some((short(i), *v.shapes.get(shape)?)));
    let (moved, deltas): (Vec<_>, Vec<_>) = deltas.filter(|(_, [shift, _])| shift.length() > STILL_M).unzip();
    if moved.is_empty() {
        return None;
    }
    let indices = json!({ "bufferView": gltf.view(&moved), "componentType": UNSIGNED_SHORT });
    let count = mesh.vertices.len();
    let sparse_accessor = |view: usize, component_type: u32| {
        let sparse = json!({ "count": moved.len(), "indices": indices, "values": { "bufferView": view } });
        json!({ "componentType": component_type, "normalized": true, "count": count, "type": "VEC3", "sparse": sparse })
    };
    let shifts: Vec<_> = deltas.iter().map(|[shift, _]| (shift * 32767.0).round().as_i16vec3()).collect();
    let turns: Vec<_> =
        deltas.iter().map(|[_, turn]| (turn * 127.0).round().as_i8vec3().max(I8Vec3::splat(-127))).collect();
    let (mut position, normal) = (sparse_accessor(gltf.view(&shifts), SHORT), sparse_accessor(gltf.view(&turns), BYTE));
    let all_shifts = shifts.into_iter().chain((moved.len() < count).then_some(I16Vec3::ZERO));
    position["min"] = json!(all_shifts.clone().reduce(I16Vec3::min)?.to_array());
    position["max"] = json!(all_shifts.reduce(I16Vec3::max)?.to_array());
    Some(json!({ "POSITION": gltf.push("accessors", position), "NORMAL": gltf.push("accessors", normal) }))
}

fn normalized<T: Pod, const N: usize>(gltf: &mut GltfWriter, values: &[[T; N]], component_type: u32) -> usize {
    let index = gltf.accessor(values, component_type);
    gltf.json["accessors"][index]["normalized"] = json!(true);
    index
}

fn short(index: usize) -> u16 {
    index.try_into().expect("a mesh has fewer than 65,536 vertices")
}
