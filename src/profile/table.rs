//! A material as Unity holds it: a shader, its properties, its keywords and a queue.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use glam::Vec4;
use serde::{Serialize, Serializer};

use crate::scene::{Channel, Sampler, Texture};
use crate::texels::Lane;

#[derive(Clone, Debug, Serialize)]
pub struct PropertyTable {
    pub shader: String,
    pub properties: BTreeMap<String, Property>,
    pub keywords: BTreeSet<&'static str>,
    pub queue: i32,
}

#[derive(Clone, Debug)]
pub enum Property {
    Number(f32),
    /// A colour, in the encoding that the shader declares for it, or a scale and offset.
    Vector(Vec4),
    Texture(Box<TextureProperty>),
}

#[derive(Clone, Debug)]
pub struct TextureProperty {
    pub lanes: [Lane; 4],
    pub sampler: Sampler,
}

impl PropertyTable {
    pub(super) fn new(shader: &str, queue: i32) -> Self {
        Self { shader: shader.to_owned(), properties: BTreeMap::new(), keywords: BTreeSet::new(), queue }
    }

    pub(super) fn set(&mut self, name: &str, value: impl Into<Property>) {
        self.properties.insert(name.to_owned(), value.into());
    }

    pub(super) fn set_numbers<const N: usize>(&mut self, numbers: [(&str, f32); N]) {
        numbers.into_iter().for_each(|(name, number)| self.set(name, number));
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        if let Property::Number(number) = self.properties.get(name)? { Some(*number) } else { None }
    }

    pub fn vector(&self, name: &str) -> Option<Vec4> {
        if let Property::Vector(vector) = self.properties.get(name)? { Some(*vector) } else { None }
    }

    pub fn texture(&self, name: &str) -> Option<&TextureProperty> {
        if let Property::Texture(texture) = self.properties.get(name)? { Some(texture) } else { None }
    }
}

impl From<f32> for Property {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<Vec4> for Property {
    fn from(vector: Vec4) -> Self {
        Self::Vector(vector)
    }
}

impl From<TextureProperty> for Property {
    fn from(texture: TextureProperty) -> Self {
        Self::Texture(Box::new(texture))
    }
}

impl From<&Texture> for Property {
    fn from(texture: &Texture) -> Self {
        TextureProperty { lanes: Lane::all_of(texture), sampler: texture.sampling.sampler }.into()
    }
}

impl Serialize for Property {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => number.serialize(serializer),
            Self::Vector(vector) => vector.to_array().serialize(serializer),
            Self::Texture(texture) => serializer.collect_str(texture),
        }
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Vector(vector) => write!(f, "{vector:.3}"),
            Self::Texture(texture) => texture.fmt(f),
        }
    }
}

/// The image's name, one of its channels, or else what each channel is packed from.
impl fmt::Display for TextureProperty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = &self.lanes;
        let is_plain = |image| {
            Channel::ALL.into_iter().zip(&self.lanes).all(|(channel, lane)| {
                *lane == Lane { source: Some((Clone::clone(image), channel)), scale: 1.0, offset: 0.0 }
            })
        };
        match red.image() {
            Some(image) if is_plain(image) => f.write_str(&image.name),
            _ if red == green && red == blue && alpha.source.is_none() => red.fmt(f),
            _ => write!(f, "r: {red}, g: {green}, b: {blue}, a: {alpha}"),
        }
    }
}
