//! The JSON of a glTF file.

use gltf::json;
use gltf::json::validation::Checked;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::container::{Chunks, unsupported_version};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::source::File;

/// The root object. The crate's own refuses valid files, such as one with an empty scene or an animation pointer.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    asset: Asset,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub extensions: Map<String, Value>,
    pub scene: Option<usize>,
    pub scenes: Vec<SceneRoots>,
    pub nodes: Vec<json::Node>,
    pub meshes: Vec<json::Mesh>,
    pub animations: Vec<super::clip::Animation>,
    pub skins: Vec<json::Skin>,
    pub cameras: Vec<json::Camera>,
    pub materials: Vec<json::Material>,
    pub textures: Vec<json::Texture>,
    pub samplers: Vec<json::texture::Sampler>,
    pub images: Vec<json::Image>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asset {
    version: Option<Value>,
    min_version: Option<String>,
}

#[derive(Deserialize)]
pub struct SceneRoots {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

impl Document {
    pub fn parse(chunks: &Chunks, file: &File) -> Result<Self> {
        let bytes = chunks.json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&chunks.json);
        if !bytes.trim_ascii_start().starts_with(b"{") {
            let message =
                if bytes.is_empty() { "the file is empty" } else { "this is not a glTF, GLB, VRM or FBX file" };
            return Err(Diagnostic::error(Code::BadModel, message, "export the model as glTF 2.0"));
        }
        limits::MODEL_OBJECTS.check(bytes.iter().filter(|&&byte| byte == b'{').count() as u64)?;
        let located = |cause: String, line: usize, column: usize| {
            let error = malformed(cause).about(if chunks.is_glb { "JSON chunk" } else { "JSON" }).in_file(file);
            Diagnostic { line: Some(line as u32), column: Some(column as u32), ..error }
        };
        let text = std::str::from_utf8(bytes).map_err(|error| {
            let lines = || bytes[..error.valid_up_to()].split(|&byte| byte == b'\n');
            let column = lines().next_back().map_or(0, <[u8]>::len) + 1;
            located(format!("byte {:#04X} is not valid UTF-8", bytes[error.valid_up_to()]), lines().count(), column)
        })?;
        let document: Self =
            serde_json::from_str(text).or_else(|error| respelled(text).ok_or(error)).map_err(|error| {
                // glTF 1 has another shape altogether, which is better said as a version than as a type error.
                #[derive(Deserialize)]
                struct Header {
                    asset: Asset,
                }
                let version_error =
                    serde_json::from_str(text).ok().and_then(|header: Header| header.asset.check().err());
                let cause = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
                version_error.unwrap_or_else(|| located(cause, error.line(), error.column()))
            })?;
        document.asset.check()?;
        limits::NODES_KEPT.check(document.nodes.len() as u64)?;
        Ok(document)
    }
}

/// Reads what glTF allows and the typed parser does not: an integer written as `4.0`, or a key written twice.
fn respelled(text: &str) -> Option<Document> {
    fn whole_numbers(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(whole_numbers),
            Value::Object(members) => members.values_mut().for_each(whole_numbers),
            _ => {
                if let Some(whole) = value.as_f64().filter(|&number| value.is_f64() && (number as i64) as f64 == number)
                {
                    *value = (whole as i64).into();
                }
            }
        }
    }
    let mut value = serde_json::from_str(text).ok()?;
    whole_numbers(&mut value);
    serde_json::from_str(&value.to_string()).ok()
}

impl Asset {
    fn check(&self) -> Result<()> {
        let version =
            self.version.as_ref().ok_or_else(|| malformed("this JSON has no `asset.version`: it is not glTF"))?;
        if let Some(least) = self.min_version.as_ref().filter(|least| least.parse().is_ok_and(|own: f32| own > 2.0)) {
            return Err(unsupported_version(least));
        }
        let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
        if version.split('.').next() == Some("2") { Ok(()) } else { Err(unsupported_version(version)) }
    }
}

/// A breach of the glTF specification.
pub fn malformed(cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::BadModel, cause, "export the model again; the Khronos glTF Validator lists all its faults")
}

/// Follows one of the file's indices.
pub fn lookup<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| malformed(format!("{kind} {index} does not exist: the file has {}", list.len())))
}

pub fn valid<T: Copy>(value: Checked<T>, key: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(malformed(format!("`{key}` has a value that glTF does not define"))),
    }
}

/// Reads the extension called `name`, if an object has it.
pub fn extension<T: DeserializeOwned>(extensions: Option<&Map<String, Value>>, name: &str) -> Result<Option<T>> {
    let value = extensions.and_then(|extensions| extensions.get(name));
    value.map(T::deserialize).transpose().map_err(|error| malformed(error.to_string()).about(name))
}

/// How messages refer to an object of the file.
pub fn describe(kind: &str, index: usize, name: Option<&String>) -> String {
    match name {
        Some(name) if !name.is_empty() => format!("{kind} {index} `{name}`"),
        _ => format!("{kind} {index}"),
    }
}
