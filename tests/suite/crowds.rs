//! A map's avatars, which the device skins.

use palletview::golden::compare;
use palletview::source::Source;
use serde_json::{Value, json};

use crate::support::{Folder, display, shot, stage};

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
fn its_loose_bounds_hold_every_vertex_and_info_gives_the_tight_ones() {
    let (folder, options) = (demo_with_map(&[[0.0; 3]]), "--animation jump --time 0.6 --look-at none --shape Sad=1");
    let stage = stage(&folder.path("crowd.dh-map"), &shot(options));
    let batches = Vec::from_iter(stage.posed.layers.iter().flat_map(|layer| &layer.batches));
    assert!(batches.iter().all(|batch| batch.item.joints.is_some()));
    assert!(batches.iter().all(|batch| batch.positions().iter().all(|&own| batch.bounds.grown(1e-5).contains(own))));
    let [among, alone] = ["crowd.dh-map", "avatar.dh-avatar"].map(|name| folder.info(&format!("{name} {options}")));
    assert_eq!(among["bounds"], alone["bounds"]);
}
