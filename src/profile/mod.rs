//! What each pipeline makes of a semantic material and of a light.
//!
//! In a Unity profile a material first becomes that pipeline's [`PropertyTable`], as DigitalHeaven's loader would fill
//! it in, and the shader's [`Surface`] is then read from the table alone.

mod gltf;
mod light;
mod losses;
mod project;
mod readback;
mod surface;
mod table;
mod unity_finish;
mod unity_loader;
mod unity_modes;
mod unity_names;
mod unity_shader;
mod water;

use std::fmt;

use clap::ValueEnum;

pub use self::light::ShadedLight;
pub use self::losses::{losses, water_loss};
pub use self::readback::Readback;
pub use self::surface::{Blend, Faces, Map, Maps, Remap, Slot, Surface};
pub use self::table::PropertyTable;
pub use self::unity_loader::packed_metal;
pub use self::unity_names::scale_offset_from;
pub use self::water::{Template, WaterLook, as_lit as water_as_lit};
use crate::scene::Material;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
pub enum Profile {
    /// The glTF specification's shading
    Gltf,
    /// Unity's Built-in pipeline in a Linear project
    Builtin,
    /// Unity's Built-in pipeline in a Gamma project
    BuiltinGamma,
    /// Unity's Universal Render Pipeline
    Urp,
    /// Unity's High Definition Render Pipeline
    Hdrp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipeline {
    Builtin,
    Urp,
    Hdrp,
}

impl Profile {
    pub const ALL: [Self; 5] = [Self::Gltf, Self::Builtin, Self::BuiltinGamma, Self::Urp, Self::Hdrp];

    pub fn pipeline(self) -> Option<Pipeline> {
        match self {
            Self::Gltf => None,
            Self::Builtin | Self::BuiltinGamma => Some(Pipeline::Builtin),
            Self::Urp => Some(Pipeline::Urp),
            Self::Hdrp => Some(Pipeline::Hdrp),
        }
    }

    /// Whether lighting and blending run on sRGB-encoded numbers.
    pub fn is_gamma(self) -> bool {
        self == Self::BuiltinGamma
    }

    /// The first profile that works in the same colour space, so that shaders which differ in nothing else are shared.
    pub(crate) fn color_space_only(self) -> Self {
        if self.is_gamma() { self } else { Self::Gltf }
    }

    /// The name that people know the profile by.
    pub fn title(self) -> &'static str {
        match self {
            Self::Gltf => "glTF",
            Self::Builtin => "Built-in",
            Self::BuiltinGamma => "Built-in (Gamma)",
            Self::Urp => "URP",
            Self::Hdrp => "HDRP",
        }
    }

    /// The material's properties in this profile: the Unity shader's, or for `gltf` the specification's.
    pub fn properties(self, material: &Material) -> PropertyTable {
        self.properties_with(material, WaterLook::Auto)
    }

    fn table(self, material: &Material) -> PropertyTable {
        match self.pipeline() {
            Some(pipeline) => match unity_loader::custom_shader(material, pipeline) {
                Some(shader) => unity_loader::build_for_game(material, pipeline, shader),
                None => unity_loader::build(material, pipeline),
            },
            None => gltf::properties(material),
        }
    }

    /// What the shader is fed for this material. For water, that is its `lit` look.
    pub fn surface(self, material: &Material) -> Surface {
        if self.water_look(material, WaterLook::Lit).is_some() {
            return Surface { casts_shadows: false, ..self.surface(&water::as_lit(material)) };
        }
        let surface = match self.pipeline() {
            Some(pipeline) => unity_shader::read(&unity_loader::build(material, pipeline), pipeline, self.is_gamma()),
            None => gltf::surface(material),
        };
        surface.simplified()
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no profile is hidden").get_name())
    }
}
