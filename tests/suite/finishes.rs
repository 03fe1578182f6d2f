//! glTF's material extensions.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use crate::model::{Model, UVS, lit, matte, merged, row, unlit};
use crate::support::{assert_color, assert_near};

const GLOW: &str = "--env 1,1,1";
const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// `extensions` are named without their `KHR_materials_`.
fn finished(base: Value, extensions: Value) -> Value {
    let named =
        extensions.as_object().unwrap().iter().map(|(name, own)| (format!("KHR_materials_{name}"), own.clone()));
    merged(base, json!({ "extensions": Value::from_iter(named) }))
}

fn quad(base: Value, extensions: Value) -> Model {
    Model::of_quad(|_| finished(base, extensions))
}

/// A pane in front of a wall that is white left of the middle and black right of it.
fn pane(roughness: f32, extensions: Value, node: Value) -> Model {
    let mut model = Model::default();
    let clear = merged(json!({ "transmission": { "transmissionFactor": 1 } }), extensions);
    model.add_quad(finished(lit([1.0; 4], 0.0, roughness), clear), merged(json!({ "scale": [2, 2, 2] }), node));
    for (x, color) in [(-2, [1.0; 4]), (2, BLACK)] {
        model.add_quad(unlit(color), json!({ "translation": [x, 0, -1], "scale": [4, 4, 4] }));
    }
    model
}

#[test]
fn the_index_and_the_specular_colour_set_what_a_non_metal_reflects() {
    let mirrored = |extensions| quad(lit(BLACK, 0.0, 0.0), extensions).light(GLOW).middle();
    assert_near(mirrored(json!({ "ior": { "ior": 2.0 } })).x, 1.0 / 9.0);
    assert_near(mirrored(json!({ "ior": { "ior": 0 } })).x, 1.0);
    let tinted = json!({ "specular": { "specularFactor": 0.5, "specularColorFactor": [50, 5, 0] } });
    assert_color(mirrored(tinted), [0.5, 0.1, 0.0, 1.0]);
    // With no reflection it is Lambert's.
    let dull = quad(lit([0.5, 0.5, 0.5, 1.0], 0.0, 0.3), json!({ "specular": { "specularFactor": 0 } }));
    assert_near(dull.light("--sun 0,0,1").middle().x, 0.5);
}

#[test]
fn transmission_passes_what_is_not_reflected_and_a_volume_absorbs_by_its_scaled_thickness() {
    assert_near(pane(0.0, json!({}), json!({})).light("").at(-0.5, 0.0).x, 0.96);
    let volume = json!({ "thicknessFactor": 0.5, "attenuationDistance": 0.5, "attenuationColor": [0.5, 0.9, 1] });
    let seen = pane(0.0, json!({ "volume": volume }), json!({})).light("").at(-0.5, 0.0);
    assert_color(seen, (0.96 * Vec3::new(0.25, 0.81, 1.0)).extend(1.0));
    let half = pane(0.0, json!({ "transmission": { "transmissionFactor": 0.5 } }), json!({}));
    assert_near(half.light("").at(-0.5, 0.0).x, 0.48);
}

#[test]
fn a_thin_wall_bends_nothing_a_volume_bends_by_snells_law_and_roughness_blurs() {
    let turned = || json!({ "rotation": glam::Quat::from_rotation_y(45f32.to_radians()).to_array() });
    let edge = |model: Model| {
        let light = model.light("--size 401x401");
        (-60..60).map(|step| step as f32 / 100.0).find(|&x| light.at(x, 0.0).x < 0.4).unwrap()
    };
    assert!(edge(pane(0.0, json!({}), turned())).abs() < 0.02);
    let shift = edge(pane(0.0, json!({ "volume": { "thicknessFactor": 0.5 } }), turned()));
    let bend = 45f32.to_radians() - (45f32.to_radians().sin() / 1.5).asin();
    assert!((shift - bend.sin()).abs() < 0.03, "{shift}");

    let beside_edge = |roughness| pane(roughness, json!({}), json!({})).light("").at(0.15, 0.0).x;
    assert!(beside_edge(0.0) < 0.01 && (0.15..0.5).contains(&beside_edge(0.8)), "{}", beside_edge(0.8));
}

