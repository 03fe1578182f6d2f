//! Makes the mipmaps of the scene so far, which rough glass looks into.

use bytemuck::Zeroable;

use super::forward::scene_target;
use super::{Recorder, color_attachment};
use crate::profile::Profile;
use crate::render::pipelines::PipelineKey;
use crate::render::shader::{Program, Variant};
use crate::render::uniforms::FrameUniforms;

pub fn pipeline() -> PipelineKey {
    PipelineKey {
        color: scene_target(None),
        ..PipelineKey::full_screen(Variant {
            program: Program::Halve,
            profile: Profile::Gltf,
            interface: Default::default(),
        })
    }
}

/// Fills each level of `texture` from the one before.
pub fn record(recorder: &mut Recorder<'_>, texture: &wgpu::Texture) {
    let level = |base_mip_level| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        })
    };
    for index in 1..texture.mip_level_count() {
        let group = recorder.frame_group(&FrameUniforms::zeroed(), None, Some(&level(index - 1)));
        let target = level(index);
        let mut pass = recorder.begin("glass", Some(color_attachment(&target, wgpu::LoadOp::Load)), None);
        pass.set_pipeline(recorder.pipelines.get(&pipeline()));
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}
