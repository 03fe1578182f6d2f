//! A humanoid at rest, and how that differs from a T-pose.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use crate::scene::{Bone, PerBone, Scene, Side};

/// Body space is the same for every humanoid: it stands on +Y and faces +Z, with its left along +X.
#[derive(Clone, Debug)]
pub struct Skeleton {
    pub nodes: PerBone<usize>,
    /// For each node of the scene: as its skin was bound, which a stored frame of some clip is not.
    pub world_from_node: Vec<Affine3A>,
    /// A rotation, or a reflection for an avatar that is mirrored.
    pub world_from_body: Mat3A,
    /// In body space, the turn that takes each bone from rest into a T-pose with the palms down.
    pub into_t_pose: PerBone<Quat>,
}

impl Skeleton {
    /// `None` unless the scene's rig has every essential bone, in places that span a body.
    pub fn of(scene: &Scene) -> Option<Self> {
        let rig = scene.rig.as_ref().filter(|rig| rig.bones.missing(Bone::is_essential).is_empty())?;
        let (nodes, stored) = (rig.bones, scene.world_from_nodes());
        let bound = if rig.is_vrm { None } else { bind_pose(scene, &nodes, &stored) };
        let world_from_node = bound.unwrap_or(stored);
        let is_sound = |(_, node): (Bone, usize)| world_from_node[node].inverse().is_finite();
        if !nodes.iter().all(is_sound) {
            return None;
        }
        let world_from_body = facing(&nodes, &world_from_node)?;
        let mut skeleton = Self { nodes, world_from_node, world_from_body, into_t_pose: PerBone::default() };
        skeleton.into_t_pose = skeleton.turns_into_t_pose();
        (skeleton.leg_length_m() > 0.0).then_some(skeleton)
    }

    /// Where a bone is at rest, in body space.
    pub fn position(&self, bone: Bone) -> Option<Vec3> {
        Some((self.world_from_body.transpose() * self.world_from_node[self.nodes[bone]?].translation).into())
    }

    /// Where an essential bone is at rest, in body space.
    pub fn at(&self, bone: Bone) -> Vec3 {
        self.position(bone).unwrap_or_default()
    }

    /// The length of the bone that ends at an essential one.
    pub fn length_to(&self, bone: Bone) -> f32 {
        bone.ancestors().find_map(|above| self.position(above)).map_or(0.0, |above| above.distance(self.at(bone)))
    }

    /// From the hip to the ankle.
    pub fn leg_length_m(&self) -> f32 {
        self.length_to(Bone::LeftLowerLeg) + self.length_to(Bone::LeftFoot)
    }

    /// Where the hips are when the legs are straight and the feet are at the height that they have at rest.
    pub fn standing_hips(&self) -> Vec3 {
        let drop = self.at(Bone::LeftUpperLeg).y - self.at(Bone::LeftFoot).y;
        self.at(Bone::Hips) + Vec3::Y * (self.leg_length_m() - drop)
    }

    fn turns_into_t_pose(&self) -> PerBone<Quat> {
        let mut turns: PerBone<Quat> = self.nodes.iter().map(|(bone, _)| (bone, Quat::IDENTITY)).collect();
        for side in Side::BOTH {
            let outwards = Vec3::X * side.sign();
            // The least turn that points a bone the right way, after its parent's.
            let mut aim = |bone: Bone, toward: Option<Bone>, wanted: Vec3| {
                let Some(from) = self.position(bone) else { return };
                let inherited = turns.above(bone).unwrap_or_default();
                let along = toward.and_then(|toward| (self.position(toward)? - from).try_normalize());
                let own = along.map_or(Quat::IDENTITY, |along| Quat::from_rotation_arc(inherited * along, wanted));
                turns[bone] = Some(own * inherited);
            };
            let on = |bone: Bone| bone.on(side);
            let [thumb, index, middle, ring, little] = Bone::fingers(side);
            // The feet stay as they are, flat on the ground.
            aim(on(Bone::LeftUpperLeg), Some(on(Bone::LeftLowerLeg)), Vec3::NEG_Y);
            aim(on(Bone::LeftLowerLeg), Some(on(Bone::LeftFoot)), Vec3::NEG_Y);
            aim(on(Bone::LeftUpperArm), Some(on(Bone::LeftLowerArm)), outwards);
            aim(on(Bone::LeftLowerArm), Some(on(Bone::LeftHand)), outwards);
            aim(on(Bone::LeftHand), Some(middle[0]), outwards);
            thumb.into_iter().for_each(|bone| aim(bone, None, outwards));
            for finger in [index, middle, ring, little] {
                (0..3).for_each(|joint| aim(finger[joint], finger.get(joint + 1).copied(), outwards));
            }
        }
        turns
    }
}

