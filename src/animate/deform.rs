//! Morphs and skins a geometry, once for every pass that draws it.

use std::sync::OnceLock;

use glam::{Affine3A, Mat3A, Vec3, Vec4};

use super::shape_normals::Smoothing;
use crate::scene::{Bounds, Geometry, Shared, Topology};

/// The lists of a geometry that a pose changes. One that is empty is as the geometry has it.
#[derive(Debug, Default)]
pub struct Deformed {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
    /// For each vertex, whether the skin turns it inside out. Empty if none is.
    mirrored: Vec<bool>,
}

impl Deformed {
    /// A geometry's indices with the triangles that the skin turned inside out wound back, if there are any.
    pub fn rewound(&self, geometry: &Geometry) -> Option<Vec<u32>> {
        (!self.mirrored.is_empty() && geometry.topology == Topology::Triangles).then(|| {
            let is_mirrored = |triangle: &[u32; 3]| triangle.iter().all(|&vertex| self.mirrored[vertex as usize]);
            let triangles = geometry.indices.as_chunks().0.iter();
            triangles.flat_map(|own @ &[a, b, c]| if is_mirrored(own) { [a, c, b] } else { [a, b, c] }).collect()
        })
    }
}

/// What one blend shape adds to the position, normal and tangent of each of a run of vertices, as a device reads it.
#[derive(Debug)]
pub struct ShapeDeltas {
    pub first_vertex: usize,
    pub rows: Vec<[Vec4; 3]>,
}

/// A device goes through every shape for every vertex, and is sent their rows for every frame.
const MOST_DEVICE_SHAPES: usize = 8;
const MOST_DEVICE_ROWS: usize = 16_384;

pub struct Deformer {
    source: Shared<Geometry>,
    smoothing: OnceLock<Smoothing>,
    /// For each shape that has no normals of its own, once it has been used.
    normal_deltas: Vec<OnceLock<Vec<(u32, Vec3)>>>,
    reach: OnceLock<Reach>,
    /// `None` for one that has too many rows.
    shapes: Vec<OnceLock<Option<Shared<ShapeDeltas>>>>,
}

/// Enough to bound a geometry in any pose without visiting its vertices.
struct Reach {
    /// Each joint that moves a vertex, and the box around those that it moves.
    joints: Vec<(usize, Bounds)>,
    /// The farthest that each shape moves a vertex.
    shapes: Vec<f32>,
}

impl Reach {
    fn of(geometry: &Geometry) -> Self {
        let mut boxes = vec![Bounds::EMPTY; geometry.joints_needed().max(1)];
        for (vertex, &position) in geometry.positions.iter().enumerate() {
            let stray = geometry.weights(vertex).next().is_none().then_some(0);
            for joint in geometry.weights(vertex).map(|(joint, _)| joint).chain(stray) {
                boxes[joint] = boxes[joint].union(Bounds::around([position]));
            }
        }
        let shapes = geometry.morph_targets.iter().map(|target| target.deltas.iter().map(|own| own.position.length()));
        Self {
            joints: boxes.into_iter().enumerate().filter(|(_, bounds)| !bounds.is_empty()).collect(),
            shapes: shapes.map(|lengths| lengths.fold(0.0, f32::max)).collect(),
        }
    }
}

impl Deformer {
    pub fn new(source: Shared<Geometry>) -> Self {
        let (smoothing, reach) = Default::default();
        let count = source.morph_targets.len();
        let (normal_deltas, shapes) = (vec![OnceLock::new(); count], vec![OnceLock::new(); count]);
        Self { normal_deltas, shapes, smoothing, reach, source }
    }

    /// The shapes that move anything at these weights, by their index.
    fn active(&self, weights: &[f32]) -> impl Iterator<Item = (usize, f32)> {
        let targets = self.source.morph_targets.iter().zip(weights).enumerate();
        targets
            .filter(|(_, (target, weight))| **weight != 0.0 && !target.deltas.is_empty())
            .map(|(at, own)| (at, *own.1))
    }

    /// Those shapes and their weights, unless they are too much for a device to apply.
    pub fn shapes(&self, weights: &[f32]) -> Option<Vec<(Shared<ShapeDeltas>, f32)>> {
        // A mesh that is split over buffers has its vertices numbered anew.
        let may_be_split = self.source.indices.len().max(self.source.positions.len()) >= 1 << 20;
        (self.active(weights).count() <= if may_be_split { 0 } else { MOST_DEVICE_SHAPES }).then_some(())?;
        let mut room = MOST_DEVICE_ROWS;
        let fit = |(shape, weight): (usize, f32)| {
            let deltas = self.shapes[shape].get_or_init(|| self.deltas_of(shape).map(Shared::new)).clone()?;
            room = room.checked_sub(deltas.rows.len())?;
            Some((deltas, weight))
        };
        self.active(weights).map(fit).collect()
    }

    fn deltas_of(&self, shape: usize) -> Option<ShapeDeltas> {
        let count = self.source.positions.len();
        let (positions, normals) = (vec![Vec3::ZERO; count], vec![Vec3::ZERO; count]);
        let mut own = Deformed { positions, normals, tangents: vec![Vec4::ZERO; count], mirrored: Vec::new() };
        self.add_shape(&mut own, shape, 1.0);
        let row = |at: usize| [own.positions[at].extend(0.0), own.normals[at].extend(0.0), own.tangents[at]];
        let is_moved = |at: &usize| row(*at) != [Vec4::ZERO; 3];
        let moved = (0..count).find(is_moved).unwrap_or(0)..(0..count).rfind(is_moved).map_or(0, |last| last + 1);
        (moved.len() <= MOST_DEVICE_ROWS)
            .then(|| ShapeDeltas { first_vertex: moved.start, rows: moved.map(row).collect() })
    }

