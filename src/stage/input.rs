//! What INPUT names, and the loading of it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Asset;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::import::{Context, Model, import_model};
use crate::limits;
use crate::output::safe_name;
use crate::pallet::{Cache, Kind, Loader, MANIFEST, Pallet, Workspace, is_pallet, pallet_around, split_barcode};
use crate::source::{File, Source, has_extension};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct OpenOptions {
    /// Where barcodes and dependencies are found [default: the workspace around the pallet or the current folder, else
    /// Documents/DigitalHeaven]
    #[arg(long, value_name = "DIR")]
    pub workspace: Option<PathBuf>,
    /// The folder that a model's buffers and images must lie in [default: its pallet, else its own folder]
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
}

/// A model file or a definition: found, but not yet read.
#[derive(Clone)]
pub struct Input {
    pub file: File,
    /// `None` for a model file.
    pub home: Option<(Pallet, Arc<Workspace>)>,
}

/// All that one INPUT holds.
#[derive(Clone, Default)]
pub struct Contents {
    /// A model, a definition, or every definition of some pallets.
    pub inputs: Vec<Input>,
    /// The pallets that were named whole.
    pub pallets: Vec<(Pallet, Arc<Workspace>)>,
    /// Why any other pallets of a workspace cannot be opened.
    pub faults: Vec<Diagnostic>,
}

impl Contents {
    pub fn of(path: &Path, options: &OpenOptions) -> Result<Self> {
        let named =
            options.workspace.as_ref().map(|root| Source::folder(root).map(|_| Workspace::at(root))).transpose()?;
        let text = path.to_string_lossy();
        if Input::is_demo(&text) {
            let asset = text.split_once(':').map(|(_, asset)| match asset {
                "avatar" => "avatar.dh-avatar",
                "map" => "cove.dh-map",
                path => path,
            });
            return Self::in_pallet(Pallet::open(Source::demo())?, Workspace::default(), asset);
        }
        if let Some(zip) = path.ancestors().skip(1).find(|above| is_zip(above) && above.is_file()) {
            let within = path.strip_prefix(zip).unwrap_or(path).to_string_lossy();
            return Self::in_pallet(Pallet::at(zip)?, named.unwrap_or_else(|| Workspace::around(zip)), Some(&within));
        }
        if !path.exists() {
            return Self::of_barcode(&text, named).map_err(|error| error.in_file(&text));
        }
        // What a linked file refers to lies beside its target.
        let path =
            &if path.is_symlink() { path.canonicalize().unwrap_or_else(|_| path.into()) } else { path.to_owned() };
        let folder = path.parent().unwrap_or(path);
        let whole = match path.file_name() {
            Some(name) if name.eq_ignore_ascii_case(MANIFEST) => Some(folder),
            Some(name) if name.eq_ignore_ascii_case("dh-config.jsonc") => return Self::in_workspace(folder),
            _ if path.is_dir() && !is_pallet(path) => return Self::in_workspace(path),
            _ => (is_zip(path) || path.is_dir()).then_some(path.as_path()),
        };
        if let Some(root) = whole {
            return Self::in_pallet(Pallet::at(root)?, named.unwrap_or_else(|| Workspace::around(root)), None);
        }
        match (Kind::of(path), pallet_around(folder)) {
            (Some(_), Some(root)) => {
                let pallet = Pallet::at(&root)?;
                let file = pallet.source.file_at(path)?;
                Self::in_pallet(pallet, named.unwrap_or_else(|| Workspace::around(&root)), Some(file.path()))
            }
            (Some(_), None) => {
                let message = format!("this definition is not inside a pallet: no folder above it has a {MANIFEST}");
                let remedy =
                    format!("add a {MANIFEST} such as {{ \"id\": \"com.example.name\" }} at the pallet's root");
                Err(Diagnostic::error(Code::MissingFile, message, remedy).in_file(path.display()))
            }
            (None, pallet) => {
                let file =
                    Source::folder(&options.root.clone().or(pallet).unwrap_or_else(|| folder.into()))?.file_at(path)?;
                Ok(Self { inputs: vec![Input { file, home: None }], ..Self::default() })
            }
        }
    }

    /// `pallet.id:dir/file.ext`, or an id alone for the whole pallet.
    fn of_barcode(text: &str, named: Option<Workspace>) -> Result<Self> {
        let remedy = "name a model file, a pallet or a workspace, a definition, a barcode, or `demo`";
        let no_file = Diagnostic::error(Code::MissingFile, "no such file or folder", remedy);
        let Some((id, path)) = split_barcode(text) else {
            let whole = named.or_else(Workspace::current).filter(|_| !text.contains(['/', '\\']));
            let (pallet, workspace) =
                whole.and_then(|workspace| Some((workspace.find(text).ok()?, workspace))).ok_or(no_file)?;
            return Self::in_pallet(pallet, workspace, None);
        };
        let nowhere = || {
            Diagnostic::error(
                Code::MissingPallet,
                "there is no workspace here to find this barcode in",
                "give --workspace DIR",
            )
        };
        let workspace = named.or_else(Workspace::current).ok_or_else(nowhere)?;
        Self::in_pallet(workspace.find(id)?, workspace, Some(path).filter(|path| !path.is_empty()))
    }

