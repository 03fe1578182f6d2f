//! Colliders fitted to the vertices that each bone of the body moves.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::Skeleton;
use crate::scene::{Bone, Collider, ColliderShape, Scene, Side};

pub const FITTED_BONES: [Bone; 18] = {
    use Bone::*;
    [
        Head,
        Neck,
        UpperChest,
        Chest,
        Spine,
        Hips,
        LeftUpperArm,
        LeftLowerArm,
        LeftHand,
        RightUpperArm,
        RightLowerArm,
        RightHand,
        LeftUpperLeg,
        LeftLowerLeg,
        LeftFoot,
        RightUpperLeg,
        RightLowerLeg,
        RightFoot,
    ]
};

/// A capsule for each of [`FITTED_BONES`] that the humanoid has, named after its bone. What swings, what is worn only
/// in some role and what is not drawn count for nothing.
pub fn fit_colliders(scene: &Scene, skeleton: &Skeleton) -> Vec<Collider> {
    let flesh = flesh(scene, skeleton);
    let units_m = scene.node_units_m();
    let fit = |(bone, points): (Bone, Vec<Vec3A>)| {
        let node = skeleton.nodes[bone]?;
        let world_from_node = skeleton.world_from_node[node];
        let (ends, radius) = capsule(skeleton, bone, points)?;
        let [start, end] = ends.map(|end| world_from_node.inverse().transform_point3a(end).into());
        let scale = world_from_node.matrix3.determinant().abs().cbrt() / units_m[node];
        let shape = ColliderShape::Capsule { start, end, radius_m: radius / scale, keeps_inside: false };
        Some(Collider { name: bone.name().to_owned(), node, shape, place: None })
    };
    FITTED_BONES.into_iter().zip(flesh).filter_map(fit).collect()
}

/// For each of [`FITTED_BONES`], the vertices that follow it most, where they are at rest.
fn flesh(scene: &Scene, skeleton: &Skeleton) -> Vec<Vec<Vec3A>> {
    let mut owners: Vec<Option<usize>> = vec![None; scene.nodes.len()];
    let mut swings = vec![false; scene.nodes.len()];
    scene.springs.iter().flat_map(|chain| &chain.joints).for_each(|joint| swings[joint.node] = true);
    for (slot, bone) in FITTED_BONES.into_iter().enumerate() {
        skeleton.nodes[bone].into_iter().for_each(|node| owners[node] = Some(slot));
    }
    for (index, node) in scene.nodes.iter().enumerate().filter(|(index, _)| !swings[*index]) {
        owners[index] = owners[index].or(node.parent.and_then(|parent| owners[parent]));
    }
    let mut flesh = vec![Vec::new(); FITTED_BONES.len()];
    for (node, mesh) in scene.meshes().filter(|(node, mesh)| !mesh.is_disabled && scene.nodes[*node].role.is_none()) {
        let own = (node, mesh.instances.iter().flat_map(|all| all.first()).next().copied().unwrap_or_default());
        for geometry in mesh.parts.iter().map(|part| &part.geometry) {
            for (vertex, &position) in geometry.positions.iter().enumerate() {
                let heaviest = geometry.weights(vertex).max_by(|a, b| a.1.total_cmp(&b.1)).zip(mesh.skin.as_ref());
                let (joint, joint_from_mesh): (usize, Affine3A) =
                    heaviest.map_or(own, |((joint, _), skin)| (skin.joints[joint], skin.joint_from_mesh[joint]));
                if let Some(owner) = owners[joint] {
                    let in_joint = joint_from_mesh.transform_point3a(position.into());
                    flesh[owner].push(skeleton.world_from_node[joint].transform_point3a(in_joint));
                }
            }
        }
    }
    flesh
}

/// The ends and the radius, in the world, of the capsule that fills the box around nearly all of `points`.
fn capsule(skeleton: &Skeleton, bone: Bone, points: Vec<Vec3A>) -> Option<([Vec3A; 2], f32)> {
    let place = |bone: Bone| skeleton.nodes[bone].map(|node| skeleton.world_from_node[node].translation);
    let (head, next) = (place(bone)?, next_in_limb(bone).and_then(place));
    let axes = match next.and_then(|next| (next - head).try_normalize()) {
        Some(along) => Mat3A::from_cols(along, along.any_orthonormal_pair().0, along.any_orthonormal_pair().1),
        None => skeleton.world_from_body,
    };
    if points.len() < 4 {
        let radius = skeleton.leg_length_m() * TYPICAL_RADII.iter().find(|(own, _)| *own == bone.on(Side::Left))?.1;
        let middle = if bone == Bone::Head { head + axes.y_axis * radius } else { head };
        return Some(([middle, next.unwrap_or(middle)], radius));
    }
    let [low, high] = [0.03, 0.97].map(|share| {
        Vec3::from(std::array::from_fn(|axis| {
            let mut along: Vec<f32> = points.iter().map(|point| (point - head).dot(axes.col(axis))).collect();
            let rank = (share * (along.len() - 1) as f32).round() as usize;
            *along.select_nth_unstable_by(rank, f32::total_cmp).1
        }))
    });
    let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
    let (ends, radius) = match next {
        // A limb's capsule runs from joint to joint, so that no gap opens when it bends.
        Some(next) => ([middle.with_x(0.0), middle.with_x(next.distance(head))], half.y.midpoint(half.z)),
        None => {
            let is_trunk = matches!(bone, Bone::Hips | Bone::Spine | Bone::Chest | Bone::UpperChest);
            // The trunk's bones own thin slices, whose capsules must still reach the front and the back.
            let longest = if is_trunk { 0 } else { half.max_position() };
            let radius = if is_trunk { half.z.min(half.x) } else { (half.element_sum() - half[longest]) / 2.0 };
            let reach = Vec3::AXES[longest] * (half[longest] - radius);
            ([middle - reach, middle + reach], radius)
        }
    };
    Some((ends.map(|end| head + axes * Vec3A::from(end)), radius)).filter(|_| radius.is_normal())
}

/// In leg lengths, for a bone that moves no vertices.
const TYPICAL_RADII: [(Bone, f32); 8] = [
    (Bone::Head, 0.11),
    (Bone::Chest, 0.13),
    (Bone::Spine, 0.12),
    (Bone::Hips, 0.13),
    (Bone::LeftUpperArm, 0.05),
    (Bone::LeftLowerArm, 0.04),
    (Bone::LeftUpperLeg, 0.08),
    (Bone::LeftLowerLeg, 0.06),
];

fn next_in_limb(bone: Bone) -> Option<Bone> {
    let ends = [Bone::LeftLowerArm, Bone::LeftHand, Bone::LeftLowerLeg, Bone::LeftFoot];
    Side::BOTH.into_iter().flat_map(|side| ends.map(|end| end.on(side))).find(|end| end.parent() == Some(bone))
}
