//! A scene, a time and a seed into a pose, and a pose into deformed vertices. Nothing here reads a clock.
//!
//! ```
//! use palletview::animate::{Animator, Look, Motion, Surroundings};
//! use palletview::{Input, OpenOptions};
//!
//! let scene = Input::one("demo:avatar".as_ref(), &OpenOptions::default())?.load()?.scene;
//! let mut animator = Animator::new(&scene, Motion::named(&scene, "walk")?, 0)?;
//! animator.face.play("Joy", 0.0, Some(2.0))?;
//! for _ in 0..60 {
//!     animator.advance(1.0 / 60.0, Surroundings { look: Look::At([0.0, 1.0, 2.0].into()), ..Default::default() });
//! }
//! assert_eq!(animator.pose().world_from_node.len(), scene.nodes.len());
//! # Ok::<(), palletview::Diagnostic>(())
//! ```

mod animator;
mod constraint;
mod deform;
mod eyes;
mod face;
mod host;
mod motion;
mod shape_normals;
mod spring;
mod tint;
mod tree;

use glam::Affine3A;

pub use self::animator::{Animator, Surroundings, TICK_S};
pub use self::deform::{Deformed, Deformer, ShapeDeltas, posed_positions};
pub use self::eyes::{EyeField, EyeSettings, FaceCopy, GameEvent, Head, Look, OfferedFace, offer_heads};
pub use self::face::Face;
pub use self::motion::{BuiltIn, Motion};
pub use self::spring::{SpringSettings, all_colliders};
pub use self::tint::with_binds;
use crate::scene::{Scene, Skin};

/// Where every node of a scene is, and how its face is set.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    pub world_from_node: Vec<Affine3A>,
    /// For each node, a weight for each shape of its mesh.
    pub shape_weights: Vec<Vec<f32>>,
    /// How strongly each of the scene's expressions shows.
    pub expression_weights: Vec<f32>,
}

impl Pose {
    /// As the scene's files have it.
    pub fn stored(scene: &Scene) -> Self {
        let shapes = scene.nodes.iter().map(|node| node.mesh.iter().flat_map(|mesh| &mesh.shapes));
        Self {
            world_from_node: scene.world_from_nodes(),
            shape_weights: shapes.map(|shapes| shapes.map(|shape| shape.weight).collect()).collect(),
            expression_weights: vec![0.0; scene.expressions.len()],
        }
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

/// Eases from 0 to 1 as `share` goes from 0 to 1.
fn ease(share: f32) -> f32 {
    crate::math::ease(0.0, 1.0, share)
}
