//! What moves a scene's nodes: one of its own clips, another humanoid's, or a motion that is built in.

mod built_in;
mod clip;
mod figure;
mod puppet;
mod sample;

use std::sync::Arc;

use glam::{Affine3A, Vec3};

pub use self::built_in::BuiltIn;
use self::clip::Playback;
use self::figure::Proportions;
use self::puppet::{Performer, Puppet};
use crate::avatar::Skeleton;
use crate::diagnostic::{Code, Diagnostic, Result, suggest};
use crate::scene::{Bone, Clip, Scene};

/// Every motion loops.
#[derive(Clone, Debug, Default)]
pub struct Motion(Source);

#[derive(Clone, Debug, Default)]
enum Source {
    #[default]
    StoredPose,
    Own(Playback),
    Retargeted(Box<Performer>, Arc<Puppet>),
    BuiltIn(BuiltIn, Proportions, Arc<Puppet>),
}

/// What a motion and the eyes ask of the face at one moment.
#[derive(Default)]
pub(super) struct Acting<'a> {
    pub expressions: Vec<(&'a str, f32)>,
    /// A direction in the frame of a head that faces +Z.
    pub gaze: Option<Vec3>,
    /// The lids are shut, whatever else plays.
    pub is_shut: bool,
}

impl Motion {
    /// The scene's clip with this name, else the built-in motion.
    pub fn named(scene: &Scene, name: &str) -> Result<Self> {
        if let Some(clip) = scene.clips.iter().find(|clip| clip.name == name) {
            return Ok(Self::of_clip(scene, clip));
        }
        let Some(motion) = BuiltIn::ALL.into_iter().find(|motion| motion.name() == name) else {
            let built_in = BuiltIn::ALL.map(BuiltIn::name).into_iter().filter(|_| scene.rig.is_some());
            let remedy = suggest(name, scene.clips.iter().map(|clip| clip.name.as_str()).chain(built_in));
            return Err(Diagnostic::error(Code::Usage, format!("there is no clip or motion `{name}`"), remedy));
        };
        let skeleton = skeleton_of(scene)?;
        Ok(Self(Source::BuiltIn(motion, Proportions::of(scene, &skeleton), Puppet::new(scene, &skeleton).into())))
    }

    pub fn of_clip(scene: &Scene, clip: &Clip) -> Self {
        Self(Source::Own(Playback::new(scene, clip)))
    }

    /// One of `source`'s clips, played by `target`.
    pub fn retargeted(source: &Scene, clip: &Clip, target: &Scene) -> Result<Self> {
        let skeleton = skeleton_of(source).map_err(|error| error.about("the clip's skeleton"))?;
        let puppet = Puppet::new(target, &skeleton_of(target)?);
        Ok(Self(Source::Retargeted(Performer::new(source, skeleton, clip).into(), puppet.into())))
    }

    /// The length of one loop.
    pub fn duration_s(&self) -> f32 {
        match &self.0 {
            Source::StoredPose => 0.0,
            Source::Own(playback) => playback.duration_s,
            Source::Retargeted(performer, _) => performer.playback.duration_s,
            Source::BuiltIn(motion, ..) => motion.duration_s(),
        }
    }

    pub(super) fn is_still(&self) -> bool {
        self.duration_s() == 0.0
    }

    /// Sets the same nodes at any time, each to its place in its parent.
    pub(super) fn move_nodes(&self, time_s: f64, local: &mut [Affine3A]) {
        match &self.0 {
            Source::StoredPose => {}
            Source::Own(playback) => playback.move_nodes(time_s, local),
            Source::Retargeted(performer, puppet) => puppet.take(time_s, || performer.body_pose(time_s), local),
            Source::BuiltIn(motion, proportions, puppet) => {
                puppet.take(time_s, || motion.body_pose(proportions, time_s), local)
            }
        }
    }

    /// Sets the shapes that the motion animates, and gives what else it does to the face.
    pub(super) fn act(&self, time_s: f64, shape_weights: &mut [Vec<f32>]) -> Acting<'_> {
        match &self.0 {
            Source::Own(playback) => playback.move_shapes(time_s, shape_weights),
            Source::Retargeted(performer, _) => return performer.act(time_s),
            Source::StoredPose | Source::BuiltIn(..) => {}
        }
        Acting::default()
    }
}

fn skeleton_of(scene: &Scene) -> Result<Skeleton> {
    Skeleton::of(scene).ok_or_else(|| {
        let cause = match scene.rig.as_ref().map(|rig| rig.bones.missing(Bone::is_essential)) {
            None => "no bones have a humanoid's names or places".to_owned(),
            Some(missing) if missing.is_empty() => "its bones do not span a body".to_owned(),
            Some(missing) => format!("its rig lacks {}", missing.join(", ")),
        };
        let remedy = "name its bones in a .dh-rig, and set that with dh.set-rig";
        Diagnostic::error(Code::NotHumanoid, format!("this is not a humanoid: {cause}"), remedy)
    })
}
