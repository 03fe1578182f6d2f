//! Render pipelines, built when a frame first needs them.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::fixtures::Fixtures;
use super::gpu::Gpu;
use super::layout::VertexLayout;
use super::shader::{Interface, Program, Switches, Variant};
use super::specialize::Template;

/// Everything that tells one pipeline from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub variant: Variant,
    pub switches: Switches,
    /// `None` for a program that makes its own vertices.
    pub vertices: Option<VertexLayout>,
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub color: Option<wgpu::ColorTargetState>,
    pub has_fragment_stage: bool,
    pub samples: u32,
}

impl PipelineKey {
    /// For a program that draws one triangle over its whole target. It has no targets yet.
    pub fn full_screen(variant: Variant) -> Self {
        Self {
            variant,
            switches: Switches::empty(),
            vertices: None,
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            color: None,
            has_fragment_stage: true,
            samples: 1,
        }
    }
}

#[derive(Default)]
pub struct Pipelines {
    /// Those of the pipelines that are about to be built.
    templates: HashMap<Variant, Template>,
    built: HashMap<PipelineKey, wgpu::RenderPipeline>,
    /// Those built before the last sweep that nothing has needed since.
    idle: HashSet<PipelineKey>,
}

impl Pipelines {
    /// Does as much of [`Self::prepare`] as needs no device.
    pub fn link<'a>(&mut self, keys: impl Iterator<Item = &'a PipelineKey>) {
        let variants: HashSet<_> = keys
            .filter(|key| !self.built.contains_key(key))
            .map(|key| key.variant)
            .filter(|own| !self.templates.contains_key(own))
            .collect();
        self.templates.par_extend(Vec::from_iter(variants).into_par_iter().map(|own| (own, Template::new(own))));
    }

    /// Builds those of `keys` that are new, on all cores, and says whether there were any.
    pub fn prepare<'a>(&mut self, gpu: &Gpu, fixtures: &Fixtures, keys: impl Iterator<Item = &'a PipelineKey>) -> bool {
        let keys = keys.inspect(|key| _ = self.idle.remove(key));
        let missing = Vec::from_iter(keys.filter(|key| !self.built.contains_key(key)));
        self.link(missing.iter().copied());
        let templates = std::mem::take(&mut self.templates);
        let build = |key: &PipelineKey| (key.clone(), build(gpu, fixtures, key, &templates[&key.variant]));
        self.built.par_extend(missing.par_iter().copied().map(build));
        !missing.is_empty()
    }

    /// Frees those that nothing has needed since the last sweep. A software driver holds megabytes for each.
    pub fn sweep(&mut self) {
        self.built.retain(|key, _| !self.idle.contains(key));
        self.idle = self.built.keys().cloned().collect();
    }

    pub fn count(&self) -> usize {
        self.built.len()
    }

    pub fn get(&self, key: &PipelineKey) -> &wgpu::RenderPipeline {
        &self.built[key]
    }
}

fn build(gpu: &Gpu, fixtures: &Fixtures, key: &PipelineKey, template: &Template) -> wgpu::RenderPipeline {
    let Variant { program, interface, .. } = key.variant;
    let bind_group_layouts = &match program {
        Program::Shadow | Program::Forward | Program::Toon => {
            vec![Some(&fixtures.frame_layout), Some(&fixtures.material_layout)]
        }
        Program::Water => vec![Some(&fixtures.frame_layout), Some(&fixtures.pool_layout)],
        Program::Sky | Program::Ground | Program::Restore | Program::Halve => vec![Some(&fixtures.frame_layout)],
        Program::Peel => Vec::new(),
        Program::Resolve => vec![Some(fixtures.resolve_layout(interface.contains(Interface::MULTISAMPLED)))],
    };
    let layout =
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
    let streams = key.vertices.map(|layout| layout.streams(interface)).unwrap_or_default();
    let buffers: Vec<_> = streams.iter().map(|stream| Some(stream.layout())).collect();
    let mut switches = key.switches;
    switches.set(Switches::TESTS_DEPTH_LATE, key.samples > 1 && fixtures.sink.is_some());
    let source = wgpu::ShaderSource::Naga(Cow::Owned(template.specialized(switches)));
    let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..Default::default() };
    // SAFETY: the shaders are our own, and every loop in them counts to a bound.
    let module = unsafe {
        gpu.device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: None, source }, checks)
    };
    let targets = [key.color.clone()];
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(&format!("{program:?}")),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        primitive: key.primitive,
        depth_stencil: key.depth.clone(),
        multisample: wgpu::MultisampleState {
            count: key.samples,
            mask: !0,
            alpha_to_coverage_enabled: interface.contains(Interface::SOFT_CUTOUT),
        },
        fragment: key.has_fragment_stage.then_some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("fragment"),
            compilation_options: Default::default(),
            targets: &targets[..usize::from(key.color.is_some())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
