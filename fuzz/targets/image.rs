#![no_main]

use palletview::environment::Panorama;
use palletview::import::decode_image_bytes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = decode_image_bytes(bytes);
    _ = Panorama::decode(bytes);
});
