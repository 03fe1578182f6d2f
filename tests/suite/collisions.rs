//! Tails against colliders, and random rigs under random abuse.

use glam::{Affine3A, Quat, Vec3};
use palletview::animate::{Animator, Motion, Pose, Surroundings, TICK_S};
use palletview::avatar::{Skeleton, fit_colliders};
use palletview::scene::{Collider, ColliderShape, Node, Scene, SpringChain, SpringJoint, Transform};
use serde_json::json;

use crate::humanoid::{Humanoid, load, node_of, position, still};
use crate::springs::{placed, sprung};

/// How far `point` is on the free side of a collider whose node is not scaled.
fn clearance(collider: &Collider, world: &[Affine3A], point: Vec3) -> f32 {
    let point = world[collider.node].inverse().transform_point3(point);
    match collider.shape {
        ColliderShape::Plane { point: on, normal } => (point - on).dot(normal),
        ColliderShape::Capsule { start, end, radius_m, keeps_inside } => {
            let along = ((point - start).dot(end - start) / start.distance_squared(end).max(1e-20)).clamp(0.0, 1.0);
            (point.distance(start.lerp(end, along)) - radius_m) * if keeps_inside { -1.0 } else { 1.0 }
        }
    }
}

#[test]
fn each_kind_of_collider_holds_a_falling_tail_up_at_its_radius() {
    for collider in [
        json!({ "start": [0, 0.5, -0.3], "radius": 0.42 }),
        json!({ "start": [-1, 0.85, -0.2], "end": [1, 0.85, -0.2], "radius": 0.08 }),
        json!({ "shape": "plane", "start": [0, 0.9, 0], "end": [0, 1.9, 0] }),
        json!({ "start": [0, 1.1, -0.2], "radius": 0.33, "inside": true }),
        json!({ "start": [0, 1, 0], "end": [0, 1, -1], "radius": 0.1, "inside": true }),
    ] {
        let settings =
            json!({ "gravity": [0, -9.8, 0], "radius": 0.03, "joints": ["Tail1", "Tail2", "Tail3", "Tail4"] });
        let scene = sprung(settings, std::slice::from_ref(&collider));
        let mut animator = still(&scene);
        animator.seek(3.0, Surroundings::default());
        let pose = animator.pose();
        let gap = |index| {
            clearance(&scene.colliders[0], &pose.world_from_node, position(&scene, &pose, &format!("Tail{index}")))
        };
        let least = (1..=4).map(gap).fold(f32::INFINITY, f32::min);
        assert!((least - 0.03).abs() < 1e-3, "{collider} leaves {least} m");
    }
}

#[test]
fn a_fast_collider_strikes_a_tail_that_it_would_otherwise_pass_through() {
    let rod = json!({ "target": "Rod", "start": [0, -1, 0], "end": [0, 1, 0], "radius": 0.01, "$type": "dh.springCollider", "name": "Rod" });
    let spring = json!({ "$type": "dh.springBone", "target": "Tail0", "joints": ["Tail4"], "radius": 0.01, "colliders": ["Rod"] });
    let mut model = crate::springs::tail();
    let node = model.push("nodes", json!({ "name": "Rod" }));
    // 16 m/s, which is 25 cm a tick, and never within 10 cm of the tail at a tick.
    let sampler = json!({ "input": model.floats(&[[0.0], [1.0]]), "output": model.floats(&[[-0.875, 1.0, -0.4], [15.125, 1.0, -0.4]]) });
    let channel = json!({ "sampler": 0, "target": { "node": node, "path": "translation" } });
    model.push("animations", json!({ "name": "Swipe", "samplers": [sampler], "channels": [channel] }));
    let scene = load(&model.pallet(json!({ "components": [rod, spring] })).path("fox.dh-avatar"));
    let pushed = |sweep: bool| {
        let mut animator = Animator::new(&scene, Motion::named(&scene, "Swipe").unwrap(), 0).unwrap();
        animator.spring_settings.sweep = sweep;
        animator.seek(4.0 * TICK_S, Surroundings::default());
        animator.spring_tails().next().unwrap().1.x
    };
    assert!(pushed(false).abs() < 1e-4, "without the sweep it must be missed");
    assert!(pushed(true) > 0.125, "the tail is at {}, behind the rod", pushed(true));
}

