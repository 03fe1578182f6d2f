//! Results as JUnit XML, which CI services show.

use quick_xml::escape::escape;

use crate::diagnostic::Printable;
use crate::golden::{Outcome, Results, Verdict};

pub fn junit(results: &Results) -> String {
    let counts = format!(r#"name="palletview" tests="{}" failures="{}""#, results.shots.len(), results.failed);
    let cases: String = results.shots.iter().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n<testsuite {counts}>\n{cases}</testsuite>\n</testsuites>\n"
    )
}

fn case(outcome: &Outcome) -> String {
    let start = format!(r#"  <testcase classname="palletview" name="{}""#, line(&outcome.name));
    if outcome.verdict != Verdict::Failed {
        return format!("{start}/>\n");
    }
    let fault = || outcome.diagnostics.faults().max_by_key(|fault| fault.severity).map(|fault| fault.message.clone());
    let message = outcome.summary().or_else(fault).unwrap_or_default();
    let details = Vec::from_iter(outcome.to_string().lines().chain([&*outcome.command]).map(line)).join("\n");
    format!("{start}><failure message=\"{}\">{details}</failure></testcase>\n", line(&message))
}

/// XML has no way to write control characters and non-characters.
fn line(text: &str) -> String {
    escape(Printable(text).to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}
