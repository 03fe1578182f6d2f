//! The options of one picture. One type carries them through the command line, suites, the viewer and the library.

mod acting;
mod choices;
mod spelling;
mod values;

use std::path::PathBuf;

use clap::Parser;
use serde::{Deserialize, Serialize};

pub use self::acting::{ExpressionCue, EyeSetting, LookAt, ShapeWeight};
pub use self::choices::{Antialiasing, DebugView, Switch, ToneMap};
pub use self::values::{Background, EnvironmentChoice, Profiles, Size, Sun, Vector, View};
use crate::avatar::ShapePolicy;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::profile::{Profile, WaterLook};

#[derive(Clone, Debug, PartialEq, Parser, Serialize, Deserialize)]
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

    /// front, back, left, right, top or three-quarter, fitted to the model; an avatar's face or first-person; or the name
    /// of a camera. auto is a map's first camera, else three-quarter
    #[arg(long, default_value = "auto")]
    pub view: View,

    /// Where the camera is, with +Y up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub eye: Option<Vector>,

    /// The point that the camera looks at [default: the middle of the model]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub target: Option<Vector>,

    /// The vertical field of view [default: the named camera's, else 35, or 75 in first person]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    pub fov: Option<f32>,

    /// The direction towards the sun, or none [default: the scene's own lights, else a key light]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub sun: Option<Sun>,

    /// At 1, a white matte surface that faces the sun shows about 1
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    pub sun_intensity: f32,

    /// Whether the sun and the lamps cast shadows
    #[arg(long, default_value = "on")]
    pub shadows: Switch,

    /// Light from all around: an equirectangular .hdr or .exr file, studio, none, or a linear radiance R,G,B. auto is a
    /// map's own sky or ambient light, else studio
    #[arg(long, default_value = "auto")]
    pub env: EnvironmentChoice,

    /// sky, transparent or #rrggbb. auto is sky for a map, else a neutral grey
    #[arg(long, default_value = "auto")]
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

    /// How water is drawn
    #[arg(long, value_name = "LOOK", default_value = "auto")]
    pub water: WaterLook,

    /// One of the model's clips; idle, walk, turn, jump or wave; or a .vrma, .glb or .fbx file to retarget, as FILE or
    /// FILE#CLIP [default: none, which shows the stored pose]
    #[arg(long, value_name = "MOTION")]
    pub animation: Option<String>,

    /// Simulate from 0 to this time; a motion loops
    #[arg(long, value_name = "SECONDS", default_value = "0", allow_negative_numbers = true)]
    pub time: f32,

    /// The frame rate of a sequence. The pose at a time is the same at any
    #[arg(long, value_name = "N", default_value = "60", allow_negative_numbers = true)]
    pub fps: f32,

    /// A named face, shown from the start or fading in at START seconds, and gone after HOLD more (repeatable)
    #[arg(long, value_name = "NAME[@START[+HOLD]]")]
    #[serde(deserialize_with = "spelling::repeated")]
    pub expression: Vec<ExpressionCue>,

    /// Hold a blend shape at a weight from 0 to 1 (repeatable)
    #[arg(long, value_name = "NAME=WEIGHT")]
    #[serde(deserialize_with = "spelling::repeated")]
    pub shape: Vec<ShapeWeight>,

    /// Where the eyes look: X,Y,Z, camera, auto (they wander, meet the camera and blink) or none [default: none; auto
    /// in the window; in a map, avatars look at each other]
    #[arg(long, value_name = "TARGET", allow_hyphen_values = true)]
    pub look_at: Option<LookAt>,

    /// Tune the eyes and blinks, as in wander=0.2 (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    #[serde(deserialize_with = "spelling::repeated")]
    pub eye_setting: Vec<EyeSetting>,

    /// Show avatars as after a game's death event: lids shut and eyes at rest
    #[arg(long)]
    pub dead: bool,

    /// Seeds every random choice
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,

    /// Which blend shapes are imported, as a Unity host chooses
    #[arg(long, value_name = "POLICY", default_value = "all")]
    pub blend_shapes: ShapePolicy,

    /// Which accessories are worn
    #[arg(long, default_value = "default")]
    pub role: String,

    /// One of a glTF model's material variants, which `info` lists
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,

    /// Leave out a node and everything under it, by path or name (repeatable)
    #[arg(long, value_name = "NODE")]
    #[serde(deserialize_with = "spelling::repeated")]
    pub hide: Vec<String>,

    /// Draw no mesh but those at and under this node; lights still shine (repeatable)
    #[arg(long, value_name = "NODE")]
    #[serde(deserialize_with = "spelling::repeated")]
    pub only: Vec<String>,

    /// Show one input of the shading in place of the picture
    #[arg(long, value_name = "VIEW")]
    pub debug: Option<DebugView>,

    /// Make a sequence of this many frames from --time on; for bench, how many to time
    #[arg(long, value_name = "N")]
    pub frames: Option<u32>,

    /// Orbit the camera once over the sequence [default length: 4 seconds]
    #[arg(long)]
    pub turntable: bool,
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

    /// With each path that it names spelled anew.
    #[must_use]
    pub fn with_paths(mut self, respell: impl Fn(&str) -> String) -> Self {
        if let Some((path, clip)) = self.animation.as_deref().and_then(crate::scene::split_clip) {
            self.animation = Some(respell(path) + &clip.map(|clip| format!("#{clip}")).unwrap_or_default());
        }
        let environment = if let EnvironmentChoice::File(path) = &mut self.env { Some(path) } else { None };
        for path in environment.into_iter().chain(&mut self.unity_project) {
            *path = respell(&path.to_string_lossy()).into();
        }
        self
    }

    /// How many frames the shot's sequence has, if it is one.
    pub fn frame_count(&self) -> Option<u32> {
        self.frames.or(self.turntable.then(|| (4.0 * self.fps).ceil() as u32))
    }

    /// The time of one frame of the sequence.
    pub fn frame_time_s(&self, frame: u32) -> f64 {
        f64::from(self.time) + f64::from(frame) / f64::from(self.fps)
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
        require((0.01..=10_000.0).contains(&self.fps), "--fps is out of range", "give 0.01 to 10000")?;
        require(self.frames != Some(0), "--frames is 0", "ask for at least 1")?;
        limits::FRAMES.check(self.frames.unwrap_or(0).into())?;
        require(self.eye.is_none() || self.eye != self.target, "--eye and --target are one point", "move one of them")?;
        let has_room = self.size.width >= 3 || self.profile != Some(Profiles::All);
        require(has_room, "--size is too narrow for three panels", "ask for a wider picture")
    }
}
