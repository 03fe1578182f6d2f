//! Times whole runs of the binary.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

use palletview::math::median;
use tempfile::TempDir;
use wait4::Wait4;

/// A folder to run in, with shader caches of its own that start empty.
pub struct Bench(TempDir);

pub struct Run {
    pub seconds: f64,
    /// At its peak.
    pub mebibytes: f64,
    output: Vec<u8>,
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.output).unwrap()
    }
}

impl Bench {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, contents)).unwrap();
    }

    pub fn run(&self, words: &[&str]) -> Run {
        let (folder, mut command) = (self.0.path(), Command::new(env!("CARGO_BIN_EXE_palletview")));
        command
            .args(words)
            .current_dir(folder)
            .env("XDG_CACHE_HOME", folder)
            .env("MESA_SHADER_CACHE_DIR", folder.join(".mesa"));
        command.stdout(fs::File::create(folder.join("stdout")).unwrap()).stderr(Stdio::null());
        let started = Instant::now();
        let used = command.spawn().and_then(|child| child.wait4()).unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert!(
            used.status.success() || words[0] == "diff" && used.status.code() == Some(1),
            "{words:?}: {}",
            used.status
        );
        Run {
            seconds,
            mebibytes: used.rusage.maxrss as f64 / f64::from(1 << 20),
            output: fs::read(folder.join("stdout")).unwrap(),
        }
    }

    /// The medians of `count` runs, after one that fills the caches.
    pub fn typical(&self, words: &[&str], count: usize) -> Run {
        let (first, runs) = (self.run(words), Vec::from_iter((0..count).map(|_| self.run(words))));
        Run {
            seconds: median(runs.iter().map(|own| own.seconds)),
            mebibytes: median(runs.iter().map(|own| own.mebibytes)),
            ..first
        }
    }
}
