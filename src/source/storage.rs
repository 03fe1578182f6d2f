//! Where a source's bytes are kept.

use std::path::{Path, PathBuf};
use std::{fs, io};

use bytes::Bytes;
use include_dir::{Dir, include_dir};

use super::archive::Archive;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;

static DEMO: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/demo");

pub(super) enum Storage {
    /// A folder, by its canonical path.
    Folder(PathBuf),
    Zip(Archive),
    BuiltIn(&'static Dir<'static>),
}

pub(super) struct Entry {
    pub name: String,
    pub is_folder: bool,
}

impl Storage {
    pub fn folder(path: &Path) -> Result<Self> {
        Ok(Self::Folder(canonical(&Path::new(".").join(path)).map_err(|error| error.in_file(path.display()))?))
    }

    pub fn demo() -> Self {
        Self::BuiltIn(&DEMO)
    }

    pub fn disk_path(&self, path: &str) -> Option<PathBuf> {
        match self {
            Self::Folder(root) => Some(root.join(path)),
            Self::Zip(archive) => Some(archive.path.clone()),
            Self::BuiltIn(_) => None,
        }
    }

    /// Whether `path` is still inside once links are followed. A dangling link fails later, when it is read.
    pub fn contains(&self, path: &str) -> bool {
        match self {
            Self::Folder(root) => root.join(path).canonicalize().map_or(true, |real| real.starts_with(root)),
            Self::Zip(_) | Self::BuiltIn(_) => true,
        }
    }

    /// The path from the root to a path of this machine, if that lies inside.
    pub fn relative(&self, path: &Path) -> Result<Option<String>> {
        let Self::Folder(root) = self else { return Ok(None) };
        let real = canonical(path).map_err(|error| error.in_file(path.display()))?;
        Ok(real.strip_prefix(root).ok().map(|relative| relative.to_string_lossy().into_owned()))
    }

    pub fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let entry = |path: &Path, is_folder| Some(Entry { name: path.file_name()?.to_str()?.to_owned(), is_folder });
        match self {
            Self::Folder(root) => Ok(fs::read_dir(root.join(folder))
                .map_err(unreadable)?
                .flatten()
                .filter_map(|found| entry(&found.path(), found.file_type().is_ok_and(|kind| kind.is_dir())))
                .collect()),
            Self::Zip(archive) => Ok(archive.list(folder)),
            Self::BuiltIn(root) => {
                let found = if folder.is_empty() { Some(*root) } else { root.get_dir(folder) };
                let entries = found.map_or(&[][..], Dir::entries);
                Ok(entries.iter().filter_map(|found| entry(found.path(), found.as_dir().is_some())).collect())
            }
        }
    }

    pub fn read(&self, path: &str) -> Result<Bytes> {
        match self {
            Self::Folder(root) => read_regular_file(&root.join(path)),
            Self::Zip(archive) => refuse_pointer(archive.read(path)?),
            Self::BuiltIn(root) => {
                root.get_file(path).map(|file| Bytes::from_static(file.contents())).ok_or_else(not_a_file)
            }
        }
    }
}

/// Reads a file that the user named directly, wherever it is.
pub fn read_file(path: &Path) -> Result<Bytes> {
    read_regular_file(path).map_err(|error| error.in_file(path.display()))
}

fn read_regular_file(path: &Path) -> Result<Bytes> {
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // A pipe or a device could block for ever.
    if !metadata.is_file() {
        return Err(not_a_file());
    }
    limits::FILE_BYTES.check(metadata.len())?;
    refuse_pointer(fs::read(path).map_err(unreadable)?)
}

fn refuse_pointer(bytes: Vec<u8>) -> Result<Bytes> {
    if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        let message = "this is a Git LFS pointer, not the file itself";
        return Err(Diagnostic::error(Code::LfsPointer, message, "run `git lfs pull`"));
    }
    Ok(bytes.into())
}

fn canonical(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(unreadable)
}

pub(super) fn not_a_file() -> Diagnostic {
    Diagnostic::error(Code::UnreadableFile, "this is not a regular file", "name a file, not a folder or a device")
}

pub(super) fn unreadable(error: io::Error) -> Diagnostic {
    if error.kind() == io::ErrorKind::NotFound {
        Diagnostic::error(Code::MissingFile, "no such file or folder", "check the path")
    } else {
        Diagnostic::error(
            Code::UnreadableFile,
            format!("cannot read it: {error}"),
            "check the path and its permissions",
        )
    }
}
