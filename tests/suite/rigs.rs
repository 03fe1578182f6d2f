//! Finding bones, retargeting, the built-in motions and VRM's constraints.

use glam::{Quat, Vec3};
use palletview::animate::{Animator, BuiltIn, Motion, Pose, Surroundings};
use palletview::scene::{Bone, Scene};
use serde_json::{Value, json};

use crate::humanoid::{Humanoid, bones, load, node_of, position};
use crate::model::Model;
use crate::support::Folder;

#[rustfmt::skip]
const NAMINGS: [[&str; 14]; 6] = [
    ["mixamorig:Hips", "mixamorig:Spine", "mixamorig:Spine1", "mixamorig:Neck", "mixamorig:Head", "mixamorig:{Left}Eye", "mixamorig:{Left}Shoulder", "mixamorig:{Left}Arm", "mixamorig:{Left}ForeArm", "mixamorig:{Left}Hand", "mixamorig:{Left}UpLeg", "mixamorig:{Left}Leg", "mixamorig:{Left}Foot", "mixamorig:{Left}ToeBase"],
    ["pelvis", "spine_01", "spine_02", "neck_01", "head", "eye_{l}", "clavicle_{l}", "upperarm_{l}", "lowerarm_{l}", "hand_{l}", "thigh_{l}", "calf_{l}", "foot_{l}", "ball_{l}"],
    ["DEF-spine", "DEF-spine.001", "DEF-spine.002", "DEF-spine.004", "DEF-spine.006", "DEF-eye.{L}", "DEF-shoulder.{L}", "DEF-upper_arm.{L}", "DEF-forearm.{L}", "DEF-hand.{L}", "DEF-thigh.{L}", "DEF-shin.{L}", "DEF-foot.{L}", "DEF-toe.{L}"],
    ["J_Bip_C_Hips", "J_Bip_C_Spine", "J_Bip_C_Chest", "J_Bip_C_Neck", "J_Bip_C_Head", "J_Adj_{L}_FaceEye", "J_Bip_{L}_Shoulder", "J_Bip_{L}_UpperArm", "J_Bip_{L}_LowerArm", "J_Bip_{L}_Hand", "J_Bip_{L}_UpperLeg", "J_Bip_{L}_LowerLeg", "J_Bip_{L}_Foot", "J_Bip_{L}_ToeBase"],
    ["hips", "spine", "chest", "neck", "head", "eye.{L}", "shoulder.{L}", "upper_arm.{L}", "lower_arm.{L}", "hand.{L}", "upper_leg.{L}", "lower_leg.{L}", "foot.{L}", "toes.{L}"],
    ["Hips", "Spine", "Chest", "Neck", "Head", "Eye_{L}", "{Left} shoulder", "{Left} arm", "{Left} elbow", "{Left} wrist", "{Left} leg", "{Left} knee", "{Left} ankle", "{Left} toe"],
];

fn pose_at(scene: &Scene, motion: Motion, time_s: f64) -> Pose {
    let mut animator = Animator::new(scene, motion, 0).unwrap();
    animator.seek(time_s, Surroundings::default());
    animator.pose()
}

fn bone_at(scene: &Scene, pose: &Pose, bone: Bone) -> Vec3 {
    pose.world_from_node[scene.bone(bone).unwrap()].translation.into()
}

#[test]
fn bones_are_found_by_each_tools_names() {
    for names in NAMINGS {
        let body = Humanoid { names: Some(names), arms_down_degrees: 40.0, has_odd_axes: true, ..Humanoid::default() };
        let scene = body.model().scene();
        for (bone, row, side) in bones() {
            let found = scene.bone(bone).map(|node| scene.nodes[node].name.clone());
            assert_eq!(found, Some(body.name(row, side)), "{bone:?}");
        }
    }
}

#[test]
fn a_rig_names_the_bones_and_check_wants_all_seventeen() {
    let names = ["a", "b", "c", "d", "e", "f{L}", "g{L}", "h{L}", "i{L}", "j{L}", "k{L}", "m{L}", "n{L}", "o{L}"];
    let body = Humanoid { names: Some(names), ..Humanoid::default() };
    let mut model = body.model();
    model.add_face("Face", &["blink"]);
    let all: Value = bones().map(|(bone, row, side)| (bone.name(), body.name(row, side))).collect();
    let folder = model.rigged(json!({ "inherits": "base.dh-rig", "customBones": { "Hat": "e" } }), json!({}));
    folder.write("base.dh-rig", json!({ "bones": all }).to_string());
    assert_eq!(
        folder.info("fox.dh-avatar --animation walk --hide Hat")["rig"]["LeftHand"],
        "Armature/a/b/c/gL/hL/iL/jL"
    );
    folder.run("check fox.dh-avatar --deny-warnings").expect(0, &[]);

    folder
        .write("fox.dh-rig", json!({ "inherits": "base.dh-rig", "bones": { "Neck": null, "Haed": "e" } }).to_string());
    let report = folder.run("check fox.dh-avatar --json").expect(1, &[]).stdout;
    assert!(report.contains("the rig lacks Neck") && report.contains("`Head`"), "{report}");
}

