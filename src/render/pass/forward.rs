//! Shades the scene into a buffer of premultiplied light.

use wgpu::{BlendComponent, BlendFactor, BlendState, Face, LoadOp};

use super::{Recorder, color_attachment, depth_state, halve};
use crate::profile::{Blend, Faces, Profile, Slot, Surface};
use crate::render::Output;
use crate::render::fixtures::SCENE_FORMAT;
use crate::render::inputs::material_inputs;
use crate::render::pipelines::PipelineKey;
use crate::render::plan::{MeshDraw, ViewPlan};
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::render::targets::Canvas;
use crate::render::uniforms::FrameUniforms;
use crate::scene::{Toon, Topology};
use crate::shot::{DebugView, Shot};
use crate::stage::{Batch, Frame};

/// The pipelines that draw a batch, in order.
pub fn pipelines(
    frame: &Frame<'_>,
    (profile, output, lighting): (Profile, Output, Switches),
    surface: &Surface,
    batch: &Batch,
) -> Vec<PipelineKey> {
    let (geometry, shot) = (&batch.item.geometry, frame.shot);
    let (mut interface, mut switches, vertices) =
        material_inputs(surface, geometry, matches!(shot.debug, Some(DebugView::Uv | DebugView::Wireframe)));
    let is_triangles = geometry.topology == Topology::Triangles;
    // Points and lines have no normal to be lit by unless they bring one.
    let is_lit = !surface.unlit && (is_triangles || !geometry.normals.is_empty());
    let needs_normals =
        is_lit || shot.debug.is_some() || surface.maps.get(Slot::Matcap).is_some() || surface.needs_tangents();
    let is_glass = surface.blend == Blend::Refract;
    interface.set(Interface::GLASS, is_glass);
    interface.set(Interface::NORMALS, needs_normals && !geometry.normals.is_empty());
    interface.set(Interface::TANGENTS, surface.needs_tangents() && !geometry.tangents.is_empty());
    interface.set(Interface::CUTOUT, surface.cutoff.is_some());
    let is_soft = surface.cutoff.is_some() && surface.soft_cutout && shot.aa.samples() == 4;
    interface.set(Interface::SOFT_CUTOUT, is_soft);
    switches.set(Switches::UNLIT, !is_lit);
    switches |= debug_switches(shot, output)
        | if is_lit { lighting } else { lighting & (Switches::HAS_FOG | Switches::HAS_WATER) };
    if !surface.receives_shadows {
        switches -= Switches::HAS_SHADOW | Switches::HAS_LAMP_SHADOWS;
    }

    let blends = matches!(surface.blend, Blend::Fade | Blend::Transparent);
    let culled: &[Option<Face>] = match surface.faces {
        _ if !is_triangles => &[None],
        Faces::Front => &[Some(Face::Back)],
        Faces::Back => &[Some(Face::Front)],
        // The far side of a closed shape has to be blended first. Unity does not take this care.
        Faces::Both if blends && profile == Profile::Gltf => &[Some(Face::Front), Some(Face::Back)],
        Faces::Both => &[None],
    };
    let toon = surface.toon.as_ref().filter(|_| is_lit);
    if let Some(toon) = toon {
        let [base, shade] = [Slot::Base, Slot::Shade].map(|slot| surface.maps.get(slot).map(|map| &map.recipe));
        switches.set(Switches::SHADE_IS_BASE, base.is_some() && base == shade);
        switches.set(Switches::MOVES_UVS, toon.moves());
    }
    let writes_depth = !blends || toon.is_some_and(|toon| toon.writes_depth);
    let program = if toon.is_some() { Program::Toon } else { Program::Forward };
    let pipeline = |cull_mode, interface| PipelineKey {
        variant: Variant { program, profile, interface },
        switches,
        vertices: Some(vertices),
        primitive: wgpu::PrimitiveState {
            topology: match geometry.topology {
                Topology::Points => wgpu::PrimitiveTopology::PointList,
                Topology::Lines => wgpu::PrimitiveTopology::LineList,
                Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            },
            front_face: front_face(batch),
            cull_mode,
            ..Default::default()
        },
        depth: depth_state(wgpu::CompareFunction::GreaterEqual, writes_depth),
        color: scene_target(blends.then_some(OVER).or(is_soft.then_some(COVER))),
        has_fragment_stage: true,
        samples: shot.aa.samples(),
    };
    let mut pipelines: Vec<_> = culled.iter().map(|&cull_mode| pipeline(cull_mode, interface)).collect();
    if toon.is_some_and(Toon::has_outline)
        && is_triangles
        && interface.contains(Interface::NORMALS)
        && shot.debug.is_none()
    {
        let mut outline = pipeline(Some(Face::Front), interface | Interface::OUTLINE);
        // A line is too thin to show a normal map.
        outline.variant.interface -= Interface::TANGENTS;
        // Where its width is 0 it lies on the surface, and must lose to it.
        outline.depth = depth_state(wgpu::CompareFunction::Greater, writes_depth);
        pipelines.insert(if writes_depth { pipelines.len() } else { 0 }, outline);
    }
    pipelines
}

