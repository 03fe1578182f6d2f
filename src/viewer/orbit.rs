//! A camera that turns about a point.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec2, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub target: Vec3,
    distance_m: f32,
    /// About +Y, from +Z towards +X.
    yaw_rad: f32,
    /// Above the horizon.
    pitch_rad: f32,
}

impl Orbit {
    pub fn new(eye: Vec3, target: Vec3) -> Self {
        let back = (eye - target).normalize_or(Vec3::Z);
        Self {
            target,
            distance_m: eye.distance(target),
            yaw_rad: back.x.atan2(back.z),
            pitch_rad: back.y.clamp(-1.0, 1.0).asin(),
        }
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.world_from_view() * Vec3::Z * self.distance_m
    }

    fn world_from_view(&self) -> Quat {
        // Just short of the poles, where "up" would have no meaning.
        let pitch = self.pitch_rad.clamp(1e-3 - FRAC_PI_2, FRAC_PI_2 - 1e-3);
        Quat::from_euler(EulerRot::YXZ, self.yaw_rad, -pitch, 0.0)
    }

    /// Turns the model with a drag, given in heights of the view, rightwards and downwards.
    pub fn turn(&mut self, drag: Vec2) {
        const RAD_PER_HEIGHT: f32 = 4.0;
        self.yaw_rad -= RAD_PER_HEIGHT * drag.x;
        self.pitch_rad = (self.pitch_rad + RAD_PER_HEIGHT * drag.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Slides the view so that the target follows a drag, given in metres at the target's depth.
    pub fn pan(&mut self, drag_m: Vec2) {
        self.target += self.world_from_view() * Vec3::new(-drag_m.x, drag_m.y, 0.0);
    }

    /// Turns the camera on the spot, so that the picture follows a drag that is given in radians.
    pub fn look(&mut self, drag_rad: Vec2) {
        let eye = self.eye();
        self.yaw_rad += drag_rad.x;
        self.pitch_rad = (self.pitch_rad - drag_rad.y).clamp(-FRAC_PI_2, FRAC_PI_2);
        self.target += eye - self.eye();
    }

    /// Moves the camera to its right, straight up, and backwards.
    pub fn fly(&mut self, by_m: Vec3) {
        self.target += self.world_from_view() * by_m.with_y(0.0) + Vec3::Y * by_m.y;
    }

    /// Magnifies by `factor` about `anchor`, keeping within a sane distance of a scene with this radius.
    pub fn zoom(&mut self, factor: f32, anchor: Vec3, scene_radius_m: f32) {
        let scale = scene_radius_m.max(1e-4 * self.target.length()).max(1e-6);
        let distance_m =
            (self.distance_m / factor).clamp(self.distance_m.min(1e-2 * scale), self.distance_m.max(1e3 * scale));
        self.target = anchor.lerp(self.target, distance_m / self.distance_m.max(f32::MIN_POSITIVE));
        self.distance_m = distance_m;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_starts_where_the_camera_is_and_follows_drags() {
        let (eye, target) = (Vec3::new(2.0, 3.0, -4.0), Vec3::ONE);
        assert!(Orbit::new(eye, target).eye().abs_diff_eq(eye, 1e-5));

        let mut orbit = Orbit::new(Vec3::Z * 4.0, Vec3::ZERO);
        orbit.turn(Vec2::new(0.1, 0.1));
        assert!(orbit.eye().x < 0.0 && orbit.eye().y > 0.0, "dragging right and down shows the left and the top");
        orbit.zoom(2.0, Vec3::ZERO, 1.0);
        assert!((orbit.eye().length() - 2.0).abs() < 1e-5);
        orbit.turn(Vec2::Y * 100.0);
        assert!(orbit.eye().with_y(0.0).length() > 0.0, "it stops short of the pole");
    }
}
