//! A shot into a frame's inputs: open the input, pose it, place the camera and the lights.

mod camera;
mod frame;
mod input;
mod lighting;
mod posed;
mod shadow;

use std::path::PathBuf;

pub use self::camera::Viewpoint;
pub use self::frame::{Frame, Panel};
pub use self::input::{Asset, Contents, Input, OpenOptions};
pub use self::lighting::PlacedLight;
pub use self::posed::{Batch, Placement, Posed};
pub use self::shadow::ShadowVolume;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::environment::Environment;
use crate::pallet::Cache;
use crate::scene::Shared;
use crate::shot::{EnvironmentChoice, Profiles, Shot};

/// The slow part of a shot: its asset, posed, and its environment. Frames of it can differ in everything else.
#[derive(Clone)]
pub struct Stage {
    pub asset: Shared<Asset>,
    pub posed: Shared<Posed>,
    pub environment: Shared<Environment>,
    /// What went wrong in loading and posing. An error means that the picture lacks something.
    pub diagnostics: Diagnostics,
    /// For a frame whose shot names none.
    pub profiles: Profiles,
    environment_file: Option<PathBuf>,
}

impl Stage {
    /// Every file of this machine that the picture is made from.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.asset.files.iter().filter_map(|file| file.disk_path()).chain(self.environment_file.clone())
    }
}

/// Makes stages, keeping the latest asset and environment for the next shot.
#[derive(Default)]
pub struct Stager {
    cache: Cache,
    asset: Option<Shared<Asset>>,
    environment: Option<(EnvironmentChoice, Shared<Environment>)>,
}

impl Stager {
    pub fn stage(&mut self, input: &Input, shot: &Shot) -> Result<Stage> {
        shot.validate()?;
        let profiles = shot.profiles()?;
        let (asset, environment): (Result<_>, _) = rayon::join(
            || match self.asset.take_if(|asset| asset.input.file == input.file) {
                Some(asset) => Ok(asset),
                None => {
                    let mut diagnostics = Diagnostics::default();
                    let model = input.read(&mut self.cache, false, &mut diagnostics)?;
                    Ok(Shared::new(Asset::new(input, model, diagnostics).ready_to_draw()))
                }
            },
            || match self.environment.take_if(|(choice, _)| *choice == shot.env) {
                Some((_, environment)) => Ok(environment),
                None => load_environment(&shot.env).map(Shared::new),
            },
        );
        self.asset = asset.as_ref().ok().cloned();
        self.environment = environment.as_ref().ok().map(|environment| (shot.env.clone(), environment.clone()));
        let (asset, environment) = (asset?, environment?);

        let posed = Posed::new(&asset.scene, shot).map_err(|error| error.in_file(input))?;
        let mut diagnostics = asset.diagnostics.clone();
        diagnostics.extend(posed.diagnostics.iter().map(|fault| fault.clone().in_file(input)));
        for &profile in profiles.list() {
            diagnostics
                .extend(asset.scene.materials().into_iter().filter_map(|material| profile.substitution(material)));
            diagnostics.extend(lighting::glare(&posed, shot, profile).map(|warning| warning.in_file(input)));
        }
        if posed.batches.is_empty() && !diagnostics.has_errors() {
            let remedy = "check that the scene has a mesh, and that it is not hidden or scaled to nothing";
            diagnostics
                .push(Diagnostic::error(Code::NoGeometry, "there is no geometry to draw", remedy).in_file(input));
        }
        let environment_file = if let EnvironmentChoice::File(path) = &shot.env { Some(path.clone()) } else { None };
        Ok(Stage { asset, posed: Shared::new(posed), environment, diagnostics, profiles, environment_file })
    }
}

fn load_environment(choice: &EnvironmentChoice) -> Result<Environment> {
    match choice {
        EnvironmentChoice::Studio => Ok(Environment::studio()),
        EnvironmentChoice::Uniform(radiance) => Ok(Environment::uniform(*radiance)),
        EnvironmentChoice::File(path) => Environment::open(path),
    }
}
