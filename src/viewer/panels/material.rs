//! The material panel: each value with the file that set it, and the textures.

use eframe::egui::{self, Color32, Rect, RichText, Sense, Ui, pos2, vec2};
use serde_json::{Value, json};

use super::fields::{self, Control, Field};
use super::{offer_import, unity};
use crate::author::number;
use crate::color::{hex, parse_hex};
use crate::diagnostic::Place;
use crate::pallet::describe_material_key;
use crate::scene::Material;
use crate::source::{Edit, File, Step};
use crate::viewer::actions::Action;
use crate::viewer::document::{Access, Edits, Loaded};
use crate::viewer::gallery::{Gallery, Subject, TILES};
use crate::viewer::widgets::{self, LABEL_WIDTH, choice, file_name, hint, row, section};
use crate::viewer::{App, theme};

/// From this width on, the Unity table stands beside the values.
const TWO_COLUMNS: f32 = 590.0;

pub fn show(app: &mut App, loaded: &Loaded, ui: &mut Ui) {
    if !loaded.variants.is_empty() {
        let named = loaded.variants.iter().map(|name| (Some(name.clone()), name.as_str()));
        row(ui, "Variant", "Which of the model's sets of materials is drawn", |ui| {
            if choice(ui, "Variant", &mut app.view.shot.variant, [(None, "Default")].into_iter().chain(named)) {
                app.view.choose_material(loaded, app.view.material);
            }
        });
    }
    ui.spacing_mut().combo_width = ui.available_width();
    choice(
        ui,
        "Chosen material",
        &mut app.view.material,
        loaded.materials.iter().map(|own| own.name.as_str()).enumerate(),
    );
    let (Some(material), Some(document)) = (loaded.materials.get(app.view.material), &app.document) else {
        return hint(ui, "This has no materials.");
    };
    let file = loaded.definition_of(material);
    let (access, is_asset_own) =
        (file.map(|own| document.access(own)), document.access(&document.input.file) == Access::Own);
    if let Some(name) = &material.file {
        let path = loaded.file(name).filter(|_| access != Some(Access::Dependency)).map_or(name.as_str(), File::path);
        ui.add(egui::Label::new(RichText::new(path).weak()).truncate()).on_hover_text(name);
    }
    match access {
        Some(Access::Own) => {}
        Some(Access::Preview) => hint(ui, "Edits show, but a zip or the demo cannot be saved to."),
        Some(Access::Dependency) => {
            hint(ui, "This is a dependency's, so it is never changed from here.");
            let button = ui.add_enabled(is_asset_own, egui::Button::new("Override in this pallet"));
            let meaning = "Writes a material that inherits this one, and a patch that puts it on the open asset";
            app.actions.extend(button.on_hover_text(meaning).clicked().then_some(Action::AdoptMaterial));
        }
        None if document.input.home.is_none() => offer_import(app, ui),
        None => hint(
            ui,
            "This one is part of a model. To edit it, put a .dh-mat in its place with a dh.set-material patch.",
        ),
    }

    let file = file.filter(|_| access != Some(Access::Dependency));
    let own = |app: &mut App, ui: &mut Ui| {
        let Some(document) = &mut app.document else { return };
        section(ui, "Values", "", true, |ui| {
            fields::of(material)
                .into_iter()
                .for_each(|field| edit_field(ui, &mut document.edits, file, material, field));
        });
        if let count @ 1.. = material.maps().count() {
            section(ui, "Textures", count.to_string(), true, |ui| textures(ui, &mut app.gallery, material));
        }
    };
    if ui.available_width() >= TWO_COLUMNS {
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.columns_const(|[left, right]| {
            own(app, left);
            unity::losses(app, loaded, material, right);
            unity::table(app, material, right);
        });
    } else {
        unity::losses(app, loaded, material, ui);
        own(app, ui);
        unity::table(app, material, ui);
    }
}

/// With no `file` it only shows.
fn edit_field(ui: &mut Ui, edits: &mut Edits, file: Option<&File>, material: &Material, field: Field) {
    let description = describe_material_key(field.key);
    // MToon's own spelling of a key is kept where a file has it.
    let key = Some(format!("{}Factor", field.key))
        .filter(|own| material.origins.contains_key(own))
        .unwrap_or_else(|| field.key.to_owned());
    let path = Step::keys(&key);
    let pending = file.and_then(|file| edits.get(file, &path)).map(|own| own.value.clone());
    let (label, own) = match description.is_own && material.file.as_ref().is_some_and(|own| own.ends_with(".dh-mat")) {
        true => (format!("{} ◆", field.title), "\n◆ palletview's own key, which DigitalHeaven may ignore or refuse"),
        false => (field.title.to_owned(), ""),
    };
    let label = RichText::new(label).color(if pending.is_some() { theme::ACCENT } else { theme::TEXT });
    let changed = row(ui, label, format!("{key}\n{}{own}", description.text).trim(), |ui| {
        if file.is_none() {
            ui.disable();
        }
        control(ui, field.title, field.control, {
            // Until the edit has been read back, it is ahead of the material.
            let is_alike = |own: &&Value| std::mem::discriminant(*own) == std::mem::discriminant(&field.value);
            pending.iter().flatten().find(is_alike).unwrap_or(&field.value)
        })
    });
    if let Some((file, value)) = file.zip(changed) {
        edits.set(file, Edit { path: path.clone(), value: Some(value) });
    }
    match (file.filter(|_| pending.is_some()), material.origins.get(&key)) {
        (Some(file), _) => under_control(ui, |ui| {
            ui.label(RichText::new("not saved").small().color(theme::ACCENT));
            if ui
                .link(RichText::new("revert").small().underline())
                .accessible_name(format!("Revert {}", field.title))
                .clicked()
            {
                edits.revert(file, &path);
            }
        }),
        (None, Some(place)) => under_control(ui, |ui| origin(ui, material, place)),
        (None, None) => {}
    }
}

