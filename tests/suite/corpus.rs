//! Other people's models and reference renders, from the folder that `PALLETVIEW_CORPUS` names.

use std::fs;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use image::imageops::{FilterType, resize};
use palletview::author::Draft;
use palletview::source::Source;
use palletview::{Input, OpenOptions};
use serde_json::Value;

use crate::support::{Folder, display, drivers, renderer, shot, stage};

pub fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("PALLETVIEW_CORPUS").expect("PALLETVIEW_CORPUS names the corpus")).join(path)
}

fn scenarios(file: &str) -> Vec<Value> {
    let json: Value = serde_json::from_slice(&fs::read(corpus(file)).unwrap()).unwrap();
    json["scenarios"].as_array().unwrap().clone()
}

/// Renders a scenario at `multiple` times the size of its reference images.
fn render(scenario: &Value, multiple: f64, options: &str) -> RgbaImage {
    let number = |pointer| scenario.pointer(pointer).unwrap().as_f64().unwrap();
    let (theta, phi) = (number("/orbit/theta").to_radians(), number("/orbit/phi").to_radians());
    let target = glam::DVec3::new(number("/target/x"), number("/target/y"), number("/target/z"));
    let eye = target
        + number("/orbit/radius") * glam::DVec3::new(phi.sin() * theta.sin(), phi.cos(), phi.sin() * theta.cos());
    let [eye, target] = [eye, target].map(|point| format!("{},{},{}", point.x, point.y, point.z));
    let [width, height] = ["/goldenPixels/width", "/goldenPixels/height"].map(|side| number(side) * multiple);
    let camera = format!("--size {width}x{height} --eye {eye} --target {target} --fov {}", number("/verticalFoV"));
    display(
        &corpus(scenario["model"].as_str().unwrap()),
        &format!("{camera} --sun none --background transparent {options}"),
    )
}

