//! The left boot: round-toed and laced, on a thick sole. Coordinates are from the ground under the ankle.

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::field::{clip, cone, ellipsoid, join, oval};
use super::palette::{COCOA, CREAM, Color, LEATHER, TAN};
use super::part::Part;
use super::skeleton::ANKLE;
use super::weights::Weights;
use crate::paint::ease;

pub const BOOT: Part = Part { field, paint, weights, cell_m: 0.0018, triangles: 1200, is_paired: true };

const SOLE_M: f32 = 0.024;
const TOP_M: f32 = 0.158;

fn to_boot(p: Vec3) -> Vec3 {
    p - ANKLE.with_y(0.0)
}

fn upper(p: Vec3) -> f32 {
    let shaft = cone(p, (vec3(0.0, 0.04, 0.0), 0.045), (vec3(-0.003, 0.15, 0.005), 0.042));
    let toe = ellipsoid(p, vec3(0.0, 0.034, 0.066), vec3(0.05, 0.043, 0.066));
    clip(join(shaft, toe, 0.04), (p.y - TOP_M).max(0.012 - p.y), 0.006)
}

fn collar(p: Vec3) -> f32 {
    vec2(p.xz().distance(vec2(-0.003, 0.005)) - 0.041, 0.8 * (p.y - TOP_M + 0.008)).length() - 0.01
}

fn sole(p: Vec3) -> f32 {
    let outline = join(p.xz().length() - 0.05, oval(p.xz(), vec2(0.0, 0.067), vec2(0.055, 0.071)), 0.03);
    clip(outline, (p.y - SOLE_M / 2.0).abs() - SOLE_M / 2.0, 0.008)
}

/// Cords laid across the instep.
fn laces(p: Vec3) -> f32 {
    let rows = [0.084, 0.103, 0.123].map(|y| (p.y - y - 0.5 * (p.z - 0.052).max(0.0)).abs());
    let cord = vec2(upper(p) - 0.001, rows.into_iter().fold(1.0, f32::min)).length() - 0.0042;
    clip(cord, (p.x.abs() - 0.021).max(-p.z), 0.004)
}

fn field(p: Vec3) -> f32 {
    let p = to_boot(p);
    join(upper(p), collar(p).min(sole(p)).min(laces(p)), 0.003)
}

fn paint(p: Vec3) -> Color {
    let p = to_boot(p);
    let toe_cap = 0.088 - p.z;
    LEATHER
        .fill(LEATHER.wash(COCOA, 0.5), clip(p.x.abs() - 0.013, (0.072 - p.y).max(-p.z), 0.01))
        .fill(LEATHER.wash(TAN, 0.4), toe_cap)
        .fill(TAN, collar(p) - upper(p))
        .fill(CREAM, laces(p) - upper(p))
        .fill(CREAM.fill(COCOA, p.y - 0.008), sole(p) - upper(p))
}

fn weights(p: Vec3) -> Weights {
    let local = to_boot(p);
    let foot = Weights::rigid("LeftFoot").mix(&Weights::rigid("LeftToes"), ease(0.05, 0.1, local.z));
    foot.mix(&Weights::rigid("LeftLowerLeg"), ease(0.055, 0.125, local.y))
}
