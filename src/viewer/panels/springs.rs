//! Tunes spring chains, one or many at a time.

use std::ops::RangeInclusive;

use eframe::egui::{self, RichText, Ui};
use serde_json::{Value, json};

use super::offer_import;
use crate::author::number;
use crate::source::Edit;
use crate::viewer::document::{Loaded, SpringGroup};
use crate::viewer::widgets::{hint, row, slider_within};
use crate::viewer::{App, theme};

struct Setting {
    title: &'static str,
    key: &'static str,
    meaning: &'static str,
    default: f32,
    range: RangeInclusive<f32>,
    /// The most that can be typed.
    most: f32,
}

const SETTINGS: [Setting; 6] = [
    Setting {
        title: "Stiffness", key: "stiffness", meaning: "In 1/s²", default: 70.0, range: 1.0..=2000.0, most: 1e6
    },
    Setting { title: "Damping", key: "damping", meaning: "In 1/s", default: 10.0, range: 0.0..=60.0, most: 1e4 },
    Setting { title: "Gravity", key: "gravity", meaning: "In m/s²", default: 0.0, range: 0.0..=20.0, most: 1e4 },
    Setting { title: "Radius", key: "radius", meaning: "In metres", default: 0.02, range: 0.0..=0.1, most: 1e3 },
    Setting {
        title: "Limit",
        key: "maxAngle",
        meaning: "Degrees from rest",
        default: 180.0,
        range: 0.0..=180.0,
        most: 180.0,
    },
    Setting {
        title: "Immobile",
        key: "immobile",
        meaning: "How much of the body's travel it ignores",
        default: 0.0,
        range: 0.0..=1.0,
        most: 1.0,
    },
];

pub fn show(app: &mut App, loaded: &Loaded, ui: &mut Ui) {
    let view = &mut app.view;
    ui.horizontal(|ui| {
        view.drags_asset ^= ui
            .add(egui::Button::new("Drag to shake").selected(view.drags_asset))
            .on_hover_text("Dragging in the picture moves the avatar, as Ctrl+drag always does")
            .clicked();
        ui.button("Choose all").clicked().then(|| view.springs = (0..loaded.springs.len()).collect());
    });
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(3).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = egui::ScrollArea::vertical()
            .id_salt("chains")
            .max_height(116.0)
            .min_scrolled_height(116.0)
            .auto_shrink([false, true]);
        list.show_rows(ui, ui.spacing().interact_size.y, loaded.springs.len(), |ui, range| {
            for index in range {
                let button = egui::Button::selectable(
                    view.springs.contains(&index),
                    (without_ids(&loaded.springs[index].name), egui::Atom::grow()),
                )
                .truncate();
                if ui
                    .add(button.min_size(egui::vec2(ui.available_width(), 0.0)))
                    .on_hover_text("Ctrl+click adds one, and Shift+click a run")
                    .clicked()
                {
                    let (modifiers, first) =
                        (ui.input(|input| input.modifiers), view.springs.first().copied().unwrap_or(index));
                    view.springs = match (modifiers.command, modifiers.shift) {
                        (true, _) => &view.springs ^ &[index].into(),
                        (_, true) => (first.min(index)..=first.max(index)).collect(),
                        _ => [index].into(),
                    };
                }
            }
        });
    });

    let Some(document) = &mut app.document else { return };
    let chosen = Vec::from_iter(view.springs.iter().filter_map(|&own| loaded.springs.get(own)));
    let components = Vec::from_iter(chosen.iter().filter_map(|own| own.component.as_ref().ok()));
    for (group, why) in chosen.iter().filter_map(|own| Some((own, own.component.as_ref().err()?))) {
        hint(ui, format!("`{}` stays with the model: {why}", group.name));
    }
    let (edits, is_pallet) = (&mut document.edits, document.input.home.is_some());
    for setting in SETTINGS.iter().filter(|_| !components.is_empty()) {
        let paths = Vec::from_iter(components.iter().map(|(_, own)| SpringGroup::path(own, setting.key)));
        let pending =
            Vec::from_iter(components.iter().zip(&paths).map(|((file, _), path)| edits.get(file, path).cloned()));
        // Each is scaled from what it was before any edit, so that passing through 0 loses nothing.
        let first_edit = |index: usize| pending[index].as_ref().map_or(&paths[index], |own| &own.path);
        let before = Vec::from_iter(
            (0..paths.len())
                .map(|index| first_edit(index)[1].item().map_or(Value::Null, |own| own[setting.key].clone())),
        );
        let size = |written: &Value| setting.size(written).unwrap_or(setting.default);
        let mut value =
            pending[0].as_ref().map_or(size(&before[0]), |own| own.value.as_ref().map_or(setting.default, size));
        let label = RichText::new(format!("{} ◆", setting.title)).color(if pending[0].is_some() {
            theme::ACCENT
        } else {
            theme::TEXT
        });
        let meaning = format!(
            "{}\n{}. The first chosen chain's largest is shown, and all others are scaled with it.",
            setting.key, setting.meaning
        );
        let is_changed = row(ui, label, &meaning, |ui| {
            (!is_pallet).then(|| ui.disable());
            slider_within(ui, setting.title, &mut value, setting.range.clone(), 0.0..=setting.most)
        });
        for (index, path) in paths.into_iter().enumerate().filter(|_| is_changed) {
            let share = Some(size(&before[index]) / size(&before[0])).filter(|own| own.is_finite()).unwrap_or(1.0);
            let value = Some(setting.resized(&before[index], (share * value).min(setting.most)));
            edits.set(&components[index].0, Edit { path, value });
        }
    }
    if !is_pallet {
        offer_import(app, ui);
    }
}

