//! Everything that the renderer needs for one picture.

use glam::Vec3;

use super::shadow::ground_patch;
use super::{PlacedLight, SeenPool, Shadows, Stage, SunShadow, Viewpoint, lighting};
use crate::diagnostic::Result;
use crate::profile::Profile;
use crate::scene::{Bounds, Fog};
use crate::shot::{Background, DebugView, Shot, Switch};

pub struct Frame<'a> {
    pub stage: &'a Stage,
    pub shot: &'a Shot,
    /// From left to right, all with the same view.
    pub panels: Vec<Panel>,
    pub panel_width: u32,
    pub viewpoint: Viewpoint,
    /// Never [`Background::Auto`].
    pub background: Background,
    pub fog: Option<Fog>,
    /// The one sun that can cast shadows.
    pub sun: Option<PlacedLight>,
    /// Those that can reach something in view.
    pub other_lights: Vec<PlacedLight>,
    pub shadows: Shadows,
    pub pools: Vec<SeenPool<'a>>,
    /// The part of the floor that a shadow can reach.
    pub ground: Option<Bounds>,
}

#[derive(Clone, Copy, Debug)]
pub struct Panel {
    pub profile: Profile,
    /// Its first column. Where the width does not divide evenly, it covers the last column of the panel before.
    pub left: u32,
}

impl Stage {
    /// The frame for a shot that differs from this stage's own in nothing that changes its pose or its environment.
    pub fn frame<'a>(&'a self, shot: &'a Shot) -> Result<Frame<'a>> {
        shot.validate()?;
        let (size, profiles) = (shot.size, shot.profile.as_ref().unwrap_or(&self.profiles).list());
        let count = profiles.len() as u32;
        let shown = |profile| if shot.debug.is_some_and(DebugView::is_diagram) { Profile::Gltf } else { profile };
        let panel = |(index, &profile)| Panel { profile: shown(profile), left: index * size.width / count };
        let panels = (0u32..).zip(profiles).map(panel).collect();
        let (panel_width, map) = (size.width.div_ceil(count), self.asset.scene.map.as_ref());

        let mut viewpoint = Viewpoint::new(&self.asset, &[&self.posed], shot, count)?;
        // The near plane must not cut a window in water that the camera is skimming.
        for bounds in self.posed.layers.iter().flat_map(|layer| &layer.pools).map(|pool| pool.bounds) {
            if bounds.grown(4.0 * viewpoint.near_m).contains(viewpoint.eye) {
                viewpoint.near_m = viewpoint.near_m.min(((viewpoint.eye.y - bounds.max.y).abs() / 4.0).max(1e-5));
            }
        }
        let mut pools = SeenPool::all(&self.posed, &viewpoint.frustum());
        let (sun, mut other_lights) = lighting::choose(&self.posed.lights, shot, map.is_none().then_some(&viewpoint));
        lighting::keep_in_reach(&mut other_lights, &viewpoint, &pools);

        let toward_sun = sun.filter(|sun| sun.light.casts_shadow && shot.shadows == Switch::On).map(|sun| sun.back);
        for seen in pools.iter_mut().take(SeenPool::MOST).filter(|seen| seen.pool.material.water.deep() != Vec3::ZERO) {
            seen.is_indoors =
                toward_sun.is_some_and(|toward| toward.y > 0.0 && seen.is_shaded_all_over(toward, &self.posed));
        }
        let ground = toward_sun
            .filter(|_| shot.ground)
            .and_then(|toward| ground_patch(self.posed.bounds, self.posed.floor_y, toward));
        let sun_shadow =
            toward_sun.and_then(|toward| self.sun_shadow(toward, ground, &viewpoint, [panel_width, size.height]));
        let ground = ground.filter(|_| sun_shadow.is_some() && shot.debug.is_none());
        Ok(Frame {
            stage: self,
            shot,
            panels,
            panel_width,
            viewpoint,
            background: match shot.background {
                Background::Auto if map.is_some() => Background::Sky,
                Background::Auto => Background::Color(Vec3::splat(f32::from(0x4d_u8) / 255.0)),
                chosen => chosen,
            },
            fog: map.and_then(|map| map.fog).filter(|fog| fog.density > 0.0 && shot.debug.is_none()),
            sun,
            shadows: Shadows::new(sun_shadow, &other_lights, &viewpoint, size.height),
            other_lights,
            pools,
            ground,
        })
    }

    fn sun_shadow(
        &self,
        toward: Vec3,
        ground: Option<Bounds>,
        viewpoint: &Viewpoint,
        [width, rows]: [u32; 2],
    ) -> Option<SunShadow> {
        /// Anything larger that runs far into the distance is a place, and not a thing.
        const LARGEST_THING_M: f32 = 8.0;
        let (bounds, ground) = (self.posed.bounds, ground.unwrap_or(Bounds::EMPTY));
        let (nearest, farthest) = viewpoint.depth_span(bounds);
        let is_place = bounds.radius() > LARGEST_THING_M && farthest > 4.0 * nearest;
        if self.asset.scene.map.is_none() && !is_place && !bounds.contains(viewpoint.eye) {
            return SunShadow::fitted(bounds, bounds.union(ground), viewpoint, toward, width.min(rows));
        }
        let view = viewpoint.frustum();
        let seen = self.posed.layers.iter().map(|layer| layer.bounds_in(&view)).fold(ground, Bounds::union);
        SunShadow::cascaded(bounds, seen, viewpoint, toward, rows)
    }
}

impl Frame<'_> {
    /// The point on the camera's axis to orbit about.
    pub fn focus(&self) -> Vec3 {
        self.viewpoint.focus(&[&self.stage.posed], self.shot)
    }
}
