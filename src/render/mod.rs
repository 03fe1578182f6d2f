//! A staged frame into pixels. The window, `render` and `test` all draw through one [`Renderer`].

mod fixtures;
mod geometry;
mod gpu;
mod inputs;
mod layout;
mod materials;
mod pass;
mod picture;
mod pipelines;
mod plan;
mod refraction;
mod shader;
mod specialize;
mod tables;
mod targets;
mod textures;
mod timing;
mod uniforms;
mod view;

use image::{Rgba32FImage, RgbaImage};

pub use self::fixtures::FGD_TABLE;
use self::fixtures::Fixtures;
use self::geometry::GeometryBuffers;
pub use self::gpu::Gpu;
use self::gpu::{OpeningGpu, TextureShape};
use self::materials::Materials;
use self::pass::shadow::ShadowCache;
use self::pass::{Recorder, forward, resolve, shadow, water};
use self::picture::Picture;
use self::pipelines::Pipelines;
use self::plan::{Needs, PanelPlan, Planner};
pub use self::shader::link_shader;
use self::targets::Targets;
use self::textures::Textures;
use self::timing::Timer;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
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

/// Draws frames. It keeps the pipelines that it has built, and the uploads of the latest asset.
pub struct Renderer {
    pipelines: Pipelines,
    asset: Option<Shared<Asset>>,
    materials: Materials,
    textures: Textures,
    geometry: GeometryBuffers,
    targets: Targets,
    shadows: ShadowCache,
    resident: Option<Resident>,
    /// The last frame built pipelines, which leaves much freed memory behind.
    has_scraps: bool,
    gpu: OpeningGpu,
}

/// What a renderer holds on its device, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub textures: u64,
    pub geometry: u64,
    /// Pictures and shadow maps.
    pub targets: u64,
    /// Their number, since only the driver knows their size.
    pub pipelines: usize,
}

