//! An asset at one moment, flattened into what is drawn.

use std::sync::Arc;

use glam::Vec3;

use super::layer::Batcher;
use super::{Item, Layer, PlacedLight, Placement, Run};
use crate::animate::Pose;
use crate::diagnostic::Diagnostic;
use crate::scene::{Bounds, Material, Shared};

pub struct Posed {
    pub time_s: f64,
    /// Of the asset's own scene.
    pub stance: Shared<Stance>,
    /// Its own, and those of a map's instances. None is empty.
    pub layers: Vec<Shared<Layer>>,
    pub lights: Vec<PlacedLight>,
    /// Of everything drawn, after skinning and morphing, but loose around a map's avatars. A unit box when nothing is drawn.
    pub bounds: Bounds,
    /// Under the model, or for a humanoid that has left the ground, where it stood.
    pub floor_y: f32,
    /// Measured only for the views that need it.
    pub head: Option<HeadView>,
}

/// One scene in one pose.
pub struct Stance {
    pub pose: Pose,
    /// What has never moved, and what has.
    pub layers: [Shared<Layer>; 2],
    pub lights: Vec<PlacedLight>,
    /// Whether each node is there: neither hidden nor an accessory of another role.
    pub shown: Arc<[bool]>,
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

/// The layers and the lights of a map's entities.
#[derive(Clone, Default)]
pub(super) struct Crowd {
    pub layers: Vec<Shared<Layer>>,
    pub lights: Vec<PlacedLight>,
}

impl Posed {
    pub(super) fn new(time_s: f64, stance: Shared<Stance>, crowd: &Crowd) -> Self {
        let layers: Vec<_> =
            stance.layers.iter().chain(&crowd.layers).filter(|own| !own.batches.is_empty()).cloned().collect();
        let bounds = layers.iter().map(|layer| layer.bounds).reduce(Bounds::union);
        let bounds = bounds.unwrap_or(Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) });
        let lights = [&stance.lights[..], &crowd.lights].concat();
        Self { time_s, stance, layers, lights, bounds, floor_y: bounds.min.y, head: None }
    }

    pub(super) fn bounds_of(poses: &[&Self]) -> Bounds {
        poses.iter().map(|posed| posed.bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// As `bounds`, but tight around a map's avatars too, which takes longer.
    pub fn tight_bounds(&self) -> Bounds {
        let mut tight = Bounds::EMPTY;
        self.layers.iter().for_each(|layer| layer.outline(|point| tight = tight.union(Bounds::around([point]))));
        if tight.is_empty() { self.bounds } else { tight }
    }

    /// Visits points whose hull holds everything, in a small part of a frame's time: the vertices, or else the box's corners.
    pub fn quick_outline(&self, mut visit: impl FnMut(Vec3)) {
        if (1..200_000).contains(&self.layers.iter().map(|layer| layer.vertex_count()).sum::<usize>()) {
            self.layers.iter().for_each(|layer| layer.visit_hull(false, &mut visit));
        } else {
            self.bounds.corners().into_iter().for_each(visit);
        }
    }

    /// As [`Layer::find`], over every layer.
    pub fn find(&self, touches: impl Fn(Bounds) -> bool) -> Vec<Run<'_>> {
        let mut runs: Vec<_> = self.layers.iter().flat_map(|layer| layer.find(&touches)).collect();
        runs.sort_by_key(|run| run.batch.placements[0].order);
        runs
    }

    /// Just the placements that `keep` says yes to, in `material`.
    #[must_use]
    pub fn extract(&self, material: &Shared<Material>, keep: impl Fn(&Placement) -> bool) -> Self {
        let mut batcher = Batcher::default();
        for batch in self.layers.iter().flat_map(|layer| &layer.batches).filter(|batch| batch.item.is_seen) {
            let item = Item { material: material.clone(), ..batch.item.clone() };
            batch.placements.iter().filter(|own| keep(own)).for_each(|own| _ = batcher.add(&item, batch.bounds, *own));
        }
        Self { layers: vec![batcher.finish(true)], lights: Vec::new(), stance: self.stance.clone(), ..*self }
    }

    /// A distance, up to `most_m`, within which nothing is drawn around `point`.
    pub fn clearance_m(&self, point: Vec3, most_m: f32) -> f32 {
        let distance = |bounds: Bounds| point.clamp(bounds.min, bounds.max).distance(point);
        let of_run = |Run { batch, placements, .. }: Run<'_>| {
            let triangles = placements.iter().flat_map(|own| batch.triangles(own));
            // Points and lines may be anywhere in their box.
            triangles.map(|corners| distance(Bounds::around(corners))).reduce(f32::min).unwrap_or(0.0)
        };
        self.find(|own| distance(own) < most_m).into_iter().map(of_run).fold(most_m, f32::min)
    }

    /// Whether it looks different at another time even if nothing in it moves.
    pub fn has_moving_surfaces(&self) -> bool {
        self.layers.iter().any(|layer| layer.has_moving_surfaces)
    }

    pub fn triangle_count(&self) -> usize {
        let seen = self.layers.iter().flat_map(|layer| &layer.batches).filter(|batch| batch.item.is_seen);
        seen.map(|batch| batch.item.geometry.triangle_count() * batch.placements.len()).sum()
    }
}
