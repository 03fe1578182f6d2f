//! The motions that any humanoid can play. Each stays on the spot, and its end meets its start.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::figure::{Arm, Figure, Foot, Proportions, turned};
use super::puppet::BodyPose;
use crate::animate::ease;
use crate::scene::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    Idle,
    Walk,
    Turn,
    Jump,
    Wave,
}

const HANGING: Arm = Arm { swing: 0.0, raise: 0.0, twist: -8.0, elbow: 14.0, wrist: 0.0, curl: 1.0 };

impl BuiltIn {
    pub const ALL: [Self; 5] = [Self::Idle, Self::Walk, Self::Turn, Self::Jump, Self::Wave];

    pub fn name(self) -> &'static str {
        ["idle", "walk", "turn", "jump", "wave"][self as usize]
    }

    pub fn duration_s(self) -> f32 {
        [8.0, 1.0, 4.0, 1.5, 2.0][self as usize]
    }

    pub(super) fn body_pose(self, size: &Proportions, time_s: f64) -> BodyPose {
        let play = [idle, walk, turn, jump, wave][self as usize];
        play(size, (time_s / f64::from(self.duration_s())).fract() as f32).pose
    }
}

/// A sine that makes `cycles` in one loop and starts after `delay` of one of them.
fn sway(phase: f32, cycles: f32, delay: f32) -> f32 {
    (TAU * (cycles * phase - delay)).sin()
}

/// A smooth curve through keys of a phase and a value. It never overshoots, and it is level at its ends.
fn curve(keys: &[(f32, f32)], phase: f32) -> f32 {
    let next = keys.partition_point(|key| key.0 <= phase).clamp(1, keys.len() - 1);
    let rise = |key: usize| {
        keys.get(key).filter(|_| key > 0).map_or(0.0, |to| (to.1 - keys[key - 1].1) / (to.0 - keys[key - 1].0))
    };
    // Fritsch and Butland (1984): the harmonic mean of the slopes on either side.
    let slope = |key: usize| match (rise(key), rise(key + 1)) {
        (before, after) if before * after > 0.0 => 2.0 * before * after / (before + after),
        _ => 0.0,
    };
    let (from, to) = (keys[next - 1], keys[next]);
    let span = to.0 - from.0;
    hermite([from.1, to.1], [slope(next - 1) * span, slope(next) * span], ((phase - from.0) / span).clamp(0.0, 1.0))
}

fn hermite([from, to]: [f32; 2], [leaving, arriving]: [f32; 2], t: f32) -> f32 {
    from + ease(t) * (to - from) + t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving)
}

fn planted(size: &Proportions, side: Side) -> Foot {
    Foot { place: Vec3::X * size.stance * side.sign(), grip: 1.0, ..Foot::default() }
}

/// Standing with the weight towards one foot, from −1 for the right to 1 for the left.
fn standing(size: &Proportions, weight: f32, breath: f32, head: glam::Quat) -> Figure<'_> {
    let offset = Vec3::new(0.028 * weight, -0.003 - 0.005 * weight * weight, 0.0);
    let mut figure = Figure::new(size, offset, turned(0.0, -2.0 * weight, 2.2 * weight));
    figure.trunk(turned(0.5 - 1.3 * breath, 1.5 * weight, -1.2 * weight), head);
    for side in Side::BOTH {
        figure.leg(side, planted(size, side));
        let raise = 0.8 * breath + 2.5 * (weight * side.sign()).max(0.0);
        figure.arm(side, Arm { swing: -1.0 - breath, raise, elbow: 15.0 + 1.5 * breath, ..HANGING });
    }
    figure
}

/// Two breaths, while the weight goes from foot to foot and the head drifts.
fn idle(size: &Proportions, phase: f32) -> Figure<'_> {
    let (weight, breath) = ((1.6 * sway(phase, 1.0, 0.0)).tanh(), sway(phase, 2.0, 0.0));
    let head =
        turned(1.2 * sway(phase, 2.0, 0.2), 4.0 * sway(phase, 1.0, 0.1) + 1.5 * sway(phase, 3.0, 0.0), 1.5 * weight);
    standing(size, weight, breath, head)
}

