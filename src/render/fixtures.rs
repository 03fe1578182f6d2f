//! The bind group layouts, samplers and small textures that every frame uses.

use wgpu::{BindingType, SamplerBindingType, ShaderStages, TextureSampleType};

use super::gpu::{Gpu, TextureShape};
use crate::profile::Slot;

/// HDRP's 64 × 64 table of BRDF integrals as `Rgb10a2Unorm` texels. `assets/generator` computes it.
pub const FGD_TABLE: &[u8] = include_bytes!("../../assets/fgd.bin");

pub const SCENE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Fixtures {
    /// `shaders/common/frame.wesl`.
    pub frame_layout: wgpu::BindGroupLayout,
    /// `shaders/common/material.wesl`.
    pub material_layout: wgpu::BindGroupLayout,
    /// `shaders/common/beyond.wesl`.
    pub pool_layout: wgpu::BindGroupLayout,
    resolve_layouts: [wgpu::BindGroupLayout; 2],
    pub fgd_table: wgpu::TextureView,
    /// Fill the bindings that a variant never reads.
    pub blank: wgpu::TextureView,
    pub blank_pages: wgpu::TextureView,
    pub bilinear: wgpu::Sampler,
    pub nearest: wgpu::Sampler,
    /// On a device whose pipelines have `TESTS_DEPTH_LATE`.
    pub sink: Option<wgpu::Buffer>,
}

impl Fixtures {
    pub fn new(gpu: &Gpu) -> Self {
        const POSE_ROWS: u32 = 9;
        const OUTLINE_WIDTH: [u32; 2] = [11, 12];
        // Both stages read the uniforms, which are always first. The fragment stage alone reads the rest, but for `others`.
        let layout = |label, types: &[BindingType], others: &[(u32, ShaderStages)]| {
            let entry = |(binding, &ty)| {
                let usual = if binding == 0 { ShaderStages::VERTEX_FRAGMENT } else { ShaderStages::FRAGMENT };
                let visibility = others.iter().find(|own| own.0 == binding).map_or(usual, |own| own.1);
                wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type, multisampled| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let (uniform, storage) =
            (buffer(wgpu::BufferBindingType::Uniform), buffer(wgpu::BufferBindingType::Storage { read_only: true }));
        let (color, filter) = (
            texture(TextureSampleType::Float { filterable: true }, false),
            BindingType::Sampler(SamplerBindingType::Filtering),
        );
        let pages = BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let nearest = BindingType::Sampler(SamplerBindingType::NonFiltering);
        let scene = |multisampled| texture(TextureSampleType::Float { filterable: false }, multisampled);
        let samples = if gpu.reads_samples() { scene(true) } else { pages };

        // With a material's, these are all 16 textures that OpenGL allows.
        let mut of_frame = vec![uniform, storage, color, color, filter, pages, nearest, color, storage, scene(false)];
        let sink = gpu.is_llvmpipe().then(|| gpu.buffer("sink", 4, wgpu::BufferUsages::STORAGE));
        of_frame.extend(sink.as_ref().map(|_| buffer(wgpu::BufferBindingType::Storage { read_only: false })));

        let bilinear = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let pixel = |format| TextureShape::new([1, 1], format);
        Self {
            frame_layout: layout("frame", &of_frame, &[(POSE_ROWS, ShaderStages::VERTEX)]),
            pool_layout: layout("pool", &[uniform, color, scene(false), color], &[]),
            material_layout: layout(
                "material",
                &[&[uniform][..], [[color, filter]; Slot::BINDINGS].as_flattened()].concat(),
                &OUTLINE_WIDTH.map(|binding| (binding, ShaderStages::VERTEX_FRAGMENT)),
            ),
            resolve_layouts: [scene(false), samples].map(|scene| layout("resolve", &[uniform, scene], &[])),
            fgd_table: gpu.filled_texture(
                "fgd",
                TextureShape::new([64, 64], wgpu::TextureFormat::Rgb10a2Unorm),
                FGD_TABLE,
            ),
            blank: gpu.filled_texture("blank", pixel(wgpu::TextureFormat::Rgba8Unorm), &[255; 4]),
            blank_pages: gpu.texture("blank pages", TextureShape::pages(1, 1), wgpu::TextureUsages::RENDER_ATTACHMENT),
            sink,
            nearest: gpu.device.create_sampler(&wgpu::SamplerDescriptor::default()),
            bilinear: gpu.device.create_sampler(&bilinear),
        }
    }

    /// `shaders/pass/resolve.wesl`.
    pub fn resolve_layout(&self, multisampled: bool) -> &wgpu::BindGroupLayout {
        &self.resolve_layouts[usize::from(multisampled)]
    }
}
