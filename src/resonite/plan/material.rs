//! A semantic material as one of Resonite's.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use serde_json::Value;

use super::texture::Role;
use super::{Component, Overridden, Planner};
use crate::profile::{packed_metal, scale_offset_from, water_as_lit};
use crate::resonite::LitMaterial;
use crate::resonite::member::{choice, color, float, float2, short_type, switch};
use crate::scene::{AlphaMode, Channel, Lane, Material, Part, Sampling, Shading, Texture, UvTransform};
use crate::source::File;

const UNLIT: &str = "UnlitMaterial";
const TOON: &str = "XiexeToonMaterial";
const PBS: &str = "PBS_Metallic";
const DUAL_SIDED: &str = "PBS_DualSidedMetallic";

type Members = Vec<(String, Value)>;

fn named<const N: usize>(members: [(&str, Value); N]) -> Members {
    members.map(|(name, own)| (name.to_owned(), own)).into()
}

impl Planner<'_> {
    /// Its handle.
    pub(super) fn material(&mut self, Part { material, geometry }: &Part, files: &[File]) -> String {
        let subject = format!("material `{}`", material.name);
        self.note(
            geometry.colors.iter().any(|own| *own != Vec4::ONE),
            format!("{subject}: vertex colours do not tint it"),
            "bake them into the base map",
        );
        if let Some(known) = self.materials.get(material) {
            return known.clone();
        }
        let file = files.iter().find(|own| own.has_extension("dh-mat") && Some(own.to_string()) == material.file);
        // One that cannot be read is named by its path.
        let path = file.map_or(material.name.as_str(), File::path);
        let name = path.rsplit(['/', ':']).next().filter(|own| own.ends_with(".dh-mat")).unwrap_or(path);
        let names = [path, name, name.trim_end_matches(".dh-mat")];
        let chosen = self.override_of(Overridden::Material, &names);
        let is_clear = matches!(material.shading, Shading::Water | Shading::Glass);
        let own = match material.shading {
            Shading::Water => &water_as_lit(material),
            Shading::Glass => &Material { alpha_mode: AlphaMode::Blend, ..Material::clone(material) },
            _ => &**material,
        };
        let usual = match material.shading {
            Shading::Unlit => UNLIT,
            _ if is_clear => PBS,
            Shading::Toon => TOON,
            _ if own.matcap.is_some() || self.settings.lit_material == LitMaterial::Toon => TOON,
            _ if own.double_sided => DUAL_SIDED,
            _ => PBS,
        };
        let kind = chosen.component.as_deref().unwrap_or(usual);
        let short = short_type(kind);
        let members = match short {
            UNLIT => self.unlit(own),
            TOON => self.toon(own),
            _ => self.physical(own, short == DUAL_SIDED),
        };
        let mut component = Component::new(kind, []);
        // A type that is not known here gets those of PBS's members that it turns out to have.
        if [UNLIT, TOON, PBS, DUAL_SIDED].contains(&short) { &mut component.members } else { &mut component.overrides }
            .extend(members);
        component.overrides.extend(chosen.fields);

        let is_placed_apart = |map: &Texture| {
            map.sampling.uv_set != 0
                || map.sampling.transform.rotation_rad != 0.0
                || short != TOON && map.sampling.transform != own.base_uv_transform
        };
        let losses = [
            (
                is_clear,
                format!(
                    "{} is pushed as a blended surface, which neither refracts nor has depth",
                    format!("{:?}", material.shading).to_lowercase()
                ),
            ),
            (
                own.shading == Shading::Toon,
                "MToon's shade colour, rim, outline and moving UVs are not pushed".to_owned(),
            ),
            (
                own.detail_color_map.is_some() || own.detail_normal_map.is_some(),
                "its detail maps are not pushed".to_owned(),
            ),
            (own.height_map.is_some(), "its parallax is not pushed".to_owned()),
            (own.matcap.is_some() && short != TOON, format!("{short} has no matcap")),
            (own.matcap_mask_map.is_some(), "its matcap mask has no Xiexe slot".to_owned()),
            (
                own.matcap.is_some() && own.matcap_multiplies,
                "its matcap is added, since Xiexe cannot multiply one".to_owned(),
            ),
            (own.double_sided && short == PBS, format!("{PBS} draws no back faces")),
            (
                own.maps().any(|(key, map)| key != "matcap" && is_placed_apart(map)),
                "a map's own UV set, rotation or placing is not pushed".to_owned(),
            ),
        ];
        losses.into_iter().for_each(|(applies, loss)| {
            self.note(applies, format!("{subject}: {loss}"), "check it in Resonite, and tune it under `materials`")
        });
        // It keeps its slot through edits. One that loses an override is made anew, since only that resets a field.
        let identity =
            serde_json::json!([names[0], component.component_type, Vec::from_iter(component.overrides.keys())]);
        let slot = self.add_slot(&super::asset_key(&identity), &material.name, Some(self.assets));
        let handle = self.add_component(slot, component);
        self.materials.insert(material.clone(), handle.clone());
        handle
    }

    fn unlit(&mut self, material: &Material) -> Members {
        let members = named([
            ("TintColor", color(material.base_color)),
            ("BlendMode", blend_mode(material)),
            ("AlphaCutoff", cutoff(material)),
            ("Sidedness", choice(if material.double_sided { "Double" } else { "Front" })),
            ("UseVertexColors", switch(false)),
        ]);
        let map = ("Texture".to_owned(), self.texture_or_none(material.base_color_map.as_ref(), Role::Color));
        members.into_iter().chain(placing("Texture", material.base_uv_transform)).chain([map]).collect()
    }

    fn physical(&mut self, material: &Material, is_dual_sided: bool) -> Members {
        let (metal, [metallic, smoothness]) = metal(material);
        let mut members = named([
            ("AlbedoColor", color(material.base_color)),
            ("EmissiveColor", color(material.emission.extend(1.0))),
            ("NormalScale", float(material.normal_scale)),
            ("Metallic", metallic),
            ("Smoothness", smoothness),
        ]);
        members.extend(placing("Texture", material.base_uv_transform));
        members.extend(if is_dual_sided {
            let handling = match material.alpha_mode {
                AlphaMode::Opaque => "Opaque",
                AlphaMode::Mask { .. } => "AlphaClip",
                AlphaMode::Blend => "AlphaBlend",
            };
            named([
                ("Culling", culling(material)),
                ("AlphaHandling", choice(handling)),
                ("AlphaClip", cutoff(material)),
            ])
        } else {
            named([("BlendMode", blend_mode(material)), ("AlphaCutoff", cutoff(material))])
        });
        let names = ["AlbedoTexture", "NormalMap", "MetallicMap", "EmissiveMap", "OcclusionMap"];
        for (name, (map, role)) in names.into_iter().zip(maps(material, metal, material.emission_map.clone())) {
            members.push((name.to_owned(), self.texture_or_none(map.as_ref(), role)));
        }
        members
    }

    fn toon(&mut self, material: &Material) -> Members {
        let (metal, [metallic, smoothness]) = metal(material);
        let mut members = named([
            ("Color", color(material.base_color)),
            ("EmissionColor", color(material.emission.extend(1.0))),
            ("NormalScale", float(material.normal_scale)),
            ("Metallic", metallic),
            ("Glossiness", smoothness),
            ("BlendMode", blend_mode(material)),
            ("AlphaClip", cutoff(material)),
            ("Culling", culling(material)),
            ("UseVertexColors", switch(false)),
        ]);
        // Xiexe emits nothing without a map.
        let white = (material.emission != Vec3::ZERO)
            .then(|| Texture { lanes: [1.0; 4].map(Lane::constant), sampling: Sampling::default() });
        let names = ["MainTexture", "NormalMap", "MetallicGlossMap", "EmissionMap", "OcclusionMap"];
        for (name, (map, role)) in names.into_iter().zip(maps(material, metal, material.emission_map.clone().or(white)))
        {
            members.extend(map.iter().flat_map(|own| placing(name, own.sampling.transform)));
            members.push((name.to_owned(), self.texture_or_none(map.as_ref(), role)));
        }
        let matcap = self.texture_or_none(material.matcap.as_ref(), Role::Color);
        members.extend(named([("Matcap", matcap), ("MatcapTint", color(material.toon.matcap_color.extend(1.0)))]));
        members
    }
}

