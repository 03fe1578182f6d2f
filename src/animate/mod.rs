//! A scene into a pose, and a pose into deformed vertices.

mod deform;

use glam::Affine3A;

pub use self::deform::deform;
use crate::scene::{Scene, Skin};

/// Where every node of a scene is.
#[derive(Clone, Debug)]
pub struct Pose {
    pub world_from_node: Vec<Affine3A>,
}

impl Pose {
    /// The pose that the file stores.
    pub fn stored(scene: &Scene) -> Self {
        let mut world_from_node: Vec<Affine3A> = Vec::with_capacity(scene.nodes.len());
        for node in &scene.nodes {
            let local = node.transform.matrix();
            world_from_node.push(node.parent.map_or(local, |parent| world_from_node[parent] * local));
        }
        Self { world_from_node }
    }

    /// For each joint of a skin, the matrix that carries a vertex of the mesh into the world.
    pub fn joint_matrices(&self, skin: &Skin) -> Vec<Affine3A> {
        skin.joints
            .iter()
            .zip(&*skin.joint_from_mesh)
            .map(|(&joint, bind)| self.world_from_node[joint] * *bind)
            .collect()
    }
}
