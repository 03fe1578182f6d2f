//! One strip of gradients colours everything but the ground, so that all props share a material.

use glam::{Vec2, Vec3, vec2};
use image::{Rgb, RgbImage};

use super::noise::noise;
use crate::paint::{ease, hex};

/// Wide enough that a far prop's mip level still holds its own colour.
const SWATCH_TEXELS: u32 = 64;

macro_rules! paints {
    ($($name:ident $stops:expr, $grain:literal;)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Paint { $($name),* }

        /// Three colours from dark to light, and how strongly the grain shows.
        const SWATCHES: &[([u32; 3], f32)] = &[$(($stops, $grain)),*];
    };
}

paints! {
    Timber [0x4a3630, 0x7d5438, 0xa8784c], 0.10;
    Plank [0x9c6c44, 0xc89a66, 0xe6c490], 0.10;
    Pile [0x3c5a4c, 0x664834, 0xb08658], 0.10;
    Bark [0x7a553a, 0xa67c50, 0xcfa872], 0.05;
    Straw [0x7d5226, 0xc99643, 0xf0cd7a], 0.12;
    Mustard [0xc98a26, 0xf0b23c, 0xfbd46a], 0.0;
    Cream [0xc7b08e, 0xeddcbc, 0xfff4e0], 0.03;
    Rose [0xb8486e, 0xf0808a, 0xffd0b8], 0.0;
    Brick [0x923428, 0xcf4d36, 0xee7a48], 0.03;
    Orange [0xd85f28, 0xf58a36, 0xffc878], 0.0;
    Stone [0x4c4c5c, 0x847c7c, 0xbcae9c], 0.0;
    Crag [0x3c4054, 0x857878, 0xc0a88c], 0.0;
    Frond [0x255f38, 0x4c9638, 0xaccb4a], 0.0;
    Leaf [0x184a40, 0x357c44, 0x8cb448], 0.0;
    Grass [0x57883a, 0x8db544, 0xd8d878], 0.0;
    Kelp [0x22604a, 0x4c9a48, 0xb4cc58], 0.0;
    Teal [0x236a72, 0x3a9c9c, 0x7cc8bc], 0.05;
    Navy [0x23252f, 0x3b4563, 0x66759b], 0.0;
}

impl Paint {
    /// Where in the strip a point of the swatch lies: x runs across the grain, and y from dark to light.
    pub fn uv(self, within: Vec2) -> Vec2 {
        let within = within.clamp(Vec2::ZERO, Vec2::ONE);
        vec2((self as usize as f32 + 0.25 + 0.5 * within.x) / SWATCHES.len() as f32, 0.02 + 0.96 * within.y)
    }
}

pub fn texel(color: Vec3) -> Rgb<u8> {
    Rgb((color * 255.0).round().to_array().map(|value| value as u8))
}

pub fn texture() -> RgbImage {
    RgbImage::from_fn(SWATCH_TEXELS * SWATCHES.len() as u32, SWATCH_TEXELS, |x, y| {
        let index = (x / SWATCH_TEXELS) as usize;
        let at = (vec2(x as f32, y as f32) + 0.5) / SWATCH_TEXELS as f32;
        let (stops, grain) = SWATCHES[index];
        let [dark, middle, light] = stops.map(hex);
        let color = if at.y < 0.5 { dark.lerp(middle, 2.0 * at.y) } else { middle.lerp(light, 2.0 * at.y - 1.0) };
        let color = color * (1.0 + grain * noise(vec2(26.0 * at.x + 0.8 * noise(at * 5.0), 2.5 * at.y)));
        if index != Paint::Crag as usize {
            return texel(color);
        }
        // Beds of rock, under turf that hangs over the edge.
        let beds = 1.0 + 0.1 * noise(vec2(2.0 * at.x, 22.0 * at.y));
        let turf = ease(0.0, 0.02, at.y - 0.88 + 0.035 * noise(vec2(24.0 * at.x, 0.0)));
        texel((color * beds).lerp(hex(0x5c9040).lerp(hex(0x8fb548), ease(0.86, 1.0, at.y)), turf))
    })
}
