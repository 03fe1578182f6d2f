//! Finds pallets by id. Nothing is searched until one is asked for, and then only manifests are read.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::definition::Config;
use super::{MANIFEST, Pallet, entry_named, is_pallet, nearest_folder};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, suggest};
use crate::source::{Json, has_extension, read_file};

const CONFIG: &str = "dh-config.jsonc";
/// Older workspaces keep their sources in the second, where newer ones put compiled pallets.
const LAYOUTS: [&str; 2] = ["Source", "Pallets"];

#[derive(Default)]
pub struct Workspace {
    root: PathBuf,
    places: Vec<Place>,
    /// `platforms` of the settings.
    platforms: Option<Json>,
    /// What was wrong with the settings.
    pub diagnostics: Diagnostics,
    index: OnceLock<Index>,
}

/// A folder to search.
struct Place {
    path: PathBuf,
    depth: usize,
    /// A pallet here gives way to one with the same id elsewhere.
    is_fallback: bool,
}

#[derive(Default)]
struct Index {
    /// By lower-case id.
    pallets: BTreeMap<String, Vec<Pallet>>,
    compiled: Vec<PathBuf>,
    broken: Vec<Diagnostic>,
}

impl Workspace {
    /// The workspace at `root`. A folder with neither layout is searched as it is.
    pub fn at(root: &Path) -> Self {
        let mut workspace = Self { root: root.to_owned(), ..Self::default() };
        workspace.add_layouts(root);
        if workspace.places.is_empty() {
            workspace.add(root.to_owned(), false);
        }
        let Some(path) = entry_named(root, CONFIG) else { return workspace };
        let json = read_file(&path).and_then(|bytes| Json::parse(&bytes, &path.to_string_lossy()));
        let Some(json) = workspace.diagnostics.ok(json) else { return workspace };
        let config = json.read::<Config>(&mut workspace.diagnostics);
        let config = workspace.diagnostics.ok(config).unwrap_or_default();
        workspace.platforms = json.get("platforms").cloned();

        // Settings travel between machines, so a place that is not on this one is passed over.
        let here = |path: &String| {
            let path = PathBuf::from(path.replace('\\', "/"));
            let step = |folder: PathBuf, part: &std::ffi::OsStr| entry_named(&folder, part.to_str()?);
            if path.is_absolute() { Some(path) } else { path.iter().try_fold(root.to_owned(), step) }
        };
        config.workspace_root.iter().filter_map(here).for_each(|other| workspace.add_layouts(&other));
        config.additional_pallet_paths.iter().filter_map(here).for_each(|path| workspace.add(path, false));
        config.pallets_directory.iter().filter_map(here).for_each(|path| workspace.add(path, true));
        workspace
    }

    /// The workspace around a pallet's folder or zip, with the pallet's siblings as a last resort.
    pub fn around(pallet: &Path) -> Self {
        let parent = match pallet.file_name() {
            Some(_) => pallet.parent().unwrap_or(pallet).to_owned(),
            None => pallet.join(".."),
        };
        let mut workspace = Self::root_around(&parent)
            .map_or_else(|| Self { root: parent.clone(), ..Self::default() }, |root| Self::at(&root));
        workspace.places.push(Place { path: parent, depth: 1, is_fallback: !workspace.places.is_empty() });
        workspace
    }

    /// The workspace around the current folder, else the one in the user's documents, else the folders beside the
    /// current pallet.
    pub fn current() -> Option<Self> {
        let here = Path::new("");
        let own = Self::root_around(here)
            .or_else(|| LAYOUTS.iter().find_map(|name| entry_named(here, name)).map(|_| here.to_owned()));
        let documents = dirs::document_dir().or_else(|| Some(dirs::home_dir()?.join("Documents")));
        let root = own.or_else(|| entry_named(&documents?, "DigitalHeaven"));
        root.map(|root| Self::at(&root)).or_else(|| super::pallet_around(here).map(|pallet| Self::around(&pallet)))
    }

    /// The workspace that `folder` lies inside, if it is not one itself.
    pub fn enclosing(folder: &Path) -> Option<Self> {
        let is_root = LAYOUTS.iter().chain(&[CONFIG]).any(|name| entry_named(folder, name).is_some());
        let mut workspace = Self::at(&Self::root_around(folder).filter(|_| !is_root)?);
        workspace.add(folder.to_owned(), true);
        Some(workspace)
    }

    fn root_around(folder: &Path) -> Option<PathBuf> {
        let inside = Path::new(".").join(folder).canonicalize().ok()?;
        let holds_it = |root: &Path| {
            let next = inside.strip_prefix(root).ok().and_then(|below| below.iter().next());
            next.is_some_and(|name| LAYOUTS.iter().any(|layout| name.eq_ignore_ascii_case(layout)))
        };
        nearest_folder(folder, |root| entry_named(root, CONFIG).is_some()).or_else(|| nearest_folder(folder, holds_it))
    }

