//! Links the files of `shaders/` into the WGSL of one variant.

use std::borrow::Cow;

use include_dir::{Dir, include_dir};
use wesl::syntax::PathOrigin;
use wesl::{CompileOptions, Feature, ModulePath, NoMangler, ResolveError, Resolver};

use crate::profile::{Pipeline, Profile};

static SHADERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

bitflags::bitflags! {
    /// The `@if` conditions that change a shader's inputs or outputs. Each combination is a module of its own.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Interface: u16 {
        const NORMALS = 1;
        const TANGENTS = 1 << 1;
        const COLORS = 1 << 2;
        const UVS = 1 << 3;
        const SEPARATE_UVS = 1 << 4;
        const CUTOUT = 1 << 5;
        const SOFT_CUTOUT = 1 << 6;
        const DEPTH_ONLY = 1 << 7;
        const MULTISAMPLED = 1 << 8;
        const GLASS = 1 << 9;
        const OUTLINE = 1 << 10;
        const PEELED = 1 << 11;
        const SKINNED = 1 << 12;
    }

    /// The `override` switches. Pipelines that differ only in these are made from one linked module.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Switches: u64 {
        const HAS_BASE_MAP = 1;
        const HAS_MASK_MAP = 1 << 1;
        const HAS_OCCLUSION_MAP = 1 << 2;
        const HAS_EMISSION_MAP = 1 << 3;
        const MASK_HOLDS_OCCLUSION = 1 << 4;
        const FADES = 1 << 5;
        const KEEPS_REFLECTIONS = 1 << 6;
        const UNLIT = 1 << 7;
        const HAS_PANORAMA = 1 << 8;
        const HAS_SUN = 1 << 9;
        const HAS_SHADOW = 1 << 10;
        const HAS_LIGHTS = 1 << 11;
        const DEBUG = 1 << 12;
        const DEBUG_IS_DATA = 1 << 13;
        const NEUTRAL = 1 << 14;
        const ACES = 1 << 15;
        const PBR_NEUTRAL = 1 << 16;
        const ACES_HILL = 1 << 17;
        const RAW = 1 << 18;
        const HAS_NORMAL_MAP = 1 << 19;
        const HAS_HEIGHT_MAP = 1 << 20;
        const HAS_DETAIL_COLOR = 1 << 21;
        const HAS_DETAIL_NORMAL = 1 << 22;
        const HAS_DETAIL_MASK = 1 << 23;
        const HAS_MATCAP = 1 << 24;
        const HAS_MATCAP_MASK = 1 << 25;
        const HAS_OUTLINE_WIDTH_MAP = 1 << 26;
        const HAS_SHADE_MAP = 1 << 27;
        const HAS_RIM_MAP = 1 << 28;
        const HAS_UV_ANIMATION_MASK = 1 << 29;
        const HAS_SHADING_SHIFT_MAP = 1 << 30;
        const SHADE_IS_BASE = 1 << 31;
        const MOVES_UVS = 1 << 32;
        const FLAT_AMBIENT = 1 << 33;
        const SEALED = 1 << 34;
        const HAS_LAMP_SHADOWS = 1 << 35;
        const HAS_FOG = 1 << 36;
        const HAS_WATER = 1 << 37;
        const TEMPLATE = 1 << 38;
        const HAS_DISPERSION = 1 << 39;
        const HAS_FILM = 1 << 40;
        const HAS_FOAM = 1 << 41;
        const ONLY_SIDES = 1 << 42;
        const HAS_SPECULAR = 1 << 43;
        const HAS_SPECULAR_MAP = 1 << 44;
        const HAS_TRANSMISSION = 1 << 45;
        const HAS_TRANSMISSION_MAP = 1 << 46;
        const IS_FROSTED = 1 << 47;
        const HAS_COAT = 1 << 48;
        const HAS_COAT_MAP = 1 << 49;
        const HAS_COAT_NORMAL_MAP = 1 << 50;
        const HAS_SHEEN = 1 << 51;
        const HAS_SHEEN_MAP = 1 << 52;
        const TESTS_DEPTH_LATE = 1 << 53;
        const GREY_PANORAMA = 1 << 54;
        const MORPHS = 1 << 55;
    }
}

/// A file of `shaders/pass/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    Shadow,
    Forward,
    Toon,
    Water,
    Restore,
    Halve,
    Sky,
    Ground,
    Peel,
    Resolve,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub program: Program,
    pub profile: Profile,
    pub interface: Interface,
}

impl Variant {
    pub fn wgsl(self) -> String {
        let path = format!("pass/{:?}.wesl", self.program).to_lowercase();
        let source = SHADERS.get_file(path).and_then(|file| file.contents_utf8()).expect("every program has a file");
        link(source, self.profile, self.interface).expect("a test links every variant")
    }
}

/// Links `source` against the shipped shaders, with `package::profile` standing for the file of `profile`.
pub fn link_shader(source: &str, profile: Profile) -> Result<String, String> {
    link(source, profile, Interface::empty())
}

