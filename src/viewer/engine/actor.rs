//! Keeps a stage in step with the window. While it plays it runs on from frame to frame; once it is paused and left alone,
//! it is posed exactly as `render` would pose it.

use std::time::Instant;

use glam::Affine3A;

use super::Request;
use crate::diagnostic::Result;
use crate::scene::Shared;
use crate::shot::{LookAt, Shot};
use crate::stage::{HeldCamera, Stage, Stager};

/// A longer frame is a stall, which the clock skips.
const LONGEST_FRAME_S: f32 = 0.5;
/// The clock starts again after this, while a 32-bit time still tells milliseconds apart.
const CLOCK_SPAN_S: f32 = 3600.0;

#[derive(Default)]
pub struct Actor {
    stager: Stager,
    /// With the request that it was made for.
    staged: Option<(Stage, Request)>,
    stagings: u64,
    /// With the request that it was fitted for. It outlives the stage, so that a reload does not move it.
    held: Option<(Request, Option<HeldCamera>)>,
    /// The shot that was last acted out.
    acted: Option<Shot>,
    /// Whether anything has happened that a `render` of the last shot would not repeat.
    has_improvised: bool,
    /// When the clock last ran.
    ticked: Option<Instant>,
}

impl Actor {
    /// The stage, the shot that shows it, and a number that changes whenever the stage is replaced.
    pub fn act(&mut self, request: &Request) -> Result<(&mut Stage, Shot, u64)> {
        let asked = &request.shot;
        let kept = match self.staged.take() {
            Some((_, made_for)) if made_for.edition != request.edition => {
                self.stager = Stager::default();
                None
            }
            other => other.filter(|(_, made_for)| self.still_serves(made_for, request)),
        };
        let (stage, _) = self.staged.insert(match kept {
            Some(kept) => kept,
            None => {
                let mut stage = self.stager.stage_asset(request.asset.clone(), &Shot { time: 0.0, ..asked.clone() })?;
                stage.player.rewind();
                (self.stagings, self.has_improvised) = (self.stagings + 1, false);
                self.acted.iter_mut().for_each(|acted| acted.expression.clone_from(&asked.expression));
                (stage, request.clone())
            }
        });

        let mut shot = asked.clone();
        if asked.eye.is_none() {
            let held = match self.held.take().filter(|(fitted_for, _)| is_framed_alike(fitted_for, request)) {
                Some((_, held)) => held,
                None => stage.hold_camera(asked, 0.0..stage.player.loop_s.max(1.0).into())?,
            };
            self.held = Some((request.clone(), held));
            shot = held.map_or(shot, |held| held.shot(asked, 0.0));
        }

        let (player, acted) = (&mut stage.player, self.acted.take());
        // Another motion starts at the shot's own time.
        let is_same_motion = acted.as_ref().is_some_and(|own| own.animation == shot.animation);
        let ticked =
            std::mem::replace(&mut self.ticked, request.speed.map(|_| Instant::now())).filter(|_| is_same_motion);
        player.world_from_root = Affine3A::from_translation(request.offset);
        let posed = match (request.speed.zip(ticked), &acted) {
            (Some((speed, ticked)), Some(acted)) => {
                let runs = player.is_moving() || stage.posed.has_moving_surfaces() || request.is_steering;
                let elapsed_s = if runs { speed * ticked.elapsed().as_secs_f32().min(LONGEST_FRAME_S) } else { 0.0 };
                shot.time = (acted.time + elapsed_s) % CLOCK_SPAN_S;
                let now_s = player.animator.time_s();
                if shot.expression != acted.expression {
                    player.animator.face.release(now_s);
                    shot.expression.iter().try_for_each(|cue| player.animator.face.play(&cue.name, now_s, None))?;
                }
                self.has_improvised = true;
                if shot.time < acted.time {
                    player.seek(&shot, shot.time.into())
                } else {
                    player.advance(&shot, (f64::from(shot.time) - now_s).max(0.0))
                }
            }
            _ => {
                // Wandering eyes remember where the camera has been.
                let has_moved = acted.is_some_and(|acted| (acted.eye, acted.look_at) != (shot.eye, shot.look_at));
                self.has_improvised |= has_moved && (shot.time > 0.0 || shot.look_at == Some(LookAt::Auto));
                if self.has_improvised && !request.is_steering {
                    player.rewind();
                    self.has_improvised = false;
                }
                player.seek(&shot, shot.time.into())
            }
        };
        stage.posed = Shared::new(posed?);
        Ok((stage, self.acted.insert(shot).clone(), self.stagings))
    }

    fn still_serves(&self, made_for: &Request, request: &Request) -> bool {
        let cast =
            |Shot {
                 animation, shape, eye_setting, dead, seed, role, variant, hide, only, env, view, debug, ..
             }: Shot| {
                (
                    animation,
                    shape,
                    eye_setting,
                    dead,
                    seed,
                    role,
                    variant,
                    hide,
                    only,
                    env,
                    view,
                    debug.filter(|own| own.is_diagram()),
                )
            };
        // A playing face fades to its next expression, unless it is one of a map's.
        let faces = [Some(&made_for.shot), self.acted.as_ref()];
        let has_face = faces.into_iter().flatten().all(|own| own.expression == request.shot.expression);
        let can_fade = request.speed.is_some() && self.ticked.is_some() && request.asset.scene.map.is_none();
        made_for.asset == request.asset
            && cast(made_for.shot.clone()) == cast(request.shot.clone())
            && (has_face || can_fade)
    }
}

fn is_framed_alike(a: &Request, b: &Request) -> bool {
    let framing = |Request { shot, fitting, .. }: &Request| {
        let panels = shot.profile.map(|own| own.list().len());
        (*fitting, shot.size, panels, shot.view.clone(), shot.fov, shot.target, shot.animation.clone())
    };
    framing(a) == framing(b)
}
