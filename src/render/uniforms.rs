//! One view's numbers, laid out for `shaders/common/frame.wesl`.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::tables::Tables;
use super::view::View;
use crate::color::{linear_from_srgb, srgb_from_linear};
use crate::profile::Profile;
use crate::scene::Water;
use crate::shot::Background;
use crate::stage::{Frame, Frustum, MOST_CASCADES, Pool, SeenPool};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniforms {
    clip_from_relative: Mat4,
    relative_from_clip: Mat4,
    eye: Vec3,
    time_s: f32,
    back: Vec3,
    orthographic: f32,
    up: Vec3,
    debug_view: u32,
    to_sun: Vec3,
    ground_sun_share: f32,
    sun_color: Vec3,
    white: f32,
    ground_corners: [Vec2; 2],
    sharp_size: Vec2,
    depth_span_m: Vec2,
    ground_height: f32,
    rows: f32,
    padding: Vec2,
    background: Vec4,
    view_height_m: Vec2,
    near_m: f32,
    pool_count: u32,
    camera_plane: Vec4,
    fog: Vec4,
    shadow_right: Vec3,
    shadow_page_side: f32,
    shadow_up: Vec3,
    cascade_side: f32,
    grid: Vec4,
    grid_size: UVec3,
    cascade_count: u32,
    medium: [Vec4; 2],
    even_ambient: Vec4,
    harmonics: [Vec4; 9],
    cascades: [[Vec4; 2]; MOST_CASCADES],
    pools: [WaterUniforms; SeenPool::MOST],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct WaterUniforms {
    rows: [Vec4; 6],
    floor: f32,
    outline: u32,
    padding: [u32; 2],
}

/// A linear colour in the space that a profile's shaders work in.
pub fn working(color: Vec3, profile: Profile) -> Vec3 {
    if profile.is_gamma() { color.map(srgb_from_linear) } else { color }
}

/// The light that level water has from the sky, and from the sky and the sun in the open.
pub fn light_on_water(frame: &Frame<'_>, profile: Profile) -> [Vec3; 2] {
    let sky = working(frame.stage.environment.upward(), profile);
    let sun = frame.sun.map(|sun| profile.light(&sun.light).color / profile.white() * sun.back.y.max(0.0));
    [sky, sky + sun.unwrap_or_default()]
}

/// The light that a pool scatters, where no shadow is looked up.
pub fn light_in_pool(frame: &Frame<'_>, pool: &Pool, profile: Profile) -> Vec3 {
    let [sky, open] = light_on_water(frame, profile);
    if frame.pools.iter().any(|seen| seen.is_indoors && std::ptr::eq(seen.pool, pool)) { sky } else { open }
}

/// Encoded light falls off as the 2.2nd root of linear light does.
fn extinction(water: &Water, profile: Profile) -> Vec3 {
    water.extinction() / if profile.is_gamma() { 2.2 } else { 1.0 }
}

impl WaterUniforms {
    pub fn new(pool: &Pool, water: &Water, eye: Vec3, profile: Profile) -> Self {
        let (least, greatest) = (pool.bounds.min - eye, pool.bounds.max - eye);
        Self {
            rows: [
                extinction(water, profile).extend(water.ior),
                working(water.deep(), profile).extend(greatest.y),
                Vec4::from((least.xz(), greatest.xz())),
                working(water.foam_color, profile).extend(water.foam_width_m),
                water.flow.extend(water.wave_height_m).extend(water.wave_length_m),
                Vec4::new(water.chop, water.dispersion, water.caustics, water.thin_film_nm),
            ],
            // A box of water stands on its bed.
            floor: if pool.is_closed { least.y - 0.05 } else { f32::MIN },
            ..Self::zeroed()
        }
    }
}

impl FrameUniforms {
    /// For a pass that draws only depth.
    pub fn of_depth(frustum: &Frustum) -> Self {
        Self { clip_from_relative: frustum.clip_from_relative, eye: frustum.eye, ..Self::zeroed() }
    }

    pub fn new(frame: &Frame<'_>, profile: Profile, view: &View<'_>, tables: &Tables<'_>) -> Self {
        let (viewpoint, environment, eye) = (&view.viewpoint, &frame.stage.environment, view.frustum.eye);
        let (nearest, farthest) = viewpoint.depth_span(frame.stage.posed.bounds);
        let mut uniforms = Self {
            relative_from_clip: view.uncut.as_dmat4().inverse().as_mat4(),
            time_s: frame.stage.posed.time_s as f32,
            back: -viewpoint.forward(),
            orthographic: f32::from(viewpoint.is_orthographic()),
            up: viewpoint.world_from_view.y_axis,
            debug_view: frame.shot.debug.map_or(0, |view| view as u32),
            white: profile.white(),
            depth_span_m: Vec2::new(nearest.max(0.0), farthest),
            rows: frame.shot.size.height as f32,
            background: match frame.background {
                Background::Color(color) => {
                    working(color.map(linear_from_srgb) / frame.shot.exposure.exp2(), profile).extend(1.0)
                }
                _ => Vec4::ZERO,
            },
            view_height_m: 2.0 * Vec2::new(viewpoint.half_extent(0.0).y, viewpoint.half_extent(1.0).y),
            near_m: viewpoint.near_m,
            pool_count: tables.pools.len() as u32,
            camera_plane: frame.viewpoint.forward().extend(frame.viewpoint.depth_of(eye)),
            shadow_page_side: frame.shadows.page_side as f32,
            grid: (tables.grid.corner - eye).extend(tables.grid.cells_per_m),
            grid_size: tables.grid.size,
            medium: [Vec4::NEG_W, Vec4::W],
            even_ambient: environment.between_poles().extend(0.0),
            harmonics: environment.harmonics.map(|factor| factor.extend(0.0)),
            ..Self::of_depth(&view.frustum)
        };
        if let Some(atlas) = &environment.atlas {
            uniforms.sharp_size = glam::UVec2::from(atlas.sharp_size).as_vec2();
        }
        if let Some(sun) = frame.sun {
            (uniforms.to_sun, uniforms.sun_color) = (sun.back, profile.light(&sun.light).color);
            let [sky, open] = light_on_water(frame, Profile::Gltf);
            let sunlight = (open - sky).max_element();
            uniforms.ground_sun_share = sunlight / (sunlight + sky.max_element().max(1e-9));
        }
        if let Some(sun) = &frame.shadows.sun {
            (uniforms.shadow_right, uniforms.shadow_up) = (sun.world_from_light.x_axis, sun.world_from_light.y_axis);
            (uniforms.cascade_side, uniforms.cascade_count) = (sun.side as f32, sun.cascades.len() as u32);
            for (slot, own) in uniforms.cascades.iter_mut().zip(&sun.cascades) {
                let center = sun.world_from_light.transpose() * (own.center - eye);
                *slot = [center.extend(own.texel_m), Vec4::new(own.depth_m, own.end_m, 0.0, 0.0)];
            }
        }
        if let Some(ground) = frame.ground {
            (uniforms.ground_corners, uniforms.ground_height) = ([ground.min.xz(), ground.max.xz()], ground.min.y);
        }
        match (view.medium, frame.fog) {
            (Some((pool, ior)), _) => {
                let water = &pool.material.water;
                let color = working(water.deep(), profile) * light_in_pool(frame, pool, profile);
                uniforms.medium = [extinction(water, profile).extend(pool.bounds.max.y - eye.y), color.extend(ior)];
            }
            (None, Some(fog)) if view.is_in_air => uniforms.fog = working(fog.color, profile).extend(fog.density),
            _ => {}
        }
        for (slot, &(pool, outline)) in uniforms.pools.iter_mut().zip(&tables.pools) {
            *slot = WaterUniforms { outline, ..WaterUniforms::new(pool, &pool.material.water, eye, profile) };
        }
        uniforms
    }
}
