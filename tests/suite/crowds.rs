//! A map's avatars, which the device morphs and skins.

use palletview::golden::compare;
use palletview::source::Source;
use palletview::{Renderer, Stager};
use serde_json::{Value, json};

use crate::support::{Folder, display, renderer, shot, stage};

const FACE: &str = "--size 160x160 --eye 0,0.95,0.9 --target 0,0.95,0 --sun 1,1,1 --shadows off --env studio \
                    --background #333333 --look-at none";

fn demo_with_map(places: &[[f32; 3]]) -> Folder {
    let folder = Folder::new();
    Source::demo().files().unwrap().iter().for_each(|file| _ = folder.write(file.path(), file.read().unwrap()));
    let fox = |place| json!({ "$type": "dh.instance", "object": "avatar.dh-avatar", "position": place });
    folder.write("crowd.dh-map", json!({ "entities": Value::from_iter(places.iter().map(fox)) }).to_string());
    folder
}

#[test]
fn an_avatar_in_a_crowd_looks_as_it_does_alone() {
    let folder = demo_with_map(&[[0.0, 0.0, 6.0], [0.0; 3], [0.0, 0.0, 8.0]]);
    let options = "--size 200x200 --eye 1,0.8,2 --target 0,0.6,0 --sun 1,1,1 --shadows off --env studio --background #333333 \
                   --animation wave --time 0.7 --look-at none --expression Joy";
    let [among, alone] = ["crowd.dh-map", "avatar.dh-avatar"].map(|name| display(&folder.path(name), options));
    assert!(compare(&alone, &among).pass, "{}", compare(&alone, &among));
}

#[test]
fn its_face_is_the_one_that_it_makes_alone_as_shapes_come_and_go() {
    let folder = demo_with_map(&[[0.0, 0.0, -6.0], [0.0; 3]]);
    let crowd = stage(&folder.path("crowd.dh-map"), &shot(FACE)).asset;
    let (mut kept, mut seen) = (Renderer::on(renderer().gpu().unwrap().clone()), Vec::new());
    for face in ["--shape Sad=1", "--shape Sad=0.4 --expression Joy", "--expression blink", ""] {
        let options = format!("{FACE} {face}");
        let stage = Stager::default().stage_asset(crowd.clone(), &shot(&options)).unwrap();
        let among = kept.render(&stage.frame(&shot(&options)).unwrap()).unwrap();
        let verdict = compare(&display(&folder.path("avatar.dh-avatar"), &options), &among);
        assert!(verdict.pass, "{face}: {verdict}");
        assert!(seen.iter().all(|other| !compare(other, &among).pass), "{face} shows nothing new");
        seen.push(among);
    }
}

#[test]
fn a_face_with_more_shapes_than_a_device_takes_is_still_the_same() {
    let folder = demo_with_map(&[[0.0; 3]]);
    let scene = &stage(&folder.path("avatar.dh-avatar"), &shot("")).asset.scene;
    let shapes = scene.meshes().flat_map(|(_, mesh)| &mesh.shapes).map(|shape| format!(" --shape {}=0.3", shape.name));
    let options = format!("{FACE}{}", String::from_iter(shapes));
    let posed = stage(&folder.path("crowd.dh-map"), &shot(&options)).posed;
    let mut items = posed.layers.iter().flat_map(|layer| &layer.batches).map(|batch| &batch.item);
    assert!(items.any(|item| item.deformed.is_some() && item.joints.is_some()));
    let [among, alone] = ["crowd.dh-map", "avatar.dh-avatar"].map(|name| display(&folder.path(name), &options));
    assert!(compare(&alone, &among).pass, "{}", compare(&alone, &among));
}

#[test]
fn its_loose_bounds_hold_every_vertex_and_info_gives_the_tight_ones() {
    let (folder, options) = (demo_with_map(&[[0.0; 3]]), "--animation jump --time 0.6 --look-at none --shape Sad=1");
    let stage = stage(&folder.path("crowd.dh-map"), &shot(options));
    let batches = Vec::from_iter(stage.posed.layers.iter().flat_map(|layer| &layer.batches));
    assert!(batches.iter().all(|batch| batch.item.joints.is_some()));
    assert!(batches.iter().all(|batch| batch.positions().iter().all(|&own| batch.bounds.grown(1e-5).contains(own))));
    let [among, alone] = ["crowd.dh-map", "avatar.dh-avatar"].map(|name| folder.info(&format!("{name} {options}")));
    assert_eq!(among["bounds"], alone["bounds"]);
}

#[test]
fn a_mirrored_avatar_is_its_mirror_image_and_one_scaled_to_nothing_is_gone() {
    let folder = demo_with_map(&[[0.0; 3]]);
    let fox = |x, scale| json!({ "$type": "dh.instance", "object": "avatar.dh-avatar", "position": [x, 0, 0], "scale": scale });
    folder.write("odd.dh-map", json!({ "entities": [fox(0, [-1, 1, 1]), fox(99, [0; 3])] }).to_string());
    let options = "--size 160x160 --eye 0,0.8,2 --target 0,0.6,0 --env 1,1,1 --sun none --aa none --animation wave --time 0.7 --look-at none";
    let [odd, plain] = ["odd.dh-map", "crowd.dh-map"].map(|name| display(&folder.path(name), options));
    assert!(compare(&plain, &image::imageops::flip_horizontal(&odd)).mean_difference < 0.2);
    assert_eq!(folder.info("odd.dh-map")["triangles"], folder.info("crowd.dh-map")["triangles"]);
}
