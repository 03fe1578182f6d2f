use super::{Finding, Subject, print_json, progress_bar, tell};
use crate::check::check;
use crate::diagnostic::{Result, Severity};
use crate::stage::Contents;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  palletview check my-workspace                Every fault, and what each pipeline will lose
  palletview check model.glb --deny-warnings   For CI")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(Args { subject, deny_warnings }: &Args) -> Result<Finding> {
    let diagnostics = match Contents::of(&subject.input, &subject.open) {
        Ok(contents) => {
            let bar = progress_bar(contents.inputs.len());
            check(&contents, || bar.inc(1))
        }
        // A fault that has a line is one to report like any other.
        Err(error) if error.line.is_some() => [error].into_iter().collect(),
        Err(error) if subject.json => {
            return print_json(&serde_json::json!({ "diagnostics": [&error] })).and(Err(error));
        }
        Err(error) => return Err(error),
    };
    let count = |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note].map(count);
    if subject.json {
        print_json(&serde_json::json!({ "diagnostics": diagnostics }))?;
    } else {
        diagnostics.iter().for_each(|diagnostic| tell(format_args!("{diagnostic}\n")));
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        tell(format_args!(
            "{}, {}, {}",
            counted(errors, "error"),
            counted(warnings, "warning"),
            counted(notes, "note")
        ));
    }
    Ok(Finding::when(errors > 0 || *deny_warnings && warnings > 0))
}
