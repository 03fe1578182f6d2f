//! The pixels that a shader samples: a recipe says what goes in each channel, and baking it gives a mip chain.

mod bake;
mod mipmap;
mod recipe;

pub use self::bake::{Decoded, bake};
pub use self::mipmap::Level;
pub use self::recipe::{Encoding, Recipe};
