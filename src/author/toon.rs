//! A material's `toon` block.

use serde_json::{Value, json};

use super::json::{color, number, without_defaults};
use crate::scene::{Outline, Toon};

pub fn block(toon: &Toon) -> Value {
    let default = Toon::default();
    let scalar = |key, value: fn(&Toon) -> f32| (key, number(value(toon)), number(value(&default)));
    let tint =
        |key, value: fn(&Toon) -> glam::Vec3| (key, color(value(toon).extend(1.0)), color(value(&default).extend(1.0)));
    let mode = if toon.outline == Outline::ScreenHeights { "screenCoordinates" } else { "worldCoordinates" };
    without_defaults([
        ("shadeColor", color(toon.shade_color.extend(1.0)), Value::Null),
        scalar("shadingShift", |toon| toon.shading_shift),
        scalar("shadingShiftScale", |toon| toon.shading_shift_scale),
        scalar("shadingToony", |toon| toon.toony),
        scalar("giEqualization", |toon| toon.gi_equalization),
        tint("matcap", |toon| toon.matcap_color),
        tint("parametricRimColor", |toon| toon.rim_color),
        scalar("parametricRimFresnelPower", |toon| toon.rim_power),
        scalar("parametricRimLift", |toon| toon.rim_lift),
        scalar("rimLightingMix", |toon| toon.rim_lighting_mix),
        ("outlineWidthMode", json!(mode), json!("worldCoordinates")),
        scalar("outlineWidth", |toon| if toon.has_outline() { toon.outline_width } else { 0.0 }),
        tint("outlineColor", |toon| toon.outline_color),
        scalar("outlineLightingMix", |toon| toon.outline_lighting_mix),
        scalar("uvAnimationScrollXSpeed", |toon| toon.uv_scroll.x + 0.0),
        scalar("uvAnimationScrollYSpeed", |toon| toon.uv_scroll.y + 0.0),
        scalar("uvAnimationRotationSpeed", |toon| toon.uv_rotation),
        ("transparentWithZWrite", json!(toon.writes_depth), json!(false)),
        ("renderQueueOffsetNumber", json!(toon.queue_offset.clamp(-9999, 9999)), json!(0)),
    ])
}
