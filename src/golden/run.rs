//! Renders shots and holds them against their goldens.

use std::path::PathBuf;

use image::RgbaImage;
use serde::Serialize;

use super::{Comparison, NamedShot, compare, heat_map, read_picture};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::output;
use crate::render::Renderer;
use crate::stage::{Input, OpenOptions, Stager};

pub struct Runner {
    pub goldens: PathBuf,
    /// Write the goldens that are missing or that fail.
    pub bless: bool,
    /// Where to put the picture and the heat map of each shot that fails.
    pub failures: Option<PathBuf>,
    pub open: OpenOptions,
    stager: Stager,
    renderer: Renderer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Passed,
    Blessed,
    Failed,
}

#[derive(Debug, Serialize)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    pub comparison: Option<Comparison>,
    pub diagnostics: Diagnostics,
}

impl Runner {
    pub fn new(goldens: PathBuf) -> Self {
        let (open, stager) = Default::default();
        Self { goldens, bless: false, failures: None, open, stager, renderer: Renderer::start() }
    }

    /// Runs one shot. Only the lack of a working adapter is an `Err`; anything else fails just this shot.
    pub fn run(&mut self, shot: &NamedShot) -> Result<Outcome> {
        let mut outcome = Outcome {
            name: shot.name.clone(),
            verdict: Verdict::Failed,
            comparison: None,
            diagnostics: Diagnostics::default(),
        };
        let judged = self.judge(shot, &mut outcome);
        self.renderer.gpu()?.check()?;
        outcome.verdict = outcome.diagnostics.ok(judged).unwrap_or(Verdict::Failed);
        Ok(outcome)
    }

    fn judge(&mut self, NamedShot { name, input, shot }: &NamedShot, outcome: &mut Outcome) -> Result<Verdict> {
        let stage = self.stager.stage(&Input::one(input, &self.open)?, shot)?;
        let actual = self.renderer.render(&stage.frame(shot)?)?;
        outcome.diagnostics = self.renderer.diagnostics(&stage);
        // A picture that lacks something must neither pass nor become the golden.
        if outcome.diagnostics.has_errors() {
            return Ok(Verdict::Failed);
        }
        let path = self.goldens.join(format!("{name}.png"));
        let golden = read_picture(&path);
        outcome.comparison = golden.as_ref().ok().map(|golden| compare(golden, &actual));
        if outcome.comparison.is_some_and(|comparison| comparison.pass) {
            return Ok(Verdict::Passed);
        }
        if self.bless {
            output::protect_inputs(&path, stage.files())?;
            let software = concat!("palletview ", env!("CARGO_PKG_VERSION"));
            output::save(&actual, &path, &[("Software", software), ("Adapter", &self.renderer.gpu()?.name())])?;
            return Ok(Verdict::Blessed);
        }
        self.keep_failure(name, &actual, golden.as_ref().ok())?;
        golden.map(|_| Verdict::Failed).map_err(|error| match error.code {
            Code::MissingFile => Diagnostic {
                message: "this golden does not exist".to_owned(),
                remedy: "run again with --bless, and look at what it writes".to_owned(),
                ..error
            },
            _ => error,
        })
    }

    fn keep_failure(&self, name: &str, actual: &RgbaImage, golden: Option<&RgbaImage>) -> Result<()> {
        let Some(folder) = &self.failures else { return Ok(()) };
        output::save(actual, &folder.join(format!("{name}.actual.png")), &[])?;
        golden.map_or(Ok(()), |golden| {
            output::save(&heat_map(golden, actual), &folder.join(format!("{name}.heat.png")), &[])
        })
    }
}
