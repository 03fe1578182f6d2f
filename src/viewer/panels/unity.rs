//! A material as Unity gets it: what is lost on the way, and the properties that arrive.

use eframe::egui::{self, RichText, Ui};

use super::material::origin;
use crate::check::review_material;
use crate::diagnostic::Diagnostic;
use crate::profile::Profile;
use crate::scene::{Material, Property, Shared};
use crate::shot::Profiles;
use crate::viewer::App;
use crate::viewer::document::Loaded;
use crate::viewer::engine::Compare;
use crate::viewer::widgets::{self, file_name, hint, section};

/// The one Unity profile that is on screen, if there is just one.
fn shown_alone(app: &App) -> Option<Profile> {
    match (app.view.shot.profile, app.view.compare) {
        (Some(Profiles::One(profile)), Compare::Off) => profile.pipeline().map(|_| profile),
        _ => None,
    }
}

pub fn losses(app: &mut App, loaded: &Loaded, material: &Shared<Material>, ui: &mut Ui) {
    let pipeline = shown_alone(app).map(|own| if own.is_gamma() { Profile::Builtin } else { own }).map(Profile::title);
    app.panels.losses.take_if(|(own, _)| own != material);
    let (_, notes) =
        app.panels.losses.get_or_insert_with(|| (material.clone(), review_material(&loaded.asset.scene, material)));
    let prefix = format!("material `{}`: ", material.name);
    let plain = notes
        .iter()
        .map(|own| Diagnostic { message: own.message.trim_start_matches(&prefix).to_owned(), ..own.clone() });
    // A note that names no pipeline is about all of them.
    let is_general =
        |own: &Diagnostic| Profiles::All.list().iter().all(|profile| !own.message.contains(profile.title()));
    let notes =
        Vec::from_iter(plain.filter(|own| pipeline.is_none_or(|name| own.message.contains(name)) || is_general(own)));
    let summary = format!(
        "{} in {}",
        if notes.is_empty() { "none".to_owned() } else { notes.len().to_string() },
        pipeline.unwrap_or("Unity")
    );
    section(ui, "Losses", summary, false, |ui| {
        notes.iter().for_each(|note| widgets::diagnostic(ui, note));
        if notes.is_empty() {
            hint(ui, "All of this material arrives.");
        }
    });
}

pub fn table(app: &App, material: &Material, ui: &mut Ui) {
    let id = egui::Id::unique("table's profile");
    let mut chosen = ui.data(|data| data.get_temp(id)).unwrap_or(Profile::Urp);
    let alone = shown_alone(app);
    section(ui, "Unity properties", alone.unwrap_or(chosen).title(), true, |ui| {
        if alone.is_none() {
            ui.horizontal(|ui| {
                Profiles::All.list().iter().for_each(|&own| {
                    _ = ui
                        .selectable_value(&mut chosen, own, own.title())
                        .accessible_name(format!("{} properties", own.title()))
                })
            });
        }
        let table = alone.unwrap_or(chosen).properties_with(material, app.view.shot.water);
        ui.add(egui::Label::new(&table.shader).truncate());
        hint(
            ui,
            Vec::from_iter(
                [format!("Queue {}", table.queue).as_str()].into_iter().chain(table.keywords.iter().copied()),
            )
            .join(", "),
        );
        ui.style_mut().interaction.selectable_labels = true;
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, value) in &table.properties {
            let short = |own: f32| ((own * 1e3).round() / 1e3 + 0.0).to_string();
            let text = match value {
                Property::Number(number) => short(*number),
                Property::Vector(vector) => vector.to_array().map(short).join(" "),
                Property::Texture(texture) if texture.plain().is_some() => file_name(&texture.to_string()).to_owned(),
                Property::Texture(_) => "packed".to_owned(),
            };
            let cell = |text: &str| {
                egui::Label::new(RichText::new(text).monospace()).truncate().show_tooltip_when_elided(false)
            };
            egui::Sides::new().height(18.0).shrink_right().show(
                ui,
                |ui| ui.label(RichText::new(name).monospace().weak()),
                |ui| {
                    ui.add(cell(&text)).on_hover_text(value.to_string());
                    if let Some((_, place)) = material.unity.properties.get(name) {
                        origin(ui, material, place);
                    }
                },
            );
        }
    });
    ui.data_mut(|data| data.insert_temp(id, chosen));
}
