//! Water against its equations.

use glam::{Vec3, Vec4};
use palletview::color::{linear_from_srgb, srgb_from_linear};
use serde_json::{Value, json};

use crate::model::{Model, merged};
use crate::place::{ABOVE, Place, text};
use crate::support::Light;

const HUE: Vec3 = Vec3::new(0.7, 0.9, 0.95);

fn passed(path_m: f32) -> Vec3 {
    HUE.map(linear_from_srgb).powf(path_m / 1.5)
}

fn fresnel(cos_in: f32, ior: f32) -> (f32, f32) {
    let cos_out = (1.0 - (1.0 - cos_in * cos_in) / (ior * ior)).sqrt();
    let [s, p] =
        [(cos_in - ior * cos_out) / (cos_in + ior * cos_out), (ior * cos_in - cos_out) / (ior * cos_in + cos_out)];
    ((s * s + p * p) / 2.0, cos_out)
}

/// Flat water at y = 0 with `more` laid over it, over a bed of `bed`.
fn pond(more: Value, bed: Value, depth_m: f32) -> Place {
    let mut place = Place::new();
    let water = json!({ "hue": HUE.to_array(), "hueDepthMeters": 1.5, "waveHeightMeters": 0, "foamWidthMeters": 0 });
    place.object("water", json!({ "water": merged(water, more) }));
    place.object("bed", bed);
    place.object("red", json!({ "shader": "unlit", "tint": [1, 0, 0], "doubleSided": true }));
    place.square("water", Vec3::ZERO, Vec3::Y, 400.0);
    place.square("bed", [0.0, -depth_m, 0.0], Vec3::Y, 400.0);
    place
}

fn unlit() -> Value {
    json!({ "shader": "unlit" })
}

fn eye_at(degrees: f32) -> Vec3 {
    6.0 * Vec3::new(0.0, degrees.to_radians().cos(), degrees.to_radians().sin())
}

fn from(degrees: f32) -> String {
    format!("--eye {} --fov 40", text(eye_at(degrees)))
}

#[track_caller]
fn assert_within(got: Vec4, want: Vec3, share: f32) {
    assert!((got.truncate() - want).abs().cmple(share * want + 1e-4).all(), "got {got}, want {want}");
}

#[test]
fn a_white_bed_shows_through_by_beer_and_lambert_along_the_bent_ray() {
    let mut worst: f32 = 0.0;
    for (ior, depth_m) in [1.0, 1.333].into_iter().flat_map(|ior| [0.2, 1.0, 4.0].map(|depth_m| (ior, depth_m))) {
        let place = pond(json!({ "ior": ior }), unlit(), depth_m);
        for degrees in [0.0, 30.0, 50.0] {
            let (light, back) = (place.light(&from(degrees)), eye_at(degrees).normalize());
            for (x, y, pixel) in light.image.enumerate_pixels() {
                let [right, up] =
                    [x as f32 - 32.0, 32.0 - y as f32].map(|offset| offset / 32.5 * 20f32.to_radians().tan());
                let (reflected, cos_out) =
                    fresnel(-(Vec3::X * right + back.cross(Vec3::X) * up - back).normalize().y, ior);
                let want = passed(depth_m / cos_out) * (1.0 - reflected);
                assert_within(pixel.0.into(), want, 0.02);
                worst =
                    worst.max(((Vec3::from_slice(&pixel.0) - want).abs() / want.max(Vec3::splat(5e-3))).max_element());
            }
        }
    }
    println!("the worst pixel is off by {worst}");
}

#[test]
fn deep_turbid_water_settles_to_its_deep_colour_in_the_light_that_it_has() {
    let deep = 0.6 * Vec3::new(0.5, 0.8, 0.4).map(linear_from_srgb) * HUE.map(linear_from_srgb);
    let mut place = pond(json!({ "ior": 1, "scatter": 0.6, "sedimentColor": [0.5, 0.8, 0.4] }), unlit(), 150.0);
    assert_within(place.light(&format!("{} --env 1,1,1", from(40.0))).middle(), deep, 0.01);
    place.square("quad", [11.0, 10.0, 0.0], Vec3::Y, 2.0);
    let light = place.light(&format!("{ABOVE} --env 0.2,0.2,0.2 --sun 1,1,0"));
    assert_within(light.over(-1.0, 0.0), deep * (0.2 + 0.5f32.sqrt()), 0.01);
    assert_within(light.over(1.0, 0.0), deep * 0.2, 0.02);
}

