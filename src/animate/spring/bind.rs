//! A scene's chains and colliders into the solver's own lists.

use std::collections::HashMap;

use glam::{Affine3A, Vec3A};

use super::colliders::{BoundCollider, Placed};
use super::quartet::{Joint, Quartet, Tails};
use super::{Chain, Level, Springs};
use crate::animate::TICK_S;
use crate::animate::tree::Tree;
use crate::avatar::{Skeleton, fit_colliders};
use crate::diagnostic::Result;
use crate::limits;
use crate::scene::{Bone, Collider, Scene, SpringChain, SpringJoint, spring_step};

impl Springs {
    /// `tree` is in the stored pose.
    pub fn new(scene: &Scene, tree: &Tree) -> Result<Self> {
        if scene.springs.is_empty() {
            return Ok(Self::default());
        }
        limits::SPRING_JOINTS.check(scene.springs.iter().map(|chain| chain.joints.len() as u64).sum())?;
        let pairs = |chain: &SpringChain| (chain.joints.len() * chain.colliders.as_ref().map_or(0, Vec::len)) as u64;
        limits::SPRING_PAIRS.check(scene.springs.iter().map(pairs).sum())?;

        let (units_m, colliders) = (scene.node_units_m(), all_colliders(scene));
        let by_name: HashMap<_, _> = colliders.iter().enumerate().map(|(index, own)| (&own.name, index)).collect();
        let of_body: Vec<_> =
            (0..colliders.len()).filter(|&index| Bone::named(&colliders[index].name).is_some()).collect();
        let bound = colliders.iter().map(|own| BoundCollider::new(own, units_m[own.node])).collect();
        let mut springs = Self { colliders: bound, ..Self::default() };
        let is_swung = scene.subtrees(scene.springs.iter().flat_map(|chain| &chain.joints).map(|joint| joint.node));

        let (mut joint_of, mut sets, mut chains) = (vec![None; scene.nodes.len()], HashMap::new(), HashMap::new());
        for chain in &scene.springs {
            let clearance = |collider: usize, joint: &SpringJoint| {
                let tail = tree.world[joint.node].transform_point3a(joint.tail.into());
                springs.colliders[collider].placed(tree).clearance(tail)
            };
            let members: Vec<usize> = match &chain.colliders {
                Some(names) => names.iter().filter_map(|name| by_name.get(name).copied()).collect(),
                None => (of_body.iter().copied())
                    .filter(|&collider| chain.joints.iter().all(|joint| clearance(collider, joint) >= 0.0))
                    .collect(),
            };
            let set = *sets.entry(members.clone()).or_insert_with(|| {
                springs.sets.push(Placed::new(members.clone()));
                springs.sets.len() - 1
            });
            let anchor = tree.lineage(chain.joints.first().map(|joint| joint.node)).find(|&node| !is_swung[node]);
            let center = chain.center.filter(|&center| !is_swung[center]);
            let index = *chains.entry((anchor, center, chain.immobile.to_bits())).or_insert_with(|| {
                springs.chains.push(Chain {
                    anchor,
                    anchor_unit_m: anchor.map_or(1.0, |anchor| units_m[anchor]),
                    center,
                    immobile: chain.immobile,
                    world_from_anchor: [Affine3A::IDENTITY; 2],
                    world_from_center: Affine3A::IDENTITY,
                });
                springs.chains.len() - 1
            });
            for source in &chain.joints {
                let mut joint = Joint::new(source, units_m[source.node], index, set);
                // Colliders that nobody asked for must not lift hair off the head that it was modelled on.
                for &collider in members.iter().filter(|_| chain.colliders.is_none()) {
                    let length = (tree.world[source.node].matrix3 * joint.tail).length();
                    joint.radius = joint.radius.min(clearance(collider, source) / length);
                }
                joint_of[source.node] = Some(joint);
            }
        }

        let joints = (0..joint_of.len()).filter(|&node| joint_of[node].is_some());
        let read =
            colliders.iter().map(|collider| collider.node).chain(springs.chains.iter().flat_map(|chain| chain.center));
        let (ticked, anchors): (Vec<_>, _) =
            tree.with_ancestors(joints.chain(read)).into_iter().partition(|&node| is_swung[node]);
        let (mut depths, mut swung) =
            (vec![0; scene.nodes.len()], Vec::from_iter((0..is_swung.len()).filter(|&own| is_swung[own])));
        for &node in &swung {
            depths[node] = tree.parents[node].map_or(0, |parent| depths[parent]) + 1;
        }
        let is_ticked = |node: &usize| ticked.binary_search(node).is_ok();
        swung.sort_by_cached_key(|node| (depths[*node], !is_ticked(node)));
        for nodes in swung.chunk_by(|&a, &b| depths[a] == depths[b]) {
            let (joints, first) =
                (Vec::from_iter(nodes.iter().filter_map(|&node| joint_of[node])), springs.quartets.len());
            springs.quartets.extend(joints.chunks(4).map(Quartet::new));
            let quartets = first..springs.quartets.len();
            springs.levels.push(Level { nodes: nodes.to_vec(), ticked: nodes.partition_point(is_ticked), quartets });
        }
        Ok(Self { anchors, tails: vec![Tails::default(); springs.quartets.len()], ..springs })
    }
}

/// The authored colliders, and under them the fitted ones if any chain could use those.
pub fn all_colliders(scene: &Scene) -> Vec<Collider> {
    let uses_body = |chain: &SpringChain| {
        chain.colliders.as_ref().is_none_or(|names| names.iter().any(|name| Bone::named(name).is_some()))
    };
    let skeleton = scene.springs.iter().any(uses_body).then(|| Skeleton::of(scene)).flatten();
    let mut colliders = skeleton.map(|skeleton| fit_colliders(scene, &skeleton)).unwrap_or_default();
    colliders.retain(|fitted| scene.colliders.iter().all(|authored| authored.name != fitted.name));
    [colliders, scene.colliders.clone()].concat()
}

impl Joint {
    fn new(source: &SpringJoint, unit_m: f32, chain: usize, set: usize) -> Self {
        let length_m = source.tail.length() * unit_m;
        let (kept, reach) = spring_step(source.damping, TICK_S as f32);
        // A pull past the rest place would overshoot more at every tick. Gravity is cut alike, so the balance holds.
        let reach = reach / (source.stiffness * reach).max(1.0);
        Self {
            node: source.node,
            tail: source.tail.into(),
            fall: Vec3A::from(source.gravity) * reach / length_m,
            kept,
            pull: source.stiffness * reach,
            radius: source.radius_m / length_m,
            least_cos: source.max_angle_rad.map(f32::cos),
            chain,
            set,
        }
    }
}
