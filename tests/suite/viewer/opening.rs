//! Opening, browsing and reloading.

use super::*;

#[test]
fn a_reload_keeps_the_view_and_a_broken_save_keeps_the_last_good_scene() {
    let folder = workspace();
    let mut viewer = Viewer::open(&folder.path("p"), &format!("{FLAT} --time 2"));
    viewer.click_picture(0.85, 0.5);
    viewer.drag(viewer.place(0.5, 0.9), viewer.place(0.51, 0.9), Modifiers::NONE);
    let command = viewer.copied_command();
    folder.write("base/green.dh-mat", r##"{ "shader": "unlit", "tint": "#00ffff" }"##);
    viewer.until("the dependency was read again", |own| own.color(0.85, 0.5) == [0, 255, 255]);
    assert!(viewer.shows("a dependency's") && viewer.copied_command() == command);

    folder.write("p/paint.dh-mat", RED.replace(" : ", " "));
    viewer.until("the fault was shown", |own| own.shows("last good picture") && own.shows("paint.dh-mat:4"));
    viewer.settle();
    assert_eq!(viewer.middle(), [255, 0, 0]);
    folder.write("p/paint.dh-mat", r#"{ "shader": "unlit", "textures": { "baseColor": "a.png" } }"#);
    for pixel in [[0, 0, 255, 255], [255, 0, 255, 255]] {
        folder.write("p/a.png", crate::model::png(&crate::model::row(&[pixel])));
        viewer.until("the image was read", |own| own.middle() == pixel[..3] && !own.shows("last good picture"));
    }
}

#[test]
fn a_pallet_whose_folder_is_replaced_is_still_watched() {
    let folder = workspace();
    let mut viewer = Viewer::open(&folder.path("p"), FLAT);
    fs::rename(folder.path("p"), folder.path(".old")).unwrap();
    viewer.until("the loss was seen", |own| own.shows("last good picture"));
    fs::rename(workspace().path("p"), folder.path("p")).unwrap();
    viewer.until("the new folder was read", |own| !own.shows("last good picture"));
    folder.write("p/paint.dh-mat", RED.replace("ff0000", "0000ff"));
    viewer.until("its change was seen", |own| own.middle() == [0, 0, 255]);
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn assets_open_from_the_browser_a_drop_a_path_and_the_recent_list() {
    let folder = workspace();
    let mut viewer = Viewer::open(&folder.path("p"), FLAT);
    viewer.enter("Search assets", "GREEN");
    assert!(viewer.0.query_by_label("wall.dh-obj").is_none());
    viewer.click("green.dh-mat");
    assert_eq!(viewer.middle(), [0, 255, 0]);
    viewer.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(folder.path("p/paint.dh-mat"))));
    viewer.settle();
    assert_eq!(viewer.middle(), [255, 0, 0]);

    viewer.press(Modifiers::COMMAND, Key::L);
    viewer.enter("Path or name", "nothing.glb");
    assert!(viewer.shows("no such file") && viewer.middle() == [255, 0, 0]);
    viewer.press(Modifiers::COMMAND, Key::W);
    assert!(viewer.app().picture().is_none());
    viewer.click("green.dh-mat base");
    assert_eq!(viewer.middle(), [0, 255, 0]);
}
