//! glTF 2.0. The `gltf` crate supplies the JSON types; every index and every byte range is checked here.

mod accessor;
mod attachment;
mod clip;
mod container;
mod document;
mod draco;
mod extensions;
mod finish;
mod material;
mod mesh;
mod meshopt;
mod node;
mod primitive;
mod vrm;

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;

use bytes::Bytes;

use self::document::{Document, lookup, malformed};
use super::{Context, Model};
use crate::diagnostic::{Diagnostics, Result};
use crate::source::File;

/// A parsed file with its buffers loaded.
struct Gltf<'a> {
    file: &'a File,
    context: &'a Context,
    document: Document,
    buffers: Vec<Bytes>,
    /// The buffer views that were compressed, by index.
    unpacked: HashMap<usize, Result<Bytes>>,
    /// How many accessor elements have been read. Accessors can overlap, so the file's size does not bound it.
    elements_read: AtomicU64,
    /// How many of those had no buffer view.
    unstored_read: AtomicU64,
}

pub(super) fn import(file: &File, bytes: Bytes, context: &Context, diagnostics: &mut Diagnostics) -> Result<Model> {
    let chunks = container::split(bytes)?;
    let document = Document::parse(&chunks, file)?;
    extensions::check(&document, diagnostics)?;

    let mut read: HashMap<File, Bytes> = HashMap::new();
    let mut load_buffer = |buffer: &gltf::json::Buffer, index| match (&buffer.uri, &chunks.binary) {
        _ if meshopt::is_fallback(buffer) => Ok(Bytes::new()),
        (Some(uri), _) => match container::resolve_uri(uri, file)? {
            container::Resource::Embedded(bytes) => Ok(bytes),
            container::Resource::File(sibling) => match read.get(&sibling) {
                Some(known) => Ok(known.clone()),
                None => sibling.read().inspect(|bytes| _ = read.insert(sibling, bytes.clone())),
            },
        },
        (None, Some(binary)) if index == 0 => Ok(binary.clone()),
        (None, _) => Ok(Bytes::new()),
    };
    let buffers = (document.buffers.iter().enumerate())
        .map(|(index, buffer)| load_buffer(buffer, index).map_err(|error| error.about(format_args!("buffer {index}"))))
        .collect::<Result<Vec<_>>>()?;
    let unpacked = meshopt::unpack_views(&document, &buffers)?;

    // Images that nothing draws are among them, so that no output replaces one.
    let uris = document.buffers.iter().map(|own| &own.uri).chain(document.images.iter().map(|own| &own.uri)).flatten();
    let named = uris.filter(|uri| !uri.starts_with("data:")).filter_map(|uri| container::named_file(uri, file).ok());
    let files = [file.clone()].into_iter().chain(named).collect();

    let (elements_read, unstored_read) = Default::default();
    let gltf = Gltf { file, context, document, buffers, unpacked, elements_read, unstored_read };
    Ok(Model { scene: node::build_scene(&gltf, diagnostics)?, files })
}

impl Gltf<'_> {
    /// A buffer view's bytes and stride.
    fn view(&self, index: usize) -> Result<(Bytes, Option<usize>)> {
        let view = lookup(&self.document.buffer_views, index, "buffer view")?;
        let bytes = self.unpacked.get(&index).cloned().unwrap_or_else(|| {
            slice(&self.buffers, view.buffer.value(), view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0)
        });
        let bytes = bytes.map_err(|error| error.about(format_args!("buffer view {index}")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

fn slice(buffers: &[Bytes], index: usize, start: u64, length: u64) -> Result<Bytes> {
    let (buffer, end) = (lookup(buffers, index, "buffer")?, start.saturating_add(length));
    if end > buffer.len() as u64 {
        return Err(malformed(format!("it ends at byte {end}, but buffer {index} has {}", buffer.len())));
    }
    Ok(buffer.slice(start as usize..end as usize))
}
