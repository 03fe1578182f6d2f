//! A property table into a shader's inputs, as Unity and each pipeline's shader read it.

use std::collections::BTreeSet;

use glam::{Affine2, Vec3, Vec4};

use super::unity_names::{Names, Switched, decode, transform_from};
use super::{Blend, Faces, Maps, Pipeline, PropertyTable, Remap, Slot, Surface, unity_finish};
use crate::color::map_rgb;
use crate::scene::{Channel, Lane, Sampling, Texture, UvTransform};
use crate::texels::Encoding;

pub fn read(table: &PropertyTable, pipeline: Pipeline, is_gamma: bool) -> Surface {
    let unlit = table.shader == Names::of(pipeline, true).unlit_shader;
    let names = Names::of(pipeline, unlit);
    let transform = table.vector(&names.scale_offset()).map_or(UvTransform::IDENTITY, transform_from);
    let shader = Shader { table, pipeline, names, transform, is_gamma };

    let is_specular = unity_finish::is_specular_setup(table, pipeline);
    let mask = if is_specular && pipeline != Pipeline::Hdrp {
        shader.texture("_SpecGlossMap")
    } else {
        shader.switched(&names.mask_map)
    };
    let (metallic, smoothness) = shader.metallic_and_smoothness(mask.is_some());
    let metallic = if is_specular { Remap::scale(0.0) } else { metallic };
    let (occlusion, occlusion_map) = shader.occlusion(mask.clone());
    let (emission, emission_map) = shader.emission();
    let mut maps = Maps::default();
    maps.bind(Slot::Base, shader.texture(names.base_map).as_ref(), shader.color_encoding());
    maps.bind(Slot::Emission, emission_map.as_ref(), shader.color_encoding());
    maps.bind(Slot::Normal, shader.switched(&names.normal_map).as_ref(), Encoding::Linear);
    maps.bind_lanes(Slot::Mask, channels(&mask, &[Channel::Red, Channel::Alpha]));
    maps.bind_lanes(Slot::Occlusion, channels(&occlusion_map, &[Channel::Green]));
    let height = shader.switched(&Switched { property: "_ParallaxMap", keyword: "_PARALLAXMAP" });
    maps.bind_lanes(Slot::Height, channels(&height, &[Channel::Green]));
    let (detail_from_base, detail_scales) = shader.detail(&mut maps, &mask);

    let finish = unity_finish::read(table, (pipeline, is_gamma), |name| shader.texture(name), &mut maps);

    let blend = shader.blend();
    Surface {
        unlit,
        maps,
        base_color: map_rgb(table.vector(names.base_color).unwrap_or(Vec4::ONE), |x| shader.working(x)),
        uses_vertex_colors: false,
        metallic,
        smoothness,
        occlusion,
        normal_scale: shader.number(names.normal_scale, 1.0),
        emission,
        parallax: shader.number("_Parallax", if pipeline == Pipeline::Urp { 0.005 } else { 0.02 }),
        detail_from_base,
        detail_scales,
        matcap_multiplies: false,
        ior: 1.5,
        finish,
        toon: None,
        cutoff: shader.has("_ALPHATEST_ON").then(|| shader.number(names.cutoff, 0.5)),
        soft_cutout: pipeline == Pipeline::Urp && table.is_on("_AlphaToMask"),
        blend,
        fades_glass: false,
        faces: match names.cull.and_then(|cull| table.number(cull)) {
            Some(0.0) => Faces::Both,
            Some(1.0) => Faces::Back,
            _ => Faces::Front,
        },
        queue: table.queue,
        casts_shadows: blend == Blend::Opaque || pipeline != Pipeline::Urp,
        receives_shadows: (blend == Blend::Opaque || pipeline != Pipeline::Builtin)
            && !shader.has("_RECEIVE_SHADOWS_OFF"),
    }
}

/// The properties that change what is drawn in some pipeline.
pub fn previewed_properties() -> BTreeSet<String> {
    const OTHERS: &str = "_Mode _Metallic _GlossMapScale _OcclusionMap _OcclusionStrength _ParallaxMap _Parallax \
        _DetailMask _DetailAlbedoMap _DetailAlbedoMap_ST _DetailAlbedoMapScale _DetailNormalMap _DetailNormalMapScale \
        _DetailMap _DetailMap_ST _DetailAlbedoScale _DetailNormalScale _DetailSmoothnessScale _MetallicRemapMin \
        _MetallicRemapMax _SmoothnessRemapMin _SmoothnessRemapMax _AORemapMin _AORemapMax _Surface _AlphaClip \
        _BlendModePreserveSpecular _Cull _QueueOffset _ReceiveShadows _SurfaceType _AlphaCutoffEnable _CullMode \
        _EnableBlendModePreserveSpecularLighting _DoubleSidedEnable _TransparentSortPriority _WorkflowMode \
        _SpecColor _SpecGlossMap _MaterialID _SpecularColor _SpecularColorMap _CoatMask _CoatMaskMap";
    let common = |names: &Names| {
        let Names { base_map, base_color, smoothness, normal_scale, emission_map, emission_color, cutoff, .. } = *names;
        let maps = [base_map, emission_map, names.mask_map.property, names.normal_map.property];
        let values = [base_color, smoothness, normal_scale, emission_color, cutoff];
        maps.into_iter().chain(values).map(str::to_owned).chain([names.scale_offset()])
    };
    Names::ALL.iter().flat_map(common).chain(OTHERS.split_whitespace().map(str::to_owned)).collect()
}

