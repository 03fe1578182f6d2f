//! Shows one avatar's eyes and lids on another of the same shape, such as its reflection.

use std::collections::HashMap;

use glam::Affine3A;

use crate::animate::Pose;
use crate::scene::{Bone, Layer, Scene};

pub struct FaceCopy {
    eyes: Vec<Eye>,
    /// A node and a shape of the original, and the same of the copy.
    lids: Vec<[(usize, usize); 2]>,
}

struct Eye {
    /// In the original and in the copy, each with its parent.
    nodes: [(usize, usize); 2],
    /// The copy's eye and all under it.
    moved: Vec<usize>,
}

impl FaceCopy {
    /// Nodes are matched by path, and shapes by name. What the copy lacks is passed over.
    pub fn new(original: &Scene, copy: &Scene) -> Self {
        let (paths, by_path) = (original.paths(), copy.paths().into_iter().zip(0..).collect::<HashMap<_, usize>>());
        let twin = |node: usize| by_path.get(&paths[node]).copied();
        let eye = |bone: Bone| {
            let own = original.bone(bone)?;
            let (other, under) = twin(own).map(|other| (other, copy.subtrees([other])))?;
            let nodes = [(own, original.nodes[own].parent?), (other, copy.nodes[other].parent?)];
            Some(Eye { nodes, moved: (0..under.len()).filter(|&node| under[node]).collect() })
        };
        let of_eyes = original.expressions.iter().filter(|own| matches!(own.layer(), Layer::Blink | Layer::Look));
        let names: Vec<_> = of_eyes.flat_map(|own| &own.shapes).map(|bind| bind.name.as_str()).collect();
        let mut lids = Vec::new();
        for (node, mesh) in original.meshes() {
            let Some((other, twin)) = twin(node).and_then(|other| Some((other, copy.nodes[other].mesh.as_ref()?)))
            else {
                continue;
            };
            for (shape, own) in mesh.shapes.iter().enumerate() {
                let is_lid = names.contains(&own.name.strip_suffix("_mid").unwrap_or(&own.name));
                let same = twin.shapes.iter().position(|same| is_lid && same.name == own.name);
                lids.extend(same.map(|same| [(node, shape), (other, same)]));
            }
        }
        Self { eyes: [Bone::LeftEye, Bone::RightEye].into_iter().filter_map(eye).collect(), lids }
    }

    pub fn apply(&self, original: &Pose, copy: &mut Pose) {
        for Eye { nodes: [(own, own_parent), (other, other_parent)], moved } in &self.eyes {
            let local = original.world_from_node[*own_parent].inverse() * original.world_from_node[*own];
            let world = &mut copy.world_from_node;
            let turned = Affine3A { translation: world[*other].translation, ..world[*other_parent] * local };
            let change = turned * world[*other].inverse();
            moved.iter().for_each(|&node| world[node] = change * world[node]);
        }
        for &[(node, shape), (other, same)] in &self.lids {
            copy.shape_weights[other][same] = original.shape_weights[node][shape];
        }
    }
}
