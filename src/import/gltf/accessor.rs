//! Accessors: interleaved, sparse, quantised or with no data at all. The one place where buffers are indexed.

use std::sync::atomic::Ordering;

use bytes::Bytes;
use gltf::json::Index;
use gltf::json::accessor::{ComponentType, sparse::Sparse};

use super::Gltf;
use super::document::{lookup, malformed, valid};
use crate::diagnostic::Result;
use crate::limits;

/// An accessor whose byte ranges have been checked.
pub struct Accessor<'a> {
    gltf: &'a Gltf<'a>,
    index: usize,
    pub count: usize,
    components: usize,
    dense: Option<Elements>,
    /// The elements that sparse storage replaces, and their values.
    sparse: Option<(Vec<u32>, Elements)>,
}

struct Elements {
    bytes: Bytes,
    stride: usize,
    component: ComponentType,
    normalized: bool,
}

/// The elements to read.
#[derive(Clone, Copy)]
pub enum Pick<'a> {
    All,
    /// These, in rising order.
    Only(&'a [u32]),
}

/// A type that components are converted to. `f64` holds every component type exactly.
pub trait Component: Copy {
    fn from_f64(value: f64) -> Self;
}

impl Component for f32 {
    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Component for u32 {
    fn from_f64(value: f64) -> Self {
        value as u32
    }
}

impl<'a> Gltf<'a> {
    pub(super) fn accessor(&'a self, index: usize) -> Result<Accessor<'a>> {
        let json = lookup(&self.document.accessors, index, "accessor")?;
        let open = || {
            let (component, count) = (valid(json.component_type, "componentType")?.0, json.count.0);
            let components = valid(json.type_, "type")?.multiplicity();
            let layout = Layout { component, components, normalized: json.normalized };
            let offset = json.byte_offset.map_or(0, |offset| offset.0);
            let dense = json.buffer_view.map(|view| self.elements(view.value(), offset, count, layout)).transpose()?;
            if dense.is_none() {
                limits::UNSTORED_ELEMENTS.check(count)?;
            }
            let sparse = json.sparse.as_ref().map(|sparse| self.sparse(sparse, count, layout)).transpose()?;
            Ok(Accessor { gltf: self, index, count: count as usize, components, dense, sparse })
        };
        open().map_err(|error: crate::Diagnostic| error.about(format_args!("accessor {index}")))
    }

    /// How many elements an accessor says that it has; 0 if there is none.
    pub(super) fn declared_count(&self, index: Option<Index<gltf::json::Accessor>>) -> u64 {
        index.and_then(|index| self.document.accessors.get(index.value())).map_or(0, |own| own.count.0)
    }

    /// Stands for the accessor `index`, whose values were compressed.
    pub(super) fn accessor_of_floats(&'a self, index: usize, values: &[f32], components: usize) -> Accessor<'a> {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let dense = Some(Elements { bytes, stride: 4 * components, component: ComponentType::F32, normalized: false });
        Accessor { gltf: self, index, count: values.len() / components.max(1), components, dense, sparse: None }
    }

    fn elements(&self, view: usize, offset: u64, count: u64, layout: Layout) -> Result<Elements> {
        let (bytes, stride) = self.view(view)?;
        let size = layout.component.size() * layout.components;
        let stride = stride.unwrap_or(size);
        let span =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
        let end = offset.saturating_add(span);
        if end > bytes.len() as u64 {
            return Err(malformed(format!("it ends at byte {end}, but buffer view {view} has {}", bytes.len())));
        }
        let Layout { component, normalized, .. } = layout;
        Ok(Elements { bytes: bytes.slice(offset as usize..), stride, component, normalized })
    }

    fn sparse(&self, sparse: &Sparse, count: u64, layout: Layout) -> Result<(Vec<u32>, Elements)> {
        let Sparse { indices, values, .. } = sparse;
        self.count_read(sparse.count.0)?;
        let component = valid(indices.component_type, "componentType")?.0;
        let scalar = Layout { component, components: 1, normalized: false };
        let places = self.elements(indices.buffer_view.value(), indices.byte_offset.0, sparse.count.0, scalar)?;
        let places: Vec<_> = (0..sparse.count.0 as usize).map(|entry| places.get(entry, 1, [0u32])[0]).collect();
        if let Some(beyond) = places.iter().find(|&&place| u64::from(place) >= count) {
            return Err(malformed(format!("sparse index {beyond} is past its {count} elements")));
        }
        Ok((places, self.elements(values.buffer_view.value(), values.byte_offset.0, sparse.count.0, layout)?))
    }

    fn count_read(&self, elements: u64) -> Result<()> {
        limits::MODEL_ELEMENTS.check(elements)?;
        limits::MODEL_ELEMENTS.check(self.elements_read.fetch_add(elements, Ordering::Relaxed) + elements)
    }
}

#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    components: usize,
    normalized: bool,
}

impl Elements {
    /// Lays the first `components` values of an element over `values`.
    #[inline]
    fn get<T: Component, const N: usize>(&self, element: usize, components: usize, mut values: [T; N]) -> [T; N] {
        let bytes = &self.bytes[element * self.stride..];
        let scaled = |value: f64, largest: f64| if self.normalized { (value / largest).max(-1.0) } else { value };
        for (i, value) in values.iter_mut().enumerate().take(components) {
            *value = T::from_f64(match self.component {
                ComponentType::F32 => f32::from_le_bytes(bytes.as_chunks().0[i]).into(),
                ComponentType::U32 => u32::from_le_bytes(bytes.as_chunks().0[i]).into(),
                ComponentType::U16 => scaled(u16::from_le_bytes(bytes.as_chunks().0[i]).into(), 65535.0),
                ComponentType::I16 => scaled(i16::from_le_bytes(bytes.as_chunks().0[i]).into(), 32767.0),
                ComponentType::U8 => scaled(bytes[i].into(), 255.0),
                ComponentType::I8 => scaled(bytes[i].cast_signed().into(), 127.0),
            });
        }
        values
    }
}

impl Accessor<'_> {
    /// Reads elements of exactly `N` components.
    pub fn read<T: Component, const N: usize>(&self, pick: Pick<'_>) -> Result<Vec<[T; N]>> {
        self.read_padded(pick, N, T::from_f64(0.0))
    }

