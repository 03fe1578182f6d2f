//! A contact sheet: small, labelled copies of many pictures.

use ab_glyph::{Font, FontRef, ScaleFont};
use image::{Pixel, Rgba, RgbaImage, imageops};

const CELL_WIDTH: u32 = 320;
const GAP: u32 = 8;
const LABEL_HEIGHT: u32 = 24;
const PAPER: Rgba<u8> = Rgba([32, 32, 32, 255]);

#[derive(Default)]
pub struct ContactSheet {
    cells: Vec<(RgbaImage, String, bool)>,
}

impl ContactSheet {
    /// More would be too many to take in, so the next start another sheet.
    pub const MOST_PICTURES: usize = 100;

    pub fn add(&mut self, picture: &RgbaImage, label: &str, has_errors: bool) {
        let scale = CELL_WIDTH as f32 / picture.width().max(picture.height()) as f32;
        let [width, height] = [picture.width(), picture.height()].map(|side| ((side as f32 * scale) as u32).max(1));
        self.cells.push((imageops::thumbnail(picture, width, height), label.to_owned(), has_errors));
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn draw(&self) -> RgbaImage {
        let count = self.cells.len().max(1) as u32;
        let columns = (count as f32).sqrt().ceil() as u32;
        let picture_height = self.cells.iter().map(|(picture, ..)| picture.height()).max().unwrap_or(0);
        let [step_x, step_y] = [CELL_WIDTH + GAP, picture_height + LABEL_HEIGHT + GAP];
        let mut sheet = RgbaImage::from_pixel(GAP + columns * step_x, GAP + count.div_ceil(columns) * step_y, PAPER);
        for ((picture, label, has_errors), index) in self.cells.iter().zip(0..) {
            let (left, top) = (GAP + index % columns * step_x, GAP + index / columns * step_y);
            imageops::overlay(&mut sheet, picture, (left + (CELL_WIDTH - picture.width()) / 2).into(), top.into());
            let ink = if *has_errors { [255, 130, 120] } else { [235; 3] };
            write(&mut sheet, label, [left, top + picture_height + 17], ink);
        }
        sheet
    }
}

/// Centres a line under a cell, keeping its end if it is too long. `at` is the cell's left edge and the baseline.
fn write(sheet: &mut RgbaImage, text: &str, at: [u32; 2], [r, g, b]: [u8; 3]) {
    let font = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("the font is built in");
    let font = font.as_scaled(14.0);
    let advance = font.h_advance(font.glyph_id('m'));
    let (mut letters, room): (Vec<char>, _) = (text.chars().collect(), (CELL_WIDTH as f32 / advance) as usize);
    if letters.len() > room {
        letters.splice(..=letters.len() - room, ['…']);
    }
    let start = at[0] as f32 + (CELL_WIDTH as f32 - advance * letters.len() as f32) / 2.0;
    for (index, letter) in letters.into_iter().enumerate() {
        let glyph =
            font.glyph_id(letter).with_scale_and_position(font.scale, (start + advance * index as f32, at[1] as f32));
        let Some(outline) = font.outline_glyph(glyph) else { continue };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            if let Some(pixel) = sheet.get_pixel_mut_checked(corner.x as u32 + x, corner.y as u32 + y) {
                pixel.blend(&Rgba([r, g, b, (coverage * 255.0) as u8]));
                pixel[3] = u8::MAX;
            }
        });
    }
}
