//! The loading of one asset: references, inheritance, and what is read only once.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::definition::{
    APPENDED, INHERITS, MapDefinition, MaterialDefinition, ObjectDefinition, Reference, RigDefinition,
    TextureDefinition,
};
use super::{Kind, Pallet, Workspace, schema, split_barcode};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Place, Result};
use crate::import::{Context, Model, import_model};
use crate::limits;
use crate::scene::{Image, Material, Scene, Shared, Texture};
use crate::source::{Edit, File, Json, Located, edited};

/// What one asset leaves for the next: its models, and the identity of its images, so that neither is decoded again.
pub struct Cache {
    context: Context,
    models: HashMap<File, (Model, Diagnostics)>,
    /// The models that earlier assets used, the latest last.
    recent: Vec<File>,
    /// Definitions are read as if these had been saved.
    pub unsaved: HashMap<File, Vec<Edit>>,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            context: Context::with_unbound(Material::default()),
            models: HashMap::new(),
            recent: Vec::new(),
            unsaved: HashMap::new(),
        }
    }
}

impl Cache {
    /// Drops what was read from files that have changed, and each model that lacked something, which may be there now.
    pub fn forget(&mut self, is_changed: impl Fn(&File) -> bool) {
        self.context.forget_images(&is_changed);
        let is_stale = |image: &Shared<Image>| image.file().map_or(!image.is_embedded(), &is_changed);
        self.models.retain(|_, (model, found)| {
            !found.has_errors() && !model.files.iter().any(&is_changed) && !model.scene.images().any(is_stale)
        });
    }

    /// Keeps the models among `used`, and a few that were used before them.
    fn trim(&mut self, used: &HashSet<File>) {
        const SPARE_MODELS: usize = 8;
        self.recent.retain(|model| !used.contains(model));
        for model in self.recent.drain(..self.recent.len().saturating_sub(SPARE_MODELS)) {
            self.models.remove(&model);
        }
        self.recent.extend(self.models.keys().filter(|model| used.contains(model)).cloned());
    }
}

pub struct Loader<'a> {
    pub(super) workspace: &'a Workspace,
    /// The pallet that was opened, which its id means whatever else the workspace holds.
    home: &'a Pallet,
    cache: &'a mut Cache,
    pub(super) diagnostics: &'a mut Diagnostics,
    /// Whether to look for every fault, and not only for those that the picture shows.
    pub is_thorough: bool,
    files: HashSet<File>,
    /// The pallet of each file that has been found, by the name that its places carry.
    owners: HashMap<String, Pallet>,
    /// The definitions being read, each needed by the one before.
    chain: Vec<File>,
    merged: HashMap<File, Result<Arc<Json>>>,
    parents: HashMap<File, File>,
    pub(super) objects: HashMap<File, Scene>,
    pub(super) nodes_kept: u64,
    pub(super) materials: HashMap<File, Shared<Material>>,
    pub(super) textures: HashMap<File, Texture>,
}

impl<'a> Loader<'a> {
    pub fn new(
        workspace: &'a Workspace,
        home: &'a Pallet,
        cache: &'a mut Cache,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        diagnostics.extend(workspace.diagnostics.iter().chain(home.diagnostics.iter()).cloned());
        let (files, owners, chain, merged, parents, objects, materials, textures) = Default::default();
        Self {
            workspace,
            home,
            cache,
            diagnostics,
            is_thorough: false,
            files,
            owners,
            chain,
            merged,
            parents,
            objects,
            nodes_kept: 0,
            materials,
            textures,
        }
    }

    /// Builds the scene of one of the home pallet's definitions: a map, an object as its patches leave it, or a material or a
    /// texture on a ball.
    pub fn load(mut self, file: &File) -> Result<Model> {
        self.register(file, self.home);
        let scene = match Kind::of(file.path()) {
            Some(Kind::Object) => self.object(file),
            Some(Kind::Material) => self.read_material(file).map(Scene::preview),
            Some(Kind::Texture) => self.read_texture(file).map(|map| {
                Scene::preview(Shared::new(Material {
                    name: file.stem().to_owned(),
                    base_color_map: Some(map),
                    ..Material::default()
                }))
            }),
            Some(Kind::Rig) if self.is_thorough => self.read_rig(file).map(|_| Scene::default()),
            Some(Kind::Rig) => {
                Err(Diagnostic::error(Code::Usage, "a rig has no picture", "open an avatar that sets it"))
            }
            Some(Kind::Map) | None => self.map(file),
        };
        self.cache.trim(&self.files);
        Ok(Model { scene: scene?, files: self.files.into_iter().collect() })
    }

