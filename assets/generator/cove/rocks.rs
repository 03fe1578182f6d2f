//! Boulders, and the turf-topped crags that the headlands are faced with.

use glam::{Vec2, Vec3, vec3};

use super::mesh::Mesh;
use super::noise::Dice;
use super::palette::Paint;
use super::shapes::chiselled;

/// About a metre across, around the origin.
pub fn rock() -> Mesh {
    let mut dice = Dice::new(4);
    let mut planes = vec![(vec3(0.15, 1.0, 0.05).normalize(), 0.38), (Vec3::NEG_Y, 0.3)];
    planes.extend(ring(&mut dice, 5, 0.9, 0.44));
    planes.extend(ring(&mut dice, 7, 0.0, 0.47));
    let tone = |position: Vec3, normal: Vec3| 0.4 + 0.9 * position.y + 0.2 * normal.y;
    chiselled(&planes, 0.07).shaded(Paint::Stone, |vertex| tone(vertex.position, vertex.normal))
}

/// A clump of columns, about a metre across and a metre tall.
pub fn crag() -> Mesh {
    let mut dice = Dice::new(9);
    let column = |(x, z, radius, height): (f32, f32, f32, f32)| {
        let mut planes = vec![(vec3(dice.spread(0.1), 1.0, dice.spread(0.1)).normalize(), height), (Vec3::NEG_Y, 0.3)];
        planes.extend(ring(&mut dice, 6, 0.12, radius + 0.08));
        let shoulders = ring(&mut dice, 3, 1.0, 0.72 * radius).into_iter();
        planes.extend(shoulders.map(|(normal, distance)| (normal, distance + normal.y * (height - 0.03))));
        // Only the tall ones are out of the spray's reach, and have turf.
        let top = if height > 0.6 { 1.0 } else { 0.7 };
        let mesh = chiselled(&planes, 0.035).edit(|v| v.uv.x = 0.5 + 0.4 * (v.position.x + v.position.z) / radius);
        mesh.shaded(Paint::Crag, |vertex| top * (vertex.position.y + 0.3) / (height + 0.3)).at(x, 0.0, z)
    };
    [(0.0, 0.0, 0.33, 1.0), (0.3, 0.17, 0.23, 0.7), (-0.22, 0.27, 0.2, 0.42)].into_iter().map(column).collect()
}

/// Planes that face outwards all around, tipped upwards by `rise`.
fn ring(dice: &mut Dice, count: usize, rise: f32, distance: f32) -> Vec<(Vec3, f32)> {
    let plane = |index: usize| {
        let out = Vec2::from_angle(std::f32::consts::TAU * (index as f32 + dice.spread(0.25)) / count as f32 + rise);
        let normal = vec3(out.x, rise * dice.range(0.7, 1.3), out.y).normalize();
        (normal, distance * dice.range(0.9, 1.08))
    };
    (0..count).map(plane).collect()
}
