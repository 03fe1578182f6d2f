//! The tree, the camera, the clock and the panels that only change the shot.

use super::*;

const GREY: [u8; 3] = [0x4d; 3];

#[test]
fn the_tree_searches_hides_isolates_and_frames() {
    let folder = workspace();
    let mut viewer = Viewer::open(&folder.path("p"), FLAT);
    viewer.click("Scene");
    assert!(viewer.shows("窓"));
    viewer.click("Hide Door");
    assert_eq!(viewer.color(0.85, 0.5), GREY);
    viewer.click("Show everything");
    viewer.enter("Search the scene", "door");
    assert!(!viewer.shows("Wall"));
    viewer.click("Door");
    viewer.press(Modifiers::NONE, Key::I);
    assert_eq!([viewer.middle(), viewer.color(0.85, 0.5)], [GREY, [0, 255, 0]]);
    viewer.press(Modifiers::NONE, Key::F);
    assert_eq!(viewer.middle(), [0, 255, 0]);
}

#[test]
fn a_zoom_keeps_what_is_under_the_pointer_and_a_still_scene_is_not_drawn_again() {
    let folder = workspace();
    let mut viewer = Viewer::open(&folder.path("p"), FLAT);
    viewer.0.hover_at(viewer.place(0.85, 0.5));
    let scroll = egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: egui::vec2(0.0, 800.0),
        modifiers: Modifiers::NONE,
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Trackpad,
    };
    viewer.0.event(scroll);
    viewer.settle();
    assert_eq!([viewer.color(0.85, 0.5), viewer.color(0.85, 0.1), viewer.color(0.7, 0.5)], [[0, 255, 0]; 3]);
    viewer.0.remove_cursor();
    viewer.until("no frame was asked for", |own| !own.0.ctx.has_requested_repaint());
}

#[test]
fn the_avatar_light_and_timeline_controls_reach_the_shot() {
    let mut viewer = Viewer::sized("demo:avatar".as_ref(), "--time 0.5 --aa none --shadows off", [1100.0, 1000.0]);
    viewer.click("Scene");
    assert!(viewer.shows("baseColor") && viewer.shows("1024 × 1024"));
    viewer.click("Losses");
    assert!(viewer.shows("HDRP drops the occlusion map"));
    let before = viewer.picture();
    for label in ["Avatar", "Joy", "oh", "Die", "Colliders", "One frame on", "Light", "Ground"] {
        viewer.click(label);
    }
    viewer.enter("Exposure value", "-1");
    viewer.click("Debug view");
    viewer.click("wireframe");
    let command = viewer.copied_command();
    for option in [
        "--expression=Joy --expression=oh",
        "--dead",
        "--time=0.5166",
        "--ground",
        "--exposure=-1",
        "--debug=wireframe",
    ] {
        assert!(command.contains(option), "{command}");
    }
    assert!(viewer.picture() != before);
    viewer.click("Stats");
    assert!(viewer.shows("Triangles") && viewer.shows("MiB"));
    viewer.click("Problems");
    assert!(viewer.shows("No errors and no warnings"));
    viewer.press(Modifiers::NONE, Key::F1);
    assert!(viewer.shows("Zoom to the pointer"));
}

#[test]
fn the_material_panel_follows_the_variant() {
    let mut model = Model::of_quad(|_| matte());
    let tinted = model.push("materials", json!({ "name": "Gem" }));
    model.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Ruby" }] } });
    model.json["meshes"][0]["primitives"][0]["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": tinted, "variants": [0] }] } });
    let folder = model.saved();
    let mut viewer = Viewer::open(&folder.path("model.glb"), "--variant Ruby");
    let is_gem = |viewer: &Viewer| viewer.node("Chosen material").value().as_deref() == Some("Gem");
    assert!(is_gem(&viewer));
    ["Variant", "Default"].into_iter().for_each(|label| viewer.click(label));
    assert!(!is_gem(&viewer));
}
