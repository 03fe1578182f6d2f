//! A node's mesh as `importMeshRawData`: its parts become the submeshes of one list of vertices.

use bytemuck::{Pod, cast_slice};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use serde_json::{Value, json};
use xxhash_rust::xxh3::Xxh3;

use super::space::Space;
use crate::author::number;
use crate::scene::{Geometry, Mesh, MorphDelta, MorphTarget, Part, Scene};

const WEIGHTS: usize = 4;

pub struct RawMesh {
    parts: Vec<Part>,
    /// Each one's node, name and inverse bind matrix. The last is the mesh's own node, if a part has no skin.
    bones: Vec<(usize, String, Affine3A)>,
    shapes: Vec<String>,
    space: Space,
}

impl RawMesh {
    /// `None` if it has no triangles.
    pub fn new(scene: &Scene, node: usize, space: Space) -> Option<Self> {
        let mesh = scene.nodes[node].mesh.as_ref()?;
        let parts = Vec::from_iter(mesh.parts.iter().filter(|own| own.geometry.triangle_count() > 0).cloned());
        let rigid = parts.iter().filter(|own| own.geometry.influence_sets.is_empty()).count();
        let bones = mesh.skin.iter().filter(|_| rigid < parts.len()).flat_map(|skin| {
            let joints = skin.joints.iter().copied().zip(skin.joint_from_mesh.iter().copied());
            joints.chain((rigid > 0).then_some((node, Affine3A::IDENTITY)))
        });
        let bones = bones.map(|(node, bind)| (node, scene.nodes[node].name.clone(), space.matrix(bind))).collect();
        let shapes = mesh.shapes.iter().map(|own| own.name.clone()).collect();
        (!parts.is_empty()).then_some(Self { parts, bones, shapes, space })
    }

