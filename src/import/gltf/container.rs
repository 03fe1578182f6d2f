//! The two wrappings of a glTF file: the GLB container, and URIs.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::{Buf, Bytes};

use super::document::malformed;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::source::File;

pub struct Chunks {
    pub json: Bytes,
    pub binary: Option<Bytes>,
    pub is_glb: bool,
}

/// Splits a GLB into its chunks. Anything else is taken to be JSON.
pub fn split(mut bytes: Bytes) -> Result<Chunks> {
    if !bytes.starts_with(b"glTF") {
        return Ok(Chunks { json: bytes, binary: None, is_glb: false });
    }
    let actual = bytes.len();
    let cut_short = |expected: usize| {
        let message = format!("the file is truncated: it has {actual} of {expected} bytes");
        Diagnostic::error(Code::BadModel, message, "download, copy or export it again")
    };
    if actual < 12 {
        return Err(cut_short(12));
    }
    let [_, version, declared] = [(); 3].map(|()| bytes.get_u32_le() as usize);
    if version != 2 {
        return Err(unsupported_version(version));
    }
    if declared > actual {
        return Err(cut_short(declared));
    }
    bytes.truncate(declared.saturating_sub(12));

    let (mut json, mut binary) = (None, None);
    while bytes.len() >= 8 && binary.is_none() {
        let (length, kind) = (bytes.get_u32_le() as usize, bytes.get_u32_le().to_le_bytes());
        if length > bytes.len() {
            return Err(cut_short(declared + length - bytes.len()));
        }
        let chunk = bytes.split_to(length);
        match &kind {
            // Some exporters pad with zeros where the format asks for spaces.
            b"JSON" => json = Some(chunk.slice(..chunk.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1))),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
    }
    Ok(Chunks { json: json.ok_or_else(|| malformed("the GLB has no JSON chunk"))?, binary, is_glb: true })
}

pub fn unsupported_version(version: impl std::fmt::Display) -> Diagnostic {
    let message = format!("this is glTF version {version}, and only version 2.0 is read");
    Diagnostic::error(Code::Unsupported, message, "export it as glTF 2.0")
}

pub enum Resource {
    Embedded(Bytes),
    File(File),
}

pub fn resolve_uri(uri: &str, model: &File) -> Result<Resource> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let Some(data) = uri.strip_prefix("data:") else {
        return named_file(uri, model).map(Resource::File);
    };
    let (_, payload) = data.split_once(";base64,").ok_or_else(|| malformed("its data URI is not base64"))?;
    let bytes = BASE64.decode(payload).map_err(|error| malformed(format!("its data URI is damaged: {error}")))?;
    Ok(Resource::Embedded(bytes.into()))
}

pub fn named_file(uri: &str, model: &File) -> Result<File> {
    model.sibling(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
}
