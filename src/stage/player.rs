//! An asset acting out a shot: its motion, its face and its gaze.

use glam::{Affine3A, Vec3};

use super::cast::Cast;
use super::direction::{Named, check_variant, choose_motion, direct_faces, unknown_role};
use super::posed::Crowd;
use super::poser::Poser;
use super::{Asset, HeadView, Posed, Stance, Viewpoint};
use crate::animate::{Animator, Look, OfferedFace, Pose, Surroundings};
use crate::avatar::{Skeleton, fit_colliders};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::scene::{Bone, ColliderShape, Scene, Shared};
use crate::shot::{LookAt, Shot, Vector, View};
use crate::source::File;

pub struct Player {
    pub animator: Animator,
    /// Where a host has carried the asset.
    pub world_from_root: Affine3A,
    /// The length of one loop of its motion.
    pub loop_s: f32,
    /// The files that a retargeted clip came from.
    pub motion_files: Vec<File>,
    asset: Shared<Asset>,
    at_start: Animator,
    /// A twin that looks nowhere, around which the camera is fitted before the eyes can find it.
    unseeing: Option<Animator>,
    poser: Poser,
    /// A map's entities, and how they started.
    cast: Cast,
    cast_at_start: Cast,
    shown: Option<Shared<Stance>>,
    standing_floor_y: Option<f32>,
    /// In the head bone's space: the skull's centre, and a point on it.
    skull: Option<[Vec3; 2]>,
    panels: u32,
    unknown_role: Option<Diagnostic>,
}

/// What one of a map's instances shows.
pub struct Performance<'a> {
    pub object: &'a Scene,
    pub stance: &'a Stance,
    pub world_from_pose: Affine3A,
}

impl Player {
    pub fn new(asset: Shared<Asset>, shot: &Shot) -> Result<Self> {
        Self::directed(asset.clone(), shot).map_err(|error| error.in_file(&asset.input))
    }

    fn directed(asset: Shared<Asset>, shot: &Shot) -> Result<Self> {
        let scene = &asset.scene;
        check_variant(scene, shot)?;
        let hidden = Named::new(scene, &shot.hide).map_err(|error| error.about("--hide"))?;
        let only = Named::new(scene, &shot.only).map_err(|error| error.about("--only"))?;
        let only = (!shot.only.is_empty()).then_some(&only);
        let mut poser = Poser::new(scene, shot, &hidden.nodes, only.map(|own| &own.nodes[..]))?;
        let cast_of = |map| Cast::new(map, shot, &hidden, only, poser.load);
        let mut cast = scene.map.as_ref().map_or(Ok(Cast::default()), cast_of)?;
        let (motion, motion_files) = match choose_motion(scene, shot) {
            Err(_) if cast.takes_animation => (Default::default(), cast.motion_files.clone()),
            chosen => chosen.map_err(|error| cast.refusal.clone().unwrap_or(error).about("--animation"))?,
        };
        let (loop_s, mut animator) = (motion.duration_s(), Animator::new(scene, motion, shot.seed)?);
        direct_faces(&mut Vec::from_iter([&mut animator].into_iter().chain(cast.animators())), shot)?;
        scene.map.iter().for_each(|map| cast.seek(map, 0.0, &Look::Nowhere));
        let can_jump = loop_s > 0.0 && scene.rig.is_some();
        let mut standing = || Posed::new(0.0, poser.flatten(scene, Pose::stored(scene)), &cast.crowd);
        Ok(Self {
            standing_floor_y: can_jump.then(|| standing().floor_y),
            cast_at_start: cast.clone(),
            cast,
            skull: matches!(shot.view, View::Face | View::FirstPerson).then(|| skull(scene)).flatten(),
            panels: shot.profiles()?.list().len() as u32,
            at_start: animator.clone(),
            unknown_role: unknown_role(scene, shot),
            world_from_root: Affine3A::IDENTITY,
            unseeing: None,
            shown: None,
            animator,
            loop_s,
            motion_files,
            poser,
            asset,
        })
    }

    /// What went wrong in loading the asset and in posing it.
    pub fn diagnostics(&self, posed: &Posed) -> Diagnostics {
        let lost = posed
            .stance
            .diagnostics
            .iter()
            .chain(self.cast.diagnostics.iter())
            .chain(&self.unknown_role)
            .map(|fault| fault.clone().in_file(&self.asset.input));
        self.asset.diagnostics.iter().cloned().chain(lost).collect()
    }

    /// Whether the pose changes with time alone.
    pub fn is_moving(&self) -> bool {
        self.animator.is_moving() || self.cast.is_moving()
    }

    /// Each of a map's entities that is not hidden, by its index, with what it shows now if it is an instance.
    pub fn entities(&self) -> impl Iterator<Item = (usize, Option<Performance<'_>>)> {
        self.cast.parts.iter().enumerate().filter_map(|(index, part)| {
            let (map, performer) = (self.asset.scene.map.as_ref()?, (*part)?.map(|own| &self.cast.performers[own]));
            let performance = performer.and_then(|own| {
                let world_from_pose = own.world_from_pose(&map.entities[index]);
                Some(Performance { object: &map.objects[own.object], stance: own.stance.as_ref()?, world_from_pose })
            });
            Some((index, performance))
        })
    }

