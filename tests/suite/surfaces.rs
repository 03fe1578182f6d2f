//! Texture recipes, and the material keys beyond the basic ones.

use glam::{Vec3, Vec4};
use image::ImageFormat;
use palletview::Profile;
use serde_json::{Value, json};

use crate::model::{Model, encoded, png, row, unlit, with_base_map};
use crate::pallets::pallet;
use crate::support::{Folder, Light, assert_color, assert_near, shot, stage};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

/// A pallet with `material` on the quad at x = −1, and some one-row images.
fn with_images(material: Value, images: &[(&str, &[[u8; 4]])]) -> Folder {
    let folder = pallet(&material.to_string());
    images.iter().for_each(|(name, pixels)| _ = folder.write(name, png(&row(pixels))));
    folder
}

#[track_caller]
fn seen(folder: &Folder, options: &str) -> Light {
    let light = Light::of(&folder.path("fox.dh-obj"), options);
    assert!(light.diagnostics.is_empty(), "{:#?}", light.diagnostics);
    light
}

#[test]
fn a_recipe_packs_channels_and_numbers_from_images_of_any_size() {
    let folder = with_images(
        json!({ "textures": { "metallicRoughness": "orm.dh-tex", "occlusion": "orm.dh-tex@r" } }),
        &[("steps.png", &[BLACK, WHITE])],
    );
    folder.write(
        "orm.dh-tex",
        r#"{ "pack": { "r": "textures/Mask Map.png@b", "g": 0.5, "b": "steps.png" }, "filter": "point" }"#,
    );
    assert_near(seen(&folder, "--debug occlusion").at(-1.0, 0.0).x, 0.8);
    assert!((seen(&folder, "--debug roughness").at(-1.0, 0.0).x - 128.0 / 255.0).abs() < 6e-4);
    let metallic = seen(&folder, "--debug metallic --profile urp");
    assert_eq!([metallic.at(-1.1, 0.0).x, metallic.at(-0.9, 0.0).x], [0.0, 1.0]);
    folder.write("orm.dh-tex", r#"{ "source": "steps.png", "size": [1, 0] }"#);
    assert_near(seen(&folder, "--debug metallic").at(-1.25, 0.0).x, 0.5);
    folder.write("orm.dh-tex", r#"{ "source": "steps.png", "pack": {} }"#);
    folder.run("info fox.dh-obj").expect(1, &["orm.dh-tex", "exactly one"]);
}

#[test]
fn a_sidecar_sets_filter_and_wrap_and_the_uv_transform_moves_every_map() {
    let material =
        json!({ "shader": "unlit", "textures": { "baseColor": "steps.png" }, "uvScale": [2, 1], "uvOffset": [0.5, 0] });
    let folder = with_images(material, &[("steps.png", &[BLACK, WHITE])]);
    for (wrap, want) in [("repeat", [1.0, 0.0, 1.0]), ("clamp", [1.0; 3]), ("mirror", [1.0, 1.0, 0.0])] {
        folder.write("Steps.png.dh-tex-settings", json!({ "filter": "point", "wrap": wrap }).to_string());
        for profile in ["gltf", "hdrp"] {
            let light = seen(&folder, &format!("--profile {profile}"));
            assert_eq!([-1.375, -1.125, -0.875].map(|x| light.at(x, 0.0).x), want, "{wrap} in {profile}");
        }
    }
}

#[test]
fn every_image_format_is_read() {
    let image = image::DynamicImage::from(image::RgbImage::from_pixel(8, 8, image::Rgb([0, 255, 0])));
    for format in [ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tiff] {
        let name = format!("green.{}", format.extensions_str()[0]);
        let folder = pallet(&json!({ "shader": "unlit", "textures": { "baseColor": name } }).to_string());
        folder.write(&name, encoded(&image, format));
        assert_color(seen(&folder, "").at(-1.0, 0.0), [0.0, 1.0, 0.0, 1.0]);
    }
}

#[test]
fn an_image_or_a_model_used_twice_is_one_upload() {
    let folder = pallet(
        r#"{ "textures": { "baseColor": "textures/Mask Map.png", "metallicRoughness": "textures/Mask Map.png" } }"#,
    );
    folder.write_all(&[
        ("rough.dh-mat", r#"{ "inherits": "materials/fur.dh-mat", "textures": { "baseColor": "TEXTURES\\mask map.png" }, "properties": { "roughness": 0.3 } }"#),
        (
            "two.dh-obj",
            r#"{ "inherits": "fox.dh-obj", "patches": [{ "$type": "dh.import-object", "path": "fox.dh-obj", "as": "Twin" },
                 { "$type": "dh.set-material", "target": "Twin/Body/Left", "path": "rough.dh-mat" }] }"#,
        ),
    ]);
    let stage = stage(&folder.path("two.dh-obj"), &shot("--env none"));
    let parts: Vec<_> = stage.asset.scene.parts().collect();
    assert!(parts[0].geometry == parts[2].geometry && parts[0].material != parts[2].material);
    assert_eq!(Profile::Urp.surface(&parts[0].material).maps, Profile::Urp.surface(&parts[2].material).maps);
}

#[test]
fn a_matcap_adds_or_multiplies_by_the_normal_under_its_mask_and_unity_drops_it() {
    let ball = |more: Value, options: &str| {
        let material = json!({ "shader": "unlit", "tint": [1, 0, 0], "textures": { "matcap": "cap.png" } });
        let folder = with_images(
            crate::model::merged(material, more),
            &[("cap.png", &[BLACK, BLACK, BLACK, WHITE, WHITE, WHITE])],
        );
        let light = Light::of(&folder.path("materials/fur.dh-mat"), options);
        [light.at(-0.25, 0.0), light.at(0.25, 0.0)].map(Vec4::truncate)
    };
    let lit_right = [Vec3::X, Vec3::new(2.0, 1.0, 1.0)];
    assert_eq!(ball(json!({}), ""), lit_right);
    assert_eq!(ball(json!({}), "--eye 20,0,0"), lit_right, "it turns with the camera");
    assert_eq!(ball(json!({ "matcapBlend": "multiply" }), ""), [Vec3::ZERO, Vec3::X]);
    assert_near(ball(json!({ "textures": { "matcapMask": "textures/Mask Map.png@g" } }), "")[1].y, 0.4);
    assert_eq!(ball(json!({}), "--profile urp"), [Vec3::X; 2]);
}

#[test]
fn each_pipeline_lays_a_tiled_detail_colour_in_its_own_way() {
    let grey = palletview::color::srgb_from_linear(0.25);
    let textures = json!({ "detailColor": "detail.png", "detailMask": "mask.png" });
    let material =
        json!({ "tint": [grey, grey, grey], "textures": textures, "uvScale": [2, 1], "detailUvScale": [2, 1] });
    let folder = with_images(
        material,
        &[("detail.png", &[[128, 128, 128, 255], [191, 191, 191, 255]]), ("mask.png", &[WHITE, BLACK])],
    );
    ["detail", "mask"]
        .iter()
        .for_each(|name| _ = folder.write(&format!("{name}.png.dh-tex-settings"), r#"{ "filter": "point" }"#));
    // Bytes 128 and 191 are 0.216 and 0.521 once decoded.
    for (profile, neutral, bright) in
        [("gltf", 0.248, 0.598), ("builtin", 0.248, 0.598), ("urp", 0.108, 0.26), ("hdrp", 0.25, 0.389)]
    {
        let light = seen(&folder, &format!("--debug base-color --profile {profile} --size 257x257"));
        [(-1.44, neutral), (-1.31, bright), (-1.06, 0.25)]
            .into_iter()
            .for_each(|(x, want)| assert_near(light.at(x, 0.0).x, want));
    }
}

#[test]
fn a_detail_normal_tilts_the_surface_with_no_normal_map() {
    let folder =
        with_images(json!({ "textures": { "detailNormal": "tilt.png" } }), &[("tilt.png", &[[204, 189, 209, 255]])]);
    for profile in ["gltf", "builtin", "urp", "hdrp"] {
        assert_color(
            seen(&folder, &format!("--debug normal --profile {profile}")).at(-1.0, 0.0),
            [0.8, 0.74, 0.82, 1.0],
        );
    }
}

#[test]
fn parallax_shifts_high_ground_towards_the_eye_except_in_hdrp() {
    let folder = with_images(
        json!({ "textures": { "height": "high.png", "baseColor": "high.png" }, "properties": { "parallax": 0.2 } }),
        &[("high.png", &[WHITE])],
    );
    let shift = 0.2 * 0.5 * 0.6 / (0.8 + 0.42);
    for (profile, shift) in [("gltf", shift), ("builtin", shift), ("urp", shift), ("hdrp", 0.0)] {
        let uv = |eye| seen(&folder, &format!("--debug uv --profile {profile} --eye {eye} --target -1,0,0")).middle();
        assert_color(uv("11,0,16"), [0.5 + shift, 0.5, 0.0, 1.0]);
        assert_color(uv("-1,12,16"), [0.5, 0.5 - shift, 0.0, 1.0]);
    }
}

#[test]
fn glass_tints_reflects_by_fresnel_and_bends_what_is_behind_it() {
    let glass = |material: Value| {
        let (folder, mut wall) = (pallet(&material.to_string()), Model::default());
        let halves = wall.texture(&row(&[BLACK, WHITE]));
        wall.add_quad(
            with_base_map(unlit([1.0; 4]), halves),
            json!({ "translation": [0.1, 0, -1], "scale": [5, 5, 1] }),
        );
        let ball = palletview::scene::sphere(1.0, 32);
        let positions = wall.floats::<3>(bytemuck::cast_slice(&ball.positions));
        let indices = wall.accessor::<u32, 1>(bytemuck::cast_slice(&ball.indices), 5125);
        wall.add(
            json!({ "attributes": { "POSITION": positions, "NORMAL": positions }, "indices": indices }),
            json!({ "name": "Left" }),
        );
        folder.write("models/body.glb", wall.glb());
        folder
    };
    let tinted = glass(json!({ "shader": "glass", "tint": [1, 0.5, 0], "properties": { "roughness": 0 } }));
    for aa in ["msaa4", "none"] {
        let light = seen(&tinted, &format!("--aa {aa} --size 257x257"));
        assert_eq!(light.at(0.18, 0.0).x, 0.0, "a ball magnifies, so the edge at 0.1 is seen further out");
        let passed = light.at(0.75, 0.0);
        assert!(
            (0.92..0.96).contains(&passed.x) && (passed.y / passed.x - 0.214).abs() < 0.005 && passed.z == 0.0,
            "{passed}"
        );
        assert_near(seen(&tinted, &format!("--aa {aa} --env 1,1,1")).middle().z, 0.04);
    }
    let airy = seen(&glass(json!({ "shader": "glass", "properties": { "ior": 1 } })), "--env 1,1,1");
    assert_eq!([airy.middle().x, airy.at(0.18, 0.0).x], [0.0, 1.0]);
    assert_eq!(tinted.info("fox.dh-obj --profile builtin")["materials"][1]["properties"]["_Mode"], 3.0);
}
