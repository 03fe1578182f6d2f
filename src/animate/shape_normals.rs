//! How a blend shape turns the normals, for a file that says only how it moves the vertices.

use std::collections::HashMap;

use glam::{Quat, Vec3};

use crate::scene::{Geometry, MorphTarget};

/// Which vertices share a normal: those split only by a UV seam do, and those on a hard edge do not.
pub(super) struct Smoothing {
    /// For each vertex, the first with its position and normal.
    points: Vec<usize>,
    at_rest: Vec<Vec3>,
}

impl Smoothing {
    pub fn new(geometry: &Geometry) -> Self {
        let mut first = HashMap::new();
        let point = |(vertex, (position, normal)): (usize, (&Vec3, &Vec3))| {
            let key = ((position + 0.0).to_array().map(f32::to_bits), (normal * 64.0).round().as_ivec3());
            *first.entry(key).or_insert(vertex)
        };
        let points = geometry.positions.iter().zip(&geometry.normals).enumerate().map(point).collect();
        let mut smoothing = Self { points, at_rest: Vec::new() };
        smoothing.at_rest = smoothing.normals(geometry, &geometry.positions);
        smoothing
    }

    /// Each point's normal, not at unit length, with larger faces counting for more.
    fn normals(&self, geometry: &Geometry, positions: &[Vec3]) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; positions.len()];
        for triangle in geometry.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
            triangle.iter().for_each(|&vertex| normals[self.points[vertex as usize]] += (b - a).cross(c - a));
        }
        normals
    }

    /// The stored normals are turned as the surface turns, so that ones which an artist has edited stay edited.
    pub fn normal_deltas(&self, geometry: &Geometry, target: &MorphTarget) -> Vec<(u32, Vec3)> {
        let mut positions = geometry.positions.clone();
        target.deltas.iter().for_each(|delta| positions[delta.vertex as usize] += delta.position);
        let moved = self.normals(geometry, &positions);
        let delta = |(vertex, (&point, &normal)): (u32, (&usize, &Vec3))| {
            let (from, to) = Some((self.at_rest[point], moved[point])).filter(|(from, to)| from != to)?;
            Some((vertex, Quat::from_rotation_arc(from.try_normalize()?, to.try_normalize()?) * normal - normal))
        };
        (0..).zip(self.points.iter().zip(&geometry.normals)).filter_map(delta).collect()
    }
}