#[test]
fn a_vrm_with_no_chest_or_neck_walks_and_check_says_that_it_would_be_refused() {
    let mut model = Humanoid::default().vrm(json!({}));
    let listed = model.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].as_object_mut().unwrap();
    listed.retain(|name, _| name != "chest" && name != "neck");
    model.add_face("Face", &[]);
    let scene = model.scene();
    let pose = pose_at(&scene, Motion::named(&scene, "walk").unwrap(), 0.0);
    assert!(bone_at(&scene, &pose, Bone::LeftFoot).z > bone_at(&scene, &pose, Bone::RightFoot).z + 0.3);
    assert!(model.saved().run("check model.glb --json").expect(0, &[]).stdout.contains("lacks Chest, Neck"));
    Folder::new().run("info demo --animation walk").expect(2, &["not a humanoid", ".dh-rig"]);
}

/// Over a second the left arm swings forwards, the right knee bends, and the hips rise by a tenth of a leg.
pub fn with_clip(mut model: Model) -> Model {
    let input = model.floats(&[[0.0], [1.0]]);
    let mut turn = |by: Quat| model.floats(&[Quat::IDENTITY.to_array(), by.to_array()]);
    let (arm, knee) =
        (turn(Quat::from_rotation_y(-90f32.to_radians())), turn(Quat::from_rotation_x(90f32.to_radians())));
    let hips = model.floats(&[[0.0, 1.0, 0.0], [0.0, 1.086, 0.0]]);
    let tracks = [
        (Bone::LeftUpperArm, "rotation", arm),
        (Bone::RightLowerLeg, "rotation", knee),
        (Bone::Hips, "translation", hips),
    ];
    let channel =
        |(sampler, (bone, path, _))| json!({ "sampler": sampler, "target": { "node": node_of(bone), "path": path } });
    let (samplers, channels) =
        (tracks.map(|track| json!({ "input": input, "output": track.2 })), (0..).zip(tracks).map(channel));
    model.push("animations", json!({ "name": "Reach", "samplers": samplers, "channels": Vec::from_iter(channels) }));
    model
}

fn odd_bodies() -> [Scene; 3] {
    let odd = Humanoid { names: Some(NAMINGS[1]), arms_down_degrees: 50.0, has_odd_axes: true, height_scale: 0.5 };
    [Humanoid::default().model().scene(), odd.model().scene(), Humanoid::default().vrm_0(json!({})).scene()]
}

#[test]
fn a_clip_means_the_same_on_any_rest_pose_axes_and_size() {
    let source = with_clip(Humanoid::default().model()).scene();
    for (target, size) in odd_bodies().iter().zip([1.0, 0.5, 1.0]) {
        let pose = pose_at(target, Motion::retargeted(&source, &source.clips[0], target).unwrap(), 1.0);
        for (bone, want) in [
            (Bone::LeftHand, [0.2, 1.486, 0.53]),
            (Bone::RightHand, [-0.73, 1.486, 0.0]),
            (Bone::RightFoot, [-0.1, 0.606, -0.43]),
        ] {
            let got = bone_at(target, &pose, bone);
            assert!(got.distance(Vec3::from(want) * size) < 1e-3, "{bone:?} is at {got}");
        }
    }
}

#[test]
fn a_clip_made_in_an_a_pose_leaves_a_t_posed_avatars_arms_down() {
    let source = with_clip(Humanoid { arms_down_degrees: 60.0, ..Humanoid::default() }.model()).scene();
    let target = &odd_bodies()[0];
    let pose = pose_at(target, Motion::retargeted(&source, &source.clips[0], target).unwrap(), 0.5);
    let own = pose_at(&source, Motion::of_clip(&source, &source.clips[0]), 0.5);
    for (bone, ..) in bones() {
        assert!(bone_at(target, &pose, bone).distance(bone_at(&source, &own, bone)) < 1e-3, "{bone:?}");
    }
}

