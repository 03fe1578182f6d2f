//! The controls that the panels share.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use eframe::egui::{
    self, Align, Color32, Layout, Painter, Pos2, Rect, Response, RichText, Sense, Shape, Stroke, Ui, vec2,
};
use glam::Vec4;

use super::theme;
use crate::color;
use crate::diagnostic::{Diagnostic, Printable};

pub const LABEL_WIDTH: f32 = 108.0;
const NUMBER_WIDTH: f32 = 54.0;

#[derive(Clone, Copy)]
pub enum Icon {
    Play,
    Pause,
    /// Towards −1 or 1.
    Step(f32),
    Eye {
        is_open: bool,
    },
    Fold {
        is_open: bool,
    },
    Group,
    Mesh,
    Light,
    Camera,
}

impl Icon {
    pub fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let (stroke, place) = (Stroke::new(1.2, color), |points: &[(f32, f32)]| {
            Vec::from_iter(points.iter().map(|&(x, y)| center + vec2(x, y)))
        });
        let solid = |points: &[_]| Shape::convex_polygon(place(points), color, Stroke::NONE);
        let line = |points: &[_]| Shape::line(place(points), stroke);
        let bar =
            |x: f32| Shape::rect_filled(Rect::from_center_size(center + vec2(x, 0.0), vec2(2.5, 10.0)), 0.0, color);
        let lid =
            |sign: f32| line(&[(-6.0, 0.0), (-3.5, 2.8 * sign), (0.0, 3.8 * sign), (3.5, 2.8 * sign), (6.0, 0.0)]);
        painter.extend(match self {
            Self::Play => vec![solid(&[(-3.5, -5.5), (5.5, 0.0), (-3.5, 5.5)])],
            Self::Pause => vec![bar(-2.5), bar(2.5)],
            Self::Step(sign) => {
                vec![solid(&[(-4.0 * sign, -4.5), (2.5 * sign, 0.0), (-4.0 * sign, 4.5)]), bar(3.5 * sign)]
            }
            Self::Eye { is_open: true } => vec![lid(1.0), lid(-1.0), Shape::circle_filled(center, 1.8, color)],
            Self::Eye { is_open: false } => vec![lid(1.0), lid(-1.0), line(&[(-5.0, 5.0), (5.0, -5.0)])],
            Self::Fold { is_open: true } => vec![line(&[(-3.5, -2.0), (0.0, 2.0), (3.5, -2.0)])],
            Self::Fold { is_open: false } => vec![line(&[(-2.0, -3.5), (2.0, 0.0), (-2.0, 3.5)])],
            Self::Group => vec![Shape::circle_stroke(center, 2.2, stroke)],
            Self::Mesh => vec![solid(&[(0.0, -4.5), (4.8, 4.0), (-4.8, 4.0)])],
            Self::Light => {
                let ray = |step: u8| egui::Vec2::angled(f32::from(step) * std::f32::consts::FRAC_PI_4);
                let rays =
                    (0..8).map(ray).map(|own| Shape::line_segment([center + own * 3.8, center + own * 5.8], stroke));
                rays.chain([Shape::circle_filled(center, 2.4, color)]).collect()
            }
            Self::Camera => vec![
                solid(&[(-5.0, -3.5), (2.0, -3.5), (2.0, 3.5), (-5.0, 3.5)]),
                solid(&[(1.0, 0.0), (6.0, -3.5), (6.0, 3.5)]),
            ],
        });
    }

    pub fn button(self, ui: &mut Ui, name: &str, key: &str) -> Response {
        let response = ui.add(egui::Button::new("").min_size(vec2(28.0, 0.0))).accessible_name(name);
        self.paint(ui.painter(), response.rect.center(), ui.style().interact(&response).text_color());
        response.on_hover_text(format!("{name} ({key})"))
    }
}

