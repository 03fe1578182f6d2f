//! The input is a pallet's files end to end, each after a line `--- NAME`.

#![no_main]

use std::fs;

use palletview::OpenOptions;
use palletview::golden::Suite;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let pallet = palletview_fuzz::folder().join("pallet");
    _ = fs::remove_dir_all(&pallet);
    for (name, contents) in text.split("--- ").filter_map(|file| file.split_once('\n')) {
        let is_plain = |part: &str| !part.is_empty() && part != ".." && !part.contains(['\\', ':']);
        let path = pallet.join(name);
        if name.split('/').all(is_plain) {
            _ = fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, contents));
        }
    }
    palletview_fuzz::exercise(&pallet);
    _ = Suite::open(&pallet.join("shots.jsonc"), &OpenOptions::default());
});
