//! A scene as plain data, in glTF's space: right-handed, +Y up, metres.

mod bounds;
mod geometry;
mod material;
mod node;
mod shared;
mod sphere;
mod texture;

use std::collections::HashSet;

pub use self::bounds::Bounds;
pub use self::geometry::{Geometry, Influence, MorphDelta, Topology};
pub use self::material::{AlphaMode, Material, Shading};
pub use self::node::{Camera, Light, LightKind, Mesh, Node, Part, Projection, Shape, Skin, Transform};
pub use self::shared::Shared;
pub use self::sphere::sphere;
pub use self::texture::{Channel, Filter, Image, ImageData, Sampler, Sampling, Texture, UvTransform, Wrap};
use crate::diagnostic::{Code, Diagnostic, Result, suggest};

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Every parent comes before its children.
    pub nodes: Vec<Node>,
}

impl Scene {
    /// Adds all of `other`, hanging its top nodes under `parent`.
    pub fn append(&mut self, other: Scene, parent: Option<usize>) {
        let offset = self.nodes.len();
        self.nodes.extend(other.nodes.into_iter().map(|mut node| {
            node.parent = node.parent.map(|own| own + offset).or(parent);
            let skins = node.mesh.iter_mut().flat_map(|mesh| &mut mesh.skin);
            skins.flat_map(|skin| &mut skin.joints).for_each(|joint| *joint += offset);
            node
        }));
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
        let matching = |test: &dyn Fn(usize) -> bool| (0..self.nodes.len()).filter(|&node| test(node)).collect();
        let mut found: Vec<usize> = matching(&|node| self.has_path(node, target));
        if found.is_empty() {
            found = matching(&|node| self.nodes[node].name == target);
        }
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
        self.materials().into_iter().flat_map(|material| material.textures()).map(|texture| &texture.image)
    }
}
