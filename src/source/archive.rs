//! A pallet inside a zip file. Entries are read into memory, never unpacked to disk.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use super::storage::{Entry, not_a_file, unreadable};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;

pub(super) struct Archive {
    pub path: PathBuf,
    zip: Mutex<ZipArchive<BufReader<fs::File>>>,
    /// Each folder's names, with a file's index in the zip.
    folders: HashMap<String, BTreeMap<String, Option<usize>>>,
}

impl Archive {
    pub fn open(path: &Path, marker: &str) -> Result<Self> {
        if !path.is_file() {
            return Err(not_a_file());
        }
        let mut zip = ZipArchive::new(BufReader::new(fs::File::open(path).map_err(unreadable)?)).map_err(damaged)?;
        let mut files = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            // Most archivers write UTF-8 without saying so.
            let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
            let names: Vec<_> = name.split('/').filter(|name| *name != ".").map(str::to_owned).collect();
            // Folders, links and names that lead outside are not files of the pallet.
            if !entry.is_symlink() && names.iter().all(|name| !name.is_empty() && name != "..") {
                files.push((names, index));
            }
        }
        let markers = files
            .iter()
            .filter_map(|(names, _)| names.split_last())
            .filter(|(name, _)| name.eq_ignore_ascii_case(marker));
        let mut roots: Vec<_> = markers.map(|(_, folder)| folder).collect();
        roots.sort_by_key(|root| root.len());
        let root = match roots[..] {
            [first, second, ..] if first.len() == second.len() => Err("several pallets".to_owned()),
            [root, ..] => Ok(root),
            [] => Err(format!("no {marker}")),
        };
        let root = root.map_err(|holds| {
            Diagnostic::error(Code::MissingFile, format!("this zip holds {holds}"), "zip one pallet's folder")
        })?;

        let mut folders: HashMap<_, BTreeMap<_, _>> = HashMap::new();
        for (names, index) in files.iter().filter_map(|(names, index)| Some((names.strip_prefix(root)?, *index))) {
            limits::NODE_DEPTH.check(names.len() as u64)?;
            for (depth, name) in names.iter().enumerate() {
                folders
                    .entry(names[..depth].join("/"))
                    .or_default()
                    .insert(name.clone(), (depth + 1 == names.len()).then_some(index));
            }
        }
        Ok(Self { path: path.canonicalize().map_err(unreadable)?, zip: Mutex::new(zip), folders })
    }

    pub fn list(&self, folder: &str) -> Vec<Entry> {
        let names = self.folders.get(folder).into_iter().flatten();
        names.map(|(name, index)| Entry { name: name.clone(), is_folder: index.is_none() }).collect()
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        /// Below this an entry may be as compressible as it likes, as a blank image is.
        const HARMLESS_BYTES: u64 = 256 << 20;
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let index = self.folders.get(folder).and_then(|names| *names.get(name)?).ok_or_else(not_a_file)?;
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(index).map_err(damaged)?;
        let size = entry.size();
        limits::FILE_BYTES.check(size)?;
        if size > HARMLESS_BYTES {
            limits::ZIP_RATIO.check(size / entry.compressed_size().max(1))?;
        }
        // One byte more than it declares, so that its checksum is reached and a false size is caught.
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(damaged("an entry is not the size that it declares")) }
    }
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        Code::UnreadableFile,
        format!("cannot read the zip: {cause}"),
        "zip the pallet again, with no password",
    )
}
