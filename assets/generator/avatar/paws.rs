//! The left paw. In its own space the wrist is the origin, +X runs to the fingers, the palm faces -Y and the thumb +Z.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::field::{cone, ellipsoid, join, oval};
use super::palette::{CREAM, Color, FUR, ROSE, repeat};
use super::part::Part;
use super::skeleton::{ARM_M, on_arm};
use super::weights::Weights;
use crate::paint::ease;

pub const PAW: Part = Part { field, paint, weights, cell_m: 0.002, triangles: 1000, is_paired: true };

/// Oversized paws suit the big head and boots.
const SCALE: f32 = 1.05;

pub struct Digit {
    pub bones: [&'static str; 3],
    root: Vec3,
    tip: Vec3,
}

pub const DIGITS: [Digit; 4] = [
    Digit {
        bones: ["LeftThumbProximal", "LeftThumbIntermediate", "LeftThumbDistal"],
        root: vec3(0.022, -0.004, 0.018),
        tip: vec3(0.050, -0.018, 0.058),
    },
    Digit {
        bones: ["LeftIndexProximal", "LeftIndexIntermediate", "LeftIndexDistal"],
        root: vec3(0.058, 0.001, 0.022),
        tip: vec3(0.094, -0.009, 0.032),
    },
    Digit {
        bones: ["LeftMiddleProximal", "LeftMiddleIntermediate", "LeftMiddleDistal"],
        root: vec3(0.062, 0.002, 0.0),
        tip: vec3(0.101, -0.009, 0.0),
    },
    Digit {
        bones: ["LeftRingProximal", "LeftRingIntermediate", "LeftRingDistal"],
        root: vec3(0.056, 0.001, -0.021),
        tip: vec3(0.089, -0.010, -0.032),
    },
];

impl Digit {
    /// In model space.
    pub fn joints(&self) -> [Vec3; 3] {
        [0.0, 0.45, 0.8].map(|t| on_arm(ARM_M) + SCALE * self.root.lerp(self.tip, t).rotate_z(-FRAC_PI_4))
    }

    fn distance(&self, p: Vec3) -> f32 {
        cone(p, (self.root, 0.0132), (self.tip, 0.0132))
    }
}

fn to_paw(p: Vec3) -> Vec3 {
    (p - on_arm(ARM_M)).rotate_z(FRAC_PI_4) / SCALE
}

fn field(p: Vec3) -> f32 {
    let p = to_paw(p);
    let wrist = cone(p, (Vec3::X * -0.035, 0.021), (Vec3::X * 0.005, 0.02));
    let palm = join(wrist, ellipsoid(p, vec3(0.04, -0.001, 0.0), vec3(0.036, 0.019, 0.035)), 0.015);
    // Each digit blends with the palm but not with its neighbours, which would web them.
    DIGITS.iter().map(|digit| join(palm, digit.distance(p), 0.012)).reduce(|a, b| join(a, b, 0.002)).unwrap_or(palm)
}

fn paint(p: Vec3) -> Color {
    let p = to_paw(p);
    let palm_pad = join(
        oval(p.xz(), vec2(0.047, -0.002), vec2(0.012, 0.011)),
        oval(p.xz(), vec2(0.036, -0.002), vec2(0.009, 0.018)),
        0.006,
    );
    let pads = DIGITS.iter().map(|digit| p.distance(digit.tip - vec3(0.002, 0.012, 0.0)) - 0.008);
    // The pale fur covers the fingers and the palm, and ends in points on the back of the paw.
    let pale = 0.046 + 0.9 * repeat(p.z - 0.011, 0.022) - 0.034 * ease(0.004, -0.012, p.y) - p.x;
    FUR.fill(CREAM, pale).fill(ROSE, pads.fold(palm_pad.max(p.y), f32::min))
}

fn weights(p: Vec3) -> Weights {
    let local = to_paw(p);
    DIGITS.iter().fold(Weights::chain(p, "LeftLowerArm", &[("LeftHand", 0.016)]), |weights, digit| {
        let [first, second, third] = digit.bones;
        let past_root_m = (local - digit.root).dot((digit.tip - digit.root).normalize());
        let share = ease(0.006, 0.001, digit.distance(local)) * ease(-0.008, 0.016, past_root_m);
        weights.mix(&Weights::chain(p, first, &[(second, 0.01), (third, 0.008)]), share)
    })
}
