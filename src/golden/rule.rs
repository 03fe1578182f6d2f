//! Which pixels have changed, and which differ only as drivers do.
//!
//! Drivers round differently by a level or so anywhere, disagree about a sample or two along an edge, and now and then
//! about a lone pixel. So a pixel counts only in company: faint differences must lean one way over a patch, and strong
//! ones must stand out from the contrast around them. `docs/goldens.md` has the measurements behind the numbers.

use std::array::from_fn;
use std::ops::Range;

use glam::{I16Vec4, UVec2};
use image::{Rgba, RgbaImage};
use rayon::prelude::*;
use serde::Deserialize;

use super::stripes::Stripes;
use crate::vectors::widest;

/// The 8-bit levels of difference that are put down to rounding and filtering. 0 asks for identical pictures.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(transparent)]
pub struct Tolerance(pub u8);

impl Default for Tolerance {
    fn default() -> Self {
        Self(3)
    }
}

/// So many pixels in a square of this side.
#[derive(Clone, Copy)]
struct Crowd<const SIDE: usize> {
    count: usize,
}

/// Of pixels that differ one way by over half the tolerance, less those that differ the other way.
const WASH: Crowd<8> = Crowd { count: 32 };
/// The same, by over the whole tolerance. No line that is one pixel wide has so many.
const SPOT: Crowd<4> = Crowd { count: 12 };
/// Of pixels that stand out.
const STROKE: Crowd<5> = Crowd { count: 4 };
/// The share of the contrast around a pixel that its samples may account for: a little over one sample in four.
const EDGE_SHARE: f32 = 0.35;
/// A pixel that stands out by this many levels more needs no company.
const GLARING: i16 = 96;
/// Lone pixels that stand out are forgiven up to this many, and one more in each [`PIXELS_PER_STRAY`].
const FEWEST_STRAYS: usize = 16;
const PIXELS_PER_STRAY: usize = 10_000;

/// Fine detail excuses any one of its pixels, but not a mean excess over the whole picture of this share of the tolerance.
const HAZE_SHARE: f64 = 1.0 / 3.0;

const BAND_ROWS: u32 = 96;
/// How far the verdict on a pixel looks.
const REACH: u32 = 8;

/// What the rule makes of two pictures of one size.
#[derive(Default)]
pub struct Findings {
    bands: Vec<Band>,
    /// The least that counts as a change.
    counted: Standing,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Standing {
    Alike,
    /// It differs by over the tolerance, but by no more than the contrast around it explains.
    Excused,
    /// It stands out, alone.
    Stray,
    #[default]
    Changed,
}

impl Findings {
    pub fn of(a: &RgbaImage, b: &RgbaImage, tolerance: Tolerance) -> Self {
        Self::from_bands(Band::all([a, b], 0..a.height(), 0, tolerance), a.len() / 4, tolerance)
    }

    /// As [`Self::of`], for pictures of which only a stripe is in memory at a time. `None` if one cannot be read.
    pub fn of_stripes(mut a: Stripes<'_>, mut b: Stripes<'_>, tolerance: Tolerance) -> Option<Self> {
        let ([width, height], mut bands) = (a.size(), Vec::new());
        let step = BAND_ROWS * rayon::current_num_threads() as u32;
        for top in (0..height).step_by(step as usize) {
            let seen = top.saturating_sub(REACH)..height.min(top + step + REACH);
            let (a, b) = rayon::join(|| a.read(seen.clone()), || b.read(seen.clone()));
            let rows = top - seen.start..height.min(top + step) - seen.start;
            bands.extend(Band::all([a?, b?], rows, seen.start, tolerance));
        }
        Some(Self::from_bands(bands, width as usize * height as usize, tolerance))
    }

    fn from_bands(bands: Vec<Band>, area: usize, tolerance: Tolerance) -> Self {
        let excess = bands.iter().map(|band| band.excess).sum::<u64>() as f64;
        let counted = if excess > HAZE_SHARE * f64::from(tolerance.0) * area as f64 {
            Standing::Excused
        } else if bands.iter().map(|band| band.strays).sum::<usize>() > FEWEST_STRAYS + area / PIXELS_PER_STRAY {
            Standing::Stray
        } else {
            Standing::Changed
        };
        Self { bands, counted }
    }

    pub fn count(&self) -> usize {
        let of_row = |row: &[Standing]| row.iter().map(|own| u16::from(*own >= self.counted)).sum::<u16>();
        self.bands.iter().flat_map(|band| band.standings.chunks(4096)).map(of_row).map(usize::from).sum()
    }

    /// The pixels that changed, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = UVec2> {
        self.bands.iter().flat_map(|band| {
            let counted = band.standings.iter().enumerate().filter(|(_, own)| **own >= self.counted);
            counted.map(|(index, _)| band.window.place(index))
        })
    }

