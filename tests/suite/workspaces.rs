//! Workspaces, barcodes, dependencies, zips, and inheritance across pallets.

use std::fs;
use std::io::{Cursor, Write};

use glam::{Mat4, Vec3};
use serde_json::json;

use crate::model::{Model, merged, png, row, unlit};
use crate::support::{Folder, Light, assert_at, assert_color};

/// An armature with `Hips` at the origin and `Spine` 1 m up, and a quad around `Spine` that is skinned to it.
pub fn rigged(mesh: &str, color: [f32; 4], shift: [f32; 3]) -> Model {
    let mut model = Model::default();
    let attributes =
        json!({ "JOINTS_0": model.shorts(&[[1, 0, 0, 0]; 4]), "WEIGHTS_0": model.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]) });
    let wider =
        json!([{ "POSITION": model.floats(&[[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [-0.5, 0.0, 0.0]]) }]);
    let quad = merged(model.quad(unlit(color)), json!({ "attributes": attributes, "targets": wider }));
    model.push("nodes", json!({ "name": "Armature", "children": [1, 3] }));
    model.push("nodes", json!({ "name": "Hips", "children": [2] }));
    model.push("nodes", json!({ "name": "Spine", "translation": [0, 1, 0] }));
    model.add(quad, json!({ "name": mesh, "skin": 0 }));
    model.json["meshes"][0]["extras"] = json!({ "targetNames": ["Wide"] });
    let binds =
        model.floats(&[Mat4::IDENTITY, Mat4::from_translation(Vec3::from(shift))].map(|bind| bind.to_cols_array()));
    model.push("skins", json!({ "joints": [1, 2], "inverseBindMatrices": binds }));
    model
}

/// A green body, a recolour of it that leans its spine and wears a jacket, and the blue jacket.
fn workspace(layout: &str) -> Folder {
    let folder = Folder::new();
    let write = |path: &str, contents: &[u8]| folder.write(&format!("{layout}/{path}"), contents);
    write("people/base/models/body.glb", &rigged("Body", [1.0; 4], [0.0; 3]).glb());
    write("people/base/textures/skin.png", &png(&row(&[[255, 255, 0, 255]])));
    write("jacket/models/jacket.glb", &rigged("Coat", [0.0, 0.0, 1.0, 1.0], [0.0, -0.5, 0.01]).glb());
    // The recolour has a file at the parent's path too, which the parent's reference must not find.
    write("red/textures/skin.png", &png(&row(&[[0, 0, 0, 255]])));
    for (path, text) in [
        ("people/base/pallet.dh", r#"{ "id": "com.example.base", "version": "1.4.2" }"#),
        (
            "people/base/body.dh-avatar",
            r#"{ "properties": { "height": 1.5 }, "patches": [
                { "$type": "dh.import-model", "path": "models/body.glb" },
                { "$type": "dh.set-material", "target": "Body", "slot": 0, "path": "materials/skin.dh-mat" } ] }"#,
        ),
        (
            "people/base/materials/skin.dh-mat",
            r##"{ "shader": "unlit", "tint": "#00ff00", "doubleSided": true,
                  "textures": { "baseColor": "textures/skin.png" }, "properties": { "smoothness": 0.9, "metallic": 1 } }"##,
        ),
        ("jacket/pallet.dh", r#"{ "id": "com.example.jacket", "version": "2.0.0" }"#),
        ("jacket/jacket.dh-obj", r#"{ "patches": [{ "$type": "dh.import-model", "path": "models/jacket.glb" }] }"#),
        (
            "red/pallet.dh",
            r#"{ "id": "com.example.red", "dependencies": { "com.example.base": "^1.4.0", "com.example.jacket": "2.x" } }"#,
        ),
        (
            "red/red.dh-mat",
            r##"{ "inherits": "com.example.base:materials/skin.dh-mat",
                  "tint": "#ff00ff", "doubleSided": null, "properties": { "roughness": 0.5 } }"##,
        ),
        (
            "red/red.dh-avatar",
            r#"{ "inherits": "com.example.base:body.dh-avatar", "patches": [
                { "$type": "dh.set-material", "target": "Armature/Body", "slot": 0, "path": "red.dh-mat" },
                { "$type": "dh.set-transform", "target": "Hips", "position": [0, -0.5, 0] },
                { "$type": "dh.import-object", "path": "com.example.jacket:jacket.dh-obj", "as": "Jacket" },
                { "$type": "dh.armature-link", "source": "Jacket/Armature", "target": "Armature", "mode": "merge" },
                { "$type": "dh.set-transform", "target": "Spine", "position": [1, 1, 0] } ] }"#,
        ),
    ] {
        write(path, text.as_bytes());
    }
    folder
}

