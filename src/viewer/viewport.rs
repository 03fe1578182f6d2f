//! The middle of the window: the picture, what is drawn over it, and the messages that lie on it.

use std::time::Duration;

use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, Align2, Color32, Painter, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use glam::{Vec3, Vec3Swizzles};

use super::actions::Action;
use super::dialogs::Purpose;
use super::engine::{Compare, Line, Picture};
use super::steering::Screen;
use super::widgets::{self, WHOLE, hint};
use super::{App, theme};
use crate::profile::Profile;
use crate::shot::{Background, EnvironmentChoice, Profiles, Size};
use crate::stage::Viewpoint;

const NOTICE_S_PER_LINE: u64 = 5;
const SHADE: Color32 = Color32::from_black_alpha(150);

pub fn show(app: &mut App, ui: &mut Ui) {
    let rect = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
    let pixels = (rect.size() * ui.pixels_per_point()).round();
    app.view.shot.size = Size { width: (pixels.x as u32).max(3), height: (pixels.y as u32).max(1) };
    let painter = ui.painter_at(rect);
    let covers = |own: &Picture| own.shot.size == app.view.shot.size && own.shot.background != Background::Transparent;
    if app.loaded().is_none() || !app.monitor.picture.as_deref().is_some_and(covers) {
        painter.rect_filled(rect, 0.0, theme::WELL);
    }

    if let (Some(picture), Some(loaded)) = (&app.monitor.picture, app.loaded()) {
        let screen = lay_out(picture, rect);
        paint(app, &painter, &screen);
        let asked = &picture.request;
        if (asked.compare, asked.shot.profile, asked.shot.debug)
            != (app.view.compare, app.view.shot.profile, app.view.shot.debug)
        {
            tag(&painter, rect.center(), "Drawing…");
        }
        let has_keys = app.dialog.is_none() && !app.window.text_edit_focused();
        app.steering.steer(&mut app.view, &loaded, &screen, &response, has_keys);
        match picture.request.compare {
            Compare::Wipe => wipe(ui, &painter, &mut app.view.wipe),
            Compare::Heat(_) => {}
            Compare::Off => {
                label_panels(&painter, picture.shot.profile.as_ref().map_or(&[], Profiles::list), &screen.panels)
            }
        }
    }
    if let Compare::Heat(pair) = &mut app.view.compare {
        let flip = app.monitor.picture.as_ref().and_then(|own| own.drawing.flip);
        card(ui, "heat", Align2::LEFT_BOTTOM, |ui| heat_legend(ui, pair, flip));
    }
    messages(app, ui);
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        painter.rect(rect.shrink(8.0), 8.0, SHADE, (2.0, theme::ACCENT), egui::StrokeKind::Inside);
        tag(&painter, rect.center(), "Drop to open");
    }
}

/// A picture of another size, while the window is being resized, keeps its shape.
fn lay_out(picture: &Picture, rect: Rect) -> Screen<'_> {
    let Size { width, height } = picture.shot.size;
    let count = if picture.request.compare == Compare::Off {
        picture.shot.profile.map_or(1, |own| own.list().len() as u32)
    } else {
        1
    };
    let (panel_width, scale) = (width.div_ceil(count), rect.height() / height as f32);
    let left = rect.center().x - scale * width as f32 / 2.0;
    let panel = |index: u32| {
        Rect::from_min_size(
            pos2(left + scale * (index * panel_width) as f32, rect.top()),
            vec2(scale * panel_width as f32, rect.height()),
        )
    };
    Screen { picture, panels: (0..count).map(panel).collect() }
}

fn paint(app: &App, painter: &Painter, Screen { picture, panels }: &Screen<'_>) {
    let (rect, layers) = (painter.clip_rect(), &picture.drawing.layers);
    let whole = Rect::from_x_y_ranges(panels[0].left()..=2.0 * rect.center().x - panels[0].left(), rect.y_range());
    if picture.shot.background == Background::Transparent {
        checkerboard(painter);
    }
    let parts = if layers.len() > 1 { wipe_parts(rect, app.view.wipe).to_vec() } else { vec![rect] };
    for (texture, part) in layers.iter().filter_map(|own| app.monitor.texture(own)).zip(parts) {
        painter.with_clip_rect(part).image(texture, whole, WHOLE, Color32::WHITE);
    }
    for &panel in panels {
        let painter = painter.with_clip_rect(panel);
        if let Some(outline) = picture.outline.as_ref().and_then(|own| app.monitor.texture(own)) {
            painter.image(outline, panel, WHOLE, Color32::WHITE);
        }
        paint_lines(&painter, panel, &picture.viewpoint, &picture.lines);
    }
}

