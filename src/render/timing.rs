//! Times passes with the device's own clock.

use super::gpu::Gpu;
use crate::diagnostic::Result;

/// Enough for three panels with every cascade and every pool.
const MOST_PASSES: u32 = 256;

pub struct Timer {
    queries: wgpu::QuerySet,
    passes: Vec<&'static str>,
}

impl Timer {
    /// `None` on an adapter with no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some("passes"), ty: wgpu::QueryType::Timestamp, count: 2 * MOST_PASSES };
        let has_clock = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        has_clock.then(|| Self { queries: gpu.device.create_query_set(&descriptor), passes: Vec::new() })
    }

    pub fn stamp(&mut self, pass: &'static str) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        let index = self.passes.len() as u32;
        (index < MOST_PASSES).then(|| {
            self.passes.push(pass);
            wgpu::RenderPassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(2 * index),
                end_of_pass_write_index: Some(2 * index + 1),
            }
        })
    }

    /// The milliseconds of each kind of pass, in the order in which they ran.
    pub fn finish(self, gpu: &Gpu) -> Result<Vec<(&'static str, f64)>> {
        let count = 2 * self.passes.len() as u32;
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let resolved = gpu.buffer("ticks", size, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
        let readable = gpu.buffer("ticks", size, wgpu::BufferUsages::MAP_READ);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        gpu.queue.submit([encoder.finish()]);
        let ticks: Vec<[u64; 2]> = gpu.read_buffer(&readable, bytemuck::pod_collect_to_vec)?;

        let mut totals: Vec<(&'static str, f64)> = Vec::new();
        for (pass, [start, end]) in self.passes.into_iter().zip(ticks) {
            let ms = end.saturating_sub(start) as f64 * f64::from(gpu.queue.get_timestamp_period()) / 1e6;
            match totals.iter_mut().find(|(name, _)| *name == pass) {
                Some((_, total)) => *total += ms,
                None => totals.push((pass, ms)),
            }
        }
        Ok(totals)
    }
}
