//! The options with a syntax of their own.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use clap::ValueEnum;
use glam::Vec3;

use super::Switch;
use crate::diagnostic::{Code, Diagnostic};
use crate::profile::Profile;
use crate::{color, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub(super) fn validate(self) -> Result<(), Diagnostic> {
        if self.width == 0 || self.height == 0 {
            return Err(Diagnostic::error(Code::Usage, "--size has no pixels", "ask for at least 1x1"));
        }
        limits::PICTURE_SIDE.check(self.width.max(self.height).into())?;
        limits::PICTURE_PIXELS.check(u64::from(self.width) * u64::from(self.height))
    }
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = text.split_once(['x', 'X']).and_then(|(w, h)| w.trim().parse().ok().zip(h.trim().parse().ok()));
        sides.map(|(width, height)| Self { width, height }).ok_or("a size is WIDTHxHEIGHT, such as 1280x720")
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector(pub Vec3);

impl FromStr for Vector {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |part: &str| part.trim().parse().ok().filter(|number: &f32| number.abs() <= 1e12);
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, z]) => Ok(Self(Vec3::new(x, y, z))),
            _ => Err("a vector is three finite numbers, such as 0,1.5,-2"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profiles {
    One(Profile),
    /// Built-in, URP and HDRP side by side.
    All,
}

impl Profiles {
    /// From left to right.
    pub fn list(&self) -> &[Profile] {
        match self {
            Self::One(profile) => std::slice::from_ref(profile),
            Self::All => &[Profile::Builtin, Profile::Urp, Profile::Hdrp],
        }
    }
}

impl FromStr for Profiles {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "all" => Ok(Self::All),
            _ => Profile::from_str(text, true)
                .map(Self::One)
                .or(Err("a profile is gltf, builtin, builtin-gamma, urp, hdrp or all")),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum View {
    /// A map's first camera, else [`Self::ThreeQuarter`].
    Auto,
    Front,
    Back,
    Left,
    Right,
    Top,
    ThreeQuarter,
    /// A humanoid's head, from in front of it.
    Face,
    /// From a humanoid's eyes, with its head left out.
    FirstPerson,
    /// One of the scene's cameras, by its own name or its node's.
    Camera(String),
}

impl View {
    pub const STANDARD: [(&str, Self); 9] = [
        ("auto", Self::Auto),
        ("front", Self::Front),
        ("back", Self::Back),
        ("left", Self::Left),
        ("right", Self::Right),
        ("top", Self::Top),
        ("three-quarter", Self::ThreeQuarter),
        ("face", Self::Face),
        ("first-person", Self::FirstPerson),
    ];

    pub fn name(&self) -> &str {
        match self {
            Self::Camera(name) => name,
            _ => Self::STANDARD.into_iter().find(|(_, view)| view == self).map_or("", |(name, _)| name),
        }
    }
}

impl FromStr for View {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let standard = Self::STANDARD.into_iter().find(|(name, _)| *name == text);
        Ok(standard.map_or_else(|| Self::Camera(text.to_owned()), |(_, view)| view))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sun {
    None,
    /// The direction towards the sun, of any length but zero.
    Toward(Vec3),
}

impl FromStr for Sun {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "none" {
            return Ok(Self::None);
        }
        let direction = text.parse().ok().and_then(|Vector(direction)| direction.try_normalize());
        direction.map(Self::Toward).ok_or("the sun is none, or a direction other than zero, such as 1,2,-1")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum EnvironmentChoice {
    /// A map's own sky or ambient light, else the studio.
    Auto,
    Studio,
    /// Linear radiance.
    Uniform(Vec3),
    File(PathBuf),
}

impl FromStr for EnvironmentChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text, text.parse()) {
            ("auto", _) => Ok(Self::Auto),
            ("studio", _) => Ok(Self::Studio),
            ("none", _) => Ok(Self::Uniform(Vec3::ZERO)),
            (_, Ok(Vector(radiance))) if radiance.min_element() >= 0.0 => Ok(Self::Uniform(radiance)),
            _ if text.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic)) => {
                Ok(Self::File(text.into()))
            }
            _ => Err("an environment is a .hdr or .exr file, studio, none, or R,G,B with no negative number"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    /// The sky for a map, else a neutral grey.
    Auto,
    /// The environment, exposed and tone-mapped with the scene.
    Sky,
    Transparent,
    /// sRGB-encoded, and shown exactly.
    Color(Vec3),
}

impl FromStr for Background {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (text, color::parse_hex(text)) {
            ("auto", _) => Ok(Self::Auto),
            ("sky", _) => Ok(Self::Sky),
            ("transparent", _) => Ok(Self::Transparent),
            (_, Some(color)) if color.w == 1.0 => Ok(Self::Color(color.truncate())),
            _ => Err("a background is sky, transparent or #rrggbb (in quotes, or a shell takes # for a comment)"),
        }
    }
}

impl FromStr for Switch {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        <Self as ValueEnum>::from_str(text, true).or(Err("this is on or off"))
    }
}
