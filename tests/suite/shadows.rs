//! Shadows in maps: leaks, acne, cascades, lamps, and what is kept between frames.

use glam::{Vec3, Vec3Swizzles};
use palletview::{Shot, Stage};
use serde_json::json;

use crate::collisions::Dice;
use crate::place::{ABOVE, Place, text};
use crate::support::{Light, assert_near, renderer, shot, stage};

fn light_of(stage: &Stage, shot: &Shot) -> Light {
    let image = renderer().render_linear(&stage.frame(shot).unwrap()).unwrap();
    Light { image, diagnostics: stage.diagnostics.clone() }
}

#[test]
fn a_closed_room_of_one_sided_walls_takes_no_sunlight() {
    for (facing, profile) in [(1.0, "gltf"), (-1.0, "urp")] {
        let mut place = Place::new();
        // The ground runs on outside, as a map's does. From inside, walls that face outwards show only on what they hold.
        place.room(Vec3::Y * 2.0, 4.0, facing);
        place.square("quad", Vec3::ZERO, Vec3::Y, if facing > 0.0 { 40.0 } else { 3.999 });
        place.square("quad", [0.0, 2.0, 0.0], Vec3::new(1.0, 1.0, 0.0).normalize(), 3.0);
        let options = format!("--env none --background #000000 --size 160x120 --fov 100 --profile {profile}");
        let (stage, mut dice) = (stage(&place.saved().path("m.dh-map"), &shot(&options)), Dice(5));
        let seeded: Vec<_> = (0..100).map(|_| dice.vector(1.0)).collect();
        let grazing = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE, Vec3::ONE.with_z(0.0), Vec3::new(0.02, 1.0, 0.01)];
        let mut leaks = Vec::new();
        for sun in seeded.into_iter().chain(grazing) {
            for _ in 0..5 {
                let (eye, corner) = (Vec3::Y * 2.0 + dice.vector(1.7), Vec3::Y * 2.0 + 2.0 * dice.vector(1.0).signum());
                let view = format!("--sun {} --eye {} --target {}", text(sun), text(eye), text(corner));
                let brightest = light_of(&stage, &shot(&format!("{options} {view}"))).brightest();
                leaks.extend((brightest > 0.0).then(|| format!("{brightest} with {view}")));
            }
        }
        assert!(leaks.is_empty(), "{} leaks in {profile}: {leaks:#?}", leaks.len());
        let lit = light_of(&stage, &shot(&format!("{options} --sun 1,1,1 --eye 1,3,1 --shadows off")));
        assert!(lit.brightest() > 0.5);
    }
}

#[test]
fn a_thin_wall_shades_the_floor_up_to_its_foot_and_nothing_on_its_lit_side() {
    let mut place = Place::new();
    place.square("quad", Vec3::ZERO, Vec3::Y, 400.0);
    // It faces away from the sun.
    place.square("quad", Vec3::ZERO, Vec3::NEG_X, 40.0);
    for sun in ["1,1,0.3", "1,0.2,0.5", "0.6,1,-0.2"] {
        let light = place.light(&format!("{ABOVE} --size 64x64 --sun {sun} --debug shadow"));
        for (x, _, pixel) in light.image.enumerate_pixels() {
            // The pixel at its foot may be either.
            assert!(x == 32 || pixel[0] == f32::from(x > 32), "under {sun}, column {x} is {}", pixel[0]);
        }
    }
}

#[test]
fn open_ground_has_no_acne_in_any_cascade() {
    let mut place = Place::new();
    place.square("quad", Vec3::ZERO, Vec3::new(0.1, 1.0, 0.05).normalize(), 3000.0);
    for sun in ["0,1,0", "1,1,1", "1,0.05,0.3", "-0.3,0.2,-1"] {
        let light =
            place.light(&format!("--size 160x90 --eye 0,1.7,0 --target 3,0,-9 --fov 60 --sun {sun} --debug shadow"));
        let ground: Vec<_> = light.image.pixels().filter(|pixel| pixel[3] == 1.0).collect();
        assert!(ground.len() > 5000 && ground.iter().all(|pixel| pixel[0] == 1.0), "{sun}");
    }
}

#[test]
fn a_roof_far_outside_the_view_still_shades_the_floor() {
    let mut place = Place::new();
    place.square("quad", Vec3::ZERO, Vec3::Y, 1000.0);
    place.square("quad", [301.0, 300.0, 0.0], Vec3::Y, 2.0);
    let light = place.light(&format!("{ABOVE} --sun 1,1,0 --debug shadow"));
    assert_eq!([light.over(1.0, 0.0).x, light.over(-1.0, 0.0).x], [0.0, 1.0]);
}

fn fenced() -> Place {
    let mut place = Place::new();
    place.square("quad", Vec3::ZERO, Vec3::Y, 500.0);
    let mut dice = Dice(1);
    for _ in 0..300 {
        place.square("quad", dice.vector(12.0).with_y(30.0) + Vec3::X * 30.0, dice.vector(1.0).normalize(), 0.8);
    }
    place
}

