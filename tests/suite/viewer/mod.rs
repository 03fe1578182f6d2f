//! The viewer, driven as a user would drive it: through egui_kittest, and as a real window.

mod capturing;
mod directing;
mod editing;
mod opening;
#[cfg(target_os = "linux")]
mod window;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{self, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use image::RgbaImage;
use palletview::OpenOptions;
use palletview::viewer::{App, Launch, Settings};
use serde_json::json;

use crate::model::{Model, matte};
use crate::support::{Folder, renderer, shot};

const RED: &str = "// The wall.\n{\n\t\"shader\": \"unlit\", // flat\n\t\"tint\" : \"#ff0000\",\n}\n";
const FLAT: &str = "--view front --tonemap none";

/// `p/wall.dh-obj` is a quad in `p/paint.dh-mat`, with a green one from the pallet `base` to its right.
fn workspace() -> Folder {
    let (folder, mut model) = (Folder::new(), Model::default());
    for (name, x) in [("Wall", 0.0), ("Door", 3.0)] {
        model.add_quad(matte(), json!({ "name": name, "translation": [x, 0, 0] }));
    }
    model.add_quad(matte(), json!({ "name": "窓", "translation": [-3, 0, 0] }));
    folder.write("p/model.glb", model.glb());
    let patches = json!([
        { "$type": "dh.import-model", "path": "model.glb" },
        { "$type": "dh.set-material", "target": "Wall", "slot": 0, "path": "paint.dh-mat" },
        { "$type": "dh.set-material", "target": "Door", "slot": 0, "path": "com.example.base:green.dh-mat" },
    ]);
    folder.write_all(&[
        ("p/pallet.dh", r#"{ "id": "com.example.p", "dependencies": { "com.example.base": "1" } }"#),
        ("p/wall.dh-obj", &json!({ "patches": patches }).to_string()),
        ("p/paint.dh-mat", RED),
        ("base/pallet.dh", r#"{ "id": "com.example.base", "version": "1.0.0" }"#),
        ("base/green.dh-mat", r##"{ "shader": "unlit", "tint": "#00ff00" }"##),
    ]);
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(40), "it never came about that {what}");
        std::thread::sleep(Duration::from_millis(15));
    }
}

/// With the clipboard.
struct Viewer(Harness<'static, (Option<App>, String)>);

impl Viewer {
    fn open(input: &Path, options: &str) -> Self {
        Self::sized(input, options, [1280.0, 720.0])
    }

    fn sized(input: &Path, options: &str, size: [f32; 2]) -> Self {
        let mut start = Some((
            renderer().gpu().unwrap().clone(),
            Launch::new(input, OpenOptions::default(), shot(options)).unwrap(),
        ));
        let show = move |ui: &mut egui::Ui, (app, clipboard): &mut (Option<App>, String)| match start.take() {
            Some((gpu, launch)) => *app = Some(App::new(ui.ctx(), gpu, launch, Settings::default())),
            None => {
                // The harness leaves a margin, which a window has not.
                let mut whole = ui.new_child(egui::UiBuilder::new().max_rect(ui.ctx().content_rect()));
                app.as_mut().unwrap().show(&mut whole);
                if let Some(egui::OutputCommand::CopyText(copied)) = ui.output(|output| output.commands.last().cloned())
                {
                    *clipboard = copied;
                }
            }
        };
        // System fonts are the window's to find.
        let builder = Harness::builder().with_size(size).with_step_dt(0.05).allow_missing_glyphs();
        let mut viewer = Self(builder.build_ui_state(show, Default::default()));
        viewer.settle();
        viewer
    }

    fn app(&self) -> &App {
        self.0.state().0.as_ref().unwrap()
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        eventually(what, || {
            self.0.step();
            holds(self)
        });
    }

    #[track_caller]
    fn settle(&mut self) {
        (0..3).for_each(|_| self.until("the window settled", |own| own.app().is_settled()));
    }

    fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn node<'a>(&'a self, label: &'a str) -> egui_kittest::Node<'a> {
        self.0.query_all_by_label(label).last().unwrap_or_else(|| panic!("nothing is labelled `{label}`"))
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.node(label).click();
        self.settle();
    }

    #[track_caller]
    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces a field's text, and presses Enter.
    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// A point of the picture, in shares of its width and height.
    fn place(&self, x: f32, y: f32) -> Pos2 {
        self.node("Picture").rect().lerp_inside([x, y])
    }

    fn drag(&mut self, from: Pos2, to: Pos2, modifiers: Modifiers) {
        let button =
            |pos, pressed| egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        let moved = egui::Event::PointerMoved;
        for event in [moved(from), button(from, true), moved(from.lerp(to, 0.5)), moved(to), button(to, false)] {
            self.0.event_modifiers(event, modifiers);
        }
        self.settle();
    }

    fn click_picture(&mut self, x: f32, y: f32) {
        self.drag(self.place(x, y), self.place(x, y), Modifiers::NONE);
    }

    fn picture(&self) -> RgbaImage {
        self.app().picture().unwrap()
    }

    fn color(&self, x: f32, y: f32) -> [u8; 3] {
        let picture = self.app().picture().unwrap_or_else(|| RgbaImage::new(1, 1));
        let [r, g, b, _] = picture[((x * picture.width() as f32) as u32, (y * picture.height() as f32) as u32)].0;
        [r, g, b]
    }

    fn middle(&self) -> [u8; 3] {
        self.color(0.5, 0.5)
    }

    fn copied_command(&mut self) -> String {
        self.press(Modifiers::COMMAND, Key::R);
        self.until("a command was copied", |own| !own.0.state().1.is_empty());
        std::mem::take(&mut self.0.state_mut().1)
    }
}
