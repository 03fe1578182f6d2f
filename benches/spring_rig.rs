//! 32 chains of 8 joints, each tested against 4 spheres and 4 capsules, on a root that sways and turns.

use glam::{Affine3A, Quat, Vec3};
use palletview::animate::{Animator, Motion, Surroundings};
use palletview::{Input, OpenOptions};
use serde_json::{Value, json};

pub const CHAINS: usize = 32;
pub const JOINTS: usize = 8;

fn rig() -> Value {
    let (mut nodes, mut springs) = (vec![json!({})], Vec::new());
    for chain in 0..CHAINS {
        let (z, x) = (std::f32::consts::TAU * chain as f32 / CHAINS as f32).sin_cos();
        let joint =
            |node| json!({ "node": node, "hitRadius": 0.02, "stiffness": 0.75, "dragForce": 0.4, "gravityPower": 0.2 });
        springs.push(
            json!({ "joints": Vec::from_iter((nodes.len()..=nodes.len() + JOINTS).map(joint)), "colliderGroups": [0] }),
        );
        for level in 0..=JOINTS {
            let translation = if level == 0 { [0.11 * x, 1.6, 0.11 * z] } else { [0.005 * x, -0.06, 0.005 * z] };
            nodes.push(json!({ "translation": translation, "children": Vec::from_iter((level < JOINTS).then_some(nodes.len() + 1)) }));
        }
    }
    nodes[0]["children"] = (0..CHAINS).map(|chain| 1 + chain * (JOINTS + 1)).collect();
    let spheres =
        [([0.0, 1.55, 0.0], 0.09), ([0.0, 1.3, 0.0], 0.11), ([0.0, 1.3, 0.08], 0.07), ([0.0, 1.12, 0.0], 0.12)];
    let mut shapes =
        Vec::from(spheres.map(|(offset, radius)| json!({ "sphere": { "offset": offset, "radius": radius } })));
    for side in [-1.0, 1.0] {
        let arm = [[0.05 * side, 1.4, 0.0], [0.2 * side, 1.38, 0.0], [0.25 * side, 1.1, 0.0]];
        shapes.extend(
            arm.windows(2).map(|ends| json!({ "capsule": { "offset": ends[0], "tail": ends[1], "radius": 0.05 } })),
        );
    }
    json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "extensions": { "VRMC_springBone": {
            "colliders": Vec::from_iter(shapes.iter().map(|shape| json!({ "node": 0, "shape": shape }))),
            "colliderGroups": [{ "colliders": Vec::from_iter(0..shapes.len()) }],
            "springs": springs,
        } },
    })
}

pub fn animator() -> Animator {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rig.gltf");
    std::fs::write(&path, rig().to_string()).unwrap();
    let scene = Input::one(&path, &OpenOptions::default()).unwrap().load().unwrap().scene;
    Animator::new(&scene, Motion::default(), 0).unwrap()
}

pub fn sway(animator: &mut Animator, step_s: f64) {
    let t = animator.time_s() as f32;
    let place = Vec3::new(0.3 * (3.0 * t).sin(), 0.05 * (7.0 * t).sin(), 0.0);
    let world_from_root = Affine3A::from_rotation_translation(Quat::from_rotation_y(0.8 * (2.0 * t).sin()), place);
    animator.advance(step_s, Surroundings { world_from_root, ..Surroundings::default() });
}
