//! How vertices and instances are laid out for `shaders/common/mesh.wesl`.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::{Mat4, Vec3, Vec4};
use wgpu::VertexFormat::{Float32x2, Float32x3, Float32x4, Uint16x4, Uint32x3};

use super::shader::Interface;
use crate::animate::ShapeDeltas;
use crate::scene::{Geometry, Influence, Shared};
use crate::stage::{Joints, Run};

/// As many as the widest vertex stride has room for.
pub const MOST_UV_SETS: usize = 255;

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
pub const OPTIONAL: [Interface; 5] =
    [Interface::NORMALS, Interface::TANGENTS, Interface::COLORS, Interface::UVS, Interface::SKINNED];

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
            .chain(interface.contains(Interface::SKINNED).then(|| attribute(13, Uint32x3, 52)))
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
            per_vertex(size_of::<Influence>() as u64, vec![attribute(14, Uint16x4, 0), attribute(15, Float32x4, 8)]),
        ];
        let present =
            optional.into_iter().zip(OPTIONAL).filter(|(_, flag)| interface.contains(*flag)).map(|(stream, _)| stream);
        [instances, single(4, Float32x3)].into_iter().chain(present).collect()
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Instance {
    world_from_mesh: [f32; 12],
    thickness_m: f32,
    first_joint: u32,
    /// Where its list of blend shapes starts and ends among the rows.
    shapes: [u32; 2],
}

/// All that one frame draws, in all its views.
#[derive(Default)]
pub struct Instances {
    pub list: Vec<Instance>,
    /// `pose_rows` in `shaders/common/frame.wesl`.
    pub rows: Vec<[Vec4; 3]>,
    first_joints: HashMap<Joints, u32>,
    first_deltas: HashMap<Shared<ShapeDeltas>, usize>,
}

impl Instances {
    /// In each line of their texture.
    pub const ROWS_ACROSS: usize = 512;

    pub fn add(&mut self, Run { batch, placements, .. }: &Run<'_>) {
        let first_joint = batch.item.joints.as_ref().map_or(0, |joints| {
            *self.first_joints.entry(joints.clone()).or_insert_with(|| {
                let rows = joints.iter().map(|&joint| Mat4::from(joint).transpose());
                self.rows.extend(rows.map(|rows| [rows.x_axis, rows.y_axis, rows.z_axis]));
                (self.rows.len() - joints.len()) as u32
            })
        });
        let entry = |(deltas, weight): &(Shared<ShapeDeltas>, f32)| {
            let start = *self.first_deltas.entry(deltas.clone()).or_insert_with(|| {
                self.rows.extend_from_slice(&deltas.rows);
                self.rows.len() - deltas.rows.len()
            });
            [Vec4::new(*weight, start as f32, deltas.first_vertex as f32, deltas.rows.len() as f32); 3]
        };
        let entries = Vec::from_iter(batch.item.shapes.iter().flat_map(|own| own.iter()).map(entry));
        let shapes = [self.rows.len(), self.rows.len() + entries.len()].map(|row| row as u32);
        self.rows.extend(entries);
        self.list.extend(placements.iter().map(|own| {
            let axes = [0, 1, 2].map(|axis| own.world_from_mesh.matrix3.col(axis).length());
            let thickness_m = (batch.bounds.size() * Vec3::from(axes)).min_element();
            Instance { world_from_mesh: own.world_from_mesh.to_cols_array(), thickness_m, first_joint, shapes }
        }));
    }
}
