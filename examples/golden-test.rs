//! A suite run from Rust. The body of `main` is all that a `#[test]` needs: `cargo run --example golden-test`.

use palletview::OpenOptions;
use palletview::golden::{Report, Runner, Suite};

fn main() -> Result<(), palletview::Diagnostic> {
    let suite = Suite::open("tests/golden".as_ref(), &OpenOptions::default())?;
    let mut runner = Runner::default();
    runner.report = Some(Report { folder: "target/golden-report".into() });
    let results = runner.run(&suite, |_| true, |outcome| println!("{outcome}"))?;
    assert!(results.pass && results.passed > 0, "{results}; see target/golden-report/index.html");
    Ok(())
}
