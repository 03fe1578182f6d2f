//! The scarf: two turns around the neck, and an end that hangs on a spring.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::field::{clip, join, oval};
use super::palette::{BRICK, CREAM, Color, MUSTARD, repeat};
use super::part::Part;
use super::weights::Weights;
use crate::paint::ease;

pub const JOINTS: [Vec3; 4] =
    [vec3(0.042, 0.785, 0.07), vec3(0.048, 0.735, 0.088), vec3(0.054, 0.685, 0.103), vec3(0.06, 0.635, 0.112)];

pub const WRAP: Part =
    Part { field: wrap, paint: |_| MUSTARD, weights: wrap_weights, cell_m: 0.0025, triangles: 1500, is_paired: false };
pub const END: Part =
    Part { field: end, paint: paint_end, weights: end_weights, cell_m: 0.0015, triangles: 520, is_paired: false };

fn wrap(p: Vec3) -> f32 {
    // Each turn is a ring that slopes its own way, so that they cross as wound cloth does.
    let turn = |height_m: f32, radius_m: f32, slope: Vec3, thickness_m: f32| {
        let outwards_m = oval(p.xz(), vec2(0.0, 0.002), vec2(radius_m, 0.94 * radius_m));
        let section = vec2(outwards_m, p.y - height_m + p.dot(slope));
        let twist_m = 0.0018 * (4.0 * section.to_angle() + 3.0 * p.xz().to_angle()).sin();
        oval(section, Vec2::ZERO, vec2(0.85, 1.0) * thickness_m) + twist_m
    };
    join(turn(0.842, 0.071, vec3(0.12, 0.0, 0.14), 0.026), turn(0.809, 0.081, vec3(-0.08, 0.0, 0.26), 0.028), 0.006)
}

fn wrap_weights(p: Vec3) -> Weights {
    Weights::rigid("Chest").mix(&Weights::rigid("Neck"), 0.8 * ease(0.8, 0.87, p.y))
}

/// A point's distance to the side of the hanging end's middle, down it and in front of it.
fn to_end(p: Vec3) -> Vec3 {
    let [top, .., tip] = JOINTS;
    let t = (top.y - p.y) / (top.y - tip.y);
    let offset = (p - top.lerp(tip, t) - Vec3::Z * 0.02 * t.clamp(0.0, 1.0) * (1.0 - t).max(0.0)).rotate_y(-0.35);
    offset.with_y(top.y - p.y)
}

fn end(p: Vec3) -> f32 {
    let p = to_end(p);
    let half_width_m = 0.02 + 0.011 * ease(-0.02, 0.11, p.y);
    let fringe_gaps = (0.0012 - repeat(p.x - 0.0078, 0.0156)).min(p.y - 0.132);
    let outline = clip(clip(p.x.abs() - half_width_m, (p.y - 0.075).abs() - 0.08, 0.008), fringe_gaps, 0.005);
    let crease_m = 0.003 * (p.x * 150.0).cos() * ease(0.12, 0.0, p.y);
    clip(outline, (p.z + crease_m).abs() - 0.0065, 0.008)
}

fn paint_end(p: Vec3) -> Color {
    let down_m = to_end(p).y;
    MUSTARD.line(CREAM, down_m - 0.104, 0.034).line(BRICK, down_m - 0.104, 0.016)
}

fn end_weights(p: Vec3) -> Weights {
    Weights::chain(p, "Chest", &[("Scarf1", 0.015), ("Scarf2", 0.025), ("Scarf3", 0.025)])
}
