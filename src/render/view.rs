//! The ways that a scene is looked at within one picture: its tiles, and through and in each pool.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec3A};

use crate::scene::{Bounds, Outline};
use crate::shot::Background;
use crate::stage::{Frame, Frustum, Pool, Viewpoint};

/// A part of a panel that is drawn at once. Tiles bound the memory of a large picture, and all have one size, so the
/// last ones reach past the panel.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
    /// Where the part of it that goes into the picture starts and ends.
    pub kept: [UVec2; 2],
}

impl Tile {
    const LONGEST_SIDE: u32 = 4096;
    /// How far glass can look into the next tile.
    const OVERLAP: u32 = 512;

    pub fn panel_size(frame: &Frame<'_>) -> UVec2 {
        UVec2::new(frame.panel_width, frame.shot.size.height)
    }

    /// They cover all of a panel that can differ from the background.
    pub fn all(frame: &Frame<'_>) -> impl Iterator<Item = Self> + use<> {
        let batches = || frame.stage.posed.layers.iter().flat_map(|layer| &layer.batches);
        let (refracts, panel) = (batches().any(|batch| batch.item.material.refracts()), Self::panel_size(frame));
        let (corner, span) = (!refracts).then(|| Self::around_scene(frame)).flatten().unwrap_or((UVec2::ZERO, panel));
        let overlap = span.map(|side| if refracts && side > Self::LONGEST_SIDE { Self::OVERLAP } else { 0 });
        let counts = (span - 1) / (Self::LONGEST_SIDE - 2 * overlap) + 1;
        let step = (span - 1) / counts + 1;
        let tile = move |index: UVec2| {
            let start = corner + index * step;
            let kept = [start, (start + step).min(panel)];
            Self { corner: start.saturating_sub(overlap), size: step + 2 * overlap, kept }
        };
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| tile(UVec2::new(x, y))))
    }

    /// A corner and a size. `None` where the sky is drawn, or water may look past the scene's edge.
    fn around_scene(frame: &Frame<'_>) -> Option<(UVec2, UVec2)> {
        let (posed, viewpoint, panel) = (&frame.stage.posed, frame.viewpoint, Self::panel_size(frame));
        (frame.background != Background::Sky && frame.pools.is_empty()).then_some(())?;
        let (mut outline_m, mut outline_rows) = (0f32, 0f32);
        for material in posed.layers.iter().flat_map(|layer| &layer.batches).map(|batch| &batch.item.material) {
            match material.toon.outline {
                Outline::Metres => outline_m = outline_m.max(material.toon.outline_width),
                Outline::ScreenHeights => outline_rows = outline_rows.max(material.toon.outline_width),
                Outline::None => {}
            }
        }
        let bounds = posed.bounds.union(frame.ground.unwrap_or(Bounds::EMPTY));
        let (nearest, farthest) = viewpoint.depth_span(bounds);
        let outline_m = outline_m + 2.0 * outline_rows * viewpoint.half_extent(farthest).y;
        (nearest - outline_m > viewpoint.near_m.max(0.0)).then_some(())?;
        let view = View::new(viewpoint, panel, Vec2::ZERO, panel);
        let (mut least, mut most) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        let mut include = |point: Vec3| {
            let clip = view.uncut.project_point3a((point - viewpoint.eye).into());
            (least, most) = (least.min(clip), most.max(clip));
        };
        frame.ground.iter().flat_map(|ground| ground.corners()).for_each(&mut include);
        posed.quick_outline(include);
        // An outline that reaches towards the eye moves outwards too.
        let [close, far] = [nearest - outline_m, nearest].map(|depth| viewpoint.half_extent(depth));
        let reach = ((far + outline_m) / close - 1.0).extend(0.0);
        let seen = Bounds { min: Vec3::from(least) - reach, max: Vec3::from(most) + reach };
        let (corner, size) = view.pixels_around(seen.intersection(Bounds::around([Vec3::ONE, Vec3::NEG_ONE])), 4.0)?;
        // An even corner keeps the quads over which derivatives are taken.
        let corner = corner.as_uvec2().min(panel.saturating_sub(size) + 1) & !1;
        Some((corner, size.min(panel - corner)))
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub viewpoint: Viewpoint,
    pub frustum: Frustum,
    /// The frustum's matrix before it was cut along any water.
    pub uncut: Mat4,
    /// In pixels.
    pub size: UVec2,
    /// The level pool that it looks through, and the index by which its rays bend on the way in.
    pub medium: Option<(&'a Pool, f32)>,
    pub is_in_air: bool,
}

impl<'a> View<'a> {
    /// Of the rectangle of a panel's pixels that starts at `corner`. It may reach outside the panel.
    pub fn new(viewpoint: Viewpoint, panel: UVec2, corner: Vec2, size: UVec2) -> Self {
        let (panel, span) = (panel.as_vec2(), size.as_vec2());
        let shift = (panel - 2.0 * corner - span) / span;
        let crop =
            Mat4::from_translation(shift.with_y(-shift.y).extend(0.0)) * Mat4::from_scale((panel / span).extend(1.0));
        let uncut = crop * viewpoint.clip_from_relative();
        Self { viewpoint, frustum: Frustum::new(viewpoint.eye, uncut), uncut, size, medium: None, is_in_air: true }
    }

    /// Moves the near plane out as far as hides nothing, for a device whose depth is only as good as that plane is far.
    pub fn tighten_depth(&mut self, frame: &Frame<'_>) {
        let Viewpoint { eye, near_m, far_m, .. } = self.viewpoint;
        let to_ground = frame.ground.map_or(f32::INFINITY, |ground| (eye.y - ground.max.y).abs());
        let clear_m = frame.stage.posed.clearance_m(eye, 300.0 * near_m).min(to_ground);
        if far_m.is_infinite() {
            // Half, since an outline reaches beyond its mesh.
            let to_corner = self.viewpoint.half_extent(1.0).extend(1.0).length();
            self.frustum.clip_from_relative.w_axis.z = near_m.max(0.5 * clear_m / to_corner);
        }
    }

    /// The corner and size, in its own pixels, of what it sees of `bounds`, grown by `margin` on each side.
    pub fn pixels_of(&self, bounds: Bounds, margin: f32) -> Option<(Vec2, UVec2)> {
        self.pixels_around(self.frustum.project(bounds), margin)
    }

    /// `seen` is in clip space.
    fn pixels_around(&self, seen: Bounds, margin: f32) -> Option<(Vec2, UVec2)> {
        /// Sizes come in steps, so that their textures last from frame to frame.
        const STEP: u32 = 64;
        (!seen.is_empty()).then_some(())?;
        let pixel = |x: f32, y: f32| (Vec2::new(x, -y) + 1.0) / 2.0 * self.size.as_vec2();
        let corner = (pixel(seen.min.x, seen.max.y) - margin).floor();
        let size = (pixel(seen.max.x, seen.min.y) + margin - corner).ceil().as_uvec2();
        Some((corner, size.map(|side| side.next_multiple_of(STEP))))
    }

    /// With only what is on the far side of a level plane, which becomes its near plane (Lengyel, 2005). The cut
    /// is made a pixel or two short, so that no gap opens along a shore.
    #[must_use]
    pub fn beyond(self, level_y: f32, scene: Bounds) -> Self {
        let Viewpoint { eye, near_m, .. } = self.viewpoint;
        let is_ortho = self.viewpoint.is_orthographic();
        let side = if is_ortho { self.viewpoint.forward().y } else { level_y - eye.y }.signum();
        // With the eye on the plane itself every depth would be one number.
        let to_plane = if is_ortho { (level_y - eye.y) * side } else { (level_y - eye.y).abs().max(near_m) };
        let corner = |x: f32, y: f32| {
            self.uncut.as_dmat4().inverse().project_point3([x, y, 1.0].map(f64::from).into()).as_vec3()
        };
        let rises = [corner(-1.0, -1.0), corner(1.0, -1.0), corner(-1.0, 1.0), corner(1.0, 1.0)]
            .map(|ray| ray.y * side / near_m);
        let farthest = if is_ortho {
            (scene.center().y - level_y).abs() + scene.size().y
        } else {
            rises.into_iter().fold(0.0, f32::max)
        };
        let mut rows = self.uncut.transpose();
        let short = 3.0 / (self.size.y as f32 * rows.y_axis.truncate().dot(self.viewpoint.world_from_view.y_axis));
        let plane = (Vec3::Y * side).extend(-to_plane) + short * rows.w_axis;
        rows.z_axis = rows.w_axis - plane / (1.05 * (farthest + short) + 1e-3);
        Self { frustum: Frustum::new(eye, rows.transpose()), ..self }
    }
}
