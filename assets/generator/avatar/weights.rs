//! Skin weights, built by easing from one bone to the next.

use glam::Vec3;

use super::skeleton::{BONES, index_in};
use crate::paint::ease;

/// Bone indices with weights that sum to 1.
#[derive(Clone, Default)]
pub struct Weights(Vec<(usize, f32)>);

impl Weights {
    pub fn rigid(bone: &str) -> Self {
        Self(vec![(index_in(&BONES, bone), 1.0)])
    }

    /// Follows a chain from `root`. Each further bone takes over within the given distance either side of its joint.
    pub fn chain(p: Vec3, root: &str, links: &[(&str, f32)]) -> Self {
        let (mut weights, mut reached) = (Self::rigid(root), 1.0);
        for &(name, blend_m) in links {
            let index = index_in(&BONES, name);
            let joint = BONES[index].position;
            let parent = BONES[index].parent.map_or(Vec3::ZERO, |parent| BONES[parent].position);
            let child = BONES.iter().find(|bone| bone.parent == Some(index));
            let direction = child.map_or(joint - parent, |child| child.position - joint).normalize();
            reached *= ease(-blend_m, blend_m, (p - joint).dot(direction));
            weights = weights.mix(&Self(vec![(index, 1.0)]), reached);
        }
        weights
    }

    /// What everything worn on the trunk follows, so that the layers stay together.
    pub fn trunk(p: Vec3) -> Self {
        Self::chain(p, "Hips", &[("Spine", 0.06), ("Chest", 0.06)])
    }

    pub fn mix(mut self, other: &Self, share: f32) -> Self {
        self.0.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
        for &(bone, weight) in &other.0 {
            match self.0.iter_mut().find(|(own, _)| *own == bone) {
                Some((_, own)) => *own += weight * share,
                None => self.0.push((bone, weight * share)),
            }
        }
        self.0.retain(|&(_, weight)| weight > 0.0);
        self
    }

    pub fn mirrored(&self) -> Self {
        Self(self.0.iter().map(|&(bone, weight)| (BONES[bone].opposite, weight)).collect())
    }

    /// Spreads weights written for the left side over both, sharing them within `blend_m` of the middle.
    pub fn on_side_of(self, p: Vec3, blend_m: f32) -> Self {
        self.mirrored().mix(&self, ease(-blend_m, blend_m, p.x))
    }

    /// A point that changes where the weights do.
    pub fn mean_joint(&self) -> Vec3 {
        self.0.iter().map(|&(bone, weight)| BONES[bone].position * weight).sum()
    }

    /// The four strongest bones, and their weights as bytes that sum to 255.
    pub fn packed(&self) -> ([u8; 4], [u8; 4]) {
        let mut strongest = self.0.clone();
        strongest.sort_by(|a, b| b.1.total_cmp(&a.1));
        strongest.resize(4, (0, 0.0));
        let total: f32 = strongest.iter().map(|(_, weight)| weight).sum();
        let mut bytes = [0, 1, 2, 3].map(|i| (strongest[i].1 / total * 255.0) as u8);
        bytes[0] += 255 - bytes.iter().sum::<u8>();
        ([0, 1, 2, 3].map(|i| if bytes[i] == 0 { 0 } else { strongest[i].0 as u8 }), bytes)
    }
}