/// A titled part of a panel, which folds away.
pub fn section(ui: &mut Ui, title: &str, detail: impl Into<String>, starts_open: bool, body: impl FnOnce(&mut Ui)) {
    let id = egui::Id::unique(("section", title));
    let mut state = egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), id, starts_open);
    ui.add_space(3.0);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, title));
    if response.clicked() {
        state.toggle(ui);
    }
    let (painter, font) = (ui.painter(), egui::TextStyle::Body.resolve(ui.style()));
    painter.rect_filled(rect, 4.0, if response.hovered() { Color32::from_gray(56) } else { theme::RAISED });
    Icon::Fold { is_open: state.is_open() }.paint(painter, rect.left_center() + vec2(12.0, 0.0), theme::WEAK);
    painter.text(rect.left_center() + vec2(24.0, 0.0), egui::Align2::LEFT_CENTER, title, font.clone(), Color32::WHITE);
    painter.text(rect.right_center() - vec2(8.0, 0.0), egui::Align2::RIGHT_CENTER, detail.into(), font, theme::WEAK);
    state.show_body_unindented(ui, body);
}

/// A label in the first column, and controls in the rest.
pub fn row<R>(ui: &mut Ui, label: impl Into<egui::WidgetText>, hint: &str, controls: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        ui.allocate_ui_with_layout(
            vec2(LABEL_WIDTH, ui.spacing().interact_size.y),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_width(LABEL_WIDTH);
                let response = ui.add(egui::Label::new(label).truncate());
                (!hint.is_empty()).then(|| response.on_hover_text(hint));
            },
        );
        ui.spacing_mut().combo_width = ui.available_width();
        controls(ui)
    });
    line.inner
}

pub fn fact(ui: &mut Ui, label: &str, value: impl Into<String>) {
    row(ui, RichText::new(label).weak(), "", |ui| ui.add(egui::Label::new(value.into()).truncate()));
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
}

/// A slider and its number, which fill the line. A range that starts above 0 and spans over two decades is logarithmic.
/// Says whether the value changed.
pub fn slider(ui: &mut Ui, name: &str, value: &mut f32, range: RangeInclusive<f32>) -> bool {
    slider_within(ui, name, value, range.clone(), range)
}

/// A [`slider`] whose number can be typed as far as `limits`.
pub fn slider_within(
    ui: &mut Ui,
    name: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    limits: RangeInclusive<f32>,
) -> bool {
    let (before, is_logarithmic) = (*value, *range.start() > 0.0 && range.end() / range.start() > 100.0);
    let step = if is_logarithmic { value.max(*range.start()) / 100.0 } else { (range.end() - range.start()) / 300.0 };
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x).max(30.0);
    let rail = egui::Slider::new(value, range).show_value(false).logarithmic(is_logarithmic);
    ui.add(rail.clamping(egui::SliderClamping::Edits)).accessible_name(name);
    number(ui, &format!("{name} value"), egui::DragValue::new(value).speed(step).range(limits));
    *value != before
}

pub fn number(ui: &mut Ui, name: &str, number: egui::DragValue<'_>) {
    let spell = |value: f64, _| {
        let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize;
        (format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0).to_string()
    };
    let number = number.clamp_existing_to_range(false).custom_formatter(spell);
    ui.add_sized([NUMBER_WIDTH, ui.spacing().interact_size.y], number).accessible_name(name);
}

/// A swatch with a picker, and its hex code. Says whether the colour changed.
pub fn color(ui: &mut Ui, name: &str, encoded: &mut Vec4, has_alpha: bool) -> bool {
    let before = (*encoded * 255.0).round().as_u8vec4();
    let (mut rgba, mut rgb) = (before.to_array(), before.truncate().to_array());
    let swatch = if has_alpha {
        ui.color_edit_button_srgba_unmultiplied(&mut rgba)
    } else {
        ui.color_edit_button_srgb(&mut rgb)
    };
    if !ui.is_enabled() {
        // Dimmed, it would be another colour.
        let painter = ui.ctx().layer_painter(ui.layer_id()).with_clip_rect(ui.clip_rect());
        painter.rect_filled(swatch.rect, 4.0, Color32::from_rgb(before.x, before.y, before.z));
    }
    let picked = if has_alpha { rgba.into() } else { glam::U8Vec3::from(rgb).extend(before.w) };
    let mut new = (swatch.accessible_name(name).changed() && picked != before).then(|| picked.as_vec4() / 255.0);

    // What is typed is kept apart until it is a colour.
    let id = egui::Id::unique(("hex", name));
    let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = typed.unwrap_or_else(|| color::hex(*encoded));
    let field = egui::TextEdit::singleline(&mut text)
        .id(id)
        .font(egui::TextStyle::Monospace)
        .align(egui::Align2::LEFT_CENTER)
        .desired_width(ui.available_width());
    let response = ui.add(field).accessible_name(format!("{name} hex"));
    if response.changed() {
        let typed = color::parse_hex(&format!("#{}", text.trim().trim_start_matches('#')));
        new = typed.map(|own| if has_alpha { own } else { own.with_w(1.0) });
    }
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
    }
    new.map(|own| *encoded = own).is_some()
}