fn reference(path: &Value) -> RgbaImage {
    image::open(corpus(path.as_str().unwrap())).unwrap().into_rgba8()
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn every_model_renders() {
    let files =
        ["gltf", "scenes"].into_iter().flat_map(|folder| Source::folder(&corpus(folder)).unwrap().files().unwrap());
    let models: Vec<_> = files.filter(|file| file.has_extension("glb") || file.has_extension("gltf")).collect();
    assert!(models.len() > 40, "only {} models", models.len());
    for path in models.iter().filter_map(|model| model.disk_path()) {
        let picture = display(&path, "--size 128x128 --background transparent");
        let visible =
            picture.pixels().filter(|pixel| pixel[3] > 0 && pixel.0[..3].iter().any(|&channel| channel > 40)).count();
        assert!(visible > 100, "{} shows {visible} pixels", path.display());
    }
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn a_draco_model_walks_as_its_plain_twin_does() {
    let [packed, plain] = ["gltf/CesiumMan-Draco/CesiumMan.gltf", "gltf/CesiumMan.glb"].map(|path| {
        let clip = crate::humanoid::load(&corpus(path)).clips[0].name.clone();
        display(&corpus(path), &format!("--size 96x96 --animation {clip} --time 0.7"))
    });
    let difference: u32 = packed.iter().zip(plain.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(difference < packed.len() as u32 / 4, "{difference}");
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn silhouettes_overlap_the_reference_renders() {
    let scenarios = scenarios("fidelity/silhouettes.json");
    assert_eq!(scenarios.len(), 11);
    for scenario in scenarios {
        let ours = render(&scenario, 1.0, "--env none");
        let theirs = reference(scenario["goldens"].as_object().unwrap().values().next().unwrap());
        let covered = || ours.pixels().zip(theirs.pixels()).map(|(a, b)| (a[3] > 127, b[3] > 127));
        let overlap =
            covered().filter(|&(a, b)| a && b).count() as f64 / covered().filter(|&(a, b)| a || b).count() as f64;
        println!("{}: {overlap:.4}", scenario["name"]);
        assert!(overlap >= 0.98, "{} overlaps by {overlap}", scenario["name"]);
    }
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn the_helmet_is_closer_to_the_path_tracers_than_other_real_time_renderers_are() {
    /// three.js, the best of them.
    const BEST_PEER: f32 = 0.0674;
    let scenario = &scenarios("fidelity/scenarios.json")[0];
    let lighting = corpus(scenario["lighting"].as_str().unwrap());
    let over_black = |mut picture: RgbaImage| {
        picture
            .pixels_mut()
            .for_each(|p| p.0 = p.0.map(|channel| ((u32::from(channel) * u32::from(p[3]) + 127) / 255) as u8));
        let small = image::DynamicImage::from(resize(&picture, 512, 512, FilterType::Lanczos3));
        flip_rs::RgbImage::new(512, 512, small.into_rgb8().into_raw()).unwrap()
    };
    let ours = over_black(render(scenario, 3.0, &format!("--tonemap aces-hill --env {}", lighting.display())));
    let scores = ["blender-cycles", "stellar"].map(|tracer| {
        flip_rs::ldr_flip(&over_black(reference(&scenario["goldens"][tracer])), &ours, 67.0).unwrap().statistics().mean
    });
    let mean = scores[0].midpoint(scores[1]);
    println!("mean FLIP {mean:.4} of {scores:?}");
    assert!(mean < BEST_PEER, "mean FLIP {mean}");
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn every_model_that_loads_draws_the_same_once_imported() {
    let files = ["gltf", "scenes", "avatars"]
        .into_iter()
        .flat_map(|folder| Source::folder(&corpus(folder)).unwrap().files().unwrap());
    let mut compared = 0;
    for model in files.filter(|file| ["glb", "gltf", "vrm", "fbx"].iter().any(|end| file.has_extension(end))) {
        let (path, folder) = (model.disk_path().unwrap(), Folder::new());
        let asset = match Input::one(&path, &OpenOptions::default()).unwrap().load() {
            Err(refusal) if refusal.code == palletview::Code::Unsupported => continue,
            asset => asset.unwrap(),
        };
        Draft::of_model(&asset, None).unwrap().write(&folder.path("pallet")).unwrap();
        for options in ["--size 128x128 --env 0.3,0.3,0.3", "--size 128x128 --env 0.3,0.3,0.3 --profile urp"] {
            let shot = shot(options);
            let [before, after] = [&path, &folder.path("pallet")]
                .map(|input| renderer().render(&stage(input, &shot).frame(&shot).unwrap()).unwrap());
            let comparison = palletview::golden::compare(&before, &after);
            assert!(comparison.largest_difference <= 2, "{model} {options}: {comparison}");
        }
        compared += 1;
    }
    assert!(compared >= 57, "only {compared} models");
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn an_fbx_avatar_stands_upright_at_human_size_with_blenders_paths_and_slots() {
    let run = Folder::new().run(&format!("info --json {}", corpus("avatars/Seed-san.fbx").display()));
    let info = run.expect(1, &["does not exist", ".png"]).json();
    let [low, high] = ["min", "max"].map(|end| info["bounds"][end][1].as_f64().unwrap());
    assert!(low.abs() < 0.05 && (1.4..1.9).contains(&high), "it stands from {low} to {high}");
    assert_eq!(info["shapes"].as_object().unwrap().len(), 43);
    let node = |path: &str| info["nodes"].as_array().unwrap().iter().find(|node| node["path"] == path).unwrap().clone();
    assert_eq!(node("Armature/head")["materials"], serde_json::json!(["body_bake", "eye", "eye_trans"]));
    assert!(node("Armature/hips/thigh.L")["position"][0].as_f64().unwrap() > 0.0, "it faces +Z");
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn every_avatar_walks_and_those_with_eyes_look_at_the_camera() {
    let folder = Folder::new();
    for (name, has_eyes) in [
        ("Godette_vrm_v4.vrm", true),
        ("Seed-san.fbx", true),
        ("VALID_AIAN_F_1_Casual.glb", true),
        ("VRMConstraintTest.vrm", true),
        ("mannequiny.glb", false),
        ("suzuha.vrm", true),
    ] {
        let path = corpus("avatars").join(name);
        let info =
            |options: &str| folder.run(&format!("info --json {} --animation walk {options}", path.display())).json();
        let ahead = |info: &Value, bone: &str| {
            let node = info["nodes"].as_array().unwrap().iter().find(|node| node["path"] == info["rig"][bone]);
            node.unwrap()["position"][2].as_f64().unwrap()
        };
        let [first, second] = ["--time 1", "--time 1.5"].map(info);
        assert!(ahead(&first, "LeftFoot") > ahead(&first, "RightFoot") + 0.15, "{name}");
        assert!(ahead(&second, "LeftFoot") < ahead(&second, "RightFoot") - 0.15, "{name}");

        let [left, right] = [3, -3].map(|x| info(&format!("--time 1 --look-at camera --eye {x},1.5,3")));
        assert_eq!(left != right, has_eyes, "{name}");
    }
}

/// three-vrm leaves this chain's first tail 5 mm inside the sphere, and so its tip 11.5 mm from ours.
#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn a_vrm_chain_whose_root_is_inside_its_collider_keeps_its_tails_outside() {
    let scene = crate::humanoid::load(&corpus("avatars/vrm1_tests/springbone_collider_sphere_x0p02_r0p05.vrm"));
    let mut animator = crate::humanoid::still(&scene);
    animator.seek(10.0, Default::default());
    let at = |name| crate::humanoid::position(&scene, &animator.pose(), name);
    assert!((at("spring_joint_1").distance(at("head") + glam::Vec3::new(0.02, -0.1, 0.0)) - 0.07).abs() < 2e-4);
    assert!(at("spring_joint_3").distance(glam::Vec3::new(-0.076, 1.1885, 0.0)) < 0.012);
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn one_set_of_the_corpus_goldens_passes_on_every_driver() {
    let folder = Folder::new();
    let shot = |name: &str| serde_json::json!({ "name": name, "input": corpus(name), "size": "256x256", "matrix": { "profile": ["gltf", "builtin", "urp", "hdrp"] } });
    folder.write("shots.jsonc", serde_json::json!({ "shots": (["gltf", "scenes", "avatars"].map(shot)) }).to_string());
    // The models that are refused, or that lack a file, have no goldens.
    let blessed = folder.run("test --bless --json").json()["blessed"].clone();
    assert!(blessed.as_u64() >= Some(200), "{blessed}");
    println!("{blessed} goldens");
    for driver in &drivers()[1..] {
        let run = folder.run_with("test --json", driver.as_slice());
        assert_eq!(run.json()["passed"], blessed, "{driver:?}: {}", run.stderr);
    }
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn a_ktx2_level_that_claims_a_terabyte_is_damaged() {
    let files = Source::folder(&corpus("gltf/AnisotropyBarnLamp-KTX2-Basisu")).unwrap().files().unwrap();
    for file in files.iter().filter(|file| file.has_extension("ktx2")) {
        let mut bytes = file.read().unwrap().to_vec();
        assert!(palletview::import::decode_image_bytes(&bytes).is_ok());
        bytes[101] = 1;
        assert!(palletview::import::decode_image_bytes(&bytes).unwrap_err().message.contains("damaged"));
    }
}
