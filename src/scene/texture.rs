use std::fmt;

use bytes::Bytes;
use glam::{Affine2, Vec2};

use super::{Lane, Shared};
use crate::diagnostic::Diagnostic;
use crate::source::File;

/// An image, still encoded. It is read and decoded only when something draws with it.
#[derive(Debug)]
pub struct Image {
    pub name: String,
    pub data: ImageData,
}

impl Image {
    pub fn file(&self) -> Option<&File> {
        if let ImageData::File(file) = &self.data { Some(file) } else { None }
    }

    pub fn is_embedded(&self) -> bool {
        matches!(self.data, ImageData::Embedded { .. })
    }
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

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Red, green, blue and alpha.
    pub lanes: [Lane; 4],
    pub sampling: Sampling,
}

impl Texture {
    pub fn of(image: &Shared<Image>, sampling: Sampling) -> Self {
        Self { lanes: Channel::ALL.map(|channel| Lane::of(image, channel)), sampling }
    }

    pub fn lane(&self, channel: Channel) -> Lane {
        self.lanes[channel as usize].clone()
    }

    /// One channel as an opaque grey image.
    #[must_use]
    pub fn only(&self, channel: Channel) -> Self {
        let grey = self.lane(channel);
        Self { lanes: [grey.clone(), grey.clone(), grey, Lane::constant(1.0)], sampling: self.sampling }
    }

    /// The image, and the channel if it is one shown as grey, unless the texture is packed or scaled.
    pub fn plain(&self) -> Option<(&Shared<Image>, Option<Channel>)> {
        let (image, channel) = self.lanes[0].plain()?;
        let whole = Self::of(image, self.sampling);
        [(whole.only(*channel), Some(*channel)), (whole, None)]
            .into_iter()
            .find(|(like, _)| like == self)
            .map(|(_, channel)| (image, channel))
    }
}

/// The image's name, one of its channels, or else what each channel is packed from.
impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = &self.lanes;
        match self.plain() {
            Some((image, None)) => f.write_str(&image.name),
            Some(_) => red.fmt(f),
            None => write!(f, "r: {red}, g: {green}, b: {blue}, a: {alpha}"),
        }
    }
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
