//! Golden-image testing: suites of shots, the rule that compares two pictures, and reports.

mod addition;
mod cause;
mod compare;
mod framing;
mod heat;
mod inputs;
mod outcome;
mod report;
mod rule;
mod run;
mod shard;
mod stripes;
mod suite;
mod suite_file;
mod trial;

pub use self::addition::add_shot;
pub use self::cause::Cause;
pub use self::compare::{Comparison, compare, compare_files, read_picture};
pub use self::heat::Flip;
pub use self::outcome::{Outcome, Results, Verdict};
pub use self::report::{Report, junit};
pub use self::rule::Tolerance;
pub use self::run::Runner;
pub use self::shard::Shard;
pub use self::suite::{NamedShot, SUITE_FILE, Suite};
