//! Vertex and instance buffers, laid out for `shaders/common/mesh.wesl`.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use bytemuck::cast_slice;
use glam::{Vec2, Vec3};
use wgpu::VertexFormat::{Float32x2, Float32x3, Float32x4};

use super::gpu::Gpu;
use super::shader::Interface;
use crate::animate::Deformed;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::scene::{Geometry, Shared};
use crate::stage::{Batch, Placement, Posed};

/// As many as the widest vertex stride has room for.
const MOST_UV_SETS: usize = 255;

/// Where each map finds its UVs. A geometry's sets are interleaved in one stream, since vertex buffers are few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexLayout {
    set_count: u8,
    sets: [u8; 5],
}

pub struct Stream {
    stride: u64,
    step_mode: wgpu::VertexStepMode,
    attributes: Vec<wgpu::VertexAttribute>,
}

impl Stream {
    pub fn layout(&self) -> wgpu::VertexBufferLayout<'_> {
        wgpu::VertexBufferLayout { array_stride: self.stride, step_mode: self.step_mode, attributes: &self.attributes }
    }
}

/// The optional streams, in the order of their buffer slots.
const OPTIONAL: [Interface; 4] = [Interface::NORMALS, Interface::TANGENTS, Interface::COLORS, Interface::UVS];

impl VertexLayout {
    /// A map whose set the geometry lacks uses the first.
    pub fn new(geometry: &Geometry, sets: [usize; 5]) -> Self {
        let set_count = geometry.uv_sets.len().min(MOST_UV_SETS);
        Self { set_count: set_count as u8, sets: sets.map(|set| if set < set_count { set as u8 } else { 0 }) }
    }

    pub fn streams(self, interface: Interface) -> Vec<Stream> {
        let attribute = |shader_location, format, offset| wgpu::VertexAttribute { format, offset, shader_location };
        let per_vertex = |stride, attributes| Stream { stride, step_mode: wgpu::VertexStepMode::Vertex, attributes };
        let single =
            |location, format: wgpu::VertexFormat| per_vertex(format.size(), vec![attribute(location, format, 0)]);

        let columns = (0..4)
            .map(|column| attribute(column, if column < 3 { Float32x3 } else { Float32x4 }, 12 * u64::from(column)))
            .collect();
        let instances = Stream { stride: 52, step_mode: wgpu::VertexStepMode::Instance, attributes: columns };
        let uv_count = if interface.contains(Interface::SEPARATE_UVS) { 5 } else { 1 };
        let uvs = (8..)
            .zip(self.sets)
            .take(uv_count)
            .map(|(location, set)| attribute(location, Float32x2, 8 * u64::from(set)));
        let optional = [
            single(5, Float32x3),
            single(6, Float32x4),
            single(7, Float32x4),
            per_vertex(8 * u64::from(self.set_count), uvs.collect()),
        ];
        let present =
            optional.into_iter().zip(OPTIONAL).filter(|(_, flag)| interface.contains(*flag)).map(|(stream, _)| stream);
        [instances, single(4, Float32x3)].into_iter().chain(present).collect()
    }
}

/// One geometry: its indices, its positions and then each optional stream, end to end.
struct Uploaded {
    buffer: wgpu::Buffer,
    starts: [u64; 7],
}

/// The buffers of one posed scene.
pub struct GeometryBuffers {
    pub posed: Shared<Posed>,
    uploaded: HashMap<Shared<Geometry>, Uploaded>,
    /// Just the streams that a pose changes, which every pass then reads.
    deformed: HashMap<(Shared<Geometry>, Shared<Deformed>), Uploaded>,
    instances: wgpu::Buffer,
    /// The index in `instances` of each batch's first placement.
    first_instances: Vec<u32>,
}

