//! Questions that stop the window until they are answered.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use eframe::egui::{self, Align, Key, Layout, Ui};

use super::actions::Action;
use super::capture::free_path;
use super::document::Access;
use super::widgets::{counted, hint};
use super::{App, panels, worker};
use crate::golden::SUITE_FILE;
use crate::output::safe_name;
use crate::source::File;

/// What a path or a name is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    OpenFolder,
    Environment,
    Motion,
    Import,
    Screenshot,
    Shot,
    Port,
}

pub enum Dialog {
    /// Before this action.
    Unsaved(Action),
    /// With what follows the save.
    Newer(Vec<File>, Option<Box<Action>>),
    Prompt {
        purpose: Purpose,
        text: String,
        is_new: bool,
    },
    Help,
}

impl Purpose {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &["dh", "dh-obj", "dh-avatar", "dh-map", "dh-mat", "glb", "gltf", "vrm", "fbx", "zip"],
            Self::Environment => &["hdr", "exr"],
            Self::Motion => &["vrma", "glb", "gltf", "fbx"],
            Self::Screenshot => &["png", "jpg", "webp"],
            Self::OpenFolder | Self::Import | Self::Shot | Self::Port => &[],
        }
    }

    /// Its title, what to type, and its button.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Open | Self::OpenFolder => {
                ["Open an asset", "A model, a definition, a pallet, a workspace, a barcode, or demo", "Open"]
            }
            Self::Environment => ["Light with an environment", "An equirectangular .hdr or .exr file", "Open"],
            Self::Motion => [
                "Play a motion from a file",
                "A .vrma, .glb or .fbx file, with #CLIP after it for one of several",
                "Play",
            ],
            Self::Import => {
                ["Import as a pallet", "A new folder, for a copy of the model and files that you can edit", "Import"]
            }
            Self::Screenshot => {
                ["Save a screenshot", "A .png, .jpg or .webp file. Outlines and gizmos are left out.", "Save"]
            }
            Self::Port => [
                "Push to Resonite",
                "Host a world with ResoniteLink on. Give its port, or leave this empty to listen for it for 11 seconds.",
                "Push",
            ],
            Self::Shot => ["Add this view as a shot", "Its name, which is also its golden's", "Add"],
        }
    }

    fn action(self, path: PathBuf) -> Action {
        match self {
            Self::Open | Self::OpenFolder | Self::Environment => Action::Open(path),
            Self::Motion => Action::Retarget(path),
            Self::Import => Action::Import(path),
            Self::Screenshot => Action::Screenshot(path),
            Self::Port => Action::Push(path.to_string_lossy().parse().ok()),
            Self::Shot => Action::AddShot(path.display().to_string()),
        }
    }
}

impl Dialog {
    pub fn prompt(app: &App, purpose: Purpose, text: Option<String>) -> Self {
        let suggested = app.document.as_ref().map(|document| {
            let stem = safe_name(document.input.file.stem());
            match purpose {
                Purpose::Import => free_path(&document.folder(), &stem, ""),
                Purpose::Screenshot => {
                    free_path(&dirs::picture_dir().or(std::env::current_dir().ok()).unwrap_or_default(), &stem, ".png")
                }
                Purpose::Shot => stem,
                _ => String::new(),
            }
        });
        Self::Prompt { purpose, text: text.or(suggested).unwrap_or_default(), is_new: true }
    }
}

/// Shows the system's dialog, or where there is none, a field to type in.
pub fn browse(app: &App, purpose: Purpose) -> Receiver<Action> {
    /// Nobody dismisses a dialog faster than this.
    const UNSEEN: Duration = Duration::from_millis(400);
    let folder = app.document.as_ref().map(super::document::Document::folder).unwrap_or_default();
    let (title, started) = (purpose.words()[0], Instant::now());
    let dialog = rfd::AsyncFileDialog::new().set_title(title).set_directory(folder);
    let of_files = || dialog.clone().add_filter(purpose.extensions().join(", "), purpose.extensions());
    let chosen: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
        Purpose::OpenFolder | Purpose::Import => Box::pin(dialog.pick_folder()),
        Purpose::Screenshot => Box::pin(of_files().set_file_name("screenshot.png").save_file()),
        _ => Box::pin(of_files().pick_file()),
    };
    worker::detached(&app.window, move |outbox| {
        let action = pollster::block_on(chosen).map(|own: rfd::FileHandle| purpose.action(own.path().to_owned()));
        action.or((started.elapsed() < UNSEEN).then_some(Action::Prompt(purpose, None))).map(|own| outbox.send(own));
    })
}

