//! How a map's cost grows with what is in it. Every map is seen from the same place, with the camera and the sun moving.

use divan::Bencher;
use glam::Vec3;
use palletview::render::Output;
use palletview::scene::Shared;
use palletview::shot::{Sun, Vector};
use palletview::stage::Player;
use palletview::{Input, OpenOptions, Renderer, Shot, Stager};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::gltf_writer::GltfWriter;

/// A floor with `instances` balls two metres apart around the origin, and `lamps` spread over the 60 m that are in view.
fn map(instances: usize, lamps: usize) -> (TempDir, Input) {
    let (folder, ball) = (TempDir::new().unwrap(), palletview::scene::sphere(0.5, 6));
    let write = |name: &str, bytes: Vec<u8>| std::fs::write(folder.path().join(name), bytes).unwrap();
    let floor = [[-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0]]
        .map(|corner| Vec3::from(corner) * 400.0);
    for (name, positions, indices) in
        [("ball", &ball.positions[..], &ball.indices[..]), ("floor", &floor, &[0, 1, 2, 0, 2, 3])]
    {
        let mut model = GltfWriter::default();
        let (positions, indices) = (
            model.floats::<3>(bytemuck::cast_slice(positions)),
            Vec::from_iter(indices.iter().map(|&own| [own as u16])),
        );
        let primitive = json!({ "attributes": { "POSITION": positions }, "indices": model.shorts(&indices) });
        model.push("meshes", json!({ "primitives": [primitive] }));
        model.push("nodes", json!({ "mesh": 0 }));
        write(&format!("{name}.glb"), model.glb());
    }
    let import = |path: &str| json!([{ "$type": "dh.import-model", "path": path }]);
    let grid = |count: usize, step_m: f32, y: f32| {
        let side = (count as f32).sqrt().ceil() as usize;
        let along = move |index: usize| (index as f32 - (side / 2) as f32) * step_m;
        (0..count).map(move |index| [along(index % side), y, along(index / side)])
    };
    let balls =
        grid(instances, 2.0, 0.5).map(|at| json!({ "$type": "dh.instance", "object": "ball.dh-obj", "position": at }));
    let lamps = grid(lamps, 60.0 / (lamps as f32).sqrt(), 1.3)
        .map(|at| json!({ "$type": "dh.light", "position": at, "range": 3 }));
    for (name, json) in [
        ("pallet.dh", json!({ "id": "com.example.bench" })),
        ("ball.dh-obj", json!({ "patches": import("ball.glb") })),
        ("field.dh-map", json!({ "patches": import("floor.glb"), "entities": Value::from_iter(balls.chain(lamps)) })),
    ] {
        write(name, json.to_string().into());
    }
    let input = Input::one(&folder.path().join("field.dh-map"), &OpenOptions::default()).unwrap();
    (folder, input)
}

fn shot(step: u32) -> Shot {
    let sway = (0.3 * step as f32).sin();
    let (eye, sun) = (Vec3::new(3.0 * sway, 30.0, 30.0), Vec3::new(1.0, 1.5, 0.2 * sway));
    Shot { eye: Some(Vector(eye)), target: Some(Vector(Vec3::ZERO)), sun: Some(Sun::Toward(sun)), ..Shot::default() }
}

fn frames(bencher: Bencher<'_, '_>, input: &Input) {
    let (stage, mut renderer, mut steps) = (Stager::default().stage(input, &shot(0)).unwrap(), Renderer::start(), 0..);
    let mut draw = || {
        renderer.draw(&stage.frame(&shot(steps.next().unwrap())).unwrap(), Output::Display).unwrap();
        renderer.gpu().unwrap().finish().unwrap();
    };
    draw();
    bencher.bench_local(draw);
}

#[divan::bench(args = [10_000, 100_000], sample_count = 21)]
fn frame_by_instances(bencher: Bencher<'_, '_>, instances: usize) {
    frames(bencher, &map(instances, 0).1);
}

#[divan::bench(args = [8, 256], sample_count = 21)]
fn frame_by_lamps(bencher: Bencher<'_, '_>, lamps: usize) {
    frames(bencher, &map(1000, lamps).1);
}

/// From the file to an indexed scene. `max alloc` is its peak memory.
#[divan::bench(args = [10_000, 100_000], sample_count = 9)]
fn load_by_instances(bencher: Bencher<'_, '_>, instances: usize) {
    let ((_folder, input), shot) = (map(instances, 0), shot(0));
    bencher.bench_local(|| {
        Player::new(Shared::new(input.load().unwrap()), &shot).unwrap().seek(&shot, 0.0).unwrap().bounds
    });
}