    fn register(&mut self, file: &File, pallet: &Pallet) {
        self.owners.entry(file.to_string()).or_insert_with(|| pallet.clone());
        self.files.insert(file.clone());
    }

    /// The pallet that wrote a value. The workspace's settings are taken as the home pallet's.
    fn writer(&self, place: &Place) -> Pallet {
        self.owners.get(&place.file.name).unwrap_or(self.home).clone()
    }

    /// Finds a file of the same pallet as `file`, if it exists.
    pub(super) fn companion(&mut self, file: &File, path: &str) -> Option<File> {
        let pallet = self.owners.get(&file.to_string())?.clone();
        pallet.source.find(path).inspect(|found| self.register(found, &pallet))
    }

    pub(super) fn resolve(&mut self, Located { value, place }: &Reference) -> Result<File> {
        if value.contains(char::is_control) {
            let message = "a single `\\` in this path was read as a JSON escape";
            return Err(Diagnostic::error(Code::BadValue, message, "write `/` or `\\\\` between names").at(place));
        }
        let writer = self.writer(place);
        let (pallet, path) = match split_barcode(value) {
            Some((id, path)) if id.eq_ignore_ascii_case(writer.id()) => (writer, path),
            Some((id, path)) => (self.dependency(&writer, id, place).map_err(|error| error.at(place))?, path),
            None => (writer, value.as_str()),
        };
        pallet.source.file(path).inspect(|file| self.register(file, &pallet)).map_err(|error| error.at(place))
    }

    /// As [`Self::resolve`], for a reference that must name a definition of one kind.
    pub(super) fn resolve_kind(&mut self, reference: &Reference, kind: Kind) -> Result<File> {
        let file = self.resolve(reference)?;
        // A map is an object too, and may inherit one.
        if Kind::of(file.path()).is_some_and(|own| own == kind || (kind, own) == (Kind::Map, Kind::Object)) {
            return Ok(file);
        }
        let wanted = match kind {
            Kind::Object => "an object (.dh-obj or .dh-avatar)",
            Kind::Material => "a material (.dh-mat)",
            Kind::Rig => "a rig (.dh-rig)",
            Kind::Map => "a map (.dh-map) or an object",
            Kind::Texture => "a texture recipe (.dh-tex)",
        };
        Err(Diagnostic::error(
            Code::BadValue,
            format!("`{}` is not {wanted}", reference.value),
            format!("name {wanted}"),
        )
        .at(&reference.place))
    }

    fn dependency(&mut self, writer: &Pallet, id: &str, place: &Place) -> Result<Pallet> {
        let pallet =
            if id.eq_ignore_ascii_case(self.home.id()) { self.home.clone() } else { self.workspace.find(id)? };
        match writer.range_for(id) {
            Some(range) => _ = self.diagnostics.ok(pallet.satisfies(range)),
            None => {
                let message = format!("`{id}` is not among the dependencies of `{}`", writer.id());
                let remedy = format!("add it to \"dependencies\" in the pallet.dh of {}", writer.source);
                self.diagnostics.push(Diagnostic::warning(Code::UndeclaredDependency, message, remedy).at(place));
            }
        }
        Ok(pallet)
    }

    /// Runs `read` on a definition that another needs, refusing cycles and endless chains.
    pub(super) fn within<T>(&mut self, file: &File, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(start) = self.chain.iter().position(|needing| needing == file) {
            // Started from its least name, so that one cycle reads the same wherever it was entered.
            let mut names: Vec<_> = self.chain[start..].iter().map(File::to_string).collect();
            let least = (0..names.len()).min_by_key(|&index| &names[index]).unwrap_or(0);
            names.rotate_left(least);
            names.push(names[0].clone());
            let message = format!("these definitions form a cycle: {}", names.join(" -> "));
            return Err(Diagnostic::error(Code::Cycle, message, "remove one of the references"));
        }
        limits::REFERENCE_DEPTH.check(self.chain.len() as u64 + 1)?;
        self.chain.push(file.clone());
        let result = read(self);
        self.chain.pop();
        result
    }

