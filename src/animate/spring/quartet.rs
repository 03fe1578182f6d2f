//! Up to four joints of one level, swung together.

use glam::{BVec4A, Mat3A, Quat, Vec3A, Vec4};

use super::colliders::Placed;
use super::free_place::{Cap, Swing};
use super::lanes::{Frames, Lanes, is_usable};
use crate::animate::tree::Tree;

/// Lengths are in bone lengths, so that they scale with the avatar.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub node: usize,
    /// In the node's space.
    pub tail: Vec3A,
    /// How far gravity moves the tail in a tick.
    pub fall: Vec3A,
    /// The share of its velocity that it keeps over a tick.
    pub kept: f32,
    /// The share of the way back to rest that it is pulled in a tick.
    pub pull: f32,
    pub radius: f32,
    pub least_cos: Option<f32>,
    pub chain: usize,
    pub set: usize,
}

/// Spare lanes repeat the last joint.
#[derive(Clone, Debug)]
pub struct Quartet {
    pub joints: [Joint; 4],
    pub count: usize,
    tail: Lanes,
    fall: Lanes,
    kept: Vec4,
    pull: Vec4,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tails {
    pub position: Lanes,
    /// A tick earlier, carried along with whatever motion the chain ignores.
    pub previous: Lanes,
    /// The bones', at the tick before the last and at the last.
    pub directions: [Lanes; 2],
}

/// A quartet's bones, where their parents have put them.
pub struct Bones {
    heads: Lanes,
    pub rest: Lanes,
    length: Vec4,
    /// Those that have a length. The others are left as they are.
    pub are_sound: BVec4A,
}

/// Where four bones want to point.
pub struct Aim {
    /// At unit length.
    pub wanted: Lanes,
    /// Where each tail was when the colliders were last placed.
    pub from: Lanes,
    /// Whether the path from there is checked for colliders.
    pub sweeps: [bool; 4],
}

impl Quartet {
    pub fn new(few: &[Joint]) -> Self {
        let joints = [0, 1, 2, 3].map(|lane| few[lane.min(few.len() - 1)]);
        let (tail, fall) = (Lanes::of(|lane| joints[lane].tail), Lanes::of(|lane| joints[lane].fall));
        let (kept, pull) = (joints.map(|own| own.kept).into(), joints.map(|own| own.pull).into());
        Self { joints, count: few.len(), tail, fall, kept, pull }
    }

    #[inline(always)]
    fn frames(&self, tree: &Tree) -> Frames {
        Frames::of(std::array::from_fn(|lane| &tree.world[self.joints[lane].node]))
    }

    #[inline(always)]
    pub fn bones(&self, tree: &Tree) -> Bones {
        let frames = self.frames(tree);
        let along = frames.transform_vector(self.tail);
        let length = along.length();
        Bones { heads: frames.origin, rest: along * length.recip(), length, are_sound: is_usable(length) }
    }

    /// From the heads to where a tick would take tails that nothing held.
    #[inline(always)]
    pub fn step(&self, bones: &Bones, position: Lanes, previous: Lanes) -> Lanes {
        let along = position - bones.heads;
        along
            + (position - previous) * self.kept
            + (bones.rest * bones.length - along) * self.pull
            + self.fall * bones.length
    }

    /// The directions that its bones want, or for each that has a length, what `place` makes of its lane and its swing.
    #[inline(always)]
    pub fn directions<'a>(
        &self,
        bones: &Bones,
        aim: &Aim,
        sets: &'a [Placed],
        mut place: impl FnMut(usize, Swing<'a>) -> Vec3A,
    ) -> [Vec3A; 4] {
        let mut directions = aim.wanted.each();
        let (heads, rests, from) = (bones.heads.each(), bones.rest.each(), aim.from.each());
        let (lengths, are_used) = (bones.length.to_array(), bones.are_sound.bitmask() & ((1 << self.count) - 1));
        for (lane, joint) in self.joints.iter().enumerate() {
            if are_used >> lane & 1 == 1 {
                let swing = Swing {
                    head: heads[lane],
                    length: lengths[lane],
                    radius: joint.radius * lengths[lane],
                    wanted: directions[lane],
                    limit: joint.least_cos.map(|cos| Cap { axis: -rests[lane], most_cos: -cos }),
                    from: aim.sweeps[lane].then_some(from[lane]),
                    colliders: &sets[joint.set],
                };
                directions[lane] = place(lane, swing);
            }
        }
        directions
    }

    /// Turns each joint by the least rotation that points its bone in its direction. So no bone can ever be stretched.
    #[inline(always)]
    pub fn turn(&self, tree: &mut Tree, bones: &Bones, directions: Lanes) {
        // Rodrigues' formula, with the cross product standing for the axis times the sine.
        let (cos, across) = (bones.rest.dot(directions), bones.rest.cross(directions));
        let (scaled, frames) = (across * (1.0 + cos).recip(), self.frames(tree));
        let axes = std::array::from_fn(|axis| {
            let axis = frames.axes[axis];
            axis * cos + across.cross(axis) + scaled * across.dot(axis)
        });
        let (turned, is_plain) = (Frames { axes, ..frames }.matrices(), cos.cmpge(Vec4::splat(-0.9)).bitmask());
        for (lane, joint) in self.joints.iter().enumerate().take(self.count) {
            let own = &mut tree.world[joint.node].matrix3;
            if (bones.are_sound.bitmask() & is_plain) >> lane & 1 == 1 {
                *own = turned[lane];
            } else if bones.are_sound.test(lane) {
                *own = nearly_reversed(bones.rest.each()[lane], directions.each()[lane]) * *own;
            }
        }
    }
}

impl Bones {
    /// At unit length, or at rest where there is no direction.
    #[inline(always)]
    pub fn pointed(&self, toward: Lanes) -> Lanes {
        let size = toward.length();
        (toward * size.recip()).or(is_usable(size), self.rest)
    }

    #[inline(always)]
    pub fn tails(&self, directions: Lanes) -> Lanes {
        self.heads + directions * self.length
    }
}

#[cold]
fn nearly_reversed(from: Vec3A, to: Vec3A) -> Mat3A {
    Mat3A::from_quat(Quat::from_rotation_arc(from.into(), to.into()))
}
