//! Spring bones: the clock, scale, VRM's conversion, and the settings of a chain.

use glam::{Affine3A, Quat, Vec3};
use palletview::animate::{Animator, Motion, Pose, Surroundings, TICK_S};
use palletview::scene::{Bone, ColliderShape, Scene};
use serde_json::{Value, json};

use crate::humanoid::{Humanoid, load, node_of, position, still};
use crate::model::{Model, merged};

/// `Root`, and under it `Tail0` to `Tail4`, 10 cm apart along −Z from a height of 1 m.
pub fn tail() -> Model {
    let mut model = Model::default();
    model.push("nodes", json!({ "name": "Root" }));
    model.add_chain(0, "Tail", Vec3::Y, Vec3::NEG_Z * 0.1, 4);
    model
}

/// [`tail`] as a `dh.springBone` with these settings, beside these colliders, all of which it lists.
pub fn sprung(settings: Value, colliders: &[Value]) -> Scene {
    let names: Vec<_> = (0..colliders.len()).map(|index| format!("Collider{index}")).collect();
    let collider = |(own, name): (&Value, _)| {
        merged(json!({ "$type": "dh.springCollider", "name": name, "target": "Root" }), own.clone())
    };
    let spring = merged(json!({ "$type": "dh.springBone", "target": "Tail0", "colliders": names }), settings);
    let components: Value = colliders.iter().zip(&names).map(collider).chain([spring]).collect();
    load(&tail().pallet(json!({ "components": components })).path("fox.dh-avatar"))
}

pub fn placed(world_from_root: Affine3A) -> Surroundings {
    Surroundings { world_from_root, ..Surroundings::default() }
}

fn swaying(time_s: f64) -> Affine3A {
    let t = time_s as f32;
    let place = Vec3::new(0.3 * (3.0 * t).sin(), 0.05 * (7.0 * t).sin(), 0.0);
    Affine3A::from_rotation_translation(Quat::from_rotation_y(0.8 * (2.0 * t).sin()), place)
}

/// The poses of `seconds` of frames, in which a host moves the root along `path`.
fn played(mut animator: Animator, fps: u32, seconds: u32, path: impl Fn(f64) -> Affine3A) -> Vec<Pose> {
    animator.advance(0.0, placed(path(0.0)));
    let frame = |frame| {
        animator.advance(1.0 / f64::from(fps), placed(path(f64::from(frame) / f64::from(fps))));
        animator.pose()
    };
    (1..=fps * seconds).map(frame).collect()
}

fn farthest_apart(a: &Pose, b: &Pose) -> f32 {
    let nodes = a.world_from_node.iter().zip(&b.world_from_node);
    nodes.map(|(a, b)| a.translation.distance(b.translation)).fold(0.0, f32::max)
}

/// The greatest gap between the poses at 24, 30, 60 and 144 frames a second, at every sixth of a second.
fn gap_between_rates(animator: &Animator, path: impl Fn(f64) -> Affine3A + Copy) -> f32 {
    let [first, others @ ..] = [144, 24, 30, 60].map(|fps| {
        let poses = played(animator.clone(), fps, 4, path).into_iter();
        poses.skip(fps as usize / 6 - 1).step_by(fps as usize / 6).collect::<Vec<_>>()
    });
    others.iter().flat_map(|own| own.iter().zip(&first)).map(|(a, b)| farthest_apart(a, b)).fold(0.0, f32::max)
}

#[test]
fn the_pose_is_the_same_at_any_frame_rate() {
    let avatar = load("demo:avatar".as_ref());
    for motion in ["walk", "jump", "turn"] {
        let animator = Animator::new(&avatar, Motion::named(&avatar, motion).unwrap(), 0).unwrap();
        let gap = gap_between_rates(&animator, |_| Affine3A::IDENTITY);
        println!("{motion}: {gap} m");
        assert!(gap < 1e-4, "{motion}: {gap} m");
    }
    let scene = sprung(json!({ "gravity": [0, -3, 0] }), &[]);
    let dragged = gap_between_rates(&still(&scene), |t| Affine3A::from_translation(Vec3::X * 1.5 * t as f32));
    let swayed = gap_between_rates(&still(&scene), swaying);
    println!("dragged: {dragged} m, swayed: {swayed} m");
    assert!(dragged < 1e-3 && swayed < 1e-3, "dragged: {dragged} m, swayed: {swayed} m");
}

#[test]
fn a_chain_moves_between_ticks_and_never_leaves_its_anchor() {
    let scene = sprung(json!({}), &[]);
    let poses = played(still(&scene), 256, 1, swaying);
    let tips: Vec<_> = poses.iter().map(|pose| position(&scene, pose, "Tail4")).collect();
    let steps: Vec<_> = tips.array_windows().map(|[a, b]| a.distance(*b)).skip(32).collect();
    assert!(steps.array_windows().all(|[a, b]| a.max(*b) < 1.5 * a.min(*b) + 3e-4), "it moves in jerks: {steps:?}");
    for (frame, pose) in (1..).zip(&poses) {
        let anchor = swaying(f64::from(frame) / 256.0).transform_point3(Vec3::Y);
        assert!(position(&scene, pose, "Tail0").distance(anchor) < 1e-5);
    }
}

