//! Suite files: shots, with defaults and matrices.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, Severity};
use crate::limits;
use crate::output::safe_name;
use crate::pallet::split_barcode;
use crate::shot::{EnvironmentChoice, Shot};
use crate::source::{Json, JsonValue, Member, read_file};
use crate::stage::Input;

pub const SUITE_FILE: &str = "shots.jsonc";

#[derive(Clone, Debug)]
pub struct NamedShot {
    /// The golden's path without `.png`: the shot's name, then for a matrix a `/` and its values joined by `-`.
    pub name: String,
    pub input: PathBuf,
    pub shot: Shot,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only checks the keys; the values are merged as JSON")]
struct SuiteKeys {
    defaults: Option<std::collections::BTreeMap<String, IgnoredAny>>,
    shots: Vec<std::collections::BTreeMap<String, IgnoredAny>>,
}

/// Reads a suite. Any fault in it is fatal, even an unknown key, since the test would not be the one that was meant.
pub fn read_suite(path: &Path) -> Result<Vec<NamedShot>> {
    let suite = Json::parse(&read_file(path)?, &path.to_string_lossy())?;
    read_strictly::<SuiteKeys>(&suite)?;
    let defaults = suite.get("defaults").map_or(&[][..], Json::members);
    let folder = path.parent().unwrap_or(path);
    let (mut shots, mut names) = (Vec::new(), HashSet::new());
    for written in suite.get("shots").map_or(&[][..], Json::items) {
        let mut json = Json { value: JsonValue::Object(defaults.to_vec()), place: written.place.clone() };
        written.members().iter().for_each(|member| json.set(member.clone()));
        let name: String = take(&mut json, "name")?;
        let name = name.split(['/', '\\']).map(safe_name).collect::<Vec<_>>().join("/");
        let matrix = json.remove("matrix");
        for (values, json) in expand(json, matrix.as_ref(), shots.len())? {
            let name =
                if values.is_empty() { name.clone() } else { format!("{name}/{}", safe_name(&values.join("-"))) };
            // Two names that differ in case are one file on Windows.
            if !names.insert(name.to_lowercase()) {
                let error = Diagnostic::error(Code::BadValue, format!("two shots are called `{name}`"), "rename one");
                return Err(error.at(&written.place));
            }
            shots.push(read_shot(name, json, folder).map_err(|error| error.at(&written.place))?);
        }
    }
    Ok(shots)
}

fn read_shot(name: String, mut json: Json, folder: &Path) -> Result<NamedShot> {
    let from_suite = |path: &str| folder.join(path.replace('\\', "/"));
    let input: String = take(&mut json, "input")?;
    let mut shot: Shot = read_strictly(&json)?;
    shot.validate()?;
    if shot.frame_count().is_some() {
        let remedy = "put the moments to compare in a matrix, as \"time\": [0, 0.5]";
        return Err(Diagnostic::error(Code::BadValue, "a golden is one picture, not a sequence", remedy));
    }
    if let Some((path, clip)) = shot.animation.as_deref().and_then(crate::scene::split_clip) {
        let clip = clip.map(|clip| format!("#{clip}")).unwrap_or_default();
        shot.animation = Some(format!("{}{clip}", from_suite(path).display()));
    }
    shot.unity_project = shot.unity_project.map(|path| from_suite(&path.to_string_lossy()));
    if let EnvironmentChoice::File(path) = &mut shot.env {
        *path = from_suite(&path.to_string_lossy());
    }
    Ok(NamedShot {
        name,
        input: if Input::is_demo(&input) || split_barcode(&input).is_some() {
            input.into()
        } else {
            from_suite(&input)
        },
        shot,
    })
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
        JsonValue::Null | JsonValue::Object(_) => "default".to_owned(),
    }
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
