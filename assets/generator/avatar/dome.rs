//! Flat drawing coordinates wrapped onto the face, so that eyes, brows and lips can be designed as curves.

use std::f32::consts::{PI, TAU};

use glam::{EulerRot, Quat, Vec2, Vec3};

use super::field::{gradient, oval};
use super::head::{CENTER, skull};
use super::mesh::{Mesh, Vertex};

/// The points around each of the face's openings.
const RING_POINTS: usize = 36;

/// A drawing lies on a sphere inside the head, in metres of arc, and is cast outwards onto the skin.
pub struct Dome {
    /// From the head's centre.
    pub center: Vec3,
    pub radius_m: f32,
    pub yaw_rad: f32,
    /// Positive looks down.
    pub pitch_rad: f32,
}

impl Dome {
    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw_rad, self.pitch_rad, 0.0)
    }

    pub fn direction(&self, at: Vec2) -> Vec3 {
        let (sine, cosine) = (at.length() / self.radius_m).sin_cos();
        self.rotation() * (at.normalize_or_zero() * sine).extend(cosine)
    }

    /// Where a point in model space falls in the drawing.
    pub fn locate(&self, p: Vec3) -> Vec2 {
        let local = self.rotation().inverse() * (p - CENTER - self.center);
        local.truncate().normalize_or_zero() * local.angle_between(Vec3::Z) * self.radius_m
    }

    /// A vertex that is `lift_m` above the skin, with the skin's normal.
    pub fn vertex(&self, at: Vec2, lift_m: f32) -> Vertex {
        let direction = self.direction(at);
        let (mut inside, mut outside) = (self.center, self.center + direction * 0.25);
        for _ in 0..20 {
            let middle = inside.midpoint(outside);
            *(if skull(middle) < 0.0 { &mut inside } else { &mut outside }) = middle;
        }
        Vertex {
            position: CENTER + inside + direction * lift_m,
            normal: gradient(skull, inside).normalize(),
            uv: 0.5 + at * Vec2::new(1.0, -1.0) / (PI * self.radius_m),
            ..Vertex::default()
        }
    }

    /// A raised brush stroke. `path` gives its middle and half its width, from 0 to 1.
    pub fn stroke(&self, segments: usize, path: impl Fn(f32) -> (Vec2, f32)) -> Mesh {
        let point = |segment: usize, across: f32| {
            // Short segments at the ends keep them round.
            let t = 0.5 - 0.5 * (PI * segment as f32 / segments as f32).cos();
            let (middle, half_width_m) = path(t);
            let left = (path((t + 0.01).min(1.0)).0 - path((t - 0.01).max(0.0)).0).normalize().perp();
            let crest_m = 0.0013 + 0.55 * half_width_m * (1.0 - across * across);
            let vertex = self.vertex(middle + left * half_width_m * across, crest_m);
            let lean = self.rotation() * left.extend(0.0) * across;
            Vertex { normal: (vertex.normal + 0.7 * lean).normalize(), ..vertex }
        };
        Mesh::sheet([-1.0, 0.0, 1.0].map(|across| (0..=segments).map(|i| point(i, across)).collect()).into())
    }

    /// The skin around an opening. It stretches from the `rim` to a fixed oval, beyond which it overlaps the head.
    pub fn surround(&self, border: &Border, stretch_rings: usize, rim: impl Fn(Vec2) -> Vec2) -> Mesh {
        let overlap = [(Border::OVERLAP_M, -0.0006), (Border::OVERLAP_M / 2.0, 0.0001)];
        let fixed = overlap.map(|(out_m, lift_m)| ring(|turn| self.vertex(border.point(turn, out_m), lift_m)));
        let stretched = (0..=stretch_rings).map(|step| {
            let share = step as f32 / stretch_rings as f32;
            ring(|turn| self.vertex(border.point(turn, 0.0).lerp(rim(turn), share), 0.0001))
        });
        Mesh::rings(fixed.into_iter().chain(stretched).collect())
    }
}

/// The oval that an opening stays within, whatever the expression.
pub struct Border {
    pub center: Vec2,
    pub radii: Vec2,
}

impl Border {
    const OVERLAP_M: f32 = 0.006;

    fn point(&self, turn: Vec2, outset_m: f32) -> Vec2 {
        self.center + (self.radii + outset_m) * turn
    }

    pub fn contains(&self, at: Vec2) -> bool {
        oval(at, self.center, self.radii) < 0.0
    }
}

/// A vertex for each of the unit vectors around a circle, anticlockwise from +X.
pub fn ring(vertex: impl Fn(Vec2) -> Vertex) -> Vec<Vertex> {
    (0..RING_POINTS).map(|i| vertex(Vec2::from_angle(TAU * i as f32 / RING_POINTS as f32))).collect()
}
