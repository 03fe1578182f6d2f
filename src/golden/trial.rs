//! One shot's way to its verdict: it is shot on the device, and then judged without it.

use std::path::PathBuf;

use image::RgbaImage;
use serde_json::json;

use super::cause::causes;
use super::compare::compare_within;
use super::framing::{self, Framing};
use super::{Flip, NamedShot, Outcome, Report, Verdict, read_picture};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::output;
use crate::render::Renderer;
use crate::shot::Shot;
use crate::stage::{Input, Stage, Stager};

pub struct Trial<'a> {
    pub shot: &'a NamedShot,
    pub golden: PathBuf,
    pub bless: bool,
}

/// A shot's picture, and how it was made.
pub struct Take {
    picture: RgbaImage,
    stage: Stage,
    /// With its camera fixed.
    shot: Shot,
    framing: Option<Framing>,
    /// Whether `framing` is the golden's, and not the one that would be fitted now.
    is_held: bool,
    /// Whether it failed under the golden's camera, so that the golden must go even if this picture is like it.
    is_reframed: bool,
    diagnostics: Diagnostics,
    adapter: String,
}

/// What a report shows beside a shot's picture.
#[derive(Default)]
struct Evidence {
    expected: Option<RgbaImage>,
    heat_map: Option<RgbaImage>,
}

impl Trial<'_> {
    pub fn shoot(&self, stager: &mut Stager, renderer: &mut Renderer) -> Result<Take> {
        let NamedShot { input, shot: asked, .. } = self.shot;
        let mut stage = stager.stage(input.as_ref().map_err(Diagnostic::clone)?, asked)?;
        let fitted = Framing::fitted(&mut stage, asked)?;
        let mut held = fitted.as_ref().and_then(|own| own.recorded(&self.golden).filter(|recorded| recorded != own));
        let was_held = held.is_some();
        let (shot, picture) = loop {
            let shot = held.as_ref().or(fitted.as_ref()).map_or_else(|| asked.clone(), |own| own.shot(asked));
            let picture = renderer.render(&stage.frame(&shot)?)?;
            // A new golden is framed afresh.
            if held.take_if(|_| self.bless && !self.matches(&picture)).is_none() {
                break (shot, picture);
            }
        };
        let (mut diagnostics, adapter) = (renderer.diagnostics(&stage), renderer.gpu()?.name());
        let blind_spots = [
            (
                fitted.as_ref().zip(held.as_ref()).is_some_and(|(now, then)| now.has_left(then)),
                "the asset's size or place has changed, so this golden's camera may miss a part of it",
                "if that is meant, delete the golden and bless again",
            ),
            (
                picture.pixels().all(|own| *own == picture[(0, 0)]),
                "the picture is one flat colour, so it tests little",
                "check the shot's camera and light",
            ),
        ];
        for (_, message, remedy) in blind_spots.into_iter().filter(|(applies, ..)| *applies) {
            diagnostics.push(Diagnostic::warning(Code::BadValue, message, remedy).in_file(self.golden.display()));
        }
        let (is_held, is_reframed) = (held.is_some(), was_held && held.is_none());
        Ok(Take { picture, stage, shot, is_held, is_reframed, framing: held.or(fitted), diagnostics, adapter })
    }

    fn matches(&self, picture: &RgbaImage) -> bool {
        read_picture(&self.golden).is_ok_and(|golden| compare_within(&golden, picture, self.shot.tolerance).0.pass)
    }

    /// Only a report that cannot be written is an `Err`.
    pub fn judge(&self, take: &Result<Take>, report: Option<&Report>) -> Result<Outcome> {
        let (mut outcome, mut evidence) = (Outcome::failed(self.shot.name.clone()), Evidence::default());
        let verdict =
            take.as_ref().map_err(Diagnostic::clone).and_then(|take| self.verdict(take, &mut outcome, &mut evidence));
        outcome.verdict = outcome.diagnostics.ok(verdict).unwrap_or(Verdict::Failed);
        let take = take.as_ref().ok();
        outcome.command = self.command(take.filter(|take| take.is_held).and_then(|take| take.framing.as_ref()));
        if let Some(report) = report {
            let pictures = [evidence.expected.as_ref(), take.map(|take| &take.picture), evidence.heat_map.as_ref()];
            report
                .set_pictures(&outcome.name, pictures.map(|own| own.filter(|_| outcome.verdict != Verdict::Passed)))?;
        }
        Ok(outcome)
    }

    fn verdict(&self, take: &Take, outcome: &mut Outcome, evidence: &mut Evidence) -> Result<Verdict> {
        outcome.diagnostics = take.diagnostics.clone();
        let golden = read_picture(&self.golden).map(|golden| &*evidence.expected.insert(golden));
        // A picture that lacks something must neither pass nor become the golden.
        if outcome.diagnostics.has_errors() {
            return Ok(Verdict::Failed);
        }
        let compared = golden.map(|golden| (golden, compare_within(golden, &take.picture, self.shot.tolerance)));
        outcome.comparison = compared.as_ref().ok().map(|(_, (comparison, _))| *comparison);
        if outcome.comparison.is_some_and(|comparison| comparison.pass) && !take.is_reframed {
            return Ok(Verdict::Passed);
        }
        if self.bless {
            return self.write_golden(take).map(|()| Verdict::Blessed);
        }
        let (golden, (_, findings)) = compared.map_err(|error| match error.code {
            Code::MissingFile => Diagnostic {
                message: "this golden does not exist".to_owned(),
                remedy: "run again with --bless, and look at what it writes".to_owned(),
                ..error
            },
            _ => error,
        })?;
        let flip = Flip::of(golden, &take.picture);
        (outcome.flip, evidence.heat_map) = (flip.score, Some(flip.heat_map));
        outcome.causes = causes(&take.stage.frame(&take.shot)?, &Vec::from_iter(findings.pixels()));
        Ok(Verdict::Failed)
    }

    fn write_golden(&self, take: &Take) -> Result<()> {
        output::protect_inputs(&self.golden, take.stage.files())?;
        let camera = take.framing.as_ref().map(|framing| json!(framing).to_string());
        let mut notes =
            vec![("Software", concat!("palletview ", env!("CARGO_PKG_VERSION"))), ("Adapter", &take.adapter)];
        notes.extend(camera.as_deref().map(|camera| (framing::KEY, camera)));
        output::save(&take.picture, &self.golden, &notes)
    }

    fn command(&self, held: Option<&Framing>) -> String {
        let input = self.shot.input.as_ref().map_or_else(|_| self.shot.asset.clone(), Input::to_string);
        let shot = held.map_or_else(|| self.shot.shot.clone(), |held| held.shot(&self.shot.shot));
        self.shot.open.command(None, &input, &shot, &[])
    }
}
