//! Mipmaps, made here because drivers disagree on them.

use std::sync::LazyLock;

use super::Encoding;
use crate::color::{linear_from_srgb, srgb_from_linear};

/// One level of a texture: rows from the top, one byte a lane.
pub struct Level {
    pub size: [u32; 2],
    pub lanes: usize,
    pub encoding: Encoding,
    pub bytes: Vec<u8>,
}

/// Linear light in 14 bits tells all 256 sRGB codes apart, and four such values still add up within 16.
const LINEAR_ONE: usize = (1 << 14) - 1;

struct SrgbTables {
    decode: [u16; 256],
    encode: [u8; LINEAR_ONE + 1],
}

static SRGB: LazyLock<SrgbTables> = LazyLock::new(|| SrgbTables {
    decode: std::array::from_fn(|byte| (linear_from_srgb(byte as f32 / 255.0) * LINEAR_ONE as f32).round() as u16),
    encode: std::array::from_fn(|linear| (srgb_from_linear(linear as f32 / LINEAR_ONE as f32) * 255.0).round() as u8),
});

impl Level {
    pub(super) fn blank(size: [u32; 2], lanes: usize, encoding: Encoding) -> Self {
        Self { size, lanes, encoding, bytes: vec![0; size[0] as usize * size[1] as usize * lanes] }
    }

    /// The next smaller level, each texel the mean in linear light of the area that it covers.
    pub fn halved(&self) -> Self {
        let mut half = Self::blank(self.size.map(|side| (side / 2).max(1)), self.lanes, self.encoding);
        match (self.lanes, self.encoding) {
            (1, _) => self.average_into::<1, false>(&mut half),
            (2, _) => self.average_into::<2, false>(&mut half),
            (_, Encoding::Linear) => self.average_into::<4, false>(&mut half),
            (_, Encoding::Srgb) => self.average_into::<4, true>(&mut half),
        }
        half
    }

    fn average_into<const LANES: usize, const IS_SRGB: bool>(&self, half: &mut Self) {
        let tables = &*SRGB;
        let is_encoded = |lane: usize| IS_SRGB && lane < 3;
        let decode = |byte: u8, lane| if is_encoded(lane) { tables.decode[usize::from(byte)] } else { byte.into() };
        let encode =
            |mean: u16, lane| if is_encoded(lane) { tables.encode[usize::from(mean) & LINEAR_ONE] } else { mean as u8 };
        let [width, height] = self.size.map(|side| side as usize);
        let row = |y: usize| &self.bytes.as_chunks::<LANES>().0[y * width..][..width];
        let rows = half.bytes.as_chunks_mut::<LANES>().0.chunks_exact_mut(half.size[0] as usize).enumerate();

        if width % 2 == 0 && height % 2 == 0 {
            for (y, texels) in rows {
                let pairs = row(2 * y).as_chunks::<2>().0.iter().zip(row(2 * y + 1).as_chunks::<2>().0);
                for (texel, ([a, b], [c, d])) in texels.iter_mut().zip(pairs) {
                    let sum = |i: usize| decode(a[i], i) + decode(b[i], i) + decode(c[i], i) + decode(d[i], i);
                    *texel = std::array::from_fn(|lane| encode((sum(lane) + 2) / 4, lane));
                }
            }
            return;
        }
        let columns: Vec<_> = (0..(width / 2).max(1)).map(|x| taps(x, width)).collect();
        for (y, texels) in rows {
            let rows = taps(y, height).map(|(y, weight)| (row(y), weight));
            for (texel, columns) in texels.iter_mut().zip(&columns) {
                let mut mean = [0.5; LANES];
                for (row, row_weight) in rows {
                    for &(x, weight) in columns {
                        (0..LANES).for_each(|i| mean[i] += row_weight * weight * f32::from(decode(row[x][i], i)));
                    }
                }
                *texel = std::array::from_fn(|lane| encode(mean[lane] as u16, lane));
            }
        }
    }
}

/// The texels along one axis that a texel of the next level covers, with their shares. An odd side has no exact
/// pairs, and dropping its last texel would shift the image.
fn taps(index: usize, side: usize) -> [(usize, f32); 3] {
    let (half, at) = ((side / 2) as f32, index as f32);
    let weights = match side {
        1 => [1.0, 0.0, 0.0],
        _ if side.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [half - at, half, at + 1.0].map(|overlap| overlap / side as f32),
    };
    std::array::from_fn(|tap| ((2 * index + tap).min(side - 1), weights[tap]))
}
