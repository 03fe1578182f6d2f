//! A built Unity material read back as its semantic surface, for code that draws it with another shader.

use glam::{Vec3, Vec4};

use super::{Blend, Faces, Pipeline, PropertyTable, Slot, unity_shader};
use crate::scene::{Texture, UvTransform};

/// Colours are linear.
#[derive(Clone, Debug, PartialEq)]
pub struct Readback {
    pub base_map: Option<Texture>,
    pub base_uv_transform: UvTransform,
    pub base_color: Vec4,
    pub normal_map: Option<Texture>,
    pub emission_map: Option<Texture>,
    pub emission: Vec3,
    pub faces: Faces,
    pub is_transparent: bool,
    /// Whether a transparent surface's shader multiplies by alpha itself, and so keeps its reflections.
    pub is_premultiplied: bool,
    /// The alpha below which it is cut away.
    pub cutoff: Option<f32>,
    pub queue: i32,
}

impl PropertyTable {
    /// What a table that was built for `pipeline` means, whichever shader it landed on.
    pub fn read_back(&self, pipeline: Pipeline) -> Readback {
        let surface = unity_shader::read(self, pipeline, false);
        let texture = |slot| {
            let map = surface.maps.get(slot)?;
            Some(Texture { lanes: map.recipe.lanes.clone().try_into().ok()?, sampling: map.sampling })
        };
        let scale_offset = self.vector(&super::unity_names::Names::of(pipeline, surface.unlit).scale_offset());
        Readback {
            base_map: texture(Slot::Base),
            base_uv_transform: scale_offset.map_or(UvTransform::IDENTITY, super::unity_names::transform_from),
            base_color: surface.base_color,
            normal_map: texture(Slot::Normal),
            emission_map: texture(Slot::Emission),
            emission: surface.emission,
            faces: surface.faces,
            is_transparent: surface.blend != Blend::Opaque,
            is_premultiplied: surface.blend == Blend::Transparent,
            cutoff: surface.cutoff,
            queue: surface.queue,
        }
    }
}
