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

pub struct Deformer {
    source: Shared<Geometry>,
    smoothing: OnceLock<Smoothing>,
    /// For each shape that has no normals of its own, once it has been used.
    normal_deltas: Vec<OnceLock<Vec<(u32, Vec3)>>>,
    reach: OnceLock<Reach>,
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
        Self { normal_deltas: vec![OnceLock::new(); source.morph_targets.len()], smoothing, reach, source }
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
        let source = &*self.source;
        let targets = source.morph_targets.iter().zip(&self.normal_deltas).zip(weights);
        let mut active =
            targets.filter(|((target, _), weight)| **weight != 0.0 && !target.deltas.is_empty()).peekable();
        if active.peek().is_none() && joints.is_none() {
            return None;
        }
        let (mut positions, mut normals, mut tangents) =
            (source.positions.clone(), source.normals.clone(), source.tangents.clone());
        for ((target, recomputed), &weight) in active {
            for delta in &target.deltas {
                let vertex = delta.vertex as usize;
                positions[vertex] += delta.position * weight;
                normals.get_mut(vertex).into_iter().for_each(|normal| *normal += delta.normal * weight);
                tangents.get_mut(vertex).into_iter().for_each(|t| *t += (delta.tangent * weight).extend(0.0));
            }
            if !target.has_normals && !normals.is_empty() && source.topology == Topology::Triangles {
                let work_out = || self.smoothing.get_or_init(|| Smoothing::new(source)).normal_deltas(source, target);
                recomputed
                    .get_or_init(work_out)
                    .iter()
                    .for_each(|&(vertex, by)| normals[vertex as usize] += by * weight);
            }
        }
        let mut deformed = Deformed { positions, normals, tangents, mirrored: Vec::new() };
        joints.into_iter().for_each(|joints| skin(&mut deformed, source, joints));
        Some(deformed)
    }
}

/// Where a skin carries `positions`, which are a geometry's own or its morphed ones.
pub fn skinned_positions(positions: &[Vec3], source: &Geometry, joints: &[Affine3A]) -> Vec<Vec3> {
    let mut deformed = Deformed { positions: positions.to_vec(), ..Deformed::default() };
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
