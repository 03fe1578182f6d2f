//! The bar that directs whatever can move: its motion, its face and its eyes.

use eframe::egui::{self, Key};

use super::toolbar::pressed;
use super::viewport::Viewport;
use crate::animate::BuiltIn;
use crate::avatar::Skeleton;
use crate::scene::Scene;
use crate::shot::{ExpressionCue, LookAt, Shot};

pub struct ActingBar {
    motions: Vec<String>,
    expressions: Vec<String>,
    has_head: bool,
}

impl ActingBar {
    /// `None` for a scene with nothing to direct.
    pub fn new(scene: &Scene, shot: &Shot) -> Option<Self> {
        let built_in =
            Skeleton::of(scene).into_iter().flat_map(|_| BuiltIn::ALL).map(|motion| motion.name().to_owned());
        let mut motions = Vec::new();
        for name in built_in.chain(scene.clips.iter().map(|clip| clip.name.clone())).chain(shot.animation.clone()) {
            if !motions.contains(&name) {
                motions.push(name);
            }
        }
        let expressions: Vec<_> =
            scene.expressions.iter().filter(|own| !own.is_empty()).map(|own| own.name.clone()).collect();
        (!motions.is_empty() || !expressions.is_empty()).then_some(Self {
            motions,
            expressions,
            has_head: scene.rig.is_some(),
        })
    }

    pub fn show(&self, ui: &mut egui::Ui, viewport: &mut Viewport) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().button_padding = egui::vec2(8.0, 3.0);
            let button =
                egui::Button::new(if viewport.is_playing { "Pause" } else { "Play" }).min_size(egui::vec2(54.0, 0.0));
            viewport.is_playing ^= ui.add(button).on_hover_text("Space").clicked() || pressed(ui, Key::Space);
            let shot = &mut viewport.shot;
            choose(ui, "Motion", "Stored pose", &self.motions, &mut shot.animation);
            let mut expression = shot.expression.last().map(|cue| cue.name.clone());
            if choose(ui, "Expression", "Rest", &self.expressions, &mut expression) {
                shot.expression =
                    Vec::from_iter(expression.map(|name| ExpressionCue { name, start_s: None, hold_s: None }));
            }
            if self.has_head {
                ui.label("Eyes");
                for (choice, title) in
                    [(LookAt::Auto, "Alive"), (LookAt::Camera, "On the camera"), (LookAt::None, "Still")]
                {
                    ui.selectable_value(&mut shot.look_at, Some(choice), title);
                }
            }
        });
    }
}

/// A menu of `names`, unless there are none. Says whether the choice changed.
fn choose(ui: &mut egui::Ui, label: &str, none: &str, names: &[String], chosen: &mut Option<String>) -> bool {
    let before = chosen.clone();
    if !names.is_empty() {
        ui.separator();
        ui.label(label);
        egui::ComboBox::from_id_salt(label).height(420.0).selected_text(before.as_deref().unwrap_or(none)).show_ui(
            ui,
            |ui| {
                ui.selectable_value(chosen, None, none);
                names.iter().for_each(|name| _ = ui.selectable_value(chosen, Some(name.clone()), name));
            },
        );
    }
    *chosen != before
}
