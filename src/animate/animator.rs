//! The clock that runs motion, gaze, constraints, springs and the face, in that order.

use glam::Affine3A;

use super::constraint::Constraints;
use super::eyes::{Eyes, GameEvent, Head, Look};
use super::host::HostPath;
use super::spring::{SpringSettings, Springs};
use super::tree::Tree;
use super::{EyeSettings, Face, Motion, Pose};
use crate::diagnostic::Result;
use crate::scene::Scene;

/// Springs and the eyes' brain move in whole steps of this length, whatever the frame rate.
pub const TICK_S: f64 = 1.0 / 64.0;
/// The most that one live frame catches up on. A longer stall is skipped, so that it cannot cause the next.
const MOST_LIVE_TICKS: u64 = 32;
/// How far back a seek simulates at the least, and at most twice this: a minute, after which no swing is remembered.
const SEEK_TICKS: u64 = 60 * 64;

/// What a host tells an avatar at each frame.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// Where the whole avatar is. It is taken to have moved there smoothly since the last frame.
    pub world_from_root: Affine3A,
    pub look: Look,
}

/// One living copy of a scene. It keeps what it needs, and its clock only runs forwards.
#[derive(Clone, Debug)]
pub struct Animator {
    pub face: Face,
    pub eye_settings: EyeSettings,
    pub spring_settings: SpringSettings,
    motion: Motion,
    constraints: Constraints,
    springs: Springs,
    eyes: Eyes,
    tree: Tree,
    stored_weights: Vec<Vec<f32>>,
    host: HostPath,
    look: Look,
    time_s: f64,
    /// The last one that has run.
    tick: Option<u64>,
}

impl Animator {
    pub fn new(scene: &Scene, motion: Motion, seed: u64) -> Result<Self> {
        let tree = Tree::new(scene);
        Ok(Self {
            face: Face::new(scene),
            eye_settings: EyeSettings::default(),
            spring_settings: SpringSettings::default(),
            motion,
            constraints: Constraints::new(scene),
            springs: Springs::new(scene, &tree)?,
            eyes: Eyes::new(scene, seed),
            tree,
            stored_weights: Pose::stored(scene).shape_weights,
            host: HostPath::default(),
            look: Look::Nowhere,
            time_s: 0.0,
            tick: None,
        })
    }

    /// A clone whose eyes have a brain of their own. For one that shows this face, see [`super::FaceCopy`].
    #[must_use]
    pub fn with_own_brain(&self, seed: u64) -> Self {
        Self { eyes: self.eyes.reseeded(seed), ..self.clone() }
    }

    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    pub fn report(&mut self, event: GameEvent) {
        self.eyes.report(event);
    }

    /// Whether the pose can change with no change in the surroundings.
    pub fn is_moving(&self) -> bool {
        let looks_around = self.eyes.thinks(&self.look);
        !self.motion.is_still() || looks_around || self.face.is_changing(self.time_s) || self.springs.is_moving()
    }

    /// Whether its pose will stay as it is, wherever it is asked to look, for as long as it is not moved.
    pub fn is_inert(&self) -> bool {
        self.springs.is_empty() && self.eyes.is_eyeless() && !self.is_moving()
    }

    /// Runs the clock on by one frame of a live host, in a bounded time.
    pub fn advance(&mut self, elapsed_s: f64, surroundings: Surroundings) {
        self.run_to(self.time_s + elapsed_s, surroundings, |last| last.saturating_sub(MOST_LIVE_TICKS));
    }

    /// Runs the clock on to `time_s`, missing no tick that could still show.
    pub fn seek(&mut self, time_s: f64, surroundings: Surroundings) {
        self.run_to(time_s, surroundings, |last| (last / SEEK_TICKS).saturating_sub(1) * SEEK_TICKS);
    }

    fn run_to(&mut self, time_s: f64, surroundings: Surroundings, earliest_tick: fn(u64) -> u64) {
        let (from_s, to_s) = (self.time_s, if time_s.is_finite() { time_s.max(self.time_s) } else { self.time_s });
        // Frames of a sixtieth never add up to a whole tick exactly.
        let last = (to_s / TICK_S + 1e-6) as u64;
        let next = self.tick.map_or(0, |tick| tick + 1);
        let first = next.max(earliest_tick(last));
        if self.tick.is_none() || first > next {
            self.host.jump_to(surroundings.world_from_root);
        } else {
            self.host.move_to(surroundings.world_from_root, (to_s - from_s) as f32);
        }
        self.look = surroundings.look;
        if !self.springs.is_empty() || self.eyes.thinks(&self.look) {
            for tick in first..=last {
                let tick_s = tick as f64 * TICK_S;
                self.tree.world_from_root = self.host.wound_back(((tick_s - from_s) / (to_s - from_s)) as f32);
                self.run_tick(tick, tick_s);
            }
        }
        (self.time_s, self.tick) = (to_s, Some(last));
        self.face.run_to(to_s);
    }

    fn run_tick(&mut self, tick: u64, tick_s: f64) {
        self.motion.move_nodes(tick_s, &mut self.tree.local);
        self.eyes.think(tick_s, &self.tree, &self.look, &self.eye_settings);
        self.constraints.apply(&mut self.tree);
        match self.tick.replace(tick) {
            None => self.springs.start(&mut self.tree),
            Some(before) => self.springs.tick(&mut self.tree, before + 1 < tick, &self.spring_settings),
        }
    }

    /// The pose to draw now.
    pub fn pose(&self) -> Pose {
        let (mut tree, mut shape_weights) = (self.tree.clone(), self.stored_weights.clone());
        tree.world_from_root = self.host.now();
        self.motion.move_nodes(self.time_s, &mut tree.local);
        let mut acting = self.motion.act(self.time_s, &mut shape_weights);
        self.eyes.aim(self.time_s, &mut tree, &self.look, &self.eye_settings, &mut acting);
        self.constraints.apply(&mut tree);
        tree.update(0..tree.local.len());
        // Until the clock starts it is the stored pose, even where that has a tail inside a collider.
        if let Some(tick) = self.tick.filter(|_| self.time_s > 0.0) {
            self.springs.draw(&mut tree, (self.time_s / TICK_S - tick as f64) as f32, &self.spring_settings);
        }
        let expression_weights = self.face.compose(self.time_s, &acting, &mut shape_weights);
        Pose { world_from_node: tree.world, shape_weights, expression_weights }
    }

    /// The head in `pose`, to offer to other avatars under `id`.
    pub fn head(&self, pose: &Pose, id: u64) -> Option<Head> {
        self.eyes.head(|head| pose.world_from_node[head], id)
    }

    /// Where the motion has the head at any time.
    pub fn head_at(&self, time_s: f64, world_from_root: Affine3A, id: u64) -> Option<Head> {
        let mut tree = Tree { world_from_root, ..self.tree.clone() };
        self.motion.move_nodes(time_s, &mut tree.local);
        self.eyes.head(|head| tree.locate(Some(head)), id)
    }

    /// Where each spring's tail ended the last tick, by its joint's node.
    pub fn spring_tails(&self) -> impl Iterator<Item = (usize, glam::Vec3)> {
        self.springs.tails()
    }
}
