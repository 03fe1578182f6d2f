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
    let mut near: Vec<_> = others.filter(|(squared, _)| *squared <= settings.face_range_m.powi(2)).collect();
    let (count, order) =
        (settings.faces_offered as usize, |(squared, head): &(f32, &Head)| (squared.to_bits(), head.id));
    if near.len() > count {
        near.select_nth_unstable_by_key(count, order);
        near.truncate(count);
    }
    near.sort_unstable_by_key(order);
    let offer = |&Head { id, position, forward }: &Head| OfferedFace {
        id,
        position,
        looks_back: forward.angle_between(own.position - position).to_degrees() <= settings.looks_back_degrees,
    };
    near.into_iter().map(|(_, head)| offer(head)).collect()
}
