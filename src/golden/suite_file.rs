//! Suite files: shots, with defaults and matrices.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glob::Pattern;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::NamedShot;
use super::inputs::{Found, find_inputs, from_suite};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity};
use crate::limits;
use crate::output::safe_name;
use crate::shot::Shot;
use crate::source::{Json, JsonValue, Member, read_file};
use crate::stage::OpenOptions;

#[derive(Deserialize)]
#[expect(dead_code, reason = "only checks the keys; the values are merged as JSON")]
struct SuiteKeys {
    defaults: Option<std::collections::BTreeMap<String, IgnoredAny>>,
    shots: Vec<std::collections::BTreeMap<String, IgnoredAny>>,
}

/// Reads a suite. Any fault in it is fatal, even an unknown key, since the test would not be the one that was meant.
pub fn read_suite(path: &Path, open: &OpenOptions) -> Result<Vec<NamedShot>> {
    let suite = Json::parse(&read_file(path)?, &path.to_string_lossy())?;
    read_strictly::<SuiteKeys>(&suite)?;
    let defaults = suite.get("defaults").map_or(&[][..], Json::members);
    let folder = path.parent().unwrap_or(path);
    let (mut shots, mut names) = (Vec::new(), HashSet::new());
    let mut known: HashMap<_, Vec<Found>> = HashMap::new();
    for written in suite.get("shots").map_or(&[][..], Json::items) {
        let mut json = Json { value: JsonValue::Object(defaults.to_vec()), place: written.place.clone() };
        written.members().iter().for_each(|member| json.set(member.clone()));
        let name: String = take(&mut json, "name")?;
        let name = name.split(['/', '\\']).map(safe_name).collect::<Vec<_>>().join("/");
        let matrix = json.remove("matrix").filter(|matrix| !matches!(matrix.value, JsonValue::Null));
        for (values, mut json) in expand(json, matrix.as_ref(), shots.len())? {
            let input: String = take(&mut json, "input")?;
            let exclude = json.remove("exclude").as_ref().map_or(Ok(Vec::new()), read_globs)?;
            let tolerance = json.remove("tolerance").as_ref().map(read_strictly).transpose()?.unwrap_or_default();
            let shot = read_shot(&json, folder).map_err(|error| error.at(&written.place))?;
            let found = known
                .entry((input.clone(), exclude))
                .or_insert_with_key(|(input, exclude)| find_inputs(input, exclude, folder, open));
            limits::SUITE_SHOTS.check((shots.len() + found.len()) as u64).map_err(|error| error.at(&written.place))?;
            for (label, found) in found.iter().cloned() {
                let values = (!values.is_empty()).then(|| safe_name(&values.join("-")));
                let name = Vec::from_iter([Some(name.clone()), label.clone(), values].into_iter().flatten()).join("/");
                // Two names that differ in case are one file on Windows.
                if !names.insert(name.to_lowercase()) {
                    let error =
                        Diagnostic::error(Code::BadValue, format!("two shots are called `{name}`"), "rename one");
                    return Err(error.at(&written.place));
                }
                let asset = label.unwrap_or_else(|| input.clone());
                shots.push(NamedShot { name, asset, input: found, shot: shot.clone(), tolerance, open: open.clone() });
            }
        }
    }
    // The runner keeps one asset at a time.
    let mut order = HashMap::new();
    shots.iter().enumerate().for_each(|(index, shot)| _ = order.entry(shot.asset.clone()).or_insert(index));
    shots.sort_by_key(|shot| order[&shot.asset]);
    Ok(shots)
}

fn read_globs(json: &Json) -> Result<Vec<Pattern>> {
    let texts = json.text().map_or_else(|| read_strictly(json), |one| Ok(vec![one.to_owned()]))?;
    let parse = |text: &String| {
        Pattern::new(text.replace('\\', "/").trim_start_matches("./").trim_end_matches('/')).map_err(|error| {
            Diagnostic::error(Code::BadValue, error.msg, "write a glob such as wip/**/*.glb").at(&json.place)
        })
    };
    texts.iter().map(parse).collect()
}

fn read_shot(json: &Json, folder: &Path) -> Result<Shot> {
    let shot: Shot = read_strictly(json)?;
    shot.validate()?;
    if shot.frame_count().is_some() {
        let remedy = "put the moments to compare in a matrix, as \"time\": [0, 0.5]";
        return Err(Diagnostic::error(Code::BadValue, "a golden is one picture, not a sequence", remedy));
    }
    Ok(shot.with_paths(|path| from_suite(folder, path).display().to_string()))
}

/// One copy of a shot for each combination of the matrix's values, with those values as text.
fn expand(shot: Json, matrix: Option<&Json>, shots_so_far: usize) -> Result<Vec<(Vec<String>, Json)>> {
    let mut combinations = vec![(Vec::new(), shot)];
    let Some(matrix) = matrix else { return Ok(combinations) };
    let bad = |json: &Json| {
        let remedy = "write it as \"matrix\": { \"profile\": [\"urp\", \"hdrp\"] }";
        Diagnostic::error(Code::BadValue, "a matrix gives each option a list of values", remedy).at(&json.place)
    };
    if matrix.members().is_empty() {
        return Err(bad(matrix));
    }
    for axis in matrix.members() {
        let values = axis.value.items();
        if values.is_empty() {
            return Err(bad(&axis.value));
        }
        limits::SUITE_SHOTS
            .check((shots_so_far + combinations.len() * values.len()) as u64)
            .map_err(|e| e.at(&matrix.place))?;
        let with = |(labels, json): &(Vec<String>, Json), value: &Json| {
            let mut json = json.clone();
            json.set(Member { value: value.clone(), ..axis.clone() });
            ([&labels[..], &[label(value)]].concat(), json)
        };
        combinations = combinations.iter().flat_map(|base| values.iter().map(move |value| with(base, value))).collect();
    }
    Ok(combinations)
}

fn label(json: &Json) -> String {
    match &json.value {
        JsonValue::Text(text) => text.clone(),
        JsonValue::Number(number) => number.to_string(),
        JsonValue::Bool(value) => value.to_string(),
        JsonValue::List(items) => items.iter().map(label).collect::<Vec<_>>().join(","),
        JsonValue::Object(members) if !members.is_empty() => Vec::from_iter(members.iter().map(assignment)).join(","),
        JsonValue::Null | JsonValue::Object(_) => "default".to_owned(),
    }
}

fn assignment(member: &Member) -> String {
    format!("{}={}", member.key, label(&member.value))
}

fn take<T: DeserializeOwned>(json: &mut Json, key: &str) -> Result<T> {
    let missing = Diagnostic::error(Code::BadValue, format!("this shot has no `{key}`"), format!("add \"{key}\""));
    read_strictly(&json.remove(key).ok_or_else(|| missing.at(&json.place))?)
}

fn read_strictly<T: DeserializeOwned>(json: &Json) -> Result<T> {
    let mut diagnostics = Diagnostics::default();
    let value = json.read(&mut diagnostics);
    diagnostics.first().map_or(value, |first| Err(Diagnostic { severity: Severity::Error, ..first.clone() }))
}
