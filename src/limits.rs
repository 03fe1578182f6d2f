//! Sizes past which input is refused. `docs/limits.md` lists them for users.

use crate::diagnostic::{Code, Diagnostic, Result};

pub struct Limit {
    pub most: u64,
    unit: &'static str,
    remedy: &'static str,
}

const SPLIT: &str = "simplify the model, or split it into several files";

pub const FILE_BYTES: Limit = Limit { most: 2 << 30, unit: "bytes", remedy: "make the file smaller" };
pub const DEFINITION_BYTES: Limit = Limit { most: 64 << 20, unit: "bytes", remedy: "split the definition" };
pub const DEFINITION_VALUES: Limit = Limit { most: 8_000_000, unit: "values", remedy: "split the definition" };
pub const TEXTURE_PIXELS: Limit =
    Limit { most: 1 << 32, unit: "pixels of textures", remedy: "scale the textures down" };
pub const IMAGE_PIXELS: Limit = Limit { most: 16384 * 16384, unit: "pixels", remedy: "scale the image down" };
pub const IMAGE_SIDE: Limit = Limit { most: 1 << 20, unit: "pixels on a side", remedy: "scale the image down" };
pub const IMAGE_BYTES: Limit = Limit { most: 2 << 30, unit: "bytes of pixels", remedy: "scale the image down" };
pub const MODEL_ELEMENTS: Limit = Limit { most: 1 << 28, unit: "vertex attributes and indices", remedy: SPLIT };
pub const UNPACKED_BYTES: Limit = Limit { most: 2 << 30, unit: "bytes of compressed meshes", remedy: SPLIT };
pub const MODEL_OBJECTS: Limit = Limit { most: 4_000_000, unit: "JSON objects", remedy: SPLIT };
pub const MODEL_CHOICES: Limit =
    Limit { most: 2_000_000, unit: "blend shapes and variants, counting each node's,", remedy: SPLIT };
pub const UNSTORED_ELEMENTS: Limit = Limit { most: 1 << 23, unit: "elements with no buffer view", remedy: SPLIT };
pub const NODE_DEPTH: Limit = Limit { most: 2048, unit: "levels of nodes", remedy: "flatten the hierarchy" };
pub const NODES: Limit = Limit { most: 500_000, unit: "nodes in one object", remedy: "import fewer objects" };
pub const NODES_KEPT: Limit =
    Limit { most: 2_000_000, unit: "nodes in the objects of one asset", remedy: "import fewer objects" };
pub const REFERENCE_DEPTH: Limit =
    Limit { most: 100, unit: "definitions in one chain", remedy: "make the chain of references shorter" };
pub const ZIP_RATIO: Limit =
    Limit { most: 100, unit: "times its packed size", remedy: "unpack the zip and open the folder" };
pub const RECIPE_SIDE: Limit = Limit { most: 16384, unit: "pixels on a side", remedy: "give a smaller size" };
pub const PLACEMENTS: Limit = Limit { most: 2_000_000, unit: "placed sub-meshes", remedy: SPLIT };
pub const TRIANGLES: Limit = Limit { most: 500_000_000, unit: "triangles, counting every copy,", remedy: SPLIT };
pub const PICTURE_SIDE: Limit = Limit { most: 65535, unit: "pixels on a side", remedy: "ask for a smaller --size" };
pub const PICTURE_PIXELS: Limit = Limit { most: 8192 * 8192, unit: "pixels", remedy: "ask for a smaller --size" };
pub const SPRING_JOINTS: Limit = Limit { most: 100_000, unit: "spring joints", remedy: "put fewer bones on springs" };
pub const SPRING_PAIRS: Limit =
    Limit { most: 2_000_000, unit: "pairs of a spring joint and a collider", remedy: "list fewer colliders" };
pub const ENTITIES: Limit = Limit { most: 1_000_000, unit: "entities", remedy: "split the map" };
pub const ACTORS: Limit = Limit {
    most: 1000,
    unit: "instances with eyes or springs",
    remedy: "place fewer, or remove their rigs and springs",
};
pub const SHADOWED_LAMPS: Limit =
    Limit { most: 2000, unit: "lamps that cast shadows", remedy: "turn `shadows` off where none would show" };
pub const WATER_MESHES: Limit =
    Limit { most: 10_000, unit: "placed meshes of water", remedy: "join them into larger sheets" };
pub const FRAMES: Limit = Limit { most: 100_000, unit: "frames", remedy: "ask for fewer --frames" };
pub const SUITE_SHOTS: Limit = Limit { most: 100_000, unit: "shots", remedy: "make the matrix smaller" };

impl Limit {
    pub fn check(&self, count: u64) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        let message = format!("{count} {} is over the limit of {}", self.unit, self.most);
        Err(Diagnostic::error(Code::TooLarge, message, self.remedy))
    }
}

/// Runs `work` with stack enough for the deepest nesting that the limits allow, whichever thread calls it.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(12 << 20, 32 << 20, work)
}
