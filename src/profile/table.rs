//! A material as Unity holds it: a shader, its properties, its keywords and a queue.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use glam::Vec4;
use serde::{Serialize, Serializer};

use crate::scene::{Property, Texture};

#[derive(Clone, Debug, Serialize)]
pub struct PropertyTable {
    pub shader: String,
    pub properties: BTreeMap<String, Property>,
    pub keywords: BTreeSet<&'static str>,
    pub queue: i32,
}

impl PropertyTable {
    pub(super) fn new(shader: &str) -> Self {
        Self { shader: shader.to_owned(), properties: BTreeMap::new(), keywords: BTreeSet::new(), queue: 0 }
    }

    pub(super) fn set(&mut self, name: &str, value: impl Into<Property>) {
        self.properties.insert(name.to_owned(), value.into());
    }

    pub(super) fn set_numbers<const N: usize>(&mut self, numbers: [(&str, f32); N]) {
        numbers.into_iter().for_each(|(name, number)| self.set(name, number));
    }

    pub(super) fn set_texture(&mut self, name: &str, texture: Option<Texture>) {
        texture.into_iter().for_each(|texture| self.set(name, texture));
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        if let Property::Number(number) = self.properties.get(name)? { Some(*number) } else { None }
    }

    /// Whether a property is there and is not 0.
    pub fn is_on(&self, name: &str) -> bool {
        self.number(name).is_some_and(|number| number != 0.0)
    }

    pub fn vector(&self, name: &str) -> Option<Vec4> {
        if let Property::Vector(vector) = self.properties.get(name)? { Some(*vector) } else { None }
    }

    pub fn texture(&self, name: &str) -> Option<&Texture> {
        self.properties.get(name)?.texture()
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

impl From<Texture> for Property {
    fn from(texture: Texture) -> Self {
        Self::Texture(Box::new(texture))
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
