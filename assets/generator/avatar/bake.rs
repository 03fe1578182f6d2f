//! Paints an unwrapped mesh's textures from functions of the surface.

use glam::{Vec2, Vec3};
use image::{GrayImage, RgbImage};
use rayon::prelude::*;

use super::atlas::GUTTER_TEXELS;
use super::field::fold;
use super::mesh::Mesh;
use super::part::Part;

/// The point of the surface that a texel shows.
#[derive(Clone, Copy)]
struct Sample {
    mesh: usize,
    position: Vec3,
    normal: Vec3,
    /// Zero inside a triangle.
    miss_texels: f32,
}

/// Each mesh takes the paint of the part with the same index.
pub fn color(meshes: &[Mesh], parts: &[Part], side: u32) -> RgbImage {
    let texels = shade(meshes, side, |sample| (parts[sample.mesh].paint)(sample.position).bytes());
    RgbImage::from_vec(side, side, texels.into_flattened()).expect("there is a value for each texel")
}

/// Ambient occlusion: how much nearer the avatar's parts are, above the surface, than the surface itself.
pub fn occlusion(meshes: &[Mesh], occluders: &[Part], side: u32) -> GrayImage {
    const HEIGHTS_M: [f32; 4] = [0.007, 0.016, 0.032, 0.06];
    const LEVELS: f32 = 24.0;
    let distance = |part: &Part, p: Vec3| (part.field)(if part.is_paired { fold(p) } else { p });
    let texels = shade(meshes, side, |sample| {
        let near: Vec<_> = occluders.iter().filter(|part| distance(part, sample.position) < 0.1).collect();
        let openness = HEIGHTS_M.map(|height| {
            let above = sample.position + sample.normal * height;
            near.iter().map(|part| distance(part, above) / (0.72 * height)).fold(1.0, f32::min).max(0.0)
        });
        let light = 0.3 + 0.7 * openness.iter().sum::<f32>() / HEIGHTS_M.len() as f32;
        ((light * LEVELS).round() / LEVELS * 255.0) as u8
    });
    GrayImage::from_vec(side, side, texels).expect("there is a value for each texel")
}

/// Unused texels repeat the one before, which costs a PNG nothing.
fn shade<T: Copy + Default + Send>(meshes: &[Mesh], side: u32, value: impl Fn(Sample) -> T + Sync) -> Vec<T> {
    let values: Vec<_> = rasterize(meshes, side).into_par_iter().map(|sample| sample.map(&value)).collect();
    let mut last = values.iter().flatten().next().copied().unwrap_or_default();
    let repeat_last = |value: Option<T>| {
        last = value.unwrap_or(last);
        last
    };
    values.into_iter().map(repeat_last).collect()
}

/// Finds the nearest triangle to each texel in a chart or its gutter.
fn rasterize(meshes: &[Mesh], side: u32) -> Vec<Option<Sample>> {
    let mut samples = vec![None::<Sample>; (side * side) as usize];
    for (index, mesh) in meshes.iter().enumerate() {
        for corners in mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)) {
            let [a, b, c] = corners.map(|corner| corner.uv * side as f32);
            let low = (a.min(b).min(c) - GUTTER_TEXELS).as_uvec2();
            let high = (a.max(b).max(c) + GUTTER_TEXELS).as_uvec2().min(glam::UVec2::splat(side - 1));
            for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
                let (shares, miss_texels) = nearest_in_triangle(Vec2::new(x as f32, y as f32) + 0.5, [a, b, c]);
                let sample = &mut samples[(y * side + x) as usize];
                if miss_texels < sample.map_or(GUTTER_TEXELS, |sample| sample.miss_texels) {
                    let position = (0..3).map(|i| corners[i].position * shares[i]).sum();
                    let normal = (0..3).map(|i| corners[i].normal * shares[i]).sum::<Vec3>().normalize_or_zero();
                    *sample = Some(Sample { mesh: index, position, normal, miss_texels });
                }
            }
        }
    }
    samples
}

/// The barycentric coordinates of a triangle's nearest point, and the distance to it.
fn nearest_in_triangle(p: Vec2, corners: [Vec2; 3]) -> (Vec3, f32) {
    let areas = Vec3::from([0, 1, 2].map(|i| (corners[(i + 1) % 3] - p).perp_dot(corners[(i + 2) % 3] - p)));
    let shares = areas / areas.element_sum();
    if shares.cmpge(Vec3::ZERO).all() {
        return (shares, 0.0);
    }
    let on_edges = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| {
        let edge = corners[to] - corners[from];
        let t = ((p - corners[from]).dot(edge) / edge.length_squared().max(1e-9)).clamp(0.0, 1.0);
        (Vec3::AXES[from].lerp(Vec3::AXES[to], t), p.distance(corners[from] + edge * t))
    });
    on_edges.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("a triangle has edges")
}