/// Says whether the choice changed.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, impl Into<String>)>,
) -> bool {
    let options = Vec::from_iter(options.into_iter().map(|(own, title)| (own, title.into())));
    let shown = options.iter().find(|(own, _)| own == value).map_or("", |(_, title)| title);
    let (menu, mut chosen) = (egui::ComboBox::from_id_salt(name).selected_text(shown), None);
    let width = ui.spacing().combo_width;
    ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
        let list = menu.truncate().show_ui(ui, |ui| {
            for (own, title) in options {
                if ui.selectable_label(own == *value, title).clicked() {
                    chosen = Some(own);
                }
            }
        });
        list.response.accessible_name(name)
    });
    chosen.filter(|own| own != value).map(|own| *value = own).is_some()
}

/// An option's values, as the command line spells them.
pub fn spelled<T: ValueEnum>() -> impl Iterator<Item = (T, String)> {
    let all = Vec::from(T::value_variants());
    all.into_iter().filter_map(|own| Some((own.clone(), own.to_possible_value()?.get_name().to_owned())))
}

/// Gives a test of whether a name holds every word that is typed.
pub fn search(ui: &mut Ui, hint: &str, query: &mut String) -> impl Fn(&str) -> bool + use<> {
    let field = egui::TextEdit::singleline(query).hint_text(hint).desired_width(f32::INFINITY).margin(vec2(6.0, 3.0));
    ui.add(field).accessible_name(hint);
    let words = Vec::from_iter(query.split_whitespace().map(str::to_lowercase));
    move |name| {
        words.is_empty() || Some(name.to_lowercase()).is_some_and(|name| words.iter().all(|word| name.contains(word)))
    }
}

/// Counting from the first row that is being laid out.
pub fn scroll_to_row(ui: &Ui, row: f32, height: f32) {
    let top = ui.cursor().top() + row * height;
    ui.scroll_to_rect(Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + height), None);
}

/// The last part of a path as messages spell it.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// `4 edits`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Its cause, its place, the line at fault and its remedy, beside a bar in its severity's colour.
pub fn diagnostic(ui: &mut Ui, Diagnostic { severity, message, remedy, file, line, snippet, .. }: &Diagnostic) {
    let margin = egui::Margin { left: 10, right: 0, top: 1, bottom: 1 };
    let card = egui::Frame::new().inner_margin(margin).show(ui, |ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.style_mut().interaction.selectable_labels = true;
            ui.add(egui::Label::new(Printable(message).to_string()).wrap());
            if let Some(file) = file {
                let place = format!("{}{}", file_name(file), line.map(|own| format!(":{own}")).unwrap_or_default());
                ui.add(egui::Label::new(RichText::new(place).small().color(theme::color_of(*severity))).truncate())
                    .on_hover_text(file);
            }
            if let Some(snippet) = snippet.as_deref().filter(|_| *severity != crate::diagnostic::Severity::Note) {
                ui.add(
                    egui::Label::new(RichText::new(snippet.trim()).monospace().background_color(theme::WELL))
                        .truncate(),
                );
            }
            hint(ui, Printable(remedy).to_string());
        })
    });
    let rect = card.response.rect;
    ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 1.5, theme::color_of(*severity));
    ui.add_space(3.0);
}

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
