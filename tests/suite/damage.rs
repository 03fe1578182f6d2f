//! Damaged and hostile models: each gets a message with the file and the cause, and a non-zero exit code.

use serde_json::{Value, json};

use crate::model::{Model, encoded, matte, png, row, with_base_map};
use crate::support::{Folder, Run};

fn quad() -> Model {
    Model::of_quad(|_| matte())
}

fn textured(uri: &str) -> Model {
    Model::of_quad(|model| with_base_map(matte(), model.texture_of(json!({ "uri": uri }))))
}

fn render(folder: &Folder) -> Run {
    folder.run("render model.glb -o out.png --size 16x16 --env none --sun none")
}

fn edited(pointer: &str, value: Value) -> Folder {
    let mut model = quad();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    model.json.pointer_mut(parent).unwrap()[key] = value;
    model.saved()
}

#[test]
fn a_glb_cut_short_is_refused_and_writes_nothing() {
    let (whole, folder) = (quad().glb(), Folder::new());
    for length in [4, 11, 19, whole.len() / 2, whole.len() - 1] {
        folder.write("model.glb", &whole[..length]);
        render(&folder).expect(2, &["model.glb", "truncated"]);
    }
    assert!(!folder.path("out.png").exists());
}

#[test]
fn invalid_utf8_is_located() {
    let mut model = quad();
    model.json["extras"] = json!("~");
    let mut bytes = model.glb();
    let at = bytes.iter().position(|&byte| byte == b'~').unwrap();
    bytes[at] = 0xff;
    let folder = Folder::new();
    folder.write("model.glb", bytes);
    render(&folder).expect(2, &[&format!("model.glb:1:{}", at - 19), "0xFF", "UTF-8"]);
}

#[test]
fn a_missing_or_broken_texture_is_named_and_the_rest_is_drawn() {
    let folder = textured("fur.png").saved();
    render(&folder).expect(1, &["model.glb", "fur.png", "does not exist"]);
    assert!(folder.path("out.png").exists());
    folder.write("fur.png", &png(&row(&[[255; 4]]))[..40]);
    render(&folder).expect(1, &["fur.png", "cannot decode"]);
    folder.write("fur.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
    render(&folder).expect(1, &["fur.png", "git lfs pull"]);
    folder.write("fur.png", b"\xABKTX 20\xBB\r\n\x1A\n");
    render(&folder).expect(1, &["fur.png", "cannot decode the KTX2"]);
}

#[test]
fn a_vertex_index_past_the_end_is_named() {
    let mut model = quad();
    model.json["meshes"][0]["primitives"][0]["indices"] = json!(model.shorts(&[[0], [1], [4]]));
    render(&model.saved()).expect(1, &["model.glb", "mesh 0, primitive 0", "vertex index 4", "4 vertices"]);
}

#[test]
fn every_kind_of_dangling_index_is_named() {
    for (pointer, cause) in [
        ("/meshes/0/primitives/0/attributes/POSITION", "accessor 99 does not exist: the file has 4"),
        ("/meshes/0/primitives/0/material", "material 99"),
        ("/accessors/0/bufferView", "buffer view 99"),
        ("/bufferViews/0/buffer", "buffer 99"),
        ("/nodes/0/mesh", "mesh 99"),
        ("/nodes/0/camera", "camera 99"),
    ] {
        edited(pointer, json!(99)).run("info model.glb").expect(1, &["model.glb", cause]);
    }
    render(&edited("/meshes/0/primitives/0/indices", json!(99))).expect(1, &["model.glb", "accessor 99"]);
}

#[test]
fn impossible_ranges_and_hierarchies_are_refused() {
    for (pointer, value, code, cause) in [
        ("/accessors/0/count", json!(u64::MAX), 1, "buffer view 0 has 48"),
        ("/accessors/1/count", json!(2), 1, "too few"),
        ("/accessors/0/type", json!("VEC2"), 1, "2 components"),
        ("/bufferViews/0/byteOffset", json!(1u64 << 40), 1, "buffer view 0: it ends"),
        ("/nodes/0/children", json!([0]), 2, "its own ancestor"),
        ("/nodes/0/children", json!([7]), 2, "node 7"),
        ("/nodes/0/scale", json!("big"), 2, "model.glb:1:"),
        ("/asset/version", json!("1.0"), 2, "version 1.0"),
        ("/asset/minVersion", json!("2.1"), 2, "version 2.1"),
    ] {
        edited(pointer, value).run("info model.glb").expect(code, &["model.glb", cause]);
    }
    let mut model = quad();
    model.json["accessors"][0] = json!({ "componentType": 5126, "count": 4_000_000_000u32, "type": "VEC3" });
    model.saved().run("info model.glb").expect(1, &["over the limit"]);
}

#[test]
fn a_required_extension_that_we_lack_is_named_with_a_remedy() {
    for name in ["VENDOR_wobble", "EXT_texture_avif"] {
        let folder = edited("/extensionsRequired", json!(["KHR_materials_unlit", name]));
        render(&folder).expect(2, &["model.glb", name, "help: export"]);
    }
    render(&edited("/extensionsUsed", json!(["KHR_materials_iridescence"])))
        .expect(0, &["warning", "KHR_materials_iridescence"]);
}

#[test]
fn a_file_with_no_geometry_gives_a_picture_and_says_so() {
    render(&Model::default().saved()).expect(1, &["model.glb", "no geometry"]);
}

#[test]
fn a_uri_cannot_leave_the_models_folder_unless_root_widens_it() {
    let folder = Folder::new();
    let outside = folder.write("shared.png", png(&row(&[[255; 4]])));
    let mut uris = vec!["../shared.png".to_owned(), "%2E%2E%2Fshared.png".to_owned()];
    uris.extend([outside.display().to_string(), format!("file://{}", outside.display())]);
    folder.write("models/model.glb", "");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.path("models/link.png")).unwrap();
        uris.push("link.png".to_owned());
    }
    for uri in uris {
        folder.write("models/model.glb", textured(&uri).glb());
        folder.run("info models/model.glb").expect(1, &["model.glb", "leads outside", "--root"]);
    }
    folder.write("models/model.glb", textured("../shared.png").glb());
    folder.run("info models/model.glb --root .").expect(0, &[]);
}

