//! Eyelids, lashes and brows. They are drawn for the left eye, on which +X points to the outer corner.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2};

use super::dome::{Border, Dome, ring};
use super::field::fold;
use super::head::{CENTER, EYE_CENTER, EYE_RADIUS_M, EYE_SPLAY_RAD};
use super::mesh::{Mesh, Vertex};
use crate::paint::ease;

const EYE: Dome = Dome { center: EYE_CENTER, radius_m: EYE_RADIUS_M, yaw_rad: EYE_SPLAY_RAD, pitch_rad: 0.0 };
const BROW: Dome = Dome { center: Vec3::ZERO, radius_m: 0.15, yaw_rad: 0.5, pitch_rad: -0.46 };
const BORDER: Border = Border { center: vec2(0.0015, 0.0045), radii: vec2(0.038, 0.0435) };
const HALF_WIDTH_M: f32 = 0.034;

pub struct Eyes {
    /// How far each lid is from the line between the corners.
    pub upper_m: f32,
    pub lower_m: f32,
    /// Bends both lids upwards.
    pub arch_m: f32,
    /// Lowers the outer half of the upper lid, and raises the inner.
    pub droop_m: f32,
    pub brow_lift_m: f32,
    /// Raises the brow's inner end.
    pub brow_worry_m: f32,
}

impl Eyes {
    pub fn halfway_to(&self, other: &Self) -> Self {
        Self {
            upper_m: self.upper_m.midpoint(other.upper_m),
            lower_m: self.lower_m.midpoint(other.lower_m),
            arch_m: self.arch_m.midpoint(other.arch_m),
            droop_m: self.droop_m.midpoint(other.droop_m),
            brow_lift_m: self.brow_lift_m.midpoint(other.brow_lift_m),
            brow_worry_m: self.brow_worry_m.midpoint(other.brow_worry_m),
        }
    }

    /// The edge of the opening, in the direction of a unit vector.
    fn rim(&self, turn: Vec2) -> Vec2 {
        let opening = if turn.y > 0.0 { self.upper_m - self.droop_m * turn.x } else { self.lower_m };
        vec2(HALF_WIDTH_M * turn.x, -0.004 + 0.002 * turn.x + opening * turn.y + self.arch_m * turn.y * turn.y)
    }
}

/// Whether the lids replace the head's own skin at a point in model space.
pub fn covers(p: Vec3) -> bool {
    BORDER.contains(EYE.locate(fold(p)))
}

pub fn skin(eyes: &Eyes) -> Mesh {
    EYE.surround(&BORDER, 5, |turn| eyes.rim(turn) + turn * 0.6 * liner_width_m(turn)).paired()
}

pub fn lines(eyes: &Eyes) -> Mesh {
    Mesh::merged([liner(eyes), flick(eyes), brow(eyes)]).paired()
}

/// Heavy above, and fine below.
fn liner_width_m(turn: Vec2) -> f32 {
    0.0005 + 0.0058 * ease(-0.25, 1.0, turn.dot(vec2(0.42, 0.91)))
}

/// The lash line. Its last ring dips into the eyeball, and so closes the socket.
fn liner(eyes: &Eyes) -> Mesh {
    let outer = ring(|turn| EYE.vertex(eyes.rim(turn) + turn * liner_width_m(turn), 0.0006));
    let crest = ring(|turn| EYE.vertex(eyes.rim(turn) - turn * 0.0004, 0.0006 + 0.3 * liner_width_m(turn)));
    let on_eyeball = ring(|turn| {
        // Tucked under the lid, where it does not thicken the line.
        let normal = EYE.direction(eyes.rim(turn) + turn * 0.0012);
        Vertex { position: CENTER + EYE_CENTER + normal * (EYE_RADIUS_M - 0.001), normal, ..Vertex::default() }
    });
    Mesh::rings(vec![outer, crest, on_eyeball])
}

/// A wing that carries the lash line out past the corner. It tips down with an arched lid.
fn flick(eyes: &Eyes) -> Mesh {
    let [start, bend] = [1.0, 0.3].map(Vec2::from_angle).map(|turn| eyes.rim(turn) + turn * 0.0022);
    let tip = bend + vec2(0.016, 0.008 - 0.6 * eyes.arch_m.max(0.0));
    EYE.stroke(9, |t| {
        (start.lerp(bend, t).lerp(bend.lerp(tip, t), t), 0.0003 + 0.0036 * ease(-0.5, 0.3, t) * (1.0 - t.powi(3)))
    })
}

fn brow(eyes: &Eyes) -> Mesh {
    BROW.stroke(10, |t| {
        let arch = (0.008 - 0.45 * eyes.brow_worry_m) * (PI * t).sin();
        let y = arch + eyes.brow_lift_m + eyes.brow_worry_m * (0.8 - 1.2 * t);
        (vec2(0.05 * (t - 0.5), y), 0.0105 * (t * (1.0 - t)).sqrt() * (1.15 - 0.6 * t))
    })
}
