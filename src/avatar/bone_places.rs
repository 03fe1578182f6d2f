//! Finds, by the hierarchy and by where they are, the standard bones that no name gives away.

use std::collections::HashSet;

use glam::Vec3;

use crate::scene::{Bone, Bounds, PerBone, Scene, Side};

pub struct Places<'a> {
    scene: &'a Scene,
    positions: Vec<Vec3>,
    /// In the scene's order.
    joints: Vec<usize>,
}

impl<'a> Places<'a> {
    pub fn new(scene: &'a Scene, joints: &HashSet<usize>) -> Self {
        let positions = scene.world_from_nodes().iter().map(|world| world.translation.into()).collect();
        let joints = (0..scene.nodes.len()).filter(|node| joints.contains(node) && !scene.nodes[*node].is_follower);
        Self { scene, positions, joints: joints.collect() }
    }

    pub fn at(&self, node: usize) -> Vec3 {
        self.positions[node]
    }

    /// Completes each limb whose three bones were not all named, and the head. With no names at all, the body is taken
    /// to stand on +Y and face +Z.
    pub fn fill_limbs_and_head(&self, bones: &mut PerBone<usize>) -> Option<()> {
        let bounds = Bounds::around(self.joints.iter().map(|&joint| self.at(joint)));
        let farthest = |score: &dyn Fn(Vec3) -> f32| {
            let score = |joint: &&usize| score(self.at(**joint) - bounds.center());
            self.joints.iter().max_by(|a, b| score(a).total_cmp(&score(b))).copied()
        };
        let legs = ([Bone::LeftUpperLeg, Bone::LeftLowerLeg, Bone::LeftFoot], Vec3::new(0.3, -1.0, 0.0));
        let arms = ([Bone::LeftUpperArm, Bone::LeftLowerArm, Bone::LeftHand], Vec3::new(1.0, 0.1, 0.0));
        for (limb, outwards) in [legs, arms] {
            let is_named = |side| match limb.map(|bone| bones[bone.on(side)]) {
                [Some(upper), Some(lower), Some(_)] => !self.is_under(upper, lower),
                _ => false,
            };
            if Side::BOTH.into_iter().all(is_named) {
                continue;
            }
            let [left, right] = Side::BOTH.map(|side| {
                let outwards = outwards.with_x(outwards.x * side.sign());
                bones[limb[2].on(side)].or_else(|| farthest(&|place| place.dot(outwards)))
            });
            let (tips, fork) = ([left?, right?], self.fork(left?, right?)?);
            let lines = tips.map(|tip| self.longest_pair(&self.between(fork, tip)));
            let [left, right] = [lines[0]?, lines[1]?].map(|[upper, _, end]| self.at(upper).distance(self.at(end)));
            if !(0.6..1.7).contains(&(left / right)) {
                return None;
            }
            for (side, line) in Side::BOTH.into_iter().zip(lines) {
                limb.into_iter().zip(line?).for_each(|(bone, node)| bones[bone.on(side)] = Some(node));
            }
        }
        if bones[Bone::Head].is_none() {
            let chest = self.fork(bones[Bone::LeftUpperArm]?, bones[Bone::RightUpperArm]?)?;
            let line = self.between(chest, farthest(&|place| place.y - 2.0 * place.x.abs())?);
            bones[Bone::Head] = line.get(1).or(line.first()).copied();
        }
        Some(())
    }

    /// Finds the hips, and shares the nodes between them and the head among the spine's bones.
    pub fn fill_trunk(
        &self,
        bones: &mut PerBone<usize>,
        named_hips: &[usize],
        first_spine: Option<usize>,
    ) -> Option<()> {
        let (head, thigh, knee) = (bones[Bone::Head]?, bones[Bone::LeftUpperLeg]?, bones[Bone::LeftLowerLeg]?);
        let fork = self.fork(head, thigh);
        let is_near = |node: &usize| self.at(*node).distance(self.at(thigh)) < self.at(knee).distance(self.at(thigh));
        let named = named_hips.iter().copied().find(|&hips| self.is_under(head, hips));
        let hips = named.or(fork.filter(is_near)).or(first_spine.filter(is_near)).or(fork)?;

        let mut line = self.between(hips, head);
        line.pop();
        let neck = match bones[Bone::Neck].and_then(|neck| line.iter().position(|&node| node == neck)) {
            Some(named) => named,
            None => {
                let chest = self.fork(bones[Bone::LeftUpperArm]?, head);
                let after_chest = line.iter().position(|&node| Some(node) == chest).map(|chest| chest + 1);
                after_chest.unwrap_or(line.len().saturating_sub(if line.len() >= 5 { 2 } else { 1 }).max(1))
            }
        };
        let torso = line.get(..neck)?;
        bones[Bone::Hips] = Some(hips);
        bones[Bone::Spine] = torso.first().copied();
        bones[Bone::Chest] = torso.get(torso.len() / 2).copied().filter(|_| torso.len() >= 2);
        bones[Bone::UpperChest] = torso.last().copied().filter(|_| torso.len() >= 3);
        bones[Bone::Neck] = line.get(neck).copied();
        Some(())
    }

    fn is_under(&self, node: usize, above: usize) -> bool {
        self.scene.lineage(node).any(|node| node == above)
    }

    /// The lowest node that both hang under.
    fn fork(&self, a: usize, b: usize) -> Option<usize> {
        self.scene.lineage(a).find(|&above| self.is_under(b, above))
    }

    /// From just below `top` down to `bottom`.
    fn between(&self, top: usize, bottom: usize) -> Vec<usize> {
        let mut line: Vec<_> = self.scene.lineage(bottom).take_while(|&node| node != top).collect();
        line.reverse();
        line
    }

    /// The three nodes in a row with the two longest bones between them.
    fn longest_pair(&self, line: &[usize]) -> Option<[usize; 3]> {
        let size = |[a, b, c]: &[usize; 3]| self.at(*a).distance(self.at(*b)) * self.at(*b).distance(self.at(*c));
        line.array_windows().copied().max_by(|a, b| size(a).total_cmp(&size(b)))
    }
}
