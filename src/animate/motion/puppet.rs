//! Retargeting: a pose that belongs to no skeleton is read off one humanoid and put on another.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use super::Acting;
use super::clip::Playback;
use crate::animate::tree::Tree;
use crate::avatar::Skeleton;
use crate::scene::{Bone, Clip, FaceDrivers, PerBone, Scene, Side, Transform};

/// In body space, so it depends on neither a skeleton's rest pose nor its bones' axes.
#[derive(Clone, Debug, Default)]
pub struct BodyPose {
    /// Each bone's turn from a T-pose. One with none goes with its parent.
    pub turns: PerBone<Quat>,
    /// From where the hips are when standing, in leg lengths.
    pub hips_offset: Vec3,
}

/// A humanoid with a clip, whose poses are read.
#[derive(Clone, Debug)]
pub struct Performer {
    pub playback: Playback,
    skeleton: Skeleton,
    tree: Tree,
    drivers: FaceDrivers,
}

impl Performer {
    pub fn new(scene: &Scene, mut skeleton: Skeleton, clip: &Clip) -> Self {
        // Eyes that the clip leaves alone are the avatar's own to move.
        for bone in [Bone::Root, Bone::LeftEye, Bone::RightEye, Bone::Jaw] {
            skeleton.nodes[bone].take_if(|node| bone == Bone::Root || clip.tracks.iter().all(|own| own.node != *node));
        }
        Self {
            playback: Playback::new(scene, clip),
            skeleton,
            tree: Tree::new(scene),
            drivers: scene.face_drivers.clone(),
        }
    }

    fn tree_at(&self, time_s: f64) -> Tree {
        let mut tree = self.tree.clone();
        self.playback.move_nodes(time_s, &mut tree.local);
        tree.update(0..tree.local.len());
        tree
    }

    pub fn body_pose(&self, time_s: f64) -> BodyPose {
        let (Skeleton { nodes, world_from_node: rest, world_from_body, into_t_pose }, tree) =
            (&self.skeleton, self.tree_at(time_s));
        let body_from_world = world_from_body.transpose();
        let turn = |(bone, node): (Bone, usize)| {
            let moved = body_from_world * tree.world[node].matrix3 * rest[node].matrix3.inverse() * *world_from_body;
            let from_rest = Transform::Matrix(Affine3A { matrix3: moved, translation: Vec3A::ZERO }).parts().1;
            (bone, from_rest * into_t_pose[bone].unwrap_or_default().inverse())
        };
        let hips = Vec3::from(body_from_world * tree.world_from(nodes[Bone::Hips]).translation);
        let hips_offset = (hips - self.skeleton.standing_hips()) / self.skeleton.leg_length_m();
        let mut turns: PerBone<Quat> = nodes.iter().map(turn).collect();
        // A finger that the performer lacks curls with the one beside it, or it would stick out of a fist.
        for [_, fingers @ ..] in Side::BOTH.map(Bone::fingers) {
            for [beside, own] in fingers.array_windows() {
                own.iter().zip(beside).for_each(|(&bone, &beside)| turns[bone] = turns[bone].or(turns[beside]));
            }
        }
        BodyPose { turns, hips_offset }
    }

    pub fn act(&self, time_s: f64) -> Acting<'_> {
        let local = self.tree_at(time_s).local;
        let weights = self.drivers.expressions.iter();
        Acting {
            expressions: weights.map(|(name, node)| (name.as_str(), local[*node].translation.x)).collect(),
            gaze: self.drivers.gaze.map(|node| local[node].transform_vector3(Vec3::Z)),
            is_shut: false,
        }
    }
}

/// Each limb's place in its parent.
type Places = Arc<[Affine3A]>;

/// A humanoid that takes the poses of one motion.
#[derive(Debug)]
pub struct Puppet {
    /// By their times. A crowd's copies of one avatar all ask for the same ones.
    recent: Mutex<VecDeque<(f64, Places)>>,
    /// Parents first.
    limbs: Vec<Limb>,
    /// The nodes between the bones, and their places at rest.
    links: Vec<(usize, Affine3A)>,
    world_from_body: Mat3A,
    standing_hips: Vec3,
    leg_length_m: f32,
}

