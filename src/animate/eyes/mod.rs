//! Eye look: where the eyes point, and blinks.

mod brain;
mod copy;
mod heads;
mod settings;
mod sockets;

use glam::{Affine3A, Vec2, Vec3};

use self::brain::{Brain, SeenFace};
pub use self::copy::FaceCopy;
pub use self::heads::{Head, OfferedFace, offer_heads};
pub use self::settings::{EyeField, EyeSettings};
use self::sockets::Sockets;
use super::motion::Acting;
use super::tree::Tree;
use crate::scene::{BLINK, Scene, find_expression};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Look {
    /// The eyes are left to the motion.
    #[default]
    Nowhere,
    /// They stay on a point of the world, and do not blink.
    At(Vec3),
    /// They wander, meet these faces and blink.
    Around(Vec<OfferedFace>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameEvent {
    /// The lids are held shut, the eyes are at rest, and the brain stops.
    Died,
    Revived,
}

#[derive(Clone, Debug)]
pub(super) struct Eyes {
    sockets: Option<Sockets>,
    can_blink: bool,
    brain: Brain,
    is_dead: bool,
}

impl Eyes {
    pub fn new(scene: &Scene, seed: u64) -> Self {
        let can_blink = find_expression(&scene.expressions, BLINK).is_some();
        Self { sockets: Sockets::of(scene), can_blink, brain: Brain::new(seed), is_dead: false }
    }

    pub fn reseeded(&self, seed: u64) -> Self {
        Self { brain: Brain::new(seed), ..self.clone() }
    }

    pub fn report(&mut self, event: GameEvent) {
        self.is_dead = event == GameEvent::Died;
        self.brain.rest();
    }

    pub fn thinks(&self, look: &Look) -> bool {
        matches!(look, Look::Around(_)) && !self.is_dead && !self.is_eyeless()
    }

    pub fn is_eyeless(&self) -> bool {
        self.sockets.is_none() && !self.can_blink
    }

    pub fn think(&mut self, time_s: f64, tree: &Tree, look: &Look, settings: &EyeSettings) {
        if let (Look::Around(faces), true) = (look, self.thinks(look)) {
            let reach = self.sockets.as_ref().map_or(Vec2::ZERO, Sockets::reach);
            self.brain.think(time_s, &self.seen(tree, faces), reach, settings);
        }
    }

    pub fn aim(&self, time_s: f64, tree: &mut Tree, look: &Look, settings: &EyeSettings, acting: &mut Acting<'_>) {
        acting.is_shut = self.is_dead;
        let angles = match look {
            _ if self.is_dead => Some(Vec2::ZERO),
            Look::Nowhere => acting.gaze.map(angles_of),
            Look::At(point) => self.angles_to(tree, *point),
            Look::Around(faces) => {
                acting.expressions.push((BLINK, self.brain.blink(time_s, settings)));
                Some(self.brain.gaze(time_s, &self.seen(tree, faces)))
            }
        };
        if let Some((sockets, angles)) = self.sockets.as_ref().zip(angles) {
            sockets.aim(angles, settings.lid_follow, tree, acting);
        }
    }

    pub fn head(&self, locate: impl Fn(usize) -> Affine3A, id: u64) -> Option<Head> {
        let world_from_gaze = self.sockets.as_ref().map(|own| locate(own.head) * own.head_from_gaze)?;
        let forward = world_from_gaze.matrix3.z_axis.try_normalize()?.into();
        Some(Head { id, position: world_from_gaze.translation.into(), forward })
    }

    fn seen(&self, tree: &Tree, faces: &[OfferedFace]) -> Vec<SeenFace> {
        faces.iter().filter_map(|face| Some((*face, self.angles_to(tree, face.position)?))).collect()
    }

    fn angles_to(&self, tree: &Tree, point: Vec3) -> Option<Vec2> {
        let world_from_gaze = self.sockets.as_ref().map(|own| tree.locate(Some(own.head)) * own.head_from_gaze)?;
        Some(angles_of(world_from_gaze.inverse().transform_point3(point))).filter(|angles| angles.is_finite())
    }
}

/// Degrees to the left and downwards.
fn angles_of(Vec3 { x, y, z }: Vec3) -> Vec2 {
    Vec2::new(x.atan2(z), (-y).atan2(x.hypot(z))).map(f32::to_degrees)
}
