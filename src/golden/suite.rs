//! The shots to run: those of a suite file, or every asset of an input.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use glob::Pattern;

use super::Tolerance;
use super::inputs::all_of;
use super::suite_file::read_suite;
use crate::diagnostic::{Diagnostic, Result};
use crate::output::safe_name;
use crate::profile::Profile;
use crate::shot::{Profiles, Shot};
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
    /// The options that give this shot on the command line.
    pub options: Vec<String>,
}

impl Suite {
    /// `path` is a suite file, a folder that has one, or any other INPUT.
    pub fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        let is_json =
            path.extension().is_some_and(|end| ["json", "jsonc"].iter().any(|own| end.eq_ignore_ascii_case(own)));
        let file = if is_json && !path.ends_with("dh-config.jsonc") { path.to_owned() } else { path.join(SUITE_FILE) };
        let mut suite = if file == path || file.exists() {
            Self { shots: read_suite(&file, options)?, goldens: file.with_file_name("goldens") }
        } else {
            Self { shots: shots_of(Contents::of(path, options)?), goldens: "goldens".into() }
        };
        let folders = [("workspace", &options.workspace), ("root", &options.root)];
        let flags = folders.map(|(flag, folder)| folder.as_ref().map(|own| format!("--{flag}={}", own.display())));
        suite.shots.iter_mut().for_each(|shot| shot.options.extend(flags.iter().flatten().cloned()));
        Ok(suite)
    }

    /// The PNG files among its goldens that none of its shots would read.
    pub fn orphans(&self) -> Vec<String> {
        let plain = |path: &Path| PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir));
        let owned: HashSet<_> =
            self.shots.iter().map(|shot| plain(&self.goldens.join(format!("{}.png", shot.name)))).collect();
        let pattern = Path::new(&Pattern::escape(&self.goldens.to_string_lossy())).join("**/*.png");
        let files = glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten();
        let orphans = files.filter(|path| !owned.contains(&plain(path)));
        orphans.map(|path| path.display().to_string()).collect()
    }
}

/// Each asset in four profiles.
fn shots_of(contents: Contents) -> Vec<NamedShot> {
    let in_profiles = |input: Result<Input>| {
        let of_fault = |fault: &Diagnostic| safe_name(fault.file.as_deref().unwrap_or_default());
        let asset = input.as_ref().map_or_else(of_fault, Input::picture_name);
        [Profile::Gltf, Profile::Builtin, Profile::Urp, Profile::Hdrp].map(|profile| NamedShot {
            name: format!("{asset}/{profile}"),
            asset: asset.clone(),
            input: input.clone(),
            shot: Shot { profile: Some(Profiles::One(profile)), ..Shot::default() },
            tolerance: Tolerance::default(),
            options: vec![format!("--profile={profile}")],
        })
    };
    all_of(contents).into_iter().flat_map(in_profiles).collect()
}
