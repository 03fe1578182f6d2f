//! The one rule by which `diff` and `test` judge two pictures.

use std::path::Path;

use glam::UVec2;
use image::{Rgba, RgbaImage};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::import::decode_image_bytes;
use crate::source::read_file;

/// The 8-bit levels by which a channel may differ, as it does with a driver's rounding and filtering. Pictures also
/// differ if the mean difference passes a third of it, even though no single pixel does.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(transparent)]
pub struct Tolerance(pub u8);

impl Default for Tolerance {
    fn default() -> Self {
        Self(3)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub pass: bool,
    /// Pixels that nothing within a pixel of them in the other picture accounts for. All, if the sizes differ.
    pub changed_pixels: u64,
    /// In 8-bit levels, over each pixel's most different channel.
    pub mean_difference: f64,
    pub largest_difference: u8,
    pub sizes: [[u32; 2]; 2],
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.sizes {
            [[w, h], [other_w, other_h]] if self.sizes[0] != self.sizes[1] => {
                write!(f, "the sizes differ: {w}x{h} and {other_w}x{other_h}")
            }
            _ => {
                let Self { changed_pixels, mean_difference, largest_difference, .. } = self;
                write!(
                    f,
                    "{changed_pixels} pixels changed; mean difference {mean_difference:.3}, largest {largest_difference} of 255"
                )
            }
        }
    }
}

pub fn read_picture(path: &Path) -> Result<RgbaImage> {
    let image = decode_image_bytes(&read_file(path)?).map_err(|error| error.in_file(path.display()))?;
    if matches!(image.color(), image::ColorType::Rgb32F | image::ColorType::Rgba32F) {
        let message = "this image holds linear light, and only display images are compared";
        return Err(
            crate::Diagnostic::error(crate::Code::BadImage, message, "render it as PNG").in_file(path.display())
        );
    }
    Ok(image.into_rgba8())
}

pub fn compare(a: &RgbaImage, b: &RgbaImage) -> Comparison {
    compare_within(a, b, Tolerance::default())
}

pub(super) fn compare_within(a: &RgbaImage, b: &RgbaImage, tolerance: Tolerance) -> Comparison {
    let sizes = [a, b].map(|picture| [picture.width(), picture.height()]);
    let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    if sizes[0] != sizes[1] {
        let changed_pixels = area(sizes[0]).max(area(sizes[1]));
        return Comparison { pass: false, changed_pixels, mean_difference: 255.0, largest_difference: 255, sizes };
    }
    let row_bytes = 4 * a.width().max(1) as usize;
    let rows = a.par_chunks(row_bytes).zip(b.par_chunks(row_bytes)).enumerate().filter(|(_, (a, b))| a != b);
    let totals = |a: (u64, u64, u8), b: (u64, u64, u8)| (a.0 + b.0, a.1 + b.1, a.2.max(b.2));
    let of_row = |(y, _)| {
        let pixels = (0..a.width()).map(|x| judge(a, b, x, y as u32, tolerance));
        pixels.map(|(difference, changed)| (changed.into(), difference.into(), difference)).fold((0, 0, 0), totals)
    };
    let (changed_pixels, sum, largest_difference) = rows.map(of_row).reduce(|| (0, 0, 0), totals);
    let mean_difference = sum as f64 / area(sizes[0]).max(1) as f64;
    let pass = changed_pixels == 0 && (sum == 0 || mean_difference < f64::from(tolerance.0) / 3.0);
    Comparison { pass, changed_pixels, mean_difference, largest_difference, sizes }
}

/// Row by row, in pictures of one size.
pub(super) fn changed_pixels(a: &RgbaImage, b: &RgbaImage, tolerance: Tolerance) -> Vec<UVec2> {
    a.enumerate_pixels().filter(|&(x, y, _)| judge(a, b, x, y, tolerance).1).map(|(x, y, _)| UVec2::new(x, y)).collect()
}

/// The mean LDR-FLIP of two pictures over black, at FLIP's usual 67 pixels a degree. `None` if their sizes differ.
pub(super) fn flip_score(a: &RgbaImage, b: &RgbaImage) -> Option<f32> {
    let [a, b] = [a, b].map(|picture| {
        let over_black = picture.enumerate_pixels().flat_map(|(x, y, _)| visible(picture, x, y).into_iter().take(3));
        flip_rs::RgbImage::new(picture.width() as usize, picture.height() as usize, over_black.collect()).ok()
    });
    Some(flip_rs::ldr_flip(&a?, &b?, 67.0).ok()?.statistics().mean)
}

