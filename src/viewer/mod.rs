//! The window. It edits a [`Shot`] and shows what `render` would write for it.

mod acting;
mod orbit;
mod toolbar;
mod viewport;

use eframe::{egui, egui_wgpu};

use self::acting::ActingBar;
use self::toolbar::Request;
use self::viewport::Viewport;
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::render::{Output, Renderer};
use crate::shot::{LookAt, Shot};
use crate::stage::{Input, Stager};

/// Opens a window on `input` and returns when it is closed. Whatever is wrong with the asset goes to `report`.
pub fn show(input: &Input, mut shot: Shot, report: impl Fn(&Diagnostic)) -> Result<()> {
    shot.look_at.get_or_insert(LookAt::Auto);
    let mut renderer = Renderer::start();
    let stage = Stager::default().stage(input, &shot)?;
    // Uploads and compiles before the window appears, so that it never stands empty.
    renderer.draw(&stage.frame(&shot)?, Output::Display)?;
    let diagnostics = renderer.diagnostics(&stage);
    diagnostics.faults().for_each(report);

    let gpu = renderer.gpu()?.clone();
    let existing = egui_wgpu::WgpuSetupExisting {
        instance: gpu.instance,
        adapter: gpu.adapter,
        device: gpu.device,
        queue: gpu.queue,
    };
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_title(format!("{} - palletview", input.file.stem()))
            .with_inner_size([shot.size.width as f32, shot.size.height as f32])
            .with_min_inner_size([760.0, 400.0]),
        wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup: existing.into(), ..Default::default() },
        // Dithering would change the picture's pixels.
        dithering: false,
        ..Default::default()
    };
    let status = format!("{input}   {} triangles", stage.posed.triangle_count());
    let app = App {
        hint: match stage.asset.scene.map {
            Some(_) => "Drag to look; W, A, S, D, Q and E to fly; Shift for speed",
            None => "Drag to orbit, right-drag to pan, scroll to zoom",
        },
        acting: ActingBar::new(&stage.asset.scene, &shot),
        viewport: Viewport::new(renderer, stage, shot),
        status,
        diagnostics: diagnostics.faults().cloned().collect(),
    };
    let create = Box::new(|context: &eframe::CreationContext<'_>| {
        context.egui_ctx.set_theme(egui::Theme::Dark);
        Ok(Box::new(app) as Box<dyn eframe::App>)
    });
    eframe::run_native("palletview", options, create).map_err(|error| {
        let remedy = "run it in a desktop session, or use `palletview render`, which needs no display";
        // winit puts the path of its own source file before the cause.
        let cause = error.to_string();
        let cause =
            cause.rsplit_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(&*cause, |(_, cause)| cause);
        Diagnostic::error(Code::Window, format!("cannot open a window: {cause}"), remedy)
    })
}

struct App {
    acting: Option<ActingBar>,
    viewport: Viewport,
    status: String,
    hint: &'static str,
    diagnostics: Vec<Diagnostic>,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        let bar = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::Margin::symmetric(10, 6));
        let request =
            egui::Panel::top("toolbar").frame(bar).show(ui, |ui| toolbar::show(ui, &mut self.viewport.shot)).inner;
        if request == Some(Request::ResetView) {
            self.viewport.reset_view();
        }
        if let Some(acting) = &self.acting {
            egui::Panel::top("acting").frame(bar).show(ui, |ui| acting.show(ui, &mut self.viewport));
        }
        egui::Panel::bottom("status").frame(bar).show(ui, |ui| self.status_bar(ui));
        egui::CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, frame));
    }
}

impl App {
    fn status_bar(&self, ui: &mut egui::Ui) {
        if !self.diagnostics.is_empty() {
            egui::ScrollArea::vertical().max_height(72.0).auto_shrink([false, true]).show(ui, |ui| {
                for diagnostic in &self.diagnostics {
                    let visuals = ui.visuals();
                    let color = if diagnostic.severity == Severity::Error {
                        visuals.error_fg_color
                    } else {
                        visuals.warn_fg_color
                    };
                    ui.colored_label(color, diagnostic.to_string());
                }
            });
        }
        egui::Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(&self.status), |ui| ui.weak(self.hint));
    }
}