#[test]
fn joint_angles_are_the_same_at_any_scale() {
    let ball = json!({ "start": [0.03, 0.7, -0.2], "radius": 0.2 });
    let scene = sprung(json!({ "gravity": [0, -9.8, 0], "stiffness": 30 }), &[ball]);
    let directions = |scene: &Scene, host_scale: f32, travel: f32| {
        let path = |t| {
            let sway = swaying(t);
            Affine3A { translation: sway.translation * travel, ..sway } * Affine3A::from_scale(Vec3::splat(host_scale))
        };
        let bones = |pose: Pose| {
            let at = |index| position(scene, &pose, &format!("Tail{index}"));
            [0, 1, 2, 3].map(|index| (at(index + 1) - at(index)).normalize())
        };
        played(still(scene), 60, 3, path).into_iter().flat_map(bones).collect::<Vec<_>>()
    };
    let want = directions(&scene, 1.0, 1.0);
    let free = directions(&sprung(json!({ "gravity": [0, -9.8, 0], "stiffness": 30 }), &[]), 1.0, 1.0);
    assert!(want.iter().zip(&free).any(|(a, b)| a.angle_between(*b) > 0.3), "the ball is never touched");
    for scale in [0.2, 8.0] {
        let mut scaled = scene.clone();
        scaled.nodes[0].transform = palletview::scene::Transform::Matrix(Affine3A::from_scale(Vec3::splat(scale)));
        for got in [directions(&scene, scale, scale), directions(&scaled, 1.0, scale)] {
            let worst = got.iter().zip(&want).map(|(a, b)| a.distance(*b).to_degrees()).fold(0.0, f32::max);
            println!("scale {scale}: {worst}°");
            assert!(worst < 0.1, "at scale {scale} a joint differs by {worst}°");
        }
    }
}

#[test]
fn a_tail_hangs_where_its_equation_balances() {
    let scene = sprung(json!({ "joints": ["Tail1"], "stiffness": 80, "gravity": [0, -6, 0] }), &[]);
    let pose = played(still(&scene), 60, 5, |_| Affine3A::IDENTITY).pop().unwrap();
    // At rest, stiffness·(rest − x) + gravity lies along the bone.
    let want = Vec3::Y + Vec3::new(0.0, -6.0, -80.0 * 0.1).normalize() * 0.1;
    assert!(position(&scene, &pose, "Tail1").distance(want) < 1e-4);
}

#[test]
fn a_bare_target_gives_a_lively_tail_that_comes_to_rest() {
    let scene = sprung(json!({}), &[]);
    let poses = played(still(&scene), 60, 6, |t| Affine3A::from_translation(Vec3::X * (t as f32).min(0.3)));
    let offsets: Vec<_> = poses.iter().skip(18).map(|pose| position(&scene, pose, "Tail4").x - 0.3).collect();
    assert!(offsets.iter().any(|&x| x < -0.03) && offsets.iter().any(|&x| x > 0.03), "it neither lags nor overshoots");
    assert!(offsets.last().unwrap().abs() < 1e-3);
}

#[test]
fn an_angle_limit_holds_and_an_immobile_chain_ignores_travel() {
    let scene = sprung(json!({ "maxAngle": 20, "gravity": [0, -50, 0] }), &[]);
    let mut widest: f32 = 0.0;
    for pose in played(still(&scene), 144, 2, swaying) {
        for index in 0..4 {
            let [above, own] = [index, index + 1].map(|node| pose.world_from_node[node].matrix3.z_axis);
            widest = widest.max(above.angle_between(own).to_degrees());
        }
    }
    assert!((widest - 20.0).abs() < 0.05, "{widest}°");

    let lag = |immobile: f32| {
        let scene = sprung(json!({ "immobile": immobile }), &[]);
        let pose = played(still(&scene), 60, 3, |t| Affine3A::from_translation(Vec3::X * 0.05 * t as f32)).pop();
        0.15 - position(&scene, &pose.unwrap(), "Tail1").x
    };
    assert!(lag(0.0) > 5e-3 && (lag(0.5) / lag(0.0) - 0.5).abs() < 0.01 && lag(1.0).abs() < 1e-5);
}

