use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{OneOrMany, Reference, Rotation, Target};
use crate::source::Located;

/// Names, each to a node or a shape. `null` removes one that is inherited.
pub type Names = BTreeMap<String, Option<Located<String>>>;

/// A rig (`.dh-rig`).
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RigDefinition {
    pub name: Option<String>,
    pub description: Option<String>,
    /// The parent, merged key by key.
    pub inherits: Option<Reference>,
    /// Each standard bone, such as `LeftUpperArm`, to the name of its node.
    pub bones: Names,
    /// Other names for nodes, which a target can use.
    pub custom_bones: Names,
    /// Between the eyes, in the avatar's space.
    pub view_position: Option<[f32; 3]>,
    /// Each viseme (`aa`, `ih`, `ou`, `ee`, `oh`, ...) to the name of its shape.
    pub visemes: Names,
    pub eyelids: Option<EyelidsDefinition>,
    /// How far the eyes turn. Default: a VRM's own range maps, else 25 degrees sideways and 20 up or down.
    pub eye_rotation_limits: Option<EyeLimits>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct EyelidsDefinition {
    /// The one mesh to move. Default: every mesh that has the shapes.
    pub mesh: Option<Target>,
    /// ◆ The shape, or the shapes, that shut both eyes.
    pub blink: OneOrMany<String>,
    /// ◆ Follows the gaze upwards.
    pub look_up: OneOrMany<String>,
    /// ◆ Follows the gaze downwards.
    pub look_down: OneOrMany<String>,
}

/// Left and right are the avatar's own.
#[derive(Deserialize, JsonSchema)]
pub struct EyeLimits {
    /// ◆ The eyes' local rotation when they look as far up as they can.
    pub up: Option<EyePose>,
    /// ◆ The same, downwards.
    pub down: Option<EyePose>,
    /// ◆ The same, to the left.
    pub left: Option<EyePose>,
    /// ◆ The same, to the right.
    pub right: Option<EyePose>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a rotation, or { \"left\": rotation, \"right\": rotation }"
)]
pub enum EyePose {
    Both(Rotation),
    Each { left: Option<Rotation>, right: Option<Rotation> },
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ExpressionDefinition {
    /// Each shape that moves, and its weight from 0 to 1. A shape that an earlier expression moved goes to 0.
    pub shapes: BTreeMap<String, Option<Located<f32>>>,
    /// Default: `allow`.
    pub blink: Option<BlinkPolicy>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum BlinkPolicy {
    Allow,
    /// For a face whose eyes are shut already.
    Suppress,
}

/// Where a setting is a list, it has a value for each level of the chain, and the last stands for any deeper.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SpringBone {
    /// ◆ The chain's root. It and everything under it swing.
    pub target: Target,
    /// ◆ The nodes below the root, in order, for a chain that is to swing only those.
    pub joints: Option<Vec<Target>>,
    /// ◆ In 1/s². Default: 70.
    pub stiffness: Option<Located<OneOrMany<f32>>>,
    /// ◆ In 1/s. Default: 10.
    pub damping: Option<Located<OneOrMany<f32>>>,
    /// ◆ In m/s², along the world's axes. Default: none.
    pub gravity: Option<OneOrMany<[f32; 3]>>,
    /// ◆ How much of the body's travel it ignores, from 0 to 1. Default: 0.
    pub immobile: Option<Located<f32>>,
    /// ◆ A node whose motion it ignores altogether.
    pub center: Option<Target>,
    /// ◆ In metres. Default: 0.02.
    pub radius: Option<Located<OneOrMany<f32>>>,
    /// ◆ How many degrees each bone can swing from rest. Default: any.
    pub max_angle: Option<Located<OneOrMany<f32>>>,
    /// The tail of each last bone, in that bone's space. Default: straight on from the bone before.
    pub endpoint_position: Option<[f32; 3]>,
    /// ◆ Names. Default: the colliders fitted to the body that it does not start inside.
    pub colliders: Option<Vec<String>>,
}

/// With no `shape`, it changes only the given keys of the collider that has its name.
#[derive(Deserialize, JsonSchema)]
pub struct SpringCollider {
    /// ◆ A standard bone's name replaces the collider fitted to that bone. Default: the target.
    pub name: Option<String>,
    /// ◆ The bone that carries it. Default: the bone that it is named after.
    pub target: Option<Target>,
    /// ◆ Default: `capsule` with an `end`, else `sphere`.
    pub shape: Option<ColliderKind>,
    /// ◆ A sphere's centre, one end of a capsule or a point of a plane, in the bone's space.
    pub start: Option<[f32; 3]>,
    /// ◆ A capsule's other end, or a point straight out from `start` on a plane's free side.
    pub end: Option<[f32; 3]>,
    /// ◆ In metres. Default: 0.05.
    pub radius: Option<Located<f32>>,
    /// ◆ Keeps tails inside it.
    pub inside: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ColliderKind {
    Sphere,
    Capsule,
    Plane,
}
