//! A scene in one pose, flattened into what is drawn.

use glam::{Affine3A, Vec3};

use super::PlacedLight;
use crate::animate::{Deformed, Pose};
use crate::diagnostic::Diagnostic;
use crate::scene::{Bounds, Geometry, Material, Shared};

pub struct Posed {
    pub time_s: f64,
    pub pose: Pose,
    /// In the order in which the scene first uses them.
    pub batches: Vec<Batch>,
    pub lights: Vec<PlacedLight>,
    /// Of everything drawn, after skinning and morphing. A unit box when nothing is.
    pub bounds: Bounds,
    /// Under the model, or for a humanoid that has left the ground, where it stood.
    pub floor_y: f32,
    /// Measured only for the views that need it.
    pub head: Option<HeadView>,
    /// Whether each node is there: neither hidden nor an accessory of another role.
    pub shown: Vec<bool>,
    /// What could not be placed.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug)]
pub struct HeadView {
    /// Where the avatar sees from.
    pub view: Vec3,
    pub forward: Vec3,
    /// Of the skull.
    pub center: Vec3,
    pub radius_m: f32,
}

/// Copies of one geometry that can be drawn in one call.
pub struct Batch {
    pub geometry: Shared<Geometry>,
    /// What the pose makes of its vertices, if it changes them.
    pub deformed: Option<Shared<Deformed>>,
    pub material: Shared<Material>,
    /// The placements turn the geometry inside out, so its front faces wind the other way.
    pub mirrored: bool,
    /// If not, it is there for its shadow alone.
    pub is_seen: bool,
    pub casts_shadow: bool,
    /// In the space of [`Self::positions`].
    pub bounds: Bounds,
    pub placements: Vec<Placement>,
}

#[derive(Clone, Copy)]
pub struct Placement {
    pub world_from_mesh: Affine3A,
    /// The place in the scene's own order, which settles ties in sorting.
    pub order: u32,
}

impl Batch {
    pub fn positions(&self) -> &[Vec3] {
        self.deformed.as_ref().map_or(&self.geometry.positions, |deformed| &deformed.positions)
    }
}

impl Posed {
    pub(super) fn bounds_of(poses: &[&Self]) -> Bounds {
        poses.iter().map(|posed| posed.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Visits points whose hull holds everything drawn: every vertex, unless there are too many.
    pub fn outline(&self, mut visit: impl FnMut(Vec3)) {
        let vertices: usize = self.batches.iter().map(|batch| batch.positions().len() * batch.placements.len()).sum();
        for batch in &self.batches {
            let corners = batch.bounds.corners();
            let points = if vertices <= 4_000_000 { batch.positions() } else { &corners };
            for placement in &batch.placements {
                points.iter().for_each(|&point| visit(placement.world_from_mesh.transform_point3(point)));
            }
        }
    }

    pub fn has_moving_uvs(&self) -> bool {
        self.batches.iter().any(|batch| batch.material.toon.moves())
    }

    pub fn triangle_count(&self) -> usize {
        let seen = self.batches.iter().filter(|batch| batch.is_seen);
        seen.map(|batch| batch.geometry.triangle_count() * batch.placements.len()).sum()
    }
}
