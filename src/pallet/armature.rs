//! The patches that rearrange nodes.

use std::collections::HashMap;

use glam::Affine3A;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::scene::{Scene, Transform};

pub fn set_parent(scene: &mut Scene, node: usize, parent: usize, keep_world: bool) -> Result<()> {
    refuse_loop(scene, node, parent)?;
    if keep_world {
        scene.nodes[node].transform = relative(scene.world_from(Some(parent)), scene.world_from(Some(node)))?;
        scene.nodes[node].rest = None;
    }
    scene.nodes[node].parent = Some(parent);
    scene.reorder(None);
    Ok(())
}

/// Hangs each bone under `source` below the bone under `target` that has its name. Bones are matched as their models
/// have them, so clothes follow a body that was posed before the link as well as after it.
pub fn merge(scene: &mut Scene, source: usize, target: usize) -> Result<()> {
    refuse_loop(scene, source, target)?;
    let (in_source, in_target) = (scene.subtrees([source]), scene.subtrees([target]));
    let is_bone = |index: &usize| scene.nodes[*index].mesh.is_none();
    let mut leaders = HashMap::new();
    for bone in (0..scene.nodes.len())
        .filter(is_bone)
        .filter(|&bone| in_target[bone] && !in_source[bone] && !scene.nodes[bone].is_follower)
    {
        leaders.entry(scene.nodes[bone].name.as_str()).or_insert(bone);
    }
    let at_rest = |bone: usize, root: usize| {
        let below_root = scene.lineage(bone).take_while(|&node| node != root).map(|node| &scene.nodes[node]);
        scene.world_from(Some(root))
            * below_root.fold(Affine3A::IDENTITY, |below, node| node.rest.unwrap_or(node.transform).matrix() * below)
    };
    let mut links = Vec::new();
    for bone in (0..scene.nodes.len()).filter(is_bone).filter(|&bone| in_source[bone]) {
        if let Some(&leader) = leaders.get(scene.nodes[bone].name.as_str()) {
            links.push((bone, leader, relative(at_rest(leader, target), at_rest(bone, source))?));
        }
    }
    if links.iter().all(|(bone, ..)| *bone == source && scene.nodes.iter().any(|node| node.parent == Some(source))) {
        let message =
            format!("no bone under `{}` has a namesake under `{}`", scene.nodes[source].name, scene.nodes[target].name);
        return Err(Diagnostic::error(
            Code::BadTarget,
            message,
            "give the bones the same names, or use the mode `attach`",
        ));
    }
    // An armature that only holds the bones stays, and its meshes keep their paths.
    let is_joint = scene
        .nodes
        .iter()
        .filter_map(|node| node.mesh.as_ref()?.skin.as_ref())
        .any(|skin| skin.joints.contains(&source));
    for (bone, leader, transform) in links {
        let node = &mut scene.nodes[bone];
        node.is_follower = true;
        if bone != source || is_joint {
            (node.parent, node.transform, node.rest) = (Some(leader), transform, None);
        }
    }
    scene.reorder(None);
    Ok(())
}

/// Removes a node and all under it. What was weighted to a removed bone stays put, and follows that node's parent.
pub fn remove(scene: &mut Scene, removed: usize) -> Result<()> {
    let (inside, heir) = (scene.subtrees([removed]), scene.nodes[removed].parent);
    let heir_from_world = scene.world_from(heir).inverse();
    let mut repaired = Vec::new();
    for (index, node) in scene.nodes.iter().enumerate().filter(|(index, _)| !inside[*index]) {
        let skin = node.mesh.as_ref().and_then(|mesh| mesh.skin.as_ref());
        let Some(mut skin) = skin.filter(|skin| skin.joints.iter().any(|&joint| inside[joint])).cloned() else {
            continue;
        };
        let heir = heir.ok_or_else(|| {
            let message = format!("`{}` is skinned to bones under `{}`", node.name, scene.nodes[removed].name);
            Diagnostic::error(Code::BadTarget, message, "remove that mesh first")
        })?;
        let mut binds = skin.joint_from_mesh.to_vec();
        for (joint, bind) in skin.joints.iter_mut().zip(&mut binds).filter(|(joint, _)| inside[**joint]) {
            (*joint, *bind) = (heir, heir_from_world * scene.world_from(Some(*joint)) * *bind);
        }
        skin.joint_from_mesh = binds.into();
        repaired.push((index, skin));
    }
    for (index, skin) in repaired {
        scene.nodes[index].mesh.iter_mut().for_each(|mesh| mesh.skin = Some(skin.clone()));
    }
    scene.reorder(Some(removed));
    Ok(())
}

fn refuse_loop(scene: &Scene, node: usize, parent: usize) -> Result<()> {
    if scene.lineage(parent).any(|above| above == node) {
        let message =
            format!("`{}` would hang under itself, through `{}`", scene.nodes[node].name, scene.nodes[parent].name);
        return Err(Diagnostic::error(Code::BadTarget, message, "choose a parent that is not under it"));
    }
    Ok(())
}

fn relative(world_from_parent: Affine3A, world_from_node: Affine3A) -> Result<Transform> {
    let local = world_from_parent.inverse() * world_from_node;
    let flat =
        || Diagnostic::error(Code::BadTarget, "the new parent is scaled to nothing", "give it a scale other than 0");
    if local.is_finite() { Ok(Transform::Matrix(local)) } else { Err(flat()) }
}
