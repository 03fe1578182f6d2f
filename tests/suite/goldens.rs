//! `palletview test`: the project's own goldens, and the harness's inputs, shards and reports.

use std::fs;
use std::process::Stdio;

use glam::Vec3;
use serde_json::{Value, json};

use crate::model::{Model, unlit};
use crate::place::Place;
use crate::support::{Folder, drivers};

#[test]
fn the_projects_goldens_pass_on_every_driver() {
    let report = concat!(env!("CARGO_TARGET_TMPDIR"), "/golden-report");
    let suite = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");
    let folder = Folder::new();
    for driver in drivers() {
        let output = folder.command("test", driver).args([suite, "--report", report]).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !said.contains("unowned"), "{driver:?}: {said}see {report}/index.html");
    }
}

fn quad(grey: f32, scale: f32) -> Vec<u8> {
    let mut model = Model::default();
    model.add_quad(unlit([grey, grey, grey, 1.0]), json!({ "scale": [scale, scale, scale] }));
    model.glb()
}

fn with_suite(folder: &Folder, shots: Value) {
    folder.write("shots.jsonc", json!({ "defaults": { "size": "24x24", "env": "none" }, "shots": shots }).to_string());
}

fn names(results: &Value) -> Vec<String> {
    results["shots"].as_array().unwrap().iter().map(|shot| shot["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_pallet_needs_no_suite_and_a_broken_one_fails() {
    let folder = Folder::new();
    folder.write_all(&[
        ("w/p/pallet.dh", r#"{ "id": "com.example.p" }"#),
        ("w/p/red.dh-mat", r#"{ "shader": "unlit" }"#),
    ]);
    folder.run("test w/p --bless").expect(0, &["4 blessed"]);
    for profile in ["gltf", "builtin", "urp", "hdrp"] {
        assert!(folder.path(&format!("goldens/com.example.p/red.dh-mat/{profile}.png")).exists());
    }
    folder.write("w/broken/pallet.dh", "{");
    folder.run("test w").expect(1, &["broken", "4 passed"]);
}

#[test]
fn globs_and_folders_give_every_asset_that_is_not_excluded() {
    let folder = Folder::new();
    for name in ["m/a.glb", "m/sub/a.glb", "m/wip/b.glb"] {
        folder.write(name, quad(0.5, 1.0));
    }
    folder.write("m/notes.txt", "");
    with_suite(&folder, json!([{ "name": "g", "input": "m/*" }, { "name": "f", "input": "m", "exclude": ["wip"] }]));
    let results = folder.run("test --bless --json").expect(0, &[]).json();
    assert_eq!(names(&results), ["g/m/a.glb", "f/m/a.glb", "f/m/sub/a.glb"]);
    with_suite(&folder, json!([{ "name": "g", "input": "m/*.fbx" }]));
    folder.run("test").expect(1, &["matches no asset", "unowned  goldens/g/m/a.glb.png"]);
}

#[test]
fn the_recorded_camera_shows_a_wrong_scale_until_it_is_blessed() {
    let folder = Folder::new();
    folder.write("a.glb", quad(0.8, 1.0));
    with_suite(&folder, json!([{ "name": "a", "input": "a.glb", "view": "front" }]));
    folder.run("test --bless").expect(0, &["1 blessed"]);
    let first = fs::read(folder.path("goldens/a.png")).unwrap();
    folder.run("test --bless").expect(0, &["1 passed"]);
    assert!(fs::read(folder.path("goldens/a.png")).unwrap() == first);
    folder.write("a.glb", quad(0.8, 0.5));
    let failed =
        folder.run("test --report r --json").expect(1, &["pixels changed", "size or place has changed"]).json();
    let words = shlex::split(failed["shots"][0]["command"].as_str().unwrap()).unwrap();
    folder.run(&format!("render {} -o again.png", words[1..].join(" "))).expect(0, &[]);
    folder.run("diff again.png r/pictures/a.actual.png").expect(0, &[]);
    folder.run("test --bless").expect(0, &["1 blessed"]);
    folder.run("test").expect(0, &["1 passed"]);
    with_suite(&folder, json!([{ "name": "a", "input": "a.glb", "view": "three-quarter" }]));
    folder.run("test").expect(1, &["pixels changed"]);
}

#[test]
fn shards_keep_an_assets_shots_together_and_merge_into_one_report() {
    let folder = Folder::new();
    (0..8).for_each(|index| _ = folder.write(&format!("{index}.glb"), quad(0.8, 1.0)));
    with_suite(&folder, json!([{ "name": "s", "input": "*.glb", "matrix": { "exposure": [0, -1] } }]));
    folder.run("test --bless").expect(0, &["16 blessed"]);
    folder.write("3.glb", quad(0.2, 1.0));
    for shard in 1..=3 {
        let own = names(&folder.run(&format!("test --shard {shard}/3 --report r{shard} --json")).json());
        assert!((2..16).contains(&own.len()), "{own:?}");
        assert!(own.chunks(2).all(|pair| pair[0][..7] == pair[1][..7]), "{own:?}");
    }
    let merged = folder.run("test --merge r1 r2 r3 --report all --json").expect(1, &["14 passed, 2 failed"]).json();
    assert_eq!(merged["orphans"], json!([]));
    assert!(folder.path("all/pictures/s/3.glb/-1.heat.png").exists());
    folder.run("test --merge r1 r2 --report all").expect(2, &["shard 3/3"]);
    folder.run("test --merge r1 r1 r2 r3 --report all").expect(2, &["two reports"]);
    folder.run("test --shard 1/1000000").expect(0, &["0 passed"]);
    folder.run("test --shard 0/2").expect(2, &["from 1 to N"]);
}

#[test]
fn names_stay_text_in_the_page_the_xml_and_the_command() {
    let folder = Folder::new();
    folder.write("it's $(a).glb", quad(0.8, 1.0));
    let shot = json!({ "name": "a&b", "input": "it's $(a).glb", "hide": ["</script><b>\u{1}"], "sunIntensity": 2, "ground": true });
    with_suite(&folder, json!([shot]));
    let results = folder.run("test --report r --junit j.xml --json").expect(1, &[]).json();
    let words = shlex::split(results["shots"][0]["command"].as_str().unwrap()).unwrap();
    assert!(words[1].ends_with("it's $(a).glb"), "{words:?}");
    assert_eq!(words[2..], ["--size=24x24", "--sun-intensity=2", "--env=none", "--ground", "--hide=</script><b>\u{1}"]);
    let [page, xml] = ["r/index.html", "j.xml"].map(|name| fs::read_to_string(folder.path(name)).unwrap());
    assert!(!page.contains("<b>") && page.matches("</script>").count() == 2);
    assert!(xml.contains(r#"name="a&amp;b"><failure"#) && !xml.contains("<b>") && !xml.contains('\u{1}'), "{xml}");
}

#[test]
fn a_failure_names_its_material_and_node_and_a_shot_may_loosen_the_rule() {
    let mut place = Place::new();
    let paint = |place: &Place, red: f32| place.object("fur", json!({ "shader": "unlit", "tint": [red, 0.2, 0.2] }));
    paint(&place, 0.6);
    place.square("quad", [0.0, 0.0, 0.0], Vec3::Y, 20.0);
    place.add("instance", json!({ "name": "Rug", "object": "fur.dh-obj", "position": [1, 0.1, -1], "scale": 1.9 }));
    let shot = |tolerance: u8| json!([{ "name": "m", "input": "m.dh-map", "size": "48x48", "aa": "none", "eye": [0, 8, 0.1], "target": [0, 0, 0], "tolerance": tolerance }]);
    with_suite(place.saved(), shot(3));
    place.folder.run("test --bless").expect(0, &[]);
    paint(&place, 0.63);
    place.folder.run("test").expect(1, &["FLIP 0.0", "100% on", "fur.dh-mat (Rug)"]);
    with_suite(&place.folder, shot(18));
    place.folder.run("test").expect(0, &[]);
}

#[test]
fn junit_neither_overwrites_an_input_nor_stays_green_when_nothing_ran() {
    let folder = Folder::new();
    folder.write("a.glb", quad(0.8, 1.0));
    with_suite(&folder, json!([{ "name": "a", "input": "a.glb" }]));
    folder.run("test --bless --junit a.glb").expect(2, &["overwrite"]);
    folder.run("test --bless --junit j.xml").expect(0, &[]);
    folder.run("test --filter nothing --junit j.xml").expect(1, &["no shot"]);
    assert!(fs::read_to_string(folder.path("j.xml")).unwrap().contains(r#"failures="1""#));
    folder.run("test --junit j.xml --report r").expect(0, &[]);
    folder.write("shots.jsonc", "{");
    folder.run("test --junit j.xml --report r").expect(2, &["shots.jsonc"]);
    assert!(["j.xml", "r/index.html", "r/results.json"].iter().all(|name| !folder.path(name).exists()));
    with_suite(&folder, json!([{ "name": "away", "input": "a.glb", "eye": [0, 0, 9], "target": [0, 0, 10] }]));
    folder.run("test --bless").expect(0, &["one flat colour"]);
}

#[test]
fn killing_bless_part_way_leaves_every_golden_whole() {
    let folder = Folder::new();
    folder.write("a.glb", quad(0.8, 1.0));
    let goldens = Vec::from_iter((0..8).map(|seed| folder.path(&format!("goldens/a/{seed}.png"))));
    let with_exposure = |exposure: usize| {
        let matrix = json!({ "seed": Vec::from_iter(0..goldens.len()) });
        let shot = json!({ "name": "a", "input": "a.glb", "size": "900x900", "exposure": -(exposure as f32) / 4.0, "matrix": matrix });
        with_suite(&folder, json!([shot]));
    };
    with_exposure(0);
    folder.run("test --bless").expect(0, &["8 blessed"]);
    let entries = || fs::read_dir(folder.path("goldens/a")).unwrap().count();
    let mut caught_writing = 0;
    for round in 1..=6 {
        with_exposure(round);
        let (before, mut child) =
            (entries(), folder.command("test --bless", None).stderr(Stdio::null()).spawn().unwrap());
        // A file that is being written is one more in the folder.
        while entries() == before && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        caught_writing += entries() - before;
        goldens.iter().for_each(|golden| assert_eq!(image::open(golden).unwrap().width(), 900));
    }
    assert!(caught_writing > 0);
    assert!(!folder.run("test --bless").expect(0, &[]).stderr.contains("unowned"));
    folder.run("test").expect(0, &["8 passed"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_report_works_from_disk_in_a_browser() {
    let folder = Folder::new();
    ["a.glb", "b #1%.glb"].iter().for_each(|name| _ = folder.write(name, quad(0.8, 1.0)));
    let hostile = json!({ "name": "c", "input": "a.glb", "hide": "<img src=x onerror=document.write(1)>" });
    with_suite(&folder, json!([{ "name": "s", "input": "*.glb" }, hostile]));
    folder.run("test --bless").expect(1, &["2 blessed"]);
    folder.write("b #1%.glb", quad(0.2, 1.0));
    folder.run("test --report r").expect(1, &[]);
    let page = fs::read_to_string(folder.path("r/index.html")).unwrap();
    let page = folder.write("r/driven.html", format!("{page}<script>{}</script>", include_str!("report.js")));

    let open = |browser: &str| {
        let options = ["--headless", "--no-sandbox", "--disable-gpu", "--virtual-time-budget=20000", "--dump-dom"];
        let profile = format!("--user-data-dir={}", folder.path("profile").display());
        std::process::Command::new(browser).args(options).arg(profile).arg(&page).output().ok()
    };
    let output = ["google-chrome", "chromium", "chromium-browser"].into_iter().find_map(open);
    let dom = String::from_utf8(output.expect("`scripts/setup --tests` installs Chromium").stdout).unwrap();
    let seen = dom.split_once("<output>").and_then(|(_, rest)| rest.split_once("</output>")).expect(&dom).0;
    let expected = json!({
        "heading": "2 failed, 1 passed", "order": ["failed", "failed", "passed"], "sideBySide": [24, 24, 24],
        "markupIsText": true, "wipe": "inset(0px 0px 0px 30px)", "blink": "blink", "zoom": 4, "found": ["s/b #1%.glb"],
    });
    assert_eq!(serde_json::from_str::<Value>(seen).unwrap(), expected);
}
