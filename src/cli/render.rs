use std::collections::HashSet;
use std::path::{Path, PathBuf};

use image::RgbaImage;

use super::{Finding, progress_bar, tell};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Printable, Result};
use crate::output::{self, Animation, ContactSheet, Format, FrameNames};
use crate::render::Renderer;
use crate::shot::{Background, Shot};
use crate::stage::{Contents, Input, OpenOptions, Stage, Stager};

#[derive(clap::Args)]
#[group(skip)]
#[command(after_help = "Examples:
  palletview render model.glb -o out.png --ground               A still, with a shadow under it
  palletview render demo:avatar --profile all -o out.png        Built-in, URP and HDRP side by side
  palletview render demo:avatar --turntable --fps 25 -o a.gif   One orbit
  palletview render demo -o pictures/                           Every asset, and a contact sheet")]
pub struct Args {
    /// Model files, pallets, workspaces, definitions, barcodes, or demo
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// A .png, .gif, .jpg, .webp or .exr file; or a folder, which gets a PNG of every asset and a contact sheet. A
    /// sequence is an animated .gif or .png, or else numbered frames; #### or %04d in the name places the number
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    open: OpenOptions,
    #[command(flatten)]
    shot: Shot,
}

pub fn run(args: &Args) -> Result<Finding> {
    args.shot.validate()?;
    let out = &args.output;
    let mut camera = Camera { renderer: Renderer::start(), stager: Stager::default(), shot: &args.shot };
    let is_folder =
        out.is_dir() || out.extension().is_none() || out.to_string_lossy().ends_with(std::path::is_separator);
    match &args.input[..] {
        [input] if !is_folder => {
            let (_, diagnostics) = camera.shoot(&Input::one(input, &args.open)?, out, true)?;
            diagnostics.faults().for_each(tell);
            Ok(Finding::when(diagnostics.has_errors()))
        }
        _ if !is_folder && Format::of(out).is_ok() => {
            Err(Diagnostic::error(Code::Usage, "several inputs cannot share one picture", "give -o a folder")
                .in_file(out.display()))
        }
        inputs => camera.shoot_all(inputs, &args.open, out),
    }
}

struct Camera<'a> {
    renderer: Renderer,
    stager: Stager,
    shot: &'a Shot,
}

