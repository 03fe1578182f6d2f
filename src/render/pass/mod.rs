//! One file a pass: which pipeline it needs, and how it is recorded.

pub mod backdrop;
pub mod forward;
pub mod resolve;
pub mod shadow;

use super::geometry::GeometryBuffers;
use super::materials::Materials;
use super::pipelines::Pipelines;
use super::plan::MeshDraw;
use super::timing::Timer;

/// What a pass records with.
pub struct Recorder<'a> {
    pub encoder: wgpu::CommandEncoder,
    pub timer: Option<&'a mut Timer>,
    pub pipelines: &'a Pipelines,
    pub materials: &'a Materials,
    pub geometry: &'a GeometryBuffers,
}

impl Recorder<'_> {
    fn begin(
        &mut self,
        name: &'static str,
        color: Option<wgpu::RenderPassColorAttachment<'_>>,
        depth: Option<(&wgpu::TextureView, wgpu::Operations<f32>)>,
    ) -> wgpu::RenderPass<'static> {
        let color = color.map(Some);
        let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            color_attachments: color.as_slice(),
            depth_stencil_attachment: depth.map(|(view, ops)| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(ops),
                stencil_ops: None,
            }),
            timestamp_writes: self.timer.as_mut().and_then(|timer| timer.stamp(name)),
            ..Default::default()
        });
        pass.forget_lifetime()
    }

    fn draw_meshes(&self, pass: &mut wgpu::RenderPass<'_>, draws: &[MeshDraw]) {
        for draw in draws {
            pass.set_pipeline(self.pipelines.get(&draw.pipeline));
            pass.set_bind_group(1, self.materials.bind_group(&draw.material), &[]);
            self.geometry.draw(pass, draw.batch, draw.placements.clone(), draw.pipeline.variant.interface);
        }
    }
}

fn color_attachment(view: &wgpu::TextureView, load: wgpu::LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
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
