//! Renders shots and holds them against their goldens.

use std::path::PathBuf;

use image::RgbaImage;
use serde_json::json;

use super::cause::causes;
use super::compare::{changed_pixels, compare_within, flip_score};
use super::framing::{self, Framing};
use super::{NamedShot, Outcome, Report, Results, Shard, Suite, Tolerance, Verdict, read_picture};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::output;
use crate::render::Renderer;
use crate::stage::{Input, Stager};

pub struct Runner {
    /// Write the goldens that are missing or that fail.
    pub bless: bool,
    pub report: Option<Report>,
    pub shard: Option<Shard>,
    stager: Stager,
    renderer: Renderer,
}

impl Default for Runner {
    fn default() -> Self {
        Self { bless: false, report: None, shard: None, stager: Stager::default(), renderer: Renderer::start() }
    }
}

/// A shot in the course of being judged.
struct Trial {
    golden_path: PathBuf,
    outcome: Outcome,
    expected: Option<RgbaImage>,
    actual: Option<RgbaImage>,
    /// The options that give the recorded camera, if it is not the one that would be fitted now.
    camera: Vec<String>,
}

impl Runner {
    /// Runs the shots that are `chosen` and in its shard, and gives each outcome to `watch` as it comes. Only the lack of a working
    /// adapter and a report that cannot be written are an `Err`; anything else fails one shot.
    pub fn run(
        &mut self,
        suite: &Suite,
        chosen: impl Fn(&NamedShot) -> bool,
        mut watch: impl FnMut(&Outcome),
    ) -> Result<Results> {
        let shard = self.shard;
        let shots = suite.shots.iter().filter(|shot| chosen(shot) && shard.is_none_or(|own| own.holds(shot)));
        let outcomes = shots.map(|shot| self.run_one(suite, shot).inspect(&mut watch)).collect::<Result<_>>()?;
        let results = Results { shard, ..Results::new(outcomes, suite.orphans()) };
        self.report.iter().try_for_each(|report| report.finish(&results))?;
        Ok(results)
    }

    fn run_one(&mut self, suite: &Suite, shot: &NamedShot) -> Result<Outcome> {
        let outcome = Outcome::failed(shot.name.clone());
        let golden_path = suite.goldens.join(format!("{}.png", shot.name));
        let mut trial = Trial { golden_path, outcome, expected: None, actual: None, camera: Vec::new() };
        let judged = self.judge(shot, &mut trial);
        self.renderer.gpu()?.check()?;
        let Trial { mut outcome, expected, actual, camera, .. } = trial;
        outcome.command = command(shot, &camera);
        outcome.verdict = outcome.diagnostics.ok(judged).unwrap_or(Verdict::Failed);
        if let Some(report) = &self.report {
            let [expected, actual] = [expected, actual].map(|own| own.filter(|_| outcome.verdict != Verdict::Passed));
            report.keep(shot, expected.as_ref(), actual.as_ref())?;
        }
        Ok(outcome)
    }

    fn judge(&mut self, NamedShot { input, shot, tolerance, .. }: &NamedShot, trial: &mut Trial) -> Result<Verdict> {
        let (path, outcome) = (&trial.golden_path, &mut trial.outcome);
        let mut stage = self.stager.stage(input.as_ref().map_err(Diagnostic::clone)?, shot)?;
        let fitted = Framing::fitted(&mut stage, shot)?;
        let recorded = fitted.as_ref().and_then(|fitted| fitted.recorded(path));
        let held = recorded.as_ref().filter(|_| recorded != fitted);
        trial.camera = held.map(Framing::options).unwrap_or_default();
        let framed = |framing: Option<&Framing>| framing.map_or_else(|| shot.clone(), |own| own.shot(shot));
        let as_blessed = framed(held.or(fitted.as_ref()));
        let frame = stage.frame(&as_blessed)?;
        let actual = trial.actual.insert(self.renderer.render(&frame)?);
        outcome.diagnostics = self.renderer.diagnostics(&stage);
        let golden = read_picture(path).map(|golden| &*trial.expected.insert(golden));
        // A picture that lacks something must neither pass nor become the golden.
        if outcome.diagnostics.has_errors() {
            return Ok(Verdict::Failed);
        }
        outcome.comparison = golden.as_ref().ok().map(|golden| compare_within(golden, actual, *tolerance));
        if outcome.comparison.is_some_and(|comparison| comparison.pass) {
            return Ok(Verdict::Passed);
        }
        if self.bless {
            output::protect_inputs(path, stage.files())?;
            if held.is_some() {
                trial.camera.clear();
                *actual = self.renderer.render(&stage.frame(&framed(fitted.as_ref()))?)?;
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
        if let Some(golden) = golden.as_ref().ok().filter(|golden| golden.dimensions() == actual.dimensions()) {
            outcome.flip = flip_score(golden, actual);
            let mut changed = changed_pixels(golden, actual, *tolerance);
            // A faint change of much of the picture has no single pixel that counts.
            if changed.is_empty() {
                changed = changed_pixels(golden, actual, Tolerance(0));
            }
            outcome.causes = causes(&frame, &changed);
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

fn command(shot: &NamedShot, camera: &[String]) -> String {
    let input = shot.input.as_ref().map_or_else(|_| shot.asset.clone(), Input::to_string);
    let input = if input.starts_with('-') { format!("./{input}") } else { input };
    let options = shot.options.iter().filter(|option| camera.is_empty() || !option.starts_with("--target="));
    shlex::try_join(["palletview", &input].into_iter().chain(options.chain(camera).map(String::as_str)))
        .unwrap_or_default()
}
