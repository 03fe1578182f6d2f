//! An input once it has been read.

use std::sync::{Arc, OnceLock};

use super::Input;
use crate::avatar::{self, ShapePolicy};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::environment::Environment;
use crate::import::Model;
use crate::scene::{ImageData, Part, Scene, Shared};
use crate::source::File;

/// An input, read.
pub struct Asset {
    pub input: Input,
    pub scene: Scene,
    /// The files that it is made from.
    pub files: Vec<File>,
    pub diagnostics: Diagnostics,
    pub(super) sky: FilteredSky,
}

/// See [`Asset::sky`].
pub(super) type FilteredSky = Arc<OnceLock<(Shared<Environment>, Option<Diagnostic>)>>;

impl Asset {
    pub fn new(input: &Input, Model { mut scene, mut files }: Model, mut diagnostics: Diagnostics) -> Self {
        scene.change_all(|scene| avatar::complete(scene, &mut diagnostics));
        for image in scene.images() {
            match &image.data {
                ImageData::Unavailable(reason) => diagnostics.push(reason.clone()),
                ImageData::File(file) => files.push(file.clone()),
                ImageData::Embedded { .. } => {}
            }
        }
        diagnostics.extend(missing_uv_sets(&scene).map(|warning| warning.in_file(input)));
        Self { input: input.clone(), scene, files, diagnostics, sky: Arc::default() }
    }

    /// A map's own light from all around, filtered when it is first asked for; and why its sky is missing, if it is.
    pub fn sky(&self) -> &(Shared<Environment>, Option<Diagnostic>) {
        self.sky.get_or_init(|| {
            let (sky, ambient) = self.scene.map.as_ref().map_or((None, None), |map| (map.sky.as_ref(), map.ambient));
            match Environment::of_map(sky, ambient) {
                Ok(environment) => (Shared::new(environment), None),
                Err(fault) => {
                    (Shared::new(ambient.map_or_else(Environment::studio, Environment::uniform)), Some(fault))
                }
            }
        })
    }

    #[must_use]
    pub fn with_shapes(mut self, policy: ShapePolicy) -> Self {
        self.scene.change_all(|scene| policy.apply(scene));
        self
    }
}

fn missing_uv_sets(scene: &Scene) -> impl Iterator<Item = Diagnostic> {
    scene.parts().filter(|part| !part.geometry.indices.is_empty()).filter_map(|Part { geometry, material }| {
        let mut sets = material.maps().filter(|(key, _)| *key != "matcap").map(|(_, map)| map.sampling.uv_set);
        let set = sets.find(|&set| set >= geometry.uv_sets.len())?;
        let message = format!("material `{}` has a texture on UV set {set}, which its mesh lacks", material.name);
        Some(Diagnostic::warning(Code::BadModel, message, "export the mesh with its UVs"))
    })
}
