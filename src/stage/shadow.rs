//! Fits the sun's shadow map, and the floor that catches it.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::{Posed, Viewpoint};
use crate::scene::Bounds;

/// The box along the sun's rays that the shadow map covers.
#[derive(Clone, Copy, Debug)]
pub struct ShadowVolume {
    /// The map's side in texels.
    pub resolution: u32,
    /// From offsets from the eye. Depth is 0 nearest the sun.
    pub clip_from_relative: Mat4,
    /// The light's axes in the world; +Z is towards the sun.
    pub world_from_light: Mat3,
    pub texel_m: f32,
    pub depth_m: f32,
}

impl ShadowVolume {
    /// Covers the casters whose shadows can fall on something in view, or is `None` if there are none.
    pub(super) fn fit(
        posed: &Posed,
        receivers: Bounds,
        viewpoint: &Viewpoint,
        toward_sun: Vec3,
        picture_side: u32,
    ) -> Option<Self> {
        /// Empty texels around the casters, so that the filter fades out within the map.
        const BORDER_TEXELS: f32 = 8.0;
        let right = Vec3::Y.cross(toward_sun).normalize_or(Vec3::X);
        let world_from_light = Mat3::from_cols(right, toward_sun.cross(right), toward_sun);
        let light_from_world = world_from_light.transpose();

        let casters = Bounds::around(posed.bounds.corners().map(|corner| light_from_world * (corner - viewpoint.eye)));
        let (nearest, farthest) = viewpoint.depth_span(receivers);
        let frustum = [nearest.max(viewpoint.near_m), farthest.min(viewpoint.far_m)].into_iter().flat_map(|depth| {
            let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
            corners.map(|corner| viewpoint.world_from_view * (corner * viewpoint.half_extent(depth)).extend(-depth))
        });
        let seen = Bounds::around(frustum.map(|corner| light_from_world * corner));
        // A caster outside the view still shades what is inside, so depth is never cropped.
        let covered =
            casters.intersection(Bounds { min: seen.min.with_z(casters.min.z), max: seen.max.with_z(casters.max.z) });
        if covered.is_empty() || covered.size().xy().max_element() <= 0.0 {
            return None;
        }

        // About a texel to a pixel for a model seen whole, and more from among it, where near things loom large.
        let wanted = picture_side as f32 * if nearest > viewpoint.near_m { 1.4 } else { 4.0 };
        let resolution = (wanted as u32).next_power_of_two().clamp(1024, 4096);
        let texel_m = covered.size().xy().max_element() / (resolution as f32 - 2.0 * BORDER_TEXELS);
        let (side_m, depth_m) = (texel_m * resolution as f32, covered.size().z + 2.0 * BORDER_TEXELS * texel_m);
        let clip_from_relative = Mat4::from_translation(Vec3::Z / 2.0)
            * Mat4::from_scale(Vec3::new(2.0 / side_m, 2.0 / side_m, -1.0 / depth_m))
            * Mat4::from_translation(-covered.center())
            * Mat4::from_mat3(light_from_world);
        Some(Self { resolution, clip_from_relative, world_from_light, texel_m, depth_m })
    }
}

/// The patch of the floor under `model` on which its shadow can fall, if the sun is up.
pub(super) fn ground_patch(model: Bounds, floor_y: f32, toward_sun: Vec3) -> Option<Bounds> {
    if toward_sun.y <= 0.0 {
        return None;
    }
    // Just below the model, so that a flat base does not fight with it.
    let height = floor_y - 1e-4 * model.radius();
    let cast = |corner: Vec3| corner - toward_sun * ((corner.y - height) / toward_sun.y.max(0.02));
    let shadow = Bounds::around(model.corners().map(cast));
    let margin = Vec3::splat(0.1 * shadow.radius());
    Some(Bounds { min: (shadow.min - margin).with_y(height), max: (shadow.max + margin).with_y(height) })
}
