use glam::{Vec2, Vec3, Vec4};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    #[default]
    Triangles,
}

/// The vertices and indices of one sub-mesh. Each per-vertex list is empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub topology: Topology,
    /// Front faces wind anticlockwise.
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    /// Triangles with no normals are shaded flat.
    pub normals: Vec<Vec3>,
    /// `w` is the sign of the bitangent.
    pub tangents: Vec<Vec4>,
    /// Linear colour and alpha.
    pub colors: Vec<Vec4>,
    /// The origin of each set is the image's top left corner.
    pub uv_sets: Vec<Vec<Vec2>>,
    /// Any number of sets of four joint weights.
    pub influence_sets: Vec<Vec<Influence>>,
    /// One for each blend shape of the mesh.
    pub morph_targets: Vec<MorphTarget>,
}

#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    /// Of just the vertices that it moves, in rising order.
    pub deltas: Vec<MorphDelta>,
    /// Whether the file says how the normals turn. If not, that is worked out from the positions.
    pub has_normals: bool,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Influence {
    /// Indices into [`super::Skin::joints`].
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

#[derive(Clone, Copy, Debug)]
pub struct MorphDelta {
    pub vertex: u32,
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
}

impl Geometry {
    pub fn triangle_count(&self) -> usize {
        if self.topology == Topology::Triangles { self.indices.len() / 3 } else { 0 }
    }

    /// The joints that move a vertex, as indices into [`super::Skin::joints`], and their weights.
    pub fn weights(&self, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
        let sets = self.influence_sets.iter().map(move |set| set[vertex]);
        sets.flat_map(|set| set.joints.map(usize::from).into_iter().zip(set.weights))
            .filter(|(_, weight)| *weight > 0.0)
    }

    /// How many joints a skin needs to have to move these vertices.
    pub fn joints_needed(&self) -> usize {
        (0..self.positions.len()).flat_map(|vertex| self.weights(vertex)).map(|(joint, _)| joint + 1).max().unwrap_or(0)
    }

    /// Appends a copy of each of `originals`, in every per-vertex list and blend shape.
    pub fn duplicate_vertices(&mut self, originals: &[u32]) {
        fn extend<T: Copy>(list: &mut Vec<T>, originals: &[u32]) {
            if !list.is_empty() {
                originals.iter().for_each(|&vertex| list.push(list[vertex as usize]));
            }
        }
        let first_copy = self.positions.len() as u32;
        extend(&mut self.positions, originals);
        extend(&mut self.normals, originals);
        extend(&mut self.tangents, originals);
        extend(&mut self.colors, originals);
        self.uv_sets.iter_mut().for_each(|set| extend(set, originals));
        self.influence_sets.iter_mut().for_each(|set| extend(set, originals));
        for MorphTarget { deltas: target, .. } in &mut self.morph_targets {
            let copies: Vec<_> = (first_copy..)
                .zip(originals)
                .filter_map(|(vertex, original)| {
                    let found = target.binary_search_by_key(original, |delta| delta.vertex).ok()?;
                    Some(MorphDelta { vertex, ..target[found] })
                })
                .collect();
            target.extend(copies);
        }
    }
}
