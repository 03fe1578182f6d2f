//! glTF geometry: accessors, primitive modes, transforms, skins, morphs, instances and cameras.

use base64::Engine;
use glam::{Mat4, Vec3};
use serde_json::{Value, json};

use crate::model::{CORNERS, Model, UVS, matte, merged, row, unlit, with_base_map};
use crate::support::{FRONT, Folder, Light, assert_at, assert_color, assert_near, display};

const WHITE: [f32; 4] = [1.0; 4];

#[track_caller]
fn assert_covers(light: &Light, covered: &[(f32, f32)], empty: &[(f32, f32)]) {
    covered.iter().for_each(|&(x, y)| assert_eq!(light.at(x, y).w, 1.0, "nothing is at {x},{y}"));
    empty.iter().for_each(|&(x, y)| assert_eq!(light.at(x, y).w, 0.0, "something is at {x},{y}"));
}

/// A quad that follows joint number `joint` alone.
fn skinned_quad(model: &mut Model, joint: u16) -> Value {
    let attributes = json!({ "JOINTS_0": model.shorts(&[[joint, 0, 0, 0]; 4]), "WEIGHTS_0": model.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]) });
    merged(model.quad(matte()), json!({ "attributes": attributes }))
}

#[test]
fn a_mirrored_node_is_visible_and_lit_like_its_twin() {
    let mut model = Model::default();
    model.add_quad(matte(), json!({ "translation": [-1, 0, 0] }));
    model.push("nodes", json!({ "mesh": 0, "translation": [1, 0, 0], "scale": [-1, 1, 1] }));
    for profile in ["gltf", "builtin", "urp", "hdrp"] {
        let light = model.light(&format!("--profile {profile} --sun 0,1,2"));
        assert!(light.at(-1.0, 0.0).x > 0.7, "{profile}");
        assert_color(light.at(1.0, 0.0), light.at(-1.0, 0.0));
    }
    assert_covers(&model.light("--eye 0,0,-20"), &[], &[(-1.0, 0.0), (1.0, 0.0)]);
}

#[test]
fn a_mirrored_joint_keeps_the_front_face_in_front() {
    let mut model = Model::default();
    let quad = skinned_quad(&mut model, 0);
    model.push("nodes", json!({ "scale": [-1, 1, 1] }));
    model.push("skins", json!({ "joints": [0] }));
    model.add(quad, json!({ "skin": 0 }));
    assert!(model.light("--sun 0,0,1").middle().x > 0.9);
}

#[test]
fn normals_survive_an_uneven_scale() {
    let mut model = Model::default();
    let slanted = model.floats(&[[0.6, 0.0, 0.8]; 4]);
    let quad = merged(model.quad(matte()), json!({ "attributes": { "NORMAL": slanted } }));
    model.add(quad, json!({ "scale": [3, 1, 1] }));
    assert_color(
        model.light("--debug normal").middle(),
        (Vec3::new(0.2, 0.0, 0.8).normalize() * 0.5 + 0.5).extend(1.0),
    );
}

#[test]
fn bounds_framing_and_shadows_follow_the_skin() {
    let mut model = Model::default();
    let quad = skinned_quad(&mut model, 0);
    model.push("nodes", json!({ "translation": [10, 0, 0] }));
    model.push("skins", json!({ "joints": [0] }));
    model.add(quad, json!({ "skin": 0 }));
    let folder = model.saved();
    let bounds = &folder.run("info model.glb --json").expect(0, &[]).json()["bounds"];
    assert_eq!((&bounds["min"], &bounds["max"]), (&json!([9.5, -0.5, 0.0]), &json!([10.5, 0.5, 0.0])));
    let fitted = display(&folder.path("model.glb"), "--size 64x64 --view front --env none --background transparent");
    assert_eq!([fitted[(5, 5)][3], fitted[(58, 58)][3], fitted[(1, 1)][3]], [255, 255, 0]);

    model.add_quad(matte(), json!({ "translation": [9, 0, -1], "scale": [4, 4, 1] }));
    let light = model.light("--eye 9,0,20 --target 9,0,0 --sun 1,0,1");
    assert!(light.middle().x == 0.0 && light.at(-1.0, 0.0).x > 0.6);
}

