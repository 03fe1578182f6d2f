//! Planted faults, each of which `palletview test` must catch with its default settings, on every driver.

use std::fs;
use std::path::Path;

use image::{Rgba, RgbaImage};
use palletview::source::Source;
use serde_json::{Value, json};

use crate::model::{Model, merged, unlit};
use crate::support::{Folder, drivers};

enum Change {
    /// Laid over the shot.
    Options(Value),
    /// In a file of the pallet, one text for another.
    Edit(&'static str, &'static str, &'static str),
    /// Each pixel of one of the pallet's images.
    Texture(&'static str, fn(&mut Rgba<u8>)),
    /// A square of the golden, by its left, top and side.
    Paint([u32; 3], fn(&mut Rgba<u8>)),
}

fn faults() -> Vec<(&'static str, Value, Change)> {
    use Change::{Edit, Options, Paint, Texture};
    let of = |input: &str, more: Value| merged(json!({ "input": input }), more);
    let showcase = |more| of("showcase.dh-obj", more);
    let ball = |name: &str| of(&format!("materials/{name}.dh-mat"), json!({}));
    let fox = |more| of("avatar.dh-avatar", more);
    let face = || fox(json!({ "view": "face", "lookAt": [0, 0.991, 10] }));
    let swing = || fox(json!({ "view": "left", "animation": "jump", "time": 0.9 }));
    let cove = |view: &str| of("cove.dh-map", json!({ "size": "160x120", "view": view, "time": 1 }));
    let clear = || merged(ball("glass"), json!({ "background": "transparent", "profile": "urp" }));
    let (all, unity) = (|| showcase(json!({})), |profile: &str| showcase(json!({ "profile": profile })));
    let no_shadow = r#""components": [{ "$type": "dh.renderer", "target": "Clay", "castShadows": false }], "patches""#;
    let no_lash = r#""components": [{ "$type": "dh.renderer", "target": "Lash", "enabled": false },"#;
    vec![
        ("every shadow off", all(), Options(json!({ "shadows": "off" }))),
        ("one ball's shadow off", all(), Edit("showcase.dh-obj", r#""patches""#, no_shadow)),
        ("a lone model's shadows off", fox(json!({})), Options(json!({ "shadows": "off" }))),
        ("a lamp's shadows off", cove("Hut"), Edit("cove.dh-map", r#"7.0,"shadows":true"#, r#"7.0,"shadows":false"#)),
        ("urp for builtin", unity("builtin"), Options(json!({ "profile": "urp" }))),
        ("hdrp for urp", unity("urp"), Options(json!({ "profile": "hdrp" }))),
        ("gamma for linear", unity("builtin"), Options(json!({ "profile": "builtin-gamma" }))),
        (
            "urp for builtin, on cloth and fur",
            fox(json!({ "profile": "builtin" })),
            Options(json!({ "profile": "urp" })),
        ),
        ("gold rougher by 0.1", all(), Edit("materials/gold.dh-mat", "0.24", "0.34")),
        ("varnish rougher by 0.1", ball("wood"), Edit("materials/wood.dh-mat", "0.38", "0.48")),
        ("satin smoother by 0.1", ball("slate"), Edit("materials/slate.dh-mat", "0.6", "0.5")),
        ("matte smoother by 0.1", ball("plaster"), Edit("materials/plaster.dh-mat", "0.85", "0.75")),
        ("fur smoother by 0.1", fox(json!({})), Edit("materials/avatar/fur.dh-mat", "0.7", "0.6")),
        ("metallic less by 0.1", ball("chrome"), Edit("materials/chrome.dh-mat", ": 1,", ": 0.9,")),
        ("exposure up 0.1 stop", all(), Options(json!({ "exposure": 0.1 }))),
        ("exposure down 0.1 stop", fox(json!({})), Options(json!({ "exposure": -0.1 }))),
        ("exposure up 0.1 stop, in the dark", ball("slate"), Options(json!({ "exposure": 0.1 }))),
        ("another tone map", unity("hdrp"), Options(json!({ "tonemap": "neutral" }))),
        ("the sun weaker by 10%", all(), Options(json!({ "sunIntensity": 0.9 }))),
        ("the sun moved 2 degrees", showcase(json!({ "sun": [1, 1, 0] })), Options(json!({ "sun": [1, 1, 0.05] }))),
        ("a flipped normal map", all(), Texture("textures/hammered-normal.png", |texel| texel[1] = !texel[1])),
        ("a mirrored normal map", ball("tiles"), Texture("textures/tiles-normal.png", |texel| texel[0] = !texel[0])),
        ("no occlusion", ball("tiles"), Texture("textures/tiles-orm.png", |texel| texel[0] = 255)),
        ("a tint of 2% on one ball", all(), Edit("materials/clay.dh-mat", "#c4704a", "#c06e49")),
        ("a tint of 2% in blue alone", ball("plaster"), Edit("materials/plaster.dh-mat", "#c9c5bd", "#c9c5b9")),
        (
            "a tint of 2% on a texture",
            fox(json!({})),
            Edit("materials/avatar/clothes.dh-mat", "{", r##"{ "tint": "#fafafa","##),
        ),
        ("emission up 10%", ball("ember"), Edit("materials/ember.dh-mat", ": 3", ": 3.3")),
        (
            "a texture slid by 0.5%",
            ball("wood"),
            Edit("materials/wood.dh-mat", "{", r#"{ "uvOffset": [0.005, 0.005],"#),
        ),
        ("back faces lost", ball("cane"), Edit("materials/cane.dh-mat", "true", "false")),
        ("glass bending more", all(), Edit("materials/glass.dh-mat", "1.2", "1.25")),
        ("an outline 25% wider", ball("cel"), Edit("materials/cel.dh-mat", "0.012", "0.015")),
        ("a missing eyelash", face(), Edit("avatar.dh-avatar", r#""components": ["#, no_lash)),
        ("a gaze 5 degrees aside", face(), Options(json!({ "lookAt": [0.87, 0.991, 10] }))),
        ("a gaze 5 degrees up", face(), Options(json!({ "lookAt": [0, 1.86, 10] }))),
        (
            "a gaze 5 degrees aside, in full figure",
            fox(json!({ "size": "512x512", "lookAt": [0, 0.991, 10] })),
            Options(json!({ "lookAt": [0.87, 0.991, 10] })),
        ),
        ("a tenth of a sad face", face(), Options(json!({ "shape": "Sad=0.1" }))),
        ("a tail 20% stiffer in mid-swing", swing(), Edit("avatar.dh-avatar", ": 260", ": 312")),
        ("a scarf 20% stiffer in mid-swing", swing(), Edit("avatar.dh-avatar", ": 200", ": 240")),
        ("a frame late", swing(), Options(json!({ "time": 0.9167 }))),
        ("a missing backpack", fox(json!({ "view": "front" })), Options(json!({ "hide": "Gear" }))),
        (
            "1% larger",
            fox(json!({})),
            Edit(
                "avatar.dh-avatar",
                r#"rig" }"#,
                r#"rig" }, { "$type": "dh.set-transform", "target": "Armature", "scale": [1.01, 1.01, 1.01] }"#,
            ),
        ),
        ("no anti-aliasing", fox(json!({})), Options(json!({ "aa": "none" }))),
        ("water 15% clearer", cove("Above"), Edit("cove/materials/sea.dh-mat", ": 7,", ": 8,")),
        ("fog 25% thicker", cove("Above"), Edit("cove.dh-map", "0.0012", "0.0015")),
        ("a flat patch off by 5", all(), Paint([4, 4, 16], |pixel| pixel.0[..3].iter_mut().for_each(|own| *own += 5))),
        ("a 4x4 spot off by 5", all(), Paint([9, 9, 4], |pixel| pixel[1] += 5)),
        ("a 4x4 spot on busy detail", ball("cane"), Paint([120, 120, 4], |pixel| pixel[2] ^= 16)),
        ("alpha alone, in a patch", all(), Paint([120, 120, 4], |pixel| pixel[3] -= 5)),
        ("alpha alone, in a material", clear(), Edit("materials/glass.dh-mat", "df55", "df5a")),
    ]
}

/// A copy of the demo pallet, whose fox has one eyelash of its own, 12 mm by 1.5.
fn write_pallet(folder: &Folder, name: &str) {
    let demo = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/demo");
    for file in Source::folder(&demo).unwrap().files().unwrap() {
        folder.write(&format!("{name}/{}", file.path()), fs::read(demo.join(file.path())).unwrap());
    }
    let (mut lash, turn) = (Model::default(), glam::Quat::from_rotation_z(0.8).to_array());
    let place =
        json!({ "name": "Lash", "translation": [0.1, 1.028, 0.17], "rotation": turn, "scale": [0.012, 0.0015, 1] });
    lash.add_quad(unlit([0.05, 0.02, 0.02, 1.0]), place);
    folder.write(&format!("{name}/lash.glb"), lash.glb());
    let import = r#""patches": [{ "$type": "dh.import-model", "path": "lash.glb" },"#;
    edit(&folder.path(&format!("{name}/avatar.dh-avatar")), r#""patches": ["#, import);
}

fn edit(path: &Path, from: &str, to: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(from), "{} has no {from}", path.display());
    fs::write(path, text.replacen(from, to, 1)).unwrap();
}

fn repaint(path: &Path, change: impl FnOnce(&mut RgbaImage)) {
    let mut picture = image::open(path).unwrap().into_rgba8();
    change(&mut picture);
    picture.save(path).unwrap();
}

#[test]
fn every_planted_fault_is_caught_on_every_driver_and_nothing_else_is() {
    let (folder, faults) = (Folder::new(), faults());
    let shot = |name: &str, pallet: &str, base: &Value| {
        let input = format!("{pallet}/{}", base["input"].as_str().unwrap());
        merged(base.clone(), json!({ "name": name, "input": input }))
    };
    let write_suite = |shots: Vec<_>| {
        folder.write("shots.jsonc", json!({ "defaults": { "size": "256x256" }, "shots": shots }).to_string())
    };
    write_pallet(&folder, "clean");
    write_suite(faults.iter().map(|(name, base, _)| shot(name, "clean", base)).collect());
    folder.run("test --bless").expect(0, &[]);
    drivers()[1..].iter().for_each(|driver| _ = folder.run_with("test", driver.as_slice()).expect(0, &[]));

    let plant = |(name, base, change): &(&str, Value, Change)| {
        let in_copy = |file: &str| {
            write_pallet(&folder, name);
            folder.path(&format!("{name}/{file}"))
        };
        match change {
            Change::Options(options) => return merged(shot(name, "clean", base), options.clone()),
            Change::Paint([left, top, side], paint) => {
                repaint(&folder.path(&format!("goldens/{name}.png")), |golden| {
                    (0..side * side).for_each(|index| paint(&mut golden[(left + index % side, top + index / side)]));
                });
                return shot(name, "clean", base);
            }
            Change::Edit(file, from, to) => edit(&in_copy(file), from, to),
            Change::Texture(file, paint) => repaint(&in_copy(file), |image| image.pixels_mut().for_each(paint)),
        }
        shot(name, name, base)
    };
    write_suite(faults.iter().map(plant).collect());
    assert!(faults.len() >= 40);
    for driver in drivers() {
        let run = folder.run_with("test --json", driver.as_slice());
        let results = run.json();
        let shots = results["shots"].as_array().unwrap();
        let caught = shots.iter().filter(|shot| shot["comparison"]["changedPixels"].as_u64() > Some(0)).count();
        println!("{driver:?}: {caught} of {} faults caught\n{}", faults.len(), run.stderr);
        assert_eq!(caught, faults.len());
    }
}
