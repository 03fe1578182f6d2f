//! Which lights shine in a shot.

use glam::{Affine3A, Vec3};

use super::{Posed, SeenPool, Viewpoint};
use crate::diagnostic::{Code, Diagnostic};
use crate::profile::{Pipeline, Profile};
use crate::scene::{Light, LightKind};
use crate::shot::{Shot, Sun, Switch};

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
        let light = Light {
            kind: LightKind::Sun,
            color: Vec3::splat(brightness),
            intensity: 1.0,
            range_m: None,
            casts_shadow: true,
        };
        Self { light, position: Vec3::ZERO, back: toward.normalize_or(Vec3::Y) }
    }

    #[must_use]
    pub(super) fn moved(self, by: Affine3A) -> Self {
        Self {
            position: by.transform_point3(self.position),
            back: by.transform_vector3(self.back).normalize_or(Vec3::Z),
            ..self
        }
    }

    pub(super) fn is_shadowed_lamp(&self) -> bool {
        self.light.casts_shadow && !self.is_sun()
    }

    pub fn is_sun(&self) -> bool {
        self.light.kind == LightKind::Sun
    }
}

/// The sun that casts shadows, and the other lights. `--sun` replaces the scene's suns and leaves its lamps. The key light
/// follows `viewpoint`; with none, as in a map, it stays where it is.
pub(super) fn choose(
    own: &[PlacedLight],
    shot: &Shot,
    viewpoint: Option<&Viewpoint>,
) -> (Option<PlacedLight>, Vec<PlacedLight>) {
    let mut lights: Vec<_> = own.iter().filter(|light| shot.sun.is_none() || !light.is_sun()).copied().collect();
    match shot.sun {
        Some(Sun::Toward(direction)) => lights.push(PlacedLight::sun(direction, 1.0)),
        None if own.is_empty() => lights.push(PlacedLight::sun(key_light(viewpoint), KEY_BRIGHTNESS)),
        _ => {}
    }
    lights.iter_mut().filter(|light| light.is_sun()).for_each(|sun| sun.light.intensity *= shot.sun_intensity);
    lights.iter_mut().for_each(|own| own.light.casts_shadow &= shot.shadows == Switch::On);
    let strength = |placed: &PlacedLight| placed.light.intensity * placed.light.color.max_element();
    lights.retain(|light| strength(light) > 0.0 && light.light.range_m != Some(0.0) && light.position.is_finite());
    let suns = lights.iter().enumerate().filter(|(_, light)| light.is_sun());
    let rank = |sun: &PlacedLight| (sun.light.casts_shadow, strength(sun).to_bits());
    let brightest = suns.max_by_key(|(_, sun)| rank(sun)).map(|(index, _)| index);
    (brightest.map(|index| lights.remove(index)), lights)
}

/// Drops the lamps that light nothing in view, in a reflection or through water.
pub(super) fn keep_in_reach(lights: &mut Vec<PlacedLight>, viewpoint: &Viewpoint, pools: &[SeenPool<'_>]) {
    let mirrors = pools.iter().take(SeenPool::MOST).map(|seen| viewpoint.mirrored(seen.pool.bounds.max.y).frustum());
    let views: Vec<_> = [viewpoint.frustum()].into_iter().chain(mirrors).collect();
    lights.retain(|lamp| {
        let Some(range_m) = lamp.light.range_m.filter(|_| !lamp.is_sun()) else { return true };
        // Refraction brings in what lies up to about 15° outside the view.
        let margin_m = if pools.is_empty() { 0.0 } else { 0.25 * lamp.position.distance(viewpoint.eye) };
        views[0].touches_ball(lamp.position, range_m + margin_m)
            || views[1..].iter().any(|view| view.touches_ball(lamp.position, range_m))
    });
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
        shaded.color.max_element() * falloff / profile.white()
    };
    let stops = posed.lights.iter().map(shown).sum::<f32>().log2();
    (stops + shot.exposure > 3.0).then(|| {
        let message =
            format!("in {} the scene's own lights are about {stops:.0} stops brighter than white", profile.title());
        Diagnostic::warning(Code::Overexposed, message, format!("give --exposure -{stops:.0}, or dim the lights"))
    })
}

/// A warning if several suns ask for shadows, since only one gets them.
pub(super) fn unshadowed_suns(posed: &Posed, shot: &Shot) -> Option<Diagnostic> {
    let (_, others) = choose(&posed.lights, shot, None);
    others.iter().any(|own| own.is_sun() && own.light.casts_shadow).then(|| {
        let message =
            "several suns ask for shadows and only the brightest gets them, so the others shine through walls";
        Diagnostic::warning(Code::Unsupported, message, "keep one sun, or give the others \"shadows\": false")
    })
}

/// High over the camera's left shoulder, so that every view is lit and has form.
fn key_light(viewpoint: Option<&Viewpoint>) -> Vec3 {
    let right = viewpoint.map_or(Vec3::X, |own| own.world_from_view.x_axis.with_y(0.0).normalize_or(Vec3::X));
    -0.55 * right + 0.78 * Vec3::Y + 0.42 * right.cross(Vec3::Y)
}
