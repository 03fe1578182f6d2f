//! Where the buildings stand, and the props, foxes, lights and cameras that are placed one by one.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use serde_json::{Value, json};

use super::export::{number, object_path, triple};
use super::island::Site;
use super::jetty::{self, DECK_M};
use super::terrain::Footprint;
use super::{hut, sky};

/// A position, and a heading in degrees about Y.
#[derive(Clone, Copy)]
pub struct Spot(pub Vec3, pub f32);

pub const JETTY: Spot = Spot(vec3(-7.6, 0.0, -6.4), 54.0);
pub const HUT: Spot = Spot(vec3(-11.2, 1.3, -11.6), 58.0);
pub const LIGHTHOUSE: Spot = Spot(vec3(0.6, 4.3, -45.0), 0.0);
pub const SAILBOAT: Spot = Spot(vec3(9.4, 0.0, -34.0), -58.0);

impl Spot {
    pub fn frame(self) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_rotation_y(self.1.to_radians()), self.0)
    }

    pub fn point(self, local: Vec3) -> Vec3 {
        self.frame().transform_point3(local)
    }

    fn spot(self, local: Vec3, heading: f32) -> Self {
        Self(self.point(local), self.1 + heading)
    }
}

#[derive(Default)]
pub struct Layout {
    pub entities: Vec<Value>,
    pub footprints: Vec<Footprint>,
}

impl Layout {
    pub fn new() -> Self {
        let mut layout = Self::default();
        layout.cameras();
        layout.lights();
        layout.foxes();
        layout.harbour();
        layout.landmarks();
        layout
    }

    pub fn put(&mut self, stem: &str, position: Vec3, rotation: Vec3, scale: Vec3) {
        let mut entity = json!({
            "$type": "dh.instance", "object": object_path(stem), "position": triple(position),
            "rotation": triple(rotation.round()),
        });
        if scale != Vec3::ONE {
            entity["scale"] = if scale == Vec3::splat(scale.x) { number(scale.x) } else { triple(scale) };
        }
        self.entities.push(entity);
    }

    pub fn stand(&mut self, stem: &str, Spot(position, heading): Spot, scale: f32) {
        self.put(stem, position, Vec3::Y * heading, Vec3::splat(scale));
    }

    /// Stands it on the ground, and shades the ground around it.
    fn plant(&mut self, stem: &str, at: Vec2, heading: f32, scale: f32) {
        self.stand(stem, Spot(Site::new(at).ground() - Vec3::Y * 0.02, heading), scale);
        self.footprints.push((at, 0.3 * scale));
    }

    fn cameras(&mut self) {
        let cameras = [
            ("Cove", vec3(4.65, 2.3, 6.4), vec3(0.0, 1.15, -5.0), 40),
            ("Beach", vec3(-4.6, 1.6, 8.0), vec3(-1.2, 0.8, -8.0), 48),
            ("Jetty", JETTY.point(vec3(-2.9, 1.7, 14.3)), JETTY.point(vec3(0.0, 1.55, 11.6)), 42),
            ("Hut", HUT.point(vec3(-1.15, 1.3, 1.5)), HUT.point(vec3(0.5, 0.95, -0.8)), 62),
            ("Underwater", vec3(4.9, -0.7, 2.5), vec3(1.5, -0.85, 0.3), 60),
            ("Above", vec3(11.0, 11.5, 13.0), vec3(-2.5, 0.0, -9.0), 48),
        ];
        self.entities.extend(cameras.map(|(name, eye, target, fov)| {
            json!({ "$type": "dh.camera", "name": name, "position": triple(eye), "target": triple(target), "fov": fov })
        }));
    }

    fn lights(&mut self) {
        let rotation = triple(vec3(-sky::SUN_DEGREES.y, 90.0 - sky::SUN_DEGREES.x, 0.0));
        self.entities.push(json!({
            "$type": "dh.light", "name": "Sun", "kind": "sun", "rotation": rotation,
            "color": "#ffd096", "intensity": 1.65,
        }));
        let lamps = [
            ("Hut lamp", HUT.point(hut::LAMP), 1.8, 7.0, true),
            ("Jetty lamp", JETTY.point(jetty::LANTERN), 0.25, 2.5, false),
        ];
        for (name, position, intensity, range, shadows) in lamps {
            self.entities.push(json!({
                "$type": "dh.light", "name": name, "kind": "point", "position": triple(position), "color": "#ffbc70",
                "intensity": intensity, "range": range, "shadows": shadows,
            }));
            self.stand("lantern", Spot(position, 0.0), 1.0);
        }
    }