/// The body's axes, from its head, feet and limbs. They are taken as the world's own where they nearly are.
fn facing(nodes: &PerBone<usize>, world: &[Affine3A]) -> Option<Mat3A> {
    let at = |bone: Bone| nodes[bone].map(|node| world[node].translation);
    let squared_up = |axis: Vec3A, within_cos: f32| {
        let nearest = Vec3A::AXES[axis.abs().max_position()] * axis.signum();
        if nearest.dot(axis) > within_cos { nearest } else { axis }
    };
    let up = squared_up((at(Bone::Head)? - at(Bone::LeftFoot)?.midpoint(at(Bone::RightFoot)?)).try_normalize()?, 0.94);
    let across =
        at(Bone::LeftUpperLeg)? - at(Bone::RightUpperLeg)? + at(Bone::LeftUpperArm)? - at(Bone::RightUpperArm)?;
    let left = squared_up(across.reject_from_normalized(up).try_normalize()?, 0.996);
    let left = left.reject_from_normalized(up).normalize();
    Some(Mat3A::from_cols(left, up, left.cross(up) * world[nodes[Bone::Hips]?].matrix3.determinant().signum()))
}

/// Where the nodes were when the skin was bound, standing where they now stand; or `None` if that is the stored pose,
/// or if the bind matrices describe some other skeleton.
fn bind_pose(scene: &Scene, nodes: &PerBone<usize>, stored: &[Affine3A]) -> Option<Vec<Affine3A>> {
    let skins = scene.meshes().filter_map(|(_, mesh)| mesh.skin.as_ref());
    let skin = skins.max_by_key(|skin| nodes.iter().filter(|(_, node)| skin.joints.contains(node)).count())?;
    let mut joint_from_mesh = vec![None; stored.len()];
    skin.joints.iter().zip(&*skin.joint_from_mesh).rev().for_each(|(&node, bind)| joint_from_mesh[node] = Some(*bind));
    let bound = nodes.iter().filter(|(bone, _)| *bone != Bone::Root);
    let bound: Vec<_> = bound.filter_map(|(_, node)| Some((node, stored[node] * joint_from_mesh[node]?))).collect();
    let &(top, world_from_mesh) = bound.first()?;
    let scale = world_from_mesh.matrix3.determinant().abs().cbrt();
    if bound.iter().all(|(_, own)| own.matrix3.abs_diff_eq(world_from_mesh.matrix3, 0.02 * scale)) {
        return None;
    }
    // The mesh's axes lay along the armature's; whatever else turns them now is the pose of the hips.
    let armature = scene.lineage(top).find(|&node| joint_from_mesh[node].is_none());
    let world_from_armature = armature.map_or(Mat3A::IDENTITY, |node| stored[node].matrix3);
    let armature_from_mesh = world_from_armature.inverse() * world_from_mesh.matrix3;
    let [x, y, z] = [0, 1, 2].map(|axis| armature_from_mesh.col(axis));
    let [x, y, z] = [x, y, z].map(|axis| Vec3A::AXES[axis.abs().max_position()] * axis.signum() * axis.length());
    let world_from_mesh = Affine3A { matrix3: world_from_armature * Mat3A::from_cols(x, y, z), ..world_from_mesh };

    let (mut world, mut is_moved) = (stored.to_vec(), vec![false; stored.len()]);
    for (index, node) in scene.nodes.iter().enumerate() {
        let carried =
            node.parent.filter(|&parent| is_moved[parent]).map(|parent| world[parent] * node.transform.matrix());
        if let Some(place) = joint_from_mesh[index].map(|bind| world_from_mesh * bind.inverse()).or(carried) {
            (world[index], is_moved[index]) = (place, true);
        }
    }
    let keeps_length = |(bone, node): (Bone, usize)| {
        let above = nodes.above(bone).filter(|_| bone != Bone::Hips && bone.is_essential()).unwrap_or(node);
        let [bound, now] = [&world[..], stored].map(|all| all[node].translation.distance(all[above].translation));
        (bound - now).abs() <= 0.05 * now
    };
    if !nodes.iter().all(keeps_length) {
        return None;
    }
    let (hips, feet) = (nodes[Bone::Hips]?, [nodes[Bone::LeftFoot]?, nodes[Bone::RightFoot]?]);
    let base =
        |all: &[Affine3A]| all[hips].translation.with_y(all[feet[0]].translation.y.min(all[feet[1]].translation.y));
    let shift = base(stored) - base(&world);
    world.iter_mut().zip(is_moved).filter(|(_, is_moved)| *is_moved).for_each(|(place, _)| place.translation += shift);
    Some(world)
}
