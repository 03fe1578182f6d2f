//! A pose into batches. What the last pose deformed is kept, so only what has moved costs anything.

use std::collections::{BTreeSet, HashMap, HashSet};

use glam::{Affine3A, Mat3A, Vec3};
use rayon::prelude::*;

use super::{Batch, PlacedLight, Placement, Posed};
use crate::animate::{Deformed, Deformer, Pose, with_binds};
use crate::avatar::region;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::scene::{Bone, Bounds, FirstPerson, Geometry, Material, Mesh, Part, Scene, Shared, Skin};
use crate::shot::{Shot, View};

/// Past this, squared distances overflow 32-bit floats.
const FARTHEST_M: f32 = 1e15;

pub struct Poser {
    shown: Vec<bool>,
    pieces: Vec<Piece>,
    deformers: HashMap<Shared<Geometry>, Deformer>,
    shaped: HashMap<Shaping, Shaped>,
    /// The materials that expressions changed in the last pose, and those expressions' weights.
    tinted: (Vec<f32>, HashMap<Shared<Material>, Shared<Material>>),
}

/// A part of a mesh that is drawn.
struct Piece {
    node: usize,
    part: Part,
    /// The part's geometry, or a cut of it with the same vertices.
    drawn: Shared<Geometry>,
    is_seen: bool,
    casts_shadow: bool,
}

/// A geometry and the bits of its shapes' weights and joints' matrices, so that copies in one pose share one result.
type Shaping = (Shared<Geometry>, Vec<u32>);
/// The bounds are `None` if a vertex is not finite.
type Shaped = (Option<Shared<Deformed>>, Option<Bounds>);

impl Poser {
    pub fn new(scene: &Scene, shot: &Shot) -> Result<Self> {
        let shown = shown_nodes(scene, shot)?;
        let meshes = scene.meshes().filter(|(node, mesh)| shown[*node] && !mesh.is_disabled);
        let copies = |mesh: &Mesh| mesh.instances.as_ref().map_or(1, |instances| instances.len() as u64);
        let total = |each: fn(&Part) -> u64| {
            meshes.clone().map(|(_, mesh)| copies(mesh) * mesh.parts.iter().map(each).sum::<u64>()).sum()
        };
        limits::PLACEMENTS.check(total(|_| 1))?;
        limits::TRIANGLES.check(total(|part| part.geometry.triangle_count() as u64))?;

        let head = scene.bone(Bone::Head).filter(|_| shot.view == View::FirstPerson);
        let headless: Option<Vec<bool>> =
            head.map(|head| scene.subtrees([head]).iter().map(|is_head| !is_head).collect());
        let mut pieces = Vec::new();
        for (node, mesh) in meshes {
            for part in mesh.parts.iter().filter(|part| !part.geometry.indices.is_empty()) {
                let mut add = |drawn: Shared<Geometry>, is_seen: bool, casts: bool| {
                    let casts_shadow = casts && !mesh.casts_no_shadow;
                    let is_drawn = (is_seen || casts_shadow) && !drawn.indices.is_empty();
                    pieces.extend(is_drawn.then(|| Piece { node, part: part.clone(), drawn, is_seen, casts_shadow }));
                };
                let whole = part.geometry.clone();
                // The wearer's shadow is the one that others see.
                match (mesh.first_person, &headless, &mesh.skin) {
                    (FirstPerson::WearerOnly, _, _) => add(whole, headless.is_some(), false),
                    (FirstPerson::Both, _, _) | (_, None, _) => add(whole, true, true),
                    (FirstPerson::OthersOnly, _, _) => add(whole, false, true),
                    (FirstPerson::Auto, Some(headless), None) => add(whole, headless[node], true),
                    (FirstPerson::Auto, Some(headless), Some(skin)) => {
                        add(
                            Shared::new(region::cut(&whole, &region::weighted_to(&whole, skin, headless))),
                            true,
                            false,
                        );
                        add(whole, false, true);
                    }
                }
            }
        }
        let geometries: HashSet<_> = pieces.iter().map(|piece| &piece.part.geometry).collect();
        let deformers = geometries.into_iter().map(|own| (own.clone(), Deformer::new(own.clone()))).collect();
        Ok(Self { shown, pieces, deformers, shaped: HashMap::new(), tinted: Default::default() })
    }

