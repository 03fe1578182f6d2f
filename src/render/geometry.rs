//! Vertex and instance buffers.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use bytemuck::cast_slice;
use foldhash::{HashMap, HashSet};
use glam::Vec2;
use wgpu::BufferUsages;

use super::gpu::{Gpu, TextureShape};
use super::layout::{Instances, MOST_UV_SETS, OPTIONAL};
use super::shader::Interface;
use crate::animate::Deformed;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::scene::{Geometry, Scene, Shared};
use crate::stage::{Batch, Run};

/// Positions, and then each optional stream. One that is absent is empty.
type Streams<'a> = [&'a [u8]; 6];

/// A geometry, or as much of it as one buffer holds: its indices and then its streams, end to end.
struct Chunk {
    buffer: wgpu::Buffer,
    starts: [u64; 8],
}

/// The vertices that a draw reads.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Vertices {
    Stored(Shared<Geometry>),
    /// Just the streams that a pose changes are uploaded, and every pass then reads those.
    Deformed(Shared<Geometry>, Shared<Deformed>),
    Cut(Shared<Geometry>),
}

impl Vertices {
    pub fn of(Run { batch: Batch { item, .. }, cut, .. }: &Run<'_>) -> Self {
        match (cut, &item.deformed) {
            (Some(cut), _) => Self::Cut(cut.clone()),
            (None, Some(deformed)) => Self::Deformed(item.geometry.clone(), deformed.clone()),
            (None, None) => Self::Stored(item.geometry.clone()),
        }
    }

    /// What holds the streams that it lacks.
    fn base(&self) -> Self {
        if let Self::Deformed(geometry, _) = self { Self::Stored(geometry.clone()) } else { self.clone() }
    }
}

/// The buffers of whatever has been drawn of one asset.
#[derive(Default)]
pub struct GeometryBuffers {
    uploaded: HashMap<Vertices, Vec<Chunk>>,
    /// Those that were made for the last frame, and go unless the next draws them too.
    fleeting: Vec<Vertices>,
    instances: Option<wgpu::Buffer>,
    pub pose_rows: Option<wgpu::TextureView>,
}

impl GeometryBuffers {
    /// Uploads whatever of `drawn` is not there yet, and a frame's instances.
    pub fn prepare(&mut self, gpu: &Gpu, drawn: &HashSet<Vertices>, mut instances: Instances) -> Result<()> {
        self.fleeting.iter().filter(|old| !drawn.contains(old)).for_each(|old| _ = self.uploaded.remove(old));
        self.fleeting = drawn.iter().filter(|own| !matches!(own, Vertices::Stored(_))).cloned().collect();
        // A stand-in or a cut that nothing else holds will never be drawn again.
        if drawn.iter().any(|own| !matches!(own, Vertices::Cut(_)) && !self.uploaded.contains_key(&own.base())) {
            self.uploaded.retain(|vertices, _| !matches!(vertices, Vertices::Stored(own) if own.is_last()));
        }
        for vertices in drawn.iter().flat_map(|own| [own.base(), own.clone()]) {
            if let Entry::Vacant(slot) = self.uploaded.entry(vertices) {
                let buffers = match slot.key() {
                    Vertices::Stored(geometry) | Vertices::Cut(geometry) => upload_geometry(gpu, geometry),
                    Vertices::Deformed(geometry, deformed) => upload_deformed(gpu, geometry, deformed),
                };
                slot.insert(buffers);
            }
        }
        let (list, limits): (&[u8], _) = (cast_slice(&instances.list), gpu.device.limits());
        let lines = instances.rows.len().div_ceil(Instances::ROWS_ACROSS);
        if list.len() as u64 > limits.max_buffer_size || lines > limits.max_texture_dimension_2d as usize {
            let message = "there are more instances or joints in view than this adapter can hold";
            return Err(Diagnostic::error(Code::TooLarge, message, "place fewer, or hide some with --hide"));
        }
        self.instances = (!list.is_empty()).then(|| gpu.filled_buffer("instances", list, BufferUsages::VERTEX));
        instances.rows.resize(lines * Instances::ROWS_ACROSS, Default::default());
        let shape =
            TextureShape::new([3 * Instances::ROWS_ACROSS as u32, lines as u32], wgpu::TextureFormat::Rgba32Float);
        self.pose_rows = (lines > 0).then(|| gpu.filled_texture("poses", shape, cast_slice(&instances.rows)));
        Ok(())
    }

    /// Frees whatever is not one of `scene`'s own geometries.
    pub fn keep_only(&mut self, scene: &Scene) {
        let used: HashSet<_> = scene.parts().map(|part| &part.geometry).collect();
        self.uploaded.retain(|vertices, _| matches!(vertices, Vertices::Stored(own) if used.contains(own)));
    }

