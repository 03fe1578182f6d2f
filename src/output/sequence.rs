//! Sequences: one animated file, or numbered frames.

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use image::{ImageFormat, RgbaImage};

use super::{Format, encode_png, gif, png_encoder, write_atomically, write_failure};
use crate::diagnostic::Result;

/// The paths of numbered frames, which count from 0.
pub struct FrameNames {
    /// The name has `####` or `%04d` where the number goes.
    pub is_pattern: bool,
    folder: PathBuf,
    around: (String, String),
    digits: usize,
}

impl FrameNames {
    pub fn of(path: &Path, count: u32) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let printf = name.split_once('%').and_then(|(before, rest)| {
            let (width, after) = rest.split_once('d')?;
            Some((before, if width.is_empty() { 1 } else { width.parse::<u8>().ok()?.into() }, after))
        });
        let hashes = name.find("##").map(|at| {
            let after = name[at..].trim_start_matches('#');
            (&name[..at], name.len() - at - after.len(), after)
        });
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let (around, digits) = match printf.or(hashes) {
            Some((before, digits, after)) => ((before.to_owned(), after.to_owned()), digits),
            None => ((format!("{stem}-"), format!(".{extension}")), (count - 1).to_string().len().max(4)),
        };
        Self { is_pattern: printf.or(hashes).is_some(), folder: path.with_file_name(""), around, digits }
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        self.folder.join(format!("{}{frame:0digits$}{}", self.around.0, self.around.1, digits = self.digits))
    }
}

/// The frames of an animated file. They wait on disk, since a GIF's palette is chosen from them all.
pub struct Animation {
    fps: f32,
    spool: Option<fs::File>,
    lengths: Vec<usize>,
}

impl Animation {
    pub fn new(fps: f32) -> Self {
        Self { fps, spool: None, lengths: Vec::new() }
    }

    pub fn add(&mut self, picture: &RgbaImage) -> Result<()> {
        let mut attempt = || {
            let mut encoded = Vec::new();
            encode_png(picture, &[], &mut encoded)?;
            let spool = self.spool.take().map_or_else(tempfile::tempfile, Ok)?;
            self.spool.insert(spool).write_all(&encoded).map(|()| self.lengths.push(encoded.len()))
        };
        attempt().map_err(|error| write_failure(&std::env::temp_dir(), &error))
    }

    /// Writes a GIF or an animated PNG that loops.
    pub fn save(&self, path: &Path) -> Result<()> {
        let format = Format::of(path)?;
        write_atomically(path, |file| match format {
            Format::Gif => gif::encode(|| self.frames(), self.fps, file),
            _ => self.encode_png(file),
        })
    }

    fn frames(&self) -> impl Iterator<Item = io::Result<RgbaImage>> {
        let mut start = 0;
        iter::zip(self.spool.iter().cycle(), &self.lengths).map(move |(mut spool, &length)| {
            let mut encoded = vec![0; length];
            spool.seek(io::SeekFrom::Start(start)).and_then(|_| spool.read_exact(&mut encoded))?;
            start += length as u64;
            Ok(image::load_from_memory_with_format(&encoded, ImageFormat::Png).map_err(io::Error::other)?.into_rgba8())
        })
    }

    fn encode_png(&self, file: impl Write) -> io::Result<()> {
        let mut frames = self.frames();
        let first = frames.next().ok_or(io::ErrorKind::UnexpectedEof)??;
        let mut encoder = png_encoder(file, first.dimensions());
        encoder.set_animated(self.lengths.len() as u32, 0)?;
        // A fraction of two 16-bit numbers, as fine as they allow.
        let seconds =
            [100.0, 10.0].into_iter().find(|seconds| self.fps * seconds <= f32::from(u16::MAX)).unwrap_or(1.0);
        encoder.set_frame_delay(seconds as u16, (self.fps * seconds).round() as u16)?;
        let mut writer = encoder.write_header()?;
        for frame in iter::once(Ok(first)).chain(frames) {
            writer.write_image_data(&frame?)?;
        }
        Ok(writer.finish()?)
    }
}