#[test]
fn names_cannot_drive_the_terminal() {
    let folder = edited("/nodes/0/name", json!("\u{1b}[2Jgone"));
    let listing = folder.run("info model.glb").expect(0, &[]).stdout;
    assert!(listing.contains("gone") && !listing.contains('\u{1b}'));
}

#[test]
fn a_mesh_with_no_finite_place_is_an_error() {
    let mut model = quad();
    let attributes = json!({ "TRANSLATION": model.accessor(&[[f32::NAN; 3], [0.0; 3]], 5126) });
    model.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    render(&model.saved()).expect(1, &["`Quad` is not drawn"]);
}

#[test]
fn a_whole_number_may_be_written_with_a_point() {
    render(&edited("/accessors/0/count", json!(4.0))).expect(0, &[]);
}

#[test]
fn a_great_fan_gets_its_tangents_without_deep_recursion() {
    let mut model = Model::default();
    let rim = (0..40_000).map(|step| glam::Vec2::from_angle(step as f32 / 7000.0));
    let uvs: Vec<_> = [glam::Vec2::ZERO].into_iter().chain(rim).map(|point| point.to_array()).collect();
    let positions = model.floats(&uvs.iter().map(|&[x, y]| [x, y, 0.0]).collect::<Vec<_>>());
    let attributes = json!({ "POSITION": positions, "NORMAL": model.floats(&vec![[0.0, 0.0, 1.0]; uvs.len()]), "TEXCOORD_0": model.floats(&uvs) });
    let bumps = model.texture(&row(&[[128, 128, 255, 255]]));
    let material = model.push("materials", json!({ "normalTexture": bumps }));
    model.add(json!({ "attributes": attributes, "mode": 6, "material": material }), json!({}));
    render(&model.saved()).expect(0, &[]);
}

#[test]
fn damaged_draco_data_is_named() {
    let draco = json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    render(&edited("/meshes/0/primitives/0/extensions", draco)).expect(1, &["model.glb", "primitive 0", "Draco"]);
}

