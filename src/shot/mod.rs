//! The options of one picture. One type carries them through the command line, suites, the viewer and the library.

mod choices;
mod values;

use std::path::PathBuf;

use clap::Parser;
use serde::Deserialize;

pub use self::choices::{Antialiasing, DebugView, Switch, ToneMap};
pub use self::values::{Background, EnvironmentChoice, Profiles, Size, Sun, Vector, View};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::profile::Profile;

#[derive(Clone, Debug, PartialEq, Parser, Deserialize)]
#[command(about = None, long_about = None, next_help_heading = "Shot options")]
#[serde(default, rename_all = "camelCase")]
pub struct Shot {
    /// The size of the whole picture, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    pub size: Size,

    /// Whose shading to show: gltf, builtin, builtin-gamma, urp, hdrp, or all (builtin, urp and hdrp side by side)
    /// [default: that of --unity-project, else gltf]
    #[arg(long)]
    pub profile: Option<Profiles>,

    /// A Unity project whose pipeline and colour space choose the profile
    #[arg(long, value_name = "DIR")]
    pub unity_project: Option<PathBuf>,

    /// front, back, left, right, top or three-quarter, fitted to the model; or the name of one of its cameras
    #[arg(long, default_value = "three-quarter")]
    pub view: View,

    /// Where the camera is, with +Y up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub eye: Option<Vector>,

    /// The point that the camera looks at [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub target: Option<Vector>,

    /// The vertical field of view [default: the named camera's, else 35]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    pub fov: Option<f32>,

    /// The direction towards the sun, or none [default: the scene's own lights, else a key light]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub sun: Option<Sun>,

    /// At 1, a white matte surface that faces the sun shows about 1
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    pub sun_intensity: f32,

    /// Whether the sun casts shadows
    #[arg(long, default_value = "on")]
    pub shadows: Switch,

    /// Light from all around: an equirectangular .hdr or .exr file, studio, none, or a linear radiance R,G,B
    #[arg(long, default_value = "studio")]
    pub env: EnvironmentChoice,

    /// sky, transparent or #rrggbb
    #[arg(long, default_value = "#4d4d4d")]
    pub background: Background,

    /// Add a floor under the model that catches its shadow
    #[arg(long)]
    pub ground: bool,

    /// How light becomes display colours
    #[arg(long, default_value = "auto")]
    pub tonemap: ToneMap,

    /// Brighten or darken the picture
    #[arg(long, value_name = "STOPS", default_value = "0", allow_negative_numbers = true)]
    pub exposure: f32,

    /// Anti-aliasing
    #[arg(long, default_value = "msaa4")]
    pub aa: Antialiasing,

    /// One of the model's clips, by name [default: none, which shows the stored pose]
    #[arg(long, value_name = "CLIP")]
    pub animation: Option<String>,

    /// How far into the clip; it loops
    #[arg(long, value_name = "SECONDS", default_value = "0", allow_negative_numbers = true)]
    pub time: f32,

    /// Which accessories are worn
    #[arg(long, default_value = "default")]
    pub role: String,

    /// Leave out a node and everything under it, by path or name (repeatable)
    #[arg(long, value_name = "NODE")]
    pub hide: Vec<String>,

    /// Show one input of the shading in place of the picture
    #[arg(long, value_name = "VIEW")]
    pub debug: Option<DebugView>,
}

impl Default for Shot {
    /// The command line's defaults, so that they are written once.
    fn default() -> Self {
        Self::parse_from(["palletview"])
    }
}

impl Shot {
    /// The profile that was asked for, else the Unity project's, else `gltf`.
    pub fn profiles(&self) -> Result<Profiles> {
        match (self.profile, &self.unity_project) {
            (Some(profiles), _) => Ok(profiles),
            (None, Some(project)) => Profile::of_unity_project(project).map(Profiles::One),
            (None, None) => Ok(Profiles::One(Profile::Gltf)),
        }
    }

    /// Refuses values that make no picture.
    pub fn validate(&self) -> Result<()> {
        let require = |holds: bool, message: &str, remedy: &str| {
            if holds { Ok(()) } else { Err(Diagnostic::error(Code::Usage, message, remedy)) }
        };
        self.size.validate()?;
        let fov_is_sane = self.fov.is_none_or(|fov| (0.01..180.0).contains(&fov));
        require(fov_is_sane, "--fov is out of range", "give degrees from 0.01 to under 180")?;
        require((0.0..=1e6).contains(&self.sun_intensity), "--sun-intensity is out of range", "give 0 to 1000000")?;
        require(self.exposure.abs() <= 64.0, "--exposure is out of range", "give stops from -64 to 64")?;
        require((0.0..=1e6).contains(&self.time), "--time is out of range", "give seconds from 0 to 1000000")?;
        require(self.eye.is_none() || self.eye != self.target, "--eye and --target are one point", "move one of them")?;
        let has_room = self.size.width >= 3 || self.profile != Some(Profiles::All);
        require(has_room, "--size is too narrow for three panels", "ask for a wider picture")
    }
}