fn link(source: &str, profile: Profile, interface: Interface) -> Result<String, String> {
    // naga validates the result, so the linker need not.
    let mut options = CompileOptions { validate: false, ..CompileOptions::default() };
    let of_profile = [
        ("GAMMA", profile.is_gamma()),
        ("UNITY", profile.pipeline().is_some()),
        ("FGD", matches!(profile, Profile::Gltf | Profile::Hdrp)),
    ];
    let flags = Interface::all().iter_names().map(|(name, flag)| (name, interface.contains(flag))).chain(of_profile);
    options.features.flags = flags.map(|(name, is_on)| (name.to_owned(), is_on.into())).collect();
    options.features.default = Feature::Error;
    let root = ModulePath::new(PathOrigin::Absolute, vec!["main".to_owned()]);
    let linked = wesl::compile(&root, &Files { main: source, profile }, &NoMangler, &options);
    linked.map(|linked| linked.to_string()).map_err(|error| error.to_string())
}

struct Files<'a> {
    main: &'a str,
    profile: Profile,
}

impl Resolver for Files<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let name = match (path.components.join("/"), self.profile.pipeline()) {
            (name, _) if name == "main" => return Ok(self.main.into()),
            (name, _) if name != "profile" => name,
            (_, Some(Pipeline::Builtin)) => "profile/builtin".to_owned(),
            _ => format!("profile/{}", self.profile),
        };
        let source = SHADERS.get_file(format!("{name}.wesl")).and_then(|file| file.contents_utf8());
        source.map(Cow::from).ok_or_else(|| ResolveError::ModuleNotFound(path.clone(), "not in shaders/".to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::render::specialize::{Template, validate};

    /// Every interface that `program` can be asked for.
    fn interfaces(program: Program) -> Vec<Interface> {
        let of_resolve = Interface::MULTISAMPLED | Interface::PEELED;
        let attributes = Interface::NORMALS | Interface::TANGENTS | Interface::COLORS | Interface::SEPARATE_UVS;
        let (fixed, free) = match program {
            Program::Forward => (Interface::empty(), !(Interface::DEPTH_ONLY | of_resolve | Interface::OUTLINE)),
            Program::Toon => {
                (Interface::empty(), !(Interface::DEPTH_ONLY | of_resolve | Interface::GLASS | Interface::COLORS))
            }
            Program::Shadow => (
                Interface::DEPTH_ONLY,
                Interface::COLORS | Interface::UVS | Interface::SEPARATE_UVS | Interface::SKINNED,
            ),
            Program::Water => (Interface::empty(), Interface::NORMALS),
            Program::Sky | Program::Ground | Program::Restore | Program::Halve | Program::Peel => {
                (Interface::empty(), Interface::empty())
            }
            Program::Resolve => (Interface::empty(), of_resolve),
        };
        let needs = |interface: &Interface, flag, needed| !interface.contains(flag) || interface.contains(needed);
        let subsets = (0..=free.bits()).filter_map(Interface::from_bits).filter(|subset| free.contains(*subset));
        subsets
            .filter(|subset| needs(subset, Interface::SEPARATE_UVS, Interface::UVS))
            .filter(|subset| needs(subset, Interface::SOFT_CUTOUT, Interface::CUTOUT))
            .filter(|subset| !subset.contains(Interface::GLASS | Interface::SOFT_CUTOUT))
            .filter(|subset| needs(subset, Interface::OUTLINE, Interface::NORMALS))
            .filter(|subset| needs(subset, Interface::PEELED, Interface::MULTISAMPLED))
            // A skin changes nothing past the vertex's matrix, so it is tried with the most attributes and the fewest.
            .filter(|subset| {
                let rest = *subset - Interface::SKINNED;
                !subset.contains(Interface::SKINNED) || rest.is_empty() || rest.contains(attributes & free)
            })
            .map(|subset| subset | fixed)
            .collect()
    }

    #[test]
    fn naga_accepts_every_variant_and_every_switch_is_read() {
        let programs = [
            Program::Shadow,
            Program::Forward,
            Program::Toon,
            Program::Water,
            Program::Restore,
            Program::Halve,
            Program::Sky,
            Program::Ground,
            Program::Peel,
            Program::Resolve,
        ];
        let variants: Vec<_> = (programs.into_iter())
            .flat_map(|program| interfaces(program).into_iter().map(move |interface| (program, interface)))
            .flat_map(|(program, interface)| Profile::ALL.map(|profile| Variant { program, profile, interface }))
            .filter(|variant| variant.program != Program::Toon || variant.profile == Profile::Gltf)
            .collect();
        assert_eq!(variants.len(), 5 * (8 + 126 + 2 + 1 + 1 + 1 + 1 + 1 + 3) + 61);

        let validate = |&variant: &Variant| {
            let template = Template::new(variant);
            for switches in [Switches::all(), Switches::empty()] {
                validate(&template.specialized(switches)).unwrap_or_else(|error| panic!("{variant:?}: {error}"));
            }
            template.switches()
        };
        assert_eq!(variants.par_iter().map(validate).reduce(Switches::empty, Switches::union), Switches::all());
    }
}