    /// The sum and the largest of the differences in each pixel's most different channel.
    pub fn levels(&self) -> (u64, u8) {
        self.bands.iter().fold((0, 0), |(sum, largest), band| (sum + band.sum, largest.max(band.largest)))
    }
}

/// A pixel with its alpha multiplied in, since colour under no alpha cannot be seen.
pub fn visible(&Rgba([r, g, b, a]): &Rgba<u8>) -> I16Vec4 {
    let [r, g, b] = [r, g, b].map(|channel| ((u16::from(channel) * u16::from(a) + 127) / 255) as i16);
    I16Vec4::new(r, g, b, a.into())
}

/// A part of a picture, whose pixels are numbered row by row.
#[derive(Clone, Copy, Default)]
struct Window {
    corner: UVec2,
    width: usize,
}

impl Window {
    fn place(self, index: usize) -> UVec2 {
        self.corner + UVec2::new((index % self.width) as u32, (index / self.width) as u32)
    }
}

#[derive(Default)]
struct Band {
    window: Window,
    /// Of the window's pixels. Empty if all are alike.
    standings: Vec<Standing>,
    strays: usize,
    /// The sum of by how much the excused pixels pass the tolerance.
    excess: u64,
    sum: u64,
    largest: u8,
}

impl Band {
    /// Judges `rows` of two stripes that start at row `offset` of their pictures.
    fn all([a, b]: [&RgbaImage; 2], rows: Range<u32>, offset: u32, tolerance: Tolerance) -> Vec<Self> {
        let judge = |top: u32| {
            let mut band = widest(
                #[inline(always)]
                || Self::judge(a, b, top..rows.end.min(top + BAND_ROWS), tolerance),
            );
            band.window.corner.y += offset;
            band
        };
        rows.clone().into_par_iter().step_by(BAND_ROWS as usize).map(judge).collect()
    }

    #[inline(always)]
    fn judge(a: &RgbaImage, b: &RgbaImage, rows: Range<u32>, Tolerance(levels): Tolerance) -> Self {
        let (levels, seen) = (i16::from(levels), rows.start.saturating_sub(REACH)..a.height().min(rows.end + REACH));
        let both = |y: u32| [a, b].map(|own| &own.as_chunks::<4>().0[(y * a.width()) as usize..][..a.width() as usize]);
        let differing = seen.clone().map(both).filter(|[a, b]| a != b).filter_map(|[a, b]| {
            let mut pairs = a.iter().zip(b);
            Some((pairs.clone().position(|(a, b)| a != b)?, pairs.rposition(|(a, b)| a != b)?))
        });
        let Some((first, last)) = differing.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else { return Self::default() };
        let columns = first.saturating_sub(REACH as usize)..(last + 1 + REACH as usize).min(a.width() as usize);
        let (width, window) =
            (columns.len(), |top| Window { corner: UVec2::new(columns.start as u32, top), width: columns.len() });

        let mut band = Self { window: window(rows.start), ..Self::default() };
        let (mut faint, mut strong) = (vec![[0; 4]; width * seen.len()], vec![[0; 4]; width * seen.len()]);
        let mut differences = vec![[0; 4]; width];
        for ((y, faint), strong) in seen.clone().zip(faint.chunks_mut(width)).zip(strong.chunks_mut(width)) {
            subtract(both(y).map(|row| &row[columns.clone()]), &mut differences);
            for (votes, least) in [(faint, levels / 2), (strong, levels)] {
                let each = votes.as_flattened_mut().iter_mut().zip(differences.as_flattened());
                each.for_each(|(vote, &own)| *vote = i8::from(own > least) - i8::from(own < -least));
            }
            if rows.contains(&y) {
                band.tally(&mut differences);
            }
        }
        if i16::from(band.largest) <= levels / 2 {
            return band;
        }

        let mut changed = Vec::from_iter(strong.iter().map(|vote| (levels == 0) & is_any(vote)));
        WASH.mark(&faint, width, &mut changed);
        SPOT.mark(&strong, width, &mut changed);
        // They are few, so they are looked for many pixels at a time.
        let is_doubtful = |(is_changed, vote): (&bool, &[i8; 4])| !is_changed & is_any(vote);
        let runs = changed
            .chunks(64)
            .zip(strong.chunks(64))
            .map(|(changed, strong)| changed.iter().zip(strong).map(is_doubtful));
        let runs = runs.zip((0..).step_by(64)).filter(|(run, _)| run.clone().fold(false, |any, own| any | own));
        let doubtful = runs.flat_map(|(run, start)| run.zip(start..).filter(|(own, _)| *own));
        let doubtful = Vec::from_iter(doubtful.map(|(_, index): (_, usize)| {
            let at = window(seen.start).place(index);
            let beyond = (visible(&b[at.into()]) - visible(&a[at.into()])).abs() - levels;
            (index, beyond.max_element(), (beyond - edge_allowance(a, b, at)).max_element())
        }));
        let mut standing_out = strong;
        standing_out.fill([0; 4]);
        for &(index, _, unexplained) in &doubtful {
            (changed[index], standing_out[index][0]) = (unexplained > GLARING, (unexplained > 0).into());
        }
        STROKE.mark(&standing_out, width, &mut changed);

        let own = width * (rows.start - seen.start) as usize..width * (rows.end - seen.start) as usize;
        let standing = |&is_changed: &bool| if is_changed { Standing::Changed } else { Standing::Alike };
        band.standings = changed[own.clone()].iter().map(standing).collect();
        for (index, beyond, unexplained) in doubtful.into_iter().filter(|(at, ..)| own.contains(at) && !changed[*at]) {
            band.standings[index - own.start] = if unexplained > 0 {
                band.strays += 1;
                Standing::Stray
            } else {
                band.excess += beyond as u64;
                Standing::Excused
            };
        }
        band
    }

