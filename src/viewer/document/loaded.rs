//! One reading of an asset, with the lists that the panels show of it.

use std::collections::{BTreeSet, HashSet};

use super::SpringGroup;
use crate::animate::BuiltIn;
use crate::avatar::Skeleton;
use crate::pallet::Kind;
use crate::scene::{EntityKind, Material, Scene, Shared, Variant, find_expression, split_clip};
use crate::shot::{Shot, View};
use crate::source::File;
use crate::stage::{Asset, Named, Placement, cameras};

pub struct Loaded {
    pub asset: Shared<Asset>,
    /// The scene's tree and then a map's entities, each row followed by all that are under it.
    pub rows: Vec<Row>,
    pub materials: Vec<Shared<Material>>,
    pub springs: Vec<SpringGroup>,
    pub motions: Vec<String>,
    /// Each blend shape's name, and its stored weight.
    pub shapes: Vec<(String, f32)>,
    pub roles: BTreeSet<String>,
    pub variants: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Node(usize),
    Entity(usize),
}

impl Target {
    pub fn of(placement: &Placement) -> Self {
        placement.entity().map_or(Self::Node(placement.node), Self::Entity)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Group,
    Mesh,
    Light,
    Camera,
}

pub struct Row {
    pub target: Target,
    pub kind: RowKind,
    pub name: String,
    pub path: String,
    pub parent: Option<usize>,
    pub depth: usize,
    /// The first row that is not under it.
    pub end: usize,
}

impl Loaded {
    pub fn new(asset: &Shared<Asset>) -> Self {
        let scene = &asset.scene;
        let is_humanoid = scene.with_objects().any(|own| Skeleton::of(own).is_some());
        let built_in = BuiltIn::ALL.into_iter().filter(|_| is_humanoid).map(|own| own.name().to_owned());
        let (mut motions, mut shapes) = (HashSet::new(), HashSet::new());
        let named = scene.clips.iter().map(|clip| clip.name.clone()).chain(built_in);
        let stored = scene.meshes().flat_map(|(_, mesh)| &mesh.shapes).filter(|own| shapes.insert(&own.name));
        Self {
            rows: rows(scene),
            materials: scene.materials().into_iter().cloned().collect(),
            springs: SpringGroup::all(asset),
            motions: named.filter(|name| motions.insert(name.clone())).collect(),
            shapes: stored.map(|own| (own.name.clone(), own.weight)).collect(),
            roles: scene.with_objects().flat_map(|own| &own.nodes).filter_map(|node| node.role.clone()).collect(),
            variants: scene.variant_names().into_iter().map(str::to_owned).collect(),
            asset: asset.clone(),
        }
    }

    /// The file of the asset that messages call `name`.
    pub fn file(&self, name: &str) -> Option<&File> {
        self.asset.files.iter().find(|file| name.ends_with(file.name()) && file.to_string() == name)
    }

    /// A material's `.dh-mat`, if it has one.
    pub fn definition_of(&self, material: &Material) -> Option<&File> {
        self.file(material.file.as_ref()?).filter(|file| Kind::of(file.path()) == Some(Kind::Material))
    }

    pub fn row_of(&self, placement: &Placement) -> Option<usize> {
        self.rows.iter().position(|row| row.target == Target::of(placement))
    }

    /// By identity, or else by name and file, which an expression's tint and a reload both keep.
    pub fn index_of(&self, material: &Shared<Material>) -> Option<usize> {
        let is_like = |own: &Shared<Material>| (&own.name, &own.file) == (&material.name, &material.file);
        self.materials.iter().position(|own| own == material).or_else(|| self.materials.iter().position(is_like))
    }

    /// The materials of a row's own mesh, or of the object that it places.
    pub fn materials_of(&self, row: usize) -> Vec<usize> {
        let scene = &self.asset.scene;
        let own: Vec<_> = match (self.rows[row].target, &scene.map) {
            (Target::Node(node), _) => {
                scene.nodes[node].mesh.iter().flat_map(|mesh| &mesh.parts).map(|part| &part.material).collect()
            }
            (Target::Entity(entity), Some(map))
                if let EntityKind::Instance { object, .. } = map.entities[entity].kind =>
            {
                map.objects[object].materials()
            }
            _ => Vec::new(),
        };
        own.into_iter().filter_map(|material| self.index_of(material)).collect()
    }

