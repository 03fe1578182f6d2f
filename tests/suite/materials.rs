//! Textures, alpha and faces, and the way of a material through each pipeline's property table.

use glam::{Vec3, Vec4};
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, LumaA, Rgba};
use palletview::color::linear_from_srgb;
use serde_json::{Value, json};

use crate::model::{Model, UVS, encoded, lit, matte, merged, png, row, unlit, with_base_map};
use crate::support::{Light, assert_color, assert_near};

const WHITE: [f32; 4] = [1.0; 4];
const LINEAR_PROFILES: [&str; 4] = ["gltf", "builtin", "urp", "hdrp"];
/// Byte 128, sRGB-decoded and as it is.
const HALF_AS_COLOR: f32 = 0.216;
const HALF_AS_DATA: f32 = 0.502;

fn unlit_texture(image: &DynamicImage, more: Value) -> Model {
    Model::of_quad(|model| merged(with_base_map(unlit(WHITE), model.texture(image)), more))
}

fn debug(model: &Model, profile: &str, view: &str) -> Vec4 {
    model.light(&format!("--profile {profile} --debug {view}")).middle()
}

fn properties(model: &Model, profile: &str) -> Value {
    model.saved().run(&format!("info model.glb --json --profile {profile}")).expect(0, &[]).json()["materials"][0]
        .take()
}

#[test]
fn an_image_uri_is_decoded_once_and_may_hold_a_raw_space() {
    for (uri, name) in [("a%20b.png", "a b.png"), ("a b.png", "a b.png"), ("a%2520b.png", "a%20b.png")] {
        let folder =
            Model::of_quad(|model| with_base_map(unlit(WHITE), model.texture_of(json!({ "uri": uri })))).saved();
        folder.write(name, png(&row(&[[0, 255, 0, 255]])));
        assert_color(Light::of(&folder.path("model.glb"), "").middle(), [0.0, 1.0, 0.0, 1.0]);
    }
}

#[test]
fn a_webp_source_is_preferred_and_images_are_told_apart_by_their_bytes() {
    let model = Model::of_quad(|model| {
        let texture = model.texture(&row(&[[255, 0, 0, 255]]));
        let view = model.view(&encoded(&row(&[[0, 0, 255, 255]]), ImageFormat::WebP));
        let source = model.push("images", json!({ "bufferView": view, "mimeType": "image/jpeg" }));
        model.json["textures"][0]["extensions"] = json!({ "EXT_texture_webp": { "source": source } });
        with_base_map(unlit(WHITE), texture)
    });
    assert_color(model.light("").middle(), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_sixteen_bit_image_serves_as_colour_and_as_normals() {
    let image = DynamicImage::from(ImageBuffer::from_pixel(1, 1, Rgba([0x8080u16, 0x8080, 0xffff, 0xffff])));
    let model = Model::of_quad(|model| {
        let texture = model.texture(&image);
        merged(with_base_map(matte(), texture.clone()), json!({ "normalTexture": texture }))
    });
    assert_color(debug(&model, "gltf", "base-color"), [HALF_AS_COLOR, HALF_AS_COLOR, 1.0, 1.0]);
    assert_color(debug(&model, "gltf", "normal"), [0.5, 0.5, 1.0, 1.0]);
}

#[test]
fn grey_images_are_grey_and_keep_their_alpha() {
    let grey = unlit_texture(&ImageBuffer::from_pixel(1, 1, Luma([128u8])).into(), json!({}));
    assert_color(grey.light("").middle(), Vec3::splat(HALF_AS_COLOR).extend(1.0));
    let sheer =
        unlit_texture(&ImageBuffer::from_pixel(1, 1, LumaA([128u8, 51])).into(), json!({ "alphaMode": "BLEND" }));
    assert_color(sheer.light("").middle(), Vec3::splat(HALF_AS_COLOR).extend(1.0) * 0.2);
}

#[test]
fn one_image_serves_as_colour_and_as_data() {
    let model = Model::of_quad(|model| {
        let texture = model.texture(&row(&[[128, 128, 128, 255]]));
        merged(with_base_map(matte(), texture.clone()), json!({ "occlusionTexture": texture }))
    });
    assert_near(debug(&model, "gltf", "base-color").x, HALF_AS_COLOR);
    assert_near(debug(&model, "gltf", "occlusion").x, HALF_AS_DATA);
}

#[test]
fn mipmaps_average_in_linear_light_at_even_and_odd_sizes() {
    for side in [512, 501] {
        let checks = ImageBuffer::from_fn(side, side, |x, y| Luma([if (x + y) % 2 == 0 { 0 } else { 255u8 }]));
        let mut model = unlit_texture(&checks.into(), json!({}));
        model.json["samplers"][0] = json!({});
        let light = model.light("");
        [(0.0, 0.0), (0.3, -0.2)].into_iter().for_each(|(x, y)| assert_near(light.at(x, y).x, 0.5));
    }
}

#[test]
fn samplers_wrap_clamp_and_mirror() {
    let stretched = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "extensions": { "KHR_texture_transform": { "scale": [2, 1] } } } } });
    let mut model = unlit_texture(&row(&[[0, 0, 0, 255], [255; 4]]), stretched);
    for (wrap, want) in [(10497, [0.0, 1.0]), (33071, [1.0, 1.0]), (33648, [1.0, 0.0])] {
        model.json["samplers"][0]["wrapS"] = json!(wrap);
        let light = model.light("");
        assert_eq!([light.at(0.125, 0.0).x, light.at(0.375, 0.0).x], want, "wrap {wrap}");
    }
}

