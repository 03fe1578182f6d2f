//! A clip, ready to be played on the scene that it came with.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::sample::{sample, unit_rotation};
use crate::scene::{Animated, Clip, Scene, Track};

#[derive(Clone, Debug)]
pub struct Playback {
    pub duration_s: f32,
    nodes: Arc<[Moved]>,
    shapes: Arc<[Track]>,
}

#[derive(Debug)]
struct Moved {
    node: usize,
    stored: (Vec3, Quat, Vec3),
    tracks: Vec<Track>,
}

impl Playback {
    pub fn new(scene: &Scene, clip: &Clip) -> Self {
        let (shapes, transforms): (Vec<_>, _) =
            clip.tracks.iter().cloned().partition(|track| matches!(track.property, Animated::Shapes { .. }));
        let mut by_node: BTreeMap<usize, Vec<Track>> = BTreeMap::new();
        transforms.into_iter().for_each(|track| by_node.entry(track.node).or_default().push(track));
        let moved = |(node, tracks): (usize, _)| Moved { node, stored: scene.nodes[node].transform.parts(), tracks };
        Self { duration_s: clip.duration_s(), nodes: by_node.into_iter().map(moved).collect(), shapes: shapes.into() }
    }

    /// It shows its last key at its very end, and loops after that.
    fn looped(&self, time_s: f64) -> f32 {
        let loops = time_s as f32 > self.duration_s && self.duration_s > 0.0;
        (if loops { time_s % f64::from(self.duration_s) } else { time_s }) as f32
    }

    pub fn move_nodes(&self, time_s: f64, local: &mut [Affine3A]) {
        let time_s = self.looped(time_s);
        for Moved { node, stored, tracks } in &*self.nodes {
            let (mut translation, mut rotation, mut scale) = *stored;
            for track in tracks {
                let mut value = [0.0; 4];
                sample(track, time_s, &mut value);
                match track.property {
                    Animated::Translation => translation = Vec3::from_slice(&value),
                    Animated::Rotation => rotation = unit_rotation(&value),
                    _ => scale = Vec3::from_slice(&value),
                }
            }
            local[*node] = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        }
    }

    pub fn move_shapes(&self, time_s: f64, shape_weights: &mut [Vec<f32>]) {
        for track in &*self.shapes {
            let Animated::Shapes { first } = track.property else { continue };
            sample(track, self.looped(time_s), shape_weights[track.node].get_mut(first..).unwrap_or_default());
        }
    }
}
