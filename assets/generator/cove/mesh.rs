//! A static triangle mesh, and ways to move, paint and join one.

use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::palette::Paint;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Within a swatch until the mesh is painted, and within the texture afterwards.
    pub uv: Vec2,
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u16; 3]>,
}

impl Mesh {
    /// A smooth sheet of quads, whose columns run to the right and whose rows run upwards as seen from its front.
    pub fn sheet(columns: usize, rows: usize, point: impl Fn(usize, usize) -> Vec3) -> Self {
        let cells = |columns: usize, rows: usize| (0..rows).flat_map(move |y| (0..columns).map(move |x| (x, y)));
        let vertex = |(x, y)| {
            let uv = Vec2::new(x as f32 / columns as f32, y as f32 / rows as f32);
            Vertex { position: point(x, y), normal: Vec3::Y, uv }
        };
        let quad = |(x, y)| {
            let [a, b, c, d] = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(|(x, y)| y * (columns + 1) + x);
            [[a, b, c], [a, c, d]].map(|triangle| triangle.map(short))
        };
        let vertices = cells(columns + 1, rows + 1).map(vertex).collect();
        Self { vertices, triangles: cells(columns, rows).flat_map(quad).collect() }.smoothed()
    }

    /// Gives vertices in one place one normal, which closes seams, and drops the triangles that collapse at tips.
    fn smoothed(mut self) -> Self {
        let place = |vertex: &Vertex| (vertex.position * 2000.0 + 0.37).floor().as_ivec3();
        let mut sums = HashMap::<_, Vec3>::new();
        self.triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| &self.vertices[usize::from(index)]);
            let normal = (b.position - a.position).cross(c.position - a.position);
            for corner in [a, b, c] {
                *sums.entry(place(corner)).or_default() += normal;
            }
            normal.length() > 1e-7
        });
        self.edit(|vertex| vertex.normal = sums[&place(vertex)].normalize_or(Vec3::Y))
    }

    pub fn edit(mut self, change: impl FnMut(&mut Vertex)) -> Self {
        self.vertices.iter_mut().for_each(change);
        self
    }

    pub fn add(&mut self, other: Self) {
        let first = self.vertices.len();
        let shifted = |triangle: &[u16; 3]| triangle.map(|index| short(first + usize::from(index)));
        self.triangles.extend(other.triangles.iter().map(shifted));
        self.vertices.extend(other.vertices);
    }

    pub fn with(mut self, other: Self) -> Self {
        self.add(other);
        self
    }

    pub fn moved(self, by: Affine3A) -> Self {
        let for_normals = by.matrix3.inverse().transpose();
        self.edit(|vertex| {
            vertex.position = by.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize();
        })
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.shifted(Vec3::new(x, y, z))
    }

    pub fn shifted(self, by: Vec3) -> Self {
        self.moved(Affine3A::from_translation(by))
    }

    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(Affine3A::from_scale(Vec3::new(x, y, z)))
    }

    pub fn turned(self, axis: Vec3, degrees: f32) -> Self {
        self.moved(Affine3A::from_quat(Quat::from_axis_angle(axis, degrees.to_radians())))
    }

    /// Copies, evenly spaced around the Y axis.
    pub fn around(self, count: usize) -> Self {
        (0..count).map(|copy| self.clone().turned(Vec3::Y, 360.0 * copy as f32 / count as f32)).collect()
    }

    pub fn reversed(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
        self.edit(|vertex| vertex.normal = -vertex.normal)
    }

    /// With a second, reversed sheet, because Built-in never draws back faces.
    pub fn backed(self) -> Self {
        self.clone().reversed().with(self)
    }

    /// Colours it from one tone of a paint to another along its rows; 0 is the darkest and 1 the lightest.
    pub fn painted(self, paint: Paint, from: f32, to: f32) -> Self {
        self.shaded(paint, |vertex| from + (to - from) * vertex.uv.y)
    }

    pub fn shaded(self, paint: Paint, tone: impl Fn(&Vertex) -> f32) -> Self {
        self.edit(|vertex| vertex.uv = paint.uv(vertex.uv.with_y(tone(vertex))))
    }
}

impl FromIterator<Self> for Mesh {
    fn from_iter<I: IntoIterator<Item = Self>>(meshes: I) -> Self {
        meshes.into_iter().fold(Self::default(), Self::with)
    }
}

pub fn short(index: usize) -> u16 {
    index.try_into().expect("a mesh has fewer than 65,536 vertices")
}
