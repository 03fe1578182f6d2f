//! The shortest target that finds each node.

use std::collections::HashMap;

use crate::scene::Scene;

pub struct Targets<'a> {
    scene: &'a Scene,
    paths: Vec<String>,
    /// How many meshes, or else how many other nodes, have each name and each path.
    named: HashMap<(bool, &'a str), u32>,
    pathed: HashMap<(bool, String), u32>,
}

impl<'a> Targets<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (paths, mut named, mut pathed) = (scene.paths(), HashMap::new(), HashMap::new());
        for (node, path) in scene.nodes.iter().zip(&paths) {
            *named.entry((node.mesh.is_some(), node.name.as_str())).or_default() += 1;
            *pathed.entry((node.mesh.is_some(), path.clone())).or_default() += 1;
        }
        Self { scene, paths, named, pathed }
    }

    /// Its name, else its path, or why neither will do.
    pub fn of(&self, node: usize) -> Result<&str, String> {
        let (name, path) = (self.scene.nodes[node].name.as_str(), &self.paths[node]);
        let is_mesh = self.scene.nodes[node].mesh.is_some();
        if self.pathed[&(is_mesh, path.clone())] > 1 {
            return Err(format!("several nodes have the path `{path}`, so nothing can target one"));
        }
        Ok(if self.named[&(is_mesh, name)] == 1 { name } else { path })
    }
}
