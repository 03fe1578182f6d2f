//! Turns a tile of the scene buffer into the picture's pixels.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec4};

use super::{Recorder, color_attachment};
use crate::profile::Profile;
use crate::render::Output;
use crate::render::fixtures::Fixtures;
use crate::render::gpu::Gpu;
use crate::render::pipelines::PipelineKey;
use crate::render::plan::{PanelPlan, Tile};
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::render::targets::Targets;
use crate::shot::{Background, ToneMap};
use crate::stage::Frame;

/// `Settings` in `shaders/pass/resolve.wesl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Settings {
    background: Vec4,
    corner: UVec2,
    exposure: f32,
    padding: f32,
}

pub fn pipeline(frame: &Frame<'_>, profile: Profile, targets: &Targets) -> PipelineKey {
    let shot = frame.shot;
    // A debug view is linear in every profile, and is not tone-mapped.
    let (profile, tone_map) =
        if shot.debug.is_some() { (Profile::Gltf, ToneMap::None) } else { (profile, shot.tonemap) };
    let interface =
        if targets.light().texture().sample_count() > 1 { Interface::MULTISAMPLED } else { Interface::empty() };
    PipelineKey {
        variant: Variant { program: Program::Resolve, profile: profile.color_space_only(), interface },
        switches: match (targets.output, tone_map.for_profile(profile)) {
            (Output::Linear, _) => Switches::RAW,
            (_, ToneMap::Auto | ToneMap::None) => Switches::empty(),
            (_, ToneMap::Neutral) => Switches::NEUTRAL,
            (_, ToneMap::Aces) => Switches::ACES,
            (_, ToneMap::PbrNeutral) => Switches::PBR_NEUTRAL,
            (_, ToneMap::AcesHill) => Switches::ACES_HILL,
        },
        vertices: None,
        primitive: wgpu::PrimitiveState::default(),
        depth: None,
        color: Some(targets.output.format().into()),
        has_fragment_stage: true,
        samples: 1,
    }
}

pub fn record(
    recorder: &mut Recorder<'_>,
    (gpu, fixtures): (&Gpu, &Fixtures),
    frame: &Frame<'_>,
    plan: &PanelPlan,
    tile: Tile,
    targets: &Targets,
) {
    let shot = frame.shot;
    let corner = tile.corner + UVec2::new(plan.panel.left, 0);
    let settings = Settings {
        background: match shot.background {
            Background::Color(color) => color.extend(1.0),
            Background::Sky => Vec4::W,
            Background::Transparent => Vec4::ZERO,
        },
        corner,
        exposure: if shot.debug.is_some() { 1.0 } else { shot.exposure.exp2() },
        padding: 0.0,
    };
    let buffer = gpu.filled_buffer("resolve", bytemuck::bytes_of(&settings), wgpu::BufferUsages::UNIFORM);
    let resources = [buffer.as_entire_binding(), wgpu::BindingResource::TextureView(targets.light())];
    let group = gpu.bind(fixtures.resolve_layout(targets.light().texture().sample_count() > 1), resources);

    let load = if corner == UVec2::ZERO { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) } else { wgpu::LoadOp::Load };
    let mut pass = recorder.begin("resolve", Some(color_attachment(&targets.picture, load)), None);
    let size = tile.size.min(Tile::panel_size(frame) - tile.corner);
    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
    pass.set_pipeline(recorder.pipelines.get(&pipeline(frame, plan.panel.profile, targets)));
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
}