#[test]
fn a_recolour_wears_a_linked_jacket_in_either_layout() {
    for layout in ["Source", "Pallets", "loose"] {
        let folder = workspace(layout);
        if layout == "loose" {
            fs::rename(folder.path("loose/people/base"), folder.path("loose/base")).unwrap();
        }
        let light = Light::of(&folder.path(&format!("{layout}/red/red.dh-avatar")), "");
        assert!(light.diagnostics.is_empty(), "{:#?}", light.diagnostics);
        assert_color(light.at(1.0, 0.75), [1.0, 0.0, 0.0, 1.0]);
        assert_color(light.at(1.0, -0.25), [0.0, 0.0, 1.0, 1.0]);
        assert_eq!(light.at(0.0, 0.75).w + light.at(0.0, -0.25).w, 0.0);
        let info = folder.info(&format!("{layout}/red"));
        assert_at(&info, "Armature/Hips/Spine", [1.0, 0.5, 0.0]);
        assert_at(&info, "Armature/Hips/Spine/Spine", [1.0, 0.5, 0.0]);
        assert_at(&info, "Jacket/Armature/Coat", [0.0; 3]);
    }
}

#[test]
fn each_inherited_value_keeps_the_file_that_set_it() {
    let material = workspace("Source").info("com.example.red:red.dh-mat")["materials"][0].take();
    let (values, origin) =
        (&material["properties"], |key: &str| material["origins"][key].as_str().unwrap().replace('\\', "/"));
    assert_eq!([&values["roughness"], &values["metallic"], &values["doubleSided"]], [0.5, 1.0, 0.0]);
    assert!(
        origin("tint").ends_with("red/red.dh-mat:2")
            && origin("properties.metallic").ends_with("base/materials/skin.dh-mat:2")
    );
}

#[test]
fn a_barcode_is_found_in_the_named_the_surrounding_or_the_documents_workspace() {
    let (folder, elsewhere) = (workspace("Documents/DigitalHeaven/Source"), Folder::new());
    let (barcode, root) = ("COM.example.base:Body.dh-avatar", folder.path("Documents/DigitalHeaven"));
    assert_eq!(elsewhere.info(&format!("{barcode} --workspace {}", root.display()))["triangles"], 2);
    assert_eq!(workspace("Source").info(barcode)["triangles"], 2);
    #[cfg(target_os = "linux")]
    {
        let home = folder.path("").display().to_string();
        elsewhere.run_with(&format!("info {barcode}"), &[("HOME", &home), ("XDG_CONFIG_HOME", &home)]).expect(0, &[]);
    }
    workspace("Source").run("info com.example.bsae:body.dh-avatar").expect(2, &["did you mean `com.example.base`?"]);
}

