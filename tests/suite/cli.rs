//! The commands: their files, their JSON and their exit codes.

use std::fs;

use image::ImageFormat;
use serde_json::json;

use crate::model::{Model, matte, png, row, unlit, with_base_map};
use crate::support::{Folder, assert_near};

const NO_ADAPTER: [(&str, &str); 1] = [("WGPU_ADAPTER_NAME", "no such adapter")];

fn grey_quad() -> Folder {
    Model::of_quad(|_| unlit([0.25, 0.25, 0.25, 1.0])).saved()
}

#[test]
fn the_extension_picks_the_format_and_exr_ignores_exposure() {
    let folder = grey_quad();
    for (name, format) in [
        ("a.png", ImageFormat::Png),
        ("b.JPG", ImageFormat::Jpeg),
        ("c.webp", ImageFormat::WebP),
        ("new/d.exr", ImageFormat::OpenExr),
    ] {
        let run = folder
            .run(&format!("render model.glb -o {name} --size 33x21 --exposure 3 --eye -0.1,-0.1,2"))
            .expect(0, &[]);
        assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", ""));
        let bytes = fs::read(folder.path(name)).unwrap();
        assert_eq!(
            (image::guess_format(&bytes).unwrap(), image::load_from_memory(&bytes).unwrap().width()),
            (format, 33)
        );
    }
    assert_near(image::open(folder.path("new/d.exr")).unwrap().into_rgb32f()[(16, 10)][0], 0.25);
}

#[test]
fn the_same_shot_gives_the_same_bytes() {
    let folder = Folder::new();
    let [first, second] = ["a.png", "b.png"].map(|name| {
        folder.run(&format!("render demo -o {name} --size 160x90 --ground")).expect(0, &[]);
        fs::read(folder.path(name)).unwrap()
    });
    assert!(first == second);
}

#[test]
fn bad_usage_is_exit_code_two() {
    let folder = grey_quad();
    folder.write("notes.txt", "hello");
    for (arguments, cause) in [
        ("model.glb -o a.png --size 0x4", "--size"),
        ("model.glb -o a.png --size 70000x4", "limit"),
        ("model.glb -o a.png --profile lwrp", "builtin-gamma"),
        ("model.glb -o a.png --sun 0,0,0", "--sun"),
        ("model.glb -o a.png --fov nan", "--fov"),
        ("model.glb -o a.png --env sky.hdr", "sky.hdr"),
        ("model.glb -o a.png --hide Qaud", "`Quad`"),
        ("model.glb -o a.tiff", ".exr"),
        ("model.glb -o a.jpg --background transparent", "JPEG"),
        ("model.glb model.glb -o a.png", "folder"),
        ("model.glb -o notes.txt/a.png --size 4x4", "cannot write"),
        ("nothing.glb -o a.png", "nothing.glb"),
        ("notes.txt -o a.png", "not a glTF"),
    ] {
        folder.run(&format!("render {arguments}")).expect(2, &[cause]);
    }
    assert!(!folder.path("a.png").exists());
}

#[test]
fn no_output_overwrites_an_input() {
    let folder =
        Model::of_quad(|model| with_base_map(matte(), model.texture_of(json!({ "uri": "model.png" })))).saved();
    let texture = png(&row(&[[255; 4]]));
    folder.write("model.png", &texture);
    folder.run("render model.glb -o ./model.png").expect(2, &["overwritten"]);
    folder.run("render model.glb -o .").expect(2, &["overwritten"]);
    folder.run("diff model.png model.png -o model.png").expect(2, &["overwritten"]);
    fs::rename(folder.path("model.glb"), folder.path("other.glb")).unwrap();
    folder.write("model.glb", Model::of_quad(|_| matte()).glb());
    folder.run("render model.glb other.glb -o .").expect(2, &["model.png", "overwritten"]);
    assert_eq!(fs::read(folder.path("model.png")).unwrap(), texture);
}

#[test]
fn several_inputs_go_into_a_folder_and_a_bad_one_stops_nothing() {
    let folder = grey_quad();
    folder.write("broken.glb", "glTF");
    folder.write("other/model.glb", fs::read(folder.path("model.glb")).unwrap());
    folder.run("render model.glb broken.glb other/model.glb -o shots --size 8x8").expect(1, &["broken.glb"]);
    assert!(folder.path("shots/model.png").exists() && folder.path("shots/model-2.png").exists());
}

#[test]
fn with_no_adapter_render_says_what_to_install_and_info_still_works() {
    let folder = grey_quad();
    folder.run_with("render model.glb -o a.png", &NO_ADAPTER).expect(3, &["mesa-vulkan-drivers"]);
    let info = folder.run_with("info model.glb --json --profile urp", &NO_ADAPTER).expect(0, &[]).json();
    assert_eq!(
        (&info["triangles"], &info["materials"][0]["shader"]),
        (&json!(2), &json!("Universal Render Pipeline/Unlit"))
    );
}

