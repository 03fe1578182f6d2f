use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::Geometry;

/// A ball about the origin with `rings` bands from pole to pole. An image wraps around it twice, so that its texels
/// are square at the equator.
pub fn sphere(radius_m: f32, rings: u32) -> Geometry {
    let columns = 2 * rings;
    let (mut geometry, mut uvs) = (Geometry::default(), Vec::new());
    for ring in 0..=rings {
        for column in 0..=columns {
            let (u, v) = (column as f32 / columns as f32, ring as f32 / rings as f32);
            let ((sin_around, cos_around), (sin_down, cos_down)) = ((TAU * u).sin_cos(), (PI * v).sin_cos());
            // The seam is at the back, on −Z.
            let normal = Vec3::new(-sin_down * sin_around, cos_down, -sin_down * cos_around);
            geometry.positions.push(normal * radius_m);
            geometry.normals.push(normal);
            geometry.tangents.push([-cos_around, 0.0, sin_around, 1.0].into());
            uvs.push(Vec2::new(2.0 * u, v));
            if ring < rings && column < columns {
                let above = ring * (columns + 1) + column;
                let below = above + columns + 1;
                if ring > 0 {
                    geometry.indices.extend([above, below, above + 1]);
                }
                if ring + 1 < rings {
                    geometry.indices.extend([above + 1, below, below + 1]);
                }
            }
        }
    }
    geometry.uv_sets.push(uvs);
    geometry
}
