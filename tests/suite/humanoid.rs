//! A stick figure for tests, with any names, rest pose and bone axes.

use std::path::Path;

use glam::{Affine3A, Quat, Vec3};
use palletview::animate::{Animator, Motion, Pose};
use palletview::scene::{Bone, Scene, Side};
use palletview::{Input, OpenOptions};
use serde_json::{Value, json};

use crate::model::{Model, matte, merged};

/// In a T-pose. Each of the left has a twin on the right.
const BONES: [(Bone, [f32; 3]); 14] = [
    (Bone::Hips, [0.0, 1.0, 0.0]),
    (Bone::Spine, [0.0, 1.1, 0.0]),
    (Bone::Chest, [0.0, 1.25, 0.0]),
    (Bone::Neck, [0.0, 1.45, 0.0]),
    (Bone::Head, [0.0, 1.55, 0.0]),
    (Bone::LeftEye, [0.03, 1.62, 0.08]),
    (Bone::LeftShoulder, [0.05, 1.4, 0.0]),
    (Bone::LeftUpperArm, [0.2, 1.4, 0.0]),
    (Bone::LeftLowerArm, [0.48, 1.4, 0.0]),
    (Bone::LeftHand, [0.73, 1.4, 0.0]),
    (Bone::LeftUpperLeg, [0.1, 0.95, 0.0]),
    (Bone::LeftLowerLeg, [0.1, 0.52, 0.0]),
    (Bone::LeftFoot, [0.1, 0.09, 0.0]),
    (Bone::LeftToes, [0.1, 0.02, 0.13]),
];
pub const BETWEEN_EYES: Vec3 = Vec3::new(0.0, 1.62, 0.08);

#[derive(Clone, Copy)]
pub struct Humanoid {
    /// The names of [`BONES`], with `{L}` or `{Left}` for the side.
    pub names: Option<[&'static str; 14]>,
    /// How far the arms hang from a T-pose.
    pub arms_down_degrees: f32,
    /// Whether each bone has axes of its own, and not the world's.
    pub has_odd_axes: bool,
    pub height_scale: f32,
}

impl Default for Humanoid {
    fn default() -> Self {
        Self { names: None, arms_down_degrees: 0.0, has_odd_axes: false, height_scale: 1.0 }
    }
}

/// Each bone, its row of [`BONES`], and its side.
pub fn bones() -> impl Iterator<Item = (Bone, usize, Side)> {
    let both =
        BONES.into_iter().enumerate().flat_map(|(row, (bone, _))| Side::BOTH.map(|side| (bone.on(side), row, side)));
    both.filter(|&(bone, row, side)| side == Side::Left || bone != BONES[row].0)
}

/// The index of a bone's node in the model. Node 0 is `Armature`.
pub fn node_of(bone: Bone) -> usize {
    1 + bones().position(|(own, ..)| own == bone).unwrap()
}

impl Humanoid {
    pub fn name(&self, row: usize, side: Side) -> String {
        let Some(names) = self.names else { return BONES[row].0.on(side).name().to_owned() };
        let word = if side == Side::Left { "Left" } else { "Right" };
        names[row].replace("{Left}", word).replace("{L}", &word[..1]).replace("{l}", &word[..1].to_lowercase())
    }

    pub fn model(&self) -> Model {
        let (mut model, mut places) = (Model::default(), vec![Affine3A::IDENTITY]);
        model.push("nodes", json!({ "name": "Armature" }));
        for (bone, row, side) in bones() {
            let (shoulder, mut at) = (Vec3::from(BONES[7].1), Vec3::from(BONES[row].1));
            if bone.ancestors().any(|above| above == Bone::LeftUpperArm.on(side)) {
                at = shoulder + Quat::from_rotation_z(-self.arms_down_degrees.to_radians()) * (at - shoulder);
            }
            let odd = Vec3::new(0.9, -0.4 * side.sign(), 0.7) * (1.0 + row as f32);
            let axes = if self.has_odd_axes { Quat::from_scaled_axis(odd) } else { Quat::IDENTITY };
            let world = Affine3A::from_rotation_translation(axes, at.with_x(at.x * side.sign()) * self.height_scale);
            let parent = bone.ancestors().find(|above| bones().any(|(own, ..)| own == *above)).map_or(0, node_of);
            let (_, rotation, translation) = (places[parent].inverse() * world).to_scale_rotation_translation();
            let node = json!({
                "name": self.name(row, side),
                "translation": translation.to_array(),
                "rotation": rotation.to_array(),
            });
            model.add_child(parent, node);
            places.push(world);
        }
        model
    }

