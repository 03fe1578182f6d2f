//! The demo's model: ten balls on pedestals, on a round stage. The pallet's definitions give them their materials.

use std::f32::consts::{FRAC_PI_2, TAU};

use bytemuck::cast_slice;
use glam::{Vec2, Vec3};
use palletview::scene::{Geometry, sphere};
use serde_json::json;

use crate::gltf_writer::GltfWriter;

const BALL_RADIUS_M: f32 = 0.2;

/// Each ball's name, its place on the stage (to the right and to the front, as the default camera sees it) and the
/// height of its pedestal.
const BALLS: [(&str, f32, f32, f32); 10] = [
    ("Glass", -0.52, 0.56, 0.07),
    ("Lacquer", 0.0, 0.68, 0.07),
    ("Cane", 0.52, 0.56, 0.07),
    ("Wood", -0.78, 0.0, 0.35),
    ("Gold", -0.26, 0.09, 0.38),
    ("Tiles", 0.26, 0.09, 0.38),
    ("Copper", 0.78, 0.0, 0.35),
    ("Ember", -0.52, -0.48, 0.68),
    ("Chrome", 0.0, -0.44, 0.73),
    ("Clay", 0.52, -0.48, 0.68),
];

pub fn model() -> Vec<u8> {
    let mut gltf = GltfWriter::default();
    let ball = add_mesh(&mut gltf, &sphere(BALL_RADIUS_M, 24));
    let stage = add_mesh(&mut gltf, &drum(1.12, 0.07, 0.02, 96));
    gltf.push("nodes", json!({ "name": "Stage", "mesh": stage, "translation": [0.0, -0.07, 0.0] }));

    let mut pedestals = Geometry::default();
    for (name, right, front, height) in BALLS {
        let foot = glam::Quat::from_rotation_y(30f32.to_radians()) * Vec3::new(right, 0.0, front);
        let center = foot + Vec3::Y * (height + BALL_RADIUS_M - 0.004);
        gltf.push("nodes", json!({ "name": name, "mesh": ball, "translation": center.to_array() }));
        let (pedestal, first) = (drum(0.165, height, 0.014, 40), pedestals.positions.len() as u32);
        pedestals.indices.extend(pedestal.indices.iter().map(|index| first + index));
        pedestals.positions.extend(pedestal.positions.iter().map(|position| foot + position));
        pedestals.normals.extend(pedestal.normals);
    }
    let pedestals = add_mesh(&mut gltf, &pedestals);
    let last = gltf.push("nodes", json!({ "name": "Pedestals", "mesh": pedestals }));
    gltf.push("scenes", json!({ "nodes": Vec::from_iter(0..=last) }));
    gltf.json["scene"] = json!(0);
    gltf.glb()
}

fn add_mesh(gltf: &mut GltfWriter, geometry: &Geometry) -> usize {
    let mut attributes = json!({
        "POSITION": gltf.floats::<3>(cast_slice(&geometry.positions)),
        "NORMAL": gltf.floats::<3>(cast_slice(&geometry.normals)),
    });
    if let Some(uvs) = geometry.uv_sets.first() {
        attributes["TEXCOORD_0"] = json!(gltf.floats::<2>(cast_slice(uvs)));
        attributes["TANGENT"] = json!(gltf.floats::<4>(cast_slice(&geometry.tangents)));
    }
    let indices = gltf.shorts(&geometry.indices.iter().map(|&index| [index as u16]).collect::<Vec<_>>());
    gltf.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices }] }))
}

/// A closed cylinder that stands on the origin, with its top edge rounded.
fn drum(radius: f32, height: f32, rounding: f32, sides: u32) -> Geometry {
    // Points and normals of the outline, outwards and upwards.
    let mut outline = vec![(Vec2::ZERO, Vec2::NEG_Y), (Vec2::X * radius, Vec2::NEG_Y), (Vec2::X * radius, Vec2::X)];
    let rounded = (0..=3).map(|step| Vec2::from_angle(FRAC_PI_2 * step as f32 / 3.0));
    outline.extend(rounded.map(|normal| (Vec2::new(radius, height) + (normal - 1.0) * rounding, normal)));
    outline.push((Vec2::Y * height, Vec2::Y));

    let mut geometry = Geometry::default();
    for (ring, &(point, normal)) in (0..).zip(&outline) {
        for side in 0..sides {
            let (sine, cosine) = (TAU * side as f32 / sides as f32).sin_cos();
            let turned = |flat: Vec2| Vec3::new(flat.x * sine, flat.y, flat.x * cosine);
            geometry.positions.push(turned(point));
            geometry.normals.push(turned(normal));
            if let Some((above, _)) = outline.get(ring as usize + 1).filter(|(above, _)| *above != point) {
                let [here, next] = [side, (side + 1) % sides].map(|side| ring * sides + side);
                geometry.indices.extend((point.x > 0.0).then_some([here, next, next + sides]).into_iter().flatten());
                geometry
                    .indices
                    .extend((above.x > 0.0).then_some([here, next + sides, here + sides]).into_iter().flatten());
            }
        }
    }
    geometry
}