#[test]
fn only_joints_place_a_skinned_mesh_and_absent_inverse_binds_are_identity() {
    let mut model = Model::default();
    let quad = skinned_quad(&mut model, 0);
    model.push("nodes", json!({ "translation": [0, 1, 0] }));
    model.push("skins", json!({ "joints": [0] }));
    model.add(quad, json!({ "skin": 0, "translation": [1.2, 0, 0] }));
    assert_covers(&model.light(""), &[(0.0, 1.0)], &[(1.2, 0.0), (1.2, 1.0), (0.0, 0.0)]);

    let bind = model.floats(&[Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.0)).to_cols_array()]);
    model.json["skins"][0]["inverseBindMatrices"] = json!(bind);
    assert_covers(&model.light(""), &[(-1.0, 0.0)], &[(0.0, 1.0)]);
}

#[test]
fn a_weighted_mesh_on_a_node_with_no_skin_is_rigid_with_a_warning() {
    let mut model = Model::default();
    let quad = skinned_quad(&mut model, 0);
    model.push("nodes", json!({ "translation": [-1, 0, 0] }));
    model.push("skins", json!({ "joints": [0] }));
    model.add(quad, json!({ "skin": 0 }));
    model.push("nodes", json!({ "name": "Rigid", "mesh": 0, "translation": [1, 0, 0] }));
    let light = model.light("");
    assert_covers(&light, &[(-1.0, 0.0), (1.0, 0.0)], &[(0.0, 0.0)]);
    assert!(
        matches!(&light.diagnostics[..], [warning] if warning.message.contains("Rigid") && warning.message.contains("no skin"))
    );
}

#[test]
fn there_is_no_cap_on_joints_weight_sets_or_targets() {
    let mut model = Model::default();
    let mut quad = skinned_quad(&mut model, 0);
    quad["attributes"]["JOINTS_1"] = json!(model.shorts(&[[299, 0, 0, 0]; 4]));
    quad["attributes"]["WEIGHTS_1"] = json!(model.floats(&[[3.0, 0.0, 0.0, 0.0]; 4]));
    quad["targets"] = json!(vec![json!({ "POSITION": model.floats(&[[0.0, 0.025, 0.0]; 4]) }); 300]);
    let joints: Vec<_> =
        (0..300).map(|i| model.push("nodes", json!({ "translation": [if i == 299 { 2 } else { 0 }, 0, 0] }))).collect();
    model.push("skins", json!({ "joints": joints }));
    model.add(quad, json!({ "skin": 0 }));
    model.json["meshes"][0]["weights"] = (0..300).map(|i| f32::from(i >= 260)).collect();
    assert_covers(&model.light(""), &[(1.1, 0.6), (1.9, 1.4)], &[(0.9, 1.0), (1.5, 0.4)]);
}

#[test]
fn accessors_with_no_buffer_view_start_from_zero() {
    let mut model = Model::default();
    let sparse = json!({
        "count": 1,
        "indices": { "bufferView": model.view(&[2u16]), "componentType": 5123 },
        "values": { "bufferView": model.view(&[[1.0f32, 1.0, 0.0]]) },
    });
    let empty = json!({ "componentType": 5126, "count": 4, "type": "VEC3" });
    let targets = [merged(empty.clone(), json!({ "sparse": sparse })), empty]
        .map(|a| json!({ "POSITION": model.push("accessors", a) }));
    let quad = merged(model.quad(matte()), json!({ "targets": targets }));
    model.add(quad, json!({ "weights": [1, 1] }));
    assert_covers(&model.light(""), &[(1.0, 1.0), (-0.4, -0.4)], &[(1.0, -0.4), (-0.4, 1.0)]);
}

