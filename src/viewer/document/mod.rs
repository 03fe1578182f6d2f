//! The open asset: what was last read of it, what is wrong with it, and the edits that are not saved yet.

mod edits;
mod keeper;
mod loaded;
mod springs;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use eframe::egui;

pub use self::edits::Edits;
use self::keeper::{Keeper, News, Order};
pub use self::loaded::{Loaded, Row, RowKind, Target};
pub use self::springs::SpringGroup;
use super::worker;
use crate::avatar::ShapePolicy;
use crate::diagnostic::Diagnostic;
use crate::source::File;
use crate::stage::{Input, OpenOptions};

pub struct Document {
    pub input: Input,
    pub options: OpenOptions,
    /// The last good reading.
    pub loaded: Option<Arc<Loaded>>,
    /// Why the files as they are now are not what is shown.
    pub faults: Vec<Diagnostic>,
    /// Whether those files still make a scene.
    pub can_show_anyway: bool,
    /// What `check` adds to the asset's own diagnostics.
    pub review: Vec<Diagnostic>,
    pub edits: Edits,
    /// What the first reading is doing, and about how far it has come.
    pub step: (&'static str, f32),
    /// The revision of the edits that was last sent to be read, and the one that was last answered.
    revisions: [u64; 2],
    companions: Vec<PathBuf>,
    orders: Sender<Order>,
    news: Receiver<News>,
}

/// Whether a definition can be changed from the window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Own,
    /// It is the open pallet's, but that is a zip or the demo.
    Preview,
    Dependency,
}

impl Document {
    pub fn open(window: &egui::Context, input: Input, options: OpenOptions, policy: ShapePolicy) -> Self {
        let (orders, inbox) = mpsc::channel();
        let keeper = Keeper::new(input.clone(), options.clone(), policy, orders.clone());
        Self {
            input,
            options,
            loaded: None,
            faults: Vec::new(),
            can_show_anyway: false,
            review: Vec::new(),
            edits: Edits::default(),
            step: ("Reading", 0.1),
            revisions: [0; 2],
            companions: Vec::new(),
            orders,
            news: worker::detached(window, move |outbox| keeper.run(&inbox, &outbox)),
        }
    }

    /// Trades news with the thread that reads, and gives the files that have changed on disk. `companions` are more
    /// files to watch.
    pub fn update(&mut self, companions: Vec<PathBuf>) -> Vec<PathBuf> {
        if self.companions != companions {
            self.companions.clone_from(&companions);
            _ = self.orders.send(Order::Companions(companions));
        }
        if self.revisions[0] != self.edits.revision() {
            self.revisions[0] = self.edits.revision();
            _ = self.orders.send(Order::Edits(self.edits.revision(), self.edits.by_file()));
        }
        let mut changed = Vec::new();
        for news in self.news.try_iter() {
            match news {
                News::Step(name, share) => self.step = (name, share),
                News::Reviewed(review) => self.review = review,
                News::Read { revision, loaded, faults, can_show_anyway, files } => {
                    self.loaded = loaded.or(self.loaded.take());
                    (self.revisions[1], self.faults, self.can_show_anyway) = (revision, faults, can_show_anyway);
                    changed.extend(files);
                }
            }
        }
        changed
    }

    pub fn has_been_read(&self) -> bool {
        self.loaded.is_some() || !self.faults.is_empty()
    }

    /// Whether what was read has every edit in it.
    pub fn is_current(&self) -> bool {
        self.has_been_read() && self.revisions[1] == self.edits.revision()
    }

    pub fn reload(&self) {
        _ = self.orders.send(Order::Changed(vec![PathBuf::new()]));
    }

    pub fn show_anyway(&self) {
        _ = self.orders.send(Order::Accept);
    }

    pub fn access(&self, file: &File) -> Access {
        match file.source().disk_path() {
            root if root != self.input.file.source().disk_path() => Access::Dependency,
            Some(root) if root.is_dir() => Access::Own,
            _ => Access::Preview,
        }
    }

    /// The folder of its pallet or its model, or of the zip that holds it; for the demo, the current one.
    pub fn folder(&self) -> PathBuf {
        let root = self.input.file.source().disk_path().unwrap_or_else(|| std::env::current_dir().unwrap_or_default());
        root.ancestors().find(|own| own.is_dir()).unwrap_or(&root).to_owned()
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        _ = self.orders.send(Order::Close);
    }
}
