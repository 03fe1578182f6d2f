//! The debug views that show a mesh itself. Each stands a plain part in for the real one, with what it shows in its vertices.

use glam::{Vec2, Vec3, Vec4};

use crate::scene::{Geometry, Material, Part, Shared, Skin, Topology};
use crate::shot::DebugView;

pub fn stand_in(view: DebugView, source: &Geometry, skin: Option<&Skin>) -> Part {
    let mut geometry = Geometry { colors: Vec::new(), uv_sets: Vec::new(), tangents: Vec::new(), ..source.clone() };
    if view == DebugView::Weights {
        let color = |vertex| {
            let joints =
                source.weights(vertex).filter_map(|(joint, weight)| Some(hue(*skin?.joints.get(joint)?) * weight));
            joints.reduce(|sum, own| sum + own).unwrap_or(Vec3::splat(0.3)).extend(1.0)
        };
        geometry.colors = (0..source.positions.len()).map(color).collect();
    } else if source.topology == Topology::Triangles {
        // Each corner becomes a vertex of its own, whose UV is its barycentric coordinates.
        let first = source.positions.len();
        geometry.duplicate_vertices(&source.indices);
        geometry.indices = (first as u32..geometry.positions.len() as u32).collect();
        let corner = |vertex: usize| [Vec2::ZERO, Vec2::X, Vec2::Y][vertex.saturating_sub(first) % 3];
        geometry.uv_sets = vec![(0..geometry.positions.len()).map(corner).collect()];
    }
    let material = Material { base_color: Vec4::ONE, double_sided: true, ..Material::default() };
    Part { geometry: Shared::new(geometry), material: Shared::new(material) }
}

/// Steps of the golden angle keep bones that are near in the list apart in colour.
fn hue(node: usize) -> Vec3 {
    let wave = (2.399_963 * node as f32 + Vec3::new(0.0, 2.094, 4.189)).map(f32::cos);
    (0.56 + 0.42 * wave).powf(2.2)
}
