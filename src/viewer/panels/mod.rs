//! The bars and the side panels around the picture.

mod assets;
mod avatar;
mod fields;
mod help;
mod light;
mod material;
mod problems;
mod springs;
mod stats;
mod timeline;
mod toolbar;
mod tree;
mod unity;

use eframe::egui::{self, Margin, Panel, RichText, Ui};

pub use self::help::help;
pub use self::toolbar::recent;
use super::actions::Action;
use super::dialogs::Purpose;
use super::settings::{LeftTab, RightTab};
use super::widgets::hint;
use super::{App, theme};
use crate::diagnostic::{Diagnostic, Severity};
use crate::scene::{Material, Shared};

#[derive(Default)]
pub struct State {
    assets: assets::State,
    tree: tree::State,
    shape_query: String,
    /// What the Unity pipelines lose of a material.
    losses: Option<(Shared<Material>, Vec<Diagnostic>)>,
}

impl State {
    pub fn forget_asset(&mut self) {
        *self = Self { assets: std::mem::take(&mut self.assets), ..Self::default() };
    }
}

pub fn show(app: &mut App, ui: &mut Ui) {
    // The window is cleared to their colour. Without a GPU, filling them again would be much of each repaint.
    let frame = egui::Frame::NONE.inner_margin(Margin::symmetric(8, 6));
    Panel::top("toolbar").frame(frame).show(ui, |ui| toolbar::show(app, ui));
    if !app.settings.hides_panels {
        let width = ui.available_width();
        Panel::left("browser")
            .frame(frame)
            .default_size(232.0)
            .size_range(170.0..=(0.28 * width).max(170.0))
            .show(ui, |ui| confined(ui, |ui| left(app, ui)));
        Panel::right("inspector")
            .frame(frame)
            .default_size(344.0)
            .size_range(320.0..=(0.5 * width).max(320.0))
            .show(ui, |ui| confined(ui, |ui| right(app, ui)));
    }
    Panel::bottom("timeline").frame(frame).show(ui, |ui| timeline::show(app, ui));
}

/// A long name is cut off, and does not widen its panel.
fn confined(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    contents(&mut ui.new_child(egui::UiBuilder::new()));
    ui.take_available_space();
}

fn left(app: &mut App, ui: &mut Ui) {
    tabs(ui, &mut app.settings.left_tab, [(LeftTab::Assets, "Assets".into()), (LeftTab::Scene, "Scene".into())]);
    match (app.settings.left_tab, app.loaded()) {
        (LeftTab::Assets, _) => assets::show(app, ui),
        (LeftTab::Scene, Some(loaded)) => tree::show(app, &loaded, ui),
        (LeftTab::Scene, None) => hint(ui, "No scene is open."),
    }
}

fn right(app: &mut App, ui: &mut Ui) {
    let problems = problems::all(app);
    let title = match (problems.iter().filter(|own| own.severity > Severity::Note).count(), problems.first()) {
        (count @ 1.., Some(worst)) => RichText::new(format!("Problems {count}")).color(theme::color_of(worst.severity)),
        _ => "Problems".into(),
    };
    let titles = [
        (RightTab::Material, "Material".into()),
        (RightTab::Avatar, "Avatar".into()),
        (RightTab::Light, "Light".into()),
        (RightTab::Problems, title),
        (RightTab::Stats, "Stats".into()),
    ];
    tabs(ui, &mut app.settings.right_tab, titles);
    let tab = app.settings.right_tab;
    let margin = Margin { right: 8, ..Margin::ZERO };
    egui::ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).content_margin(margin).show(ui, |ui| {
        ui.add_enabled_ui(!app.is_opening(), |ui| match (tab, app.loaded()) {
            (RightTab::Material, Some(loaded)) => material::show(app, &loaded, ui),
            (RightTab::Avatar, Some(loaded)) => avatar::show(app, &loaded, ui),
            (RightTab::Stats, Some(loaded)) => stats::show(app, &loaded, ui),
            (RightTab::Light, _) => light::show(app, ui),
            (RightTab::Problems, _) => problems::show(&problems, ui),
            (_, None) => hint(ui, "No scene is open."),
        })
    });
}

fn tabs<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, titles: impl IntoIterator<Item = (T, RichText)>) {
    let (line, left) = (ui.visuals().widgets.noninteractive.bg_stroke, ui.max_rect().x_range());
    let strip = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut mark = None;
        for (tab, title) in titles {
            ui.visuals_mut().override_text_color =
                Some(if tab == *chosen { egui::Color32::WHITE } else { theme::WEAK });
            let response = ui.add(egui::Button::new(title).frame_when_inactive(false).min_size(egui::vec2(0.0, 24.0)));
            mark = mark.or((tab == *chosen).then(|| response.rect.x_range()));
            *chosen = if response.clicked() { tab } else { *chosen };
        }
        mark
    });
    let y = strip.response.rect.bottom() + 1.0;
    ui.painter().hline(left, y, line);
    strip.inner.map(|mark| ui.painter().hline(mark, y, (2.0, theme::ACCENT)));
    ui.add_space(4.0);
}

/// Why a plain model cannot be edited, and the way out.
fn offer_import(app: &mut App, ui: &mut Ui) {
    hint(ui, "A model file is never changed. To edit this, make a pallet of it.");
    app.actions.extend(ui.button("Import as a pallet…").clicked().then_some(Action::Prompt(Purpose::Import, None)));
}
