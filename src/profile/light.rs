//! A light in each profile's own units. Its falloff with distance is in the profile's shader.

use std::f32::consts::PI;

use glam::Vec3;

use super::Profile;
use super::unity_names::{decode, encode};
use crate::scene::{Light, LightKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadedLight {
    /// The colour before attenuation.
    pub color: Vec3,
    /// Infinite for a light that never ends.
    pub range_m: f32,
    /// The cone is `saturate(cos θ × cone_scale + cone_offset)²`.
    pub cone_scale: f32,
    pub cone_offset: f32,
}

impl Profile {
    /// What a light's colour is when a white matte surface that faces it shows 1.
    pub fn white(self) -> f32 {
        if matches!(self, Self::Gltf | Self::Hdrp) { PI } else { 1.0 }
    }

    pub fn light(self, light: &Light) -> ShadedLight {
        let color = match self {
            // These keep the 1/π of their BRDFs, so they take lux and candela.
            Self::Gltf | Self::Hdrp => light.color * light.intensity * PI,
            Self::Urp => light.color * light.intensity,
            // Built-in scales the encoded colour, and only then decodes it.
            Self::Builtin => (light.color.map(encode) * light.intensity).map(decode),
            Self::BuiltinGamma => light.color.map(encode) * light.intensity,
        };
        // Every Unity lamp has a range.
        let unstated_range_m = if self == Self::Gltf { f32::INFINITY } else { Light::usual_range_m(light.intensity) };
        let (cone_scale, cone_offset) = match light.kind {
            LightKind::Spot { inner_rad, outer_rad } => {
                let has_cookie = matches!(self, Self::Builtin | Self::BuiltinGamma);
                let inner_rad = if has_cookie { LightKind::usual_inner_rad(outer_rad) } else { inner_rad };
                let scale = 1.0 / (inner_rad.cos() - outer_rad.cos()).max(0.001);
                (scale, -outer_rad.cos() * scale)
            }
            LightKind::Sun | LightKind::Point => (0.0, 1.0),
        };
        ShadedLight { color, range_m: light.range_m.unwrap_or(unstated_range_m), cone_scale, cone_offset }
    }
}