#[test]
fn small_files_that_ask_for_too_much_are_refused_before_it_is_made() {
    let refused =
        |model: &Model, code, what: &str| _ = render(&model.saved()).expect(code, &["model.glb", "too-large", what]);
    let zeros = |model: &mut Model| {
        model.push("accessors", json!({ "componentType": 5126, "count": 1_900_000, "type": "VEC3" }))
    };
    let mut model = quad();
    model.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": zeros(&mut model) } } });
    model.json["nodes"] = json!(vec![&model.json["nodes"][0]; 40]);
    refused(&model, 2, "placed sub-meshes");

    let mut model = quad();
    model.json["meshes"][0]["primitives"][0]["targets"] = json!(vec![json!({}); 2000]);
    model.json["nodes"] = json!(vec![&model.json["nodes"][0]; 2000]);
    refused(&model, 2, "blend shapes");

    for (count, code, what) in [(5, 1, "no buffer view"), (100, 2, "vertex attributes")] {
        let mut model = Model::default();
        for _ in 0..count {
            let positions = zeros(&mut model);
            model.add(json!({ "attributes": { "POSITION": positions }, "mode": 0 }), json!({}));
        }
        refused(&model, code, what);
    }

    let mut model = Model::default();
    // A TGA header, for 16384 × 16384 pixels.
    let header = model.view(&[0u8, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 24, 0]);
    for _ in 0..17 {
        let map = model.texture_of(json!({ "bufferView": header }));
        model.add_quad(with_base_map(matte(), map), json!({}));
    }
    refused(&model, 2, "pixels of textures");
}

#[test]
fn a_small_exr_that_claims_a_vast_picture_is_refused() {
    let mut exr = encoded(&image::Rgba32FImage::new(1, 1).into(), image::ImageFormat::OpenExr);
    for (last_pixel, what) in [([117_440_527, 0], "on a side"), ([16383, 16383], "bytes of pixels")] {
        // The name, the type, the length and the first corner come before the last corner.
        let window = b"displayWindow\0box2i\0";
        let corner = exr.windows(window.len()).position(|bytes| bytes == window).unwrap() + window.len() + 12;
        exr[corner..corner + 8].copy_from_slice(last_pixel.map(i32::to_le_bytes).as_flattened());
        let folder = textured("wide.exr").saved();
        folder.write("wide.exr", &exr);
        render(&folder).expect(1, &["wide.exr", "too-large", what]);
    }
}

#[test]
fn a_definition_of_too_many_values_is_refused_unparsed() {
    let folder = Folder::new();
    folder.write("pallet.dh", format!("[{}0]", "0,".repeat(8_000_000)));
    folder.run("info .").expect(2, &["pallet.dh", "values is over the limit"]);
}

#[test]
fn an_image_that_the_model_names_but_does_not_draw_is_still_an_input() {
    let mut model = quad();
    model.push("images", json!({ "uri": "out.png" }));
    let folder = model.saved();
    folder.write("out.png", "spare");
    render(&folder).expect(2, &["this is an input"]);
}

#[test]
fn the_deepest_chain_and_nesting_that_are_allowed_load_on_a_small_stack() {
    let folder = quad().saved();
    folder.write("pallet.dh", r#"{ "id": "com.example.deep" }"#);
    for level in 0..98 {
        let patch = json!({ "$type": "dh.import-object", "path": format!("{}.dh-obj", level + 1) });
        folder.write(&format!("{level}.dh-obj"), json!({ "patches": [patch] }).to_string());
    }
    let nested = "[".repeat(505) + &"]".repeat(505);
    folder.write(
        "98.dh-obj",
        format!(r#"{{ "odd": {nested}, "patches": [{{ "$type": "dh.import-model", "path": "model.glb" }}] }}"#),
    );
    let load = move || crate::humanoid::load(&folder.path("0.dh-obj")).nodes.len();
    assert_eq!(std::thread::Builder::new().stack_size(512 << 10).spawn(load).unwrap().join().unwrap(), 1);
}