/// What needs the device in order to be made at all.
struct Resident {
    fixtures: Fixtures,
    atlas: Option<(Shared<Environment>, Option<wgpu::TextureView>)>,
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
        let (pipelines, materials, textures, geometry, targets, shadows) = Default::default();
        Self {
            pipelines,
            asset: None,
            materials,
            textures,
            geometry,
            targets,
            shadows,
            resident: None,
            has_scraps: false,
            gpu,
        }
    }

    pub fn gpu(&self) -> Result<&Gpu> {
        self.gpu.wait()
    }

    /// The frame as it would be displayed.
    pub fn render(&mut self, frame: &Frame<'_>) -> Result<RgbaImage> {
        self.finished(frame, Output::Display)?.read(self.gpu()?)
    }

    /// The frame's linear light.
    pub fn render_linear(&mut self, frame: &Frame<'_>) -> Result<Rgba32FImage> {
        self.finished(frame, Output::Linear)?.read(self.gpu()?)
    }

    /// Submits a frame, and returns the texture that will hold it until the next.
    pub fn draw(&mut self, frame: &Frame<'_>, output: Output) -> Result<wgpu::TextureView> {
        let [(_, texture)] = &self.draw_with(frame, output, None)?.sheets[..] else {
            let message = format!("{} is larger than one texture of this adapter", frame.shot.size);
            return Err(Diagnostic::error(Code::TooLarge, message, "ask for a smaller size, or render it to an image"));
        };
        Ok(texture.clone())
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

    /// Frees all that it holds of assets and pictures, and the pipelines not used since the last release.
    pub fn release(&mut self) -> Result<()> {
        if self.asset.is_some() {
            self.pipelines.sweep();
        }
        (self.asset, self.materials, self.textures, self.geometry, self.targets, self.shadows) = Default::default();
        self.resident.iter_mut().for_each(|resident| resident.atlas = None);
        self.gpu()?.finish()
    }

    pub fn memory(&self) -> Memory {
        Memory {
            textures: self.textures.bytes(),
            geometry: self.geometry.bytes(),
            targets: self.targets.bytes(),
            pipelines: self.pipelines.count(),
        }
    }

    fn finished(&mut self, frame: &Frame<'_>, output: Output) -> Result<Picture> {
        let picture = self.draw_with(frame, output, None)?;
        self.gpu()?.finish()?;
        self.return_scraps();
        Ok(picture)
    }

    /// glibc keeps what is freed until it is asked for it.
    fn return_scraps(&self) {
        if self.has_scraps {
            #[cfg(all(target_os = "linux", target_env = "gnu"))]
            // SAFETY: it touches only memory that is free.
            unsafe {
                libc::malloc_trim(0);
            }
        }
    }

    fn draw_with(&mut self, frame: &Frame<'_>, output: Output, mut timer: Option<&mut Timer>) -> Result<Picture> {
        // If this frame fails, what its plans say of the shadow maps will not be true.
        let mut shadows = std::mem::take(&mut self.shadows);
        let (mut plans, resident) = self.prepare(frame, output, &mut shadows)?;
        let (gpu, Resident { fixtures, atlas }) = (self.gpu.wait()?, &*self.resident.insert(resident));
        if !gpu.has_fine_depth() {
            plans.iter_mut().flat_map(|plan| &mut plan.tiles).for_each(|tile| tile.main.view.tighten_depth(frame));
        }
        let Self { pipelines, materials, geometry, targets, .. } = self;
        targets.start_frame();
        let picture = Picture::new(gpu, targets, frame.shot.size, output.format());
        let (side, pages) = shadows.shape;
        let [shadow_pages, copy] = [(0, pages > 0), (1, shadows.has_copy)].map(|(index, is_used)| {
            is_used.then(|| targets.get(gpu, "shadow", index, TextureShape::pages(side, pages)))
        });
        let mut is_blank = true;
        for plan in &plans {
            let tables = [bytemuck::cast_slice(&plan.tables.lights), bytemuck::cast_slice(&plan.tables.words)];
            let mut recorder = Recorder {
                encoder: gpu.device.create_command_encoder(&Default::default()),
                timer: timer.as_deref_mut(),
                atlas: atlas.as_ref().and_then(|(_, view)| view.as_ref()),
                shadow_pages: shadow_pages.clone(),
                tables: tables.map(|table| gpu.filled_buffer("table", table, wgpu::BufferUsages::STORAGE)),
                targets,
                gpu,
                frame,
                plan,
                fixtures,
                pipelines,
                materials,
                geometry,
            };
            shadow::record(&mut recorder, copy.as_ref());
            for tile in &plan.tiles {
                let pools = tile.pools.iter().enumerate();
                let pools: Vec<_> =
                    pools.map(|(index, pool)| (&pool.surface[..], water::record(&mut recorder, index, pool))).collect();
                let canvas = recorder.targets.canvas(gpu, 0, &tile.main, frame.shot.aa.samples(), true);
                forward::record(&mut recorder, "forward", &tile.main, &pools, &canvas);
                resolve::record(
                    &mut recorder,
                    tile.tile,
                    canvas.light(),
                    output,
                    (&picture, std::mem::take(&mut is_blank)),
                );
                recorder.submit();
            }
        }
        gpu.check()?;
        self.shadows = shadows;
        Ok(picture)
    }

    /// Plans the frame and puts on the device whatever it needs that is not there yet.
    fn prepare<'a>(
        &mut self,
        frame: &Frame<'a>,
        output: Output,
        shadows: &mut ShadowCache,
    ) -> Result<(Vec<PanelPlan<'a>>, Resident)> {
        let stage = frame.stage;
        if self.asset.replace(stage.asset.clone()).as_ref() != Some(&stage.asset) {
            (self.materials, *shadows) = Default::default();
            self.geometry.keep_only(&stage.asset.scene);
            self.textures.keep_only(&stage.asset.scene);
        }
        self.materials.keep_only(&stage.posed);
        let mut needs = Needs::default();
        let plan = |&panel: &crate::stage::Panel| {
            let (profile, lighting) = (panel.profile, plan::lighting(frame, panel.profile));
            Planner { frame, profile, output, lighting, materials: &mut self.materials, needs: &mut needs }
                .panel(panel, shadows)
        };
        let plans: Vec<_> = frame.panels.iter().map(plan).collect();
        let (uploaded, resident) = rayon::join(
            || self.textures.prepare(&self.gpu, self.materials.unbound_maps().map(|map| &map.recipe)),
            || {
                self.pipelines.link(needs.pipelines.iter());
                let gpu = self.gpu.wait()?;
                let resident = Resident::new(gpu, frame, self.resident.take());
                self.geometry.prepare(gpu, &needs.vertices, std::mem::take(&mut needs.instances))?;
                needs.pipelines.extend(resolve::pipelines(gpu, frame, output));
                self.has_scraps = self.pipelines.prepare(gpu, &resident.fixtures, needs.pipelines.iter());
                Ok::<_, Diagnostic>(resident)
            },
        );
        let name_input =
            |error: Diagnostic| if error.code == Code::TooLarge { error.in_file(&stage.asset.input) } else { error };
        let resident = uploaded.and(resident).map_err(name_input)?;
        self.return_scraps();
        self.materials.bind(self.gpu.wait()?, &resident.fixtures, &self.textures);
        Ok((plans, resident))
    }
}

impl Resident {
    fn new(gpu: &Gpu, frame: &Frame<'_>, before: Option<Self>) -> Self {
        let Self { fixtures, atlas } = before.unwrap_or_else(|| Self { fixtures: Fixtures::new(gpu), atlas: None });
        let environment = &frame.stage.environment;
        let atlas = atlas.filter(|(uploaded, _)| uploaded == environment).unwrap_or_else(|| {
            let view = environment.atlas.as_ref().map(|atlas| {
                let format =
                    if atlas.is_grey { wgpu::TextureFormat::R16Float } else { wgpu::TextureFormat::Rgba16Float };
                let shape = TextureShape::new(atlas.size, format);
                gpu.filled_texture("environment", shape, bytemuck::cast_slice(&atlas.texels))
            });
            (environment.clone(), view)
        });
        Self { fixtures, atlas: Some(atlas) }
    }
}
