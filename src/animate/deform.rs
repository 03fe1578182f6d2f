use glam::{Affine3A, Mat3A, Mat4, Vec3};

use crate::scene::{Geometry, Topology};

/// Applies blend shapes and then the skin, if either moves anything. With `joints` the result is in world space.
pub fn deform(source: &Geometry, weights: &[f32], joints: Option<&[Affine3A]>) -> Option<Geometry> {
    let active: Vec<_> = source.morph_targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0).collect();
    if active.is_empty() && joints.is_none() {
        return None;
    }
    let mut geometry = Geometry {
        topology: source.topology,
        indices: source.indices.clone(),
        positions: source.positions.clone(),
        normals: source.normals.clone(),
        tangents: source.tangents.clone(),
        colors: source.colors.clone(),
        uv_sets: source.uv_sets.clone(),
        ..Geometry::default()
    };
    for (deltas, &weight) in active {
        for delta in deltas {
            let vertex = delta.vertex as usize;
            geometry.positions[vertex] += delta.position * weight;
            geometry.normals.get_mut(vertex).into_iter().for_each(|normal| *normal += delta.normal * weight);
            geometry.tangents.get_mut(vertex).into_iter().for_each(|t| *t += (delta.tangent * weight).extend(0.0));
        }
    }
    if let Some(joints) = joints {
        skin(&mut geometry, source, joints);
    }
    Some(geometry)
}

fn skin(geometry: &mut Geometry, source: &Geometry, joints: &[Affine3A]) {
    let joints: Vec<Mat4> = joints.iter().map(|&joint| joint.into()).collect();
    let mut mirrored = vec![false; geometry.positions.len()];
    for (vertex, position) in geometry.positions.iter_mut().enumerate() {
        let (mut sum, mut total) = (Mat4::ZERO, 0.0);
        for influence in source.influence_sets.iter().map(|set| set[vertex]) {
            for (joint, weight) in
                influence.joints.into_iter().zip(influence.weights).filter(|(_, weight)| *weight > 0.0)
            {
                sum += joints[usize::from(joint)] * weight;
                total += weight;
            }
        }
        // Exporters round weights and leave stray vertices with none; those follow the first joint.
        let world_from_mesh = if total > 0.0 { sum * total.recip() } else { joints[0] };
        *position = world_from_mesh.transform_point3(*position);

        let linear = Mat3A::from_mat4(world_from_mesh);
        let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
        let handedness = 1f32.copysign(linear.determinant());
        mirrored[vertex] = handedness < 0.0;
        if let Some(normal) = geometry.normals.get_mut(vertex) {
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            *normal = Vec3::normalize_or_zero(cofactors * *normal * handedness);
        }
        if let Some(tangent) = geometry.tangents.get_mut(vertex) {
            *tangent = (linear * tangent.truncate()).normalize_or_zero().extend(tangent.w * handedness);
        }
    }
    if geometry.topology == Topology::Triangles {
        for triangle in geometry.indices.as_chunks_mut::<3>().0 {
            if triangle.iter().all(|&vertex| mirrored[vertex as usize]) {
                triangle.swap(1, 2);
            }
        }
    }
}
