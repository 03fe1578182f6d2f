//! UV unwrapping: meshes are cut into charts that each face along one axis, and the charts are packed on shelves.

use std::collections::VecDeque;

use glam::{Quat, Vec2, Vec3};

use super::mesh::Mesh;

/// The free texels around each chart, which keep its neighbours out of the first mip levels.
pub const GUTTER_TEXELS: f32 = 4.0;

/// The directions that charts face. Earlier ones take more than their share, which keeps seams off the front.
const FACINGS: [Vec3; 6] = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
/// Cosines between a chart's direction and a triangle's normal: to start the chart, and to join it.
const SEED_COSINE: f32 = 0.57;
const JOIN_COSINE: f32 = 0.3;

/// Lays meshes out in one square texture, at one scale.
pub fn unwrap(meshes: &[Mesh], side_texels: u32) -> Vec<Mesh> {
    let mut charts: Vec<_> =
        meshes.iter().enumerate().flat_map(|(owner, mesh)| cut(mesh).into_iter().map(move |c| (owner, c))).collect();
    charts.sort_by(|(_, a), (_, b)| extent(b).y.total_cmp(&extent(a).y));
    let sizes_m: Vec<_> = charts.iter().map(|(_, chart)| extent(chart)).collect();
    let gutter = GUTTER_TEXELS / side_texels as f32;
    let (scale, corners) = std::iter::successors(Some(8.0), |scale| Some(scale * 0.98))
        .find_map(|scale| Some((scale, shelve(sizes_m.iter().map(|size| size * scale + 2.0 * gutter))?)))
        .expect("small enough charts fit");
    for ((_, chart), corner) in charts.iter_mut().zip(corners) {
        chart.vertices.iter_mut().for_each(|vertex| vertex.uv = corner + gutter + vertex.uv * scale);
    }
    let charts_of = |mesh: usize| charts.iter().filter(move |(owner, _)| *owner == mesh).map(|(_, c)| c.clone());
    (0..meshes.len()).map(|mesh| Mesh::merged(charts_of(mesh))).collect()
}

/// Connected triangles that face the same way, flattened, with UVs in metres.
fn cut(mesh: &Mesh) -> Vec<Mesh> {
    let mut triangles_at = vec![Vec::new(); mesh.vertices.len()];
    for (triangle, corners) in mesh.triangles.iter().enumerate() {
        corners.iter().for_each(|&corner| triangles_at[corner as usize].push(triangle));
    }
    let mut is_taken = vec![false; mesh.triangles.len()];
    let mut charts = Vec::new();
    for (axis, seed) in FACINGS.into_iter().flat_map(|axis| (0..mesh.triangles.len()).map(move |seed| (axis, seed))) {
        let to_front = Quat::from_rotation_arc(axis, Vec3::Z);
        let (mut members, mut outlines, mut frontier) = (Vec::new(), Vec::new(), VecDeque::from([seed]));
        while let Some(triangle) = frontier.pop_front() {
            let corners = mesh.corners(mesh.triangles[triangle]);
            let cosine = corners.iter().map(|corner| corner.normal).sum::<Vec3>().normalize_or(axis).dot(axis);
            let outline = corners.map(|corner| to_front * corner.position);
            let is_too_steep = cosine < if triangle == seed { SEED_COSINE } else { JOIN_COSINE };
            if is_taken[triangle] || is_too_steep || outlines.iter().any(|&other| overlap(outline, other)) {
                continue;
            }
            is_taken[triangle] = true;
            members.push(mesh.triangles[triangle]);
            outlines.push(outline);
            frontier.extend(mesh.triangles[triangle].iter().flat_map(|&corner| &triangles_at[corner as usize]));
        }
        charts.extend((!members.is_empty()).then(|| flatten(mesh.subset(members), axis)));
    }
    charts
}

/// Whether two anticlockwise triangles would share texels, seen along Z. Those at different depths need a margin.
fn overlap(a: [Vec3; 3], b: [Vec3; 3]) -> bool {
    const MARGIN_M: f32 = 0.003;
    const TOLERANCE_M: f32 = 0.001;
    let is_behind = |far: [Vec3; 3], near: [Vec3; 3]| far.iter().all(|f| near.iter().all(|n| f.z + MARGIN_M < n.z));
    let allowed_m = if is_behind(a, b) || is_behind(b, a) { -MARGIN_M / 2.0 } else { TOLERANCE_M };
    let separates = |own: [Vec3; 3], other: [Vec3; 3]| {
        (0..3).any(|i| {
            let edge = (own[(i + 1) % 3] - own[i]).truncate();
            other.iter().all(|corner| edge.perp_dot((corner - own[i]).truncate()) <= allowed_m * edge.length())
        })
    };
    !separates(a, b) && !separates(b, a)
}

/// Projects a chart along an axis, turned to be as low as it can, since that fills shelves best.
fn flatten(mut chart: Mesh, axis: Vec3) -> Mesh {
    let height_along = |up: Vec3| {
        let heights = chart.vertices.iter().map(|vertex| vertex.position.dot(up));
        heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min)
    };
    let turns = (0..12).map(|step| axis.any_orthonormal_vector().rotate_axis(axis, (15.0 * step as f32).to_radians()));
    let down = turns.min_by(|&a, &b| height_along(a).total_cmp(&height_along(b))).expect("there are turns");
    let project = |p: Vec3| Vec2::new(p.dot(axis.cross(down)), p.dot(down));
    let corner = chart.vertices.iter().map(|vertex| project(vertex.position)).fold(Vec2::MAX, Vec2::min);
    chart.vertices.iter_mut().for_each(|vertex| vertex.uv = project(vertex.position) - corner);
    chart
}

fn extent(chart: &Mesh) -> Vec2 {
    chart.vertices.iter().map(|vertex| vertex.uv).fold(Vec2::ZERO, Vec2::max)
}

/// The corners of rectangles, tallest first, in the unit square, if they fit.
fn shelve(sizes: impl Iterator<Item = Vec2>) -> Option<Vec<Vec2>> {
    let (mut shelf_ends, mut top) = (Vec::<Vec2>::new(), 0.0);
    let place = |size: Vec2| {
        let shelf = shelf_ends.iter().position(|end| end.x + size.x <= 1.0).unwrap_or_else(|| {
            shelf_ends.push(Vec2::new(0.0, top));
            top += size.y;
            shelf_ends.len() - 1
        });
        let corner = shelf_ends[shelf];
        shelf_ends[shelf].x += size.x;
        ((corner + size).max_element() <= 1.0).then_some(corner)
    };
    sizes.map(place).collect()
}
