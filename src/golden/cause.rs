//! What lies under the pixels that changed.

use std::collections::BTreeMap;
use std::fmt;

use glam::{UVec2, Vec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Printable;
use crate::stage::{Frame, Hit, Ray};

/// Rays are cast through this many changed pixels, which gives shares to within a few percent.
const SAMPLES: usize = 256;
const MOST_CAUSES: usize = 5;
const MOST_NODES: usize = 3;

#[derive(Debug, Serialize, Deserialize)]
pub struct Cause {
    /// Of the changed pixels.
    pub share: f32,
    /// `None` for the background.
    pub material: Option<String>,
    pub file: Option<String>,
    pub nodes: Vec<String>,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match (&self.material, &self.file) {
            (None, _) => "the background or the ground".to_owned(),
            (Some(_), Some(file)) if file.ends_with(".dh-mat") => file.clone(),
            (Some(name), Some(file)) => format!("material `{name}` of {file}"),
            (Some(name), None) => format!("material `{name}`"),
        };
        let nodes = if self.nodes.is_empty() { String::new() } else { format!(" ({})", self.nodes.join(", ")) };
        write!(f, "{:.0}% on {}", 100.0 * self.share, Printable(&(what + &nodes)))
    }
}

/// The largest first.
pub fn causes(frame: &Frame<'_>, changed: &[UVec2]) -> Vec<Cause> {
    let count = changed.len().min(SAMPLES);
    let under = |sample: usize| {
        let pixel = changed[(2 * sample + 1) * changed.len() / (2 * count)];
        let left = frame.panels.iter().map(|panel| panel.left).rfind(|left| *left <= pixel.x).unwrap_or(0);
        let size = UVec2::new(frame.panel_width, frame.shot.size.height).as_vec2();
        let at = ((pixel.with_x(pixel.x - left).as_vec2() + 0.5) / size - 0.5) * Vec2::new(2.0, -2.0);
        Ray::through(&frame.viewpoint, at).first_seen(&frame.stage.posed)
    };
    let mut by_material: BTreeMap<_, Vec<Option<String>>> = BTreeMap::new();
    for hit in (0..count).into_par_iter().map(under).collect::<Vec<_>>() {
        let material = hit.as_ref().map(|hit| &hit.batch.item.material);
        let key = (material.map(|own| own.name.clone()), material.and_then(|own| own.file.clone()));
        by_material.entry(key).or_default().push(hit.map(|hit| node_name(frame, &hit)));
    }
    let mut causes = Vec::from_iter(by_material.into_iter().map(|((material, file), mut names)| {
        names.sort_unstable();
        let mut nodes = Vec::from_iter(names.chunk_by(PartialEq::eq));
        nodes.sort_by_key(|same| std::cmp::Reverse(same.len()));
        let nodes = nodes.iter().filter_map(|same| same[0].clone()).take(MOST_NODES).collect();
        Cause { share: names.len() as f32 / count as f32, material, file, nodes }
    }));
    causes.sort_by(|a, b| b.share.total_cmp(&a.share));
    causes.retain(|cause| cause.share >= 0.005);
    causes.truncate(MOST_CAUSES);
    causes
}

/// In a map, an instance goes by its entity's name.
fn node_name(frame: &Frame<'_>, Hit { placement, .. }: &Hit<'_>) -> String {
    let scene = &frame.stage.asset.scene;
    let in_map = scene.map.as_ref().zip(placement.entity());
    in_map.map_or_else(|| scene.nodes[placement.node].name.clone(), |(map, entity)| map.path(entity))
}
