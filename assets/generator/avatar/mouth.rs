//! The lips, and the cavity and tongue behind them.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};

use super::dome::{Border, Dome, ring};
use super::mesh::Mesh;
use crate::paint::ease;

const MUZZLE: Dome = Dome { center: vec3(0.0, -0.045, 0.085), radius_m: 0.095, yaw_rad: 0.0, pitch_rad: 0.25 };
const BORDER: Border = Border { center: vec2(0.0, -0.005), radii: vec2(0.055, 0.029) };

pub struct Mouth {
    pub half_width_m: f32,
    /// The height of the corners.
    pub smile_m: f32,
    /// How far the upper lip dips on each side of its middle.
    pub curl_m: f32,
    /// How far the upper lip rises, and the lower one falls.
    pub raise_m: f32,
    pub drop_m: f32,
}

impl Mouth {
    pub fn halfway_to(&self, other: &Self) -> Self {
        Self {
            half_width_m: self.half_width_m.midpoint(other.half_width_m),
            smile_m: self.smile_m.midpoint(other.smile_m),
            curl_m: self.curl_m.midpoint(other.curl_m),
            raise_m: self.raise_m.midpoint(other.raise_m),
            drop_m: self.drop_m.midpoint(other.drop_m),
        }
    }

    /// The edge of the opening, for a unit vector that goes around it.
    fn rim(&self, turn: Vec2) -> Vec2 {
        // Points crowd towards the middle, where the lips curve most.
        let turn = (turn * vec2(0.6, 1.0)).normalize();
        // A mouth that rounds its upper lip sinks as a whole, and does not bend into a frown.
        let roundness = ease(0.0, 0.007, self.raise_m);
        let line = self.smile_m * (roundness + (1.0 - roundness) * turn.x * turn.x);
        let curl = self.curl_m * (PI * turn.x.abs().powf(0.8)).sin();
        let opening = if turn.y >= 0.0 {
            self.raise_m * turn.y - curl
        } else {
            0.72 * self.drop_m * turn.y - curl * ease(0.012, 0.0, self.drop_m)
        };
        vec2(self.half_width_m * turn.x, line + opening)
    }
}

/// Whether the lips replace the head's own skin at a point in model space.
pub fn covers(p: Vec3) -> bool {
    BORDER.contains(MUZZLE.locate(p))
}

pub fn skin(mouth: &Mouth) -> Mesh {
    MUZZLE.surround(&BORDER, 4, |turn| mouth.rim(turn))
}

/// The outline of the lips, and the groove that joins them to the nose.
pub fn lines(mouth: &Mouth) -> Mesh {
    let band = |outset_m: f32, lift_m: f32| ring(|turn| MUZZLE.vertex(mouth.rim(turn) + turn * outset_m, lift_m));
    let groove = MUZZLE.stroke(4, |t| (mouth.rim(Vec2::Y).lerp(vec2(0.0, 0.022), t), 0.001));
    Mesh::merged([Mesh::rings(vec![band(0.0016, 0.0007), band(-0.0002, 0.001)]), groove])
}

pub fn cavity(mouth: &Mouth) -> Mesh {
    let middle = mouth.rim(Vec2::Y).midpoint(mouth.rim(Vec2::NEG_Y));
    let band = |(size, lift_m): (f32, f32)| ring(|turn| MUZZLE.vertex(middle.lerp(mouth.rim(turn), size), lift_m));
    Mesh::rings([(1.0, 0.0008), (1.0, -0.012), (0.0, -0.022)].map(band).into())
}

/// A mound that lies just behind the lower lip.
pub fn tongue(mouth: &Mouth) -> Mesh {
    let radii = vec2(0.55 * mouth.half_width_m, 0.002 + 0.24 * mouth.drop_m);
    let middle = mouth.rim(Vec2::NEG_Y) + Vec2::Y * 0.6 * radii.y;
    let band = |(size, lift_m): (f32, f32)| {
        (0..16).map(|i| MUZZLE.vertex(middle + radii * size * Vec2::from_angle(PI * i as f32 / 8.0), lift_m)).collect()
    };
    Mesh::rings([(1.0, -0.012), (0.85, -0.005), (0.0, -0.003)].map(band).into())
}
