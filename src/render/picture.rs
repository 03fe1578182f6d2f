//! The finished picture on the device, and its way back.

use bytemuck::Pod;
use glam::UVec2;
use image::{ImageBuffer, Pixel};

use super::gpu::{Gpu, TextureShape};
use super::targets::Targets;
use crate::diagnostic::Result;
use crate::shot::Size;

pub struct Picture {
    size: UVec2,
    /// Each one's corner and texture. There are several only if the picture is larger than a texture can be.
    pub sheets: Vec<(UVec2, wgpu::TextureView)>,
}

impl Picture {
    pub fn new(gpu: &Gpu, targets: &mut Targets, size: Size, format: wgpu::TextureFormat) -> Self {
        let (size, most) = (UVec2::new(size.width, size.height), gpu.device.limits().max_texture_dimension_2d);
        let starts = |side| (0..side).step_by(most as usize);
        let corners = starts(size.y).flat_map(|y| starts(size.x).map(move |x| UVec2::new(x, y)));
        let sheet = |(index, corner): (usize, UVec2)| {
            let shape = TextureShape::new((size - corner).min(UVec2::splat(most)).into(), format);
            (corner, targets.get(gpu, "picture", index, shape))
        };
        Self { size, sheets: corners.enumerate().map(sheet).collect() }
    }

    /// Its texels must be `P`s.
    pub fn read<P: Pixel<Subpixel: Pod>>(&self, gpu: &Gpu) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
        let mut picture = ImageBuffer::new(self.size.x, self.size.y);
        let (stride, bytes) = (self.size.x as usize * size_of::<P>(), bytemuck::cast_slice_mut::<_, u8>(&mut picture));
        for (corner, sheet) in &self.sheets {
            let start = corner.y as usize * stride + corner.x as usize * size_of::<P>();
            read_sheet(gpu, sheet.texture(), size_of::<P>(), bytes[start..].chunks_mut(stride))?;
        }
        Ok(picture)
    }
}

/// Copies each row of a texture to the start of one of `rows`.
fn read_sheet<'a>(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    texel_bytes: usize,
    mut rows: impl Iterator<Item = &'a mut [u8]>,
) -> Result<()> {
    const BAND_BYTES: u64 = 1 << 20;
    let row_bytes = texture.width() as usize * texel_bytes;
    let padded_bytes = (row_bytes as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let band_rows =
        (BAND_BYTES.min(gpu.device.limits().max_buffer_size) as u32 / padded_bytes).clamp(1, texture.height());
    let buffer = gpu.buffer("readback", (padded_bytes * band_rows).into(), wgpu::BufferUsages::MAP_READ);
    for top in (0..texture.height()).step_by(band_rows as usize) {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_bytes), ..Default::default() };
        let (height, mut encoder) =
            (band_rows.min(texture.height() - top), gpu.device.create_command_encoder(&Default::default()));
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height, ..texture.size() },
        );
        gpu.queue.submit([encoder.finish()]);
        gpu.read_buffer(&buffer, |padded| {
            for (padded, row) in padded.chunks(padded_bytes as usize).take(height as usize).zip(&mut rows) {
                row[..row_bytes].copy_from_slice(&padded[..row_bytes]);
            }
        })?;
    }
    Ok(())
}