#[test]
fn sunlight_is_absorbed_on_its_way_down_and_water_casts_no_shadow() {
    let (place, dry) = (pond(json!({}), json!({}), 1.0), pond(json!({}), json!({}), -1.0));
    let options = format!("{ABOVE} --sun 0.6,0.8,0 --profile urp --water medium");
    let ((lost_down, cos_out), (lost_up, _)) = (fresnel(0.8, 1.333), fresnel(1.0, 1.333));
    let want =
        dry.light(&options).middle().truncate() * passed(1.0 + 1.0 / cos_out) * (1.0 - lost_down) * (1.0 - lost_up);
    assert_within(place.light(&options).middle(), want, 0.02);
    for look in ["lit", "template", "medium"] {
        let [on, off] = ["on", "off"]
            .map(|shadows| place.light(&format!("{ABOVE} --sun 1,2,0 --water {look} --shadows {shadows}")).middle());
        assert_within(on, off.truncate(), 1e-3);
    }
}

#[test]
fn refraction_moves_the_bed_by_snells_law_and_never_picks_up_a_post_in_front() {
    let mut place = pond(json!({ "ior": 1.333 }), unlit(), 1.0);
    let cos_out = fresnel(0.5, 1.333).1;
    place.square("red", [0.0, -0.99, -(1.0 - cos_out * cos_out).sqrt() / cos_out], Vec3::Y, 0.5);
    assert!(place.light(&from(60.0)).middle().y < 1e-3, "the mark is not where the bent ray lands");

    let mut place = pond(json!({ "waveHeightMeters": 0.1, "dispersion": 1 }), unlit(), 1.0);
    let bare = place.light(&from(60.0));
    place.square("red", [0.0, 1.2, 2.5], Vec3::Z, 0.5);
    let posted = place.light(&from(60.0));
    let is_post = |pixel: &image::Rgba<f32>| pixel[0] > pixel[1];
    let rows: Vec<_> =
        posted.image.enumerate_pixels().filter(|(.., pixel)| is_post(pixel)).map(|(_, y, _)| y).collect();
    // Its reflection is below it. Bent rays look down the picture, so a ghost of it would be above.
    assert!((100..260).contains(&rows.len()), "{} pixels are red", rows.len());
    assert!(
        posted
            .image
            .enumerate_pixels()
            .filter(|(_, y, _)| y + 1 < rows[0])
            .all(|(x, y, pixel)| *pixel == bare.image[(x, y)])
    );
}

#[test]
fn it_mirrors_the_sky_and_the_scene_by_fresnels_equations() {
    let mut place = pond(json!({ "hue": [0, 0, 0] }), unlit(), 5.0);
    let (reflected, _) = fresnel(75f32.to_radians().cos(), 1.333);
    assert_within(
        place.light(&format!("{} --env 2,1,3", from(75.0))).middle(),
        reflected * Vec3::new(2.0, 1.0, 3.0),
        0.01,
    );
    // Out of the picture, where only its reflection shows.
    place.square("red", eye_at(-75.0) * 5.0, Vec3::Z, 3.0);
    assert_within(place.light(&format!("{} --env 2,1,3", from(75.0))).middle(), reflected * Vec3::X, 0.01);
    let sun = place.light(&format!("{} --sun {}", from(40.0), text(eye_at(-40.0))));
    assert!(sun.middle().x > 10.0 && sun.at(1.5, 0.0).x < 0.01);
}

#[test]
fn transparent_things_are_dimmed_by_their_own_depth_below_and_not_at_all_above() {
    let mut place = pond(json!({ "ior": 1 }), unlit(), 3.0);
    place.object("veil", json!({ "shader": "unlit", "tint": [1, 1, 1, 0.5] }));
    place.square("veil", [-1.0, -0.5, 0.0], Vec3::Y, 1.0);
    place.square("veil", [1.0, 0.5, 0.0], Vec3::Y, 1.0);
    let light = place.light(ABOVE);
    assert_within(light.over(-1.0, 0.0), (passed(0.5) + passed(3.0)) / 2.0, 0.01);
    assert_within(light.over(1.0, 0.0), (1.0 + passed(3.0)) / 2.0, 0.01);
}

