//! The shadow maps of spot and point lights, sized by how much of the picture each reaches.

use glam::{Mat3, UVec2, Vec3};

use super::{ShadowView, Shadows};
use crate::scene::{LightKind, Projection, upright};
use crate::stage::{PlacedLight, Viewpoint};

/// Texels beyond the edge of a cone or of a cube's face, for the filter to read.
const BORDER_TEXELS: f32 = 6.0;
/// Tiles are shrunk to fit this many pages, down to a 32nd of a page's side.
const USUAL_PAGES: u32 = 4;
const MOST_HALVINGS: u32 = 5;

#[derive(Clone, Copy, Debug)]
pub struct LampShadow {
    /// Its first of [`Shadows::views`]. A cube has six, which look along −X, +X, −Y, +Y, −Z and +Z.
    pub first_view: usize,
    pub is_cube: bool,
    /// Texels for a slope of 1 from its axis.
    pub focal: f32,
    pub near_m: f32,
}

impl Shadows {
    pub(super) fn add_lamps(&mut self, lights: &[PlacedLight], viewpoint: &Viewpoint, rows: u32) {
        let page_side = self.page_side;
        let cone_slope = |lamp: &PlacedLight| match lamp.light.kind {
            LightKind::Spot { outer_rad, .. } if outer_rad < 1.05 => Some(outer_rad.tan()),
            _ => None,
        };
        let wish = |(index, lamp): (usize, &PlacedLight)| {
            let range_m = lamp.light.range_m.filter(|_| lamp.is_shadowed_lamp())?;
            let half_height_m = viewpoint.half_extent(lamp.position.distance(viewpoint.eye).max(range_m)).y;
            let texels = cone_slope(lamp).unwrap_or(1.0) * range_m / half_height_m * rows as f32;
            let faces = if cone_slope(lamp).is_some() { 1 } else { 6 };
            Some((((page_side as f32 / texels).log2().round() as u32).clamp(1, MOST_HALVINGS), faces, index))
        };
        let mut wishes: Vec<(u32, u32, usize)> = lights.iter().enumerate().filter_map(wish).collect();
        // In the smallest tiles.
        let area = |halvings: u32| 1 << (2 * (MOST_HALVINGS - halvings));
        for least in 1..=MOST_HALVINGS {
            wishes.iter_mut().for_each(|wish| wish.0 = wish.0.max(least));
            if wishes.iter().map(|&(halvings, faces, _)| faces * area(halvings)).sum::<u32>() <= USUAL_PAGES * area(0) {
                break;
            }
        }
        // From the largest down, squares laid along Morton's curve leave no gaps.
        wishes.sort_by_key(|&(halvings, _, index)| (halvings, index));
        let mut used = self.page_count() * area(0);
        self.lamps = vec![None; lights.len()];
        for (halvings, _, index) in wishes {
            let (lamp, side) = (&lights[index], page_side >> halvings);
            let (slope, far_m) = (cone_slope(lamp), lamp.light.range_m.unwrap_or_default());
            let (focal, near_m) =
                ((side as f32 / 2.0 - BORDER_TEXELS) / slope.unwrap_or(1.0), (0.001 * far_m).min(0.001));
            self.lamps[index] =
                Some(LampShadow { first_view: self.views.len(), is_cube: slope.is_none(), focal, near_m });
            let cube = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect();
            for back in slope.map_or(cube, |_| vec![lamp.back]) {
                let projection = Projection::Perspective { vertical_fov_rad: 2.0 * (side as f32 / 2.0 / focal).atan() };
                let world_from_view: Mat3 = upright(back);
                let lens = Viewpoint {
                    eye: lamp.position,
                    world_from_view,
                    projection,
                    aspect: 1.0,
                    near_m,
                    far_m,
                    focus_m: None,
                };
                let unzip = |bits: u32| (0..MOST_HALVINGS).map(|bit| (bits >> (2 * bit) & 1) << bit).sum::<u32>();
                let corner = UVec2::new(unzip(used), unzip(used >> 1)) * (page_side >> MOST_HALVINGS);
                self.views.push(ShadowView {
                    frustum: lens.frustum(),
                    page: used / area(0),
                    corner,
                    side,
                    is_sealed: true,
                });
                used += area(halvings);
            }
        }
    }
}