    /// Reads elements of `fewest` to `N` components, filling them out with `padding`.
    pub fn read_padded<T: Component, const N: usize>(
        &self,
        pick: Pick<'_>,
        fewest: usize,
        padding: T,
    ) -> Result<Vec<[T; N]>> {
        self.check(pick, fewest..=N)?;
        let length = if let Pick::Only(elements) = pick { elements.len() } else { self.count };
        self.gltf.count_read(length as u64)?;
        if self.dense.is_none() {
            let before = self.gltf.unstored_read.fetch_add(length as u64, Ordering::Relaxed);
            limits::UNSTORED_ELEMENTS.check(before + length as u64)?;
        }
        let blank = std::array::from_fn(|i| if i < self.components { T::from_f64(0.0) } else { padding });
        let mut values = vec![blank; length];
        self.each_stored(pick, blank, |slot, value| values[slot] = value);
        Ok(values)
    }

    /// Visits only the picked elements that the file stores, giving each one's place among the picked. Sparse values
    /// come last, and replace earlier ones.
    pub fn read_stored<const N: usize>(&self, pick: Pick<'_>, visit: impl FnMut(usize, [f32; N])) -> Result<()> {
        self.check(pick, N..=N + 1)?;
        if let (Some(_), Pick::Only(elements)) = (&self.dense, pick) {
            self.gltf.count_read(elements.len() as u64)?;
        }
        self.each_stored(pick, [0.0; N], visit);
        Ok(())
    }

    fn check(&self, pick: Pick<'_>, components: std::ops::RangeInclusive<usize>) -> Result<()> {
        let Self { index, count, .. } = *self;
        if !components.contains(&self.components) {
            let (has, needs) = (self.components, components.start());
            return Err(malformed(format!("accessor {index} has {has} components where {needs} are needed")));
        }
        match pick {
            Pick::Only(&[.., last]) if last as usize >= count => {
                Err(malformed(format!("accessor {index} has {count} elements, too few for vertex {last}")))
            }
            _ => Ok(()),
        }
    }

    fn each_stored<T: Component, const N: usize>(
        &self,
        pick: Pick<'_>,
        blank: [T; N],
        mut visit: impl FnMut(usize, [T; N]),
    ) {
        if let Some(dense) = &self.dense {
            let mut emit = |slot, element| visit(slot, dense.get(element, self.components, blank));
            match pick {
                Pick::All => (0..self.count).for_each(|element| emit(element, element)),
                Pick::Only(elements) => elements.iter().enumerate().for_each(|(slot, &e)| emit(slot, e as usize)),
            }
        }
        let Some((places, values)) = &self.sparse else { return };
        for (entry, place) in places.iter().enumerate() {
            let slot =
                if let Pick::Only(picked) = pick { picked.binary_search(place).ok() } else { Some(*place as usize) };
            if let Some(slot) = slot {
                visit(slot, values.get(entry, self.components, blank));
            }
        }
    }
}
