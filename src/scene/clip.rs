use crate::source::has_extension;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub tracks: Vec<Track>,
}

impl Clip {
    pub fn duration_s(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times_s.last().copied()).fold(0.0, f32::max)
    }
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Track {
    /// An index into [`super::Scene::nodes`].
    pub node: usize,
    pub property: Animated,
    pub interpolation: Interpolation,
    /// At least one, in rising order.
    pub times_s: Arc<[f32]>,
    /// The same count of numbers for each key. A cubic key has its incoming tangent, its value and its outgoing one.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Animated {
    Translation,
    Rotation,
    Scale,
    /// The weights of the mesh's blend shapes from this one on.
    Shapes {
        first: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    Cubic,
}

/// By its name alone.
pub fn is_model_file(path: &Path) -> bool {
    has_extension(path, &["glb", "gltf", "vrm", "fbx"])
}

/// Splits `FILE` or `FILE#CLIP`, if it names a model file.
pub fn split_clip(text: &str) -> Option<(&str, Option<&str>)> {
    let has_clips = |path: &Path| is_model_file(path) || has_extension(path, &["vrma"]);
    let splits = text.match_indices('#').map(|(at, _)| (&text[..at], Some(&text[at + 1..])));
    splits.chain([(text, None)]).find(|(path, _)| has_clips(path.as_ref()))
}
