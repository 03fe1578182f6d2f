//! The one spring solver. Tails move in whole ticks, and a frame is drawn from the last two.

mod bind;
mod colliders;
mod free_place;
mod lanes;
mod quartet;

use std::ops::Range;

use glam::{Affine3A, Vec3};

pub use self::bind::all_colliders;
use self::colliders::{BoundCollider, Placed};
use self::free_place::Settler;
use self::lanes::Lanes;
use self::quartet::{Aim, Bones, Quartet, Tails};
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
    levels: Vec<Level>,
    quartets: Vec<Quartet>,
    /// Each quartet's.
    tails: Vec<Tails>,
    chains: Vec<Chain>,
    colliders: Vec<BoundCollider>,
    /// Each list of colliders that some chains share, where they were at the last tick.
    sets: Vec<Placed>,
    has_ticked: bool,
}

/// The nodes that hang equally far below where their chains start.
#[derive(Clone, Debug)]
struct Level {
    nodes: Vec<usize>,
    /// How many of those a tick reads. They come first.
    ticked: usize,
    quartets: Range<usize>,
}

/// How chains follow the body. Those that follow it alike share one.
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
        self.quartets.is_empty()
    }

    /// Each joint's node, and its lane of what `read` picks from the tails.
    fn each(&self, read: impl Fn(&Tails) -> Lanes) -> impl Iterator<Item = (usize, Vec3)> {
        self.quartets.iter().zip(&self.tails).flat_map(move |(quartet, tails)| {
            quartet.joints[..quartet.count].iter().zip(read(tails).each()).map(|(joint, own)| (joint.node, own.into()))
        })
    }

    pub fn is_moving(&self) -> bool {
        let mut swings = self.each(|tails| tails.directions[1] - tails.directions[0]);
        !self.is_empty() && !self.has_ticked || swings.any(|(_, by)| !by.abs_diff_eq(Vec3::ZERO, 1e-5))
    }

    pub fn tails(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.each(|tails| tails.position)
    }

    /// Puts every tail at rest in the tree's pose.
    pub fn start(&mut self, tree: &mut Tree) {
        tree.update(self.anchors.iter().chain(self.levels.iter().flat_map(|own| &own.nodes[..own.ticked])).copied());
        for (quartet, tails) in self.quartets.iter().zip(&mut self.tails) {
            let bones = quartet.bones(tree);
            let rest = bones.rest.or(bones.are_sound, Lanes::default());
            *tails = Tails { position: bones.tails(rest), previous: bones.tails(rest), directions: [rest; 2] };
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
        let (is_carried, mut all) = (carries.iter().any(|own| own.0.is_some()), std::mem::take(&mut self.tails));
        let swung = self.swing(tree, false, &self.sets, settings, |index, bones| {
            let (quartet, tails) = (&self.quartets[index], &mut all[index]);
            let carry = |lane: usize| &carries[quartet.joints[lane].chain];
            let carried = |points: Lanes| {
                let each = points.each();
                Lanes::of(|lane| carry(lane).0.map_or(each[lane], |by| by.transform_point3a(each[lane])))
            };
            let (position, previous) = if is_carried {
                (carried(tails.position), carried(tails.previous))
            } else {
                (tails.position, tails.previous)
            };
            let sweeps = std::array::from_fn(|lane| settings.sweep && !(is_carried && carry(lane).1));
            tails.previous = position;
            Aim { wanted: bones.pointed(quartet.step(bones, position, previous)), from: tails.position, sweeps }
        });
        for (tails, (bones, directions)) in all.iter_mut().zip(&swung) {
            let now = bones.tails(*directions).or(bones.are_sound, tails.previous);
            *tails = Tails {
                position: now,
                // What was not finite, as under a scale of 0, must not be remembered.
                previous: tails.previous.or(tails.previous.is_finite(), now),
                directions: [tails.directions[1], directions.or(bones.are_sound, tails.directions[1])],
            };
        }
        self.tails = all;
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
        self.swing(tree, true, &sets, settings, |index, bones| {
            let (quartet, tails) = (&self.quartets[index], &self.tails[index]);
            let (carry, [before, last]) =
                (|lane: usize| &carries[quartet.joints[lane].chain], tails.directions.map(Lanes::each));
            let blended = |lane: usize| {
                let turns = &carry(lane).0;
                (turns[0] * before[lane]).lerp(turns[1] * last[lane], share.clamp(0.0, 1.0))
            };
            let sweeps = std::array::from_fn(|lane| settings.sweep && !carry(lane).1);
            Aim { wanted: bones.pointed(Lanes::of(blended)), from: tails.position, sweeps }
        });
    }

    /// Places nodes under their parents: all of them, or just those that a tick reads. Each quartet is turned to the free
    /// places nearest to where `aim` points it, given its index and its bones. Gives the bones and their new directions.
    ///
    /// Each stage runs over a whole level, since short loops let the processor overlap the work of several chains.
    #[inline(always)]
    fn swing(
        &self,
        tree: &mut Tree,
        places_all: bool,
        sets: &[Placed],
        settings: &SpringSettings,
        mut aim: impl FnMut(usize, &Bones) -> Aim,
    ) -> Vec<(Bones, Lanes)> {
        let widest = 4 * self.levels.iter().map(|level| level.quartets.len()).max().unwrap_or(0);
        let (mut settler, mut directions) =
            (Settler::new(settings.collision_passes, widest), Vec::with_capacity(widest));
        let mut swung = Vec::with_capacity(self.quartets.len());
        for Level { nodes, ticked, quartets: indices } in &self.levels {
            tree.update(nodes[..if places_all { nodes.len() } else { *ticked }].iter().copied());
            let quartets = &self.quartets[indices.clone()];
            for quartet in quartets {
                swung.push((quartet.bones(tree), Lanes::default()));
            }
            directions.clear();
            for (index, quartet) in indices.clone().zip(quartets) {
                let ((bones, _), first) = (&swung[index], directions.len());
                let place = |lane, swing| settler.add(first + lane, swing);
                directions.extend(quartet.directions(bones, &aim(index, bones), sets, place));
            }
            settler.settle(&mut directions);
            for ((quartet, (bones, found)), four) in
                quartets.iter().zip(&mut swung[indices.start..]).zip(directions.as_chunks::<4>().0)
            {
                *found = Lanes::of(|lane| four[lane]);
                quartet.turn(tree, bones, *found);
            }
        }
        swung
    }
}
