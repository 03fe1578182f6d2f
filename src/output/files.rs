//! Writing files so that no failure and no name does harm.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Unfinished;
use crate::diagnostic::{Code, Diagnostic, Result};

/// Removes a file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    if path.is_file() { fs::remove_file(path).map_err(|error| write_failure(path, &error)) } else { Ok(()) }
}

/// Fails as writing `path` would, for a caller that has long to work first.
pub fn check_writable(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(&folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .map(drop)
        .map_err(|error| write_failure(path, &error))
}

fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

/// Writes beside `path` and then renames, so that no failure leaves half a file or harms the old one.
pub(super) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&fs::File>) -> io::Result<()>,
) -> Result<()> {
    let attempt = || {
        let folder = folder_of(path);
        fs::create_dir_all(&folder)?;
        // Created as any file is, not private to the user as a temporary one would be.
        let mut unfinished = Unfinished::default();
        let temporary =
            tempfile::Builder::new().prefix(".palletview").make_in(folder, |path| unfinished.create(path))?;
        fs::metadata(path).into_iter().try_for_each(|old| temporary.as_file().set_permissions(old.permissions()))?;
        let mut writer = BufWriter::new(temporary.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        temporary.persist(path).map(|_| unfinished.keep()).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| write_failure(path, &error))
}

pub fn write_failure(path: &Path, error: &io::Error) -> Diagnostic {
    let remedy = "check that the folder is writable and that the disk has room";
    Diagnostic::error(Code::WriteFailed, format!("cannot write it: {error}"), remedy).in_file(path.display())
}

/// Refuses to write over one of the files that the picture is made from.
pub fn protect_inputs(output: &Path, inputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
        let error =
            Diagnostic::error(Code::Usage, "this is an input, and would be overwritten", "choose another output path");
        return Err(error.in_file(output.display()));
    }
    Ok(())
}

/// A user's text as one file name that is legal on this system and cannot name another folder.
pub fn safe_name(text: &str) -> String {
    let name = text.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let is_device = cfg!(windows) && is_device_name(&name);
    if is_device || name.trim_matches(['.', ' ']).is_empty() { format!("_{}", name.replace('.', "_")) } else { name }
}

/// Whether Windows keeps a name for a device, whatever its extension.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_lowercase();
    let is_port = matches!(stem.as_bytes(), [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']);
    is_port || ["con", "prn", "aux", "nul"].contains(&stem.as_str())
}
