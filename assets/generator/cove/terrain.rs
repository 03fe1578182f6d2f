//! The island's meshes and its painted ground.

use glam::{Vec2, Vec3, vec2, vec3};
use image::RgbImage;
use rayon::prelude::*;

use super::island::{DEEPEST_M, Site};
use super::mesh::Mesh;
use super::noise::{billows, noise};
use super::palette::texel;
use super::shapes::quad;
use crate::paint::{ease, hex};

const CHUNKS: usize = 3;
const CHUNK_CELLS: usize = 25;
const TEXELS: u32 = 1280;
/// Far enough for the fog to hide the edge.
const HORIZON_M: f32 = 1200.0;

/// The middle and the radius of something that darkens the ground around it.
pub type Footprint = (Vec2, f32);

/// Vertices and texels crowd together in the cove, where the cameras are.
fn place(uv: Vec2) -> Vec2 {
    vec2(-4.0, -4.0) + (2.0 * uv - 1.0).map(|t| 24.0 * t + 72.0 * t.powi(3))
}

pub fn chunks() -> Vec<Mesh> {
    let chunk = |index: usize| {
        let uv = |within: Vec2| {
            (vec2((index % CHUNKS) as f32, (index / CHUNKS + 1) as f32) + within * vec2(1.0, -1.0)) / CHUNKS as f32
        };
        let point = |x, y| Site::new(place(uv(vec2(x as f32, y as f32) / CHUNK_CELLS as f32))).ground();
        Mesh::sheet(CHUNK_CELLS, CHUNK_CELLS, point).edit(|vertex| {
            vertex.uv = uv(vertex.uv);
            // The land's own slope, so that chunks meet without a seam.
            vertex.normal = Site::new(place(vertex.uv)).normal();
        })
    };
    (0..CHUNKS * CHUNKS).map(chunk).collect()
}

pub fn sea() -> Mesh {
    quad([[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|[x, z]| vec3(x, 0.0, z) * HORIZON_M))
}

pub fn deep_bed() -> Mesh {
    sea().at(0.0, -DEEPEST_M - 0.3, 0.0).edit(|vertex| vertex.uv = Vec2::splat(0.99))
}

pub fn texture(footprints: &[Footprint]) -> RgbImage {
    let at = |x: u32, y: u32| place((vec2(x as f32, y as f32) + 0.5) / TEXELS as f32);
    let row = |y: u32| {
        let near: Vec<_> =
            footprints.iter().filter(|(middle, radius)| (middle.y - at(0, y).y).abs() < 1.7 * radius).collect();
        (0..TEXELS).flat_map(move |x| {
            let cover = near.iter().map(|(middle, radius)| ease(1.7, 0.6, at(x, y).distance(*middle) / radius));
            texel(color(&Site::new(at(x, y))) * Vec3::ONE.lerp(vec3(0.7, 0.7, 0.74), cover.fold(0.0, f32::max))).0
        })
    };
    let bytes = (0..TEXELS).into_par_iter().flat_map_iter(row).collect();
    RgbImage::from_vec(TEXELS, TEXELS, bytes).expect("there is a value for each texel")
}

fn color(site: &Site) -> Vec3 {
    let Site { at, inland_m, height_m, rocky, turf_m } = *site;
    let sand = hex(0xeed29e).lerp(hex(0xf9e5b8), 0.5 + 0.5 * billows(at / 1.7));
    let ripples = (13.0 * inland_m + 6.0 * noise(at * 0.9)).sin() * ease(-0.6, 0.6, noise(at / 2.0 + 9.0));
    let sand = sand * (1.0 + 0.036 * ripples * ease(-16.0, -8.0, inland_m));
    let tide_m = 0.13 + 0.04 * noise(at * 0.8);
    let wet = ease(tide_m + 0.025, tide_m - 0.015, height_m) * ease(-0.3, 0.02, height_m);
    let sand = sand.lerp(hex(0xcfa66e), 0.6 * wet);
    let meadow = ease(0.1, 0.35, billows(at / 3.5 + 4.0)) * ease(-1.3, -2.2, height_m);
    // The bed darkens by itself too, for the pipelines whose water has no depth.
    let bed = sand.lerp(hex(0x9cecdc), 0.85 * ease(0.0, -0.85, height_m));
    let bed = bed.lerp(hex(0x5c9c88), 0.5 * meadow).lerp(hex(0x1c5478), ease(-0.5, -6.0, height_m));
    let bare = bed.lerp(hex(0x8f8378), ease(0.4, 0.8, rocky) * ease(-2.0, 0.0, inland_m));
    let turf = hex(0x5f963e).lerp(hex(0xa0bd4c), ease(-0.7, 0.7, billows(at / 4.0) + ease(2.5, 0.0, turf_m) * 0.5));
    bare.lerp(turf, ease(-0.12, 0.12, turf_m + 0.3 * noise(at * 3.5)))
}
