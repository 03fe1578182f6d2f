//! What makes a scene a humanoid: its standard bones, its eyes and its mouth.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::PerBone;
use crate::diagnostic::Place;

#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// Indices into [`super::Scene::nodes`].
    pub bones: PerBone<usize>,
    pub custom_bones: BTreeMap<String, usize>,
    /// The model is a VRM, whose stored pose is its T-pose.
    pub is_vrm: bool,
    /// The patch that set a `.dh-rig`.
    pub place: Option<Place>,
    /// From the head bone to between the eyes, in that bone's space.
    pub view_offset: Option<Vec3>,
    /// The shape of each viseme.
    pub visemes: BTreeMap<String, String>,
    pub eyelids: Eyelids,
    pub gaze: Gaze,
}

impl Rig {
    /// Whether it comes only from the names and places of the nodes.
    pub fn is_guessed(&self) -> bool {
        !self.is_vrm && self.place.is_none()
    }
}

/// The names of shapes.
#[derive(Clone, Debug, Default)]
pub struct Eyelids {
    /// The one mesh to move. With none, they move every mesh that has them.
    pub mesh: Option<usize>,
    pub blink: Vec<String>,
    pub look_up: Vec<String>,
    pub look_down: Vec<String>,
}

impl Eyelids {
    pub fn shapes(&self) -> impl Iterator<Item = &String> {
        self.blink.iter().chain(&self.look_up).chain(&self.look_down)
    }
}

/// Left and right are the avatar's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// The expression that shows a gaze this way.
    pub fn expression(self) -> &'static str {
        ["lookUp", "lookDown", "lookLeft", "lookRight"][self as usize]
    }
}

/// How far the eyes turn for a target.
#[derive(Clone, Debug)]
pub enum Gaze {
    /// They follow it exactly, as far as a local rotation for each [`Direction`] and [`super::Side`].
    Limits(Box<[[Option<Quat>; 2]; 4]>),
    /// VRM's range maps.
    Ranges { inner: RangeMap, outer: RangeMap, down: RangeMap, up: RangeMap, turns_bones: bool },
}

impl Default for Gaze {
    fn default() -> Self {
        Self::Limits(Default::default())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RangeMap {
    pub input_degrees: f32,
    /// Degrees of a bone, or the weight of an expression.
    pub output: f32,
}

impl RangeMap {
    pub fn map(self, degrees: f32) -> f32 {
        self.output * (degrees / self.input_degrees.max(0.001)).clamp(0.0, 1.0)
    }
}

/// A VRM node constraint: `node` turns as `source` makes it.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub node: usize,
    pub source: usize,
    pub kind: ConstraintKind,
    pub weight: f32,
}

/// Axes are in the constrained node's space.
#[derive(Clone, Copy, Debug)]
pub enum ConstraintKind {
    /// Copies the source's twist about this axis.
    Roll(Vec3),
    /// Points this axis at the source.
    Aim(Vec3),
    Rotation,
}

/// The terms that a model's author set on its use.
#[derive(Clone, Debug, Default)]
pub struct Licence {
    pub authors: Vec<String>,
    /// Each key as the model spells it, and its value.
    pub terms: Vec<(String, String)>,
}