#[test]
fn from_below_there_is_water_all_round_a_window_to_the_sky_and_a_mirror_beyond_it() {
    let mut place = pond(json!({}), unlit(), 3.0);
    let look =
        |place: &Place, target: &str| place.light(&format!("--eye 0,-1,0 --target {target} --env 2,2,2")).middle();
    assert_within(look(&place, "0,-3,1.5"), passed(2.5), 0.01);
    let reflected = fresnel(1.0, 1.333).0;
    assert_within(look(&place, "0,1,0.001"), passed(1.0) * (2.0 * (1.0 - reflected) + reflected * passed(3.0)), 0.01);
    assert_within(look(&place, &format!("0,0,{}", 3f32.sqrt())), passed(8.0), 0.02);
    // Under the bed is a cellar, and not more water.
    place.square("bed", [0.0, -8.0, 0.0], Vec3::Y, 4.0);
    assert_within(place.light("--eye 0,-5,0 --target 0,-8,0").middle(), Vec3::ONE, 0.01);
}

#[test]
fn ground_beside_a_pool_is_dry_however_low_it_lies() {
    let mut place = Place::new();
    place.object("water", json!({ "water": { "hue": [0.1, 0.1, 0.1] } }));
    place.add(
        "instance",
        json!({ "object": "water.dh-obj", "position": [0, 1, 0], "rotation": [0, 45, 0], "scale": 2.5 }),
    );
    place.square("quad", Vec3::ZERO, Vec3::Y, 20.0);
    let [wet, dry] = ["", "--hide water"].map(|hide| place.light(&format!("{ABOVE} --sun 0.3,1,0 {hide}")));
    assert_eq!(wet.over(1.5, 1.5), dry.over(1.5, 1.5));
    assert!(wet.over(0.5, 0.3).x < 0.1);
}

#[test]
fn a_tanks_top_does_not_lift_what_is_seen_through_its_side() {
    let (mut place, mut cube) = (Place::new(), Model::default());
    let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| [1, 2, 4].map(|bit| if bits & bit > 0 { 1.0 } else { -1.0 }));
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let indices = Vec::from_iter(sides.into_iter().flat_map(|[a, b, c, d]| [[a], [b], [c], [a], [c], [d]]));
    let primitive = json!({ "attributes": { "POSITION": cube.floats(&corners) }, "indices": cube.shorts(&indices) });
    cube.push("meshes", json!({ "primitives": [primitive] }));
    cube.push("nodes", json!({ "mesh": 0, "name": "Quad" }));
    place.object("red", json!({ "shader": "unlit", "tint": [1, 0, 0] }));
    place.object("tank", json!({ "water": { "waveHeightMeters": 0, "foamWidthMeters": 0 } }));
    place.folder.write("cube.glb", cube.glb());
    let patches = json!([
        { "$type": "dh.import-model", "path": "cube.glb" },
        { "$type": "dh.set-material", "target": "Quad", "path": "tank.dh-mat" },
    ]);
    place.folder.write("tank.dh-obj", json!({ "patches": patches }).to_string());
    place.add("instance", json!({ "object": "tank.dh-obj" }));
    place.square("red", [0.0, -0.7, 0.9], Vec3::Z, 0.3);
    let seen = place.light("--eye 0,2,6 --target 0,-0.7,0.9 --fov 30 --sun none").at(0.0, 0.0);
    assert!(seen.x > 0.8 && seen.y < 0.1, "{seen}");
}

#[test]
fn ground_under_a_raised_pool_is_dry_where_the_sun_reaches_it() {
    let mut place = Place::new();
    place.object("water", json!({ "water": { "hue": [0.1, 0.1, 0.1] } }));
    place.square("water", [0.0, 3.0, 0.0], Vec3::Y, 2.0);
    place.square("quad", [0.0, 2.5, 0.0], Vec3::Y, 2.0);
    place.square("quad", Vec3::ZERO, Vec3::Y, 20.0);
    let [wet, dry] =
        ["", "--hide water"].map(|hide| place.light(&format!("--eye 0,1,4 --target 0,0,0 --sun 1,1,0 {hide}")));
    assert!(dry.at(0.0, 0.0).x > 0.5);
    assert_eq!(wet.at(0.0, 0.0), dry.at(0.0, 0.0));
}

