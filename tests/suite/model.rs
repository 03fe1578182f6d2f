//! Tiny models for tests.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

pub use crate::gltf_writer::GltfWriter as Model;
use crate::support::{Folder, Light};

/// Half the side of [`Model::quad`].
pub const HALF: f32 = 0.5;
pub const CORNERS: [[f32; 3]; 4] = [[-HALF, -HALF, 0.0], [HALF, -HALF, 0.0], [HALF, HALF, 0.0], [-HALF, HALF, 0.0]];
pub const UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

/// `base` with `more` laid over it, object by object.
pub fn merged(mut base: Value, more: Value) -> Value {
    let (Some(members), Value::Object(more)) = (base.as_object_mut(), &more) else { return more };
    for (key, value) in more {
        let old = members.remove(key).unwrap_or_default();
        members.insert(key.clone(), merged(old, value.clone()));
    }
    base
}

pub fn lit(color: [f32; 4], metallic: f32, roughness: f32) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": metallic, "roughnessFactor": roughness } })
}

pub fn matte() -> Value {
    lit([1.0; 4], 0.0, 1.0)
}

pub fn unlit(color: [f32; 4]) -> Value {
    merged(lit(color, 0.0, 1.0), json!({ "extensions": { "KHR_materials_unlit": {} } }))
}

pub fn with_base_map(material: Value, texture: Value) -> Value {
    merged(material, json!({ "pbrMetallicRoughness": { "baseColorTexture": texture } }))
}

/// An image one row high.
pub fn row(pixels: &[[u8; 4]]) -> DynamicImage {
    RgbaImage::from_fn(pixels.len() as u32, 1, |x, _| Rgba(pixels[x as usize])).into()
}

pub fn encoded(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(image: &DynamicImage) -> Vec<u8> {
    encoded(image, ImageFormat::Png)
}

impl Model {
    /// One quad at the origin, with the material that `material` makes.
    pub fn of_quad(material: impl FnOnce(&mut Self) -> Value) -> Self {
        let mut model = Self::default();
        let material = material(&mut model);
        model.add_quad(material, json!({ "name": "Quad" }));
        model
    }

    /// A primitive that faces +Z, with normals and UVs.
    pub fn quad(&mut self, material: Value) -> Value {
        json!({
            "attributes": {
                "POSITION": self.floats(&CORNERS),
                "NORMAL": self.floats(&[[0.0, 0.0, 1.0]; 4]),
                "TEXCOORD_0": self.floats(&UVS),
            },
            "indices": self.shorts(&[[0], [1], [2], [0], [2], [3]]),
            "material": self.push("materials", material),
        })
    }

    /// Adds a node with a new mesh. With no `scenes`, every top node is drawn.
    pub fn add(&mut self, primitive: Value, node: Value) -> usize {
        let mesh = self.push("meshes", json!({ "primitives": [primitive] }));
        self.push("nodes", merged(json!({ "mesh": mesh }), node))
    }

    pub fn add_quad(&mut self, material: Value, node: Value) -> usize {
        let quad = self.quad(material);
        self.add(quad, node)
    }

    /// A texture reference to an embedded image, unfiltered.
    pub fn texture(&mut self, image: &DynamicImage) -> Value {
        let view = self.view(&png(image));
        self.texture_of(json!({ "bufferView": view, "mimeType": "image/png" }))
    }

    pub fn texture_of(&mut self, image: Value) -> Value {
        let source = self.push("images", image);
        let sampler = self.push("samplers", json!({ "magFilter": 9728, "minFilter": 9728 }));
        json!({ "index": self.push("textures", json!({ "source": source, "sampler": sampler })) })
    }

    pub fn add_light(&mut self, light: Value, node: Value) {
        self.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [light] } });
        self.push("nodes", merged(json!({ "extensions": { "KHR_lights_punctual": { "light": 0 } } }), node));
    }

    /// Renders the model, which must have no errors.
    #[track_caller]
    pub fn light(&self, options: &str) -> Light {
        let folder = Folder::new();
        let light = Light::of(&folder.write("model.glb", self.glb()), options);
        assert!(!light.diagnostics.has_errors(), "{:#?}", light.diagnostics);
        light
    }

    /// A folder that holds the model as `model.glb`.
    pub fn saved(&self) -> Folder {
        let folder = Folder::new();
        folder.write("model.glb", self.glb());
        folder
    }
}
