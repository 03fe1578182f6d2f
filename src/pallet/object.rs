//! Objects: patches run in order on a scene that starts empty, and then components.

use glam::Affine3A;

use super::definition::{Component, ImportObject, LinkMode, ObjectDefinition, Patch, Reference, Renderer, Target};
use super::{Kind, Loader, armature};
use crate::avatar::guess_bones;
use crate::diagnostic::{Code, Diagnostic, Place, Result, suggest};
use crate::limits;
use crate::scene::{Bone, Mesh, NameIndex, Node, Scene, Transform};
use crate::source::{File, Located};

impl Loader<'_> {
    pub(super) fn object(&mut self, file: &File) -> Result<Scene> {
        if !self.objects.contains_key(file) {
            let scene = self.within(file, |loader| {
                let definition = loader.inherited(file, Kind::Object)?.read(loader.diagnostics)?;
                loader.build_object(definition)
            })?;
            // Each object is kept for its next use, so a long chain of large ones must be bounded too.
            self.nodes_kept += scene.nodes.len() as u64;
            limits::NODES_KEPT.check(self.nodes_kept)?;
            self.objects.insert(file.clone(), scene);
        }
        Ok(self.objects[file].clone())
    }

    pub(super) fn build_object(&mut self, definition: ObjectDefinition) -> Result<Scene> {
        let (mut scene, mut names, mut lacks_an_import) = (Scene::default(), NameIndex::default(), false);
        for Located { value, place } in definition.patches {
            let is_import = matches!(value, Patch::ImportModel { .. } | Patch::ImportObject(_));
            if !matches!(value, Patch::SetMaterial { .. } | Patch::SetBlendshape { .. } | Patch::SetTransform { .. }) {
                names = NameIndex::default();
            }
            match self
                .apply(&mut scene, &names, value, &place)
                .and_then(|()| limits::NODES.check(scene.nodes.len() as u64))
            {
                // With nothing imported every target is missing, and that would only bury the one fault.
                Err(error) if lacks_an_import && scene.nodes.is_empty() && error.code == Code::BadTarget => {}
                applied => {
                    lacks_an_import |=
                        self.unless_fatal(applied.map_err(|error| error.at(&place)))?.is_none() && is_import
                }
            }
        }
        // Colliders come last, since those that are fitted to the body leave out whatever swings.
        let (mut components, has_nodes) = (definition.components, !scene.nodes.is_empty());
        components.sort_by_key(|component| matches!(component.value, Component::SpringCollider(_)));
        for Located { value, place } in components.into_iter().filter(|_| !lacks_an_import || has_nodes) {
            let applied = self.attach(&mut scene, &names, value, &place);
            self.diagnostics.ok(applied.map_err(|error| error.at(&place)));
        }
        for (name, written) in definition.expressions {
            written.into_iter().for_each(|written| self.set_expression(&mut scene, name.clone(), written));
        }
        scene.rest_expression = definition.rest_expression.or(scene.rest_expression);
        Ok(scene)
    }

    fn attach(&mut self, scene: &mut Scene, names: &NameIndex, component: Component, place: &Place) -> Result<()> {
        match component {
            Component::Renderer(renderer) => self.set_renderer(scene, names, &renderer),
            Component::SpringBone(spring) => self.add_spring(scene, *spring, place)?,
            Component::SpringCollider(collider) => self.add_collider(scene, collider, place)?,
            Component::PhysicsProp { size } if size.value.iter().all(|side| *side > 0.0) => {
                scene.prop_size = Some(size.value.into());
            }
            Component::PhysicsProp { size } => {
                let remedy = "give its width, height and depth in metres";
                return Err(
                    Diagnostic::error(Code::BadValue, "a side of this box is not above 0", remedy).at(&size.place)
                );
            }
        }
        Ok(())
    }

    fn apply(&mut self, scene: &mut Scene, names: &NameIndex, patch: Patch, place: &Place) -> Result<()> {
        match patch {
            Patch::ImportModel { path, root_name } => {
                let file = self.resolve(&path)?;
                scene.append(under_root(self.model(&file)?, root_name), None);
            }
            Patch::ImportObject(import) => self.import_object(scene, import)?,
            Patch::SetMaterial { target, slot, path } => self.set_material(scene, names, &target, slot, &path)?,
            Patch::SetRig { target, path } => self.set_rig(scene, target.as_ref(), &path, place)?,
            Patch::RemoveObject { target } => armature::remove(scene, find(scene, &target)?)?,
            Patch::SetBlendshape { target, name, weight } => {
                set_shape(&mut meshes_at(scene, names, &target)?, &name.value, &name.place, &weight)?
            }
            Patch::SetTransform { target, position, rotation, scale } => {
                let node = find(scene, &target).map(|node| &mut scene.nodes[node])?;
                let own = node.transform.parts();
                node.rest.get_or_insert(node.transform);
                node.transform = Transform::Parts {
                    translation: position.map_or(own.0, Into::into),
                    rotation: rotation.map_or(own.1, |rotation| rotation.0),
                    scale: scale.map_or(own.2, Into::into),
                };
            }
            Patch::SetParent { target, parent, keep_world } => {
                armature::set_parent(
                    scene,
                    find(scene, &target)?,
                    find_parent(scene, &parent)?,
                    keep_world.unwrap_or(true),
                )?;
            }
            Patch::ArmatureLink { source, target, mode } => {
                let (source, target) = (find_parent(scene, &source)?, find_parent(scene, &target)?);
                match mode.unwrap_or(LinkMode::Merge) {
                    LinkMode::Merge => armature::merge(scene, source, target)?,
                    LinkMode::Attach => armature::set_parent(scene, source, target, true)?,
                }
            }
        }
        Ok(())
    }

    fn import_object(&mut self, scene: &mut Scene, import: ImportObject) -> Result<()> {
        let file = self.resolve_kind(&import.path, Kind::Object)?;
        let mut object =
            under_root(self.object(&file).map_err(|error| error.at(&import.path.place))?, import.root_name);
        let parent = import.parent.map(|parent| find_parent(scene, &parent)).transpose()?;
        // An armature is often scaled by 0.01 or 100, which is no reason for a hat to be.
        let (.., scale) = Transform::Matrix(scene.world_from(parent)).parts();
        let unscale = Some(scale.abs().recip())
            .filter(|unscale| unscale.is_finite() && !unscale.abs_diff_eq(glam::Vec3::ONE, 1e-6));
        let units_m = object.node_units_m();
        for (node, unit_m) in object.nodes.iter_mut().zip(units_m) {
            if let (None, Some(unscale)) = (node.parent, unscale) {
                node.unit_m = Some(unit_m);
                node.transform = Transform::Matrix(Affine3A::from_scale(unscale) * node.transform.matrix());
            }
            node.role = node.role.take().or_else(|| import.role.clone());
        }
        scene.append(object, parent);
        Ok(())
    }

    fn set_material(
        &mut self,
        scene: &mut Scene,
        names: &NameIndex,
        target: &Target,
        slot: usize,
        path: &Reference,
    ) -> Result<()> {
        // Read first, so that its faults are found even where the target is wrong.
        let material = self.material(path);
        let mut meshes = meshes_at(scene, names, target)?;
        let (message, remedy) = match &mut meshes[..] {
            [mesh] if slot < mesh.parts.len() => {
                mesh.parts[slot].material = material;
                return Ok(());
            }
            [mesh] => {
                let slots: Vec<_> = mesh
                    .parts
                    .iter()
                    .enumerate()
                    .map(|(slot, part)| format!("{slot} ({})", part.material.name))
                    .collect();
                (format!("`{}` has no slot {slot}", target.value), format!("its slots are {}", slots.join(", ")))
            }
            _ => (
                format!("`{}` has no mesh of its own, and several under it", target.value),
                "target one of them".to_owned(),
            ),
        };
        Err(Diagnostic::error(Code::BadTarget, message, remedy).at(&target.place))
    }

    fn set_renderer(&mut self, scene: &mut Scene, names: &NameIndex, renderer: &Renderer) {
        let Some(mut meshes) = self.diagnostics.ok(meshes_at(scene, names, &renderer.target)) else { return };
        for mesh in &mut meshes {
            mesh.is_disabled = renderer.enabled.map_or(mesh.is_disabled, |enabled| !enabled);
            mesh.casts_no_shadow = renderer.cast_shadows.map_or(mesh.casts_no_shadow, |casts| !casts);
        }
        for (name, weight) in &renderer.blend_shapes {
            self.diagnostics.ok(set_shape(&mut meshes, name, &weight.place, weight));
        }
    }
}