#[test]
fn a_vrma_moves_the_body_and_the_face() {
    let mut clip = with_clip(Humanoid::default().vrm(json!({})));
    let driver = clip.push("nodes", json!({ "translation": [0.75, 0, 0] }));
    let humanoid = clip.json["extensions"]["VRMC_vrm"]["humanoid"].take();
    let animation = json!({ "humanoid": humanoid, "expressions": { "preset": { "blink": { "node": driver } } } });
    clip.json["extensions"] = json!({ "VRMC_vrm_animation": animation });
    let mut avatar = Humanoid::default().model();
    avatar.add_face("Face", &["Blink"]);
    let folder = avatar.saved();
    folder.write("reach.vrma", clip.glb());
    for animation in ["reach.vrma", "reach.vrma#Reach"] {
        let info = folder.info(&format!("model.glb --animation {animation} --time 1"));
        crate::support::assert_at(&info, info["rig"]["LeftHand"].as_str().unwrap(), [0.2, 1.486, 0.53]);
        assert_eq!(info["shapes"]["Blink"], 0.75);
    }
    folder.run("info model.glb --animation reach.vrma#Rech").expect(2, &["reach.vrma", "`Reach`"]);
    folder.run("info model.glb --animation gone.vrma").expect(2, &["gone.vrma"]);
}

#[test]
fn built_in_motions_loop_smoothly_and_keep_the_feet_above_the_floor_on_any_body() {
    let [plain, odd, old] = odd_bodies();
    for motion in BuiltIn::ALL {
        let steps = (motion.duration_s() * 120.0) as u32;
        let [frames, small, turned] = [&plain, &odd, &old].map(|scene| {
            let motion = Motion::named(scene, motion.name()).unwrap();
            let frame = |step| {
                let pose = pose_at(scene, motion.clone(), f64::from(step) / 120.0);
                bones().map(|(bone, ..)| (bone, bone_at(scene, &pose, bone))).collect::<Vec<_>>()
            };
            (0..=steps + 1).map(frame).collect::<Vec<_>>()
        });
        for ((own, small), turned) in frames.iter().flatten().zip(small.iter().flatten()).zip(turned.iter().flatten()) {
            assert!(own.1.distance(2.0 * small.1) < 2e-3 && own.1.distance(turned.1) < 2e-3, "{motion:?} {own:?}");
            assert!(own.1.y > 0.0, "{motion:?}: {own:?}");
        }
        let places = |bone: usize| Vec::from_iter(frames.iter().map(|frame| frame[bone].1));
        let jerk =
            |path: Vec<Vec3>| path.array_windows().map(|&[a, b, c]| b.distance(a.midpoint(c))).fold(0.0, f32::max);
        let worst = (0..frames[0].len()).map(places).map(jerk).fold(0.0, f32::max);
        assert!(worst < 0.015, "in {motion:?} a bone pops by {worst} m");
        assert!(frames[0].iter().zip(&frames[20]).any(|(a, b)| a.1.distance(b.1) > 2e-3), "{motion:?} stands still");
    }
}

#[test]
fn a_walkers_planted_foot_slides_back_evenly_and_each_arm_swings_against_its_leg() {
    let scene = &odd_bodies()[0];
    let at = |bone, time_s| bone_at(scene, &pose_at(scene, Motion::named(scene, "walk").unwrap(), time_s), bone);
    let [a, b, c] = [0.12, 0.2, 0.28].map(|time_s| at(Bone::LeftFoot, time_s));
    assert!((b - a).distance(c - b) < 2e-3 && (a.y - 0.09).abs() < 2e-3 && b.z < a.z - 0.05, "{a} {b} {c}");
    assert!(at(Bone::LeftFoot, 0.0).z > 0.15 && at(Bone::LeftHand, 0.0).z < at(Bone::RightHand, 0.0).z - 0.15);
}

#[test]
fn each_kind_of_node_constraint_follows_its_source() {
    let mut model = with_clip(Humanoid::default().vrm(json!({})));
    let (arm, knee) = (node_of(Bone::LeftUpperArm), node_of(Bone::RightLowerLeg));
    let constraints = [
        ("Copy", json!({ "rotation": { "source": arm, "weight": 0.5 } })),
        ("Roll", json!({ "roll": { "source": knee, "rollAxis": "X" } })),
        ("NoRoll", json!({ "roll": { "source": arm, "rollAxis": "X" } })),
        ("Aim", json!({ "aim": { "source": node_of(Bone::LeftHand), "aimAxis": "PositiveZ" } })),
    ];
    for (name, constraint) in constraints {
        model.add_child(
            0,
            json!({ "name": name, "extensions": { "VRMC_node_constraint": { "constraint": constraint } } }),
        );
    }
    let scene = load(&model.saved().path("model.glb"));
    let pose = pose_at(&scene, Motion::named(&scene, "Reach").unwrap(), 1.0);
    let ahead = |name| pose.world_from_node[scene.find(name).unwrap()].transform_vector3(Vec3::Z);
    for (name, want) in [
        ("Copy", Vec3::new(-1.0, 0.0, 1.0)),
        ("Roll", Vec3::NEG_Y),
        ("NoRoll", Vec3::Z),
        ("Aim", position(&scene, &pose, "LeftHand")),
    ] {
        assert!(ahead(name).distance(want.normalize()) < 1e-3, "{name} points along {}", ahead(name));
    }
}
