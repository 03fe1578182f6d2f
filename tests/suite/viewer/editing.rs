//! Edits, their history, and what saving does to files.

use super::*;
use crate::humanoid::{Humanoid, node_of};

#[test]
fn an_edit_shows_at_once_undoes_and_saves_only_its_key() {
    let folder = workspace();
    let mut viewer = Viewer::open(&folder.path("p"), FLAT);
    viewer.click_picture(0.5, 0.5);
    assert!(viewer.shows("paint.dh-mat:4") && viewer.shows("_BaseColor"));
    viewer.enter("Tint hex", "#0000ff");
    assert_eq!((viewer.middle(), text(&folder, "p/paint.dh-mat").as_str()), ([0, 0, 255], RED));
    viewer.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(viewer.middle(), [255, 0, 0]);
    viewer.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    viewer.click("Double-sided");
    viewer.click("Save 2 edits");
    let saved = RED.replace("#ff0000\",", "#0000ff\",\n\t\"doubleSided\": true,");
    assert_eq!((viewer.middle(), text(&folder, "p/paint.dh-mat")), ([0, 0, 255], saved));
    assert!(viewer.shows("ignore or refuse: doubleSided"));
    viewer.press(Modifiers::COMMAND, Key::Z);
    viewer.press(Modifiers::COMMAND, Key::S);
    assert_eq!((viewer.middle(), text(&folder, "p/paint.dh-mat").as_str()), ([255, 0, 0], RED));
}

#[test]
fn neither_a_newer_file_nor_an_unsaved_edit_is_lost_without_asking() {
    let folder = workspace();
    let mut viewer = Viewer::open(&folder.path("p"), FLAT);
    viewer.click_picture(0.5, 0.5);
    viewer.enter("Tint hex", "#0000ff");
    let newer = RED.replace("The wall", "Edited elsewhere");
    folder.write("p/paint.dh-mat", &newer);
    for key in [Key::Q, Key::W] {
        viewer.press(Modifiers::COMMAND, key);
        assert!(viewer.shows("You have 1 edit in paint.dh-mat"));
        viewer.click("Cancel");
    }
    viewer.press(Modifiers::COMMAND, Key::S);
    assert!(viewer.shows("Changed on disk") && text(&folder, "p/paint.dh-mat") == newer);
    viewer.click("Merge and save");
    assert_eq!(text(&folder, "p/paint.dh-mat"), newer.replace("ff0000", "0000ff"));
}

#[test]
fn a_dependency_is_overridden_and_never_written() {
    let folder = workspace();
    let (before, mut viewer) = (text(&folder, "base/green.dh-mat"), Viewer::open(&folder.path("p"), FLAT));
    viewer.click_picture(0.85, 0.5);
    viewer.click("Double-sided");
    assert!(viewer.shows("a dependency's") && !viewer.shows("not saved"));
    viewer.click("Override in this pallet");
    viewer.until("the override was read", |own| !own.shows("a dependency's"));
    viewer.enter("Tint hex", "#ffff00");
    viewer.press(Modifiers::COMMAND, Key::S);
    assert_eq!((viewer.color(0.85, 0.5), text(&folder, "base/green.dh-mat")), ([255, 255, 0], before));
    assert!(text(&folder, "p/materials/green.dh-mat").contains("#ffff00"));
}

#[test]
fn a_model_is_imported_and_its_spring_tuned_and_saved() {
    let mut model = Humanoid::default().model();
    model.add_face("Face", &["smile"]);
    model.add_chain(node_of(palletview::scene::Bone::Head), "Hair", glam::Vec3::Y * 0.1, glam::Vec3::NEG_Z * 0.1, 3);
    let folder =
        model.pallet(json!({ "components": [{ "$type": "dh.springBone", "target": "Hair0", "stiffness": [80, 40] }] }));
    let mut viewer = Viewer::sized(&folder.path("fox.dh-avatar"), "--time 0.1", [1280.0, 1100.0]);
    viewer.click("Avatar");
    viewer.enter("Stiffness value", "0");
    viewer.enter("Stiffness value", "160");
    viewer.press(Modifiers::COMMAND, Key::S);
    assert!(text(&folder, "fox.dh-avatar").contains(r#""stiffness":[160, 80]"#), "{}", text(&folder, "fox.dh-avatar"));

    let mut viewer = Viewer::open(&folder.path("model.glb"), "--time 0.1");
    viewer.click("Import as a pallet…");
    viewer.click("Import");
    viewer.until("the pallet opened", |own| own.shows(".dh-mat") && own.shows("local.model"));
    assert!(folder.path("model/pallet.dh").exists());
}
