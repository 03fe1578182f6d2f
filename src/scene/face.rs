//! Named faces.

use glam::{Vec2, Vec4};

use crate::diagnostic::Place;

#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub name: String,
    /// The name that a VRM 0.x gave it, which finds it too.
    pub alias: Option<String>,
    pub shapes: Vec<ShapeBind>,
    pub materials: Vec<MaterialBind>,
    /// It shows whole above a weight of a half, and not at all up to that.
    pub is_binary: bool,
    /// What it does to each of [`Layer::PROCEDURAL`].
    pub overrides: [Override; 3],
    /// Its shapes were found by their usual names.
    pub is_guessed: bool,
    /// Where a definition wrote it.
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub struct ShapeBind {
    /// The one mesh to move. With none, every mesh that has the shape.
    pub mesh: Option<usize>,
    pub name: String,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub struct MaterialBind {
    /// A name, so that the bind outlives a patch that replaces the material with its `.dh-mat`.
    pub material: String,
    pub target: MaterialTarget,
}

/// What a material has at an expression's full weight.
#[derive(Clone, Copy, Debug)]
pub enum MaterialTarget {
    /// Linear.
    Color(MaterialColor, Vec4),
    Uv {
        scale: Vec2,
        offset: Vec2,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialColor {
    Base,
    Emission,
    Shade,
    Matcap,
    Rim,
    Outline,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Override {
    #[default]
    None,
    /// The layer fades out as the expression fades in.
    Blend,
    /// The layer is off while the expression shows at all.
    Block,
}

/// The part of the face that an expression plays on. One expression replaces another only on its own layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Blink,
    Look,
    Mouth,
    Mood,
}

/// The blink of both eyes.
pub const BLINK: &str = "blink";
pub const VOWELS: [&str; 5] = ["aa", "ih", "ou", "ee", "oh"];

impl Layer {
    pub const ALL: [Self; 4] = [Self::Blink, Self::Look, Self::Mouth, Self::Mood];
    /// The layers that lie over the mood, and that an expression can override.
    pub const PROCEDURAL: [Self; 3] = [Self::Blink, Self::Look, Self::Mouth];
}

impl Expression {
    /// One that moves `shapes` fully, on every mesh or on just one.
    pub fn of_shapes<'a>(name: &str, shapes: impl IntoIterator<Item = &'a String>, mesh: Option<usize>) -> Self {
        let shapes = shapes.into_iter().map(|name| ShapeBind { mesh, name: name.clone(), weight: 1.0 }).collect();
        Self { name: name.to_owned(), shapes, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty() && self.materials.is_empty()
    }

    /// Whether it moves each shape that `other` does, however far.
    pub fn has_shapes_of(&self, other: &Self) -> bool {
        other.shapes.iter().all(|wanted| self.shapes.iter().any(|own| own.name == wanted.name))
    }

    pub fn layer(&self) -> Layer {
        /// The rest of VRChat's fifteen.
        const CONSONANTS: [&str; 10] = ["sil", "pp", "ff", "th", "dd", "kk", "ch", "ss", "nn", "rr"];
        // An author's own `Oh` is a mood, though a rig's is a viseme.
        let is_named =
            |name: &&str| *name == self.name || self.place.is_none() && name.eq_ignore_ascii_case(&self.name);
        let is_among = |names: &[&str]| names.iter().any(is_named);
        if is_among(&[BLINK, "blinkLeft", "blinkRight"]) {
            Layer::Blink
        } else if is_among(&super::Direction::ALL.map(super::Direction::expression)) {
            Layer::Look
        } else if is_among(&VOWELS) || is_among(&CONSONANTS) {
            Layer::Mouth
        } else {
            Layer::Mood
        }
    }
}

/// The nodes of a `.vrma` that stand for a face and not for bones.
#[derive(Clone, Debug, Default)]
pub struct FaceDrivers {
    /// An expression's name, and the node whose X is its weight.
    pub expressions: Vec<(String, usize)>,
    /// The node whose rotation is the gaze.
    pub gaze: Option<usize>,
}

/// The index of the expression with this name, else with this name or alias in whichever letter case.
pub fn find_expression(all: &[Expression], name: &str) -> Option<usize> {
    let is_alike = |own: &Expression| own.alias.iter().chain([&own.name]).any(|own| own.eq_ignore_ascii_case(name));
    all.iter().position(|own| own.name == name).or_else(|| all.iter().position(is_alike))
}
