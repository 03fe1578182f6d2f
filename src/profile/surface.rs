//! A material as a shader needs it, whichever profile it came through.

use glam::{Vec3, Vec4};

use crate::scene::{Sampling, UvTransform};
use crate::texels::{Encoding, Lane, Recipe};

/// Numbers are in the profile's working space: linear, or encoded in a Gamma project.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub unlit: bool,
    pub base_color: Vec4,
    pub base_map: Option<Map>,
    pub uses_vertex_colors: bool,
    pub metallic: Remap,
    pub smoothness: Remap,
    /// Feeds `metallic` from its first lane and `smoothness` from its second. A map with four lanes feeds
    /// `occlusion` from the third.
    pub mask_map: Option<Map>,
    pub occlusion: Remap,
    pub occlusion_map: Option<Map>,
    pub normal_scale: f32,
    pub normal_map: Option<Map>,
    pub emission: Vec3,
    pub emission_map: Option<Map>,
    /// Alpha below this is cut away.
    pub cutoff: Option<f32>,
    /// Whether the edge of a cutout is anti-aliased, as by alpha to coverage.
    pub soft_cutout: bool,
    pub blend: Blend,
    pub double_sided: bool,
    /// Lower queues are drawn first.
    pub queue: i32,
    /// A blended surface casts a shadow as dense as it is opaque.
    pub casts_shadows: bool,
    pub receives_shadows: bool,
}

pub(super) const OPAQUE_QUEUE: i32 = 2000;
pub(super) const CUTOUT_QUEUE: i32 = 2450;
pub(super) const TRANSPARENT_QUEUE: i32 = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Opaque,
    /// Alpha fades everything, reflections too.
    Fade,
    /// Alpha fades the diffuse light, and reflections stay, each pipeline in its own way.
    Transparent,
}

/// A value that runs from `at_zero` to `at_one` as its map does. With no map it is `at_one`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Remap {
    pub at_zero: f32,
    pub at_one: f32,
}

impl Remap {
    /// `factor` times the map.
    pub fn scale(factor: f32) -> Self {
        Self { at_zero: 0.0, at_one: factor }
    }

    /// An occlusion map applied with `strength`.
    pub fn strength(strength: f32) -> Self {
        Self { at_zero: 1.0 - strength, at_one: 1.0 }
    }

    pub fn at(self, value: f32) -> f32 {
        self.at_zero + (self.at_one - self.at_zero) * value
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub recipe: Recipe,
    pub sampling: Sampling,
}

impl Map {
    pub(super) fn color(lanes: [Lane; 4], encoding: Encoding, sampling: Sampling) -> Self {
        Self { recipe: Recipe { lanes: lanes.into(), encoding, stand_in: [255; 4] }, sampling }
    }

    pub(super) fn emission(lanes: [Lane; 4], encoding: Encoding, sampling: Sampling) -> Self {
        Self { recipe: Recipe { lanes: lanes.into(), encoding, stand_in: [0, 0, 0, 255] }, sampling }
    }

    pub(super) fn normal(lanes: [Lane; 4], sampling: Sampling) -> Self {
        let recipe = Recipe { lanes: lanes.into(), encoding: Encoding::Linear, stand_in: [128, 128, 255, 255] };
        Self { recipe, sampling }
    }

    pub(super) fn data(lanes: Vec<Lane>, sampling: Sampling) -> Self {
        Self { recipe: Recipe { lanes, encoding: Encoding::Linear, stand_in: [255; 4] }, sampling }
    }
}

impl Surface {
    /// Base, mask, occlusion, normal and emission.
    pub fn maps(&self) -> [Option<&Map>; 5] {
        [&self.base_map, &self.mask_map, &self.occlusion_map, &self.normal_map, &self.emission_map].map(Option::as_ref)
    }

    /// The UV set and transform of each of [`Self::maps`]. An absent map takes the first present one's.
    pub fn placements(&self) -> [(usize, UvTransform); 5] {
        let first = self.maps().into_iter().flatten().next();
        self.maps()
            .map(|map| map.or(first).map(|map| (map.sampling.uv_set, map.sampling.transform)).unwrap_or_default())
    }

    /// The same surface with the fewest texture reads, which are most of what a pixel costs without a GPU.
    pub(super) fn without_idle_maps(mut self) -> Self {
        if self.unlit {
            (self.mask_map, self.occlusion_map, self.normal_map, self.emission) = (None, None, None, Vec3::ZERO);
        }
        self.emission_map.take_if(|_| self.emission == Vec3::ZERO);
        let is_idle =
            |map: &mut Map| map.recipe.images().next().is_none() || self.occlusion.at_zero == self.occlusion.at_one;
        if let Some(idle) = self.occlusion_map.take_if(is_idle) {
            self.occlusion = Remap::scale(self.occlusion.at(idle.recipe.lanes[0].offset));
        }
        if let Some(mask) = &mut self.mask_map {
            let is_packed = |occlusion: &mut Map| {
                occlusion.sampling == mask.sampling
                    && occlusion.recipe.images().all(|a| mask.recipe.images().any(|b| a == b))
            };
            if let Some(occlusion) = self.occlusion_map.take_if(is_packed) {
                mask.recipe.lanes.extend(occlusion.recipe.lanes.into_iter().chain([Lane::constant(1.0)]));
            }
        }
        self
    }
}