#[test]
fn every_branch_swings_and_an_end_point_gives_the_last_bone_a_length() {
    let mut model = tail();
    model.add_chain(3, "Fork", Vec3::X * 0.1, Vec3::X * 0.1, 1);
    let spring = json!({ "$type": "dh.springBone", "target": "Tail0", "gravity": [0, -2, 0], "endpointPosition": [0, 0.1, 0.1] });
    let scene = load(&model.pallet(json!({ "components": [spring] })).path("fox.dh-avatar"));
    let pose = played(still(&scene), 60, 4, |_| Affine3A::IDENTITY).pop().unwrap();
    for name in ["Tail0", "Tail3", "Tail4", "Fork0", "Fork1"] {
        let node = scene.find(name).unwrap();
        let local = pose.world_from_node[scene.nodes[node].parent.unwrap()].inverse() * pose.world_from_node[node];
        assert!(local.to_scale_rotation_translation().1.angle_between(Quat::IDENTITY) > 0.02, "{name} is rigid");
    }
}

#[test]
fn a_stall_or_a_teleport_disturbs_nothing() {
    let scene = sprung(json!({ "gravity": [0, -3, 0] }), &[]);
    let mut animator = still(&scene);
    animator.seek(10.0, Surroundings::default());
    let settled = position(&scene, &animator.pose(), "Tail4");
    let far = Affine3A::from_rotation_translation(Quat::from_rotation_y(2.0), Vec3::new(300.0, 0.0, -40.0));
    // A year of ticks would outlast the test.
    for (elapsed_s, place) in [(3e7, Affine3A::IDENTITY), (1.0 / 144.0, far), (0.1, Affine3A::IDENTITY), (100.0, far)] {
        for elapsed_s in [elapsed_s].into_iter().chain([1.0 / 60.0; 20]) {
            animator.advance(elapsed_s, placed(place));
            let tip = place.inverse().transform_point3(position(&scene, &animator.pose(), "Tail4"));
            assert!(tip.distance(settled) < 5e-3, "after {elapsed_s} s the tip is {} m off", tip.distance(settled));
        }
    }
}

fn with_vrm_springs(mut model: Model, springs: Value) -> Model {
    model.json["extensions"] = merged(model.json["extensions"].take(), json!({ "VRMC_springBone": springs }));
    model
}

/// `tests/data/three-vrm-chain.json` holds each case's springs, and where three-vrm puts the tip of [`tail`].
#[test]
fn a_vrm_chain_settles_and_swings_as_in_three_vrm() {
    let recorded: Value = serde_json::from_str(include_str!("../data/three-vrm-chain.json")).unwrap();
    for case in recorded["cases"].as_array().unwrap() {
        let scene = with_vrm_springs(tail(), case["springBone"].clone()).scene();
        let point = |json: &Value| Vec3::from(serde_json::from_value::<[f32; 3]>(json.clone()).unwrap());
        let pose = played(still(&scene), 60, 20, |_| Affine3A::IDENTITY).pop().unwrap();
        let settled = position(&scene, &pose, "Tail4").distance(point(&case["settled"]));

        let poses = played(still(&scene), 60, 4, swaying);
        let in_root = |tip: Vec3, sixth: usize| swaying((sixth + 1) as f64 / 6.0).inverse().transform_point3(tip);
        let theirs: Vec<_> = case["swaying"].as_array().unwrap().iter().map(point).collect();
        let ours = poses.iter().skip(9).step_by(10).map(|pose| position(&scene, pose, "Tail4"));
        // The median, since a chain that is about to slip off a ridge may go either way for a moment.
        let median = |mut gaps: Vec<f32>| *gaps.select_nth_unstable_by(theirs.len() / 2, f32::total_cmp).1;
        let gap = median(ours.zip(&theirs).map(|(a, b)| a.distance(*b)).collect());
        let swing =
            median((0..).zip(&theirs).map(|(at, &tip)| in_root(tip, at).distance(point(&case["settled"]))).collect());
        println!("{}: settles {settled} m away, and is {gap} m away in a swing of {swing} m", case["name"]);
        assert!(settled < 5e-3 && gap < 0.1 * swing, "{}", case["name"]);
    }
}

#[test]
fn a_chain_whose_centre_is_far_from_the_origin_starts_still_and_ignores_that_centres_motion() {
    let joints: Vec<_> = (1..=5).map(|node| json!({ "node": node, "stiffness": 0.2 })).collect();
    let mut model = with_vrm_springs(tail(), json!({ "springs": [{ "joints": joints, "center": 0 }] }));
    model.json["nodes"][0]["translation"] = json!([10, 0, 0]);
    let scene = model.scene();
    for pose in played(still(&scene), 60, 1, swaying) {
        let tip = pose.world_from_node[0].inverse().transform_point3(position(&scene, &pose, "Tail4"));
        assert!(tip.distance(Vec3::new(0.0, 1.0, -0.4)) < 1e-3, "{tip}");
    }
}

