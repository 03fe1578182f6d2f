//! MToon against its equations.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use crate::model::{CORNERS, Model, lit, merged, row, with_base_map};
use crate::support::{assert_color, display};

const BASE: Vec3 = Vec3::new(0.8, 0.6, 0.4);
const SHADE: Vec3 = Vec3::new(0.1, 0.2, 0.3);

fn toon(settings: Value) -> Value {
    let settings = merged(json!({ "shadeColorFactor": SHADE.to_array() }), settings);
    merged(lit(BASE.extend(1.0).into(), 0.0, 1.0), json!({ "extensions": { "VRMC_materials_mtoon": settings } }))
}

fn sun_at(n_dot_l: f32) -> String {
    format!("--shadows off --sun {},0,{n_dot_l}", (1.0 - n_dot_l * n_dot_l).sqrt())
}

#[test]
fn light_ramps_from_the_shade_colour_to_the_base_colour() {
    let model = Model::of_quad(|_| toon(json!({ "shadingToonyFactor": 0.6, "shadingShiftFactor": -0.2 })));
    for n_dot_l in [-0.8, 0.0, 0.3, 0.9] {
        let share = ((n_dot_l - 0.2 + 0.4) / 0.8_f32).clamp(0.0, 1.0);
        assert_color(model.light(&sun_at(n_dot_l)).middle(), SHADE.lerp(BASE, share).extend(1.0));
    }
    assert_color(model.light("--env 0.5,0.5,0.5").middle(), (BASE * 0.5).extend(1.0));
}

#[test]
fn the_rim_and_emission_add_to_it() {
    let rim = json!({
        "parametricRimColorFactor": [0, 0, 1],
        "parametricRimLiftFactor": 0.5,
        "parametricRimFresnelPowerFactor": 2,
        "rimLightingMixFactor": 0,
    });
    let model = Model::of_quad(|_| merged(toon(rim), json!({ "emissiveFactor": [0.3, 0, 0] })));
    assert_color(model.light("").middle(), [0.3, 0.0, 0.25, 1.0]);
}

#[test]
fn an_outline_is_as_wide_as_it_says_in_metres_or_in_screen_heights() {
    for (mode, width) in [("worldCoordinates", 0.5), ("screenCoordinates", 0.125)] {
        let mut model = Model::default();
        let outline = json!({ "outlineWidthMode": mode, "outlineWidthFactor": width, "outlineColorFactor": [0, 1, 0], "outlineLightingMixFactor": 0 });
        // A back face whose normals point outwards along X, as at a silhouette.
        let attributes = json!({ "NORMAL": model.floats(&CORNERS.map(|[x, ..]| [x.signum(), 0.0, 0.0])) });
        let more = json!({ "attributes": attributes, "indices": model.shorts(&[[0], [2], [1], [0], [3], [2]]) });
        let quad = merged(model.quad(toon(outline)), more);
        model.add(quad, json!({}));
        let light = model.light("");
        assert_color(light.at(0.92, 0.0), [0.0, 1.0, 0.0, 1.0]);
        assert_color(light.at(1.08, 0.0), Vec4::ZERO);
    }
}

#[test]
fn uvs_scroll_with_the_clock() {
    let model = Model::of_quad(|model| {
        let stripes = model.texture(&row(&[[255; 4], [0, 0, 0, 255]]));
        with_base_map(toon(json!({ "uvAnimationScrollXSpeedFactor": 0.25 })), stripes)
    });
    let left = |time_s| model.light(&format!("--sun 0,0,1 --time {time_s}")).at(-0.25, 0.0);
    assert_color(left(0), BASE.extend(1.0));
    assert_color(left(2), Vec4::W);
}

