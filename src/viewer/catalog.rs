//! The asset that a path opens on, and the others that lie around it.

use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::pallet::{Kind, Workspace, is_pallet};
use crate::scene::is_model_file;
use crate::source::{File, Source};
use crate::stage::{Contents, Input, OpenOptions};

#[derive(Clone)]
pub struct Found {
    /// As it was given.
    pub path: PathBuf,
    pub input: Input,
    pub options: OpenOptions,
}

/// A pallet's assets, or a folder's models.
pub struct Group {
    pub title: String,
    /// Each with its spelling as INPUT.
    pub assets: Vec<(Input, String)>,
}

impl Found {
    /// Where `path` holds several assets, it opens on the first.
    pub fn at(path: &Path, mut options: OpenOptions) -> Result<Self> {
        let first_of_several = |error| match Contents::of(path, &options) {
            Ok(contents) => contents.assets().into_iter().next().ok_or(error),
            Err(_) => Input::one(models_under(path).first().ok_or(error)?.to_string().as_ref(), &options),
        };
        let input = Input::one(path, &options).or_else(first_of_several)?;
        // A plain folder of pallets is a workspace only because it was named, which a reload must remember.
        if input.home.is_some() && path.is_dir() && !is_pallet(path) && Workspace::enclosing(path).is_none() {
            options.workspace.get_or_insert_with(|| path.to_owned());
        }
        Ok(Self { path: path.to_owned(), input, options })
    }

    pub fn neighbours(&self) -> Vec<Group> {
        let Some((own, workspace)) = &self.input.home else {
            let folder = if self.path.is_dir() { &self.path } else { self.path.parent().unwrap_or(&self.path) };
            let paths = if self.path.is_dir() {
                models_under(folder).iter().map(|own| own.to_string().into()).collect()
            } else {
                models_in(folder)
            };
            let title = Path::new(".")
                .join(folder)
                .canonicalize()
                .ok()
                .and_then(|own| Some(own.file_name()?.display().to_string()));
            return vec![Group::new(
                title.unwrap_or_default(),
                paths.iter().filter_map(|path| Input::one(path, &self.options).ok()),
            )];
        };
        let others = workspace.pallets().0.into_iter().filter(|other| other.id() != own.id());
        let of_pallet = |pallet: crate::pallet::Pallet| {
            let mut files = pallet.files().unwrap_or_default();
            files.retain(|file| Kind::of(file.path()).is_some_and(Kind::is_asset));
            files.sort_by_key(|file| Kind::of(file.path()) == Some(Kind::Material));
            let inputs = files.into_iter().map(|file| Input { file, home: Some((pallet.clone(), workspace.clone())) });
            Group::new(pallet.id().to_owned(), inputs)
        };
        [own.clone()].into_iter().chain(others).map(of_pallet).collect()
    }
}

impl Group {
    fn new(title: String, inputs: impl Iterator<Item = Input>) -> Self {
        Self { title, assets: inputs.map(|input| (input.clone(), input.to_string())).collect() }
    }
}

fn models_under(folder: &Path) -> Vec<File> {
    let mut files = Source::folder(folder).and_then(|own| own.files()).unwrap_or_default();
    files.retain(|file| is_model_file(file.path().as_ref()));
    files
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut paths = Vec::from_iter(entries.map(|own| folder.join(own.file_name())).filter(|path| is_model_file(path)));
    paths.sort();
    paths
}
