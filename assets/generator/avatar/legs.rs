//! The legs, in turned-up shorts and thick socks.

use std::sync::LazyLock;

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use super::field::{Strand, clip, cone, ellipsoid, fold, join};
use super::palette::{BRICK, CREAM, Color, DENIM, FUR, FUR_DEEP, NAVY, TAN};
use super::part::Part;
use super::skeleton::{ANKLE, HIP, KNEE};
use super::weights::Weights;
use crate::paint::ease;

pub const LEG: Part =
    Part { field: leg, paint: paint_leg, weights: leg_weights, cell_m: 0.002, triangles: 560, is_paired: true };
pub const SHORTS: Part = Part {
    field: shorts,
    paint: paint_shorts,
    weights: shorts_weights,
    cell_m: 0.003,
    triangles: 1300,
    is_paired: false,
};

const SHORTS_END_M: f32 = 0.335;

static LIMB: LazyLock<Strand> = LazyLock::new(|| {
    let controls = [(HIP.lerp(KNEE, 0.55), 0.047), (KNEE, 0.037), (KNEE.lerp(ANKLE, 0.55), 0.033)];
    Strand::new(&controls.map(|(center, radius_m)| center.extend(radius_m).to_array()))
});

fn sock(p: Vec3) -> f32 {
    let tube = p.xz().distance(KNEE.lerp(ANKLE, 0.5).xz()) - 0.041;
    clip(tube, (p.y - 0.17).abs() - 0.04, 0.02)
}

fn leg(p: Vec3) -> f32 {
    join(LIMB.distance(p), sock(p), 0.004)
}

fn paint_leg(p: Vec3) -> Color {
    let wool = CREAM.line(BRICK, (p.y - 0.183).abs() - 0.007, 0.006);
    FUR.wash(FUR_DEEP, ease(0.3, 0.18, p.y)).fill(wool, sock(p) - LIMB.distance(p))
}

fn leg_weights(p: Vec3) -> Weights {
    Weights::chain(p, "LeftUpperLeg", &[("LeftLowerLeg", 0.04)])
}

fn trouser_leg(p: Vec3) -> f32 {
    cone(p, (HIP - Vec3::X * 0.012, 0.06), (KNEE + vec3(0.002, 0.04, -0.003), 0.057))
}

fn turn_up(p: Vec3) -> f32 {
    clip(trouser_leg(p) - 0.006, (p.y - SHORTS_END_M - 0.012).abs() - 0.015, 0.01)
}

fn shorts(p: Vec3) -> f32 {
    let seat = ellipsoid(p, vec3(0.0, 0.5, -0.006), vec3(0.104, 0.07, 0.076));
    let left = fold(p);
    join(join(seat, clip(trouser_leg(left), SHORTS_END_M + 0.005 - p.y, 0.01), 0.04), turn_up(left), 0.003)
}

fn paint_shorts(p: Vec3) -> Color {
    let p = fold(p);
    let side_seam = p.z.abs().max(0.09 - p.x);
    let from_corner = p.xy() - vec2(0.115, 0.5);
    let pocket = (from_corner.length() - 0.058).abs().max(-p.z);
    // The pocket's seam runs down the front, then back around the hip.
    NAVY.stitch(TAN, side_seam, p.y).stitch(TAN, pocket, 0.7 * (p.x - p.y - p.z)).fill(DENIM, turn_up(p) - 0.002)
}

fn shorts_weights(p: Vec3) -> Weights {
    // The crease of the hip rises towards the outside.
    let on_leg = ease(0.49, 0.39, p.y - 0.3 * (p.x.abs() - 0.03));
    let shared_width_m = 0.004 + 0.03 * ease(0.39, 0.45, p.y);
    Weights::rigid("Hips").mix(&Weights::rigid("LeftUpperLeg").on_side_of(p, shared_width_m), on_leg)
}