/// A dim grey copy of `a`, with changed pixels red to yellow by how much, and forgiven differences blue.
pub fn heat_map(a: &RgbaImage, b: &RgbaImage, tolerance: Tolerance) -> RgbaImage {
    RgbaImage::from_fn(a.width().max(b.width()), a.height().max(b.height()), |x, y| {
        if a.get_pixel_checked(x, y).and(b.get_pixel_checked(x, y)).is_none() {
            return Rgba([255, 0, 255, 255]);
        }
        let grey = visible(a, x, y)[..3].iter().map(|channel| channel / 9).sum::<u8>();
        match judge(a, b, x, y, tolerance) {
            (difference, true) => Rgba([255, difference, 0, 255]),
            (difference, false) => Rgba([grey, grey, grey.saturating_add(difference.saturating_mul(24)), 255]),
        }
    })
}

/// A pixel with its alpha multiplied in, since colour under no alpha cannot be seen.
fn visible(picture: &RgbaImage, x: u32, y: u32) -> [u8; 4] {
    let Rgba([r, g, b, a]) = *picture.get_pixel(x, y);
    let [r, g, b] = [r, g, b].map(|channel| ((u16::from(channel) * u16::from(a) + 127) / 255) as u8);
    [r, g, b, a]
}

/// A pixel's largest difference in any channel, and whether that counts as a change.
fn judge(a: &RgbaImage, b: &RgbaImage, x: u32, y: u32, Tolerance(levels): Tolerance) -> (u8, bool) {
    let (in_a, in_b) = (visible(a, x, y), visible(b, x, y));
    let difference = (0..4).map(|channel| in_a[channel].abs_diff(in_b[channel])).fold(0, u8::max);
    (difference, difference > levels && !(is_among(in_a, b, x, y, levels) && is_among(in_b, a, x, y, levels)))
}

/// Whether a colour lies between those around a pixel, as it does where a rasteriser covers an edge differently.
fn is_among(color: [u8; 4], picture: &RgbaImage, x: u32, y: u32, levels: u8) -> bool {
    let around = |at: u32, side: u32| at.saturating_sub(1)..(at + 2).min(side);
    let (mut least, mut most) = ([u8::MAX; 4], [0; 4]);
    for neighbour in
        around(y, picture.height()).flat_map(|y| around(x, picture.width()).map(move |x| visible(picture, x, y)))
    {
        least = std::array::from_fn(|i| least[i].min(neighbour[i]));
        most = std::array::from_fn(|i| most[i].max(neighbour[i]));
    }
    (0..4).all(|i| (least[i].saturating_sub(levels)..=most[i].saturating_add(levels)).contains(&color[i]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Dark on the left and light on the right.
    fn halves() -> RgbaImage {
        RgbaImage::from_fn(64, 64, |x, _| if x < 32 { Rgba([40, 40, 40, 255]) } else { Rgba([200, 200, 200, 255]) })
    }

    fn edited(edit: impl Fn(u32, u32, &mut Rgba<u8>)) -> RgbaImage {
        let mut picture = halves();
        picture.enumerate_pixels_mut().for_each(|(x, y, pixel)| edit(x, y, pixel));
        picture
    }

    #[test]
    fn an_edge_covered_differently_is_forgiven() {
        let softened =
            edited(|x, y, pixel| pixel.0[..3].fill(if x == 31 && y % 2 == 0 { 80 } else { halves()[(x, y)][0] }));
        assert!(compare(&halves(), &softened).pass);
    }

    #[test]
    fn small_faint_and_alpha_changes_fail() {
        let patch = |x, y| (4..8).contains(&x) && (4..8).contains(&y);
        let faint = edited(|x, y, pixel| pixel[1] += if patch(x, y) { 8 } else { 0 });
        let alpha = edited(|x, y, pixel| pixel[3] -= if patch(x, y) { 8 } else { 0 });
        for changed in [faint, alpha] {
            let comparison = compare(&halves(), &changed);
            assert_eq!((comparison.pass, comparison.changed_pixels), (false, 16));
        }
        assert!(!compare(&halves(), &edited(|_, _, pixel| pixel[0] += 2)).pass, "a shift of the whole picture");
        assert!(!compare(&halves(), &RgbaImage::new(64, 63)).pass);
    }

    #[test]
    fn colour_under_no_alpha_is_ignored() {
        let clear = |grey| RgbaImage::from_pixel(4, 4, Rgba([grey, grey, grey, 0]));
        assert!(compare(&clear(0), &clear(255)).pass);
    }
}
