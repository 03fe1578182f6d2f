//! What lives in the sea, or washes out of it.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};

use super::mesh::Mesh;
use super::noise::Dice;
use super::palette::Paint;
use super::plants::GOLDEN_DEGREES;
use super::shapes::{ball, lathe, quad, tube};

/// A metre tall.
pub fn seaweed() -> Mesh {
    let ribbon = |index: usize| {
        let height = 1.0 - 0.14 * index as f32;
        let point = |x: usize, y: usize| {
            let t = y as f32 / 8.0;
            let wave = 8.0 * t + 2.0 * index as f32;
            let across = (x as f32 - 0.5) * 0.09 * (PI * (0.1 + 0.9 * t)).sin().max(0.0).sqrt();
            vec3(across + 0.04 * wave.sin(), height * t, 0.03 + (0.22 + 0.04 * wave.cos()) * t)
        };
        Mesh::sheet(1, 8, point).painted(Paint::Kelp, 0.2, 1.0).turned(Vec3::Y, GOLDEN_DEGREES * index as f32)
    };
    (0..4).map(ribbon).collect::<Mesh>().backed()
}

pub fn coral() -> Mesh {
    let mut dice = Dice::new(3);
    let finger = |index: usize| {
        let reach = 0.1 * (index as f32).sqrt();
        let height = 0.5 - 0.7 * reach + dice.spread(0.05);
        // Rings crowd towards the tip, which is round.
        let path = |step: f32| {
            let t = 0.9 * (1.0 - (1.0 - step).powi(3)) + 0.1 * step;
            let radius = (0.025 + 0.025 * t) * (1.0 - step.powi(4)).max(0.0).sqrt();
            (vec3(0.0, height * t * (0.6 + 0.4 * t), reach * t * (1.6 - 0.6 * t)), radius)
        };
        tube(6, 5, Vec3::X, path).painted(Paint::Rose, 0.0, 0.95).turned(Vec3::Y, GOLDEN_DEGREES * index as f32)
    };
    (0..8).map(finger).collect()
}

/// A scallop.
pub fn shell() -> Mesh {
    let point = |rib: usize, ring: usize| {
        let angle = (rib as f32 / 12.0 - 0.5) * 2.2;
        let ridge = (rib % 2) as f32;
        let reach = [0.13, 0.09, 0.0][ring] * (1.0 + 0.06 * ridge - 0.15 * angle * angle);
        vec3(reach * angle.sin(), [0.0, 0.03 + 0.008 * ridge, 0.015][ring] * angle.cos(), reach * angle.cos() - 0.06)
    };
    Mesh::sheet(12, 2, point).painted(Paint::Rose, 1.0, 0.7)
}

pub fn starfish() -> Mesh {
    let point = |side: usize, ring: usize| {
        let reach = [[0.14, 0.105, 0.0], [0.115, 0.055, 0.0], [0.055, 0.03, 0.0], [0.115, 0.055, 0.0]][side % 4][ring];
        let angle = TAU * ((side % 20 / 4) as f32 + [0.0, 0.12, 0.5, 0.88][side % 4]) / 5.0;
        let out = Vec2::from_angle(angle) * reach;
        vec3(out.y, [0.0, 0.025, 0.04][ring], out.x)
    };
    Mesh::sheet(20, 2, point).painted(Paint::Brick, 0.6, 1.0)
}

/// It swims along +Z.
pub fn fish() -> Mesh {
    let body = lathe(6, &[[0.008, -0.1], [0.05, -0.03], [0.058, 0.04], [0.035, 0.1], [0.0, 0.125]]);
    let body = body.turned(Vec3::X, 90.0).scaled(0.5, 1.0, 1.0).shaded(Paint::Orange, |v| 0.6 - 0.45 * v.normal.y);
    let fin = |corners: [[f32; 2]; 4]| quad(corners.map(|[z, y]| vec3(0.0, y, z)));
    let tail = fin([[-0.08, 0.0], [-0.17, 0.06], [-0.145, 0.0], [-0.17, -0.06]]);
    let dorsal = fin([[-0.06, 0.02], [0.06, 0.04], [0.0, 0.085], [-0.06, 0.07]]);
    let eyes = ball(4, 0.011).painted(Paint::Navy, 0.0, 0.0).at(0.018, 0.014, 0.0).around(2).at(0.0, 0.0, 0.08);
    body.with(tail.with(dorsal).painted(Paint::Cream, 0.8, 1.0).backed()).with(eyes)
}

/// It glides along +Z.
pub fn gull() -> Mesh {
    let point = |x: usize, y: usize| {
        let station = x.abs_diff(3);
        let (out, rise) = ([0.0, 0.25, 0.45, 0.68][station], [0.0, 0.15, 0.17, 0.08][station]);
        let edge = [[0.08, 0.13, 0.07, -0.1], [-0.1, -0.06, -0.08, -0.1]][y][station];
        vec3(out * (x as f32 - 3.0).signum(), rise, edge)
    };
    Mesh::sheet(6, 1, point).backed().with(ball(6, 0.06).scaled(1.0, 1.0, 4.0)).painted(Paint::Cream, 1.0, 1.0)
}
