#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| palletview_fuzz::exercise_model("model.gltf", bytes));
