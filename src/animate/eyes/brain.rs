//! Decides where eyes look and when they blink. It decides on ticks, and what it has decided can be read at any time.
//! Angles are degrees to the left and downwards, from where the head points.

use glam::Vec2;

use super::{EyeSettings, OfferedFace};
use crate::animate::ease;

/// A face, and the angles at which it is seen.
pub type SeenFace = (OfferedFace, Vec2);

#[derive(Clone, Debug)]
pub struct Brain {
    random: SplitMix,
    /// The face that is looked at, if any. The eyes stay on it as either head moves.
    face: Option<u64>,
    /// From that face, or from straight ahead.
    offset: Vec2,
    /// As of the last tick.
    angles: Vec2,
    saccade_from: Vec2,
    saccade_s: [f64; 2],
    blink_start_s: f64,
    /// When the next saccade and the next blink are due, once it has started.
    due_s: Option<[f64; 2]>,
}

impl Brain {
    pub fn new(seed: u64) -> Self {
        Self {
            random: SplitMix(seed),
            face: None,
            offset: Vec2::ZERO,
            angles: Vec2::ZERO,
            saccade_from: Vec2::ZERO,
            saccade_s: [-2.0, -1.0],
            blink_start_s: f64::NEG_INFINITY,
            due_s: None,
        }
    }

    /// Has it start afresh at its next tick, with its eyes ahead and open.
    pub fn rest(&mut self) {
        *self = Self::new(self.random.0);
    }

    /// `reach` is how far the eyes can follow sideways and up or down.
    pub fn think(&mut self, time_s: f64, faces: &[SeenFace], reach: Vec2, settings: &EyeSettings) {
        let after = |seconds: f32| time_s + f64::from(seconds);
        let [mut saccade_due_s, mut blink_due_s] = *self.due_s.get_or_insert_with(|| {
            [after(self.random.between(0.1, 0.4)), after(self.random.between(0.3, 0.7) * settings.blink_max_s)]
        });
        let is_noticed = |(_, angles): &&SeenFace| angles.length() <= settings.face_cone_degrees;
        let noticed: Vec<_> = faces.iter().filter(is_noticed).collect();
        let has_lost_face = self.face.is_some_and(|id| noticed.iter().all(|(face, _)| face.id != id));
        if !has_lost_face {
            self.angles = self.gaze(time_s, faces);
        }
        if time_s >= saccade_due_s || has_lost_face {
            let hold = self.choose(&noticed, reach, settings);
            let size = (self.goal(faces).clamp(-reach, reach) - self.angles.clamp(-reach, reach)).length();
            self.saccade_from = self.angles;
            self.saccade_s = [time_s, after(settings.saccade_s + settings.saccade_s_per_degree * size)];
            saccade_due_s = after(hold * self.random.between(settings.fixation_min_s, settings.fixation_max_s));
            let has_not_just_blinked = time_s > self.blink_start_s + 1.0;
            if size > 10.0 && self.random.chance(settings.saccade_blink_chance) && has_not_just_blinked {
                blink_due_s = time_s;
            }
        }
        if time_s >= blink_due_s {
            let blink_s = settings.blink_close_s + settings.blink_hold_s + settings.blink_open_s;
            let is_double = self.random.chance(settings.double_blink_chance) && time_s > self.blink_start_s + 1.0;
            let pause_s =
                if is_double { 0.06 } else { self.random.between(settings.blink_min_s, settings.blink_max_s) };
            (self.blink_start_s, blink_due_s) = (time_s, after(blink_s + pause_s));
        }
        self.due_s = Some([saccade_due_s, blink_due_s]);
    }

    /// Picks the next thing to look at, and gives how much longer than usual to hold it.
    fn choose(&mut self, faces: &[&SeenFace], reach: Vec2, settings: &EyeSettings) -> f32 {
        let appeal = |face: &OfferedFace| if face.looks_back { settings.mutual_gaze } else { 1.0 };
        let mut ticket = self.random.between(0.0, faces.iter().map(|(face, _)| appeal(face)).sum());
        let drawn = faces.iter().map(|(face, _)| face).find(|face| {
            ticket -= appeal(face);
            ticket <= 0.0
        });
        let chosen = drawn.filter(|_| self.random.chance(settings.face_chance));
        let scatter = Vec2::new(self.random.between(-1.0, 1.0), self.random.between(-1.0, 1.0));
        self.face = chosen.map(|face| face.id);
        // People glance sideways far more than up or down.
        let spread =
            chosen.map_or(reach * Vec2::new(1.0, 0.55) * settings.wander, |_| Vec2::splat(settings.face_scan_degrees));
        self.offset = scatter * spread;
        chosen.map_or(1.0, appeal)
    }

    fn goal(&self, faces: &[SeenFace]) -> Vec2 {
        let Some(id) = self.face else { return self.offset };
        faces.iter().find(|(face, _)| face.id == id).map_or(self.angles, |(_, angles)| *angles + self.offset)
    }

    pub fn gaze(&self, time_s: f64, faces: &[SeenFace]) -> Vec2 {
        let [start_s, end_s] = self.saccade_s;
        self.saccade_from.lerp(self.goal(faces), ease(((time_s - start_s) / (end_s - start_s).max(1e-6)) as f32))
    }

    /// How far the lids are shut, from 0 to 1.
    pub fn blink(&self, time_s: f64, settings: &EyeSettings) -> f32 {
        let since_s = (time_s - self.blink_start_s) as f32;
        let opening_s = since_s - settings.blink_close_s - settings.blink_hold_s;
        ease(since_s / settings.blink_close_s) * (1.0 - ease(opening_s / settings.blink_open_s))
    }
}

/// SplitMix64 (Steele, Lea and Flood, 2014). It is written out because goldens depend on every number that it gives,
/// which no library promises to keep.
#[derive(Clone, Debug)]
struct SplitMix(u64);

impl SplitMix {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((mixed >> 40) as f32 / (1 << 24) as f32)
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }
}
