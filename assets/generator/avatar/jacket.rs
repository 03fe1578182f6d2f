//! The jacket: a bomber with ribbed hem and cuffs, patch pockets and a row of buttons.

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::field::{clip, cone, fold, join, oval, rounded_rectangle};
use super::palette::{CREAM, Color, MUSTARD, TEAL, TEAL_DEEP, repeat};
use super::part::Part;
use super::skeleton::{ARM_DIRECTION, ARM_M, SHOULDER, on_arm};
use super::weights::Weights;
use crate::paint::ease;

pub const JACKET: Part = Part { field, paint, weights, cell_m: 0.0025, triangles: 3400, is_paired: false };
pub const BUTTONS: Part = Part {
    field: buttons,
    paint: |_| MUSTARD,
    weights: Weights::trunk,
    cell_m: 0.0012,
    triangles: 330,
    is_paired: false,
};

const HEM_TOP_M: f32 = 0.532;
/// From the shoulder.
const CUFF_START_M: f32 = ARM_M - 0.04;

/// The body of the jacket, without sleeves or trimmings.
pub fn trunk(p: Vec3) -> f32 {
    const DEPTH: f32 = 0.8;
    let barrel = cone(p / vec3(1.0, 1.0, DEPTH), (vec3(0.0, 0.575, 0.006), 0.124), (vec3(0.0, 0.725, 0.0), 0.098));
    let yoke = cone(fold(p), (vec3(0.0, 0.772, -0.004), 0.05), (vec3(0.085, 0.752, -0.002), 0.042));
    clip(join(barrel * 0.9, yoke, 0.03), HEM_TOP_M - 0.008 - p.y, 0.03)
}

fn hem(p: Vec3) -> f32 {
    let waist = oval(p.xz(), vec2(0.0, 0.003), vec2(0.116, 0.092));
    clip(waist, (p.y - HEM_TOP_M + 0.005).abs() - 0.028, 0.014)
}

fn along_arm_m(p: Vec3) -> f32 {
    (p - SHOULDER).dot(ARM_DIRECTION)
}

fn sleeve(p: Vec3) -> f32 {
    let tube = cone(p, (on_arm(0.0), 0.041), (on_arm(CUFF_START_M - 0.03), 0.046));
    clip(tube, along_arm_m(p) - CUFF_START_M - 0.004, 0.02)
}

fn cuff(p: Vec3) -> f32 {
    let tube = cone(p, (on_arm(CUFF_START_M - 0.02), 0.033), (on_arm(ARM_M), 0.031));
    clip(tube, along_arm_m(p) - ARM_M + 0.006, 0.01)
}

/// Outlines on the front, as distances in the XY plane.
fn pocket(p: Vec3) -> f32 {
    rounded_rectangle(p.xy(), vec2(0.064, 0.586), vec2(0.029, 0.028), 0.013).max(-p.z)
}

fn placket(p: Vec3) -> f32 {
    (p.x - 0.016).max(-p.z)
}

fn field(p: Vec3) -> f32 {
    let p = fold(p);
    let relief_m = 0.004 * ease(0.003, -0.003, pocket(p).min(placket(p)));
    let body = join(trunk(p) - relief_m, sleeve(p), 0.014);
    join(body, hem(p).min(cuff(p)), 0.004)
}

fn paint(p: Vec3) -> Color {
    let p = fold(p);
    let thread = TEAL.wash(CREAM, 0.6);
    let ribbing = |around_m: f32| TEAL_DEEP.wash(TEAL, 0.4 * ease(0.001, 0.003, repeat(around_m, 0.009)));
    if sleeve(p).min(cuff(p)) < trunk(p).min(hem(p)) {
        let (along_m, from_axis) = (along_arm_m(p), p - on_arm(along_arm_m(p)));
        let around_m = from_axis.angle_between(Vec3::Z) * 0.0315;
        let striped = TEAL.line(CREAM, along_m - 0.07, 0.018).line(MUSTARD, along_m - 0.092, 0.009);
        return striped.fill(ribbing(around_m), cuff(p) - sleeve(p));
    }
    let pocket_flap = TEAL.fill(TEAL_DEEP, 0.598 - p.y);
    TEAL.fill(pocket_flap, pocket(p) - 0.001)
        .stitch(thread, (pocket(p) + 0.006).abs().max(p.y - 0.594), p.x.max(0.045) - p.y)
        .fill(TEAL_DEEP, placket(p) - 0.001)
        .fill(ribbing(p.x.atan2(p.z) * 0.103), hem(p) - trunk(p))
}

fn weights(p: Vec3) -> Weights {
    let left = fold(p);
    let arm = Weights::chain(left, "LeftUpperArm", &[("LeftLowerArm", 0.04)]);
    let shoulder = ease(0.04, 0.11, left.x) * ease(0.68, 0.77, p.y);
    // The armpit divides the sleeve from the body; over the shoulder, the distance along the arm does.
    let on_sleeve = ease(0.03, -0.03, sleeve(left) - trunk(left)) * ease(-0.05, 0.03, along_arm_m(left));
    Weights::trunk(p).mix(&Weights::rigid("LeftShoulder"), 0.6 * shoulder).mix(&arm, on_sleeve).on_side_of(p, 0.01)
}

fn buttons(p: Vec3) -> f32 {
    let disc = [0.565, 0.62, 0.675].map(|y| p.xy().distance(vec2(0.0, y)) - 0.0095).into_iter().fold(1.0, f32::min);
    clip(disc, (trunk(p) - 0.005).abs() - 0.004, 0.005).max(-p.z)
}
