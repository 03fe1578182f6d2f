//! `palletview check`.

use serde_json::{Value, json};

use crate::model::{Model, matte};
use crate::pallets::pallet;
use crate::support::Folder;

fn found(folder: &Folder, arguments: &str, code: i32) -> Vec<Value> {
    let run = folder.run_with(&format!("check --json {arguments}"), &[("WGPU_ADAPTER_NAME", "none is needed")]);
    run.expect(code, &[]).json()["diagnostics"].as_array().unwrap().clone()
}

#[track_caller]
fn one<'a>(diagnostics: &'a [Value], text: &str) -> &'a Value {
    let matching: Vec<_> =
        diagnostics.iter().filter(|found| found["message"].as_str().unwrap().contains(text)).collect();
    assert_eq!(matching.len(), 1, "`{text}` in {diagnostics:#?}");
    matching[0]
}

#[test]
fn one_run_finds_every_fault_each_once_with_its_place_snippet_and_remedy() {
    let folder = pallet(
        "{\n  \"tnit\": 1,\n  \"textures\": { \"baseColor\": \"textures/Mask Mpa.png\", \"normal\": \"lfs.png\", \"emissive\": \"cut.png\" }\n}",
    );
    folder.write_all(&[
        ("pallet.dh", r#"{ "id": "com.example.fox", "dependencies": { "com.example.gone": "^1" } }"#),
        ("lfs.png", "version https://git-lfs.github.com/spec/v1\n"),
        ("cut.png", "not an image"),
        ("a.dh-mat", r#"{ "inherits": "b.dh-mat" }"#),
        ("b.dh-mat", r#"{ "inherits": "b.dh-mat" }"#),
        ("bad.dh-rig", "{ bones }"),
        ("platforms/unity/materials/fru.jsonc", "{}"),
    ]);
    let diagnostics = found(&folder, ".", 1);
    let key = one(&diagnostics, "`tnit`");
    assert_eq!(
        [&key["severity"], &key["code"], &key["snippet"], &key["remedy"]],
        ["warning", "unknown-key", "  \"tnit\": 1,", "did you mean `tint`?"]
    );
    assert_eq!([&key["line"], &key["column"]], [2, 3]);
    assert!(one(&diagnostics, "Mask Mpa.png")["remedy"].as_str().unwrap().contains("`Mask Map.png`"));
    for (text, code) in [
        ("LFS", "lfs-pointer"),
        ("cannot decode", "bad-image"),
        ("cycle", "cycle"),
        ("com.example.gone", "missing-pallet"),
        ("does nothing", "idle-file"),
    ] {
        assert_eq!(one(&diagnostics, text)["code"], code);
    }
    assert!(
        diagnostics
            .iter()
            .any(|found| found["code"] == "syntax" && found["file"].as_str().unwrap().ends_with("bad.dh-rig"))
    );
    folder.run("check .").expect(1, &["  |   \"tnit\": 1,\n  |   ^\n", "6 errors, 2 warnings"]);
}

#[test]
fn warnings_fail_only_when_denied_and_notes_never_do() {
    let folder = pallet(r#"{ "doubleSided": true }"#);
    let notes = found(&folder, ". --deny-warnings", 0);
    assert!(one(&notes, "own keys")["message"].as_str().unwrap().ends_with("`doubleSided`"));
    folder.write("materials/fur.dh-mat", r#"{ "colour": 1 }"#);
    assert_eq!((found(&folder, ".", 0).len(), found(&folder, ". --deny-warnings", 1).len()), (1, 1));
    folder.write("materials/fur.dh-mat", "{}");
    assert_eq!(found(&folder, ".", 0), [] as [Value; 0]);
    Folder::new().run("check demo --deny-warnings").expect(0, &["0 errors, 0 warnings"]);
}

#[test]
fn each_loss_is_named_with_its_pipeline_where_it_applies() {
    let image = "textures/Mask Map.png";
    for (material, loss) in [
        (json!({ "textures": { "occlusion": format!("{image}@r") } }), "HDRP drops the occlusion"),
        (json!({ "textures": { "occlusion": image } }), "Built-in and URP read occlusion from the green"),
        (json!({ "doubleSided": true }), "Built-in never draws back faces"),
        (json!({ "properties": { "metallic": 0.5 } }), "acts as 0.21"),
        (json!({ "shader": "glass" }), "no refraction"),
        (json!({ "textures": { "matcap": image } }), "drop the matcap"),
        (json!({ "textures": { "height": image } }), "HDRP drops the parallax"),
    ] {
        let diagnostics = found(&pallet(&material.to_string()), "fox.dh-obj", 0);
        let note = one(&diagnostics, loss);
        assert!(note["severity"] == "note" && note["line"] == 1, "{note}");
    }
    let mut model = Model::default();
    let mut quad = model.quad(matte());
    quad["attributes"]["COLOR_0"] = json!(model.floats(&[[1.0, 0.0, 0.0]; 4]));
    model.add(quad, json!({}));
    let diagnostics = found(&model.saved(), "model.glb", 0);
    assert_eq!((diagnostics.len(), &one(&diagnostics, "vertex colours")["file"]), (1, &json!("model.glb")));
}

#[test]
fn common_slips_are_caught_and_a_cycle_hides_nothing() {
    let folder = pallet(
        r#"{ "$type": "dh.object", "alphaCutoff": 50, "uvScale": 2, "textures": { "normal": "textures\fur.png" } }"#,
    );
    folder.write_all(&[
        ("pallet.dh", r#"{ "id": "My Fox", "version": "one" }"#),
        ("a.dh-material", "{}"),
        ("textures/Mask Map.dh-tex-settings", "{}"),
        ("platforms/unity/materials/fur.jsonc", r#"{ "properties": { "_Smothness": 1 } }"#),
        ("loop.dh-obj", r#"{ "inherits": "loop.dh-obj", "patches": [{ "$type": "dh.import-model", "path": "gone.glb" }, { "$type": "dh.remove-object", "target": "A" }] }"#),
    ]);
    let diagnostics = found(&folder, ".", 1);
    for text in [
        "disagrees",
        "50 is out of range",
        "expected a list of 2",
        "JSON escape",
        "`My Fox`",
        "`one`",
        "`.dh-material`",
        "no image",
        "cycle",
        "gone.glb",
    ] {
        one(&diagnostics, text);
    }
    assert_eq!(one(&diagnostics, "_Smothness")["remedy"], "did you mean `_Smoothness`?");
    assert!(diagnostics.iter().all(|found| found["code"] != "bad-target"));
}
