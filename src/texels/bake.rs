use std::borrow::Cow;
use std::collections::HashSet;

use image::DynamicImage;
use image::imageops::FilterType;

use super::{Level, Recipe};
use crate::diagnostic::Diagnostics;
use crate::import::decode_image;
use crate::scene::{Channel, Filter, Image, Lane, Shared};

/// An image with eight bits a channel: grey, grey and alpha, RGB or RGBA.
#[derive(Clone)]
pub struct Decoded(DynamicImage);

impl From<DynamicImage> for Decoded {
    fn from(image: DynamicImage) -> Self {
        let color = image.color();
        Self(match (color.has_color(), color.has_alpha()) {
            (false, false) => image.into_luma8().into(),
            (false, true) => image.into_luma_alpha8().into(),
            (true, false) => image.into_rgb8().into(),
            (true, true) => image.into_rgba8().into(),
        })
    }
}

impl Decoded {
    fn size(&self) -> [u32; 2] {
        [self.0.width(), self.0.height()]
    }

    /// Where a channel is within a pixel. Grey stands for red, green and blue alike.
    fn offset(&self, channel: Channel) -> Option<usize> {
        let color = self.0.color();
        match channel {
            Channel::Alpha => color.has_alpha().then(|| usize::from(color.channel_count()) - 1),
            _ => Some(if color.has_color() { channel as usize } else { 0 }),
        }
    }

    /// Of an image with colour. RGB is widened where it lies, from the end, so that no second copy is held.
    fn into_rgba(self) -> Vec<u8> {
        const BAND: usize = 4096;
        let (has_alpha, mut bytes) = (self.0.color().has_alpha(), self.0.into_bytes());
        if !has_alpha {
            let (count, mut pixels) = (bytes.len() / 3, Vec::new());
            bytes.reserve_exact(count);
            bytes.resize(4 * count, 0);
            for start in (0..count).step_by(BAND).rev() {
                let end = count.min(start + BAND);
                bytes[3 * start..3 * end].clone_into(&mut pixels);
                add_alpha(&mut bytes[4 * start..4 * end], &pixels);
            }
        }
        bytes
    }

    fn resized(&self, size @ [width, height]: [u32; 2], filter: Filter) -> Cow<'_, Self> {
        if self.size() == size {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self(self.0.resize_exact(
            width,
            height,
            if filter == Filter::Nearest { FilterType::Nearest } else { FilterType::Triangle },
        )))
    }
}

/// Makes a recipe's full-size level from `images`, which holds those of its sources that could be decoded. Sources
/// of different sizes are stretched to the largest.
pub fn bake(recipe: &Recipe, images: &[(Shared<Image>, Decoded)]) -> Level {
    let sources: Vec<_> = images.iter().filter(|(image, _)| recipe.images().any(|used| used == image)).collect();
    let lane_size = |lane: &Lane| {
        let (_, decoded) = sources.iter().find(|(image, _)| Some(image) == lane.image())?;
        Some(lane.resize.map_or(decoded.size(), |resize| resize.applied_to(decoded.size())))
    };
    let size = [0, 1].map(|axis| recipe.lanes.iter().filter_map(lane_size).map(|size| size[axis]).max().unwrap_or(1));
    let filter = recipe.lanes.iter().find_map(|lane| lane.resize).map_or(Filter::Linear, |resize| resize.filter);
    let mut level = Level::blank(size, recipe.lanes.len(), recipe.encoding);

    let unread = |(lane, stand_in): (&Lane, u8)| Feed::constant(lane.byte(stand_in));
    let mut feeds: Vec<Feed> = recipe.lanes.iter().zip(recipe.stand_in).map(unread).collect();
    if sources.is_empty() {
        level.bytes = feeds.iter().map(|feed| feed.table[0]).collect();
    }
    for (image, decoded) in sources {
        for (feed, lane) in feeds.iter_mut().zip(&recipe.lanes) {
            if let Some((_, channel)) = lane.source.as_ref().filter(|(source, _)| source == image) {
                *feed = match decoded.offset(*channel) {
                    Some(offset) => Feed { offset, table: std::array::from_fn(|byte| lane.byte(byte as u8)) },
                    None => Feed::constant(lane.byte(u8::MAX)),
                };
            } else if lane.image().is_some_and(|other| images.iter().any(|(decoded, _)| decoded == other)) {
                *feed = Feed::constant(0);
            }
        }
        let is_whole = recipe.lanes.iter().zip(Channel::ALL).all(|(lane, channel)| *lane == Lane::of(image, channel));
        let decoded = decoded.resized(size, filter);
        let (pixels, stride) = (decoded.0.as_bytes(), usize::from(decoded.0.color().channel_count()));
        match feeds.len() {
            4 if is_whole && stride == 4 => level.bytes.copy_from_slice(pixels),
            4 if is_whole && stride == 3 => add_alpha(&mut level.bytes, pixels),
            1 => merge::<1>(&mut level.bytes, pixels, stride, &feeds),
            2 => merge::<2>(&mut level.bytes, pixels, stride, &feeds),
            _ => merge::<4>(&mut level.bytes, pixels, stride, &feeds),
        }
    }
    level
}

/// As [`bake`], for the last use of `images`. An image that is the level already is not copied.
pub fn bake_last(recipe: &Recipe, mut images: Vec<(Shared<Image>, Decoded)>) -> Level {
    let is_whole = |(image, decoded): &mut (Shared<Image>, Decoded)| {
        decoded.0.color().has_color() && recipe.lanes == Channel::ALL.map(|channel| Lane::of(image, channel))
    };
    let whole = images.extract_if(.., is_whole).next();
    whole.map_or_else(
        || bake(recipe, &images),
        |(_, own)| Level { size: own.size(), lanes: 4, encoding: recipe.encoding, bytes: own.into_rgba() },
    )
}

fn add_alpha(texels: &mut [u8], pixels: &[u8]) {
    for (texel, &[r, g, b]) in texels.as_chunks_mut().0.iter_mut().zip(pixels.as_chunks().0) {
        *texel = [r, g, b, u8::MAX];
    }
}

/// What one source gives one lane: a table looked up by the byte at `offset` in each pixel.
struct Feed {
    offset: usize,
    table: [u8; 256],
}

impl Feed {
    fn constant(byte: u8) -> Self {
        Self { offset: 0, table: [byte; 256] }
    }
}

/// Lays one source over the texels. A lane that belongs to another source is fed zeros, so the bits can be or-ed.
fn merge<const LANES: usize>(texels: &mut [u8], pixels: &[u8], stride: usize, feeds: &[Feed]) {
    let feeds: [&Feed; LANES] = std::array::from_fn(|lane| &feeds[lane]);
    for (texel, pixel) in texels.as_chunks_mut::<LANES>().0.iter_mut().zip(pixels.chunks_exact(stride)) {
        for (byte, feed) in texel.iter_mut().zip(feeds) {
            *byte |= feed.table[usize::from(pixel[feed.offset])];
        }
    }
}

/// A texture's four channels at full size, for a use that shares no decoding; and why any image is missing from it.
pub fn bake_alone(recipe: &Recipe) -> (Level, Diagnostics) {
    let (mut seen, mut faults) = (HashSet::new(), Diagnostics::default());
    let decode = |image: &Shared<Image>| Some((image.clone(), faults.ok(decode_image(image))?.into()));
    let images = Vec::from_iter(recipe.images().filter(|own| seen.insert(*own)).filter_map(decode));
    (bake(recipe, &images), faults)
}