    pub fn bytes(&self) -> u64 {
        self.uploaded.values().flatten().map(|own| own.buffer.size()).sum()
    }

    /// Draws some of the frame's instances, with the pipeline that is set.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        vertices: &Vertices,
        instances: std::ops::Range<u32>,
        interface: Interface,
    ) {
        pass.set_vertex_buffer(0, self.instances.as_ref().map(|buffer| buffer.slice(..)));
        for (base, own) in self.uploaded[&vertices.base()].iter().zip(&self.uploaded[vertices]) {
            let stream = |index: usize| {
                let Chunk { buffer, starts } = if own.starts[index] < own.starts[index + 1] { own } else { base };
                buffer.slice(starts[index]..starts[index + 1])
            };
            pass.set_index_buffer(stream(0), wgpu::IndexFormat::Uint32);
            let optional = (2..).zip(OPTIONAL).filter(|(_, flag)| interface.contains(*flag)).map(|(index, _)| index);
            for (slot, index) in (1..).zip([1].into_iter().chain(optional)) {
                pass.set_vertex_buffer(slot, stream(index));
            }
            pass.draw_indexed(0..(base.starts[1] / 4) as u32, 0, instances.clone());
        }
    }
}

fn upload_deformed(gpu: &Gpu, geometry: &Geometry, deformed: &Deformed) -> Vec<Chunk> {
    let (indices, Deformed { positions, normals, tangents, .. }) = (deformed.rewound(geometry), deformed);
    let streams = [cast_slice(positions), cast_slice(normals), cast_slice(tangents), &[], &[], &[]];
    upload(gpu, geometry, &indices.unwrap_or_default(), streams)
}

fn upload_geometry(gpu: &Gpu, geometry: &Geometry) -> Vec<Chunk> {
    let Geometry { indices, positions, normals, tangents, colors, uv_sets, influence_sets, .. } = geometry;
    let uvs: Vec<Vec2> =
        (0..positions.len()).flat_map(|i| uv_sets.iter().take(MOST_UV_SETS).map(move |set| set[i])).collect();
    let influences = influence_sets.first().map_or(&[][..], |set| cast_slice(set));
    let streams = [
        cast_slice(positions),
        cast_slice(normals),
        cast_slice(tangents),
        cast_slice(colors),
        cast_slice(&uvs),
        influences,
    ];
    upload(gpu, geometry, indices, streams)
}

/// A geometry too large for one buffer is split, at places that depend on it alone, so that a pose's chunks match its own.
fn upload(gpu: &Gpu, geometry: &Geometry, indices: &[u32], streams: Streams<'_>) -> Vec<Chunk> {
    /// With every stream but the UVs.
    const VERTEX_BYTES: u64 = 80;
    let (most, vertex_count) = (gpu.device.limits().max_buffer_size, geometry.positions.len());
    let vertex_bytes = VERTEX_BYTES + 8 * geometry.uv_sets.len() as u64;
    if vertex_count as u64 * vertex_bytes + 4 * geometry.indices.len() as u64 <= most {
        return vec![chunk(gpu, indices, streams.map(Cow::from))];
    }
    // A multiple of six ends on a whole triangle or line.
    let step = (most / (vertex_bytes + 4) / 6 * 6) as usize;
    let split = |(number, listed): (usize, &[u32])| {
        let mut used = listed.to_vec();
        used.sort_unstable();
        used.dedup();
        let own = indices.iter().skip(number * step).take(step);
        let renumbered = Vec::from_iter(own.map(|index| used.partition_point(|other| other < index) as u32));
        let gather = |stream: &[u8]| {
            let size = stream.len() / vertex_count;
            Cow::from(Vec::from_iter(
                used.iter().flat_map(|&vertex| &stream[vertex as usize * size..][..size]).copied(),
            ))
        };
        chunk(gpu, &renumbered, streams.map(gather))
    };
    geometry.indices.chunks(step).enumerate().map(split).collect()
}

fn chunk(gpu: &Gpu, indices: &[u32], streams: [Cow<'_, [u8]>; 6]) -> Chunk {
    let parts = || [cast_slice(indices)].into_iter().chain(streams.iter().map(|stream| &stream[..]));
    let starts: [u64; 8] = std::array::from_fn(|index| parts().take(index).map(|part| part.len() as u64).sum());
    let buffer = gpu.buffer("geometry", starts[7], BufferUsages::VERTEX | BufferUsages::INDEX);
    for (part, start) in parts().zip(starts).filter(|(part, _)| !part.is_empty()) {
        gpu.queue.write_buffer(&buffer, start, part);
    }
    Chunk { buffer, starts }
}