    /// One file of a pallet, or with no `path` all of its definitions.
    fn in_pallet(pallet: Pallet, workspace: Workspace, path: Option<&str>) -> Result<Self> {
        let workspace = Arc::new(workspace);
        let Some(path) = path else { return Self::whole(vec![pallet], &workspace, Vec::new()) };
        let file = pallet.source.file(path)?;
        let home = Kind::of(file.path()).map(|_| (pallet, workspace));
        Ok(Self { inputs: vec![Input { file, home }], ..Self::default() })
    }

    fn in_workspace(root: &Path) -> Result<Self> {
        // A folder inside a workspace gives its own pallets, which still find their dependencies anywhere in it.
        let listed = Workspace::at(root);
        let (pallets, faults) = listed.pallets();
        if pallets.is_empty() && faults.is_empty() {
            let remedy = "name a pallet's folder, a workspace, a definition or a model file";
            return Err(Diagnostic::error(
                Code::MissingFile,
                format!("there is no {MANIFEST} in or under this folder"),
                remedy,
            )
            .in_file(root.display()));
        }
        Self::whole(pallets, &Arc::new(Workspace::enclosing(root).unwrap_or(listed)), faults)
    }

    fn whole(pallets: Vec<Pallet>, workspace: &Arc<Workspace>, faults: Vec<Diagnostic>) -> Result<Self> {
        let pallets: Vec<_> = pallets.into_iter().map(|pallet| (pallet, workspace.clone())).collect();
        let mut inputs = Vec::new();
        for home in &pallets {
            let definitions = home.0.files()?.into_iter().filter(|file| Kind::of(file.path()).is_some());
            inputs.extend(definitions.map(|file| Input { file, home: Some(home.clone()) }));
        }
        // Objects that share a model then follow each other, and find it and its textures still loaded.
        inputs.sort_by_key(|input| input.kind() != Some(Kind::Object));
        Ok(Self { inputs, pallets, faults })
    }

    /// The inputs to make pictures of.
    pub fn assets(self) -> Vec<Input> {
        let was_named = self.pallets.is_empty();
        self.inputs.into_iter().filter(|input| was_named || input.kind().is_some_and(Kind::is_asset)).collect()
    }
}

impl Input {
    /// The one asset that `path` holds. Objects count only where there is no map, and materials where there is neither.
    pub fn one(path: &Path, options: &OpenOptions) -> Result<Self> {
        const SHOWN: usize = 40;
        let path = if path == "demo" { Path::new("demo:showcase.dh-obj") } else { path };
        let mut inputs = Contents::of(path, options)?.assets();
        let rank = |input: &Self| {
            [Some(Kind::Map), Some(Kind::Object), None].iter().position(|kind| *kind == input.kind()).unwrap_or(3)
        };
        let best = inputs.iter().map(rank).min();
        inputs.retain(|input| Some(rank(input)) == best);
        <[Self; 1]>::try_from(inputs).map(|[input]| input).map_err(|inputs| {
            let names: Vec<_> = inputs
                .iter()
                .take(SHOWN)
                .map(Self::to_string)
                .chain((inputs.len() > SHOWN).then(|| "...".to_owned()))
                .collect();
            let remedy = if names.is_empty() {
                "add a .dh-obj or a .dh-mat".to_owned()
            } else {
                format!("name one of {}", names.join(", "))
            };
            Diagnostic::error(Code::Usage, format!("it holds {} assets", inputs.len()), remedy).in_file(path.display())
        })
    }

    /// Whether INPUT names the built-in pallet and not a path. A folder called `demo` is `./demo`.
    pub fn is_demo(input: &str) -> bool {
        input == "demo" || input.starts_with("demo:")
    }

    /// `None` for a model file.
    pub fn kind(&self) -> Option<Kind> {
        Kind::of(self.file.path())
    }

    /// A relative path for pictures of this asset, without an extension: `<pallet id>/<asset path>`, or a model's name.
    pub fn picture_name(&self) -> String {
        match &self.home {
            Some((pallet, _)) => [pallet.id()]
                .into_iter()
                .chain(self.file.path().split('/'))
                .map(safe_name)
                .collect::<Vec<_>>()
                .join("/"),
            None => self.file.stem().to_owned(),
        }
    }

    pub fn load(&self) -> Result<Asset> {
        let mut diagnostics = Diagnostics::default();
        let model = self.read(&mut Cache::default(), false, &mut diagnostics);
        Ok(Asset::new(self, model?, diagnostics))
    }

    /// Reads the scene, taking from `cache` what the asset before had read. `diagnostics` is kept even on
    /// failure. `is_thorough` looks for every fault, and not only for those that the picture shows.
    pub fn read(&self, cache: &mut Cache, is_thorough: bool, diagnostics: &mut Diagnostics) -> Result<Model> {
        let Some((pallet, workspace)) = &self.home else {
            return import_model(&self.file, &Context::default(), diagnostics);
        };
        let mut loader = Loader::new(workspace, pallet, cache, diagnostics);
        loader.is_thorough = is_thorough;
        limits::with_deep_stack(|| loader.load(&self.file)).map_err(|error| error.in_file(&self.file))
    }
}

fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip", "pallet"])
}

impl fmt::Display for Input {
    /// Spelled so that it can be given as INPUT.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file.disk_path() {
            Some(_) => self.file.fmt(f),
            None => write!(f, "demo:{}", self.file.path()),
        }
    }
}
