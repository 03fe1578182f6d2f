//! Where a frame's shadow maps look, and where each lies in their one texture array.

mod lamps;
mod sun;

use glam::{UVec2, Vec3};

pub use self::lamps::LampShadow;
pub use self::sun::{Cascade, MOST_CASCADES, SunShadow};
use super::Frustum;
use crate::scene::Bounds;

#[derive(Default)]
pub struct Shadows {
    /// In texels. Each cascade has a page of its own, and the lamps share those that follow.
    pub page_side: u32,
    /// By page.
    pub views: Vec<ShadowView>,
    pub sun: Option<SunShadow>,
    /// For each of the frame's other lights.
    pub lamps: Vec<Option<LampShadow>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowView {
    pub frustum: Frustum,
    pub page: u32,
    pub corner: UVec2,
    pub side: u32,
    /// Whether it is read with the filter that lets no light under a wall, which leaves no shadow partial.
    pub is_sealed: bool,
}

impl Shadows {
    pub(super) fn new(
        sun: Option<SunShadow>,
        lights: &[super::PlacedLight],
        viewpoint: &super::Viewpoint,
        rows: u32,
    ) -> Self {
        let for_lamps = if lights.iter().any(super::PlacedLight::is_shadowed_lamp) { 1024 } else { 0 };
        let mut shadows = Self {
            page_side: sun.as_ref().map_or(0, |sun| sun.side).max(for_lamps),
            views: sun.iter().flat_map(SunShadow::views).collect(),
            sun,
            lamps: Vec::new(),
        };
        shadows.add_lamps(lights, viewpoint, rows);
        shadows
    }

    pub fn page_count(&self) -> u32 {
        self.views.last().map_or(0, |view| view.page + 1)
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
