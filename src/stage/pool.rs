//! Bodies of water: which meshes make one, what it covers, and whether a point is in it.

use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Batch, Frustum, Item, Layer, Posed, Ray, Run};
use crate::scene::{AlphaMode, Bounds, Material, Shading, Shared};

/// Heights closer than this are one level.
const LEVEL_M: f32 = 2e-3;

/// Meshes of one water material that touch each other.
pub struct Pool {
    pub material: Shared<Material>,
    pub bounds: Bounds,
    /// Whether its whole upper surface lies at the top of its bounds.
    pub is_level: bool,
    /// Whether it has an underside. If not, it is a sheet over water that goes on down.
    pub is_closed: bool,
    /// Batches of its layer, and placements of those.
    members: Vec<[usize; 2]>,
    outline: OnceLock<Vec<u32>>,
}

/// A pool that a frame shows, or is inside.
#[derive(Clone, Copy)]
pub struct SeenPool<'a> {
    pub pool: &'a Pool,
    pub holds_eye: bool,
    /// Whether the sun reaches none of it, so that it scatters no sunlight.
    pub is_indoors: bool,
    layer: &'a Layer,
}

impl Pool {
    /// The side of [`SeenPool::outline`].
    pub const OUTLINE_CELLS: usize = 256;

    pub(super) fn all(batches: &[Batch]) -> Vec<Self> {
        let mut pools: Vec<Self> = Vec::new();
        let is_water = |(_, batch): &(usize, &Batch)| {
            batch.item.material.shading == Shading::Water
                && batch.item.is_seen
                && batch.item.geometry.triangle_count() > 0
        };
        for (index, batch) in batches.iter().enumerate().filter(is_water) {
            for slot in 0..batch.placements.len() {
                let mut pool = Self::of(batch, [index, slot]);
                let (reach, material) = (pool.bounds.grown(10.0 * LEVEL_M), pool.material.clone());
                let (kind, top) = ((pool.is_level, pool.is_closed), pool.bounds.max.y);
                let joins = |other: &mut Self| {
                    let is_alike = (other.is_level, other.is_closed) == kind && other.material == material;
                    is_alike
                        && !other.bounds.intersection(reach).is_empty()
                        && (!kind.0 || (other.bounds.max.y - top).abs() < LEVEL_M)
                };
                for mut other in pools.extract_if(.., joins).collect::<Vec<_>>() {
                    other.members.append(&mut pool.members);
                    pool = Self { bounds: other.bounds.union(pool.bounds), ..other };
                }
                pools.push(pool);
            }
        }
        pools.iter_mut().for_each(|pool| pool.members.sort_unstable());
        pools
    }

    fn of(batch: &Batch, member: [usize; 2]) -> Self {
        let (mut bounds, mut upper, mut lower) = (Bounds::EMPTY, Bounds::EMPTY, Bounds::EMPTY);
        for corners @ [a, b, c] in batch.triangles(&batch.placements[member[1]]) {
            let (own, rise) = (Bounds::around(corners), (b - a).cross(c - a).normalize_or_zero().y);
            bounds = bounds.union(own);
            upper = upper.union(if rise > 0.05 { own } else { Bounds::EMPTY });
            lower = lower.union(if rise < -0.05 { own } else { Bounds::EMPTY });
        }
        let is_flat = |part: Bounds| bounds.max.y - part.min.y < LEVEL_M + 1e-6 * bounds.size().length();
        let is_closed = !upper.is_empty() && !lower.is_empty() && !is_flat(bounds);
        Self {
            material: batch.item.material.clone(),
            is_level: is_flat(bounds) || !upper.is_empty() && is_flat(upper),
            bounds,
            is_closed,
            members: vec![member],
            outline: OnceLock::new(),
        }
    }

    /// The cell of its outline that a point is over, in cells from the least X and Z.
    fn cell(&self, point: Vec3) -> Vec2 {
        (point - self.bounds.min).xz() / self.bounds.size().xz().max(Vec2::splat(1e-9)) * Self::OUTLINE_CELLS as f32
    }
}

impl<'a> SeenPool<'a> {
    /// How many a frame draws as a medium, each with passes of its own. The rest, which are smaller, get the `lit` look.
    pub const MOST: usize = 16;

    /// The one that holds the eye first, and then by how much of the picture they span.
    pub(super) fn all(posed: &'a Posed, view: &Frustum) -> Vec<Self> {
        let pools = posed
            .layers
            .iter()
            .flat_map(|layer| layer.pools.iter().map(|pool| Self { pool, holds_eye: false, is_indoors: false, layer }));
        let mut seen: Vec<_> = pools.map(|seen| Self { holds_eye: seen.holds(view.eye, posed), ..seen }).collect();
        seen.retain(|seen| seen.holds_eye || view.touches(seen.pool.bounds));
        seen.sort_by_cached_key(|seen| {
            let span = view.project(seen.pool.bounds).size().xy().max(Vec2::ZERO);
            std::cmp::Reverse((seen.holds_eye, span.element_product().to_bits()))
        });
        seen
    }

