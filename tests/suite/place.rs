//! Small maps for tests.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::model::{Model, matte, merged};
use crate::support::{Folder, Light};

/// A pallet with `quad.dh-obj`, a white matte square metre that faces up, and a map of `m.dh-map`.
pub struct Place {
    pub folder: Folder,
    pub entities: Vec<Value>,
    pub more: Value,
}

impl Place {
    pub fn new() -> Self {
        let (folder, mut model) = (Folder::new(), Model::default());
        model.add_quad(
            matte(),
            json!({ "name": "Quad", "rotation": Quat::from_rotation_arc(Vec3::Z, Vec3::Y).to_array() }),
        );
        folder.write("quad.glb", model.glb());
        folder.write("pallet.dh", r#"{ "id": "com.example.place" }"#);
        let place = Self { folder, entities: Vec::new(), more: json!({}) };
        place.object("quad", json!({}));
        place
    }

    /// Writes `NAME.dh-obj`, which is the quad in a material of its own.
    pub fn object(&self, name: &str, material: Value) {
        let patches = json!([
            { "$type": "dh.import-model", "path": "quad.glb" },
            { "$type": "dh.set-material", "target": "Quad", "path": format!("{name}.dh-mat") },
        ]);
        self.folder.write(&format!("{name}.dh-obj"), json!({ "patches": patches }).to_string());
        self.folder.write(&format!("{name}.dh-mat"), material.to_string());
    }

    pub fn add(&mut self, kind: &str, entity: Value) {
        self.entities.push(merged(json!({ "$type": format!("dh.{kind}") }), entity));
    }

    /// A square of `object` about `center`.
    pub fn square(&mut self, object: &str, center: impl Into<Vec3>, normal: Vec3, side_m: f32) {
        let (position, rotation) = (center.into().to_array(), Quat::from_rotation_arc(Vec3::Y, normal).to_array());
        self.add("instance", json!({ "object": format!("{object}.dh-obj"), "position": position, "rotation": rotation, "scale": side_m }));
    }

    /// A cube of six one-sided walls, which face inwards if `facing` is 1 and outwards if it is −1.
    pub fn room(&mut self, center: Vec3, side_m: f32, facing: f32) {
        for outwards in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            self.square("quad", center + outwards * side_m / 2.0, -outwards * facing, side_m);
        }
    }

    /// Writes the map.
    pub fn saved(&self) -> &Folder {
        self.folder.write("m.dh-map", merged(json!({ "entities": self.entities }), self.more.clone()).to_string());
        &self.folder
    }

    #[track_caller]
    pub fn light(&self, options: &str) -> Light {
        let light = Light::of(&self.saved().path("m.dh-map"), options);
        assert!(!light.diagnostics.has_errors(), "{:#?}", light.diagnostics);
        light
    }
}

/// Shows x and z from −2 to 2 at y = 0, with −Z up the picture.
pub const ABOVE: &str = "--eye 0,20,0 --target 0,0,0";

pub fn text(vector: Vec3) -> String {
    format!("{},{},{}", vector.x, vector.y, vector.z)
}

impl Light {
    /// With [`ABOVE`], the pixel over a point of the floor.
    pub fn over(&self, x: f32, z: f32) -> glam::Vec4 {
        self.at(x, -z)
    }

    pub fn brightest(&self) -> f32 {
        self.image.pixels().flat_map(|pixel| &pixel.0[..3]).copied().fold(0.0, f32::max)
    }
}
