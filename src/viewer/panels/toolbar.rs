//! The bar along the top: menus, the profile switch, and the state of the edits.

use std::path::Path;

use eframe::egui::{self, Align, Layout, Ui};

use super::avatar::gizmo_switches;
use crate::shot::{DebugView, View};
use crate::stage::cameras;
use crate::viewer::App;
use crate::viewer::actions::{self, Action, Command};
use crate::viewer::engine::Compare;
use crate::viewer::widgets::{choice, counted, hint, spelled};

pub fn show(app: &mut App, ui: &mut Ui) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        menus(app, ui);
        ui.add_space(14.0);
        for Command { title, keys, action } in actions::looks() {
            let is_shown = match (&action, app.view.compare) {
                (Action::Show(profiles), Compare::Off) => app.view.shot.profile == Some(*profiles),
                (Action::Compare(own), shown) => std::mem::discriminant(own) == std::mem::discriminant(&shown),
                _ => false,
            };
            if matches!(action, Action::Show(crate::shot::Profiles::All)) {
                ui.add_space(14.0);
            }
            let button = ui.add(egui::Button::new(title).selected(is_shown));
            let key = keys.map(|own| ui.ctx().format_shortcut(&own)).unwrap_or_default();
            app.actions.extend((button.on_hover_text(format!("Key {key}")).clicked() && !is_shown).then_some(action));
        }
        ui.add_space(14.0);
        if ui.available_size_before_wrap().x < 370.0 {
            ui.end_row();
        }
        ui.spacing_mut().combo_width = 124.0;
        camera_menu(app, ui);
        let debug_views = spelled::<DebugView>().map(|(own, name)| (Some(own), name));
        choice(
            ui,
            "Debug view",
            &mut app.view.shot.debug,
            [(None, "Shaded".to_owned())].into_iter().chain(debug_views),
        );
        if let count @ 1.. = app.unsaved_count() {
            ui.allocate_ui_with_layout(ui.available_size_before_wrap(), Layout::right_to_left(Align::Center), |ui| {
                let button =
                    egui::Button::new(format!("Save {}", counted(count, "edit"))).fill(ui.visuals().selection.bg_fill);
                app.actions.extend(ui.add(button).clicked().then_some(Action::Save(None)));
            });
        }
    });
}

fn menus(app: &mut App, ui: &mut Ui) {
    let menu = |ui: &mut Ui, title: &str, contents: &mut dyn FnMut(&mut Ui)| {
        egui::containers::menu::MenuButton::from_button(egui::Button::new(title).frame_when_inactive(false)).ui(
            ui,
            |ui| {
                ui.set_min_width(250.0);
                contents(ui);
            },
        );
    };
    menu(ui, "File", &mut |ui| {
        let [opening, saving, capturing, leaving] = actions::file();
        items(app, ui, opening);
        ui.menu_button("Open recent", |ui| recent(app, ui));
        for group in [saving, capturing, leaving] {
            ui.separator();
            items(app, ui, group);
        }
    });
    menu(ui, "Edit", &mut |ui| items(app, ui, actions::edit()));
    menu(ui, "View", &mut |ui| {
        items(app, ui, actions::scene());
        ui.separator();
        let stay_open =
            egui::containers::menu::MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        egui::containers::menu::SubMenuButton::new("Gizmos").config(stay_open).ui(ui, |ui| gizmo_switches(app, ui));
    });
    app.actions.extend(ui.add(egui::Button::new("Help").frame_when_inactive(false)).clicked().then_some(Action::Help));
}

fn items(app: &mut App, ui: &mut Ui, commands: Vec<Command>) {
    for Command { title, keys, action } in commands {
        let button =
            egui::Button::new(title).shortcut_text(keys.map(|own| ui.ctx().format_shortcut(&own)).unwrap_or_default());
        if ui.add_enabled(app.can(&action), button).clicked() {
            app.actions.push(action);
        }
    }
}

pub fn recent(app: &mut App, ui: &mut Ui) {
    if app.settings.recent.is_empty() {
        hint(ui, "Nothing has been opened yet.");
    }
    for input in &app.settings.recent {
        let name = |path: Option<&Path>| {
            path.and_then(Path::file_name).map(|own| own.display().to_string()).unwrap_or_default()
        };
        let path = Path::new(input);
        let button = egui::Button::new(name(Some(path)))
            .shortcut_text(name(path.parent()))
            .frame_when_inactive(false)
            .truncate();
        app.actions.extend(
            ui.add(button.min_size(egui::vec2(300.0, 0.0)))
                .on_hover_text(input)
                .clicked()
                .then(|| Action::Open(path.into())),
        );
    }
}

fn camera_menu(app: &mut App, ui: &mut Ui) {
    let usable = actions::cameras().into_iter().filter(|own| app.can(&own.action));
    let standard = usable.filter_map(|own| {
        if let Action::LookFrom(view) = own.action { Some((Some(view), own.title.to_owned())) } else { None }
    });
    let loaded = app.loaded();
    let placed = loaded
        .iter()
        .flat_map(|own| cameras(&own.asset.scene))
        .map(|(name, ..)| (Some(View::Camera(name.to_owned())), name.to_owned()));
    let mut view = Some(app.view.shot.view.clone()).filter(|_| app.view.shot.eye.is_none());
    let free = view.is_none().then(|| (None, "Free camera".to_owned()));
    if choice(ui, "Camera", &mut view, free.into_iter().chain(standard).chain(placed)) {
        app.actions.extend(view.map(Action::LookFrom));
    }
}
