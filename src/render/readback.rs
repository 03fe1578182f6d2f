//! Copies a picture from the device.

use bytemuck::Pod;
use image::{ImageBuffer, Pixel};

use super::gpu::Gpu;
use crate::diagnostic::Result;

/// Reads a texture whose texels are `P`s.
pub fn read_picture<P: Pixel<Subpixel: Pod>>(
    gpu: &Gpu,
    texture: &wgpu::Texture,
) -> Result<ImageBuffer<P, Vec<P::Subpixel>>> {
    /// Well within every adapter's largest buffer.
    const BAND_BYTES: usize = 64 << 20;
    let mut picture = ImageBuffer::new(texture.width(), texture.height());
    let row_bytes = texture.width() as usize * size_of::<P>();
    let padded_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let band_rows = (BAND_BYTES / padded_bytes).min(texture.height() as usize);
    let buffer = gpu.buffer("readback", (padded_bytes * band_rows) as u64, wgpu::BufferUsages::MAP_READ);

    let bands = bytemuck::cast_slice_mut::<_, u8>(&mut picture).chunks_mut(row_bytes * band_rows);
    for (band, top) in bands.zip((0..).step_by(band_rows)) {
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_bytes as u32), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height: (band.len() / row_bytes) as u32, ..texture.size() },
        );
        gpu.queue.submit([encoder.finish()]);
        gpu.read_buffer(&buffer, |padded| {
            let rows = band.chunks_mut(row_bytes).zip(padded.chunks(padded_bytes));
            rows.for_each(|(row, padded)| row.copy_from_slice(&padded[..row_bytes]));
        })?;
    }
    Ok(picture)
}
