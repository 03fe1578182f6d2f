//! The graphics device.

use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::diagnostic::{Code, Diagnostic, Result};

/// Long enough for the largest picture on a software rasteriser; past it the driver is taken to have hung.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error that the device reported. Those after it only follow from it.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter that `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` allow.
    pub fn open() -> Result<Self> {
        Self::open_limited(|limits| limits)
    }

    /// As [`Self::open`], with the adapter's limits lowered, to see what a lesser one would draw.
    pub fn open_limited(lower: impl FnOnce(wgpu::Limits) -> wgpu::Limits) -> Result<Self> {
        // Starting OpenGL takes time, so it is tried only when nothing else draws.
        let backends =
            wgpu::Backends::from_env().map_or(vec![wgpu::Backends::PRIMARY, wgpu::Backends::GL], |only| vec![only]);
        let (instance, adapter) = backends.into_iter().find_map(find_adapter).ok_or_else(no_adapter)?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("palletview"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: lower(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| Diagnostic {
            message: format!("cannot open {}: {error}", adapter.get_info().name),
            ..no_adapter()
        })?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| drop(on_loss.set(format!("the device was lost: {message}"))));
        Ok(Self { instance, adapter, device, queue, fault })
    }

    /// The adapter, its backend and its driver.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{}, {:?}, {}", info.name, info.backend, info.driver_info)
    }

    /// Whether a shader can read a texture's samples one by one. wgpu's OpenGL backend makes such a texture wrongly,
    /// and says nothing.
    pub(super) fn reads_samples(&self) -> bool {
        self.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// Whether depth keeps a float's precision near 0. OpenGL maps it to −1 on the way.
    pub(super) fn has_fine_depth(&self) -> bool {
        self.adapter.get_info().backend != wgpu::Backend::Gl
    }

    /// Whether it is Mesa's software rasteriser, through either backend.
    pub(super) fn is_llvmpipe(&self) -> bool {
        self.adapter.get_info().name.contains("llvmpipe")
    }

    /// Fails if the device has reported an error.
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    /// Waits for all submitted work.
    pub fn finish(&self) -> Result<()> {
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(LONGEST_WAIT) };
        self.device.poll(wait).map_err(|error| self.failure(error))?;
        self.check()
    }

    /// Waits for a `MAP_READ` buffer and shows its bytes to `read`.
    pub fn read_buffer<T>(&self, buffer: &wgpu::Buffer, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        self.check()?;
        // A failure to map shows up below.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.finish()?;
        let value = read(&buffer.get_mapped_range(..).map_err(|error| self.failure(error))?);
        buffer.unmap();
        Ok(value)
    }

    pub(super) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer holding `contents`, whose length is a multiple of four.
    pub(super) fn filled_buffer(&self, label: &str, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(label, contents.len() as u64, usage);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    pub(super) fn texture(&self, label: &str, shape: TextureShape, usage: wgpu::TextureUsages) -> wgpu::TextureView {
        let TextureShape { size: [width, height], format, levels, samples, layers } = shape;
        // OpenGL takes one layer for no array, and six for a cube. A layer that is not in the view is never touched.
        let stored = layers.map_or(1, |count| count + u32::from(count == 1 || count.is_multiple_of(6)));
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: stored },
            mip_level_count: levels,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: if samples == 1 || self.reads_samples() {
                usage | wgpu::TextureUsages::TEXTURE_BINDING
            } else {
                usage
            },
            view_formats: &[],
        });
        let dimension = layers.map(|_| wgpu::TextureViewDimension::D2Array);
        texture.create_view(&wgpu::TextureViewDescriptor { dimension, array_layer_count: layers, ..Default::default() })
    }

    /// A texture of one level holding `texels`.
    pub(super) fn filled_texture(&self, label: &str, shape: TextureShape, texels: &[u8]) -> wgpu::TextureView {
        let view = self.texture(label, shape, wgpu::TextureUsages::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(texels.len() as u32 / shape.size[1]),
            ..Default::default()
        };
        self.queue.write_texture(view.texture().as_image_copy(), texels, layout, view.texture().size());
        view
    }

    /// A large level goes in bands, each waited for, so that one piece of staging memory serves them all.
    pub(super) fn write_level(&self, texture: &wgpu::Texture, mip_level: u32, texels: &[u8]) -> Result<()> {
        const BAND_BYTES: usize = 1 << 20;
        let size = texture.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
        let row_bytes = texels.len() / size.height as usize;
        let (rows, layout) = (
            BAND_BYTES.div_ceil(row_bytes),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes as u32), ..Default::default() },
        );
        for (band, y) in texels.chunks(rows * row_bytes).zip((0..).step_by(rows)) {
            let place = wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d { x: 0, y, z: 0 },
                ..texture.as_image_copy()
            };
            self.queue.write_texture(
                place,
                band,
                layout,
                wgpu::Extent3d { height: (band.len() / row_bytes) as u32, ..size },
            );
            if 4 * band.len() >= BAND_BYTES {
                self.queue.submit([]);
                self.finish()?;
            }
        }
        Ok(())
    }

    /// Binds `resources` in order from binding 0.
    pub(super) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Diagnostic {
        let cause = cause.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        let remedy =
            "try a smaller --size or smaller textures, or another adapter with WGPU_BACKEND or WGPU_ADAPTER_NAME";
        Diagnostic::error(Code::Graphics, format!("{} failed: {cause}", self.name()), remedy)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TextureShape {
    pub size: [u32; 2],
    pub format: wgpu::TextureFormat,
    pub levels: u32,
    pub samples: u32,
    /// How many, if it is an array.
    pub layers: Option<u32>,
}

impl TextureShape {
    pub fn new(size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        Self { size, format, levels: 1, samples: 1, layers: None }
    }

    /// An array of shadow maps.
    pub fn pages(side: u32, count: u32) -> Self {
        Self { layers: Some(count), ..Self::new([side; 2], super::fixtures::DEPTH_FORMAT) }
    }
}

pub(super) fn bytes_of(view: &wgpu::TextureView) -> u64 {
    let texture = view.texture();
    let of_level = |level| {
        texture.format().theoretical_memory_footprint(texture.size().mip_level_size(level, texture.dimension()))
    };
    (0..texture.mip_level_count()).map(of_level).sum::<u64>() * u64::from(texture.sample_count())
}

fn find_adapter(backends: wgpu::Backends) -> Option<(wgpu::Instance, wgpu::Adapter)> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let adapters = pollster::block_on(instance.enumerate_adapters(backends)).into_iter();
    let adapter =
        adapters.filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted)).min_by_key(|adapter| {
            match adapter.get_info().device_type {
                wgpu::DeviceType::DiscreteGpu => 0,
                wgpu::DeviceType::IntegratedGpu => 1,
                wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
                wgpu::DeviceType::Cpu => 3,
            }
        })?;
    Some((instance, adapter))
}

