//! Expressions, and what `check` says of a face.

use palletview::animate::{Animator, Surroundings};
use palletview::scene::Scene;
use serde_json::{Value, json};

use crate::humanoid::{Humanoid, load, still, weight};
use crate::model::{Model, merged, unlit};
use crate::support::Folder;

fn fox(more: Value) -> Folder {
    let mut model = Humanoid::default().model();
    model.add_face("Face", &["Smile", "Smile_mid", "Frown", "Blink", "Belly", "vrc.v_aa"]);
    model.add_face("Teeth", &["Frown", "Smile"]);
    let avatar = json!({
        "components": [{ "$type": "dh.renderer", "target": "Face", "blendShapes": { "Belly": 0.7 } }],
        "expressions": {
            "Joy": { "shapes": { "Smile": 1 }, "blink": "suppress" },
            "Sad": { "shapes": { "Frown": 0.8 } },
            "Calm": { "shapes": { "Smile": 0.25 } },
        },
    });
    model.pallet(merged(avatar, more))
}

#[track_caller]
fn assert_shapes(scene: &Scene, animator: &mut Animator, time_s: f64, want: &[(&str, f32)]) {
    animator.seek(time_s, Surroundings::default());
    for &(shape, want) in want {
        let got = weight(scene, &animator.pose(), "Face", shape);
        assert!((got - want).abs() < 1e-4, "at {time_s} s `{shape}` is {got}, not {want}");
    }
}

#[test]
fn an_expression_fades_in_on_every_mesh_holds_and_returns_to_the_rest_face() {
    let scene = load(&fox(json!({ "restExpression": "Calm" })).path("fox.dh-avatar"));
    let mut animator = still(&scene);
    animator.face.play("Sad", 1.0, None).unwrap();
    animator.face.play("Joy", 2.0, Some(1.0)).unwrap();
    assert_shapes(&scene, &mut animator, 0.5, &[("Smile", 0.25), ("Smile_mid", 0.5), ("Frown", 0.0), ("Belly", 0.7)]);
    assert_shapes(&scene, &mut animator, 1.5, &[("Smile", 0.0), ("Smile_mid", 0.0), ("Frown", 0.8)]);
    assert_shapes(&scene, &mut animator, 2.1, &[("Smile", 0.5), ("Smile_mid", 1.0), ("Frown", 0.4)]);
    assert_shapes(&scene, &mut animator, 2.9, &[("Smile", 1.0), ("Smile_mid", 0.0), ("Frown", 0.0), ("Belly", 0.7)]);
    assert_eq!(weight(&scene, &animator.pose(), "Teeth", "Smile"), 1.0);
    assert_shapes(&scene, &mut animator, 3.5, &[("Smile", 0.25), ("Frown", 0.0), ("Belly", 0.7)]);
    animator.face.set_rest(Some("Sad"), 4.0).unwrap();
    assert_shapes(&scene, &mut animator, 4.5, &[("Smile", 0.0), ("Frown", 0.8)]);
}

#[test]
fn an_interrupted_fade_goes_on_from_where_it_was() {
    let scene = load(&fox(json!({})).path("fox.dh-avatar"));
    let mut animator = still(&scene);
    animator.face.play("Joy", 1.0, None).unwrap();
    animator.face.play("Sad", 1.1, None).unwrap();
    assert_shapes(&scene, &mut animator, 1.1, &[("Smile", 0.5), ("Frown", 0.0)]);
    assert_shapes(&scene, &mut animator, 1.2, &[("Smile", 0.25), ("Frown", 0.4)]);
}

#[test]
fn the_blink_gate_fades_with_the_face_that_suppresses_it() {
    let scene = load(&fox(json!({})).path("fox.dh-avatar"));
    let mut animator = still(&scene);
    animator.face.mix("blink", 1.0).unwrap();
    animator.face.snap("Sad").unwrap();
    animator.face.play("Joy", 1.0, None).unwrap();
    for (time_s, blink) in [(0.5, 1.0), (1.1, 0.5), (1.5, 0.0)] {
        assert_shapes(&scene, &mut animator, time_s, &[("Blink", blink)]);
    }
}

#[test]
fn the_command_line_cues_expressions_and_pins_shapes() {
    let folder = fox(json!({}));
    let shapes = |options: &str| folder.info(&format!("fox.dh-avatar {options}"))["shapes"].take();
    let both = shapes("--expression Joy --expression aa --shape Belly=0.5");
    assert_eq!([&both["Smile"], &both["vrc.v_aa"], &both["Belly"]], [1.0, 1.0, 0.5]);
    let at = |time_s| shapes(&format!("--expression Joy@1+2 --time {time_s}"))["Smile"].take();
    assert_eq!([at(0.9), at(2.5), at(4.0)], [0.0, 1.0, 0.0]);
    folder.run("info fox.dh-avatar --expression Jo").expect(2, &["--expression", "`Joy`"]);
    folder.run("info fox.dh-avatar --shape Smle=1").expect(2, &["--shape", "`Smile`"]);
    assert_eq!(Vec::from_iter(shapes("").as_object().unwrap().keys()).len(), 6);
}