#[test]
fn info_gives_nodes_in_world_space_and_shapes_by_name() {
    let mut model = Model::default();
    let mut quad = model.quad(matte());
    quad["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    model.add(quad, json!({ "name": "Hand", "translation": [1, 0, 0], "weights": [0.25, 0] }));
    model.json["meshes"][0]["extras"] = json!({ "targetNames": ["Fist"] });
    model.push("nodes", json!({ "name": "Arm", "children": [0], "translation": [0, 2, 0], "rotation": [0, 1, 0, 0] }));
    let info = model.saved().run("info model.glb --json").expect(0, &[]).json();
    let hand = &info["nodes"][1];
    assert_eq!((&hand["path"], &hand["position"]), (&json!("Arm/Hand"), &json!([-1.0, 2.0, 0.0])));
    assert_eq!(hand["rotation"], json!([0.0, 1.0, 0.0, 0.0]));
    assert_eq!((&info["shapes"], &info["rig"]), (&json!({ "Fist": 0.25, "BlendShape_1": 0.0 }), &json!({})));
}

#[test]
fn diff_counts_changed_pixels_and_draws_them() {
    let (folder, grey) = (Folder::new(), [90, 90, 90, 255]);
    folder.write("a.png", png(&row(&[grey; 8])));
    folder.write("b.png", png(&row(&[grey, grey, [90, 240, 90, 255], grey, grey, grey, grey, grey])));
    folder.write("short.png", png(&row(&[grey; 7])));
    assert_eq!(folder.run("diff a.png a.png --json").expect(0, &[]).json()["pass"], true);
    let result = folder.run("diff a.png b.png --json -o heat.png").expect(1, &[]).json();
    assert_eq!((&result["pass"], &result["changedPixels"]), (&json!(false), &json!(1)));
    let heat = image::open(folder.path("heat.png")).unwrap().into_rgb8();
    assert!(heat[(2, 0)][0] > 240 && heat[(7, 0)][0] < 120);
    assert!(folder.run("diff a.png short.png").expect(1, &[]).stdout.contains("sizes differ"));
    folder.run("diff a.png nothing.png").expect(2, &["nothing.png"]);
}

#[test]
fn nothing_passes_a_test_by_default_and_only_bless_writes() {
    let folder = grey_quad();
    let suite = |input: &str, exposure: u8| {
        let shots = json!([{ "name": "../quad", "input": input, "matrix": { "profile": ["urp", "hdrp"] } }]);
        folder.write(
            "shots.jsonc",
            json!({ "defaults": { "size": "16x16", "env": "none", "exposure": exposure }, "shots": shots }).to_string(),
        );
    };
    let golden = folder.path("goldens/___/quad/urp.png");
    suite("model.glb", 0);
    folder.run("test").expect(1, &["does not exist", "--bless", "0 passed, 2 failed"]);
    assert!(!folder.path("goldens").exists());
    folder.run("test --bless").expect(0, &["2 blessed"]);
    let blessed = fs::read(&golden).unwrap();
    assert_eq!(folder.run("test --json --filter urp").expect(0, &[]).json()["passed"], 1);
    folder.run("test --filter nothing").expect(1, &["no shot"]);
    folder.run_with("test", &NO_ADAPTER).expect(3, &["adapter"]);

    suite("model.glb", 1);
    folder.run("test --report failed").expect(1, &["pixels changed"]);
    assert!(folder.path("failed/pictures/___/quad/urp.heat.png").exists());
    folder.write("bare.glb", Model::default().glb());
    suite("bare.glb", 0);
    folder.run("test --bless").expect(1, &["no geometry"]);
    assert!(fs::read(&golden).unwrap() == blessed);

    folder.write("shots.jsonc", r#"{ "shots": [{ "name": "a", "input": "demo", "exposrue": 1 }] }"#);
    folder.run("test").expect(2, &["shots.jsonc:1:45", "`exposure`"]);
}

#[test]
fn bench_times_the_frame_and_each_pass() {
    let report =
        Model::of_quad(|_| matte()).saved().run("bench model.glb --frames 2 --size 64x64 --json").expect(0, &[]).json();
    for pointer in
        ["/loadMs", "/firstFrameMs", "/frameMs", "/cpuFrameMs", "/passes/shadow", "/passes/forward", "/passes/resolve"]
    {
        assert!(report.pointer(pointer).and_then(|ms| ms.as_f64()).is_some_and(|ms| ms > 0.0), "{pointer} in {report}");
    }
    assert!(report["adapter"].as_str().is_some_and(|name| !name.is_empty()));
}

#[test]
fn every_command_has_examples_and_every_shell_completes_them() {
    let folder = Folder::new();
    for command in ["render", "test", "diff", "check", "info", "bench", "import", "schema", "completions"] {
        let help = folder.run(&format!("{command} --help")).expect(0, &[]).stdout;
        assert!(help.contains(&format!("Examples:\n  palletview {command} ")), "{help}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&format!("completions {shell}")).expect(0, &[]).stdout.contains("sun-intensity"));
    }
}
