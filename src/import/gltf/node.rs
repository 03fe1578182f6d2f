//! The node hierarchy of the default scene.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::json;

use super::attachment::Attachments;
use super::document::{Document, describe, lookup, malformed};
use super::{Gltf, clip, extensions, vrm};
use crate::diagnostic::{Diagnostics, Result};
use crate::limits;
use crate::scene::{Node, Scene, Transform};

/// A node of the file that the scene keeps.
pub struct Visit {
    pub source: usize,
    parent: Option<usize>,
    /// False for a node outside the default scene, which is kept only because a skin has a joint among them.
    pub shown: bool,
}

pub fn build_scene(gltf: &Gltf<'_>, diagnostics: &mut Diagnostics) -> Result<Scene> {
    let document = &gltf.document;
    let visits = traverse(document)?;
    let attachments = Attachments::read(gltf, &visits, diagnostics)?;
    // A VRM 0.x avatar faces −Z, where everything else faces +Z.
    let is_turned =
        document.extensions.contains_key(extensions::VRM_0) && !document.extensions.contains_key(extensions::VRM_1);

    let mut nodes = Vec::with_capacity(visits.len());
    for &Visit { source, parent, shown } in &visits {
        let json = &document.nodes[source];
        let label = || describe("node", source, json.name.as_ref());
        let mut transform = read_transform(json).map_err(|error| error.about(label()))?;
        if is_turned && parent.is_none() {
            transform = turned_about_y(transform);
        }
        let name = json.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("Node_{source}"));
        let mut node = Node { name, parent, transform, ..Node::default() };
        if shown {
            let mut found = Diagnostics::default();
            attachments.attach(json, &mut node, &mut found);
            diagnostics.extend(found.iter().map(|diagnostic| diagnostic.clone().about(label())));
        }
        nodes.push(node);
    }
    let clips = clip::read_clips(gltf, &visits, &nodes, is_turned, diagnostics);
    let mut scene = Scene { nodes, clips, ..Scene::default() };
    vrm::read(gltf, &visits, &mut scene, diagnostics);
    Ok(scene)
}

/// Lists the nodes to keep, depth first.
fn traverse(document: &Document) -> Result<Vec<Visit>> {
    let parents = find_parents(document)?;
    let roots: Vec<usize> = match document.scene.or((!document.scenes.is_empty()).then_some(0)) {
        Some(scene) => lookup(&document.scenes, scene, "scene")?.nodes.clone(),
        None => (0..parents.len()).filter(|&node| parents[node].is_none()).collect(),
    };
    let mut walk = Walk { document, visits: Vec::new(), visited: vec![false; parents.len()] };
    // Some exporters list child nodes among the roots as well; true roots go first, so that those keep their parents.
    let mut roots =
        roots.into_iter().map(|root| Ok((*lookup(&parents, root, "node")?, root))).collect::<Result<Vec<_>>>()?;
    roots.sort_by_key(|(parent, _)| parent.is_some());
    for (_, root) in roots {
        walk.descend(root, true)?;
    }
    // A `.vrma` need not list its bones in any scene.
    let animated = 0..if document.extensions.contains_key(extensions::VRM_ANIMATION) { parents.len() } else { 0 };
    for joint in document.skins.iter().flat_map(|skin| &skin.joints).map(json::Index::value).chain(animated) {
        if walk.visited.get(joint) == Some(&false) {
            let top = std::iter::successors(Some(joint), |&node| parents[node]).last();
            walk.descend(top.unwrap_or(joint), false)?;
        }
    }
    Ok(walk.visits)
}

fn find_parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(json::Index::value) {
            lookup(&document.nodes, child, "node")?;
            if let Some(other) = parents[child].replace(parent).filter(|&other| other != parent) {
                return Err(malformed(format!("node {child} has two parents, nodes {other} and {parent}")));
            }
        }
    }
    // Each climb stops at a node that an earlier one passed; meeting its own trail is a cycle.
    let mut climbed_from = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut ancestors = std::iter::successors(Some(start), |&node| parents[node]);
        let met = ancestors.find_map(|node| Some((node, climbed_from[node].replace(start)?)));
        if let Some((node, _)) = met.filter(|&(_, earlier)| earlier == start) {
            return Err(malformed(format!("node {node} is its own ancestor")));
        }
    }
    Ok(parents)
}

struct Walk<'a> {
    document: &'a Document,
    visits: Vec<Visit>,
    visited: Vec<bool>,
}

impl Walk<'_> {
    fn descend(&mut self, root: usize, shown: bool) -> Result<()> {
        let mut stack = vec![(root, None, 1)];
        while let Some((source, parent, depth)) = stack.pop() {
            if std::mem::replace(&mut self.visited[source], true) {
                continue;
            }
            limits::NODE_DEPTH.check(depth)?;
            let children = self.document.nodes[source].children.iter().flatten();
            stack.extend(children.rev().map(|child| (child.value(), Some(self.visits.len()), depth + 1)));
            self.visits.push(Visit { source, parent, shown });
        }
        Ok(())
    }
}

fn read_transform(json: &json::Node) -> Result<Transform> {
    let transform = match json.matrix.map(|columns| Mat4::from_cols_array(&columns)) {
        // Some exporters write an identity matrix beside the real translation, rotation and scale.
        Some(matrix) if matrix != Mat4::IDENTITY => Transform::Matrix(Affine3A::from_mat4(matrix)),
        _ => Transform::Parts {
            translation: json.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: json.rotation.map_or(Quat::IDENTITY, |rotation| unit_rotation(rotation.0)),
            scale: json.scale.map_or(Vec3::ONE, Vec3::from),
        },
    };
    if transform.matrix().is_finite() { Ok(transform) } else { Err(malformed("its transform is not finite")) }
}

pub fn unit_rotation(xyzw: [f32; 4]) -> Quat {
    glam::Vec4::from(xyzw).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

fn turned_about_y(transform: Transform) -> Transform {
    let turn = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
    match transform {
        Transform::Parts { translation, rotation, scale } => {
            Transform::Parts { translation: turn * translation, rotation: turn * rotation, scale }
        }
        Transform::Matrix(matrix) => Transform::Matrix(Affine3A::from_quat(turn) * matrix),
    }
}
