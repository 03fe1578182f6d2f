//! A material's `water` block.

use super::Loader;
use super::definition::WaterDefinition;
use super::map::rgb;
use crate::scene::Water;

impl Loader<'_> {
    pub(super) fn water(&mut self, written: WaterDefinition) -> Water {
        let default = Water::default();
        let mut number = |own, range, default| self.clamped(own, range).unwrap_or(default);
        Water {
            hue: rgb(written.hue, default.hue),
            hue_depth_m: number(written.hue_depth_meters, 1e-3..=1e6, default.hue_depth_m),
            scatter: number(written.scatter, 0.0..=1.0, default.scatter),
            sediment_color: rgb(written.sediment_color, default.sediment_color),
            foam_color: rgb(written.foam_color, default.foam_color),
            foam_width_m: number(written.foam_width_meters, 0.0..=1e3, default.foam_width_m),
            wave_height_m: number(written.wave_height_meters, 0.0..=100.0, default.wave_height_m),
            wave_length_m: number(written.wave_length_meters, 0.01..=1e4, default.wave_length_m),
            chop: number(written.chop, 0.0..=1.0, default.chop),
            flow: written.flow.map_or(default.flow, Into::into),
            ior: number(written.ior, 1.0..=3.0, default.ior),
            dispersion: number(written.dispersion, 0.0..=10.0, default.dispersion),
            caustics: number(written.caustics, 0.0..=2.0, default.caustics),
            thin_film_nm: number(written.thin_film_nanometers, 0.0..=5000.0, default.thin_film_nm),
        }
    }
}
