//! The shots to run: those of a suite file, or every asset of an input.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use glob::Pattern;

use super::inputs::{Found, all_of, find_inputs};
use super::suite_file::read_suite;
use super::{Report, Tolerance};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::output::safe_name;
use crate::pallet::is_pallet;
use crate::profile::Profile;
use crate::shot::{Profiles, Shot};
use crate::source::has_extension;
use crate::stage::{Contents, Input, OpenOptions};

pub const SUITE_FILE: &str = "shots.jsonc";

pub struct Suite {
    pub shots: Vec<NamedShot>,
    pub goldens: PathBuf,
}

#[derive(Clone)]
pub struct NamedShot {
    /// The golden's path without `.png`.
    pub name: String,
    /// Its input, spelled alike on every machine.
    pub asset: String,
    /// An input that cannot be found fails only its own shots.
    pub input: Result<Input>,
    pub shot: Shot,
    pub tolerance: Tolerance,
    pub open: OpenOptions,
}

impl Suite {
    /// `path` is a suite file, a folder that has one, or any other INPUT.
    pub fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        let is_json = has_extension(path, &["json", "jsonc"]);
        let file = if is_json && !path.ends_with("dh-config.jsonc") { path.to_owned() } else { path.join(SUITE_FILE) };
        Ok(if file == path || file.exists() {
            Self { shots: read_suite(&file, options)?, goldens: file.with_file_name("goldens") }
        } else {
            Self { shots: shots_of(assets_of(path, options)?, options), goldens: "goldens".into() }
        })
    }

    pub fn golden(&self, shot: &NamedShot) -> PathBuf {
        self.goldens.join(format!("{}.png", shot.name))
    }

    /// The PNG files among its goldens that none of its shots would read, and that are not `report`'s.
    pub fn orphans(&self, report: Option<&Report>) -> Vec<String> {
        let plain = |path: &Path| PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir));
        let owned: HashSet<_> = self.shots.iter().map(|shot| plain(&self.golden(shot))).collect();
        let pattern = Path::new(&Pattern::escape(&self.goldens.to_string_lossy())).join("**/*.png");
        let files = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
        let pictures = report.map(|report| plain(&report.folder.join(Report::PICTURE_FOLDER)));
        let is_reported = |path: &Path| pictures.as_ref().is_some_and(|folder| path.starts_with(folder));
        let orphans = files.filter(|path| !owned.contains(&plain(path)) && !is_reported(&plain(path)));
        orphans.map(|path| path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")).collect()
    }
}

/// All that an INPUT holds. A folder with no pallet gives the models in it, by their paths.
fn assets_of(path: &Path, options: &OpenOptions) -> Result<Vec<Found>> {
    match Contents::of(path, options) {
        Ok(contents) => Ok(all_of(contents).into_iter().map(|input| (None, input)).collect()),
        Err(error) if path.is_dir() && !is_pallet(path) => {
            let found = find_inputs("**/*", &[], path, options);
            if found.iter().any(|(_, input)| input.is_ok()) { Ok(found) } else { Err(error) }
        }
        Err(error) => Err(error),
    }
}

/// Each asset in four profiles.
fn shots_of(assets: Vec<Found>, open: &OpenOptions) -> Vec<NamedShot> {
    let mut names = HashSet::new();
    let in_profiles = |(label, input): Found| {
        let of_fault = |fault: &Diagnostic| safe_name(fault.file.as_deref().unwrap_or_default());
        let mut asset = label.unwrap_or_else(|| input.as_ref().map_or_else(of_fault, Input::picture_name));
        let input = input.and_then(|input| {
            if names.insert(asset.to_lowercase()) {
                return Ok(input);
            }
            let message = format!("another asset has the goldens of `{asset}`");
            asset = safe_name(&input.to_string());
            Err(Diagnostic::error(Code::BadValue, message, "give each pallet its own id").in_file(input))
        });
        [Profile::Gltf, Profile::Builtin, Profile::Urp, Profile::Hdrp].map(|profile| NamedShot {
            name: format!("{asset}/{profile}"),
            asset: asset.clone(),
            input: input.clone(),
            shot: Shot { profile: Some(Profiles::One(profile)), ..Shot::default() },
            tolerance: Tolerance::default(),
            open: open.clone(),
        })
    };
    assets.into_iter().flat_map(in_profiles).collect()
}
