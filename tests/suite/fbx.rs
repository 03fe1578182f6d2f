//! FBX files.

use base64::Engine;
use image::{Rgb, RgbImage};
use serde_json::json;

use crate::model::png;
use crate::support::{Folder, Light, assert_at, assert_color};

const FLAG: &str = include_str!("../data/flag.fbx");

/// Green above and blue below.
fn paint() -> Vec<u8> {
    png(&RgbImage::from_fn(1, 8, |_, y| Rgb(if y < 4 { [0, 255, 0] } else { [0, 0, 255] })).into())
}

fn pallet() -> Folder {
    let folder = Folder::new();
    folder.write("art/paint.png", paint());
    folder.write_all(&[("pallet.dh", r#"{ "id": "com.example.flag" }"#), ("models/flag.fbx", FLAG)]);
    folder
}

#[test]
fn paths_and_slots_are_blenders_and_the_model_is_in_metres_with_y_up() {
    let info = pallet().info("models/flag.fbx");
    assert_at(&info, "Armature/mixamorig:Hips", [0.0, 1.0, 0.0]);
    assert_at(&info, "Flag.001", [0.0; 3]);
    let empty = info["nodes"].as_array().unwrap().iter().find(|node| node["path"] == "Flag.001").unwrap();
    assert!(empty["rotation"][3].as_f64().unwrap() > 0.9999, "an object of a Z-up file is not turned: {empty}");
    let flag = info["nodes"].as_array().unwrap().iter().find(|node| node["path"] == "Armature/Flag").unwrap();
    assert_eq!((&flag["materials"], &info["shapes"]), (&json!(["Painted", "Red"]), &json!({ "Wave": 0.0 })));
}

#[test]
fn a_texture_is_found_by_its_name_or_embedded_and_is_the_right_way_up() {
    let (folder, base64) = (pallet(), base64::prelude::BASE64_STANDARD.encode(paint()));
    let video = format!(
        "Video: 34, \"Video::paint\", \"Clip\" {{\n Filename: \"Paint.png\"\n Content: , \"{base64}\"\n }}\n  Texture: 33"
    );
    let alone = Folder::new();
    let embedded = alone.write(
        "flag.fbx",
        FLAG.replace("Texture: 33", &video).replace("C: \"OO\",20,0", "C: \"OO\",20,0\n  C: \"OO\",34,33"),
    );
    for path in [folder.path("models/flag.fbx"), embedded] {
        let light = Light::of(&path, "--debug base-color");
        assert!(light.diagnostics.is_empty(), "{:#?}", light.diagnostics);
        assert_color(light.at(0.8, 0.2), [1.0, 0.0, 0.0, 1.0]);
        assert_color(light.at(0.2, 0.75), [0.0, 1.0, 0.0, 1.0]);
        assert_color(light.at(0.1, 0.3), [0.0, 0.0, 1.0, 1.0]);
    }
    alone.write("flag.fbx", FLAG);
    alone.run("info flag.fbx").expect(1, &["flag.fbx", "`Paint.png` does not exist"]);
}

#[test]
fn its_skin_shapes_and_clips_move_it() {
    let folder = pallet();
    let patches = json!([{ "$type": "dh.import-model", "path": "models/flag.fbx" }, { "$type": "dh.set-blendshape", "target": "Flag", "name": "Wave", "weight": 1 }]);
    folder.write("flag.dh-obj", json!({ "patches": patches }).to_string());
    let info = folder.info("flag.dh-obj --animation Hoist --time 0.5");
    assert_at(&info, "Armature/mixamorig:Hips", [0.0, 1.5, 0.0]);
    let [x, y, _]: [f32; 3] = serde_json::from_value(info["bounds"]["max"].clone()).unwrap();
    assert!((x - 1.5).abs() < 1e-4 && (y - 1.5).abs() < 1e-4, "{x}, {y}");
}

#[test]
fn a_damaged_one_is_refused_by_name() {
    let folder = Folder::new();
    for text in ["", "not an FBX", &FLAG.replace("0,2,-4", "0,2,-400")] {
        folder.write("flag.fbx", text);
        folder.run("info flag.fbx").expect(2, &["flag.fbx", "cannot read the FBX"]);
    }
}
