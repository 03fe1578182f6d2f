//! DigitalHeaven source pallets: workspaces, barcodes and definitions into scenes.

mod armature;
mod definition;
mod dependency;
mod entities;
mod loader;
mod map;
mod material;
mod object;
mod rig;
mod schema;
mod spring;
mod texture;
mod toon;
mod water;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::definition::Manifest;
pub use self::definition::{TextureFilter, TextureWrap};
pub use self::loader::{Cache, Loader};
pub use self::schema::{KeyDescription, describe_material_key, schemas};
pub use self::texture::sampler_of;
pub use self::workspace::Workspace;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity};
use crate::source::{File, Source, has_extension};

pub const MANIFEST: &str = "pallet.dh";

/// The kinds of definition, told apart by extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object,
    Material,
    Texture,
    Rig,
    Map,
}

impl Kind {
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "dh-obj" | "dh-avatar" => Some(Self::Object),
            "dh-mat" => Some(Self::Material),
            "dh-tex" => Some(Self::Texture),
            "dh-rig" => Some(Self::Rig),
            "dh-map" => Some(Self::Map),
            _ => None,
        }
    }

    /// Whether it is something to make a picture of.
    pub fn is_asset(self) -> bool {
        matches!(self, Self::Object | Self::Material | Self::Map)
    }
}

#[derive(Clone)]
pub struct Pallet {
    pub source: Source,
    manifest: Arc<Manifest>,
    /// What was wrong with the manifest.
    pub diagnostics: Arc<Diagnostics>,
}

impl Pallet {
    /// Opens a pallet's folder, or a zip of one.
    pub fn at(path: &Path) -> Result<Self> {
        if Path::new(".").join(path).is_dir() {
            return Self::open(Source::folder(path)?);
        }
        let source = Source::zip(path, MANIFEST).map_err(|error| {
            if error.code != Code::UnreadableFile || !has_extension(path, &["pallet"]) {
                return error;
            }
            let message = "this is a compiled pallet, whose format DigitalHeaven has not published";
            Diagnostic::error(Code::CompiledPallet, message, "open its source folder, the one with pallet.dh")
                .in_file(path.display())
        });
        Self::open(source?)
    }

    /// Opens the pallet whose manifest is at the root of `source`.
    pub fn open(source: Source) -> Result<Self> {
        let mut diagnostics = Diagnostics::default();
        let manifest: Manifest = source.file(MANIFEST)?.read_json()?.read(&mut diagnostics)?;
        if let Err(error) = check_id(&manifest.id.value) {
            diagnostics.push(Diagnostic { severity: Severity::Warning, ..error }.at(&manifest.id.place));
        }
        if let Some(Err(error)) = manifest.version.as_ref().map(dependency::read_version) {
            diagnostics.push(Diagnostic { severity: Severity::Warning, ..error });
        }
        Ok(Self { source, manifest: Arc::new(manifest), diagnostics: Arc::new(diagnostics) })
    }

    pub fn id(&self) -> &str {
        &self.manifest.id.value
    }

    pub fn version(&self) -> Option<&str> {
        self.manifest.version.as_ref().map(|own| own.value.as_str())
    }

    /// Its files, sorted by path, less those of any pallet that lies inside it.
    pub fn files(&self) -> Result<Vec<File>> {
        let mut files = self.source.files()?;
        let is_nested_manifest = |file: &&File| file.name().eq_ignore_ascii_case(MANIFEST) && file.path().contains('/');
        let nested: Vec<_> = files
            .iter()
            .filter(is_nested_manifest)
            .map(|file| file.path()[..file.path().len() - MANIFEST.len()].to_owned())
            .collect();
        files.retain(|file| !nested.iter().any(|folder| file.path().starts_with(folder)));
        Ok(files)
    }
}

/// Splits `pallet.id:dir/file.ext`. One letter before the colon is a drive, and `//` after it makes a URL.
pub fn split_barcode(text: &str) -> Option<(&str, &str)> {
    text.split_once(':').filter(|(id, path)| id.len() > 1 && !id.contains(['/', '\\']) && !path.starts_with("//"))
}

/// Refuses an id that no barcode could name.
pub fn check_id(id: &str) -> Result<()> {
    if id.chars().count() < 2 || id == "demo" || !id.chars().all(|c| c.is_alphanumeric() || ".-_".contains(c)) {
        return Err(Diagnostic::error(
            Code::BadValue,
            format!("`{id}` cannot be a pallet's id"),
            "give reverse DNS, such as com.example.fox",
        ));
    }
    Ok(())
}

/// The entry of `folder` with this name, in whichever letter case.
fn entry_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let mut entries = std::fs::read_dir(Path::new(".").join(folder)).ok()?.flatten();
    entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| folder.join(entry.file_name()))
}

/// The nearest folder at or above `folder` that passes `test`, spelled as briefly as `folder` allows.
fn nearest_folder(folder: &Path, test: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let start = real(folder)?;
    let found = start.ancestors().find(|ancestor| test(ancestor))?;
    Some(
        folder
            .ancestors()
            .find(|spelling| real(spelling).is_some_and(|real| real == found))
            .unwrap_or(found)
            .to_owned(),
    )
}

/// The root of the pallet that `folder` is in.
pub fn pallet_around(folder: &Path) -> Option<PathBuf> {
    nearest_folder(folder, is_pallet)
}

pub fn is_pallet(folder: &Path) -> bool {
    entry_named(folder, MANIFEST).is_some()
}
