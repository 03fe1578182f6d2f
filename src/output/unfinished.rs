//! The files that are being written, so that an interruption can take them back.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// New files that are removed again unless they are kept.
#[derive(Default)]
pub struct Unfinished(Vec<PathBuf>);

impl Unfinished {
    /// Fails if the file exists.
    pub fn create(&mut self, path: &Path) -> io::Result<fs::File> {
        let mut all = paths();
        let file = fs::File::create_new(path)?;
        all.push(path.to_owned());
        self.0.push(path.to_owned());
        Ok(file)
    }

    pub fn keep(mut self) {
        self.forget();
    }

    fn forget(&mut self) {
        let own: HashSet<_> = self.0.drain(..).collect();
        paths().retain(|path| !own.contains(path));
    }

    /// Removes every unfinished file, and lets no other be started before `exit` ends the process.
    pub fn abandon_all(exit: impl FnOnce()) {
        let all = paths();
        all.iter().for_each(|path| _ = fs::remove_file(path));
        exit();
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| _ = fs::remove_file(path));
        self.forget();
    }
}