#[test]
fn a_vrm_0_material_is_converted() {
    let mut model = Model::of_quad(|_| merged(lit([1.0; 4], 0.0, 1.0), json!({ "doubleSided": true })));
    let encoded = |color: Vec3| color.powf(1.0 / 2.2).extend(1.0).to_array();
    let properties = json!({
        "shader": "VRM/MToon",
        "floatProperties": { "_ShadeShift": -0.2, "_ShadeToony": 0.5 },
        "vectorProperties": { "_Color": encoded(BASE), "_ShadeColor": encoded(SHADE) },
    });
    model.json["extensions"] = json!({ "VRM": { "materialProperties": [properties] } });
    // The ramp of 0.x runs from the shift to mix(1, shift, toony), which is 0.4.
    assert_color(model.light(&sun_at(0.25)).middle(), SHADE.lerp(BASE, 0.75).extend(1.0));
}

#[test]
fn an_imported_vrm_keeps_its_look_its_motion_and_its_licence() {
    let mut model = crate::humanoid::Humanoid::default().vrm(json!({
        "meta": { "name": "Fox", "authors": ["The palletview authors"], "commercialUsage": "personalNonProfit" },
    }));
    let face = model.add_face("Face", &["H", "B"]);
    model.json["materials"][0] = toon(json!({ "shadingShiftFactor": -0.7, "parametricRimColorFactor": [0.5, 0, 0] }));
    let head = crate::humanoid::node_of(palletview::scene::Bone::Head);
    let hair = model.add_chain(head, "Hair", Vec3::Y * 0.1, Vec3::NEG_Z * 0.1, 3);
    let bind = |index| json!({ "morphTargetBinds": [{ "node": face, "index": index, "weight": 1 }] });
    model.json["extensions"]["VRMC_vrm"]["expressions"] = json!({ "preset": { "happy": bind(0), "blink": bind(1) } });
    model.json["extensions"]["VRMC_springBone"] = json!({
        "colliders": [{ "node": head, "shape": { "sphere": { "offset": [0, -0.1, -0.1], "radius": 0.1 } } }],
        "colliderGroups": [{ "colliders": [0] }],
        "springs": [{ "joints": Vec::from_iter(hair.iter().map(|node| json!({ "node": node, "gravityPower": 2 }))), "colliderGroups": [0] }],
    });
    let folder = model.saved();
    std::fs::rename(folder.path("model.glb"), folder.path("fox.vrm")).unwrap();
    folder.run("import fox.vrm -o fox").expect(0, &["licence"]);
    let read = |name: &str| std::fs::read_to_string(folder.path("fox").join(name)).unwrap();
    assert!(read("LICENSE.txt").contains("commercialUsage: personalNonProfit"));
    assert!(read("fox.dh-rig").contains(r#""blink": "B""#));
    assert!(["dh.springBone", "dh.springCollider", "happy"].iter().all(|word| read("fox.dh-avatar").contains(word)));
    folder.run("check fox --deny-warnings").expect(0, &[]);

    let acting = "--animation jump --time 0.9 --expression happy --look-at auto";
    let [before, after] = ["fox.vrm", "fox"].map(|input| folder.info(&format!("{input} {acting}")));
    assert_eq!(before["shapes"], after["shapes"]);
    for node in before["nodes"].as_array().unwrap() {
        crate::support::assert_at(
            &after,
            node["path"].as_str().unwrap(),
            serde_json::from_value(node["position"].clone()).unwrap(),
        );
    }
    let [before, after] = ["fox.vrm", "fox"].map(|input| display(&folder.path(input), "--size 64x64"));
    assert!(palletview::golden::compare(&before, &after).largest_difference <= 1);
}

#[test]
fn the_first_vrm_exporters_unlit_shaders_and_a_blend_mode_with_no_keyword_are_read() {
    for properties in [
        json!({ "shader": "VRM/UnlitTransparent" }),
        json!({ "shader": "VRM/MToon", "floatProperties": { "_BlendMode": 2 } }),
    ] {
        let mut model = Model::of_quad(|_| crate::model::lit([1.0, 1.0, 1.0, 0.5], 1.0, 1.0));
        model.json["extensions"] = json!({ "VRM": { "materialProperties": [properties] } });
        let seen = model.light("--eye 0,0,-20 --env 1,1,1").middle();
        assert!((seen - 0.5).abs().max_element() < 0.01, "{seen}");
    }
}
