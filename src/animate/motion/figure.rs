//! A figure that built-in motions pose: the trunk and arms by angles, and the legs by where the feet go, so that they
//! stay on the ground whatever the avatar's proportions. Lengths are in leg lengths, and angles in degrees.

use glam::{EulerRot, Mat3, Quat, Vec3};

use super::puppet::BodyPose;
use crate::avatar::{Skeleton, fit_colliders};
use crate::scene::{Bone, ColliderShape, Scene, Side};

#[derive(Clone, Copy, Debug)]
pub struct Proportions {
    thigh: f32,
    /// From the hips to the left hip joint.
    hip_joint: Vec3,
    /// From the midline to an ankle.
    pub stance: f32,
    ankle_height: f32,
    /// From under the ankle forwards to where the foot bends, or to its tip.
    ball: f32,
    /// How far from the vertical an arm must hang to clear the hips.
    pub arm_clearance: f32,
}

impl Proportions {
    pub fn of(scene: &Scene, skeleton: &Skeleton) -> Self {
        let leg = skeleton.leg_length_m();
        let [hips, hip, ankle, shoulder] =
            [Bone::Hips, Bone::LeftUpperLeg, Bone::LeftFoot, Bone::LeftUpperArm].map(|bone| skeleton.at(bone));
        let hip_joint = (hip - hips) / leg;
        let (colliders, units_m) = (fit_colliders(scene, skeleton), scene.node_units_m());
        // How far a fitted bone's flesh reaches to the left of the hips, and its radius.
        let reach = |bone: Bone| {
            let collider = colliders.iter().find(|collider| collider.name == bone.name())?;
            let ColliderShape::Capsule { start, end, radius_m, .. } = collider.shape else { return None };
            let world = skeleton.world_from_node[collider.node];
            let radius = radius_m * world.matrix3.x_axis.length() / units_m[collider.node];
            let left = |end: Vec3| world.transform_point3a(end.into()).dot(skeleton.world_from_body.x_axis) - hips.x;
            Some((if bone == Bone::LeftUpperLeg { left(start) } else { left(start).max(left(end)) } + radius, radius))
        };
        let trunk = [Bone::Hips, Bone::Spine, Bone::LeftUpperLeg].into_iter().filter_map(reach);
        let wanted =
            trunk.map(|(reach, _)| reach).fold(0.0, f32::max) + reach(Bone::LeftLowerArm).map_or(0.0, |arm| arm.1);
        let drop =
            (skeleton.length_to(Bone::LeftLowerArm) + skeleton.length_to(Bone::LeftHand)).min(shoulder.y - hip.y);
        let toes = skeleton.position(Bone::LeftToes).map(|toes| (toes.z - ankle.z) / leg);
        Self {
            thigh: (skeleton.length_to(Bone::LeftLowerLeg) / leg).clamp(0.01, 0.99),
            hip_joint,
            stance: ((ankle.x - hips.x) / leg).min(1.3 * hip_joint.x).max(0.9 * hip_joint.x),
            // Most avatars stand on y = 0; for another, it is a typical height.
            ankle_height: Some(ankle.y / leg).filter(|height| (0.02..0.45).contains(height)).unwrap_or(0.1),
            ball: toes.filter(|toes| *toes > 0.02).unwrap_or(0.2),
            arm_clearance: ((wanted - (shoulder.x - hips.x)).atan2(drop.abs()).to_degrees() + 4.0).clamp(8.0, 40.0),
        }
    }
}

/// Nods forwards, turns to the left, and tilts to the right.
pub fn turned(nod: f32, turn: f32, tilt: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, turn.to_radians(), nod.to_radians(), tilt.to_radians())
}

#[derive(Clone, Copy, Default)]
pub struct Foot {
    /// Where the ankle would be if the foot were flat, from where it is when standing on the midline.
    pub place: Vec3,
    /// Positive lifts the heel and negative the toes, rolling on the other.
    pub pitch: f32,
    pub turn: f32,
    /// From 0 to 1, how far the toes stay flat as the heel lifts.
    pub grip: f32,
}

/// Angles are those of the left arm, which the right one mirrors.
#[derive(Clone, Copy, Default)]
pub struct Arm {
    /// Forwards from hanging.
    pub swing: f32,
    /// Outwards, beyond what clears the hips.
    pub raise: f32,
    /// Outwards about its own length.
    pub twist: f32,
    pub elbow: f32,
    /// Towards the thumb.
    pub wrist: f32,
    /// 0 is a flat hand, and 1 a relaxed one.
    pub curl: f32,
}

pub struct Figure<'a> {
    size: &'a Proportions,
    pub pose: BodyPose,
}

