use std::path::PathBuf;

use super::{Finding, print_json, tell};
use crate::diagnostic::{Code, Diagnostic, Printable, Result};
use crate::golden::{Outcome, Runner, SUITE_FILE, Verdict, read_suite};
use crate::stage::OpenOptions;

#[derive(clap::Args)]
pub struct Args {
    /// A suite file, or the folder that has a shots.jsonc
    #[arg(default_value = SUITE_FILE)]
    suite: PathBuf,
    /// Where the goldens are [default: goldens/ beside the suite]
    #[arg(long, value_name = "DIR")]
    goldens: Option<PathBuf>,
    /// Write the goldens that are missing or that fail
    #[arg(long)]
    bless: bool,
    /// Run only the shots whose names contain this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write the picture and the heat map of each failing shot here
    #[arg(long, value_name = "DIR")]
    failures: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    open: OpenOptions,
}

pub fn run(args: Args) -> Result<Finding> {
    let suite = if args.suite.is_dir() { args.suite.join(SUITE_FILE) } else { args.suite };
    let mut shots = read_suite(&suite)?;
    shots.retain(|shot| args.filter.as_ref().is_none_or(|filter| shot.name.contains(filter)));
    if shots.is_empty() {
        let remedy =
            if args.filter.is_some() { "give --filter a part of a shot's name" } else { "add one to \"shots\"" };
        tell(Diagnostic::error(Code::Usage, "there is no shot to run", remedy).in_file(suite.display()));
        return Ok(Finding::Something);
    }

    let mut runner = Runner::new(args.goldens.unwrap_or_else(|| suite.with_file_name("goldens")));
    (runner.bless, runner.failures, runner.open) = (args.bless, args.failures, args.open);
    let outcomes = shots.iter().map(|shot| runner.run(shot).inspect(report)).collect::<Result<Vec<_>>>()?;

    let count = |verdict| outcomes.iter().filter(|outcome| outcome.verdict == verdict).count();
    let [passed, failed, blessed] = [Verdict::Passed, Verdict::Failed, Verdict::Blessed].map(count);
    tell(format_args!(
        "{passed} passed, {failed} failed{}",
        if args.bless { format!(", {blessed} blessed") } else { String::new() }
    ));
    if args.json {
        print_json(&serde_json::json!({
            "pass": failed == 0, "passed": passed, "failed": failed, "blessed": blessed, "shots": outcomes,
        }))?;
    }
    Ok(Finding::when(failed > 0))
}

fn report(Outcome { name, verdict, comparison, diagnostics }: &Outcome) {
    let name = Printable(name);
    match (verdict, comparison) {
        (Verdict::Passed, _) => tell(format_args!("ok       {name}")),
        (Verdict::Blessed, _) => tell(format_args!("blessed  {name}")),
        (Verdict::Failed, Some(comparison)) => tell(format_args!("FAILED   {name}: {comparison}")),
        (Verdict::Failed, None) => tell(format_args!("FAILED   {name}")),
    }
    diagnostics.faults().for_each(tell);
}
