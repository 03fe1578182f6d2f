//! MToon's parameters.

use glam::{Vec2, Vec3};

use super::Texture;

/// Colours are linear, and each factor multiplies its map. Maps lie where the base map does.
#[derive(Clone, Debug, PartialEq)]
pub struct Toon {
    /// The colour of the side away from a light. Default: black.
    pub shade_color: Vec3,
    pub shade_map: Option<Texture>,
    /// Added to n·l. Default: 0.
    pub shading_shift: f32,
    pub shading_shift_map: Option<Texture>,
    /// Default: 1.
    pub shading_shift_scale: f32,
    /// 1 is a hard edge between light and shade. Default: 0.9.
    pub toony: f32,
    /// How much the ambient light is evened out over all directions. Default: 0.9.
    pub gi_equalization: f32,
    /// Default: white.
    pub matcap_color: Vec3,
    /// Default: black.
    pub rim_color: Vec3,
    /// Multiplies the rim and the matcap.
    pub rim_map: Option<Texture>,
    /// Default: 5.
    pub rim_power: f32,
    /// Default: 0.
    pub rim_lift: f32,
    /// Default: 1.
    pub rim_lighting_mix: f32,
    /// Default: none.
    pub outline: Outline,
    /// Default: 0.
    pub outline_width: f32,
    pub outline_width_map: Option<Texture>,
    /// Default: black.
    pub outline_color: Vec3,
    /// Default: 1.
    pub outline_lighting_mix: f32,
    /// UVs a second. Default: 0.
    pub uv_scroll: Vec2,
    /// Radians a second. Default: 0.
    pub uv_rotation: f32,
    pub uv_animation_mask: Option<Texture>,
    /// A blended surface hides what is drawn behind it later. Default: false.
    pub writes_depth: bool,
    /// Orders blended surfaces: lower ones are drawn first. Default: 0.
    pub queue_offset: i32,
}

/// What an outline's width is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    None,
    Metres,
    ScreenHeights,
}

impl Default for Toon {
    fn default() -> Self {
        Self {
            shade_color: Vec3::ZERO,
            shade_map: None,
            shading_shift: 0.0,
            shading_shift_map: None,
            shading_shift_scale: 1.0,
            toony: 0.9,
            gi_equalization: 0.9,
            matcap_color: Vec3::ONE,
            rim_color: Vec3::ZERO,
            rim_map: None,
            rim_power: 5.0,
            rim_lift: 0.0,
            rim_lighting_mix: 1.0,
            outline: Outline::None,
            outline_width: 0.0,
            outline_width_map: None,
            outline_color: Vec3::ZERO,
            outline_lighting_mix: 1.0,
            uv_scroll: Vec2::ZERO,
            uv_rotation: 0.0,
            uv_animation_mask: None,
            writes_depth: false,
            queue_offset: 0,
        }
    }
}

impl Toon {
    pub fn has_outline(&self) -> bool {
        self.outline != Outline::None && self.outline_width > 0.0
    }

    pub fn moves(&self) -> bool {
        self.uv_scroll != Vec2::ZERO || self.uv_rotation != 0.0
    }
}