    /// The pose at any time. Of `shot`, only the camera and `--look-at` are read.
    pub fn seek(&mut self, shot: &Shot, time_s: f64) -> Result<Posed> {
        if time_s < self.animator.time_s() {
            self.rewind();
        }
        self.run(shot, time_s, |animator, surroundings| animator.seek(time_s, surroundings))
    }

    /// Forgets all that has happened since it was made.
    pub fn rewind(&mut self) {
        (self.animator, self.cast, self.shown) = (self.at_start.clone(), self.cast_at_start.clone(), None);
    }

    /// The pose after one more frame of a live window.
    pub fn advance(&mut self, shot: &Shot, elapsed_s: f64) -> Result<Posed> {
        let time_s = self.animator.time_s() + elapsed_s;
        self.run(shot, time_s, |animator, surroundings| animator.advance(elapsed_s, surroundings))
    }

    fn run(&mut self, shot: &Shot, time_s: f64, step: impl FnOnce(&mut Animator, Surroundings)) -> Result<Posed> {
        let look = self.look(shot, time_s)?;
        if let Some(map) = &self.asset.scene.map {
            let among_others = shot.look_at.map_or(Look::Around(Vec::new()), |_| look.clone());
            self.cast.seek(map, time_s.max(self.cast.time_s()), &among_others);
        }
        // A map's geometry may have very many nodes, and seldom moves.
        let kept = self.shown.take().filter(|_| self.animator.is_inert());
        step(&mut self.animator, Surroundings { look, world_from_root: self.world_from_root });
        let stance = kept.unwrap_or_else(|| self.poser.flatten(&self.asset.scene, self.animator.pose()));
        self.shown = Some(stance.clone());
        Ok(self.posed(time_s, stance, &self.cast.crowd))
    }

    /// The pose at any time, with eyes that look nowhere and a map's instances as they started.
    pub(super) fn rehearse(&mut self, time_s: f64) -> Posed {
        self.unseeing.take_if(|twin| time_s < twin.time_s());
        let twin = self.unseeing.get_or_insert_with(|| self.at_start.clone());
        twin.seek(time_s, Surroundings::default());
        let kept = self.poser.last().filter(|_| self.at_start.is_inert());
        let stance = kept.unwrap_or_else(|| self.poser.flatten(&self.asset.scene, twin.pose()));
        self.posed(time_s, stance, &self.cast_at_start.crowd)
    }

    pub(super) fn viewpoint(&self, poses: &[&Posed], shot: &Shot) -> Result<Viewpoint> {
        let panels = shot.profile.map_or(self.panels, |profiles| profiles.list().len() as u32);
        Viewpoint::new(&self.asset, poses, shot, panels)
    }

    fn look(&mut self, shot: &Shot, time_s: f64) -> Result<Look> {
        let has_head = self.asset.scene.with_objects().any(|scene| scene.bone(Bone::Head).is_some());
        let can_see_camera = shot.view != View::FirstPerson && has_head;
        let mut camera = || -> Result<Option<Vec3>> {
            match shot.eye {
                _ if !can_see_camera => Ok(None),
                Some(Vector(eye)) => Ok(Some(eye)),
                None => {
                    let posed = self.rehearse(time_s);
                    Ok(Some(self.viewpoint(&[&posed], shot)?.eye))
                }
            }
        };
        Ok(match shot.look_at {
            None | Some(LookAt::None) => Look::Nowhere,
            Some(LookAt::Point(point)) => Look::At(point),
            Some(LookAt::Camera) => camera()?.map_or(Look::Nowhere, Look::At),
            Some(LookAt::Auto) => Look::Around(Vec::from_iter(camera()?.map(|position| OfferedFace {
                id: u64::MAX,
                position,
                looks_back: true,
            }))),
        })
    }

    fn posed(&self, time_s: f64, stance: Shared<Stance>, crowd: &Crowd) -> Posed {
        let (head, posed) = (self.head(&stance.pose), Posed::new(time_s, stance, crowd));
        Posed { head, floor_y: posed.floor_y.min(self.standing_floor_y.unwrap_or(f32::INFINITY)), ..posed }
    }

    fn head(&self, pose: &Pose) -> Option<HeadView> {
        let (scene, eyes) = (&self.asset.scene, self.animator.head(pose, 0)?);
        let world_from_head = pose.world_from_node[scene.bone(Bone::Head)?];
        let [center, edge] = self.skull?.map(|point| world_from_head.transform_point3(point));
        let view = scene.rig.as_ref()?.view_offset.map(|offset| world_from_head.transform_point3(offset));
        let view = view.or(scene.bone(Bone::LeftEye).map(|_| eyes.position)).unwrap_or(center);
        Some(HeadView { view, forward: eyes.forward, center, radius_m: center.distance(edge) })
    }
}

/// From the collider fitted to the head, or else of a typical size.
fn skull(scene: &Scene) -> Option<[Vec3; 2]> {
    let head = scene.bone(Bone::Head)?;
    let fitted = Skeleton::of(scene).map(|skeleton| fit_colliders(scene, &skeleton)).unwrap_or_default();
    let unit_m = scene.node_units_m()[head];
    let (center, radius) = match fitted.iter().find(|collider| collider.node == head).map(|collider| collider.shape) {
        Some(ColliderShape::Capsule { start, end, radius_m, .. }) => {
            (start.midpoint(end), radius_m / unit_m + start.distance(end) / 2.0)
        }
        _ => (Vec3::ZERO, 0.15 / unit_m),
    };
    Some([center, center + Vec3::X * radius])
}
