//! The head's form and markings, with the eyes and mouth shut. Coordinates are from its centre unless noted.

use std::sync::LazyLock;

use glam::{FloatExt, Quat, Vec3, Vec3Swizzles, vec2, vec3};

use super::ears;
use super::field::{Strand, clip, cone, ellipsoid, fold, join, join_strands, oval};
use super::palette::{BLUSH, CREAM, Color, FUR, FUR_DEEP, INK};
use super::part::Part;
use super::weights::Weights;
use crate::paint::ease;

/// In model space.
pub const CENTER: Vec3 = vec3(0.0, 0.985, 0.01);
pub const EYE_CENTER: Vec3 = vec3(0.051, 0.002, 0.069);
pub const EYE_RADIUS_M: f32 = 0.062;
/// How far the eye's opening is turned outwards.
pub const EYE_SPLAY_RAD: f32 = 0.37;
/// Thick enough that a half-blended lid, which cuts a corner, still clears the eyeball.
const LID_THICKNESS_M: f32 = 0.004;

pub const HEAD: Part = Part { field, paint, weights, cell_m: 0.0025, triangles: 6200, is_paired: false };
pub const NOSE: Part = Part {
    field: nose,
    paint: |_| INK,
    weights: |_| Weights::rigid("Head"),
    cell_m: 0.0015,
    triangles: 260,
    is_paired: false,
};

/// These lie in a plane, which `to_cheek` sweeps back and flattens.
static CHEEK_TUFTS: LazyLock<[Strand; 3]> = LazyLock::new(|| {
    [
        [[0.110, -0.034, 0.0, 0.036], [0.164, -0.038, 0.0, 0.024], [0.194, -0.014, 0.0, 0.003]],
        [[0.105, -0.054, 0.0, 0.038], [0.168, -0.070, 0.0, 0.025], [0.205, -0.058, 0.0, 0.003]],
        [[0.090, -0.070, 0.0, 0.034], [0.138, -0.096, 0.0, 0.021], [0.180, -0.099, 0.0, 0.003]],
    ]
    .map(|controls| Strand::new(&controls))
});

fn to_cheek(p: Vec3) -> Vec3 {
    fold(p).with_z(1.1 * (p.z - 0.066 + 0.3 * p.x.abs()))
}

static FORELOCK: LazyLock<[Strand; 3]> = LazyLock::new(|| {
    [
        [[0.012, 0.118, 0.035, 0.030], [0.008, 0.172, 0.072, 0.025], [-0.034, 0.186, 0.100, 0.003]],
        [[0.000, 0.108, 0.065, 0.026], [-0.014, 0.140, 0.108, 0.020], [-0.052, 0.134, 0.122, 0.003]],
        [[0.022, 0.124, 0.015, 0.024], [0.036, 0.166, 0.030, 0.017], [0.022, 0.194, 0.046, 0.003]],
    ]
    .map(|controls| Strand::new(&controls))
});

/// The head without ears or tufts: what the features are drawn on.
pub fn skull(p: Vec3) -> f32 {
    let cranium = ellipsoid(p, vec3(0.0, 0.014, -0.005), vec3(0.154, 0.138, 0.145));
    let cheeks = ellipsoid(p, vec3(0.0, -0.048, 0.02), vec3(0.150, 0.088, 0.118));
    let snout = cone(p * vec3(0.85, 1.0, 1.0), (vec3(0.0, -0.056, 0.105), 0.044), (vec3(0.0, -0.050, 0.168), 0.025));
    let chin = ellipsoid(p, vec3(0.0, -0.083, 0.104), vec3(0.056, 0.045, 0.072));
    let form = join(join(cranium, cheeks, 0.04), join(snout, chin, 0.03), 0.05);

    // Around each eye the skin settles onto the eyeball.
    let from_eye = fold(p) - EYE_CENTER;
    let lid = from_eye.length() - EYE_RADIUS_M - LID_THICKNESS_M;
    let off_axis_rad = from_eye.angle_between(Quat::from_rotation_y(EYE_SPLAY_RAD) * Vec3::Z);
    let socket = ease(1.15, 0.3, off_axis_rad) * ease(0.0, 0.05, p.x.abs()) * ease(-0.06, -0.01, p.y);
    join(form.lerp(lid, 0.85 * socket), lid, 0.004)
}

fn field(p: Vec3) -> f32 {
    let p = p - CENTER;
    let tufted = join(skull(p), join_strands(1.0, &*CHEEK_TUFTS, to_cheek(p), 0.005), 0.026);
    let neck = cone(p, (vec3(0.0, -0.1, -0.012), 0.05), (vec3(0.0, -0.18, -0.012), 0.04));
    join(join(join_strands(tufted, &*FORELOCK, p, 0.01), ears::field(fold(p)), 0.022), neck, 0.02)
}

fn paint(p: Vec3) -> Color {
    let p = fold(p - CENTER);
    let coat = FUR.wash(FUR_DEEP, ease(0.02, 0.19, p.y - 0.35 * p.z));
    // The pale mask sweeps from the nose to the cheek tufts. It stays off the lids, which would stretch it.
    let mask_top = -0.0435 + 0.058 * ease(0.068, 0.21, p.x) - 0.002 * ease(0.03, 0.0, p.x);
    let mask = clip(p.y - mask_top, -to_cheek(p).z - 0.004 + 1.8 * (p.y + 0.095).min(0.0), 0.015);
    let blush = ease(0.008, -0.016, oval(p.xy(), vec2(0.1, -0.058), vec2(0.028, 0.018))) * ease(0.0, 0.05, p.z);
    ears::paint(coat.fill(CREAM.wash(BLUSH, 0.7 * blush), mask), p)
}

fn weights(p: Vec3) -> Weights {
    let below_jaw = ease(0.004, 0.03, skull(p - CENTER)) * ease(0.88, 0.85, p.y);
    Weights::rigid("Head").mix(&Weights::rigid("Neck"), below_jaw).mix(&ears::weights(p), ears::share(fold(p - CENTER)))
}

fn nose(p: Vec3) -> f32 {
    let p = p - CENTER;
    let bridge = ellipsoid(p, vec3(0.0, -0.033, 0.188), vec3(0.0205, 0.0105, 0.014));
    join(bridge, ellipsoid(p, vec3(0.0, -0.042, 0.191), vec3(0.008, 0.009, 0.009)), 0.012)
}
