//! Golden-image testing: suites of shots, the rule that compares two pictures, and reports.

mod cause;
mod compare;
mod framing;
mod inputs;
mod outcome;
mod report;
mod run;
mod shard;
mod suite;
mod suite_file;

pub use self::cause::Cause;
pub use self::compare::{Comparison, Tolerance, compare, heat_map, read_picture};
pub use self::outcome::{Outcome, Results, Verdict};
pub use self::report::{Report, junit};
pub use self::run::Runner;
pub use self::shard::Shard;
pub use self::suite::{NamedShot, SUITE_FILE, Suite};
