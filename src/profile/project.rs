//! Finds the profile of a Unity project from its files.

use std::path::Path;

use super::Profile;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::{File, Source};

/// What tells a pipeline's asset: the GUID of its script, or a field that only it has.
const ASSET_MARKS: [(&str, Profile); 4] = [
    ("bf2edee5c58d82540a51f03df9d42094", Profile::Urp),
    ("0cf1dab834d4ec34195b920ea7bbf9ec", Profile::Hdrp),
    ("m_RendererDataList:", Profile::Urp),
    ("m_RenderPipelineSettings:", Profile::Hdrp),
];

const PACKAGES: [(&str, Profile); 2] = [
    ("com.unity.render-pipelines.universal", Profile::Urp),
    ("com.unity.render-pipelines.high-definition", Profile::Hdrp),
];

impl Profile {
    /// The pipeline asset that the project's settings choose decides; where that cannot be read, its packages do.
    pub fn of_unity_project(folder: &Path) -> Result<Self> {
        let project = Source::folder(folder)?;
        let settings =
            |name: &str| project.file(&format!("ProjectSettings/{name}.asset")).ok().and_then(|file| text(&file));
        let (graphics, player) = (settings("GraphicsSettings"), settings("ProjectSettings"));
        let manifest = project.file("Packages/manifest.json").ok();
        if graphics.is_none() && player.is_none() && manifest.is_none() {
            let message = "this is not a Unity project: it has no ProjectSettings and no Packages/manifest.json";
            return Err(
                Diagnostic::error(Code::Usage, message, "name the folder that holds Assets").in_file(folder.display())
            );
        }
        let builtin = match player.as_deref().and_then(|player| values(player, "m_ActiveColorSpace").next()) {
            Some("0") => Self::BuiltinGamma,
            _ => Self::Builtin,
        };

        // The current quality level's asset replaces the default one.
        let quality = settings("QualitySettings").unwrap_or_default();
        let level = values(&quality, "m_CurrentQuality").next().and_then(|level| level.parse().ok());
        let by_quality = level.and_then(|level| values(&quality, "customRenderPipeline").nth(level)).and_then(guid);
        let by_default = graphics.as_deref().and_then(|graphics| values(graphics, "m_CustomRenderPipeline").next());
        let chosen = by_quality.or(by_default.and_then(guid));
        if chosen.is_none() && by_default.is_some() {
            return Ok(builtin);
        }
        if let Some(profile) = chosen.and_then(|guid| pipeline_of_asset(folder, guid)) {
            return Ok(profile);
        }

        let manifest = manifest.map(|file| file.read_json()).transpose()?;
        let has = |package: &str| manifest.as_ref().and_then(|json| json.get("dependencies")?.get(package)).is_some();
        match PACKAGES.into_iter().filter(|(package, _)| has(package)).collect::<Vec<_>>()[..] {
            [(_, profile)] => Ok(profile),
            [] if chosen.is_none() => Ok(builtin),
            _ => {
                let message = "neither its settings nor its packages tell which of URP and HDRP it uses";
                Err(Diagnostic::error(Code::Usage, message, "give --profile").in_file(folder.display()))
            }
        }
    }
}

fn text(file: &File) -> Option<String> {
    Some(encoding_rs::UTF_8.decode(&file.read().ok()?).0.into_owned())
}

/// What follows each `key:` in Unity's YAML, which no standard parser takes.
fn values<'a>(yaml: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    let starts: Vec<_> =
        yaml.match_indices(&format!("{key}:")).map(|(at, found)| yaml[at + found.len()..].trim_start()).collect();
    // An object reference can be folded over two lines.
    starts
        .into_iter()
        .filter_map(|rest| rest.split(if rest.starts_with('{') { '}' } else { '\n' }).next())
        .map(str::trim)
}

/// The asset that a reference such as `{fileID: 11400000, guid: 0123…, type: 2}` points to.
fn guid(reference: &str) -> Option<&str> {
    reference.split_once("guid:")?.1.trim_start().split(|c: char| !c.is_ascii_alphanumeric()).next()
}

fn pipeline_of_asset(project: &Path, guid: &str) -> Option<Profile> {
    let assets = Source::folder(&project.join("Assets")).ok()?;
    let has_guid = |meta: &File| text(meta).is_some_and(|yaml| values(&yaml, "guid").next() == Some(guid));
    let meta = assets.files().ok()?.into_iter().find(|file| file.path().ends_with(".asset.meta") && has_guid(file))?;
    let asset = text(&assets.file(meta.path().strip_suffix(".meta")?).ok()?)?;
    ASSET_MARKS.into_iter().find(|(mark, _)| asset.contains(mark)).map(|(_, profile)| profile)
}
