//! Other avatars' heads, as things to look at.

use glam::Vec3;

use super::EyeSettings;

#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// Tells one head from another from frame to frame.
    pub id: u64,
    /// Between its eyes.
    pub position: Vec3,
    pub forward: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OfferedFace {
    pub id: u64,
    pub position: Vec3,
    pub looks_back: bool,
}

/// The nearest few of `heads` other than `own`, nearest first.
pub fn offer_heads(own: &Head, heads: &[Head], settings: &EyeSettings) -> Vec<OfferedFace> {
    let others =
        heads.iter().filter(|head| head.id != own.id).map(|head| (head.position.distance_squared(own.position), head));
    let (count, order) =
        (settings.faces_offered as usize, |(squared, head): &(f32, &Head)| (squared.to_bits(), head.id));
    let mut near: Vec<(f32, &Head)> = Vec::with_capacity(count.min(heads.len()) + 1);
    for other in others.filter(|(squared, _)| *squared <= settings.face_range_m.powi(2)) {
        if near.len() < count || near.last().is_some_and(|farthest| order(&other) < order(farthest)) {
            near.insert(near.partition_point(|own| order(own) < order(&other)), other);
            near.truncate(count);
        }
    }
    let offer = |&Head { id, position, forward }: &Head| OfferedFace {
        id,
        position,
        looks_back: forward.angle_between(own.position - position).to_degrees() <= settings.looks_back_degrees,
    };
    near.into_iter().map(|(_, head)| offer(head)).collect()
}
