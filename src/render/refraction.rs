//! Refraction by a level surface, as a warp of the geometry under it: each vertex is drawn where it appears to be.
//!
//! The warp is not linear, so a triangle that is large beside its distance is split until its edges bend smoothly.

use glam::{Affine3A, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::scene::{Bounds, Geometry};
use crate::stage::Frustum;

/// An edge this much shorter than its distance never bends visibly, and one this much longer always may.
const SHORT: f32 = 0.08;
const LONG: f32 = 0.6;
/// For one mesh, so that the work is bounded however many large triangles it has.
const MOST_SPLITS: usize = 20_000;

/// A camera above water, whose `frustum` sees the warped scene.
pub struct Refraction {
    pub frustum: Frustum,
    pub level_y: f32,
    pub ior: f32,
    /// How far a vertex may be from its true place, for each metre of its distance.
    pub tolerance: f32,
}

/// A point of a triangle: in the mesh's space, and as shares of its corners.
type Corner = (Vec3, Vec3);

impl Refraction {
    /// Whether any of a box can appear in view. A point appears somewhere between itself and the surface.
    pub fn touches(&self, bounds: Bounds) -> bool {
        let top = bounds.max.y.max(self.level_y);
        self.frustum.touches(Bounds { max: bounds.max.with_y(top), ..bounds })
    }

    /// As `bend_of` and `apparent` in `shaders/common/veil.wesl` have it, from an offset from the eye.
    fn apparent_y(&self, relative: Vec3) -> f32 {
        let (level, square) = (self.level_y - self.frustum.eye.y, self.ior * self.ior);
        let (sunk_m, across_m) = ((level - relative.y).max(0.0), relative.xz().length());
        let shrink = |in_air: f32| (square + (square - 1.0) * in_air * in_air).sqrt().recip();
        let step = |in_air: f32, _| {
            let shrink = shrink(in_air);
            in_air + (across_m - in_air * (sunk_m * shrink - level)) / (sunk_m * square * shrink.powi(3) - level)
        };
        level + (relative.y - level) * shrink((0..4).fold(across_m / (sunk_m - level), step))
    }

    /// It depends on the edge alone, so two triangles always agree on the one that they share.
    fn bends(&self, [a, b]: [Vec3; 2]) -> bool {
        // Most edges are short even beside the least distance that they could have.
        if a.distance_squared(b) < (0.9 * SHORT).powi(2) * a.length_squared() {
            return false;
        }
        let [a, b] = if a.to_array() < b.to_array() { [a, b] } else { [b, a] };
        let length = a.distance(b);
        let distance = a.lerp(b, (a.dot(a - b) / (length * length)).clamp(0.0, 1.0)).length();
        let sag = || (self.apparent_y(a.midpoint(b)) - self.apparent_y(a).midpoint(self.apparent_y(b))).abs();
        length > SHORT * distance && (length > LONG * distance || sag() > self.tolerance * distance) && length > 1e-3
    }

    /// `None` if a triangle cannot be seen, and else the corner at which its longest edge that bends starts, if any does.
    fn look_at(&self, corners: &[Corner; 3], world_from_mesh: &Affine3A) -> Option<Option<usize>> {
        let world = corners.map(|(position, _)| world_from_mesh.transform_point3(position));
        let edge = |from: usize| [from, (from + 1) % 3].map(|end| world[end] - self.frustum.eye);
        let length = |from: &usize| edge(*from)[0].distance_squared(edge(*from)[1]).to_bits();
        self.touches(Bounds::around(world)).then(|| (0..3).filter(|&from| self.bends(edge(from))).max_by_key(length))
    }

    /// What can be seen of one placement of a geometry, split; or `None` if it can be drawn as it is.
    pub fn refine(&self, geometry: &Geometry, bounds: Bounds, world_from_mesh: Affine3A) -> Option<Geometry> {
        let (eye, placed) = (self.frustum.eye, bounds.transformed(&world_from_mesh));
        if 2.0 * placed.radius() < SHORT * eye.clamp(placed.min, placed.max).distance(eye) {
            return None;
        }
        let corners_of = |triangle: &[u32; 3]| {
            [0, 1, 2].map(|corner| (geometry.positions[triangle[corner] as usize], Vec3::AXES[corner]))
        };
        let triangles = geometry.indices.as_chunks::<3>().0[..geometry.triangle_count()].par_iter().with_min_len(512);
        let seen: Vec<_> =
            triangles.filter_map(|own| Some((*own, self.look_at(&corners_of(own), &world_from_mesh)?))).collect();
        seen.iter().find(|(_, bent)| bent.is_some())?;
        let (mut kept, mut waiting, mut splits) = (Vec::with_capacity(3 * seen.len()), Vec::new(), 0);
        for (triangle, bent) in seen {
            waiting.push((corners_of(&triangle), bent));
            while let Some((corners, bent)) = waiting.pop() {
                let Some(from) = bent.filter(|_| splits < MOST_SPLITS) else {
                    kept.extend(corners.map(|corner| (triangle, corner)));
                    continue;
                };
                let [a, b, c] = [0, 1, 2].map(|step| corners[(from + step) % 3]);
                let middle = (a.0.midpoint(b.0), a.1.midpoint(b.1));
                let halves = [[a, middle, c], [middle, b, c]].into_iter();
                waiting.extend(halves.filter_map(|half| Some((half, self.look_at(&half, &world_from_mesh)?))));
                splits += 1;
            }
        }
        Some(Geometry {
            indices: (0..kept.len() as u32).collect(),
            positions: kept.iter().map(|(_, (position, _))| *position).collect(),
            normals: blended(&geometry.normals, &kept),
            tangents: blended(&geometry.tangents, &kept),
            colors: blended(&geometry.colors, &kept),
            uv_sets: geometry.uv_sets.iter().map(|set| blended(set, &kept)).collect(),
            ..Geometry::default()
        })
    }
}

fn blended<T: Copy + std::ops::Mul<f32, Output = T> + std::iter::Sum>(
    values: &[T],
    points: &[([u32; 3], Corner)],
) -> Vec<T> {
    let blend = |(triangle, (_, shares)): &([u32; 3], Corner)| {
        (0..3).map(|corner| values[triangle[corner] as usize] * shares[corner]).sum()
    };
    points.iter().filter(|_| !values.is_empty()).map(blend).collect()
}
