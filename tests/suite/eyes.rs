//! Gaze, the brain and blinks.

use glam::{Affine3A, Quat, Vec2, Vec3};
use palletview::animate::{
    Animator, EyeSettings, FaceCopy, GameEvent, Head, Look, Motion, OfferedFace, Pose, Surroundings, offer_heads,
};
use palletview::scene::{Bone, Scene};
use serde_json::{Value, json};

use crate::humanoid::{BETWEEN_EYES, Humanoid, load, still, weight};

fn looking(look: Look) -> Surroundings {
    Surroundings { look, ..Surroundings::default() }
}

/// A point 2 m from the eyes, by degrees to the avatar's left and upwards.
fn toward(left: f32, up: f32) -> Vec3 {
    BETWEEN_EYES + Quat::from_rotation_y(left.to_radians()) * Quat::from_rotation_x(-up.to_radians()) * Vec3::Z * 2.0
}

/// How many degrees each eye has turned to the left and upwards, within its head.
fn gazes(scene: &Scene, pose: &Pose) -> [Vec2; 2] {
    let turn = |bone| {
        let node = scene.bone(bone).unwrap();
        pose.world_from_node[node].matrix3 * scene.world_from(Some(node)).matrix3.inverse()
    };
    [Bone::LeftEye, Bone::RightEye].map(|eye| {
        let ahead = turn(Bone::Head).inverse() * turn(eye) * Vec3::Z;
        Vec2::new(ahead.x.atan2(ahead.z), ahead.y.asin()).map(f32::to_degrees)
    })
}

fn pose_looking_at(scene: &Scene, point: Vec3) -> Pose {
    let mut animator = still(scene);
    animator.advance(0.0, looking(Look::At(point)));
    animator.pose()
}

#[track_caller]
fn assert_gazes(scene: &Scene, point: Vec3, want: [[f32; 2]; 2]) {
    let got = gazes(scene, &pose_looking_at(scene, point));
    assert!(got.iter().zip(want).all(|(got, want)| got.abs_diff_eq(want.into(), 0.05)), "{got:?}, not {want:?}");
}

fn with_lids() -> Scene {
    let mut model = Humanoid::default().model();
    model.add_face("Face", &["Blink", "LookUp", "LookDown"]);
    model.scene()
}

#[test]
fn both_eyes_take_one_rotation_that_follows_a_target_up_to_the_usual_reach() {
    let scene = with_lids();
    assert_gazes(&scene, toward(15.0, -10.0), [[15.0, -10.0]; 2]);
    assert_gazes(&scene, toward(-80.0, 60.0), [[-25.0, 20.0]; 2]);
    assert_gazes(&scene, BETWEEN_EYES + Vec3::Z * 0.03, [[0.0; 2]; 2]);
    let lids =
        |up| ["LookUp", "LookDown"].map(|lid| weight(&scene, &pose_looking_at(&scene, toward(0.0, up)), "Face", lid));
    assert!(Vec2::from(lids(10.0)).abs_diff_eq(Vec2::new(0.5, 0.0), 1e-3) && lids(-40.0) == [0.0, 1.0]);
}

#[test]
fn eyes_look_up_whatever_their_axes_and_however_the_avatar_is_turned() {
    let body = Humanoid { has_odd_axes: true, ..Humanoid::default() };
    let range = json!({ "inputMaxValue": 90, "outputScale": 90 });
    let plain = body.model().scene();
    let offset = plain.world_from(plain.bone(Bone::Head)).inverse().transform_point3(BETWEEN_EYES).to_array();
    let look_at = json!({ "type": "bone", "offsetFromHeadBone": offset, "rangeMapVerticalUp": range });
    for scene in [plain, body.vrm(json!({ "lookAt": look_at })).scene()] {
        let (mut animator, world_from_root) = (still(&scene), Affine3A::from_rotation_y(std::f32::consts::PI));
        let look = Look::At(world_from_root.transform_point3(toward(0.0, 15.0)));
        animator.advance(0.0, Surroundings { world_from_root, look });
        let got = gazes(&scene, &animator.pose());
        assert!(got.iter().all(|eye| eye.abs_diff_eq(Vec2::new(0.0, 15.0), 0.05)), "{got:?}");
    }
}

fn vrm_look_at(more: Value) -> Value {
    json!({ "lookAt": crate::model::merged(json!({ "offsetFromHeadBone": [0, 0.07, 0.08] }), more) })
}

