//! The backpack, its shoulder straps and the bedroll under it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::field::{clip, fold, oval, rounded_box, rounded_rectangle};
use super::jacket;
use super::palette::{BRICK, COCOA, CREAM, Color, LEATHER, MUSTARD, TAN, repeat};
use super::part::Part;
use super::weights::Weights;
use crate::paint::ease;

pub const BAG: Part =
    Part { field: bag, paint: paint_bag, weights: on_chest, cell_m: 0.002, triangles: 800, is_paired: false };
pub const BEDROLL: Part =
    Part { field: bedroll, paint: paint_bedroll, weights: on_chest, cell_m: 0.002, triangles: 520, is_paired: false };
pub const STRAP: Part = Part {
    field: strap,
    paint: |_| LEATHER,
    weights: jacket::JACKET.weights,
    cell_m: 0.0015,
    triangles: 300,
    is_paired: true,
};

const ROLL_CENTER: Vec3 = vec3(0.0, 0.598, -0.136);

fn on_chest(_: Vec3) -> Weights {
    Weights::rigid("Chest")
}

/// Outlines as seen from behind.
fn flap(p: Vec3) -> f32 {
    rounded_rectangle(p.xy(), vec2(0.0, 0.77), vec2(0.1, 0.07), 0.05)
}

fn tab(p: Vec3) -> f32 {
    rounded_rectangle(fold(p).xy(), vec2(0.038, 0.75), vec2(0.009, 0.08), 0.008)
}

fn bag(p: Vec3) -> f32 {
    let body = rounded_box(p, vec3(0.0, 0.705, -0.118), vec3(0.082, 0.08, 0.05), 0.04);
    body - 0.005 * ease(0.003, -0.003, flap(p)) - 0.003 * ease(0.002, -0.002, tab(p))
}

fn paint_bag(p: Vec3) -> Color {
    let stud = (fold(p).xy().distance(vec2(0.038, 0.684)) - 0.005).max(p.z + 0.12);
    TAN.fill(TAN.wash(CREAM, 0.3), flap(p))
        .stitch(LEATHER, flap(p) + 0.008, p.x.abs() + p.z)
        .fill(LEATHER, tab(p) - 0.001)
        .fill(MUSTARD, stud)
}

fn tie(p: Vec3) -> f32 {
    (p.x.abs() - 0.055).abs() - 0.007
}

fn bedroll(p: Vec3) -> f32 {
    let p = p - ROLL_CENTER;
    let pinch_m = 0.003 * ease(0.022, -0.007, tie(p));
    clip(p.yz().length() - 0.038 + pinch_m, p.x.abs() - 0.108, 0.022)
}

fn paint_bedroll(p: Vec3) -> Color {
    const LAYER_M: f32 = 0.012;
    let p = p - ROLL_CENTER;
    let spiral = repeat(p.yz().length() - LAYER_M * p.yz().to_angle() / TAU, LAYER_M);
    BRICK.line(BRICK.wash(COCOA, 0.6), spiral.max(0.104 - p.x.abs()), 0.003).fill(LEATHER, tie(p)).line(
        CREAM,
        p.x.abs() - 0.08,
        0.006,
    )
}

/// A band on the jacket that loops over the shoulder and under the arm.
fn strap(p: Vec3) -> f32 {
    // Behind, it swings inwards to meet the bag.
    let armhole = oval(p.xy() + Vec2::X * 0.03 * ease(0.0, -0.08, p.z), vec2(0.15, 0.75), vec2(0.078, 0.122));
    clip(armhole.abs() - 0.0105, (jacket::trunk(p) - 0.002).abs() - 0.0045, 0.004)
}