#[test]
fn the_usual_names_of_blinks_and_vowels_are_found() {
    for (blinks, vowel) in [
        (&["vrc.blink_left", "vrc.blink_right"][..], "vrc.v_oh"),
        (&["eyeBlinkLeft", "eyeBlinkRight"], "mouthFunnel"),
        (&["まばたき"], "お"),
        (&["Fcl_EYE_Close"], "Fcl_MTH_O"),
    ] {
        let mut model = Humanoid::default().model();
        model.add_face("Face", &[blinks, &[vowel, "Other"]].concat());
        let scene = model.scene();
        let mut animator = still(&scene);
        ["blink", "oh"].into_iter().for_each(|name| animator.face.snap(name).unwrap());
        let want: Vec<_> = blinks.iter().chain([&vowel]).map(|&name| (name, 1.0)).chain([("Other", 0.0)]).collect();
        assert_shapes(&scene, &mut animator, 0.0, &want);
    }
}

fn vrm_with(happy: Value) -> Model {
    let mut model = Humanoid::default().vrm(json!({}));
    let face = model.add_face("Face", &["H", "B", "A"]);
    let bind = |index| json!({ "morphTargetBinds": [{ "node": face, "index": index, "weight": 1 }] });
    let presets = json!({ "happy": merged(bind(0), happy), "blink": bind(1), "aa": bind(2) });
    model.json["extensions"]["VRMC_vrm"]["expressions"] = json!({ "preset": presets });
    model
}

#[test]
fn a_vrm_expression_overrides_others_by_the_weight_that_it_shows() {
    for (happy, raw, want) in [
        (json!({ "isBinary": true, "overrideBlink": "blend" }), 0.4, [0.0, 1.0, 1.0]),
        (json!({ "isBinary": true, "overrideBlink": "blend" }), 0.6, [1.0, 0.0, 1.0]),
        (json!({ "overrideBlink": "blend", "overrideMouth": "block" }), 0.25, [0.25, 0.75, 0.0]),
    ] {
        let scene = vrm_with(happy).scene();
        let mut animator = still(&scene);
        for (name, weight) in [("happy", raw), ("blink", 1.0), ("aa", 1.0)] {
            animator.face.mix(name, weight).unwrap();
        }
        assert_shapes(&scene, &mut animator, 0.0, &Vec::from_iter(["H", "B", "A"].into_iter().zip(want)));
    }
}

#[test]
fn a_vrm_0_expression_binds_a_mesh_by_percent_and_answers_to_both_its_names() {
    let group = json!({ "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 1, "weight": 60 }] });
    let mut model = Humanoid::default().vrm_0(json!({ "blendShapeMaster": { "blendShapeGroups": [group] } }));
    model.add_face("Face", &["X", "Y"]);
    let scene = model.scene();
    for name in ["happy", "Joy"] {
        let mut animator = still(&scene);
        animator.face.snap(name).unwrap();
        assert_shapes(&scene, &mut animator, 0.0, &[("X", 0.0), ("Y", 0.6)]);
    }
}

#[test]
fn an_expression_changes_a_materials_colour() {
    let mut model = Model::of_quad(|_| unlit([0.0, 0.0, 1.0, 1.0]));
    let bind = json!({ "material": 0, "type": "color", "targetValue": [1, 0, 0, 1] });
    model.json["extensions"] =
        json!({ "VRMC_vrm": { "expressions": { "custom": { "red": { "materialColorBinds": [bind] } } } } });
    crate::support::assert_color(model.light("").middle(), [0.0, 0.0, 1.0, 1.0]);
    crate::support::assert_color(model.light("--expression red@1 --time 1.1").middle(), [0.5, 0.0, 0.5, 1.0]);
}

#[test]
fn the_referenced_policy_keeps_only_named_shapes_and_the_mouths() {
    let mut model = Humanoid::default().model();
    model.add_face("Face", &["Spare", "Smile", "Belly", "あ", "Unused"]);
    let folder = model.pallet(json!({
        "components": [{ "$type": "dh.renderer", "target": "Face", "blendShapes": { "Belly": 0 } }],
        "expressions": { "Joy": { "shapes": { "Smile": 0.5 } } },
    }));
    let shapes = folder.info("fox.dh-avatar --blend-shapes referenced --expression Joy")["shapes"].take();
    assert_eq!(shapes, json!({ "Belly": 0.0, "Smile": 0.5, "あ": 0.0 }));
}

#[test]
fn check_finds_each_breach_of_the_face_contract() {
    let mut model = Humanoid::default().model();
    model.add_face("Head", &["Smile", "Pout_mid"]);
    model.json["meshes"][0]["weights"] = json!([0.3, 0]);
    let avatar = json!({ "expressions": { "Joy": { "shapes": { "Smil": 1 } } }, "restExpression": "Calm" });
    let report = model.rigged(json!({}), avatar).run("check fox.dh-avatar --json").expect(1, &[]).stdout;
    for words in [
        "a mesh has the name of the bone `Head`",
        "`Smile` of `Head` rests at 0.3",
        "`Pout_mid` corrects `Pout`",
        "no shape to blink with",
        "the rest face `Calm` is no expression",
        "`Smil`, which no mesh has",
    ] {
        assert!(report.contains(words), "`{words}` is not in {report}");
    }
}

#[test]
fn an_expression_that_is_called_like_a_viseme_is_still_absolute_and_an_unknown_role_is_named() {
    let folder = fox(json!({ "expressions": { "Aa": { "shapes": { "Frown": 1 } } } }));
    let shapes =
        folder.info("fox.dh-avatar --expression Joy --expression Aa@1 --expression aa --time 2")["shapes"].take();
    assert_eq!([&shapes["Smile"], &shapes["Frown"], &shapes["vrc.v_aa"]], [0.0, 1.0, 1.0]);
    folder.run("info fox.dh-avatar --role minig").expect(0, &["no accessory has the role `minig`"]);
}
