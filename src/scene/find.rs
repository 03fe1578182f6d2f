//! Finds the node that a target names.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::{Bone, Node, Scene};
use crate::diagnostic::{Code, Diagnostic, Result, suggest};

/// A scene's nodes by name, for many searches. It is filled by the first, and holds until nodes are added or moved.
#[derive(Default)]
pub struct NameIndex(OnceCell<HashMap<String, Vec<usize>>>);

impl NameIndex {
    /// As [`Scene::find_mesh`].
    pub fn find_mesh(&self, scene: &Scene, target: &str) -> Result<usize> {
        let index = self.0.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            scene
                .nodes
                .iter()
                .enumerate()
                .for_each(|(node, own)| index.entry(own.name.clone()).or_default().push(node));
            index
        });
        // A name may hold slashes of its own, so any tail of a path can be one.
        let paths = [target, &target.replace('\\', "/")];
        let tails = paths.iter().flat_map(|path| {
            [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1)).map(|at| &path[at..])
        });
        let mut candidates = Vec::from_iter(tails.filter_map(|tail| index.get(tail)).flatten().copied());
        candidates.sort_unstable();
        candidates.dedup();
        scene.find_among(candidates.into_iter(), target, None, |node| node.mesh.is_some())
    }
}

impl Scene {
    /// The node with the path `target`, else the one node with that name, else the rig's bone with that name.
    pub fn find(&self, target: &str) -> Result<usize> {
        self.find_preferring(target, None, |_| true)
    }

    /// As [`Self::find`], but a bone wins over a mesh of the same name.
    pub fn find_parent(&self, target: &str) -> Result<usize> {
        self.find_preferring(target, None, |node| node.mesh.is_none())
    }

    /// As [`Self::find`], but a mesh wins over a bone of the same name.
    pub fn find_mesh(&self, target: &str) -> Result<usize> {
        self.find_preferring(target, None, |node| node.mesh.is_some())
    }

    /// As [`Self::find_parent`], but only among `within` and the nodes under it.
    pub fn find_bone(&self, target: &str, within: Option<usize>) -> Result<usize> {
        self.find_preferring(target, within, |node| node.mesh.is_none())
    }

    fn find_preferring(
        &self,
        target: &str,
        within: Option<usize>,
        is_preferred: impl Fn(&Node) -> bool,
    ) -> Result<usize> {
        self.find_among(0..self.nodes.len(), target, within, is_preferred)
    }

    fn find_among(
        &self,
        candidates: impl Iterator<Item = usize>,
        target: &str,
        within: Option<usize>,
        is_preferred: impl Fn(&Node) -> bool,
    ) -> Result<usize> {
        let with_slashes = target.contains('\\').then(|| target.replace('\\', "/"));
        let is_within = |index: usize| within.is_none_or(|root| self.lineage(index).any(|above| above == root));
        let rank = |index: usize| {
            let node = &self.nodes[index];
            let by_path =
                self.has_path(index, target) || with_slashes.as_ref().is_some_and(|path| self.has_path(index, path));
            ((by_path || node.name == target) && is_within(index))
                .then(|| (is_preferred(node), by_path, !node.is_follower))
        };
        let ranked: Vec<_> = candidates.filter_map(|index| Some((rank(index)?, index))).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        let found: Vec<usize> =
            ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, index)| index).collect();
        if let [node] = found[..] {
            return Ok(node);
        }
        let custom = self.rig.as_ref().and_then(|rig| rig.custom_bones.get(target).copied());
        if let Some(node) = custom.or(self.bone(Bone::named(target))).filter(|&node| is_within(node)) {
            return Ok(node);
        }
        let paths = self.paths();
        let (message, remedy) = if found.is_empty() {
            let names = self.nodes.iter().map(|node| &node.name);
            let remedy = if target.contains('/') { suggest(target, &paths) } else { suggest(target, names) };
            let under = within.map(|root| format!(" under `{}`", self.nodes[root].name)).unwrap_or_default();
            (format!("no node{under} has the path or name `{target}`"), remedy)
        } else {
            let remedy = format!("give a whole path, such as `{}`, or rename the nodes", paths[found[0]]);
            (format!("{} nodes match `{target}`", found.len()), remedy)
        };
        Err(Diagnostic::error(Code::BadTarget, message, remedy))
    }

    fn has_path(&self, mut node: usize, mut path: &str) -> bool {
        while let Some(above) = path.strip_suffix(&self.nodes[node].name) {
            match (self.nodes[node].parent, above.strip_suffix('/')) {
                (Some(parent), Some(above)) => (node, path) = (parent, above),
                (parent, _) => return parent.is_none() && above.is_empty(),
            }
        }
        false
    }
}
