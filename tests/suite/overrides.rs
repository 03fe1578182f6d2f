//! Unity platform overrides, `--unity-project`, and reading a built material back.

use palletview::Profile;
use palletview::profile::{Faces, Pipeline};
use serde_json::json;

use crate::pallets::pallet;
use crate::support::{Folder, Light, assert_color, assert_near, shot, stage};

const OVERRIDE: &str = "platforms/unity/materials/fur.jsonc";

fn left(folder: &Folder, options: &str) -> glam::Vec4 {
    Light::of(&folder.path("fox.dh-obj"), options).at(-1.0, 0.0)
}

#[test]
fn fade_takes_the_reflections_that_transparent_keeps() {
    let folder = pallet(r#"{ "tint": [0, 0, 0, 0.25], "properties": { "roughness": 0 } }"#);
    for (mode, reflected, alpha) in
        [("transparent", 0.04, 0.25), ("fade", 0.01, 0.25), ("opaque", 0.04, 1.0), ("cutout", 0.0, 0.0)]
    {
        folder.write(OVERRIDE, json!({ "properties": { "_Mode": mode } }).to_string());
        for profile in ["builtin", "urp", "hdrp"] {
            let alpha = if (profile, mode) == ("builtin", "transparent") { 0.28 } else { alpha };
            assert_color(
                left(&folder, &format!("--env 1,1,1 --profile {profile}")),
                [reflected, reflected, reflected, alpha],
            );
        }
        assert_near(left(&folder, "").w, 0.25);
    }
    folder.write("red.dh-mat", r#"{ "inherits": "materials/fur.dh-mat" }"#);
    assert_eq!(folder.info("red.dh-mat --profile builtin")["materials"][0]["properties"]["_Mode"], 1.0);
}

#[test]
fn raw_properties_lie_over_the_workspaces_and_bring_their_keywords() {
    let folder = pallet("{}");
    folder.write(
        "dh-config.jsonc",
        r#"{ "platforms": { "unity": { "properties": { "_Smoothness": 0.25, "_Metallic": 1 } } } }"#,
    );
    let raw =
        json!({ "_Smoothness": 0.75, "_EmissionColor": [0, 2, 0, 1], "_Cull": 0, "_BumpMap": "textures/Mask Map.png" });
    folder.write(OVERRIDE, json!({ "properties": raw }).to_string());
    let material = folder.info("fox.dh-obj --workspace . --profile urp")["materials"][0].take();
    assert_eq!([&material["properties"]["_Smoothness"], &material["properties"]["_Metallic"]], [0.75, 1.0]);
    assert_eq!(material["keywords"], json!(["_EMISSION", "_NORMALMAP"]));
    assert_color(
        Light::of(&folder.path("fox.dh-obj"), "--profile urp --eye 0,0,-20").at(1.0, 0.0),
        [0.0, 2.0, 0.0, 1.0],
    );
    assert_eq!(left(&folder, "").y, 0.0);
}

#[test]
fn a_games_own_shader_gets_the_map_unconverted_and_is_drawn_as_lit() {
    let folder = pallet(r#"{ "textures": { "metallicRoughness": "textures/Mask Map.png" } }"#);
    let plain = left(&folder, "--profile urp --env 1,1,1");
    folder.write(OVERRIDE, r#"{ "shader": "MK/Toon" }"#);
    assert_eq!(left(&folder, "--profile urp --env 1,1,1"), plain);
    let run = folder.run("info fox.dh-obj --json --profile urp").expect(0, &["warning[custom-shader]", "MK/Toon"]);
    let material = &run.json()["materials"][0];
    assert_eq!(material["shader"], "MK/Toon");
    assert_eq!(
        material["properties"]["_MetallicGlossMap"],
        "r: 1, g: textures/Mask Map.png@g, b: textures/Mask Map.png@b, a: 1"
    );
    assert_eq!(folder.run("info fox.dh-obj").stderr, "");
}

#[test]
fn a_built_material_reads_back_as_its_surface() {
    let material = r#"{ "tint": [1, 0.5, 0, 0.5], "emissiveColor": [0.5, 0, 0], "doubleSided": true, "uvScale": [2, 3], "uvOffset": [0.25, 0.5],
        "textures": { "baseColor": "textures/Mask Map.png", "normal": "textures/Mask Map.png" } }"#;
    let folder = pallet(material);
    folder.write(OVERRIDE, r#"{ "shader": "ULTRAKILL/Master" }"#);
    let stage = stage(&folder.path("fox.dh-obj"), &shot("--env none"));
    let material = stage.asset.scene.materials()[0];
    for (profile, pipeline) in
        [(Profile::Builtin, Pipeline::Builtin), (Profile::Urp, Pipeline::Urp), (Profile::Hdrp, Pipeline::Hdrp)]
    {
        let back = profile.properties(material).read_back(pipeline);
        assert_color(back.base_color, material.base_color);
        assert_near(back.emission.x, material.emission.x);
        assert_eq!(
            (&back.base_map, &back.normal_map, back.base_uv_transform),
            (&material.base_color_map, &material.normal_map, material.base_uv_transform)
        );
        assert_eq!((back.is_transparent, back.is_premultiplied, back.cutoff, back.queue), (true, true, None, 3000));
        assert_eq!(back.faces == Faces::Both, pipeline != Pipeline::Builtin);
    }
}

#[test]
fn a_unity_project_chooses_the_profile() {
    let folder = pallet("{}");
    let profile = |options: &str| {
        folder.info(&format!("fox.dh-obj --unity-project game {options}"))["materials"][0]["profile"].take()
    };
    let graphics = |reference: &str| {
        folder.write(
            "game/ProjectSettings/GraphicsSettings.asset",
            format!("GraphicsSettings:\r\n  m_CustomRenderPipeline: {reference}\r\n"),
        )
    };
    folder.write("game/readme.txt", "");
    folder.run("info fox.dh-obj --unity-project game").expect(2, &["not a Unity project"]);
    folder.write(
        "game/Packages/manifest.json",
        r#"{ "dependencies": { "com.unity.render-pipelines.universal": "17.0.3" } }"#,
    );
    assert_eq!(profile(""), "urp");
    graphics("{fileID: 0}");
    assert_eq!(profile(""), "builtin", "an installed package that no setting uses");
    folder.write("game/ProjectSettings/ProjectSettings.asset", "PlayerSettings:\n  m_ActiveColorSpace: 0\n");
    assert_eq!(profile(""), "builtin-gamma");
    graphics("{fileID: 11400000, guid: abc123,\r\n    type: 2}");
    assert_eq!(profile(""), "urp", "the asset is missing, so the manifest decides");
    folder.write("game/Assets/Settings/High.asset.meta", "fileFormatVersion: 2\nguid: abc123\n");
    folder.write(
        "game/Assets/Settings/High.asset",
        "  m_Script: {fileID: 11500000, guid: 0cf1dab834d4ec34195b920ea7bbf9ec, type: 3}\n",
    );
    assert_eq!((profile(""), profile("--profile gltf")), (json!("hdrp"), json!("gltf")));
    graphics("{fileID: 0}");
    let levels = "m_CurrentQuality: 1\n  - customRenderPipeline: {fileID: 0}\n  - customRenderPipeline: {fileID: 11400000, guid: abc123, type: 2}\n";
    folder.write("game/ProjectSettings/QualitySettings.asset", levels);
    assert_eq!(profile(""), "hdrp");
}
