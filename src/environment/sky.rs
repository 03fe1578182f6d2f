//! A map's own sky and ambient light.

use glam::{Vec3, Vec3A};

use super::{Environment, Panorama};
use crate::diagnostic::Result;
use crate::scene::Sky;

impl Environment {
    /// With both, the sky is what is seen and reflected, and the ambient light is what falls on a surface.
    pub fn of_map(sky: Option<&Sky>, ambient: Option<Vec3>) -> Result<Self> {
        let panorama = match sky {
            None => return Ok(ambient.map_or_else(Self::studio, Self::uniform)),
            Some(Sky::Panorama(file)) => Panorama::decode(&file.read()?).map_err(|error| error.in_file(file))?,
            Some(&Sky::Gradient { zenith, horizon, ground }) => Panorama::from_fn(512, |direction| {
                // Haze hugs the horizon, and the ground starts just under it.
                let (far, power) = if direction.y > 0.0 { (zenith, 4) } else { (ground, 12) };
                Vec3A::from(far.lerp(horizon, (1.0 - direction.y.abs()).powi(power)))
            }),
        };
        let sky = Self::from_panorama(&panorama);
        Ok(match ambient {
            Some(radiance) => Self { atlas: sky.atlas, ..Self::uniform(radiance) },
            None => sky,
        })
    }
}
