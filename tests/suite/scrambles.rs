//! Valid models and pallets with values scrambled by seed. Whatever comes of one, nothing may panic or upset the device.
//! `PALLETVIEW_SEEDS=FIRST..END` runs other seeds.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use fastrand::Rng;
use glam::Vec3;
use palletview::check::check;
use palletview::scene::Bone;
use palletview::{Code, Contents, OpenOptions, Stager};
use serde_json::{Value, json};

use crate::humanoid::{Humanoid, node_of};
use crate::model::{Model, matte, merged, row, with_base_map};
use crate::support::{Folder, renderer, shot};

fn seeds() -> Range<u64> {
    let given = std::env::var("PALLETVIEW_SEEDS").unwrap_or("0..400".to_owned());
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// An avatar that uses most of what glTF and VRM offer.
fn rich_model() -> Model {
    let mut model = crate::rigs::with_clip(Humanoid::default().vrm(json!({})));
    let (head, map) = (node_of(Bone::Head), model.texture(&row(&[[200, 128, 255, 200], [90, 128, 200, 255]])));
    let map = merged(map, json!({ "extensions": { "KHR_texture_transform": { "scale": [2, 1], "rotation": 0.5 } } }));
    let face = model.add_face("Face", &["Blink", "Joy"]);
    let hair = model.add_chain(head, "Hair", Vec3::Y * 0.1, Vec3::NEG_Z * 0.1, 2);
    let mut skinned = model.quad(json!({ "normalTexture": map, "alphaMode": "MASK", "alphaCutoff": 0.4, "extensions": {
        "VRMC_materials_mtoon": { "specVersion": "1.0", "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01, "shadingToonyFactor": 0.9 }
    } }));
    skinned["attributes"]["JOINTS_0"] = json!(model.shorts(&[[0, 1, 0, 0]; 4]));
    skinned["attributes"]["WEIGHTS_0"] = json!(model.floats(&[[0.5, 0.5, 0.0, 0.0]; 4]));
    let binds = model.floats(&[glam::Mat4::IDENTITY.to_cols_array(); 2]);
    let skin = model.push("skins", json!({ "joints": [head, hair[0]], "inverseBindMatrices": binds }));
    model.add(skinned, json!({ "name": "Body", "skin": skin }));
    let layers = json!({
        "KHR_materials_transmission": { "transmissionFactor": 0.8, "transmissionTexture": map },
        "KHR_materials_volume": { "thicknessFactor": 0.1, "attenuationDistance": 1, "attenuationColor": [1, 0.5, 0.5] },
        "KHR_materials_ior": { "ior": 1.4 },
        "KHR_materials_sheen": { "sheenColorFactor": [1, 1, 0], "sheenRoughnessFactor": 0.5 },
    });
    let copies = json!({ "attributes": { "TRANSLATION": model.floats(&[[1.0, 0.0, 0.0], [0.0, 1.0, 1.0]]) } });
    let glass = merged(with_base_map(matte(), map), json!({ "extensions": layers }));
    model.add_quad(
        glass,
        json!({ "name": "Pane", "scale": [1, 2, 1], "extensions": { "EXT_mesh_gpu_instancing": copies } }),
    );
    let camera = model
        .push("cameras", json!({ "type": "perspective", "perspective": { "yfov": 0.8, "znear": 0.1, "zfar": 50 } }));
    model.push("nodes", json!({ "name": "Lens", "camera": camera, "translation": [0, 1, 4], "extensions": { "KHR_lights_punctual": { "light": 0 } } }));
    let range = json!({ "inputMaxValue": 90, "outputScale": 10 });
    let joints =
        Vec::from_iter(hair.iter().map(
            |node| json!({ "node": node, "hitRadius": 0.02, "stiffness": 1, "dragForce": 0.4, "gravityPower": 0.1 }),
        ));
    model.json["extensions"] = merged(
        model.json["extensions"].take(),
        json!({
            "KHR_lights_punctual": { "lights": [{ "type": "spot", "intensity": 9, "range": 20, "spot": { "outerConeAngle": 0.7 } }] },
            "VRMC_vrm": {
                "lookAt": { "type": "bone", "offsetFromHeadBone": [0, 0.06, 0], "rangeMapHorizontalInner": range, "rangeMapVerticalUp": range },
                "expressions": { "preset": { "blink": { "morphTargetBinds": [{ "node": face, "index": 0, "weight": 1 }],
                    "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": [1, 0, 0, 1] }] } } },
            },
            "VRMC_springBone": {
                "colliders": [{ "node": head, "shape": { "capsule": { "offset": [0, 0, 0], "radius": 0.1, "tail": [0, 0.1, 0] } } }],
                "colliderGroups": [{ "colliders": [0] }],
                "springs": [{ "joints": joints, "colliderGroups": [0], "center": 0 }],
            },
        }),
    );
    model
}

