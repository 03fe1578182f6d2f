//! Regions of a skinned mesh: cuts by bones, and connected pieces.
//!
//! ```
//! use palletview::avatar::region;
//! use palletview::scene::Bone;
//! use palletview::{Input, OpenOptions};
//!
//! let scene = Input::one("demo:avatar".as_ref(), &OpenOptions::default())?.load()?.scene;
//! let arms = scene.subtrees([Bone::LeftUpperArm, Bone::RightUpperArm].map(|arm| scene.bone(arm).unwrap()));
//! let cuts = scene.meshes().map(|(_, mesh)| region::extract(mesh, &arms));
//!
//! assert!(cuts.flat_map(|cut| cut.parts).any(|part| part.geometry.triangle_count() > 0));
//! # Ok::<(), palletview::Diagnostic>(())
//! ```

use std::collections::HashMap;

use crate::scene::{Geometry, Mesh, Part, Shared, Skin, Topology};

/// For each vertex, whether it is weighted entirely to the nodes that `bones` marks.
pub fn weighted_to(geometry: &Geometry, skin: &Skin, bones: &[bool]) -> Vec<bool> {
    let is_inside = |vertex| {
        let mut marks = geometry.weights(vertex).map(|(joint, _)| bones[skin.joints[joint]]);
        // A vertex with no weights follows the first joint.
        marks.next().unwrap_or(bones[skin.joints[0]]) && marks.all(|is_marked| is_marked)
    };
    (0..geometry.positions.len()).map(is_inside).collect()
}

/// A copy with only the triangles whose vertices are all kept. The vertices keep their numbers.
pub fn cut(geometry: &Geometry, kept: &[bool]) -> Geometry {
    let whole = primitives(geometry).filter(|corners| corners.iter().all(|&vertex| kept[vertex as usize]));
    Geometry { indices: whole.flatten().copied().collect(), ..geometry.clone() }
}

/// A copy of a mesh with only the triangles that are weighted entirely to `bones`. One with no skin has none.
pub fn extract(mesh: &Mesh, bones: &[bool]) -> Mesh {
    let part = |Part { geometry, material }: &Part| {
        let kept = mesh.skin.as_ref().map(|skin| weighted_to(geometry, skin, bones));
        let kept = kept.unwrap_or_else(|| vec![false; geometry.positions.len()]);
        Part { geometry: Shared::new(cut(geometry, &kept)), material: material.clone() }
    };
    Mesh { parts: mesh.parts.iter().map(part).collect(), ..mesh.clone() }
}

fn primitives(geometry: &Geometry) -> impl Iterator<Item = &[u32]> {
    geometry.indices.chunks(match geometry.topology {
        Topology::Points => 1,
        Topology::Lines => 2,
        Topology::Triangles => 3,
    })
}

/// The connected pieces of a geometry. Vertices in one place, as on a seam, count as one point.
pub struct Pieces {
    /// Each vertex's piece, numbered from 0 in the order of their first vertices.
    pub of_vertex: Vec<usize>,
    pub vertex_counts: Vec<usize>,
}

impl Pieces {
    pub fn of(geometry: &Geometry) -> Self {
        fn root(links: &mut [usize], mut vertex: usize) -> usize {
            while links[vertex] != vertex {
                links[vertex] = links[links[vertex]];
                vertex = links[vertex];
            }
            vertex
        }
        let mut first_at = HashMap::new();
        let places = geometry.positions.iter().map(|position| (position + 0.0).to_array().map(f32::to_bits));
        let mut links: Vec<_> = places.enumerate().map(|(vertex, at)| *first_at.entry(at).or_insert(vertex)).collect();
        for edge in primitives(geometry).flat_map(|corners| corners.windows(2)) {
            let [a, b] = [0, 1].map(|end| root(&mut links, edge[end] as usize));
            links[a.max(b)] = a.min(b);
        }
        let mut pieces = Self { of_vertex: Vec::new(), vertex_counts: Vec::new() };
        for vertex in 0..links.len() {
            let piece = pieces.of_vertex.get(root(&mut links, vertex)).copied().unwrap_or(pieces.vertex_counts.len());
            pieces.vertex_counts.resize(pieces.vertex_counts.len().max(piece + 1), 0);
            pieces.vertex_counts[piece] += 1;
            pieces.of_vertex.push(piece);
        }
        pieces
    }

    /// For each piece, which of `sides` it is confined to, if any. A side is what [`weighted_to`] gives for its bones.
    pub fn sided(&self, sides: &[Vec<bool>]) -> Vec<Option<usize>> {
        let mut found = vec![None; self.vertex_counts.len()];
        for (side, is_inside) in sides.iter().enumerate().rev() {
            let mut is_confined = vec![true; found.len()];
            self.of_vertex.iter().zip(is_inside).for_each(|(&piece, inside)| is_confined[piece] &= inside);
            found.iter_mut().zip(is_confined).filter(|(_, is)| *is).for_each(|(found, _)| *found = Some(side));
        }
        found
    }

    /// Whether a piece has a twin with as many vertices on another side, as a glove has and a sword has not.
    pub fn is_mirrored(&self, piece: usize, sided: &[Option<usize>]) -> bool {
        let mut others = sided.iter().zip(&self.vertex_counts).filter(|(side, _)| side.is_some());
        sided[piece].is_some()
            && others.any(|(side, count)| *side != sided[piece] && *count == self.vertex_counts[piece])
    }
}
