//! Things to draw, with a spatial index. A layer never changes, so whatever is derived from one can be kept.

use std::sync::OnceLock;

use foldhash::HashMap;
use glam::{Affine3A, Mat3A, Vec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RStarInsertionStrategy, RTree, RTreeObject, RTreeParams, SelectionFunction};

use super::{Frustum, Pool};
use crate::animate::{Deformed, ShapeDeltas, posed_positions};
use crate::scene::{Bounds, Geometry, Material, Shared};

/// Past this, squared distances overflow 32-bit floats.
const FARTHEST_M: f32 = 1e15;

/// A placement's box, with its batch and its index there.
type Entry = GeomWithData<Rectangle<[f32; 3]>, [u32; 2]>;

pub struct Layer {
    /// In the order in which the scene first uses them.
    pub batches: Vec<Batch>,
    pub pools: Vec<Pool>,
    pub bounds: Bounds,
    /// Whether it holds what has been seen to move, and so will soon be replaced.
    pub moves: bool,
    pub has_moving_surfaces: bool,
    index: RTree<Entry, WideNodes>,
}

/// One node holds all of most avatars, whose index is made anew for every frame.
struct WideNodes;

impl RTreeParams for WideNodes {
    const MIN_SIZE: usize = 4;
    const MAX_SIZE: usize = 16;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// For each joint of a skin, the matrix that carries a vertex into the world.
pub type Joints = Shared<Vec<Affine3A>>;

pub type Shapes = Shared<Vec<(Shared<ShapeDeltas>, f32)>>;

/// A geometry in one pose and one material.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Item {
    pub geometry: Shared<Geometry>,
    /// What the pose makes of its vertices, if it changes them.
    pub deformed: Option<Shared<Deformed>>,
    /// A skin that is still to be applied. A map's avatars leave that to the device, which can then draw a mesh for all of
    /// them at once.
    pub joints: Option<Joints>,
    /// The blend shapes that go before that skin, and their weights, if any are left to the device too.
    pub shapes: Option<Shapes>,
    /// Those joints turn it inside out.
    pub is_mirrored: bool,
    pub material: Shared<Material>,
    /// If not, it is there for its shadow alone.
    pub is_seen: bool,
    pub casts_shadow: bool,
}

/// Copies of one item that can be drawn in one call.
pub struct Batch {
    pub item: Item,
    /// The placements turn the geometry inside out, so its front faces wind the other way.
    pub mirrored: bool,
    /// In the space of [`Self::positions`]. They are loose around an item that has `joints`.
    pub bounds: Bounds,
    pub placements: Vec<Placement>,
    skinned: OnceLock<Vec<Vec3>>,
}

#[derive(Clone, Copy)]
pub struct Placement {
    pub world_from_mesh: Affine3A,
    /// The place in the scene's own order, which settles ties in sorting.
    pub order: u64,
    /// In the scene that it comes from.
    pub node: usize,
}

impl Placement {
    /// A copy of it for one of a map's entities.
    pub(super) fn for_entity(self, index: usize, world_from_entity: Affine3A) -> Self {
        Self {
            world_from_mesh: world_from_entity * self.world_from_mesh,
            order: ((index as u64 + 1) << 32) + self.order,
            ..self
        }
    }

    pub fn entity(&self) -> Option<usize> {
        ((self.order >> 32) as usize).checked_sub(1)
    }
}

/// Some of a batch's placements.
pub struct Run<'a> {
    pub batch: &'a Batch,
    /// A part of the batch's geometry that was made for one view, to draw in its place.
    pub cut: Option<Shared<Geometry>>,
    pub placements: Vec<&'a Placement>,
}

impl Batch {
    pub fn positions(&self) -> &[Vec3] {
        let Item { geometry, deformed, joints, shapes, .. } = &self.item;
        let shapes = shapes.as_ref().map_or(&[][..], |own| own);
        let own = deformed.as_ref().map_or(&geometry.positions, |deformed| &deformed.positions);
        joints
            .as_ref()
            .map_or(own, |joints| self.skinned.get_or_init(|| posed_positions(own, geometry, shapes, joints)))
    }

    /// A placement's triangles in the world, with their front faces wound anticlockwise.
    pub fn triangles(&self, placement: &Placement) -> impl Iterator<Item = [Vec3; 3]> {
        let (geometry, positions) = (&self.item.geometry, self.positions());
        geometry.indices.as_chunks().0.iter().take(geometry.triangle_count()).map(move |&[a, b, c]| {
            let corners = if self.mirrored { [a, c, b] } else { [a, b, c] };
            corners.map(|vertex| placement.world_from_mesh.transform_point3(positions[vertex as usize]))
        })
    }
}