fn wave(size: &Proportions, phase: f32) -> Figure<'_> {
    let (beat, follow) = (sway(phase, 3.0, 0.0), sway(phase, 3.0, 0.14));
    let head = turned(-1.5, -3.0 + sway(phase, 1.0, 0.0), -5.0 + 0.8 * follow);
    let mut figure = standing(size, 0.7 + 0.06 * follow, sway(phase, 1.0, 0.25), head);
    let raise = 76.0 - size.arm_clearance + 3.0 * beat;
    figure.arm(
        Side::Right,
        Arm { swing: 32.0, raise, twist: 50.0, elbow: 84.0 + 19.0 * beat, wrist: 14.0 * follow, curl: 0.1 },
    );
    figure
}

/// One stride, from the left heel's strike. A foot is down for 60% of it, and slides back evenly as on a treadmill.
fn walk(size: &Proportions, phase: f32) -> Figure<'_> {
    const DOWN: f32 = 0.6;
    const FRONT: f32 = 0.29;
    const BACK: f32 = -0.45;
    let (stride, weight) = (sway(phase, 1.0, -0.25), sway(phase, 1.0, 0.04));
    let offset = Vec3::new(0.018 * weight, -0.021 - 0.014 * sway(phase, 2.0, -0.2), 0.0);
    let mut figure = Figure::new(size, offset, turned(2.0, -6.0 * stride, 3.0 * sway(phase, 1.0, -0.06)));
    let chest = turned(3.0 + 0.8 * sway(phase, 2.0, 0.0), 5.0 * stride, -1.2 * weight);
    figure.trunk(chest, turned(0.8 * sway(phase, 2.0, 0.15), 1.0 * stride, 0.0));
    for (side, phase) in [(Side::Left, phase), (Side::Right, (phase + 0.5).fract())] {
        let (swing, slide) = ((phase - DOWN) / (1.0 - DOWN), (BACK - FRONT) / DOWN);
        let ahead =
            if swing < 0.0 { FRONT + slide * phase } else { hermite([BACK, FRONT], [slide * (1.0 - DOWN); 2], swing) };
        let lift = curve(&[(DOWN, 0.0), (0.72, 0.035), (0.86, 0.03), (0.94, 0.018), (1.0, 0.0)], phase);
        let pitch = curve(
            &[(0.0, -17.0), (0.11, 0.0), (0.3, 0.0), (0.48, 16.0), (0.64, 54.0), (0.82, 12.0), (1.0, -17.0)],
            phase,
        );
        let place = Vec3::new(0.88 * size.stance * side.sign(), lift, ahead);
        figure.leg(side, Foot { place, pitch, turn: 0.0, grip: curve(&[(DOWN, 1.0), (0.8, 0.0)], phase) });

        // Each arm swings against its own leg, and the forearm trails.
        let (forward, trailing) = (sway(phase, 1.0, 0.27), sway(phase, 1.0, 0.35));
        let (swing, elbow) = (-3.0 + 17.0 * forward, 23.0 + 11.0 * trailing);
        figure.arm(side, Arm { swing, raise: 1.5, elbow, wrist: 5.0 * sway(phase, 1.0, 0.45), ..HANGING });
    }
    figure
}

