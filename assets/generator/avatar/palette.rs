//! The avatar's colours, and brushes that lay one over another.

use glam::Vec3;

use crate::paint::{ease, hex};

pub const FUR: Color = Color::hex(0xee8236);
pub const FUR_DEEP: Color = Color::hex(0xd85f28);
pub const CREAM: Color = Color::hex(0xfff1dc);
pub const COCOA: Color = Color::hex(0x57352e);
pub const BLUSH: Color = Color::hex(0xf7a28f);
pub const ROSE: Color = Color::hex(0xf08e88);
pub const INK: Color = Color::hex(0x2e1c1c);
pub const TEAL: Color = Color::hex(0x35908f);
pub const TEAL_DEEP: Color = Color::hex(0x27696f);
pub const MUSTARD: Color = Color::hex(0xf4bb45);
pub const BRICK: Color = Color::hex(0xc5523a);
pub const NAVY: Color = Color::hex(0x3b4563);
pub const DENIM: Color = Color::hex(0x66759b);
pub const LEATHER: Color = Color::hex(0x96603a);
pub const TAN: Color = Color::hex(0xd2a56f);

/// Half the width over which an edge is smoothed, which makes about a texel.
const EDGE_M: f32 = 0.0012;

/// sRGB-encoded, from 0 to 1.
#[derive(Clone, Copy)]
pub struct Color(Vec3);

impl Color {
    pub const fn hex(rgb: u32) -> Self {
        Self(hex(rgb))
    }

    /// Airbrushes in steps too fine to see, which compress far better than a true gradient.
    pub fn wash(self, color: Self, share: f32) -> Self {
        Self(self.0.lerp(color.0, (share * 16.0).round() / 16.0))
    }

    /// Paints where a signed distance is negative.
    pub fn fill(self, color: Self, distance_m: f32) -> Self {
        self.wash(color, (ease(EDGE_M, -EDGE_M, distance_m) * 8.0).round() / 8.0)
    }

    /// Paints a line where a signed distance is zero.
    pub fn line(self, color: Self, distance_m: f32, width_m: f32) -> Self {
        self.fill(color, distance_m.abs() - width_m / 2.0)
    }

    /// Sews along the line where a signed distance is zero; `along_m` measures the way along it.
    pub fn stitch(self, color: Self, distance_m: f32, along_m: f32) -> Self {
        self.fill(color, (distance_m.abs() - 0.0009).max(repeat(along_m, 0.011) - 0.0034))
    }

    pub fn bytes(self) -> [u8; 3] {
        self.0.to_array().map(|value| (value * 255.0).round() as u8)
    }
}

/// The distance to the nearest multiple of `period`.
pub fn repeat(x: f32, period: f32) -> f32 {
    (x - (x / period).round() * period).abs()
}
