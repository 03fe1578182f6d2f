//! The jetty. It runs along +Z from the origin, which is at sea level.

use glam::{Vec3, vec3};

use super::gear::{bunting, lashing, life_ring, rope};
use super::mesh::Mesh;
use super::noise::Dice;
use super::palette::Paint;
use super::shapes::{beam, lathe, post};

pub const DECK_M: f32 = 0.62;
pub const LENGTH_M: f32 = 13.2;
const HALF_WIDTH_M: f32 = 0.85;
const BAY_M: f32 = 2.15;
pub const LANTERN: Vec3 = vec3(0.42, 2.32, LENGTH_M - 0.2);
/// Where the moored boat's bow is.
pub const BOW: Vec3 = vec3(-1.75, 0.5, 10.4);

pub fn jetty() -> Mesh {
    let mut dice = Dice::new(8);
    let mut jetty = Mesh::default();
    for index in 0..(LENGTH_M / 0.24) as usize {
        let middle = vec3(0.0, DECK_M - 0.03 + dice.spread(0.004), LENGTH_M - 0.24 * index as f32);
        let mut end = |side: f32| middle + vec3(side * (HALF_WIDTH_M + dice.spread(0.05)), 0.0, dice.spread(0.008));
        let plank = beam(end(-1.0), end(1.0), 0.22, 0.06);
        let tone = dice.range(0.3, 0.85);
        jetty.add(plank.painted(Paint::Plank, tone, tone + dice.spread(0.2)));
    }
    let pile = |side: f32, bay: usize| vec3(side * (HALF_WIDTH_M + 0.03), 0.0, LENGTH_M - 0.2 - BAY_M * bay as f32);
    let up = |height: f32| Vec3::Y * (DECK_M + height);
    for bay in 0..7 {
        for side in [-1.0, 1.0] {
            let is_mast = side > 0.0 && [0, 3].contains(&bay);
            let top = if is_mast { 2.15 } else { dice.range(0.3, 0.42) };
            let under = lathe(10, &[[0.09, -3.0], [0.09, 0.25]]).painted(Paint::Pile, 0.5, 0.1);
            let over = post(0.095, DECK_M + top - 0.12).at(0.0, 0.12, 0.0).painted(Paint::Pile, 0.5, 1.0);
            let whole = under.with(over).with(lashing(0.09).shifted(up(0.13)));
            jetty.add(whole.turned(Vec3::X, dice.spread(if is_mast { 0.0 } else { 2.5 })).shifted(pile(side, bay)));
        }
        let [left, right] = [-1.0, 1.0].map(|side| pile(side, bay) + up(-0.25));
        jetty.add(beam(left, right, 0.1, 0.14).painted(Paint::Timber, 0.3, 0.5));
        if bay < 6 {
            jetty.add(rope(pile(1.0, bay) + up(0.19), pile(1.0, bay + 1) + up(0.19), 0.1, 0.016));
        }
    }
    for x in [-0.68, 0.68] {
        let stringer = beam(vec3(x, 0.0, 0.1), vec3(x, 0.0, LENGTH_M), 0.1, 0.14);
        jetty.add(stringer.shifted(up(-0.13)).painted(Paint::Timber, 0.3, 0.5));
    }
    let (mast, hook) = (pile(1.0, 0), LANTERN + Vec3::Y * 0.27);
    let arm = beam(mast.with_y(hook.y) + Vec3::X * 0.16, hook - Vec3::X * 0.1, 0.06, 0.06);
    let brace = beam(mast.with_y(hook.y - 0.32), hook + Vec3::X * 0.15, 0.04, 0.04);
    jetty.add(arm.with(brace).painted(Paint::Timber, 0.6, 0.9));
    jetty.add(bunting(mast + up(2.05), pile(1.0, 3) + up(2.05), 0.38));
    jetty.add(life_ring().shifted(mast + up(0.85) + Vec3::Z * 0.14));
    jetty.with(rope(pile(-1.0, 1) + up(0.17), BOW, 0.2, 0.014))
}
