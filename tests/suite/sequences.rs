//! `--frames` and `--turntable`.

use std::fs;
use std::io::BufReader;

use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, RgbaImage};
use serde_json::json;

use crate::model::{Model, unlit};
use crate::support::Folder;

const SLIDE: &str = "model.glb --size 40x30 --eye 0,0,6 --target 0,0,0 --animation Slide";

/// A green quad that slides along X for a second.
fn slider() -> Folder {
    let mut model = Model::of_quad(|_| unlit([0.0, 0.5, 0.0, 1.0]));
    let sampler =
        json!({ "input": model.floats(&[[0.0], [1.0]]), "output": model.floats(&[[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]) });
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "translation" } });
    model.push("animations", json!({ "name": "Slide", "samplers": [sampler], "channels": [channel] }));
    model.saved()
}

fn picture(folder: &Folder, name: &str) -> RgbaImage {
    image::open(folder.path(name)).unwrap().into_rgba8()
}

#[test]
fn each_frame_of_each_format_is_the_still_at_its_time() {
    let folder = slider();
    for out in ["out.png", "out.gif", "frames/at-##.png", "frames/slide.webp"] {
        folder.run(&format!("render {SLIDE} --time 0.25 --fps 4 --frames 3 -o {out}")).expect(0, &[]);
    }
    let open = |name| BufReader::new(fs::File::open(folder.path(name)).unwrap());
    let png = PngDecoder::new(open("out.png")).unwrap().apng().unwrap().into_frames().collect_frames().unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let gif: Vec<_> = options.read_info(open("out.gif")).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!((png.len(), gif.len(), fs::read_dir(folder.path("frames")).unwrap().count()), (3, 3, 6));
    for (frame, time_s) in [0.25, 0.5, 0.75].into_iter().enumerate() {
        folder.run(&format!("render {SLIDE} --time {time_s} -o still.png")).expect(0, &[]);
        let still = picture(&folder, "still.png");
        assert!(*png[frame].buffer() == still && picture(&folder, &format!("frames/at-0{frame}.png")) == still);
        assert!(picture(&folder, &format!("frames/slide-000{frame}.webp")) == still);
        let quantised = RgbaImage::from_raw(40, 30, gif[frame].buffer.to_vec()).unwrap();
        assert!(palletview::golden::compare(&quantised, &still).largest_difference <= 12);
        assert_eq!((std::time::Duration::from(png[frame].delay()).as_millis(), gif[frame].delay), (250, 25));
    }
    assert!(png[0].buffer() != png[2].buffer());
}

#[test]
fn a_turntable_goes_round_once_with_the_model_always_in_view() {
    let folder = Folder::new();
    let options = "--size 48x48 --view front --background transparent --shadows off --env none";
    folder.run(&format!("render demo:avatar {options} --turntable --frames 4 -o %d.png")).expect(0, &[]);
    let frames = [0, 1, 2, 3].map(|frame| picture(&folder, &format!("{frame}.png")));
    let columns = |frame: &RgbaImage| {
        Vec::from_iter(frame.enumerate_pixels().filter(|pixel| pixel.2[3] > 127).map(|pixel| pixel.0))
    };
    let middle = |frame| columns(frame).iter().sum::<u32>() as f32 / columns(frame).len() as f32 - 23.5;
    assert!((middle(&frames[1]) + middle(&frames[3])).abs() < 1.0 && middle(&frames[1]).abs() > 1.0);
    for frame in &frames {
        let mut edge = frame.enumerate_pixels().filter(|(x, y, _)| [x, y].iter().any(|at| [0, 47].contains(*at)));
        assert!(edge.all(|pixel| pixel.2[3] == 0) && columns(frame).len() > 200);
    }
    folder.run("render demo --frames 0 -o out.gif").expect(2, &["--frames"]);
}
