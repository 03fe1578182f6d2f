//! Buffer views that meshoptimizer has compressed.

use std::collections::HashMap;

use bytes::Bytes;
use gltf::json;
use meshopt::ffi;
use rayon::prelude::*;
use serde::Deserialize;

use super::document::{Document, extension, malformed};
use super::extensions::MESHOPT;
use crate::diagnostic::Result;
use crate::limits;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Whether a buffer only holds what the compressed views unpack to, for readers that cannot unpack them.
pub fn is_fallback(buffer: &json::Buffer) -> bool {
    let mut own = buffer.extensions.iter().flat_map(|all| MESHOPT.map(|name| all.others.get(name))).flatten();
    own.any(|extension| extension["fallback"] == true)
}

pub fn unpack_views(document: &Document, buffers: &[Bytes]) -> Result<HashMap<usize, Result<Bytes>>> {
    let mut views: Vec<(usize, Packed)> = Vec::new();
    for (index, view) in document.buffer_views.iter().enumerate() {
        for name in MESHOPT {
            let packed = extension(view.extensions.as_ref().map(|all| &all.others), name)?;
            views.extend(packed.map(|packed| (index, packed)));
        }
    }
    let sizes = views.iter().map(|(_, packed)| u64::from(packed.count) * u64::from(packed.byte_stride));
    limits::UNPACKED_BYTES.check(sizes.fold(0, u64::saturating_add))?;
    Ok(views.into_par_iter().map(|(index, packed)| (index, unpack(&packed, buffers))).collect())
}

fn unpack(packed: &Packed, buffers: &[Bytes]) -> Result<Bytes> {
    let source = super::slice(buffers, packed.buffer, packed.byte_offset, packed.byte_length)?;
    let (count, stride) = (packed.count as usize, usize::from(packed.byte_stride));
    let unfit = || malformed(format!("meshopt's mode and filter do not suit {count} elements of {stride} bytes"));
    // The library aborts the process on a count or a stride that these guards would refuse.
    let decode = match packed.mode {
        Mode::Attributes if stride.is_multiple_of(4) && (4..=256).contains(&stride) => ffi::meshopt_decodeVertexBuffer,
        Mode::Triangles if matches!(stride, 2 | 4) && count.is_multiple_of(3) => ffi::meshopt_decodeIndexBuffer,
        Mode::Indices if matches!(stride, 2 | 4) => ffi::meshopt_decodeIndexSequence,
        _ => return Err(unfit()),
    };
    let filter = match (packed.filter, stride) {
        (Filter::None, _) => None,
        (Filter::Octahedral, 4 | 8) => Some(ffi::meshopt_decodeFilterOct as unsafe extern "C" fn(_, _, _)),
        (Filter::Color, 4 | 8) => Some(ffi::meshopt_decodeFilterColor as _),
        (Filter::Quaternion, 8) => Some(ffi::meshopt_decodeFilterQuat as _),
        (Filter::Exponential, _) if stride.is_multiple_of(4) => Some(ffi::meshopt_decodeFilterExp as _),
        _ => return Err(unfit()),
    };
    // At its best, two bits stand for one byte of each of 256 vertices.
    if count * stride > 1024 * source.len() {
        return Err(malformed("its meshopt data is too short for its count"));
    }
    let mut words = vec![0u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` is aligned for every element type and holds `count * stride` bytes, and the guards above are the
    // library's preconditions. Its safe wrappers need the stride at compile time.
    unsafe {
        if decode(words.as_mut_ptr().cast(), count, stride, source.as_ptr(), source.len()) != 0 {
            return Err(malformed("its meshopt data is damaged"));
        }
        if let Some(filter) = filter {
            filter(words.as_mut_ptr().cast(), count, stride);
        }
    }
    Ok(Bytes::from_owner(Words(words)).slice(..count * stride))
}

struct Words(Vec<u32>);

impl AsRef<[u8]> for Words {
    fn as_ref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}
