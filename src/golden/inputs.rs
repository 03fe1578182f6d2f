//! The assets that a shot's `input` names: one, or all those of a folder or a glob.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::output::safe_name;
use crate::pallet::{Kind, is_pallet, pallet_around, split_barcode};
use crate::scene::is_model_file;
use crate::source::has_extension;
use crate::stage::{Contents, Input, OpenOptions};

/// An asset, and what it adds to its shots' names if it is one of several.
pub type Found = (Option<String>, Result<Input>);

pub fn from_suite(folder: &Path, path: &str) -> PathBuf {
    folder.join(path.replace('\\', "/"))
}

pub fn find_inputs(written: &str, exclude: &[Pattern], folder: &Path, options: &OpenOptions) -> Vec<Found> {
    if Input::is_demo(written) || split_barcode(written).is_some() {
        return vec![(None, Input::one(written.as_ref(), options))];
    }
    let path = from_suite(folder, written);
    let is_glob = !path.exists() && written.contains(['*', '?', '[']);
    let escaped = |path: &Path| PathBuf::from(Pattern::escape(&path.to_string_lossy()));
    let found = match path.is_dir().then(|| Contents::of(&path, options)) {
        Some(contents) if is_pallet(&path) => contents.map(all_of),
        Some(Ok(workspace)) => {
            let is_loose = |file: &Path| file.is_file() && file.parent().and_then(pallet_around).is_none();
            matching(&escaped(&path).join("**/*"), is_loose, options).map(|loose| [all_of(workspace), loose].concat())
        }
        // It has no pallet, so it is a folder of models or a part of a pallet.
        Some(Err(_)) => matching(&escaped(&path).join("**/*"), |_| true, options),
        None if is_glob => matching(&from_suite(&escaped(folder), written), |_| true, options),
        None => return vec![(None, Input::one(&path, options))],
    };
    let mut found = found.unwrap_or_else(|error| vec![Err(error)]);
    if !is_glob && found.len() == 1 && exclude.is_empty() {
        return vec![(None, found.remove(0))];
    }
    let within = |input: &Result<Input>| {
        let path = input.as_ref().map_or_else(|error| error.file.clone().unwrap_or_default(), Input::to_string);
        let parts = Path::new(&path).strip_prefix(folder).unwrap_or(path.as_ref()).iter().filter(|part| *part != ".");
        Vec::from_iter(parts.map(|part| safe_name(&part.to_string_lossy())))
    };
    let label = |input: &Result<Input>| match input {
        Ok(input) if input.home.is_some() => input.picture_name(),
        _ => within(input).join("/"),
    };
    found.retain(|input| ![within(input).join("/"), label(input)].iter().any(|path| is_excluded(path, exclude)));
    if found.is_empty() {
        let error = Diagnostic::error(Code::MissingFile, "it matches no asset", "check the input and its `exclude`");
        return vec![(None, Err(error.in_file(path.display())))];
    }
    found.into_iter().map(|input| (Some(label(&input)), input)).collect()
}

/// With an error for each pallet that cannot be opened.
pub fn all_of(mut contents: Contents) -> Vec<Result<Input>> {
    let faults = std::mem::take(&mut contents.faults);
    faults.into_iter().map(Err).chain(contents.assets().into_iter().map(Ok)).collect()
}

fn matching(pattern: &Path, is_wanted: impl Fn(&Path) -> bool, options: &OpenOptions) -> Result<Vec<Result<Input>>> {
    let rules = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let paths = glob::glob_with(&pattern.to_string_lossy(), rules).map_err(|error| {
        Diagnostic::error(Code::BadValue, error.msg, "write a glob such as models/**/*.glb").in_file(pattern.display())
    })?;
    let mut found = Vec::new();
    let mut pallet: Option<PathBuf> = None;
    for path in paths {
        let path = path.map_err(|error| {
            Diagnostic::error(Code::UnreadableFile, error.error().to_string(), "check its permissions")
                .in_file(error.path().display())
        })?;
        let is_asset = is_model_file(&path) || Kind::of(&path).is_some_and(Kind::is_asset);
        let is_whole = is_pallet(&path) || has_extension(pattern, &["zip"]);
        // A pallet that matches whole is not taken again file by file.
        if (is_asset || is_whole) && is_wanted(&path) && !pallet.as_ref().is_some_and(|root| path.starts_with(root)) {
            found.extend(Contents::of(&path, options).map_or_else(|error| vec![Err(error)], all_of));
            pallet = (!is_asset).then_some(path).or(pallet);
        }
    }
    Ok(found)
}

/// A pattern may match any run of a path's parts, so `wip` leaves out a folder and `*.dh-mat` every material.
fn is_excluded(path: &str, exclude: &[Pattern]) -> bool {
    let parts = Vec::from_iter(path.split('/'));
    let rules = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let mut runs = (1..=parts.len()).flat_map(|length| parts.windows(length)).map(|run| run.join("/"));
    runs.any(|run| exclude.iter().any(|pattern| pattern.matches_with(&run, rules)))
}
