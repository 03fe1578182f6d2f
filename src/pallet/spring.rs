//! Spring components into chains and colliders.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::Loader;
use super::definition::{ColliderKind, OneOrMany, SpringBone, SpringCollider, Target};
use super::object::find_parent;
use crate::avatar::{Skeleton, fit_colliders, guess_bones};
use crate::diagnostic::{Code, Diagnostic, Place, Result};
use crate::scene::{Bone, Collider, ColliderShape, Rig, Scene, SpringChain, SpringJoint};
use crate::source::Located;

/// A bone that swings: its node, its tail, and how many bones of the chain are above it.
type Link = (usize, Vec3, usize);

impl Loader<'_> {
    pub(super) fn add_spring(&mut self, scene: &mut Scene, spring: SpringBone, place: &Place) -> Result<()> {
        let (root, endpoint) = (find_parent(scene, &spring.target)?, spring.endpoint_position.map(Vec3::from));
        let lines = match &spring.joints {
            Some(joints) => vec![listed_line(scene, root, joints, endpoint)?],
            None => lines_under(scene, root, endpoint),
        };
        if lines.iter().all(Vec::is_empty) {
            let message = format!("`{}` has no length to swing", spring.target.value);
            return Err(Diagnostic::error(Code::BadTarget, message, "give it an `endpointPosition`"));
        }
        let (stiffness, damping) = (self.levels(spring.stiffness, 0.0..=1e6), self.levels(spring.damping, 0.0..=1e4));
        let (radius, max_angle) = (self.levels(spring.radius, 0.0..=1e3), self.levels(spring.max_angle, 0.0..=180.0));
        let gravity = Vec::from(spring.gravity.unwrap_or_default());
        let joint = |&(node, tail, level): &Link| SpringJoint {
            node,
            tail,
            stiffness: at_level(&stiffness, level).unwrap_or(70.0),
            damping: at_level(&damping, level).unwrap_or(10.0),
            gravity: at_level(&gravity, level).unwrap_or_default().into(),
            radius_m: at_level(&radius, level).unwrap_or(0.02),
            max_angle_rad: at_level(&max_angle, level).map(f32::to_radians),
        };
        let chain = SpringChain {
            joints: Vec::new(),
            root: Some(root),
            immobile: self.clamped(spring.immobile, 0.0..=1.0).unwrap_or(0.0),
            center: spring.center.map(|center| find_parent(scene, &center)).transpose()?,
            colliders: spring.colliders,
            place: Some(place.clone()),
        };
        let chains = lines.iter().map(|line| SpringChain { joints: line.iter().map(joint).collect(), ..chain.clone() });
        scene.add_springs(chains.collect());
        Ok(())
    }

    fn levels(&mut self, written: Option<Located<OneOrMany<f32>>>, range: RangeInclusive<f32>) -> Vec<f32> {
        let Some(Located { value, place }) = written else { return Vec::new() };
        let clamp = |value| self.clamped(Some(Located { value, place: place.clone() }), range.clone());
        Vec::from(value).into_iter().filter_map(clamp).collect()
    }

    pub(super) fn add_collider(&mut self, scene: &mut Scene, written: SpringCollider, place: &Place) -> Result<()> {
        let lacks =
            |key: &str| Diagnostic::error(Code::BadValue, format!("`{key}` is missing"), format!("add \"{key}\""));
        let name =
            written.name.or(written.target.as_ref().map(|target| target.value.clone())).ok_or_else(|| lacks("name"))?;
        let earlier = scene.colliders.iter().position(|own| own.name == name);
        let base = earlier.map(|index| scene.colliders[index].clone());
        let base = base.or_else(|| written.shape.is_none().then(|| fitted(scene, &name)).flatten());
        let node = match (&written.target, &base) {
            (Some(target), _) => find_parent(scene, target)?,
            (None, Some(base)) => base.node,
            (None, None) if Bone::named(&name).is_some() => {
                find_parent(scene, &Located { value: name.clone(), place: place.clone() })?
            }
            (None, None) => return Err(lacks("target")),
        };
        let (start, end) = (written.start.map(Vec3::from), written.end.map(Vec3::from));
        let (base_kind, base_start, base_axis, base_radius, base_inside) =
            match base.filter(|base| written.shape.is_none() && base.node == node).map(|base| base.shape) {
                Some(ColliderShape::Capsule { start, end, radius_m, keeps_inside }) => {
                    (ColliderKind::Capsule, start, end - start, radius_m, keeps_inside)
                }
                Some(ColliderShape::Plane { point, normal }) => (ColliderKind::Plane, point, normal, 0.0, false),
                None => (ColliderKind::Capsule, Vec3::ZERO, Vec3::ZERO, 0.05, false),
            };
        let (start, keeps_inside) = (start.unwrap_or(base_start), written.inside.unwrap_or(base_inside));
        let axis = end.map_or(base_axis, |end| end - start);
        let radius_m = self.clamped(written.radius, 0.0..=1e6).unwrap_or(base_radius);
        let shape = match written.shape.unwrap_or(base_kind) {
            ColliderKind::Sphere => ColliderShape::Capsule { start, end: start, radius_m, keeps_inside },
            ColliderKind::Capsule => ColliderShape::Capsule { start, end: start + axis, radius_m, keeps_inside },
            ColliderKind::Plane => ColliderShape::Plane {
                point: start,
                normal: axis.normalize_or(Vec3::Y) * if keeps_inside { -1.0 } else { 1.0 },
            },
        };
        let collider = Collider { name, node, shape, place: Some(place.clone()) };
        match earlier {
            Some(index) => scene.colliders[index] = collider,
            None => scene.colliders.push(collider),
        }
        Ok(())
    }
}

