//! A material's `toon` block.

use glam::{Vec2, Vec3};

use super::Loader;
use super::definition::{Color, OutlineMode, ToonDefinition};
use crate::scene::{Channel, Material, Outline, Texture, Toon};

impl Loader<'_> {
    /// `maps` are those for the shade, its shift, the rim, the outline's width and the UVs' speed.
    pub(super) fn toon(&mut self, written: ToonDefinition, maps: [Option<Texture>; 5], material: &Material) -> Toon {
        let ([shade_map, shift_map, rim_map, width_map, speed_map], default) = (maps, Toon::default());
        let color = |color: Option<Color>| color.map(|color| color.linear.truncate());
        let red = |map: Option<Texture>| map.map(|map| map.only(Channel::Red));
        // MToon's own default is a black shade, which nobody who writes only `"shader": "toon"` wants.
        let (shade_color, shade_map) = match (color(written.shade_color), shade_map) {
            (None, None) => (0.5 * material.base_color.truncate(), material.base_color_map.clone()),
            (color, map) => (color.unwrap_or(Vec3::ONE), map),
        };
        Toon {
            shade_color,
            shade_map,
            shading_shift: written.shading_shift.unwrap_or(default.shading_shift),
            shading_shift_map: red(shift_map),
            shading_shift_scale: written.shading_shift_scale.unwrap_or(default.shading_shift_scale),
            toony: self.clamped(written.shading_toony, 0.0..=1.0).unwrap_or(default.toony),
            gi_equalization: self.clamped(written.gi_equalization, 0.0..=1.0).unwrap_or(default.gi_equalization),
            matcap_color: color(written.matcap).unwrap_or(default.matcap_color),
            rim_color: color(written.parametric_rim_color).unwrap_or(default.rim_color),
            rim_map,
            rim_power: self.clamped(written.parametric_rim_fresnel_power, 0.0..=1e6).unwrap_or(default.rim_power),
            rim_lift: written.parametric_rim_lift.unwrap_or(default.rim_lift),
            rim_lighting_mix: self.clamped(written.rim_lighting_mix, 0.0..=1.0).unwrap_or(default.rim_lighting_mix),
            outline: match written.outline_width_mode {
                Some(OutlineMode::None) => Outline::None,
                Some(OutlineMode::WorldCoordinates) | None => Outline::Metres,
                Some(OutlineMode::ScreenCoordinates) => Outline::ScreenHeights,
            },
            outline_width: self.clamped(written.outline_width, 0.0..=1e3).unwrap_or(default.outline_width),
            outline_width_map: red(width_map),
            outline_color: color(written.outline_color).unwrap_or(default.outline_color),
            outline_lighting_mix: (self.clamped(written.outline_lighting_mix, 0.0..=1.0))
                .unwrap_or(default.outline_lighting_mix),
            uv_scroll: Vec2::from(
                [written.uv_animation_scroll_x_speed, written.uv_animation_scroll_y_speed]
                    .map(Option::unwrap_or_default),
            ),
            uv_rotation: written.uv_animation_rotation_speed.unwrap_or(default.uv_rotation),
            uv_animation_mask: red(speed_map),
            writes_depth: written.transparent_with_z_write.unwrap_or(default.writes_depth),
            queue_offset: written.render_queue_offset_number.map_or(default.queue_offset, i32::from),
        }
    }
}
