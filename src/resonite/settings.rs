//! The four layers of settings. Whatever in them is not understood is skipped with a warning.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::member;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Severity, suggest};
use crate::source::{Json, JsonValue, Member};
use crate::stage::Input;

/// The second wins.
const PLATFORM_NAMES: [&str; 2] = ["com.yellowdogman.resonite", "resonite"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LitMaterial {
    Pbs,
    Toon,
}

/// The highest layer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forced {
    pub lit_material: Option<LitMaterial>,
    pub spring_bones: Option<bool>,
    pub hide_head: Option<bool>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub spring_bones: bool,
    pub lit_material: LitMaterial,
    pub setup_eyes: bool,
    pub setup_protection: bool,
    pub setup_volume_meter: bool,
    pub setup_face_tracking: bool,
    pub hide_head: bool,
    pub max_texture_size: std::num::NonZeroU32,
    /// From the lowest layer.
    pub materials: Vec<Override>,
    pub springs: Vec<Override>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Override {
    /// What it applies to.
    pub name: String,
    pub component: Option<String>,
    pub fields: Map<String, Value>,
}

impl Settings {
    pub fn of(input: &Input, forced: Forced, diagnostics: &mut Diagnostics) -> Self {
        let mut settings = Self {
            spring_bones: true,
            lit_material: LitMaterial::Pbs,
            setup_eyes: true,
            setup_protection: true,
            setup_volume_meter: false,
            setup_face_tracking: true,
            hide_head: true,
            max_texture_size: const { std::num::NonZeroU32::new(2048).unwrap() },
            materials: Vec::new(),
            springs: Vec::new(),
        };
        let mut faults = Diagnostics::default();
        if let Some((pallet, workspace)) = &input.home {
            let stem = input.file.path().rsplit_once('.').map_or("", |(stem, _)| stem);
            let files =
                PLATFORM_NAMES.iter().filter_map(|name| pallet.source.find(&format!("platforms/{name}/{stem}.jsonc")));
            let own = Vec::from_iter(files.filter_map(|file| faults.ok(file.read_json())));
            for layer in PLATFORM_NAMES.iter().filter_map(|name| workspace.platform(name)).chain(&own) {
                members(layer, &mut faults).iter().for_each(|member| settings.set(member, &mut faults));
            }
        }
        diagnostics.extend(faults.iter().map(|fault| Diagnostic { severity: Severity::Warning, ..fault.clone() }));
        settings.lit_material = forced.lit_material.unwrap_or(settings.lit_material);
        settings.spring_bones = forced.spring_bones.unwrap_or(settings.spring_bones);
        settings.hide_head = forced.hide_head.unwrap_or(settings.hide_head);
        settings
    }

    fn set(&mut self, member: &Member, faults: &mut Diagnostics) {
        let json = &member.value;
        match member.key.as_str() {
            "springBones" => read_into(&mut self.spring_bones, json, faults),
            "litMaterial" => read_into(&mut self.lit_material, json, faults),
            "setupEyes" => read_into(&mut self.setup_eyes, json, faults),
            "setupProtection" => read_into(&mut self.setup_protection, json, faults),
            "setupVolumeMeter" => read_into(&mut self.setup_volume_meter, json, faults),
            "setupFaceTracking" => read_into(&mut self.setup_face_tracking, json, faults),
            "hideHead" => read_into(&mut self.hide_head, json, faults),
            "maxTextureSize" => read_into(&mut self.max_texture_size, json, faults),
            "materials" => self.materials.extend(overrides(json, &["component", "fields"], faults)),
            "springs" => self.springs.extend(overrides(json, &["fields"], faults)),
            "$schema" => {}
            _ => faults.push(unknown(member, serde_json::json!(self).as_object().into_iter().flat_map(Map::keys))),
        }
    }
}

impl Override {
    /// All of `list` that go by one of `names`, with later ones laid over earlier.
    pub fn merged(list: &[Self], names: &[&str]) -> Self {
        let named = list.iter().filter(|own| own.goes_by(names)).cloned();
        named.fold(Self::default(), |mut lower, upper| {
            lower.fields.extend(upper.fields);
            Self { component: upper.component.or(lower.component), ..lower }
        })
    }

    pub fn goes_by(&self, names: &[&str]) -> bool {
        names.iter().any(|name| name.to_lowercase() == self.name.replace('\\', "/").to_lowercase())
    }
}

fn read_into<T: DeserializeOwned>(setting: &mut T, json: &Json, faults: &mut Diagnostics) {
    let value = json.read(faults);
    faults.ok(value).into_iter().for_each(|own| *setting = own);
}

fn members<'a>(json: &'a Json, faults: &mut Diagnostics) -> &'a [Member] {
    if !matches!(json.value, JsonValue::Object(_)) {
        faults.push(
            Diagnostic::warning(Code::BadValue, "this is not an object, so it is skipped", "write { … }")
                .at(&json.place),
        );
    }
    json.members()
}

fn unknown(member: &Member, known: impl IntoIterator<Item: AsRef<str>>) -> Diagnostic {
    let message = format!("`{}` is no Resonite setting, so it is skipped", member.key);
    Diagnostic::warning(Code::UnknownKey, message, suggest(&member.key, known)).at(&member.key_place)
}

fn overrides(json: &Json, keys: &[&str], faults: &mut Diagnostics) -> Vec<Override> {
    let mut list = Vec::new();
    for named in members(json, faults) {
        let mut own = Override { name: named.key.clone(), ..Override::default() };
        for part in members(&named.value, faults) {
            match part.key.as_str() {
                key if !keys.contains(&key) => faults.push(unknown(part, keys)),
                "component" => own.component = faults.ok(component(&part.value)),
                _ => own.fields.extend(members(&part.value, faults).iter().filter_map(|own| field(own, faults))),
            }
        }
        list.push(own);
    }
    list
}

/// A type that Resonite lacks would fail the push, so only what is named as its materials are is taken.
fn component(json: &Json) -> Result<String, Diagnostic> {
    let name = json.text().filter(|own| own.starts_with('[') || own.contains("PBS") || own.ends_with("Material"));
    let remedy = "name one such as XiexeToonMaterial or PBS_Specular, or give its full type";
    name.map(str::to_owned).ok_or_else(|| {
        Diagnostic::warning(Code::BadValue, "this is no Resonite material, so it is skipped", remedy).at(&json.place)
    })
}

fn field(Member { key, value, .. }: &Member, faults: &mut Diagnostics) -> Option<(String, Value)> {
    let remedy = "write a number, true or false, or a member such as { \"$type\": \"enum\", \"value\": \"Lit\" }";
    let unreadable =
        || Diagnostic::warning(Code::BadValue, format!("Resonite cannot read `{key}`, so it is skipped"), remedy);
    let member = value.read(faults).ok().and_then(member::from_written).ok_or_else(|| unreadable().at(&value.place));
    faults.ok(member).map(|own| (key.clone(), own))
}
