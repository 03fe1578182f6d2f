//! Colours, type and spacing. The greys are neutral, so that they tint no judgement of the picture.

use eframe::egui::{self, Color32, FontFamily, FontId, Margin, Stroke, TextStyle, vec2};

use crate::diagnostic::Severity;

pub const SELECTED: Color32 = Color32::from_rgb(255, 158, 44);
pub const ACCENT: Color32 = Color32::from_rgb(112, 174, 255);
pub const WELL: Color32 = Color32::from_gray(22);
pub const RAISED: Color32 = Color32::from_gray(45);
pub const TEXT: Color32 = Color32::from_gray(222);
pub const WEAK: Color32 = Color32::from_gray(152);

pub fn color_of(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => Color32::from_rgb(255, 118, 110),
        Severity::Warning => Color32::from_rgb(240, 196, 90),
        Severity::Note => ACCENT,
    }
}

pub fn apply(window: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // Only the monospace font has the diamond.
    let symbols = fonts.families[&FontFamily::Monospace][0].clone();
    fonts.families.entry(FontFamily::Proportional).or_default().push(symbols);
    window.set_fonts(fonts);
    window.set_theme(egui::Theme::Dark);
    window.all_styles_mut(|style| {
        let sizes =
            [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.5), (TextStyle::Heading, 17.0)];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.interaction.selectable_labels = false;

        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
            (vec2(6.0, 5.0), vec2(7.0, 2.0), vec2(36.0, 21.0));
        (spacing.window_margin, spacing.slider_rail_height, spacing.combo_height) = (Margin::same(16), 4.0, 440.0);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (Color32::from_gray(33), Color32::from_gray(38), WELL);
        (visuals.weak_text_color, visuals.hyperlink_color, visuals.disabled_alpha) = (Some(WEAK), ACCENT, 0.6);
        visuals.selection.bg_fill = Color32::from_rgb(48, 92, 150);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        (visuals.slider_trailing_fill, visuals.handle_shape) =
            (true, egui::style::HandleShape::Rect { aspect_ratio: 0.5 });
        // A blinking cursor would keep the window awake.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        widgets.noninteractive.bg_stroke.color = Color32::from_gray(54);
        widgets.inactive.weak_bg_fill = Color32::from_gray(54);
        for own in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            (own.corner_radius, own.expansion) = (4.into(), 0.0);
        }
    });
}
