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

pub fn plan(frame: &Frame<'_>, profile: Profile) -> Vec<Backdrop> {
    let backdrop = |program, switches, vertex_count| Backdrop {
        pipeline: PipelineKey {
            variant: Variant { program, profile: profile.color_space_only(), interface: Interface::empty() },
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
    let panorama = if frame.stage.environment.atlas.is_some() { Switches::HAS_PANORAMA } else { Switches::empty() };
    let shows_sky = frame.shot.background == Background::Sky && frame.shot.debug.is_none();
    let sky = shows_sky.then(|| backdrop(Program::Sky, panorama, 3));
    sky.into_iter().chain(frame.ground.map(|_| backdrop(Program::Ground, Switches::empty(), 4))).collect()
}
