//! The textures that a frame is drawn into. Each is kept for as long as the next frame asks for it too.

use std::collections::HashMap;

use glam::UVec2;
use wgpu::TextureUsages;

use super::fixtures::{DEPTH_FORMAT, SCENE_FORMAT};
use super::gpu::{Gpu, TextureShape, bytes_of};
use super::plan::ViewPlan;

/// What it is for, which of several that is, and its shape.
type Key = (&'static str, usize, TextureShape);

#[derive(Default)]
pub struct Targets {
    used: HashMap<Key, wgpu::TextureView>,
    spare: HashMap<Key, wgpu::TextureView>,
}

/// What one view is drawn into.
pub struct Canvas {
    pub scene: wgpu::TextureView,
    /// The mean of each pixel's samples, for glass and water.
    pub averaged: Option<wgpu::TextureView>,
    /// The scene so far, which glass looks into.
    pub behind: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
    /// Whether what comes after reads `scene` itself.
    pub keeps_samples: bool,
}

impl Targets {
    /// Lets go of what the last frame did not use.
    pub fn start_frame(&mut self) {
        self.spare = std::mem::take(&mut self.used);
    }

    pub fn get(&mut self, gpu: &Gpu, label: &'static str, index: usize, shape: TextureShape) -> wgpu::TextureView {
        let key = (label, index, shape);
        let create = || {
            // One that has changed its size is freed first.
            self.spare.retain(|other, _| (other.0, other.1) != (label, index) || *other == key);
            let is_copied = shape.samples == 1 && shape.format != DEPTH_FORMAT;
            let copies =
                if is_copied { TextureUsages::COPY_SRC | TextureUsages::COPY_DST } else { TextureUsages::empty() };
            self.spare
                .remove(&key)
                .unwrap_or_else(|| gpu.texture(label, shape, TextureUsages::RENDER_ATTACHMENT | copies))
        };
        self.used.entry(key).or_insert_with(create).clone()
    }

    pub fn bytes(&self) -> u64 {
        self.used.values().chain(self.spare.values()).map(bytes_of).sum()
    }

    pub fn depth(&mut self, gpu: &Gpu, index: usize, size: UVec2) -> wgpu::TextureView {
        self.get(gpu, "plain depth", index, TextureShape::new(size.into(), DEPTH_FORMAT))
    }

    pub fn canvas(
        &mut self,
        gpu: &Gpu,
        index: usize,
        plan: &ViewPlan<'_>,
        samples: u32,
        keeps_samples: bool,
    ) -> Canvas {
        let (size, has_glass) = (plan.view.size, !plan.captures().is_empty());
        let levels = if plan.has_frosted_glass() { size.min_element().ilog2().max(1) } else { 1 };
        let mut get = |label, format, samples, levels| {
            self.get(gpu, label, index, TextureShape { samples, levels, ..TextureShape::new(size.into(), format) })
        };
        Canvas {
            scene: get("scene", SCENE_FORMAT, samples, 1),
            averaged: (samples > 1 && (has_glass || !keeps_samples)).then(|| get("averaged", SCENE_FORMAT, 1, 1)),
            behind: has_glass.then(|| get("behind", SCENE_FORMAT, 1, levels)),
            depth: get("depth", DEPTH_FORMAT, samples, 1),
            keeps_samples,
        }
    }
}

impl Canvas {
    /// What holds the finished light.
    pub fn light(&self) -> &wgpu::TextureView {
        self.averaged.as_ref().filter(|_| !self.keeps_samples).unwrap_or(&self.scene)
    }
}
