//! GIF, with one palette for every frame and a dither that is fixed to the pixels, so that nothing still flickers.

use std::collections::HashMap;
use std::io::{self, Write};

use color_quant::NeuQuant;
use image::{Rgba, RgbaImage};
use rayon::prelude::*;

/// The palette's last two entries.
const BACKGROUND: u8 = 254;
const CLEAR: u8 = 255;

/// `frames` is called twice: to choose the colours, and to write them.
pub fn encode<I: Iterator<Item = io::Result<RgbaImage>>>(
    frames: impl Fn() -> I,
    fps: f32,
    file: impl Write,
) -> io::Result<()> {
    let palette = Palette::of(frames())?;
    let [width, height] = palette.size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(file, width, height, &palette.colors).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    let start_cs = |frame: u32| (100.0 * f64::from(frame) / f64::from(fps)).round();
    for (picture, index) in frames().zip(0..) {
        let frame = gif::Frame {
            width,
            height,
            // Browsers slow anything shorter than two hundredths of a second to ten.
            delay: (start_cs(index + 1) - start_cs(index)).max(2.0) as u16,
            dispose: gif::DisposalMethod::Background,
            transparent: Some(CLEAR),
            buffer: palette.indices(&picture?).into(),
            ..gif::Frame::default()
        };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

struct Palette {
    size: [u32; 2],
    colors: Vec<u8>,
    learnt: NeuQuant,
    /// The commonest colour, which is kept exact and not dithered.
    background: Rgba<u8>,
}

impl Palette {
    fn of(frames: impl Iterator<Item = io::Result<RgbaImage>>) -> io::Result<Self> {
        const MOST_SAMPLES: usize = 1 << 20;
        let (mut samples, mut step, mut size) = (Vec::<Rgba<u8>>::new(), 1, [0; 2]);
        for picture in frames {
            let picture = picture?;
            size = [picture.width(), picture.height()];
            samples
                .extend(picture.pixels().step_by(step).filter(|pixel| pixel[3] >= 128).map(|&pixel| opaque(pixel, 0)));
            while samples.len() > MOST_SAMPLES {
                (samples, step) = (samples.into_iter().step_by(3).collect(), step * 3);
            }
        }
        let mut counts: HashMap<[u8; 4], u32> = HashMap::new();
        samples.iter().for_each(|sample| *counts.entry(sample.0).or_default() += 1);
        let background = Rgba(counts.into_iter().max_by_key(|&(color, count)| (count, color)).unwrap_or_default().0);
        let others = samples.iter().filter(|&&sample| sample != background).chain([&background]);
        let others: Vec<u8> = others.flat_map(|sample| sample.0).collect();
        let learnt = NeuQuant::new(1 + (others.len() >> 20) as i32, BACKGROUND.into(), &others);
        let colors = [&learnt.color_map_rgb(), &background.0[..3], &[0; 3]].concat();
        Ok(Self { size, colors, learnt, background })
    }

    fn indices(&self, picture: &RgbaImage) -> Vec<u8> {
        /// Bayer's 4 × 4 matrix, over about the gap between two colours of a gradient.
        const DITHER: [[i8; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-2, 2, -3, 1], [4, 0, 3, -1]];
        let width = picture.width() as usize;
        let index = |(at, pixel): (usize, &[u8; 4])| match Rgba(*pixel) {
            pixel if pixel[3] < 128 => CLEAR,
            pixel if pixel == self.background => BACKGROUND,
            pixel => self.learnt.index_of(&opaque(pixel, DITHER[at / width % 4][at % width % 4]).0) as u8,
        };
        picture.as_chunks().0.par_iter().enumerate().map(index).collect()
    }
}

fn opaque(Rgba([r, g, b, _]): Rgba<u8>, brighter: i8) -> Rgba<u8> {
    let [r, g, b] = [r, g, b].map(|channel| channel.saturating_add_signed(brighter));
    Rgba([r, g, b, u8::MAX])
}
