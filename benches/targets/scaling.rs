//! Generated work, at one size and at ten times that.

use std::io::Cursor;

use palletview::source::Source;
use serde_json::{Value, json};

use crate::gltf_writer::GltfWriter;
use crate::process::Bench;

/// `count` entities, in rows a metre apart.
fn field(object: &str, count: usize) -> Value {
    let side = count.isqrt();
    let place = |at: usize| json!({ "$type": "dh.instance", "object": object, "position": [at % side, 0, at / side] });
    json!({ "entities": Value::from_iter((0..count).map(place)) })
}

/// A frame of 100 walking avatars: the CPU's milliseconds with them alone, and those of all of it in the demo map.
pub fn crowd_ms(bench: &Bench) -> [f64; 2] {
    for file in Source::demo().files().unwrap() {
        bench.write(&format!("fair/{}", file.path()), file.read().unwrap());
    }
    bench.write("fair/crowd.dh-map", field("avatar.dh-avatar", 100).to_string());
    let mut in_cove = field("avatar.dh-avatar", 100);
    in_cove["inherits"] = json!("cove.dh-map");
    bench.write("fair/fair.dh-map", in_cove.to_string());
    let time = |map: &str, size: &str, key: &str| {
        bench.run(&["bench", map, "--animation=walk", "--frames=9", size, "--json"]).json()[key].as_f64().unwrap()
    };
    [time("fair/crowd.dh-map", "--size=160x90", "cpuFrameMs"), time("fair/fair.dh-map", "--size=1920x1080", "frameMs")]
}

/// A row of balls, each a mesh of its own, and with `has_textures` each with its own image of 1024 × 1024.
fn balls(count: usize, rings: u32, has_textures: bool) -> Vec<u8> {
    let (mut model, ball) = (GltfWriter::default(), palletview::scene::sphere(0.5, rings));
    for index in 0..count {
        let mut material = json!({});
        if has_textures {
            let image = image::RgbImage::from_fn(1024, 1024, |x, y| image::Rgb([x as u8, y as u8, index as u8]));
            let mut png = Cursor::new(Vec::new());
            image.write_to(&mut png, image::ImageFormat::Png).unwrap();
            let view = model.view(png.get_ref());
            model.push("images", json!({ "bufferView": view }));
            material["pbrMetallicRoughness"] =
                json!({ "baseColorTexture": { "index": model.push("textures", json!({ "source": index })) } });
        }
        let attributes = json!({
            "POSITION": model.floats::<3>(bytemuck::cast_slice(&ball.positions)),
            "TEXCOORD_0": model.floats::<2>(bytemuck::cast_slice(&ball.uv_sets[0])),
        });
        let indices = model.shorts(&Vec::from_iter(ball.indices.iter().map(|&own| [own as u16])));
        let primitive =
            json!({ "attributes": attributes, "indices": indices, "material": model.push("materials", material) });
        model.push("meshes", json!({ "primitives": [primitive] }));
        model.push("nodes", json!({ "mesh": index, "translation": [index % 8, index / 8, 0] }));
    }
    model.glb()
}

fn write_pallet(bench: &Bench, name: &str) {
    bench.write(
        &format!("{name}/pallet.dh"),
        json!({ "id": format!("com.example.{}", name.replace('/', "-")) }).to_string(),
    );
    bench.write(&format!("{name}/ball.glb"), balls(1, 4, false));
    bench.write(
        &format!("{name}/ball.dh-obj"),
        json!({ "patches": [{ "$type": "dh.import-model", "path": "ball.glb" }] }).to_string(),
    );
}

/// For each kind of work, how many times the time and the memory ten times as much of it takes.
pub fn tenfold(bench: &Bench) -> [(&'static str, [f64; 2]); 5] {
    let ratios = |words: &[&str], prepare: &dyn Fn(usize)| {
        let [small, large] = [1, 10].map(|times| {
            prepare(times);
            bench.typical(words, 1)
        });
        [large.seconds / small.seconds, large.mebibytes / small.mebibytes]
    };
    let suite = |times: usize| {
        let shots = json!([{ "name": "ball", "input": "p/ball.dh-obj", "size": "256x256", "matrix": { "seed": Vec::from_iter(0..10 * times) } }]);
        bench.write("shots.jsonc", json!({ "shots": shots }).to_string());
    };
    write_pallet(bench, "p");
    let render = ["render", "model.glb", "-o", "out.png"];
    [
        ("triangles", ratios(&render, &|times| bench.write("model.glb", balls(5 * times, 80, false)))),
        ("textures", ratios(&render, &|times| bench.write("model.glb", balls(10 * times, 4, true)))),
        (
            "instances",
            ratios(&["render", "p/a.dh-map", "-o", "out.png"], &|times| {
                bench.write("p/a.dh-map", field("ball.dh-obj", 2000 * times).to_string())
            }),
        ),
        (
            "pallets",
            ratios(&["check", "w"], &|times| {
                (0..200 * times).for_each(|own| write_pallet(bench, &format!("w/p{own}")))
            }),
        ),
        ("shots", ratios(&["test", "--bless"], &suite)),
    ]
}
