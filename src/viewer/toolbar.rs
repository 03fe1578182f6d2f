//! The bar along the top: the profile switch and the commonest shot options.

use clap::ValueEnum;
use eframe::egui::{self, Key};

use crate::profile::Profile;
use crate::shot::{Profiles, Shot, ToneMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    ResetView,
}

pub fn show(ui: &mut egui::Ui, shot: &mut Shot) -> Option<Request> {
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
        let choices = Profile::ALL.into_iter().map(|profile| (Profiles::One(profile), profile.title()));
        let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6];
        for ((choice, title), key) in choices.chain([(Profiles::All, "Side by side")]).zip(keys) {
            ui.selectable_value(&mut shot.profile, Some(choice), title).on_hover_text(format!("Key {}", key.name()));
            if pressed(ui, key) {
                shot.profile = Some(choice);
            }
        }
        ui.separator();
        ui.label("Tone map");
        egui::ComboBox::from_id_salt("tone map").selected_text(name_of(shot.tonemap)).show_ui(ui, |ui| {
            for &tone_map in ToneMap::value_variants() {
                ui.selectable_value(&mut shot.tonemap, tone_map, name_of(tone_map));
            }
        });
        ui.label("Exposure");
        ui.add(
            egui::DragValue::new(&mut shot.exposure).speed(0.02).range(-64.0..=64.0).max_decimals(2).suffix(" stops"),
        );
        ui.checkbox(&mut shot.ground, "Ground");
        ui.separator();
        ui.button("Reset view").on_hover_text("Key F").clicked() || pressed(ui, Key::F)
    });
    row.inner.then_some(Request::ResetView)
}

/// A key that is being typed into a field is no shortcut.
pub fn pressed(ui: &egui::Ui, key: Key) -> bool {
    !ui.egui_wants_keyboard_input() && ui.input(|input| input.key_pressed(key))
}

fn name_of(tone_map: ToneMap) -> String {
    tone_map.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
