//! What INPUT names, and the loading of it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::import::{Model, generate_missing_tangents, import_model};
use crate::pallet::{AssetKind, MANIFEST, Pallet};
use crate::scene::{ImageData, Part, Scene};
use crate::source::{File, Source};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct OpenOptions {
    /// The folder that a model's buffers and images must lie in [default: the model's own]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
}

/// One thing that can be drawn: found, but not yet read.
#[derive(Clone)]
pub struct Input {
    file: File,
    /// `None` for a model file.
    definition: Option<(AssetKind, Pallet)>,
}

/// An input, read.
pub struct Asset {
    pub input: Input,
    pub scene: Scene,
    /// The files that it is made from.
    pub files: Vec<File>,
    pub diagnostics: Diagnostics,
}

impl Input {
    /// Every asset that `path` holds: a model, a definition, or all of a pallet. `demo` is the built-in pallet, and
    /// `demo:PATH` one of its definitions.
    pub fn all(path: &Path, options: &OpenOptions) -> Result<Vec<Self>> {
        if let Some(demo) = path.to_str().filter(|text| Self::is_demo(text)) {
            return match demo.split_once(':') {
                Some((_, asset)) => Ok(vec![Self::in_source(Source::demo().file(asset)?, Source::demo())?]),
                None => Self::in_pallet(Source::demo()),
            };
        }
        if path.is_dir() {
            return Self::in_pallet(Source::folder(path)?);
        }
        // What a linked file refers to lies beside its target.
        let path = &if path.is_symlink() { path.canonicalize().unwrap_or_else(|_| path.into()) } else { path.into() };
        let folder = path.parent().unwrap_or(path);
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST)) {
            return Self::in_pallet(Source::folder(folder)?);
        }
        if !path.exists() {
            let remedy = "name a model file, a pallet folder, a definition inside one, or `demo`";
            return Err(Diagnostic::error(Code::MissingFile, "no such file or folder", remedy).in_file(path.display()));
        }
        let root = match (AssetKind::of(path), pallet_around(folder)) {
            (Some(_), None) => {
                let message = format!("this definition is not inside a pallet: no folder above it has a {MANIFEST}");
                let remedy =
                    format!("add a {MANIFEST} such as {{ \"id\": \"com.example.name\" }} at the pallet's root");
                return Err(Diagnostic::error(Code::MissingFile, message, remedy).in_file(path.display()));
            }
            (Some(_), Some(pallet)) => pallet,
            (None, pallet) => options.root.clone().or(pallet).unwrap_or_else(|| folder.into()),
        };
        let source = Source::folder(&root)?;
        Ok(vec![Self::in_source(source.file_at(path)?, source)?])
    }

    /// The one asset that `path` holds. A pallet's materials count only where it has no object.
    pub fn one(path: &Path, options: &OpenOptions) -> Result<Self> {
        Self::only(Self::all(path, options)?).map_err(|error| error.in_file(path.display()))
    }

    fn only(mut inputs: Vec<Self>) -> Result<Self> {
        if inputs.iter().any(|input| !input.is_material()) {
            inputs.retain(|input| !input.is_material());
        }
        <[Self; 1]>::try_from(inputs).map(|[input]| input).map_err(|inputs| {
            let names: Vec<_> = inputs.iter().map(Self::to_string).collect();
            Diagnostic::error(
                Code::Usage,
                format!("it holds {} assets", names.len()),
                format!("name one of {}", names.join(", ")),
            )
        })
    }

    fn in_pallet(source: Source) -> Result<Vec<Self>> {
        let pallet = Pallet::open(source)?;
        let assets = pallet.assets()?;
        if assets.is_empty() {
            let error = Diagnostic::error(Code::NoGeometry, "this pallet has no assets", "add a .dh-obj or a .dh-mat");
            return Err(error.in_file(&pallet.source));
        }
        Ok(assets.into_iter().map(|(kind, file)| Self { file, definition: Some((kind, pallet.clone())) }).collect())
    }

    fn in_source(file: File, source: Source) -> Result<Self> {
        let definition =
            AssetKind::of(Path::new(file.path())).map(|kind| Pallet::open(source).map(|pallet| (kind, pallet)));
        Ok(Self { file, definition: definition.transpose()? })
    }

    /// Whether INPUT names the built-in pallet and not a path. A folder called `demo` is `./demo`.
    pub fn is_demo(input: &str) -> bool {
        input == "demo" || input.starts_with("demo:")
    }

    pub fn is_material(&self) -> bool {
        matches!(self.definition, Some((AssetKind::Material, _)))
    }

    /// A relative path for pictures of this asset, without an extension: `<pallet id>/<asset path>`, or a model's name.
    pub fn picture_name(&self) -> String {
        match &self.definition {
            Some((_, pallet)) => format!("{}/{}", crate::output::safe_name(&pallet.id), self.file.path()),
            None => self.file.stem().to_owned(),
        }
    }

    /// The file's name without its extension.
    pub fn title(&self) -> &str {
        self.file.stem()
    }

    pub fn load(&self) -> Result<Asset> {
        let mut diagnostics = Diagnostics::default();
        let Model { scene, mut files } = match &self.definition {
            Some((kind, pallet)) => pallet.load(*kind, &self.file, &mut diagnostics)?,
            None => import_model(&self.file, None, &mut diagnostics)?,
        };
        for image in scene.images() {
            match &image.data {
                ImageData::Unavailable(reason) => diagnostics.push(reason.clone()),
                ImageData::File(file) => files.push(file.clone()),
                ImageData::Embedded { .. } => {}
            }
        }
        diagnostics.extend(missing_uv_sets(&scene).map(|warning| warning.in_file(self)));
        Ok(Asset { input: self.clone(), scene, files, diagnostics })
    }
}

impl Asset {
    /// Adds what only drawing needs.
    pub(super) fn ready_to_draw(mut self) -> Self {
        generate_missing_tangents(&mut self.scene);
        self
    }
}

fn missing_uv_sets(scene: &Scene) -> impl Iterator<Item = Diagnostic> {
    scene.parts().filter(|part| !part.geometry.indices.is_empty()).filter_map(|Part { geometry, material }| {
        let set =
            material.textures().map(|texture| texture.sampling.uv_set).find(|&set| set >= geometry.uv_sets.len())?;
        let message = format!("material `{}` has a texture on UV set {set}, which its mesh lacks", material.name);
        Some(Diagnostic::warning(Code::BadModel, message, "export the mesh with its UVs"))
    })
}

/// The nearest folder at or above `folder` that has a manifest, spelled as briefly as `folder` allows.
fn pallet_around(folder: &Path) -> Option<PathBuf> {
    let real = Path::new(".").join(folder).canonicalize().ok()?;
    let root = real.ancestors().find(|ancestor| ancestor.join(MANIFEST).is_file())?;
    let is_root = |spelling: &&Path| Path::new(".").join(spelling).canonicalize().is_ok_and(|real| real == root);
    Some(folder.ancestors().find(is_root).unwrap_or(root).to_owned())
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        (self.file.path(), self.file.disk_path()) == (other.file.path(), other.file.disk_path())
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file.disk_path() {
            Some(_) => self.file.fmt(f),
            None => write!(f, "demo:{}", self.file.path()),
        }
    }
}
