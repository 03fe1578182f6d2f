//! How shots came out.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cause, Comparison, Shard};
use crate::diagnostic::{Diagnostics, Printable};

/// In the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Failed,
    Blessed,
    Passed,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub name: String,
    pub verdict: Verdict,
    pub comparison: Option<Comparison>,
    /// The mean FLIP, if it differs from its golden.
    pub flip: Option<f32>,
    pub causes: Vec<Cause>,
    pub diagnostics: Diagnostics,
    /// Opens the shot in the viewer, from a POSIX shell in the folder that the test ran in.
    pub command: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Results {
    pub pass: bool,
    pub passed: usize,
    pub failed: usize,
    pub blessed: usize,
    pub shots: Vec<Outcome>,
    /// The goldens that no shot owns.
    pub orphans: Vec<String>,
    pub shard: Option<Shard>,
}

impl Outcome {
    pub fn failed(name: String) -> Self {
        let (comparison, flip, causes, diagnostics, command) = Default::default();
        Self { name, verdict: Verdict::Failed, comparison, flip, causes, diagnostics, command }
    }

    pub fn summary(&self) -> Option<String> {
        let flip = self.flip.map(|score| format!("; FLIP {score:.4}")).unwrap_or_default();
        self.comparison.map(|comparison| format!("{comparison}{flip}"))
    }
}

impl Results {
    pub fn new(shots: Vec<Outcome>, orphans: Vec<String>) -> Self {
        let count = |verdict| shots.iter().filter(|outcome| outcome.verdict == verdict).count();
        let [passed, failed, blessed] = [Verdict::Passed, Verdict::Failed, Verdict::Blessed].map(count);
        Self { pass: failed == 0, passed, failed, blessed, shots, orphans, shard: None }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = Printable(&self.name);
        match (self.verdict, self.summary()) {
            (Verdict::Passed, _) => write!(f, "ok       {name}"),
            (Verdict::Blessed, _) => write!(f, "blessed  {name}"),
            (Verdict::Failed, Some(comparison)) => write!(f, "FAILED   {name}: {comparison}"),
            (Verdict::Failed, None) => write!(f, "FAILED   {name}"),
        }?;
        self.causes.iter().try_for_each(|cause| write!(f, "\n         {cause}"))?;
        self.diagnostics.faults().try_for_each(|fault| write!(f, "\n{fault}"))
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.orphans.iter().try_for_each(|orphan| writeln!(f, "unowned  {}", Printable(orphan)))?;
        write!(f, "{} passed, {} failed", self.passed, self.failed)?;
        if self.blessed > 0 { write!(f, ", {} blessed", self.blessed) } else { Ok(()) }
    }
}
