//! The things that a small harbour leaves lying about.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::mesh::Mesh;
use super::palette::Paint;
use super::shapes::{beam, block, hanging, lathe, quad, tube};

pub const CRATE_SIZE_M: [f32; 3] = [0.5; 3];
pub const BARREL_SIZE_M: [f32; 3] = [0.5, 0.64, 0.5];

pub fn wooden_crate() -> Mesh {
    let board = |index: usize| {
        let [left, right] = [index, index + 1].map(|edge| 0.15 * edge as f32 - 0.225);
        let corners = [[left, 0.02], [right, 0.02], [right, 0.48], [left, 0.48]].map(|[x, y]| vec3(x, y, 0.225));
        let tone = [0.2, 0.45, 0.3][index];
        quad(corners).painted(Paint::Plank, tone - 0.2, tone + 0.1)
    };
    let boards: Mesh = (0..3).map(board).collect();
    let lid = boards.clone().at(0.0, -0.25, 0.0).turned(Vec3::X, -90.0).at(0.0, 0.265, 0.0);
    let rail = |from, to| beam(vec3(-0.2, from, 0.222), vec3(0.2, to, 0.222), 0.045, 0.07);
    let frame = rail(0.035, 0.035).with(rail(0.465, 0.465)).with(rail(0.06, 0.44).at(0.0, 0.0, -0.006));
    let frame = frame.with(block(0.07, 0.504, 0.07).at(0.215, 0.0, 0.215)).painted(Paint::Plank, 0.6, 0.9);
    boards.with(frame).around(4).with(lid)
}

pub fn barrel() -> Mesh {
    let radius = |y: f32| 0.25 - 0.5 * (y - 0.32).powi(2);
    let staves = lathe(14, &[0.0, 0.16, 0.32, 0.48, 0.64].map(|y| [radius(y), y])).painted(Paint::Timber, 0.55, 1.0);
    let lid = lathe(14, &[[0.199, 0.64], [0.175, 0.64], [0.17, 0.61], [0.0, 0.61]]).painted(Paint::Plank, 0.7, 0.1);
    let hoop = |y: f32| lathe(14, &[y, y + 0.05].map(|y| [radius(y) + 0.006, y])).painted(Paint::Navy, 0.5, 0.8);
    staves.with(lid).with(hoop(0.11)).with(hoop(0.48))
}

/// The origin is at the waterline.
pub fn buoy() -> Mesh {
    let float = lathe(12, &[[0.0, -0.2], [0.17, -0.12], [0.23, 0.0], [0.21, 0.1]]).painted(Paint::Brick, 0.2, 0.7);
    let band = lathe(12, &[[0.21, 0.1], [0.14, 0.22]]).painted(Paint::Cream, 0.8, 1.0);
    let cap = lathe(12, &[[0.14, 0.22], [0.03, 0.33], [0.015, 0.36], [0.015, 0.72]]).painted(Paint::Brick, 0.6, 0.4);
    let flag = quad([vec3(0.0, 0.54, 0.0), vec3(0.26, 0.62, 0.0), vec3(0.26, 0.62, 0.0), vec3(0.0, 0.72, 0.0)]);
    float.with(band).with(cap).with(flag.painted(Paint::Mustard, 0.6, 0.8).backed())
}

/// The frame, around a flame at the origin. Its hook is 0.24 m above.
pub fn lantern() -> Mesh {
    let cap = lathe(6, &[[0.0, 0.09], [0.135, 0.09], [0.05, 0.17], [0.012, 0.185], [0.012, 0.25]]);
    let foot = lathe(6, &[[0.0, -0.135], [0.08, -0.13], [0.085, -0.1], [0.0, -0.1]]);
    let bars = tube(4, 1, Vec3::X, |t| (vec3(0.0, 0.2 * t - 0.1, 0.072 + 0.03 * t), 0.009)).around(6);
    cap.with(foot).with(bars).painted(Paint::Navy, 0.2, 0.5)
}

pub fn lantern_glass() -> Mesh {
    lathe(6, &[[0.07, -0.1], [0.1, 0.1]])
}

pub fn rope(from: Vec3, to: Vec3, sag_m: f32, radius: f32) -> Mesh {
    tube(4, 10, Vec3::Y, |t| (hanging(from, to, sag_m, t), radius)).painted(Paint::Cream, 0.1, 0.3)
}

/// Turns of rope around an upright post.
pub fn lashing(radius: f32) -> Mesh {
    let outline = [0, 1, 2, 3, 4].map(|step| [radius + 0.025 * (step % 2) as f32, 0.022 * step as f32]);
    lathe(10, &outline).shaded(Paint::Cream, |v| 16.0 * (v.position.with_y(0.0).length() - radius))
}

pub fn bunting(from: Vec3, to: Vec3, sag_m: f32) -> Mesh {
    let count = (from.distance(to) / 0.3) as usize;
    let flag = |index: usize| {
        let [left, right] = [0.15, 0.85].map(|edge| hanging(from, to, sag_m, (index as f32 + edge) / count as f32));
        let tip = left.midpoint(right) + vec3(0.05 * (2.0 * index as f32).sin(), -0.24, 0.03);
        let paint = [Paint::Brick, Paint::Cream, Paint::Teal, Paint::Mustard][index % 4];
        let cloth = quad([tip, tip, right, left]).painted(paint, 0.9, 0.7).backed();
        // Both sides lean towards the light, as if it shone through the cloth.
        cloth.edit(|vertex| vertex.normal = (0.8 * vertex.normal + Vec3::Z).normalize())
    };
    (0..count).map(flag).collect::<Mesh>().with(rope(from, to, sag_m, 0.007))
}

/// It faces +Z.
pub fn life_ring() -> Mesh {
    let arc = |index: usize| {
        let angle = |t: f32| TAU * (index as f32 + t) / 8.0;
        let mesh = tube(8, 2, Vec3::Z, |t| (vec3(angle(t).cos(), angle(t).sin(), 0.0) * 0.2, 0.055));
        mesh.painted([Paint::Brick, Paint::Cream][index % 2], 0.7, 0.7)
    };
    (0..8).map(arc).collect()
}
