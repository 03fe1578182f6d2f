//! The one spring solver. Tails move in whole ticks, and a frame is drawn from the last two.

mod bind;
mod colliders;
mod free_place;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

pub use self::bind::all_colliders;
use self::colliders::{BoundCollider, Placed};
use self::free_place::{Cap, Swing};
use super::tree::Tree;

/// An anchor that goes farther than this in one tick, at scale 1, was put there and did not travel.
const TELEPORT_M: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct SpringSettings {
    /// How many times a tail may be pushed in one tick. It stops as soon as it is free. Default: 32.
    pub collision_passes: u32,
    /// Whether a tail is stopped by a collider that it would pass right through within one tick. Default: true.
    pub sweep: bool,
}

impl Default for SpringSettings {
    fn default() -> Self {
        Self { collision_passes: 32, sweep: true }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Springs {
    /// The nodes that a tick reads and no spring moves, parents first.
    anchors: Vec<usize>,
    /// The joints and the nodes under them that a tick reads, level by level.
    ticked: Vec<Vec<Step>>,
    /// The joints and all the nodes under them.
    drawn: Vec<Vec<Step>>,
    joints: Vec<Joint>,
    tails: Vec<Tail>,
    chains: Vec<Chain>,
    colliders: Vec<BoundCollider>,
    /// Each list of colliders that some chains share, where they were at the last tick.
    sets: Vec<Placed>,
    has_ticked: bool,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    node: usize,
    joint: Option<usize>,
}

impl Step {
    fn with_joint(&self) -> Option<(usize, usize)> {
        Some((self.node, self.joint?))
    }
}

/// Lengths are in bone lengths, so that they scale with the avatar.
#[derive(Clone, Copy, Debug)]
struct Joint {
    /// In the node's space.
    tail: Vec3A,
    /// How far gravity moves the tail in a tick.
    fall: Vec3A,
    /// The share of its velocity that it keeps over a tick.
    kept: f32,
    /// The share of the way back to rest that it is pulled in a tick.
    pull: f32,
    radius: f32,
    least_cos: Option<f32>,
    chain: usize,
    set: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tail {
    position: Vec3A,
    /// A tick earlier, carried along with whatever motion the chain ignores.
    previous: Vec3A,
    /// The bone's, at the tick before the last and at the last.
    directions: [Vec3A; 2],
}

#[derive(Clone, Copy, Debug)]
struct Chain {
    /// The nearest node above it that no spring moves.
    anchor: Option<usize>,
    anchor_unit_m: f32,
    center: Option<usize>,
    immobile: f32,
    /// At the tick before the last and at the last.
    world_from_anchor: [Affine3A; 2],
    world_from_center: Affine3A,
}

/// The motion since the last tick that a chain ignores, if any, and whether that was a jump.
type Carry = (Option<Affine3A>, bool);

impl Chain {
    fn carry(&self, tree: &Tree, skips_time: bool) -> Carry {
        let (before, now) = (&self.world_from_anchor[1], tree.world_from(self.anchor));
        let travel = now.translation - before.translation;
        let reach = TELEPORT_M / self.anchor_unit_m;
        if skips_time || travel.length_squared() > reach * reach * now.matrix3.x_axis.length_squared() {
            return (Some(*now * before.inverse()), true);
        }
        let centered = self.center.map(|center| tree.world[center] * self.world_from_center.inverse());
        let rest_of_travel = centered.map_or(travel, |by| now.translation - by.transform_point3a(before.translation));
        let ignored =
            (self.immobile > 0.0).then(|| Affine3A::from_translation((rest_of_travel * self.immobile).into()));
        (ignored.into_iter().chain(centered).reduce(|after, first| after * first), false)
    }
}

impl Springs {
    pub fn is_empty(&self) -> bool {
        self.joints.is_empty()
    }

    pub fn is_moving(&self) -> bool {
        let is_swinging = |tail: &Tail| !tail.directions[0].abs_diff_eq(tail.directions[1], 1e-5);
        !self.is_empty() && !self.has_ticked || self.tails.iter().any(is_swinging)
    }

    pub fn tails(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.ticked.iter().flatten().filter_map(|step| Some((step.node, self.tails[step.joint?].position.into())))
    }

    /// Puts every tail at rest in the tree's pose.
    pub fn start(&mut self, tree: &mut Tree) {
        tree.update(self.anchors.iter().copied().chain(self.ticked.iter().flatten().map(|step| step.node)));
        for (node, index) in self.ticked.iter().flatten().filter_map(Step::with_joint) {
            let along = tree.world[node].matrix3 * self.joints[index].tail;
            let position = tree.world[node].translation + along;
            self.tails[index] = Tail { position, previous: position, directions: [along.normalize_or_zero(); 2] };
        }
        for chain in &mut self.chains {
            chain.world_from_anchor = [*tree.world_from(chain.anchor); 2];
            chain.world_from_center = *tree.world_from(chain.center);
        }
        self.sets.iter_mut().for_each(|set| set.place(&self.colliders, tree));
    }

    /// Moves every tail on by one tick, to where the tree's local transforms are now.
    pub fn tick(&mut self, tree: &mut Tree, skips_time: bool, settings: &SpringSettings) {
        self.has_ticked = true;
        tree.update(self.anchors.iter().copied());
        self.sets.iter_mut().for_each(|set| set.place(&self.colliders, tree));
        let carries: Vec<_> = self.chains.iter().map(|chain| chain.carry(tree, skips_time)).collect();
        for chain in &mut self.chains {
            chain.world_from_anchor = [chain.world_from_anchor[1], *tree.world_from(chain.anchor)];
            chain.world_from_center = *tree.world_from(chain.center);
        }
        let (joints, sets, tails) = (&self.joints, &self.sets, &mut self.tails);
        let bones = swing(tree, &self.ticked, joints, sets, settings, |index, head, rest, length| {
            let (joint, tail) = (&joints[index], &mut tails[index]);
            let ((carry, is_jump), from) = (&carries[joint.chain], tail.position);
            let [position, previous] =
                [tail.position, tail.previous].map(|point| carry.map_or(point, |by| by.transform_point3a(point)));
            let along = position - head;
            let moved =
                along + (position - previous) * joint.kept + (rest * length - along) * joint.pull + joint.fall * length;
            tail.previous = position;
            joint.swing(head, rest, length, moved, Some(from).filter(|_| settings.sweep && !is_jump))
        });
        for Swung { joint, direction, swing, .. } in &bones {
            let (tail, position) = (&mut self.tails[*joint], swing.tail(*direction));
            // What was not finite, as under a scale of 0, must not be remembered.
            let previous = if tail.previous.is_finite() { tail.previous } else { position };
            *tail = Tail { position, previous, directions: [tail.directions[1], *direction] };
        }
    }

    /// Swings the joints of an up-to-date tree `share` of the way from the tick before the last to the last. Each
    /// state is carried onto where its anchor is now, and the result kept out of the colliders where they are now.
    pub fn draw(&self, tree: &mut Tree, share: f32, settings: &SpringSettings) {
        let mut sets = self.sets.clone();
        sets.iter_mut().for_each(|set| set.place(&self.colliders, tree));
        let carried = |chain: &Chain| {
            let now = tree.world_from(chain.anchor).matrix3;
            (chain.world_from_anchor.map(|then| now * then.matrix3.inverse()), chain.carry(tree, false).1)
        };
        let carries: Vec<_> = self.chains.iter().map(carried).collect();
        swing(tree, &self.drawn, &self.joints, &sets, settings, |index, head, rest, length| {
            let (joint, tail) = (&self.joints[index], &self.tails[index]);
            let (turns, is_jump) = &carries[joint.chain];
            let blended = (turns[0] * tail.directions[0]).lerp(turns[1] * tail.directions[1], share.clamp(0.0, 1.0));
            joint.swing(head, rest, length, blended, Some(tail.position).filter(|_| settings.sweep && !is_jump))
        });
    }
}

impl Joint {
    #[inline]
    fn swing(&self, head: Vec3A, rest: Vec3A, length: f32, toward: Vec3A, from: Option<Vec3A>) -> Swing {
        let limit = self.least_cos.map(|cos| Cap { axis: -rest, most_cos: -cos });
        Swing { head, length, radius: self.radius * length, wanted: toward.normalize_or(rest), limit, from }
    }
}

/// A joint in the course of one [`swing`].
struct Swung {
    node: usize,
    joint: usize,
    rest: Vec3A,
    swing: Swing,
    direction: Vec3A,
}

/// Places nodes under their parents. A joint is turned, by the least rotation, to the free place nearest to where `aim`
/// points it when given its index, its head, its direction at rest and its length. So no bone can ever be stretched.
///
/// Each stage runs over a whole level, since short loops let the processor overlap the work of several chains.
#[inline]
fn swing(
    tree: &mut Tree,
    levels: &[Vec<Step>],
    joints: &[Joint],
    sets: &[Placed],
    settings: &SpringSettings,
    mut aim: impl FnMut(usize, Vec3A, Vec3A, f32) -> Swing,
) -> Vec<Swung> {
    let mut bones = Vec::with_capacity(joints.len());
    for level in levels {
        let first = bones.len();
        for &Step { node, .. } in level {
            tree.world[node] = *tree.world_from(tree.parents[node]) * tree.local[node];
        }
        for (node, joint) in level.iter().filter_map(Step::with_joint) {
            let along = tree.world[node].matrix3 * joints[joint].tail;
            let length = along.length();
            if length.is_normal() {
                let rest = along / length;
                let swing = aim(joint, tree.world[node].translation, rest, length);
                bones.push(Swung { node, joint, rest, swing, direction: rest });
            }
        }
        for bone in &mut bones[first..] {
            bone.direction = bone.swing.free_direction(&sets[joints[bone.joint].set], settings.collision_passes);
        }
        for bone in &bones[first..] {
            let axes = &mut tree.world[bone.node].matrix3;
            *axes = turned(*axes, bone.rest, bone.direction);
        }
    }
    bones
}

/// Rodrigues' formula, with the cross product standing for the axis times the sine.
#[inline]
fn turned(axes: Mat3A, from: Vec3A, to: Vec3A) -> Mat3A {
    let (cos, across) = (from.dot(to), from.cross(to));
    if cos < -0.9 {
        return Mat3A::from_quat(Quat::from_rotation_arc(from.into(), to.into())) * axes;
    }
    let scaled = across / (1.0 + cos);
    let turn = |axis: Vec3A| axis * cos + across.cross(axis) + scaled * across.dot_into_vec(axis);
    Mat3A::from_cols(turn(axes.x_axis), turn(axes.y_axis), turn(axes.z_axis))
}
