//! A property table into a shader's inputs, as Unity and each pipeline's shader read it.

use glam::{Vec3, Vec4};

use super::unity_names::{Names, Switched, decode, transform_from};
use super::{Blend, Map, Pipeline, PropertyTable, Remap, Surface, TextureProperty};
use crate::color::map_rgb;
use crate::scene::{Channel, Sampling, UvTransform};
use crate::texels::Encoding;

pub fn read(table: &PropertyTable, pipeline: Pipeline, is_gamma: bool) -> Surface {
    let unlit = table.shader == Names::of(pipeline, true).unlit_shader;
    let names = Names::of(pipeline, unlit);
    let transform = table.vector(&names.scale_offset()).map_or(UvTransform::IDENTITY, transform_from);
    let shader = Shader { table, pipeline, names, transform, is_gamma };

    let encoding = if is_gamma { Encoding::Linear } else { Encoding::Srgb };
    let mask = shader.switched(&names.mask_map);
    let (metallic, smoothness) = shader.metallic_and_smoothness(mask.is_some());
    let (occlusion, occlusion_map) = shader.occlusion(mask);
    let (emission, emission_map) = shader.emission();
    let blend = shader.blend();
    Surface {
        unlit,
        base_color: map_rgb(table.vector(names.base_color).unwrap_or(Vec4::ONE), |x| shader.working(x)),
        base_map: table
            .texture(names.base_map)
            .map(|map| Map::color(map.lanes.clone(), encoding, shader.sampling(map))),
        uses_vertex_colors: false,
        metallic,
        smoothness,
        mask_map: mask.map(|map| shader.channels(map, &[Channel::Red, Channel::Alpha])),
        occlusion,
        occlusion_map: occlusion_map.map(|map| shader.channels(map, &[Channel::Green])),
        normal_scale: shader.number(names.normal_scale, 1.0),
        normal_map: shader.switched(&names.normal_map).map(|map| Map::normal(map.lanes.clone(), shader.sampling(map))),
        emission,
        emission_map: emission_map.map(|map| Map::emission(map.lanes.clone(), encoding, shader.sampling(map))),
        cutoff: shader.has("_ALPHATEST_ON").then(|| shader.number(names.cutoff, 0.5)),
        soft_cutout: pipeline == Pipeline::Urp && shader.number("_AlphaToMask", 0.0) != 0.0,
        blend,
        double_sided: match pipeline {
            Pipeline::Builtin => false,
            Pipeline::Urp => shader.number("_Cull", 2.0) == 0.0,
            Pipeline::Hdrp => shader.number("_CullModeForward", 2.0) == 0.0,
        },
        queue: table.queue,
        casts_shadows: blend == Blend::Opaque || pipeline != Pipeline::Urp,
        receives_shadows: blend == Blend::Opaque || pipeline != Pipeline::Builtin,
    }
}

struct Shader<'a> {
    table: &'a PropertyTable,
    pipeline: Pipeline,
    names: &'a Names,
    transform: UvTransform,
    is_gamma: bool,
}

impl<'a> Shader<'a> {
    fn has(&self, keyword: &str) -> bool {
        self.table.keywords.contains(keyword)
    }

    fn number(&self, name: &str, default: f32) -> f32 {
        self.table.number(name).unwrap_or(default)
    }

    fn switched(&self, map: &Switched) -> Option<&'a TextureProperty> {
        self.table.texture(map.property).filter(|_| self.has(map.keyword))
    }

    /// One of HDRP's `…RemapMin` and `…RemapMax` pairs.
    fn remap(&self, prefix: &str) -> Remap {
        Remap {
            at_zero: self.number(&format!("{prefix}RemapMin"), 0.0),
            at_one: self.number(&format!("{prefix}RemapMax"), 1.0),
        }
    }

    /// A value that is declared as encoded, in the project's working space.
    fn working(&self, encoded: f32) -> f32 {
        if self.is_gamma { encoded } else { decode(encoded) }
    }

    /// Every map lies on the first UV set, under the base map's scale and offset.
    fn sampling(&self, map: &TextureProperty) -> Sampling {
        Sampling { uv_set: 0, transform: self.transform, sampler: map.sampler }
    }

    fn channels(&self, map: &TextureProperty, channels: &[Channel]) -> Map {
        Map::data(channels.iter().map(|&channel| map.lanes[channel as usize].clone()).collect(), self.sampling(map))
    }

    fn metallic_and_smoothness(&self, has_map: bool) -> (Remap, Remap) {
        let (metallic, smoothness) = (self.number("_Metallic", 0.0), self.number(self.names.smoothness, 0.5));
        let (metallic, smoothness) = match (self.pipeline, has_map) {
            (Pipeline::Hdrp, true) => return (self.remap("_Metallic"), self.remap("_Smoothness")),
            (Pipeline::Builtin, true) => (1.0, self.number("_GlossMapScale", 1.0)),
            (Pipeline::Urp, true) => (1.0, smoothness),
            // Standard declares its slider as a gamma value.
            (Pipeline::Builtin, false) => (self.working(metallic), smoothness),
            (_, false) => (metallic, smoothness),
        };
        (Remap::scale(metallic), Remap::scale(smoothness))
    }

    fn occlusion(&self, mask: Option<&'a TextureProperty>) -> (Remap, Option<&'a TextureProperty>) {
        let strength = Remap::strength(self.number("_OcclusionStrength", 1.0));
        match self.pipeline {
            Pipeline::Builtin => (strength, self.table.texture("_OcclusionMap")),
            Pipeline::Urp => {
                (strength, self.switched(&Switched { property: "_OcclusionMap", keyword: "_OCCLUSIONMAP" }))
            }
            Pipeline::Hdrp => (mask.map_or(Remap::scale(1.0), |_| self.remap("_AO")), mask),
        }
    }

    fn emission(&self) -> (Vec3, Option<&'a TextureProperty>) {
        let color = self.table.vector(self.names.emission_color).map_or(Vec3::ZERO, Vec4::truncate);
        let map = self.table.texture(self.names.emission_map);
        match self.pipeline {
            Pipeline::Hdrp => (color, map.filter(|_| self.has("_EMISSIVE_COLOR_MAP"))),
            _ if !self.has("_EMISSION") => (Vec3::ZERO, None),
            Pipeline::Urp => (color, map),
            Pipeline::Builtin => (color.map(|x| self.working(x)), map),
        }
    }

    fn blend(&self) -> Blend {
        let blends = self.has("_ALPHABLEND_ON") || self.has("_SURFACE_TYPE_TRANSPARENT");
        let keeps_specular = match self.pipeline {
            Pipeline::Hdrp => blends && self.number("_EnableBlendModePreserveSpecularLighting", 1.0) != 0.0,
            _ => self.has("_ALPHAPREMULTIPLY_ON"),
        };
        match (keeps_specular, blends) {
            (true, _) => Blend::Transparent,
            (false, true) => Blend::Fade,
            (false, false) => Blend::Opaque,
        }
    }
}