fn at_level<T: Copy>(values: &[T], level: usize) -> Option<T> {
    values.get(level).or(values.last()).copied()
}

fn fitted(scene: &Scene, name: &str) -> Option<Collider> {
    Bone::named(name)?;
    let rig = scene.rig.clone().or_else(|| Some(Rig { bones: guess_bones(scene)?, ..Rig::default() }));
    let scene = Scene { rig, ..scene.clone() };
    fit_colliders(&scene, &Skeleton::of(&scene)?).into_iter().find(|collider| collider.name == name)
}

/// `root` and then `joints`, of which the last is only a tail unless it is given one.
fn listed_line(scene: &Scene, root: usize, joints: &[Target], endpoint: Option<Vec3>) -> Result<Vec<Link>> {
    let (mut line, mut node) = (Vec::new(), root);
    for joint in joints {
        let next = scene.find_bone(&joint.value, Some(node)).map_err(|error| error.at(&joint.place))?;
        line.extend(scene.offset_below(node, next).map(|tail| (node, tail, line.len())));
        node = next;
    }
    line.extend(endpoint.map(|tail| (node, tail, line.len())));
    line.retain(|(_, tail, _)| tail.length().is_normal());
    Ok(line)
}

/// Every bone from `root` down. A fork aims between its branches, unless it is the root, which only holds them.
fn lines_under(scene: &Scene, root: usize, endpoint: Option<Vec3>) -> Vec<Vec<Link>> {
    let (children, units_m) = (scene.children(), scene.node_units_m());
    let offset = |node: usize| scene.nodes[node].transform.parts().0;
    let (mut lines, mut starts) = (Vec::new(), vec![(root, 0)]);
    while let Some((start, first_level)) = starts.pop() {
        let (mut line, mut next) = (Vec::new(), Some(start));
        while let Some(node) = next {
            // A bow on a braid rides on its bone. A chain made of meshes has nothing else under them.
            let is_bone = |child: &usize| scene.nodes[*child].mesh.is_none() && !scene.nodes[*child].is_follower;
            let mut below: Vec<_> = children[node].iter().copied().filter(is_bone).collect();
            if below.is_empty() {
                below.extend(
                    children[node]
                        .iter()
                        .filter(|&&child| offset(child) != Vec3::ZERO && !scene.nodes[child].is_follower),
                );
            }
            let tail = match below[..] {
                [] => endpoint.unwrap_or_else(|| {
                    let onwards = scene.nodes[node].transform.matrix().inverse().transform_vector3(offset(node));
                    // An ear on its own is not as long as the way to it from the neck.
                    if node == root { onwards.clamp_length_max(0.1 / units_m[node]) } else { onwards }
                }),
                [_, _, ..] if node == root => Vec3::ZERO,
                _ => below.iter().map(|&child| offset(child)).sum::<Vec3>() / below.len() as f32,
            };
            line.extend(tail.length().is_normal().then_some((node, tail, first_level + line.len())));
            next = below.first().copied().filter(|_| below.len() == 1);
            starts.extend(below.iter().filter(|_| next.is_none()).map(|&child| (child, first_level + line.len())));
        }
        lines.push(line);
    }
    lines
}
