//! From glTF's right-handed axes to Resonite's left-handed ones, with the avatar turned to face +Z and its left on −X.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::scene::{Bone, Scene, Transform};

#[derive(Clone, Copy)]
pub struct Space {
    /// Whole quarter turns and the mirror. Every node's own axes change by it, and any other turn would shear a scale.
    basis: Mat3,
    /// The rest of the turn, which the model's slot makes.
    pub remaining_turn: Quat,
}

impl Space {
    pub fn of(scene: &Scene) -> Self {
        let [left, right, head] =
            [Bone::LeftUpperArm, Bone::RightUpperArm, Bone::Head].map(|bone| scene.world_from(scene.bone(bone)));
        // An avatar that is mirrored already has its left on the other side.
        let across = (left.translation - right.translation) * head.matrix3.determinant().signum();
        let turn_rad = across.z.atan2(across.x);
        let quarters_rad = (turn_rad / FRAC_PI_2).round() * FRAC_PI_2;
        let turn = Mat3::from_cols_array(&Mat3::from_rotation_y(quarters_rad).to_cols_array().map(f32::round));
        Self {
            basis: Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)) * turn,
            remaining_turn: Quat::from_rotation_y(quarters_rad - turn_rad),
        }
    }

    /// In a node's or a mesh's own space.
    pub fn local(self, vector: Vec3) -> Vec3 {
        self.basis * vector
    }

    /// From the scene's world into the avatar's root.
    pub fn world(self, vector: Vec3) -> Vec3 {
        self.remaining_turn * self.local(vector)
    }

    pub fn matrix(self, matrix: Affine3A) -> Affine3A {
        Affine3A::from_mat3(self.basis) * matrix * Affine3A::from_mat3(self.basis.transpose())
    }

    pub fn transform(self, transform: Transform) -> (Vec3, Quat, Vec3) {
        let (position, rotation, scale) = transform.parts();
        // A mirror reverses the sense of a turn.
        let axis = -self.local(rotation.xyz());
        (self.local(position), Quat::from_vec4(axis.extend(rotation.w)), self.basis.abs() * scale)
    }
}
