//! Materials, textures and images.

use std::collections::HashSet;

use glam::{Vec2, Vec3, Vec4};
use gltf::json;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::container::{Resource, resolve_uri};
use super::document::{describe, extension, lookup, malformed, valid};
use super::{Gltf, extensions, finish, vrm};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::scene::{
    AlphaMode, Channel, Filter, Image, ImageData, Material, Sampler, Sampling, Shading, Shared, Texture, UvTransform,
    Wrap,
};

/// Of images, which may all name one view.
const MOST_COPIED_BYTES: u64 = 64 << 20;

/// The material that glTF gives a primitive with none.
pub fn unbound() -> Material {
    Material { metallic: 1.0, ..Material::default() }
}

pub fn read_materials(gltf: &Gltf<'_>, diagnostics: &mut Diagnostics) -> Vec<Shared<Material>> {
    let (images, buffers, buffer_views) = (&gltf.document.images, &gltf.document.buffers, &gltf.document.buffer_views);
    let views = images.iter().filter_map(|image| buffer_views.get(image.buffer_view?.value()));
    let image_bytes = views.map(|view| view.byte_length.0).fold(0, u64::saturating_add);
    // A view keeps its whole buffer alive, long after the vertices have been read out of it.
    let all_bytes = buffers.iter().map(|buffer| buffer.byte_length.0).fold(0, u64::saturating_add);
    let copies = image_bytes < (all_bytes / 2).min(MOST_COPIED_BYTES);
    let images = images.iter().enumerate().map(|(index, image)| read_image(gltf, index, image, copies)).collect();
    let reader = Reader { gltf, images };
    let read = |(index, (json, name)): (usize, (&json::Material, String))| {
        let (others, mut warnings) = (json.extensions.as_ref().map(|all| &all.others), Vec::new());
        let material = reader.material(json, name.clone()).and_then(|plain| vrm::with_toon(&reader, index, plain));
        let material = material.and_then(|plain| finish::with_finish(&reader, others, plain, &mut warnings));
        let place = |fault: Diagnostic| fault.about(describe("material", index, json.name.as_ref()));
        diagnostics.extend(warnings.into_iter().map(place));
        let material = material.map_err(place);
        Shared::new(diagnostics.ok(material).unwrap_or_else(|| Material::unreadable(name)))
    };
    gltf.document.materials.iter().zip(names(gltf)).enumerate().map(read).collect()
}

/// Each material's name. A VRM's expressions find materials by name, so there a repeat gets its number too.
pub fn names(gltf: &Gltf<'_>) -> Vec<String> {
    let (is_vrm, mut taken) = (gltf.document.extensions.contains_key(extensions::VRM_1), HashSet::new());
    let name = |(index, json): (usize, &json::Material)| match json.name.clone().filter(|name| !name.is_empty()) {
        Some(name) if is_vrm && !taken.insert(name.clone()) => format!("{name}_{index}"),
        name => name.unwrap_or_else(|| format!("Material_{index}")),
    };
    gltf.document.materials.iter().enumerate().map(name).collect()
}