#[derive(Clone, Debug)]
struct Limb {
    bone: Bone,
    node: usize,
    into_t_pose: Quat,
    world_from_rest: Affine3A,
    /// The bone that its node hangs from, which in a Rigify skeleton need not be the one that it follows.
    carrier: Option<Bone>,
    parent_from_world: Affine3A,
}

impl Puppet {
    pub fn new(scene: &Scene, skeleton: &Skeleton) -> Self {
        let rest = |node: Option<usize>| node.map_or(Affine3A::IDENTITY, |node| skeleton.world_from_node[node]);
        let bones = || skeleton.nodes.iter().filter(|(bone, _)| *bone != Bone::Root);
        let bone_of = |node: usize| bones().find(|(_, own)| *own == node).map(|(bone, _)| bone);
        let limb = |(bone, node): (Bone, usize)| Limb {
            bone,
            node,
            into_t_pose: skeleton.into_t_pose[bone].unwrap_or_default(),
            world_from_rest: rest(Some(node)),
            carrier: scene.lineage(node).skip(1).find_map(bone_of),
            parent_from_world: rest(scene.nodes[node].parent).inverse(),
        };
        let links = Tree::new(scene).with_ancestors(bones().map(|(_, node)| node)).into_iter();
        Self {
            recent: Mutex::default(),
            limbs: bones().map(limb).collect(),
            links: (links.filter(|&node| bone_of(node).is_none()))
                .map(|node| (node, rest(scene.nodes[node].parent).inverse() * rest(Some(node))))
                .collect(),
            world_from_body: skeleton.world_from_body,
            standing_hips: skeleton.standing_hips(),
            leg_length_m: skeleton.leg_length_m(),
        }
    }

    /// `pose` gives the motion's at `time_s`.
    pub fn take(&self, time_s: f64, pose: impl FnOnce() -> BodyPose, local: &mut [Affine3A]) {
        /// A map's avatars run through half a second of ticks one after another.
        const REMEMBERED: usize = 40;
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent().iter().find(|own| own.0 == time_s).map(|own| own.1.clone());
        let places = known.unwrap_or_else(|| {
            let (places, mut recent) = (self.places(&pose()), recent());
            if recent.iter().all(|own| own.0 != time_s) {
                recent.truncate(REMEMBERED - 1);
                recent.push_front((time_s, places.clone()));
            }
            places
        });
        self.links.iter().for_each(|&(node, rest)| local[node] = rest);
        self.limbs.iter().zip(&*places).for_each(|(limb, &place)| local[limb.node] = place);
    }

    fn places(&self, pose: &BodyPose) -> Places {
        // The rigid motion that carries each bone from rest into the pose.
        let mut motions = PerBone::<Affine3A>::default();
        for Limb { bone, into_t_pose, world_from_rest, .. } in &self.limbs {
            let (above, head) = (motions.above(*bone), world_from_rest.translation);
            let in_world = |turn: Quat| {
                self.world_from_body * Mat3A::from_quat(turn * *into_t_pose) * self.world_from_body.transpose()
            };
            let matrix3 = pose.turns[*bone].map_or(above.unwrap_or_default().matrix3, in_world);
            let hips = || self.world_from_body * Vec3A::from(self.standing_hips + pose.hips_offset * self.leg_length_m);
            let moved_head = above.map_or_else(hips, |above| above.transform_point3a(head));
            motions[*bone] = Some(Affine3A { matrix3, translation: moved_head - matrix3 * head });
        }
        let place = |limb: &Limb| {
            let [carried, own] =
                [limb.carrier, Some(limb.bone)].map(|bone| bone.and_then(|bone| motions[bone]).unwrap_or_default());
            limb.parent_from_world * carried.inverse() * own * limb.world_from_rest
        };
        self.limbs.iter().map(place).collect()
    }
}
