//! Carries out actions.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use eframe::egui::ViewportCommand;

use super::actions::Action;
use super::catalog::Found;
use super::dialogs::{self, Dialog, Purpose};
use super::document::{Access, Document, Edits};
use super::engine::{Compare, Gizmo};
use super::widgets::file_name;
use super::{App, worker};
use crate::author::{Draft, adopt_material};
use crate::diagnostic::{Result, Severity};
use crate::output;
use crate::pallet::describe_material_key;
use crate::resonite::{Avatar, Forced, PushOptions, find_avatar, push};
use crate::shot::{EnvironmentChoice, Profiles, View};
use crate::source::{Step, has_extension};
use crate::stage::Input;

impl App {
    /// Whether a menu offers it.
    pub(super) fn can(&self, action: &Action) -> bool {
        let (edits, loaded) =
            (self.document.as_ref().map(|own| &own.edits).filter(|_| !self.is_opening()), self.loaded());
        match action {
            Action::Save(_) | Action::Discard => self.unsaved_count() > 0,
            Action::Undo => edits.is_some_and(Edits::can_undo),
            Action::Redo => edits.is_some_and(Edits::can_redo),
            Action::Prompt(Purpose::Import, _) => loaded.is_some_and(|own| own.asset.input.home.is_none()),
            Action::Prompt(Purpose::Screenshot | Purpose::Shot, _) | Action::CopyCommand => {
                self.monitor.picture.is_some()
            }
            Action::Prompt(Purpose::Port, _) => {
                self.errands.is_empty() && loaded.is_some_and(|own| own.asset.scene.rig.is_some())
            }
            Action::Reload | Action::Close => self.document.is_some(),
            Action::Hide | Action::Isolate => self.view.row.is_some(),
            Action::LookFrom(View::Face | View::FirstPerson) => {
                self.monitor.picture.as_ref().is_some_and(|own| own.posed.head.is_some())
            }
            _ => true,
        }
    }

    pub(super) fn perform(&mut self, action: Action) {
        let needs_saved_files = match &action {
            Action::Open(path) => !is_environment(path) && !is_motion(path),
            other => matches!(
                other,
                Action::Pick(_)
                    | Action::Close
                    | Action::Quit
                    | Action::CopyCommand
                    | Action::AddShot(_)
                    | Action::AdoptMaterial
                    | Action::Push(_)
            ),
        };
        if needs_saved_files && self.unsaved_count() > 0 {
            self.dialog = Some(Dialog::Unsaved(action));
        } else if self.can(&action) {
            self.carry_out(action).unwrap_or_else(|fault| self.tell(Err(fault)));
        }
    }

    fn carry_out(&mut self, action: Action) -> Result<()> {
        let (view, edits) = (&mut self.view, self.document.as_mut().map(|own| &mut own.edits));
        match action {
            Action::Anyway(action) => return self.carry_out(*action),
            Action::Browse(purpose) => self.errands.push(dialogs::browse(self, purpose)),
            Action::Prompt(purpose, text) => self.dialog = Some(Dialog::prompt(self, purpose, text)),
            Action::Help => self.dialog = Some(Dialog::Help),
            Action::Tell(notice) => self.tell(notice),

            Action::Open(path) if is_environment(&path) => view.shot.env = EnvironmentChoice::File(path),
            Action::Open(path) if is_motion(&path) => self.carry_out(Action::Retarget(path))?,
            Action::Open(path) => {
                let options = self.options.clone();
                self.finding =
                    Some(worker::detached(&self.window, move |outbox| _ = outbox.send(Found::at(&path, options))));
                self.opening = None;
            }
            Action::Enter(found) => {
                self.found = *found;
                self.list_assets();
                self.open(self.found.input.clone());
            }
            Action::Retarget(path) => view.play_motion(Some(path.display().to_string())),
            Action::Pick(input) => self.open(input),
            Action::Reload => {
                view.edition += 1;
                self.document.iter().for_each(Document::reload);
            }
            Action::Close => {
                (self.finding, self.opening) = (None, None);
                self.replace_document(None);
            }
            Action::Quit => {
                self.may_close = true;
                self.window.send_viewport_cmd(ViewportCommand::Close);
            }

            Action::Save(then) => match edits.map(|own| own.newer_files()).filter(|files| !files.is_empty()) {
                Some(files) => self.dialog = Some(Dialog::Newer(files, then)),
                None => self.carry_out(Action::Merge(then))?,
            },
            Action::Merge(then) => {
                let notice = edits.map(save).transpose()?;
                notice.into_iter().for_each(|own| self.tell(Ok(own)));
                self.actions.extend(then.map(|own| *own));
            }
            Action::Discard => edits.into_iter().for_each(Edits::discard),
            Action::Undo => edits.into_iter().for_each(Edits::undo),
            Action::Redo => edits.into_iter().for_each(Edits::redo),
            Action::Import(folder) => self.import(folder),
            Action::Push(port) => self.push(port),
            Action::AdoptMaterial => self.adopt_material()?,
            Action::Screenshot(_) | Action::CopyCommand | Action::AddShot(_) => {
                (view.is_playing, self.capture) = (false, Some(action))
            }

            Action::Show(profiles) => (view.shot.profile, view.compare) = (Some(profiles), Compare::Off),
            Action::Compare(compare) => {
                // The camera is fitted to one panel.
                view.shot.profile = view.shot.profile.map(|own| Profiles::One(own.list()[0]));
                view.compare = compare;
            }
            Action::LookFrom(from) => view.look_from(from),
            Action::Frame if view.row.is_some() => view.frames_row = true,
            Action::Frame => view.look_from(view.shot.view.clone()),
            Action::Hide | Action::Isolate => {
                if let Some(row) =
                    self.document.iter().flat_map(|own| &own.loaded).find_map(|own| own.rows.get(view.row?))
                {
                    if matches!(action, Action::Hide) {
                        view.toggle_hidden(&row.path)
                    } else {
                        view.toggle_isolated(&row.path)
                    }
                }
            }
            Action::ShowAll => (view.shot.hide, view.shot.only) = Default::default(),
            Action::Deselect => (view.row, self.notice, self.finding, self.opening) = Default::default(),
            Action::Play => (view.is_playing, view.may_pause) = (!view.is_playing, false),
            Action::Step(frames) => {
                let fps = view.shot.fps;
                (view.is_playing, view.shot.time) = (false, ((view.shot.time * fps).round() + frames).max(0.0) / fps);
            }
            Action::ToggleSkeleton if self.settings.gizmos.is_empty() => {
                self.settings.gizmos.extend([Gizmo::Skeleton, Gizmo::Chains])
            }
            Action::ToggleSkeleton => self.settings.gizmos.clear(),
            Action::TogglePanels => self.settings.hides_panels ^= true,
        }
        Ok(())
    }