    pub fn runs(self) -> impl Iterator<Item = Run<'a>> {
        self.pool.members.chunk_by(|a, b| a[0] == b[0]).map(move |same| {
            let batch = &self.layer.batches[same[0][0]];
            Run { batch, cut: None, placements: same.iter().map(|own| &batch.placements[own[1]]).collect() }
        })
    }

    /// A bit for each cell of its bounds as seen from above, row by row along Z: whether any of it is water.
    pub fn outline(self) -> &'a [u32] {
        const SIDE: usize = Pool::OUTLINE_CELLS;
        self.pool.outline.get_or_init(|| {
            let mut bits = vec![0; SIDE * SIDE / 32];
            let triangles = self
                .runs()
                .flat_map(|Run { batch, placements, .. }| placements.into_iter().flat_map(|own| batch.triangles(own)));
            for [a, b, c] in triangles.map(|corners| corners.map(|corner| self.pool.cell(corner))) {
                let winding = (b - a).perp_dot(c - a).signum();
                let reaches = |cell: Vec2, (from, to): (Vec2, Vec2)| {
                    winding * (to - from).perp_dot(cell - from) >= -0.5 * (to - from).abs().element_sum()
                };
                let [low, high] =
                    [a.min(b).min(c), a.max(b).max(c)].map(|at| at.as_usizevec2().min([SIDE - 1; 2].into()));
                for (x, z) in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| (x, z))) {
                    let cell = Vec2::new(x as f32, z as f32) + 0.5;
                    let is_wet = [(a, b), (b, c), (c, a)].into_iter().all(|edge| reaches(cell, edge));
                    bits[(z * SIDE + x) / 32] |= u32::from(is_wet) << (x % 32);
                }
            }
            bits
        })
    }

    pub(super) fn is_shaded_all_over(self, toward_sun: Vec3, posed: &Posed) -> bool {
        const SIDE: u8 = 6;
        let bounds = self.pool.bounds;
        let is_shaded = |origin: Vec3| {
            let ray = Ray { origin, direction: toward_sun };
            let casts = |run: &Run<'_>| {
                let Item { material, casts_shadow, .. } = &run.batch.item;
                *casts_shadow && material.shading != Shading::Water && material.alpha_mode == AlphaMode::Opaque
            };
            ray.candidates(posed).into_iter().filter(casts).any(|run| ray.hits(&run).next().is_some())
        };
        (0..SIDE * SIDE).all(|index| {
            let [x, z] = [index % SIDE, index / SIDE].map(|step| (f32::from(step) + 0.5) / f32::from(SIDE));
            is_shaded(bounds.min + bounds.size() * Vec3::new(x, 1.0, z))
        })
    }

    fn holds(self, point: Vec3, posed: &Posed) -> bool {
        let Pool { bounds, is_level, is_closed, .. } = *self.pool;
        let floor_y = if is_closed { bounds.min.y } else { f32::NEG_INFINITY };
        if !(Bounds { min: bounds.min.with_y(floor_y), ..bounds }).contains(point) {
            return false;
        }
        if !is_level {
            return self.runs().any(|run| has_top_over(&run, point, bounds.max.y));
        }
        let cell = self.pool.cell(point).as_usizevec2().min([Pool::OUTLINE_CELLS - 1; 2].into());
        let is_covered = self.outline()[(cell.y * Pool::OUTLINE_CELLS + cell.x) / 32] >> (cell.x % 32) & 1 == 1;
        // In a cellar under a pond the bed is overhead on every side. Under a sunken log it is not.
        let is_under_bed = |offset: Vec3| {
            let column = Bounds { min: point + offset, max: (point + offset).with_y(bounds.max.y) };
            let mut runs = posed.find(|own| !own.intersection(column).is_empty()).into_iter();
            runs.any(|run| {
                run.batch.item.material.shading != Shading::Water && has_top_over(&run, column.min, column.max.y)
            })
        };
        let reach = (0.25 * bounds.size().xz().min_element()).min(1.5);
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| point + side * reach);
        let mut around =
            [point].into_iter().chain(sides.map(|side| side.clamp(bounds.min, bounds.max).with_y(point.y)));
        is_covered && (is_closed || !around.all(|at| is_under_bed(at - point)))
    }
}

/// Whether a triangle that faces up lies over `point`, no higher than `most_y`.
fn has_top_over(run: &Run<'_>, point: Vec3, most_y: f32) -> bool {
    Ray { origin: point, direction: Vec3::Y }
        .hits(run)
        .any(|hit| hit.is_from_behind && point.y + hit.distance_m <= most_y)
}
