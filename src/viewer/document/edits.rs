//! Changes to definitions that are shown but not saved, and their history.

use std::collections::HashMap;

use bytes::Bytes;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::output;
use crate::source::{Edit, File, Step, edited};

#[derive(Clone)]
struct Change {
    file: File,
    edit: Edit,
    /// The file as it was before its first edit.
    original: Option<Bytes>,
}

#[derive(Default)]
pub struct Edits {
    now: Vec<Change>,
    undone: Vec<Vec<Change>>,
    earlier: Vec<Vec<Change>>,
    /// Whether the next change joins the last one's step in the history.
    is_in_gesture: bool,
    revision: u64,
}

impl Change {
    fn is_at(&self, file: &File, path: &[Step]) -> bool {
        self.edit.path.len() == path.len()
            && self.edit.path.iter().zip(path).all(|(a, b)| a.leads_as(b))
            && self.file == *file
    }
}

impl Edits {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn count(&self) -> usize {
        self.now.len()
    }

    pub fn get(&self, file: &File, path: &[Step]) -> Option<&Edit> {
        self.now.iter().find(|own| own.is_at(file, path)).map(|own| &own.edit)
    }

    pub fn by_file(&self) -> HashMap<File, Vec<Edit>> {
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        self.now.iter().for_each(|own| files.entry(own.file.clone()).or_default().push(own.edit.clone()));
        files
    }

    /// Sorted by path.
    pub fn files(&self) -> Vec<File> {
        let mut files = Vec::from_iter(self.by_file().into_keys());
        files.sort_by(|a, b| a.path().cmp(b.path()));
        files
    }

    pub fn set(&mut self, file: &File, edit: Edit) {
        self.begin();
        match self.now.iter_mut().find(|own| own.is_at(file, &edit.path)) {
            Some(own) => own.edit.value = edit.value,
            None => self.now.push(Change { file: file.clone(), edit, original: file.read().ok() }),
        }
    }

    /// Takes back one key's edit.
    pub fn revert(&mut self, file: &File, path: &[Step]) {
        self.begin();
        self.now.retain(|own| !own.is_at(file, path));
    }

    fn begin(&mut self) {
        if !std::mem::replace(&mut self.is_in_gesture, true) {
            self.earlier.push(self.now.clone());
        }
        self.undone.clear();
        self.revision += 1;
    }

    /// All that was set since the last call is undone at once.
    pub fn end_gesture(&mut self) {
        self.is_in_gesture = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.earlier.pop().map(|then| std::mem::replace(&mut self.now, then)));
        self.revision += 1;
    }

    pub fn redo(&mut self) {
        self.earlier.extend(self.undone.pop().map(|then| std::mem::replace(&mut self.now, then)));
        self.revision += 1;
    }

    /// It can be undone.
    pub fn discard(&mut self) {
        self.begin();
        self.now.clear();
    }

    /// The files that something else has written since they were first edited here.
    pub fn newer_files(&self) -> Vec<File> {
        let is_newer = |file: &File| self.now.iter().any(|own| own.file == *file && own.original != file.read().ok());
        self.files().into_iter().filter(is_newer).collect()
    }

    /// Puts the edited keys into the files as they are now. The edits of a file that cannot be written are kept. All
    /// that was saved becomes one step to undo.
    pub fn save(&mut self) -> Result<()> {
        let mut inverse = Vec::new();
        for (file, edits) in self.by_file() {
            let before: serde_json::Value = file.read_json()?.read(&mut Diagnostics::default())?;
            Self::write(&file, &edits)?;
            let (original, undoing) = (file.read().ok(), |own: Edit| Edit { value: own.replaced(&before), ..own });
            inverse.extend(edits.into_iter().map(|own| Change {
                file: file.clone(),
                edit: undoing(own),
                original: original.clone(),
            }));
            self.now.retain(|own| own.file != file);
            (self.earlier, self.undone) = (vec![[&self.now[..], &inverse].concat()], Vec::new());
            self.revision += 1;
        }
        Ok(())
    }

    pub fn write(file: &File, edits: &[Edit]) -> Result<()> {
        let refusal = |cause, remedy| Diagnostic::error(Code::WriteFailed, cause, remedy).in_file(file);
        let in_folder = file.disk_path().filter(|path| Some(path) != file.source().disk_path().as_ref());
        let path =
            in_folder.ok_or_else(|| refusal("a zip or the demo cannot be saved to", "open a pallet's folder"))?;
        let text = edited(&file.read()?, &file.to_string(), edits)?;
        if path.metadata().is_ok_and(|own| own.permissions().readonly()) {
            return Err(refusal("this file is read-only", "make it writable, and save again"));
        }
        // A link must stay a link.
        output::save_text(&text, &path.canonicalize().unwrap_or(path))
    }
}
