//! Shades the scene into a buffer of premultiplied light.

use wgpu::{BlendComponent, BlendFactor, BlendState, Face};

use super::{Recorder, color_attachment, depth_state};
use crate::profile::{Blend, Profile, Surface};
use crate::render::Output;
use crate::render::fixtures::SCENE_FORMAT;
use crate::render::pipelines::PipelineKey;
use crate::render::plan::{PanelPlan, material_inputs};
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::render::targets::Targets;
use crate::scene::Topology;
use crate::shot::DebugView;
use crate::stage::{Batch, Frame};

/// The pipelines that draw a batch, in order.
pub fn pipelines(
    frame: &Frame<'_>,
    profile: Profile,
    output: Output,
    surface: &Surface,
    batch: &Batch,
) -> Vec<PipelineKey> {
    let (geometry, shot) = (&batch.geometry, frame.shot);
    let (mut interface, mut switches, vertices) = material_inputs(surface, geometry, shot.debug == Some(DebugView::Uv));
    let is_triangles = geometry.topology == Topology::Triangles;
    // Points and lines have no normal to be lit by unless they bring one.
    let is_lit = !surface.unlit && (is_triangles || !geometry.normals.is_empty());
    let needs_normals = is_lit || shot.debug.is_some();
    interface.set(Interface::NORMALS, needs_normals && !geometry.normals.is_empty());
    interface.set(Interface::TANGENTS, is_lit && surface.normal_map.is_some() && !geometry.tangents.is_empty());
    interface.set(Interface::CUTOUT, surface.cutoff.is_some());
    interface.set(Interface::SOFT_CUTOUT, surface.cutoff.is_some() && surface.soft_cutout && shot.aa.samples() == 4);
    switches.set(Switches::UNLIT, !is_lit);
    switches.set(Switches::HAS_PANORAMA, is_lit && frame.stage.environment.atlas.is_some());
    switches.set(Switches::HAS_SUN, is_lit && frame.sun.is_some());
    switches.set(Switches::HAS_SHADOW, is_lit && frame.shadow.is_some() && surface.receives_shadows);
    switches.set(Switches::HAS_LIGHTS, is_lit && !frame.other_lights.is_empty());
    switches.set(Switches::DEBUG, shot.debug.is_some());
    switches.set(Switches::DEBUG_IS_DATA, output == Output::Display && shot.debug.is_some_and(|view| !view.is_color()));

    let blends = surface.blend != Blend::Opaque;
    let culled: &[Option<Face>] = match (surface.double_sided, is_triangles) {
        // The far side of a closed shape has to be blended first. Unity does not take this care.
        (true, true) if blends && profile == Profile::Gltf => &[Some(Face::Front), Some(Face::Back)],
        (false, true) => &[Some(Face::Back)],
        _ => &[None],
    };
    let pipeline = |&cull_mode| PipelineKey {
        variant: Variant { program: Program::Forward, profile, interface },
        switches,
        vertices: Some(vertices),
        primitive: wgpu::PrimitiveState {
            topology: match geometry.topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            },
            front_face: if batch.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode,
            ..Default::default()
        },
        depth: depth_state(wgpu::CompareFunction::GreaterEqual, !blends),
        color: scene_target(blends.then_some(OVER).or(interface.contains(Interface::SOFT_CUTOUT).then_some(COVER))),
        has_fragment_stage: true,
        samples: shot.aa.samples(),
    };
    culled.iter().map(pipeline).collect()
}

/// Blends premultiplied light over the scene buffer, whose alpha is how much of the background still shows.
pub const OVER: BlendState = BlendState {
    color: BlendComponent::OVER,
    alpha: BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::OVER },
};

/// Replaces the scene buffer's light and hides the background, whatever alpha the shader gives for coverage.
const COVER: BlendState = BlendState {
    color: BlendComponent::REPLACE,
    alpha: BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::REPLACE },
};

pub fn scene_target(blend: Option<BlendState>) -> Option<wgpu::ColorTargetState> {
    Some(wgpu::ColorTargetState { blend, ..SCENE_FORMAT.into() })
}

pub fn record(recorder: &mut Recorder<'_>, plan: &PanelPlan, frame_group: &wgpu::BindGroup, targets: &Targets) {
    let mut color = color_attachment(&targets.scene, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
    color.resolve_target = targets.averaged.as_ref();
    let depth = (&targets.depth, wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
    let mut pass = recorder.begin("forward", Some(color), Some(depth));
    pass.set_bind_group(0, frame_group, &[]);
    recorder.draw_meshes(&mut pass, &plan.opaque);
    for backdrop in &plan.backdrops {
        pass.set_pipeline(recorder.pipelines.get(&backdrop.pipeline));
        pass.draw(0..backdrop.vertex_count, 0..1);
    }
    recorder.draw_meshes(&mut pass, &plan.blended);
}
