//! What the targets share.

use std::path::Path;
use std::sync::LazyLock;

use palletview::check::check;
use palletview::{Contents, OpenOptions, Shot, Stager};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
static SHOT: LazyLock<Shot> =
    LazyLock::new(|| Shot { time: 0.05, env: "none".parse().unwrap(), look_at: "auto".parse().ok(), ..Shot::default() });

pub fn folder() -> &'static Path {
    FOLDER.path()
}

/// Checks an input, and stages each of its assets as far as can be done with no GPU.
pub fn exercise(path: &Path) {
    let Ok(contents) = Contents::of(path, &OpenOptions::default()) else { return };
    check(&contents, || {});
    for input in contents.assets() {
        _ = Stager::default().stage(&input, &SHOT).map(|stage| drop(stage.frame(&SHOT)));
    }
}

pub fn exercise_model(name: &str, bytes: &[u8]) {
    let path = folder().join(name);
    std::fs::write(&path, bytes).unwrap();
    exercise(&path);
}
