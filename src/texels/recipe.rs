use crate::scene::{Image, Lane, Shared};

/// How a texture's bytes become the numbers that a shader sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// Red, green and blue are sRGB-decoded. Alpha never is.
    Srgb,
    Linear,
}

/// Everything that decides a texture's pixels. Equal recipes share one upload.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// One, two or four: only the channels that the shader reads are stored.
    pub lanes: Vec<Lane>,
    pub encoding: Encoding,
    /// The source byte that each lane assumes when its image cannot be read.
    pub stand_in: [u8; 4],
    pub has_mipmaps: bool,
}

impl Recipe {
    pub fn images(&self) -> impl Iterator<Item = &Shared<Image>> {
        self.lanes.iter().filter_map(Lane::image)
    }
}