    /// A box that holds the skinned vertices, loosely, and whether the skin mirrors them. `None` if it mirrors only some,
    /// or is not finite.
    pub fn loose_bounds(&self, weights: &[f32], joints: &[Affine3A]) -> Option<(Bounds, bool)> {
        let reach = self.reach.get_or_init(|| Reach::of(&self.source));
        let margin = reach.shapes.iter().zip(weights).map(|(length, weight)| length * weight.abs()).sum();
        let mirrors = |joint: usize| joints[joint].matrix3.determinant() < 0.0;
        let is_mirrored = mirrors(reach.joints.first()?.0);
        let bounds = reach.joints.iter().try_fold(Bounds::EMPTY, |all, &(joint, own)| {
            let moved = own.grown(margin).transformed(&joints[joint]);
            (mirrors(joint) == is_mirrored && moved.size().is_finite()).then(|| all.union(moved))
        });
        Some((bounds?, is_mirrored))
    }

    /// Applies blend shapes and then the skin, if either moves anything. With `joints` the result is in world space.
    pub fn deform(&self, weights: &[f32], joints: Option<&[Affine3A]>) -> Option<Deformed> {
        let (source, mut active) = (&*self.source, self.active(weights).peekable());
        if active.peek().is_none() && joints.is_none() {
            return None;
        }
        let (positions, normals, tangents) =
            (source.positions.clone(), source.normals.clone(), source.tangents.clone());
        let mut deformed = Deformed { positions, normals, tangents, mirrored: Vec::new() };
        active.for_each(|(shape, weight)| self.add_shape(&mut deformed, shape, weight));
        joints.into_iter().for_each(|joints| skin(&mut deformed, source, joints));
        Some(deformed)
    }

    fn add_shape(&self, Deformed { positions, normals, tangents, .. }: &mut Deformed, shape: usize, weight: f32) {
        let (source, target) = (&*self.source, &self.source.morph_targets[shape]);
        for delta in &target.deltas {
            let vertex = delta.vertex as usize;
            positions[vertex] += delta.position * weight;
            normals.get_mut(vertex).into_iter().for_each(|normal| *normal += delta.normal * weight);
            tangents.get_mut(vertex).into_iter().for_each(|t| *t += (delta.tangent * weight).extend(0.0));
        }
        if !target.has_normals && !source.normals.is_empty() && source.topology == Topology::Triangles {
            let work_out = || self.smoothing.get_or_init(|| Smoothing::new(source)).normal_deltas(source, target);
            let recomputed = self.normal_deltas[shape].get_or_init(work_out);
            recomputed.iter().for_each(|&(vertex, by)| normals[vertex as usize] += by * weight);
        }
    }
}

/// Where a device puts `positions`, which are a geometry's own or its morphed ones.
pub fn posed_positions(
    positions: &[Vec3],
    source: &Geometry,
    shapes: &[(Shared<ShapeDeltas>, f32)],
    joints: &[Affine3A],
) -> Vec<Vec3> {
    let mut deformed = Deformed { positions: positions.to_vec(), ..Deformed::default() };
    for (deltas, weight) in shapes {
        let moved = deformed.positions[deltas.first_vertex..].iter_mut().zip(&deltas.rows);
        moved.for_each(|(own, [by, ..])| *own += by.truncate() * weight);
    }
    skin(&mut deformed, source, joints);
    deformed.positions
}

fn skin(deformed: &mut Deformed, source: &Geometry, joints: &[Affine3A]) {
    for (vertex, position) in deformed.positions.iter_mut().enumerate() {
        let (mut sum, mut total) = (Affine3A::ZERO, 0.0);
        for set in &source.influence_sets {
            for (&joint, &weight) in set[vertex].joints.iter().zip(&set[vertex].weights) {
                if weight > 0.0 {
                    let Affine3A { matrix3, translation } = joints[usize::from(joint)];
                    sum.matrix3 += matrix3 * weight;
                    sum.translation += translation * weight;
                    total += weight;
                }
            }
        }
        // Exporters round weights and leave stray vertices with none; those follow the first joint.
        let world_from_mesh = if total > 0.0 {
            Affine3A { matrix3: sum.matrix3 * total.recip(), translation: sum.translation * total.recip() }
        } else {
            joints[0]
        };
        *position = world_from_mesh.transform_point3a((*position).into()).into();

        let linear = world_from_mesh.matrix3;
        let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
        let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let handedness = 1f32.copysign(x.dot(cofactors.x_axis));
        if handedness < 0.0 {
            deformed.mirrored.resize(source.positions.len(), false);
            deformed.mirrored[vertex] = true;
        }
        if let Some(normal) = deformed.normals.get_mut(vertex) {
            *normal = (cofactors.mul_vec3a((*normal).into()) * handedness).normalize_or_zero().into();
        }
        if let Some(tangent) = deformed.tangents.get_mut(vertex) {
            *tangent = linear.mul_vec3a(tangent.truncate().into()).normalize_or_zero().extend(tangent.w * handedness);
        }
    }
}
