//! Turns a tile of the scene buffer into the picture's pixels.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2, Vec4};

use super::{Recorder, color_attachment, peel};
use crate::color::{linear_from_srgb, map_rgb};
use crate::profile::Profile;
use crate::render::picture::Picture;
use crate::render::pipelines::PipelineKey;
use crate::render::shader::{Interface, Program, Switches, Variant};
use crate::render::view::Tile;
use crate::render::{Gpu, Output};
use crate::shot::{Background, ToneMap};
use crate::stage::Frame;

/// `Settings` in `shaders/pass/resolve.wesl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Settings {
    background: Vec4,
    corner: IVec2,
    exposure: f32,
    padding: f32,
}

pub fn pipelines(gpu: &Gpu, frame: &Frame<'_>, output: Output) -> impl Iterator<Item = PipelineKey> {
    let peel = is_peeled(gpu, frame).then(|| peel::pipeline(frame.shot.aa.samples()));
    frame.panels.iter().map(move |panel| pipeline(gpu, frame, panel.profile, output)).chain(peel)
}

fn is_peeled(gpu: &Gpu, frame: &Frame<'_>) -> bool {
    frame.shot.aa.samples() > 1 && !gpu.reads_samples()
}

fn pipeline(gpu: &Gpu, frame: &Frame<'_>, profile: Profile, output: Output) -> PipelineKey {
    let shot = frame.shot;
    // A debug view is linear in every profile, and is not tone-mapped.
    let (profile, tone_map) =
        if shot.debug.is_some() { (Profile::Gltf, ToneMap::None) } else { (profile, shot.tonemap) };
    let mut interface = Interface::empty();
    interface.set(Interface::MULTISAMPLED, shot.aa.samples() > 1);
    interface.set(Interface::PEELED, is_peeled(gpu, frame));
    PipelineKey {
        switches: match (output, tone_map.for_profile(profile)) {
            (Output::Linear, _) => Switches::RAW,
            (_, ToneMap::Auto | ToneMap::None) => Switches::empty(),
            (_, ToneMap::Neutral) => Switches::NEUTRAL,
            (_, ToneMap::Aces) => Switches::ACES,
            (_, ToneMap::PbrNeutral) => Switches::PBR_NEUTRAL,
            (_, ToneMap::AcesHill) => Switches::ACES_HILL,
        },
        color: Some(output.format().into()),
        ..PipelineKey::full_screen(Variant {
            program: Program::Resolve,
            profile: profile.color_space_only(),
            interface,
        })
    }
}

pub fn record(
    recorder: &mut Recorder<'_>,
    tile: Tile,
    light: &wgpu::TextureView,
    output: Output,
    (picture, is_first): (&Picture, bool),
) {
    let Recorder { gpu, fixtures, frame, plan, .. } = *recorder;
    let (shot, has_samples) = (frame.shot, light.texture().sample_count() > 1);
    let light = &if is_peeled(gpu, frame) { peel::record(recorder, light) } else { light.clone() };
    let background = match frame.background {
        Background::Color(color) => color.extend(1.0),
        Background::Sky | Background::Auto => Vec4::W,
        Background::Transparent => Vec4::ZERO,
    };
    // What no tile covers is the background.
    let stored = if output == Output::Linear { map_rgb(background, linear_from_srgb) } else { background };
    let [r, g, b, a] = stored.as_dvec4().to_array();
    let load = if is_first { wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }) } else { wgpu::LoadOp::Load };
    let exposure = if shot.debug.is_some() { 1.0 } else { shot.exposure.exp2() };

    for (sheet_corner, sheet) in &picture.sheets {
        let in_sheet = |pixel: UVec2| (pixel + UVec2::new(plan.panel.left, 0)).as_ivec2() - sheet_corner.as_ivec2();
        let settings = Settings { background, corner: in_sheet(tile.corner), exposure, padding: 0.0 };
        let buffer = gpu.filled_buffer("resolve", bytemuck::bytes_of(&settings), wgpu::BufferUsages::UNIFORM);
        let resources = [buffer.as_entire_binding(), wgpu::BindingResource::TextureView(light)];
        let sheet_size = UVec2::new(sheet.texture().width(), sheet.texture().height()).as_ivec2();
        let [start, end] = tile.kept.map(|own| in_sheet(own).clamp(IVec2::ZERO, sheet_size).as_uvec2());

        let mut pass = recorder.begin("resolve", Some(color_attachment(sheet, load)), None);
        pass.set_scissor_rect(start.x, start.y, end.x - start.x, end.y - start.y);
        pass.set_pipeline(recorder.pipelines.get(&pipeline(gpu, frame, plan.panel.profile, output)));
        pass.set_bind_group(0, &gpu.bind(fixtures.resolve_layout(has_samples), resources), &[]);
        pass.draw(0..3, 0..1);
    }
}
