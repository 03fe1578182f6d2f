//! The camera of a sequence, which must not be fitted afresh to every frame.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::{Posed, Stage};
use crate::diagnostic::Result;
use crate::shot::{Shot, Vector};

#[derive(Clone, Copy, Debug)]
pub struct HeldCamera {
    pub eye: Vec3,
    pub target: Vec3,
}

impl HeldCamera {
    /// `shot` with this camera, after `turns` of an orbit.
    pub fn shot(&self, shot: &Shot, turns: f32) -> Shot {
        let eye = self.target + Quat::from_rotation_y(-TAU * turns) * (self.eye - self.target);
        Shot { eye: Some(Vector(eye)), target: Some(Vector(self.target)), ..shot.clone() }
    }
}

impl Stage {
    /// One camera for all of `span_s`, from every side if it is a turntable. `None` for a view that moves with a head
    /// or with one of the scene's cameras.
    pub fn hold_camera(&mut self, shot: &Shot, span_s: Range<f64>) -> Result<Option<HeldCamera>> {
        /// Primes, so that they do not keep step with a gait or a model's sides.
        const POSES: u32 = 13;
        const SIDES: u32 = 23;
        let is_fitted = super::camera::is_fitted(&self.asset.scene, shot);
        if !is_fitted && shot.eye.is_none() && !shot.turntable {
            return Ok(None);
        }
        let count = if self.player.animator.is_moving() && !span_s.is_empty() { POSES } else { 1 };
        let time_s = |step: u32| span_s.start + (span_s.end - span_s.start) * f64::from(step) / f64::from(count);
        let poses: Vec<_> = (0..count).map(|step| self.player.rehearse(time_s(step))).collect();
        let poses: Vec<_> = poses.iter().collect();
        let mut viewpoint = self.player.viewpoint(&poses, shot)?;
        let target = viewpoint.focus(&poses, shot);
        if !(shot.turntable && is_fitted && shot.eye.is_none()) {
            return Ok(Some(HeldCamera { eye: viewpoint.eye, target }));
        }
        let (target, back) = (shot.target.map_or(Posed::bounds_of(&poses).center(), |own| own.0), -viewpoint.forward());
        let distance = |side: u32| {
            viewpoint.fit(&poses, Quat::from_rotation_y(TAU * side as f32 / SIDES as f32) * back, Some(target));
            viewpoint.eye.distance(target)
        };
        Ok(Some(HeldCamera { eye: target + back * (0..SIDES).map(distance).fold(0.0, f32::max), target }))
    }
}
