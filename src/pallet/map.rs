//! Maps: an object's geometry, with entities and the air around them.

use glam::Vec3;

use super::definition::{Color, ENTITIES, Gradient, MapDefinition, ObjectDefinition, SKY};
use super::{Kind, Loader};
use crate::diagnostic::Result;
use crate::scene::{Fog, Map, Scene, Sky};
use crate::source::{File, Json, JsonValue};

impl Loader<'_> {
    pub(super) fn map(&mut self, file: &File) -> Result<Scene> {
        let json = self.inherited(file, Kind::Map)?;
        let MapDefinition { patches, components, ambient, fog, lightmaps, .. } = json.read(self.diagnostics)?;
        let geometry = self.build_object(ObjectDefinition { patches, components, ..ObjectDefinition::default() })?;
        let sky = json.get(SKY).filter(|sky| !matches!(sky.value, JsonValue::Null)).map(|sky| self.sky(sky));
        let mut map = Map {
            ambient: ambient
                .map(|own| rgb(own.color, Vec3::ONE) * self.clamped(own.intensity, 0.0..=1e6).unwrap_or(1.0)),
            sky: sky.and_then(|sky| self.diagnostics.ok(sky)),
            fog: fog.map(|own| Fog {
                color: rgb(own.color, Vec3::splat(0.214)),
                density: self.clamped(own.density, 0.0..=1e3).unwrap_or(0.01),
            }),
            lightmaps: lightmaps.filter(|own| own.value != false && own.value["enabled"] != false).map(|own| own.place),
            ..Map::default()
        };
        self.add_entities(&mut map, json.get(ENTITIES).map_or(&[], Json::items))?;
        Ok(Scene { map: Some(map), ..geometry })
    }

    fn sky(&mut self, json: &Json) -> Result<Sky> {
        if json.text().is_some() {
            let reference = json.read(self.diagnostics)?;
            return self.resolve(&reference).map(Sky::Panorama);
        }
        let Gradient { zenith, horizon, ground } = json.read(self.diagnostics)?;
        Ok(Sky::Gradient {
            zenith: rgb(zenith, Vec3::new(0.12, 0.3, 0.72)),
            horizon: rgb(horizon, Vec3::new(0.62, 0.74, 0.86)),
            ground: rgb(ground, Vec3::splat(0.14)),
        })
    }
}

pub(super) fn rgb(color: Option<Color>, default: Vec3) -> Vec3 {
    color.map_or(default, |color| color.linear.truncate())
}