#[test]
fn later_uv_sets_and_vertex_colours_are_for_gltf_alone() {
    let mut model = Model::default();
    let stripes = model.texture(&row(&[[0, 0, 0, 255], [255; 4]]));
    let glow =
        json!({ "emissiveFactor": [1, 1, 1], "emissiveTexture": merged(stripes.clone(), json!({ "texCoord": 2 })) });
    let mut quad = model.quad(merged(with_base_map(matte(), stripes), glow));
    quad["attributes"]["TEXCOORD_1"] = quad["attributes"]["TEXCOORD_0"].clone();
    quad["attributes"]["TEXCOORD_2"] = json!(model.floats(&UVS.map(|[u, v]| [1.0 - u, v])));
    quad["attributes"]["COLOR_0"] = json!(model.floats(&[[0.25, 0.5, 1.0]; 4]));
    model.add(quad, json!({}));
    let right = |options| model.light(options).at(0.25, 0.0);
    assert_color(right("--debug base-color"), [0.25, 0.5, 1.0, 1.0]);
    assert_eq!(right("--debug emission").x, 0.0);
    assert_color(right("--debug base-color --profile urp"), WHITE);
    assert_near(right("--debug emission --profile urp").x, 1.0);
}

/// A texel that tilts the normal 0.6 along +U and 0.48 up the image.
const TILTED: [u8; 4] = [204, 189, 209, 255];

#[test]
fn bumps_face_the_right_way_with_and_without_tangents_on_mirrored_uvs() {
    for (mirrored, has_tangents) in [(false, false), (false, true), (true, false), (true, true)] {
        let (mut model, sign) = (Model::default(), if mirrored { -1.0 } else { 1.0 });
        let texture = model.texture(&row(&[TILTED]));
        let mut quad = model.quad(merged(matte(), json!({ "normalTexture": texture })));
        quad["attributes"]["TEXCOORD_0"] = json!(model.floats(&UVS.map(|[u, v]| [u * sign, v])));
        if has_tangents {
            quad["attributes"]["TANGENT"] = json!(model.floats(&[[sign, 0.0, 0.0, sign]; 4]));
        }
        model.add(quad, json!({ "translation": [-1, 0, 0] }));
        model.push("nodes", json!({ "mesh": 0, "translation": [1, 0, 0], "scale": [-1, 1, 1] }));
        for profile in LINEAR_PROFILES {
            let light = model.light(&format!("--profile {profile} --debug normal"));
            assert_color(light.at(-1.0, 0.0), [0.5 + 0.3 * sign, 0.74, 0.82, 1.0]);
            assert_color(light.at(1.0, 0.0), [0.5 - 0.3 * sign, 0.74, 0.82, 1.0]);
        }
    }
}

