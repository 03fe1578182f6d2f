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
    let distance = |head: &Head| head.position.distance(own.position);
    let mut near: Vec<_> =
        heads.iter().filter(|head| head.id != own.id && distance(head) <= settings.face_range_m).collect();
    near.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    let offer = |&Head { id, position, forward }: &Head| OfferedFace {
        id,
        position,
        looks_back: forward.angle_between(own.position - position).to_degrees() <= settings.looks_back_degrees,
    };
    near.into_iter().take(settings.faces_offered as usize).map(offer).collect()
}
