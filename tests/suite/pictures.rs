//! From light to pixels: sizes, backgrounds, exposure, anti-aliasing, panels and framing.

use std::path::Path;

use image::{GenericImageView, RgbaImage};
use palletview::Renderer;
use palletview::golden::compare;
use palletview::render::{Gpu, Memory};
use serde_json::json;

use crate::model::{Model, merged, unlit, with_base_map};
use crate::support::{FRONT, display, renderer, shot, stage};

fn shown(model: &Model, options: &str) -> RgbaImage {
    display(&model.saved().path("model.glb"), &format!("{FRONT} {options}"))
}

#[test]
fn rows_do_not_skew_at_any_width() {
    let model = Model::of_quad(|_| unlit([1.0; 4]));
    for (width, height) in [(65, 3), (1, 1), (255, 2)] {
        let picture = shown(&model, &format!("--size {width}x{height} --fov 0.5"));
        assert_eq!(picture.dimensions(), (width, height));
        assert!(picture.rows().all(|row| row.eq(picture.rows().next().unwrap())));
        assert_eq!((picture[(width / 2, height - 1)][3], picture[(0, 0)][3] == 0), (255, width > 1));
    }
}

#[test]
fn a_picture_wider_than_a_tile_has_no_seam() {
    let mut model = Model::default();
    model.add_quad(unlit([1.0; 4]), json!({ "scale": [2000, 8, 1], "translation": [200, 0, 0] }));
    // One pixel is a metre.
    let picture = shown(&model, "--size 4200x4 --aa none");
    let covered: Vec<_> = (0..4200).filter(|&x| picture[(x, 2)][3] == 255).collect();
    assert_eq!(covered, Vec::from_iter(1300..3300));
}

#[test]
fn drawing_only_around_the_model_loses_none_of_it_at_any_edge() {
    let avatar = Path::new("demo:avatar");
    let options = "--size 301x203 --env 0,0,0 --sun 1,1,1 --shadows off --tonemap none --fov 60";
    for target in ["0,0.6,0", "1.9,0.6,0", "-1.9,0.6,0", "0,1.9,0", "0,-0.7,0", "-2,1.8,0"] {
        // A sky is drawn all over, and this one is black.
        let [around, whole] = ["#000000", "sky"]
            .map(|behind| display(avatar, &format!("{options} --eye 0,0.6,3 --target={target} --background {behind}")));
        assert!(whole.pixels().filter(|pixel| pixel[0] > 50).count() > 50, "{target} shows nothing");
        assert!(compare(&whole, &around).pass, "{target}: {}", compare(&whole, &around));
    }
}

#[test]
fn a_background_colour_is_exact_in_every_profile_and_tone_map() {
    let model = Model::of_quad(|_| unlit([1.0; 4]));
    for options in ["", "--profile builtin-gamma", "--profile hdrp --exposure 2", "--tonemap aces-hill"] {
        assert_eq!(
            shown(&model, &format!("--background #0380fe {options}"))[(0, 0)].0,
            [3, 128, 254, 255],
            "{options}"
        );
    }
}

#[test]
fn each_profile_has_its_default_tone_map_and_exposure_is_in_stops() {
    let model = Model::of_quad(|_| unlit([0.18, 0.18, 0.18, 1.0]));
    for (options, want) in [
        ("--profile gltf", 105),
        ("--profile builtin", 118),
        ("--profile builtin-gamma", 118),
        ("--profile urp", 118),
        ("--profile hdrp", 93),
        ("--profile urp --tonemap neutral", 118),
        ("--profile urp --exposure 1", 162),
        ("--profile builtin-gamma --exposure -1", 85),
        ("--tonemap aces-hill", 127),
    ] {
        let got = shown(&model, options)[(32, 32)][1];
        assert!(got.abs_diff(want) <= 1, "{options}: got {got}, want {want}");
    }
}

#[test]
fn a_transparent_background_has_straight_alpha_and_no_dark_fringe() {
    let color = [0.5, 0.2, 0.1, 1.0];
    let solid = shown(&Model::of_quad(|_| unlit(color)), "--size 66x66");
    let inside = solid[(33, 33)];
    assert!(solid.pixels().any(|pixel| (1..255).contains(&pixel[3])), "no edge is anti-aliased");
    assert!(solid.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == inside.0[..3]));

    let sheer =
        shown(&Model::of_quad(|_| merged(unlit([0.5, 0.2, 0.1, 0.2]), json!({ "alphaMode": "BLEND" }))), "")[(32, 32)];
    assert!((0..3).all(|channel| sheer[channel].abs_diff(inside[channel]) <= 1) && sheer[3] == 51, "{sheer:?}");
}

