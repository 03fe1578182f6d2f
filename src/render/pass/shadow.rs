//! The sun's shadow map. Nothing is culled, so that a one-sided wall stops the sun from either side.

use super::{Recorder, depth_state};
use crate::profile::{Blend, Profile, Surface};
use crate::render::geometry::VertexLayout;
use crate::render::pipelines::PipelineKey;
use crate::render::plan::{PanelPlan, material_inputs};
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::scene::{Geometry, Topology};

/// The pipeline with which a surface casts its shadow, if it casts one.
pub fn pipeline(profile: Profile, surface: &Surface, geometry: &Geometry) -> Option<PipelineKey> {
    if geometry.topology != Topology::Triangles || !surface.casts_shadows {
        return None;
    }
    let has_holes = surface.cutoff.is_some() || surface.blend != Blend::Opaque;
    // Every solid caster shares one pipeline, whatever its profile.
    let (profile, (interface, switches, vertices)) = if has_holes {
        (profile, material_inputs(surface, geometry, false))
    } else {
        (Profile::Gltf, (Interface::empty(), Switches::empty(), VertexLayout::default()))
    };
    Some(PipelineKey {
        variant: Variant { program: Program::Shadow, profile, interface: interface | Interface::DEPTH_ONLY },
        switches: switches
            & (Switches::HAS_BASE_MAP | Switches::HAS_MASK_MAP | Switches::FADES | Switches::KEEPS_REFLECTIONS),
        vertices: Some(vertices),
        primitive: wgpu::PrimitiveState::default(),
        depth: depth_state(wgpu::CompareFunction::Less, true),
        color: None,
        has_fragment_stage: has_holes,
        samples: 1,
    })
}

pub fn record(recorder: &mut Recorder<'_>, plan: &PanelPlan, frame_group: &wgpu::BindGroup, map: &wgpu::TextureView) {
    let clear = wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store };
    let mut pass = recorder.begin("shadow", None, Some((map, clear)));
    pass.set_bind_group(0, frame_group, &[]);
    recorder.draw_meshes(&mut pass, &plan.casters);
}
