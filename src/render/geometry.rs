//! Vertex and instance buffers, laid out for `shaders/common/mesh.wesl`.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::{Vec2, Vec3};
use wgpu::VertexFormat::{Float32x2, Float32x3, Float32x4};

use super::gpu::Gpu;
use super::shader::Interface;
use crate::animate::Deformed;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::scene::{Geometry, Scene, Shared};
use crate::stage::{Batch, Placement, Run};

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
        let instances = Stream {
            stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: columns,
        };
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

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    world_from_mesh: [f32; 12],
    thickness_m: f32,
}

impl Instance {
    pub fn new(batch: &Batch, Placement { world_from_mesh, .. }: &Placement) -> Self {
        let axes = [0, 1, 2].map(|axis| world_from_mesh.matrix3.col(axis).length());
        let thickness_m = (batch.bounds.size() * Vec3::from(axes)).min_element();
        Self { world_from_mesh: world_from_mesh.to_cols_array(), thickness_m }
    }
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
    uploaded: HashMap<Vertices, Uploaded>,
    /// Those that were made for the last frame, and go unless the next draws them too.
    fleeting: Vec<Vertices>,
    instances: Option<wgpu::Buffer>,
}

impl GeometryBuffers {
    /// Uploads whatever of `drawn` is not there yet, and a frame's instances.
    pub fn prepare(&mut self, gpu: &Gpu, drawn: &HashSet<Vertices>, instances: &[Instance]) -> Result<()> {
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
                slot.insert(buffers?);
            }
        }
        let streams = [cast_slice(instances), &[], &[], &[], &[], &[]];
        self.instances = (!instances.is_empty()).then(|| upload(gpu, streams)).transpose()?.map(|own| own.buffer);
        Ok(())
    }

    /// Frees whatever is not one of `scene`'s own geometries.
    pub fn keep_only(&mut self, scene: &Scene) {
        let used: HashSet<_> = scene.parts().map(|part| &part.geometry).collect();
        self.uploaded.retain(|vertices, _| matches!(vertices, Vertices::Stored(own) if used.contains(own)));
    }

    pub fn bytes(&self) -> u64 {
        self.uploaded.values().map(|own| own.buffer.size()).sum()
    }

    /// Draws some of the frame's instances, with the pipeline that is set.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        vertices: &Vertices,
        instances: std::ops::Range<u32>,
        interface: Interface,
    ) {
        let (base, own) = (&self.uploaded[&vertices.base()], &self.uploaded[vertices]);
        let stream = |index: usize| {
            let Uploaded { buffer, starts } = if own.starts[index] < own.starts[index + 1] { own } else { base };
            buffer.slice(starts[index]..starts[index + 1])
        };
        pass.set_index_buffer(stream(0), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, self.instances.as_ref().map(|buffer| buffer.slice(..)));
        let optional = (2..).zip(OPTIONAL).filter(|(_, flag)| interface.contains(*flag)).map(|(index, _)| index);
        (1..)
            .zip([1].into_iter().chain(optional))
            .for_each(|(slot, index)| pass.set_vertex_buffer(slot, stream(index)));
        pass.draw_indexed(0..(base.starts[1] / 4) as u32, 0, instances);
    }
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
