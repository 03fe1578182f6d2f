//! Writes the generated files of `assets/`: `cargo run --example generate-assets`.

mod fgd;
mod gltf_writer;
mod patterns;
mod showcase;

use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    fs::write(assets.join("fgd.bin"), fgd::table())?;
    fs::write(assets.join("demo/models/showcase.glb"), showcase::model())?;
    for (name, image) in patterns::all() {
        let file = fs::File::create(assets.join(format!("demo/textures/{name}.png")))?;
        let (best, adaptive) = (image::codecs::png::CompressionType::Best, image::codecs::png::FilterType::Adaptive);
        image.write_with_encoder(image::codecs::png::PngEncoder::new_with_quality(file, best, adaptive))?;
    }
    Ok(())
}
