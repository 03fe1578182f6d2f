//! A staged frame into pixels. The window, `render` and `test` all draw through [`Renderer::draw`].

mod fixtures;
mod geometry;
mod gpu;
mod materials;
mod pass;
mod pipelines;
mod plan;
mod readback;
mod shader;
mod targets;
mod textures;
mod timing;
mod uniforms;

use image::{Rgba32FImage, RgbaImage};
use wgpu::BindingResource::{Sampler, TextureView};

pub use self::fixtures::FGD_TABLE;
use self::fixtures::Fixtures;
use self::geometry::GeometryBuffers;
pub use self::gpu::Gpu;
use self::gpu::{OpeningGpu, TextureShape};
use self::materials::Materials;
use self::pass::{Recorder, forward, resolve, shadow};
use self::pipelines::Pipelines;
use self::plan::{PanelPlan, Tile};
pub use self::shader::link_shader;
use self::targets::Targets;
use self::textures::Textures;
use self::timing::Timer;
use self::uniforms::FrameUniforms;
use crate::diagnostic::{Diagnostics, Result};
use crate::environment::Environment;
use crate::scene::Shared;
use crate::stage::{Asset, Frame, Stage};

/// What a picture's pixels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Tone-mapped, encoded colours with straight alpha.
    Display,
    /// Premultiplied linear light, before exposure and tone mapping.
    Linear,
}

impl Output {
    fn format(self) -> wgpu::TextureFormat {
        match self {
            Self::Display => wgpu::TextureFormat::Rgba8Unorm,
            Self::Linear => wgpu::TextureFormat::Rgba32Float,
        }
    }
}

/// Draws frames. It keeps every pipeline that it has built, and the uploads of the latest asset.
pub struct Renderer {
    pipelines: Pipelines,
    asset: Option<Shared<Asset>>,
    materials: Materials,
    textures: Textures,
    resident: Option<Resident>,
    gpu: OpeningGpu,
}

/// What the latest frame had on the device, apart from its materials.
struct Resident {
    fixtures: Fixtures,
    geometry: GeometryBuffers,
    atlas: (Shared<Environment>, Option<wgpu::TextureView>),
    targets: Targets,
}

impl Renderer {
    /// Starts to open the device and returns at once. A failure is reported by the first call that needs it.
    pub fn start() -> Self {
        Self::new(OpeningGpu::start())
    }

    /// Draws on a device that is already open.
    pub fn on(gpu: Gpu) -> Self {
        Self::new(gpu.into())
    }

    fn new(gpu: OpeningGpu) -> Self {
        let (pipelines, materials, textures) = Default::default();
        Self { pipelines, asset: None, materials, textures, resident: None, gpu }
    }

    pub fn gpu(&self) -> Result<&Gpu> {
        self.gpu.wait()
    }

    /// The frame as it would be displayed.
    pub fn render(&mut self, frame: &Frame<'_>) -> Result<RgbaImage> {
        let picture = self.draw(frame, Output::Display)?;
        readback::read_picture(self.gpu()?, picture.texture())
    }

    /// The frame's linear light.
    pub fn render_linear(&mut self, frame: &Frame<'_>) -> Result<Rgba32FImage> {
        let picture = self.draw(frame, Output::Linear)?;
        readback::read_picture(self.gpu()?, picture.texture())
    }

    /// Submits a frame, and returns the texture that will hold it until the next.
    pub fn draw(&mut self, frame: &Frame<'_>, output: Output) -> Result<wgpu::TextureView> {
        self.draw_with(frame, output, None)
    }

    /// Draws a frame and gives each pass's milliseconds, or nothing on an adapter with no timestamps.
    pub fn time_passes(&mut self, frame: &Frame<'_>) -> Result<Vec<(&'static str, f64)>> {
        let Some(mut timer) = Timer::new(self.gpu()?) else { return Ok(Vec::new()) };
        self.draw_with(frame, Output::Display, Some(&mut timer))?;
        timer.finish(self.gpu()?)
    }

    /// Everything that is wrong with a stage that has been drawn: its own faults, and images that would not decode.
    pub fn diagnostics(&self, stage: &Stage) -> Diagnostics {
        let mut diagnostics = stage.diagnostics.clone();
        if self.asset.as_ref() == Some(&stage.asset) {
            diagnostics.extend(self.textures.faults());
        }
        diagnostics
    }

