//! Suns, lamps, shadows and the environment.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use image::{ImageFormat, Rgb, Rgb32FImage};
use palletview::color::srgb_from_linear;
use serde_json::{Value, json};

use crate::model::{Model, encoded, lit, matte, merged, row, with_base_map};
use crate::support::{Folder, assert_color, assert_near};

const LINEAR_PROFILES: [&str; 4] = ["gltf", "builtin", "urp", "hdrp"];

fn wall() -> Model {
    let mut model = Model::default();
    model.add_quad(matte(), json!({ "scale": [4, 4, 1] }));
    model
}

/// The light on the wall at `x` from a lamp 2 m before its middle, as a share of what a sun of intensity 1 gives.
fn lamp_share(profile: &str, lamp: Value, x: f32) -> f32 {
    let mut model = wall();
    let sun = model.light(&format!("--profile {profile} --sun {},0,2", -x)).at(x, 0.0).x;
    model.add_light(merged(json!({ "type": "point", "intensity": PI }), lamp), json!({ "translation": [0, 0, 2] }));
    model.light(&format!("--profile {profile}")).at(x, 0.0).x / sun
}

#[test]
fn intensity_one_shows_white_as_about_one_in_every_profile() {
    let shown = |profile| wall().light(&format!("--profile {profile} --sun 0,0,1")).middle().x;
    for profile in LINEAR_PROFILES {
        assert!((0.94..1.1).contains(&shown(profile)), "{profile} shows {}", shown(profile));
    }
    // A Gamma project takes 22% for the highlight, and gives half of that back on a rough surface.
    assert_near(srgb_from_linear(shown("builtin-gamma")), 0.779 + 0.5 * 0.221);
}

#[test]
fn builtin_alone_scales_a_light_before_decoding_it() {
    for (profile, gain) in [("gltf", 2.0), ("builtin", 4.595), ("urp", 2.0), ("hdrp", 2.0)] {
        let value = |intensity| {
            wall().light(&format!("--profile {profile} --sun 0,0,1 --sun-intensity {intensity}")).middle().x
        };
        assert_near(value(2) / value(1), gain);
    }
}

#[test]
fn each_profile_has_its_own_falloff() {
    let window = 1.0 - 0.25f32.powi(2);
    for (profile, want) in [
        ("gltf", window / 4.0),
        ("builtin", 1.0 / 7.25),
        ("urp", window * window / 4.0),
        ("hdrp", window * window / 4.0),
    ] {
        assert_near(lamp_share(profile, json!({ "range": 4 }), 0.0), want);
        assert_eq!(lamp_share(profile, json!({ "range": 1.9 }), 0.0), 0.0);
    }
    assert_near(lamp_share("gltf", json!({}), 0.0), 0.25);
}

#[test]
fn a_spot_fades_between_its_cones() {
    let spot = json!({ "type": "spot", "spot": { "innerConeAngle": 0.2, "outerConeAngle": 0.6 } });
    // The middle of a pixel.
    let x = 14.0 * 4.0 / 65.0;
    let between = ((2.0 / 2f32.hypot(x) - 0.6f32.cos()) / (0.2f32.cos() - 0.6f32.cos())).powi(2);
    for profile in ["gltf", "urp", "hdrp"] {
        assert_near(lamp_share(profile, spot.clone(), x) / lamp_share(profile, json!({}), x), between);
        assert_eq!(lamp_share(profile, spot.clone(), 1.5), 0.0);
    }
}

#[test]
fn the_scenes_own_sun_replaces_the_key_light_and_yields_to_the_option() {
    let mut model = wall();
    let turned = json!({ "rotation": Quat::from_rotation_y(PI / 3.0).to_array() });
    model.add_light(json!({ "type": "directional", "intensity": PI, "color": [1, 0, 0] }), turned);
    let folder = model.saved();
    let middle = |options: &str| {
        folder
            .run(&format!("render model.glb -o out.exr --size 9x9 --view front --env none --profile urp {options}"))
            .expect(0, &[]);
        image::open(folder.path("out.exr")).unwrap().into_rgba32f()[(4, 4)].0.into()
    };
    assert_color(middle(""), [0.484, 0.0, 0.0, 1.0]);
    assert_color(middle("--sun 0,0,1"), [0.967, 0.967, 0.967, 1.0]);
}

