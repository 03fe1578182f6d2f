//! Pictures into image files.

mod files;
mod gif;
mod sequence;
mod sheet;
mod unfinished;

use std::io::{self, Write};
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, RgbImage, Rgba32FImage, RgbaImage};

use self::files::write_atomically;
pub use self::files::{check_writable, is_device_name, protect_inputs, remove, safe_name, write_failure};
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
