//! How much resolution to give up so that a slow adapter keeps up.

use super::Drawing;

/// The milliseconds that a frame should take, and the least scale to go down to for that.
const STEERING: (f32, f32) = (50.0, 0.25);
const PLAYING: (f32, f32) = (250.0, 0.5);

#[derive(Default)]
pub struct Pace {
    /// What the last two frames would have taken at full resolution.
    recent_ms: [f32; 2],
}

impl Pace {
    pub fn note(&mut self, drawing: &Drawing) {
        self.recent_ms = [self.recent_ms[1], drawing.frame_ms / drawing.scale.powi(2)];
    }

    /// The lesser, since one frame alone may have built a pipeline.
    pub fn full_ms(&self) -> f32 {
        self.recent_ms[0].min(self.recent_ms[1])
    }

    pub fn scale(&self, is_steering: bool, is_playing: bool) -> f32 {
        let Some((budget_ms, least)) = is_steering.then_some(STEERING).or(is_playing.then_some(PLAYING)) else {
            return 1.0;
        };
        // In steps, so that the targets last from frame to frame.
        (((budget_ms / self.full_ms()).sqrt() * 8.0).ceil() / 8.0).clamp(least, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_adapter_loses_resolution_and_only_while_something_moves() {
        let after = |frames_ms: [f32; 2]| {
            let mut pace = Pace::default();
            frames_ms
                .into_iter()
                .for_each(|frame_ms| pace.note(&Drawing { frame_ms, scale: 1.0, ..Drawing::default() }));
            [pace.scale(true, false), pace.scale(false, true), pace.scale(false, false)]
        };
        assert_eq!(after([8.0, 900.0]), [1.0; 3]);
        assert_eq!(after([200.0, 200.0]), [0.5, 1.0, 1.0]);
        assert_eq!(after([5000.0, 5000.0]), [0.25, 0.5, 1.0]);
    }
}
