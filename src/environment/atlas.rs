//! Every level of an environment in one texture. `shaders/common/environment.wesl` reads this layout.
//!
//! Levels 1 to 6 are filtered for Unity's roughness steps, and level 7 with a cosine. They stand side by side along the
//! top, above level 0, the unfiltered panorama. Each has a border of one texel, so that bilinear reads cross the seam
//! and the poles.

use std::borrow::Cow;

use half::f16;
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;

use super::Panorama;
use super::prefilter::{FINEST_WIDTH, Pyramid, ggx_lobe};

const IRRADIANCE_LEVEL: usize = 7;
const WIDEST_SHARP_LEVEL: usize = 4096;

#[derive(Debug)]
pub struct Atlas {
    pub size: [u32; 2],
    /// The size of level 0.
    pub sharp_size: [u32; 2],
    /// The mean of the irradiance level's first and last rows.
    pub polar_irradiance: glam::Vec3,
    /// Whether a texel is one number, and not RGBA. That is a quarter of the memory, and faster to read.
    pub is_grey: bool,
    /// Row by row.
    pub texels: Vec<f16>,
}

/// The widths of levels 1 to 7.
pub fn level_widths() -> [usize; IRRADIANCE_LEVEL] {
    std::array::from_fn(|index| (FINEST_WIDTH >> index).max(128))
}

/// Levels 1 to 7.
pub fn filter_levels(pyramid: &Pyramid) -> Vec<Panorama> {
    let filter = |(index, width)| match index + 1 {
        IRRADIANCE_LEVEL => pyramid.convolve(width, |cosine| cosine),
        level => pyramid.convolve(width, ggx_lobe(roughness_of(level))),
    };
    level_widths().into_par_iter().enumerate().map(filter).collect()
}

impl Atlas {
    pub(super) fn new(panorama: &Panorama, filtered: &[Panorama]) -> Self {
        let fits = panorama.width <= WIDEST_SHARP_LEVEL && panorama.height <= WIDEST_SHARP_LEVEL / 2;
        let sharp = if fits { Cow::Borrowed(panorama) } else { Cow::Owned(panorama.averaged(WIDEST_SHARP_LEVEL)) };

        let strip = [filtered.iter().map(|level| level.width + 2).sum::<usize>(), filtered[0].height + 2];
        let size = [strip[0].max(sharp.width + 2), strip[1] + sharp.height + 2];
        let irradiance = &filtered[IRRADIANCE_LEVEL - 1];
        let poles = [0, irradiance.height - 1].into_iter().flat_map(|y| irradiance.row(y));
        let is_grey = sharp.texels.iter().all(|texel| texel.x == texel.y && texel.y == texel.z);
        let mut atlas = Self {
            is_grey,
            polar_irradiance: (poles.sum::<glam::Vec3A>() / (2 * irradiance.width) as f32).into(),
            size: size.map(|side| side as u32),
            sharp_size: [sharp.width as u32, sharp.height as u32],
            texels: bytemuck::zeroed_vec(size[0] * size[1] * if is_grey { 1 } else { 4 }),
        };
        let mut left = 0;
        for level in filtered {
            atlas.place(level, left, 0);
            left += level.width + 2;
        }
        atlas.place(&sharp, 0, strip[1]);
        atlas
    }

    fn place(&mut self, level: &Panorama, left: usize, top: usize) {
        let lanes = if self.is_grey { 1 } else { 4 };
        let rows = self.texels.chunks_mut(lanes * self.size[0] as usize).skip(top);
        for (y, row) in (-1..=level.height as isize).zip(rows) {
            let texel = |x| level.wrapped(x, y).min(glam::Vec3A::splat(f16::MAX.into())).extend(1.0).to_array();
            let values = Vec::from_iter((-1..=level.width as isize).flat_map(|x| texel(x).into_iter().take(lanes)));
            row[lanes * left..][..values.len()].convert_from_f32_slice(&values);
        }
    }
}

/// The inverse of Unity's `level = 6p(1.7 − 0.7p)`.
fn roughness_of(level: usize) -> f32 {
    (1.7 - (2.89 - 2.8 * level as f32 / 6.0).sqrt()) / 1.4
}