pub fn debug_switches(shot: &Shot, output: Output) -> Switches {
    match shot.debug {
        None => Switches::empty(),
        Some(view) if output == Output::Display && !view.is_color() => Switches::DEBUG | Switches::DEBUG_IS_DATA,
        Some(_) => Switches::DEBUG,
    }
}

pub fn front_face(batch: &Batch) -> wgpu::FrontFace {
    if batch.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw }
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

/// The surfaces of `pools` come first, so that nothing under them is shaded. The pass is broken off before glass, to copy
/// what the glass will look into.
pub fn record(
    recorder: &mut Recorder<'_>,
    name: &'static str,
    plan: &ViewPlan<'_>,
    pools: &[(&[MeshDraw], wgpu::BindGroup)],
    targets: &Canvas,
) {
    let uniforms = FrameUniforms::new(recorder.frame, recorder.plan.panel.profile, &plan.view, &recorder.plan.tables);
    let frame_group = &recorder.frame_group(&uniforms, recorder.shadow_pages.as_ref(), targets.behind.as_ref());
    let ends = plan.captures().into_iter().map(Some).chain([None]);
    let mut start = 0;
    for (stretch, end) in ends.enumerate() {
        let is_first = stretch == 0;
        let mut color =
            color_attachment(&targets.scene, if is_first { LoadOp::Clear(wgpu::Color::BLACK) } else { LoadOp::Load });
        color.resolve_target = targets.averaged.as_ref().filter(|_| end.is_some() || !targets.keeps_samples);
        let mut pass =
            recorder.begin(if is_first { name } else { "glass" }, Some(color), Some((&targets.depth, is_first)));
        pass.set_bind_group(0, frame_group, &[]);
        if is_first {
            pools.iter().for_each(|(surface, group)| recorder.draw_meshes(&mut pass, surface, Some(group)));
            recorder.draw_meshes(&mut pass, &plan.opaque, None);
            for backdrop in &plan.backdrops {
                pass.set_pipeline(recorder.pipelines.get(&backdrop.pipeline));
                pass.draw(0..backdrop.vertex_count, 0..1);
            }
        }
        recorder.draw_meshes(&mut pass, &plan.blended[start..end.unwrap_or(plan.blended.len())], None);
        drop(pass);
        if let Some((end, behind)) = end.zip(targets.behind.as_ref()) {
            let so_far = targets.averaged.as_ref().unwrap_or(&targets.scene).texture();
            recorder.encoder.copy_texture_to_texture(
                so_far.as_image_copy(),
                behind.texture().as_image_copy(),
                so_far.size(),
            );
            halve::record(recorder, behind.texture());
            start = end;
        }
    }
}
