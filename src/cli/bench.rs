use std::time::Instant;

use glam::Quat;
use serde::Serialize;

use super::{Finding, Subject, print, print_json, tell};
use crate::diagnostic::Result;
use crate::math::median;
use crate::render::{Output, Renderer};
use crate::shot::{Shot, Sun, Vector};
use crate::stage::{Frame, Input, Stager};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  palletview bench demo:map --size 1920x1080 --frames 50   The median of 50 frames")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    shot: Shot,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    /// Reading and posing the asset, and filtering the environment.
    load_ms: f64,
    /// From then until the first frame is finished: decoding, uploading and compiling too.
    first_frame_ms: f64,
    frame_ms: f64,
    /// The part of a frame before it is handed to the device.
    cpu_frame_ms: f64,
    frames: u32,
    triangles: usize,
    adapter: String,
    passes: serde_json::Map<String, serde_json::Value>,
}

pub fn run(args: &Args) -> Result<Finding> {
    let since = |start: Instant| start.elapsed().as_secs_f64() * 1e3;
    let start = Instant::now();
    let mut renderer = Renderer::start();
    let mut stage = Stager::default().stage(&Input::one(&args.subject.input, &args.subject.open)?, &args.shot)?;
    let (first, frames) = (stage.frame(&args.shot)?, args.shot.frames.unwrap_or(20));
    let load_ms = since(start);
    renderer.draw(&first, Output::Display)?;
    renderer.gpu()?.finish()?;
    let first_frame_ms = since(start) - load_ms;

    let shots: Vec<_> = (1..=frames).map(|step| moved(&first, step)).collect();
    let (mut cpu_times, mut frame_times) = (Vec::new(), Vec::new());
    for (shot, step) in shots.iter().zip(1..) {
        let start = Instant::now();
        if stage.is_moving() {
            stage.seek(shot, shot.frame_time_s(step))?;
        }
        renderer.draw(&stage.frame(shot)?, Output::Display)?;
        cpu_times.push(since(start));
        renderer.gpu()?.finish()?;
        frame_times.push(since(start));
    }
    // Timestamps slow a frame, so they get frames of their own.
    let timed = shots.iter().take(9).map(|shot| renderer.time_passes(&stage.frame(shot)?));
    let timed = timed.collect::<Result<Vec<_>>>()?;
    let pass_time = |name| median(timed.iter().flatten().filter(|(pass, _)| *pass == name).map(|(_, ms)| *ms));

    let report = Report {
        load_ms,
        first_frame_ms,
        frame_ms: median(frame_times),
        cpu_frame_ms: median(cpu_times),
        frames,
        triangles: stage.posed.triangle_count(),
        adapter: renderer.gpu()?.name(),
        passes: timed[0].iter().map(|&(name, _)| (name.to_owned(), pass_time(name).into())).collect(),
    };
    if args.subject.json { print_json(&report) } else { print(&report) }?;
    let diagnostics = renderer.diagnostics(&stage);
    diagnostics.faults().for_each(tell);
    Ok(Finding::when(diagnostics.has_errors()))
}

/// The shot with its camera and its sun swung a few degrees apart, so that nothing of the last frame can be kept.
fn moved(first: &Frame<'_>, step: u32) -> Shot {
    let turn = Quat::from_rotation_y(0.1 * (0.3 * step as f32).sin());
    let (eye, target) = (first.viewpoint.eye, first.focus());
    let sun = first.sun.map(|sun| Sun::Toward(turn.inverse() * sun.back)).or(first.shot.sun);
    Shot { eye: Some(Vector(target + turn * (eye - target))), target: Some(Vector(target)), sun, ..first.shot.clone() }
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}\n{} triangles, median of {} frames", self.adapter, self.triangles, self.frames)?;
        let mut row = |name: &str, ms: f64| write!(f, "\n{name:<12} {ms:>8.2} ms");
        row("load", self.load_ms)?;
        row("first frame", self.first_frame_ms)?;
        row("frame", self.frame_ms)?;
        row("  cpu", self.cpu_frame_ms)?;
        self.passes.iter().try_for_each(|(name, ms)| row(&format!("  {name}"), ms.as_f64().unwrap_or_default()))
    }
}
