//! The sun's shadow maps: one that is fitted to a model, or cascades for a place that the camera is in.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::ShadowView;
use crate::scene::{Bounds, upright};
use crate::stage::{Frustum, Viewpoint};

pub const MOST_CASCADES: usize = 8;
/// Empty texels around what a map covers, so that the filter fades out within it.
const BORDER_TEXELS: f32 = 8.0;

pub struct SunShadow {
    /// The light's axes in the world; +Z is towards the sun.
    pub world_from_light: Mat3,
    /// Of each map, in texels.
    pub side: u32,
    /// Nearest first.
    pub cascades: Vec<Cascade>,
    /// See [`ShadowView::is_sealed`].
    pub is_sealed: bool,
}

/// The box along the sun's rays that one map covers.
#[derive(Clone, Copy, Debug)]
pub struct Cascade {
    pub center: Vec3,
    pub texel_m: f32,
    pub depth_m: f32,
    /// The view depth up to which it is used.
    pub end_m: f32,
}

impl SunShadow {
    /// Covers the casters whose shadows can fall on something in view, or is `None` if there are none.
    pub fn fitted(
        model: Bounds,
        receivers: Bounds,
        viewpoint: &Viewpoint,
        toward_sun: Vec3,
        picture_side: u32,
    ) -> Option<Self> {
        let (world_from_light, origin) = (upright(toward_sun), model.center());
        let in_light = |point: Vec3| world_from_light.transpose() * (point - origin);
        let casters = Bounds::around(model.corners().map(in_light));
        let (nearest, farthest) = viewpoint.depth_span(receivers);
        let frustum = [nearest.max(viewpoint.near_m), farthest.min(viewpoint.far_m)].into_iter().flat_map(|depth| {
            let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
            corners.map(|corner| viewpoint.world_from_view * (corner * viewpoint.half_extent(depth)).extend(-depth))
        });
        let seen = Bounds::around(frustum.map(|corner| in_light(viewpoint.eye + corner)));
        // A caster outside the view still shades what is inside, so depth is never cropped.
        let covered =
            casters.intersection(Bounds { min: seen.min.with_z(casters.min.z), max: seen.max.with_z(casters.max.z) });
        if covered.is_empty() || covered.size().xy().max_element() <= 0.0 {
            return None;
        }
        // About a texel to a pixel for a model seen whole, and more from beside it, where near things loom large.
        let wanted = picture_side as f32 * if nearest > viewpoint.near_m { 1.4 } else { 4.0 };
        let side = (wanted as u32).next_power_of_two().clamp(1024, 4096);
        let texel_m = covered.size().xy().max_element() / (side as f32 - 2.0 * BORDER_TEXELS);
        let (center, depth_m) =
            (origin + world_from_light * covered.center(), covered.size().z + 2.0 * BORDER_TEXELS * texel_m);
        let cascades = vec![Cascade { center, texel_m, depth_m, end_m: f32::MAX }];
        Some(Self { world_from_light, side, cascades, is_sealed: false })
    }

    /// Cascades for whatever of `seen` is in view, which take their casters from all of `scene`.
    ///
    /// Nothing shimmers, because nothing depends on the camera but through whole steps: cascades end at fixed
    /// distances, each covers a ball that no turn changes, and its box moves by many whole texels at once. That also
    /// lets a map be kept while the camera moves a little. A texel is never smaller than a pixel, which the filter
    /// needs in order to seal a crease.
    pub fn cascaded(scene: Bounds, seen: Bounds, viewpoint: &Viewpoint, toward_sun: Vec3, rows: u32) -> Option<Self> {
        /// How much farther each reaches than the one before.
        const GROWTH: f32 = 2.5;
        /// A box moves in steps of this share of its side.
        const STEPS: u32 = 16;
        let depths = viewpoint.frustum().clip(seen).into_iter().map(|point| point.dot(viewpoint.forward()));
        let (nearest, farthest) = depths
            .fold(None, |span, depth| span.or(Some((depth, depth))).map(|(a, b)| (depth.min(a), depth.max(b))))?;
        let nearest = if seen.contains(viewpoint.eye) { 0.0 } else { nearest };
        let rung = |depth_m: f32| depth_m.max(1e-9).log(GROWTH).ceil() as i32;
        let last = rung(farthest);
        let first = rung(nearest.max(scene.radius().min(2.0))).clamp(last + 1 - MOST_CASCADES as i32, last);

        // The least ball around the view between two depths: its centre's depth, and its radius.
        let ball = |from: f32, to: f32| {
            let [near, far] = [from, to].map(|depth| viewpoint.half_extent(depth).length_squared());
            let center = (from.midpoint(to) + (far - near) / (2.0 * (to - from))).min(to);
            (center, (far + (to - center).powi(2)).sqrt())
        };
        let pixels = ball(0.0, GROWTH.powi(last)).1 / viewpoint.half_extent(GROWTH.powi(last)).y * rows as f32;
        let side = (pixels as u32 / 64 * 64).clamp(128, 4096);
        let world_from_light = upright(toward_sun);
        let cascade = |rung: i32| {
            let end_m = GROWTH.powi(rung);
            let (depth, radius) = ball(0.0, end_m);
            let texel_m = 2.0 * radius / ((side - side / STEPS) as f32 - 2.0 * BORDER_TEXELS);
            let step_m = f64::from(texel_m) * f64::from(side / STEPS);
            let middle =
                world_from_light.as_dmat3().transpose() * (viewpoint.eye + viewpoint.forward() * depth).as_dvec3();
            let center = (world_from_light.as_dmat3() * ((middle / step_m).round() * step_m)).as_vec3();

            let half_m = texel_m * side as f32 / 2.0;
            let column =
                Cascade { center, texel_m, depth_m: 4.0 * (scene.radius() + scene.center().distance(center)), end_m };
            let heights =
                column.frustum(world_from_light, side).clip(scene).into_iter().map(|point| point.dot(toward_sun));
            let top_m = half_m * (heights.fold(0.0, f32::max) / half_m + 1.0).floor();
            Cascade { center: center + toward_sun * (top_m - half_m) / 2.0, depth_m: top_m + half_m, ..column }
        };
        Some(Self { world_from_light, side, cascades: (first..=last).map(cascade).collect(), is_sealed: true })
    }

    pub(super) fn views(&self) -> impl Iterator<Item = ShadowView> {
        let Self { world_from_light, side, is_sealed, .. } = *self;
        let frustums = self.cascades.iter().map(move |cascade| cascade.frustum(world_from_light, side));
        frustums.zip(0..).map(move |(frustum, page)| ShadowView { frustum, page, corner: UVec2::ZERO, side, is_sealed })
    }
}

impl Cascade {
    fn frustum(&self, world_from_light: Mat3, side: u32) -> Frustum {
        let scale = Vec2::splat(2.0 / (self.texel_m * side as f32)).extend(1.0 / self.depth_m);
        let clip_from_light = Mat4::from_translation(Vec3::Z / 2.0) * Mat4::from_scale(scale);
        Frustum::new(self.center, clip_from_light * Mat4::from_mat3(world_from_light.transpose()))
    }
}
