//! How a difference looks, by FLIP (Andersson and others, 2020).

use glam::Vec3;
use image::{Rgba, RgbaImage};

use super::rule::visible;

pub struct Flip {
    /// Its mean over the picture. `None` if the sizes differ.
    pub score: Option<f32>,
    /// FLIP's own colours over a dim copy of the picture, scaled so that even a faint change reaches the brightest.
    pub heat_map: RgbaImage,
}

impl Flip {
    pub fn of(a: &RgbaImage, b: &RgbaImage) -> Self {
        let is_opaque = [a, b].iter().all(|picture| picture.pixels().all(|pixel| pixel[3] == u8::MAX));
        // FLIP knows no alpha, and no one backdrop shows every change of it.
        let backdrops = if is_opaque { &[0][..] } else { &[0, 1] };
        let maps = backdrops.iter().filter_map(|&backdrop| errors(a, b, backdrop));
        let Some(errors) = maps.reduce(|own, other| own.iter().zip(other).map(|(a, b)| a.max(b)).collect()) else {
            return Self { score: None, heat_map: overlap(a, b) };
        };
        let peak = errors.iter().copied().fold(0.02, f32::max);
        let heat_map = RgbaImage::from_fn(a.width(), a.height(), |x, y| {
            let share = errors[y as usize * a.width() as usize + x as usize] / peak;
            let heat = 255.0 * Vec3::from(flip_rs::MAGMA[(255.0 * share) as usize]);
            let color = Vec3::splat(dim(&a[(x, y)]).into()).lerp(heat, (8.0 * share).min(1.0));
            Rgba(color.round().as_u8vec3().extend(u8::MAX).into())
        });
        let sum: f64 = errors.iter().copied().map(f64::from).sum();
        Self { score: Some((sum / errors.len() as f64) as f32), heat_map }
    }
}

/// Over black for a `backdrop` of 0, and over white for 1. `None` if the sizes differ.
fn errors(a: &RgbaImage, b: &RgbaImage, backdrop: i16) -> Option<Vec<f32>> {
    let [a, b] = [a, b].map(|picture| {
        let shown = picture.pixels().map(visible).map(|own| own.truncate() + backdrop * (255 - own.w));
        let bytes = shown.flat_map(|color| color.as_u8vec3().to_array()).collect();
        flip_rs::RgbImage::new(picture.width() as usize, picture.height() as usize, bytes).ok()
    });
    Some(flip_rs::ldr_flip(&a?, &b?, flip_rs::DEFAULT_PPD).ok()?.into_pixels())
}

/// Magenta wherever only one of the pictures has pixels.
fn overlap(a: &RgbaImage, b: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(a.width().max(b.width()), a.height().max(b.height()), |x, y| {
        let shared = b.get_pixel_checked(x, y).and(a.get_pixel_checked(x, y)).map(dim);
        shared.map_or(Rgba([255, 0, 255, 255]), |grey| Rgba([grey, grey, grey, 255]))
    })
}

fn dim(pixel: &Rgba<u8>) -> u8 {
    (visible(pixel).truncate().element_sum() / 12) as u8
}