/// A full turn to the left, in two halves of four steps with a pause after each. The head leads.
fn turn(size: &Proportions, phase: f32) -> Figure<'_> {
    const STEP: f32 = 0.19;
    let (half, within) = (180.0 * (2.0 * phase).floor(), (2.0 * phase).fract());
    let heading = |lead: f32| half + 180.0 * ease((within - 0.08 + lead) / 0.8);
    let effort = (PI * ((within - 0.04) / 0.88).clamp(0.0, 1.0)).sin();
    let weight = -effort * (PI * (within - 0.08) / STEP).sin();
    let offset = turned(0.0, heading(0.0), 0.0) * Vec3::new(0.03 * weight, -0.004 - 0.014 * effort, 0.0);
    let mut figure = Figure::new(size, offset, turned(0.0, heading(0.0), 1.5 * weight));
    figure.trunk(turned(1.5 * effort, heading(0.025), 0.0), turned(0.0, heading(0.08), 0.0));
    for (side, first, angles) in [(Side::Left, 0.0, [65.0, 115.0]), (Side::Right, 1.0, [100.0, 80.0])] {
        let steps = [first, first + 2.0].map(|step| ((within - 0.08) / STEP - step).clamp(0.0, 1.0));
        let turn = half + angles[0] * ease(steps[0]) + angles[1] * ease(steps[1]);
        let lift: f32 = steps.iter().map(|step| (PI * step).sin().powi(2)).sum();
        let place = turned(0.0, turn, 0.0) * Vec3::new(size.stance * side.sign(), 0.04 * lift, 0.0);
        figure.leg(side, Foot { place, pitch: 16.0 * lift, turn, grip: 0.5 });
        let swing = 7.0 * effort * side.sign();
        figure.arm(side, Arm { swing, raise: 6.0 * effort, elbow: 14.0 + 12.0 * effort, ..HANGING });
    }
    figure
}

/// A crouch, half a second in the air under the earth's gravity, and a soft landing.
fn jump(size: &Proportions, phase: f32) -> Figure<'_> {
    const TAKE_OFF: f32 = 0.34;
    const LANDING: f32 = 0.66;
    const HEIGHT: f32 = 0.34;
    /// How high the hips are on tiptoe.
    const TIPTOE: f32 = 0.04;
    let flight = ((phase - TAKE_OFF) / (LANDING - TAKE_OFF)).clamp(0.0, 1.0);
    let (aloft, speed) = (4.0 * flight * (1.0 - flight), 4.0 * HEIGHT / (LANDING - TAKE_OFF));
    let rise = match phase {
        ..0.23 => curve(&[(0.02, -0.003), (0.23, -0.24)], phase),
        ..TAKE_OFF => hermite([-0.24, TIPTOE], [0.0, speed * (TAKE_OFF - 0.23)], (phase - 0.23) / (TAKE_OFF - 0.23)),
        ..LANDING => TIPTOE + HEIGHT * aloft,
        ..0.77 => hermite([TIPTOE, -0.2], [-speed * (0.77 - LANDING), 0.0], (phase - LANDING) / (0.77 - LANDING)),
        _ => curve(&[(0.77, -0.2), (0.98, -0.003)], phase),
    };
    let crouch = (-rise / 0.24).max(0.0);
    let mut figure = Figure::new(size, Vec3::new(0.0, rise, -0.11 * crouch), turned(18.0 * crouch, 0.0, 0.0));
    figure.trunk(turned(30.0 * crouch - 4.0 * aloft, 0.0, 0.0), turned(12.0 * crouch - 6.0 * aloft, 0.0, 0.0));

    let pitch = curve(&[(0.27, 0.0), (TAKE_OFF, 32.0), (0.42, 42.0), (LANDING, 26.0), (0.71, 0.0)], phase);
    let swing =
        curve(&[(0.02, 0.0), (0.2, -42.0), (0.38, 62.0), (0.5, 48.0), (0.66, 18.0), (0.79, 30.0), (1.0, 0.0)], phase);
    let raise = curve(&[(0.0, 0.0), (0.25, 6.0), (0.5, 42.0), (0.7, 20.0), (1.0, 0.0)], phase);
    let elbow = curve(&[(0.0, 14.0), (0.2, 20.0), (0.4, 62.0), (0.64, 34.0), (0.8, 48.0), (1.0, 14.0)], phase);
    for side in Side::BOTH {
        let tuck = aloft * aloft * (0.085 + 0.025 * side.sign());
        let place = planted(size, side).place + Vec3::new(0.0, HEIGHT * aloft + tuck, -0.8 * tuck);
        figure.leg(side, Foot { place, pitch, turn: 0.0, grip: 1.0 - aloft.sqrt() });
        figure.arm(side, Arm { swing, raise, elbow, curl: 1.0 - 0.6 * aloft, ..HANGING });
    }
    figure
}