/// Definitions of each kind around [`rich_model`], by path.
fn rich_pallet() -> Value {
    let import = json!({ "$type": "dh.import-model", "path": "model.glb" });
    let paint = |path| json!({ "$type": "dh.set-material", "target": "Pane", "slot": 0, "path": path });
    let sea: Value = serde_json::from_str(include_str!("../../assets/demo/cove/materials/sea.dh-mat")).unwrap();
    json!({
        "pallet.dh": { "id": "com.example.fox", "version": "1.0.0" },
        "fur.dh-tex": { "source": "fur.png", "size": [4, 0], "filter": "point", "wrap": "clamp" },
        "fur.dh-mat": { "tint": "#ffeedd80", "textures": { "baseColor": "fur.dh-tex", "height": "fur.png@r" },
            "properties": { "roughness": 0.4, "metallic": 0.5 }, "uvScale": [2, 2], "doubleSided": true },
        "sea.dh-mat": sea,
        "platforms/unity/fur.jsonc": { "properties": { "_Smoothness": 0.5, "_Mode": "fade" } },
        "fox.dh-avatar": {
            "patches": [import, paint("fur.dh-mat"), { "$type": "dh.set-transform", "target": "Hair0", "scale": [1, 2, 1], "rotation": [0, 10, 0] }],
            "components": [{ "$type": "dh.springBone", "target": "LeftLowerArm", "stiffness": 100 }],
        },
        "sea.dh-obj": { "patches": [import, paint("sea.dh-mat")] },
        "cove.dh-map": { "entities": [
            { "$type": "dh.instance", "name": "Fox", "object": "fox.dh-avatar", "position": [0, 0, 1], "scale": [1, 1, 1], "animation": "walk" },
            { "$type": "dh.instance", "object": "sea.dh-obj", "parent": "Fox", "rotation": [-90, 0, 0], "scale": [5, 5, 1] },
            { "$type": "dh.light", "position": [1, 2, 1], "intensity": 3, "range": 6, "shadows": true },
            { "$type": "dh.camera", "name": "Lens", "position": [0, 2, 6], "fov": 50 },
        ] },
    })
}

/// Replaces, removes or repeats a few values.
fn scramble(json: &mut Value, random: &mut Rng) {
    fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
        let items = value.as_array().into_iter().flatten().enumerate().map(|(index, own)| (index.to_string(), own));
        let members = value.as_object().into_iter().flatten().map(|(key, own)| (key.replace('/', "~1"), own));
        items.chain(members).for_each(|(key, own)| pointers(own, format!("{at}/{key}"), all));
        all.push(at);
    }
    let numbers =
        json!([0, 1, 2, 3, 7, -1, 0.5, -0.0, 1e-40, 1e-20, 1e9, 1e20, -3e38, 1e300, 65536, u32::MAX, u64::MAX]);
    let others = json!([null, true, "", "..", "\u{0}", "Fox", [], {}, [0, 0, 0], [[]]]);
    for _ in 0..random.usize(1..5) {
        let mut all = Vec::new();
        pointers(json, String::new(), &mut all);
        all.pop();
        let [at, other] = [(); 2].map(|()| &all[random.usize(..all.len())]);
        let (copy, value) = (json.pointer(other).unwrap().clone(), json.pointer_mut(at).unwrap());
        let mut one_of = |list: &Value| random.fork().choice(list.as_array().unwrap()).unwrap().clone();
        let (number, other) = (one_of(&numbers), one_of(&others));
        match (&mut *value, random.u8(..8)) {
            (Value::Number(_), 1..) => *value = number,
            (Value::Array(items), 2..5) => items.extend(items.clone()),
            (Value::Array(items), 5..) => _ = items.pop(),
            (Value::Object(members), 2..) => members.retain(|_, _| random.u8(..3) > 0),
            (_, 0) => *value = other,
            _ => *value = copy,
        }
    }
}

/// Gives how many pictures had no error.
fn exercise(path: &Path, seed: u64) -> usize {
    let views = ["--view auto --ground", "--view Lens --profile urp", "--view face --animation walk"];
    let shot = shot(&format!("--size 24x24 --env 1,1,1 --time 0.2 --look-at auto {}", views[seed as usize % 3]));
    let attempt = || {
        let Ok(contents) = Contents::of(path, &OpenOptions::default()) else { return 0 };
        check(&contents, || {});
        let draw = |input: &palletview::Input| {
            let stage = Stager::default().stage(input, &shot)?;
            renderer().render(&stage.frame(&shot)?).map(|_| !stage.diagnostics.has_errors())
        };
        let is_clean = |drawn: &palletview::Result<bool>| {
            assert!(!drawn.as_ref().is_err_and(|error| error.code == Code::Graphics), "{drawn:?}");
            drawn.as_ref().is_ok_and(|is_clean| *is_clean)
        };
        contents.assets().iter().map(draw).filter(is_clean).count()
    };
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| panic!("with the seed {seed}"))
}

#[test]
fn no_scrambled_model_does_harm() {
    let (folder, valid) = (Folder::new(), rich_model());
    assert_eq!(exercise(&folder.write("model.glb", valid.glb()), 0), 1);
    let drawn = seeds().map(|seed| {
        let (mut model, mut random) =
            (Model { json: valid.json.clone(), binary: valid.binary.clone() }, Rng::with_seed(seed));
        scramble(&mut model.json, &mut random);
        for _ in 0..random.usize(..3) {
            let (words, odd) = (model.binary.as_chunks_mut().0, [f32::NAN, f32::INFINITY, -1e38, 1e-42, 0.0, -1.0]);
            words[random.usize(..words.len())] = random.choice(odd).unwrap().to_le_bytes();
        }
        exercise(&folder.write("model.glb", model.glb()), seed)
    });
    assert!(drawn.sum::<usize>() > seeds().count() / 5, "too few get as far as the device");
}

#[test]
fn no_scrambled_pallet_does_harm() {
    let (model, valid) = (rich_model(), rich_pallet());
    let saved = |files: &Value| {
        let folder = model.saved();
        folder.write("fur.png", crate::model::png(&row(&[[255; 4], [0; 4]])));
        files.as_object().unwrap().iter().for_each(|(path, json)| _ = folder.write(path, json.to_string()));
        folder
    };
    saved(&valid).run("check . --deny-warnings").expect(0, &[]);
    let drawn = seeds().step_by(2).map(|seed| {
        let mut files = valid.clone();
        scramble(&mut files, &mut Rng::with_seed(seed));
        exercise(&saved(&files).path(""), seed)
    });
    assert!(drawn.sum::<usize>() > seeds().count() / 5, "too few get as far as the device");
}
