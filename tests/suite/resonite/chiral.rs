//! A one-horned avatar is rebuilt from the bytes that the stand-in received, as Resonite would draw them.

use glam::{Mat4, Quat};
use image::RgbaImage;

use super::stand_in::World;
use super::*;
use crate::model::{CORNERS, merged, unlit};
use crate::support::display;

const RAISED_RAD: f32 = 0.7;

/// A horn on the left of the head, and a sign skinned to the left arm. Each has one side and four colours.
fn unicorn(turn_rad: f32, raised_rad: f32) -> Model {
    let mut model = Humanoid::default().vrm(json!({}));
    let colors = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]];
    let texture =
        model.texture(&image::RgbImage::from_fn(2, 2, |x, y| image::Rgb(colors[(2 * y + x) as usize])).into());
    let horn = model.quad(with_base_map(unlit([1.0; 4]), texture));
    let skinned = json!({ "attributes": {
        "POSITION": model.floats(&CORNERS.map(|[x, y, _]| [0.6 + 0.5 * x, 1.4 + 0.25 * y, 0.1 * x])),
        "JOINTS_0": model.shorts(&[[0, 1, 0, 0]; 4]),
        "WEIGHTS_0": model.floats(&CORNERS.map(|[x, ..]| [0.5 - x, 0.5 + x, 0.0, 0.0])),
    } });
    let binds = model.floats(&[0.2, 0.48].map(|x| Mat4::from_translation(-Vec3::new(x, 1.4, 0.0)).to_cols_array()));
    let joints = [Bone::LeftUpperArm, Bone::LeftLowerArm].map(node_of);
    model.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds }));
    model.add(merged(horn.clone(), skinned), json!({ "name": "Sign", "skin": 0 }));
    let mesh = model.push("meshes", json!({ "primitives": [horn] }));
    let tilt = Quat::from_euler(glam::EulerRot::ZYX, -0.5, 0.4, 0.2).to_array();
    model.add_child(node_of(Bone::Head), json!({ "name": "Horn", "mesh": mesh, "translation": [0.15, 0.3, 0.05], "rotation": tilt, "scale": [0.15, 0.4, 1] }));
    model.json["nodes"][0]["rotation"] = json!(Quat::from_rotation_y(turn_rad).to_array());
    model.json["nodes"][joints[1]]["rotation"] = json!(Quat::from_rotation_z(raised_rad).to_array());
    model
}

/// Under the avatar's root, in Resonite's axes.
fn place(world: &World, id: &Value) -> Mat4 {
    let slot = world.slots.iter().find(|own| own["id"] == *id).unwrap();
    if slot["parent"]["targetId"] == "Root" {
        return Mat4::IDENTITY;
    }
    let rotation =
        Quat::from_vec4(vector(&slot["rotation"]).extend(slot["rotation"]["value"]["w"].as_f64().unwrap() as f32));
    place(world, &slot["parent"]["targetId"])
        * Mat4::from_scale_rotation_translation(vector(&slot["scale"]), rotation, vector(&slot["position"]))
}