    fn open(&mut self, input: Input) {
        let document = Document::open(&self.window, input, self.found.options.clone(), self.view.shot.blend_shapes);
        (self.finding, self.opening) = (None, Some(document));
        self.notice.take_if(|(notice, _)| notice.is_err());
    }

    fn import(&mut self, folder: PathBuf) {
        let Some(loaded) = self.loaded() else { return };
        self.errands.push(worker::detached(&self.window, move |outbox| {
            match Draft::of_model(&loaded.asset, None).and_then(|draft| draft.write(&folder).map(|()| draft)) {
                Ok(draft) => {
                    let losses = draft.diagnostics.iter().map(|own| format!("\n{}", own.message)).take(3);
                    let notice = format!(
                        "Wrote {} files to {}{}",
                        draft.files.len(),
                        folder.display(),
                        String::from_iter(losses)
                    );
                    outbox.send(Action::Tell(Ok(notice)));
                    outbox.send(Action::Open(folder))
                }
                Err(fault) => outbox.send(Action::Tell(Err(fault))),
            };
        }));
    }

    fn push(&mut self, port: Option<u16>) {
        let Some(Document { input, options, .. }) = &self.document else { return };
        let (path, open) = (PathBuf::from(input.to_string()), options.clone());
        self.errands.push(worker::detached(&self.window, move |outbox| {
            let (is_canceled, options) = (AtomicBool::new(false), PushOptions { port, ..PushOptions::default() });
            let report = |step, detail: Option<&str>| {
                let text = format!("{step}{}", detail.map(|own| format!("\n{own}")).unwrap_or_default());
                is_canceled.fetch_or(!outbox.send(Action::Tell(Ok(text))), Ordering::Relaxed);
            };
            let avatar = find_avatar(&path, &open).and_then(|input| Avatar::read(&input, Forced::default()));
            let pushed =
                avatar.and_then(|avatar| Ok((push(&avatar, &options, &is_canceled, &report)?, avatar.diagnostics)));
            outbox.send(Action::Tell(pushed.map(|(pushed, own)| {
                let notes = own
                    .faults()
                    .chain(pushed.notes.faults())
                    .chain(pushed.notes.iter().filter(|own| own.severity == Severity::Note));
                format!(
                    "Resonite: {pushed}{}",
                    String::from_iter(notes.take(6).map(|own| format!("\n{}", own.message)))
                )
            })));
        }));
    }

    fn adopt_material(&mut self) -> Result<()> {
        let (Some(document), Some(loaded)) = (&self.document, self.loaded()) else { return Ok(()) };
        let Some(material) = loaded.materials.get(self.view.material) else { return Ok(()) };
        let Some(file) =
            loaded.definition_of(material).filter(|_| document.access(&document.input.file) == Access::Own)
        else {
            return Ok(());
        };
        let adoption = adopt_material(&loaded.asset, material, file)?;
        let path = document.folder().join(&adoption.path);
        output::save_text(&adoption.text, &path)?;
        Edits::write(&document.input.file, &adoption.edits).inspect_err(|_| _ = output::remove(&path))?;
        self.tell(Ok(format!("Wrote {}, and put it on {}", adoption.path, document.input.file.name())));
        Ok(())
    }
}

fn is_environment(path: &Path) -> bool {
    has_extension(path, Purpose::Environment.extensions())
}

fn is_motion(path: &Path) -> bool {
    has_extension(path, &["vrma"])
}

/// Gives what to tell the user.
fn save(edits: &mut Edits) -> Result<String> {
    let own_key = |path: &[Step]| match path {
        [_, step, ..] if let Some(component) = step.item() => component["$type"].as_str().map(str::to_owned),
        _ => {
            let keys = path.iter().filter_map(|step| if let Step::Key(key) = step { Some(key.as_str()) } else { None });
            Some(Vec::from_iter(keys).join(".")).filter(|key| describe_material_key(key).is_own)
        }
    };
    let by_file = edits.by_file();
    let own_keys =
        std::collections::BTreeSet::from_iter(by_file.values().flatten().filter_map(|edit| own_key(&edit.path)));
    let files = Vec::from_iter(edits.files().iter().map(|own| file_name(own.path()).to_owned())).join(", ");
    edits.save().map_err(|error| error.about("not saved"))?;
    Ok(match Vec::from_iter(own_keys).join(", ") {
        keys if keys.is_empty() => format!("Saved {files}"),
        keys => format!("Saved {files}\n◆ palletview's own, which DigitalHeaven may ignore or refuse: {keys}"),
    })
}