#[test]
fn a_vrms_range_maps_scale_each_direction_and_a_range_of_zero_is_no_nan() {
    let range = |input, output| json!({ "inputMaxValue": input, "outputScale": output });
    let ranges = json!({
        "rangeMapHorizontalInner": range(60, 6),
        "rangeMapHorizontalOuter": range(60, 12),
        "rangeMapVerticalUp": range(0, 7),
        "rangeMapVerticalDown": range(40, 20),
    });
    let scene = Humanoid::default().vrm(vrm_look_at(ranges)).scene();
    assert_gazes(&scene, toward(30.0, -10.0), [[6.0, -5.0], [3.0, -5.0]]);
    assert_gazes(&scene, toward(-85.0, 1.0), [[-6.0, 7.0], [-12.0, 7.0]]);
    assert!(pose_looking_at(&scene, toward(0.0, 0.0)).world_from_node.iter().all(Affine3A::is_finite));
}

#[test]
fn a_vrm_that_looks_by_expressions_leaves_its_eye_bones_alone() {
    let mut model = Humanoid::default().vrm(vrm_look_at(json!({ "type": "expression" })));
    let face = model.add_face("Face", &["L"]);
    let bind = json!({ "morphTargetBinds": [{ "node": face, "index": 0, "weight": 1 }] });
    model.json["extensions"]["VRMC_vrm"]["expressions"] = json!({ "preset": { "lookLeft": bind } });
    let scene = model.scene();
    assert_gazes(&scene, toward(45.0, 0.0), [[0.0; 2]; 2]);
    assert!((weight(&scene, &pose_looking_at(&scene, toward(45.0, 0.0)), "Face", "L") - 0.5).abs() < 1e-3);
}

#[test]
fn limit_poses_stop_each_eye() {
    let limits = json!({ "up": [-8, 0, 0], "left": { "left": [0, 30, 0], "right": [0, 10, 0] } });
    let folder = Humanoid::default().model().rigged(json!({ "eyeRotationLimits": limits }), json!({}));
    let scene = load(&folder.path("fox.dh-avatar"));
    assert_gazes(&scene, toward(60.0, 40.0), [[30.0, 8.0], [10.0, 8.0]]);
    assert_gazes(&scene, toward(5.0, 4.0), [[5.0, 4.0]; 2]);
}

/// The left eye's gaze and the blink, in each frame of a minute.
fn watched(scene: &Scene, mut animator: Animator, fps: u32, look: &Look) -> Vec<(Vec2, f32)> {
    let frame = |_| {
        animator.advance(1.0 / f64::from(fps), looking(look.clone()));
        let pose = animator.pose();
        (gazes(scene, &pose)[0], weight(scene, &pose, "Face", "Blink"))
    };
    (0..60 * fps).map(frame).collect()
}

#[test]
fn the_brain_fixates_darts_and_blinks_by_its_seed_alone() {
    let (scene, look) = (with_lids(), Look::Around(Vec::new()));
    let seeded = |seed| Animator::new(&scene, Motion::default(), seed).unwrap();
    let frames = watched(&scene, seeded(7), 60, &look);
    let blinks = frames.array_windows().filter(|[before, now]| before.1 < 0.99 && now.1 >= 0.99).count();
    let moves: Vec<_> = frames.array_windows().map(|[before, now]| before.0.distance(now.0) > 0.01).collect();
    let saccades = moves.array_windows().filter(|[before, now]| !before && *now).count();
    assert!((10..=30).contains(&blinks) && (25..=70).contains(&saccades), "{blinks} blinks, {saccades} saccades");
    assert!(moves.iter().filter(|moves| **moves).count() < moves.len() / 10, "the eyes never rest");

    assert_eq!(frames, watched(&scene, seeded(7), 60, &look));
    assert_eq!(frames, watched(&scene, seeded(1).with_own_brain(7), 60, &look));
    assert_ne!(frames, watched(&scene, seeded(8), 60, &look));
    let slow = watched(&scene, seeded(7), 24, &look);
    for (a, b) in frames.iter().skip(4).step_by(5).zip(slow.iter().skip(1).step_by(2)) {
        assert!(a.0.abs_diff_eq(b.0, 0.01) && (a.1 - b.1).abs() < 1e-3, "{a:?} at 60, {b:?} at 24");
    }
}

