//! Spring bones and what they collide with.

use glam::Vec3;

use crate::diagnostic::Place;

/// Joints in a line, each below the one before. A branching chain is several of these.
#[derive(Clone, Debug, Default)]
pub struct SpringChain {
    pub joints: Vec<SpringJoint>,
    /// The node that its component names, which the branches of one component share.
    pub root: Option<usize>,
    /// How much of the body's travel it ignores, from 0 to 1.
    pub immobile: f32,
    /// A node whose motion it ignores altogether.
    pub center: Option<usize>,
    /// Names. With none, the colliders fitted to the body that it does not start inside.
    pub colliders: Option<Vec<String>>,
    /// Where a definition wrote it.
    pub place: Option<Place>,
}

/// A bone whose tail obeys `a = stiffness·(rest − x) − damping·v + gravity` at a fixed length. Metres are those of the
/// avatar at scale 1.
#[derive(Clone, Copy, Debug)]
pub struct SpringJoint {
    pub node: usize,
    /// In the node's space.
    pub tail: Vec3,
    /// 1/s².
    pub stiffness: f32,
    /// 1/s.
    pub damping: f32,
    /// m/s², along the world's axes.
    pub gravity: Vec3,
    pub radius_m: f32,
    pub max_angle_rad: Option<f32>,
}

/// What a step of `step_s` seconds does under `damping`: the share of its velocity that a tail keeps, and how far an
/// acceleration of 1 moves it. Both are exact for a steady force, so they suit any damping.
pub fn spring_step(damping: f32, step_s: f32) -> (f32, f32) {
    let decay = damping * step_s;
    let mean_share = if decay > 1e-6 { -(-decay).exp_m1() / decay } else { 1.0 };
    ((-decay).exp(), mean_share * step_s * step_s)
}

#[derive(Clone, Debug)]
pub struct Collider {
    pub name: String,
    pub node: usize,
    pub shape: ColliderShape,
    /// Where a definition wrote it.
    pub place: Option<Place>,
}

/// Points are in the node's space, and a radius in the metres of the avatar at scale 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColliderShape {
    /// A sphere, if its ends are one point. With `keeps_inside`, tails cannot leave it.
    Capsule { start: Vec3, end: Vec3, radius_m: f32, keeps_inside: bool },
    /// Tails stay on the side that the unit normal points to.
    Plane { point: Vec3, normal: Vec3 },
}
