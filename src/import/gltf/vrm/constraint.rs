//! `VRMC_node_constraint`.

use glam::Vec3;
use serde::Deserialize;

use super::{Index, Reader};
use crate::import::gltf::extensions::NODE_CONSTRAINT;
use crate::scene::{Constraint, ConstraintKind};

#[derive(Deserialize)]
struct Choice {
    roll: Option<Settings>,
    aim: Option<Settings>,
    rotation: Option<Settings>,
}

#[derive(Deserialize)]
struct Settings {
    source: Index,
    weight: Option<f32>,
    /// `X`, or `PositiveX` or `NegativeX`, and so on.
    #[serde(default, rename = "rollAxis", alias = "aimAxis")]
    axis: String,
}

impl Settings {
    fn axis(&self) -> Vec3 {
        let along = ['X', 'Y', 'Z'].iter().position(|&letter| self.axis.ends_with(letter));
        Vec3::AXES[along.unwrap_or(0)] * if self.axis.starts_with("Negative") { -1.0 } else { 1.0 }
    }
}

impl Reader<'_> {
    pub(super) fn constraints(&mut self) {
        for (index, json) in self.gltf.document.nodes.iter().enumerate() {
            let extension = json.extensions.as_ref().and_then(|all| all.others.get(NODE_CONSTRAINT));
            let Some((extension, node)) = extension.zip(self.kept[index]) else { continue };
            let (kind, settings) = match self.part(extension, "constraint") {
                Some(Choice { roll: Some(roll), .. }) => (ConstraintKind::Roll(roll.axis()), roll),
                Some(Choice { aim: Some(aim), .. }) => (ConstraintKind::Aim(aim.axis()), aim),
                Some(Choice { rotation: Some(rotation), .. }) => (ConstraintKind::Rotation, rotation),
                _ => continue,
            };
            let weight = settings.weight.unwrap_or(1.0).clamp(0.0, 1.0);
            let source = self.node(settings.source, &format!("the constraint of node {index}"));
            self.scene.constraints.extend(source.map(|source| Constraint { node, source, kind, weight }));
        }
    }
}