/// Sorts placements into the batches of a layer.
#[derive(Default)]
pub(super) struct Batcher {
    batches: Vec<Batch>,
    known: HashMap<(Item, bool), usize>,
    entries: Vec<Entry>,
}

impl Batcher {
    /// Says whether it could be placed. `bounds` are in the mesh's space.
    pub fn add(&mut self, item: &Item, bounds: Bounds, placement: Placement) -> bool {
        let matrix = placement.world_from_mesh;
        // Scaling to nothing is a common way to hide a mesh, and must not widen the bounds.
        if matrix.matrix3 == Mat3A::ZERO {
            return true;
        }
        let Bounds { min, max } = bounds.transformed(&matrix);
        if !(min.length() < FARTHEST_M && max.length() < FARTHEST_M) {
            return false;
        }
        let mirrored = (matrix.matrix3.determinant() < 0.0) != item.is_mirrored;
        let is_last = self.batches.last().is_some_and(|last| (&last.item, last.mirrored) == (item, mirrored));
        let count = self.batches.len();
        let index = match item.joints {
            _ if is_last => count - 1,
            // The renderer joins those that are alike, whatever their layer.
            Some(_) => count,
            None => *self.known.entry((item.clone(), mirrored)).or_insert(count),
        };
        if index == count {
            let (placements, skinned) = Default::default();
            self.batches.push(Batch { item: item.clone(), mirrored, bounds, placements, skinned });
        }
        let placements = &mut self.batches[index].placements;
        self.entries
            .push(Entry::new(Rectangle::from_corners(min.into(), max.into()), [index as u32, placements.len() as u32]));
        placements.push(placement);
        true
    }

    pub fn finish(self, moves: bool) -> Shared<Layer> {
        let Self { batches, entries, .. } = self;
        let has_moving_surfaces = batches.iter().any(|batch| batch.item.material.moves());
        let (pools, index) = (Pool::all(&batches), RTree::bulk_load_with_params(entries));
        let mut layer = Layer { batches, pools, bounds: Bounds::EMPTY, moves, has_moving_surfaces, index };
        let mut bounds = Bounds::EMPTY;
        layer.visit_hull(false, |point| bounds = bounds.union(Bounds { min: point, max: point }));
        layer.bounds = bounds;
        Shared::new(layer)
    }
}

impl Layer {
    /// Visits points whose hull holds everything: every vertex, unless there are too many.
    pub fn outline(&self, visit: impl FnMut(Vec3)) {
        self.visit_hull(true, visit);
    }

    /// Of all its placements.
    pub(super) fn vertex_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.item.geometry.positions.len() * batch.placements.len()).sum()
    }

    /// Unless it `skins`, an item that has `joints` stands as its box.
    pub(super) fn visit_hull(&self, skins: bool, mut visit: impl FnMut(Vec3)) {
        let are_few = self.vertex_count() <= 4_000_000;
        for batch in &self.batches {
            let corners = batch.bounds.corners();
            let points = if are_few && (skins || batch.item.joints.is_none()) { batch.positions() } else { &corners };
            for placement in &batch.placements {
                points.iter().for_each(|&point| visit(placement.world_from_mesh.transform_point3(point)));
            }
        }
    }

    /// What `touches` says yes to, by batch and in the scene's order. It must say yes to any box around one that it does.
    pub fn find(&self, touches: impl Fn(Bounds) -> bool) -> Vec<Run<'_>> {
        let mut found: Vec<_> =
            self.index.locate_with_selection_function(Search(touches)).map(|own| own.data).collect();
        found.sort_unstable();
        let run = |same: &[[u32; 2]]| {
            let batch = &self.batches[same[0][0] as usize];
            Run { batch, cut: None, placements: same.iter().map(|own| &batch.placements[own[1] as usize]).collect() }
        };
        found.chunk_by(|a, b| a[0] == b[0]).map(run).collect()
    }

    /// The box around all that is in a frustum.
    pub fn bounds_in(&self, frustum: &Frustum) -> Bounds {
        let found = self.index.locate_with_selection_function(Search(|bounds| frustum.touches(bounds)));
        found.map(|entry| bounds_of(&entry.envelope())).fold(Bounds::EMPTY, Bounds::union)
    }
}

struct Search<F>(F);

impl<F: Fn(Bounds) -> bool> SelectionFunction<Entry> for Search<F> {
    fn should_unpack_parent(&self, envelope: &AABB<[f32; 3]>) -> bool {
        self.0(bounds_of(envelope))
    }

    fn should_unpack_leaf(&self, entry: &Entry) -> bool {
        self.0(bounds_of(&entry.envelope()))
    }
}

fn bounds_of(envelope: &AABB<[f32; 3]>) -> Bounds {
    Bounds { min: envelope.lower().into(), max: envelope.upper().into() }
}
