//! A scene as plain data, in glTF's space: right-handed, +Y up, metres.

mod bone;
mod bounds;
mod clip;
mod edit;
mod face;
mod find;
mod finish;
mod geometry;
mod lane;
mod map;
mod material;
mod node;
mod rig;
mod shared;
mod sphere;
mod spring;
mod texture;
mod toon;
mod water;

use std::collections::{BTreeSet, HashSet};

pub use self::bone::{Bone, PerBone, Side};
pub use self::bounds::Bounds;
pub use self::clip::{Animated, Clip, Interpolation, Track, is_model_file, split_clip};
pub use self::face::{
    BLINK, Expression, FaceDrivers, Layer, MaterialBind, MaterialColor, MaterialTarget, Override, ShapeBind, VOWELS,
    find_expression,
};
pub use self::find::NameIndex;
pub use self::finish::Finish;
pub use self::geometry::{Geometry, Influence, MorphDelta, MorphTarget, Topology};
pub use self::lane::{Lane, Resize};
pub use self::map::{Animation, Entity, EntityKind, Fog, Map, PropBox, Sky};
pub use self::material::{AlphaMode, Material, Property, Shading, UnityOverride};
pub use self::node::{
    Camera, FirstPerson, Light, LightKind, Mesh, Node, Part, Projection, Shape, Skin, Transform, Variant, upright,
};
pub use self::rig::{Constraint, ConstraintKind, Direction, Eyelids, Gaze, Licence, RangeMap, Rig};
pub use self::shared::Shared;
pub use self::sphere::sphere;
pub use self::spring::{Collider, ColliderShape, SpringChain, SpringJoint, spring_step};
pub use self::texture::{Channel, Filter, Image, ImageData, Sampler, Sampling, Texture, UvTransform, Wrap};
pub use self::toon::{Outline, Toon};
pub use self::water::Water;
use crate::source::Located;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Every parent comes before its children.
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
    pub rig: Option<Rig>,
    pub expressions: Vec<Expression>,
    /// The expression that the face returns to.
    pub rest_expression: Option<Located<String>>,
    pub face_drivers: FaceDrivers,
    pub constraints: Vec<Constraint>,
    /// No node is a joint of two.
    pub springs: Vec<SpringChain>,
    /// Each has a name of its own.
    pub colliders: Vec<Collider>,
    pub licences: Vec<Licence>,
    /// The static box that a map gives each instance of it, in metres.
    pub prop_size: Option<glam::Vec3>,
    pub map: Option<Map>,
}

impl Scene {
    /// A ball of the material, one metre across.
    pub fn preview(material: Shared<Material>) -> Self {
        let mesh = Mesh { parts: vec![Part { geometry: Shared::new(sphere(0.5, 48)), material }], ..Mesh::default() };
        Self {
            nodes: vec![Node { name: "Preview".to_owned(), mesh: Some(mesh), ..Node::default() }],
            ..Self::default()
        }
    }

    /// Each node's path: the names from its top node down, joined by `/`.
    pub fn paths(&self) -> Vec<String> {
        let mut paths: Vec<String> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            paths.push(
                node.parent.map_or_else(|| node.name.clone(), |parent| format!("{}/{}", paths[parent], node.name)),
            );
        }
        paths
    }

    /// The node of a standard bone.
    pub fn bone(&self, bone: impl Into<Option<Bone>>) -> Option<usize> {
        self.rig.as_ref()?.bones[bone.into()?]
    }

    /// Each mesh, with its node.
    pub fn meshes(&self) -> impl Iterator<Item = (usize, &Mesh)> + Clone {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.mesh.as_ref()?)))
    }

    /// The names of the blend shapes, with repeats.
    pub fn shape_names(&self) -> impl Iterator<Item = &String> + Clone {
        self.meshes().flat_map(|(_, mesh)| &mesh.shapes).map(|shape| &shape.name)
    }

    /// This scene, and if it is a map each object that it places.
    pub fn with_objects(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(self.map.iter().flat_map(|map| &map.objects))
    }

    /// Changes each of [`Self::with_objects`].
    pub fn change_all(&mut self, mut change: impl FnMut(&mut Self)) {
        change(self);
        self.map.iter_mut().flat_map(|map| &mut map.objects).for_each(change);
    }

    /// Those of a map's objects too.
    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.with_objects().flat_map(Self::meshes).flat_map(|(_, mesh)| &mesh.parts)
    }

    /// Those of a map's objects too.
    pub fn variants(&self) -> impl Iterator<Item = &Variant> {
        self.with_objects().flat_map(Self::meshes).flat_map(|(_, mesh)| &mesh.variants)
    }

    /// The names of the material variants.
    pub fn variant_names(&self) -> BTreeSet<&str> {
        self.variants().map(|variant| &*variant.name).collect()
    }

    /// The materials in use, each once, in the order of the nodes; and then those of the variants.
    pub fn materials(&self) -> Vec<&Shared<Material>> {
        let mut seen = HashSet::new();
        let of_variants = self.variants().map(|variant| &variant.material);
        self.parts().map(|part| &part.material).chain(of_variants).filter(|material| seen.insert(*material)).collect()
    }

    /// The images that the materials use, with repeats.
    pub fn images(&self) -> impl Iterator<Item = &Shared<Image>> {
        let textures = self.materials().into_iter().flat_map(|material| material.textures());
        textures.flat_map(|texture| &texture.lanes).filter_map(Lane::image)
    }
}
