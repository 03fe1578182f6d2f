//! Reads that are confined to one folder and blind to letter case and to the kind of slash.

mod archive;
mod deserialize;
mod edit;
mod json;
mod storage;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use bytes::Bytes;
use unicode_normalization::UnicodeNormalization;

pub use self::deserialize::Located;
pub use self::edit::{Edit, Step, edited, on_one_line};
pub use self::json::{Json, JsonValue, Member};
pub use self::storage::read_file;
use self::storage::{Entry, Storage};
use crate::diagnostic::{Code, Diagnostic, Result, suggest};

/// A tree of files that references cannot leave: a pallet, or the folder of a model.
#[derive(Clone)]
pub struct Source(Arc<Tree>);

struct Tree {
    storage: Storage,
    /// How messages spell the root.
    label: PathBuf,
    /// Each folder's entries by lower-case name, so that a folder is listed once however many references it gets.
    listings: Mutex<HashMap<String, Arc<Listing>>>,
    /// Every file's path, by its lower-case name.
    paths_by_name: OnceLock<HashMap<String, Vec<String>>>,
}

type Listing = HashMap<String, Vec<Entry>>;

/// A file that exists inside a [`Source`].
#[derive(Clone)]
pub struct File {
    source: Source,
    path: String,
}

impl Source {
    pub fn folder(path: &Path) -> Result<Self> {
        Ok(Self::new(Storage::folder(path)?, path.to_owned()))
    }

    /// The folder of a zip file that is nearest its top and holds `marker`.
    pub fn zip(path: &Path, marker: &str) -> Result<Self> {
        let archive = archive::Archive::open(path, marker).map_err(|error| error.in_file(path.display()))?;
        Ok(Self::new(Storage::Zip(archive), path.to_owned()))
    }

    /// The demo pallet that is built into the binary.
    pub fn demo() -> Self {
        Self::new(Storage::demo(), PathBuf::from("demo"))
    }

    fn new(storage: Storage, label: PathBuf) -> Self {
        Self(Arc::new(Tree { storage, label, listings: Mutex::default(), paths_by_name: OnceLock::new() }))
    }

    /// Where the root is on this machine, unless it is built in.
    pub fn disk_path(&self) -> Option<PathBuf> {
        self.0.storage.disk_path("")
    }

    /// Finds the file that `reference` names, starting from the root.
    pub fn file(&self, reference: &str) -> Result<File> {
        self.walk(reference, |name, listing| self.missing(reference, name, listing))
    }

    /// As [`Self::file`], for a file that need not exist.
    pub fn find(&self, reference: &str) -> Option<File> {
        self.walk(reference, |_, _| Diagnostic::error(Code::MissingFile, "", "")).ok()
    }

    fn walk(&self, reference: &str, missing: impl Fn(&str, &Listing) -> Diagnostic) -> Result<File> {
        let mut path = String::new();
        for name in self.normalize(reference)? {
            let listing = self.listing(&path)?;
            let alike = listing.get(&folded(name)).map_or(&[][..], Vec::as_slice);
            let entry = match (alike.iter().find(|entry| entry.name == name), alike) {
                (Some(entry), _) | (None, [entry]) => entry,
                (None, []) => return Err(missing(name, &listing)),
                (None, _) => {
                    let message = format!("`{reference}` matches several files that differ only in letter case");
                    return Err(Diagnostic::error(Code::MissingFile, message, "rename one, or spell the name exactly"));
                }
            };
            path = join(&path, &entry.name);
            if !self.0.storage.contains(&path) {
                return Err(self.outside(reference));
            }
        }
        Ok(File { source: self.clone(), path })
    }

    /// Finds the file at a path of this machine, which must lie inside the source.
    pub fn file_at(&self, path: &Path) -> Result<File> {
        match self.0.storage.relative(path)? {
            Some(relative) => self.file(&relative),
            None => Err(self.outside(&path.to_string_lossy())),
        }
    }

