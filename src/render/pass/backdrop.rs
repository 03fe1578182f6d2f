//! The sky and the floor, which the forward pass draws between its opaque and its blended meshes.

use super::depth_state;
use super::forward::{OVER, scene_target};
use crate::profile::Profile;
use crate::render::pipelines::PipelineKey;
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::shot::Background;
use crate::stage::Frame;

pub struct Backdrop {
    pub pipeline: PipelineKey,
    pub vertex_count: u32,
}

/// From inside water, the sky is drawn whatever the background, since the water hides it.
pub fn plan(frame: &Frame<'_>, profile: Profile, lighting: Switches, is_in_water: bool) -> Vec<Backdrop> {
    // Only HDRP has a sky of its own, which it fogs.
    let profile = if profile == Profile::Hdrp && frame.fog.is_some() { profile } else { profile.color_space_only() };
    let backdrop = |program, switches, vertex_count| Backdrop {
        pipeline: PipelineKey {
            variant: Variant { program, profile, interface: Interface::empty() },
            switches,
            vertices: None,
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                cull_mode: Some(wgpu::Face::Back),
                ..Default::default()
            },
            depth: depth_state(wgpu::CompareFunction::GreaterEqual, false),
            color: scene_target((program == Program::Ground).then_some(OVER)),
            has_fragment_stage: true,
            samples: frame.shot.aa.samples(),
        },
        vertex_count,
    };
    let shows_sky = (frame.background == Background::Sky || is_in_water) && frame.shot.debug.is_none();
    let of_sky =
        lighting & (Switches::HAS_PANORAMA | Switches::GREY_PANORAMA | Switches::HAS_FOG | Switches::HAS_WATER);
    let sky = shows_sky.then(|| backdrop(Program::Sky, of_sky, 3));
    sky.into_iter().chain(frame.ground.map(|_| backdrop(Program::Ground, lighting & Switches::SEALED, 4))).collect()
}
