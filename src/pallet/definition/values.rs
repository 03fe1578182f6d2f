//! Values with several spellings.

use std::borrow::Cow;

use glam::{EulerRot, Quat, Vec4};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::color;

/// A value that is allowed but not looked into.
pub struct Unread;

impl<'de> Deserialize<'de> for Unread {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self)
    }
}

impl JsonSchema for Unread {
    fn schema_name() -> Cow<'static, str> {
        "Unread".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({})
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, true or false, text, or a list of numbers")]
pub enum Loose {
    Number(f32),
    Switch(bool),
    Text(String),
    List(Vec<f32>),
}

impl Loose {
    /// A colour or a vector as it is written.
    pub fn vector(&self) -> Option<Vec4> {
        match self {
            Self::Text(text) => color::parse_hex(text),
            Self::List(list) if list.len() == 3 => Some(glam::Vec3::from_slice(list).extend(1.0)),
            Self::List(list) if list.len() == 4 => Some(Vec4::from_slice(list)),
            _ => None,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected one value of the right kind, or a list of them")]
pub enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> From<OneOrMany<T>> for Vec<T> {
    fn from(values: OneOrMany<T>) -> Self {
        match values {
            OneOrMany::One(value) => vec![value],
            OneOrMany::Many(values) => values,
        }
    }
}

/// sRGB: `[r,g,b,a]` or `[r,g,b]` from 0 to 1, or `"#rrggbb"` or `"#rrggbbaa"`.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Loose")]
#[schemars(with = "Loose")]
pub struct Color {
    pub linear: Vec4,
}

impl TryFrom<Loose> for Color {
    type Error = &'static str;

    fn try_from(value: Loose) -> Result<Self, Self::Error> {
        let in_range = value.vector().filter(|color| color.min_element() >= 0.0 && color.max_element() <= 1.0);
        let encoded =
            in_range.ok_or("a colour is [r,g,b] or [r,g,b,a] from 0 to 1, or \"#rrggbb\" or \"#rrggbbaa\"")?;
        Ok(Self { linear: color::map_rgb(encoded, color::linear_from_srgb) })
    }
}

/// Euler degrees `[x,y,z]`, applied about Z, then X, then Y; or a quaternion `[x,y,z,w]`.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<f32>")]
#[schemars(with = "Vec<f32>")]
pub struct Rotation(pub Quat);

impl TryFrom<Vec<f32>> for Rotation {
    type Error = &'static str;

    fn try_from(numbers: Vec<f32>) -> Result<Self, Self::Error> {
        let rotation = match numbers[..] {
            [x, y, z] => Some(Quat::from_euler(EulerRot::YXZ, y.to_radians(), x.to_radians(), z.to_radians())),
            [x, y, z, w] => Vec4::new(x, y, z, w).try_normalize().map(Quat::from_vec4),
            _ => None,
        };
        rotation.map(Self).ok_or("a rotation is Euler degrees [x,y,z], or a quaternion [x,y,z,w] other than zero")
    }
}
