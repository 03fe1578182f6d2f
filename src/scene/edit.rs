//! Changes to a scene's hierarchy that keep its indices true.

use std::collections::HashSet;

use glam::{Affine3A, Vec3};

use super::{Bone, Node, Scene, SpringChain};

impl Scene {
    /// Adds all of `other`, hanging its top nodes under `parent`. The scene keeps its own rig and expressions, and takes
    /// those of `other` where it has none.
    pub fn append(&mut self, mut other: Scene, parent: Option<usize>) {
        let offset = self.nodes.len();
        other.renumber(|node| Some(node + offset));
        other.rename_colliders(self);
        self.nodes.extend(other.nodes.into_iter().map(|node| Node { parent: node.parent.or(parent), ..node }));
        self.clips.extend(other.clips);
        self.rig = self.rig.take().or(other.rig);
        self.rest_expression = self.rest_expression.take().or(other.rest_expression);
        for expression in other.expressions {
            match self.expressions.iter_mut().find(|own| own.name == expression.name) {
                Some(own) => own.shapes.extend(expression.shapes.into_iter().filter(|bind| bind.mesh.is_some())),
                None => self.expressions.push(expression),
            }
        }
        self.constraints.extend(other.constraints);
        self.springs.extend(other.springs);
        self.colliders.extend(other.colliders);
        self.licences.extend(other.licences);
    }

    /// Gives a new name to each collider whose own `host` has taken, so that chains keep the ones that they meant.
    fn rename_colliders(&mut self, host: &Scene) {
        let taken: HashSet<_> = host.colliders.iter().map(|collider| &collider.name).collect();
        let own: HashSet<_> = self.colliders.iter().map(|collider| collider.name.clone()).collect();
        let listed = self.springs.iter_mut().flat_map(|chain| &mut chain.colliders).flatten();
        for name in self.colliders.iter_mut().map(|collider| &mut collider.name).chain(listed) {
            if taken.contains(name) && own.contains(name) {
                *name = format!("{name}#{}", host.nodes.len());
            }
        }
    }

    /// Adds spring chains. They take their nodes over from any chain that had them.
    pub fn add_springs(&mut self, chains: Vec<SpringChain>) {
        let taken: HashSet<_> = chains.iter().flat_map(|chain| &chain.joints).map(|joint| joint.node).collect();
        self.springs.retain_mut(|chain| {
            chain.joints.retain(|joint| !taken.contains(&joint.node));
            !chain.joints.is_empty()
        });
        self.springs.extend(chains.into_iter().filter(|chain| !chain.joints.is_empty()));
    }

    /// Where `lower` is in the space of `node`, if it lies under it.
    pub fn offset_below(&self, node: usize, lower: usize) -> Option<Vec3> {
        self.lineage(lower).skip(1).find(|&above| above == node)?;
        let between = self.lineage(lower).take_while(|&above| above != node);
        Some(between.fold(Vec3::ZERO, |below, node| self.nodes[node].transform.matrix().transform_point3(below)))
    }

    /// Each node's children.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            node.parent.into_iter().for_each(|parent| children[parent].push(index));
        }
        children
    }

    /// Where every node is in the stored pose.
    pub fn world_from_nodes(&self) -> Vec<Affine3A> {
        let mut world: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            world.push(node.parent.map_or(Affine3A::IDENTITY, |parent| world[parent]) * node.transform.matrix());
        }
        world
    }

    /// For each node, how many metres one unit of its space is when the avatar is at scale 1. A model that scales a
    /// node by more than twenty either way is changing its units, as FBX armatures do, and not its size.
    pub fn node_units_m(&self) -> Vec<f32> {
        let mut units: Vec<f32> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let scale = node.rest.unwrap_or(node.transform).matrix().matrix3.determinant().abs().cbrt();
            let own = if scale.is_normal() && !(0.05..=20.0).contains(&scale) { scale } else { 1.0 };
            units.push(node.unit_m.unwrap_or(node.parent.map_or(1.0, |parent| units[parent]) * own));
        }
        units
    }

    /// A node and then each of its ancestors.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Where a node is in the stored pose. With no node, the world itself.
    pub fn world_from(&self, node: Option<usize>) -> Affine3A {
        let lineage = node.into_iter().flat_map(|node| self.lineage(node));
        lineage.fold(Affine3A::IDENTITY, |below, node| self.nodes[node].transform.matrix() * below)
    }

    /// For each node, whether it is one of `roots` or lies under one.
    pub fn subtrees(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut inside = vec![false; self.nodes.len()];
        roots.into_iter().for_each(|root| inside[root] = true);
        for (index, node) in self.nodes.iter().enumerate() {
            inside[index] |= node.parent.is_some_and(|parent| inside[parent]);
        }
        inside
    }

    /// Puts every parent before its children again after parents were changed, and drops the subtree of `removed`.
    /// No remaining skin may have a joint in that subtree.
    pub fn reorder(&mut self, removed: Option<usize>) {
        let (mut children, mut stack) = (vec![Vec::new(); self.nodes.len()], Vec::new());
        for (index, node) in self.nodes.iter().enumerate().rev().filter(|(index, _)| Some(*index) != removed) {
            node.parent.map_or(&mut stack, |parent| &mut children[parent]).push(index);
        }
        let (mut new_index, mut ordered) = (vec![None; self.nodes.len()], Vec::new());
        while let Some(index) = stack.pop() {
            new_index[index] = Some(ordered.len());
            ordered.push(std::mem::take(&mut self.nodes[index]));
            stack.append(&mut children[index]);
        }
        self.nodes = ordered;
        self.renumber(|node| new_index[node]);
    }

    fn renumber(&mut self, new_index: impl Fn(usize) -> Option<usize>) {
        for node in &mut self.nodes {
            node.parent = node.parent.and_then(&new_index);
            for joint in node.mesh.iter_mut().flat_map(|mesh| &mut mesh.skin).flat_map(|skin| &mut skin.joints) {
                *joint = new_index(*joint).expect("a skin's joints outlive it");
            }
        }
        let survives = |node: &mut usize| new_index(*node).map(|new| *node = new).is_some();
        for clip in &mut self.clips {
            clip.tracks.retain_mut(|track| survives(&mut track.node));
        }
        if let Some(rig) = &mut self.rig {
            Bone::ALL.into_iter().for_each(|bone| rig.bones[bone] = rig.bones[bone].and_then(&new_index));
            rig.custom_bones.retain(|_, node| survives(node));
            rig.eyelids.mesh = rig.eyelids.mesh.and_then(&new_index);
        }
        for expression in &mut self.expressions {
            expression.shapes.retain_mut(|bind| bind.mesh.as_mut().is_none_or(survives));
        }
        self.constraints.retain_mut(|constraint| survives(&mut constraint.node) && survives(&mut constraint.source));
        let gone = self.colliders.extract_if(.., |collider| !survives(&mut collider.node));
        let gone: HashSet<_> = gone.map(|collider| collider.name).collect();
        self.springs.retain_mut(|chain| {
            [chain.center, chain.root] = [chain.center, chain.root].map(|own| own.and_then(&new_index));
            chain.colliders.iter_mut().for_each(|names| names.retain(|name| !gone.contains(name)));
            chain.joints.retain_mut(|joint| survives(&mut joint.node));
            !chain.joints.is_empty()
        });
    }
}
