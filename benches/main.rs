//! `cargo bench`: each step from a file to a picture. `PALLETVIEW_BENCH_INPUT` names another input than the demo.

#[path = "../assets/generator/gltf_writer.rs"]
mod gltf_writer;
mod maps;
mod spring_rig;
mod springs;

use std::path::PathBuf;
use std::process::Command;

use divan::Bencher;
use glam::Vec3A;
use palletview::environment::{Environment, Panorama};
use palletview::render::Output;
use palletview::scene::{Image, ImageData, Sampling, Shared, Texture};
use palletview::texels::{Encoding, Recipe, bake};
use palletview::{Input, OpenOptions, Renderer, Shot, Stage, Stager, golden};

#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

fn input_path() -> PathBuf {
    std::env::var_os("PALLETVIEW_BENCH_INPUT").unwrap_or_else(|| "demo".into()).into()
}

fn input() -> Input {
    Input::one(&input_path(), &OpenOptions::default()).unwrap()
}

fn stage(shot: &Shot) -> Stage {
    Stager::default().stage(&input(), shot).unwrap()
}

#[divan::bench(sample_count = 20)]
fn load() -> usize {
    input().load().unwrap().scene.nodes.len()
}

#[divan::bench(args = [256, 1024, 4096], sample_count = 10)]
fn prefilter_environment(bencher: Bencher<'_, '_>, width: usize) {
    let panorama = Panorama::from_fn(width, |direction| direction * 0.5 + Vec3A::ONE);
    bencher.bench(|| Environment::from_panorama(&panorama));
}

#[divan::bench(args = [512, 2048, 2047], sample_count = 10)]
fn bake_with_mipmaps(bencher: Bencher<'_, '_>, side: u32) {
    let pixels = image::RgbImage::from_fn(side, side, |x, y| image::Rgb([x as u8, y as u8, (x ^ y) as u8]));
    let source = palletview::source::Source::demo().file(palletview::pallet::MANIFEST).unwrap();
    let image = Shared::new(Image { name: "pattern".to_owned(), data: ImageData::File(source) });
    let lanes = Texture::of(&image, Sampling::default()).lanes;
    let recipe = Recipe { lanes: lanes.into(), encoding: Encoding::Srgb, stand_in: [255; 4], has_mipmaps: true };
    let decoded = [(image, image::DynamicImage::from(pixels).into())];
    bencher.bench(|| {
        std::iter::successors(Some(bake(&recipe, &decoded)), |own| (own.size != [1, 1]).then(|| own.halved())).count()
    });
}

#[divan::bench(args = ["gltf", "builtin", "builtin-gamma", "urp", "hdrp", "all"], sample_count = 10)]
fn steady_frame(bencher: Bencher<'_, '_>, profile: &str) {
    let shot = Shot { profile: profile.parse().ok(), ..Shot::default() };
    let (stage, mut renderer) = (stage(&shot), Renderer::start());
    let mut draw = || {
        renderer.draw(&stage.frame(&shot).unwrap(), Output::Display).unwrap();
        renderer.gpu().unwrap().finish().unwrap();
    };
    draw();
    bencher.bench_local(draw);
}

/// The motion, the springs, the eyes and the skinning of one frame.
#[divan::bench(sample_count = 200)]
fn pose_avatar(bencher: Bencher<'_, '_>) {
    let shot = Shot { animation: Some("walk".to_owned()), look_at: "0,1,2".parse().ok(), ..Shot::default() };
    let path = std::env::var_os("PALLETVIEW_BENCH_INPUT").unwrap_or_else(|| "demo:avatar".into());
    let input = Input::one(path.as_ref(), &OpenOptions::default()).unwrap();
    let mut player = Stager::default().stage(&input, &shot).unwrap().player;
    bencher.bench_local(|| player.advance(&shot, 1.0 / 60.0).unwrap());
}

#[divan::bench(sample_count = 10)]
fn compare_1080p(bencher: Bencher<'_, '_>) {
    let [a, b] = ["urp", "builtin"].map(|profile| {
        let shot = Shot { profile: profile.parse().ok(), size: "1920x1080".parse().unwrap(), ..Shot::default() };
        Renderer::start().render(&stage(&shot).frame(&shot).unwrap()).unwrap()
    });
    bencher.bench(|| golden::compare(&a, &b));
}

#[divan::bench(sample_count = 7)]
fn process_start_to_png(bencher: Bencher<'_, '_>) {
    let folder = tempfile::tempdir().unwrap();
    bencher.bench(|| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palletview"));
        assert!(
            command
                .arg("render")
                .arg(input_path())
                .arg("-o")
                .arg(folder.path().join("out.png"))
                .status()
                .unwrap()
                .success()
        );
    });
}
