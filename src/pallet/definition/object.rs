use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{ExpressionDefinition, Reference, Rotation, SpringBone, SpringCollider};
use crate::source::Located;

/// A node's path, such as `Armature/Hips/Spine`, or else its name if no other node has it, or else a standard bone.
pub type Target = Located<String>;

/// An object (`.dh-obj`) or an avatar (`.dh-avatar`).
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ObjectDefinition {
    pub name: Option<String>,
    pub description: Option<String>,
    /// The parent, whose patches and components come first.
    pub inherits: Option<Reference>,
    /// Run in order.
    pub patches: Vec<Located<Patch>>,
    /// ◆ Applied after every patch.
    pub components: Vec<Located<Component>>,
    /// An avatar's `height` and `mass`.
    pub properties: Option<AvatarProperties>,
    /// ◆ An avatar's faces.
    pub expressions: BTreeMap<String, Option<Located<ExpressionDefinition>>>,
    /// ◆ The face that an avatar returns to.
    pub rest_expression: Option<Located<String>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AvatarProperties {
    pub height: Option<f32>,
    pub mass: Option<f32>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(tag = "$type")]
pub enum Patch {
    #[serde(rename = "dh.import-model")]
    ImportModel {
        /// A `.glb`, `.fbx`, `.gltf` or `.vrm` file.
        path: Reference,
        /// The name of a new node to hold the model's top nodes.
        #[serde(rename = "as")]
        root_name: Option<String>,
    },
    #[serde(rename = "dh.import-object")]
    ImportObject(ImportObject),
    #[serde(rename = "dh.set-material")]
    SetMaterial {
        target: Target,
        /// The sub-mesh's index.
        #[serde(default)]
        slot: usize,
        path: Reference,
    },
    #[serde(rename = "dh.set-rig")]
    SetRig {
        /// The armature, under which the rig's bones are sought.
        target: Option<Target>,
        /// A `.dh-rig`.
        path: Reference,
    },
    #[serde(rename = "dh.remove-object")]
    RemoveObject {
        /// ◆ The node to remove, with everything under it.
        target: Target,
    },
    #[serde(rename = "dh.set-blendshape")]
    SetBlendshape {
        /// ◆ The mesh, or a node above it.
        target: Target,
        /// ◆ The blend shape.
        name: Located<String>,
        /// ◆ From 0 to 1.
        weight: Located<f32>,
    },
    #[serde(rename = "dh.set-transform")]
    SetTransform {
        /// ◆ The node.
        target: Target,
        /// ◆ Replaces its local position.
        position: Option<[f32; 3]>,
        /// ◆ Replaces its local rotation.
        rotation: Option<Rotation>,
        /// ◆ Replaces its local scale.
        scale: Option<[f32; 3]>,
    },
    #[serde(rename = "dh.set-parent")]
    SetParent {
        /// ◆ The node to move.
        target: Target,
        /// ◆ Its new parent.
        parent: Target,
        /// ◆ Whether it stays where it is in the world. Default: true.
        #[serde(rename = "keepWorld")]
        keep_world: Option<bool>,
    },
    #[serde(rename = "dh.armature-link")]
    ArmatureLink {
        /// ◆ The armature of the clothes.
        source: Target,
        /// ◆ The armature of the body.
        target: Target,
        /// ◆ Default: `merge`.
        mode: Option<LinkMode>,
    },
}

#[derive(Deserialize, JsonSchema)]
pub struct ImportObject {
    /// A `.dh-obj` or a `.dh-avatar`.
    pub path: Reference,
    /// The name of a new node to hold the object's top nodes.
    #[serde(rename = "as")]
    pub root_name: Option<String>,
    /// The node to hang it under. It keeps its size in metres.
    pub parent: Option<Target>,
    /// ◆ It is worn only under this `--role`.
    pub role: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LinkMode {
    /// Each source bone hangs under the target's bone of the same name.
    Merge,
    /// The whole source hangs under the target.
    Attach,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(tag = "$type")]
pub enum Component {
    #[serde(rename = "dh.renderer")]
    Renderer(Renderer),
    #[serde(rename = "dh.springBone")]
    SpringBone(Box<SpringBone>),
    #[serde(rename = "dh.springCollider")]
    SpringCollider(SpringCollider),
    #[serde(rename = "dh.physicsProp")]
    PhysicsProp {
        /// ◆ The static box that a map gives each instance, in metres. The instance's scale does not stretch it.
        size: Located<[f32; 3]>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Renderer {
    /// ◆ The mesh, or a node above several.
    pub target: Target,
    /// ◆ Whether it is drawn.
    pub enabled: Option<bool>,
    /// ◆ The rest weight of each blend shape, from 0 to 1.
    #[serde(default)]
    pub blend_shapes: BTreeMap<String, Located<f32>>,
    /// ◆ Whether it casts shadows.
    pub cast_shadows: Option<bool>,
}
