//! The textures that a frame is drawn into, kept for the next frame of the same shape.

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
    /// The mean of each pixel's samples, on an adapter that cannot read them from `scene`.
    pub averaged: Option<wgpu::TextureView>,
    pub depth: wgpu::TextureView,
    pub picture: wgpu::TextureView,
}

impl Targets {
    pub fn new(gpu: &Gpu, frame: &Frame<'_>, output: Output, before: Option<Self>) -> Result<Self> {
        let (size, most) = (frame.shot.size, gpu.device.limits().max_texture_dimension_2d);
        if size.width.max(size.height) > most {
            let message = format!("{size} is wider than the {most} pixels that this adapter can draw");
            return Err(Diagnostic::error(Code::TooLarge, message, "ask for a smaller --size"));
        }
        let [shadow, scene, averaged, depth, picture] = before
            .map(|old| [old.shadow, Some(old.scene), old.averaged, Some(old.depth), Some(old.picture)])
            .unwrap_or_default();
        let target = |label, old: Option<wgpu::TextureView>, shape, usage| {
            let kept = old.filter(|old| shape_of(old.texture()) == shape);
            kept.unwrap_or_else(|| gpu.texture(label, shape, wgpu::TextureUsages::RENDER_ATTACHMENT | usage))
        };
        let tile = |format| TextureShape {
            samples: frame.shot.aa.samples(),
            ..TextureShape::new(Tile::size(frame).into(), format)
        };
        let (plain, readable) = (wgpu::TextureUsages::empty(), wgpu::TextureUsages::COPY_SRC);
        Ok(Self {
            output,
            shadow: frame
                .shadow
                .map(|volume| target("shadow", shadow, TextureShape::new([volume.resolution; 2], DEPTH_FORMAT), plain)),
            scene: target("scene", scene, tile(SCENE_FORMAT), plain),
            averaged: (frame.shot.aa.samples() > 1 && !gpu.reads_samples())
                .then(|| target("averaged", averaged, TextureShape { samples: 1, ..tile(SCENE_FORMAT) }, plain)),
            depth: target("depth", depth, tile(DEPTH_FORMAT), plain),
            picture: target(
                "picture",
                picture,
                TextureShape::new([size.width, size.height], output.format()),
                readable,
            ),
        })
    }

    /// What the resolve pass reads.
    pub fn light(&self) -> &wgpu::TextureView {
        self.averaged.as_ref().unwrap_or(&self.scene)
    }
}

fn shape_of(texture: &wgpu::Texture) -> TextureShape {
    TextureShape {
        samples: texture.sample_count(),
        ..TextureShape::new([texture.width(), texture.height()], texture.format())
    }
}