impl GeometryBuffers {
    /// Uploads a scene, taking over whatever it shares with the one before.
    pub fn new(gpu: &Gpu, posed: &Shared<Posed>, before: Option<Self>) -> Result<Self> {
        let (mut kept, mut kept_deformed) = before.map(|before| (before.uploaded, before.deformed)).unwrap_or_default();
        let (mut uploaded, mut deformed) = (HashMap::new(), HashMap::new());
        let (mut matrices, mut first_instances) = (Vec::new(), Vec::new());
        for batch in &posed.batches {
            if let Entry::Vacant(slot) = uploaded.entry(batch.geometry.clone()) {
                slot.insert(kept.remove(&batch.geometry).map_or_else(|| upload_geometry(gpu, &batch.geometry), Ok)?);
            }
            if let Some(Entry::Vacant(slot)) = deformed_key(batch).map(|key| deformed.entry(key)) {
                let (geometry, own) = slot.key();
                let buffers =
                    kept_deformed.remove(slot.key()).map_or_else(|| upload_deformed(gpu, geometry, own), Ok)?;
                slot.insert(buffers);
            }
            first_instances.push(matrices.len() as u32);
            matrices.extend(batch.placements.iter().map(|Placement { world_from_mesh, .. }| {
                let axes = [0, 1, 2].map(|axis| world_from_mesh.matrix3.col(axis).length());
                let thickness_m = (batch.bounds.size() * Vec3::from(axes)).min_element();
                let columns = world_from_mesh.to_cols_array();
                std::array::from_fn::<f32, 13, _>(|index| columns.get(index).copied().unwrap_or(thickness_m))
            }));
        }
        let instances = gpu.filled_buffer("instances", cast_slice(&matrices), wgpu::BufferUsages::VERTEX);
        Ok(Self { posed: posed.clone(), uploaded, deformed, instances, first_instances })
    }

    /// Draws some of a batch's placements with the pipeline that is set.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        batch: usize,
        placements: std::ops::Range<u32>,
        interface: Interface,
    ) {
        let own @ Batch { geometry, .. } = &self.posed.batches[batch];
        let (stored, deformed) = (&self.uploaded[geometry], deformed_key(own).map(|key| &self.deformed[&key]));
        let stream = |index: usize| {
            let Uploaded { buffer, starts } =
                deformed.filter(|own| own.starts[index] < own.starts[index + 1]).unwrap_or(stored);
            buffer.slice(starts[index]..starts[index + 1])
        };
        pass.set_index_buffer(stream(0), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        let optional = (2..).zip(OPTIONAL).filter(|(_, flag)| interface.contains(*flag)).map(|(index, _)| index);
        (1..)
            .zip([1].into_iter().chain(optional))
            .for_each(|(slot, index)| pass.set_vertex_buffer(slot, stream(index)));
        let first = self.first_instances[batch];
        pass.draw_indexed(0..geometry.indices.len() as u32, 0, first + placements.start..first + placements.end);
    }
}

fn deformed_key(batch: &Batch) -> Option<(Shared<Geometry>, Shared<Deformed>)> {
    batch.deformed.clone().map(|deformed| (batch.geometry.clone(), deformed))
}

fn upload_deformed(gpu: &Gpu, geometry: &Geometry, deformed: &Deformed) -> Result<Uploaded> {
    let (indices, Deformed { positions, normals, tangents, .. }) =
        (deformed.rewound(geometry).unwrap_or_default(), deformed);
    upload(gpu, [cast_slice(&indices), cast_slice(positions), cast_slice(normals), cast_slice(tangents), &[], &[]])
}

fn upload_geometry(gpu: &Gpu, geometry: &Geometry) -> Result<Uploaded> {
    let Geometry { indices, positions, normals, tangents, colors, uv_sets, .. } = geometry;
    let uvs: Vec<Vec2> =
        (0..positions.len()).flat_map(|i| uv_sets.iter().take(MOST_UV_SETS).map(move |set| set[i])).collect();
    let streams = [
        cast_slice(indices),
        cast_slice(positions),
        cast_slice(normals),
        cast_slice(tangents),
        cast_slice(colors),
        cast_slice(&uvs),
    ];
    upload(gpu, streams)
}

fn upload(gpu: &Gpu, streams: [&[u8]; 6]) -> Result<Uploaded> {
    let starts: [u64; 7] = std::array::from_fn(|index| streams[..index].iter().map(|stream| stream.len() as u64).sum());
    let (size, most) = (starts[6], gpu.device.limits().max_buffer_size);
    if size > most {
        let message = format!("a mesh takes {size} bytes, and this adapter's largest buffer has {most}");
        return Err(Diagnostic::error(Code::TooLarge, message, "split or simplify the mesh"));
    }
    let buffer = gpu.buffer("geometry", size, wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX);
    for (stream, start) in streams.into_iter().zip(starts).filter(|(stream, _)| !stream.is_empty()) {
        gpu.queue.write_buffer(&buffer, start, stream);
    }
    Ok(Uploaded { buffer, starts })
}
