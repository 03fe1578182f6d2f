//! Entities, the air around them, and many lights.

use glam::{Quat, Vec3};
use palletview::color::linear_from_srgb;
use serde_json::{Value, json};

use crate::humanoid::Humanoid;
use crate::place::{ABOVE, Place};
use crate::support::{assert_at, assert_color, assert_near, display, shot, stage};

#[test]
fn instances_hang_from_their_parents_and_disabled_ones_are_not_built() {
    let mut place = Place::new();
    let quad = |more: Value| crate::model::merged(json!({ "object": "quad.dh-obj" }), more);
    place.add("instance", quad(json!({ "name": "Cup", "parent": "Table", "position": [1, 0, 0] })));
    place.add(
        "instance",
        quad(json!({ "name": "Table", "position": [0, 1, 0], "rotation": [0, 90, 0], "scale": [2, 1, 1] })),
    );
    place.add("instance", json!({ "name": "Gone", "object": "nowhere.dh-obj", "enabled": false }));
    place.add("light", json!({ "parent": "Gone" }));
    place.more = json!({ "patches": [{ "$type": "dh.import-model", "path": "quad.glb", "as": "Ground" }] });
    let info = place.saved().info("m.dh-map");
    assert_at(&info, "Table/Cup/Quad", [0.0, 1.0, -2.0]);
    assert_at(&info, "Ground/Quad", [0.0; 3]);
    assert_eq!((&info["triangles"], &info["lights"]), (&json!(6), &json!(0)));
    for (hide, triangles) in [("Table", 2), ("Cup", 4), ("Table/Cup/Quad", 4), ("Ground", 4)] {
        assert_eq!(place.folder.info(&format!("m.dh-map --hide {hide}"))["triangles"], triangles, "{hide}");
    }
    place.folder.run("info m.dh-map --hide Tabel").expect(2, &["`Table`"]);
    place
        .folder
        .write("child.dh-map", json!({ "inherits": "m.dh-map", "entities": [{ "$type": "dh.light" }] }).to_string());
    let child = place.folder.info("child.dh-map");
    assert_eq!((&child["triangles"], &child["lights"]), (&json!(6), &json!(1)));
}

#[test]
fn a_bad_entity_costs_only_itself_and_a_repeated_slip_is_told_once() {
    let mut place = Place::new();
    place.add("instance", json!({ "name": "A", "object": "quad.dh-obj", "parent": "B" }));
    place.add("instance", json!({ "name": "B", "object": "quad.dh-obj", "parent": "A" }));
    place.add("instance", json!({ "name": "Good", "object": "quad.dh-obj", "animation": "spin" }));
    place.add("instance", json!({ "object": "quad.dh-obj", "parent": "Godo" }));
    for _ in 0..500 {
        place.add("spawn", json!({}));
        place.add("instance", json!({ "object": "gone.dh-obj" }));
    }
    let words = ["each other's parents", "`Good`", "`dh.spawn`", "499 more", "gone.dh-obj", "`spin`"];
    let run = place.saved().run("info m.dh-map --json").expect(1, &words);
    assert_eq!((&run.json()["triangles"], run.stderr.matches("error[").count()), (&json!(2), 5), "{}", run.stderr);
}

