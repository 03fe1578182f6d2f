//! The thread that poses and draws. It has a device of its own, so the window stays quick however long a frame takes.

mod actor;
mod gizmos;
mod outline;
mod pace;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use eframe::egui::{self, ColorImage};
use glam::Vec3;
use image::RgbaImage;

use self::actor::Actor;
use self::gizmos::Gizmos;
pub use self::gizmos::{Gizmo, Line, place_of};
use self::outline::Outliner;
use self::pace::Pace;
use super::document::Target;
use super::worker::{Outbox, Worker, next_order};
use crate::diagnostic::{Code, Diagnostics, Result};
use crate::golden::Flip;
use crate::profile::Profile;
use crate::render::{Gpu, Memory, Renderer};
use crate::scene::{Bounds, Shared};
use crate::shot::{Profiles, Shot, Size};
use crate::stage::{Asset, Layer, Posed, Stage, Viewpoint};

/// How often a pose that is still for now, as between blinks, is looked at again.
const IDLE_TICK: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    /// The shot's own profile, or its three panels.
    #[default]
    Off,
    Wipe,
    Heat([Profile; 2]),
}

impl Compare {
    /// The profile of each whole picture that it is made from.
    pub fn profiles(self, shot: &Shot) -> Vec<Option<Profiles>> {
        let each = |list: &[Profile]| list.iter().map(|&own| Some(Profiles::One(own))).collect();
        match self {
            Self::Off => vec![shot.profile],
            Self::Wipe => each(Profiles::All.list()),
            Self::Heat(pair) => each(&pair),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Request {
    pub asset: Shared<Asset>,
    pub shot: Shot,
    pub compare: Compare,
    /// With a speed the clock runs on by itself, and the shot's time is only where it starts.
    pub speed: Option<f32>,
    /// Something is being dragged, so a quick picture is better than a whole one.
    pub is_steering: bool,
    /// How far the asset has been dragged.
    pub offset: Vec3,
    /// A fitted camera stays where it is until this changes.
    pub fitting: u64,
    /// The environment's file is read again when this changes.
    pub edition: u64,
    /// The selection, and then all that is under it.
    pub selection: Vec<Target>,
    pub gizmos: HashSet<Gizmo>,
    /// The spring chains that stand out.
    pub chains: Vec<usize>,
    pub times_passes: bool,
}

/// A picture as it would be saved, and as egui shows it.
pub struct Pixels {
    pub image: RgbaImage,
    pub shown: Arc<ColorImage>,
}

#[derive(Clone, Default)]
pub struct Drawing {
    /// One, or under a wipe one for each pipeline.
    pub layers: Vec<Shared<Pixels>>,
    /// The mean FLIP of a heat map.
    pub flip: Option<f32>,
    /// The share of the full width and height that was drawn.
    pub scale: f32,
    pub frame_ms: f32,
}

pub struct Picture {
    pub request: Request,
    /// With its camera fixed and its time as it was drawn, so that `render` gives the same pixels.
    pub shot: Shot,
    pub drawing: Drawing,
    pub posed: Shared<Posed>,
    pub viewpoint: Viewpoint,
    pub focus: Vec3,
    pub toward_sun: Option<Vec3>,
    /// Of one panel.
    pub outline: Option<Shared<Pixels>>,
    pub selected: Option<Bounds>,
    pub lines: Vec<Line>,
    pub loop_s: f32,
    pub is_moving: bool,
    pub diagnostics: Diagnostics,
    /// What a frame at full resolution is thought to take.
    pub full_ms: f32,
    pub passes: Vec<(&'static str, f64)>,
    pub memory: Memory,
}

/// Each order has a number, which its answer carries. One with no request frees everything.
pub type Engine = Worker<(u64, Option<Request>), (u64, Result<Box<Picture>>)>;

pub fn start(window: &egui::Context, gpu: Gpu) -> Engine {
    Worker::start(window, move |orders, outbox| Studio::new(Renderer::on(gpu)).run(&orders, &outbox))
}

/// All that decides a [`Drawing`]'s pixels, and which stage it is of.
type Sight = (Shot, Compare, Vec<Shared<Layer>>, u64);

struct Studio {
    renderer: Renderer,
    outliner: Outliner,
    actor: Actor,
    gizmos: Gizmos,
    pace: Pace,
    drawn: Option<(Sight, Drawing)>,
    passes: Option<(Instant, Vec<(&'static str, f64)>)>,
}

impl Studio {
    fn new(renderer: Renderer) -> Self {
        let (outliner, actor, gizmos, pace, drawn, passes) = Default::default();
        Self { renderer, outliner, actor, gizmos, pace, drawn, passes }
    }

    fn run(mut self, orders: &Receiver<(u64, Option<Request>)>, outbox: &Outbox<(u64, Result<Box<Picture>>)>) {
        let (mut answered, mut idling) = (None, None);
        loop {
            let order = match idling.take() {
                Some(same) => orders
                    .recv_timeout(IDLE_TICK)
                    .or_else(|why| (why == RecvTimeoutError::Timeout).then_some(same).ok_or(why)),
                None => next_order(orders).ok_or(RecvTimeoutError::Disconnected),
            };
            let Ok(mut order) = order else { return };
            for later in orders.try_iter() {
                order.1.is_none().then(|| self.release());
                order = later;
            }
            let (number, Some(request)) = order else {
                self.release();
                answered = None;
                continue;
            };
            let is_repeat =
                answered.replace(request.clone()).is_some_and(|last: Request| last.is_continued_by(&request));
            match self.picture(&request, is_repeat).transpose() {
                None => idling = Some((number, Some(request))),
                Some(answer) => {
                    if answer.as_ref().is_err_and(|error| error.code == Code::Graphics) {
                        self = Self::new(Renderer::start());
                    }
                    outbox.send((number, answer));
                }
            }
        }
    }

    fn release(&mut self) {
        (self.actor, self.gizmos, self.pace, self.drawn, self.passes) = Default::default();
        self.outliner.release();
        _ = self.renderer.release();
    }

    /// `None` if a repeated request would give the same picture for now.
    fn picture(&mut self, request: &Request, is_repeat: bool) -> Result<Option<Box<Picture>>> {
        let (stage, shot, staging) = self.actor.act(request)?;
        let scale = self.pace.scale(request.is_steering, request.speed.is_some() && stage.is_moving());
        let time = if stage.posed.has_moving_surfaces() { shot.time } else { 0.0 };
        let sight = (Shot { time, ..shot.clone() }, request.compare, stage.posed.layers.clone(), staging);
        let is_same = self.drawn.as_ref().is_some_and(|(last, drawing)| *last == sight && drawing.scale >= scale);
        if is_same && is_repeat && request.speed.is_some() && stage.is_moving() {
            return Ok(None);
        }
        let drawing = match self.drawn.take().filter(|_| is_same) {
            Some((_, drawing)) => drawing,
            None => {
                draw(&mut self.renderer, stage, &shot, request.compare, scale).inspect(|own| self.pace.note(own))?
            }
        };
        let drawing = self.drawn.insert((sight, drawing)).1.clone();

        let frame = stage.frame(&shot)?;
        let is_due = self
            .passes
            .as_ref()
            .is_none_or(|(at, _)| !is_same && (request.speed.is_none() || at.elapsed().as_secs() >= 2));
        if !request.times_passes {
            self.passes = None;
        } else if is_due && !request.is_steering {
            let passes = self.renderer.time_passes(&frame)?;
            self.passes = Some((Instant::now(), passes));
        }
        let (viewpoint, focus, toward_sun) = (frame.viewpoint, frame.focus(), frame.sun.map(|sun| sun.back));
        let panel = scaled(Size { width: frame.panel_width, ..shot.size }, drawing.scale);
        let (outline, selected) =
            self.outliner.trace(self.renderer.gpu()?, stage, viewpoint, panel, &request.selection)?.unzip();
        Ok(Some(Box::new(Picture {
            request: request.clone(),
            lines: self.gizmos.lines(stage, request, &viewpoint, outline.is_none()),
            posed: stage.posed.clone(),
            loop_s: stage.player.loop_s,
            is_moving: stage.is_moving(),
            diagnostics: self.renderer.diagnostics(stage),
            full_ms: self.pace.full_ms(),
            passes: self.passes.as_ref().map(|(_, own)| own.clone()).unwrap_or_default(),
            memory: self.renderer.memory(),
            shot,
            drawing,
            viewpoint,
            focus,
            toward_sun,
            outline,
            selected,
        })))
    }
}

impl Request {
    /// Whether `next` asks for nothing new, but for the time that a running clock has reached.
    pub fn is_continued_by(&self, next: &Self) -> bool {
        let time = if self.speed.is_some() { self.shot.time } else { next.shot.time };
        *self == Self { shot: Shot { time, ..next.shot.clone() }, ..next.clone() }
    }
}

impl Pixels {
    pub fn new(image: RgbaImage) -> Shared<Self> {
        let size = [image.width(), image.height()].map(|side| side as usize);
        Shared::new(Self { shown: Arc::new(ColorImage::from_rgba_unmultiplied(size, &image)), image })
    }
}

fn scaled(size: Size, scale: f32) -> Size {
    let [width, height] = [size.width, size.height].map(|side| (side as f32 * scale).round() as u32);
    Size { width: width.max(3), height: height.max(1) }
}

fn draw(renderer: &mut Renderer, stage: &Stage, shot: &Shot, compare: Compare, scale: f32) -> Result<Drawing> {
    let (started, size) = (Instant::now(), scaled(shot.size, scale));
    let render = |profile| renderer.render(&stage.frame(&Shot { profile, size, ..shot.clone() })?);
    let (mut images, mut flip) = (compare.profiles(shot).into_iter().map(render).collect::<Result<Vec<_>>>()?, None);
    if let (Compare::Heat(_), [first, second]) = (compare, &images[..]) {
        let Flip { score, heat_map } = Flip::of(first, second);
        (images, flip) = (vec![heat_map], score);
    }
    let layers = images.into_iter().map(Pixels::new).collect();
    Ok(Drawing { layers, flip, scale, frame_ms: 1e3 * started.elapsed().as_secs_f32() })
}