    pub fn losses(mesh: &Mesh) -> impl Iterator<Item = &'static str> {
        let any = |is_it: fn(&Geometry) -> bool| mesh.parts.iter().any(|own| is_it(&own.geometry));
        let losses = [
            (any(|own| own.triangle_count() == 0 && !own.indices.is_empty()), "its points and lines are not pushed"),
            (
                any(|own| own.triangle_count() > 0 && own.normals.is_empty()),
                "it has no normals, so smooth ones are made",
            ),
            (
                any(|own| (0..own.positions.len()).any(|at| own.weights(at).count() > WEIGHTS)),
                "only each vertex's four heaviest bones are kept",
            ),
            (mesh.instances.is_some(), "only one of its instances is pushed"),
            (!matches!(mesh.first_person, crate::scene::FirstPerson::Auto), "its first-person setting is not pushed"),
        ];
        losses.into_iter().filter_map(|(applies, loss)| applies.then_some(loss))
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter()
    }

    /// Nodes.
    pub fn bones(&self) -> impl Iterator<Item = usize> {
        self.bones.iter().map(|(node, ..)| *node)
    }

    fn geometries(&self) -> impl Iterator<Item = &Geometry> {
        self.parts.iter().map(|own| &*own.geometry)
    }

    fn has_tangents(&self) -> bool {
        self.geometries().any(|own| !own.tangents.is_empty())
    }

    fn has_colors(&self) -> bool {
        self.geometries().any(|own| !own.colors.is_empty())
    }

    fn uv_sets(&self) -> usize {
        self.geometries().map(|own| own.uv_sets.len()).max().unwrap_or(0)
    }

    /// Whether a shape turns normals, and tangents.
    fn turns(&self, shape: usize) -> [bool; 2] {
        let targets = || self.geometries().filter_map(|own| own.morph_targets.get(shape));
        let any = |part: fn(&MorphDelta) -> Vec3| {
            targets().flat_map(|own: &MorphTarget| &own.deltas).any(|own| part(own) != Vec3::ZERO)
        };
        [any(|own| own.normal), self.has_tangents() && any(|own| own.tangent)]
    }

    pub fn request(&self) -> Value {
        let shape = |(index, name)| {
            let [normals, tangents] = self.turns(index);
            json!({ "name": name, "hasNormalDeltas": normals, "hasTangentDeltas": tangents, "frames": [{ "position": 1 }] })
        };
        let bone = |(_, name, bind): &(usize, String, Affine3A)| {
            let rows = Mat4::from(*bind).transpose().to_cols_array().into_iter().enumerate();
            json!({ "name": name, "bindPose": Value::from_iter(rows.map(|(at, own)| (format!("m{}{}", at / 4, at % 4), number(own + 0.0)))) })
        };
        json!({
            "$type": "importMeshRawData",
            "vertexCount": self.geometries().map(|own| own.positions.len()).sum::<usize>(),
            "hasNormals": true,
            "hasTangents": self.has_tangents(),
            "hasColors": self.has_colors(),
            "boneWeightCount": if self.bones.is_empty() { 0 } else { WEIGHTS },
            "uvChannelDimensions": vec![2; self.uv_sets()],
            "submeshes": Vec::from_iter(self.geometries().map(|own| json!({ "$type": "triangles", "triangleCount": own.triangle_count() }))),
            "blendshapes": Vec::from_iter(self.shapes.iter().enumerate().map(shape)),
            "bones": Vec::from_iter(self.bones.iter().map(bone)),
        })
    }

    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(self.request().to_string().as_bytes());
        self.write(&mut |bytes| hasher.update(bytes));
        hasher.digest()
    }

    pub fn payload(&self) -> Vec<u8> {
        let mut payload = Vec::new();
        self.write(&mut |bytes| payload.extend_from_slice(bytes));
        payload
    }

    fn write(&self, out: &mut dyn FnMut(&[u8])) {
        let local = |vector: &Vec3| self.space.local(*vector);
        self.block(out, |own| own.positions.iter().map(local).collect(), Vec3::ZERO);
        self.block(out, |own| normals(own).iter().map(local).collect(), Vec3::Y);
        if self.has_tangents() {
            let mirrored = |own: &Vec4| local(&own.truncate()).extend(-own.w);
            self.block(out, |own| own.tangents.iter().map(mirrored).collect(), Vec4::X + Vec4::W);
        }
        if self.has_colors() {
            self.block(out, |own| own.colors.clone(), Vec4::ONE);
        }
        for set in 0..self.uv_sets() {
            self.block(
                out,
                |own| own.uv_sets.get(set).into_iter().flatten().map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect(),
                Vec2::ZERO,
            );
        }
        if let Some(last) = self.bones.len().checked_sub(1) {
            let skinned = |own: &Geometry| if own.influence_sets.is_empty() { 0 } else { own.positions.len() };
            self.block(
                out,
                |own| (0..skinned(own)).map(|at| heaviest(own.weights(at))).collect(),
                heaviest([(last, 1.0)].into_iter()),
            );
        }
        let mut first = 0;
        for Geometry { indices, positions, .. } in self.geometries() {
            // The mirror has turned every triangle over.
            out(cast_slice(&Vec::from_iter(
                indices.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(|own| first + own)),
            )));
            first += positions.len() as u32;
        }
        for shape in 0..self.shapes.len() {
            let [normals, tangents] = self.turns(shape);
            type Pick = fn(&MorphDelta) -> Vec3;
            let kinds: [(bool, Pick); 3] =
                [(true, |own| own.position), (normals, |own| own.normal), (tangents, |own| own.tangent)];
            for (_, part) in kinds.into_iter().filter(|(is_sent, _)| *is_sent) {
                let dense = |own: &Geometry| {
                    let mut all = vec![Vec3::ZERO; own.positions.len()];
                    own.morph_targets
                        .get(shape)
                        .iter()
                        .flat_map(|own| &own.deltas)
                        .for_each(|own| all[own.vertex as usize] = local(&part(own)));
                    all
                };
                self.block(out, dense, Vec3::ZERO);
            }
        }
    }

    /// One attribute of every vertex. A part that lacks it has `absent`.
    fn block<T: Pod>(&self, out: &mut dyn FnMut(&[u8]), values: impl Fn(&Geometry) -> Vec<T>, absent: T) {
        for geometry in self.geometries() {
            let mut own = values(geometry);
            own.resize(geometry.positions.len(), absent);
            out(cast_slice(&own));
        }
    }
}

fn normals(geometry: &Geometry) -> Vec<Vec3> {
    if !geometry.normals.is_empty() {
        return geometry.normals.clone();
    }
    let mut sums = vec![Vec3::ZERO; geometry.positions.len()];
    for triangle in geometry.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|own| geometry.positions[own as usize]);
        triangle.iter().for_each(|&own| sums[own as usize] += (b - a).cross(c - a));
    }
    sums.into_iter().map(|own| own.normalize_or(Vec3::Y)).collect()
}

/// Pairs of a bone and the bits of its weight. A vertex with none follows the first bone, as it does in a picture.
fn heaviest(weights: impl Iterator<Item = (usize, f32)>) -> [[u32; 2]; WEIGHTS] {
    let mut all = Vec::from_iter(weights);
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.extend(all.is_empty().then_some((0, 1.0)));
    all.resize(WEIGHTS, (0, 0.0));
    let total: f32 = all.iter().map(|(_, weight)| weight).sum();
    std::array::from_fn(|at| [all[at].0 as u32, (all[at].1 / total).to_bits()])
}