fn checkerboard(painter: &Painter) {
    const SIDE: f32 = 16.0;
    let rect = painter.clip_rect();
    let [columns, rows] = [rect.width(), rect.height()].map(|own| (own / SIDE) as u16 + 1);
    for (x, y) in (0..rows).flat_map(|y| (y % 2..columns).step_by(2).map(move |x| (x, y))) {
        painter.rect_filled(
            Rect::from_min_size(rect.min + SIDE * vec2(x.into(), y.into()), vec2(SIDE, SIDE)),
            0.0,
            theme::RAISED,
        );
    }
}

fn paint_lines(painter: &Painter, panel: Rect, viewpoint: &Viewpoint, lines: &[Line]) {
    let project = |point: Vec3| {
        let seen = viewpoint.world_from_view.transpose() * (point - viewpoint.eye);
        let at = seen.xy() / viewpoint.half_extent(-seen.z);
        panel.center() + vec2(at.x, -at.y) * panel.size() / 2.0
    };
    let on_screen = |ends: &[Vec3; 2]| {
        let [first, second] = ends.map(|own| viewpoint.depth_of(own) - viewpoint.near_m);
        let cut = ends[0].lerp(ends[1], first / (first - second));
        let ends =
            [(ends[0], first), (ends[1], second)].map(|(own, depth_m)| project(if depth_m > 0.0 { own } else { cut }));
        (first.max(second) > 0.0 && Rect::from_two_pos(ends[0], ends[1]).intersects(panel)).then_some(ends)
    };
    let segments = Vec::from_iter(
        lines.iter().flat_map(|line| line.points.array_windows().filter_map(on_screen).map(|own| (own, line.color))),
    );
    // A dark edge keeps them legible on a light surface.
    painter.extend(
        segments.iter().map(|&(ends, _)| egui::Shape::line_segment(ends, (2.6, Color32::from_black_alpha(70)))),
    );
    painter.extend(segments.iter().map(|&(ends, color)| egui::Shape::line_segment(ends, (1.2, color))));
}

fn wipe_parts(rect: Rect, [first, second]: [f32; 2]) -> [Rect; 3] {
    [(0.0, first), (first, second), (second, 1.0)]
        .map(|(from, to)| Rect::from_min_max(rect.lerp_inside([from, 0.0]), rect.lerp_inside([to, 1.0])))
}

fn wipe(ui: &Ui, painter: &Painter, edges: &mut [f32; 2]) {
    let rect = painter.clip_rect();
    label_panels(painter, Profiles::All.list(), &wipe_parts(rect, *edges));
    for (index, name) in ["Left edge of the wipe", "Right edge of the wipe"].into_iter().enumerate() {
        let center = rect.lerp_inside([edges[index], 0.86 + 0.06 * index as f32]);
        let grip = Rect::from_x_y_ranges(center.x - 7.0..=center.x + 7.0, rect.y_range());
        let response = ui.interact(grip, ui.scope_id().with(name), Sense::DRAG).accessible_name(name);
        if let Some(at) = response.on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            let share = ((at.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
            *edges = if index == 0 { [share, edges[1].max(share)] } else { [edges[0].min(share), share] };
        }
        painter.vline(center.x, rect.y_range(), (1.0, Color32::from_white_alpha(200)));
        painter.circle(center, 7.0, theme::TEXT, Stroke::new(1.0, SHADE));
    }
}

fn label_panels(painter: &Painter, profiles: &[Profile], panels: &[Rect]) {
    for (profile, panel) in profiles.iter().zip(panels).filter(|(_, own)| profiles.len() > 1 && own.width() > 44.0) {
        painter.vline(panel.left(), panel.y_range(), (1.0, SHADE));
        tag(painter, panel.center_top() + vec2(0.0, 22.0), profile.title());
    }
}

fn tag(painter: &Painter, center: Pos2, text: &str) {
    let text = painter.layout_no_wrap(text.to_owned(), egui::FontId::proportional(13.5), Color32::WHITE);
    let place = Rect::from_center_size(center, text.size());
    painter.rect_filled(place.expand2(vec2(8.0, 4.0)), 5.0, SHADE);
    painter.galley(place.min, text, Color32::WHITE);
}

fn heat_legend(ui: &mut Ui, pair: &mut [Profile; 2], flip: Option<f32>) {
    ui.with_layout(
        if ui.available_width() > 420.0 {
            egui::Layout::left_to_right(egui::Align::Min)
        } else {
            egui::Layout::default()
        },
        |ui| {
            ui.spacing_mut().combo_width = 130.0;
            let all = Profile::ALL.map(|own| (own, own.title()));
            widgets::choice(ui, "First profile", &mut pair[0], all);
            ui.label("against");
            widgets::choice(ui, "Second profile", &mut pair[1], all);
            let score = ui.weak(flip.map(|own| format!("FLIP {own:.4}")).unwrap_or_default());
            score.on_hover_text(
                "The mean difference that an eye would see, from 0 to 1. Yellow is the worst in this picture.",
            );
        },
    );
}

/// A box that floats over the picture.
fn card(ui: &Ui, name: &str, place: Align2, contents: impl FnOnce(&mut Ui)) {
    let rect = ui.max_rect().shrink(12.0);
    let area = egui::Area::new(egui::Id::unique(("card", name)))
        .pivot(place)
        .fixed_pos(place.pos_in_rect(&rect))
        .constrain_to(rect);
    area.order(egui::Order::Middle).show(ui.ctx(), |ui| {
        egui::Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
            ui.set_max_width((rect.width() - 22.0).clamp(120.0, 560.0));
            contents(ui);
        })
    });
}

