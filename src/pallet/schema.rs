//! JSON Schemas of the definition files, and what they say about a file.

use std::sync::LazyLock;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::Kind;
use super::definition::{
    Config, Manifest, MapDefinition, MaterialDefinition, ObjectDefinition, RigDefinition, TextureDefinition,
    TextureSettings, UnityOverrideDefinition,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Json, Member};

/// Each kind of file's name and schema.
pub fn schemas() -> [(&'static str, Value); 10] {
    [
        ("pallet", schema_of::<Manifest>()),
        ("dh-config", schema_of::<Config>()),
        ("dh-obj", schema_of::<ObjectDefinition>()),
        ("dh-avatar", schema_of::<ObjectDefinition>()),
        ("dh-map", schema_of::<MapDefinition>()),
        ("dh-rig", schema_of::<RigDefinition>()),
        ("dh-mat", schema_of::<MaterialDefinition>()),
        ("dh-tex", schema_of::<TextureDefinition>()),
        ("dh-tex-settings", schema_of::<TextureSettings>()),
        ("unity-override", schema_of::<UnityOverrideDefinition>()),
    ]
}

pub(super) fn schema_of<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    // Editors take these to mean JSON with comments.
    (schema["allowComments"], schema["allowTrailingCommas"]) = (true.into(), true.into());
    schema
}

pub struct KeyDescription {
    pub text: String,
    /// Whether it, or the block that holds it, is palletview's own.
    pub is_own: bool,
}

/// For a key such as `properties.metallic`.
pub fn describe_material_key(key: &str) -> KeyDescription {
    static SCHEMA: LazyLock<Value> = LazyLock::new(schema_of::<MaterialDefinition>);
    let (mut schema, mut text, mut is_own) = (&*SCHEMA, "", false);
    for part in key.split('.') {
        schema = &schema["properties"][part];
        text = schema["description"].as_str().unwrap_or_default();
        is_own |= text.starts_with('◆');
    }
    KeyDescription { text: text.trim_start_matches(['◆', ' ']).to_owned(), is_own }
}

/// A warning if a file's `$type` names another kind than its extension does.
pub(super) fn wrong_type(json: &Json, kind: Option<Kind>) -> Option<Diagnostic> {
    let tag = json.get("$type")?;
    let named = match tag.text()? {
        "dh.object" | "dh.avatar" => Kind::Object,
        "dh.material" => Kind::Material,
        "dh.texture" => Kind::Texture,
        "dh.rig" => Kind::Rig,
        "dh.map" => Kind::Map,
        _ => return None,
    };
    let warning = Diagnostic::warning(
        Code::BadValue,
        "the `$type` disagrees with the file's extension, which decides",
        "correct one of them",
    );
    (Some(named) != kind).then(|| warning.at(&tag.place))
}

/// A note on the keys of a file that are palletview's own, if it has any.
pub(super) fn own_keys(json: &Json, schema: &Value) -> Option<Diagnostic> {
    let mut found = Vec::new();
    collect_own(json, schema, &mut found);
    let mut names: Vec<_> = found.iter().map(|member| format!("`{}`", member.key)).collect();
    names.sort();
    names.dedup();
    let message = format!("◆ palletview's own keys, which DigitalHeaven may ignore or refuse: {}", names.join(", "));
    Some(Diagnostic::note(Code::OwnKey, message, "check this asset in DigitalHeaven too").at(&found.first()?.key_place))
}

fn collect_own<'a>(json: &'a Json, schema: &Value, found: &mut Vec<&'a Member>) {
    let tag = json.get("$type").and_then(Json::text);
    for choice in ["oneOf", "anyOf"].iter().filter_map(|key| schema[key].as_array()).flatten() {
        if choice["properties"]["$type"]["const"].as_str().is_none_or(|own| Some(own) == tag) {
            collect_own(json, choice, found);
        }
    }
    json.items().iter().for_each(|item| collect_own(item, &schema["items"], found));
    for member in json.members() {
        let Some(schema) = schema["properties"].get(&member.key) else { continue };
        found.extend(schema["description"].as_str().is_some_and(|text| text.starts_with('◆')).then_some(member));
        collect_own(&member.value, schema, found);
    }
}
