//! A material as a shader needs it, whichever profile it came through.

use glam::{Affine2, Vec3, Vec4};

use crate::scene::{Finish, Lane, Sampling, Texture, Toon, UvTransform};
use crate::texels::{Encoding, Recipe};

/// Numbers are in the profile's working space: linear, or encoded in a Gamma project.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub unlit: bool,
    pub maps: Maps,
    pub base_color: Vec4,
    pub uses_vertex_colors: bool,
    pub metallic: Remap,
    pub smoothness: Remap,
    pub occlusion: Remap,
    pub normal_scale: f32,
    pub emission: Vec3,
    pub parallax: f32,
    /// From the base map's UVs to the detail maps'.
    pub detail_from_base: Affine2,
    /// The strengths of the detail colour, normal and smoothness.
    pub detail_scales: Vec3,
    pub matcap_multiplies: bool,
    pub ior: f32,
    /// Of this only the numbers are read: its maps are among `maps`.
    pub finish: Finish,
    /// MToon's numbers, for a surface that is drawn with it.
    pub toon: Option<Toon>,
    /// Alpha below this is cut away.
    pub cutoff: Option<f32>,
    /// Whether the edge of a cutout is anti-aliased, by alpha to coverage.
    pub soft_cutout: bool,
    pub blend: Blend,
    /// Whether alpha fades a surface that refracts.
    pub fades_glass: bool,
    pub faces: Faces,
    /// Lower queues are drawn first.
    pub queue: i32,
    /// A blended surface casts a shadow as dense as it is opaque.
    pub casts_shadows: bool,
    pub receives_shadows: bool,
}

/// A shader's texture slots, in the order of `shaders/common/material.wesl`. The first five can each lie on their own
/// UVs; the rest follow the base map's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Base,
    /// Metallic in its first lane and smoothness in its second. With four lanes, occlusion in the third.
    Mask,
    Occlusion,
    Normal,
    Emission,
    Height,
    DetailColor,
    DetailNormal,
    DetailMask,
    Matcap,
    MatcapMask,
    /// From here on each is bound in place of one in [`Slot::STAND_INS`], which its surface never has. First, a toon's.
    OutlineWidth,
    Shade,
    Rim,
    UvAnimationMask,
    ShadingShift,
    /// A finish's, which can each lie on its own UVs.
    Specular,
    Transmission,
    Coat,
    CoatNormal,
    Sheen,
}

impl Slot {
    /// How many textures a shader binds for a material.
    pub const BINDINGS: usize = 11;
    pub const OF_FINISH: [Self; 5] = [Self::Specular, Self::Transmission, Self::Coat, Self::CoatNormal, Self::Sheen];
    const STAND_INS: [[Self; 5]; 2] = [
        [Self::Height, Self::DetailColor, Self::DetailNormal, Self::DetailMask, Self::MatcapMask],
        [Self::Matcap, Self::Height, Self::MatcapMask, Self::DetailNormal, Self::DetailColor],
    ];
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Maps(pub [Option<Map>; 21]);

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
    /// Glass: it shows what was drawn before it, bent and tinted.
    Refract,
}

/// The faces that are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faces {
    Front,
    Back,
    Both,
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

    /// Takes over a lane's scale and offset, so that materials which bake different scalars share one upload.
    fn absorb(&mut self, lane: &mut Lane) {
        let at = |value: f32| self.at_zero + (self.at_one - self.at_zero) * value;
        *self = Self { at_zero: at(lane.offset), at_one: at(lane.offset + lane.scale) };
        (lane.scale, lane.offset) = (f32::from(lane.source.is_some()), 0.0);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub recipe: Recipe,
    pub sampling: Sampling,
}

impl Maps {
    pub fn get(&self, slot: Slot) -> Option<&Map> {
        self.0[slot as usize].as_ref()
    }

    /// What each of the shader's bindings holds.
    pub fn by_binding(&self) -> [Option<&Map>; Slot::BINDINGS] {
        let mut bound = std::array::from_fn(|binding| self.0[binding].as_ref());
        for (slot, map) in Slot::STAND_INS.into_iter().flatten().zip(&self.0[Slot::BINDINGS..]) {
            bound[slot as usize] = map.as_ref().or(bound[slot as usize]);
        }
        bound
    }

    /// Binds all four channels of a texture.
    pub(super) fn bind(&mut self, slot: Slot, texture: Option<&Texture>, encoding: Encoding) {
        self.0[slot as usize] =
            texture.map(|texture| Map::new(slot, texture.lanes.to_vec(), encoding, texture.sampling));
    }

    /// Binds one or two channels of data.
    pub(super) fn bind_lanes(&mut self, slot: Slot, lanes: Option<(Vec<Lane>, Sampling)>) {
        self.0[slot as usize] = lanes.map(|(lanes, sampling)| Map::new(slot, lanes, Encoding::Linear, sampling));
    }