#[test]
fn a_fast_tail_does_not_pass_through_a_thin_collider() {
    let rod = json!({ "start": [-1, 0.7, -0.265], "end": [1, 0.7, -0.265], "radius": 0.005 });
    let scene = sprung(json!({ "joints": ["Tail4"], "gravity": [0, -300, 0], "damping": 1, "radius": 0.005 }), &[rod]);
    let lowest = |sweep: bool| {
        let mut animator = still(&scene);
        animator.spring_settings.sweep = sweep;
        let tick = |_| {
            animator.advance(TICK_S, Surroundings::default());
            animator.spring_tails().next().unwrap().1.y
        };
        (0..64).map(tick).fold(1.0, f32::min)
    };
    assert!(lowest(false) < 0.65 && lowest(true) > 0.7, "{} and {}", lowest(false), lowest(true));
}

#[test]
fn hair_stays_out_of_the_fitted_body_and_an_authored_collider_replaces_the_one_with_its_name() {
    let mut model = Humanoid::default().model();
    model.add_chain(node_of(palletview::scene::Bone::Head), "Hair", Vec3::new(0.0, 0.0, -0.2), Vec3::NEG_Y * 0.1, 3);
    let spring = json!({ "$type": "dh.springBone", "target": "Hair0", "gravity": [0, -5, 20], "radius": 0.01 });
    let chest = json!({ "$type": "dh.springCollider", "name": "Chest", "radius": 0.17 });
    let reach = |components| {
        let scene = load(&model.pallet(json!({ "components": components })).path("fox.dh-avatar"));
        let mut animator = still(&scene);
        let mut least = f32::INFINITY;
        for _ in 0..120 {
            animator.advance(1.0 / 60.0, Surroundings::default());
            let pose = animator.pose();
            let from_chest = |index| position(&scene, &pose, &format!("Hair{index}")).distance(Vec3::Y * 1.25);
            least = (1..=3).map(from_chest).fold(least, f32::min);
        }
        let fitted = fit_colliders(&scene, &Skeleton::of(&scene).unwrap());
        let fitted = fitted.iter().find(|collider| collider.name == "Chest").unwrap();
        (least, -clearance(fitted, &scene.world_from_nodes(), Vec3::Y * 1.25))
    };
    let ((bare, fitted_radius), (widened, _)) = (reach(json!([spring])), reach(json!([spring, chest])));
    assert!(bare >= fitted_radius + 0.009 && bare < 0.17, "{bare} beside {fitted_radius}");
    assert!((widened - 0.18).abs() < 2e-3, "{widened}");
}

/// A linear congruential generator, which is random enough for this.
pub struct Dice(pub u64);

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f32) as usize % count
    }

    pub fn vector(&mut self, size: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.between(-size, size)))
    }

    fn place(&mut self, size: f32, turn_rad: f32) -> Affine3A {
        Affine3A::from_rotation_translation(Quat::from_scaled_axis(self.vector(turn_rad)), self.vector(size))
    }

    /// A chain under node 0, among colliders on that node.
    fn rig(&mut self, bones: usize) -> Scene {
        let mut scene = Scene { nodes: vec![Node::default()], ..Scene::default() };
        for index in 0..=bones {
            let transform = Transform::Matrix(self.place(0.15, 2.0));
            scene.nodes.push(Node { parent: Some(index), transform, ..Node::default() });
        }
        for index in 0..self.below(8) {
            let (start, kind) = (self.vector(0.3), self.below(8));
            let end = if kind % 2 == 0 { start } else { start + self.vector(0.3) };
            let shape = match kind {
                0 | 1 => ColliderShape::Capsule { start, end, radius_m: self.between(0.3, 0.7), keeps_inside: true },
                2 => ColliderShape::Plane { point: start, normal: -start.normalize() },
                _ => ColliderShape::Capsule { start, end, radius_m: self.between(0.0, 0.2), keeps_inside: false },
            };
            scene.colliders.push(Collider { name: index.to_string(), node: 0, shape, place: None });
        }
        let joint = |node: usize| SpringJoint {
            node,
            tail: scene.nodes[node + 1].transform.parts().0,
            stiffness: 10f32.powf(self.between(-1.0, 6.0)),
            damping: 10f32.powf(self.between(-2.0, 4.0)),
            gravity: self.vector(30.0),
            radius_m: self.between(0.0, 0.05),
            max_angle_rad: (self.below(3) == 0).then(|| self.between(0.0, 3.1)),
        };
        let (joints, names) = ((1..=bones).map(joint).collect(), scene.colliders.iter().map(|own| own.name.clone()));
        let immobile = self.between(-1.0, 1.0).max(0.0);
        scene.springs = vec![SpringChain { joints, immobile, colliders: Some(names.collect()), ..Default::default() }];
        scene
    }
}

