//! Hears of changes on disk. Folders are watched and not files, since editors save by putting a new file in the old one's place.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::diagnostic::{Code, Diagnostic};

pub struct Watch {
    watcher: Option<RecommendedWatcher>,
    folders: BTreeMap<PathBuf, RecursiveMode>,
    fault: Option<notify::Error>,
}

impl Watch {
    /// `tell` gets the empty path when events were lost.
    pub fn new(tell: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let hear = move |event: notify::Result<Event>| match event {
            Ok(event) if event.need_rescan() => tell(vec![PathBuf::new()]),
            Ok(Event { kind: EventKind::Access(_), .. }) | Err(_) => {}
            Ok(Event { kind: EventKind::Modify(how), mut paths, .. }) if !matches!(how, ModifyKind::Name(_)) => {
                // A folder is modified whenever anything in it is.
                paths.retain(|path| !path.is_dir());
                tell(paths);
            }
            Ok(event) => tell(event.paths),
        };
        let (watcher, fault) =
            notify::recommended_watcher(hear).map_or_else(|error| (None, Some(error)), |own| (Some(own), None));
        Self { watcher, folders: BTreeMap::new(), fault }
    }

    /// Watches all that is under `roots`, and the folders of `files`. Says whether any of that is new.
    pub fn set(&mut self, mut roots: BTreeSet<PathBuf>, files: &[PathBuf]) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        roots.retain(|root| root.is_dir());
        // A root's own folder tells when the root is replaced.
        let is_inside = |path: &PathBuf| roots.iter().any(|root| path != root && path.starts_with(root));
        let beside = files.iter().chain(&roots).filter(|path| !is_inside(path));
        let beside = beside.filter_map(|file| {
            Some((file.parent().filter(|own| own.is_dir())?.to_owned(), RecursiveMode::NonRecursive))
        });
        let wanted =
            BTreeMap::from_iter(beside.chain(roots.iter().map(|root| (root.clone(), RecursiveMode::Recursive))));
        let mut is_new = false;
        for (folder, mode) in wanted {
            if self.folders.insert(folder.clone(), mode) != Some(mode) {
                self.fault = watcher.watch(&folder, mode).err().or(self.fault.take());
                is_new = true;
            }
        }
        is_new
    }

    /// A folder that has been replaced must be watched anew.
    pub fn forget(&mut self, changed: &[PathBuf]) {
        self.folders.retain(|folder, _| !changed.iter().any(|path| folder.starts_with(path)));
    }

    pub fn fault(&self) -> Option<Diagnostic> {
        let warn = |error| {
            Diagnostic::warning(Code::Window, format!("cannot watch for changes: {error}"), "press F5 after each save")
        };
        self.fault.as_ref().map(warn)
    }
}
