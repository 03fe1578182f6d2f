//! The verdict of `diff` and `test` on two pictures.

use std::path::Path;

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::rule::{Findings, Tolerance};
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
    compare_within(a, b, Tolerance::default()).0
}

/// With the pixels that changed.
pub(super) fn compare_within(a: &RgbaImage, b: &RgbaImage, tolerance: Tolerance) -> (Comparison, Findings) {
    let sizes = [a, b].map(|picture| [picture.width(), picture.height()]);
    let area = |[width, height]: [u32; 2]| u64::from(width) * u64::from(height);
    if sizes[0] != sizes[1] {
        let changed_pixels = area(sizes[0]).max(area(sizes[1]));
        let all = Comparison { pass: false, changed_pixels, mean_difference: 255.0, largest_difference: 255, sizes };
        return (all, Findings::default());
    }
    let findings = Findings::of(a, b, tolerance);
    let (changed_pixels, (sum, largest_difference)) = (findings.count() as u64, findings.levels());
    let mean_difference = sum as f64 / area(sizes[0]).max(1) as f64;
    (Comparison { pass: changed_pixels == 0, changed_pixels, mean_difference, largest_difference, sizes }, findings)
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
    fn colour_under_no_alpha_is_ignored() {
        let clear = |grey| RgbaImage::from_pixel(4, 4, Rgba([grey, grey, grey, 0]));
        assert!(compare(&clear(0), &clear(255)).pass);
    }
}
