//! Writes a source pallet from a model file.

mod adopt;
mod avatar;
mod json;
mod material;
mod targets;
mod toon;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::Path;

use bytes::Bytes;
use serde_json::{Value, json};

pub use self::adopt::{Adoption, adopt_material};
pub use self::avatar::spring_components;
pub use self::json::number;
use self::json::{tidy, without_defaults};
use self::targets::Targets;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::output::{Unfinished, is_device_name, write_failure};
use crate::pallet::{MANIFEST, check_id};
use crate::scene::{Image, Part, Scene, Shared};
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
        let (scene, stem) = (&asset.scene, slug(model.stem(), "model"));
        let targets = Targets::new(scene);
        patches.extend(draft.bind_materials(scene, &targets));
        patches.extend(draft.add_rig(scene, &targets, &stem));
        let object = without_defaults([
            ("name", json!(model.stem()), Value::Null),
            ("patches", patches.into(), Value::Null),
            ("components", draft.springs(scene, &targets).into(), json!([])),
            ("expressions", draft.expressions(scene).into(), json!({})),
        ]);
        let is_avatar = model.has_extension("vrm") || scene.rig.as_ref().is_some_and(|rig| rig.is_vrm);
        draft.add_json("", &stem, if is_avatar { "dh-avatar" } else { "dh-obj" }, &object);
        let manifest = without_defaults([
            ("id", json!(id), Value::Null),
            ("name", json!(model.stem()), Value::Null),
            ("version", json!("1.0.0"), Value::Null),
            ("author", json!(draft.pass_on_licence(scene, model.name())), json!("")),
        ]);
        draft.files.insert(MANIFEST.to_owned(), tidy(&manifest).into());
        draft.diagnostics = draft.diagnostics.iter().map(|diagnostic| diagnostic.clone().in_file(model)).collect();
        Ok(draft)
    }

    fn bind_materials(&mut self, scene: &Scene, targets: &Targets<'_>) -> Vec<Value> {
        let (mut written, mut patches) = (HashMap::new(), Vec::new());
        for (node, mesh) in scene.meshes() {
            for (slot, Part { material, .. }) in mesh.parts.iter().enumerate() {
                let patch = targets.of(node).and_then(|target| {
                    let path = written.entry(material).or_insert_with(|| self.add_material(material)).clone()?;
                    Ok(json!({ "$type": "dh.set-material", "target": target, "slot": slot, "path": path }))
                });
                patches.extend(self.unless_it_stays(format_args!("material `{}`", material.name), patch));
            }
        }
        patches
    }

    /// Gives what was converted, or says why `subject` could not be.
    fn unless_it_stays<T>(&mut self, subject: impl Display, converted: Result<T, String>) -> Option<T> {
        let stays = |reason| {
            let remedy = "it still works; to edit it, change the model or write a definition that replaces it";
            Diagnostic::warning(Code::NotConverted, format!("{subject} stays with the model: {reason}"), remedy)
        };
        self.diagnostics.ok(converted.map_err(stays))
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
        let mut unfinished = Unfinished::default();
        for (path, contents) in self.files.iter().map(|(path, contents)| (folder.join(path), contents)) {
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| unfinished.create(&path)?.write_all(contents))
                .map_err(|error| write_failure(&path, &error))?;
        }
        unfinished.keep();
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
        slug if is_device_name(&slug) => format!("{slug}-{fallback}"),
        slug => slug,
    }
}
