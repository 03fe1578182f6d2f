use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Channel, Filter, Image, Shared};
use crate::limits;

/// One channel of a texture: `offset + scale × source`, or just `offset`.
#[derive(Clone, Debug)]
pub struct Lane {
    pub source: Option<(Shared<Image>, Channel)>,
    pub scale: f32,
    pub offset: f32,
    pub resize: Option<Resize>,
}

/// The size to which a source is scaled. A side of 0 keeps its aspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resize {
    pub size: [u32; 2],
    pub filter: Filter,
}

impl Resize {
    pub fn applied_to(self, [width, height]: [u32; 2]) -> [u32; 2] {
        let scaled = |side: u32, to: u32, from: u32| (f64::from(side) * f64::from(to) / f64::from(from)).round() as u32;
        let size = match self.size {
            [0, 0] => [width, height],
            [0, to] => [scaled(width, to, height), to],
            [to, 0] => [to, scaled(height, to, width)],
            size => size,
        };
        size.map(|side| side.clamp(1, limits::RECIPE_SIDE.most as u32))
    }
}

impl Lane {
    pub fn constant(value: f32) -> Self {
        Self { source: None, scale: 0.0, offset: value, resize: None }
    }

    pub fn of(image: &Shared<Image>, channel: Channel) -> Self {
        Self { source: Some((image.clone(), channel)), scale: 1.0, offset: 0.0, resize: None }
    }

    /// The image and channel, if the lane is just that.
    pub fn plain(&self) -> Option<&(Shared<Image>, Channel)> {
        self.source.as_ref().filter(|(image, channel)| *self == Self::of(image, *channel))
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
        (&self.source, self.scale.to_bits(), self.offset.to_bits(), self.resize)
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