fn under_root(scene: Scene, root_name: Option<String>) -> Scene {
    let Some(name) = root_name else { return scene };
    let mut rooted = Scene { nodes: vec![Node { name, ..Node::default() }], ..Scene::default() };
    rooted.append(scene, Some(0));
    rooted
}

fn find(scene: &Scene, target: &Target) -> Result<usize> {
    or_guessed_bone(scene, target, scene.find(&target.value))
}

pub(super) fn find_parent(scene: &Scene, target: &Target) -> Result<usize> {
    or_guessed_bone(scene, target, scene.find_parent(&target.value))
}

/// A standard bone's name works even before any rig is set.
fn or_guessed_bone(scene: &Scene, target: &Target, found: Result<usize>) -> Result<usize> {
    let guessed =
        || Bone::named(&target.value).filter(|_| scene.rig.is_none()).and_then(|bone| guess_bones(scene)?[bone]);
    found.or_else(|error| guessed().ok_or_else(|| error.at(&target.place)))
}

/// The target's mesh, or else those under it.
fn meshes_at<'a>(scene: &'a mut Scene, names: &NameIndex, target: &Target) -> Result<Vec<&'a mut Mesh>> {
    let node = names.find_mesh(scene, &target.value).map_err(|error| error.at(&target.place))?;
    let inside = scene.nodes[node].mesh.is_none().then(|| scene.subtrees([node]));
    let meshes: Vec<_> = match inside {
        Some(inside) => scene
            .nodes
            .iter_mut()
            .zip(inside)
            .filter_map(|(node, inside)| node.mesh.as_mut().filter(|_| inside))
            .collect(),
        None => scene.nodes[node].mesh.iter_mut().collect(),
    };
    let none = || {
        Diagnostic::error(
            Code::BadTarget,
            format!("`{}` has no mesh", target.value),
            "target the node that has the mesh",
        )
    };
    if meshes.is_empty() { Err(none().at(&target.place)) } else { Ok(meshes) }
}

pub(super) fn check_weight(Located { value, place }: &Located<f32>) -> Result<f32> {
    if (0.0..=1.0).contains(value) {
        return Ok(*value);
    }
    let remedy = "give a weight from 0 to 1; Unity's 100 is 1 here";
    Err(Diagnostic::error(Code::BadValue, format!("the weight {value} is out of range"), remedy).at(place))
}

fn set_shape(meshes: &mut [&mut Mesh], name: &str, place: &Place, weight: &Located<f32>) -> Result<()> {
    let weight = check_weight(weight)?;
    let named = meshes.iter_mut().flat_map(|mesh| &mut mesh.shapes).filter(|shape| shape.name == name);
    if named.map(|shape| (shape.weight, shape.is_set) = (weight, true)).count() > 0 {
        return Ok(());
    }
    let remedy = suggest(name, meshes.iter().flat_map(|mesh| &mesh.shapes).map(|shape| &shape.name));
    Err(Diagnostic::error(Code::BadTarget, format!("the mesh has no blend shape `{name}`"), remedy).at(place))
}
