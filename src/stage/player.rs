//! An asset acting out a shot: its motion, its face and its gaze.

use glam::Vec3;

use super::poser::Poser;
use super::{Asset, HeadView, Input, OpenOptions, Posed, Viewpoint};
use crate::animate::{Animator, Look, Motion, OfferedFace, Pose, Surroundings};
use crate::avatar::{Skeleton, fit_colliders};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, suggest};
use crate::scene::{Bone, Clip, ColliderShape, Scene, Shared};
use crate::shot::{ExpressionCue, LookAt, Shot, Vector, View};
use crate::source::File;

pub struct Player {
    pub animator: Animator,
    /// The length of one loop of its motion.
    pub loop_s: f32,
    /// The files that a retargeted clip came from.
    pub motion_files: Vec<File>,
    asset: Shared<Asset>,
    at_start: Animator,
    /// A twin that looks nowhere, around which the camera is fitted before the eyes can find it.
    unseeing: Option<Animator>,
    poser: Poser,
    standing_floor_y: Option<f32>,
    /// In the head bone's space: the skull's centre, and a point on it.
    skull: Option<[Vec3; 2]>,
    panels: u32,
}

impl Player {
    pub fn new(asset: Shared<Asset>, shot: &Shot) -> Result<Self> {
        Self::directed(asset.clone(), shot).map_err(|error| error.in_file(&asset.input))
    }

    fn directed(asset: Shared<Asset>, shot: &Shot) -> Result<Self> {
        let scene = &asset.scene;
        let (motion, motion_files) = choose_motion(scene, shot).map_err(|error| error.about("--animation"))?;
        let (loop_s, mut poser) = (motion.duration_s(), Poser::new(scene, shot)?);
        let mut animator = Animator::new(scene, motion, shot.seed)?;
        for ExpressionCue { name, start_s, hold_s } in &shot.expression {
            let cued = match start_s {
                Some(start_s) => animator.face.play(name, *start_s, *hold_s),
                None => animator.face.snap(name),
            };
            cued.map_err(|error| error.about("--expression"))?;
        }
        for shape in &shot.shape {
            animator.face.pin_shape(&shape.name, shape.weight).map_err(|error| error.about("--shape"))?;
        }
        let can_jump = loop_s > 0.0 && scene.rig.is_some();
        Ok(Self {
            standing_floor_y: can_jump.then(|| poser.flatten(scene, Pose::stored(scene), 0.0).floor_y),
            skull: matches!(shot.view, View::Face | View::FirstPerson).then(|| skull(scene)).flatten(),
            panels: shot.profiles()?.list().len() as u32,
            at_start: animator.clone(),
            unseeing: None,
            animator,
            loop_s,
            motion_files,
            poser,
            asset,
        })
    }

    /// What went wrong in loading the asset and in posing it.
    pub fn diagnostics(&self, posed: &Posed) -> Diagnostics {
        let lost = posed.diagnostics.iter().map(|fault| fault.clone().in_file(&self.asset.input));
        self.asset.diagnostics.iter().cloned().chain(lost).collect()
    }

    /// The pose at any time. Of `shot`, only the camera and `--look-at` are read.
    pub fn seek(&mut self, shot: &Shot, time_s: f64) -> Result<Posed> {
        let surroundings = self.surroundings(shot, time_s)?;
        if time_s < self.animator.time_s() {
            self.animator = self.at_start.clone();
        }
        self.animator.seek(time_s, surroundings);
        Ok(self.flatten(self.animator.pose(), time_s))
    }

    /// The pose after one more frame of a live window.
    pub fn advance(&mut self, shot: &Shot, elapsed_s: f64) -> Result<Posed> {
        let surroundings = self.surroundings(shot, self.animator.time_s() + elapsed_s)?;
        self.animator.advance(elapsed_s, surroundings);
        Ok(self.flatten(self.animator.pose(), self.animator.time_s()))
    }

    /// The pose at any time, with eyes that look nowhere.
    pub(super) fn rehearse(&mut self, time_s: f64) -> Posed {
        self.unseeing.take_if(|twin| time_s < twin.time_s());
        let twin = self.unseeing.get_or_insert_with(|| self.at_start.clone());
        twin.seek(time_s, Surroundings::default());
        let pose = twin.pose();
        self.flatten(pose, time_s)
    }

    pub(super) fn viewpoint(&self, poses: &[&Posed], shot: &Shot) -> Result<Viewpoint> {
        let panels = shot.profile.map_or(self.panels, |profiles| profiles.list().len() as u32);
        Viewpoint::new(&self.asset, poses, shot, panels)
    }

    fn surroundings(&mut self, shot: &Shot, time_s: f64) -> Result<Surroundings> {
        let can_see_camera = shot.view != View::FirstPerson && self.asset.scene.bone(Bone::Head).is_some();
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
        let look = match shot.look_at {
            None | Some(LookAt::None) => Look::Nowhere,
            Some(LookAt::Point(point)) => Look::At(point),
            Some(LookAt::Camera) => camera()?.map_or(Look::Nowhere, Look::At),
            Some(LookAt::Auto) => Look::Around(Vec::from_iter(camera()?.map(|position| OfferedFace {
                id: u64::MAX,
                position,
                looks_back: true,
            }))),
        };
        Ok(Surroundings { look, ..Surroundings::default() })
    }

    fn flatten(&mut self, pose: Pose, time_s: f64) -> Posed {
        let (head, posed) = (self.head(&pose), self.poser.flatten(&self.asset.scene, pose, time_s));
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

fn choose_motion(scene: &Scene, shot: &Shot) -> Result<(Motion, Vec<File>)> {
    let is_own = |name: &str| scene.clips.iter().any(|clip| clip.name == name);
    let Some(name) = shot.animation.as_deref().filter(|name| *name != "none" || is_own(name)) else {
        return Ok(Default::default());
    };
    let Some((path, wanted)) = shot.animation_file().filter(|_| !is_own(name)) else {
        return Ok((Motion::named(scene, name)?, Vec::new()));
    };
    let source = Input::one(path, &OpenOptions::default())?.load()?;
    let clips = &source.scene.clips;
    let is_wanted = |clip: &&Clip| wanted.map_or(clip.duration_s() > 0.0, |name| clip.name == name);
    let clip = clips.iter().find(is_wanted).or(clips.first().filter(|_| wanted.is_none())).ok_or_else(|| {
        let message = wanted.map_or("it has no clip".to_owned(), |name| format!("it has no clip `{name}`"));
        let remedy = suggest(wanted.unwrap_or_default(), clips.iter().map(|clip| &clip.name));
        Diagnostic::error(Code::Usage, message, remedy).in_file(path.display())
    })?;
    // Whichever of the two is no humanoid is the file to name.
    let blame =
        |error: Diagnostic| if Skeleton::of(&source.scene).is_none() { error.in_file(path.display()) } else { error };
    Ok((Motion::retargeted(&source.scene, clip, scene).map_err(blame)?, source.files))
}
