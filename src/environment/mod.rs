//! Image-based light, prefiltered on the CPU so that it is the same on every driver.

mod atlas;
mod harmonics;
mod panorama;
mod prefilter;
mod studio;

use std::path::Path;

use glam::Vec3;

pub use self::atlas::Atlas;
pub use self::panorama::Panorama;
use self::prefilter::Pyramid;
use crate::diagnostic::Result;

#[derive(Debug)]
pub struct Environment {
    /// Irradiance over π as Unity holds it: the factors of 1, x, y, z, xy, yz, z², zx and x² − y² in the normal.
    pub harmonics: [Vec3; 9],
    /// `None` where the radiance is the same in every direction: it is then the first harmonic.
    pub atlas: Option<Atlas>,
}

impl Environment {
    pub fn uniform(radiance: Vec3) -> Self {
        let mut harmonics = [Vec3::ZERO; 9];
        harmonics[0] = radiance;
        Self { harmonics, atlas: None }
    }

    pub fn studio() -> Self {
        Self::from_panorama(&studio::panorama())
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::from_panorama(&Panorama::open(path).map_err(|error| error.in_file(path.display()))?))
    }

    pub fn from_panorama(panorama: &Panorama) -> Self {
        let pyramid = Pyramid::new(panorama);
        Self {
            harmonics: harmonics::project(&pyramid.finest().averaged(64)),
            atlas: Some(Atlas::new(panorama, &pyramid)),
        }
    }
}
