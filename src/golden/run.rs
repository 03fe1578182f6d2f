//! Runs a suite's shots, judging each while the next is rendered.

use std::sync::mpsc;
use std::{panic, thread};

use super::trial::Trial;
use super::{NamedShot, Outcome, Report, Results, Shard, Suite};
use crate::diagnostic::Result;
use crate::render::Renderer;
use crate::stage::Stager;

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

impl Runner {
    /// Runs the shots that are `chosen` and in its shard, and gives each outcome to `watch` as it comes. Only the lack of a
    /// working adapter and a report that cannot be written are an `Err`; anything else fails one shot.
    pub fn run(
        &mut self,
        suite: &Suite,
        chosen: impl Fn(&NamedShot) -> bool,
        mut watch: impl FnMut(&Outcome) + Send,
    ) -> Result<Results> {
        let Self { bless, report, shard, stager, renderer } = self;
        let report = report.as_ref();
        let outcomes = thread::scope(|scope| {
            // With no queue, at most two assets are in memory.
            let (sender, takes) = mpsc::sync_channel::<(Trial<'_>, _)>(0);
            let judge = scope.spawn(move || {
                let outcomes = takes.into_iter().map(|(trial, take)| trial.judge(&take, report).inspect(&mut watch));
                outcomes.collect::<Result<Vec<_>>>()
            });
            for shot in suite.shots.iter().filter(|shot| chosen(shot) && shard.is_none_or(|own| own.holds(shot))) {
                let trial = Trial { shot, golden: suite.golden(shot), bless: *bless };
                let take = trial.shoot(stager, renderer);
                renderer.gpu()?.check()?;
                if sender.send((trial, take)).is_err() {
                    break;
                }
            }
            drop(sender);
            judge.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
        })?;
        let results = Results { shard: *shard, ..Results::new(outcomes, suite.orphans(report)) };
        report.iter().try_for_each(|report| report.finish(&results))?;
        Ok(results)
    }
}