fn read_image(gltf: &Gltf<'_>, index: usize, json: &json::Image, copies: bool) -> Shared<Image> {
    let name = describe("image", index, json.name.as_ref());
    let resource = match (json.buffer_view, &json.uri) {
        (Some(view), _) => gltf
            .view(view.value())
            .map(|(bytes, _)| Resource::Embedded(if copies { bytes.to_vec().into() } else { bytes })),
        (None, Some(uri)) => resolve_uri(uri, gltf.file),
        (None, None) => Err(malformed("it has neither a URI nor a buffer view")),
    };
    let data = match resource {
        Ok(Resource::Embedded(bytes)) => ImageData::Embedded { bytes, model: gltf.file.clone() },
        Ok(Resource::File(file)) => return gltf.context.image(file),
        Err(error) => ImageData::Unavailable(error.about(&name).in_file(gltf.file)),
    };
    Shared::new(Image { name, data })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EmissiveStrength {
    #[serde(alias = "emissiveMultiplier")]
    emissive_strength: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TextureTransform {
    offset: [f32; 2],
    rotation: f32,
    scale: Option<[f32; 2]>,
    tex_coord: Option<u32>,
}

#[derive(Deserialize)]
struct Source {
    source: usize,
}

pub struct Reader<'a> {
    pub gltf: &'a Gltf<'a>,
    images: Vec<Shared<Image>>,
}

impl Reader<'_> {
    fn material(&self, json: &json::Material, name: String) -> Result<Material> {
        let (pbr, others) = (&json.pbr_metallic_roughness, json.extensions.as_ref().map(|all| &all.others));
        let plain = |info: &Option<Info>| {
            let read = |i: &Info| self.texture(i.index.value(), i.tex_coord, i.extensions.as_ref().map(|e| &e.others));
            info.as_ref().map(read).transpose()
        };
        let (normal, occlusion) = (json.normal_texture.as_ref(), json.occlusion_texture.as_ref());
        let normal_map =
            normal.map(|i| self.texture(i.index.value(), i.tex_coord, i.extensions.as_ref().map(|e| &e.others)));
        let occlusion_map =
            occlusion.map(|i| self.texture(i.index.value(), i.tex_coord, i.extensions.as_ref().map(|e| &e.others)));
        let only = |channel| move |texture: Texture| texture.only(channel);
        let (base_color_map, metallic_roughness) =
            (plain(&pbr.base_color_texture)?, plain(&pbr.metallic_roughness_texture)?);
        let strength =
            extension(others, extensions::EMISSIVE_STRENGTH)?.or(extension(others, extensions::HDR_EMISSION)?);
        let strength = strength.and_then(|e: EmissiveStrength| e.emissive_strength);
        let is_unlit = others.is_some_and(|others| others.contains_key(extensions::UNLIT));
        Ok(Material {
            name,
            shading: if is_unlit { Shading::Unlit } else { Shading::Lit },
            base_color: Vec4::from(pbr.base_color_factor.0).max(Vec4::ZERO),
            base_uv_transform: base_color_map.as_ref().map_or(UvTransform::IDENTITY, |map| map.sampling.transform),
            base_color_map,
            metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
            metallic_map: metallic_roughness.clone().map(only(Channel::Blue)),
            roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
            roughness_map: metallic_roughness.map(only(Channel::Green)),
            normal_map: normal_map.transpose()?,
            normal_scale: normal.map_or(1.0, |normal| normal.scale),
            occlusion_map: occlusion_map.transpose()?.map(only(Channel::Red)),
            occlusion_strength: occlusion.map_or(1.0, |occlusion| occlusion.strength.0.clamp(0.0, 1.0)),
            emission: (Vec3::from(json.emissive_factor.0) * strength.unwrap_or(1.0)).max(Vec3::ZERO),
            emission_map: plain(&json.emissive_texture)?,
            alpha_mode: match valid(json.alpha_mode, "alphaMode")? {
                json::material::AlphaMode::Opaque => AlphaMode::Opaque,
                json::material::AlphaMode::Mask => AlphaMode::Mask { cutoff: json.alpha_cutoff.unwrap_or_default().0 },
                json::material::AlphaMode::Blend => AlphaMode::Blend,
            },
            double_sided: json.double_sided,
            file: Some(self.gltf.file.to_string()),
            ..Material::default()
        })
    }

    pub fn texture(&self, index: usize, uv_set: u32, others: Option<&Map<String, Value>>) -> Result<Texture> {
        let document = &self.gltf.document;
        let json = lookup(&document.textures, index, "texture")?;
        let sampler = json.sampler.map(|sampler| lookup(&document.samplers, sampler.value(), "sampler")).transpose()?;
        let TextureTransform { offset, rotation, scale, tex_coord } =
            extension(others, extensions::TEXTURE_TRANSFORM)?.unwrap_or_default();
        let sampling = Sampling {
            uv_set: tex_coord.unwrap_or(uv_set) as usize,
            transform: UvTransform {
                scale: scale.map_or(Vec2::ONE, Vec2::from),
                rotation_rad: rotation,
                offset: offset.into(),
            },
            sampler: sampler.map(read_sampler).unwrap_or_default(),
        };
        Ok(Texture::of(&self.image_of(index, json)?, sampling))
    }

    fn image_of(&self, index: usize, texture: &json::Texture) -> Result<Shared<Image>> {
        /// What the `gltf` crate puts in place of an absent `source`.
        const NO_SOURCE: usize = u32::MAX as usize;
        let others = texture.extensions.as_ref().map(|all| &all.others);
        let plain = Some(texture.source.value()).filter(|&source| source != NO_SOURCE);
        let of = |name| extension(others, name).map(|own| own.map(|own: Source| own.source));
        // Basis loses the most, so it is the last choice.
        if let Some(source) = of(extensions::WEBP)?.or(plain).or(of(extensions::BASISU)?) {
            return lookup(&self.images, source, "image").cloned();
        }
        let name = format!("texture {index}");
        let reason = match others.and_then(|others| others.keys().next()) {
            Some(needed) => extensions::unsupported(&name, needed),
            None => malformed(format!("{name} has no image")),
        };
        Ok(Shared::new(Image { name, data: ImageData::Unavailable(reason.in_file(self.gltf.file)) }))
    }
}

fn read_sampler(json: &json::texture::Sampler) -> Sampler {
    use Filter::{Linear, Nearest};
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let (minify, mipmap) = match json.min_filter {
        Some(Checked::Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Checked::Valid(MinFilter::Linear)) => (Linear, None),
        Some(Checked::Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Checked::Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        Some(Checked::Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        _ => (Linear, Some(Linear)),
    };
    let magnify = if json.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) { Nearest } else { Linear };
    // Picking single texels out of a smooth image's mipmaps only makes it shimmer; old exporters ask for it by default.
    let minify = if magnify == Linear && mipmap.is_some() { Linear } else { minify };
    Sampler { wrap: [wrap(json.wrap_s), wrap(json.wrap_t)], magnify, minify, mipmap }
}