#[test]
fn the_settings_add_places_and_other_pallets_are_never_read() {
    let folder = workspace("ws/Source");
    fs::create_dir(folder.path("Extra")).unwrap();
    fs::rename(folder.path("ws/Source/jacket"), folder.path("Extra/jacket")).unwrap();
    folder.run("info ws/Source/red").expect(1, &["no pallet `com.example.jacket`"]);
    folder.write_all(&[
        (
            "ws/dh-config.jsonc",
            r#"{ "additionalPalletPaths": ["D:\\Gone", "..\\extra"], "blenderPath": "x", "watchDebounceMs": 5 }"#,
        ),
        ("ws/Source/.dh/copy/pallet.dh", r#"{ "id": "com.example.base" }"#),
        ("ws/Source/other/pallet.dh", r#"{ "id": "com.example.other" }"#),
        ("ws/Source/other/broken.dh-obj", "{"),
    ]);
    assert_eq!(folder.run("info ws/Source/red").expect(0, &[]).stderr, "");
}

#[test]
fn duplicate_compiled_and_wrong_version_dependencies_are_named() {
    let folder = workspace("Source");
    folder.write("Source/jacket/pallet.dh", r#"{ "id": "com.example.jacket", "version": "3.1.0" }"#);
    folder.run("info Source/red").expect(1, &["version-conflict", "pallet.dh:1:", "2.x", "3.1.0"]);
    folder.write("Source/again/pallet.dh", r#"{ "id": "com.example.jacket" }"#);
    folder.run("info Source/red").expect(1, &["two pallets", "again", "jacket"]);
    ["again", "jacket"].iter().for_each(|name| fs::remove_dir_all(folder.path(&format!("Source/{name}"))).unwrap());
    folder.write("Pallets/com.example.jacket.pallet", "DHPL\0\0\0");
    folder.run("info Source/red").expect(1, &["exists only compiled"]);
    folder.run("info Pallets/com.example.jacket.pallet").expect(2, &["compiled", "source folder"]);
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_zipped_pallet_opens_and_no_entry_leads_out_of_it() {
    let (folder, green) = (workspace("Source"), png(&row(&[[0, 255, 0, 255]])));
    let pallet = |texture: &str| {
        let material =
            json!({ "inherits": "com.example.base:materials/skin.dh-mat", "textures": { "baseColor": texture } })
                .to_string();
        let manifest = br#"{ "id": "com.example.zip", "dependencies": { "com.example.base": "*" } }"#;
        zipped(&[
            ("Fox/pallet.dh", manifest),
            ("Fox/a.dh-mat", material.as_bytes()),
            ("Fox\\毛皮\\A.png", &green),
            ("Fox/../out.png", &green),
            ("out.png", &green),
        ])
    };
    for name in ["Source/fox.zip", "Source/fox.pallet"] {
        let light = Light::of(&folder.write(name, pallet("毛皮/a.png")), "");
        assert!(light.diagnostics.is_empty(), "{:#?}", light.diagnostics);
        assert_color(light.middle(), [0.0, 1.0, 0.0, 1.0]);
    }
    folder.write("Source/fox.zip", pallet("../out.png"));
    folder.run("info Source/fox.zip").expect(1, &["leads outside"]);
}

#[test]
fn no_reference_leaves_its_pallet() {
    let folder = workspace("Source");
    let secret = folder.path("Source/people/base/textures/skin.png").display().to_string();
    let mut references = vec![
        "../people/base/textures/skin.png",
        &secret,
        "com.example.jacket:../people/base/textures/skin.png",
        "C:\\skin.png",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("Source/people"), folder.path("Source/red/link")).unwrap();
        references.push("link/base/textures/skin.png");
    }
    for reference in references {
        folder.write("Source/red/spy.dh-mat", json!({ "textures": { "baseColor": reference } }).to_string());
        folder.run("info Source/red/spy.dh-mat").expect(1, &["leads outside"]);
    }
    let spy = Model::of_quad(
        |model| json!({ "emissiveTexture": model.texture_of(json!({ "uri": "../../people/base/textures/skin.png" })) }),
    );
    folder.write("Source/jacket/models/jacket.glb", spy.glb());
    folder.run("info Source/jacket --root .").expect(1, &["leads outside"]);
}

#[test]
fn a_workspace_renders_into_a_folder_with_a_contact_sheet_past_a_bad_asset() {
    let folder = workspace("Source");
    folder.write("Source/jacket/broken.dh-obj", "{");
    folder.run("render . -o shots --size 32x32").expect(1, &["broken.dh-obj", "wrote 5 of 6"]);
    assert!(folder.path("shots/com.example.red/red.dh-avatar.png").exists());
    assert!(image::open(folder.path("shots/contact-sheet.png")).unwrap().width() > 900);
}