#[test]
fn each_profile_has_its_own_rule_for_back_faces() {
    let model = Model::of_quad(|model| {
        merged(matte(), json!({ "doubleSided": true, "normalTexture": model.texture(&row(&[TILTED])) }))
    });
    let normal = |profile| model.light(&format!("--eye 0,0,-20 --debug normal --profile {profile}")).middle();
    assert_color(normal("gltf"), [0.2, 0.26, 0.18, 1.0]);
    assert_color(normal("builtin"), [0.0; 4]);
    assert_color(normal("urp"), [0.8, 0.74, 0.82, 1.0]);
    assert_color(normal("hdrp"), [0.8, 0.74, 0.18, 1.0]);

    let behind = "--eye 0,0,-20 --sun -1,-1,-1";
    let (shadowed, bare) = (model.light(behind), model.light(&format!("{behind} --shadows off")));
    assert!(bare.middle().x > 0.9);
    assert_eq!(shadowed.image, bare.image, "a back face shadows itself");
}

#[test]
fn blended_layers_are_sorted_far_to_near_after_everything_opaque() {
    let mut model = Model::default();
    let sheer = |color| merged(unlit(color), json!({ "alphaMode": "BLEND" }));
    model.add_quad(sheer([0.0, 1.0, 0.0, 0.5]), json!({ "translation": [0, 0, 0.2] }));
    model.add_quad(sheer([1.0, 0.0, 0.0, 0.5]), json!({ "translation": [0, 0, 0.3] }));
    model.add_quad(sheer([0.0, 0.0, 1.0, 0.5]), json!({ "translation": [0, 0, 0.1] }));
    let lash =
        model.add_quad(merged(unlit(WHITE), json!({ "alphaMode": "MASK" })), json!({ "translation": [0.7, 0, 0] }));
    for profile in LINEAR_PROFILES {
        let light = model.light(&format!("--profile {profile}"));
        assert_color(light.middle(), [0.5, 0.25, 0.125, 0.875]);
        assert_color(light.at(0.35, 0.0), [0.625, 0.375, 0.25, 1.0]);
    }
    let encoded = Vec3::new(0.625, 0.375, 0.25);
    assert_color(model.light("--profile builtin-gamma").at(0.35, 0.0), encoded.map(linear_from_srgb).extend(1.0));

    // At one depth, the scene's order decides.
    (0..lash).for_each(|node| model.json["nodes"][node]["translation"] = json!([0, 0, 0.1]));
    assert_color(model.light("").middle(), [0.25, 0.125, 0.5, 0.875]);
}

#[test]
fn a_cutout_keeps_alpha_equal_to_its_cutoff() {
    for (alpha, kept) in [(0.5, 1.0), (0.49, 0.0)] {
        let model = Model::of_quad(|_| merged(unlit([1.0, 1.0, 1.0, alpha]), json!({ "alphaMode": "MASK" })));
        LINEAR_PROFILES
            .iter()
            .for_each(|profile| assert_eq!(model.light(&format!("--profile {profile}")).middle().w, kept));
    }
}

