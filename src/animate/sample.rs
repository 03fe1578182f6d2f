use glam::{Quat, Vec4};

use crate::scene::{Animated, Interpolation, Track};

/// A track's numbers at a time, as appendix C of the glTF specification interpolates them.
pub fn sample(track: &Track, time_s: f32) -> Vec<f32> {
    let times = &track.times_s;
    let parts = if track.interpolation == Interpolation::Cubic { 3 } else { 1 };
    let width = track.values.len() / (times.len() * parts);
    let part = |key: usize, part: usize| &track.values[(key * parts + part) * width..][..width];
    let next = times.partition_point(|&key_time| key_time <= time_s);
    let from = part(next.saturating_sub(1), parts / 2);
    if next == 0 || next == times.len() || track.interpolation == Interpolation::Step {
        return from.to_vec();
    }
    let (to, span) = (part(next, parts / 2), times[next] - times[next - 1]);
    let t = (time_s - times[next - 1]) / span;
    match (track.interpolation, track.property) {
        (Interpolation::Cubic, _) => {
            let (leaving, arriving, ease) = (part(next - 1, 2), part(next, 0), t * t * (3.0 - 2.0 * t));
            let bow = |i: usize| span * t * (1.0 - t) * ((1.0 - t) * leaving[i] - t * arriving[i]);
            (0..width).map(|i| from[i] + ease * (to[i] - from[i]) + bow(i)).collect()
        }
        (_, Animated::Rotation) => {
            let [from, to] = [from, to].map(|key| Quat::from_vec4(Vec4::from_slice(key).normalize_or(Vec4::W)));
            from.slerp(to, t).to_array().into()
        }
        _ => from.iter().zip(to).map(|(from, to)| from + t * (to - from)).collect(),
    }
}
