//! A PNG read from the top, a stripe at a time. Getting memory for a whole picture takes as long as decoding into it.

use std::io::Cursor;
use std::ops::Range;

use image::RgbaImage;

use crate::limits;

pub struct Stripes<'a> {
    reader: png::Reader<Cursor<&'a [u8]>>,
    stripe: RgbaImage,
    /// Which of the picture's rows that holds.
    rows: Range<u32>,
}

impl<'a> Stripes<'a> {
    /// `None` unless it is a PNG within the limits whose rows come in order, with eight bits of each colour.
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
        let reader = decoder.read_info().ok()?;
        let &png::Info { width, height, interlaced, .. } = reader.info();
        limits::IMAGE_PIXELS.check(u64::from(width) * u64::from(height)).ok()?;
        limits::IMAGE_SIDE.check(width.max(height).into()).ok()?;
        let is_plain = !interlaced && reader.output_color_type() == (png::ColorType::Rgba, png::BitDepth::Eight);
        is_plain.then(|| Self { reader, stripe: RgbaImage::default(), rows: 0..0 })
    }

    pub fn size(&self) -> [u32; 2] {
        self.reader.info().size().into()
    }

    /// `rows` must start within the last stripe. `None` if the file is damaged.
    pub fn read(&mut self, rows: Range<u32>) -> Option<&RgbaImage> {
        let ([width, height], mut bytes) = (self.size(), std::mem::take(&mut self.stripe).into_raw());
        let (stride, kept_rows) = (4 * width as usize, (self.rows.end - rows.start) as usize);
        let kept = bytes.len() - kept_rows * stride..;
        bytes.copy_within(kept, 0);
        // A later stripe has a margin above it too.
        bytes.reserve_exact(if rows.start == 0 { rows.len() * stride * 5 / 4 } else { 0 });
        bytes.resize(rows.len() * stride, 0);
        for row in bytes.chunks_mut(stride).skip(kept_rows) {
            self.reader.read_row(row).ok()??;
        }
        if rows.end == height {
            // This checks the last of the data.
            self.reader.next_row().ok()?;
        }
        (self.stripe, self.rows) = (RgbaImage::from_raw(width, rows.len() as u32, bytes)?, rows);
        Some(&self.stripe)
    }
}