#[test]
fn the_repack_bakes_the_scalars_and_leaves_data_linear() {
    let model = Model::of_quad(|model| {
        let texture = model.texture(&row(&[[0, 128, 255, 255]]));
        merged(lit(WHITE, 0.5, 0.5), json!({ "pbrMetallicRoughness": { "metallicRoughnessTexture": texture } }))
    });
    for profile in ["gltf", "builtin", "builtin-gamma", "urp", "hdrp"] {
        assert_near(debug(&model, profile, "metallic").x, 0.5);
        assert_near(1.0 - debug(&model, profile, "roughness").x, 0.75);
    }
    for (profile, map, smoothness) in [
        ("builtin", "_MetallicGlossMap", "_GlossMapScale"),
        ("urp", "_MetallicGlossMap", "_Smoothness"),
        ("hdrp", "_MaskMap", "_Smoothness"),
    ] {
        let table = &properties(&model, profile)["properties"];
        assert_eq!(table[map], "r: 0.5 * image 0@b, g: 1, b: 1, a: 1 - 0.5 * image 0@g");
        assert_eq!((&table["_Metallic"], &table[smoothness]), (&json!(1.0), &json!(1.0)));
    }
}

#[test]
fn builtin_alone_decodes_a_scalar_metallic() {
    let model = Model::of_quad(|_| lit(WHITE, 0.5, 0.25));
    for (profile, want) in [("builtin", 0.214), ("builtin-gamma", 0.5), ("urp", 0.5), ("hdrp", 0.5)] {
        assert_near(debug(&model, profile, "metallic").x, want);
    }
    let material = properties(&model, "builtin");
    assert_eq!((&material["shader"], &material["properties"]["_Glossiness"]), (&json!("Standard"), &json!(0.75)));
}

#[test]
fn hdrp_drops_occlusion_and_the_others_keep_its_red_channel() {
    let model = Model::of_quad(|model| {
        let packed = model.texture(&row(&[[51, 255, 0, 255]]));
        let occlusion = merged(packed.clone(), json!({ "strength": 0.5 }));
        json!({ "occlusionTexture": occlusion, "pbrMetallicRoughness": { "metallicRoughnessTexture": packed } })
    });
    for (profile, want) in [("gltf", 0.6), ("builtin", 0.6), ("urp", 0.6), ("hdrp", 1.0)] {
        assert_near(debug(&model, profile, "occlusion").x, want);
    }
}

#[test]
fn emission_comes_out_the_same_whichever_encoding_a_pipeline_declares() {
    let strong = json!({ "emissiveFactor": [0.125, 1, 0], "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 4 } } });
    let model = Model::of_quad(|_| merged(matte(), strong));
    LINEAR_PROFILES
        .iter()
        .for_each(|profile| assert_color(model.light(&format!("--profile {profile}")).middle(), [0.5, 4.0, 0.0, 1.0]));
    for (profile, property, want) in
        [("builtin", "_EmissionColor", 0.735), ("urp", "_EmissionColor", 0.5), ("hdrp", "_EmissiveColor", 0.5)]
    {
        assert_near(properties(&model, profile)["properties"][property][0].as_f64().unwrap() as f32, want);
    }
    assert_eq!(properties(&model, "urp")["keywords"], json!(["_EMISSION"]));
}

#[test]
fn each_pipeline_blends_glass_in_its_own_way() {
    let glass = |metallic| {
        Model::of_quad(|_| {
            merged(
                lit([1.0, 1.0, 1.0, 0.25], metallic, 0.0),
                json!({ "alphaMode": "BLEND", "emissiveFactor": [0, 1, 0] }),
            )
        })
    };
    // Red is diffuse and specular light; green adds the emission.
    for (profile, red, glow, alpha, metal_alpha) in [
        ("gltf", 0.25, 0.25, 0.25, 0.25),
        ("builtin", 0.25 * 0.96 + 0.04, 1.0, 0.28, 1.0),
        ("urp", 0.25 * 0.96 + 0.04, 1.0, 0.25, 0.25),
        ("hdrp", 0.25 * 0.943 + 0.04, 0.25, 0.25, 0.25),
    ] {
        let options = format!("--profile {profile} --env 1,1,1");
        assert_color(glass(0.0).light(&options).middle(), [red, red + glow, red, alpha]);
        assert_near(glass(1.0).light(&options).middle().w, metal_alpha);
    }
}