#[test]
fn the_nearest_heads_are_offered_and_one_that_looks_back_is_held_longest() {
    let head = |id, position: Vec3, forward| Head { id, position, forward };
    let own = head(0, BETWEEN_EYES, Vec3::Z);
    let heads = [
        own,
        head(1, toward(-18.0, 0.0) + Vec3::Z * 0.01, Vec3::Z),
        head(2, toward(18.0, 0.0), (BETWEEN_EYES - toward(18.0, 0.0)).normalize()),
        head(3, Vec3::Z * 50.0, Vec3::NEG_Z),
    ];
    let faces: Vec<OfferedFace> = offer_heads(&own, &heads, &EyeSettings::default());
    assert_eq!(Vec::from_iter(faces.iter().map(|face| (face.id, face.looks_back))), [(2, true), (1, false)]);

    let scene = with_lids();
    let frames = watched(&scene, still(&scene), 30, &Look::Around(faces));
    let time_on = |left: f32| frames.iter().filter(|(gaze, _)| gaze.distance(Vec2::X * left) < 2.5).count();
    assert!(time_on(18.0) > time_on(-18.0) && time_on(-18.0) > 60, "{} and {}", time_on(18.0), time_on(-18.0));
}

#[test]
fn the_dead_keep_their_eyes_shut_and_a_copy_shows_the_same_face() {
    let (scene, look) = (with_lids(), Look::Around(Vec::new()));
    let mut animator = still(&scene);
    animator.report(GameEvent::Died);
    assert!(watched(&scene, animator.clone(), 4, &look).iter().all(|&frame| frame == (Vec2::ZERO, 1.0)));
    animator.report(GameEvent::Revived);
    assert!(watched(&scene, animator, 4, &look).iter().any(|&(gaze, blink)| gaze != Vec2::ZERO && blink == 0.0));

    let (original, mut reflection) = (pose_looking_at(&scene, toward(12.0, 10.0)), still(&scene));
    let world_from_root = Affine3A::from_scale(Vec3::new(1.0, 1.0, -1.0));
    reflection.advance(0.0, Surroundings { world_from_root, ..Surroundings::default() });
    let mut copy = reflection.pose();
    FaceCopy::new(&scene, &scene).apply(&original, &mut copy);
    assert!(gazes(&scene, &copy)[1].abs_diff_eq(Vec2::new(12.0, 10.0), 0.05));
    assert_eq!(copy.shape_weights, original.shape_weights);
}

#[test]
fn every_setting_starts_in_its_range_and_refuses_to_leave_it() {
    let mut settings = EyeSettings::default();
    for field in EyeSettings::FIELDS {
        assert!(field.range.contains((field.value)(&mut settings)), "{}", field.name);
        assert!(settings.set(field.name, field.range.end() + 1.0).is_err());
        settings.set(field.name, *field.range.end()).unwrap();
        assert_eq!((field.value)(&mut settings), field.range.end());
    }
    assert!(settings.set("blink_max", 1.0).unwrap_err().remedy.contains("blink_max_s"));
}

#[test]
fn the_report_names_the_eyes_the_eyelid_mesh_and_near_names_for_a_missing_shape() {
    let mut model = Humanoid::default().model();
    model.add_face("Lashes", &["Shut"]);
    model.add_face("Body", &["Shut", "LidsUp", "LidsDown"]);
    let folder =
        model.rigged(json!({ "eyelids": { "blink": "Shut", "lookUp": "LidsUp", "lookDown": "LidDown" } }), json!({}));
    let info = folder.info("fox.dh-avatar");
    let report = info["face"].as_str().unwrap();
    for words in ["`LeftEye` and `RightEye`", "eyelids on `Body`", "`LidDown` (missing", "`LidsDown`"] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn the_command_line_aims_the_eyes_at_the_camera() {
    let Vec3 { x, y, z } = toward(-20.0, 0.0);
    let info = Humanoid::default().model().saved().info(&format!("model.glb --look-at camera --eye {x},{y},{z}"));
    let eye = info["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "LeftEye").unwrap();
    let rotation = Quat::from_array(serde_json::from_value(eye["rotation"].clone()).unwrap());
    assert!(rotation.angle_between(Quat::from_rotation_y(-20f32.to_radians())) < 2e-3, "{rotation}");
}