    /// A VRM 1.0, with `more` laid over its main extension.
    pub fn vrm(&self, more: Value) -> Model {
        let mut model = self.model();
        let bones: Value = bones().map(|(bone, ..)| (vrm_name(bone), json!({ "node": node_of(bone) }))).collect();
        let vrm = json!({ "specVersion": "1.0", "humanoid": { "humanBones": bones } });
        model.json["extensions"] = json!({ "VRMC_vrm": merged(vrm, more) });
        model
    }

    /// The same body as a VRM 0.x, which faces −Z.
    pub fn vrm_0(&self, more: Value) -> Model {
        let mut model = self.model();
        for node in model.json["nodes"].as_array_mut().unwrap().iter_mut().skip(1) {
            let [x, y, z]: [f32; 3] = serde_json::from_value(node["translation"].take()).unwrap();
            node["translation"] = json!([-x, y, -z]);
        }
        let bones: Value = bones().map(|(bone, ..)| json!({ "bone": vrm_name(bone), "node": node_of(bone) })).collect();
        model.json["extensions"] = json!({ "VRM": merged(json!({ "humanoid": { "humanBones": bones } }), more) });
        model
    }
}

fn vrm_name(bone: Bone) -> String {
    bone.name()[..1].to_lowercase() + &bone.name()[1..]
}

impl Model {
    pub fn add_child(&mut self, parent: usize, node: Value) -> usize {
        let child = self.push("nodes", node);
        let children = self.json["nodes"][parent].as_object_mut().unwrap().entry("children").or_insert(json!([]));
        children.as_array_mut().unwrap().push(child.into());
        child
    }

    /// A quad with a shape of each name.
    pub fn add_face(&mut self, name: &str, shapes: &[&str]) -> usize {
        let target = json!({ "POSITION": self.floats(&[[0.0, 0.1, 0.0]; 4]) });
        let primitive = merged(self.quad(matte()), json!({ "targets": vec![target; shapes.len()] }));
        let mesh = self.push("meshes", json!({ "primitives": [primitive], "extras": { "targetNames": shapes } }));
        self.push("nodes", json!({ "name": name, "mesh": mesh }))
    }

    /// `PREFIX0` under `parent` at `start`, and then `bones` more nodes, each a `step` from the last. Gives them all.
    pub fn add_chain(&mut self, parent: usize, prefix: &str, start: Vec3, step: Vec3, bones: usize) -> Vec<usize> {
        let mut above = parent;
        let add = |index| {
            let translation = if index == 0 { start } else { step }.to_array();
            above = self.add_child(above, json!({ "name": format!("{prefix}{index}"), "translation": translation }));
            above
        };
        (0..=bones).map(add).collect()
    }

    #[track_caller]
    pub fn scene(&self) -> Scene {
        load(&self.saved().path("model.glb"))
    }

    /// A pallet of the model and `fox.dh-avatar`, which imports it before any patches of `avatar`.
    pub fn pallet(&self, mut avatar: Value) -> crate::support::Folder {
        let (folder, patches) = (self.saved(), avatar["patches"].take());
        let import = json!({ "$type": "dh.import-model", "path": "model.glb" });
        avatar["patches"] = [import].into_iter().chain(patches.as_array().into_iter().flatten().cloned()).collect();
        folder.write_all(&[("pallet.dh", r#"{ "id": "com.example.fox" }"#), ("fox.dh-avatar", &avatar.to_string())]);
        folder
    }

    /// As [`Self::pallet`], with this `fox.dh-rig` set.
    pub fn rigged(&self, rig: Value, avatar: Value) -> crate::support::Folder {
        let folder =
            self.pallet(merged(avatar, json!({ "patches": [{ "$type": "dh.set-rig", "path": "fox.dh-rig" }] })));
        folder.write("fox.dh-rig", rig.to_string());
        folder
    }
}

/// An input's scene, which must have no errors.
#[track_caller]
pub fn load(path: &Path) -> Scene {
    let asset = Input::one(path, &OpenOptions::default()).unwrap().load().unwrap();
    assert!(!asset.diagnostics.has_errors(), "{:#?}", asset.diagnostics);
    asset.scene
}

pub fn still(scene: &Scene) -> Animator {
    Animator::new(scene, Motion::default(), 0).unwrap()
}

#[track_caller]
pub fn position(scene: &Scene, pose: &Pose, target: &str) -> Vec3 {
    pose.world_from_node[scene.find(target).unwrap()].translation.into()
}

/// The weight of a shape on the mesh called `mesh`.
#[track_caller]
pub fn weight(scene: &Scene, pose: &Pose, mesh: &str, shape: &str) -> f32 {
    let node = scene.find_mesh(mesh).unwrap();
    let shapes = &scene.nodes[node].mesh.as_ref().unwrap().shapes;
    pose.shape_weights[node][shapes.iter().position(|own| own.name == shape).unwrap()]
}
