//! Image-based light, prefiltered on the CPU so that it is the same on every driver.

mod atlas;
mod harmonics;
mod panorama;
mod prefilter;
mod sky;
mod studio;

use std::path::Path;

use glam::Vec3;

pub use self::atlas::Atlas;
pub use self::panorama::Panorama;
use self::prefilter::Pyramid;
pub use self::studio::filter_studio;
use crate::diagnostic::Result;
use crate::source::read_file;

#[derive(Debug)]
pub struct Environment {
    /// Irradiance over π as Unity holds it: the factors of 1, x, y, z, xy, yz, z², zx and x² − y² in the normal.
    pub harmonics: [Vec3; 9],
    /// `None` where the radiance is the same in every direction: it is then the first harmonic.
    pub atlas: Option<Atlas>,
    /// Whether the first harmonic lights every surface alike, whatever the atlas holds.
    pub is_flat: bool,
}

impl Environment {
    pub fn uniform(radiance: Vec3) -> Self {
        let mut harmonics = [Vec3::ZERO; 9];
        harmonics[0] = radiance;
        Self { harmonics, atlas: None, is_flat: true }
    }

    pub fn studio() -> Self {
        let panorama = studio::panorama();
        Self::filtered(&panorama, &panorama, &studio::stored_levels())
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::from_panorama(
            &read_file(path)
                .and_then(|bytes| Panorama::decode(&bytes))
                .map_err(|error| error.in_file(path.display()))?,
        ))
    }

    pub fn from_panorama(panorama: &Panorama) -> Self {
        let pyramid = Pyramid::new(panorama);
        Self::filtered(panorama, pyramid.finest(), &atlas::filter_levels(&pyramid))
    }

    fn filtered(panorama: &Panorama, small_copy: &Panorama, levels: &[Panorama]) -> Self {
        Self {
            harmonics: harmonics::project(&small_copy.averaged(64)),
            atlas: Some(Atlas::new(panorama, levels)),
            is_flat: false,
        }
    }

    /// The mean of irradiance over π on a surface that faces up and on one that faces down.
    pub fn between_poles(&self) -> Vec3 {
        self.atlas.as_ref().filter(|_| !self.is_flat).map_or(self.harmonics[0], |atlas| atlas.polar_irradiance)
    }

    /// Irradiance over π on a surface that faces up, where only the constant, y and x² − y² harmonics count.
    pub fn upward(&self) -> Vec3 {
        (self.harmonics[0] + self.harmonics[2] - self.harmonics[8]).max(Vec3::ZERO)
    }
}