fn under_control(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(-4.0);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        ui.horizontal(|ui| {
            ui.add_space(LABEL_WIDTH + ui.spacing().item_spacing.x);
            contents(ui);
        })
    });
}

/// Another file than the material's own shows its folders too, since it may have the same name.
pub fn origin(ui: &mut Ui, material: &Material, place: &Place) {
    const MOST_LETTERS: usize = 32;
    let path = &place.file.name;
    let text = format!("{}:{}", if material.file.as_ref() == Some(path) { file_name(path) } else { path }, place.line);
    let text =
        text.char_indices().nth_back(MOST_LETTERS).map_or_else(|| text.clone(), |(at, _)| format!("…{}", &text[at..]));
    let text = RichText::new(text).small().weak();
    ui.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false)).on_hover_text(&place.file.name);
}

/// The new value, if the user has changed it.
fn control(ui: &mut Ui, name: &str, control: Control, value: &Value) -> Option<Value> {
    let float = |value: &Value| value.as_f64().unwrap_or_default() as f32;
    match control {
        Control::Number(range, most) => {
            let (mut own, limits) = (float(value), *range.start()..=most);
            widgets::slider_within(ui, name, &mut own, range, limits).then(|| number(own))
        }
        Control::Color { has_alpha } => {
            let mut own = value.as_str().and_then(parse_hex).unwrap_or_default();
            widgets::color(ui, name, &mut own, has_alpha).then(|| hex(own).into())
        }
        Control::Switch => {
            let mut own = *value == true;
            ui.add(egui::Checkbox::without_text(&mut own)).accessible_name(name).changed().then_some(own.into())
        }
        Control::Choice(names) => {
            let mut own = value.as_str().unwrap_or_default();
            choice(ui, name, &mut own, names.iter().map(|&name| (name, name))).then(|| own.into())
        }
        Control::Pair => {
            let before = [0, 1].map(|index| float(&value[index]));
            let mut both = before;
            for (own, axis) in both.iter_mut().zip(["first", "second"]) {
                widgets::number(
                    ui,
                    &format!("{name}, {axis}"),
                    egui::DragValue::new(own).speed(0.01).range(-1e6..=1e6),
                );
            }
            (both != before).then(|| json!(both.map(number)))
        }
    }
}

fn textures(ui: &mut Ui, gallery: &mut Gallery, material: &Material) {
    const GAP: f32 = 4.0;
    let count = TILES.len() as f32;
    let side = ((ui.available_width() - GAP * (count - 1.0)) / count).min(110.0);
    for (key, map) in material.maps() {
        let is_near = ui.is_rect_visible(Rect::from_min_size(ui.cursor().min, vec2(side, side + 40.0)));
        let preview = is_near.then(|| gallery.get(Subject::Texture(map.lanes.clone()))).flatten();
        let texture = preview.and_then(|own| own.texture.as_ref());
        let size = preview.map(|own| {
            if texture.is_some() { format!("{} × {}", own.size[0], own.size[1]) } else { "cannot be read".to_owned() }
        });
        egui::Sides::new().show(ui, |ui| ui.label(key), |ui| ui.weak(size.unwrap_or_default()));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            for (index, channel) in TILES.into_iter().enumerate() {
                let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
                ui.painter().rect_filled(rect, 3.0, theme::WELL);
                let Some(texture) = texture else { continue };
                let part = Rect::from_min_max(pos2(index as f32 / count, 0.0), pos2((index + 1) as f32 / count, 1.0));
                let tile = |side: f32| {
                    egui::Image::new((texture.id(), vec2(side, side)))
                        .uv(part.shrink2(vec2(0.001, 0.0)))
                        .corner_radius(3)
                };
                tile(side).paint_at(ui, rect);
                let letters =
                    ui.painter().layout_no_wrap(channel.to_owned(), egui::FontId::proportional(10.0), Color32::WHITE);
                ui.painter().rect_filled(
                    Rect::from_min_size(rect.min, letters.size() + vec2(6.0, 2.0)),
                    3.0,
                    Color32::from_black_alpha(170),
                );
                ui.painter().galley(rect.min + vec2(3.0, 1.0), letters, Color32::WHITE);
                response.on_hover_ui(|ui| _ = ui.add(tile(256.0).alt_text(channel)));
            }
        });
        ui.horizontal(|ui| {
            let source = egui::Label::new(RichText::new(map.to_string()).small().weak()).truncate();
            let keys = [format!("textures.{key}"), "textures.metallicRoughness".to_owned()];
            let place = keys
                .iter()
                .take(if matches!(key, "metallic" | "roughness") { 2 } else { 1 })
                .find_map(|own| material.origins.get(own));
            egui::Sides::new().height(12.0).shrink_left().show(
                ui,
                |ui| ui.add(source),
                |ui| place.map(|own| origin(ui, material, own)),
            );
        });
    }
}