fn no_adapter() -> Diagnostic {
    let narrowed = |name| std::env::var(name).ok().map(|value| format!(" with {name}={value}"));
    let narrowed: String = ["WGPU_BACKEND", "WGPU_ADAPTER_NAME"].into_iter().filter_map(narrowed).collect();
    let remedy = "install a graphics driver; with no GPU, Mesa's software one will do \
                  (Debian and Ubuntu: apt-get install mesa-vulkan-drivers libvulkan1)";
    Diagnostic::error(Code::NoAdapter, format!("no graphics adapter was found{narrowed}"), remedy)
}

/// A device that opens on a thread of its own while the caller reads files.
pub(super) struct OpeningGpu {
    opened: Arc<OnceLock<Result<Gpu>>>,
    thread: Option<JoinHandle<()>>,
}

impl OpeningGpu {
    pub fn start() -> Self {
        let opened = Arc::new(OnceLock::new());
        let slot = opened.clone();
        // With no thread to be had, `wait` opens the device itself.
        let thread = std::thread::Builder::new().spawn(move || _ = slot.get_or_init(Gpu::open)).ok();
        Self { opened, thread }
    }

    pub fn wait(&self) -> Result<&Gpu> {
        self.opened.get_or_init(Gpu::open).as_ref().map_err(Clone::clone)
    }
}

impl From<Gpu> for OpeningGpu {
    fn from(gpu: Gpu) -> Self {
        Self { opened: Arc::new(OnceLock::from(Ok(gpu))), thread: None }
    }
}

impl Drop for OpeningGpu {
    /// A process that exits while a driver is still loading can crash.
    fn drop(&mut self) {
        self.thread.take().map(JoinHandle::join);
    }
}
