//! Writes a source pallet from a model file.

mod material;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::Path;

use bytes::Bytes;
use serde_json::{Value, json};

use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::pallet::{MANIFEST, check_id};
use crate::scene::{Image, Scene, Shared};
use crate::stage::Asset;

/// The files of a new pallet, by path.
#[derive(Default)]
pub struct Draft {
    pub files: BTreeMap<String, Bytes>,
    /// What could not be carried over.
    pub diagnostics: Diagnostics,
    /// Paths in lower case, as Windows compares them.
    taken: HashSet<String>,
    images: HashMap<Shared<Image>, String>,
}

impl Draft {
    /// A pallet that draws as the model does. `id` defaults to `local.<the model's name>`.
    pub fn of_model(asset: &Asset, id: Option<&str>) -> Result<Self> {
        let (model, mut draft) = (&asset.input.file, Self::default());
        let id = id.map_or_else(|| format!("local.{}", slug(model.stem(), "model")), str::to_owned);
        check_id(&id)?;
        // The model finds its buffers and images by relative paths, so they keep their places around it.
        let folder = common_folder(asset.files.iter().map(|file| file.path()));
        let copied = |path: &str| format!("models/{}", &path[folder.len()..]);
        for file in &asset.files {
            if draft.taken.insert(copied(file.path()).to_lowercase()) {
                draft.files.insert(copied(file.path()), file.read()?);
            }
        }
        for image in asset.scene.images() {
            draft.images.extend(image.file().map(|file| (image.clone(), copied(file.path()))));
        }

        let mut patches = vec![json!({ "$type": "dh.import-model", "path": copied(model.path()) })];
        patches.extend(draft.bind_materials(&asset.scene));
        let extension = if model.has_extension("vrm") { "dh-avatar" } else { "dh-obj" };
        draft.add_json(
            "",
            &slug(model.stem(), "model"),
            extension,
            &json!({ "name": model.stem(), "patches": patches }),
        );
        draft
            .files
            .insert(MANIFEST.to_owned(), tidy(&json!({ "id": id, "name": model.stem(), "version": "1.0.0" })).into());
        draft.diagnostics = draft.diagnostics.iter().map(|diagnostic| diagnostic.clone().in_file(model)).collect();
        Ok(draft)
    }

    fn bind_materials(&mut self, scene: &Scene) -> Vec<Value> {
        let paths = scene.paths();
        let (mut name_counts, mut path_counts) = (HashMap::<&str, u32>::new(), HashMap::<&str, u32>::new());
        for (node, path) in scene.nodes.iter().zip(&paths).filter(|(node, _)| node.mesh.is_some()) {
            *name_counts.entry(&node.name).or_default() += 1;
            *path_counts.entry(path).or_default() += 1;
        }
        let (mut written, mut patches) = (HashMap::new(), Vec::new());
        for (node, path) in scene.nodes.iter().zip(&paths) {
            for (slot, part) in node.mesh.iter().flat_map(|mesh| &mesh.parts).enumerate() {
                let material = &part.material;
                let stays = |reason: &str| {
                    let message = format!("material `{}` stays with the model: {reason}", material.name);
                    Diagnostic::warning(
                        Code::NotConverted,
                        message,
                        "it still draws; to edit it, change the model or bind a .dh-mat",
                    )
                };
                if path_counts[path.as_str()] > 1 {
                    self.diagnostics
                        .push(stays(&format!("several nodes have the path `{path}`, so no patch can target one")));
                    continue;
                }
                let target = if name_counts[node.name.as_str()] == 1
                    && path_counts.get(node.name.as_str()).is_none_or(|_| *path == node.name)
                {
                    &node.name
                } else {
                    path
                };
                match written.entry(material).or_insert_with(|| self.add_material(material)) {
                    Ok(file) => patches
                        .push(json!({ "$type": "dh.set-material", "target": target, "slot": slot, "path": file })),
                    Err(reason) => self.diagnostics.push(stays(reason)),
                }
            }
        }
        patches
    }

    /// Adds a file under the first free name, and gives its path.
    fn add(&mut self, folder: &str, stem: &str, extension: &str, contents: Bytes) -> String {
        let name = |copy| {
            if copy == 1 { format!("{folder}{stem}.{extension}") } else { format!("{folder}{stem}-{copy}.{extension}") }
        };
        let path = (1..).map(name).find(|path| self.taken.insert(path.to_lowercase())).unwrap_or_default();
        self.files.insert(path.clone(), contents);
        path
    }

    fn add_json(&mut self, folder: &str, stem: &str, extension: &str, json: &Value) -> String {
        self.add(folder, stem, extension, tidy(json).into())
    }

    /// Writes every file, or none. No file that exists is touched.
    pub fn write(&self, folder: &Path) -> Result<()> {
        if let Some(path) = self.files.keys().map(|path| folder.join(path)).find(|path| path.symlink_metadata().is_ok())
        {
            let error = Diagnostic::error(
                Code::Usage,
                "this file exists, and `import` never overwrites",
                "give -o a new folder",
            );
            return Err(error.in_file(path.display()));
        }
        let mut written = Vec::new();
        for (path, contents) in self.files.iter().map(|(path, contents)| (folder.join(path), contents)) {
            let created =
                fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::File::create_new(&path));
            if let Err(error) =
                created.inspect(|_| written.push(path.clone())).and_then(|mut file| file.write_all(contents))
            {
                written.iter().for_each(|path| _ = fs::remove_file(path));
                return Err(crate::output::write_failure(&path, &error));
            }
        }
        Ok(())
    }
}

/// The longest run of folders that all of `paths` start with, with its last `/`.
fn common_folder<'a>(paths: impl Iterator<Item = &'a str>) -> &'a str {
    let parent = |path: &'a str| &path[..path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)];
    let shared = |mut folder: &'a str, other: &'a str| {
        while !other.starts_with(folder) {
            folder = parent(folder);
        }
        folder
    };
    paths.map(parent).reduce(shared).unwrap_or_default()
}

/// A name as a file's: lower case, with one dash for each run of anything but letters and digits.
fn slug(name: &str, fallback: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    match words.join("-").to_lowercase().chars().take(60).collect::<String>() {
        slug if slug.is_empty() => fallback.to_owned(),
        // Windows keeps these names for devices.
        slug if ["con", "prn", "aux", "nul", "com", "lpt"]
            .contains(&slug.trim_end_matches(|c: char| c.is_ascii_digit())) =>
        {
            format!("{slug}-{fallback}")
        }
        slug => slug,
    }
}

/// JSON as a person lays it out: a line for each key and each patch, with vectors and patches on one line.
fn tidy(json: &Value) -> String {
    fn inline(value: &Value) -> String {
        match value {
            Value::Array(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
            Value::Object(members) => {
                format!(
                    "{{ {} }}",
                    members
                        .iter()
                        .map(|(key, value)| format!("{}: {}", json!(key), inline(value)))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            scalar => scalar.to_string(),
        }
    }
    fn block(value: &Value, indent: &str) -> String {
        let inner = format!("{indent}  ");
        let (lines, [open, close]): (Vec<_>, _) = match value {
            Value::Object(members) => (
                members.iter().map(|(key, value)| format!("{inner}{}: {}", json!(key), block(value, &inner))).collect(),
                ['{', '}'],
            ),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                (items.iter().map(|item| format!("{inner}{}", inline(item))).collect(), ['[', ']'])
            }
            other => return inline(other),
        };
        format!("{open}\n{}\n{indent}{close}", lines.join(",\n"))
    }
    block(json, "") + "\n"
}
