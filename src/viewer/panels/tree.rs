//! The scene's tree, with search, hiding and isolating.

use std::collections::{HashMap, HashSet};

use eframe::egui::{self, Align, Color32, Layout, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use crate::viewer::actions::Action;
use crate::viewer::document::{Loaded, Row, RowKind};
use crate::viewer::widgets::{self, Icon, hint};
use crate::viewer::{App, theme};

const ROW_HEIGHT: f32 = 22.0;
const INDENT: f32 = 11.0;

#[derive(Default)]
pub struct State {
    query: String,
    /// By path. A row that is not here is open only if it is a root.
    is_open: HashMap<String, bool>,
}

impl State {
    fn is_open(&self, row: &Row) -> bool {
        self.is_open.get(&row.path).copied().unwrap_or(row.depth == 0)
    }
}

pub fn show(app: &mut App, loaded: &Loaded, ui: &mut Ui) {
    let (state, rows) = (&mut app.panels.tree, &loaded.rows);
    let matches = widgets::search(ui, "Search the scene", &mut state.query);
    let shot = &app.view.shot;
    if !shot.hide.is_empty() || !shot.only.is_empty() {
        let text = if shot.only.is_empty() { format!("{} hidden", shot.hide.len()) } else { "Isolated".to_owned() };
        let (_, is_clicked) = egui::Sides::new().show(
            ui,
            |ui| ui.colored_label(theme::SELECTED, text),
            |ui| ui.button("Show everything").clicked(),
        );
        app.actions.extend(is_clicked.then_some(Action::ShowAll));
    }
    let lineage = |row: usize| std::iter::successors(Some(row), |&own| rows[own].parent);
    let revealed = app.view.row.filter(|_| std::mem::take(&mut app.view.reveals_row));
    state.is_open.extend(revealed.into_iter().flat_map(lineage).skip(1).map(|own| (rows[own].path.clone(), true)));

    let is_searching = !state.query.trim().is_empty();
    let next = |&row: &usize| Some(if is_searching || state.is_open(rows.get(row)?) { row + 1 } else { rows[row].end });
    let listed = Vec::from_iter(
        std::iter::successors(Some(0), next)
            .take_while(|&row| row < rows.len())
            .filter(|&row| matches(&rows[row].name)),
    );
    if listed.is_empty() {
        hint(ui, "No node matches.");
    }
    let [hidden, only] = [&shot.hide, &shot.only].map(|paths| HashSet::<String>::from_iter(paths.iter().cloned()));
    let is_among =
        |paths: &HashSet<String>, row: usize| paths.contains(&rows[row].path) || paths.contains(&rows[row].name);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, listed.len(), |ui, range| {
        if let Some(line) = listed.iter().position(|&own| Some(own) == revealed) {
            widgets::scroll_to_row(ui, line as f32 - range.start as f32, ROW_HEIGHT);
        }
        for &row in &listed[range] {
            let is_under = |paths| lineage(row).any(|own| is_among(paths, own));
            let is_drawn = !is_under(&hidden) && (only.is_empty() || is_under(&only));
            let depth = (!is_searching).then_some(rows[row].depth);
            ui.push_id(row, |ui| line(app, loaded, ui, row, depth, is_drawn, is_among(&hidden, row)));
        }
    });
}

/// With no `depth`, it is one of a flat list.
fn line(
    app: &mut App,
    loaded: &Loaded,
    ui: &mut Ui,
    index: usize,
    depth: Option<usize>,
    is_drawn: bool,
    is_hidden: bool,
) {
    let (row, view, state) = (&loaded.rows[index], &mut app.view, &mut app.panels.tree);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let (is_selected, is_hovered) = (view.row == Some(index), response.contains_pointer());
    if is_selected || is_hovered {
        ui.painter().rect_filled(rect, 4.0, if is_selected { ui.visuals().selection.bg_fill } else { theme::RAISED });
    }
    let color = if is_drawn { theme::TEXT } else { Color32::from_gray(if is_selected { 175 } else { 115 }) };
    let left = depth.map_or(-14.0, |depth| (depth as f32 * INDENT).min(0.45 * rect.width())) + rect.left();
    let switch = |x: f32, name: String| {
        let response = ui.interact(
            Rect::from_center_size(egui::pos2(x, rect.center().y), vec2(18.0, ROW_HEIGHT)),
            ui.scope_id().with(&name),
            Sense::CLICK,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        response
    };
    if depth.is_some() && row.end > index + 1 {
        let (fold, is_open) = (switch(left + 8.0, format!("Fold {}", row.name)), state.is_open(row));
        Icon::Fold { is_open }.paint(ui.painter(), fold.rect.center(), theme::WEAK);
        state.is_open.extend(fold.clicked().then(|| (row.path.clone(), !is_open)));
    }
    let eye = switch(rect.right() - 20.0, format!("Hide {}", row.name));
    if is_hidden || is_hovered || is_selected {
        Icon::Eye { is_open: !is_hidden }.paint(ui.painter(), eye.rect.center(), color);
    }
    if eye.clicked() {
        view.toggle_hidden(if view.shot.hide.contains(&row.name) { &row.name } else { &row.path });
    }
    let (icon, tint) = match row.kind {
        RowKind::Group => (Icon::Group, theme::WEAK),
        RowKind::Mesh => (Icon::Mesh, theme::ACCENT),
        RowKind::Light => (Icon::Light, crate::viewer::engine::Gizmo::Lights.color()),
        RowKind::Camera => (Icon::Camera, theme::TEXT),
    };
    icon.paint(ui.painter(), egui::pos2(left + 24.0, rect.center().y), if is_drawn { tint } else { color });
    let place = UiBuilder::new()
        .max_rect(rect.with_min_x(left + 34.0).with_max_x(eye.rect.left()))
        .layout(Layout::left_to_right(Align::Center));
    ui.new_child(place)
        .add(egui::Label::new(RichText::new(&row.name).color(color)).truncate().show_tooltip_when_elided(false));

    if response.clicked() || response.secondary_clicked() {
        view.select(loaded, Some(index));
        view.frames_row = response.double_clicked();
    }
    response.on_hover_text(&row.path).context_menu(|ui| {
        for (title, action) in [("Frame", Action::Frame), ("Hide or show", Action::Hide), ("Isolate", Action::Isolate)]
        {
            app.actions.extend(ui.button(title).clicked().then_some(action));
        }
        if ui.button("Copy its path").clicked() {
            ui.ctx().copy_text(row.path.clone());
        }
    });
}
