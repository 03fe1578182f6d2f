//! Where a host had put the avatar at a tick, which falls between two of its frames.

use glam::{Affine3A, Quat, Vec3};

use crate::scene::Transform;

/// A rate of travel, and one of turning.
type Rates = [Vec3; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct HostPath {
    /// At the frame before the last and at the last.
    ends: [Affine3A; 2],
    /// The same, as translation, rotation and scale.
    parts: [(Vec3, Quat, Vec3); 2],
    elapsed_s: f32,
    velocity: Rates,
    acceleration: Rates,
    /// The acceleration that the last two frames agree on. It is 0 after a jerk, which must not bend the path.
    steady: Rates,
}

impl HostPath {
    pub fn now(&self) -> Affine3A {
        self.ends[1]
    }

    pub fn jump_to(&mut self, place: Affine3A) {
        *self = Self { ends: [place; 2], parts: [Transform::Matrix(place).parts(); 2], ..Self::default() };
    }

    pub fn move_to(&mut self, place: Affine3A, elapsed_s: f32) {
        let parts @ [from, to] = [self.parts[1], Transform::Matrix(place).parts()];
        let turn = to.1 * from.1.inverse();
        let velocity =
            [to.0 - from.0, if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()].map(|by| by / elapsed_s);
        if !velocity.iter().all(|rate| rate.is_finite()) {
            return self.jump_to(place);
        }
        let acceleration = [0, 1].map(|i| (velocity[i] - self.velocity[i]) / elapsed_s.midpoint(self.elapsed_s));
        let agreed = |now: Vec3, before: Vec3| now.clamp(2.0 * before.min(Vec3::ZERO), 2.0 * before.max(Vec3::ZERO));
        let steady = [0, 1].map(|i| agreed(acceleration[i], self.acceleration[i]));
        *self = Self { ends: [self.now(), place], parts, elapsed_s, velocity, acceleration, steady };
    }

    /// Where it was after `share` of the last frame.
    pub fn wound_back(&self, share: f32) -> Affine3A {
        if self.ends[0] == self.ends[1] || !(0.0..1.0).contains(&share) {
            return self.now();
        }
        let [from, to] = self.parts;
        let (since_s, until_s) = (share * self.elapsed_s, (1.0 - share) * self.elapsed_s);
        let [travel, turn] = [0, 1].map(|i| (self.velocity[i] - 0.5 * self.steady[i] * until_s) * since_s);
        let rotation = Quat::from_scaled_axis(turn) * from.1;
        Affine3A::from_scale_rotation_translation(from.2.lerp(to.2, share), rotation, from.0 + travel)
    }
}
