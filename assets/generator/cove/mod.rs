//! The demo's map: a small cove late in the afternoon. Its four materials are not generated.

mod boat;
mod export;
mod furniture;
mod gear;
mod hut;
mod island;
mod jetty;
mod layout;
mod lighthouse;
mod mesh;
mod noise;
mod palette;
mod plants;
mod rocks;
mod scatter;
mod sealife;
mod shapes;
mod sky;
mod terrain;

use glam::Vec3;
use image::ImageResult;
use image::codecs::hdr::HdrEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde_json::{Value, json};

use export::Node;
use layout::Layout;
use mesh::Mesh;

const SKY: &str = "cove/textures/sky.hdr";

/// A path in the demo pallet, and its bytes.
type File = (String, Vec<u8>);

pub fn build() -> ImageResult<Vec<File>> {
    let mut layout = Layout::new();
    scatter::scatter(&mut layout);
    let scenery = scenery();
    let map = json!({
        "name": "Fox Cove",
        "description": "Written by `cargo run --example generate-assets`.",
        "sky": SKY,
        "fog": { "color": format!("#{:06x}", sky::HAZE), "density": 0.0012 },
        "patches": export::patches("scenery", &scenery),
        "entities": layout.entities,
    });

    let [mut palette, mut ground, mut sky] = [const { Vec::new() }; 3];
    palette::texture().write_with_encoder(PngEncoder::new_with_quality(
        &mut palette,
        CompressionType::Best,
        FilterType::Adaptive,
    ))?;
    terrain::texture(&layout.footprints).write_with_encoder(JpegEncoder::new_with_quality(&mut ground, 80))?;
    sky::panorama().write_with_encoder(HdrEncoder::new(&mut sky))?;
    let mut files = vec![
        ("cove.dh-map".to_owned(), export::definition(&map)),
        (export::model_path("scenery"), export::glb(&scenery)),
        ("cove/textures/palette.png".to_owned(), palette),
        ("cove/textures/ground.jpg".to_owned(), ground),
        (SKY.to_owned(), sky),
    ];
    files.extend(props());
    Ok(files)
}

/// What there is only one of, which is the map's own geometry.
fn scenery() -> Vec<Node> {
    let gull =
        |[x, y, z, heading]: [f32; 4]| sealife::gull().turned(Vec3::Z, 18.0).turned(Vec3::Y, heading).at(x, y, z);
    let gulls = [[4.0, 6.2, -20.0, 20.0], [6.6, 5.6, -24.0, -15.0], [3.0, 8.2, -31.0, 160.0]];
    let mut nodes = vec![
        Node::new("Sea", terrain::sea(), "sea"),
        Node::new("Deep", terrain::deep_bed(), "ground"),
        Node::new("Jetty", jetty::jetty().moved(layout::JETTY.frame()), "paint"),
        Node::new("Hut", hut::hut().moved(layout::HUT.frame()), "paint"),
        Node::new("Furniture", furniture::furniture().moved(layout::HUT.frame()), "paint"),
        Node::new("Lighthouse", lighthouse::tower().moved(layout::LIGHTHOUSE.frame()), "paint"),
        Node::new("Beacon", lighthouse::glass().moved(layout::LIGHTHOUSE.frame()), "glow"),
        Node::new("Sails", boat::rig().moved(layout::SAILBOAT.frame()), "paint"),
        Node::new("Gulls", gulls.into_iter().map(gull).collect(), "paint"),
    ];
    let chunks = terrain::chunks().into_iter().zip(1..);
    nodes.extend(chunks.map(|(mesh, number)| Node::new(&format!("Ground{number}"), mesh, "ground")));
    nodes
}

fn props() -> Vec<File> {
    let body = |mesh: Mesh| Node::new("Body", mesh, "paint");
    let plain = [
        ("Boat", boat::boat()),
        ("Buoy", gear::buoy()),
        ("Bush", plants::bush()),
        ("Coral", sealife::coral()),
        ("Crag", rocks::crag()),
        ("Fern", plants::fern()),
        ("Fish", sealife::fish()),
        ("Grass", plants::grass()),
        ("Palm", plants::palm()),
        ("Rock", rocks::rock()),
        ("Seaweed", sealife::seaweed()),
        ("Shell", sealife::shell()),
        ("Starfish", sealife::starfish()),
    ];
    let solid = |size: [f32; 3]| [json!({ "$type": "dh.physicsProp", "size": export::triple(size.into()) })];
    // A lantern that cast shadows would shut its own light in.
    let shadowless =
        ["Body", "Glass"].map(|node| json!({ "$type": "dh.renderer", "target": node, "castShadows": false }));
    let special = [
        prop("Barrel", &[body(gear::barrel())], &solid(gear::BARREL_SIZE_M)),
        prop("Crate", &[body(gear::wooden_crate())], &solid(gear::CRATE_SIZE_M)),
        prop("Lantern", &[body(gear::lantern()), Node::new("Glass", gear::lantern_glass(), "glow")], &shadowless),
    ];
    plain.into_iter().map(|(name, mesh)| prop(name, &[body(mesh)], &[])).chain(special).flatten().collect()
}

/// An object's definition and its model.
fn prop(name: &str, nodes: &[Node], components: &[Value]) -> [File; 2] {
    let stem = name.to_lowercase();
    let mut object = json!({ "name": name, "patches": export::patches(&stem, nodes) });
    if !components.is_empty() {
        object["components"] = json!(components);
    }
    [(export::object_path(&stem), export::definition(&object)), (export::model_path(&stem), export::glb(nodes))]
}
