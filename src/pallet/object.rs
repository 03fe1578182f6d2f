//! Objects: patches run in order on a scene that starts empty.

use super::Loader;
use super::definition::{ObjectDefinition, Patch, Reference};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::import::import_model;
use crate::scene::{Node, Scene};
use crate::source::{File, Located};

impl Loader<'_> {
    pub(super) fn object(&mut self, file: &File) -> Result<Scene> {
        let definition: ObjectDefinition = file.read_json()?.read(self.diagnostics)?;
        self.refuse("inherits", definition.inherits.as_ref());
        self.refuse("components", definition.components.first());
        let mut scene = Scene::default();
        for patch in definition.patches {
            let applied = match patch {
                Patch::ImportModel { path, root_name } => self.import_model(&mut scene, &path, root_name),
                Patch::SetMaterial { target, slot, path } => self.set_material(&mut scene, &target, slot, &path),
            };
            self.diagnostics.ok(applied);
        }
        Ok(scene)
    }

    fn import_model(&mut self, scene: &mut Scene, path: &Reference, root_name: Option<String>) -> Result<()> {
        let file = self.resolve(path)?;
        if !self.models.contains_key(file.path()) {
            let model = import_model(&file, Some(&self.unbound), self.diagnostics)?;
            self.files.extend(model.files.iter().cloned());
            self.models.insert(file.path().to_owned(), model);
        }
        let root = root_name.map(|name| {
            scene.nodes.push(Node { name, ..Node::default() });
            scene.nodes.len() - 1
        });
        scene.append(self.models[file.path()].scene.clone(), root);
        Ok(())
    }

    fn set_material(
        &mut self,
        scene: &mut Scene,
        target: &Located<String>,
        slot: usize,
        path: &Reference,
    ) -> Result<()> {
        let node = scene.find(&target.value).map_err(|error| error.at(&target.place))?;
        let parts = scene.nodes[node].mesh.as_mut().map_or(&mut [][..], |mesh| &mut mesh.parts);
        let (message, remedy) = match parts.len() {
            0 => (format!("`{}` has no mesh", target.value), "target the node that has the mesh".to_owned()),
            count if slot >= count => {
                (format!("`{}` has no slot {slot}", target.value), format!("use a slot from 0 to {}", count - 1))
            }
            _ => {
                parts[slot].material = self.material(path);
                return Ok(());
            }
        };
        Err(Diagnostic::error(Code::BadTarget, message, remedy).at(&target.place))
    }
}