#[test]
fn turbid_water_in_a_closed_room_scatters_no_sunlight() {
    let mut place = Place::new();
    place.object("water", json!({ "water": { "scatter": 0.5 } }));
    place.room(Vec3::ZERO, 6.0, 1.0);
    place.square("water", Vec3::ZERO, Vec3::Y, 6.0);
    place.square("quad", [0.0, -1.0, 0.0], Vec3::Y, 1.0);
    for eye in ["2,1,2", "2,-0.5,2"] {
        assert_eq!(place.light(&format!("--eye {eye} --target 0,-1,0 --sun 0.4,1,0.3")).brightest(), 0.0, "from {eye}");
    }
}

#[test]
fn the_template_look_is_seen_through_from_below() {
    let mut place = pond(json!({}), unlit(), 4.0);
    place.square("red", [0.0, 1.0, 0.0], Vec3::Y, 100.0);
    let seen = place.light("--eye 0,-1,2 --target 0,0,0 --water template --sun none").at(0.0, 0.0);
    assert!(seen.x > 0.4, "{seen}");
}

fn spread(light: &Light) -> f32 {
    let greens = || light.image.pixels().map(|pixel| pixel[1]);
    greens().fold(0.0, f32::max) - greens().fold(f32::INFINITY, f32::min)
}

fn mean(light: &Light) -> Vec3 {
    light.image.pixels().map(|pixel| Vec3::from_slice(&pixel.0)).sum::<Vec3>() / light.image.pixels().len() as f32
}

#[test]
fn waves_follow_the_clock_the_chop_and_the_flow() {
    let normals = |more: Value, options: &str| {
        pond(merged(json!({ "waveHeightMeters": 0.05 }), more), unlit(), 1.0)
            .light(&format!("{ABOVE} --debug normal --size 64x64 {options}"))
    };
    assert!(
        normals(json!({ "waveHeightMeters": 0 }), "--time 3").image.pixels().all(|pixel| (pixel[0] - 0.5).abs() < 1e-3)
    );
    let still = normals(json!({}), "--time 1");
    assert!(
        still.image != normals(json!({}), "--time 1.1").image
            && still.image != normals(json!({ "chop": 1 }), "--time 1").image
    );
    let flowing = normals(json!({ "flow": [1, 0] }), "--time 1");
    for (x, y, pixel) in still.image.enumerate_pixels().filter(|(x, ..)| *x < 48) {
        assert!((flowing.image[(x + 16, y)][0] - pixel[0]).abs() < 2e-3);
    }
}

#[test]
fn foam_lies_only_where_the_water_is_shallower_than_its_width() {
    let foamy = |width_m: f32, depth_m: f32| {
        let place = pond(
            json!({ "foamWidthMeters": width_m, "foamColor": [1, 0, 0], "ior": 1 }),
            json!({ "tint": [0, 0, 0] }),
            depth_m,
        );
        mean(&place.light(&format!("{ABOVE} --env 1,1,1"))).dot(Vec3::new(1.0, -1.0, 0.0))
    };
    assert!(foamy(0.5, 0.02) > 0.7 && foamy(0.5, 0.55).abs() < 0.02 && foamy(0.0, 0.02).abs() < 0.02);
}

#[test]
fn caustics_gather_light_without_making_any() {
    let bed = |caustics: f32| {
        pond(json!({ "waveHeightMeters": 0.04, "caustics": caustics }), json!({}), 1.5)
            .light(&format!("{ABOVE} --size 256x256 --sun 0.6,0.8,0"))
    };
    let (plain, gathered) = (bed(0.0), bed(1.0));
    println!("caustics change the mean by {}", mean(&gathered) / mean(&plain));
    assert!(spread(&plain) < 0.05 && spread(&gathered) > 0.5);
    assert_within(mean(&gathered).extend(1.0), mean(&plain), 0.1);
}

