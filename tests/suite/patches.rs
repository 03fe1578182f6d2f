//! Each patch, and `dh.renderer`.

use serde_json::{Value, json};

use crate::model::{Model, matte, unlit};
use crate::support::{Folder, Light, assert_at};
use crate::workspaces::rigged;

/// A pallet whose `fox.dh-obj` is the rigged body and then `patches`. `hat.dh-obj` is a quad called `Hat`.
fn fox(patches: Value, components: Value) -> Folder {
    let (folder, mut hat) = (Folder::new(), Model::default());
    hat.add_quad(unlit([1.0; 4]), json!({ "name": "Hat", "translation": [0, 0.5, 0] }));
    folder.write("hat.glb", hat.glb());
    folder.write("body.glb", rigged("Body", [1.0; 4], [0.0; 3]).glb());
    folder.write_all(&[
        ("pallet.dh", r#"{ "id": "com.example.fox" }"#),
        ("base.dh-obj", r#"{ "patches": [{ "$type": "dh.import-model", "path": "body.glb" }] }"#),
        ("hat.dh-obj", r#"{ "patches": [{ "$type": "dh.import-model", "path": "hat.glb" }] }"#),
    ]);
    folder.write(
        "fox.dh-obj",
        json!({ "inherits": "base.dh-obj", "patches": patches, "components": components }).to_string(),
    );
    folder
}

fn patched(patches: Value) -> Value {
    fox(patches, json!([])).info("fox.dh-obj")
}

#[test]
fn a_transform_replaces_only_what_it_gives_and_turns_about_z_then_x_then_y() {
    let set = |rotation| {
        patched(json!([{ "$type": "dh.set-transform", "target": "Hips", "rotation": rotation, "scale": [2, 2, 2] }]))
    };
    assert_at(&set(json!([90, 90, 0])), "Armature/Hips/Spine", [2.0, 0.0, 0.0]);
    assert_at(&set(json!([0, 90, 90])), "Armature/Hips/Spine", [0.0, 0.0, 2.0]);
    assert_at(&set(json!([0, 0, 1, 0])), "Armature/Hips/Spine", [0.0, -2.0, 0.0]);
}

#[test]
fn an_imported_object_keeps_its_size_under_a_scaled_armature_and_is_worn_by_role() {
    let folder = fox(
        json!([
            { "$type": "dh.set-transform", "target": "Armature", "scale": [0.01, 0.01, 0.01] },
            { "$type": "dh.import-object", "path": "hat.dh-obj", "parent": "Spine", "as": "Party", "role": "party" },
            { "$type": "dh.import-object", "path": "hat.dh-obj", "parent": "Hips" },
        ]),
        json!([]),
    );
    let (plain, party) = (folder.info("fox.dh-obj"), folder.info("fox.dh-obj --role party"));
    assert_at(&plain, "Armature/Hips/Hat", [0.0, 0.5, 0.0]);
    assert_at(&party, "Armature/Hips/Spine/Party/Hat", [0.0, 0.51, 0.0]);
    assert_eq!(
        (&plain["triangles"], &party["triangles"], &plain["bounds"]["max"][0]),
        (&json!(4), &json!(6), &json!(0.5))
    );
}

#[test]
fn an_imported_objects_targets_look_only_inside_it() {
    let folder = fox(json!([{ "$type": "dh.import-object", "path": "hat.dh-obj" }]), json!([]));
    folder.write("hat.dh-obj", r#"{ "patches": [{ "$type": "dh.remove-object", "target": "Body" }] }"#);
    folder.run("info fox.dh-obj").expect(1, &["hat.dh-obj:1:", "`Body`"]);
}

#[test]
fn a_new_parent_keeps_the_world_place_unless_told_not_to_and_a_bone_wins_over_a_mesh() {
    let hat = json!({ "$type": "dh.import-object", "path": "hat.dh-obj" });
    let under = |patch: Value| patched(json!([hat, patch]));
    assert_at(
        &under(json!({ "$type": "dh.set-parent", "target": "Hat", "parent": "Spine" })),
        "Armature/Hips/Spine/Hat",
        [0.0, 0.5, 0.0],
    );
    let local = json!({ "$type": "dh.set-parent", "target": "Hat", "parent": "Spine", "keepWorld": false });
    assert_at(&under(local.clone()), "Armature/Hips/Spine/Hat", [0.0, 1.5, 0.0]);
    let attach = json!({ "$type": "dh.armature-link", "source": "Hat", "target": "Spine", "mode": "attach" });
    assert_at(&under(attach), "Armature/Hips/Spine/Hat", [0.0, 0.5, 0.0]);

    let folder = fox(json!([hat, local]), json!([]));
    folder.write("body.glb", rigged("Spine", [1.0; 4], [0.0; 3]).glb());
    assert_at(&folder.info("fox.dh-obj"), "Armature/Hips/Spine/Hat", [0.0, 1.5, 0.0]);
    let looped = json!([{ "$type": "dh.set-parent", "target": "Hips", "parent": "Spine" }]);
    fox(looped, json!([])).run("info fox.dh-obj").expect(1, &["under itself"]);
}

#[test]
fn removing_a_bone_leaves_its_vertices_where_they_were() {
    let info = patched(json!([{ "$type": "dh.remove-object", "target": "Spine" }]));
    assert_eq!((info["nodes"].as_array().unwrap().len(), &info["bounds"]["max"][1]), (3, &json!(1.5)));
    assert_eq!(patched(json!([{ "$type": "dh.remove-object", "target": "Body" }]))["triangles"], 0);
}

#[test]
fn shapes_are_set_by_patch_and_then_by_renderer() {
    let patch = json!([{ "$type": "dh.set-blendshape", "target": "Body", "name": "Wide", "weight": 0.5 }]);
    let info = patched(patch.clone());
    assert_eq!((&info["shapes"]["Wide"], &info["bounds"]["max"][0]), (&json!(0.5), &json!(0.75)));
    let renderer = |shapes| json!([{ "$type": "dh.renderer", "target": "Body", "blendShapes": shapes }]);
    assert_eq!(fox(patch, renderer(json!({ "Wide": 1 }))).info("fox.dh-obj")["shapes"]["Wide"], 1.0);
    fox(json!([]), renderer(json!({ "wied": 1 }))).run("info fox.dh-obj").expect(1, &["did you mean `Wide`?"]);
    fox(json!([]), renderer(json!({ "Wide": 100 }))).run("info fox.dh-obj").expect(1, &["from 0 to 1"]);
}

#[test]
fn a_renderer_can_be_off_or_cast_no_shadow() {
    let mut wall = Model::default();
    wall.add_quad(matte(), json!({ "translation": [0, 0, -1], "scale": [4, 4, 1] }));
    let light = |settings: Value| {
        let renderer = crate::model::merged(json!({ "$type": "dh.renderer", "target": "Body" }), settings);
        let folder = fox(json!([{ "$type": "dh.import-model", "path": "wall.glb" }]), json!([renderer]));
        folder.write("wall.glb", wall.glb());
        let light = Light::of(&folder.path("fox.dh-obj"), "--sun 0,1.5,1");
        [light.at(0.0, 1.0).x == 1.0, light.at(0.0, -0.5).x == 0.0]
    };
    assert_eq!(light(json!({})), [true, true]);
    assert_eq!(light(json!({ "castShadows": false })), [true, false]);
    assert_eq!(light(json!({ "enabled": false })), [false, false]);
}

#[test]
fn cycles_and_endless_fans_are_refused() {
    let folder = fox(json!([{ "$type": "dh.import-object", "path": "hat.dh-obj" }]), json!([]));
    folder.write("hat.dh-obj", r#"{ "patches": [{ "$type": "dh.import-object", "path": "fox.dh-obj" }] }"#);
    folder.run("info fox.dh-obj").expect(2, &["fox.dh-obj -> hat.dh-obj -> fox.dh-obj"]);
    folder.write("base.dh-obj", r#"{ "inherits": "fox.dh-obj" }"#);
    folder.run("info fox.dh-obj").expect(2, &["base.dh-obj -> fox.dh-obj -> base.dh-obj"]);
    folder.write("a.dh-tex", r#"{ "source": "a.dh-tex@r" }"#);
    folder.run("info a.dh-tex").expect(1, &["a.dh-tex -> a.dh-tex"]);

    folder.write("0.dh-obj", r#"{ "patches": [{ "$type": "dh.import-model", "path": "hat.glb" }] }"#);
    for level in 1..=30 {
        let import = json!({ "$type": "dh.import-object", "path": format!("{}.dh-obj", level - 1) });
        folder.write(&format!("{level}.dh-obj"), json!({ "patches": vec![import; 10] }).to_string());
    }
    folder.run("info 30.dh-obj").expect(2, &["over the limit"]);
}
