use glam::{Quat, Vec4};

use crate::scene::{Animated, Interpolation, Track};

/// Lays a track's numbers at a time over `values`, as appendix C of the glTF specification interpolates them.
pub fn sample(track: &Track, time_s: f32, values: &mut [f32]) {
    let times = &track.times_s;
    let parts = if track.interpolation == Interpolation::Cubic { 3 } else { 1 };
    let width = track.values.len() / (times.len() * parts);
    let part = |key: usize, part: usize| &track.values[(key * parts + part) * width..][..width];
    let mut set = |value: &dyn Fn(usize) -> f32| (0..width).zip(&mut *values).for_each(|(i, own)| *own = value(i));
    let next = times.partition_point(|&key_time| key_time <= time_s);
    let from = part(next.saturating_sub(1), parts / 2);
    if next == 0 || next == times.len() || track.interpolation == Interpolation::Step {
        return set(&|i| from[i]);
    }
    let (to, span) = (part(next, parts / 2), times[next] - times[next - 1]);
    let t = (time_s - times[next - 1]) / span;
    match (track.interpolation, track.property) {
        (Interpolation::Cubic, _) => {
            let (leaving, arriving) = (part(next - 1, 2), part(next, 0));
            let bow = |i: usize| span * t * (1.0 - t) * ((1.0 - t) * leaving[i] - t * arriving[i]);
            set(&|i| from[i] + crate::animate::ease(t) * (to[i] - from[i]) + bow(i));
        }
        (_, Animated::Rotation) => {
            let turned = unit_rotation(from).slerp(unit_rotation(to), t).to_array();
            set(&|i| turned[i]);
        }
        _ => set(&|i| from[i] + t * (to[i] - from[i])),
    }
}

pub fn unit_rotation(xyzw: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(xyzw).normalize_or(Vec4::W))
}
