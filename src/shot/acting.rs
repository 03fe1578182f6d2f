//! The options that direct an avatar's face.

use std::str::FromStr;

use glam::Vec3;

use super::Vector;
use crate::animate::EyeSettings;

#[derive(Clone, Debug, PartialEq)]
pub struct ExpressionCue {
    pub name: String,
    /// With none it shows from the start, with no fade.
    pub start_s: Option<f64>,
    pub hold_s: Option<f64>,
}

impl FromStr for ExpressionCue {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| text.trim().parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
        // A name may have an `@` of its own, as long as no number follows it.
        let is_timed = |(_, times): &(&str, &str)| !times.starts_with(|c: char| c.is_alphabetic() || c == '_');
        let Some((name, times)) = text.rsplit_once('@').filter(is_timed) else {
            return Ok(Self { name: text.to_owned(), start_s: None, hold_s: None });
        };
        let (start, hold) = times.split_once('+').map_or((times, None), |(start, hold)| (start, Some(hold)));
        match (seconds(start), hold.map(seconds)) {
            (None, _) | (_, Some(None)) => Err("an expression is NAME, NAME@START or NAME@START+HOLD, in seconds"),
            (start_s, hold_s) => Ok(Self { name: name.to_owned(), start_s, hold_s: hold_s.flatten() }),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShapeWeight {
    pub name: String,
    pub weight: f32,
}

impl FromStr for ShapeWeight {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.rsplit_once('=').and_then(|(name, weight)| Some((name, weight.trim().parse().ok()?)));
        let parts = parts.filter(|(_, weight)| (0.0..=1.0).contains(weight));
        let (name, weight) = parts.ok_or("a shape is NAME=WEIGHT, with a weight from 0 to 1; Unity's 100 is 1 here")?;
        Ok(Self { name: name.to_owned(), weight })
    }
}

/// One of [`EyeSettings::FIELDS`].
#[derive(Clone, Debug, PartialEq)]
pub struct EyeSetting {
    pub name: String,
    pub value: f32,
}

impl FromStr for EyeSetting {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').and_then(|(name, value)| Some((name, value.trim().parse().ok()?)));
        let (name, value) = parts.ok_or("an eye setting is NAME=VALUE, such as wander=0.2")?;
        EyeSettings::default().set(name, value).map_err(|error| format!("{}: {}", error.message, error.remedy))?;
        Ok(Self { name: name.to_owned(), value })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LookAt {
    None,
    Camera,
    Auto,
    Point(Vec3),
}

impl FromStr for LookAt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "none" => Ok(Self::None),
            "camera" => Ok(Self::Camera),
            "auto" => Ok(Self::Auto),
            _ => text
                .parse()
                .map(|Vector(point)| Self::Point(point))
                .or(Err("the eyes look at X,Y,Z, camera, auto or none")),
        }
    }
}