impl Camera<'_> {
    /// Gives back the picture, or a sequence's first, unless it is an EXR. A sequence `may_animate` one file.
    fn shoot(&mut self, input: &Input, path: &Path, may_animate: bool) -> Result<(Option<RgbaImage>, Diagnostics)> {
        let format = Format::of(path)?;
        if format == Format::Jpeg && self.shot.background == Background::Transparent {
            let error =
                Diagnostic::error(Code::Usage, "JPEG cannot hold a transparent background", "write a .png or a .webp");
            return Err(error.in_file(path.display()));
        }
        let mut stage = self.stager.stage(input, self.shot)?;
        let picture = match self.shot.frame_count() {
            Some(count) => self.film(&mut stage, path, count, may_animate)?,
            None => {
                output::protect_inputs(path, stage.files())?;
                self.still(&stage, self.shot, path)?
            }
        };
        Ok((picture, self.renderer.diagnostics(&stage)))
    }

    fn still(&mut self, stage: &Stage, shot: &Shot, path: &Path) -> Result<Option<RgbaImage>> {
        let frame = stage.frame(shot)?;
        if Format::of(path)? == Format::Exr {
            return output::save_exr(&self.renderer.render_linear(&frame)?, path).map(|()| None);
        }
        let picture = self.renderer.render(&frame)?;
        output::save(&picture, path, &[]).map(|()| Some(picture))
    }

    fn film(&mut self, stage: &mut Stage, path: &Path, count: u32, may_animate: bool) -> Result<Option<RgbaImage>> {
        let (shot, names) = (self.shot, FrameNames::of(path, count));
        let is_animated = may_animate && !names.is_pattern && matches!(Format::of(path)?, Format::Gif | Format::Png);
        let mut animation = is_animated.then(|| Animation::new(shot.fps));
        let paths =
            if is_animated { vec![path.to_owned()] } else { (0..count).map(|frame| names.path(frame)).collect() };
        paths.iter().try_for_each(|path| output::protect_inputs(path, stage.files()))?;
        output::check_writable(&paths[0])?;

        let camera = stage.hold_camera(shot, shot.frame_time_s(0)..shot.frame_time_s(count))?;
        let (bar, mut first) = (progress_bar(if may_animate { count as usize } else { 0 }), None);
        for frame in 0..count {
            let turns = if shot.turntable { frame as f32 / count as f32 } else { 0.0 };
            let shot = camera.map_or_else(|| shot.clone(), |camera| camera.shot(shot, turns));
            stage.seek(&shot, shot.frame_time_s(frame))?;
            match &mut animation {
                Some(animation) => animation.add(&self.renderer.render(&stage.frame(&shot)?)?)?,
                None => first = first.or(self.still(stage, &shot, &paths[frame as usize])?),
            }
            bar.inc(1);
        }
        animation.map_or(Ok(()), |animation| animation.save(path)).map(|()| first)
    }

    /// Shoots every asset into `folder`. One that fails does not stop the rest.
    fn shoot_all(&mut self, paths: &[PathBuf], open: &OpenOptions, folder: &Path) -> Result<Finding> {
        let (mut inputs, mut told) = (Vec::new(), Diagnostics::default());
        for contents in paths.iter().filter_map(|path| told.ok(Contents::of(path, open))).collect::<Vec<_>>() {
            told.extend(contents.faults.iter().cloned());
            inputs.extend(contents.assets());
        }
        told.iter().for_each(tell);
        let mut taken = HashSet::new();
        let mut free_path = |name: &str| {
            let mut names =
                (1..).map(|copy| if copy == 1 { format!("{name}.png") } else { format!("{name}-{copy}.png") });
            folder.join(names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default())
        };
        let pictures: Vec<_> = inputs.iter().map(|input| free_path(&input.picture_name())).collect();
        let sheet_count = if inputs.len() > 1 { inputs.len().div_ceil(ContactSheet::MOST_PICTURES) } else { 0 };
        let sheets: Vec<_> = (0..sheet_count).map(|_| free_path("contact-sheet")).collect();
        let count = self.shot.frame_count().unwrap_or(0);
        let frames = pictures.iter().flat_map(|path| (0..count).map(|frame| FrameNames::of(path, count).path(frame)));
        protect_each_other(&inputs, pictures.iter().chain(&sheets).cloned().chain(frames))?;

        let (bar, mut written) = (progress_bar(inputs.len()), 0);
        let jobs: Vec<_> = inputs.iter().zip(&pictures).collect();
        for (page, jobs) in jobs.chunks(ContactSheet::MOST_PICTURES).enumerate() {
            let mut sheet = ContactSheet::default();
            for &(input, path) in jobs {
                let label = path.strip_prefix(folder).unwrap_or(path).with_extension("").display().to_string();
                bar.set_message(Printable(&label).to_string());
                let before = told.len();
                match self.shoot(input, path, false) {
                    Err(error) if matches!(error.code, Code::NoAdapter | Code::Graphics) => return Err(error),
                    Err(error) => told.push(error),
                    Ok((picture, diagnostics)) => {
                        picture.iter().for_each(|picture| sheet.add(picture, &label, diagnostics.has_errors()));
                        told.extend(diagnostics.faults().cloned());
                        written += 1;
                    }
                }
                bar.suspend(|| told[before..].iter().for_each(tell));
                bar.inc(1);
            }
            if let Some(path) = sheets.get(page).filter(|_| sheet.count() > 0) {
                output::save(&sheet.draw(), path, &[])?;
            }
        }
        drop(bar);
        if written == 0 {
            return Err(Diagnostic::error(Code::Usage, "no picture was written", "name at least one asset that opens"));
        }
        tell(format_args!("wrote {written} of {} pictures to {}", inputs.len(), folder.display()));
        Ok(Finding::when(told.has_errors()))
    }
}

/// Refuses, before anything is written, to put one asset's picture over an image that another one uses.
fn protect_each_other(inputs: &[Input], outputs: impl Iterator<Item = PathBuf>) -> Result<()> {
    let existing: HashSet<_> = outputs.filter_map(|path| path.canonicalize().ok()).collect();
    let roots: HashSet<_> = inputs.iter().filter_map(|input| input.file.source().disk_path()).collect();
    if !existing.iter().flat_map(|path| path.ancestors()).any(|folder| roots.contains(folder)) {
        return Ok(());
    }
    let files = inputs.iter().filter_map(|input| input.load().ok()).flat_map(|asset| asset.files);
    let mut used = files.filter_map(|file| file.disk_path()?.canonicalize().ok());
    used.find(|path| existing.contains(path)).map_or(Ok(()), |path| output::protect_inputs(&path, [path.clone()]))
}
