//! Golden-image testing: suites of shots, and the rule that compares two pictures.

mod compare;
mod run;
mod suite;

pub use self::compare::{Comparison, compare, heat_map, read_picture};
pub use self::run::{Outcome, Runner, Verdict};
pub use self::suite::{NamedShot, SUITE_FILE, read_suite};
