//! A folder with a page that works from disk, the pictures of the shots that changed, and the results as JSON.

mod junit;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use image::RgbaImage;
use serde_json::json;

pub use self::junit::junit;
use super::{Cause, Results, Shard, Verdict, read_picture};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::output::{self, safe_name};
use crate::source::read_file;

const RESULTS_FILE: &str = "results.json";
const PAGE_FILE: &str = "index.html";
const PICTURES: [&str; 3] = ["expected", "actual", "heat"];

pub struct Report {
    pub folder: PathBuf,
}

impl Report {
    pub(super) const PICTURE_FOLDER: &str = "pictures";

    /// Within the folder, whatever the name is.
    fn picture(name: &str, kind: &str) -> String {
        format!("{}/{}.{kind}.png", Self::PICTURE_FOLDER, Vec::from_iter(name.split('/').map(safe_name)).join("/"))
    }

    /// Replaces a shot's pictures, so that none of an earlier run can stand in for one that is missing.
    pub(super) fn set_pictures(&self, name: &str, pictures: [Option<&RgbaImage>; 3]) -> Result<()> {
        PICTURES.into_iter().zip(pictures).try_for_each(|(kind, picture)| {
            let path = self.folder.join(Self::picture(name, kind));
            picture.map_or_else(|| output::remove(&path), |picture| output::save(picture, &path, &[]))
        })
    }

    /// Takes away an earlier run's verdict, which must not outlive a run that is cut short.
    pub fn withdraw(&self) -> Result<()> {
        let results = self.folder.join(RESULTS_FILE);
        if !results.exists() {
            return Ok(());
        }
        [self.folder.join(PAGE_FILE), results].iter().try_for_each(|path| output::remove(path))
    }

    /// Writes the page and the results.
    pub fn finish(&self, results: &Results) -> Result<()> {
        let mut shots = Vec::from_iter(&results.shots);
        shots.sort_by_key(|outcome| outcome.verdict);
        let shots = Vec::from_iter(shots.into_iter().map(|outcome| {
            let paths = PICTURES
                .map(|kind| Some(Self::picture(&outcome.name, kind)).filter(|path| self.folder.join(path).exists()));
            json!({
                "name": outcome.name,
                "verdict": outcome.verdict,
                "summary": outcome.summary(),
                "notes": Vec::from_iter(outcome.causes.iter().map(Cause::to_string).chain(outcome.diagnostics.faults().map(Diagnostic::to_string))),
                "command": outcome.command,
                "pictures": paths,
            })
        }));
        // With no `<` in it, the data cannot end its script element.
        let data = json!({ "shots": shots, "orphans": results.orphans }).to_string().replace('<', "\\u003c");
        output::save_text(&json!(results).to_string(), &self.folder.join(RESULTS_FILE))?;
        output::save_text(&include_str!("page.html").replacen("{DATA}", &data, 1), &self.folder.join(PAGE_FILE))
    }

    /// Takes in the pictures of shards' reports, and gives all their results.
    pub fn merge(&self, shards: &[PathBuf]) -> Result<Results> {
        let (mut shots, mut orphans, mut names) = (Vec::new(), BTreeSet::new(), HashSet::new());
        let all = shards.iter().map(|folder| read_results(folder)).collect::<Result<Vec<_>>>()?;
        if let Some(shard) = Shard::first_missing(&Vec::from_iter(all.iter().filter_map(|results| results.shard))) {
            let message = format!("the report of shard {shard} is not among these");
            return Err(Diagnostic::error(
                Code::Usage,
                message,
                "give every shard's folder, and check that each one ran",
            ));
        }
        for (folder, results) in shards.iter().zip(all) {
            for outcome in &results.shots {
                if !names.insert(outcome.name.clone()) {
                    let message = format!("`{}` is in two reports", outcome.name);
                    return Err(Diagnostic::error(Code::Usage, message, "give each shard of one run once")
                        .in_file(folder.display()));
                }
                let [expected, actual, heat] = PICTURES.map(|kind| {
                    let path = folder.join(Self::picture(&outcome.name, kind));
                    (outcome.verdict != Verdict::Passed && path.exists()).then(|| read_picture(&path)).transpose()
                });
                self.set_pictures(&outcome.name, [expected?.as_ref(), actual?.as_ref(), heat?.as_ref()])?;
            }
            shots.extend(results.shots);
            orphans.extend(results.orphans);
        }
        shots.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Results::new(shots, orphans.into_iter().collect()))
    }
}

fn read_results(folder: &Path) -> Result<Results> {
    let (path, remedy) = (folder.join(RESULTS_FILE), "name a folder that `palletview test --report` wrote");
    let bytes = read_file(&path).map_err(|error| Diagnostic { remedy: remedy.to_owned(), ..error })?;
    serde_json::from_slice(&bytes)
        .map_err(|error| Diagnostic::error(Code::Syntax, error.to_string(), remedy).in_file(path.display()))
}
