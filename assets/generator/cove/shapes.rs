//! The few solids that everything is built from.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, vec2, vec3};

use super::mesh::{Mesh, Vertex, short};

/// Its corners run anticlockwise from the lower left.
pub fn quad([a, b, c, d]: [Vec3; 4]) -> Mesh {
    Mesh::sheet(1, 1, |x, y| [[a, b], [d, c]][y][x])
}

/// Spins an outline of radii and heights about the Y axis.
pub fn lathe(sides: usize, outline: &[[f32; 2]]) -> Mesh {
    Mesh::sheet(sides, outline.len() - 1, |side, ring| {
        let (sine, cosine) = (TAU * (side % sides) as f32 / sides as f32).sin_cos();
        let [radius, height] = outline[ring];
        vec3(radius * sine, height, radius * cosine)
    })
}

pub fn ball(sides: usize, radius: f32) -> Mesh {
    let rings = sides * 2 / 3;
    let point = |ring| (Vec2::from_angle(PI * (ring as f32 / rings as f32 - 0.5)) * radius).to_array();
    lathe(sides, &Vec::from_iter((0..=rings).map(point)))
}

/// A round post with a soft top, standing on the origin.
pub fn post(radius: f32, height: f32) -> Mesh {
    let outline = [[radius, 0.0], [radius, height - 0.3 * radius], [0.75 * radius, height], [0.0, height]];
    lathe(10, &outline).edit(|vertex| vertex.uv.y = vertex.position.y / height)
}

/// `path` gives the middle and the radius, from 0 to 1 along it. It must not run along `aside`.
pub fn tube(sides: usize, steps: usize, aside: Vec3, path: impl Fn(f32) -> (Vec3, f32)) -> Mesh {
    Mesh::sheet(sides, steps, |side, step| {
        let along = step as f32 / steps as f32;
        let (middle, radius) = path(along);
        let forward = (path(along + 0.01).0 - path(along - 0.01).0).normalize();
        let turn = Quat::from_axis_angle(forward, TAU * (side % sides) as f32 / sides as f32);
        middle + turn * forward.cross(aside).normalize() * radius
    })
}

/// A point of a line that hangs between two others.
pub fn hanging(from: Vec3, to: Vec3, sag_m: f32, along: f32) -> Vec3 {
    from.lerp(to, along) - Vec3::Y * 4.0 * sag_m * along * (1.0 - along)
}

/// Stands on the origin, with its grain upright.
pub fn block(x: f32, y: f32, z: f32) -> Mesh {
    let half = vec3(x, y, z) / 2.0;
    let bevel = (0.3 * half.min_element()).min(0.02);
    let planes: Vec<_> = Vec3::AXES.iter().flat_map(|&axis| [axis, -axis].map(|n| (n, half.dot(axis)))).collect();
    let grain = |p: Vec3| vec2(0.5 + (p.x + p.z) / (x + z), 0.5 + p.y / y);
    chiselled(&planes, bevel).edit(|vertex| vertex.uv = grain(vertex.position)).at(0.0, half.y, 0.0)
}

/// A block between two points, whose width lies level.
pub fn beam(from: Vec3, to: Vec3, width: f32, thickness: f32) -> Mesh {
    let (along, length) = (to - from).normalize_and_length();
    let across = Vec3::Y.cross(along).normalize_or(Vec3::X);
    let frame = Mat3::from_cols(across, along, across.cross(along));
    block(width, length, thickness).moved(Affine3A::from_mat3_translation(frame, from))
}

/// The solid inside some planes, each a normal and a distance. Faces stay flat, and bevels shade as if round.
pub fn chiselled(planes: &[(Vec3, f32)], bevel: f32) -> Mesh {
    let count = planes.len();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    let corner = |faces: [usize; 3]| {
        let normals = Mat3::from_cols(planes[faces[0]].0, planes[faces[1]].0, planes[faces[2]].0).transpose();
        let distances = Vec3::from(faces.map(|face| planes[face].1 - bevel));
        let point = (normals.determinant().abs() > 1e-4).then(|| normals.inverse() * distances)?;
        planes.iter().all(|(normal, distance)| normal.dot(point) < distance - bevel + 1e-5).then_some((faces, point))
    };
    let corners: Vec<_> = triples.filter_map(corner).collect();
    // Each corner has a vertex for each of its three faces.
    let faces: Vec<_> = corners.iter().flat_map(|(faces, _)| *faces).collect();
    let vertex = |(index, &face): (usize, &usize)| {
        let normal = planes[face].0;
        Vertex { position: corners[index / 3].1 + normal * bevel, normal, uv: Vec2::splat(0.5) }
    };
    let vertices: Vec<_> = faces.iter().enumerate().map(vertex).collect();

    let among = |pick: &dyn Fn(usize) -> bool| Vec::from_iter((0..faces.len()).filter(|&index| pick(index)));
    let mut polygons: Vec<_> = (0..corners.len()).map(|corner| among(&|index| index / 3 == corner)).collect();
    for a in 0..count {
        polygons.push(among(&|index| faces[index] == a));
        let is_on_edge = |index: usize, b| [a, b].iter().all(|face| corners[index / 3].0.contains(face));
        polygons.extend((0..a).map(|b| among(&|index| is_on_edge(index, b) && [a, b].contains(&faces[index]))));
    }
    let triangles = polygons.into_iter().filter(|polygon| polygon.len() > 2).flat_map(|p| fan(&vertices, p)).collect();
    Mesh { vertices, triangles }
}

/// Triangles for a convex polygon whose corners come in any order.
fn fan(vertices: &[Vertex], mut polygon: Vec<usize>) -> Vec<[u16; 3]> {
    let middle = polygon.iter().map(|&index| vertices[index].position).sum::<Vec3>() / polygon.len() as f32;
    let normal = polygon.iter().map(|&index| vertices[index].normal).sum::<Vec3>().normalize();
    let right = normal.any_orthonormal_vector();
    let angle = |index: usize| {
        let arm = vertices[index].position - middle;
        arm.dot(normal.cross(right)).atan2(arm.dot(right))
    };
    polygon.sort_by(|&a, &b| angle(a).total_cmp(&angle(b)));
    polygon[1..].windows(2).map(|pair| [polygon[0], pair[0], pair[1]].map(short)).collect()
}
