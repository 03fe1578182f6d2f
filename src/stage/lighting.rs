//! Which lights shine in a shot.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3};

use super::{Posed, Viewpoint};
use crate::diagnostic::{Code, Diagnostic};
use crate::profile::{Pipeline, Profile};
use crate::scene::{Light, LightKind};
use crate::shot::{Shot, Sun};

/// With the studio's light on top, a pale surface then just stays below white in the pipelines that clip. It is a
/// colour and not an intensity, which Built-in alone would decode.
const KEY_BRIGHTNESS: f32 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct PlacedLight {
    pub light: Light,
    pub position: Vec3,
    /// Against the way that it shines: for a sun, towards the sun.
    pub back: Vec3,
}

impl PlacedLight {
    pub(super) fn new(light: Light, world_from_light: Affine3A) -> Self {
        let back = Vec3::from(world_from_light.matrix3.z_axis).normalize_or(Vec3::Z);
        Self { light, position: world_from_light.translation.into(), back }
    }

    fn sun(toward: Vec3, brightness: f32) -> Self {
        let light = Light { kind: LightKind::Sun, color: Vec3::splat(brightness), intensity: 1.0, range_m: None };
        Self { light, position: Vec3::ZERO, back: toward.normalize_or(Vec3::Y) }
    }

    fn is_sun(&self) -> bool {
        self.light.kind == LightKind::Sun
    }
}

/// The sun that casts shadows, and the other lights. `--sun` replaces the scene's suns and leaves its lamps.
pub(super) fn choose(
    own: &[PlacedLight],
    shot: &Shot,
    viewpoint: &Viewpoint,
) -> (Option<PlacedLight>, Vec<PlacedLight>) {
    let mut lights: Vec<_> = own.iter().filter(|light| shot.sun.is_none() || !light.is_sun()).copied().collect();
    match shot.sun {
        Some(Sun::Toward(direction)) => lights.push(PlacedLight::sun(direction, 1.0)),
        None if own.is_empty() => lights.push(PlacedLight::sun(key_light(viewpoint), KEY_BRIGHTNESS)),
        _ => {}
    }
    lights.iter_mut().filter(|light| light.is_sun()).for_each(|sun| sun.light.intensity *= shot.sun_intensity);
    let strength = |placed: &PlacedLight| placed.light.intensity * placed.light.color.max_element();
    lights.retain(|light| strength(light) > 0.0);
    let suns = lights.iter().enumerate().filter(|(_, light)| light.is_sun());
    let brightest = suns.max_by(|(_, a), (_, b)| strength(a).total_cmp(&strength(b))).map(|(index, _)| index);
    (brightest.map(|index| lights.remove(index)), lights)
}

/// A warning if the scene's own lights would wash the picture out, as those that are in physical units do.
pub(super) fn glare(posed: &Posed, shot: &Shot, profile: Profile) -> Option<Diagnostic> {
    let shown = |placed: &PlacedLight| {
        let shaded = profile.light(&placed.light);
        let distance_squared = placed.position.distance(posed.bounds.center()).max(posed.bounds.radius()).powi(2);
        let reach = distance_squared / shaded.range_m.powi(2);
        let falloff = match profile.pipeline() {
            _ if placed.is_sun() => shot.sun.map_or(shot.sun_intensity, |_| 0.0),
            _ if reach >= 1.0 => 0.0,
            Some(Pipeline::Builtin) => 1.0 / (1.0 + 25.0 * reach),
            _ => distance_squared.recip(),
        };
        let per_white = if matches!(profile, Profile::Gltf | Profile::Hdrp) { PI } else { 1.0 };
        shaded.color.max_element() * falloff / per_white
    };
    let stops = posed.lights.iter().map(shown).sum::<f32>().log2();
    (stops + shot.exposure > 3.0).then(|| {
        let message =
            format!("in {} the scene's own lights are about {stops:.0} stops brighter than white", profile.title());
        Diagnostic::warning(Code::Overexposed, message, format!("give --exposure -{stops:.0}, or dim the lights"))
    })
}

/// High over the camera's left shoulder, so that every view is lit and has form.
fn key_light(viewpoint: &Viewpoint) -> Vec3 {
    let right = viewpoint.world_from_view.x_axis.with_y(0.0).normalize_or(Vec3::X);
    -0.55 * right + 0.78 * Vec3::Y + 0.42 * right.cross(Vec3::Y)
}
