//! The avatar panel: its face, its eyes, its rig, and the gizmos that show them.

use std::collections::HashSet;

use eframe::egui::{self, RichText, Ui};

use super::springs;
use crate::animate::EyeSettings;
use crate::scene::{Bone, Expression, Layer, Rig, find_expression};
use crate::shot::{ExpressionCue, EyeSetting, LookAt, ShapeWeight, Shot};
use crate::viewer::actions::Action;
use crate::viewer::dialogs::Purpose;
use crate::viewer::document::{Loaded, Target};
use crate::viewer::engine::Gizmo;
use crate::viewer::view::View;
use crate::viewer::widgets::{self, choice, hint, row, section, slider};
use crate::viewer::{App, theme};

pub fn show(app: &mut App, loaded: &Loaded, ui: &mut Ui) {
    let scene = &loaded.asset.scene;
    let is_humanoid = scene.with_objects().any(|own| own.rig.is_some());
    if !is_humanoid {
        hint(ui, "This has no humanoid rig.");
    }
    let push = Action::Prompt(Purpose::Port, None);
    if scene.rig.is_some() && ui.add_enabled(app.can(&push), egui::Button::new("Push to Resonite…")).clicked() {
        app.actions.push(push);
    }
    section(ui, "Gizmos", "", true, |ui| _ = ui.horizontal_wrapped(|ui| gizmo_switches(app, ui)));
    let (shot, mut names) = (&mut app.view.shot, HashSet::new());
    if !loaded.roles.is_empty() {
        let roles = std::collections::BTreeSet::from_iter(loaded.roles.iter().map(String::as_str).chain(["default"]));
        row(ui, "Role", "Which accessories are worn", |ui| {
            choice(ui, "Role", &mut shot.role, roles.into_iter().map(|own| (own.to_owned(), own)))
        });
    }
    let faces =
        scene.with_objects().flat_map(|own| &own.expressions).filter(|own| !own.is_empty() && names.insert(&own.name));
    let faces = Vec::from_iter(faces.cloned());
    for (title, is_mouth) in [("Expressions", false), ("Visemes", true)] {
        let own = Vec::from_iter(faces.iter().filter(|own| (own.layer() == Layer::Mouth) == is_mouth));
        if !own.is_empty() {
            section(ui, title, own.len().to_string(), true, |ui| {
                _ = ui.horizontal_wrapped(|ui| own.iter().for_each(|own| face_switch(ui, shot, &faces, own)))
            });
        }
    }
    if is_humanoid {
        let in_front = app.monitor.picture.as_ref().and_then(|own| own.posed.head).map(|head| head.view + head.forward);
        section(ui, "Gaze", "", true, |ui| gaze(ui, shot, in_front.unwrap_or(glam::Vec3::ONE)));
        section(ui, "Eye settings", "", false, |ui| eye_settings(ui, shot));
    }
    if !loaded.shapes.is_empty() {
        section(ui, "Shapes", loaded.shapes.len().to_string(), false, |ui| {
            shapes(ui, shot, loaded, &mut app.panels.shape_query)
        });
    }
    if !loaded.springs.is_empty() {
        section(ui, "Springs", loaded.springs.len().to_string(), true, |ui| springs::show(app, loaded, ui));
    }
    if let Some(rig) = &scene.rig {
        let detail = format!("{} bones{}", rig.bones.iter().count(), if rig.is_guessed() { ", guessed" } else { "" });
        section(ui, "Rig map", detail, false, |ui| rig_map(ui, &mut app.view, loaded, rig));
    }
}

pub fn gizmo_switches(app: &mut App, ui: &mut Ui) {
    for (gizmo, title) in Gizmo::ALL {
        let mut is_on = app.settings.gizmos.contains(&gizmo);
        let title = RichText::new(title).color(if is_on { gizmo.color() } else { theme::TEXT });
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if ui.checkbox(&mut is_on, title).changed() && !app.settings.gizmos.remove(&gizmo) {
            app.settings.gizmos.insert(gizmo);
        }
    }
}

/// It takes the place of any other on its layer.
fn face_switch(ui: &mut Ui, shot: &mut Shot, all: &[Expression], face: &Expression) {
    let cued = |cue: &ExpressionCue| find_expression(all, &cue.name).map(|own| &all[own]);
    let is_on = shot.expression.iter().filter_map(cued).any(|own| own.name == face.name);
    if ui.add(egui::Button::new(&face.name).selected(is_on).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
        shot.expression.retain(|cue| cued(cue).is_some_and(|own| own.layer() != face.layer()));
        shot.expression.extend((!is_on).then(|| ExpressionCue {
            name: face.name.clone(),
            start_s: None,
            hold_s: None,
        }));
    }
}

