//! The bar under the picture: the motion and the clock.

use eframe::egui::{self, Ui};

use crate::viewer::App;
use crate::viewer::actions::Action;
use crate::viewer::dialogs::Purpose;
use crate::viewer::widgets::{Icon, choice, file_name};

/// How much the rail spans where nothing loops.
const OPEN_SPAN_S: f32 = 10.0;

#[derive(PartialEq)]
enum Motion {
    Stored,
    Named(String),
    FromFile,
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let (loaded, picture) = (app.loaded(), app.monitor.picture.as_ref());
    let (loop_s, is_moving) = picture.map_or((0.0, false), |own| (own.loop_s, own.is_moving));
    if loaded.is_none() {
        ui.disable();
    }
    ui.horizontal(|ui| {
        let (view, has_room) = (&mut app.view, ui.available_width() > 480.0);
        ui.spacing_mut().combo_width = if has_room { 132.0 } else { 70.0 };
        let mut motion = view.shot.animation.clone().map_or(Motion::Stored, Motion::Named);
        let own = loaded.iter().flat_map(|own| &own.motions);
        let foreign = view
            .shot
            .animation
            .iter()
            .filter(|name| own.clone().all(|own| own != *name))
            .map(|name| (name, file_name(name)));
        let named = own
            .clone()
            .map(|name| (name, name.as_str()))
            .chain(foreign)
            .map(|(name, title)| (Motion::Named(name.clone()), title));
        let from_file = picture.and_then(|own| own.posed.head).map(|_| (Motion::FromFile, "From a file…"));
        if choice(
            ui,
            "Motion",
            &mut motion,
            [(Motion::Stored, "Stored pose")].into_iter().chain(named).chain(from_file),
        ) {
            match motion {
                Motion::Stored => view.play_motion(None),
                Motion::Named(name) => view.play_motion(Some(name)),
                Motion::FromFile => app.actions.push(Action::Browse(Purpose::Motion)),
            }
        }

        let play = if view.is_playing {
            (Icon::Pause, "Pause", "Space", Action::Play)
        } else {
            (Icon::Play, "Play", "Space", Action::Play)
        };
        let buttons = [
            (Icon::Step(-1.0), "One frame back", "comma", Action::Step(-1.0)),
            play,
            (Icon::Step(1.0), "One frame on", "full stop", Action::Step(1.0)),
        ];
        for (icon, name, key, action) in
            buttons.into_iter().filter(|(.., action)| has_room || matches!(action, Action::Play))
        {
            app.actions.extend(icon.button(ui, name, key).clicked().then_some(action));
        }

        let span_s = if loop_s > 0.0 { loop_s } else { OPEN_SPAN_S };
        let (time_s, lap_s) = (view.shot.time, ((view.shot.time / span_s).ceil() - 1.0).max(0.0) * span_s);
        let mut within_s = time_s - lap_s;
        ui.spacing_mut().slider_width = (ui.available_width() - if has_room { 134.0 } else { 68.0 }).max(10.0);
        let rail = egui::Slider::new(&mut within_s, 0.0..=span_s)
            .show_value(false)
            .smart_aim(false)
            .clamping(egui::SliderClamping::Edits);
        if ui.add(rail.trailing_fill(is_moving)).accessible_name("Time").changed() {
            view.shot.time = within_s;
        }
        let clock = egui::DragValue::new(&mut view.shot.time).range(0.0..=3600.0).clamp_existing_to_range(false);
        ui.add_sized([62.0, 21.0], clock.speed(0.01).fixed_decimals(2).suffix(" s").update_while_editing(false))
            .accessible_name("Seconds");
        view.is_playing &= view.shot.time == time_s;
        if has_room {
            ui.spacing_mut().combo_width = 60.0;
            choice(ui, "Speed", &mut view.speed, [0.1, 0.25, 0.5, 1.0, 2.0, 4.0].map(|own| (own, format!("{own}×"))));
        }
    });
}
