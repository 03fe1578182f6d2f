//! VRM 0.x and 1.0, and `.vrma`, into one set of scene data. Each part is read on its own and in a fixed order, so
//! neither a fault in one nor the order of the file's extensions costs another.

mod constraint;
mod expression;
mod humanoid;
mod licence;
mod mtoon;
mod spring;

use glam::Vec3;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::mtoon::with_toon;
use super::document::malformed;
use super::extensions::{SPRING_BONE, VRM_0, VRM_1, VRM_ANIMATION};
use super::node::Visit;
use super::{Gltf, material};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::scene::Scene;

struct Reader<'a> {
    gltf: &'a Gltf<'a>,
    /// The scene's index of each of the file's nodes.
    kept: Vec<Option<usize>>,
    scene: &'a mut Scene,
    diagnostics: &'a mut Diagnostics,
}

pub fn read(gltf: &Gltf<'_>, visits: &[Visit], scene: &mut Scene, diagnostics: &mut Diagnostics) {
    let mut kept = vec![None; gltf.document.nodes.len()];
    visits.iter().enumerate().for_each(|(node, visit)| kept[visit.source] = Some(node));
    let mut reader = Reader { gltf, kept, scene, diagnostics };
    let extensions = &gltf.document.extensions;
    if let Some(vrm) = extensions.get(VRM_1) {
        reader.humanoid_1(vrm);
        reader.look_at_1(vrm);
        reader.first_person_1(vrm);
        reader.expressions_1(vrm, &material::names(gltf));
        reader.scene.licences.push(licence::read(&vrm["meta"]));
    } else if let Some(vrm) = extensions.get(VRM_0) {
        reader.humanoid_0(vrm);
        reader.first_person_0(vrm);
        reader.expressions_0(vrm);
        reader.springs_0(vrm);
        reader.scene.licences.push(licence::read(&vrm["meta"]));
    } else if let Some(animation) = extensions.get(VRM_ANIMATION) {
        reader.humanoid_1(animation);
        reader.face_drivers(animation);
    }
    reader.constraints();
    if let Some(springs) = extensions.get(SPRING_BONE) {
        reader.springs_1(springs);
    }
}

/// An index, for which 0.x writes −1 to mean none.
type Index = i64;

#[derive(Deserialize)]
struct NodeReference {
    node: Index,
}

/// A vector of 0.x, which leaves it in Unity's left-handed space.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct UnityVector {
    x: f32,
    y: f32,
    z: f32,
}

impl UnityVector {
    /// In a node's space.
    fn local(self) -> Vec3 {
        Vec3::new(self.x, self.y, -self.z)
    }

    /// In the world, where the avatar has been turned to face +Z.
    fn turned(self) -> Vec3 {
        Vec3::new(-self.x, self.y, self.z)
    }
}

fn typed<T: DeserializeOwned>(value: &Value, part: &str) -> Result<T> {
    /// Exporters write `null` for what they leave out.
    fn without_nulls(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(without_nulls).collect(),
            Value::Object(members) => (members.iter().filter(|(_, value)| !value.is_null()))
                .map(|(key, value)| (key.clone(), without_nulls(value)))
                .collect(),
            _ => value.clone(),
        }
    }
    T::deserialize(without_nulls(value)).map_err(|error| malformed(error.to_string()).about(format_args!("VRM {part}")))
}

impl Reader<'_> {
    /// Reads a member of an extension, if it is there and whole.
    fn part<T: DeserializeOwned>(&mut self, owner: &Value, key: &str) -> Option<T> {
        self.diagnostics.ok(typed(owner.get(key).filter(|value| !value.is_null())?, key))
    }

    fn known_node(&self, index: Index) -> Option<usize> {
        *self.kept.get(usize::try_from(index).ok()?)?
    }

    /// As [`Self::known_node`], and reports that `user` is left out if there is no such node.
    fn node(&mut self, index: Index, user: &str) -> Option<usize> {
        let node = self.known_node(index);
        if node.is_none() {
            self.leave_out(format!("{user} is left out: node {index} is not in the scene"));
        }
        node
    }

    fn leave_out(&mut self, message: String) {
        self.diagnostics.push(Diagnostic::warning(Code::BadModel, message, "export the avatar again"));
    }

    /// The scene's nodes that show one of the file's meshes.
    fn nodes_of_mesh(&self, mesh: Index) -> Vec<usize> {
        let nodes = self.gltf.document.nodes.iter().zip(&self.kept);
        let showing = nodes.filter(|(json, _)| json.mesh.is_some_and(|own| own.value() as Index == mesh));
        showing.filter_map(|(_, node)| *node).collect()
    }
}
