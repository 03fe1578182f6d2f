//! Rays against what is drawn.

use glam::{Vec2, Vec3};

use super::{Batch, Placement, Posed, Run, Viewpoint};
use crate::scene::Bounds;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// At unit length.
    pub direction: Vec3,
}

pub struct Hit<'a> {
    pub batch: &'a Batch,
    pub placement: &'a Placement,
    pub distance_m: f32,
    pub is_from_behind: bool,
}

impl Ray {
    /// Through a point of the picture, from −1 to 1 with +Y up.
    pub fn through(viewpoint: &Viewpoint, at: Vec2) -> Self {
        let [near, far] = [viewpoint.near_m, viewpoint.near_m + 1.0]
            .map(|depth_m| viewpoint.world_from_view * (at * viewpoint.half_extent(depth_m)).extend(-depth_m));
        Self { origin: viewpoint.eye + near, direction: (far - near).normalize() }
    }

    /// The runs whose boxes it passes through.
    pub fn candidates(self, posed: &Posed) -> Vec<Run<'_>> {
        /// So that a flat box has some thickness.
        const MARGIN_M: f32 = 1e-3;
        let inverse = self.direction.recip();
        posed.find(|own: Bounds| {
            let [a, b] = [own.min - MARGIN_M, own.max + MARGIN_M].map(|corner| (corner - self.origin) * inverse);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element()
        })
    }

    /// Every triangle of a run that it meets, in no order. Textures cut nothing away.
    pub fn hits<'a>(self, run: &Run<'a>) -> impl Iterator<Item = Hit<'a>> {
        let batch = run.batch;
        let triangles =
            run.placements.iter().flat_map(move |&own| batch.triangles(own).map(move |corners| (own, corners)));
        triangles.filter_map(move |(placement, corners)| {
            let [a, b, c] = corners.map(|corner| corner - self.origin);
            let shares =
                Vec3::from([(b, c), (c, a), (a, b)].map(|(from, to)| self.direction.dot(from.cross(to - from))));
            let normal = (b - a).cross(c - a);
            let (facing, is_inside) =
                (self.direction.dot(normal), shares.min_element() >= 0.0 || shares.max_element() <= 0.0);
            let distance_m = Some(a.dot(normal) / facing).filter(|own| is_inside && *own > 0.0 && own.is_finite())?;
            Some(Hit { batch, placement, distance_m, is_from_behind: facing > 0.0 })
        })
    }

    /// The nearest surface that a camera would see along it.
    pub fn first_seen(self, posed: &Posed) -> Option<Hit<'_>> {
        let is_drawn = |hit: &Hit<'_>| !hit.is_from_behind || hit.batch.item.material.double_sided;
        let runs = self.candidates(posed);
        let hits = runs.iter().filter(|run| run.batch.item.is_seen).flat_map(|run| self.hits(run));
        hits.filter(is_drawn).min_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
    }
}