    /// Adds a row to the sum and the largest.
    #[inline(always)]
    fn tally(&mut self, differences: &mut [[i16; 4]]) {
        differences.as_flattened_mut().iter_mut().for_each(|own| *own = own.abs());
        let most = differences.iter().map(|&[r, g, b, a]| r.max(g).max(b.max(a)));
        let (sum, largest) = most.fold((0, 0), |(sum, largest), own| (sum + own as u32, own.max(largest)));
        (self.sum, self.largest) = (self.sum + u64::from(sum), self.largest.max(largest as u8));
    }
}

/// From the first row's pixels to the second's, as they can be seen.
#[inline(always)]
fn subtract([a, b]: [&[[u8; 4]]; 2], differences: &mut [[i16; 4]]) {
    let common = a.iter().zip(b).fold(u32::MAX, |all, (a, b)| all & u32::from_ne_bytes(*a) & u32::from_ne_bytes(*b));
    if common.to_ne_bytes()[3] == u8::MAX {
        let each = differences.as_flattened_mut().iter_mut().zip(a.as_flattened().iter().zip(b.as_flattened()));
        each.for_each(|(own, (&a, &b))| *own = i16::from(b) - i16::from(a));
    } else {
        let each = differences.iter_mut().zip(a.iter().zip(b));
        each.for_each(|(own, (&a, &b))| *own = (visible(&Rgba(b)) - visible(&Rgba(a))).into());
    }
}

/// From the lesser of the two pictures' contrasts, so that a new thing cannot excuse itself.
fn edge_allowance(a: &RgbaImage, b: &RgbaImage, at: UVec2) -> I16Vec4 {
    let contrast = |picture: &RgbaImage| {
        let around = |at: u32, side: u32| [at.saturating_sub(1), at, (at + 1).min(side - 1)];
        let (columns, rows) = (around(at.x, picture.width()), around(at.y, picture.height()));
        let block: [_; 9] = from_fn(|index| visible(&picture[(columns[index % 3], rows[index / 3])]));
        block.into_iter().fold(I16Vec4::MIN, I16Vec4::max) - block.into_iter().fold(I16Vec4::MAX, I16Vec4::min)
    };
    (contrast(a).min(contrast(b)).as_vec4() * EDGE_SHARE).as_i16vec4()
}

