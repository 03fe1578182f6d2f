//! The pixels that a shader samples: a recipe says what goes in each channel, and baking it gives a mip chain.

mod bake;
mod mipmap;
mod recipe;

pub use self::bake::{Decoded, bake, bake_alone, bake_last};
pub use self::mipmap::Level;
pub use self::recipe::{Encoding, Recipe};
