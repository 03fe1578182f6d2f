//! The browser of the workspace's pallets and assets.

use std::collections::HashSet;

use eframe::egui::{self, Align, Color32, Layout, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use crate::pallet::Kind;
use crate::source::File;
use crate::stage::Input;
use crate::viewer::actions::Action;
use crate::viewer::gallery::Subject;
use crate::viewer::widgets::{self, Icon, WHOLE, counted, hint};
use crate::viewer::{App, theme};

const ROW_HEIGHT: f32 = 46.0;

#[derive(Default)]
pub struct State {
    query: String,
    /// The groups that are not as they start: the first open, and the rest folded.
    toggled: HashSet<String>,
    /// The asset that was last scrolled to.
    revealed: Option<File>,
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let State { query, toggled, revealed } = &mut app.panels.assets;
    let matches = widgets::search(ui, "Search assets", query);
    let mut lines = Vec::new();
    for (index, group) in app.catalog.iter().enumerate() {
        let found = Vec::from_iter(
            group
                .assets
                .iter()
                .filter(|(own, _)| query.is_empty() || matches(&format!("{}:{}", group.title, own.file.path()))),
        );
        let is_open = !query.is_empty() || toggled.contains(&group.title) != (index == 0);
        lines.extend((query.is_empty() || !found.is_empty()).then_some((group, is_open, None)));
        lines.extend(found.into_iter().filter(|_| is_open).map(|asset| (group, is_open, Some(asset))));
    }
    if lines.is_empty() && !query.is_empty() {
        hint(ui, "No asset matches.");
    }
    let shown = app.opening.as_ref().or(app.document.as_ref()).map(|own| &own.input.file);
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, lines.len(), |ui, range| {
        let is_shown = |(input, _): &(Input, String)| Some(&input.file) == shown;
        if revealed.as_ref() != shown
            && let Some(line) = lines.iter().position(|(.., asset)| asset.is_some_and(is_shown))
        {
            widgets::scroll_to_row(ui, line as f32 - range.start as f32, ROW_HEIGHT);
            *revealed = shown.cloned();
        }
        for &(group, is_open, asset) in &lines[range] {
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
            let is_shown = asset.is_some_and(is_shown);
            let name = asset.map_or(group.title.as_str(), |(own, _)| own.file.path());
            response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_shown, name));
            if is_shown || response.hovered() {
                ui.painter().rect_filled(
                    rect,
                    5.0,
                    if is_shown { ui.visuals().selection.bg_fill } else { theme::RAISED },
                );
            }
            let Some((input, spelling)) = asset else {
                Icon::Fold { is_open }.paint(ui.painter(), rect.left_center() + vec2(10.0, 0.0), theme::WEAK);
                caption(
                    ui,
                    rect.with_min_x(rect.left() + 22.0),
                    RichText::new(name).strong(),
                    RichText::new(counted(group.assets.len(), "asset")).weak(),
                );
                if response.clicked() && !toggled.remove(name) {
                    toggled.insert(name.to_owned());
                }
                continue;
            };
            let square = Rect::from_min_size(rect.min + vec2(3.0, 3.0), egui::Vec2::splat(ROW_HEIGHT - 6.0));
            let well = egui::epaint::RectShape::filled(square, 4.0, theme::WELL);
            match app.gallery.get(Subject::Asset(spelling.clone())).map(|own| &own.texture) {
                Some(Some(texture)) => ui
                    .painter()
                    .add(egui::epaint::RectShape { fill: Color32::WHITE, ..well }.with_texture(texture.id(), WHOLE)),
                _ => ui.painter().add(well),
            };
            let detail = RichText::new(kind_of(input)).color(if is_shown { theme::TEXT } else { theme::WEAK });
            caption(ui, rect.with_min_x(square.right() + 8.0), input.file.stem().into(), detail);
            app.actions
                .extend((response.on_hover_text(spelling).clicked() && !is_shown).then(|| Action::Pick(input.clone())));
        }
    });
}

fn caption(ui: &mut Ui, rect: Rect, title: RichText, detail: RichText) {
    let mut ui =
        ui.new_child(UiBuilder::new().max_rect(rect.shrink2(vec2(0.0, 7.0))).layout(Layout::top_down(Align::Min)));
    ui.spacing_mut().item_spacing.y = 2.0;
    for text in [title, detail.small()] {
        ui.add(egui::Label::new(text).truncate().show_tooltip_when_elided(false));
    }
}

fn kind_of(input: &Input) -> String {
    match input.kind() {
        Some(Kind::Object) if input.file.has_extension("dh-avatar") => "Avatar".to_owned(),
        Some(kind) => format!("{kind:?}"),
        None => input.file.name().rsplit('.').next().unwrap_or_default().to_uppercase(),
    }
}
