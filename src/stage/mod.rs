//! A shot into a frame's inputs: open the input, pose it, place the camera and the lights.

mod asset;
mod camera;
mod cast;
mod command;
mod diagram;
mod direction;
mod frame;
mod frustum;
mod input;
mod layer;
mod lighting;
mod player;
mod pool;
mod posed;
mod poser;
mod ray;
mod sequence;
mod shadow;
mod shelf;

use std::path::PathBuf;

pub use self::asset::Asset;
pub use self::camera::{Mount, Viewpoint, cameras};
pub use self::direction::Named;
pub use self::frame::{Frame, Panel};
pub use self::frustum::Frustum;
pub use self::input::{Contents, Input, OpenOptions};
pub use self::layer::{Batch, Item, Joints, Layer, Placement, Run, Shapes};
pub use self::lighting::PlacedLight;
pub use self::player::{Performance, Player};
pub use self::pool::{Pool, SeenPool};
pub use self::posed::{HeadView, Posed, Stance};
pub use self::ray::{Hit, Ray};
pub use self::sequence::HeldCamera;
pub use self::shadow::{Cascade, LampShadow, MOST_CASCADES, ShadowView, Shadows, SunShadow};
pub use self::shelf::Shelf;
use crate::avatar::ShapePolicy;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::environment::Environment;
use crate::pallet::Kind;
use crate::scene::Shared;
use crate::shot::{EnvironmentChoice, Profiles, Shot};

/// The slow part of a shot: its asset, posed, and its environment. Frames of it can differ in everything else.
pub struct Stage {
    pub asset: Shared<Asset>,
    pub posed: Shared<Posed>,
    pub environment: Shared<Environment>,
    /// What went wrong in loading and posing. An error means that the picture lacks something.
    pub diagnostics: Diagnostics,
    /// For a frame whose shot names none.
    pub profiles: Profiles,
    pub player: Player,
    environment_file: Option<PathBuf>,
}

impl Stage {
    /// With no `environment`, it has the map's own.
    fn new(
        asset: Shared<Asset>,
        environment: Option<Shared<Environment>>,
        profiles: Profiles,
        shot: &Shot,
    ) -> Result<Self> {
        let input = &asset.input;
        let (environment, sky_fault) = environment.map_or_else(|| asset.sky().clone(), |chosen| (chosen, None));

        let mut player = Player::new(asset.clone(), shot)?;
        let posed = player.seek(shot, shot.time.into())?;
        let mut diagnostics = player.diagnostics(&posed);
        diagnostics.extend(sky_fault);
        let suns = asset.scene.map.as_ref().and_then(|_| lighting::unshadowed_suns(&posed, shot));
        diagnostics.extend(suns.map(|warning| warning.in_file(input)));
        for &profile in profiles.list() {
            diagnostics
                .extend(asset.scene.materials().into_iter().filter_map(|material| profile.substitution(material)));
            diagnostics.extend(lighting::glare(&posed, shot, profile).map(|warning| warning.in_file(input)));
        }
        if posed.layers.is_empty() && !diagnostics.has_errors() {
            let remedy = "check that the scene has a mesh, and that it is not hidden or scaled to nothing";
            diagnostics
                .push(Diagnostic::error(Code::NoGeometry, "there is no geometry to draw", remedy).in_file(input));
        }
        let environment_file = if let EnvironmentChoice::File(path) = &shot.env { Some(path.clone()) } else { None };
        Ok(Self { asset, posed: Shared::new(posed), environment, diagnostics, profiles, player, environment_file })
    }

    /// Every file of this machine that the picture is made from.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.asset.files.iter().chain(&self.player.motion_files);
        files.filter_map(|file| file.disk_path()).chain(self.environment_file.clone())
    }

    /// Whether its picture changes with time alone.
    pub fn is_moving(&self) -> bool {
        self.player.is_moving() || self.posed.has_moving_surfaces()
    }

    /// Poses it at another time, or for another camera to look at. The motion and the face stay as they were staged.
    pub fn seek(&mut self, shot: &Shot, time_s: f64) -> Result<()> {
        self.player.seek(shot, time_s).map(|posed| self.posed = Shared::new(posed))
    }
}

/// Makes stages, keeping the latest asset and environment for the next shot.
#[derive(Default)]
pub struct Stager {
    shelf: Shelf,
    asset: Option<(ShapePolicy, Shared<Asset>)>,
    environment: Option<(EnvironmentChoice, Shared<Environment>)>,
}

impl Stager {
    pub fn stage(&mut self, input: &Input, shot: &Shot) -> Result<Stage> {
        shot.validate()?;
        let profiles = shot.profiles()?;
        let is_it = |(policy, asset): &(ShapePolicy, Shared<Asset>)| {
            *policy == shot.blend_shapes && asset.input.file == input.file
        };
        let known = self.asset.take().filter(is_it);
        let (asset, environment) = rayon::join(
            || known.map_or_else(|| self.shelf.load(input, shot.blend_shapes), |(_, asset)| Ok(asset)),
            || chosen_environment(&mut self.environment, input, shot),
        );
        self.asset = asset.as_ref().ok().map(|asset| (shot.blend_shapes, asset.clone()));
        Stage::new(asset?, environment?, profiles, shot)
    }

    /// For an asset that is loaded already.
    pub fn stage_asset(&mut self, asset: Shared<Asset>, shot: &Shot) -> Result<Stage> {
        shot.validate()?;
        let environment = chosen_environment(&mut self.environment, &asset.input, shot)?;
        Stage::new(asset, environment, shot.profiles()?, shot)
    }
}

/// `None` where a map brings its own.
fn chosen_environment(
    latest: &mut Option<(EnvironmentChoice, Shared<Environment>)>,
    input: &Input,
    shot: &Shot,
) -> Result<Option<Shared<Environment>>> {
    let environment = match (latest.take().filter(|(choice, _)| *choice == shot.env), &shot.env) {
        (_, EnvironmentChoice::Auto) if input.kind() == Some(Kind::Map) => return Ok(None),
        (Some((_, known)), _) => known,
        (None, EnvironmentChoice::Studio | EnvironmentChoice::Auto) => Shared::new(Environment::studio()),
        (None, EnvironmentChoice::Uniform(radiance)) => Shared::new(Environment::uniform(*radiance)),
        (None, EnvironmentChoice::File(path)) => Shared::new(Environment::open(path)?),
    };
    Ok(Some(latest.insert((shot.env.clone(), environment)).1.clone()))
}
