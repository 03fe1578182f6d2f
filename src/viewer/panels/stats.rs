//! What the scene holds, and what it costs to draw.

use eframe::egui::{self, RichText, Ui};

use crate::viewer::document::Loaded;
use crate::viewer::widgets::{fact, hint, row, section};
use crate::viewer::{App, theme};

pub fn show(app: &App, loaded: &Loaded, ui: &mut Ui) {
    let Some(picture) = &app.monitor.picture else { return hint(ui, "Nothing has been drawn yet.") };
    let scene = &loaded.asset.scene;
    section(ui, "Contents", "", true, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let counts = [
            ("Triangles", picture.posed.triangle_count()),
            ("Nodes", loaded.rows.len()),
            ("Materials", loaded.materials.len()),
            ("Images", std::collections::HashSet::<_>::from_iter(scene.images()).len()),
            ("Shapes", loaded.shapes.len()),
            ("Spring joints", scene.springs.iter().map(|own| own.joints.len()).sum()),
            ("Lights", picture.posed.lights.len()),
        ];
        counts.into_iter().for_each(|(title, count)| fact(ui, title, grouped(count)));
        fact(
            ui,
            "Size",
            format!(
                "{} m",
                picture.posed.bounds.size().max(glam::Vec3::ZERO).to_array().map(|own| format!("{own:.2}")).join(" × ")
            ),
        );
    });
    let (memory, mebibytes) = (&picture.memory, |bytes: u64| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)));
    section(ui, "GPU memory", mebibytes(memory.textures + memory.geometry + memory.targets), true, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        [("Textures", memory.textures), ("Geometry", memory.geometry), ("Targets", memory.targets)]
            .into_iter()
            .for_each(|(title, bytes)| fact(ui, title, mebibytes(bytes)));
        fact(ui, "Pipelines", grouped(memory.pipelines));
    });
    section(ui, "Frame", format!("{:.1} ms", picture.drawing.frame_ms), true, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        fact(
            ui,
            "Picture",
            format!(
                "{} × {} at {:.0}%",
                picture.shot.size.width,
                picture.shot.size.height,
                100.0 * picture.drawing.scale
            ),
        );
        let longest_ms = picture.passes.iter().map(|(_, ms)| *ms).fold(f64::MIN_POSITIVE, f64::max);
        for (name, ms) in &picture.passes {
            row(ui, RichText::new(*name).weak(), "", |ui| {
                let (rail, _) =
                    ui.allocate_exact_size(egui::vec2(ui.available_width() - 76.0, 6.0), egui::Sense::hover());
                ui.painter().rect_filled(
                    rail.with_max_x(rail.left() + 1.0 + rail.width() * (ms / longest_ms) as f32),
                    3.0,
                    theme::ACCENT,
                );
                ui.label(format!("{ms:.2} ms"));
            });
        }
        ui.add_space(6.0);
        hint(ui, &app.adapter);
    });
}

/// `1,234,567`.
fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
