//! Writes models, and the definitions that bind their materials.

use glam::Vec3;
use serde_json::{Value, json};

use super::mesh::Mesh;
use crate::gltf_writer::GltfWriter;

const BYTE: u32 = 5120;
const UNSIGNED_SHORT: u32 = 5123;

pub struct Node {
    pub name: String,
    pub mesh: Mesh,
    /// The stem of a file in `cove/materials`.
    pub material: &'static str,
}

impl Node {
    pub fn new(name: &str, mesh: Mesh, material: &'static str) -> Self {
        Self { name: name.to_owned(), mesh, material }
    }
}

pub fn glb(nodes: &[Node]) -> Vec<u8> {
    let mut gltf = GltfWriter::default();
    for Node { name, mesh, .. } in nodes {
        let vertices = mesh.vertices.iter();
        let positions: Vec<_> = vertices.clone().map(|vertex| vertex.position.to_array()).collect();
        let normals: Vec<_> = vertices.clone().map(|v| (v.normal * 127.0).round().extend(0.0).as_i8vec4()).collect();
        let uvs: Vec<_> = vertices.map(|vertex| (vertex.uv * 65535.0).round().as_u16vec2()).collect();
        let mut packed = |bytes: &[u8], kind: &str, component: u32| {
            let view = gltf.view(bytes);
            gltf.json["bufferViews"][view]["byteStride"] = json!(4);
            let accessor = json!({
                "bufferView": view, "componentType": component, "normalized": true, "count": positions.len(),
                "type": kind,
            });
            gltf.push("accessors", accessor)
        };
        let attributes = json!({
            "NORMAL": packed(bytemuck::cast_slice(&normals), "VEC3", BYTE),
            "TEXCOORD_0": packed(bytemuck::cast_slice(&uvs), "VEC2", UNSIGNED_SHORT),
            "POSITION": gltf.floats(&positions),
        });
        let indices = gltf.shorts::<1>(bytemuck::cast_slice(&mesh.triangles));
        let mesh = gltf.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }));
        gltf.push("nodes", json!({ "name": name, "mesh": mesh }));
    }
    gltf.json["scene"] = json!(gltf.push("scenes", json!({ "nodes": Vec::from_iter(0..nodes.len()) })));
    for list in ["extensionsUsed", "extensionsRequired"] {
        gltf.push(list, json!("KHR_mesh_quantization"));
    }
    gltf.glb()
}

pub fn model_path(stem: &str) -> String {
    format!("cove/models/{stem}.glb")
}

pub fn object_path(stem: &str) -> String {
    format!("cove/{stem}.dh-obj")
}

/// Imports a model and binds every slot, since Unity hosts give an unbound one a plain default.
pub fn patches(stem: &str, nodes: &[Node]) -> Vec<Value> {
    let bind = |Node { name, material, .. }: &Node| {
        let path = format!("cove/materials/{material}.dh-mat");
        json!({ "$type": "dh.set-material", "target": name, "slot": 0, "path": path })
    };
    [json!({ "$type": "dh.import-model", "path": model_path(stem) })]
        .into_iter()
        .chain(nodes.iter().map(bind))
        .collect()
}

/// With a line for each key, and for each item of a list.
pub fn definition(root: &Value) -> Vec<u8> {
    let entry = |(key, value): (&String, &Value)| match value.as_array() {
        Some(items) => {
            let lines: Vec<_> = items.iter().map(|item| format!("    {item}")).collect();
            format!("  \"{key}\": [\n{}\n  ]", lines.join(",\n"))
        }
        None => format!("  \"{key}\": {value}"),
    };
    let entries: Vec<_> = root.as_object().expect("a definition is an object").iter().map(entry).collect();
    format!("{{\n{}\n}}\n", entries.join(",\n")).into_bytes()
}

/// To two decimal places, which keeps the map small and its numbers readable.
pub fn number(value: f32) -> Value {
    let hundredths = (value * 100.0).round() as i32;
    if hundredths % 100 == 0 { json!(hundredths / 100) } else { json!(f64::from(hundredths) / 100.0) }
}

pub fn triple(value: Vec3) -> Value {
    value.to_array().map(number).into_iter().collect()
}
