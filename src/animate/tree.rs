//! A scene's hierarchy in motion.

use glam::Affine3A;

use crate::scene::Scene;

#[derive(Clone, Debug)]
pub(super) struct Tree {
    pub parents: Vec<Option<usize>>,
    /// Each node's place in its parent.
    pub local: Vec<Affine3A>,
    /// Each node's place when it was last updated.
    pub world: Vec<Affine3A>,
    /// What the top nodes hang from.
    pub world_from_root: Affine3A,
}

impl Tree {
    pub fn new(scene: &Scene) -> Self {
        Self {
            parents: scene.nodes.iter().map(|node| node.parent).collect(),
            local: scene.nodes.iter().map(|node| node.transform.matrix()).collect(),
            world: scene.world_from_nodes(),
            world_from_root: Affine3A::IDENTITY,
        }
    }

    /// Where a node was when it was last updated. With no node, the root.
    #[inline]
    pub fn world_from(&self, node: Option<usize>) -> &Affine3A {
        node.map_or(&self.world_from_root, |node| &self.world[node])
    }

    /// Where a node is now, whatever has been updated.
    pub fn locate(&self, node: Option<usize>) -> Affine3A {
        self.world_from_root * self.lineage(node).fold(Affine3A::IDENTITY, |below, node| self.local[node] * below)
    }

    pub fn lineage(&self, node: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(node, |&node| self.parents[node])
    }

    /// Brings `nodes`, of which parents come first, up to date.
    #[inline]
    pub fn update(&mut self, nodes: impl IntoIterator<Item = usize>) {
        for node in nodes {
            self.world[node] = *self.world_from(self.parents[node]) * self.local[node];
        }
    }

    /// `nodes` and all that they hang from, parents first.
    pub fn with_ancestors(&self, nodes: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut is_needed = vec![false; self.parents.len()];
        for node in nodes {
            _ = self.lineage(Some(node)).find(|&above| std::mem::replace(&mut is_needed[above], true));
        }
        (0..is_needed.len()).filter(|&node| is_needed[node]).collect()
    }
}
