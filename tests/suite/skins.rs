//! Blend shapes, compressed meshes, mesh regions and the first-person view.

use glam::Vec3;
use palletview::avatar::region::{self, Pieces};
use palletview::scene::{Bone, Geometry, Influence, Skin};
use serde_json::json;

use crate::humanoid::{Humanoid, node_of};
use crate::model::{CORNERS, Model, matte, merged, unlit};
use crate::support::{assert_color, assert_near};

#[test]
fn shapes_with_too_few_names_get_the_rest_invented_with_a_warning() {
    let mut model = Model::default();
    model.add_face("Face", &["Smile", "Frown"]);
    model.json["meshes"][0]["extras"]["targetNames"] = json!(["Smile"]);
    let info = model.saved().run("info --json model.glb --shape BlendShape_1=1").expect(0, &["warning", "name"]).json();
    assert_eq!(info["shapes"], json!({ "BlendShape_1": 1.0, "Smile": 0.0 }));
    assert_near(info["bounds"]["max"][1].as_f64().unwrap() as f32, 0.6);
}

#[test]
fn a_shape_with_no_normals_of_its_own_turns_them_with_the_surface() {
    let mut model = Model::default();
    let tilt = json!({ "POSITION": model.floats(&CORNERS.map(|[x, ..]| [0.0, 0.0, -x])) });
    let quad = merged(model.quad(matte()), json!({ "targets": [tilt] }));
    model.add(quad, json!({}));
    let half = 0.5 + 0.5 * std::f32::consts::FRAC_1_SQRT_2;
    assert_color(model.light("--debug normal --shape BlendShape_0=1").middle(), [half, 0.5, half, 1.0]);
}

#[test]
fn a_meshopt_mesh_draws_and_a_damaged_one_is_named() {
    let mut model = Model::of_quad(|_| unlit([0.0, 1.0, 0.0, 1.0]));
    let packed = [
        (0, meshopt::encode_vertex_buffer(&CORNERS).unwrap(), "ATTRIBUTES", 12, 4),
        (3, meshopt::encode_index_buffer(&[0, 1, 2, 0, 2, 3], 4).unwrap(), "TRIANGLES", 2, 6),
    ];
    model.binary.fill(0);
    for (view, bytes, mode, stride, count) in packed {
        let source = model.view(&bytes);
        let how = json!({ "mode": mode, "byteStride": stride, "count": count });
        let extension = merged(model.json["bufferViews"][source].clone(), how);
        model.json["bufferViews"][view]["extensions"] = json!({ "EXT_meshopt_compression": extension });
    }
    model.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    assert_color(model.light("").at(0.4, -0.4), [0.0, 1.0, 0.0, 1.0]);
    for (view, key, value) in [(3, "count", 5), (0, "byteStride", 6), (0, "byteLength", 9)] {
        let field = format!("/bufferViews/{view}/extensions/EXT_meshopt_compression/{key}");
        let good = std::mem::replace(model.json.pointer_mut(&field).unwrap(), value.into());
        model.saved().run("info model.glb").expect(1, &["model.glb", "meshopt"]);
        *model.json.pointer_mut(&field).unwrap() = good;
    }
}

#[test]
fn a_cut_keeps_whole_triangles_and_pieces_know_their_sides_and_twins() {
    let mut geometry = Geometry { influence_sets: vec![Vec::new()], ..Geometry::default() };
    // A glove on each hand, a sword of two triangles that meet at a seam, and a sleeve that the body shares.
    for (x, joints) in [(0.0, [1; 3]), (5.0, [2; 3]), (10.0, [1; 3]), (11.0, [1; 3]), (20.0, [1, 1, 0])] {
        geometry.positions.extend([Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| corner + Vec3::X * x));
        let influence = |joint| Influence { joints: [joint, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] };
        geometry.influence_sets[0].extend(joints.map(influence));
    }
    geometry.indices = (0..15).collect();
    let skin = Skin { joints: vec![0, 1, 2], joint_from_mesh: [glam::Affine3A::IDENTITY; 3].into() };
    let sides = [[false, true, false], [false, false, true]].map(|bones| region::weighted_to(&geometry, &skin, &bones));
    assert_eq!(region::cut(&geometry, &sides[0]).indices, [0, 1, 2, 6, 7, 8, 9, 10, 11]);

    let pieces = Pieces::of(&geometry);
    let sided = pieces.sided(&sides);
    assert_eq!((&pieces.vertex_counts[..], &sided[..]), (&[3, 3, 6, 3][..], &[Some(0), Some(1), Some(0), None][..]));
    assert_eq!([0, 1, 2, 3].map(|piece| pieces.is_mirrored(piece, &sided)), [true, true, false, false]);
}

#[test]
fn first_person_hides_the_head_and_keeps_its_shadow() {
    let mut model = Humanoid::default().model();
    let skinned = |model: &mut Model, material, joint: u16, corners: [[f32; 3]; 4]| {
        let attributes = json!({
            "POSITION": model.floats(&corners),
            "JOINTS_0": model.shorts(&[[joint, 0, 0, 0]; 4]),
            "WEIGHTS_0": model.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]),
        });
        merged(model.quad(material), json!({ "attributes": attributes }))
    };
    // A red mask before the eyes, and a white board that the chest holds beyond it. Their binds are the identity.
    let mask = merged(unlit([1.0, 0.0, 0.0, 1.0]), json!({ "doubleSided": true }));
    let mask = skinned(&mut model, mask, 0, CORNERS.map(|[x, y, _]| [0.4 * x, 0.4 * y, 0.2]));
    let board = merged(matte(), json!({ "doubleSided": true }));
    let board = skinned(&mut model, board, 1, CORNERS.map(|[x, y, _]| [8.0 * x, 8.0 * y, 1.0]));
    let skin = model.push("skins", json!({ "joints": [node_of(Bone::Head), node_of(Bone::Chest)] }));
    let mesh = model.push("meshes", json!({ "primitives": [mask, board] }));
    model.push("nodes", json!({ "mesh": mesh, "skin": skin }));

    let folder = model.saved();
    let options = "--size 65x65 --view first-person --sun 0,0,-1 --env none --tonemap none";
    let picture = crate::support::display(&folder.path("model.glb"), options);
    assert_eq!(picture[(32, 33)].0, [0, 0, 0, 255], "the mask's shadow falls straight ahead");
    assert!(picture[(8, 8)].0.iter().all(|&channel| channel > 230), "{:?}", picture[(8, 8)]);
}