#[test]
fn no_tail_ends_a_tick_in_a_collider_where_a_free_place_exists() {
    /// Spread evenly, about 4° apart.
    const PROBES: u16 = 2500;
    let probe = |index: u16| {
        let (height, (sin, cos)) =
            (1.0 - 2.0 * f32::from(index) / f32::from(PROBES), (2.399_963 * f32::from(index)).sin_cos());
        (Vec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt()).with_y(height)
    };
    let (mut touches, mut trapped) = (0, 0);
    for seed in 0..5000 {
        let mut dice = Dice(seed);
        let (scene, mut root) = (dice.rig(4), Affine3A::IDENTITY);
        let mut animator = still(&scene);
        animator.advance(0.0, placed(root));
        for tick in 0..40 {
            root *= dice.place(0.05, 0.15);
            animator.advance(TICK_S, placed(root));
            let mut head = root.transform_point3(scene.nodes[1].transform.parts().0);
            for ((_, tail), joint) in animator.spring_tails().zip(&scene.springs[0].joints) {
                let gap = |point| {
                    let gaps = scene.colliders.iter().map(|own| clearance(own, &[root], point) - joint.radius_m);
                    gaps.fold(f32::INFINITY, f32::min)
                };
                if gap(tail) < -1e-4 {
                    let free =
                        (0..PROBES).map(|index| head + probe(index) * joint.tail.length()).find(|&at| gap(at) > 1e-3);
                    assert_eq!(free, None, "seed {seed}, tick {tick}: {tail} is {} m deep", -gap(tail));
                    trapped += 1;
                }
                touches += usize::from(gap(tail).abs() < 1e-3);
                head = tail;
            }
        }
    }
    println!("{touches} tails touched a collider, and {trapped} had no free place");
    assert!(touches > 50_000, "only {touches} tails touched a collider");
}

#[test]
fn no_abuse_makes_a_nan_or_stretches_a_bone() {
    for seed in 0..1000 {
        let mut dice = Dice(seed);
        let bones = 1 + dice.below(8);
        let (scene, mut root) = (dice.rig(bones), Affine3A::IDENTITY);
        let mut animator = still(&scene);
        for frame in 0..60 {
            let scale = [1.0, 1.0, 1.0, 1.0, 1.0, 0.2, 8.0, -1.0, 0.0][dice.below(9)];
            root = if dice.below(20) == 0 { dice.place(20.0, 3.0) } else { root * dice.place(0.2, 0.5) };
            let elapsed_s = [0.0, 1e-4, 1.0 / 144.0, 1.0 / 24.0, 0.4, 1e4][dice.below(6)];
            animator.advance(elapsed_s, placed(root * Affine3A::from_scale(Vec3::splat(scale))));
            let Pose { world_from_node: world, .. } = animator.pose();
            for joint in &scene.springs[0].joints {
                let (own, want) = (world[joint.node], joint.tail.length() * scale.abs());
                let length = own.translation.distance(world[joint.node + 1].translation);
                let is_rigid = (own.matrix3.determinant() - scale.powi(3)).abs() <= 1e-3 * scale.abs().powi(3);
                assert!((length - want).abs() < 2e-5 + 1e-4 * want && is_rigid, "seed {seed}, frame {frame}: {own}");
            }
        }
    }
}
