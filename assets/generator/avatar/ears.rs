//! The left ear, which is part of the head. Coordinates are from the head's centre unless noted.

use std::sync::LazyLock;

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

use super::field::{Strand, clip, fold, join_strands};
use super::head::CENTER;
use super::palette::{BLUSH, COCOA, CREAM, Color, repeat};
use super::weights::Weights;
use crate::paint::ease;

const LENGTH_M: f32 = 0.19;
/// The ear is this much wider than it is deep.
const FLATNESS: f32 = 1.3;

/// From the head to the ear, in which +Y runs to the tip and the hollow faces +Z.
static TO_EAR: LazyLock<Affine3A> = LazyLock::new(|| {
    let turn = Quat::from_euler(EulerRot::ZYX, -0.44, 0.3, 0.0);
    Affine3A::from_rotation_translation(turn, vec3(0.086, 0.092, -0.004)).inverse()
});

static OUTLINE: LazyLock<Strand> = LazyLock::new(|| {
    Strand::new(&[
        [0.0, -0.01, 0.0, 0.054],
        [0.0, 0.06, 0.0, 0.074],
        [0.0, 0.135, 0.0, 0.046],
        [0.0, LENGTH_M, 0.0, 0.009],
    ])
});

static FLUFF: LazyLock<[Strand; 3]> = LazyLock::new(|| {
    [
        [[-0.016, 0.02, -0.004, 0.018], [-0.016, 0.07, 0.004, 0.014], [-0.002, 0.108, 0.004, 0.003]],
        [[-0.006, 0.015, 0.0, 0.018], [0.002, 0.056, 0.008, 0.014], [0.022, 0.082, 0.008, 0.003]],
        [[0.004, 0.008, 0.002, 0.016], [0.016, 0.036, 0.01, 0.012], [0.036, 0.050, 0.01, 0.003]],
    ]
    .map(|controls| Strand::new(&controls))
});

/// In model space.
pub fn joints() -> [Vec3; 3] {
    [0.035, 0.11, LENGTH_M].map(|y| CENTER + TO_EAR.inverse().transform_point3(Vec3::Y * y))
}

pub fn field(p: Vec3) -> f32 {
    let p = TO_EAR.transform_point3(p);
    join_strands(shell(p), &*FLUFF, p, 0.005)
}

fn shell(p: Vec3) -> f32 {
    let outside = OUTLINE.distance(p * vec3(1.0, 1.0, FLATNESS)) / FLATNESS.sqrt();
    let front = p.z - 0.024 + 0.07 * p.y;
    clip(clip(outside, front, 0.016), -hollow(p), 0.016)
}

fn hollow(p: Vec3) -> f32 {
    let inside = OUTLINE.distance((p - Vec3::Z * 0.012) * vec3(1.0, 1.0, FLATNESS)) + 0.02;
    clip(inside / FLATNESS.sqrt(), 0.02 - p.y, 0.03)
}

/// Adds the ear's markings to the coat.
pub fn paint(coat: Color, p: Vec3) -> Color {
    let p = TO_EAR.transform_point3(p);
    if p.y < 0.0 || shell(p).min(hollow(p)) > 0.02 {
        return coat;
    }
    let dark_tip = 0.118 + 1.1 * repeat(p.x, 0.034) - p.y;
    let lining = CREAM.wash(BLUSH, ease(0.018, -0.006, p.z));
    let fluff = join_strands(1.0, &*FLUFF, p, 0.005) - 0.002;
    coat.fill(COCOA, dark_tip).fill(lining.fill(CREAM, fluff), hollow(p) - 0.003)
}

/// How much a point belongs to the ear and not to the skull.
pub fn share(p: Vec3) -> f32 {
    ease(0.02, 0.005, field(p)) * ease(0.02, 0.08, TO_EAR.transform_point3(p).y)
}

/// For a point in model space, on either ear.
pub fn weights(p: Vec3) -> Weights {
    Weights::chain(fold(p), "LeftEar1", &[("LeftEar2", 0.05)]).on_side_of(p, 0.01)
}
