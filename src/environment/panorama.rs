//! Equirectangular images of linear radiance.

use std::f32::consts::{PI, TAU};

use glam::Vec3A;
use image::{ColorType, DynamicImage};
use rayon::prelude::*;

use crate::color::linear_from_srgb;
use crate::diagnostic::Result;
use crate::import::decode_image_bytes;

/// The first row looks up. The middle column looks along +X, and the one three quarters across along +Z.
#[derive(Clone)]
pub struct Panorama {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) texels: Vec<Vec3A>,
}

impl Panorama {
    /// Samples `radiance` at the centre of each texel.
    pub fn from_fn(width: usize, radiance: impl Fn(Vec3A) -> Vec3A + Sync) -> Self {
        let mut panorama = Self::black(width, width / 2);
        let directions = panorama.directions();
        panorama.texels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, texel)| *texel = radiance(directions(x, y)));
        });
        panorama
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let image: DynamicImage = decode_image_bytes(bytes)?;
        let is_linear = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
        let image = image.into_rgb32f();
        let radiance = |value: f32| match value {
            _ if value.is_nan() => 0.0,
            _ if is_linear => value.clamp(0.0, 1e9),
            _ => linear_from_srgb(value),
        };
        let texels = image.pixels().map(|pixel| Vec3A::from(pixel.0.map(radiance))).collect();
        Ok(Self { width: image.width() as usize, height: image.height() as usize, texels })
    }

    pub(super) fn black(width: usize, height: usize) -> Self {
        Self { width, height, texels: vec![Vec3A::ZERO; width * height] }
    }

    pub(super) fn row(&self, y: usize) -> &[Vec3A] {
        &self.texels[y * self.width..][..self.width]
    }

    /// The sine and cosine of a row's angle from straight up. The sine is also in proportion to a texel's solid angle.
    pub(super) fn polar(&self, y: usize) -> (f32, f32) {
        (PI * (y as f32 + 0.5) / self.height as f32).sin_cos()
    }

    /// The direction of texel (x, y).
    pub(super) fn directions(&self) -> impl Fn(usize, usize) -> Vec3A + Sync + use<> {
        let around: Vec<_> =
            (0..self.width).map(|x| (TAU * ((x as f32 + 0.5) / self.width as f32 - 0.5)).sin_cos()).collect();
        let down: Vec<_> = (0..self.height).map(|y| self.polar(y)).collect();
        move |x, y| Vec3A::new(down[y].0 * around[x].1, down[y].1, down[y].0 * around[x].0)
    }

    /// A texel up to one step off the image: the seam wraps, and over a pole lies the same row half a turn on.
    pub(super) fn wrapped(&self, x: isize, y: isize) -> Vec3A {
        let (width, row) = (self.width as isize, y.clamp(0, self.height as isize - 1));
        let x = if row == y { x } else { x + width / 2 };
        self.row(row as usize)[if (0..width).contains(&x) { x } else { x.rem_euclid(width) } as usize]
    }

    /// Resizes to `width` by half that, keeping the energy of every patch of the sphere.
    pub(super) fn averaged(&self, width: usize) -> Self {
        let mut small = Self::black(width, width / 2);
        let columns: Vec<Vec<_>> = (0..width).map(|x| overlaps(x, width, self.width).collect()).collect();
        small.texels.par_chunks_mut(width).enumerate().for_each(|(y, texels)| {
            let rows: Vec<_> =
                overlaps(y, width / 2, self.height).map(|(y, share)| (y, share * self.polar(y).0)).collect();
            let total: f32 = rows.iter().map(|(_, weight)| weight).sum();
            for (y, weight) in rows {
                let row = self.row(y);
                for (texel, columns) in texels.iter_mut().zip(&columns) {
                    *texel += columns.iter().map(|&(x, share)| row[x] * share).sum::<Vec3A>() * (weight / total);
                }
            }
        });
        small
    }

    /// Twice the size, interpolated linearly.
    pub(super) fn doubled(&self) -> Self {
        let mut large = Self::black(2 * self.width, 2 * self.height);
        for (y, texels) in large.texels.chunks_mut(2 * self.width).enumerate() {
            let (near, far) = (y as isize / 2, y as isize / 2 + if y % 2 == 0 { -1 } else { 1 });
            let row: Vec<_> =
                (-1..=self.width as isize).map(|x| self.wrapped(x, near).lerp(self.wrapped(x, far), 0.25)).collect();
            for (pair, around) in texels.as_chunks_mut().0.iter_mut().zip(row.windows(3)) {
                *pair = [around[1].lerp(around[0], 0.25), around[1].lerp(around[2], 0.25)];
            }
        }
        large
    }
}

/// The cells of a line cut into `from` that cell `index` of the line cut into `to` covers, with their shares of it.
fn overlaps(index: usize, to: usize, from: usize) -> impl Iterator<Item = (usize, f32)> {
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to))
        .map(move |cell| (cell, (end.min((cell + 1) * to) - start.max(cell * to)) as f32 / from as f32))
}
