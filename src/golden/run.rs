//! Renders shots and holds them against their goldens.

use std::path::PathBuf;

use image::RgbaImage;
use serde_json::json;

use super::framing::{self, Framing};
use super::{NamedShot, Outcome, Report, Results, Suite, Verdict, compare, read_picture};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::output;
use crate::render::Renderer;
use crate::shot::Shot;
use crate::stage::{Input, Stage, Stager};

pub struct Runner {
    /// Write the goldens that are missing or that fail.
    pub bless: bool,
    pub report: Option<Report>,
    stager: Stager,
    renderer: Renderer,
}

impl Default for Runner {
    fn default() -> Self {
        Self { bless: false, report: None, stager: Stager::default(), renderer: Renderer::start() }
    }
}

/// A shot in the course of being judged.
struct Trial {
    golden_path: PathBuf,
    outcome: Outcome,
    expected: Option<RgbaImage>,
    actual: Option<RgbaImage>,
}

impl Runner {
    /// Runs the shots that are `chosen`, and gives each outcome to `watch` as it comes. Only the lack of a working
    /// adapter and a report that cannot be written are an `Err`; anything else fails one shot.
    pub fn run(
        &mut self,
        suite: &Suite,
        chosen: impl Fn(&NamedShot) -> bool,
        mut watch: impl FnMut(&Outcome),
    ) -> Result<Results> {
        let shots = suite.shots.iter().filter(|shot| chosen(shot));
        let outcomes = shots.map(|shot| self.run_one(suite, shot).inspect(&mut watch)).collect::<Result<_>>()?;
        let results = Results::new(outcomes, suite.orphans());
        self.report.iter().try_for_each(|report| report.finish(&results))?;
        Ok(results)
    }

    fn run_one(&mut self, suite: &Suite, shot: &NamedShot) -> Result<Outcome> {
        let input = shot.input.as_ref().map_or_else(|_| shot.asset.clone(), Input::to_string);
        let input = if input.starts_with('-') { format!("./{input}") } else { input };
        let words = ["palletview", &input].into_iter().chain(shot.options.iter().map(String::as_str));
        let outcome = Outcome {
            name: shot.name.clone(),
            verdict: Verdict::Failed,
            comparison: None,
            diagnostics: Diagnostics::default(),
            command: shlex::try_join(words).unwrap_or_default(),
        };
        let golden_path = suite.goldens.join(format!("{}.png", shot.name));
        let mut trial = Trial { golden_path, outcome, expected: None, actual: None };
        let judged = self.judge(shot, &mut trial);
        self.renderer.gpu()?.check()?;
        let Trial { mut outcome, expected, actual, .. } = trial;
        outcome.verdict = outcome.diagnostics.ok(judged).unwrap_or(Verdict::Failed);
        if let Some(report) = &self.report {
            let [expected, actual] = [expected, actual].map(|own| own.filter(|_| outcome.verdict != Verdict::Passed));
            report.keep(&shot.name, expected.as_ref(), actual.as_ref())?;
        }
        Ok(outcome)
    }

    fn render(&mut self, stage: &Stage, shot: &Shot, framing: Option<&Framing>) -> Result<RgbaImage> {
        self.renderer.render(&stage.frame(&framing.map_or_else(|| shot.clone(), |framing| framing.shot(shot)))?)
    }

    fn judge(&mut self, NamedShot { input, shot, .. }: &NamedShot, trial: &mut Trial) -> Result<Verdict> {
        let (path, outcome) = (&trial.golden_path, &mut trial.outcome);
        let mut stage = self.stager.stage(input.as_ref().map_err(Diagnostic::clone)?, shot)?;
        let fitted = Framing::fitted(&mut stage, shot)?;
        let recorded = fitted.as_ref().and_then(|fitted| fitted.recorded(path));
        let actual = trial.actual.insert(self.render(&stage, shot, recorded.as_ref().or(fitted.as_ref()))?);
        outcome.diagnostics = self.renderer.diagnostics(&stage);
        let golden = read_picture(path).map(|golden| &*trial.expected.insert(golden));
        // A picture that lacks something must neither pass nor become the golden.
        if outcome.diagnostics.has_errors() {
            return Ok(Verdict::Failed);
        }
        outcome.comparison = golden.as_ref().ok().map(|golden| compare(golden, actual));
        if outcome.comparison.is_some_and(|comparison| comparison.pass) {
            return Ok(Verdict::Passed);
        }
        if self.bless {
            output::protect_inputs(path, stage.files())?;
            if recorded.is_some() && recorded != fitted {
                *actual = self.render(&stage, shot, fitted.as_ref())?;
                outcome.diagnostics = self.renderer.diagnostics(&stage);
                if outcome.diagnostics.has_errors() {
                    return Ok(Verdict::Failed);
                }
            }
            let (adapter, camera) = (self.renderer.gpu()?.name(), fitted.map(|fitted| json!(fitted).to_string()));
            let mut notes =
                vec![("Software", concat!("palletview ", env!("CARGO_PKG_VERSION"))), ("Adapter", &adapter)];
            notes.extend(camera.as_deref().map(|camera| (framing::KEY, camera)));
            output::save(actual, path, &notes)?;
            return Ok(Verdict::Blessed);
        }
        golden.map(|_| Verdict::Failed).map_err(|error| match error.code {
            Code::MissingFile => Diagnostic {
                message: "this golden does not exist".to_owned(),
                remedy: "run again with --bless, and look at what it writes".to_owned(),
                ..error
            },
            _ => error,
        })
    }
}