#[test]
fn a_collider_and_gravity_are_the_same_on_the_body_in_both_vrm_versions() {
    let (body, head) = (Humanoid::default(), node_of(Bone::Head));
    let mut old = body.vrm_0(json!({}));
    let hair = old.add_chain(head, "Hair", Vec3::Y * 0.1, Vec3::Z * 0.1, 1);
    // Unity's +X is the avatar's right, and 1.0's its left.
    old.json["extensions"]["VRM"]["secondaryAnimation"] = json!({
        "colliderGroups": [{ "node": head, "colliders": [{ "offset": { "x": 0.1, "y": 0.2, "z": 0.3 }, "radius": 0.1 }] }],
        "boneGroups": [{ "bones": [hair[0]], "stiffiness": 1, "dragForce": 0.5, "gravityPower": 1, "gravityDir": { "x": 0.6, "y": 0, "z": 0.8 } }],
    });
    let mut new = body.vrm(json!({}));
    let hair = new.add_chain(head, "Hair", Vec3::Y * 0.1, Vec3::NEG_Z * 0.1, 1);
    let new = with_vrm_springs(
        new,
        json!({
            "colliders": [{ "node": head, "shape": { "sphere": { "offset": [-0.1, 0.2, 0.3], "radius": 0.1 } } }],
            "springs": [{ "joints": [{ "node": hair[0], "gravityPower": 1, "gravityDir": [-0.6, 0, 0.8] }, { "node": hair[1] }] }],
        }),
    );
    let [old, new] = [old, new].map(|model| {
        let scene = model.scene();
        let ColliderShape::Capsule { start, .. } = scene.colliders[0].shape else { panic!("it is no sphere") };
        let center = scene.world_from(Some(scene.colliders[0].node)).transform_point3(start);
        assert!(center.distance(Vec3::new(-0.1, 1.75, 0.3)) < 1e-5, "{center}");
        position(&scene, &played(still(&scene), 60, 3, |_| Affine3A::IDENTITY).pop().unwrap(), "Hair1")
    });
    assert!(old.distance(new) < 1e-4 && new.x < -0.05, "{old} and {new}");
}

#[test]
fn hair_swings_whatever_the_order_of_extensions_and_a_lost_joint_is_reported() {
    let mut model = Humanoid::default().vrm(json!({}));
    let hair = model.add_chain(node_of(Bone::Head), "Hair", Vec3::Y * 0.1, Vec3::NEG_Z * 0.1, 1);
    let chains = [[hair[0], hair[1]], [998, 999]];
    let chains = chains.map(|nodes| json!({ "joints": nodes.map(|node| json!({ "node": node, "gravityPower": 1 })) }));
    let mut model = with_vrm_springs(model, json!({ "springs": chains }));
    for _ in 0..2 {
        let extensions = model.json["extensions"].as_object().unwrap();
        model.json["extensions"] = extensions.clone().into_iter().rev().collect();
        let info = model.saved().run("info --json model.glb --time 2").expect(0, &["spring 1", "node 999"]).json();
        let tip = info["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "Hair1").unwrap();
        assert!(tip["position"][1].as_f64().unwrap() < 1.6, "{tip}");
    }
}

#[test]
fn a_seek_gives_what_whole_ticks_give() {
    let scene = load("demo:avatar".as_ref());
    let mut animator = Animator::new(&scene, Motion::named(&scene, "jump").unwrap(), 0).unwrap();
    let stepped = played(animator.clone(), 64, 2, |_| Affine3A::IDENTITY).pop().unwrap();
    animator.seek(128.0 * TICK_S, Surroundings::default());
    assert_eq!(animator.pose(), stepped);
}

#[test]
fn an_accessorys_springs_keep_their_size_under_an_armature_of_any_scale() {
    let sag = |scale: f32| {
        let folder = Humanoid::default().model().pallet(json!({ "patches": [
            { "$type": "dh.set-transform", "target": "Armature", "scale": [scale, scale, scale] },
            { "$type": "dh.import-object", "path": "tail.dh-obj", "parent": "Head" },
        ] }));
        let spring = json!({ "$type": "dh.springBone", "target": "Tail0", "gravity": [0, -7, 0], "colliders": [] });
        let object = json!({ "patches": [{ "$type": "dh.import-model", "path": "tail.glb" }], "components": [spring] });
        folder.write("tail.glb", tail().glb());
        folder.write("tail.dh-obj", object.to_string());
        let scene = load(&folder.path("fox.dh-avatar"));
        let pose = played(still(&scene), 60, 5, |_| Affine3A::IDENTITY).pop().unwrap();
        position(&scene, &pose, "Tail1") - position(&scene, &pose, "Tail0")
    };
    for scale in [0.01, 1.0, 100.0] {
        assert!(sag(scale).distance(Vec3::new(0.0, -1.0, -1.0).normalize() * 0.1) < 1e-3, "{}", sag(scale));
    }
}
