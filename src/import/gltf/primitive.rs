//! Mesh primitives into geometry.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{self as json, Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::Gltf;
use super::accessor::{Accessor, Pick};
use super::document::{malformed, valid};
use super::draco::Unpacked;
use crate::diagnostic::Result;
use crate::scene::{Geometry, Influence, MorphDelta, MorphTarget, Topology};

/// How many vertices and how many indices a primitive says that it draws, at the most.
pub fn declared_size(gltf: &Gltf<'_>, primitive: &Primitive) -> [u64; 2] {
    let vertices = gltf.declared_count(primitive.attributes.get(&Checked::Valid(Semantic::Positions)).copied());
    let indices = if primitive.indices.is_some() { gltf.declared_count(primitive.indices) } else { vertices };
    [vertices.min(indices), indices].map(|count| count.min(u32::MAX.into()))
}

/// Reads a primitive, keeping only the vertices that it uses: exporters often point all of a mesh's primitives at one
/// long vertex list.
pub fn read_geometry(gltf: &Gltf<'_>, primitive: &Primitive) -> Result<Geometry> {
    let draco = Unpacked::of(gltf, primitive)?;
    let attribute = |semantic: Semantic| -> Result<Option<Accessor<'_>>> {
        let Some(index) = primitive.attributes.get(&Checked::Valid(semantic.clone())) else { return Ok(None) };
        let unpacked = draco.as_ref().map_or(Ok(None), |own| own.attribute(gltf, &semantic, index.value()))?;
        unpacked.map_or_else(|| gltf.accessor(index.value()), Ok).map(Some)
    };
    // The specification asks that a primitive with no positions be passed over.
    let Some(positions) = attribute(Semantic::Positions)? else { return Ok(Geometry::default()) };
    let mode = valid(primitive.mode, "mode")?;
    let (mode, listed) = match (&draco, primitive.indices) {
        (Some(draco), _) if mode != Mode::Points => (Mode::Triangles, draco.indices()),
        (None, Some(index)) => (mode, gltf.accessor(index.value())?.read::<u32, 1>(Pick::All)?.into_flattened()),
        _ => (mode, (0..positions.count as u32).collect()),
    };
    if let Some(beyond) = listed.iter().find(|&&index| index as usize >= positions.count) {
        return Err(malformed(format!(
            "vertex index {beyond} is out of range: there are {} vertices",
            positions.count
        )));
    }
    let (topology, mut indices) = assemble(mode, listed);
    let used = renumber(&mut indices);
    let pick = Pick::Only(&used);

    let positions: Vec<Vec3> = positions.read(pick)?.into_iter().map(Vec3::from).collect();
    if let Some(slot) = positions.iter().position(|position| !position.is_finite()) {
        return Err(malformed(format!("the position of vertex {} is not finite", used[slot])));
    }
    let mut geometry = Geometry { topology, indices, positions, ..Geometry::default() };
    if let Some(normals) = attribute(Semantic::Normals)? {
        geometry.normals = finite(normals.read(pick)?, |normal| Vec3::from(normal).normalize_or_zero());
        // Tangents mean nothing without the normals that they were made for.
        if let Some(tangents) = attribute(Semantic::Tangents)? {
            geometry.tangents = finite(tangents.read_padded(pick, 3, 1.0)?, Vec4::from);
        }
    }
    if let Some(colors) = attribute(Semantic::Colors(0))? {
        geometry.colors = finite(colors.read_padded(pick, 3, 1.0)?, Vec4::from);
    }
    while let Some(uvs) = attribute(Semantic::TexCoords(geometry.uv_sets.len() as u32))? {
        geometry.uv_sets.push(finite(uvs.read(pick)?, Vec2::from));
    }
    for set in 0.. {
        let (Some(joints), Some(weights)) = (attribute(Semantic::Joints(set))?, attribute(Semantic::Weights(set))?)
        else {
            break;
        };
        let pairs = joints.read::<u32, 4>(pick)?.into_iter().zip(finite(weights.read(pick)?, |weights| weights));
        let influence = |(joints, weights): ([u32; 4], _)| Influence { joints: joints.map(|j| j as u16), weights };
        geometry.influence_sets.push(pairs.map(influence).collect());
    }
    for target in primitive.targets.iter().flatten() {
        geometry.morph_targets.push(read_morph_target(gltf, target, pick)?);
    }
    Ok(geometry)
}

/// Converts values, with zero in place of the NaNs that exporters leave on degenerate faces.
fn finite<T, const N: usize>(values: Vec<[f32; N]>, convert: impl Fn([f32; N]) -> T) -> Vec<T> {
    values.into_iter().map(|value| convert(value.map(|x| if x.is_finite() { x } else { 0.0 }))).collect()
}

/// Unrolls strips, fans and loops into lists.
fn assemble(mode: Mode, mut listed: Vec<u32>) -> (Topology, Vec<u32>) {
    match mode {
        Mode::Points => (Topology::Points, listed),
        Mode::Lines => {
            listed.truncate(listed.len() / 2 * 2);
            (Topology::Lines, listed)
        }
        Mode::LineStrip | Mode::LineLoop => {
            if mode == Mode::LineLoop {
                listed.extend(listed.first().copied());
            }
            (Topology::Lines, listed.windows(2).flatten().copied().collect())
        }
        Mode::Triangles => {
            listed.truncate(listed.len() / 3 * 3);
            (Topology::Triangles, listed)
        }
        Mode::TriangleStrip => {
            let triangles = listed.windows(3).enumerate().flat_map(|(i, v)| [v[0], v[1 + i % 2], v[2 - i % 2]]);
            (Topology::Triangles, triangles.collect())
        }
        Mode::TriangleFan => {
            (Topology::Triangles, listed.windows(2).skip(1).flat_map(|v| [v[0], v[1], listed[0]]).collect())
        }
    }
}

/// Returns the vertices in use, in rising order, and rewrites `indices` to count only those.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    const UNUSED: u32 = u32::MAX;
    let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else { return Vec::new() };
    let mut slots = vec![UNUSED; (last - first) as usize + 1];
    indices.iter().for_each(|&index| slots[(index - first) as usize] = 0);
    let mut used: Vec<u32> = Vec::new();
    for (vertex, slot) in (first..=last).zip(&mut slots).filter(|(_, slot)| **slot != UNUSED) {
        *slot = used.len() as u32;
        used.push(vertex);
    }
    indices.iter_mut().for_each(|index| *index = slots[(*index - first) as usize]);
    used
}

fn read_morph_target(gltf: &Gltf<'_>, target: &json::MorphTarget, pick: Pick<'_>) -> Result<MorphTarget> {
    let mut moved: BTreeMap<usize, [Vec3; 3]> = BTreeMap::new();
    for (attribute, accessor) in [target.positions, target.normals, target.tangents].into_iter().enumerate() {
        let Some(accessor) = accessor else { continue };
        gltf.accessor(accessor.value())?.read_stored(pick, |vertex: usize, delta: [f32; 3]| {
            let delta = Vec3::from(delta);
            if delta != Vec3::ZERO && delta.is_finite() {
                moved.entry(vertex).or_default()[attribute] = delta;
            } else if let Some(deltas) = moved.get_mut(&vertex) {
                deltas[attribute] = Vec3::ZERO;
            }
        })?;
    }
    let delta = |(vertex, [position, normal, tangent]): (usize, [Vec3; 3])| MorphDelta {
        vertex: vertex as u32,
        position,
        normal,
        tangent,
    };
    Ok(MorphTarget { deltas: moved.into_iter().map(delta).collect(), has_normals: target.normals.is_some() })
}