/// The packed map, and the metallic and smoothness that go with it.
fn metal(material: &Material) -> (Option<Texture>, [Value; 2]) {
    let map = packed_metal(material, &None);
    let scalars = if map.is_some() { [1.0; 2] } else { [material.metallic, 1.0 - material.roughness] };
    (map, scalars.map(float))
}

/// Base colour, normal, metal, emission and occlusion.
fn maps(material: &Material, metal: Option<Texture>, emission: Option<Texture>) -> [(Option<Texture>, Role); 5] {
    // Resonite has no strength for it.
    let occlusion = material.occlusion_map.as_ref().map(|map| {
        let grey = map.lane(Channel::Red).inverted().times(material.occlusion_strength).inverted();
        Texture { lanes: [grey.clone(), grey.clone(), grey, Lane::constant(1.0)], sampling: map.sampling }
    });
    [
        (material.base_color_map.clone(), Role::Color),
        (material.normal_map.clone(), Role::Normal),
        (metal, Role::Mask),
        (emission, Role::Color),
        (occlusion, Role::Mask),
    ]
}

fn placing(map: &str, transform: UvTransform) -> [(String, Value); 2] {
    let both = scale_offset_from(transform);
    [("Scale", both.xy()), ("Offset", both.zw())].map(|(part, own): (_, Vec2)| (format!("{map}{part}"), float2(own)))
}

fn blend_mode(material: &Material) -> Value {
    choice(match material.alpha_mode {
        AlphaMode::Opaque => "Opaque",
        AlphaMode::Mask { .. } => "Cutout",
        AlphaMode::Blend => "Alpha",
    })
}

fn cutoff(material: &Material) -> Value {
    float(material.alpha_mode.cutoff().unwrap_or(0.5))
}

fn culling(material: &Material) -> Value {
    choice(if material.double_sided { "Off" } else { "Back" })
}
