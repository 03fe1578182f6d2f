//! A late-afternoon sky, with fair-weather clouds low down.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};
use image::{Rgb, Rgb32FImage};

use super::noise::{Dice, billows};
use crate::paint::{ease, hex};

const WIDTH: u32 = 1920;
/// The fog has this colour too, so that the sea fades into the sky.
pub const HAZE: u32 = 0xfcd8ac;
/// Degrees from +X towards +Z, and above the horizon.
pub const SUN_DEGREES: Vec2 = vec2(23.0, 22.0);

/// The middle of each cloud's base, and its half width, in degrees.
const CLOUDS: [[f32; 3]; 11] = [
    [-83.0, 2.6, 8.5],
    [-104.0, 8.0, 5.5],
    [-121.0, 5.5, 9.0],
    [-72.0, 9.5, 4.0],
    [-55.0, 3.0, 7.0],
    [-158.0, 9.0, 9.0],
    [-22.0, 5.0, 8.0],
    [42.0, 3.0, 9.0],
    [78.0, 8.0, 6.0],
    [112.0, 5.0, 10.0],
    [160.0, 10.0, 8.0],
];

pub fn panorama() -> Rgb32FImage {
    let mut dice = Dice::new(21);
    let clouds = CLOUDS.map(|[around, up, reach]| Cloud::new(vec2(around, up), reach, &mut dice));
    Rgb32FImage::from_fn(WIDTH, WIDTH / 2, |x, y| {
        let turns = (vec2(x as f32, y as f32) + 0.5) / WIDTH as f32;
        let at = vec2(TAU * turns.x - PI, PI / 2.0 - TAU * turns.y).map(f32::to_degrees);
        let color = clouds.iter().fold(clear(at.y), |behind, cloud| cloud.over(behind, at));
        Rgb(color.map(|value| ((value + 0.055) / 1.055).powf(2.4)).to_array())
    })
}

/// It depends on height alone, because the file stores a row of one colour in a few bytes.
fn clear(up_degrees: f32) -> Vec3 {
    let stops = [
        (-25.0, 0xa8a488),
        (-2.0, HAZE),
        (0.3, HAZE),
        (3.0, 0xf4dcc0),
        (6.5, 0xc4d4d4),
        (12.0, 0x8cbce0),
        (24.0, 0x68a0d8),
        (60.0, 0x7088c0),
    ];
    let blend = |color: Vec3, pair: &[(f32, u32)]| {
        color.lerp(hex(pair[1].1), ((up_degrees - pair[0].0) / (pair[1].0 - pair[0].0)).clamp(0.0, 1.0))
    };
    stops.windows(2).fold(hex(stops[0].1), blend)
}

struct Cloud {
    base: Vec2,
    reach: f32,
    /// Middles and radii, as shares of the reach, from back to front.
    puffs: Vec<(Vec2, f32)>,
}

impl Cloud {
    fn new(base: Vec2, reach: f32, dice: &mut Dice) -> Self {
        let puff = |index: usize| {
            let x = dice.spread(0.8) * (0.45 + 0.55 * index as f32 / 30.0);
            let swell = 1.0 - x.abs();
            (vec2(x, 0.02 + 0.42 * swell * swell * (1.0 - index as f32 / 30.0)), 0.05 + swell * dice.range(0.06, 0.16))
        };
        Self { base, reach, puffs: (0..30).map(puff).collect() }
    }

    fn over(&self, behind: Vec3, degrees: Vec2) -> Vec3 {
        let at = (degrees - self.base) / self.reach;
        if at.abs().max_element() > 1.2 {
            return behind;
        }
        let at = at + 0.025 * vec2(billows(degrees * 0.9), billows(degrees * 0.9 + 7.0));
        let (edge, to_sun) = (0.14 / self.reach, vec2(0.6 * (SUN_DEGREES.x - self.base.x).signum(), 0.7));
        let (mut cover, mut light) = (0.0_f32, 0.8);
        for &(middle, radius) in &self.puffs {
            let inside = radius - at.distance(middle);
            let lit = 0.35 + 0.5 * (at - middle).dot(to_sun) / radius + 0.9 * at.y;
            light += (lit - light) * ease(-edge, 0.05, inside);
            cover = cover.max(ease(-edge, edge, inside));
        }
        let color = hex(0xd8b4bc).lerp(hex(0xffeccc), ease(0.1, 1.1, light));
        behind.lerp(color, cover * ease(-0.05, 0.06, at.y) * 0.95)
    }
}
