//! FBX nodes as Blender arranges them, since authors wrote their targets against its paths.
//!
//! - Bones hang under an armature: their parent if that is an empty, else a new node called `Armature`.
//! - A skinned mesh hangs directly under its armature.
//! - An object's own axes are turned a quarter about X, as those of every object that leaves Blender as glTF are. A
//!   bone's are not.
//! - Objects have distinct names, as do the bones of one armature; a repeat gets `.001`.

use std::collections::{HashMap, HashSet};

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::{matrix, rotation, vector};
use crate::scene::{Node, Scene, Transform};

pub struct Hierarchy {
    /// Not yet sorted with parents first.
    pub nodes: Vec<Node>,
    /// By ufbx's node number. The root has none.
    pub index_of: Vec<Option<usize>>,
    /// By ufbx's node number.
    pub turns: Vec<Turn>,
}

/// Whether a node's axes, and its parent's, are turned from the FBX's.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    own: bool,
    parent: bool,
}

impl Turn {
    fn quarter(is_turned: bool) -> Quat {
        if is_turned { Quat::from_rotation_x(FRAC_PI_2) } else { Quat::IDENTITY }
    }

    pub fn translation(self, translation: Vec3) -> Vec3 {
        Self::quarter(self.parent).inverse() * translation
    }

    pub fn rotation(self, rotation: Quat) -> Quat {
        Self::quarter(self.parent).inverse() * rotation * Self::quarter(self.own)
    }

    pub fn scale(self, scale: Vec3) -> Vec3 {
        if self.own { scale.xzy() } else { scale }
    }

    /// Carries what the FBX has in the node's space into the node's new axes.
    pub fn node_from_fbx(self) -> Affine3A {
        Affine3A::from_quat(Self::quarter(self.own).inverse())
    }
}

pub fn read(fbx: &ufbx::Scene) -> Hierarchy {
    let number = |node: &ufbx::Node| node.element.typed_id as usize;
    let is_bone = find_bones(fbx);
    let (mut scene, mut index_of) = (Scene::default(), vec![None; fbx.nodes.len()]);
    let (mut names, mut added_armatures, mut armature_of) = (Names::default(), HashMap::new(), HashMap::new());
    let mut turns = vec![Turn::default(); fbx.nodes.len()];
    // ufbx lists parents before their children.
    for (source, above) in fbx.nodes.iter().filter_map(|node| Some((node, node.parent.as_deref()?))) {
        let mut parent = index_of[number(above)];
        let mut armature = None;
        if is_bone[number(source)] {
            if !is_bone[number(above)] && (above.is_root || above.mesh.is_some() || above.camera.is_some()) {
                parent = Some(*added_armatures.entry(number(above)).or_insert_with(|| {
                    scene.nodes.push(Node { name: names.distinct(None, "Armature"), parent, ..Node::default() });
                    scene.nodes.len() - 1
                }));
            }
            armature = armature_of.get(&number(above)).copied().or(parent);
            armature_of.extend(armature.map(|armature| (number(source), armature)));
        }
        index_of[number(source)] = Some(scene.nodes.len());
        let name = names.distinct(armature, &source.element.name);
        let turn = Turn { own: !is_bone[number(source)] && source.camera.is_none(), parent: turns[number(above)].own };
        turns[number(source)] = turn;
        let local = source.local_transform;
        let transform = Transform::Parts {
            translation: turn.translation(vector(local.translation)),
            rotation: turn.rotation(rotation(local.rotation)),
            scale: turn.scale(vector(local.scale)),
        };
        scene.nodes.push(Node { name, parent, transform, ..Node::default() });
    }

    for source in &fbx.nodes {
        let skin = source.mesh.as_ref().and_then(|mesh| mesh.skin_deformers.first());
        let mut bones =
            skin.into_iter().flat_map(|skin| &skin.clusters).filter_map(|cluster| cluster.bone_node.as_deref());
        let armature = bones.find_map(|bone| armature_of.get(&number(bone)).copied());
        let Some((mesh, armature)) = index_of[number(source)].zip(armature) else { continue };
        let armature_from_world = scene.world_from(Some(armature)).inverse();
        let can_move = armature_from_world.is_finite() && !scene.lineage(armature).any(|node| node == mesh);
        if can_move && scene.nodes[mesh].parent != Some(armature) {
            let world_from_node = matrix(&source.node_to_world) * turns[number(source)].node_from_fbx().inverse();
            scene.nodes[mesh].transform = Transform::Matrix(armature_from_world * world_from_node);
            scene.nodes[mesh].parent = Some(armature);
        }
    }
    Hierarchy { nodes: scene.nodes, index_of, turns }
}

/// The limb nodes, and whatever lies between two of them.
fn find_bones(fbx: &ufbx::Scene) -> Vec<bool> {
    let number = |node: &ufbx::Node| node.element.typed_id as usize;
    let is_limb = |node: &ufbx::Node| node.bone.as_ref().is_some_and(|bone| !bone.is_root);
    let mut above_limb = vec![false; fbx.nodes.len()];
    for (node, parent) in fbx.nodes.iter().rev().filter_map(|node| Some((node, node.parent.as_deref()?))) {
        above_limb[number(parent)] |= is_limb(node) || above_limb[number(node)];
    }
    let mut is_bone = vec![false; fbx.nodes.len()];
    for node in &fbx.nodes {
        let under_bone = node.parent.as_deref().is_some_and(|parent| is_bone[number(parent)]);
        is_bone[number(node)] = is_limb(node) || under_bone && above_limb[number(node)];
    }
    is_bone
}

/// Names by the armature that they are bones of, or by `None` for objects.
#[derive(Default)]
struct Names {
    taken: HashSet<(Option<usize>, String)>,
    repeats: HashMap<(Option<usize>, String), u32>,
}

impl Names {
    fn distinct(&mut self, scope: Option<usize>, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { "Object" } else { wanted };
        let numbered = wanted.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok());
        let (stem, mut name) = (numbered.map_or(wanted, |(stem, _)| stem), wanted.to_owned());
        while !self.taken.insert((scope, name.clone())) {
            let repeat = self.repeats.entry((scope, stem.to_owned())).or_default();
            *repeat += 1;
            name = format!("{stem}.{repeat:03}");
        }
        name
    }
}
