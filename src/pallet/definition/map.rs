use schemars::JsonSchema;
use serde::Deserialize;

use super::{Color, Component, Patch, Reference, Rotation, Unread};
use crate::source::Located;

pub const SKY: &str = "sky";
pub const ENTITIES: &str = "entities";

/// A map (`.dh-map`). The kind of file and every name in it are palletview's own.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MapDefinition {
    pub name: Option<String>,
    pub description: Option<String>,
    /// A map or an object, whose patches, components and entities come first.
    pub inherits: Option<Reference>,
    /// Build the map's geometry, as they do an object's.
    pub patches: Vec<Located<Patch>>,
    /// ◆ Applied after every patch.
    pub components: Vec<Located<Component>>,
    /// ◆ Light from all around. With a sky too, it takes over the sky's diffuse light.
    pub ambient: Option<Ambient>,
    /// ◆ An equirectangular `.hdr` or `.exr`, or three colours.
    #[schemars(with = "Option<SkyDefinition>")]
    pub sky: Option<Unread>,
    /// ◆ Thickens with distance.
    pub fog: Option<FogDefinition>,
    /// ◆ Reported, and not applied.
    pub lightmaps: Option<Located<serde_json::Value>>,
    /// ◆ Instances, lights and cameras.
    #[schemars(with = "Vec<EntityDefinition>")]
    pub entities: Vec<Unread>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Ambient {
    /// Default: white.
    pub color: Option<Color>,
    /// At 1 a white matte surface shows the colour. Default: 1.
    pub intensity: Option<Located<f32>>,
}

#[derive(JsonSchema)]
#[schemars(untagged)]
enum SkyDefinition {
    Panorama(String),
    Gradient(Gradient),
}

#[derive(Deserialize, JsonSchema)]
pub struct Gradient {
    /// Default: a clear blue.
    pub zenith: Option<Color>,
    /// Default: a pale blue.
    pub horizon: Option<Color>,
    /// Default: a grey.
    pub ground: Option<Color>,
}

#[derive(Deserialize, JsonSchema)]
pub struct FogDefinition {
    /// Default: a mid grey.
    pub color: Option<Color>,
    /// Per metre. Default: 0.01.
    pub density: Option<Located<f32>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected one number, or a list of three")]
pub enum Scale {
    Even(f32),
    Each([f32; 3]),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a point [x,y,z], or an entity's name")]
pub enum Aim {
    Point([f32; 3]),
    Entity(String),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LampKind {
    Sun,
    Point,
    Spot,
}

/// The keys that every entity has.
pub struct Placing {
    pub name: Option<String>,
    pub position: Option<[f32; 3]>,
    pub rotation: Option<Rotation>,
    pub scale: Option<Scale>,
    pub enabled: Option<bool>,
    pub parent: Option<Located<String>>,
}

/// Serde's `flatten` would hide unknown keys and their places.
macro_rules! entities {
    ($($tag:literal $kind:ident { $($own:tt)* })*) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(rename_all_fields = "camelCase")]
        #[schemars(tag = "$type")]
        pub enum EntityDefinition {
            $(#[serde(rename = $tag)]
            $kind {
                name: Option<String>,
                /// In its parent's space.
                position: Option<[f32; 3]>,
                rotation: Option<Rotation>,
                scale: Option<Scale>,
                /// One that is not is left out, with all that is parented to it. Default: true.
                enabled: Option<bool>,
                /// Another entity's name. Unity hosts skip an instance that has one.
                parent: Option<Located<String>>,
                $($own)*
            },)*
        }

        impl EntityDefinition {
            pub fn take_placing(&mut self) -> Placing {
                match self {
                    $(Self::$kind { name, position, rotation, scale, enabled, parent, .. })|* => Placing {
                        name: name.take(),
                        position: *position,
                        rotation: *rotation,
                        scale: *scale,
                        enabled: *enabled,
                        parent: parent.take(),
                    },
                }
            }
        }
    };
}

entities! {
    "dh.instance" Instance {
        /// A `.dh-obj` or a `.dh-avatar`, which is loaded once for all its instances.
        object: Reference,
        /// One of its clips; or for a humanoid `idle`, `walk`, `turn`, `jump`, `wave`, or `FILE[#CLIP]` to retarget.
        animation: Option<Located<String>>,
    }
    "dh.light" Light {
        /// It shines along its −Z. Default: `point`.
        kind: Option<LampKind>,
        /// Default: white.
        color: Option<Color>,
        /// At 1 a white matte surface shows about 1, under a sun or a metre from a lamp. Default: 1.
        intensity: Option<Located<f32>>,
        /// In metres. Default: where it has fallen to 1%.
        range: Option<Located<f32>>,
        /// The whole cone, in degrees. Default: 30.
        spot_angle: Option<Located<f32>>,
        /// Default: true for a sun, and false for a lamp.
        shadows: Option<bool>,
    }
    "dh.camera" Camera {
        /// A point of the world or an entity to look at. Default: along its −Z.
        target: Option<Located<Aim>>,
        /// Vertical, in degrees. Default: 60.
        fov: Option<Located<f32>>,
    }
}
