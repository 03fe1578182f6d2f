//! A scene and a time into a pose, and a pose into deformed vertices.

mod deform;
mod sample;

use glam::{Affine3A, Quat, Vec3, Vec4};

pub use self::deform::deform;
use crate::scene::{Animated, Clip, Scene, Skin, Transform};

/// Where every node of a scene is, and how its blend shapes are weighted.
#[derive(Clone, Debug)]
pub struct Pose {
    pub world_from_node: Vec<Affine3A>,
    /// For each node, a weight for each shape of its mesh.
    pub shape_weights: Vec<Vec<f32>>,
}

impl Pose {
    /// The stored pose, with `clip` laid over it. A clip loops once `time_s` is past its end.
    pub fn new(scene: &Scene, clip: Option<&Clip>, time_s: f32) -> Self {
        let mut transforms: Vec<_> = scene.nodes.iter().map(|node| node.transform).collect();
        let shapes = scene.nodes.iter().map(|node| node.mesh.iter().flat_map(|mesh| &mesh.shapes));
        let mut shape_weights: Vec<Vec<f32>> =
            shapes.map(|shapes| shapes.map(|shape| shape.weight).collect()).collect();
        let duration_s = clip.map_or(0.0, Clip::duration_s);
        let time_s = if time_s > duration_s && duration_s > 0.0 { time_s % duration_s } else { time_s };

        for track in clip.iter().flat_map(|clip| &clip.tracks) {
            let value = sample::sample(track, time_s);
            let (mut translation, mut rotation, mut scale) = transforms[track.node].parts();
            match track.property {
                Animated::Translation => translation = Vec3::from_slice(&value),
                Animated::Rotation => rotation = Quat::from_vec4(Vec4::from_slice(&value).normalize_or(Vec4::W)),
                Animated::Scale => scale = Vec3::from_slice(&value),
                Animated::Shapes { first } => {
                    shape_weights[track.node].iter_mut().skip(first).zip(value).for_each(|(weight, key)| *weight = key);
                    continue;
                }
            }
            transforms[track.node] = Transform::Parts { translation, rotation, scale };
        }
        let mut world_from_node: Vec<Affine3A> = Vec::with_capacity(scene.nodes.len());
        for (node, local) in scene.nodes.iter().zip(transforms.iter().map(Transform::matrix)) {
            world_from_node.push(node.parent.map_or(local, |parent| world_from_node[parent] * local));
        }
        Self { world_from_node, shape_weights }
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
