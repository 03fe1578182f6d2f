use bytes::Bytes;
use glam::{Affine2, Vec2};

use super::Shared;
use crate::diagnostic::Diagnostic;
use crate::source::File;

/// An image, still encoded. It is read and decoded only when something draws with it.
#[derive(Debug)]
pub struct Image {
    pub name: String,
    pub data: ImageData,
}

#[derive(Debug)]
pub enum ImageData {
    Embedded {
        bytes: Bytes,
        model: File,
    },
    File(File),
    /// Why there is no image. It is reported only if a material in use needs it.
    Unavailable(Diagnostic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
}

impl Channel {
    pub const ALL: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];

    pub fn letter(self) -> char {
        ['r', 'g', 'b', 'a'][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Shared<Image>,
    /// Shows one channel as an opaque grey image.
    pub channel: Option<Channel>,
    pub sampling: Sampling,
}

/// Where on a surface an image lies, and how it is filtered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sampling {
    pub uv_set: usize,
    pub transform: UvTransform,
    pub sampler: Sampler,
}

/// Scales, then rotates, then offsets texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    pub scale: Vec2,
    /// Anticlockwise as the image is seen.
    pub rotation_rad: f32,
    pub offset: Vec2,
}

impl UvTransform {
    pub const IDENTITY: Self = Self { scale: Vec2::ONE, rotation_rad: 0.0, offset: Vec2::ZERO };

    pub fn matrix(self) -> Affine2 {
        // V points down the image, which reverses the sense of an angle.
        Affine2::from_scale_angle_translation(self.scale, -self.rotation_rad, self.offset)
    }
}

impl Default for UvTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// The filter between mipmaps, or `None` to read only the full-size image.
    pub mipmap: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], magnify: Filter::Linear, minify: Filter::Linear, mipmap: Some(Filter::Linear) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    Linear,
}
