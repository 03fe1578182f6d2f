//! One file a pass: what it will draw, and how it is recorded.

pub mod backdrop;
pub mod forward;
pub mod halve;
mod peel;
pub mod resolve;
pub mod shadow;
pub mod water;

use wgpu::BindingResource::{Sampler, TextureView};

use super::fixtures::Fixtures;
use super::geometry::GeometryBuffers;
use super::gpu::Gpu;
use super::materials::Materials;
use super::pipelines::Pipelines;
use super::plan::{MeshDraw, PanelPlan};
use super::targets::Targets;
use super::timing::Timer;
use super::uniforms::FrameUniforms;
use crate::stage::Frame;

/// What the passes of one panel record with.
pub struct Recorder<'a> {
    pub encoder: wgpu::CommandEncoder,
    pub timer: Option<&'a mut Timer>,
    pub targets: &'a mut Targets,
    pub gpu: &'a Gpu,
    pub frame: &'a Frame<'a>,
    pub plan: &'a PanelPlan<'a>,
    pub fixtures: &'a Fixtures,
    pub pipelines: &'a Pipelines,
    pub materials: &'a Materials,
    pub geometry: &'a GeometryBuffers,
    pub atlas: Option<&'a wgpu::TextureView>,
    pub shadow_pages: Option<wgpu::TextureView>,
    /// [`PanelPlan::tables`]: its lights and its words.
    pub tables: [wgpu::Buffer; 2],
}

impl Recorder<'_> {
    pub fn submit(&mut self) {
        let next = self.gpu.device.create_command_encoder(&Default::default());
        self.gpu.queue.submit([std::mem::replace(&mut self.encoder, next).finish()]);
    }

    /// `shaders/common/frame.wesl`. A texture that a pass draws into cannot be bound in it.
    fn frame_group(
        &self,
        uniforms: &FrameUniforms,
        shadow_pages: Option<&wgpu::TextureView>,
        behind: Option<&wgpu::TextureView>,
    ) -> wgpu::BindGroup {
        let Self { gpu, fixtures, .. } = self;
        let uniforms = gpu.filled_buffer("frame", bytemuck::bytes_of(uniforms), wgpu::BufferUsages::UNIFORM);
        let resources = [
            uniforms.as_entire_binding(),
            self.tables[0].as_entire_binding(),
            TextureView(&fixtures.fgd_table),
            TextureView(self.atlas.unwrap_or(&fixtures.blank)),
            Sampler(&fixtures.bilinear),
            TextureView(shadow_pages.unwrap_or(&fixtures.blank_pages)),
            Sampler(&fixtures.nearest),
            TextureView(behind.unwrap_or(&fixtures.blank)),
            self.tables[1].as_entire_binding(),
            TextureView(self.geometry.pose_rows.as_ref().unwrap_or(&fixtures.blank)),
        ];
        gpu.bind(
            &fixtures.frame_layout,
            resources.into_iter().chain(fixtures.sink.iter().map(wgpu::Buffer::as_entire_binding)),
        )
    }

    /// Depth is cleared to the far plane, or else kept.
    fn begin(
        &mut self,
        name: &'static str,
        color: Option<wgpu::RenderPassColorAttachment<'_>>,
        depth: Option<(&wgpu::TextureView, bool)>,
    ) -> wgpu::RenderPass<'static> {
        let color = color.map(Some);
        let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: color.as_slice(),
            depth_stencil_attachment: depth.map(|(view, clears)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: if clears { wgpu::LoadOp::Clear(0.0) } else { wgpu::LoadOp::Load },
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            timestamp_writes: self.timer.as_mut().and_then(|timer| timer.stamp(name)),
            ..Default::default()
        });
        pass.forget_lifetime()
    }

    /// With `group`, that stands in for each one's material.
    fn draw_meshes(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[MeshDraw], group: Option<&wgpu::BindGroup>) {
        for draw in draws {
            pass.set_pipeline(self.pipelines.get(&draw.pipeline));
            pass.set_bind_group(1, group.unwrap_or_else(|| self.materials.bind_group(&draw.material)), &[]);
            self.geometry.draw(pass, &draw.vertices, draw.instances.clone(), draw.pipeline.variant.interface);
        }
    }
}

fn color_attachment(view: &wgpu::TextureView, load: wgpu::LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn layer_of(array: &wgpu::TextureView, layer: u32) -> wgpu::TextureView {
    array.texture().create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2),
        base_array_layer: layer,
        array_layer_count: Some(1),
        ..Default::default()
    })
}

fn depth_state(compare: wgpu::CompareFunction, writes: bool) -> Option<wgpu::DepthStencilState> {
    Some(wgpu::DepthStencilState {
        format: super::fixtures::DEPTH_FORMAT,
        depth_write_enabled: Some(writes),
        depth_compare: Some(compare),
        stencil: wgpu::StencilState::default(),
        bias: wgpu::DepthBiasState::default(),
    })
}
