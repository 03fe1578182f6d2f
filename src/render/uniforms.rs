//! A frame's numbers, laid out for `shaders/common/frame.wesl`.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::plan::Tile;
use crate::color::linear_from_srgb;
use crate::profile::Profile;
use crate::scene::LightKind;
use crate::shot::Background;
use crate::stage::Frame;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct FrameUniforms {
    clip_from_relative: Mat4,
    relative_from_clip: Mat4,
    shadow_clip_from_relative: Mat4,
    eye: Vec3,
    light_count: u32,
    back: Vec3,
    orthographic: f32,
    to_sun: Vec3,
    shadow_texel_m: f32,
    sun_color: Vec3,
    shadow_depth_m: f32,
    shadow_right: Vec3,
    shadow_resolution: f32,
    shadow_up: Vec3,
    ground_sun_share: f32,
    ground_corners: [Vec2; 2],
    atlas_sizes: [Vec2; 2],
    depth_span_m: Vec2,
    ground_height: f32,
    debug_view: u32,
    background: Vec4,
    up: Vec3,
    time_s: f32,
    view_height_m: Vec4,
    harmonics: [Vec4; 9],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightData {
    position: Vec3,
    inverse_range_squared: f32,
    color: Vec3,
    cone_scale: f32,
    back: Vec3,
    cone_offset: f32,
    is_sun: u32,
    padding: [u32; 3],
}

impl FrameUniforms {
    pub fn new(frame: &Frame<'_>, profile: Profile, tile: Tile) -> Self {
        let (viewpoint, environment) = (&frame.viewpoint, &frame.stage.environment);
        let clip_from_relative = tile.clip_from_panel(frame) * viewpoint.clip_from_relative();
        let (nearest, farthest) = viewpoint.depth_span(frame.stage.posed.bounds);
        let mut uniforms = Self {
            clip_from_relative,
            relative_from_clip: clip_from_relative.as_dmat4().inverse().as_mat4(),
            eye: viewpoint.eye,
            light_count: frame.other_lights.len() as u32,
            back: -viewpoint.forward(),
            orthographic: f32::from(viewpoint.is_orthographic()),
            depth_span_m: Vec2::new(nearest.max(0.0), farthest),
            debug_view: frame.shot.debug.map_or(0, |view| view as u32),
            background: match frame.shot.background {
                Background::Color(color) => color.map(linear_from_srgb).extend(0.0) / frame.shot.exposure.exp2(),
                Background::Sky | Background::Transparent => Vec4::ZERO,
            },
            up: viewpoint.world_from_view.y_axis,
            time_s: frame.stage.posed.time_s as f32,
            view_height_m: 2.0 * Vec4::new(viewpoint.half_extent(0.0).y, viewpoint.half_extent(1.0).y, 0.0, 0.0),
            harmonics: environment.harmonics.map(|factor| factor.extend(0.0)),
            ..Self::default()
        };
        if let Some(atlas) = &environment.atlas {
            uniforms.atlas_sizes = [atlas.size, atlas.sharp_size].map(|size| glam::UVec2::from(size).as_vec2());
        }
        if let Some(sun) = frame.sun {
            uniforms.to_sun = sun.back;
            uniforms.sun_color = profile.light(&sun.light).color;
            // Upwards, only the constant, y and x² − y² harmonics count.
            let ambient =
                (environment.harmonics[0] + environment.harmonics[2] - environment.harmonics[8]).max_element();
            let sunlight = Profile::Gltf.light(&sun.light).color.max_element() / PI * sun.back.y;
            uniforms.ground_sun_share = (sunlight / (sunlight + ambient.max(1e-9))).clamp(0.0, 1.0);
        }
        if let Some(shadow) = frame.shadow {
            uniforms.shadow_clip_from_relative = shadow.clip_from_relative;
            (uniforms.shadow_right, uniforms.shadow_up) =
                (shadow.world_from_light.x_axis, shadow.world_from_light.y_axis);
            (uniforms.shadow_texel_m, uniforms.shadow_depth_m) = (shadow.texel_m, shadow.depth_m);
            uniforms.shadow_resolution = shadow.resolution as f32;
        }
        if let Some(ground) = frame.ground {
            (uniforms.ground_corners, uniforms.ground_height) = ([ground.min.xz(), ground.max.xz()], ground.min.y);
        }
        uniforms
    }
}

/// The frame's lights other than its sun. A binding cannot be empty, so one blank light ends the list.
pub fn lights(frame: &Frame<'_>, profile: Profile) -> Vec<LightData> {
    let lights = frame.other_lights.iter().map(|placed| {
        let shaded = profile.light(&placed.light);
        LightData {
            position: placed.position - frame.viewpoint.eye,
            inverse_range_squared: shaded.range_m.max(1e-9).powi(-2),
            color: shaded.color,
            cone_scale: shaded.cone_scale,
            back: placed.back,
            cone_offset: shaded.cone_offset,
            is_sun: (placed.light.kind == LightKind::Sun).into(),
            padding: [0; 3],
        }
    });
    lights.chain([LightData::zeroed()]).collect()
}
