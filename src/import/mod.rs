//! Model and image files into scene data.

mod fbx;
mod gltf;
mod image;
mod tangents;

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

pub use self::image::{decode_image, decode_image_bytes, image_extension, pixel_count};
pub use self::tangents::Tangents;
use crate::diagnostic::{Diagnostics, Result};
use crate::scene::{Image, ImageData, Material, Scene, Shared};
use crate::source::File;

/// A model file, read.
#[derive(Clone, Debug)]
pub struct Model {
    pub scene: Scene,
    /// The model file and the files that it names.
    pub files: Vec<File>,
}

/// What the models of one asset have in common.
#[derive(Default)]
pub struct Context {
    /// The material of a sub-mesh that has none, in place of the one that the file's format prescribes.
    unbound: Option<Shared<Material>>,
    images: Mutex<HashMap<File, Shared<Image>>>,
}

impl Context {
    pub fn with_unbound(material: Material) -> Self {
        Self { unbound: Some(Shared::new(material)), ..Self::default() }
    }

    pub fn forget_images(&mut self, is_changed: impl Fn(&File) -> bool) {
        self.images.get_mut().unwrap_or_else(PoisonError::into_inner).retain(|file, _| !is_changed(file));
    }

    /// The one image of a file, however many models and materials name it.
    pub fn image(&self, file: File) -> Shared<Image> {
        let mut images = self.images.lock().unwrap_or_else(PoisonError::into_inner);
        let new =
            |file: &File| Shared::new(Image { name: file.path().to_owned(), data: ImageData::File(file.clone()) });
        images.entry(file).or_insert_with_key(new).clone()
    }
}

/// Reads a glTF, GLB, VRM or FBX file. A part that cannot be read is reported and left out.
pub fn import_model(file: &File, context: &Context, diagnostics: &mut Diagnostics) -> Result<Model> {
    let (bytes, mut found) = (file.read()?, Diagnostics::default());
    let is_fbx = bytes.starts_with(b"Kaydara FBX") || file.has_extension("fbx") && !bytes.starts_with(b"glTF");
    let model = if is_fbx {
        fbx::import(file, &bytes, context, &mut found)
    } else {
        gltf::import(file, bytes, context, &mut found)
    };
    diagnostics.extend(found.iter().map(|diagnostic| diagnostic.clone().in_file(file)));
    model.map_err(|error| error.in_file(file))
}
