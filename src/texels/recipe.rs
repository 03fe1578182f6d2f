use std::fmt;
use std::hash::{Hash, Hasher};

use crate::scene::{Channel, Image, Shared, Texture};

/// How a texture's bytes become the numbers that a shader sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Red, green and blue are sRGB-decoded. Alpha never is.
    Srgb,
    Linear,
}

/// One channel of a texture: `offset + scale × source`, or just `offset`.
#[derive(Clone, Debug)]
pub struct Lane {
    pub source: Option<(Shared<Image>, Channel)>,
    pub scale: f32,
    pub offset: f32,
}

impl Lane {
    pub fn constant(value: f32) -> Self {
        Self { source: None, scale: 0.0, offset: value }
    }

    /// What a shader would read from `channel` of the texture.
    pub fn of(texture: &Texture, channel: Channel) -> Self {
        if texture.channel.is_some() && channel == Channel::Alpha {
            return Self::constant(1.0);
        }
        Self { source: Some((texture.image.clone(), texture.channel.unwrap_or(channel))), scale: 1.0, offset: 0.0 }
    }

    /// Red, green, blue and alpha of the texture.
    pub fn all_of(texture: &Texture) -> [Self; 4] {
        Channel::ALL.map(|channel| Self::of(texture, channel))
    }

    #[must_use]
    pub fn times(self, factor: f32) -> Self {
        Self { scale: self.scale * factor, offset: self.offset * factor, ..self }
    }

    /// One minus the lane.
    #[must_use]
    pub fn inverted(self) -> Self {
        Self { scale: -self.scale, offset: 1.0 - self.offset, ..self }
    }

    pub fn image(&self) -> Option<&Shared<Image>> {
        self.source.as_ref().map(|(image, _)| image)
    }

    /// The lane's byte where its source has `byte`.
    pub fn byte(&self, byte: u8) -> u8 {
        (self.offset * 255.0 + self.scale * f32::from(byte)).round() as u8
    }

    fn identity(&self) -> impl Eq + Hash {
        (&self.source, self.scale.to_bits(), self.offset.to_bits())
    }
}

impl PartialEq for Lane {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Lane {}

impl Hash for Lane {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((image, channel)) = &self.source else { return self.offset.fmt(f) };
        if self.offset != 0.0 {
            write!(f, "{} {} ", self.offset, if self.scale < 0.0 { '-' } else { '+' })?;
        }
        if self.scale.abs() != 1.0 {
            write!(f, "{} * ", self.scale.abs())?;
        }
        write!(f, "{}@{}", image.name, channel.letter())
    }
}

/// Everything that decides a texture's pixels. Equal recipes share one upload.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// One, two or four: only the channels that the shader reads are stored.
    pub lanes: Vec<Lane>,
    pub encoding: Encoding,
    /// The source byte that each lane assumes when its image cannot be read.
    pub stand_in: [u8; 4],
}

impl Recipe {
    pub fn images(&self) -> impl Iterator<Item = &Shared<Image>> {
        self.lanes.iter().filter_map(Lane::image)
    }
}
