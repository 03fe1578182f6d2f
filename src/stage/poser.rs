//! A pose into layers. What the last pose made is kept, so only what has moved costs anything.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};
use glam::Affine3A;
use rayon::prelude::*;

use super::diagram::stand_in;
use super::layer::Batcher;
use super::{Item, Joints, PlacedLight, Placement, Shapes, Stance};
use crate::animate::{Deformed, Deformer, Pose, with_binds};
use crate::avatar::region;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::scene::{Bone, Bounds, FirstPerson, Geometry, Material, Part, Scene, Shading, Shared};
use crate::shot::{Shot, View};

#[derive(Clone)]
pub struct Poser {
    pub load: Load,
    /// The instance of a map that it poses, if it poses just one.
    pub entity: Option<usize>,
    shown: Arc<[bool]>,
    pieces: Arc<[Piece]>,
    deformers: Arc<HashMap<Shared<Geometry>, Deformer>>,
    shaped: HashMap<Shaping, Shaped>,
    /// Each skin's in the last pose.
    joints: HashMap<usize, Joints>,
    /// The materials that expressions changed in the last pose, and those expressions' weights.
    tinted: (Vec<f32>, HashMap<Shared<Material>, Shared<Material>>),
    last: Option<(Shared<Stance>, Vec<Placed>)>,
    /// For each piece, whether it has ever changed.
    moves: Vec<bool>,
}

/// How much there is to draw.
#[derive(Clone, Copy, Default)]
pub struct Load {
    placements: u64,
    triangles: u64,
    waters: u64,
}

impl Load {
    /// Both together, unless that is past a limit.
    pub fn plus(self, other: Self) -> Result<Self> {
        let (placements, triangles) = (self.placements + other.placements, self.triangles + other.triangles);
        limits::PLACEMENTS.check(placements)?;
        limits::TRIANGLES.check(triangles)?;
        limits::WATER_MESHES.check(self.waters + other.waters)?;
        Ok(Self { placements, triangles, waters: self.waters + other.waters })
    }
}

/// A piece in one pose: what it is, its bounds if they are finite, and its node's place.
type Placed = (Item, Option<Bounds>, Affine3A);

/// A part of a mesh that is drawn.
struct Piece {
    node: usize,
    /// The first node that has the same skin, if it has one.
    skin: Option<usize>,
    part: Part,
    /// The part's geometry, or a cut of it with the same vertices.
    drawn: Shared<Geometry>,
    is_seen: bool,
    casts_shadow: bool,
}

/// A geometry in one pose. Copies that have the same one share one result.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Shaping {
    geometry: Shared<Geometry>,
    /// The bits of the weights of those shapes that move it.
    weights: Vec<u32>,
    joints: Option<Joints>,
}

/// What of a piece's pose is left to the device.
struct Left {
    joints: Joints,
    shapes: Option<Shapes>,
    loose_bounds: Bounds,
    is_mirrored: bool,
}

/// The bounds are `None` if a vertex is not finite.
type Shaped = (Option<Shared<Deformed>>, Option<Bounds>);