pub fn show(app: &mut App) {
    let Some(mut dialog) = app.dialog.take() else { return };
    let frame = egui::Frame::window(&app.window.global_style());
    let id = egui::Id::unique(("dialog", std::mem::discriminant(&dialog)));
    let modal = egui::Modal::new(id).frame(frame).show(&app.window, |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.set_width(if matches!(dialog, Dialog::Help) {
            (ui.ctx().content_rect().width() - 80.0).min(900.0)
        } else {
            460.0
        });
        match &mut dialog {
            Dialog::Unsaved(action) => unsaved(app, ui, action),
            Dialog::Newer(files, then) => {
                ui.heading("Changed on disk");
                ui.label(format!("Another program has changed {} since you began editing here.", names(files)));
                hint(ui, "Merging writes only the keys that you changed, and keeps the rest as it is now.");
                let merge = Action::Merge(then.clone());
                let is_entered =
                    ui.input(|input| input.key_pressed(Key::Enter)) && ui.memory(|own| own.focused().is_none());
                buttons(ui, [("Merge and save", merge.clone())]).or(is_entered.then_some(Some(merge)))
            }
            Dialog::Prompt { purpose, text, is_new } => prompt(app, ui, *purpose, text, std::mem::take(is_new)),
            Dialog::Help => panels::help(ui).then_some(None),
        }
    });
    if modal.inner.is_none() && !modal.should_close() {
        app.dialog = Some(dialog);
    } else {
        app.actions.extend(modal.inner.flatten());
        app.window.request_repaint();
    }
}

/// `None` until a button is pressed, and then what it does.
type Answer = Option<Option<Action>>;

fn names(files: &[File]) -> String {
    Vec::from_iter(files.iter().map(File::name)).join(", ")
}

fn unsaved(app: &App, ui: &mut Ui, action: &Action) -> Answer {
    let Some(document) = &app.document else { return Some(None) };
    let (files, keeps_edits) = (
        document.edits.files(),
        matches!(action, Action::CopyCommand | Action::AddShot(_) | Action::AdoptMaterial | Action::Push(_)),
    );
    let can_save = files.iter().all(|file| document.access(file) == Access::Own);
    ui.heading("Unsaved edits");
    ui.label(format!("You have {} in {}.", counted(document.edits.count(), "edit"), names(&files)));
    if !can_save {
        hint(ui, "A zip or the demo cannot be saved to.");
    } else if keeps_edits {
        hint(ui, "This uses the files as they are saved.");
    }
    let action = || Box::new(action.clone());
    let save = can_save.then(|| ("Save", Action::Save(Some(action()))));
    buttons(
        ui,
        save.into_iter()
            .chain([(if keeps_edits { "Go on without them" } else { "Discard" }, Action::Anyway(action()))]),
    )
}

fn prompt(app: &App, ui: &mut Ui, purpose: Purpose, text: &mut String, is_new: bool) -> Answer {
    let [title, meaning, verb] = purpose.words();
    ui.heading(title);
    hint(ui, meaning);
    let mut field = egui::TextEdit::singleline(text).desired_width(f32::INFINITY).margin(egui::vec2(6.0, 4.0)).show(ui);
    let response = field.response.response.clone().accessible_name("Path or name");
    if is_new {
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), response.id);
    }
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    if ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
    }
    // A file manager copies a path with quotes around it.
    let path = Path::new(text.trim().trim_matches('"'));
    let path =
        dirs::home_dir().zip(path.strip_prefix("~").ok()).map_or(path.to_owned(), |(home, rest)| home.join(rest));
    let replaces = purpose == Purpose::Screenshot && path.exists();
    if replaces {
        ui.colored_label(super::theme::color_of(crate::diagnostic::Severity::Warning), "This file exists.");
    }
    if let Some(document) = app.document.as_ref().filter(|_| purpose == Purpose::Shot) {
        hint(ui, format!("It goes into {}", document.folder().join(SUITE_FILE).display()));
    }
    let is_usable = if purpose == Purpose::Port {
        text.trim().is_empty() || text.trim().parse::<u16>().is_ok()
    } else {
        !text.trim().is_empty()
    };
    let action = is_usable.then(|| purpose.action(path));
    let browse = (!matches!(purpose, Purpose::Shot | Purpose::Port)).then_some(("Browse…", Action::Browse(purpose)));
    let pressed =
        buttons(ui, action.clone().map(|own| (if replaces { "Replace" } else { verb }, own)).into_iter().chain(browse));
    action.filter(|_| is_entered && !replaces).map(Some).or(pressed)
}

/// From the right, with the first standing out and Cancel last.
fn buttons(ui: &mut Ui, choices: impl IntoIterator<Item = (&'static str, Action)>) -> Answer {
    ui.add_space(6.0);
    let choices = choices.into_iter().map(|(title, action)| (title, Some(action))).chain([("Cancel", None)]);
    let line = ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 26.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            let mut button = |title, is_first: bool| {
                let button = egui::Button::new(title).min_size(egui::vec2(0.0, 26.0));
                ui.spacing_mut().button_padding.x = 14.0;
                ui.add(if is_first { button.fill(ui.visuals().selection.bg_fill) } else { button }).clicked()
            };
            choices
                .enumerate()
                .filter(|(index, (title, _))| button(*title, *index == 0))
                .last()
                .map(|(_, (_, action))| action)
        },
    );
    line.inner
}
