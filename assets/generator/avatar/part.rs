//! One closed, sculpted piece of the avatar, and its conversion to triangles.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use meshopt::SimplifyOptions;
use rayon::prelude::*;

use super::field::{Field, gradient};
use super::mesh::{Mesh, Vertex};
use super::palette::Color;
use super::weights::Weights;

/// Where fields are searched: every part lies within this distance of the origin along each axis.
const REACH_M: f32 = 1.4;

#[derive(Clone, Copy)]
pub struct Part {
    pub field: Field,
    pub paint: fn(Vec3) -> Color,
    pub weights: fn(Vec3) -> Weights,
    /// The spacing of the samples, which must resolve the thinnest feature.
    pub cell_m: f32,
    pub triangles: usize,
    /// The field is the left one of a pair.
    pub is_paired: bool,
}

impl Part {
    /// The surface at full density, by surface nets: a vertex in each cell that it crosses, a quad across each edge.
    pub fn surface(&self) -> Mesh {
        let side = ((2.0 * REACH_M / self.cell_m) as u32).next_power_of_two().cast_signed();
        let mut cells = Vec::new();
        self.find_cells(IVec3::splat(-side / 2), side, &mut cells);
        let is_inside = |corner: IVec3| (self.field)(corner.as_vec3() * self.cell_m) < 0.0;
        let quads_at = |&cell: &IVec3| {
            let starts_inside = is_inside(cell);
            (0..3).filter(move |&axis| is_inside(cell + IVec3::AXES[axis]) != starts_inside).map(move |axis| {
                let [u, v] = (if starts_inside { [1, 2] } else { [2, 1] }).map(|turn| IVec3::AXES[(axis + turn) % 3]);
                [cell, cell - u, cell - u - v, cell - v]
            })
        };
        let quads: Vec<_> = cells.par_iter().flat_map_iter(quads_at).collect();

        let mut indices = BTreeMap::new();
        let mut crossed = Vec::new();
        let mut index_of = |cell: IVec3| {
            *indices.entry(cell.to_array()).or_insert_with(|| {
                crossed.push(cell);
                crossed.len() as u32 - 1
            })
        };
        let quads = quads.into_iter().map(|quad| quad.map(&mut index_of));
        let triangles = quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
        Mesh { vertices: crossed.par_iter().map(|&cell| self.vertex_in(cell)).collect(), triangles }
    }

    /// Descends an octree to the cells near the surface. The margin allows for fields that overstate distances.
    fn find_cells(&self, corner: IVec3, side: i32, cells: &mut Vec<IVec3>) {
        let center = (corner.as_vec3() + side as f32 / 2.0) * self.cell_m;
        if (self.field)(center).abs() > 1.6 * side as f32 * self.cell_m {
            return;
        }
        if side == 1 {
            return cells.push(corner);
        }
        for octant in 0..8 {
            self.find_cells(corner + IVec3::new(octant & 1, octant >> 1 & 1, octant >> 2) * side / 2, side / 2, cells);
        }
    }

    fn vertex_in(&self, cell: IVec3) -> Vertex {
        let mut position = (cell.as_vec3() + 0.5) * self.cell_m;
        for _ in 0..3 {
            let slope = gradient(self.field, position);
            let step = slope * (self.field)(position) / slope.length_squared().max(0.05);
            position -= step.clamp_length_max(self.cell_m);
        }
        let normal = gradient(self.field, position).normalize();
        Vertex { position, normal, weights: (self.weights)(position), ..Vertex::default() }
    }

    /// Brings a surface down to the part's budget, keeping triangles where it curves and where joints will bend it.
    pub fn simplify(&self, surface: &Mesh) -> Mesh {
        const IMPORTANCE: [f32; 6] = [0.5, 0.5, 0.5, 4.0, 4.0, 4.0];
        let positions: Vec<_> = surface.vertices.iter().map(|vertex| vertex.position.to_array()).collect();
        let attributes: Vec<_> = surface.vertices.iter().map(|v| [v.normal, v.weights.mean_joint()]).collect();
        let indices = meshopt::simplify_with_attributes_and_locks_decoder(
            surface.triangles.as_flattened(),
            &positions,
            bytemuck::cast_slice(&attributes),
            &IMPORTANCE,
            size_of_val(&IMPORTANCE),
            &vec![false; positions.len()],
            3 * self.triangles,
            1.0,
            SimplifyOptions::RegularizeLight,
            None,
        );
        surface.subset(indices.as_chunks().0.iter().copied())
    }
}
