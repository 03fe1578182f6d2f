//! The window's state, and one frame of it.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Instant;

use eframe::egui::{self, ViewportCommand};
use image::RgbaImage;

use super::actions::{self, Action};
use super::catalog::{Found, Group};
use super::dialogs::{self, Dialog};
use super::document::{Document, Loaded};
use super::gallery::Gallery;
use super::monitor::Monitor;
use super::steering::Steering;
use super::view::View;
use super::{Launch, Settings, capture, panels, theme, viewport, worker};
use crate::diagnostic::{Diagnostic, Result};
use crate::render::Gpu;
use crate::stage::OpenOptions;

/// A scene that moves by itself starts paused if a frame takes longer than this.
const SLOWEST_PLAY_MS: f32 = 500.0;

pub struct App {
    pub(super) window: egui::Context,
    pub(super) settings: Settings,
    /// As the command line gave them.
    pub(super) options: OpenOptions,
    pub(super) adapter: String,
    /// What was last opened by its path, and the assets around it.
    pub(super) found: Found,
    pub(super) catalog: Vec<Group>,
    listing: Option<Receiver<Vec<Group>>>,
    /// The search for what a path holds.
    pub(super) finding: Option<Receiver<Result<Found>>>,
    /// It replaces `document` once it has been read.
    pub(super) opening: Option<Document>,
    pub(super) document: Option<Document>,
    pub(super) view: View,
    pub(super) steering: Steering,
    pub(super) monitor: Monitor,
    pub(super) gallery: Gallery,
    pub(super) panels: panels::State,
    pub(super) dialog: Option<Dialog>,
    pub(super) notice: Option<(Result<String>, Instant)>,
    pub(super) actions: Vec<Action>,
    /// Dialogs and imports, which end in actions.
    pub(super) errands: Vec<Receiver<Action>>,
    /// What waits for a still, whole picture.
    pub(super) capture: Option<Action>,
    pub(super) may_close: bool,
    title: String,
    report: fn(&Diagnostic),
    reported: HashSet<Diagnostic>,
}

impl App {
    pub fn new(
        window: &egui::Context,
        gpu: Gpu,
        Launch { found, options, shot, report }: Launch,
        settings: Settings,
    ) -> Self {
        theme::apply(window);
        let mut app = Self {
            window: window.clone(),
            settings,
            options,
            adapter: gpu.name(),
            document: Some(Document::open(window, found.input.clone(), found.options.clone(), shot.blend_shapes)),
            found,
            catalog: Vec::new(),
            listing: None,
            finding: None,
            opening: None,
            view: View::new(shot),
            steering: Steering::default(),
            monitor: Monitor::new(window, gpu.clone()),
            gallery: Gallery::new(window, gpu),
            panels: panels::State::default(),
            dialog: None,
            notice: None,
            actions: Vec::new(),
            errands: Vec::new(),
            capture: None,
            may_close: false,
            title: String::new(),
            report,
            reported: HashSet::new(),
        };
        app.settings.remember(capture::from_anywhere(&app.found.input));
        app.list_assets();
        app
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        self.hear_news();
        if self.dialog.is_none() {
            self.actions.extend(actions::pressed(&self.window));
            self.actions.extend(
                ui.input(|input| input.raw.dropped_files.first().map(|own| Action::Open(own.path().to_owned()))),
            );
        }
        // One drag, or one visit to a field, is one step to undo.
        let (is_new, is_held) =
            ui.input(|input| (input.pointer.any_pressed(), input.pointer.any_down() || input.pointer.any_released()));
        if is_new || !is_held && !self.window.text_edit_focused() {
            self.document.iter_mut().for_each(|own| own.edits.end_gesture());
        }
        panels::show(self, ui);
        egui::CentralPanel::no_frame().show(ui, |ui| viewport::show(self, ui));
        dialogs::show(self);
        for action in std::mem::take(&mut self.actions) {
            self.perform(action);
            self.window.request_repaint();
        }
        self.ask_for_picture();
    }

    /// Whether all that was asked for has been read, drawn and done.
    pub fn is_settled(&self) -> bool {
        let is_busy = self.is_opening() || self.listing.is_some() || !self.errands.is_empty() || self.capture.is_some();
        !is_busy && self.actions.is_empty() && self.is_drawn() && self.gallery.is_idle()
    }

    /// What is on screen, without its outline and gizmos.
    pub fn picture(&self) -> Option<RgbaImage> {
        self.monitor.picture.as_ref().map(|own| capture::flattened(own, self.view.wipe))
    }

    pub(super) fn is_opening(&self) -> bool {
        self.finding.is_some() || self.opening.is_some()
    }

    pub(super) fn loaded(&self) -> Option<Arc<Loaded>> {
        self.document.as_ref()?.loaded.clone()
    }

    pub(super) fn unsaved_count(&self) -> usize {
        self.document.as_ref().map_or(0, |own| own.edits.count())
    }

    pub(super) fn tell(&mut self, notice: Result<String>) {
        self.notice = Some((notice, Instant::now()));
    }

