//! The fitted camera that a golden records, so that a longer tail does not move every pixel and a wrong scale shows.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::shot::{Shot, Vector};
use crate::stage::Stage;

/// The keyword of its PNG text.
pub const KEY: &str = "Camera";

#[derive(Serialize, Deserialize, PartialEq)]
pub struct Framing {
    eye: [f32; 3],
    target: [f32; 3],
    /// A shot that asks for another view is fitted afresh.
    request: Request,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct Request {
    view: String,
    fov: Option<f32>,
    target: Option<[f32; 3]>,
}

impl Framing {
    /// `None` if the shot or the scene places the camera.
    pub fn fitted(stage: &mut Stage, shot: &Shot) -> Result<Option<Self>> {
        if shot.eye.is_some() {
            return Ok(None);
        }
        let request =
            Request { view: shot.view.name().to_owned(), fov: shot.fov, target: shot.target.map(|own| own.0.into()) };
        let held = stage.hold_camera(shot, shot.time.into()..shot.time.into())?;
        Ok(held.map(|held| Self { eye: held.eye.into(), target: held.target.into(), request }))
    }

    /// What a golden recorded for the same request. Any fault of the file is reported when its pixels are read.
    pub fn recorded(&self, golden: &Path) -> Option<Self> {
        let reader = png::Decoder::new(BufReader::new(File::open(golden).ok()?)).read_info().ok()?;
        let text = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEY)?.get_text().ok()?;
        serde_json::from_str(&text).ok().filter(|recorded: &Self| recorded.request == self.request)
    }

    /// Whether the camera would now stand over a tenth of its distance from where `recorded` has it.
    pub fn has_left(&self, recorded: &Self) -> bool {
        let [eye, then, target] = [self.eye, recorded.eye, recorded.target].map(Vec3::from);
        eye.distance(then) > 0.1 * then.distance(target)
    }

    pub fn shot(&self, shot: &Shot) -> Shot {
        let [eye, target] = [self.eye, self.target].map(|point| Some(Vector(Vec3::from(point))));
        Shot { eye, target, ..shot.clone() }
    }
}
