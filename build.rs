//! Tells Cargo about the folders that `include_dir!` embeds, and fingerprints the Resonite bridge.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn main() {
    let bridge = ["src/resonite", "src/profile", "src/texels"];
    for folder in ["shaders", "assets/demo"].iter().chain(&bridge) {
        println!("cargo::rerun-if-changed={folder}");
    }
    let mut hasher = DefaultHasher::new();
    bridge.iter().for_each(|folder| hash_tree(folder.as_ref(), &mut hasher));
    println!("cargo::rustc-env=RESONITE_BRIDGE_HASH={:016x}", hasher.finish());
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) {
    let Ok(entries) = fs::read_dir(path) else { return fs::read(path).ok().hash(hasher) };
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    paths.sort();
    paths.iter().for_each(|path| hash_tree(path, hasher));
}