#[test]
fn shadows_do_not_shimmer_as_the_camera_moves() {
    let (place, pixel_m) = (fenced(), 4.0 / 64.0);
    let view = |pixels: u32| {
        let x = pixels as f32 * pixel_m;
        place.light(&format!("--eye {x},20,0 --target {x},0,0 --size 64x64 --sun 1,1,0 --debug shadow --aa none")).image
    };
    let first = view(0);
    assert!(
        first.pixels().filter(|pixel| (0.1..0.9).contains(&pixel[0])).count() > 100,
        "there are no edges to shimmer"
    );
    // Far enough for the cascade to move several times.
    (1..=40).map(view).fold(first, |before, now| {
        let changes = (0..64)
            .flat_map(|y| (1..64).map(move |x| (x, y)))
            .map(|(x, y)| (before[(x, y)][0] - now[(x - 1, y)][0]).abs());
        let worst = changes.fold(0.0, f32::max);
        assert!(worst < 0.02, "in one step a point's shadow changed by {worst}");
        now
    });
}

#[test]
fn what_has_not_moved_is_not_drawn_again_and_what_is_kept_is_right() {
    let mut place = fenced();
    place.folder.write("walker.glb", crate::rigs::with_clip(walker()).glb());
    place.folder.write("walker.dh-obj", r#"{ "patches": [{ "$type": "dh.import-model", "path": "walker.glb" }] }"#);
    place.add("instance", json!({ "object": "walker.dh-obj", "animation": "Reach" }));
    place.add("light", json!({ "position": [1, 3, 1], "shadows": true, "intensity": 5 }));
    let options = "--eye 0,6,3 --target 0,0,0 --size 96x96 --sun 1,1,0";
    let (path, first) = (place.saved().path("m.dh-map"), shot(options));
    let (mut kept, mut renderer) = (stage(&path, &first), renderer());
    renderer.render(&kept.frame(&first).unwrap()).unwrap();
    let nudged = shot(&options.replace("0,6,3", "0.001,6,3"));
    let passes = renderer.time_passes(&kept.frame(&nudged).unwrap()).unwrap();
    assert_eq!(Vec::from_iter(passes.iter().map(|(name, _)| *name)), ["forward", "resolve"]);

    let times = [0.2, 0.4, 0.6, 0.9];
    let frames = times.map(|time_s| {
        kept.seek(&first, time_s).unwrap();
        renderer.render(&kept.frame(&first).unwrap()).unwrap()
    });
    assert!(frames[0] != frames[3]);
    for (frame, time_s) in frames.iter().zip(times) {
        let alone = shot(&format!("{options} --time {time_s}"));
        assert!(*frame == renderer.render(&stage(&path, &alone).frame(&alone).unwrap()).unwrap(), "at {time_s} s");
    }
}

/// A stick figure with a paddle in its left hand.
fn walker() -> crate::model::Model {
    let mut model = crate::humanoid::Humanoid::default().model();
    let quad = model.quad(crate::model::matte());
    let mesh = model.push("meshes", json!({ "primitives": [quad] }));
    let hand = crate::humanoid::node_of(palletview::scene::Bone::LeftHand);
    model.add_child(hand, json!({ "mesh": mesh, "rotation": [-0.5, 0, 0, 0.866] }));
    model
}

#[test]
fn a_lamp_casts_shadows_on_every_side_only_if_it_is_asked_to() {
    for (lamp, side) in [
        (json!({ "kind": "point" }), Vec3::X),
        (json!({}), Vec3::NEG_Z),
        (json!({ "kind": "spot", "spotAngle": 100, "rotation": [-90, 0, 0] }), Vec3::Z),
    ] {
        for shadows in [true, false] {
            let mut place = Place::new();
            place.square("quad", Vec3::ZERO, Vec3::Y, 10.0);
            place.square("quad", 0.3 * side + Vec3::Y * 1.5, Vec3::NEG_Y, 0.2);
            place.add(
                "light",
                crate::model::merged(
                    json!({ "position": [0, 2, 0], "intensity": 4, "shadows": shadows }),
                    lamp.clone(),
                ),
            );
            let light = place.light(&format!("{ABOVE} --size 129x129"));
            let [behind, opposite] = [1.2, -1.2].map(|along| (side * along).xz()).map(|at| light.over(at.x, at.y).x);
            assert!(opposite > 0.3);
            assert_near(behind, if shadows { 0.0 } else { opposite });
        }
    }
}

#[test]
fn a_lamp_in_a_closed_room_lights_nothing_outside_and_all_of_the_inside() {
    let mut place = Place::new();
    place.room(Vec3::Y, 2.0, 1.0);
    place.square("quad", [0.0, -0.001, 0.0], Vec3::Y, 20.0);
    place.add("light", json!({ "position": [0.3, 1.2, -0.4], "intensity": 5, "shadows": true }));
    let outside = place.light("--eye 0,200,0 --fov 1.1459 --size 128x128");
    let is_outside = |at: u32| !(31..97).contains(&at);
    assert!(outside.image.enumerate_pixels().all(|(x, y, pixel)| pixel[0] == 0.0 || !(is_outside(x) || is_outside(y))));

    let view = "--eye 0.5,1,0.5 --target -1,0.3,-1 --fov 100 --size 128x128";
    let [with, without] = ["on", "off"].map(|shadows| place.light(&format!("{view} --shadows {shadows}")).image);
    let darkened = with.pixels().zip(without.pixels()).filter(|(a, b)| a[0] < 0.9 * b[0]).count();
    assert!(darkened < 128 * 128 / 40, "{darkened} pixels are darkened, which is more than the creases");
}
