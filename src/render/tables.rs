//! What a panel's shaders look up: its lights, a grid of where each reaches, their shadows' tiles, and the outlines of water.
//!
//! The words start with where each list of lights starts, and where the last ends: first the list of those that reach
//! everywhere, then one for each cell. The lists follow, then the tiles, then the outlines.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};

use crate::profile::Profile;
use crate::scene::Bounds;
use crate::stage::{Frame, Pool, SeenPool, ShadowView};

pub struct Tables<'a> {
    /// A binding cannot be empty, so one blank light ends the list.
    pub lights: Vec<LightData>,
    pub words: Vec<u32>,
    pub grid: Grid,
    /// The pools that dim the sun under them, and where each one's outline starts.
    pub pools: Vec<(&'a Pool, u32)>,
}

/// `Light` in `shaders/common/frame.wesl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightData {
    position: Vec3,
    inverse_range_squared: f32,
    color: Vec3,
    cone_scale: f32,
    back: Vec3,
    cone_offset: f32,
    kind: u32,
    tiles: u32,
    tile_side: f32,
    focal: f32,
    near_m: f32,
    padding: [u32; 3],
}

/// It lies in the world and not in the view, so that reflections use it too.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    pub corner: Vec3,
    pub cells_per_m: f32,
    pub size: UVec3,
}

/// A lamp's position and range.
type Reach = (Vec3, f32);

impl<'a> Tables<'a> {
    pub fn new(frame: &Frame<'a>, profile: Profile, media: impl Iterator<Item = SeenPool<'a>>) -> Self {
        let shaded: Vec<_> = frame.other_lights.iter().map(|placed| (placed, profile.light(&placed.light))).collect();
        let reaches = shaded.iter().map(|(placed, own)| {
            (!placed.is_sun() && own.range_m.is_finite()).then_some((placed.position, own.range_m))
        });
        let (grid, mut words) = Grid::fill(&reaches.collect::<Vec<_>>(), frame.stage.posed.bounds);

        let first_tile = words.len() as u32;
        words.extend(
            frame.shadows.views.iter().map(|ShadowView { corner, page, .. }| corner.x | corner.y << 12 | page << 24),
        );
        let lights = shaded.iter().zip(&frame.shadows.lamps).map(|((placed, own), shadow)| LightData {
            position: placed.position,
            inverse_range_squared: own.range_m.max(1e-9).powi(-2),
            color: own.color,
            cone_scale: own.cone_scale,
            back: placed.back,
            cone_offset: own.cone_offset,
            kind: if shadow.is_some_and(|shadow| shadow.is_cube) { 2 } else { placed.is_sun().into() },
            tiles: shadow.map_or(0, |shadow| first_tile + shadow.first_view as u32),
            tile_side: shadow.map_or(0.0, |shadow| frame.shadows.views[shadow.first_view].side as f32),
            focal: shadow.map_or(0.0, |shadow| shadow.focal),
            near_m: shadow.map_or(0.0, |shadow| shadow.near_m),
            padding: [0; 3],
        });
        let outline = |seen: SeenPool<'a>| {
            words.extend(seen.outline());
            (seen.pool, (words.len() - seen.outline().len()) as u32)
        };
        let pools = media.filter(|seen| seen.pool.is_level).map(outline).collect();
        Self { lights: lights.chain([LightData::zeroed()]).collect(), words, grid, pools }
    }
}

impl Grid {
    /// The grid for lights of which some have a reach, and its words.
    fn fill(reaches: &[Option<Reach>], scene: Bounds) -> (Self, Vec<u32>) {
        /// A lamp that spans more is cheaper to list once, for everywhere.
        const MOST_CELLS_OF_A_LAMP: u32 = 4096;
        let grid = Self::around(reaches, scene);
        let mut listed = Vec::new();
        for (light, reach) in (0u32..).zip(reaches) {
            let spanned = reach.map(|(position, range_m)| {
                let (center, radius) = ((position - grid.corner) * grid.cells_per_m, range_m * grid.cells_per_m);
                (
                    center,
                    radius,
                    (center - radius).as_uvec3().min(grid.size),
                    (center + radius).ceil().as_uvec3().min(grid.size),
                )
            });
            let Some((center, radius, low, high)) =
                spanned.filter(|own| (own.3 - own.2).element_product() <= MOST_CELLS_OF_A_LAMP)
            else {
                listed.push((0, light));
                continue;
            };
            let cells = (low.z..high.z)
                .flat_map(|z| (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| UVec3::new(x, y, z))));
            let is_reached =
                |cell: &UVec3| center.clamp(cell.as_vec3(), cell.as_vec3() + 1.0).distance(center) <= radius;
            listed.extend(
                cells
                    .filter(is_reached)
                    .map(|cell| (1 + cell.x + grid.size.x * (cell.y + grid.size.y * cell.z), light)),
            );
        }
        listed.sort_unstable();
        let (lists, mut passed) = (1 + grid.size.element_product(), 0);
        let start = |list: u32| {
            passed += listed[passed..].iter().take_while(|own| own.0 < list).count();
            lists + 1 + passed as u32
        };
        let starts: Vec<_> = (0..=lists).map(start).collect();
        (grid, starts.into_iter().chain(listed.into_iter().map(|(_, light)| light)).collect())
    }

    /// Cells of about half the usual range, unless that makes too many.
    fn around(reaches: &[Option<Reach>], scene: Bounds) -> Self {
        let balls =
            reaches.iter().flatten().map(|&(position, range_m)| Bounds { min: position, max: position }.grown(range_m));
        let bounds = balls.fold(Bounds::EMPTY, Bounds::union).intersection(scene.grown(0.01 * scene.radius() + 0.01));
        let mut ranges: Vec<_> = reaches.iter().flatten().map(|reach| reach.1).collect();
        if bounds.is_empty() {
            return Self { size: UVec3::ONE, ..Self::default() };
        }
        ranges.sort_by(f32::total_cmp);
        let most_cells = (512 * ranges.len()).min(1 << 17) as f32;
        let size = |cell_m: f32| (bounds.size() / cell_m).floor() + 1.0;
        let mut sizes =
            std::iter::successors(Some((ranges[ranges.len() / 2] / 2.0).max(1e-6)), |cell_m| Some(1.25 * cell_m));
        let cell_m = sizes.find(|&cell_m| size(cell_m).element_product() <= most_cells).unwrap_or(f32::MAX);
        Self { corner: bounds.min, cells_per_m: cell_m.recip(), size: size(cell_m).as_uvec3() }
    }
}