    /// What `variant` draws in the first place where a material can be drawn.
    pub fn in_variant(&self, material: usize, variant: Option<&str>) -> Option<usize> {
        let material = self.materials.get(material)?;
        self.asset.scene.with_objects().flat_map(Scene::meshes).find_map(|(_, mesh)| {
            let holds = |own: &&Variant| [&own.material, &mesh.parts[own.slot].material].contains(&material);
            self.index_of(mesh.material(mesh.variants.iter().find(holds)?.slot, variant))
        })
    }

    /// Takes out of a shot whatever names something that the asset no longer has.
    pub fn prune(&self, shot: &mut Shot) {
        let scene = &self.asset.scene;
        for targets in [&mut shot.hide, &mut shot.only] {
            targets.retain(|target| Named::new(scene, std::slice::from_ref(target)).is_ok());
        }
        shot.shape.retain(|shape| scene.with_objects().flat_map(Scene::shape_names).any(|name| *name == shape.name));
        shot.expression
            .retain(|cue| scene.with_objects().any(|own| find_expression(&own.expressions, &cue.name).is_some()));
        shot.variant.take_if(|name| !self.variants.contains(name));
        shot.animation.take_if(|name| !self.motions.contains(name) && split_clip(name).is_none());
        let is_it = |name: &str| cameras(scene).any(|(node, own, _)| node == name || own.name.as_deref() == Some(name));
        if matches!(&shot.view, View::Camera(name) if !is_it(name)) {
            shot.view = View::Auto;
        }
    }
}

fn rows(scene: &Scene) -> Vec<Row> {
    let nodes = scene.nodes.iter().enumerate().map(|(index, node)| {
        let kinds = [
            (node.mesh.is_some(), RowKind::Mesh),
            (node.light.is_some(), RowKind::Light),
            (node.camera.is_some(), RowKind::Camera),
        ];
        let kind = kinds.into_iter().find_map(|(is_it, kind)| is_it.then_some(kind)).unwrap_or(RowKind::Group);
        (Target::Node(index), kind, &node.name, node.parent)
    });
    let entities = scene.map.iter().flat_map(|map| &map.entities).enumerate().map(|(index, entity)| {
        let kind = match entity.kind {
            EntityKind::Instance { .. } => RowKind::Mesh,
            EntityKind::Light(_) => RowKind::Light,
            EntityKind::Camera(_) => RowKind::Camera,
            EntityKind::Empty => RowKind::Group,
        };
        (Target::Entity(index), kind, &entity.name, entity.parent.as_ref().map(|own| scene.nodes.len() + own.value))
    });
    let all = Vec::from_iter(nodes.chain(entities));
    let (mut children, mut waiting) = (vec![Vec::new(); all.len()], Vec::new());
    for (index, (.., parent)) in all.iter().enumerate().rev() {
        match parent {
            Some(parent) => children[*parent].push(index),
            None => waiting.push((index, None)),
        }
    }
    let mut rows: Vec<Row> = Vec::with_capacity(all.len());
    while let Some((index, parent)) = waiting.pop() {
        let (target, kind, name, _) = all[index];
        let above = parent.map(|row: usize| &rows[row]);
        let (path, depth) =
            above.map_or((name.clone(), 0), |above| (format!("{}/{name}", above.path), above.depth + 1));
        waiting.extend(children[index].iter().map(|&child| (child, Some(rows.len()))));
        rows.push(Row { target, kind, name: name.clone(), path, parent, depth, end: rows.len() + 1 });
    }
    for row in (0..rows.len()).rev() {
        if let Row { parent: Some(parent), end, .. } = rows[row] {
            rows[parent].end = rows[parent].end.max(end);
        }
    }
    rows
}