fn messages(app: &mut App, ui: &Ui) {
    let is_undrawn = app.monitor.picture.is_none() && app.monitor.fault.is_none();
    let loading = app.opening.as_ref().or(app.document.as_ref().filter(|own| is_undrawn && own.faults.is_empty()));
    if loading.is_some() || app.finding.is_some() {
        let name = loading.map_or("", |own| own.input.file.name()).to_owned();
        let (step, share) =
            loading.map_or(("Looking", 0.03), |own| if own.loaded.is_some() { ("Drawing", 0.75) } else { own.step });
        card(ui, "loading", Align2::CENTER_CENTER, |ui| {
            ui.set_width(280.0);
            ui.add(egui::Label::new(format!("{step} {name}…")).truncate());
            ui.add(egui::ProgressBar::new(share).desired_height(6.0)).accessible_name("Progress");
            if ui.button("Cancel").clicked() {
                app.actions.push(if app.is_opening() { Action::Deselect } else { Action::Close });
            }
        });
    } else if app.document.is_none() {
        card(ui, "welcome", Align2::CENTER_CENTER, |ui| welcome(app, ui));
    }
    if app.monitor.fault.is_some() || app.document.as_ref().is_some_and(|own| !own.faults.is_empty()) {
        card(
            ui,
            "faults",
            if app.monitor.picture.is_some() { Align2::CENTER_TOP } else { Align2::CENTER_CENTER },
            |ui| faults(app, ui),
        );
    }

    let Some((notice, since)) = &app.notice else { return };
    let lasts = |text: &String| Duration::from_secs(NOTICE_S_PER_LINE * text.lines().count().pow(2).min(6) as u64);
    let rest = notice.as_ref().ok().map(|text| lasts(text).saturating_sub(since.elapsed()));
    rest.into_iter().for_each(|rest| ui.ctx().request_repaint_after(rest));
    let mut is_over = rest == Some(Duration::ZERO);
    card(ui, "notice", Align2::CENTER_BOTTOM, |ui| match notice {
        Ok(text) => {
            for line in text.lines() {
                let is_command = line.starts_with("palletview ");
                let words = if is_command { egui::RichText::new(line).monospace() } else { line.into() };
                is_over |= ui.add(egui::Label::new(words).selectable(true).wrap()).clicked();
                if is_command && ui.button("Copy").clicked() {
                    ui.ctx().copy_text(line.to_owned());
                }
            }
        }
        Err(fault) => {
            widgets::diagnostic(ui, fault);
            is_over = ui.button("Dismiss").clicked();
        }
    });
    app.notice.take_if(|_| is_over);
}

fn welcome(app: &mut App, ui: &mut Ui) {
    ui.set_width(340.0);
    ui.heading("Nothing is open");
    hint(ui, "Drop a model or a pallet here.");
    ui.horizontal(|ui| {
        app.actions.extend(ui.button("Open…").clicked().then_some(Action::Browse(Purpose::Open)));
        app.actions.extend(ui.button("Open the demo").clicked().then(|| Action::Open("demo".into())));
    });
    ui.separator();
    super::panels::recent(app, ui);
}

fn faults(app: &mut App, ui: &mut Ui) {
    const SHOWN: usize = 3;
    let Some(document) = &app.document else { return };
    ui.strong(if app.monitor.picture.is_some() { "This is the last good picture" } else { "This cannot be shown" });
    document.faults.iter().chain(&app.monitor.fault).take(SHOWN).for_each(|fault| widgets::diagnostic(ui, fault));
    ui.horizontal(|ui| {
        if document.can_show_anyway && ui.button("Show it anyway").clicked() {
            document.show_anyway();
        }
        if app.monitor.fault.is_some() && ui.button("Start over").clicked() {
            app.view.start_over();
            app.view.shot.env = EnvironmentChoice::Auto;
        }
        if document.faults.len() > SHOWN {
            ui.weak(format!("and {} more", document.faults.len() - SHOWN));
        }
    });
}