    fn clear(&mut self, slots: &[Slot]) {
        slots.iter().for_each(|&slot| self.0[slot as usize] = None);
    }
}

impl Map {
    /// What turns the UVs of a placement into this map's, if anything can.
    fn following(&self, &(uv_set, transform): &(usize, UvTransform)) -> Option<Affine2> {
        let own = self.sampling.transform;
        let matrix = if own == transform { Affine2::IDENTITY } else { own.matrix() * transform.matrix().inverse() };
        (uv_set == self.sampling.uv_set && matrix.is_finite()).then_some(matrix)
    }

    fn new(slot: Slot, lanes: Vec<Lane>, encoding: Encoding, sampling: Sampling) -> Self {
        // An image that cannot be read should change as little as it can.
        let stand_in = match slot {
            Slot::Normal | Slot::DetailNormal | Slot::CoatNormal => [128, 128, 255, 255],
            Slot::Height | Slot::DetailColor => [128; 4],
            Slot::Emission | Slot::Matcap | Slot::ShadingShift => [0, 0, 0, 255],
            _ => [255; 4],
        };
        Self { recipe: Recipe { lanes, encoding, stand_in, has_mipmaps: sampling.sampler.mipmap.is_some() }, sampling }
    }
}

impl Surface {
    /// The UV set and transform of the first five slots. An absent map's go to one of the finish's that has no other to
    /// follow, or else are the first present one's.
    pub fn placements(&self) -> [(usize, UvTransform); 5] {
        let placement = |map: &Map| (map.sampling.uv_set, map.sampling.transform);
        let mut placed: [_; 5] = std::array::from_fn(|slot| self.maps.0[slot].as_ref().map(placement));
        for map in Slot::OF_FINISH.into_iter().filter_map(|slot| self.maps.get(slot)) {
            if !placed.iter().flatten().any(|other| map.following(other).is_some()) {
                placed.iter_mut().filter(|other| other.is_none()).take(1).for_each(|free| *free = Some(placement(map)));
            }
        }
        let first = self.maps.0.iter().flatten().next().map(placement);
        placed.map(|own| own.or(first).unwrap_or_default())
    }

    /// Which of [`Self::placements`] one of the finish's maps follows, and how its UVs come from that one's.
    pub fn leader_of(&self, slot: Slot) -> (usize, Affine2) {
        let follow = |(leader, placement)| Some((leader, self.maps.get(slot)?.following(placement)?));
        self.placements().iter().enumerate().find_map(follow).unwrap_or_default()
    }

    pub fn needs_tangents(&self) -> bool {
        let slots = [Slot::Normal, Slot::Height, Slot::DetailNormal, Slot::CoatNormal];
        slots.into_iter().any(|slot| self.maps.get(slot).is_some())
    }

    /// Whether what is seen through it is blurred.
    pub fn is_frosted(&self) -> bool {
        let least_smoothness = if self.maps.get(Slot::Mask).is_some() { self.smoothness.at_zero } else { 1.0 };
        self.finish.transmission > 0.0 && least_smoothness.min(self.smoothness.at_one) < 1.0
    }

    /// The same surface with the fewest textures and reads, which are most of what a pixel costs without a GPU.
    pub(super) fn simplified(mut self) -> Self {
        if self.unlit {
            self.emission = Vec3::ZERO;
            self.finish = Finish::default();
            self.maps.clear(&[Slot::Mask, Slot::Occlusion]);
            self.maps.clear(&Slot::OF_FINISH);
            if self.maps.get(Slot::Matcap).is_none() {
                self.maps.clear(&[Slot::Normal, Slot::DetailNormal]);
            }
        }
        if self.emission == Vec3::ZERO {
            self.maps.clear(&[Slot::Emission]);
        }
        self.cutoff.take_if(|cutoff| *cutoff <= 0.0);
        let [_, mask, occlusion, ..] = &mut self.maps.0;
        occlusion.iter_mut().for_each(|map| self.occlusion.absorb(&mut map.recipe.lanes[0]));
        occlusion.take_if(|_| self.occlusion.at_zero == self.occlusion.at_one);
        if let Some(mask) = mask {
            self.metallic.absorb(&mut mask.recipe.lanes[0]);
            self.smoothness.absorb(&mut mask.recipe.lanes[1]);
            let is_packed = |occlusion: &mut Map| {
                occlusion.sampling == mask.sampling
                    && occlusion.recipe.images().all(|a| mask.recipe.images().any(|b| a == b))
            };
            if let Some(occlusion) = occlusion.take_if(is_packed) {
                mask.recipe.lanes.extend(occlusion.recipe.lanes.into_iter().chain([Lane::constant(1.0)]));
            }
        }
        self
    }
}
