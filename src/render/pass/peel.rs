//! Gets at a pixel's samples where a shader cannot read them. They are emptied one by one, and what is left is averaged
//! each time, so that each sample is the difference of two means.

use wgpu::{BlendComponent, BlendFactor, BlendState};

use super::forward::scene_target;
use super::{Recorder, color_attachment};
use crate::profile::Profile;
use crate::render::fixtures::SCENE_FORMAT;
use crate::render::gpu::TextureShape;
use crate::render::pipelines::PipelineKey;
use crate::render::shader::{Interface, Program, Variant};

pub fn pipeline(samples: u32) -> PipelineKey {
    let nothing = BlendComponent { src_factor: BlendFactor::Zero, ..BlendComponent::REPLACE };
    let variant = Variant { program: Program::Peel, profile: Profile::Gltf, interface: Interface::SOFT_CUTOUT };
    let color = scene_target(Some(BlendState { color: nothing, alpha: nothing }));
    PipelineKey { color, samples, ..PipelineKey::full_screen(variant) }
}

/// An array whose layer N is the mean of `scene` without its first N samples. `scene` is spent.
pub fn record(recorder: &mut Recorder<'_>, scene: &wgpu::TextureView) -> wgpu::TextureView {
    let (size, samples) = ([scene.texture().width(), scene.texture().height()], scene.texture().sample_count());
    let shape = TextureShape { layers: Some(samples), ..TextureShape::new(size, SCENE_FORMAT) };
    let means = recorder.targets.get(recorder.gpu, "means", 0, shape);
    for layer in 0..samples {
        let mean = super::layer_of(&means, layer);
        let mut color = color_attachment(scene, wgpu::LoadOp::Load);
        color.resolve_target = Some(&mean);
        let mut pass = recorder.begin("peel", Some(color), None);
        if layer > 0 {
            pass.set_pipeline(recorder.pipelines.get(&pipeline(samples)));
            pass.draw(3 * layer..3 * layer + 3, 0..1);
        }
    }
    means
}
