//! The thread that reads an asset, and reads it again whenever its files or its edits change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use super::Loaded;
use super::watch::Watch;
use crate::avatar::ShapePolicy;
use crate::check::review;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::import::decode_image;
use crate::scene::{Image, Shared};
use crate::source::{Edit, File};
use crate::stage::{Asset, Input, OpenOptions, Shelf};
use crate::viewer::worker::Outbox;

/// An editor's save is several events, which end within this.
const QUIET: Duration = Duration::from_millis(30);
/// The review waits for a pause in the edits.
const LULL: Duration = Duration::from_millis(200);

pub enum Order {
    /// With their revision.
    Edits(u64, HashMap<File, Vec<Edit>>),
    /// Files or folders. The empty path is everything.
    Changed(Vec<PathBuf>),
    Companions(Vec<PathBuf>),
    /// Show the reading that was held back.
    Accept,
    Close,
}

pub enum News {
    Step(&'static str, f32),
    Read {
        revision: u64,
        loaded: Option<Arc<Loaded>>,
        faults: Vec<Diagnostic>,
        can_show_anyway: bool,
        files: Vec<PathBuf>,
    },
    Reviewed(Vec<Diagnostic>),
}

pub struct Keeper {
    input: Input,
    options: OpenOptions,
    policy: ShapePolicy,
    shelf: Shelf,
    watch: Watch,
    companions: Vec<PathBuf>,
    shown: Option<Shared<Asset>>,
    /// The last reading, if that was broken but still made a scene.
    held_back: Option<Shared<Asset>>,
    is_broken: bool,
    revision: u64,
}

impl Keeper {
    pub fn new(input: Input, options: OpenOptions, policy: ShapePolicy, orders: Sender<Order>) -> Self {
        let (shelf, companions, shown, held_back, is_broken, revision) = Default::default();
        let watch = Watch::new(move |paths| _ = orders.send(Order::Changed(paths)));
        Self { input, options, policy, shelf, watch, companions, shown, held_back, is_broken, revision }
    }

    pub fn run(mut self, orders: &Receiver<Order>, outbox: &Outbox<News>) {
        let (mut changed, mut is_stale, mut is_reviewed) = (Vec::new(), true, false);
        loop {
            let order = match (changed.is_empty(), is_stale, is_reviewed) {
                (false, ..) => orders.recv_timeout(QUIET),
                (_, true, _) => orders.recv_timeout(Duration::ZERO),
                (.., false) => orders.recv_timeout(LULL),
                _ => orders.recv().map_err(Into::into),
            };
            match order {
                Ok(Order::Close) | Err(RecvTimeoutError::Disconnected) => return,
                Ok(Order::Changed(paths)) => changed.extend(paths.into_iter().filter(|path| self.matters(path))),
                Ok(Order::Edits(revision, edits)) => {
                    self.shelf.set_unsaved(edits);
                    (self.revision, is_stale) = (revision, true);
                }
                Ok(Order::Companions(paths)) => {
                    self.companions = paths;
                    self.watch_files();
                }
                Ok(Order::Accept) => {
                    let reading = self.held_back.take();
                    reading.into_iter().for_each(|asset| self.publish(Ok(asset), Vec::new(), Vec::new(), outbox));
                    is_reviewed = false;
                }
                Err(RecvTimeoutError::Timeout) if is_stale || !changed.is_empty() => {
                    changed = self.read(changed, outbox);
                    (is_stale, is_reviewed) = (false, false);
                }
                Err(RecvTimeoutError::Timeout) => {
                    let found = self.shown.iter().flat_map(|asset| review(asset));
                    outbox.send(News::Reviewed(self.watch.fault().into_iter().chain(found).collect()));
                    is_reviewed = true;
                }
            }
        }
    }

    fn files(&self) -> impl Iterator<Item = &File> {
        self.shown.iter().chain(&self.held_back).flat_map(|asset| &asset.files).chain([&self.input.file])
    }

