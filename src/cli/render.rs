use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Finding, tell};
use crate::diagnostic::{Code, Diagnostic, Printable, Result};
use crate::output::{self, Format};
use crate::render::Renderer;
use crate::shot::{Background, Shot};
use crate::stage::{Input, OpenOptions, Stager};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Model files, pallet folders, definitions inside them, or demo
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// A .png, .jpg, .webp or .exr file; or a folder, which gets a PNG of every asset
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
        [input] if !is_folder => camera.shoot(&Input::one(input, &args.open)?, out),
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
    fn shoot(&mut self, input: &Input, path: &Path) -> Result<Finding> {
        let format = Format::of(path)?;
        if format == Format::Jpeg && self.shot.background == Background::Transparent {
            let error =
                Diagnostic::error(Code::Usage, "JPEG cannot hold a transparent background", "write a .png or a .webp");
            return Err(error.in_file(path.display()));
        }
        let stage = self.stager.stage(input, self.shot)?;
        output::protect_inputs(path, stage.files())?;
        let frame = stage.frame(self.shot)?;
        match format {
            Format::Exr => output::save_exr(&self.renderer.render_linear(&frame)?, path)?,
            _ => output::save(&self.renderer.render(&frame)?, path, &[])?,
        }
        let diagnostics = self.renderer.diagnostics(&stage);
        diagnostics.iter().for_each(tell);
        Ok(Finding::when(diagnostics.has_errors()))
    }

    /// Shoots every asset into `folder`. One that fails does not stop the rest.
    fn shoot_all(&mut self, paths: &[PathBuf], open: &OpenOptions, folder: &Path) -> Result<Finding> {
        let found = paths.iter().map(|path| Input::all(path, open));
        let inputs: Vec<_> = found
            .flat_map(|found| found.map_or_else(|error| vec![Err(error)], |all| all.into_iter().map(Ok).collect()))
            .collect();
        let (total, mut written, mut is_whole, mut taken) = (inputs.len(), 0, true, HashSet::new());
        for (number, input) in (1..).zip(inputs) {
            let result = input.and_then(|input| {
                let name = input.picture_name();
                let names =
                    (1..).map(|copy| if copy == 1 { format!("{name}.png") } else { format!("{name}-{copy}.png") });
                let path =
                    folder.join(names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default());
                tell(format_args!("[{number}/{total}] {}", Printable(&path.to_string_lossy())));
                self.shoot(&input, &path)
            });
            is_whole &= result == Ok(Finding::Nothing);
            match result {
                Ok(_) => written += 1,
                // With nothing written at all, the last fault is the command's own.
                Err(error)
                    if matches!(error.code, Code::NoAdapter | Code::Graphics) || (number, written) == (total, 0) =>
                {
                    return Err(error);
                }
                Err(error) => tell(error),
            }
        }
        Ok(Finding::when(!is_whole))
    }
}