/// The wall, with a quad 1 m before it whose shadow falls on the wall's middle.
fn shaded_wall(material: impl FnOnce(&mut Model) -> Value, node: Value) -> Model {
    let mut model = wall();
    let material = material(&mut model);
    model.add_quad(material, merged(json!({ "translation": [0, 1.2, 1] }), node));
    model
}

const OVER_THE_QUAD: &str = "--sun 0,1.2,1 --debug shadow";

#[test]
fn a_one_sided_quad_casts_a_shadow_from_either_side() {
    for rotation in [Quat::IDENTITY, Quat::from_rotation_y(PI)] {
        let model = shaded_wall(|_| matte(), json!({ "rotation": rotation.to_array() }));
        let light = model.light(OVER_THE_QUAD);
        assert_eq!([light.middle().x, light.at(0.7, 0.0).x, light.at(0.0, -0.7).x], [0.0, 1.0, 1.0]);
        assert_eq!(model.light(&format!("{OVER_THE_QUAD} --shadows off")).middle().x, 1.0);
    }
}

#[test]
fn what_is_cut_away_casts_no_shadow() {
    let half_cut = |model: &mut Model| {
        merged(
            with_base_map(matte(), model.texture(&row(&[[255, 255, 255, 0], [255; 4]]))),
            json!({ "alphaMode": "MASK" }),
        )
    };
    let model = shaded_wall(half_cut, json!({}));
    for profile in LINEAR_PROFILES {
        let light = model.light(&format!("{OVER_THE_QUAD} --profile {profile}"));
        assert_eq!([light.at(-0.25, 0.0).x, light.at(0.25, 0.0).x], [1.0, 0.0], "{profile}");
    }
}

#[test]
fn a_blended_quad_casts_a_partial_shadow_except_in_urp() {
    let model =
        shaded_wall(|_| merged(lit([1.0, 1.0, 1.0, 0.5], 0.0, 1.0), json!({ "alphaMode": "BLEND" })), json!({}));
    for (profile, want) in [("gltf", 0.5), ("builtin", 0.48), ("urp", 1.0), ("hdrp", 0.5)] {
        let got = model.light(&format!("{OVER_THE_QUAD} --profile {profile}")).middle().x;
        assert!((got - want).abs() < 0.04, "{profile} lets {got} through");
    }
}

#[test]
fn a_lit_plane_has_no_acne_at_any_angle() {
    for degrees in [0.0f32, 20.0, 45.0, 70.0, 82.0, 88.0] {
        let Vec3 { x, y, z } = Quat::from_rotation_z(degrees) * Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z;
        let light = wall().light(&format!("--sun {x},{y},{z} --debug shadow"));
        assert!(light.image.pixels().all(|pixel| pixel[0] >= 0.999 * pixel[3]), "at {degrees} degrees");
    }
}

#[test]
fn the_ground_shows_only_the_shadow() {
    let model = Model::of_quad(|_| matte());
    let from_above = "--eye 0,20,0 --sun 0,1,1 --env 0.2,0.2,0.2";
    let light = model.light(&format!("{from_above} --ground"));
    let sunlight = 0.5f32.sqrt();
    assert_color(light.at(0.0, 0.5), [0.0, 0.0, 0.0, sunlight / (sunlight + 0.2)]);
    assert_eq!([light.at(0.0, -0.5).w, light.at(1.0, 0.5).w, model.light(from_above).at(0.0, 0.5).w], [0.0; 3]);
}

