//! A single pallet: its manifest, objects and materials.

use palletview::color::linear_from_srgb;
use palletview::{Code, Diagnostic};
use serde_json::json;

use crate::model::{Model, png, row, unlit, with_base_map};
use crate::support::{Folder, Light, assert_color, assert_near};

pub const OBJECT: &str = r#"{ "patches": [
    { "$type": "dh.import-model", "path": "models/body.glb", "as": "Body" },
    { "$type": "dh.set-material", "target": "Body/Left", "slot": 0, "path": "materials/fur.dh-mat" }
] }"#;

/// A pallet whose object is a quad of `material` at x = −1 and a blue one at x = 1.
pub fn pallet(material: &str) -> Folder {
    let mut model = Model::default();
    let stale = model.texture_of(json!({ "uri": "never-loaded.png" }));
    model.add_quad(with_base_map(unlit([1.0; 4]), stale), json!({ "name": "Left", "translation": [-1, 0, 0] }));
    model.add_quad(unlit([0.0, 0.0, 1.0, 1.0]), json!({ "name": "Right", "translation": [1, 0, 0] }));
    let folder = Folder::new();
    folder.write("pallet.dh", r#"{ "id": "com.example.fox", "name": "Fox", "version": "1.0.0" }"#);
    folder.write("models/body.glb", model.glb());
    folder.write("textures/Mask Map.png", png(&row(&[[51, 102, 204, 128]])));
    folder.write("fox.dh-obj", OBJECT);
    folder.write("materials/fur.dh-mat", material);
    folder
}

pub fn left(material: &str, options: &str) -> glam::Vec4 {
    let light = Light::of(&pallet(material).path(""), options);
    assert!(light.diagnostics.is_empty(), "{:#?}", light.diagnostics);
    light.at(-1.0, 0.0)
}

fn places(light: &Light) -> Vec<(Code, u32, u32)> {
    light
        .diagnostics
        .iter()
        .map(|&Diagnostic { code, line, column, .. }| (code, line.unwrap(), column.unwrap()))
        .collect()
}

#[test]
fn a_pallet_opens_by_its_folder_its_manifest_or_its_object() {
    let folder = pallet(r#"{ "shader": "unlit", "tint": [1, 0.5, 0, 1] }"#);
    for input in ["", "pallet.dh", "fox.dh-obj"] {
        let light = Light::of(&folder.path(input), "");
        assert!(light.diagnostics.is_empty(), "{:#?}", light.diagnostics);
        assert_color(light.at(-1.0, 0.0), [1.0, 0.214, 0.0, 1.0]);
        assert_color(light.at(1.0, 0.0), [0.0, 0.0, 1.0, 1.0]);
    }
    assert_color(Light::of(&folder.path("materials/fur.dh-mat"), "").middle(), [1.0, 0.214, 0.0, 1.0]);
    assert_eq!(folder.run("info . --json").json()["nodes"][2]["path"], "Body/Right");
}

#[test]
fn a_definition_as_people_save_it_reads_as_a_clean_one() {
    let clean = r#"{ "textures": { "baseColor": "textures/Mask Map.png" } }"#;
    let messy = "\u{feff}// 毛皮\r\n{ /* a */ \"$type\": \"dh.material\",\r\n \"textures\": { \"baseColor\": \"Textures\\\\mask map.PNG\", }, }\r\n";
    let qualified = r#"{ "textures": { "baseColor": "com.example.fox:textures/Mask Map.png" } }"#;
    for material in [clean, messy, qualified] {
        assert_color(
            left(material, "--debug base-color"),
            glam::Vec3::new(0.2, 0.4, 0.8).map(linear_from_srgb).extend(1.0),
        );
    }
}

#[test]
fn material_values_follow_the_format() {
    let packed = r#"{ "textures": { "metallicRoughness": "textures/Mask Map.png" } }"#;
    let single = r#"{ "textures": { "roughness": "textures/Mask Map.png@a" }, "properties": { "roughness": 0.5 } }"#;
    let occluded = r#"{ "textures": { "occlusion": "textures/Mask Map.png" } }"#;
    for (material, options, want) in [
        ("{}", "--debug roughness --profile urp", 1.0),
        ("{}", "--debug metallic", 0.0),
        (r#"{ "properties": { "smoothness": 0.8 } }"#, "--debug roughness", 0.2),
        (packed, "--debug metallic", 0.8),
        (packed, "--debug roughness --profile hdrp", 0.4),
        (single, "--debug roughness --profile urp", 0.251),
        (single, "--debug metallic --profile urp", 0.0),
        (occluded, "--debug occlusion", 0.2),
        (occluded, "--debug occlusion --profile urp", 0.4),
        (r##"{ "emissiveColor": "#ff0000", "properties": { "emissiveIntensity": 3 } }"##, "", 3.0),
    ] {
        assert_near(left(material, options).x, want);
    }
}

#[test]
fn the_tints_alpha_picks_blending_and_a_textures_never_does() {
    assert_near(left(r#"{ "tint": [1, 1, 1, 0.25] }"#, "").w, 0.25);
    assert_eq!(left(r#"{ "tint": [1, 1, 1, 0.25], "alphaMode": "opaque" }"#, "").w, 1.0);
    assert_eq!(left(r#"{ "textures": { "baseColor": "textures/Mask Map.png" } }"#, "").w, 1.0);
}

#[test]
fn faults_are_placed_and_the_rest_still_loads() {
    let folder =
        pallet("{\n  \"shader\": \"unlit\",\n  \"tnit\": 1,\n  \"tint\": [1, 0, 0],\n  \"alphaCutoff\": 1e999\n}");
    let light = Light::of(&folder.path(""), "");
    assert_eq!(places(&light), [(Code::BadValue, 5, 18), (Code::UnknownKey, 3, 3)]);
    assert_eq!(light.diagnostics[1].remedy, "did you mean `tint`?");
    assert_color(light.at(-1.0, 0.0), [1.0, 0.0, 0.0, 1.0]);

    folder.write("materials/fur.dh-mat", "{}");
    let patches = r#"{ "patches": [
{ "$type": "dh.import-model", "path": "models/body.glb", "az": "Body" },
{ "$type": "dh.explode" },
{ "$type": "dh.set-material", "target": 7, "path": "materials/fur.dh-mat" },
{ "$type": "dh.set-material", "target": "Rihgt", "path": "materials/fur.dh-mat" },
{ "$type": "dh.set-material", "target": "Right", "slot": 1, "path": "materials/fur.dh-mat" },
{ "$type": "dh.set-material", "target": "Left", "path": "../fur.dh-mat" }
] }"#;
    let light = Light::of(&folder.write("fox.dh-obj", patches), "--debug base-color");
    let want = [
        (Code::BadValue, 3, 12),
        (Code::BadValue, 4, 41),
        (Code::UnknownKey, 2, 58),
        (Code::BadTarget, 5, 41),
        (Code::BadTarget, 6, 41),
        (Code::OutsideRoot, 7, 57),
    ];
    assert_eq!(places(&light), want);
    assert_color(light.at(-1.0, 0.0), [0.214, 0.214, 0.214, 1.0]);
    folder.run("render fox.dh-obj -o out.png --size 8x8").expect(1, &["fox.dh-obj:5:41", "did you mean `Right`?"]);
}

#[test]
fn broken_json_is_placed_and_several_objects_are_listed() {
    let folder = pallet("{}");
    folder.write("hat.dh-obj", "{\n  \"name\": \"Hat\"\n  \"patches\": []\n}");
    folder.run("info hat.dh-obj").expect(2, &["hat.dh-obj:2:"]);
    folder.run("render . -o out.png").expect(2, &["fox.dh-obj", "hat.dh-obj"]);
}
