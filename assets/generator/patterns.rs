//! The demo's textures. Each covers half of a ball and is used twice, so the patterns that live in space are folded to
//! repeat after half a turn.

use std::f32::consts::{PI, TAU};

use glam::{IVec3, Vec2, Vec3, Vec4};
use image::{DynamicImage, Rgba, RgbaImage};

use crate::paint::{ease, hex};

const SIDE: u32 = 256;

pub fn all() -> Vec<(&'static str, DynamicImage)> {
    let color = |pattern: &dyn Fn(Vec2) -> Vec3| DynamicImage::from(paint(&|uv| pattern(uv).extend(1.0)).into_rgb8());
    let relief = |height: &dyn Fn(Vec2) -> f32| color(&|uv| normal_from(height, uv));
    vec![
        ("hammered-normal", relief(&|uv| 0.012 * cells(on_ball(uv) * 4.6).0.powi(2))),
        ("tiles-color", color(&|uv| hex(0xd8d2c4).lerp(glaze(uv), ease(0.25, 0.45, tile(uv))))),
        ("tiles-normal", relief(&|uv| 0.007 * tile(uv))),
        ("tiles-orm", color(&|uv| Vec3::new(0.45, 0.9, 0.0).lerp(Vec3::new(1.0, 0.14, 0.0), ease(0.1, 0.6, tile(uv))))),
        ("copper-color", color(&|uv| hex(0xf2a382).lerp(hex(0x4f9c8a), patina(uv)))),
        ("copper-metal", color(&|uv| Vec3::new(1.0, 0.3, 1.0).lerp(Vec3::new(1.0, 0.85, 0.0), patina(uv)))),
        ("wood-color", color(&wood)),
        ("ember-glow", color(&ember)),
        ("cane-color", paint(&cane)),
    ]
}

fn paint(pattern: &dyn Fn(Vec2) -> Vec4) -> DynamicImage {
    let texel = |x: u32, y: u32| pattern((Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32);
    RgbaImage::from_fn(SIDE, SIDE, |x, y| Rgba(texel(x, y).to_array().map(|value| (value * 255.0).round() as u8)))
        .into()
}

/// The encoded normal of a height, in ball radii, over the texture.
fn normal_from(height: &dyn Fn(Vec2) -> f32, uv: Vec2) -> Vec3 {
    let slope = |along: Vec2| (height(uv + along / 512.0) - height(uv - along / 512.0)) * 256.0 / PI;
    let around = (PI * uv.y).sin().max(0.2);
    Vec3::new(-3.0 * slope(Vec2::X) / around, 3.0 * slope(Vec2::Y), 1.0).normalize() * 0.5 + 0.5
}

/// A point that moves as the ball's surface does, but comes round again after half a turn.
fn on_ball(uv: Vec2) -> Vec3 {
    (Vec2::from_angle(TAU * uv.x) * 0.5 * (PI * uv.y).sin()).extend(PI * uv.y)
}

/// Three numbers from 0 to 1 for a cell of the lattice.
fn scatter(cell: IVec3) -> Vec3 {
    let mix = |state: u32, value: i32| {
        let state = (state ^ value.cast_unsigned()).wrapping_mul(0x9e37_79b1);
        (state ^ state >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    Vec3::from([1, 2, 3].map(|seed| cell.to_array().into_iter().fold(mix(7, seed), mix) as f32)) / u32::MAX as f32
}

fn noise(point: Vec3) -> f32 {
    let (cell, part) = (point.floor().as_ivec3(), (point - point.floor()).map(|x| ease(0.0, 1.0, x)));
    let corner = |i: i32| IVec3::new(i & 1, i >> 1 & 1, i >> 2);
    (0..8).map(corner).map(|c| scatter(cell + c).x * (1.0 - (c.as_vec3() - part).abs()).element_product()).sum()
}

fn clouds(point: Vec3) -> f32 {
    [1.0, 2.0, 4.0, 8.0].map(|scale| noise(point * scale) / scale).iter().sum::<f32>() / 1.875
}

/// The distances to the nearest two of a set of scattered points.
fn cells(point: Vec3) -> (f32, f32) {
    let around = (0..27).map(|i| point.floor().as_ivec3() + IVec3::new(i % 3, i / 3 % 3, i / 9) - 1);
    let distances = around.map(|cell| point.distance(cell.as_vec3() + 0.15 + 0.7 * scatter(cell)));
    distances.fold((9.0, 9.0), |(first, second), distance| (distance.min(first), distance.max(first).min(second)))
}

const TILES: Vec2 = Vec2::new(8.0, 10.0);

/// Tile coordinates, with every other row shifted by half a tile.
fn bond(uv: Vec2) -> Vec2 {
    uv * TILES + Vec2::X * 0.5 * (uv.y * TILES.y).floor()
}

/// 0 in the grout, rising to 1 on the face of a tile.
fn tile(uv: Vec2) -> f32 {
    let from_edge = 0.5 - (bond(uv).fract_gl() - 0.5).abs();
    ease(0.0, 0.16, from_edge.x) * ease(0.0, 0.19, from_edge.y)
}

fn glaze(uv: Vec2) -> Vec3 {
    let cell = bond(uv).floor().rem_euclid(TILES).as_ivec2();
    hex(0x14478f).lerp(hex(0x2c94b8), scatter(cell.extend(0)).x.powi(2))
}

fn patina(uv: Vec2) -> f32 {
    ease(0.5, 0.62, clouds(on_ball(uv) * 3.0))
}

fn wood(uv: Vec2) -> Vec3 {
    let point = on_ball(uv);
    let rings = (7.0 * (point.z + 0.5 * point.x) + 4.0 * clouds(point * 1.5)).rem_euclid(1.0);
    let late_wood = ease(0.1, 0.85, rings) * ease(1.0, 0.85, rings);
    hex(0xb27d47).lerp(hex(0x633a1c), 0.65 * late_wood + 0.35 * noise(point * Vec3::new(5.0, 5.0, 45.0)))
}

fn ember(uv: Vec2) -> Vec3 {
    let point = on_ball(uv);
    let (first, second) = cells(point * 2.8 + 0.5 * clouds(point * 4.0));
    let heat = ease(0.17, 0.0, second - first) * (0.45 + 0.55 * ease(0.3, 0.7, noise(point * 2.5)));
    Vec3::new(heat.powf(0.8), 0.62 * heat.powi(2), 0.16 * heat.powi(4))
}

/// Strips woven both ways on the diagonal, with a solid cap at each pole.
fn cane(uv: Vec2) -> Vec4 {
    let [rising, falling] = [uv.x + uv.y, uv.x - uv.y].map(|along| (6.0 * along).rem_euclid(1.0) - 0.5).map(f32::abs);
    let inside = (0.19 - rising.min(falling)).max(4.0 * ((uv.y - 0.5).abs() - 0.4));
    hex(0xa07a42).lerp(hex(0xe3c58f), ease(0.0, 0.12, inside)).extend(ease(-0.04, 0.04, inside))
}