    fn add_layouts(&mut self, root: &Path) {
        let [source, pallets] = LAYOUTS.map(|name| entry_named(root, name).filter(|path| path.is_dir()));
        let has_source = source.is_some();
        source.into_iter().for_each(|path| self.add(path, false));
        pallets.into_iter().for_each(|path| self.add(path, has_source));
    }

    fn add(&mut self, path: PathBuf, is_fallback: bool) {
        self.places.push(Place { path, depth: 32, is_fallback });
    }

    /// Its overrides for one platform.
    pub fn platform(&self, name: &str) -> Option<&Json> {
        self.platforms.as_ref()?.get(name)
    }

    /// Every pallet in the order of their ids, and why any others cannot be opened.
    pub fn pallets(&self) -> (Vec<Pallet>, Vec<Diagnostic>) {
        let index = self.index();
        let duplicates = index.pallets.keys().filter_map(|id| self.find(id).err());
        (index.pallets.values().flatten().cloned().collect(), index.broken.iter().cloned().chain(duplicates).collect())
    }

    pub fn find(&self, id: &str) -> Result<Pallet> {
        let (index, key) = (self.index(), id.to_lowercase());
        match index.pallets.get(&key).map(Vec::as_slice) {
            Some([pallet]) => return Ok(pallet.clone()),
            Some([first, second, ..]) => {
                let message = format!("two pallets have the id `{id}`: {} and {}", first.source, second.source);
                return Err(Diagnostic::error(Code::DuplicatePallet, message, "remove one, or give it another id")
                    .at(&second.manifest.id.place));
            }
            _ => {}
        }
        // A compiled pallet's name is its id, perhaps with a version after it.
        let is_it = |path: &&PathBuf| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            stem.strip_prefix(&key).is_some_and(|rest| {
                rest.trim_start_matches(['-', '_', '@', '.', 'v']).chars().next().is_none_or(|c| c.is_ascii_digit())
            })
        };
        if let Some(path) = index.compiled.iter().find(is_it) {
            let message = format!("`{id}` exists only compiled, as {}, and that format is unpublished", path.display());
            return Err(Diagnostic::error(Code::CompiledPallet, message, "put its source folder in the workspace"));
        }
        let remedy = match index.broken.first() {
            Some(Diagnostic { file: Some(file), message, .. }) => {
                format!("it may be {file}, which cannot be read: {message}")
            }
            _ => format!("put its folder there, or name another --workspace; {}", suggest(id, index.pallets.keys())),
        };
        Err(Diagnostic::error(Code::MissingPallet, format!("there is no pallet `{id}` in {}", self.name()), remedy))
    }

    fn name(&self) -> String {
        let root = Path::new(".").join(&self.root);
        root.canonicalize().unwrap_or(root).display().to_string()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (mut index, mut seen) = (Index::default(), HashSet::new());
            let found = [false, true].map(|is_fallback| {
                let places = self.places.iter().filter(|place| place.is_fallback == is_fallback);
                places.flat_map(|place| search(place, &mut seen)).partition(|path: &PathBuf| !path.is_file())
            });
            // A zip is often a copy of a folder, so it counts only where no folder has its id.
            let [(folders, zips), (fallback_folders, fallback_zips)]: [(Vec<_>, Vec<_>); 2] = found;
            for paths in [folders, fallback_folders, zips, fallback_zips] {
                let taken: HashSet<_> = index.pallets.keys().cloned().collect();
                for path in paths {
                    match Pallet::at(&path) {
                        Ok(pallet) if taken.contains(&pallet.id().to_lowercase()) => {}
                        Ok(pallet) => index.pallets.entry(pallet.id().to_lowercase()).or_default().push(pallet),
                        Err(error) if error.code == Code::CompiledPallet => index.compiled.push(path),
                        Err(_) if path.is_file() => {}
                        Err(error) => index.broken.push(error),
                    }
                }
            }
            index
        })
    }
}

/// The pallet folders and the `.pallet` and `.zip` files of a place. `seen` holds the real folders already searched, which ends
/// loops of links and lets places overlap.
fn search(place: &Place, seen: &mut HashSet<PathBuf>) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![(place.path.clone(), 0)]);
    while let Some((folder, depth)) = folders.pop() {
        if !Path::new(".").join(&folder).canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        if depth == place.depth {
            found.extend(is_pallet(&folder).then_some(folder));
            continue;
        }
        for entry in fs::read_dir(Path::new(".").join(&folder)).into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name(), folder.join(entry.file_name()));
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && path.is_dir());
            if is_folder && !name.as_encoded_bytes().starts_with(b".") {
                folders.push((path, depth + 1));
            } else if name.eq_ignore_ascii_case(MANIFEST) {
                found.push(folder.clone());
            } else if has_extension(&path, &["pallet", "zip"]) {
                found.push(path);
            }
        }
    }
    found.sort();
    found
}