    pub(super) fn read_json(&mut self, file: &File) -> Result<Json> {
        static SCHEMAS: LazyLock<[(Kind, Value); 5]> = LazyLock::new(|| {
            [
                (Kind::Object, schema::schema_of::<ObjectDefinition>()),
                (Kind::Material, schema::schema_of::<MaterialDefinition>()),
                (Kind::Map, schema::schema_of::<MapDefinition>()),
                (Kind::Rig, schema::schema_of::<RigDefinition>()),
                (Kind::Texture, schema::schema_of::<TextureDefinition>()),
            ]
        });
        let json = match self.cache.unsaved.get(file) {
            Some(edits) => Json::parse(edited(&file.read()?, &file.to_string(), edits)?.as_bytes(), &file.to_string())?,
            None => file.read_json()?,
        };
        self.diagnostics.extend(schema::wrong_type(&json, Kind::of(file.path())));
        if self.is_thorough
            && let Some((_, schema)) = SCHEMAS.iter().find(|(kind, _)| Kind::of(file.path()) == Some(*kind))
        {
            self.diagnostics.extend(schema::own_keys(&json, schema));
        }
        Ok(json)
    }

    /// A definition laid over all that it inherits. Each value keeps its place, and so the pallet that its references
    /// start from.
    pub(super) fn inherited(&mut self, file: &File, kind: Kind) -> Result<Arc<Json>> {
        // An object may import one that it also inherits from, so inheritance has a chain of its own.
        let importers = std::mem::take(&mut self.chain);
        let merged = self.merge_parents(file, kind);
        self.chain = importers;
        merged
    }

    fn merge_parents(&mut self, file: &File, kind: Kind) -> Result<Arc<Json>> {
        if let Some(merged) = self.merged.get(file) {
            return merged.clone();
        }
        let merged = self.within(file, |loader| {
            let mut own = loader.read_json(file)?;
            let parent = own.remove(INHERITS).map(|json| json.read::<Option<Reference>>(loader.diagnostics));
            let Some(reference) = parent.and_then(|parent| loader.diagnostics.ok(parent)).flatten() else {
                return Ok(own);
            };
            let parent = loader.resolve_kind(&reference, kind).and_then(|parent| {
                let merged = loader.merge_parents(&parent, kind)?;
                loader.parents.insert(file.clone(), parent);
                Ok(merged)
            });
            let Some(merged) = loader.unless_fatal(parent.map_err(|error| error.at(&reference.place)))? else {
                return Ok(own);
            };
            let mut merged = Json::clone(&merged);
            merged.merge(own, &APPENDED);
            Ok(merged)
        });
        let merged = merged.map(Arc::new);
        self.merged.insert(file.clone(), merged.clone());
        merged
    }

    /// A definition that has been read, and then each of its ancestors.
    pub(super) fn ancestry(&self, file: &File) -> Vec<File> {
        let chain = std::iter::successors(Some(file), |file| self.parents.get(file));
        chain.take(limits::REFERENCE_DEPTH.most as usize).cloned().collect()
    }

    /// Records a fault and goes on without the value, unless going on would only meet the fault again and again.
    pub(super) fn unless_fatal<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.code == Code::TooLarge || error.code == Code::Cycle && !self.is_thorough => Err(error),
            other => Ok(self.diagnostics.ok(other)),
        }
    }

    pub(super) fn context(&self) -> &Context {
        &self.cache.context
    }

    pub(super) fn model(&mut self, file: &File) -> Result<Scene> {
        if !self.cache.models.contains_key(file) {
            let mut found = Diagnostics::default();
            let model = import_model(file, &self.cache.context, &mut found)?;
            self.cache.models.insert(file.clone(), (model, found));
        }
        let (model, found) = &self.cache.models[file];
        self.diagnostics.extend(found.iter().cloned());
        self.files.extend(model.files.iter().cloned());
        Ok(model.scene.clone())
    }
}
