//! What all the generated colours are made with.

use glam::{Vec3, vec3};
pub use palletview::math::ease;

/// sRGB-encoded, from 0 to 1.
pub const fn hex(rgb: u32) -> Vec3 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    vec3(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}
