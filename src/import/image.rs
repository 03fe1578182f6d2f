//! Encoded images into pixels.

use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::scene::{Image, ImageData};

const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20";

/// The usual extension of an image's format.
pub fn image_extension(bytes: &[u8]) -> &'static str {
    let signed = image::guess_format(bytes).map(|format| format.extensions_str()[0]);
    signed.unwrap_or(if bytes.starts_with(KTX2_SIGNATURE) { "ktx2" } else { "tga" })
}

/// Reads and decodes a scene's image.
pub fn decode_image(image: &Image) -> Result<DynamicImage> {
    match &image.data {
        ImageData::Embedded { bytes, model } => {
            decode_image_bytes(bytes).map_err(|error| error.about(&image.name).in_file(model))
        }
        ImageData::File(file) => decode_image_bytes(&file.read()?).map_err(|error| error.in_file(file)),
        ImageData::Unavailable(reason) => Err(reason.clone()),
    }
}

/// How many pixels an image's header says that it has, or 0 if that cannot be read.
pub fn pixel_count(image: &Image) -> u64 {
    let of_bytes = |bytes: &[u8]| match Transcoder::new(bytes) {
        Ok(transcoder) => Some(transcoder.base_dimensions()),
        Err(_) => reader_of(bytes).into_dimensions().ok(),
    };
    let size = match &image.data {
        ImageData::Embedded { bytes, .. } => of_bytes(bytes),
        ImageData::File(file) => file.read().ok().and_then(|bytes| of_bytes(&bytes)),
        ImageData::Unavailable(_) => None,
    };
    size.map_or(0, |(width, height)| u64::from(width) * u64::from(height))
}

fn reader_of(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // TGA alone has no signature.
    let mut reader =
        ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).unwrap_or(ImageFormat::Tga));
    let mut room = image::Limits::default();
    room.max_alloc = Some(limits::IMAGE_PIXELS.most * 16);
    reader.limits(room);
    reader
}

/// Decodes an image, telling its format by its bytes: names and MIME types are often wrong.
pub fn decode_image_bytes(bytes: &[u8]) -> Result<DynamicImage> {
    if bytes.starts_with(KTX2_SIGNATURE) {
        return transcode(bytes);
    }
    let undecodable = |error: ImageError| {
        let cause =
            image::guess_format(bytes).map_or_else(|_| "its format is unknown".to_owned(), |_| error.to_string());
        let remedy = "save it again, in RGB or RGBA, as PNG, JPEG, WebP, TGA, BMP, TIFF, HDR or EXR";
        Diagnostic::error(Code::BadImage, format!("cannot decode the image: {}", cause.trim_end()), remedy)
    };
    let decoder = reader_of(bytes).into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    limits::IMAGE_PIXELS.check(u64::from(width) * u64::from(height))?;
    // Decoders set aside whole rows before they read any.
    limits::IMAGE_SIDE.check(width.max(height).into())?;
    limits::IMAGE_BYTES.check(decoder.total_bytes())?;
    if width == 0 || height == 0 {
        return Err(Diagnostic::error(Code::BadImage, "the image has no pixels", "save it again"));
    }
    DynamicImage::from_decoder(decoder).map_err(undecodable)
}

/// The full-size level of a Basis Universal texture. Its own mipmaps are passed over, like every other file's.
fn transcode(bytes: &[u8]) -> Result<DynamicImage> {
    let refusal = |cause: &str| {
        let remedy = "encode it again as ETC1S or UASTC, or save it as PNG, JPEG or WebP";
        Diagnostic::error(Code::BadImage, format!("cannot decode the KTX2 image: {cause}"), remedy)
    };
    let undecodable = |error| match error {
        basisu::Error::Truncated => refusal("it is cut short"),
        basisu::Error::InvalidData => refusal("it is damaged, or does not hold Basis Universal data"),
        _ => refusal("it is damaged, or is not one 8-bit picture"),
    };
    let transcoder = Transcoder::new(bytes).map_err(undecodable)?;
    let (width, height) = transcoder.base_dimensions();
    let faces = u64::from(transcoder.layer_count().max(1)) * u64::from(transcoder.face_count());
    limits::IMAGE_PIXELS.check((u64::from(width) * u64::from(height)).saturating_mul(faces))?;
    // The library allocates whatever the first level says that it unpacks to. No 4 × 4 block takes over 16 bytes.
    let unpacked_bytes = bytes.get(96..).and_then(<[u8]>::first_chunk).map(|field| u64::from_le_bytes(*field));
    if unpacked_bytes > Some(16 * u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4)) * faces) {
        return Err(undecodable(basisu::Error::InvalidData));
    }
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(undecodable)?;
    let image = RgbaImage::from_raw(width, height, pixels)
        .filter(|image| width > 0 && height > 0 && image.len() as u64 == 4 * u64::from(width) * u64::from(height));
    image.map(DynamicImage::from).ok_or_else(|| refusal("its size is wrong"))
}