fn channels(map: &Option<Texture>, channels: &[Channel]) -> Option<(Vec<Lane>, Sampling)> {
    map.as_ref().map(|map| (channels.iter().map(|&channel| map.lane(channel)).collect(), map.sampling))
}

struct Shader<'a> {
    table: &'a PropertyTable,
    pipeline: Pipeline,
    names: &'a Names,
    transform: UvTransform,
    is_gamma: bool,
}

impl Shader<'_> {
    fn has(&self, keyword: &str) -> bool {
        self.table.keywords.contains(keyword)
    }

    fn number(&self, name: &str, default: f32) -> f32 {
        self.table.number(name).unwrap_or(default)
    }

    /// Every map lies on the first UV set, under the base map's scale and offset.
    fn texture(&self, name: &str) -> Option<Texture> {
        let map = self.table.texture(name)?;
        Some(Texture {
            lanes: map.lanes.clone(),
            sampling: Sampling { uv_set: 0, transform: self.transform, ..map.sampling },
        })
    }

    fn switched(&self, map: &Switched) -> Option<Texture> {
        self.texture(map.property).filter(|_| self.has(map.keyword))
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

    fn color_encoding(&self) -> Encoding {
        if self.is_gamma { Encoding::Linear } else { Encoding::Srgb }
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

    fn occlusion(&self, mask: Option<Texture>) -> (Remap, Option<Texture>) {
        let strength = Remap::strength(self.number("_OcclusionStrength", 1.0));
        match self.pipeline {
            Pipeline::Builtin => (strength, self.texture("_OcclusionMap")),
            Pipeline::Urp => {
                (strength, self.switched(&Switched { property: "_OcclusionMap", keyword: "_OCCLUSIONMAP" }))
            }
            Pipeline::Hdrp => (if mask.is_some() { self.remap("_AO") } else { Remap::scale(1.0) }, mask),
        }
    }

    fn emission(&self) -> (Vec3, Option<Texture>) {
        let color = self.table.vector(self.names.emission_color).map_or(Vec3::ZERO, Vec4::truncate);
        let map = self.texture(self.names.emission_map);
        match self.pipeline {
            Pipeline::Hdrp => (color, map.filter(|_| self.has("_EMISSIVE_COLOR_MAP"))),
            _ if !self.has("_EMISSION") => (Vec3::ZERO, None),
            Pipeline::Urp => (color, map),
            Pipeline::Builtin => (color.map(|x| self.working(x)), map),
        }
    }

    /// Binds the detail maps, and gives their UV transform and strengths.
    fn detail(&self, maps: &mut Maps, mask: &Option<Texture>) -> (Affine2, Vec3) {
        let tiling = |name| self.table.vector(name).map_or(Affine2::IDENTITY, |st| transform_from(st).matrix());
        if let Some(packed) = self.switched(&Switched { property: "_DetailMap", keyword: "_DETAIL_MAP" }) {
            let [albedo, y, smoothness, x] = packed.lanes;
            let one = Lane::constant(1.0);
            let [color, normal] = [[albedo.clone(), albedo.clone(), albedo, smoothness], [x, y, one.clone(), one]];
            maps.bind(Slot::DetailColor, Some(&Texture { lanes: color, sampling: packed.sampling }), Encoding::Linear);
            maps.bind(
                Slot::DetailNormal,
                Some(&Texture { lanes: normal, sampling: packed.sampling }),
                Encoding::Linear,
            );
            maps.bind_lanes(Slot::DetailMask, channels(mask, &[Channel::Blue]));
            let scales = ["_DetailAlbedoScale", "_DetailNormalScale", "_DetailSmoothnessScale"]
                .map(|name| self.number(name, 1.0));
            return (tiling("_DetailMap_ST"), scales.into());
        }
        if self.has("_DETAIL_MULX2") {
            maps.bind(Slot::DetailColor, self.texture("_DetailAlbedoMap").as_ref(), self.color_encoding());
            maps.bind(Slot::DetailNormal, self.texture("_DetailNormalMap").as_ref(), Encoding::Linear);
            maps.bind_lanes(Slot::DetailMask, channels(&self.texture("_DetailMask"), &[Channel::Alpha]));
        }
        // Built-in starts from the raw UVs.
        let raw_from_base = Some(self.transform.matrix().inverse())
            .filter(|undo| self.pipeline == Pipeline::Builtin && undo.is_finite());
        let scales =
            Vec3::new(self.number("_DetailAlbedoMapScale", 1.0), self.number("_DetailNormalMapScale", 1.0), 0.0);
        (tiling("_DetailAlbedoMap_ST") * raw_from_base.unwrap_or_default(), scales)
    }

    fn blend(&self) -> Blend {
        let blends = self.has("_ALPHABLEND_ON") || self.has("_SURFACE_TYPE_TRANSPARENT");
        let keeps_specular = match self.pipeline {
            Pipeline::Hdrp => blends && self.table.is_on("_EnableBlendModePreserveSpecularLighting"),
            _ => self.has("_ALPHAPREMULTIPLY_ON"),
        };
        match (keeps_specular, blends) {
            (true, _) => Blend::Transparent,
            (false, true) => Blend::Fade,
            (false, false) => Blend::Opaque,
        }
    }
}
