//! VRM's node constraints, as its specification gives them.

use std::collections::HashMap;

use glam::{Affine3A, Quat, Vec3};

use super::tree::Tree;
use crate::scene::{Constraint, ConstraintKind, Scene, Transform};

#[derive(Clone, Debug)]
pub(super) struct Constraints(Vec<Bound>);

#[derive(Clone, Debug)]
struct Bound {
    constraint: Constraint,
    rest: Quat,
    source_rest: Quat,
}

impl Constraints {
    /// Each comes after those that move what it reads. A cycle is broken where it is first met.
    pub fn new(scene: &Scene) -> Self {
        let mut waiting: HashMap<_, _> = scene.constraints.iter().map(|own| (own.node, *own)).collect();
        let mut ordered = Vec::new();
        for first in &scene.constraints {
            let mut stack = Vec::from_iter(waiting.remove(&first.node));
            while let Some(&constraint) = stack.last() {
                let mut read = scene.lineage(constraint.source).chain(scene.lineage(constraint.node));
                match read.find_map(|node| waiting.remove(&node)) {
                    Some(earlier) => stack.push(earlier),
                    None => ordered.extend(stack.pop()),
                }
            }
        }
        let rest = |node: usize| scene.nodes[node].transform.parts().1;
        let bind = |constraint: Constraint| Bound {
            constraint,
            rest: rest(constraint.node),
            source_rest: rest(constraint.source),
        };
        Self(ordered.into_iter().map(bind).collect())
    }

    pub fn apply(&self, tree: &mut Tree) {
        for &Bound { constraint: Constraint { node, source, kind, weight }, rest, source_rest } in &self.0 {
            let (translation, _, scale) = Transform::Matrix(tree.local[node]).parts();
            let source_now = || Transform::Matrix(tree.local[source]).parts().1;
            let whole = match kind {
                ConstraintKind::Rotation => rest * source_rest.inverse() * source_now(),
                ConstraintKind::Roll(axis) => {
                    let turn = (rest.inverse() * source_now() * source_rest.inverse() * rest).normalize();
                    rest * Quat::from_rotation_arc(axis, turn * axis).inverse() * turn
                }
                ConstraintKind::Aim(axis) => {
                    let parent_from_world = tree.locate(tree.parents[node]).inverse();
                    let target = Vec3::from(parent_from_world.transform_point3a(tree.locate(Some(source)).translation));
                    Quat::from_rotation_arc(rest * axis, (target - translation).normalize_or(rest * axis)) * rest
                }
            };
            let rotation = rest.slerp(whole.normalize(), weight);
            tree.local[node] = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        }
    }
}
