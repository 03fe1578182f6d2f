//! Which blend shapes an avatar keeps, as a Unity host decides it.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::face::is_mouth_shape;
use crate::scene::{Animated, Geometry, Interpolation, Scene, Shared, Track};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShapePolicy {
    /// Every shape of every model
    #[default]
    All,
    /// Only those that a definition, the rig or an expression names, and those that could move a mouth
    Referenced,
}

impl ShapePolicy {
    /// Drops the shapes that the policy does not keep. The geometry that had them is copied and never changed.
    pub fn apply(self, scene: &mut Scene) {
        if self == Self::All {
            return;
        }
        let bound = scene.expressions.iter().flat_map(|expression| &expression.shapes).map(|bind| &bind.name);
        let set = scene.meshes().flat_map(|(_, mesh)| &mesh.shapes).filter(|shape| shape.is_set);
        let named: HashSet<_> = bound.chain(set.map(|shape| &shape.name)).cloned().collect();
        let is_kept = |name: &str| named.contains(name) || is_mouth_shape(name);
        let mut copies = HashMap::new();
        let mut kept_by_node = vec![Vec::new(); scene.nodes.len()];
        for (node, kept) in scene.nodes.iter_mut().zip(&mut kept_by_node) {
            let Some(mesh) = node.mesh.as_mut().filter(|mesh| !mesh.shapes.is_empty()) else { continue };
            let names = mesh.shapes.iter().map(|shape| shape.name.strip_suffix("_mid").unwrap_or(&shape.name));
            kept.extend(names.enumerate().filter(|(_, name)| is_kept(name)).map(|(index, _)| index));
            mesh.shapes = kept.iter().map(|&shape| mesh.shapes[shape].clone()).collect();
            for part in &mut mesh.parts {
                let copy = || {
                    let targets = kept.iter().map(|&shape| part.geometry.morph_targets.get(shape).cloned());
                    let morph_targets = targets.map(Option::unwrap_or_default).collect();
                    Shared::new(Geometry { morph_targets, ..(*part.geometry).clone() })
                };
                part.geometry = copies.entry((part.geometry.clone(), kept.clone())).or_insert_with(copy).clone();
            }
        }
        for clip in &mut scene.clips {
            clip.tracks = clip.tracks.iter().flat_map(|track| narrowed(track, &kept_by_node[track.node])).collect();
        }
    }
}

/// A track of shapes as one track for each of them that is kept. Any other track is itself.
fn narrowed(track: &Track, kept: &[usize]) -> Vec<Track> {
    let Animated::Shapes { first } = track.property else { return vec![track.clone()] };
    let parts = if track.interpolation == Interpolation::Cubic { 3 } else { 1 };
    let width = track.values.len() / (parts * track.times_s.len());
    let column = |(new, old): (usize, &usize)| {
        let column = old.checked_sub(first).filter(|&column| column < width)?;
        let values = track.values.iter().skip(column).step_by(width).copied().collect();
        Some(Track { property: Animated::Shapes { first: new }, values, ..track.clone() })
    };
    kept.iter().enumerate().filter_map(column).collect()
}
