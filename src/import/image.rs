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

/// Decodes an image, telling its format by its bytes: names and MIME types are often wrong.
pub fn decode_image_bytes(bytes: &[u8]) -> Result<DynamicImage> {
    if bytes.starts_with(KTX2_SIGNATURE) {
        return transcode(bytes);
    }
    // TGA alone has no signature.
    let signed_format = image::guess_format(bytes).ok();
    let undecodable = |error: ImageError| {
        let cause = signed_format.map_or_else(|| "its format is unknown".to_owned(), |_| error.to_string());
        let remedy = "save it again, in RGB or RGBA, as PNG, JPEG, WebP, TGA, BMP, TIFF, HDR or EXR";
        Diagnostic::error(Code::BadImage, format!("cannot decode the image: {}", cause.trim_end()), remedy)
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), signed_format.unwrap_or(ImageFormat::Tga));
    let mut room = image::Limits::default();
    room.max_alloc = Some(limits::IMAGE_PIXELS.most * 16);
    reader.limits(room);
    let decoder = reader.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    limits::IMAGE_PIXELS.check(u64::from(width) * u64::from(height))?;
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
        _ => refusal("it is not one 8-bit picture"),
    };
    let transcoder = Transcoder::new(bytes).map_err(undecodable)?;
    let (width, height) = transcoder.base_dimensions();
    limits::IMAGE_PIXELS.check(u64::from(width) * u64::from(height))?;
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(undecodable)?;
    let image = RgbaImage::from_raw(width, height, pixels)
        .filter(|image| width > 0 && height > 0 && image.len() as u64 == 4 * u64::from(width) * u64::from(height));
    image.map(DynamicImage::from).ok_or_else(|| refusal("its size is wrong"))
}