#[test]
fn a_white_surface_in_an_even_glow_loses_no_energy() {
    for (metallic, roughness) in [(0.0, 0.1), (0.0, 1.0), (1.0, 0.1), (1.0, 0.6), (1.0, 1.0), (0.5, 0.5)] {
        let model = Model::of_quad(|_| lit([1.0; 4], metallic, roughness));
        ["0,0,20", "19,0,6"]
            .iter()
            .for_each(|eye| assert_near(model.light(&format!("--env 1,1,1 --eye {eye}")).middle().x, 1.0));
    }
}

#[test]
fn a_steep_bump_on_a_mirror_is_as_bright_as_real_geometry() {
    let model = Model::of_quad(|model| {
        merged(lit([1.0; 4], 1.0, 0.1), json!({ "normalTexture": model.texture(&row(&[[238, 128, 191, 255]])) }))
    });
    assert_near(model.light("--env 1,1,1").middle().x, 1.0);
}

#[test]
fn a_panorama_has_one_orientation_as_sky_reflection_and_ambient() {
    let radiance = |direction: Vec3| 0.5 + 0.4 * direction;
    let panorama = Rgb32FImage::from_fn(256, 128, |x, y| {
        let (around, down) = (2.0 * PI * ((x as f32 + 0.5) / 256.0 - 0.5), PI * (y as f32 + 0.5) / 128.0);
        Rgb(radiance(Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin())).into())
    });
    let folder = Folder::new();
    let path = folder.write("sky.exr", encoded(&panorama.into(), ImageFormat::OpenExr));
    // The seam and a pole are among the directions.
    for facing in [Vec3::NEG_X, Vec3::Y, Vec3::new(0.48, -0.6, 0.64)] {
        let Vec3 { x, y, z } = 20.0 * facing;
        let view = format!("--env {} --eye {x},{y},{z} --fov 0.5", path.display());
        let seen = |material, options: &str| {
            let mut model = Model::default();
            model.add_quad(
                material,
                json!({ "name": "Quad", "rotation": Quat::from_rotation_arc(Vec3::Z, facing).to_array() }),
            );
            model.add_quad(matte(), json!({ "translation": [5, 5, 5] }));
            model.light(&format!("{view} {options}")).middle()
        };
        assert_color(seen(matte(), "--background sky --hide Quad"), radiance(-facing).extend(1.0));
        let irradiance = radiance(facing * 2.0 / 3.0);
        for profile in ["gltf", "urp"] {
            assert_color(seen(lit([1.0; 4], 1.0, 0.0), &format!("--profile {profile}")), radiance(facing).extend(1.0));
            let diffuse = 0.96 * irradiance + 0.04 * radiance(facing);
            assert_color(seen(lit([1.0; 4], 0.0, 0.0), &format!("--profile {profile}")), diffuse.extend(1.0));
        }
    }
}

#[test]
fn bent_normals_give_no_acne() {
    let mut model = Model::default();
    let bent = model.floats(&[[0.0, 0.866, 0.5]; 4]);
    let quad = merged(model.quad(matte()), json!({ "attributes": { "NORMAL": bent } }));
    model.add(quad, json!({ "scale": [4, 4, 4] }));
    let past_the_plane = model.floats(&[[0.0, 0.995, -0.1]; 4]);
    let quad = merged(model.quad(matte()), json!({ "attributes": { "NORMAL": past_the_plane } }));
    model.add(quad, json!({ "translation": [4, 0, 0], "scale": [4, 4, 4] }));
    assert!(
        model
            .light("--eye 2,0,20 --target 2,0,0 --sun 0,0.866,0.5 --debug shadow")
            .image
            .pixels()
            .all(|pixel| pixel[0] == pixel[3])
    );
}

#[test]
fn lights_in_physical_units_get_a_warning_with_the_exposure_that_suits_them() {
    let mut model = wall();
    model.add_light(json!({ "type": "point", "intensity": 54351 }), json!({ "translation": [0, 0, 4] }));
    assert!(model.light("").diagnostics[0].remedy.contains("--exposure -10"));
    assert!(model.light("--exposure -10").diagnostics.is_empty());
}
