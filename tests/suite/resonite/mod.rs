//! `palletview export resonite`, against a stand-in session.

mod chiral;
mod errors;
mod stand_in;

use glam::Vec3;
use palletview::scene::Bone;
use serde_json::{Value, json};

use self::stand_in::StandIn;
use crate::humanoid::{Humanoid, node_of};
use crate::model::{Model, matte, with_base_map};
use crate::support::{Folder, Run};

/// A humanoid with a face, a horn in `horn.dh-mat` and a swinging tail.
fn fox(shapes: &[&str], has_horn: bool) -> Model {
    let mut model = Humanoid::default().vrm(json!({}));
    model.add_face("Face", shapes);
    model.add_chain(node_of(Bone::Hips), "Tail", Vec3::NEG_Z * 0.1, Vec3::NEG_Z * 0.1, 2);
    if has_horn {
        let texture = model.texture(&image::RgbImage::from_pixel(64, 16, image::Rgb([9, 90, 200])).into());
        let quad = model.quad(with_base_map(matte(), texture));
        let mesh = model.push("meshes", json!({ "primitives": [quad] }));
        model.add_child(node_of(Bone::Head), json!({ "name": "Horn", "mesh": mesh }));
    }
    model
}

fn pallet() -> Folder {
    let paint = json!({ "$type": "dh.set-material", "target": "Face", "slot": 0, "path": "fur.dh-mat" });
    let tail = json!({ "$type": "dh.springBone", "target": "Tail0", "stiffness": 90, "damping": 7, "immobile": 0.25, "maxAngle": 30 });
    let folder = fox(&["Smile", "Frown"], true).pallet(json!({ "patches": [paint], "components": [tail] }));
    folder.write("fur.dh-mat", r##"{ "tint": "#ff8000" }"##);
    folder
}

fn push(folder: &Folder, session: &StandIn, options: &str) -> Run {
    folder.run(&format!("export resonite fox.dh-avatar --port {} {options}", session.port))
}

fn plan(folder: &Folder, options: &str) -> Value {
    folder.run(&format!("export resonite fox.dh-avatar --dry-run {options}")).expect(0, &[]).json()
}

fn planned(plan: &Value, kind: &str) -> Vec<Value> {
    let all = plan["slots"].as_array().unwrap().iter().flat_map(|own| own["components"].as_array().unwrap());
    all.filter(|own| own["componentType"] == format!("[FrooxEngine]FrooxEngine.{kind}")).cloned().collect()
}

fn vector(field: &Value) -> Vec3 {
    ["x", "y", "z"].map(|axis| field["value"][axis].as_f64().unwrap() as f32).into()
}

#[test]
fn a_first_push_lands_before_the_user_and_a_second_does_nothing() {
    let (folder, session) = (pallet(), StandIn::start());
    push(&folder, &session, "-v").expect(0, &["[1/6]", "[6/6]", "no angle limits"]);
    let mut world = session.world();
    assert_eq!(
        world.log[world.log.len() - 3..],
        ["dataModelOperationBatch", "callStaticSyncMethod", "updateComponent"]
    );
    let root = world.slot("fox");
    assert_eq!(root["tag"]["value"], "dh:com.example.fox:fox.dh-avatar");
    assert!(
        vector(&root["position"]).abs_diff_eq(Vec3::new(2.5, 0.0, 2.0), 1e-5) && vector(&root["rotation"]).y < -0.7
    );
    assert!(vector(&world.slot("Left Hand")["position"]).abs_diff_eq(Vec3::new(-0.73, 1.4, 0.0), 1e-5));
    assert_eq!(world.slot("Head")["parent"]["targetId"], world.slot("Head Hide")["id"]);
    let chain = &world.members("DynamicBoneChain")[0];
    assert_eq!(
        ["Elasticity", "Damping", "Inertia"].map(|own| chain[own]["value"].as_f64().unwrap()),
        [90.0, 7.0, 0.25]
    );
    assert_eq!(
        chain["Bones"]["elements"][1]["members"]["_rotDrive"]["targetId"],
        world.slot("Tail1")["rotation"]["id"]
    );
    let listed = folder.run("export resonite --workspace .").expect(0, &[]).stdout;
    assert_eq!(listed, format!("com.example.fox:fox.dh-avatar  {}\n", world.hash().unwrap()));

    world.remint();
    let (before, uploads) = (world.slots.clone(), world.imports.len());
    drop(world);
    assert!(push(&folder, &session, "").expect(0, &[]).stdout.contains("nothing to do"));
    assert!(push(&folder, &session, "--rebuild").expect(0, &[]).stdout.contains("in place"));
    let world = session.world();
    assert!(world.slots == before && (world.imports.len(), world.creator_calls) == (uploads, 1));
}

#[test]
fn an_update_keeps_ids_and_leaves_alone_what_is_not_its_own() {
    let (folder, session) = (pallet(), StandIn::start());
    push(&folder, &session, "").expect(0, &[]);
    let mut world = session.world();
    let horn = world.slot("Horn")["id"].as_str().unwrap().to_owned();
    world.add_plain("My ring", &horn, None);
    let bone = json!({ "id": "mine", "members": { "BoneSlot": { "targetId": world.slot("LeftEye")["id"] } } });
    let (head, chain) = (
        world.slot("Head"),
        json!({ "componentType": "FrooxEngine.DynamicBoneChain", "members": { "Bones": { "elements": [bone] } } }),
    );
    world.add_component(head["id"].as_str().unwrap(), &chain).unwrap();
    world.remint();
    let untouched = |world: &stand_in::World| {
        (
            ["My ring", "LeftEye", "Eye Pivot", "Model", "fox"].map(|own| world.slot(own)["position"].clone()),
            world.slot("Head")["components"].clone(),
        )
    };
    let (before, face, uploads) =
        (untouched(&world), world.slot("Face")["components"][0]["id"].clone(), world.imports.len());
    let fur_slot = world.slot("fur")["id"].clone();
    drop(world);

    folder.write("fur.dh-mat", r##"{ "tint": "#0000ff" }"##);
    folder.write("model.glb", fox(&["Smile", "Frown"], false).glb());
    push(&folder, &session, "--hide-head off --spring-bones off").expect(0, &["`Horn`", "left in place"]);
    let world = session.world();
    assert!(untouched(&world) == before && world.slot("Face")["components"][0]["id"] == face);
    assert_eq!((world.imports.len(), world.creator_calls, world.members("DynamicBoneChain").len()), (uploads, 1, 1));
    assert_eq!(world.slot("Head")["parent"]["targetId"], world.slot("Neck")["id"]);
    assert!(world.slots.iter().all(|own| own["name"]["value"] != "Head Hide"));
    let [fur] = &world.members("PBS_Metallic")[..] else { panic!("an old material is left") };
    assert_eq!((&fur["AlbedoColor"]["value"]["r"], &world.slot("fur")["id"]), (&json!(0), &fur_slot));
    let slots = world.slots.clone();
    drop(world);

    let mut renamed = fox(&["Smile", "Frown"], false);
    renamed.json["nodes"][0]["name"] = json!("Rig");
    folder.write("model.glb", renamed.glb());
    push(&folder, &session, "").expect(2, &["error[refused]", "--new"]);
    assert!(session.world().slots == slots);
}

#[test]
fn a_list_that_changes_its_length_comes_out_right() {
    let (folder, session) = (pallet(), StandIn::start());
    for (shapes, warning) in [(&["A", "B"][..], "[6/6]"), (&["A"], "made anew"), (&["A", "B", "C"], "made anew")] {
        folder.write("model.glb", fox(shapes, true).glb());
        push(&folder, &session, "").expect(0, &[warning]);
        let [renderer] = &session.world().members("SkinnedMeshRenderer")[..] else {
            panic!("the face has two renderers")
        };
        assert_eq!(renderer["BlendShapeWeights"]["elements"].as_array().unwrap().len(), shapes.len());
    }
}

#[test]
fn a_push_that_is_cut_off_at_any_message_is_completed_by_the_next() {
    let (folder, whole) = (pallet(), StandIn::start());
    push(&folder, &whole, "").expect(0, &[]);
    let whole = whole.world();
    for cut @ (at, is_carried_out) in (0..whole.log.len()).flat_map(|at| [(at, false), (at, true)]) {
        let session = StandIn::start();
        session.world().cut = Some(cut);
        push(&folder, &session, "").expect(2, &["connection-failed"]);
        assert_eq!(session.world().hash() == whole.hash(), is_carried_out && at + 1 == whole.log.len(), "{cut:?}");
        session.world().remint();
        push(&folder, &session, "").expect(0, &[]);
        let world = session.world();
        assert_eq!(
            (world.hash(), world.creator_calls, world.slots.len()),
            (whole.hash(), 1, whole.slots.len()),
            "{cut:?}"
        );
    }
}

#[test]
fn a_refused_update_never_looks_finished_and_a_refused_override_fails_nothing() {
    let (folder, session) = (pallet(), StandIn::start());
    push(&folder, &session, "").expect(0, &[]);
    let first = session.world().hash();
    session.world().refuses = Some("XiexeToonMaterial");
    push(&folder, &session, "--lit toon").expect(2, &["error[refused]", "the stand-in says no"]);
    assert_ne!(session.world().hash(), first);
    session.world().refuses = Some("Nonsense");
    folder.write(
        "platforms/resonite/fox.jsonc",
        r#"{ "springs": { "Tail0": { "fields": { "Nonsense": 1, "Stiffness": 0.6 } } } }"#,
    );
    push(&folder, &session, "").expect(0, &["warning[refused]", "`Nonsense`"]);
    assert_eq!(session.world().members("DynamicBoneChain")[0]["Stiffness"]["value"], 0.6);
    assert_eq!(session.world().creator_calls, 1);
}

#[test]
fn settings_are_layered_and_what_is_not_understood_is_skipped() {
    let folder = pallet();
    folder.write(
        "dh-config.jsonc",
        r#"{ "platforms": { "resonite": { "litMaterial": "toon", "hideHead": false, "maxTextureSize": 24 } } }"#,
    );
    let own = r#"{ "hideHead": true, "litMaterial": "cel", "setupEye": 1, "setupVolumeMeter": true,
        "materials": { "fur": { "component": "UnlitMaterial", "fields": { "OffsetUnits": 2, "Bad": "text" } }, "fir": {} } }"#;
    folder.write("platforms/com.yellowdogman.resonite/fox.jsonc", own);
    let layered = folder
        .run("export resonite fox.dh-avatar --dry-run --workspace .")
        .expect(0, &["cel", "setupEyes", "`Bad`", "`fir`"])
        .json();
    assert_eq!(["XiexeToonMaterial", "RenderTransformOverride"].map(|own| planned(&layered, own).len()), [1, 1]);
    assert_eq!(
        planned(&layered, "UnlitMaterial")[0]["overrides"],
        json!({ "OffsetUnits": { "$type": "float", "value": 2 } })
    );
    assert_eq!(layered["creatorArguments"]["setupVolumeMeter"]["value"], true);
    let forced = plan(&folder, "--workspace . --lit pbs --hide-head off");
    assert_eq!(["PBS_Metallic", "RenderTransformOverride"].map(|own| planned(&forced, own).len()), [1, 0]);
    assert_ne!(forced["contentHash"], layered["contentHash"]);

    let session = StandIn::start();
    push(&folder, &session, "--workspace .").expect(0, &[]);
    assert!(
        session
            .world()
            .imports
            .iter()
            .any(|(own, bytes)| own["width"] == 24 && own["height"] == 6 && bytes[..4] == [9, 90, 200, 255])
    );
}

#[test]
fn each_kind_of_material_gets_its_component_and_metal_is_repacked() {
    let folder = pallet();
    folder.write("a.png", crate::model::png(&crate::model::row(&[[10, 100, 200, 255]])));
    let kinds = [
        (r#"{ "shader": "unlit" }"#, "UnlitMaterial"),
        (r#"{ "textures": { "matcap": "a.png" } }"#, "XiexeToonMaterial"),
        (r#"{ "doubleSided": true }"#, "PBS_DualSidedMetallic"),
    ];
    for (material, kind) in kinds {
        folder.write("fur.dh-mat", material);
        assert_eq!(planned(&plan(&folder, ""), kind).len(), 1, "{material}");
    }
    for material in [r#"{ "shader": "glass" }"#, r#"{ "shader": "water" }"#] {
        folder.write("fur.dh-mat", material);
        let plan = plan(&folder, "");
        assert!(planned(&plan, "PBS_Metallic").iter().any(|own| own["members"]["BlendMode"]["value"] == "Alpha"));
        assert!(plan["notes"].to_string().contains("blended surface"));
    }
    let session = StandIn::start();
    folder.write(
        "fur.dh-mat",
        r#"{ "textures": { "metallicRoughness": "a.png" }, "properties": { "metallic": 0.5, "roughness": 0.5 } }"#,
    );
    push(&folder, &session, "").expect(0, &[]);
    assert!(
        session
            .world()
            .imports
            .iter()
            .any(|(own, bytes)| own["colorProfile"] == "Linear" && [bytes[0], bytes[3]] == [100, 205])
    );
    folder.write("fur.dh-mat", "{");
    push(&folder, &session, "").expect(1, &["fur.dh-mat"]);
    assert!(
        session
            .world()
            .members("PBS_Metallic")
            .iter()
            .any(|own| (own["AlbedoColor"]["value"]["g"].as_f64().unwrap() - 0.5).abs() < 0.01)
    );
}

#[test]
#[ignore = "needs PALLETVIEW_CORPUS"]
fn recorded_replies_parse_and_real_avatars_are_pushed() {
    use palletview::resonite::{Link, World, WorldComponent};
    let read = |name: &str| {
        Link::parse(&std::fs::read_to_string(crate::corpus::corpus(&format!("resonite/{name}.json"))).unwrap()).unwrap()
    };
    let world = World::of(&read("response_slotData_trimmed")).unwrap();
    assert!(world.slots[0].name == "Root" && world.slots[0].end == world.slots.len() && world.slots.len() > 4);
    assert_eq!(world.slots[0].components[0].kind, "StaticLocaleProvider");
    assert!(!WorldComponent::of(&read("response_componentData")["data"]).members.is_empty());
    for name in [
        "MeshRenderer",
        "SkinnedMeshRenderer",
        "StaticLocaleProvider",
        "TrackedDevicePositioner",
        "UI_UnlitMaterial",
        "ValueGradientDriver_float3",
    ] {
        let component = WorldComponent::of(&read(&format!("component_{name}")));
        assert!(
            component.kind.starts_with(name.trim_end_matches("_float3")) && component.members.contains_key("Enabled"),
            "{name}"
        );
    }
    for name in ["suzuha.vrm", "Godette_vrm_v4.vrm", "Seed-san.fbx"] {
        let session = StandIn::start();
        let mut command = Folder::new().command(&format!("export resonite --port {}", session.port), None);
        let output = command.arg(crate::corpus::corpus(&format!("avatars/{name}"))).current_dir(".").output().unwrap();
        assert!(session.world().hash().is_some_and(|own| own.len() == 16), "{name}: {output:?}");
        assert!(vector(&session.world().slot("Left Hand")["position"]).x < -0.1, "{name}");
    }
}