#[test]
fn a_coat_and_a_sheen_add_their_own_light_and_take_as_much_from_the_base() {
    let coat = || json!({ "clearcoat": { "clearcoatFactor": 1 } });
    let sheen = || json!({ "sheen": { "sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 1 } });
    let dull = |more| merged(json!({ "specular": { "specularFactor": 0 } }), more);
    assert_near(quad(lit(BLACK, 0.0, 1.0), dull(coat())).light(GLOW).middle().x, 0.04);
    // Head on, Charlie's lobe at roughness 1 integrates to 0.141.
    let fuzz = quad(lit(BLACK, 0.0, 1.0), dull(sheen()));
    assert!((fuzz.light(GLOW).middle().x - 0.141).abs() < 0.012);
    // Lit from 60°: π × (3 sin 30° / 2π) × ½ / 4.
    assert_near(fuzz.light("--sun 0.866,0,0.5").middle().x, 0.09375);
    assert_near(quad(matte(), merged(coat(), sheen())).light(GLOW).middle().x, 1.0);
}

#[test]
fn each_of_their_maps_reads_its_own_channel_on_its_own_uvs() {
    let mut model = Model::default();
    let base = model.texture(&row(&[[0, 0, 0, 255]]));
    let mut mask = model.texture(&row(&[[255, 0, 0, 0], [0, 255, 0, 255]]));
    mask["texCoord"] = json!(1);
    let shifted = merged(mask.clone(), json!({ "extensions": { "KHR_texture_transform": { "offset": [0.5, 0] } } }));
    let extensions = json!({
        "clearcoat": { "clearcoatFactor": 1, "clearcoatTexture": mask },
        "specular": { "specularColorFactor": [10, 10, 10], "specularTexture": shifted },
    });
    let mut primitive = model.quad(finished(crate::model::with_base_map(lit([1.0; 4], 0.0, 0.0), base), extensions));
    primitive["attributes"]["TEXCOORD_1"] = json!(model.floats(&UVS.map(|[u, v]| [1.0 - u, v])));
    model.add(primitive, json!({}));
    let light = model.light(GLOW);
    assert_near(light.at(-0.25, 0.0).x, 0.0);
    assert_near(light.at(0.25, 0.0).x, 0.04 + 0.96 * 0.4);
}

#[test]
fn specular_glossiness_gold_is_the_metal_in_every_profile() {
    let gold = Vec4::new(1.0, 0.527, 0.216, 1.0);
    let plain =
        json!({ "diffuseFactor": BLACK, "specularFactor": gold.truncate().to_array(), "glossinessFactor": 0.6 });
    let mapped = Model::of_quad(|model| {
        let own = json!({ "diffuseFactor": BLACK, "specularGlossinessTexture": model.texture(&row(&[[255, 192, 128, 153]])) });
        finished(json!({}), json!({ "pbrSpecularGlossiness": own }))
    });
    let (plain, metal) =
        (quad(json!({}), json!({ "pbrSpecularGlossiness": plain })), Model::of_quad(|_| lit(gold.into(), 1.0, 0.4)));
    for profile in ["gltf", "builtin", "urp", "hdrp"] {
        let options = format!("--profile {profile} {GLOW} --sun 0.3,0,1");
        [&plain, &mapped]
            .iter()
            .for_each(|own| assert_color(own.light(&options).middle(), metal.light(&options).middle()));
    }
    assert_eq!(plain.saved().info("model.glb --profile urp")["materials"][0]["properties"]["_WorkflowMode"], 0.0);
}

#[test]
fn unity_takes_what_its_lit_can_and_check_and_import_name_the_rest() {
    let coated = quad(lit(BLACK, 0.0, 1.0), json!({ "clearcoat": { "clearcoatFactor": 1 } }));
    let gain = |profile: &str| {
        let options = format!("{GLOW} --profile {profile}");
        coated.light(&options).middle().x - quad(lit(BLACK, 0.0, 1.0), json!({})).light(&options).middle().x
    };
    assert!(gain("urp") == 0.0 && gain("builtin") == 0.0 && (gain("hdrp") - 0.04).abs() < 0.003);
    assert_near(pane(0.0, json!({}), json!({})).light("--profile urp").at(-0.5, 0.0).x, 0.8);

    let clear = || json!({ "transmission": { "transmissionFactor": 1 } });
    let blended = quad(merged(lit([1.0, 1.0, 1.0, 0.5], 0.0, 0.0), json!({ "alphaMode": "BLEND" })), clear());
    assert_near(blended.light("--profile urp").middle().w, 0.1);
    let metal = Model::of_quad(|model| {
        let map = json!({ "transmission": { "transmissionTexture": model.texture(&row(&[[255; 4]])) } });
        finished(lit([1.0; 4], 1.0, 0.0), merged(clear(), map))
    });
    assert_near(metal.light("--profile urp").middle().w, 1.0);

    let more = json!({ "ior": { "ior": 2 }, "clearcoat": { "clearcoatFactor": 1 }, "sheen": { "sheenColorFactor": [1, 0, 0] } });
    let folder = pane(0.0, more, json!({})).saved();
    folder
        .run("check model.glb")
        .expect(0, &["index of refraction", "plain transparency", "clear coat", "drop the sheen"]);
    folder.run("import model.glb -o pallet").expect(0, &["stays with the model"]);
}

#[test]
fn a_variant_is_chosen_by_name() {
    let mut model = Model::of_quad(|_| unlit([1.0; 4]));
    let red = model.push("materials", unlit([1.0, 0.0, 0.0, 1.0]));
    model.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Ruby" }, { "name": "Rose" }, { "name": "Plain" }] } });
    model.json["meshes"][0]["primitives"][0]["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": red, "variants": [0, 1] }] } });
    ["", "--variant Plain"].iter().for_each(|options| assert_color(model.light(options).middle(), [1.0; 4]));
    assert_color(model.light("--variant Rose").middle(), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(model.saved().info("model.glb")["variants"], json!(["Plain", "Rose", "Ruby"]));
    model.saved().run("info model.glb --variant rubi").expect(2, &["did you mean `Ruby`"]);
}

#[test]
fn glass_looks_past_the_edge_of_its_tile() {
    let turn = glam::Quat::from_rotation_y(45f32.to_radians()).to_array();
    let model = pane(0.0, json!({ "volume": { "thicknessFactor": 0.1 } }), json!({ "rotation": turn }));
    // A pixel is a millimetre, and the wall's edge appears 58 of them from the middle, where two tiles meet.
    let light = model.light("--size 4200x8 --fov 0.0229183");
    let edge = (1900..2300).find(|&x| light.image[(x, 4)][0] < 0.4).unwrap();
    assert!(edge.abs_diff(2158) < 6, "{edge}");
}
