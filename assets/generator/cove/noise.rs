//! Repeatable chance, on the plane and in sequence.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, Vec2};

use crate::paint::ease;

fn hash(cell: IVec2) -> f32 {
    let stir = |state: u32| (state ^ state >> 15).wrapping_mul(0x85eb_ca6b);
    let [x, y] = cell.to_array().map(i32::cast_unsigned);
    (stir(stir(stir(x.wrapping_add(0x9e37_79b1)) ^ y)) >> 8) as f32 / (1 << 24) as f32
}

/// From −1 to 1, with features about a unit apart.
pub fn noise(point: Vec2) -> f32 {
    let (cell, part) = (point.floor().as_ivec2(), point.fract_gl().map(|x| ease(0.0, 1.0, x)));
    let row = |y: i32| hash(cell + IVec2::new(0, y)).lerp(hash(cell + IVec2::new(1, y)), part.x);
    2.0 * row(0).lerp(row(1), part.y) - 1.0
}

/// Three octaves, each turned so that the lattice does not show.
pub fn billows(point: Vec2) -> f32 {
    [1.0, 2.1, 4.3].map(|scale| noise(Vec2::from_angle(scale).rotate(point) * scale) / scale).iter().sum::<f32>() / 1.5
}

pub struct Dice(IVec2);

impl Dice {
    pub fn new(seed: i32) -> Self {
        Self(IVec2::new(0, seed))
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0.x += 1;
        low.lerp(high, hash(self.0))
    }

    pub fn spread(&mut self, reach: f32) -> f32 {
        self.range(-reach, reach)
    }

    pub fn in_disc(&mut self, radius: f32) -> Vec2 {
        Vec2::from_angle(self.range(0.0, TAU)) * radius * self.range(0.0, 1.0).sqrt()
    }
}
