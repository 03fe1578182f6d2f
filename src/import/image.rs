//! Encoded images into pixels.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::scene::{Image, ImageData};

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
    if bytes.starts_with(b"\xABKTX 20") {
        let message = "this KTX2 image needs KHR_texture_basisu, which palletview does not read";
        return Err(Diagnostic::error(Code::Unsupported, message, "export it as PNG, JPEG or WebP"));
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