impl<const SIDE: usize> Crowd<SIDE> {
    /// Marks each pixel that votes within a square whose votes, in any one channel, come to this crowd's count.
    /// Every loop runs along a row of bytes, so that it is vectorised.
    #[inline(always)]
    fn mark(self, votes: &[[i8; 4]], width: usize, marks: &mut [bool]) {
        let height = votes.len() / width;
        let (across, down) = (SIDE.min(width), SIDE.min(height));
        let needed = (self.count * across * down).div_ceil(SIDE * SIDE) as u8;
        let row = |y: usize| votes.get(y * width..(y + 1) * width).unwrap_or_default();
        let change = |sums: &mut [i8], y: usize, by: fn(i8, i8) -> i8| {
            sums.iter_mut().zip(row(y).as_flattened()).for_each(|(sum, vote)| *sum = by(*sum, *vote));
        };
        // Each column's sum over the square's rows, each square's verdicts, and for how many more rows each column is crowded.
        let (mut columns, mut squares) = (vec![0; 4 * (width + SIDE)], vec![[0; 4]; width]);
        let (mut crowded, mut rows_left) = (vec![0; width + SIDE], vec![0u8; width]);
        (0..down - 1).for_each(|y| change(&mut columns, y, i8::wrapping_add));
        for (y, marks) in marks.chunks_mut(width).enumerate() {
            change(&mut columns, y + down - 1, i8::wrapping_add);
            let verdicts = squares.as_flattened_mut();
            let shifted: [_; SIDE] = from_fn(|step| &columns[4 * step..][..verdicts.len()]);
            for (at, verdict) in verdicts.iter_mut().enumerate() {
                *verdict =
                    (shifted.iter().fold(0i8, |sum, own| sum.wrapping_add(own[at])).unsigned_abs() >= needed).into();
            }
            let starts = crowded[SIDE - 1..].iter_mut().zip(&squares);
            starts.for_each(|(own, square)| *own = if is_any(square) { down as u8 } else { 0 });
            let (shifted, rows_left): ([_; SIDE], _) =
                (from_fn(|step| &crowded[step..][..width]), &mut rows_left[..width]);
            for (at, left) in rows_left.iter_mut().enumerate() {
                *left = shifted.iter().fold(left.saturating_sub(1), |most, own| most.max(own[at]));
            }
            for ((mark, left), vote) in marks.iter_mut().zip(&*rows_left).zip(row(y)) {
                *mark |= (*left > 0) & is_any(vote);
            }
            change(&mut columns, y, i8::wrapping_sub);
        }
    }
}

fn is_any(channels: &[i8; 4]) -> bool {
    bytemuck::cast::<_, u32>(*channels) != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed_pixels(a: &RgbaImage, b: &RgbaImage) -> Vec<UVec2> {
        let findings = Findings::of(a, b, Tolerance::default());
        assert_eq!(findings.count(), findings.pixels().count());
        findings.pixels().collect()
    }

    /// How many pixels count once `shift` is added to the red of a picture that is dark left of x = 64 and light from there.
    fn count(shift: impl Fn(u32, u32) -> i16) -> usize {
        let grey = |x: u32| if x < 64 { 40 } else { 200 };
        let before = RgbaImage::from_fn(128, 200, |x, _| Rgba([grey(x), grey(x), grey(x), 255]));
        let red = |x, y| (i16::from(grey(x)) + shift(x, y)) as u8;
        let after = RgbaImage::from_fn(128, 200, |x, y| Rgba([red(x, y), grey(x), grey(x), 255]));
        let changed = changed_pixels(&before, &after);
        assert_eq!(changed, changed_pixels(&after, &before));
        changed.len()
    }

    #[test]
    fn what_drivers_do_is_forgiven() {
        assert_eq!(count(|_, _| 1), 0, "rounding the other way");
        assert_eq!(count(|x, y| (crc32fast::hash(&[x as u8, y as u8]) % 5) as i16 - 2), 0, "filtering");
        assert_eq!(count(|x, _| if x == 63 { 40 } else { 0 }), 0, "a sample along an edge");
        assert_eq!(count(|x, y| if x == 9 && y % 50 == 0 { 30 } else { 0 }), 0, "lone pixels");
    }

    #[test]
    fn a_spot_counts_whole_wherever_it_lies() {
        for (left, top) in [(0, 0), (124, 196), (62, 5), (7, BAND_ROWS - 2), (7, BAND_ROWS - 4), (7, BAND_ROWS)] {
            let is_in = |x: u32, y: u32| (left..left + 4).contains(&x) && (top..top + 4).contains(&y);
            assert_eq!(count(|x, y| 5 * i16::from(is_in(x, y))), 16, "at {left},{top}");
        }
    }

    #[test]
    fn fine_detail_that_loses_contrast_counts() {
        let checker = |reach: u8| {
            RgbaImage::from_fn(64, 64, |x, y| {
                Rgba([if (x / 2 + y / 2) % 2 == 0 { 128 - reach } else { 128 + reach }, 0, 0, 255])
            })
        };
        assert_eq!(changed_pixels(&checker(100), &checker(90)).len(), 64 * 64);
        assert_eq!(changed_pixels(&checker(100), &checker(97)).len(), 0);
    }

    #[test]
    fn faint_thin_glaring_and_scattered_changes_count() {
        assert_eq!(count(|x, y| 2 * i16::from(x < 10 && y < 10)), 100);
        assert_eq!(count(|x, y| 9 * i16::from(x == y && x < 5)), 5);
        assert_eq!(count(|x, _| 160 * i16::from(x == 63)), 200, "an edge moved by a pixel");
        assert_eq!(count(|x, y| 110 * i16::from(x == 3 && y == 3)), 1);
        assert_eq!(count(|x, y| 10 * i16::from(x % 16 == 8 && y % 20 == 0)), 80);
    }
}
