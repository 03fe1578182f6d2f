//! Changes to a scene's hierarchy that keep its indices true.

use glam::Affine3A;

use super::{Node, Scene};

impl Scene {
    /// Adds all of `other`, hanging its top nodes under `parent`.
    pub fn append(&mut self, mut other: Scene, parent: Option<usize>) {
        let offset = self.nodes.len();
        other.renumber(|node| Some(node + offset));
        self.nodes.extend(other.nodes.into_iter().map(|node| Node { parent: node.parent.or(parent), ..node }));
        self.clips.extend(other.clips);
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

    /// For each node, whether it is `root` or lies under it.
    pub fn subtree(&self, root: usize) -> Vec<bool> {
        let mut inside = vec![false; self.nodes.len()];
        for index in root..self.nodes.len() {
            inside[index] = index == root || self.nodes[index].parent.is_some_and(|parent| inside[parent]);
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
        for clip in &mut self.clips {
            clip.tracks.retain_mut(|track| new_index(track.node).map(|node| track.node = node).is_some());
        }
    }
}
