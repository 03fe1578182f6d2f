//! Writes the generated files of `assets/`: `cargo run --example generate-assets`.

mod avatar;
mod cove;
mod fgd;
mod gltf_writer;
mod paint;
mod patterns;
mod showcase;

use std::fs;
use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageResult};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    fs::write(assets.join("fgd.bin"), fgd::table())?;
    fs::write(assets.join("studio.bin"), palletview::environment::filter_studio())?;
    fs::write(assets.join("demo/models/showcase.glb"), showcase::model())?;
    for (name, image) in patterns::all() {
        write_png(&assets.join(format!("demo/textures/{name}.png")), &image, FilterType::Adaptive)?;
    }
    let avatar = avatar::build();
    fs::write(assets.join("demo/models/avatar.glb"), avatar.glb)?;
    for (name, image) in avatar.textures {
        // Flat colours compress best unfiltered.
        write_png(&assets.join(format!("demo/textures/avatar/{name}.png")), &image, FilterType::NoFilter)?;
    }
    for (path, bytes) in cove::build()? {
        fs::write(assets.join("demo").join(path), bytes)?;
    }
    Ok(())
}

fn write_png(path: &Path, image: &DynamicImage, filter: FilterType) -> ImageResult<()> {
    let file = fs::File::create(path)?;
    image.write_with_encoder(PngEncoder::new_with_quality(file, CompressionType::Best, filter))
}
