//! `palletview import` and `palletview schema`.

use std::fs;

use serde_json::{Value, json};

use crate::model::{Model, lit, matte, merged, png, row, with_base_map};
use crate::support::{Folder, display};

fn model() -> Folder {
    let mut model = Model::default();
    let (inside, beside) = (
        model.texture(&row(&[[200, 60, 20, 255], [0, 90, 200, 90]])),
        model.texture_of(json!({ "uri": "maps/orm.png" })),
    );
    model.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33071 }, {}]);
    let fur = json!({ "name": "Red/Fur", "occlusionTexture": beside, "pbrMetallicRoughness": { "metallicRoughnessTexture": beside } });
    model.add_quad(
        merged(with_base_map(lit([1.0, 0.5, 1.0, 1.0], 1.0, 0.4), inside.clone()), fur),
        json!({ "name": "Body" }),
    );
    let turned = merged(inside, json!({ "extensions": { "KHR_texture_transform": { "rotation": 1 } } }));
    model.add_quad(
        merged(with_base_map(matte(), turned), json!({ "name": "Swirl" })),
        json!({ "translation": [1, 0, 0] }),
    );
    model.add(json!({ "attributes": { "POSITION": 0 }, "mode": 6 }), json!({ "translation": [0, 1, 0] }));
    let folder = model.saved();
    folder.write("maps/orm.png", png(&row(&[[100, 200, 128, 255]])));
    folder
}

#[test]
fn an_imported_pallet_is_tidy_checks_clean_and_draws_as_the_model_does() {
    let folder = model();
    folder.run("import model.glb -o fox --id com.example.fox").expect(0, &["`Swirl` stays with the model", "rotated"]);
    let want = r#"{
  "name": "Red/Fur",
  "tint": [1, 0.7354, 1, 1],
  "textures": {
    "baseColor": "textures/red-fur-base-color.dh-tex",
    "metallicRoughness": "models/maps/orm.png",
    "occlusion": "models/maps/orm.png@r"
  },
  "properties": {
    "roughness": 0.4
  }
}
"#;
    assert_eq!(fs::read_to_string(folder.path("fox/materials/red-fur.dh-mat")).unwrap(), want);
    folder.run("check fox --deny-warnings").expect(0, &[]);
    for options in ["--size 96x96", "--size 288x96 --profile all"] {
        let comparison = palletview::golden::compare(
            &display(&folder.path("model.glb"), options),
            &display(&folder.path("fox"), options),
        );
        assert!(comparison.largest_difference <= 1, "{comparison}");
    }
}

#[test]
fn import_never_overwrites() {
    let folder = model();
    folder.write("fox/model.dh-obj", "mine");
    folder.run("import model.glb -o fox").expect(2, &["model.dh-obj", "never overwrites"]);
    assert_eq!(fs::read_dir(folder.path("fox")).unwrap().count(), 1);
    folder.run("import model.glb -o other --id a/b").expect(2, &["reverse DNS"]);
}

#[test]
fn the_schemas_describe_the_keys_that_are_read() {
    let folder = Folder::new();
    folder.run("schema -o schemas").expect(0, &[]);
    let schema = |name| {
        serde_json::from_slice::<Value>(&fs::read(folder.path(&format!("schemas/{name}.schema.json"))).unwrap())
            .unwrap()
    };
    assert_eq!(schema("pallet")["required"], json!(["id"]));
    assert!(
        schema("dh-mat")["properties"]["textures"]["properties"]["matcap"]["description"]
            .as_str()
            .unwrap()
            .starts_with('◆')
    );
    let patches = schema("dh-avatar")["properties"]["patches"]["items"]["oneOf"].take();
    assert_eq!(patches.as_array().unwrap().len(), 9);
    assert_eq!(
        (&patches[0]["properties"]["$type"]["const"], &patches[0]["required"]),
        (&json!("dh.import-model"), &json!(["$type", "path"]))
    );
}
