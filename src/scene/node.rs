use std::sync::Arc;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{Geometry, Material, Shared};

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    /// An index into [`super::Scene::nodes`].
    pub parent: Option<usize>,
    pub transform: Transform,
    pub mesh: Option<Mesh>,
    pub light: Option<Light>,
    pub camera: Option<Camera>,
    /// The node is there only under this `--role`.
    pub role: Option<String>,
    /// The transform that the model gave it, if a patch has replaced that.
    pub rest: Option<Transform>,
    /// How many metres one unit of its space is, for the top of an imported object, whatever it hangs under.
    pub unit_m: Option<f32>,
    /// The node is a bone that follows another of the same name, to which it yields as a target.
    pub is_follower: bool,
}

/// A node's place in its parent.
#[derive(Clone, Copy, Debug)]
pub enum Transform {
    Parts {
        translation: Vec3,
        rotation: Quat,
        scale: Vec3,
    },
    /// Kept whole, since real files hold matrices that shear.
    Matrix(Affine3A),
}

impl Default for Transform {
    fn default() -> Self {
        Self::Parts { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    /// Translation, rotation and scale. A matrix loses any shear.
    pub fn parts(&self) -> (Vec3, Quat, Vec3) {
        match *self {
            Self::Parts { translation, rotation, scale } => (translation, rotation, scale),
            Self::Matrix(matrix) => {
                let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
                // What is scaled to nothing has no rotation to speak of.
                (translation, if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY }, scale)
            }
        }
    }

    pub fn matrix(&self) -> Affine3A {
        match *self {
            Self::Parts { translation, rotation, scale } => {
                Affine3A::from_scale_rotation_translation(scale, rotation, translation)
            }
            Self::Matrix(matrix) => matrix,
        }
    }
}

/// What a node draws.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// One for each material slot.
    pub parts: Vec<Part>,
    pub variants: Vec<Variant>,
    pub shapes: Vec<Shape>,
    pub skin: Option<Skin>,
    /// Copies to draw in place of the node itself, each placed in the node's space.
    pub instances: Option<Arc<[Affine3A]>>,
    pub is_disabled: bool,
    pub casts_no_shadow: bool,
    pub first_person: FirstPerson,
}

/// Whether the avatar's wearer sees a mesh, and whether others do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FirstPerson {
    /// The wearer sees all but what the head moves.
    #[default]
    Auto,
    Both,
    OthersOnly,
    WearerOnly,
}

impl Mesh {
    pub fn has_shape(&self, name: &str) -> bool {
        self.shapes.iter().any(|shape| shape.name == name)
    }

    /// What a slot is drawn with under a variant's name.
    pub fn material(&self, slot: usize, variant: Option<&str>) -> &Shared<Material> {
        let chosen = self.variants.iter().find(|own| own.slot == slot && Some(&*own.name) == variant);
        chosen.map_or(&self.parts[slot].material, |own| &own.material)
    }
}

/// Another material for a slot, which `--variant` chooses by name.
#[derive(Clone, Debug)]
pub struct Variant {
    pub name: Arc<str>,
    pub slot: usize,
    pub material: Shared<Material>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub geometry: Shared<Geometry>,
    pub material: Shared<Material>,
}

/// A blend shape and its weight in the stored pose.
#[derive(Clone, Debug)]
pub struct Shape {
    pub name: String,
    pub weight: f32,
    /// A definition has set its weight.
    pub is_set: bool,
}

#[derive(Clone, Debug)]
pub struct Skin {
    /// Indices into [`super::Scene::nodes`].
    pub joints: Vec<usize>,
    /// The inverse bind matrices, one for each joint.
    pub joint_from_mesh: Arc<[Affine3A]>,
}

/// A light that shines along its node's −Z.
#[derive(Clone, Copy, Debug)]
pub struct Light {
    pub kind: LightKind,
    /// Linear.
    pub color: Vec3,
    /// 1 is π lux for a sun, which shows a white matte surface as 1, and π candela for a lamp.
    pub intensity: f32,
    pub range_m: Option<f32>,
    pub casts_shadow: bool,
}

impl Light {
    /// Where the inverse square leaves 1%.
    pub fn usual_range_m(intensity: f32) -> f32 {
        (intensity / 0.01).sqrt()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Sun,
    Point,
    /// The angles are from the axis to the edge of each cone.
    Spot {
        inner_rad: f32,
        outer_rad: f32,
    },
}

impl LightKind {
    /// Unity's inner cone for a spot that states none, which stands in for Built-in's default cookie.
    pub fn usual_inner_rad(outer_rad: f32) -> f32 {
        (46.0 / 64.0 * outer_rad.min(1.57).tan()).atan()
    }
}

/// The axes of something that looks against `back`, with +Y up. Looking straight down, −Z is up.
pub fn upright(back: Vec3) -> Mat3 {
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    Mat3::from_cols(right, back.cross(right), back)
}

/// A camera that looks along its node's −Z, with +Y up.
#[derive(Clone, Debug)]
pub struct Camera {
    pub name: Option<String>,
    pub projection: Projection,
    pub near_m: f32,
    pub far_m: Option<f32>,
    /// How far away the point that it was aimed at is.
    pub focus_m: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    Perspective { vertical_fov_rad: f32 },
    Orthographic { half_height_m: f32 },
}