    fn foxes(&mut self) {
        let foxes = [
            ("Traveller", JETTY.spot(vec3(-0.2, DECK_M, 12.45), -54.0), "wave"),
            ("Friend", JETTY.spot(vec3(-0.15, DECK_M, 10.3), -12.0), "idle"),
        ];
        self.entities.extend(foxes.map(|(name, Spot(position, heading), animation)| {
            json!({
                "$type": "dh.instance", "name": name, "object": "avatar.dh-avatar", "position": triple(position),
                "rotation": triple(Vec3::Y * heading), "animation": animation,
            })
        }));
    }

    fn harbour(&mut self) {
        for (stem, x, y, z, heading) in [
            ("barrel", -0.45, 0.0, 7.4, 0.0),
            ("crate", 0.48, 0.0, 5.7, 8.0),
            ("crate", 0.45, 0.0, 5.1, -6.0),
            ("crate", 0.47, 0.5, 5.4, 24.0),
            ("barrel", 0.5, 0.0, 4.3, 40.0),
        ] {
            self.stand(stem, JETTY.spot(vec3(x, DECK_M + y, z), heading), 1.0);
        }
        for (stem, x, y, z, heading) in
            [("barrel", 1.35, 0.0, -1.35, 0.0), ("crate", 0.0, 0.0, -1.45, 5.0), ("barrel", 1.3, 0.0, 2.25, 0.0)]
        {
            self.stand(stem, HUT.spot(vec3(x, y, z), heading), 1.0);
        }
        for (stem, x, z, heading) in [
            ("crate", 2.6, 2.2, 10.0),
            ("crate", 2.7, 1.5, 40.0),
            ("barrel", 2.4, 3.0, 0.0),
            ("barrel", -2.4, 2.6, 0.0),
        ] {
            self.plant(stem, HUT.point(vec3(x, 0.0, z)).xz(), heading, 1.0);
        }
        self.footprints.push((HUT.point(Vec3::Z * 0.5).xz(), 2.2));
        self.stand("lantern", HUT.spot(hut::PORCH_LAMP, 0.0), 1.0);
        self.stand("boat", JETTY.spot(jetty::BOW.with_y(0.0) + vec3(-0.34, 0.0, -1.26), 15.0), 1.0);
        self.stand("boat", SAILBOAT, 1.0);
        for (x, z, heading) in [(4.6, -4.5, 20.0), (3.2, -14.0, 0.0), (5.5, -25.0, -20.0), (10.0, 4.0, 10.0)] {
            self.put("buoy", vec3(x, 0.0, z), vec3(6.0, heading, 5.0), Vec3::ONE);
        }
    }

    /// The palms and the crags that the pictures are composed around.
    fn landmarks(&mut self) {
        for (x, z, heading, scale) in [
            (-8.6, -15.2, 100.0, 1.05),
            (-9.6, -16.6, 170.0, 0.8),
            (-13.6, -8.2, 20.0, 1.15),
            (-9.4, -3.4, 80.0, 1.0),
            (-10.4, -2.2, -10.0, 0.75),
            (-14.5, -14.5, 120.0, 1.25),
            (-10.0, -23.5, 90.0, 1.0),
            (-9.0, 6.5, 70.0, 1.1),
        ] {
            self.plant("palm", vec2(x, z), heading, scale);
            self.plant("fern", vec2(x + 0.35, z + 0.35), 3.0 * heading, 0.9);
        }
        for (x, z, heading, width, height) in [
            (6.8, -50.0, 20.0, 2.8, 3.6),
            (8.6, -50.0, 140.0, 1.8, 1.5),
            (19.5, 16.5, 0.0, 3.0, 3.6),
            (0.6, -45.0, 0.0, 4.5, 4.9),
        ] {
            self.put("crag", vec3(x, -0.6, z), Vec3::Y * heading, vec3(width, height, width));
        }
    }
}
