//! The bones, in model space. All have identity rotations, and the arms rest in an A-pose.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::LazyLock;

use glam::{Vec3, vec3};

use super::{ears, head, paws, scarf, tail};

pub const SHOULDER: Vec3 = vec3(0.114, 0.752, 0.0);
pub const ARM_DIRECTION: Vec3 = vec3(FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0);
pub const UPPER_ARM_M: f32 = 0.15;
pub const ARM_M: f32 = 0.29;
pub const HIP: Vec3 = vec3(0.064, 0.48, 0.0);
pub const KNEE: Vec3 = vec3(0.073, 0.28, 0.008);
pub const ANKLE: Vec3 = vec3(0.08, 0.075, -0.005);

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub position: Vec3,
    /// The index of its counterpart on the other side, or its own.
    pub opposite: usize,
}

/// Parents come before their children.
pub static BONES: LazyLock<Vec<Bone>> = LazyLock::new(|| {
    let mut bones = vec![Bone { name: "Hips".into(), parent: None, position: vec3(0.0, 0.51, 0.0), opposite: 0 }];
    let spine = [("Spine", 0.58), ("Chest", 0.68), ("Neck", 0.81), ("Head", 0.87)];
    add_chain(&mut bones, "Hips", spine.map(|(name, y)| (name.into(), vec3(0.0, y, 0.0))));
    add_chain(&mut bones, "Hips", numbered("Tail", &tail::JOINTS));
    add_chain(&mut bones, "Chest", numbered("Scarf", &scarf::JOINTS));

    let first_left = bones.len();
    let arm = [
        ("LeftShoulder", vec3(0.03, 0.77, 0.0)),
        ("LeftUpperArm", SHOULDER),
        ("LeftLowerArm", on_arm(UPPER_ARM_M) - Vec3::Z * 0.004),
        ("LeftHand", on_arm(ARM_M)),
    ];
    let toes = vec3(ANKLE.x, 0.025, 0.07);
    let leg = [("LeftUpperLeg", HIP), ("LeftLowerLeg", KNEE), ("LeftFoot", ANKLE), ("LeftToes", toes)];
    add_chain(&mut bones, "Chest", arm.map(|(name, position)| (name.into(), position)));
    add_chain(&mut bones, "Hips", leg.map(|(name, position)| (name.into(), position)));
    add_chain(&mut bones, "Head", [("LeftEye".into(), head::CENTER + head::EYE_CENTER)]);
    add_chain(&mut bones, "Head", numbered("LeftEar", &ears::joints()));
    for digit in &paws::DIGITS {
        add_chain(&mut bones, "LeftHand", digit.bones.map(String::from).into_iter().zip(digit.joints()));
    }

    let per_side = bones.len() - first_left;
    for left in first_left..bones.len() {
        bones[left].opposite = left + per_side;
        let Bone { name, parent, position, .. } = &bones[left];
        let (name, parent) = (name.replace("Left", "Right"), parent.map(|parent| bones[parent].opposite));
        bones.push(Bone { name, parent, position: position.with_x(-position.x), opposite: left });
    }
    bones
});

/// The point on the left arm's axis at a distance from the shoulder.
pub fn on_arm(distance_m: f32) -> Vec3 {
    SHOULDER + ARM_DIRECTION * distance_m
}

pub fn index_in(bones: &[Bone], name: &str) -> usize {
    bones.iter().position(|bone| bone.name == name).expect("the skeleton has this bone")
}

/// Names a spring chain from 1. The last joint is a leaf that marks the tip.
fn numbered(stem: &str, joints: &[Vec3]) -> Vec<(String, Vec3)> {
    let name = |number: usize| if number == joints.len() { format!("{stem}Tip") } else { format!("{stem}{number}") };
    (1..).map(name).zip(joints.iter().copied()).collect()
}

fn add_chain(bones: &mut Vec<Bone>, parent: &str, chain: impl IntoIterator<Item = (String, Vec3)>) {
    let mut parent = index_in(bones, parent);
    for (name, position) in chain {
        bones.push(Bone { name, parent: Some(parent), position, opposite: bones.len() });
        parent = bones.len() - 1;
    }
}
