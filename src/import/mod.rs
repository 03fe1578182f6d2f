//! Model and image files into scene data.

mod gltf;
mod image;
mod tangents;

pub use self::image::{decode_image, decode_image_bytes};
pub use self::tangents::generate_missing_tangents;
use crate::diagnostic::{Diagnostics, Result};
use crate::scene::{Material, Scene, Shared};
use crate::source::File;

/// A model file, read.
#[derive(Clone, Debug)]
pub struct Model {
    pub scene: Scene,
    /// The model file and the buffer files that it names.
    pub files: Vec<File>,
}

/// Reads a glTF, GLB or VRM file. A part that cannot be read is reported and left out.
///
/// Sub-meshes with no material get `unbound`, or else the one that the file's format prescribes.
pub fn import_model(file: &File, unbound: Option<&Shared<Material>>, diagnostics: &mut Diagnostics) -> Result<Model> {
    let mut found = Diagnostics::default();
    let model = gltf::import(file, unbound, &mut found);
    diagnostics.extend(found.iter().map(|diagnostic| diagnostic.clone().in_file(file)));
    model.map_err(|error| error.in_file(file))
}