impl Poser {
    pub fn new(scene: &Scene, shot: &Shot, hidden: &[usize], only: Option<&[usize]>) -> Result<Self> {
        let unworn = (0..scene.nodes.len())
            .filter(|&node| scene.nodes[node].role.as_ref().is_some_and(|role| *role != shot.role));
        let shown: Arc<[bool]> =
            scene.subtrees(hidden.iter().copied().chain(unworn)).into_iter().map(|is_gone| !is_gone).collect();
        let isolated = only.map(|roots| scene.subtrees(roots.iter().copied()));
        let is_drawn = |node: usize| shown[node] && isolated.as_ref().is_none_or(|own| own[node]);
        let meshes = scene.meshes().filter(|(node, mesh)| is_drawn(*node) && !mesh.is_disabled);
        let mut load = Load::default();
        for (mesh, part) in meshes.clone().flat_map(|(_, mesh)| mesh.parts.iter().map(move |part| (mesh, part))) {
            let placements = mesh.instances.as_ref().map_or(1, |instances| instances.len() as u64);
            let (triangles, is_water) =
                (part.geometry.triangle_count() as u64, part.material.shading == Shading::Water);
            load = load.plus(Load {
                placements,
                triangles: placements * triangles,
                waters: placements * u64::from(is_water),
            })?;
        }

        let head = scene.bone(Bone::Head).filter(|_| shot.view == View::FirstPerson);
        let headless: Option<Vec<bool>> =
            head.map(|head| scene.subtrees([head]).iter().map(|is_head| !is_head).collect());
        let (mut pieces, mut skins) = (Vec::new(), HashMap::new());
        for (node, mesh) in meshes {
            let skin =
                mesh.skin.as_ref().map(|own| *skins.entry((own.joint_from_mesh.as_ptr(), &own.joints)).or_insert(node));
            for (slot, Part { geometry, .. }) in
                mesh.parts.iter().enumerate().filter(|(_, part)| !part.geometry.indices.is_empty())
            {
                let part = match shot.debug.filter(|view| view.is_diagram()) {
                    Some(view) => stand_in(view, geometry, mesh.skin.as_ref()),
                    None => Part {
                        geometry: geometry.clone(),
                        material: mesh.material(slot, shot.variant.as_deref()).clone(),
                    },
                };
                let skin = skin.filter(|_| !part.geometry.influence_sets.is_empty());
                let mut add = |drawn: Shared<Geometry>, is_seen: bool, casts: bool| {
                    let casts_shadow = casts && !mesh.casts_no_shadow;
                    let is_drawn = (is_seen || casts_shadow) && !drawn.indices.is_empty();
                    pieces.extend(is_drawn.then(|| Piece {
                        node,
                        skin,
                        part: part.clone(),
                        drawn,
                        is_seen,
                        casts_shadow,
                    }));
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
        let deformers = Arc::new(geometries.into_iter().map(|own| (own.clone(), Deformer::new(own.clone()))).collect());
        let (shaped, joints, tinted, last) = Default::default();
        Ok(Self {
            load,
            entity: None,
            shown,
            moves: vec![false; pieces.len()],
            pieces: pieces.into(),
            deformers,
            shaped,
            joints,
            tinted,
            last,
        })
    }

    /// The stance that it made last.
    pub fn last(&self) -> Option<Shared<Stance>> {
        self.last.as_ref().map(|(stance, _)| stance.clone())
    }

    pub fn flatten(&mut self, scene: &Scene, pose: Pose) -> Shared<Stance> {
        if let Some(same) = self.last().filter(|last| last.pose == pose) {
            return same;
        }
        self.tint(scene, &pose);
        let placed = self.place(scene, &pose);
        let mut kept = [0, 1].map(|slot| self.last.as_ref().map(|(stance, _)| stance.layers[slot].clone()));
        let before = self.last.iter().flat_map(|(_, before)| before);
        for (moves, _) in self.moves.iter_mut().zip(before.zip(&placed)).filter(|(_, (then, now))| then != now) {
            kept = [kept[0].take().filter(|_| *moves), None];
            *moves = true;
        }
        let mut lost = BTreeSet::new();
        let layers = [0, 1].map(|slot| {
            kept[slot].take().unwrap_or_else(|| self.gather(scene, &placed, slot == 1, &mut lost).finish(slot == 1))
        });
        let nodes = scene.nodes.iter().enumerate().filter(|(index, _)| self.shown[*index]);
        let lights = nodes.filter_map(|(index, node)| Some(PlacedLight::new(node.light?, pose.world_from_node[index])));
        let earlier = self.last.iter().flat_map(|(stance, _)| stance.diagnostics.iter().cloned());
        let diagnostics: crate::Diagnostics =
            earlier.chain(lost.into_iter().map(|node| unplaced(&scene.nodes[node].name))).collect();
        let (lights, shown, diagnostics) = (lights.collect(), self.shown.clone(), diagnostics.to_vec());
        self.last.insert((Shared::new(Stance { pose, layers, lights, shown, diagnostics }), placed)).0.clone()
    }

    /// Morphs and skins each piece, on all cores, unless that can be left to the device.
    fn place(&mut self, scene: &Scene, pose: &Pose) -> Vec<Placed> {
        let mut before = std::mem::take(&mut self.joints);
        let (mut missing, mut kept) = (HashMap::new(), HashMap::new());
        let plan = |(index, piece): (usize, &Piece)| {
            let (geometry, weights) = (&piece.part.geometry, &pose.shape_weights[piece.node]);
            let of_skin = |node: usize| {
                let skin = scene.nodes[node].mesh.as_ref()?.skin.as_ref()?;
                let work_out = || reused(before.remove(&node), pose.joint_matrices(skin));
                Some(self.joints.entry(node).or_insert_with(work_out).clone())
            };
            let (mut joints, deformer) = (piece.skin.and_then(of_skin), &self.deformers[geometry]);
            let may_leave = joints.as_ref().filter(|_| self.entity.is_some() && piece.suits_device());
            let mut left = may_leave.and_then(|own| deformer.loose_bounds(weights, own)).and_then(
                |(loose_bounds, is_mirrored)| {
                    Some(Left { joints: joints.take()?, shapes: None, loose_bounds, is_mirrored })
                },
            );
            if let Some(Left { shapes, .. }) = &mut left
                && let Some(now) = deformer.shapes(weights)
            {
                let last = self.last.as_ref().and_then(|(_, placed)| placed[index].0.shapes.clone());
                *shapes = (!now.is_empty()).then(|| reused(last, now));
                return (None, left);
            }
            let active = weights.iter().zip(&geometry.morph_targets).filter(|(_, target)| !target.deltas.is_empty());
            let bits = active.map(|(weight, _)| weight.to_bits()).collect();
            let shaping = Shaping { geometry: geometry.clone(), weights: bits, joints };
            match self.shaped.remove_entry(&shaping) {
                Some((key, shaped)) => _ = kept.insert(key, shaped),
                None if kept.contains_key(&shaping) => {}
                None => _ = missing.insert(shaping.clone(), &weights[..]),
            }
            (Some(shaping), left)
        };
        let planned: Vec<_> = self.pieces.iter().enumerate().map(plan).collect();
        let deform = |(shaping, weights): (Shaping, &[f32])| {
            let deformed =
                self.deformers[&shaping.geometry].deform(weights, shaping.joints.as_ref().map(|own| &own[..]));
            let positions = deformed.as_ref().map_or(&shaping.geometry.positions, |deformed| &deformed.positions);
            let bounds = positions.iter().all(|own| own.is_finite()).then(|| Bounds::around(positions.iter().copied()));
            (shaping, (deformed.map(Shared::new), bounds))
        };
        // A map's avatars already have a core each.
        if self.entity.is_some() {
            kept.extend(missing.into_iter().map(deform));
        } else {
            kept.par_extend(missing.into_par_iter().map(deform));
        }
        self.shaped = kept;

        let placed = self.pieces.iter().zip(planned).map(|(piece, (shaping, left))| {
            let (deformed, bounds) = shaping.map(|own| self.shaped[&own].clone()).unwrap_or_default();
            let (joints, shapes, bounds, is_mirrored) = left.map_or((None, None, bounds, false), |own| {
                (Some(own.joints), own.shapes, Some(own.loose_bounds), own.is_mirrored)
            });
            let material = self.tinted.1.get(&piece.part.material).unwrap_or(&piece.part.material).clone();
            let (&Piece { node, is_seen, casts_shadow, .. }, geometry) = (piece, piece.drawn.clone());
            // Only its joints place a skinned mesh.
            let world = if piece.skin.is_some() { Affine3A::IDENTITY } else { pose.world_from_node[node] };
            (Item { geometry, deformed, joints, shapes, is_mirrored, material, is_seen, casts_shadow }, bounds, world)
        });
        placed.collect()
    }

    fn tint(&mut self, scene: &Scene, pose: &Pose) {
        let tints = scene.expressions.iter().any(|own| !own.materials.is_empty());
        if tints && self.tinted.0 != pose.expression_weights {
            let tinted = |own: &Shared<Material>| {
                Some((own.clone(), Shared::new(with_binds(own, &scene.expressions, &pose.expression_weights)?)))
            };
            self.tinted = (pose.expression_weights.clone(), scene.materials().into_iter().filter_map(tinted).collect());
        }
    }

    /// The pieces that move, or the others. `lost` gets the nodes with something that could not be placed.
    fn gather(&self, scene: &Scene, placed: &[Placed], moves: bool, lost: &mut BTreeSet<usize>) -> Batcher {
        let (mut batcher, mut orders) = (Batcher::default(), 0..);
        for ((piece, (item, bounds, world_from_node)), &own) in self.pieces.iter().zip(placed).zip(&self.moves) {
            let instances = scene.nodes[piece.node].mesh.as_ref().and_then(|mesh| mesh.instances.as_deref());
            for (&instance, order) in
                instances.unwrap_or(&[Affine3A::IDENTITY]).iter().zip(&mut orders).filter(|_| own == moves)
            {
                let placement = Placement { world_from_mesh: *world_from_node * instance, order, node: piece.node };
                let placement = self.entity.map_or(placement, |own| placement.for_entity(own, Affine3A::IDENTITY));
                if !bounds.is_some_and(|bounds| batcher.add(item, bounds, placement)) {
                    lost.insert(piece.node);
                }
            }
        }
        batcher
    }
}

impl Piece {
    /// Water and glass need their true shape.
    fn suits_device(&self) -> bool {
        let Part { geometry, material } = &self.part;
        geometry.influence_sets.len() == 1 && material.shading != Shading::Water && !material.refracts()
    }
}

/// `old` if it holds the same, so that what was made from it is kept.
fn reused<T: PartialEq>(old: Option<Shared<T>>, now: T) -> Shared<T> {
    old.filter(|old| **old == now).unwrap_or_else(|| Shared::new(now))
}

pub fn unplaced(name: &str) -> Diagnostic {
    let message = format!("`{name}` is not drawn: its place is not finite, or is too far away");
    Diagnostic::error(Code::BadModel, message, "correct its transform, its instances or its bind matrices")
}
