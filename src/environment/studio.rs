//! The built-in studio: a neutral room with soft boxes all round, so that a model is lit from any side.

use glam::{Vec2, Vec3A};

use half::f16;

use super::atlas::{filter_levels, level_widths};
use super::{Panorama, Pyramid};
use crate::math::ease;

/// Most pictures use the studio, so its levels are filtered ahead of time.
static LEVELS: &[u8] = include_bytes!("../../assets/studio.bin");

/// Where each soft box stands (degrees round from +Z towards +X, and up), its half size one metre away, and its
/// radiance.
const SOFT_BOXES: [(f32, f32, Vec2, f32); 5] = [
    (-25.0, 38.0, Vec2::new(0.34, 0.24), 3.0),
    (80.0, 16.0, Vec2::new(0.16, 0.42), 2.2),
    (165.0, 30.0, Vec2::new(0.42, 0.16), 2.8),
    (-105.0, 14.0, Vec2::new(0.13, 0.42), 2.2),
    (40.0, 80.0, Vec2::new(0.30, 0.30), 1.0),
];

pub fn panorama() -> Panorama {
    let boxes = SOFT_BOXES.map(|(around, up, half_size, radiance)| {
        let ((sin_around, cos_around), (sin_up, cos_up)) = (around.to_radians().sin_cos(), up.to_radians().sin_cos());
        let toward = Vec3A::new(sin_around * cos_up, sin_up, cos_around * cos_up);
        let across = Vec3A::new(cos_around, 0.0, -sin_around);
        (toward, across, toward.cross(across), half_size, radiance)
    });
    Panorama::from_fn(512, |direction| {
        let floor = 0.15 + 0.09 * ease(0.0, 1.0, -direction.y);
        let wall = 0.36 - 0.14 * ease(0.0, 0.8, direction.y);
        let mut radiance = floor + (wall - floor) * ease(-0.1, 0.04, direction.y);
        for (toward, across, up, half_size, brightness) in boxes {
            let depth = direction.dot(toward);
            if depth > 0.75 {
                let on_box = Vec2::new(direction.dot(across), direction.dot(up)) / depth;
                let outside = (on_box.abs() - half_size + 0.08).max(Vec2::ZERO).length();
                // A diffuser is brightest in the middle.
                let falloff = 1.0 - 0.2 * (on_box / half_size).length_squared().min(2.0);
                radiance += brightness * falloff * (1.0 - ease(0.04, 0.12, outside));
            }
        }
        Vec3A::splat(radiance)
    })
}

/// What `assets/studio.bin` holds: the grey of each texel of each level, as a little-endian half float.
pub fn filter_studio() -> Vec<u8> {
    let texels = filter_levels(&Pyramid::new(&panorama())).into_iter().flat_map(|level| level.texels);
    texels.flat_map(|texel| f16::from_f32(texel.x).to_le_bytes()).collect()
}

pub fn stored_levels() -> [Panorama; 7] {
    let mut greys = LEVELS.as_chunks().0.iter().map(|own| Vec3A::splat(f16::from_le_bytes(*own).to_f32()));
    level_widths().map(|width| Panorama {
        width,
        height: width / 2,
        texels: greys.by_ref().take(width * width / 2).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_levels_are_this_studios() {
        let (fresh, grey) = (filter_studio(), |own: &[u8; 2]| f16::from_le_bytes(*own).to_f32());
        assert_eq!(fresh.len(), LEVELS.len());
        let mut pairs = fresh.as_chunks().0.iter().map(grey).zip(LEVELS.as_chunks().0.iter().map(grey));
        assert!(pairs.all(|(fresh, stored)| (fresh - stored).abs() <= 2e-3 * fresh), "run the asset generator");
    }
}