/// Exporters put long ids around a bone's own name.
fn without_ids(name: &str) -> String {
    let is_id =
        |word: &&str| word.len() > 8 && word.bytes().all(|own| own.is_ascii_hexdigit() || b"-_.".contains(&own));
    name.split_inclusive(['-', '_', '.']).map(|word| Some(word).filter(|own| !is_id(own)).unwrap_or("…")).collect()
}

impl Setting {
    /// The largest of a written value's numbers, or of its vectors' lengths.
    fn size(&self, written: &Value) -> Option<f32> {
        match (serde_json::from_value::<[f32; 3]>(written.clone()), written) {
            (Ok(vector), _) if self.key == "gravity" => Some(glam::Vec3::from(vector).length()),
            (_, Value::Array(items)) => items.iter().filter_map(|own| self.size(own)).reduce(f32::max),
            _ => written.as_f64().map(|own| own as f32),
        }
    }

    fn resized(&self, written: &Value, size: f32) -> Value {
        fn scaled(value: &Value, factor: f64) -> Value {
            match value {
                Value::Array(items) => items.iter().map(|own| scaled(own, factor)).collect(),
                own => number(
                    format!("{:.3e}", own.as_f64().unwrap_or_default() * factor + 0.0).parse().unwrap_or_default(),
                ),
            }
        }
        match self.size(written).filter(|own| *own > 0.0) {
            Some(before) => scaled(written, f64::from(size) / f64::from(before)),
            None if self.key == "gravity" => json!([0, number(0.0 - size), 0]),
            None => number(size),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_its_proportions_and_gravity_its_direction() {
        let [stiffness, _, gravity, ..] = &SETTINGS;
        assert_eq!(stiffness.resized(&json!([80, 40, 20]), 40.0), json!([40, 20, 10]));
        assert_eq!(stiffness.resized(&Value::Null, 5.0), json!(5));
        assert_eq!(gravity.resized(&json!([3, -4, 0]), 10.0), json!([6, -8, 0]));
        assert_eq!(gravity.resized(&Value::Null, 2.0), json!([0, -2, 0]));
    }
}
