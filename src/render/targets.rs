//! The textures that a frame is drawn into, kept for the next frame of the same shape.

use std::collections::HashMap;

use wgpu::TextureUsages;

use super::Output;
use super::fixtures::{DEPTH_FORMAT, SCENE_FORMAT};
use super::gpu::{Gpu, TextureShape};
use super::plan::Tile;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::stage::Frame;

pub struct Targets {
    pub output: Output,
    pub shadow: Option<wgpu::TextureView>,
    pub scene: wgpu::TextureView,
    /// The mean of each pixel's samples, for glass and for an adapter that cannot read them from `scene`.
    pub averaged: Option<wgpu::TextureView>,
    pub reads_samples: bool,
    /// The scene so far, which glass looks into.
    pub behind: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
    pub picture: wgpu::TextureView,
    by_label: HashMap<&'static str, (TextureShape, wgpu::TextureView)>,
}

impl Targets {
    pub fn new(gpu: &Gpu, frame: &Frame<'_>, output: Output, has_glass: bool, before: Option<Self>) -> Result<Self> {
        let (size, most) = (frame.shot.size, gpu.device.limits().max_texture_dimension_2d);
        if size.width.max(size.height) > most {
            let message = format!("{size} is wider than the {most} pixels that this adapter can draw");
            return Err(Diagnostic::error(Code::TooLarge, message, "ask for a smaller --size"));
        }
        let (mut kept, mut by_label) = (before.map(|old| old.by_label).unwrap_or_default(), HashMap::new());
        let mut target = |label, shape: TextureShape| {
            let is_copied = shape.samples == 1 && shape.format != DEPTH_FORMAT;
            let copies =
                if is_copied { TextureUsages::COPY_SRC | TextureUsages::COPY_DST } else { TextureUsages::empty() };
            let old = kept.remove(label).filter(|(old, _)| *old == shape);
            let view = old
                .map_or_else(|| gpu.texture(label, shape, TextureUsages::RENDER_ATTACHMENT | copies), |(_, view)| view);
            by_label.insert(label, (shape, view.clone()));
            view
        };
        let (samples, reads_samples) = (frame.shot.aa.samples(), gpu.reads_samples());
        let tile = |format, samples| TextureShape { samples, ..TextureShape::new(Tile::size(frame).into(), format) };
        Ok(Self {
            output,
            shadow: frame
                .shadow
                .map(|volume| target("shadow", TextureShape::new([volume.resolution; 2], DEPTH_FORMAT))),
            scene: target("scene", tile(SCENE_FORMAT, samples)),
            averaged: (samples > 1 && (has_glass || !reads_samples)).then(|| target("averaged", tile(SCENE_FORMAT, 1))),
            reads_samples,
            behind: has_glass.then(|| target("behind", tile(SCENE_FORMAT, 1))),
            depth: target("depth", tile(DEPTH_FORMAT, samples)),
            picture: target("picture", TextureShape::new([size.width, size.height], output.format())),
            by_label,
        })
    }

    /// What the resolve pass reads.
    pub fn light(&self) -> &wgpu::TextureView {
        self.averaged.as_ref().filter(|_| !self.reads_samples).unwrap_or(&self.scene)
    }
}
