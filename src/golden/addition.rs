//! Adds a shot to a suite file, and leaves the rest of it as it is.

use std::path::{Component, Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::output;
use crate::shot::{Profiles, Shot};
use crate::source::{Edit, Json, Step, edited, read_file};
use crate::stage::Input;

/// The suite is made if there is none. Several `profiles` become a matrix.
pub fn add_shot(suite: &Path, name: &str, input: &Input, shot: &Shot, profiles: &[Option<Profiles>]) -> Result<()> {
    let bytes = if suite.exists() { read_file(suite)? } else { "{\n  \"shots\": []\n}\n".into() };
    let (file, folder) = (suite.to_string_lossy(), suite.parent().unwrap_or(suite));
    let json = Json::parse(&bytes, &file)?;
    let mut names = json.get("shots").map_or(&[][..], Json::items).iter().filter_map(|own| own.get("name"));
    if let Some(taken) = names.find(|own| own.text().is_some_and(|own| own.to_lowercase() == name.to_lowercase())) {
        return Err(Diagnostic::error(
            Code::BadValue,
            format!("a shot is called `{name}` already"),
            "choose another name",
        )
        .at(&taken.place));
    }

    let from_suite = |path: &str| relative(folder, path.as_ref());
    let input = if input.file.disk_path().is_some() { from_suite(&input.to_string()) } else { input.to_string() };
    let shot = shot.clone().with_paths(from_suite);
    let (given, has_default) =
        (shot.given_options(), |key: &str| json.get("defaults").is_some_and(|own| own.get(key).is_some()));
    let mut entry = Map::from_iter([("name".to_owned(), json!(name)), ("input".to_owned(), json!(input))]);
    entry.extend(shot.options().into_iter().filter(|(key, _)| given.contains_key(key) || has_default(key)));
    if profiles.len() > 1 {
        entry.shift_remove("profile");
        entry.insert("matrix".to_owned(), json!({ "profile": profiles }));
    } else if has_default("matrix") {
        entry.insert("matrix".to_owned(), Value::Null);
    }
    let entry = Value::from(entry);
    let edit = Edit { path: vec![Step::Key("shots".to_owned()), Step::Item(entry.clone())], value: Some(entry) };
    output::save_text(&edited(&bytes, &file, &[edit])?, &suite.canonicalize().unwrap_or_else(|_| suite.to_owned()))
}

/// The way from `folder` to `path`, with `/` on every system.
fn relative(folder: &Path, path: &Path) -> String {
    let real = |path: &Path| {
        let whole = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
        // A file inside a zip is not on disk.
        let resolve = |above: &Path| Some(above.canonicalize().ok()?.join(whole.strip_prefix(above).ok()?));
        whole.ancestors().skip(usize::from(!whole.is_dir())).find_map(resolve).unwrap_or_default()
    };
    let [from, to] = [folder, path].map(real);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let way_up = from.components().skip(shared).map(|_| Component::ParentDir).filter(|_| shared > 0);
    PathBuf::from_iter(way_up.chain(to.components().skip(shared)))
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
