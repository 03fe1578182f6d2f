//! A skinned triangle mesh with blend shapes.

use glam::{Vec2, Vec3};

use super::weights::Weights;

#[derive(Clone, Default)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub weights: Weights,
    /// How each blend shape moves the position and the normal. It is empty outside the face.
    pub shapes: Vec<[Vec3; 2]>,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// A sheet whose rows run left to right and are stacked upwards, as seen from its front.
    pub fn sheet(rows: Vec<Vec<Vertex>>) -> Self {
        let quads_per_row = rows[0].len() - 1;
        Self::grid(rows, quads_per_row)
    }

    /// Closed rings that run anticlockwise, the outermost first.
    pub fn rings(rings: Vec<Vec<Vertex>>) -> Self {
        let quads_per_row = rings[0].len();
        Self::grid(rings, quads_per_row)
    }

    fn grid(rows: Vec<Vec<Vertex>>, quads_per_row: usize) -> Self {
        let width = rows[0].len();
        let quad = |row: usize, column: usize| {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(up, right)| ((row + up) * width + (column + right) % width) as u32);
            [[a, b, c], [a, c, d]]
        };
        let quads = (0..rows.len() - 1).flat_map(|row| (0..quads_per_row).map(move |column| (row, column)));
        Self { triangles: quads.flat_map(|(row, column)| quad(row, column)).collect(), vertices: rows.concat() }
    }

    pub fn merged(meshes: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for mesh in meshes {
            let first = all.vertices.len() as u32;
            all.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
            all.vertices.extend(mesh.vertices);
        }
        all
    }

    /// Some of the triangles, with only the vertices that they use.
    pub fn subset(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let mut vertices = Vec::new();
        let mut new_indices = std::collections::HashMap::new();
        let mut keep = |index: u32| {
            *new_indices.entry(index).or_insert_with(|| {
                vertices.push(self.vertices[index as usize].clone());
                vertices.len() as u32 - 1
            })
        };
        let triangles = triangles.into_iter().map(|triangle| triangle.map(&mut keep)).collect();
        Self { vertices, triangles }
    }

    /// The same on the other side of the body, with the same UVs.
    pub fn mirrored(&self) -> Self {
        let flip = |v: Vec3| v.with_x(-v.x);
        let vertices = self.vertices.iter().map(|vertex| Vertex {
            position: flip(vertex.position),
            normal: flip(vertex.normal),
            uv: vertex.uv,
            weights: vertex.weights.mirrored(),
            shapes: vertex.shapes.iter().map(|deltas| deltas.map(flip)).collect(),
        });
        Self { vertices: vertices.collect(), triangles: self.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect() }
    }

    pub fn paired(self) -> Self {
        Self::merged([self.mirrored(), self])
    }

    pub fn has_shapes(&self) -> bool {
        self.vertices.iter().any(|vertex| !vertex.shapes.is_empty())
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|index| &self.vertices[index as usize])
    }
}
