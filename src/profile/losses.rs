//! What each Unity pipeline drops or changes in a material.

use super::unity_loader::{build, custom_shader};
use super::unity_names::decode;
use super::{Blend, Faces, Pipeline, Profile, Slot, unity_finish, unity_shader};
use crate::diagnostic::{Code, Diagnostic};
use crate::scene::{Channel, Material, Shading, Texture};

const ALL: &str = "Built-in, URP and HDRP";

/// Notes on a material. `has_vertex_colors` says whether a mesh that uses it is coloured by them.
pub fn losses(material: &Material, has_vertex_colors: bool) -> Vec<Diagnostic> {
    let [builtin, urp, hdrp] = [Profile::Builtin, Profile::Urp, Profile::Hdrp].map(|profile| profile.surface(material));
    let mut notes = Vec::new();
    let mut note = |applies: bool, keys: &[&str], loss: &str, remedy: &str| {
        let note = Diagnostic::note(Code::PipelineLoss, format!("material `{}`: {loss}", material.name), remedy);
        notes.extend(applies.then(|| material.locate(note, keys)));
    };
    let is_lit = !urp.unlit;
    let occlusion = material.occlusion_map.as_ref().filter(|_| is_lit && material.occlusion_strength > 0.0);
    let differs = |map: &Texture| map.lane(Channel::Red) != map.lane(Channel::Green);
    let placed_apart = |map: &Texture| {
        map.sampling.transform != material.base_uv_transform || map.sampling.transform.rotation_rad != 0.0
    };
    let metallic =
        build(material, Pipeline::Builtin).number("_Metallic").filter(|_| builtin.maps.get(Slot::Mask).is_none());
    let metallic = metallic.unwrap_or(0.0);
    let has_detail_color = is_lit && material.detail_color_map.is_some();

    note(
        occlusion.is_some(),
        &["textures.occlusion"],
        "HDRP drops the occlusion map",
        "bake it into the base colour if it matters there",
    );
    note(
        occlusion.is_some_and(differs),
        &["textures.occlusion"],
        "Built-in and URP read occlusion from the green channel, not from red",
        "unless the image is grey, end the reference in `@r`",
    );
    note(
        material.double_sided,
        &["doubleSided"],
        "Built-in never draws back faces",
        "model both sides where they are seen",
    );
    note(
        is_lit && urp.faces == Faces::Both,
        &["doubleSided"],
        "URP lights back faces as if they were the front",
        "model both sides where they are seen",
    );
    note(
        metallic > 0.0 && metallic < 1.0,
        &["properties.metallic"],
        &format!("Built-in decodes the scalar metallic {metallic} as sRGB, so it acts as {:.2}", decode(metallic)),
        "use 0 or 1, or give it a metallic map",
    );
    note(has_vertex_colors, &[], &format!("{ALL} ignore vertex colours"), "bake them into the base map");
    note(
        material.maps().any(|(_, map)| map.sampling.uv_set != 0),
        &[],
        &format!("{ALL} read every map from the first UV set"),
        "lay the maps out on the first UV set",
    );
    note(
        material.maps().any(|(_, map)| placed_apart(map)),
        &[],
        &format!("{ALL} give every map the base map's UV scale and offset, and no rotation"),
        "apply the UV transform to the mesh",
    );
    note(
        material.shading == Shading::Glass,
        &["shader"],
        &format!(
            "{ALL} draw glass as transparent Lit, with no refraction, at the tint's alpha of {}",
            material.base_color.w
        ),
        "give the tint an alpha that looks right there",
    );
    let finish = &material.finish;
    let if_it_matters = "make sure that it looks right without";
    note(
        finish.has_specular() && !finish.is_specular_setup,
        &[],
        &format!("{ALL} drop the index of refraction and the specular colour, so a non-metal reflects 4%"),
        if_it_matters,
    );
    note(
        unity_finish::is_see_through(material),
        &[],
        &format!("{ALL} draw transmission as plain transparency, with no refraction, blur or volume"),
        if_it_matters,
    );
    note(
        finish.transmission > 0.0 && !unity_finish::is_see_through(material),
        &[],
        &format!("{ALL} drop the transmission of a cutout"),
        if_it_matters,
    );
    note(
        finish.coat > 0.0,
        &[],
        "Built-in and URP drop the clear coat, and HDRP drops the coat's roughness and normal map",
        if_it_matters,
    );
    note(finish.has_sheen(), &[], &format!("{ALL} drop the sheen"), if_it_matters);
    note(
        material.shading == Shading::Toon,
        &["shader", "toon"],
        &format!("{ALL} draw toon as Lit, with no shade colour, rim, outline or moving UVs"),
        "make sure that it looks right without, or name the game's own shader in a Unity override",
    );
    note(material.matcap.is_some(), &["textures.matcap"], &format!("{ALL} drop the matcap"), if_it_matters);
    note(
        is_lit && material.height_map.is_some(),
        &["textures.height"],
        "HDRP drops the parallax",
        "let the normal map carry the relief",
    );
    note(
        has_detail_color,
        &["textures.detailColor"],
        "HDRP keeps only the green of the detail colour, as a grey",
        "use a grey detail map",
    );
    note(
        has_detail_color,
        &["textures.detailColor"],
        "URP takes linear 0.5 as neutral in a detail colour, so sRGB 0.5 darkens the surface",
        "brighten the tint in a Unity override",
    );
    note(
        builtin.blend == Blend::Transparent && is_lit && material.metallic > 0.0,
        &["properties.metallic"],
        "Built-in draws a transparent metal opaque",
        "set `_Mode` to `fade` in a Unity override",
    );
    note(
        !urp.casts_shadows && material.shading != Shading::Water,
        &["alphaMode", "tint"],
        "URP casts no shadow from a transparent surface",
        "use `mask` if it needs one",
    );
    note(
        hdrp.blend == Blend::Transparent && hdrp.emission.max_element() > 0.0,
        &["alphaMode", "tint"],
        "HDRP fades emission with alpha",
        "expect it dimmer there",
    );

    let mut previewed = unity_shader::previewed_properties();
    let of_template = ["_ShallowColor", "_IntersectionColor", "_DepthVertical"].map(str::to_owned);
    previewed.extend(of_template.into_iter().filter(|_| material.shading == Shading::Water));
    for (name, (_, place)) in material.unity.properties.iter().filter(|(name, _)| !previewed.contains(*name)) {
        let message = format!("`{name}` is passed to Unity but changes nothing in the preview");
        let slip = previewed
            .iter()
            .find(|known| strsim::damerau_levenshtein(&known.to_lowercase(), &name.to_lowercase()) <= 1);
        let diagnostic = match slip.filter(|_| material.unity.shader.is_none()) {
            Some(known) => Diagnostic::warning(Code::UnknownKey, message, format!("did you mean `{known}`?")),
            None => Diagnostic::note(Code::Unsupported, message, "check its effect in the game"),
        };
        notes.push(diagnostic.at(place));
    }
    notes
}

/// What Unity hosts make of water. It is the same for any, so it is worth telling only once.
pub fn water_loss(material: &Material) -> Option<Diagnostic> {
    Profile::Urp.water_look(material, super::WaterLook::Auto)?;
    let message = format!(
        "{ALL} hosts draw water with no waves, chop, flow, index of refraction, dispersion, caustics or thin film; and \
         with no template of the game's own, with no depth or foam either"
    );
    let note = Diagnostic::note(Code::WaterLoss, message, "see both with `--water template` and `--water lit`");
    Some(material.locate(note, &["water.hue", "shader", "water"]))
}

impl Profile {
    /// A warning if the material names a shader that this profile has to stand in for.
    pub fn substitution(self, material: &Material) -> Option<Diagnostic> {
        let (shader, (_, place)) = (custom_shader(material, self.pipeline()?)?, material.unity.shader.as_ref()?);
        let message =
            format!("the shader `{shader}` is drawn with the pipeline's Lit, so the game will look different");
        Some(Diagnostic::warning(Code::CustomShader, message, "check this material in the game").at(place))
    }
}
