//! What a camera or a light can see.

use glam::{Mat4, Vec3, Vec4};

use crate::scene::Bounds;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    pub eye: Vec3,
    /// From offsets from the eye. Depth is 1 at the near plane and 0 at the far one.
    pub clip_from_relative: Mat4,
    /// Facing inwards, in offsets from the eye.
    planes: [Vec4; 6],
}

impl Frustum {
    pub fn new(eye: Vec3, clip_from_relative: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_relative.row(row));
        Self { eye, clip_from_relative, planes: [w + x, w - x, w + y, w - y, w - z, z] }
    }

    /// May say yes to a box that is just outside one of its edges.
    pub fn touches(&self, bounds: Bounds) -> bool {
        let (min, max) = ((bounds.min - self.eye).extend(1.0), (bounds.max - self.eye).extend(1.0));
        let farthest_in = |plane: Vec4| Vec4::select(plane.cmpge(Vec4::ZERO), max, min);
        !bounds.is_empty() && self.planes.iter().all(|&plane| plane.dot(farthest_in(plane)) >= 0.0)
    }

    pub fn touches_ball(&self, center: Vec3, radius_m: f32) -> bool {
        let center = (center - self.eye).extend(1.0);
        self.planes.iter().all(|plane| plane.dot(center) >= -radius_m * plane.truncate().length())
    }

    /// The corners of the part of a box's surface that is in view, as offsets from the eye.
    pub fn clip(&self, bounds: Bounds) -> Vec<Vec3> {
        const FACES: [[usize; 4]; 6] =
            [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        let corners = bounds.corners().map(|corner| corner - self.eye);
        let clip = |face: [usize; 4]| self.planes.iter().fold(face.map(|corner| corners[corner]).to_vec(), cut);
        FACES.into_iter().filter(|_| !bounds.is_empty()).flat_map(clip).collect()
    }

    /// The box in clip space around what is seen of `bounds`.
    pub fn project(&self, bounds: Bounds) -> Bounds {
        // Clipping a box far larger than its distance rounds its points to anywhere.
        let in_view =
            |point| self.clip_from_relative.project_point3(point).max(Vec3::splat(-1.01)).min(Vec3::splat(1.01));
        Bounds::around(self.clip(bounds).into_iter().map(in_view))
    }
}

/// Sutherland and Hodgman (1974).
fn cut(polygon: Vec<Vec3>, plane: &Vec4) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|point| plane.dot(point.extend(1.0)));
        kept.extend((before >= 0.0).then_some(from));
        kept.extend(((before >= 0.0) != (after >= 0.0)).then(|| from.lerp(to, before / (before - after))));
    }
    kept
}