#[test]
fn interleaved_quantised_attributes_and_a_required_texture_transform_are_read() {
    let mut model = Model::default();
    let vertex =
        |([x, y, _], [u, v]): ([f32; 3], [f32; 2])| [x * 2.0, y * 2.0, 0.0, 0.0, u, v].map(|n| (n * 32767.0) as i16);
    let view = model.view(&CORNERS.into_iter().zip(UVS).map(vertex).collect::<Vec<_>>());
    model.json["bufferViews"][view]["byteStride"] = json!(12);
    let mut accessor = |offset, kind| {
        let json = json!({ "bufferView": view, "byteOffset": offset, "componentType": 5122, "normalized": true, "count": 4, "type": kind });
        model.push("accessors", json)
    };
    let attributes = json!({ "POSITION": accessor(0, "VEC3"), "TEXCOORD_0": accessor(8, "VEC2") });
    let shifted = json!({ "extensions": { "KHR_texture_transform": { "offset": [0.5, 0] } } });
    let texture = merged(model.texture(&row(&[[255, 0, 0, 255], [0, 255, 0, 255]])), shifted);
    let quad = merged(model.quad(with_base_map(unlit(WHITE), texture)), json!({ "attributes": attributes }));
    model.add(quad, json!({}));
    model.json["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_transform"]);
    for profile in ["gltf", "urp"] {
        let light = model.light(&format!("--profile {profile}"));
        assert_color(light.at(-0.8, 0.8), [0.0, 1.0, 0.0, 1.0]);
        assert_color(light.at(0.8, -0.8), [1.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn every_primitive_mode_draws() {
    let covered = |mode: u32, order: &[u16]| {
        let mut model = Model::default();
        let indices = model.shorts(&order.iter().map(|&index| [index]).collect::<Vec<_>>());
        let primitive = merged(model.quad(unlit(WHITE)), json!({ "mode": mode, "indices": indices }));
        model.add(primitive, json!({ "scale": [2.4615, 2.4615, 1] }));
        model.light("").image.pixels().map(|pixel| pixel[3]).sum::<f32>()
    };
    // The quad is 40 pixels on a side.
    let around = &[0, 1, 2, 3][..];
    for (mode, order, area) in [
        (0, around, 4.0),
        (1, around, 80.0),
        (2, around, 160.0),
        (3, around, 120.0),
        (5, &[0, 1, 3, 2], 1600.0),
        (6, around, 1600.0),
    ] {
        let got = covered(mode, order);
        assert!((got - area).abs() <= 0.05 * area, "mode {mode} covers {got} pixels, not {area}");
    }
}

#[test]
fn triangles_with_no_normals_are_shaded_flat() {
    let mut model = Model::default();
    let roof = model.floats(&[[0.0, -1.0, 1.0], [0.0, 1.0, 1.0], [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]);
    let indices = model.shorts(&[[0], [1], [2], [1], [0], [3]]);
    model.add(json!({ "attributes": { "POSITION": roof }, "indices": indices }), json!({}));
    let (light, slope) = (model.light("--debug normal"), 0.5 * 0.5f32.sqrt());
    assert_color(light.at(-0.2, 0.0), [0.5 - slope, 0.5, 0.5 + slope, 1.0]);
    assert_color(light.at(0.2, 0.0), [0.5 + slope, 0.5, 0.5 + slope, 1.0]);
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut model = Model::default();
    let attributes = json!({
        "TRANSLATION": model.floats(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]),
        "SCALE": model.floats(&[[1.0, 1.0, 1.0], [-0.5, 0.5, 1.0]]),
    });
    let node =
        json!({ "translation": [0, 1, 0], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } } });
    model.add_quad(matte(), node);
    assert_covers(&model.light(""), &[(-1.4, 1.0), (1.0, 1.0)], &[(0.0, 1.0), (1.4, 1.0), (-1.0, 0.0)]);
    assert_eq!(model.saved().run("info model.glb --json").json()["triangles"], 4);
}

#[test]
fn only_the_default_scene_is_drawn_and_hide_takes_children_along() {
    let mut model = Model::default();
    model.add_quad(matte(), json!({ "translation": [-1.2, 0, 0] }));
    model.add_quad(matte(), json!({ "name": "Parent", "children": [2] }));
    model.add_quad(matte(), json!({ "translation": [1.2, 0, 0] }));
    model.add_quad(matte(), json!({ "translation": [0, 1.2, 0] }));
    (model.json["scenes"], model.json["scene"]) = (json!([{}, { "nodes": [1, 3] }]), json!(1));
    assert_covers(&model.light(""), &[(0.0, 0.0), (1.2, 0.0)], &[(-1.2, 0.0)]);
    assert_covers(&model.light("--hide Parent"), &[(0.0, 1.2)], &[(0.0, 0.0), (1.2, 0.0)]);
}

#[test]
fn the_files_cameras_are_found_by_name() {
    let mut model = Model::of_quad(|_| unlit(WHITE));
    model.json["cameras"] = json!([
        { "name": "Wide", "type": "perspective", "perspective": { "yfov": std::f32::consts::FRAC_PI_2, "znear": 0.1 } },
        { "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 1, "znear": 0, "zfar": 10 } },
    ]);
    model.push("nodes", json!({ "camera": 0, "translation": [0, 0, 2], "scale": [3, 3, 3] }));
    model.push("nodes", json!({ "name": "Flat", "camera": 1, "translation": [0, 0, 5] }));
    let folder = model.saved();
    let share = |view| {
        let picture = display(
            &folder.path("model.glb"),
            &format!("--size 64x64 --env none --background transparent --view {view}"),
        );
        picture.pixels().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>() / 4096.0
    };
    assert_near(share("Wide"), 1.0 / 16.0);
    assert_near(share("Flat"), 1.0 / 4.0);
    folder.run("render model.glb -o out.png --view Flot").expect(2, &["Flot", "did you mean `Flat`"]);
}

#[test]
fn a_gltf_file_reads_as_its_glb_does_with_either_kind_of_buffer() {
    let (model, folder) = (Model::of_quad(|_| unlit([0.2, 0.4, 0.6, 1.0])), Folder::new());
    let want = display(&folder.write("model.glb", model.glb()), FRONT);
    folder.write("Data Files/Model.BIN", &model.binary);
    let inline =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&model.binary));
    for uri in [&inline, "Data%20Files%2FModel.BIN", "data files\\model.bin"] {
        let json = merged(model.json.clone(), json!({ "buffers": [{ "uri": uri, "byteLength": model.binary.len() }] }));
        let text = format!("\u{feff}{json:#}").replace('\n', "\r\n");
        assert_eq!(display(&folder.write("model.gltf", text), FRONT), want, "{uri}");
    }
}

#[test]
fn a_clip_is_sampled_with_each_interpolation_and_loops() {
    let (straight, curved) =
        ([[0.0; 3], [4.0, 0.0, 0.0]], [[0.0; 3], [0.0; 3], [0.0, 4.0, 0.0], [0.0; 3], [4.0, 0.0, 0.0], [0.0; 3]]);
    for (interpolation, keys, want) in [
        ("STEP", &straight[..], [0.0; 3]),
        ("LINEAR", &straight, [1.0, 0.0, 0.0]),
        ("CUBICSPLINE", &curved, [0.625, 1.125, 0.0]),
    ] {
        let mut model = Model::of_quad(|_| matte());
        let sampler = json!({ "input": model.floats(&[[0.0], [2.0]]), "output": model.floats(keys), "interpolation": interpolation });
        let channels = json!([{ "sampler": 0, "target": { "node": 0, "path": "translation" } }, { "sampler": 0, "target": { "path": "pointer" } }]);
        model.push("animations", json!({ "name": "Slide", "samplers": [sampler], "channels": channels }));
        let folder = model.saved();
        ["0.5", "4.5"].iter().for_each(|time| {
            assert_at(&folder.info(&format!("model.glb --animation Slide --time {time}")), "Quad", want)
        });
    }
}