#[test]
fn a_very_bright_edge_is_still_anti_aliased() {
    let mut model = Model::default();
    let glare = json!({ "emissiveFactor": [1, 1, 1], "extensions": { "KHR_materials_emissive_strength": { "emissiveStrength": 1e6 } } });
    model.add_quad(glare, json!({ "rotation": [0, 0, 0.1, 1] }));
    let greys = |aa| {
        shown(&model, &format!("--background #000000 --aa {aa}")).pixels().filter(|p| (10..245).contains(&p[0])).count()
    };
    assert!(greys("msaa4") > 20 && greys("none") == 0);
}

#[test]
fn all_is_the_three_pipelines_side_by_side() {
    let all = display(Path::new("demo"), "--size 288x96 --profile all");
    let singles = ["builtin", "urp", "hdrp"]
        .map(|profile| display(Path::new("demo"), &format!("--size 96x96 --profile {profile}")));
    for (left, single) in (0..).step_by(96).zip(&singles) {
        assert_eq!(all.view(left, 0, 96, 96).to_image(), *single);
    }
    assert!(!compare(&singles[0], &singles[1]).pass && !compare(&singles[1], &singles[2]).pass);
    assert!(display(Path::new("demo"), "--size 100x20 --profile all").pixels().all(|pixel| pixel[3] == 255));
}

#[test]
fn a_model_of_any_size_and_place_fills_the_frame_without_touching_it() {
    for (scale, offset) in [(1e-4, 0.0), (1.0, 5000.0), (1e5, 0.0)] {
        let mut model = Model::default();
        model.add_quad(unlit([1.0; 4]), json!({ "scale": [scale, 2.0 * scale, scale], "translation": [offset, 0, 0] }));
        let picture = display(&model.saved().path("model.glb"), "--size 100x100 --env none --background transparent");
        let rows: Vec<_> = (0..100).filter(|&y| (0..100).any(|x| picture[(x, y)][3] > 0)).collect();
        assert!((5..=7).contains(&rows[0]) && (92..=94).contains(&rows[rows.len() - 1]), "scale {scale}: {rows:?}");
    }
}

#[test]
fn a_lesser_adapter_splits_meshes_and_pictures_and_draws_the_same() {
    let gpu =
        Gpu::open_limited(|limits| wgpu::Limits { max_buffer_size: 3 << 20, max_texture_dimension_2d: 4096, ..limits });
    let (mut lesser, mut model, ball) =
        (Renderer::on(gpu.unwrap()), Model::default(), palletview::scene::sphere(0.5, 170));
    let attributes = json!({
        "POSITION": model.floats::<3>(bytemuck::cast_slice(&ball.positions)),
        "NORMAL": model.floats::<3>(bytemuck::cast_slice(&ball.normals)),
    });
    let targets = json!([{ "POSITION": attributes["NORMAL"] }]);
    let indices = model.accessor::<u32, 1>(bytemuck::cast_slice(&ball.indices), 5125);
    assert!(24 * ball.positions.len() + 4 * ball.indices.len() > 2 << 20);
    model.add(
        json!({ "attributes": attributes, "indices": indices, "targets": targets }),
        json!({ "scale": [200, 1, 1] }),
    );
    let (folder, shot) =
        (model.saved(), shot("--size 4300x24 --eye 0,0,100 --target 0,0,0 --shape BlendShape_0=0.5 --fov 1"));
    let stage = stage(&folder.path("model.glb"), &shot);
    let frame = stage.frame(&shot).unwrap();
    let whole = renderer().render(&frame).unwrap();
    assert_ne!(whole[(4100, 12)], whole[(0, 0)]);
    assert!(lesser.render(&frame).unwrap() == whole);
}

#[test]
fn a_texture_wider_than_the_adapter_allows_is_scaled() {
    let stripes = image::RgbaImage::from_fn(40_000, 1, |x, _| image::Rgba([255 * u8::from(x < 20_000), 0, 0, 255]));
    let light = Model::of_quad(|model| with_base_map(unlit([1.0; 4]), model.texture(&stripes.into()))).light("");
    assert_eq!([-0.25, 0.25].map(|x| light.at(x, 0.0).x), [1.0, 0.0]);
}

#[test]
fn a_released_renderer_keeps_only_the_last_assets_pipelines() {
    let mut own = Renderer::on(renderer().gpu().unwrap().clone());
    let mut show = |input: &str| {
        let shot = shot("--size 16x16");
        own.render(&stage(input.as_ref(), &shot).frame(&shot).unwrap()).unwrap();
        let shown = own.memory();
        (0..2).for_each(|_| own.release().unwrap());
        (shown, own.memory())
    };
    let (gold, kept) = show("demo:materials/gold.dh-mat");
    assert!(gold.geometry > 0 && gold.targets > 0 && gold.pipelines > 0);
    assert_eq!(kept, Memory { pipelines: gold.pipelines, ..Memory::default() });
    assert!(show("demo:materials/cel.dh-mat").0.pipelines > gold.pipelines);
    assert_eq!(show("demo:materials/gold.dh-mat").1, kept);
}
