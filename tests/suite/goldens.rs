//! The project's own golden images, through `palletview test`.

use std::process::Command;

#[test]
fn the_projects_goldens_pass() {
    let failures = concat!(env!("CARGO_TARGET_TMPDIR"), "/golden-failures");
    let suite = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");
    let output =
        Command::new(env!("CARGO_BIN_EXE_palletview")).args(["test", suite, "--failures", failures]).output().unwrap();
    assert!(output.status.success(), "{}see {failures}", String::from_utf8_lossy(&output.stderr));
}