    fn draw_with(
        &mut self,
        frame: &Frame<'_>,
        output: Output,
        mut timer: Option<&mut Timer>,
    ) -> Result<wgpu::TextureView> {
        let (plans, resident) = self.prepare(frame, output)?;
        let (gpu, Resident { fixtures, geometry, atlas, targets }) =
            (self.gpu.wait()?, &*self.resident.insert(resident));
        for plan in &plans {
            let profile = plan.panel.profile;
            let lights = uniforms::lights(frame, profile);
            let lights = gpu.filled_buffer("lights", bytemuck::cast_slice(&lights), wgpu::BufferUsages::STORAGE);
            for (index, tile) in Tile::all(frame).enumerate() {
                let uniforms = FrameUniforms::new(frame, profile, tile);
                let uniforms = gpu.filled_buffer("frame", bytemuck::bytes_of(&uniforms), wgpu::BufferUsages::UNIFORM);
                let frame_group = |shadow_map: Option<&wgpu::TextureView>, behind: Option<&wgpu::TextureView>| {
                    let resources = [
                        uniforms.as_entire_binding(),
                        lights.as_entire_binding(),
                        TextureView(&fixtures.fgd_table),
                        TextureView(atlas.1.as_ref().unwrap_or(&fixtures.blank)),
                        Sampler(&fixtures.bilinear),
                        TextureView(shadow_map.unwrap_or(&fixtures.blank_depth)),
                        Sampler(&fixtures.shadow_sampler),
                        TextureView(behind.unwrap_or(&fixtures.blank)),
                    ];
                    gpu.bind(&fixtures.frame_layout, resources)
                };
                let encoder = gpu.device.create_command_encoder(&Default::default());
                let (pipelines, materials) = (&self.pipelines, &self.materials);
                let mut recorder = Recorder { encoder, timer: timer.as_deref_mut(), pipelines, materials, geometry };

                if let (Some(map), 0) = (&targets.shadow, index) {
                    shadow::record(&mut recorder, plan, &frame_group(None, None), map);
                }
                forward::record(
                    &mut recorder,
                    plan,
                    &frame_group(targets.shadow.as_ref(), targets.behind.as_ref()),
                    targets,
                );
                resolve::record(&mut recorder, (gpu, fixtures), frame, plan, tile, targets);
                gpu.queue.submit([recorder.encoder.finish()]);
            }
        }
        gpu.check().map(|()| targets.picture.clone())
    }

    /// Plans the frame and puts on the device whatever it needs that is not there yet.
    fn prepare(&mut self, frame: &Frame<'_>, output: Output) -> Result<(Vec<PanelPlan>, Resident)> {
        let stage = frame.stage;
        if self.asset.replace(stage.asset.clone()).as_ref() != Some(&stage.asset) {
            self.materials = Materials::default();
            self.textures.keep_only(&stage.asset.scene);
        }
        self.materials.keep_only(&stage.posed);
        let plans: Vec<_> =
            frame.panels.iter().map(|&panel| PanelPlan::new(frame, panel, output, &mut self.materials)).collect();
        let (uploaded, resident) = rayon::join(
            || self.textures.prepare(&self.gpu, self.materials.unbound_maps().map(|map| &map.recipe)),
            || {
                let gpu = self.gpu.wait()?;
                let resident = Resident::new(
                    gpu,
                    frame,
                    output,
                    plans.iter().any(|plan| !plan.captures().is_empty()),
                    self.resident.take(),
                )?;
                let resolves: Vec<_> = frame
                    .panels
                    .iter()
                    .map(|panel| resolve::pipeline(frame, panel.profile, &resident.targets))
                    .collect();
                self.pipelines.prepare(
                    gpu,
                    &resident.fixtures,
                    plans.iter().flat_map(PanelPlan::pipelines).chain(&resolves),
                );
                Ok(resident)
            },
        );
        let resident = uploaded.and(resident)?;
        self.materials.bind(self.gpu.wait()?, &resident.fixtures, &self.textures);
        Ok((plans, resident))
    }
}

impl Resident {
    fn new(gpu: &Gpu, frame: &Frame<'_>, output: Output, has_glass: bool, before: Option<Self>) -> Result<Self> {
        let Stage { posed, environment, asset, .. } = frame.stage;
        let (fixtures, geometry, atlas, targets) = match before {
            Some(Self { fixtures, geometry, atlas, targets }) => (fixtures, Some(geometry), Some(atlas), Some(targets)),
            None => (Fixtures::new(gpu), None, None, None),
        };
        let geometry = match geometry {
            Some(geometry) if geometry.posed == *posed => geometry,
            other => GeometryBuffers::new(gpu, posed, other).map_err(|error| error.in_file(&asset.input))?,
        };
        let atlas = atlas.filter(|(uploaded, _)| uploaded == environment).unwrap_or_else(|| {
            let view = environment.atlas.as_ref().map(|atlas| {
                let shape = TextureShape::new(atlas.size, wgpu::TextureFormat::Rgba16Float);
                gpu.filled_texture("environment", shape, bytemuck::cast_slice(&atlas.texels))
            });
            (environment.clone(), view)
        });
        Ok(Self { fixtures, geometry, atlas, targets: Targets::new(gpu, frame, output, has_glass, targets)? })
    }
}