#[test]
fn a_props_box_is_not_stretched_and_check_says_what_unity_hosts_leave_out() {
    let mut place = Place::new();
    let prop = json!({
        "patches": [{ "$type": "dh.import-model", "path": "quad.glb" }],
        "components": [{ "$type": "dh.physicsProp", "size": [1, 2, 3] }],
    });
    place.folder.write("crate.dh-obj", prop.to_string());
    place.add("instance", json!({ "name": "Shelf", "object": "quad.dh-obj", "scale": 2 }));
    place.add(
        "instance",
        json!({ "name": "Box", "object": "crate.dh-obj", "position": [1, 0, 0], "scale": 5, "parent": "Shelf" }),
    );
    place.more = json!({ "lightmaps": { "resolution": 64 } });
    let want = json!([{ "path": "Shelf/Box", "position": [2.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "size": [1.0, 2.0, 3.0] }]);
    assert_eq!(place.saved().info("m.dh-map")["physicsProps"], want);
    let report = place.folder.run("check m.dh-map --json --deny-warnings").expect(0, &[]).stdout;
    for words in ["skip an instance that has a parent: `Box`", "lightmaps", "plain default material: `Quad`"] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn instances_share_one_batch_and_a_view_finds_only_its_own() {
    let mut place = Place::new();
    (0..10_000).for_each(|index| {
        place.square("quad", [(index % 100) as f32 * 2.0, 0.0, (index / 100) as f32 * 2.0], Vec3::Y, 1.0)
    });
    let shot = shot("--eye 100,20,100 --target 100,0,100 --fov 17 --size 64x64");
    let stage = stage(&place.saved().path("m.dh-map"), &shot);
    let view = stage.frame(&shot).unwrap().viewpoint.frustum();
    let runs = stage.posed.find(|bounds| view.touches(bounds));
    assert_eq!(
        Vec::from_iter(runs.iter().map(|run| (run.batch.placements.len(), run.placements.len()))),
        [(10_000, 9)]
    );
}

#[test]
fn a_map_opens_through_its_first_camera_under_its_own_sky() {
    let mut place = Place::new();
    place.object("red", json!({ "shader": "unlit", "tint": [1, 0, 0] }));
    place.add("instance", json!({ "name": "Mark", "object": "red.dh-obj", "position": [50, 0, 0] }));
    place.add("camera", json!({ "name": "Near", "position": [50, 3, 1], "target": "Mark", "fov": 10 }));
    place.add("camera", json!({ "name": "Up", "rotation": [90, 0, 0], "fov": 10 }));
    place.add("camera", json!({ "name": "Level", "target": [0, 0, 5], "fov": 0.1 }));
    place.more = json!({ "sky": { "zenith": "#204080", "horizon": "#c0c0c0" } });
    let middle = |options: &str| {
        display(&place.saved().path("m.dh-map"), &format!("--size 9x9 --tonemap none {options}"))[(4, 4)].0
    };
    assert_eq!([middle(""), middle("--view Up")], [[255, 0, 0, 255], [0x20, 0x40, 0x80, 255]]);
    assert!(middle("--view Level")[0].abs_diff(0xc0) <= 3);
}

#[test]
fn ambient_light_falls_on_surfaces_in_place_of_the_skys() {
    let mut place = Place::new();
    place.square("quad", Vec3::ZERO, Vec3::Y, 10.0);
    place.more = json!({ "ambient": { "color": [0.5, 1, 0], "intensity": 2 } });
    let lit = |place: &Place| place.light(&format!("{ABOVE} --env auto --profile urp")).middle() / 0.98;
    assert_color(lit(&place).with_w(1.0), [2.0 * linear_from_srgb(0.5), 2.0, 0.0, 1.0]);
    place.more["sky"] = json!({ "zenith": "#000000", "horizon": "#000000", "ground": "#000000" });
    assert_near(lit(&place).y, 2.0 * 0.96 / 0.98);
    place.more["sky"] = json!("sky.hdr");
    place.folder.write("sky.hdr", "not an image");
    place.saved().run("render m.dh-map --size 8x8 -o out.png").expect(1, &["sky.hdr"]);
    place.folder.run("check m.dh-map").expect(1, &[]);
}

#[test]
fn each_profile_has_its_own_fog() {
    let mut place = Place::new();
    place.object("black", json!({ "shader": "unlit", "tint": [0, 0, 0] }));
    place.square("black", Vec3::ZERO, Vec3::Y, 100.0);
    place.more = json!({ "fog": { "color": [1, 1, 1], "density": 0.05 } });
    // The corner of a wide view is farther away than it is deep.
    let slant = (1.0 + 2.0 * (32.0f32 / 32.5).powi(2)).sqrt();
    let height_m = 0.144_765 * 50.0;
    for (profile, fog_m) in [
        ("gltf", 20.0 * slant),
        ("builtin", 19.0),
        ("urp", 19.0),
        ("hdrp", slant * height_m * (1.0 - (-20.0f32 / height_m).exp())),
    ] {
        let light = place.light(&format!("{ABOVE} --fov 90 --profile {profile}"));
        assert_near(light.image[(0, 0)][0], 1.0 - (-0.05 * fog_m).exp());
    }
}

#[test]
fn many_lamps_each_light_their_own_patch_as_one_alone_does() {
    let floor = || {
        let mut place = Place::new();
        place.square("quad", Vec3::ZERO, Vec3::Y, 100.0);
        place
    };
    let lamp = |x: f32, z: f32| json!({ "position": [x, 0.3, z], "range": 0.55, "intensity": 0.5 });
    let (mut one, mut many) = (floor(), floor());
    one.add("light", lamp(0.0, 0.0));
    (0..400).for_each(|index| many.add("light", lamp((index % 20 - 10) as f32, (index / 20 - 10) as f32)));
    many.add("light", json!({ "position": [0, 500, 0], "range": 400 }));
    for profile in ["gltf", "builtin", "urp", "hdrp"] {
        let [one, many] = [&one, &many]
            .map(|place| place.light(&format!("--eye 0,2000,0 --fov 0.114592 --size 64x64 --profile {profile}")).image);
        assert!(one[(32, 32)][0] > 0.01);
        for (x, y, pixel) in many.enumerate_pixels() {
            assert_near(pixel[0], one[(24 + (x + 8) % 16, 24 + (y + 8) % 16)][0]);
        }
    }
}

#[test]
fn a_lamp_with_no_range_ends_at_one_percent_and_a_sun_shines_along_its_minus_z() {
    let mut place = Place::new();
    place.square("quad", Vec3::ZERO, Vec3::Y, 100.0);
    place.add("light", json!({ "position": [0, 1, 0], "intensity": 0.04 }));
    let light = place.light(ABOVE);
    assert!(light.over(1.6, 0.0).x > 0.0 && light.over(1.8, 0.0).x == 0.0);
    place.entities.pop();
    place.add("light", json!({ "kind": "sun", "rotation": [-30, 0, 0] }));
    let options = "--eye 0,20,0 --target 0,0,0 --size 9x9 --env none --tonemap none";
    let [own, given] =
        ["", "--sun 0,0.5,0.866025"].map(|sun| display(&place.saved().path("m.dh-map"), &format!("{options} {sun}")));
    assert!(own == given && own[(4, 4)][0] > 150);
}

#[test]
fn avatars_in_a_map_move_and_look_at_each_other_alike_at_any_frame_rate() {
    let mut place = Place::new();
    let mut body = Humanoid::default().model();
    body.add_face("Face", &["Blink"]);
    place.folder.write("body.glb", body.glb());
    place.folder.write("reach.glb", crate::rigs::with_clip(Humanoid::default().model()).glb());
    place.folder.write("body.dh-avatar", r#"{ "patches": [{ "$type": "dh.import-model", "path": "body.glb" }] }"#);
    place.add("instance", json!({ "name": "A", "object": "body.dh-avatar" }));
    place.add("instance", json!({ "name": "B", "object": "body.dh-avatar", "position": [0.7, 0, 2], "rotation": [0, 200, 0], "animation": "idle" }));
    place.add(
        "instance",
        json!({ "name": "C", "object": "body.dh-avatar", "position": [40, 0, 0], "animation": "reach.glb#Reach" }),
    );
    assert_at(
        &place.saved().info("m.dh-map --time 1"),
        "C/Armature/Hips/Spine/Chest/LeftShoulder/LeftUpperArm/LeftLowerArm/LeftHand",
        [40.2, 1.486, 0.53],
    );

    let (path, shot) = (place.folder.path("m.dh-map"), shot(""));
    let gazes = |fps: u32| {
        let mut stage = stage(&path, &shot);
        let gaze = |frame: u32| {
            stage.seek(&shot, f64::from(frame) / f64::from(fps)).unwrap();
            let first = stage.player.entities().find_map(|(_, performance)| performance).unwrap();
            let eye = first.stance.pose.world_from_node[first.object.find("LeftEye").unwrap()];
            Quat::from_affine3a(&eye) * Vec3::Z
        };
        (0..=40 * fps).map(gaze).step_by(fps as usize / 2).collect::<Vec<_>>()
    };
    let (slow, to_other) = (gazes(2), Vec3::new(0.67, 0.0, 1.85).normalize());
    assert!(slow.iter().filter(|gaze| gaze.angle_between(to_other) < 0.06).count() > slow.len() / 2);
    assert!(slow.iter().zip(gazes(30)).all(|(a, b)| a.distance(b) < 1e-4));
}

#[test]
fn a_lamp_just_over_a_ceiling_does_not_light_the_room() {
    let mut place = Place::new();
    place.room(Vec3::ZERO, 4.0, 1.0);
    place.add("light", json!({ "position": [0, 2.005, 0], "range": 20, "intensity": 5, "shadows": true }));
    assert_eq!(place.light("--eye 1,1,1.5 --target 0,-2,0").brightest(), 0.0);
}

#[test]
fn a_second_sun_that_asks_for_shadows_is_warned_of() {
    let mut place = Place::new();
    place.square("quad", Vec3::ZERO, Vec3::Y, 4.0);
    let warns = |place: &Place| {
        place.saved().run("render m.dh-map --size 8x8 -o m.png").expect(0, &[]).stderr.contains("several suns")
    };
    place.add("light", json!({ "kind": "sun" }));
    place.add("light", json!({ "kind": "sun", "shadows": false }));
    assert!(!warns(&place));
    place.add("light", json!({ "kind": "sun" }));
    assert!(warns(&place));
}