    pub fn flatten(&mut self, scene: &Scene, pose: Pose, time_s: f64) -> Posed {
        let shaped = self.shape(scene, &pose);
        self.tint(scene, &pose);
        let (batches, lost) = self.gather(scene, &pose, shaped);
        let lost = lost.into_iter().map(|node| {
            let message =
                format!("`{}` is not drawn: its place is not finite, or is too far away", scene.nodes[node].name);
            Diagnostic::error(Code::BadModel, message, "correct its transform, its instances or its bind matrices")
        });
        let nodes = scene.nodes.iter().enumerate().filter(|(index, _)| self.shown[*index]);
        let lights = nodes.filter_map(|(index, node)| Some(PlacedLight::new(node.light?, pose.world_from_node[index])));
        let (lights, shown, diagnostics) = (lights.collect(), self.shown.clone(), lost.collect());
        let mut bounds = Bounds::EMPTY;
        let posed = Posed { time_s, pose, batches, lights, bounds, floor_y: 0.0, head: None, shown, diagnostics };
        posed.outline(|point| bounds = bounds.union(Bounds { min: point, max: point }));
        let bounds = if bounds.is_empty() { Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) } } else { bounds };
        Posed { bounds, floor_y: bounds.min.y, ..posed }
    }

    /// Morphs and skins each piece, on all cores.
    fn shape(&mut self, scene: &Scene, pose: &Pose) -> Vec<Shaped> {
        let inputs = |piece: &Piece| {
            let joints = piece.skin(scene).map(|skin| pose.joint_matrices(skin));
            let numbers = joints.iter().flatten().flat_map(Affine3A::to_cols_array);
            let bits = pose.shape_weights[piece.node].iter().copied().chain(numbers).map(f32::to_bits).collect();
            ((piece.part.geometry.clone(), bits), (piece.node, joints))
        };
        let inputs: Vec<(Shaping, _)> = self.pieces.iter().map(inputs).collect();
        let distinct: HashMap<_, _> = inputs.iter().map(|(shaping, inputs)| (shaping, inputs)).collect();
        let shaped = distinct.into_par_iter().map(|(shaping, (node, joints))| {
            let shaped = self.shaped.get(shaping).cloned().unwrap_or_else(|| {
                let deformed = self.deformers[&shaping.0].deform(&pose.shape_weights[*node], joints.as_deref());
                let positions = deformed.as_ref().map_or(&shaping.0.positions, |deformed| &deformed.positions);
                let bounds =
                    positions.iter().all(|own| own.is_finite()).then(|| Bounds::around(positions.iter().copied()));
                (deformed.map(Shared::new), bounds)
            });
            (shaping.clone(), shaped)
        });
        self.shaped = shaped.collect();
        inputs.iter().map(|(shaping, _)| self.shaped[shaping].clone()).collect()
    }

    fn tint(&mut self, scene: &Scene, pose: &Pose) {
        if self.tinted.0 != pose.expression_weights {
            let tinted = |own: &Shared<Material>| {
                Some((own.clone(), Shared::new(with_binds(own, &scene.expressions, &pose.expression_weights)?)))
            };
            self.tinted = (pose.expression_weights.clone(), scene.materials().into_iter().filter_map(tinted).collect());
        }
    }

    /// Gives the batches, and the nodes with something that could not be placed.
    fn gather(&self, scene: &Scene, pose: &Pose, shaped: Vec<Shaped>) -> (Vec<Batch>, BTreeSet<usize>) {
        let (mut batches, mut known) = (Vec::<Batch>::new(), HashMap::new());
        let (mut orders, mut lost) = (0.., BTreeSet::new());
        for (piece, (deformed, bounds)) in self.pieces.iter().zip(shaped) {
            let Piece { node, is_seen, casts_shadow, .. } = *piece;
            let material = self.tinted.1.get(&piece.part.material).unwrap_or(&piece.part.material);
            // Only its joints place a skinned mesh.
            let world_from_node =
                if piece.skin(scene).is_some() { Affine3A::IDENTITY } else { pose.world_from_node[node] };
            let instances = scene.nodes[node].mesh.as_ref().and_then(|mesh| mesh.instances.as_deref());
            let places = instances.unwrap_or(&[Affine3A::IDENTITY]).iter().map(|&instance| world_from_node * instance);
            // Scaling to nothing is a common way to hide a mesh, and must not widen the bounds.
            for (world_from_mesh, order) in places.filter(|place| place.matrix3 != Mat3A::ZERO).zip(&mut orders) {
                let is_in_reach = |corner: &Vec3| world_from_mesh.transform_point3(*corner).length() < FARTHEST_M;
                let Some(bounds) = bounds.filter(|bounds| bounds.corners().iter().all(is_in_reach)) else {
                    lost.insert(node);
                    continue;
                };
                let mirrored = world_from_mesh.matrix3.determinant() < 0.0;
                let key = (&piece.drawn, deformed.clone(), material, [mirrored, is_seen, casts_shadow]);
                let index = *known.entry(key).or_insert_with(|| {
                    let (geometry, deformed, material) = (piece.drawn.clone(), deformed.clone(), material.clone());
                    let placements = Vec::new();
                    batches.push(Batch {
                        geometry,
                        deformed,
                        material,
                        mirrored,
                        is_seen,
                        casts_shadow,
                        bounds,
                        placements,
                    });
                    batches.len() - 1
                });
                batches[index].placements.push(Placement { world_from_mesh, order });
            }
        }
        (batches, lost)
    }
}

impl Piece {
    fn skin<'a>(&self, scene: &'a Scene) -> Option<&'a Skin> {
        scene.nodes[self.node].mesh.as_ref()?.skin.as_ref().filter(|_| !self.part.geometry.influence_sets.is_empty())
    }
}

fn shown_nodes(scene: &Scene, shot: &Shot) -> Result<Vec<bool>> {
    let hidden = shot.hide.iter().map(|target| scene.find(target).map_err(|error| error.about("--hide")));
    let unworn =
        (0..scene.nodes.len()).filter(|&node| scene.nodes[node].role.as_ref().is_some_and(|role| *role != shot.role));
    let gone = scene.subtrees(hidden.collect::<Result<Vec<_>>>()?.into_iter().chain(unworn));
    Ok(gone.into_iter().map(|is_gone| !is_gone).collect())
}
