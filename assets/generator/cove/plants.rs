//! What grows on land.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::mesh::Mesh;
use super::noise::Dice;
use super::palette::Paint;
use super::shapes::{ball, lathe, quad};

/// Leaves set this far apart around a stem never line up.
pub const GOLDEN_DEGREES: f32 = 137.5;

/// It leans towards +Z.
pub fn palm() -> Mesh {
    const JOINTS: usize = 11;
    let spine = |t: f32| vec3(0.0, 4.6 * t - 0.2, 1.3 * t * (1.7 - 0.7 * t) * t.sqrt());
    let joint = |index: usize| {
        let [from, to] = [index, index + 1].map(|end| spine(end as f32 / JOINTS as f32));
        let radius = 0.1 + 0.1 * (1.0 - index as f32 / JOINTS as f32).powi(2);
        let (along, length) = (to - from).normalize_and_length();
        let cup = lathe(7, &[[0.9 * radius, -0.05], [1.12 * radius, length]]).painted(Paint::Bark, 0.25, 0.9);
        cup.turned(Vec3::X, along.z.asin().to_degrees()).shifted(from)
    };
    let mut dice = Dice::new(2);
    let leaf = |index: usize| {
        let age = index as f32 / 12.0;
        let leaf = frond(1.7 + 0.6 * (PI * age).sin() + dice.spread(0.15), 72.0 - 74.0 * age, 11, 1.0 - 0.35 * age);
        leaf.turned(Vec3::Y, GOLDEN_DEGREES * index as f32)
    };
    let nuts = ball(6, 0.12).painted(Paint::Timber, 0.2, 0.7).at(0.0, -0.17, 0.16).around(3);
    let crown = (0..13).map(leaf).collect::<Mesh>().with(nuts);
    (0..JOINTS).map(joint).collect::<Mesh>().with(crown.turned(Vec3::X, 8.0).shifted(spine(1.0)))
}

pub fn fern() -> Mesh {
    let leaf = |index: usize| {
        let age = index as f32 / 7.0;
        frond(0.9, 82.0 - 38.0 * age, 7, 1.0 - 0.3 * age).turned(Vec3::Y, GOLDEN_DEGREES * index as f32)
    };
    (0..8).map(leaf).collect()
}

/// Leaflets on both sides of a rib that starts along +Z, at some degrees above level, and droops.
fn frond(length: f32, rise_degrees: f32, pairs: usize, lightness: f32) -> Mesh {
    let rib = |t: f32| {
        let curl = 1.45;
        let [start, here] = [0.0, t].map(|t| rise_degrees.to_radians() - curl * t);
        vec3(0.0, here.cos() - start.cos(), start.sin() - here.sin()) * length / curl
    };
    let leaflet = |index: usize| {
        let side = if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        let [from, to] = [0, 1].map(|end| (index / 2 + end) as f32 / pairs as f32);
        let forward = (rib(to) - rib(from)).normalize();
        let width = 0.22 * length * (PI * (0.06 + 0.8 * to)).sin();
        let out = (Vec3::X * side + Vec3::X.cross(forward) * 0.45 + forward * (0.2 + 0.8 * to * to)) * width;
        let mesh = quad([rib(from), rib(to), rib(to) + out, rib(from + 0.012) + 0.72 * out]);
        mesh.shaded(Paint::Frond, |vertex| lightness * (0.25 + 0.45 * to + 0.3 * vertex.uv.y))
    };
    (0..2 * pairs).map(leaflet).collect::<Mesh>().backed()
}

/// A mound of leaves, which all shade as the mound does so that it reads as one soft shape.
pub fn bush() -> Mesh {
    const LEAVES: usize = 128;
    let mut dice = Dice::new(5);
    let leaf = |index: usize| {
        let height = 1.0 - 1.1 * (index as f32 + 0.5) / LEAVES as f32;
        let blade = quad([vec3(0.0, 0.0, -0.1), vec3(-0.065, 0.0, 0.02), vec3(0.0, 0.0, 0.11), vec3(0.065, 0.0, 0.02)]);
        let blade = blade.turned(Vec3::X, dice.range(-22.0, -6.0)).turned(Vec3::Y, dice.spread(35.0));
        let blade = blade.at(0.0, dice.range(0.465, 0.505), 0.0).turned(Vec3::X, height.acos().to_degrees());
        let tone = 0.35 + 0.5 * height + dice.spread(0.1);
        blade.painted(Paint::Leaf, tone - 0.08, tone + 0.15).turned(Vec3::Y, GOLDEN_DEGREES * index as f32)
    };
    let leaves = (0..LEAVES).map(leaf).collect::<Mesh>();
    let leaves = leaves.edit(|vertex| vertex.normal = (vertex.normal + 4.0 * vertex.position).normalize());
    let mound = leaves.with(ball(8, 0.475).painted(Paint::Leaf, -0.2, 0.6));
    let lumps = |p: Vec3| 1.0 + 0.1 * (9.0 * p.x + 1.0).sin() * (8.0 * p.z).cos();
    mound.edit(|vertex| vertex.position *= lumps(vertex.position)).scaled(1.0, 0.85, 1.0).at(0.0, 0.1, 0.0)
}

pub fn grass() -> Mesh {
    let mut dice = Dice::new(6);
    let blade = |index: usize| {
        let (height, lean) = (dice.range(0.24, 0.45), dice.range(0.06, 0.28));
        let point = |x: usize, y: usize| {
            let t = [0.0, 0.6, 1.0][y];
            vec3((x as f32 - 0.5) * [0.035, 0.035, 0.0][y], height * t - 0.02, 0.03 + lean * t * t)
        };
        Mesh::sheet(1, 2, point).painted(Paint::Grass, 0.1, 0.95).turned(Vec3::Y, GOLDEN_DEGREES * index as f32)
    };
    // Blades that shade like the ground melt into it.
    let blades = (0..8).map(blade).collect::<Mesh>().backed();
    blades.edit(|vertex| vertex.normal = (0.5 * vertex.normal + Vec3::Y).normalize())
}
