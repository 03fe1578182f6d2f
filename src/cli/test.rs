use std::path::PathBuf;

use super::{Finding, print_json, progress_bar, tell};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::golden::{NamedShot, Outcome, Report, Results, Runner, SUITE_FILE, Shard, Suite, junit};
use crate::output;
use crate::stage::OpenOptions;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  palletview test my-pallet --bless           Record a golden of each asset in four profiles
  palletview test my-pallet --report report   Compare, and write report/index.html
  palletview test shots.jsonc --filter fox    Some shots of a suite")]
pub struct Args {
    /// A suite file or the folder that has a shots.jsonc; or any other input, to shoot each of its assets in four profiles
    #[arg(default_value = SUITE_FILE)]
    suite: PathBuf,
    /// Where the goldens are [default: goldens/ beside the suite, else in the current folder]
    #[arg(long, value_name = "DIR")]
    goldens: Option<PathBuf>,
    /// Write the goldens that are missing or that fail
    #[arg(long)]
    bless: bool,
    /// Run only the shots whose names contain this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run only the Ith of N parts, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing, and join these shards' reports into --report
    #[arg(long, value_name = "DIR", num_args = 1.., requires = "report", conflicts_with_all = ["suite", "bless", "filter", "shard"])]
    merge: Vec<PathBuf>,
    /// Write DIR/index.html, with the pictures of each shot that changed
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    open: OpenOptions,
}

pub fn run(args: &Args) -> Result<Finding> {
    if let Some(path) =
        args.junit.as_ref().filter(|path| path.is_file() && path.extension().is_none_or(|end| end != "xml"))
    {
        let error =
            Diagnostic::error(Code::Usage, "--junit would overwrite this file", "give a name that ends in .xml");
        return Err(error.in_file(path.display()));
    }
    args.junit.iter().try_for_each(|path| output::remove(path))?;
    let results = match args.report.clone().map(|folder| Report { folder }) {
        Some(report) if !args.merge.is_empty() => {
            let results = report.merge(&args.merge)?;
            report.finish(&results)?;
            results
        }
        report => run_suite(args, report)?,
    };
    tell(&results);
    args.junit.iter().try_for_each(|path| output::save_text(&junit(&results), path))?;
    if args.json {
        print_json(&results)?;
    }
    Ok(Finding::when(!results.pass))
}

fn run_suite(args: &Args, report: Option<Report>) -> Result<Results> {
    report.iter().try_for_each(Report::withdraw)?;
    let mut suite = Suite::open(&args.suite, &args.open)?;
    suite.goldens = args.goldens.clone().unwrap_or(suite.goldens);
    let matches = |shot: &NamedShot| args.filter.as_ref().is_none_or(|filter| shot.name.contains(filter));
    if !suite.shots.iter().any(matches) {
        let remedy =
            if suite.shots.is_empty() { "add a shot or an asset" } else { "give --filter a part of a shot's name" };
        // It is a result, so that no earlier report is left saying that all is well.
        let mut outcome = Outcome::failed(args.suite.display().to_string());
        outcome.diagnostics.push(Diagnostic::error(Code::Usage, "there is no shot to run", remedy));
        tell(&outcome);
        let results = Results::new(vec![outcome], Vec::new());
        return report.iter().try_for_each(|report| report.finish(&results)).map(|()| results);
    }
    let chosen = |shot: &NamedShot| matches(shot) && args.shard.is_none_or(|shard| shard.holds(shot));
    let (bar, mut runner) = (progress_bar(suite.shots.iter().filter(|shot| chosen(shot)).count()), Runner::default());
    (runner.bless, runner.report, runner.shard) = (args.bless, report, args.shard);
    runner.run(&suite, matches, |outcome| {
        bar.suspend(|| tell(outcome));
        bar.inc(1);
    })
}
