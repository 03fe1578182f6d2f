//! The verdict of `diff` and `test` on two pictures.

use std::path::Path;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::rule::{Findings, Tolerance};
use super::stripes::Stripes;
use crate::diagnostic::Result;
use crate::import::decode_image_bytes;
use crate::source::read_file;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub pass: bool,
    /// Pixels that differ by more than drivers do. All, if the sizes differ.
    pub changed_pixels: u64,
    /// In 8-bit levels, over each pixel's most different channel.
    pub mean_difference: f64,
    pub largest_difference: u8,
    pub sizes: [[u32; 2]; 2],
}

impl Comparison {
    fn of(findings: &Findings, size: [u32; 2]) -> Self {
        let (changed_pixels, (sum, largest_difference)) = (findings.count() as u64, findings.levels());
        let mean_difference = sum as f64 / area(size).max(1) as f64;
        Self { pass: changed_pixels == 0, changed_pixels, mean_difference, largest_difference, sizes: [size; 2] }
    }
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
    decode_picture(&read_file(path)?, path)
}

fn decode_picture(bytes: &[u8], path: &Path) -> Result<RgbaImage> {
    let image = decode_image_bytes(bytes).map_err(|error| error.in_file(path.display()))?;
    if matches!(image.color(), image::ColorType::Rgb32F | image::ColorType::Rgba32F) {
        let message = "this image holds linear light, and only display images are compared";
        return Err(
            crate::Diagnostic::error(crate::Code::BadImage, message, "render it as PNG").in_file(path.display())
        );
    }
    Ok(image.into_rgba8())
}

pub fn compare(a: &RgbaImage, b: &RgbaImage) -> Comparison {
    compare_within(a, b, Tolerance::default()).0
}

/// As [`compare`]. Most PNGs are never held whole.
pub fn compare_files(a: &Path, b: &Path) -> Result<Comparison> {
    let bytes = rayon::join(|| read_file(a), || read_file(b));
    let bytes = [bytes.0?, bytes.1?];
    let in_stripes = || {
        let (a, b) = (Stripes::open(&bytes[0])?, Stripes::open(&bytes[1])?);
        let size = Some(a.size()).filter(|size| *size == b.size())?;
        Some(Comparison::of(&Findings::of_stripes(a, b, Tolerance::default())?, size))
    };
    let whole = || {
        let (a, b) = rayon::join(|| decode_picture(&bytes[0], a), || decode_picture(&bytes[1], b));
        Ok(compare(&a?, &b?))
    };
    // On one of the pool's threads, so that no stripe waits for them to wake.
    rayon::scope(|_| in_stripes()).map_or_else(whole, Ok)
}

/// With the pixels that changed.
pub(super) fn compare_within(a: &RgbaImage, b: &RgbaImage, tolerance: Tolerance) -> (Comparison, Findings) {
    let sizes = [a, b].map(|picture| [picture.width(), picture.height()]);
    if sizes[0] != sizes[1] {
        let changed_pixels = area(sizes[0]).max(area(sizes[1]));
        let all = Comparison { pass: false, changed_pixels, mean_difference: 255.0, largest_difference: 255, sizes };
        return (all, Findings::default());
    }
    let findings = Findings::of(a, b, tolerance);
    (Comparison::of(&findings, sizes[0]), findings)
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn alpha_alone_and_another_size_fail() {
        let black = |alpha| RgbaImage::from_pixel(4, 4, Rgba([0, 0, 0, alpha]));
        assert_eq!(compare(&black(255), &black(250)).changed_pixels, 16);
        assert!(!compare(&black(0), &RgbaImage::new(4, 3)).pass);
    }

    #[test]
    fn files_compare_as_their_pictures_do() {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a.png", "b.png"].map(|name| folder.path().join(name));
        let step = 96 * rayon::current_num_threads() as u32;
        for height in [1, step - 1, step, step + 1, step + 8, step + 9, 3 * step + 50] {
            let noise = |x: u32, y: u32| crc32fast::hash(bytemuck::bytes_of(&[x, y, height]));
            let a = RgbaImage::from_fn(61, height, |x, y| Rgba([(noise(x / 3, y / 3) % 200) as u8, 9, 90, 255]));
            let shift = |x, y| (noise(y / 5, x / 5) % 7 * (noise(x, y) % 3)) as u8;
            let b = RgbaImage::from_fn(61, height, |x, y| Rgba([a[(x, y)][0] + shift(x, y), 9, 90, 255]));
            a.save(&paths[0]).unwrap();
            let b = image::DynamicImage::from(b);
            for saved in [b.clone(), b.to_rgb8().into(), b.to_rgba16().into()] {
                saved.save(&paths[1]).unwrap();
                assert_eq!(compare_files(&paths[0], &paths[1]).unwrap(), compare(&a, &b.to_rgba8()), "{height} rows");
            }
            let whole = std::fs::read(&paths[0]).unwrap();
            std::fs::write(&paths[1], &whole[..whole.len() - 20]).unwrap();
            assert_eq!(compare_files(&paths[0], &paths[1]).unwrap_err().code, crate::Code::BadImage);
        }
    }

    #[test]
    fn colour_under_no_alpha_is_ignored() {
        let clear = |grey| RgbaImage::from_pixel(4, 4, Rgba([grey, grey, grey, 0]));
        assert!(compare(&clear(0), &clear(255)).pass);
    }
}
