//! DigitalHeaven source pallets: definitions into scenes.

mod definition;
mod material;
mod object;

use std::collections::HashMap;
use std::path::Path;

use self::definition::{Manifest, Reference};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::import::Model;
use crate::scene::{Image, Material, Shared};
use crate::source::{File, Source};

pub const MANIFEST: &str = "pallet.dh";

/// The kinds of definition that can be drawn, told apart by extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    Object,
    Material,
}

impl AssetKind {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "dh-obj" | "dh-avatar" => Some(Self::Object),
            "dh-mat" => Some(Self::Material),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct Pallet {
    pub id: String,
    pub source: Source,
    /// What was wrong with the manifest.
    diagnostics: Diagnostics,
}

impl Pallet {
    /// Opens the pallet whose manifest is at the root of `source`.
    pub fn open(source: Source) -> Result<Self> {
        let mut diagnostics = Diagnostics::default();
        let manifest = source.file(MANIFEST).map_err(|_| {
            let remedy = "name a pallet folder, a definition inside one, or a model file";
            Diagnostic::error(Code::MissingFile, format!("this folder has no {MANIFEST}"), remedy).in_file(&source)
        })?;
        let Manifest { id, .. } = manifest.read_json()?.read(&mut diagnostics)?;
        Ok(Self { id, source, diagnostics })
    }

    /// The definitions that can be drawn, sorted by path.
    pub fn assets(&self) -> Result<Vec<(AssetKind, File)>> {
        let files = self.source.files()?.into_iter();
        Ok(files.filter_map(|file| Some((AssetKind::of(Path::new(file.path()))?, file))).collect())
    }

    /// Builds an asset's scene: an object as its patches leave it, or a material on a ball.
    pub fn load(&self, kind: AssetKind, file: &File, diagnostics: &mut Diagnostics) -> Result<Model> {
        diagnostics.extend(self.diagnostics.iter().cloned());
        let mut loader = Loader {
            pallet: self,
            diagnostics,
            files: vec![file.clone()],
            unbound: Shared::new(Material::default()),
            models: HashMap::new(),
            materials: HashMap::new(),
            images: HashMap::new(),
        };
        let scene = match kind {
            AssetKind::Object => loader.object(file)?,
            AssetKind::Material => loader.material_preview(file)?,
        };
        Ok(Model { scene, files: loader.files })
    }
}

/// The loading of one asset. Whatever it refers to twice is read once; the caches are keyed by path.
struct Loader<'a> {
    pallet: &'a Pallet,
    diagnostics: &'a mut Diagnostics,
    files: Vec<File>,
    unbound: Shared<Material>,
    models: HashMap<String, Model>,
    materials: HashMap<String, Shared<Material>>,
    images: HashMap<String, Shared<Image>>,
}

impl Loader<'_> {
    fn resolve(&self, reference: &Reference) -> Result<File> {
        let found = match reference.value.split_once(':') {
            Some((id, path)) if id.eq_ignore_ascii_case(&self.pallet.id) => self.pallet.source.file(path),
            // One letter is a drive, which the source refuses in its own words.
            Some((id, _)) if id.len() > 1 && !id.contains(['/', '\\']) => {
                let message =
                    format!("`{}` is in another pallet, and only `{}` is open", reference.value, self.pallet.id);
                Err(Diagnostic::error(Code::Unsupported, message, "copy the file into this pallet"))
            }
            _ => self.pallet.source.file(&reference.value),
        };
        found.map_err(|error| error.at(&reference.place))
    }

    /// Reports a key that changes the picture but that palletview does not apply.
    fn refuse<T>(&mut self, key: &str, value: Option<&crate::source::Located<T>>) {
        if let Some(value) = value {
            let message = format!("`{key}` is not applied, so the picture lacks what it does");
            self.diagnostics.push(Diagnostic::error(Code::Unsupported, message, "remove it").at(&value.place));
        }
    }
}