#[test]
fn dispersion_fringes_an_edge_and_a_film_colours_the_reflection() {
    let fringe = |dispersion: f32| {
        let mut place = pond(
            json!({ "hue": [1, 1, 1], "dispersion": dispersion }),
            json!({ "shader": "unlit", "tint": [0, 0, 0] }),
            2.0,
        );
        place.object("white", unlit());
        place.square("white", [0.0, -1.99, -1.5], Vec3::Y, 1.0);
        place
            .light(&format!("{} --size 200x200", from(60.0)))
            .image
            .pixels()
            .map(|pixel| (pixel[0] - pixel[2]).abs())
            .fold(0.0, f32::max)
    };
    assert!(fringe(0.0) < 0.01 && fringe(3.0) > 0.3, "{} and {}", fringe(0.0), fringe(3.0));

    let mirror = |nm: f32| {
        pond(json!({ "hue": [0, 0, 0], "thinFilmNanometers": nm }), unlit(), 5.0)
            .light(&format!("{ABOVE} --env 1,1,1"))
            .middle()
    };
    assert_within(mirror(0.01), Vec3::splat(fresnel(1.0, 1.333).0), 0.01);
    // A quarter of a wave of oil reflects as one surface of index n²/ior does.
    let quarter = mirror(532.0 / 6.0).y;
    assert!(
        (quarter - fresnel(1.0, 2.25 / 1.333).0).abs() < 1e-3 && mirror(266.0).y > 1.3 * mirror(266.0).z,
        "{quarter}"
    );
}

#[test]
fn the_template_and_lit_looks_have_the_values_of_their_equations() {
    let place = pond(json!({ "scatter": 0.5, "sedimentColor": [0.6, 0.6, 0.6] }), unlit(), 1.0);
    let (hue, opacity) = (HUE.map(linear_from_srgb), |depth_m| 1.0 - passed(depth_m).element_sum() / 3.0);
    let deep = 0.5 * linear_from_srgb(0.6) * hue;
    let table = |options: &str| place.folder.info(&format!("water.dh-mat {options}"))["materials"][0].take();
    let assert_holds = |table: &Value, name: &str, color: Vec3, alpha: f32| {
        let got = Vec4::from_array(serde_json::from_value(table["properties"][name].clone()).unwrap());
        assert!(got.abs_diff_eq(color.map(srgb_from_linear).extend(alpha), 1e-4), "{name} is {got}");
    };
    let template = table("--profile urp --water template");
    assert_holds(&template, "_BaseColor", deep, 1.0);
    assert_holds(&template, "_DeepColor", deep, 1.0);
    assert_holds(&template, "_ShallowColor", hue, opacity(1.0));
    assert_holds(&template, "_IntersectionColor", Vec3::ONE, 0.0);
    let depth_m = template["properties"]["_DepthVertical"].as_f64().unwrap() as f32;
    assert!((passed(depth_m).z - 0.05).abs() < 1e-4 && template["properties"]["_WaveHeight"] == 0.0);
    for (profile, color, smoothness) in [
        ("builtin", "_Color", "_Glossiness"),
        ("urp", "_BaseColor", "_Smoothness"),
        ("hdrp", "_BaseColor", "_Smoothness"),
    ] {
        let lit = table(&format!("--profile {profile}"));
        assert_holds(&lit, color, hue.lerp(deep, opacity(2.0)), opacity(2.0));
        assert!((lit["properties"][smoothness].as_f64().unwrap() - 0.95).abs() < 1e-6 && lit["queue"] == 3000);
    }
    // In the dark, each shows only what it lets through.
    assert_within(place.light(&format!("{ABOVE} --profile urp")).middle(), Vec3::splat(1.0 - opacity(2.0)), 0.01);
    let alpha = 1.0 + (opacity(1.0) - 1.0) * 0.05f32.powf(1.0 / depth_m);
    assert_within(
        place.light(&format!("{ABOVE} --profile urp --water template")).middle(),
        Vec3::splat((1.0 - alpha) * 0.98),
        0.01,
    );
}

#[test]
fn check_names_what_water_loses_once_and_a_named_shader_takes_it_off_both_paths() {
    let place = pond(json!({}), unlit(), 1.0);
    place.object("sea", json!({ "shader": "water" }));
    assert_eq!(place.saved().run("check . --json").expect(0, &[]).stdout.matches("caustics or thin film").count(), 1);
    place.folder.write("platforms/unity/sea.jsonc", r#"{ "shader": "Game/Sea" }"#);
    let table = place.folder.info("sea.dh-mat --profile urp --water template")["materials"][0].take();
    assert_eq!((&table["shader"], &table["properties"]["_BaseColor"][3]), (&json!("Game/Sea"), &json!(1.0)));
}
