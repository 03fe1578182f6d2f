//! Pictures into image files.

mod gif;
mod sequence;
mod sheet;
mod unfinished;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, Rgba32FImage, RgbaImage};

pub use self::sequence::{Animation, FrameNames};
pub use self::sheet::ContactSheet;
pub(crate) use self::unfinished::Unfinished;
use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Gif,
    Jpeg,
    Webp,
    Exr,
}

impl Format {
    /// The format that a path's extension picks.
    pub fn of(path: &Path) -> Result<Self> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::Gif) => Ok(Self::Gif),
            Ok(ImageFormat::Jpeg) => Ok(Self::Jpeg),
            Ok(ImageFormat::WebP) => Ok(Self::Webp),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => {
                let remedy = "end the name in .png, .gif, .jpg, .webp or .exr, or in / for a folder";
                Err(Diagnostic::error(Code::Usage, "the name picks no image format that palletview writes", remedy)
                    .in_file(path.display()))
            }
        }
    }
}

/// Writes display colours with straight alpha. A PNG also keeps `notes`, as text chunks.
pub fn save(picture: &RgbaImage, path: &Path, notes: &[(&str, &str)]) -> Result<()> {
    let format = Format::of(path)?;
    write_atomically(path, |file| match format {
        Format::Png => encode_png(picture, notes, file).map_err(io::Error::other),
        Format::Gif => gif::encode(|| std::iter::once(Ok(picture.clone())), 1.0, file),
        Format::Jpeg => {
            let opaque: RgbImage = picture.convert();
            opaque.write_with_encoder(JpegEncoder::new_with_quality(file, 93)).map_err(io::Error::other)
        }
        Format::Webp => picture.write_to(file, ImageFormat::WebP).map_err(io::Error::other),
        Format::Exr => Err(io::Error::other("EXR holds linear light, which this picture is not")),
    })
}

/// Writes linear light, with alpha premultiplied as the format has it.
pub fn save_exr(picture: &Rgba32FImage, path: &Path) -> Result<()> {
    write_atomically(path, |file| picture.write_to(file, ImageFormat::OpenExr).map_err(io::Error::other))
}

pub fn save_text(text: &str, path: &Path) -> Result<()> {
    write_atomically(path, |file| file.write_all(text.as_bytes()))
}

/// Removes a file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    if path.is_file() { fs::remove_file(path).map_err(|error| write_failure(path, &error)) } else { Ok(()) }
}

fn png_encoder<W: Write>(file: W, (width, height): (u32, u32)) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

fn encode_png(picture: &RgbaImage, notes: &[(&str, &str)], file: impl Write) -> Result<(), png::EncodingError> {
    let mut encoder = png_encoder(file, picture.dimensions());
    for (key, text) in notes {
        encoder.add_itxt_chunk((*key).to_owned(), (*text).to_owned())?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    writer.finish()
}

/// Writes beside `path` and then renames, so that no failure leaves half a file or harms the old one.
fn write_atomically(path: &Path, write: impl FnOnce(&mut BufWriter<&fs::File>) -> io::Result<()>) -> Result<()> {
    let attempt = || {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        fs::create_dir_all(&folder)?;
        // Created as any file is, not private to the user as a temporary one would be.
        let mut unfinished = Unfinished::default();
        let temporary =
            tempfile::Builder::new().prefix(".palletview").make_in(folder, |path| unfinished.create(path))?;
        fs::metadata(path).into_iter().try_for_each(|old| temporary.as_file().set_permissions(old.permissions()))?;
        let mut writer = BufWriter::new(temporary.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        temporary.persist(path).map(|_| unfinished.keep()).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| write_failure(path, &error))
}

pub fn write_failure(path: &Path, error: &io::Error) -> Diagnostic {
    let remedy = "check that the folder is writable and that the disk has room";
    Diagnostic::error(Code::WriteFailed, format!("cannot write it: {error}"), remedy).in_file(path.display())
}

/// Refuses to write over one of the files that the picture is made from.
pub fn protect_inputs(output: &Path, inputs: impl IntoIterator<Item = PathBuf>) -> Result<()> {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
        let error =
            Diagnostic::error(Code::Usage, "this is an input, and would be overwritten", "choose another output path");
        return Err(error.in_file(output.display()));
    }
    Ok(())
}

/// A user's text as one file name that is legal on every system and cannot name another folder.
pub fn safe_name(text: &str) -> String {
    let name = text.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    if name.trim_matches(['.', ' ']).is_empty() { format!("_{}", name.replace('.', "_")) } else { name }
}