impl<'a> Figure<'a> {
    pub fn new(size: &'a Proportions, hips_offset: Vec3, hips: Quat) -> Self {
        Self { size, pose: BodyPose { turns: [(Bone::Hips, hips)].into_iter().collect(), hips_offset } }
    }

    /// Bends the spine evenly until the shoulders have the turn `chest` and the head has `head`, both in body space.
    pub fn trunk(&mut self, chest: Quat, head: Quat) {
        let (hips, turns) = (self.pose.turns[Bone::Hips].unwrap_or_default(), &mut self.pose.turns);
        turns[Bone::Spine] = Some(hips.slerp(chest, 0.45));
        turns[Bone::Chest] = Some(hips.slerp(chest, 0.85));
        turns[Bone::UpperChest] = Some(chest);
        turns[Bone::Neck] = Some(chest.slerp(head, 0.5));
        turns[Bone::Head] = Some(head);
    }

    pub fn arm(&mut self, side: Side, arm: Arm) {
        let [x, y, z] = Vec3::AXES.map(|axis| move |degrees: f32| Quat::from_axis_angle(axis, degrees.to_radians()));
        let mut bend = |bone: Bone, turn: Quat| {
            let turn = Quat::from_xyzw(turn.x, turn.y * side.sign(), turn.z * side.sign(), turn.w);
            self.pose.turns[bone.on(side)] = Some(self.pose.turns.above(bone.on(side)).unwrap_or_default() * turn);
        };
        let lift = self.size.arm_clearance + arm.raise;
        // The collarbone takes a share of every lift, or the armpit pinches.
        let shoulder = y(-0.12 * arm.swing) * z(0.14 * (lift + 0.5 * arm.swing.max(0.0)) - 7.0);
        bend(Bone::LeftShoulder, shoulder);
        bend(Bone::LeftUpperArm, shoulder.inverse() * x(-arm.swing) * z(lift - 90.0) * x(-arm.twist));
        bend(Bone::LeftLowerArm, y(-arm.elbow));
        bend(Bone::LeftHand, y(-arm.wrist) * z(-6.0 * arm.curl));
        let [thumb, fingers @ ..] = Bone::fingers(Side::Left);
        thumb.into_iter().for_each(|bone| bend(bone, y(9.0 * arm.curl) * x(8.0 * arm.curl)));
        for (finger, from_index) in fingers.into_iter().zip([0.0, 1.0, 2.0, 3.0]) {
            let spread = (1.0 - arm.curl) * 6.0 * (from_index - 1.3);
            for (bone, (degrees, spread)) in finger.into_iter().zip([(12.0, spread), (22.0, 0.0), (12.0, 0.0)]) {
                bend(bone, y(spread) * z(-arm.curl * (degrees + 4.0 * from_index)));
            }
        }
    }

    pub fn leg(&mut self, side: Side, foot: Foot) {
        /// From under the ankle back to the heel.
        const HEEL: f32 = 0.06;
        /// Feet point a little outwards.
        const SPLAY: f32 = 5.0;
        let Proportions { thigh, hip_joint, ankle_height, ball, .. } = *self.size;
        let facing = turned(0.0, foot.turn + SPLAY * side.sign(), 0.0);
        let (pitch, pivot) =
            (turned(foot.pitch, 0.0, 0.0), Vec3::new(0.0, -ankle_height, if foot.pitch > 0.0 { ball } else { -HEEL }));
        let ankle = hip_joint.with_x(0.0) + Vec3::NEG_Y + foot.place + facing * (pivot - pitch * pivot);
        let hips = self.pose.turns[Bone::Hips].unwrap_or_default();
        let hip = self.pose.hips_offset + hips * hip_joint.with_x(hip_joint.x * side.sign());

        let (up, shin) = ((hip - ankle).normalize_or(Vec3::Y), 1.0 - thigh);
        let reach = hip.distance(ankle).clamp(1e-3, 1.0);
        let left = up.cross(facing * Vec3::Z).normalize_or(Vec3::X);
        let straight = Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up)));
        // The law of cosines, at the hip and at the ankle.
        let corner = |near: f32, far: f32| {
            ((near * near + reach * reach - far * far) / (2.0 * near * reach)).clamp(-1.0, 1.0).acos()
        };
        let turns = &mut self.pose.turns;
        turns[Bone::LeftUpperLeg.on(side)] = Some(straight * Quat::from_rotation_x(-corner(thigh, shin)));
        turns[Bone::LeftLowerLeg.on(side)] = Some(straight * Quat::from_rotation_x(corner(shin, thigh)));
        turns[Bone::LeftFoot.on(side)] = Some(facing * pitch);
        turns[Bone::LeftToes.on(side)] = Some(facing * turned(foot.pitch - foot.grip * foot.pitch.max(0.0), 0.0, 0.0));
    }
}