fn rebuilt(world: &mut World) -> Model {
    let mut model = Model::default();
    for slot in [world.slot("Horn"), world.slot("Sign")] {
        let renderer = &slot["components"][0]["members"];
        let mut follow =
            |reference: &Value| world.component(reference["targetId"].as_str().unwrap()).unwrap()["members"].clone();
        let material = follow(&renderer["Materials"]["elements"][0]);
        let [(mesh, bytes), (image, texels)] = [&renderer["Mesh"], &material["Texture"]].map(follow).map(|provider| {
            world.imports[provider["URL"]["value"].as_str().unwrap()["local://".len()..].parse::<usize>().unwrap()]
                .clone()
        });
        assert_eq!(
            (&mesh["vertexCount"], &mesh["hasNormals"], &mesh["hasTangents"]),
            (&json!(4), &json!(true), &json!(false))
        );
        let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|own| u32::from_le_bytes(*own)));
        let (float, per_vertex) =
            (|at: usize| f32::from_bits(words[at]), mesh["boneWeightCount"].as_u64().unwrap() as usize);
        let bone = |index: u32| {
            let bind = &mesh["bones"][index as usize]["bindPose"];
            let bind = Mat4::from_cols_array(&std::array::from_fn(|at| {
                bind[format!("m{}{}", at % 4, at / 4)].as_f64().unwrap() as f32
            }));
            place(world, &renderer["Bones"]["elements"][index as usize]["targetId"]) * bind
        };
        let positions: [_; 4] = std::array::from_fn(|vertex| {
            let pairs = (0..per_vertex).map(|pair| 32 + 2 * (vertex * per_vertex + pair));
            let matrix = pairs
                .map(|at| bone(words[at]) * float(at + 1))
                .reduce(|a, b| a + b)
                .unwrap_or(place(world, &slot["id"]));
            // Left-handed, with +X to the avatar's right.
            (matrix.transform_point3([0, 1, 2].map(|axis| float(3 * vertex + axis)).into()) * Vec3::new(-1.0, 1.0, 1.0))
                .to_array()
        });
        // V runs up the image, and a front face winds clockwise.
        let uvs: [_; 4] = std::array::from_fn(|vertex| [float(24 + 2 * vertex), 1.0 - float(25 + 2 * vertex)]);
        let indices = Vec::from_iter(words[32 + 8 * per_vertex..].iter().rev().map(|&own| [own as u16]));
        let [width, height] = ["width", "height"].map(|own| image[own].as_u64().unwrap() as u32);
        let texture = model.texture(&RgbaImage::from_raw(width, height, texels).unwrap().into());
        let primitive = json!({
            "attributes": { "POSITION": model.floats(&positions), "TEXCOORD_0": model.floats(&uvs) },
            "indices": model.shorts(&indices),
            "material": model.push("materials", with_base_map(unlit([1.0; 4]), texture)),
        });
        model.add(primitive, json!({}));
    }
    model
}

#[test]
fn the_horn_the_winding_the_uvs_and_a_raised_arm_are_right_whichever_way_it_faced() {
    let draw = |model: Model| {
        display(
            &model.saved().path("model.glb"),
            "--size 240x200 --eye 0.2,1.6,2.2 --target 0.2,1.6,0 --background transparent",
        )
    };
    let wanted = draw(unicorn(0.0, RAISED_RAD));
    assert!(
        wanted.pixels().filter(|own| own[3] > 0).count() > 2000
            && !palletview::golden::compare(&wanted, &draw(unicorn(0.0, 0.0))).pass
    );
    for turn_rad in [0.0, std::f32::consts::PI, -1.2] {
        let session = StandIn::start();
        unicorn(turn_rad, 0.0)
            .saved()
            .run(&format!("export resonite model.glb --port {}", session.port))
            .expect(0, &[]);
        let mut world = session.world();
        let arm = world.members("BipedRig")[0]["Bones"]["elements"]["LeftLowerArm"]["targetId"].clone();
        // The left arm lies along −X, so a turn about −Z raises it.
        let axis = place(&world, &arm).inverse().transform_vector3(Vec3::NEG_Z);
        let [x, y, z, w] = Quat::from_axis_angle(axis.normalize(), RAISED_RAD).to_array();
        world.update_slot(&json!({ "id": arm, "rotation": { "value": { "x": x, "y": y, "z": z, "w": w } } })).unwrap();
        let got = draw(rebuilt(&mut world));
        got.save(concat!(env!("CARGO_TARGET_TMPDIR"), "/rebuilt-unicorn.png")).unwrap();
        let comparison = palletview::golden::compare(&wanted, &got);
        assert!(comparison.pass, "turned by {turn_rad}: {comparison}");
    }
}
