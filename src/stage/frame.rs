//! Everything that the renderer needs for one picture.

use super::shadow::ground_patch;
use super::{PlacedLight, ShadowVolume, Stage, Viewpoint, lighting};
use crate::diagnostic::Result;
use crate::profile::Profile;
use crate::scene::Bounds;
use crate::shot::{Shot, Switch};

pub struct Frame<'a> {
    pub stage: &'a Stage,
    pub shot: &'a Shot,
    /// From left to right, all with the same view.
    pub panels: Vec<Panel>,
    pub panel_width: u32,
    pub viewpoint: Viewpoint,
    /// The light that casts shadows.
    pub sun: Option<PlacedLight>,
    pub other_lights: Vec<PlacedLight>,
    pub shadow: Option<ShadowVolume>,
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
        let panels =
            (0..).zip(profiles).map(|(index, &profile)| Panel { profile, left: index * size.width / count }).collect();
        let panel_width = size.width.div_ceil(count);

        let viewpoint = Viewpoint::new(&self.asset, &[&self.posed], shot, count)?;
        let (sun, other_lights) = lighting::choose(&self.posed.lights, shot, &viewpoint);
        let toward_sun = sun.filter(|_| shot.shadows == Switch::On).map(|sun| sun.back);
        let ground = toward_sun
            .filter(|_| shot.ground)
            .and_then(|toward| ground_patch(self.posed.bounds, self.posed.floor_y, toward));
        let receivers = self.posed.bounds.union(ground.unwrap_or(Bounds::EMPTY));
        let picture_side = panel_width.min(size.height);
        let shadow =
            toward_sun.and_then(|toward| ShadowVolume::fit(&self.posed, receivers, &viewpoint, toward, picture_side));
        let ground = ground.filter(|_| shadow.is_some() && shot.debug.is_none());
        Ok(Frame { stage: self, shot, panels, panel_width, viewpoint, sun, other_lights, shadow, ground })
    }
}

impl Frame<'_> {
    /// The point on the camera's axis to orbit about.
    pub fn focus(&self) -> glam::Vec3 {
        self.viewpoint.focus(&[&self.stage.posed], self.shot)
    }
}