fn gaze(ui: &mut Ui, shot: &mut Shot, in_front: glam::Vec3) {
    let point = if let Some(LookAt::Point(own)) = shot.look_at { own } else { in_front };
    let targets = [
        (LookAt::Auto, "Wander and blink"),
        (LookAt::Camera, "The camera"),
        (LookAt::Point(point), "A point"),
        (LookAt::None, "Nothing"),
    ];
    row(ui, "Look at", "", |ui| {
        choice(ui, "Look at", &mut shot.look_at, targets.map(|(own, title)| (Some(own), title)))
    });
    if let Some(LookAt::Point(point)) = &mut shot.look_at {
        row(ui, "Point", "In metres, with +Y up", |ui| {
            for (own, axis) in point.as_mut().iter_mut().zip(["Point X", "Point Y", "Point Z"]) {
                widgets::number(ui, axis, egui::DragValue::new(own).speed(0.01).range(-1e6..=1e6));
            }
        });
    }
    row(ui, "Event", "What a game tells the eyes", |ui| {
        ui.add(egui::Button::new("Die").selected(shot.dead)).clicked().then(|| shot.dead = true);
        ui.add_enabled(shot.dead, egui::Button::new("Respawn")).clicked().then(|| shot.dead = false);
    });
    row(ui, "Seed", "Seeds every random choice", |ui| {
        widgets::number(ui, "Seed", egui::DragValue::new(&mut shot.seed))
    });
}

fn eye_settings(ui: &mut Ui, shot: &mut Shot) {
    for field in EyeSettings::FIELDS {
        let given = shot.eye_setting.iter().rfind(|own| own.name == field.name).map(|own| own.value);
        let mut value = given.unwrap_or(*(field.value)(&mut EyeSettings::default()));
        let label = RichText::new(field.name).color(if given.is_some() { theme::ACCENT } else { theme::TEXT });
        if row(ui, label, field.description, |ui| slider(ui, field.name, &mut value, field.range.clone())) {
            shot.eye_setting.retain(|own| own.name != field.name);
            shot.eye_setting.push(EyeSetting { name: field.name.to_owned(), value });
        }
    }
    ui.add_enabled(!shot.eye_setting.is_empty(), egui::Button::new("Reset the eyes"))
        .clicked()
        .then(|| shot.eye_setting.clear());
}

fn shapes(ui: &mut Ui, shot: &mut Shot, loaded: &Loaded, query: &mut String) {
    let matches = widgets::search(ui, "Search shapes", query);
    ui.add_enabled(!shot.shape.is_empty(), egui::Button::new("Reset the shapes")).clicked().then(|| shot.shape.clear());
    for (name, stored) in loaded.shapes.iter().filter(|(name, _)| matches(name)) {
        let held = shot.shape.iter().rfind(|own| own.name == *name).map(|own| own.weight);
        let mut weight = held.unwrap_or(*stored);
        // Exporters put the mesh's name before each shape's.
        let label =
            RichText::new(name.rsplit_once('.').filter(|(_, end)| end.len() > 3).map_or(name.as_str(), |(_, end)| end));
        if row(ui, label.color(if held.is_some() { theme::ACCENT } else { theme::TEXT }), name, |ui| {
            slider(ui, name, &mut weight, 0.0..=1.0)
        }) {
            shot.shape.retain(|own| own.name != *name);
            shot.shape.extend((weight != *stored).then(|| ShapeWeight { name: name.clone(), weight }));
        }
    }
}

fn rig_map(ui: &mut Ui, view: &mut View, loaded: &Loaded, rig: &Rig) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let standard = Bone::ALL
        .into_iter()
        .filter(|&own| own.is_required() || rig.bones[own].is_some())
        .map(|own| (own.name(), rig.bones[own]));
    for (bone, node) in standard.chain(rig.custom_bones.iter().map(|(name, node)| (name.as_str(), Some(*node)))) {
        egui::Sides::new().shrink_right().truncate().show(
            ui,
            |ui| ui.weak(bone),
            |ui| {
                let Some(node) = node else {
                    ui.colored_label(theme::color_of(crate::diagnostic::Severity::Warning), "missing");
                    return;
                };
                let is_selected = view.row.is_some_and(|own| loaded.rows[own].target == Target::Node(node));
                if ui.selectable_label(is_selected, &loaded.asset.scene.nodes[node].name).clicked() {
                    view.select(loaded, loaded.rows.iter().position(|own| own.target == Target::Node(node)));
                }
            },
        );
    }
}
