//! What a map adds to its geometry: entities, and the air and light around them.

use glam::{Affine3A, Quat, Vec3};

use super::{Camera, Light, Scene, Shared, Transform};
use crate::diagnostic::Place;
use crate::source::{File, Located};

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// Each object that an instance names, once.
    pub objects: Vec<Scene>,
    /// Those that are enabled, in the order in which they were written.
    pub entities: Vec<Entity>,
    /// Which of those are cameras.
    pub cameras: Vec<usize>,
    /// Linear radiance. It lights surfaces in place of the sky.
    pub ambient: Option<Vec3>,
    pub sky: Option<Sky>,
    pub fog: Option<Fog>,
    /// Where it asks for lightmaps.
    pub lightmaps: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct Entity {
    pub name: String,
    /// An index into [`Map::entities`], and where that was written.
    pub parent: Option<Located<usize>>,
    pub world_from_entity: Affine3A,
    pub kind: EntityKind,
}

#[derive(Clone, Debug)]
pub enum EntityKind {
    Instance {
        /// An index into [`Map::objects`].
        object: usize,
        animation: Option<Box<Animation>>,
    },
    Light(Light),
    Camera(Camera),
    /// An instance whose object could not be loaded. It still carries what is parented to it.
    Empty,
}

#[derive(Clone, Debug)]
pub struct Animation {
    /// A clip, a built-in motion, or `FILE[#CLIP]`.
    pub name: Located<String>,
    /// That file's scene.
    pub source: Option<Shared<Scene>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sky {
    Panorama(File),
    /// Linear radiance.
    Gradient {
        zenith: Vec3,
        horizon: Vec3,
        ground: Vec3,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Fog {
    /// Linear.
    pub color: Vec3,
    /// Per metre.
    pub density: f32,
}

/// The static box of an instance whose object is a physics prop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PropBox {
    pub center: Vec3,
    pub rotation: Quat,
    /// In metres, whatever the instance's scale.
    pub size: Vec3,
}

impl Map {
    /// An entity and then each of its ancestors.
    pub fn lineage(&self, entity: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(entity), |&entity| self.entities[entity].parent.as_ref().map(|parent| parent.value))
    }

    /// The names from an entity's top ancestor down, joined by `/`.
    pub fn path(&self, entity: usize) -> String {
        let mut names: Vec<_> = self.lineage(entity).map(|own| self.entities[own].name.as_str()).collect();
        names.reverse();
        names.join("/")
    }

    pub fn prop_box(&self, entity: &Entity) -> Option<PropBox> {
        let EntityKind::Instance { object, .. } = entity.kind else { return None };
        let (center, rotation, _) = Transform::Matrix(entity.world_from_entity).parts();
        self.objects[object].prop_size.map(|size| PropBox { center, rotation, size })
    }
}