    pub(super) fn list_assets(&mut self) {
        let Found { path, options, .. } = self.found.clone();
        // Found again, since a pallet remembers its folders' listings.
        let list = move || Found::at(&path, options).map(|own| own.neighbours());
        self.listing = Some(worker::detached(&self.window, move |outbox| _ = list().map(|groups| outbox.send(groups))));
    }

    pub(super) fn replace_document(&mut self, document: Option<Document>) {
        document.iter().for_each(|own| self.settings.remember(capture::from_anywhere(&own.input)));
        (self.document, self.capture) = (document, None);
        self.view.start_over();
        self.monitor.clear();
        self.panels.forget_asset();
        self.reported.clear();
    }

    fn is_drawn(&self) -> bool {
        self.document.as_ref().is_none_or(Document::is_current) && self.monitor.is_settled()
    }

    fn hear_news(&mut self) {
        self.errands.retain(|errand| {
            let end =
                std::iter::repeat_with(|| errand.try_recv().map(|own| self.actions.push(own))).find_map(Result::err);
            end == Some(TryRecvError::Empty)
        });
        self.catalog = answer(&mut self.listing).unwrap_or(std::mem::take(&mut self.catalog));
        match answer(&mut self.finding) {
            Some(Ok(found)) => self.actions.push(Action::Enter(Box::new(found))),
            Some(Err(fault)) => self.tell(Err(fault)),
            None => {}
        }
        self.opening.iter_mut().for_each(|own| _ = own.update(Vec::new()));
        if let Some(document) = self.opening.take_if(|own| own.has_been_read()) {
            self.replace_document(Some(document));
        }
        self.update_document();
        if self.monitor.receive(&self.window) {
            self.follow_picture();
        }
    }

    fn update_document(&mut self) {
        let (before, companions) = (self.loaded(), self.view.companions());
        let Some(document) = &mut self.document else { return };
        let changed = document.update(companions.clone());
        match (before, &document.loaded) {
            (None, Some(first)) => self.view.choose_material(first, 0),
            (Some(old), Some(new)) if !Arc::ptr_eq(&old, new) => self.view.follow(&old, new),
            _ => {}
        }
        self.view.edition += u64::from(companions.iter().any(|own| changed.iter().any(|path| own.starts_with(path))));
        let of_picture =
            self.monitor.picture.iter().flat_map(|own| own.diagnostics.faults()).chain(&self.monitor.fault);
        for fault in document.faults.iter().chain(of_picture).filter(|_| document.edits.count() == 0) {
            if !self.reported.contains(fault) {
                (self.report)(fault);
                self.reported.insert(fault.clone());
            }
        }
        if !changed.is_empty() {
            self.gallery.forget(&changed);
            self.list_assets();
        }
    }

    fn follow_picture(&mut self) {
        let Some(picture) =
            self.monitor.picture.as_ref().filter(|own| self.view.is_playing && own.request.speed.is_some())
        else {
            return;
        };
        if picture.shot.animation == self.view.shot.animation {
            self.view.shot.time = picture.shot.time;
        }
        // It is judged once, before thumbnails take their share of the machine.
        if picture.full_ms > 0.0
            && std::mem::take(&mut self.view.may_pause)
            && picture.is_moving
            && picture.full_ms > SLOWEST_PLAY_MS
        {
            self.view.is_playing = false;
            self.tell(Ok("Paused, since this scene is slow to draw here. Space plays it.".to_owned()));
        }
    }

    fn ask_for_picture(&mut self) {
        self.update_document();
        let is_steering = self.steering.is_active(&self.window);
        if let Some(loaded) = self.loaded() {
            self.monitor.ask(self.view.request(&loaded, &self.settings, is_steering));
        }
        let is_drawn = self.is_drawn();
        if let Some(action) = self.capture.take_if(|_| is_drawn) {
            let outcome = capture::take(self, &action);
            self.tell(outcome);
            self.window.request_repaint();
        }
        let is_being_timed = self.view.may_pause
            && self.view.is_playing
            && self.monitor.picture.as_ref().is_some_and(|own| own.is_moving && own.shot.time < 0.5);
        let has_time = !is_steering && !self.is_opening() && is_drawn && !is_being_timed;
        self.gallery.update(&self.window, &self.found.options, has_time);

        let unsaved = if self.unsaved_count() > 0 { "*" } else { "" };
        let name =
            self.document.as_ref().map(|own| format!("{}{unsaved} - ", own.input.file.stem())).unwrap_or_default();
        if self.title != name {
            self.window.send_viewport_cmd(ViewportCommand::Title(format!("{name}palletview")));
            self.title = name;
        }
    }
}

impl eframe::App for App {
    /// This runs even while the window is minimised.
    fn logic(&mut self, window: &egui::Context, _: &mut eframe::Frame) {
        if window.input(|input| input.viewport().close_requested()) && !self.may_close && self.unsaved_count() > 0 {
            self.dialog = Some(Dialog::Unsaved(Action::Quit));
            window.send_viewport_cmd(ViewportCommand::CancelClose);
            window.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.settings.save(storage);
    }
}

/// A thread's one answer, once it has come.
fn answer<T>(waiting: &mut Option<Receiver<T>>) -> Option<T> {
    let answer = waiting.as_ref()?.try_recv();
    waiting.take_if(|_| !matches!(answer, Err(TryRecvError::Empty)));
    answer.ok()
}