    /// Any definition may be one that is looked for, and while something is missing, so may any file.
    fn matters(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_definition =
            extension.starts_with("dh") || extension == "jsonc" && !path.ends_with(crate::golden::SUITE_FILE);
        let lacks_something = self.is_broken || self.shown.as_ref().is_some_and(|own| own.diagnostics.has_errors());
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let mut known = self.files().filter_map(File::disk_path).chain(self.companions.clone());
        !is_hidden && (is_definition || lacks_something) || known.any(|own| own.starts_with(path))
    }

    /// Gives the files that changed again before they could be watched.
    fn read(&mut self, changed: Vec<PathBuf>, outbox: &Outbox<News>) -> Vec<PathBuf> {
        let started = SystemTime::now();
        self.watch.forget(&changed);
        let is_changed =
            |file: &File| file.disk_path().is_some_and(|own| changed.iter().any(|path| own.starts_with(path)));
        let mut load = || {
            if !changed.is_empty() {
                self.shelf.forget(is_changed);
                self.input = Input::one(self.input.to_string().as_ref(), &self.options)?;
            }
            self.shelf.load(&self.input, self.policy)
        };
        let reading = load();
        if self.shown.is_none() && !outbox.send(News::Step("Indexing", 0.45)) {
            return Vec::new();
        }
        let faults = reading.as_ref().map(|asset| self.new_faults(asset, is_changed)).unwrap_or_default();
        self.publish(reading, faults, changed, outbox);
        if !self.watch_files() {
            return Vec::new();
        }
        let is_fresh = |path: &PathBuf| {
            path.metadata().and_then(|own| own.modified()).is_ok_and(|at| (started..SystemTime::now()).contains(&at))
        };
        self.files().filter_map(File::disk_path).filter(is_fresh).collect()
    }

    /// The errors that the scene on show does not have.
    fn new_faults(&self, asset: &Asset, is_changed: impl Fn(&File) -> bool) -> Vec<Diagnostic> {
        let Some(shown) = &self.shown else { return Vec::new() };
        let is_old = |own: &Diagnostic| {
            shown.diagnostics.iter().any(|old| (&old.message, &old.file) == (&own.message, &own.file))
        };
        let errors = asset.diagnostics.iter().filter(|own| own.severity == Severity::Error && !is_old(own)).cloned();
        // An image that was held back stays suspect, whatever changes next.
        let is_suspect = |image: &Shared<Image>| {
            image
                .file()
                .is_some_and(|file| is_changed(file) || self.is_broken && shown.scene.images().all(|own| own != image))
        };
        let images = std::collections::HashSet::<_>::from_iter(asset.scene.images());
        errors
            .chain(images.into_iter().filter(|own| is_suspect(own)).filter_map(|own| decode_image(own).err()))
            .collect()
    }

    fn publish(
        &mut self,
        reading: Result<Shared<Asset>>,
        faults: Vec<Diagnostic>,
        files: Vec<PathBuf>,
        outbox: &Outbox<News>,
    ) {
        let (good, held_back, faults) = match reading {
            Ok(asset) if faults.is_empty() => (Some(asset), None, faults),
            Ok(asset) => (None, Some(asset), faults),
            Err(fault) => (None, None, vec![fault]),
        };
        let (can_show_anyway, loaded) = (held_back.is_some(), good.as_ref().map(|asset| Arc::new(Loaded::new(asset))));
        (self.is_broken, self.held_back, self.shown) = (good.is_none(), held_back, good.or(self.shown.take()));
        outbox.send(News::Read { revision: self.revision, loaded, faults, can_show_anyway, files });
    }

    /// Says whether any folder is new to the watch.
    fn watch_files(&mut self) -> bool {
        let roots = self.files().filter(|_| self.input.home.is_some()).filter_map(|file| file.source().disk_path());
        let files = self.files().filter_map(File::disk_path).chain(self.companions.clone());
        let (roots, files) = (roots.collect(), Vec::from_iter(files));
        self.watch.set(roots, &files)
    }
}
