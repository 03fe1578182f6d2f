//! Builds a GLB from JSON and arrays. The tests use it too.

use bytemuck::Pod;
use serde_json::{Value, json};

pub struct GltfWriter {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Default for GltfWriter {
    fn default() -> Self {
        Self { json: json!({ "asset": { "version": "2.0", "generator": "palletview" } }), binary: Vec::new() }
    }
}

impl GltfWriter {
    /// Appends to one of the root's lists, and gives the index.
    pub fn push(&mut self, list: &str, value: Value) -> usize {
        let root = self.json.as_object_mut().expect("the root is an object");
        let list = root.entry(list).or_insert(json!([])).as_array_mut().expect("this key holds a list");
        list.push(value);
        list.len() - 1
    }

    pub fn view<T: Pod>(&mut self, values: &[T]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": size_of_val(values) });
        self.binary.extend(bytemuck::cast_slice(values));
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, values: &[[T; N]], component_type: u32) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(values);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component_type, "count": values.len(), "type": kind }),
        )
    }

    pub fn floats<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let index = self.accessor(values, 5126);
        let extreme = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            (0..N).map(|i| values.iter().map(|v| v[i]).reduce(pick)).collect()
        };
        self.json["accessors"][index]["min"] = json!(extreme(f32::min));
        self.json["accessors"][index]["max"] = json!(extreme(f32::max));
        index
    }

    pub fn shorts<const N: usize>(&mut self, values: &[[u16; N]]) -> usize {
        self.accessor(values, 5123)
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut root = self.json.clone();
        root["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let number = |value: usize| (value as u32).to_le_bytes();
        let header = [*b"glTF", number(2), number(28 + text.len() + self.binary.len()), number(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &number(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}
