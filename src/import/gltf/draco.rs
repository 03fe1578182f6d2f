//! Primitives that Draco has compressed.

use std::collections::HashMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::{Primitive, Semantic};
use serde::Deserialize;

use super::Gltf;
use super::accessor::Accessor;
use super::document::{extension, lookup, malformed};
use super::extensions::DRACO;
use super::primitive::declared_size;
use crate::diagnostic::Result;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: usize,
    /// Draco's id for each of glTF's attributes.
    attributes: HashMap<String, u32>,
}

pub struct Unpacked {
    mesh: Mesh,
    ids: HashMap<String, u32>,
}

impl Unpacked {
    /// `None` if the primitive is not compressed.
    pub fn of(gltf: &Gltf<'_>, primitive: &Primitive) -> Result<Option<Self>> {
        let others = primitive.extensions.as_ref().map(|all| &all.others);
        let Some(Packed { buffer_view, attributes }) = extension(others, DRACO)? else { return Ok(None) };
        let ((bytes, _), mut mesh) = (gltf.view(buffer_view)?, Mesh::new());
        // The limits were checked against its accessors, which exporters get roughly right.
        let [_, indices] = declared_size(gltf, primitive).map(|count| 2 * count + 64);
        let room = DecodeLimits::default()
            .with_max_faces(indices / 3)
            .with_max_points(indices)
            .with_max_decoded_bytes(256 * indices);
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(&bytes).with_limits(room), &mut mesh)
            .map_err(|error| malformed(format!("its Draco data cannot be read: {error}")))?;
        Ok(Some(Self { mesh, ids: attributes }))
    }

    /// A list of triangles.
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().iter().flatten().map(|point| point.0).collect()
    }

    /// What stands for the accessor `index`, unless that attribute was left uncompressed.
    pub fn attribute<'a>(&self, gltf: &'a Gltf<'a>, semantic: &Semantic, index: usize) -> Result<Option<Accessor<'a>>> {
        let name = semantic.to_string();
        let Some(&id) = self.ids.get(&name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id);
        let attribute =
            attribute.ok_or_else(|| malformed(format!("its Draco data has no attribute {id} for {name}")))?;
        let (count, components) = (self.mesh.num_points(), usize::from(attribute.num_components()).min(4));
        let mut values = attribute.read_f32s(count, components);
        let largest = match attribute.data_type() {
            DataType::Int8 => 127.0,
            DataType::Uint8 => 255.0,
            DataType::Int16 => 32767.0,
            DataType::Uint16 => 65535.0,
            _ => 1.0,
        };
        if lookup(&gltf.document.accessors, index, "accessor")?.normalized && largest > 1.0 {
            values.iter_mut().for_each(|value| *value = (*value / largest).max(-1.0));
        }
        Ok(Some(gltf.accessor_of_floats(index, &values, components)))
    }
}