    /// Every file, sorted by path. Hidden folders and links to folders are passed over.
    pub fn files(&self) -> Result<Vec<File>> {
        let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in self.listing(&folder)?.values().flatten().filter(|entry| !entry.name.starts_with('.')) {
                let path = join(&folder, &entry.name);
                if entry.is_folder {
                    folders.push(path);
                } else if self.0.storage.contains(&path) {
                    files.push(File { source: self.clone(), path });
                }
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    /// The files with this name, in whichever folder and letter case.
    pub fn files_named(&self, name: &str) -> Vec<File> {
        let index = self.0.paths_by_name.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for file in self.files().unwrap_or_default() {
                index.entry(folded(file.name())).or_default().push(file.path);
            }
            index
        });
        let paths = index.get(&folded(name)).into_iter().flatten();
        paths.map(|path| File { source: self.clone(), path: path.clone() }).collect()
    }

    fn normalize<'a>(&self, reference: &'a str) -> Result<Vec<&'a str>> {
        if is_absolute(reference) {
            return Err(self.outside(reference));
        }
        let mut names = Vec::new();
        for name in reference.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or_else(|| self.outside(reference))?),
                _ => names.push(name),
            }
        }
        Ok(names)
    }

    fn listing(&self, folder: &str) -> Result<Arc<Listing>> {
        let mut listings = self.0.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = listings.get(folder) {
            return Ok(listing.clone());
        }
        let mut listing = Listing::new();
        for entry in self.0.storage.list(folder).map_err(|error| error.in_file(self.label(folder).display()))? {
            listing.entry(folded(&entry.name)).or_default().push(entry);
        }
        Ok(listings.entry(folder.to_owned()).or_insert(Arc::new(listing)).clone())
    }

    fn label(&self, path: &str) -> PathBuf {
        self.0.label.join(path)
    }

    fn missing(&self, reference: &str, name: &str, listing: &Listing) -> Diagnostic {
        let extension = Path::new(name).extension();
        // Each miss would search a huge folder whole.
        let names = listing
            .values()
            .take(if listing.len() > 500 { 0 } else { usize::MAX })
            .flatten()
            .map(|entry| entry.name.as_str());
        let mut names: Vec<_> = names.filter(|other| Path::new(other).extension() == extension).collect();
        names.sort_unstable();
        let hint = if names.is_empty() { String::new() } else { format!(": {}", suggest(name, names)) };
        let message = format!("`{reference}` does not exist in {self}");
        Diagnostic::error(Code::MissingFile, message, format!("put the file there, or correct the name{hint}"))
    }

    fn outside(&self, reference: &str) -> Diagnostic {
        let remedy = "move the file inside and refer to it by a relative path; \
                      for a model outside a pallet, --root names a wider folder";
        Diagnostic::error(Code::OutsideRoot, format!("`{reference}` leads outside {self}"), remedy)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.label.as_os_str().is_empty() {
            f.write_str("the current folder")
        } else {
            self.0.label.display().fmt(f)
        }
    }
}

/// A name as it is compared: macOS stores accents and voicing marks apart from their letters, and editors do not.
fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}

/// Whether a reference starts at a root, a drive (`C:`) or a scheme (`file:`), on any system.
fn is_absolute(reference: &str) -> bool {
    reference.split_once(['/', '\\']).is_some_and(|(first, _)| first.is_empty() || first.ends_with(':'))
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

impl File {
    /// The path from the source's root, with `/` between names.
    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    /// The name without its folder or extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        has_extension(self.path.as_ref(), &[extension])
    }

    /// Where the file, or the zip that holds it, is on this machine, unless it is built in.
    pub fn disk_path(&self) -> Option<PathBuf> {
        self.source.0.storage.disk_path(&self.path)
    }

    /// Finds the file that `reference` names, starting from this file's folder.
    pub fn sibling(&self, reference: &str) -> Result<File> {
        match self.path.rsplit_once('/') {
            Some((folder, _)) if !is_absolute(reference) => self.source.file(&join(folder, reference)),
            _ => self.source.file(reference),
        }
    }

    pub fn read(&self) -> Result<Bytes> {
        self.source.0.storage.read(&self.path).map_err(|error| error.in_file(self))
    }

    /// Parses the file as JSON with comments.
    pub fn read_json(&self) -> Result<Json> {
        Json::parse(&self.read()?, &self.to_string())
    }
}

/// Whether a path ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path && self.disk_path() == other.disk_path()
    }
}

impl Eq for File {}

impl std::hash::Hash for File {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.path, self.disk_path()).hash(state);
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.label(&self.path).display().fmt(f)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
