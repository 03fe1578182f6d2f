//! The window. It edits a [`Shot`] and shows what `render` would write for it.

mod actions;
mod app;
mod capture;
mod catalog;
mod commands;
mod dialogs;
mod document;
mod engine;
mod gallery;
mod monitor;
mod orbit;
mod panels;
mod settings;
mod steering;
mod theme;
mod view;
mod viewport;
mod widgets;
mod worker;

use std::path::Path;
use std::sync::Arc;

use eframe::{egui, egui_wgpu};

pub use self::app::App;
pub use self::settings::Settings;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::render::Gpu;
use crate::shot::{LookAt, Shot};
use crate::stage::OpenOptions;

/// What the window opens on.
pub struct Launch {
    found: catalog::Found,
    options: OpenOptions,
    shot: Shot,
    /// Is told once of each fault of what is shown.
    pub report: fn(&Diagnostic),
}

impl Launch {
    /// Fails if `input` holds nothing to show. Nothing is read yet.
    pub fn new(input: &Path, options: OpenOptions, mut shot: Shot) -> Result<Self> {
        shot.validate()?;
        (shot.profile, shot.unity_project) = (Some(shot.profiles()?), None);
        (shot.frames, shot.turntable) = (None, false);
        shot.look_at.get_or_insert(LookAt::Auto);
        Ok(Self { found: catalog::Found::at(input, options.clone())?, options, shot, report: |_| {} })
    }
}

/// Opens a window, and returns when it is closed.
pub fn show(launch: Launch) -> Result<()> {
    let gpu = Gpu::open()?;
    let size = [launch.shot.size.width as f32, launch.shot.size.height as f32];
    let is_sized = launch.shot.size != Shot::default().size;
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default()
            .with_app_id("palletview")
            .with_title(format!("{} - palletview", launch.found.input.file.stem()))
            .with_inner_size(size)
            .with_min_inner_size([760.0, 400.0]),
        // It has the last word, after the remembered size.
        window_builder: Some(Box::new(
            move |own| if is_sized { own.with_inner_size(size).with_maximized(false) } else { own },
        )),
        wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup: window_device(&gpu).into(), ..Default::default() },
        // Dithering would change the picture's pixels.
        dithering: false,
        ..Default::default()
    };
    let create = Box::new(|context: &eframe::CreationContext<'_>| {
        // wgpu's own handler would panic, and unsaved edits would go with the window.
        let warn = |error: wgpu::Error| Diagnostic::warning(Code::Window, error.to_string(), "save, and open it again");
        let report = launch.report;
        context
            .wgpu_render_state
            .iter()
            .for_each(|own| own.device.on_uncaptured_error(Arc::new(move |error| report(&warn(error)))));
        let settings = context.storage.map(Settings::load).unwrap_or_default();
        Ok(Box::new(App::new(&context.egui_ctx, gpu, launch, settings)) as Box<dyn eframe::App>)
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

/// eframe opens the window's own device, since only it knows which adapters can reach the display.
fn window_device(pictures: &Gpu) -> egui_wgpu::WgpuSetupCreateNew {
    let mut setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    setup.instance_descriptor.backends = pictures.adapter.get_info().backend.into();
    setup.device_descriptor = Arc::new(|adapter| wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    });
    setup
}
