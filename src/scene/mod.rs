//! A scene as plain data, in glTF's space: right-handed, +Y up, metres.

mod bounds;
mod clip;
mod edit;
mod geometry;
mod lane;
mod material;
mod node;
mod shared;
mod sphere;
mod texture;

use std::collections::HashSet;

pub use self::bounds::Bounds;
pub use self::clip::{Animated, Clip, Interpolation, Track};
pub use self::geometry::{Geometry, Influence, MorphDelta, Topology};
pub use self::lane::{Lane, Resize};
pub use self::material::{AlphaMode, Material, Property, Shading, UnityOverride};
pub use self::node::{Camera, Light, LightKind, Mesh, Node, Part, Projection, Shape, Skin, Transform};
pub use self::shared::Shared;
pub use self::sphere::sphere;
pub use self::texture::{Channel, Filter, Image, ImageData, Sampler, Sampling, Texture, UvTransform, Wrap};
use crate::diagnostic::{Code, Diagnostic, Result, suggest};

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Every parent comes before its children.
    pub nodes: Vec<Node>,
    pub clips: Vec<Clip>,
}

impl Scene {
    /// A ball of the material, one metre across.
    pub fn preview(material: Shared<Material>) -> Self {
        let mesh = Mesh { parts: vec![Part { geometry: Shared::new(sphere(0.5, 48)), material }], ..Mesh::default() };
        Self {
            nodes: vec![Node { name: "Preview".to_owned(), mesh: Some(mesh), ..Node::default() }],
            clips: Vec::new(),
        }
    }

    /// Each node's path: the names from its top node down, joined by `/`.
    pub fn paths(&self) -> Vec<String> {
        let mut paths: Vec<String> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            paths.push(
                node.parent.map_or_else(|| node.name.clone(), |parent| format!("{}/{}", paths[parent], node.name)),
            );
        }
        paths
    }

    /// The node with the path `target`, else the one node with that name.
    pub fn find(&self, target: &str) -> Result<usize> {
        self.find_preferring(target, |_| true)
    }

    /// As [`Self::find`], but a bone wins over a mesh of the same name.
    pub fn find_parent(&self, target: &str) -> Result<usize> {
        self.find_preferring(target, |node| node.mesh.is_none())
    }

    /// As [`Self::find`], but a mesh wins over a bone of the same name.
    pub fn find_mesh(&self, target: &str) -> Result<usize> {
        self.find_preferring(target, |node| node.mesh.is_some())
    }

    fn find_preferring(&self, target: &str, is_preferred: impl Fn(&Node) -> bool) -> Result<usize> {
        let with_slashes = target.contains('\\').then(|| target.replace('\\', "/"));
        let rank = |index: usize| {
            let node = &self.nodes[index];
            let by_path =
                self.has_path(index, target) || with_slashes.as_ref().is_some_and(|path| self.has_path(index, path));
            (by_path || node.name == target).then(|| (is_preferred(node), by_path, !node.is_follower))
        };
        let ranked: Vec<_> = (0..self.nodes.len()).filter_map(|index| Some((rank(index)?, index))).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        let found: Vec<usize> =
            ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, index)| index).collect();
        if let [node] = found[..] {
            return Ok(node);
        }
        let paths = self.paths();
        let (message, remedy) = if found.is_empty() {
            let names = self.nodes.iter().map(|node| &node.name);
            let remedy = if target.contains('/') { suggest(target, &paths) } else { suggest(target, names) };
            (format!("no node has the path or name `{target}`"), remedy)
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

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.nodes.iter().flat_map(|node| &node.mesh).flat_map(|mesh| &mesh.parts)
    }

    /// The materials in use, each once, in the order of the nodes.
    pub fn materials(&self) -> Vec<&Shared<Material>> {
        let mut seen = HashSet::new();
        self.parts().map(|part| &part.material).filter(|material| seen.insert(*material)).collect()
    }

    /// The images that the materials use, with repeats.
    pub fn images(&self) -> impl Iterator<Item = &Shared<Image>> {
        let textures = self.materials().into_iter().flat_map(|material| material.textures());
        textures.flat_map(|texture| &texture.lanes).filter_map(Lane::image)
    }
}
