//! Water as a medium that absorbs and scatters by the Beer-Lambert law.

use glam::{Vec2, Vec3};

/// Colours are linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    /// What white light becomes over `hue_depth_m`. Default: a pale blue-green.
    pub hue: Vec3,
    /// Default: 1.
    pub hue_depth_m: f32,
    /// Default: 0, which is clear.
    pub scatter: f32,
    /// Default: white.
    pub sediment_color: Vec3,
    /// Default: white.
    pub foam_color: Vec3,
    /// Foam lies where the water is shallower than this. Default: 0.15.
    pub foam_width_m: f32,
    /// Default: 0.04.
    pub wave_height_m: f32,
    /// Of the longest waves. Default: 2.
    pub wave_length_m: f32,
    /// How sharp the crests are, from 0 to 1. Default: 0.3.
    pub chop: f32,
    /// Along X and Z, in m/s. Default: still.
    pub flow: Vec2,
    /// Default: 1.333.
    pub ior: f32,
    /// 20 over the Abbe number, as in glTF. Default: 0.
    pub dispersion: f32,
    /// Default: 0.5.
    pub caustics: f32,
    /// The thickness of a film of oil. Default: 0.
    pub thin_film_nm: f32,
}

impl Default for Water {
    fn default() -> Self {
        Self {
            hue: Vec3::new(0.6, 0.87, 0.89),
            hue_depth_m: 1.0,
            scatter: 0.0,
            sediment_color: Vec3::ONE,
            foam_color: Vec3::ONE,
            foam_width_m: 0.15,
            wave_height_m: 0.04,
            wave_length_m: 2.0,
            chop: 0.3,
            flow: Vec2::ZERO,
            ior: 1.333,
            dispersion: 0.0,
            caustics: 0.5,
            thin_film_nm: 0.0,
        }
    }
}

impl Water {
    /// σ, per metre. It is neither 0 nor infinite.
    pub fn extinction(&self) -> Vec3 {
        -self.hue.clamp(Vec3::splat(1e-4), Vec3::splat(1.0 - 1e-4)).ln() / self.hue_depth_m
    }

    /// How much of what is behind this much water is lost, over the three channels.
    pub fn opacity(&self, depth_m: f32) -> f32 {
        1.0 - (-self.extinction() * depth_m).exp().element_sum() / 3.0
    }

    /// The colour that it settles to far from the eye, under a light of 1.
    pub fn deep(&self) -> Vec3 {
        self.scatter * self.sediment_color * self.hue
    }

    /// How deep its clearest channel goes before 5% of it is left.
    pub fn visibility_m(&self) -> f32 {
        -0.05f32.ln() / self.extinction().min_element()
    }

    pub fn moves(&self) -> bool {
        self.wave_height_m > 0.0 || self.foam_width_m > 0.0
    }
}
