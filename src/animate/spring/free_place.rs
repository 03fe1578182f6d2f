//! The nearest free place for a tail.
//!
//! A tail lies on a sphere about its bone's head. A ball, a plane or an angle limit forbids a cap of that sphere, and a
//! capsule forbids the cap of the ball at each point of its axis. So each pass adds the cap of whatever the tail is in,
//! and finds the nearest direction outside all the caps so far: on the rim of one, or where two rims cross. Pushing
//! the tail out and then restoring the bone's length, as is usual, would put it back inside.

use glam::Vec3A;

use super::colliders::{Capsule, Obstacle, Placed, SAFE_STEP, end_moves};

/// Tails are put this many bone lengths clear of a collider, so that rounding does not leave them in it.
const SKIN: f32 = 1e-3;

/// Forbids each direction whose cosine with `axis` is above `most_cos`.
#[derive(Clone, Copy, Debug)]
pub struct Cap {
    pub axis: Vec3A,
    pub most_cos: f32,
}

impl Cap {
    fn allows(&self, direction: Vec3A) -> bool {
        direction.dot(self.axis) <= self.most_cos + 1e-6
    }

    /// The nearest direction on its rim, unless it covers the whole sphere.
    #[inline]
    fn rim(&self, near: Vec3A) -> Option<Vec3A> {
        let sine_squared = Some(1.0 - self.most_cos * self.most_cos).filter(|square| *square >= 0.0)?;
        let across = near - self.axis * near.dot(self.axis);
        let (across, size_squared) = match across.length_squared() {
            own if own > 1e-8 => (across, own),
            _ => (self.axis.any_orthonormal_vector(), 1.0),
        };
        Some((self.axis * self.most_cos + across * (sine_squared / size_squared).sqrt()).normalize())
    }

    /// The two directions that are on both rims.
    fn crossings(&self, other: &Self) -> Option<[Vec3A; 2]> {
        let (cos, normal) = (self.axis.dot(other.axis), self.axis.cross(other.axis));
        let sine_squared = Some(normal.length_squared()).filter(|square| *square > 1e-10)?;
        let on_both_planes = self.axis * self.most_cos
            + normal.cross(self.axis) * ((other.most_cos - cos * self.most_cos) / sine_squared);
        let height =
            Some((1.0 - on_both_planes.length_squared()) / sine_squared).filter(|square| *square >= 0.0)?.sqrt();
        Some([height, -height].map(|height| (on_both_planes + normal * height).normalize()))
    }
}

fn nearest_outside(caps: &[Cap], wanted: Vec3A) -> Option<Vec3A> {
    if caps.iter().all(|cap| cap.allows(wanted)) {
        return Some(wanted);
    }
    let mut nearest: Option<Vec3A> = None;
    // Each comes with the caps whose rims it is on, which rounding must not turn against it.
    let mut offer = |at: Vec3A, own: [usize; 2]| {
        let is_nearer = nearest.is_none_or(|best| at.distance_squared(wanted) < best.distance_squared(wanted));
        if is_nearer && (0..caps.len()).all(|cap| own.contains(&cap) || caps[cap].allows(at)) {
            nearest = Some(at);
        }
    };
    for (a, cap) in caps.iter().enumerate() {
        cap.rim(wanted).into_iter().for_each(|at| offer(at, [a, a]));
        for (b, other) in caps[..a].iter().enumerate() {
            cap.crossings(other).into_iter().flatten().for_each(|at| offer(at, [a, b]));
        }
    }
    nearest
}

/// A bone that wants to point somewhere.
#[derive(Clone, Copy)]
pub struct Swing<'a> {
    pub head: Vec3A,
    pub length: f32,
    pub radius: f32,
    /// At unit length.
    pub wanted: Vec3A,
    pub limit: Option<Cap>,
    /// Where its tail was when the colliders were last placed, if its path from there is to be swept.
    pub from: Option<Vec3A>,
    pub colliders: &'a Placed,
}

/// Finds free places for many bones. Their contacts wait to be settled together, so that the processor overlaps that work.
pub struct Settler<'a> {
    /// See [`super::SpringSettings::collision_passes`].
    passes: u32,
    contacts: Vec<Contact<'a>>,
}

struct Contact<'a> {
    index: usize,
    swing: Swing<'a>,
    touched: usize,
    slid: Option<Vec3A>,
}

impl<'a> Settler<'a> {
    pub fn new(passes: u32, most_bones: usize) -> Self {
        Self { passes, contacts: Vec::with_capacity(most_bones) }
    }

    /// The direction of bone `index`, unless [`Self::settle`] changes it.
    #[inline(always)]
    pub fn add(&mut self, index: usize, swing: Swing<'a>) -> Vec3A {
        let direction = match swing.limit.filter(|limit| !limit.allows(swing.wanted)) {
            Some(limit) => limit.rim(swing.wanted).unwrap_or(swing.wanted),
            None => swing.wanted,
        };
        let tail = swing.tail(direction);
        let swept = swing.from.filter(|&from| !swing.colliders.cannot_be_crossed(tail - from, swing.radius));
        if let Some(wall) = swept.and_then(|from| swing.first_wall(from, tail)) {
            return swing.hard_place(Some(wall), direction, self.passes);
        }
        if let Some(touched) = swing.touched(direction).filter(|_| self.passes > 0) {
            self.contacts.push(Contact { index, swing, touched, slid: None });
        }
        direction
    }

    /// Moves each bone that is in a collider to the free direction that is nearest to what it wants.
    #[inline(always)]
    pub fn settle(&mut self, directions: &mut [Vec3A]) {
        // Nearly every contact is with one collider, and ends on its rim.
        for Contact { index, swing, touched, slid } in &mut self.contacts {
            *slid = swing.cap(&swing.colliders.obstacle(*touched), swing.tail(directions[*index])).rim(swing.wanted);
        }
        for &Contact { index, ref swing, slid, .. } in &self.contacts {
            directions[index] = match slid {
                Some(slid) if swing.limit.is_none_or(|limit| limit.allows(slid)) && swing.touched(slid).is_none() => {
                    slid
                }
                _ => swing.hard_place(None, directions[index], self.passes),
            };
        }
        self.contacts.clear();
    }
}

impl Swing<'_> {
    #[inline(always)]
    fn touched(&self, direction: Vec3A) -> Option<usize> {
        self.colliders.touching(self.tail(direction), self.radius)
    }

    #[cold]
    fn hard_place(self, wall: Option<Cap>, direction: Vec3A, passes: u32) -> Vec3A {
        // Staying out of the body matters more than the side that it was struck on, or than the angle limit.
        let demands = [[wall, self.limit], [None, self.limit], [None, None]];
        let mut demands = demands.into_iter().enumerate().filter(|(index, caps)| *index == 2 || caps[*index].is_some());
        let found = demands.find_map(|(_, caps)| self.search(caps, passes));
        found.unwrap_or_else(|| self.least_buried(direction))
    }

    #[inline]
    fn tail(&self, direction: Vec3A) -> Vec3A {
        self.head + direction * self.length
    }

    /// `None` if there is no free place, or the passes end before they find it.
    fn search(&self, given: [Option<Cap>; 2], passes: u32) -> Option<Vec3A> {
        let mut caps = Vec::with_capacity(8);
        caps.extend(given.into_iter().flatten());
        let mut direction = nearest_outside(&caps, self.wanted)?;
        for pass in 0..passes {
            let Some(touched) = self.touched(direction) else { return Some(direction) };
            caps.push(self.cap(&self.colliders.obstacle(touched), self.tail(direction)));
            // Where many places are about as near, it must settle for one before the passes end.
            direction = nearest_outside(&caps, if pass < passes.div_ceil(4) { self.wanted } else { direction })?;
        }
        Some(direction).filter(|&last| self.touched(last).is_none())
    }

    /// The cap that keeps the tail clear of `obstacle` near `tail`.
    #[inline(always)]
    fn cap(&self, obstacle: &Obstacle, tail: Vec3A) -> Cap {
        let margin = self.radius + SKIN * self.length;
        // By the law of cosines, where the tail is `reach` from `center`.
        let around = |center: Vec3A, reach: f32| {
            let distance = center.distance(self.head).max(1e-6 * self.length);
            let most_cos =
                (self.length * self.length + distance * distance - reach * reach) / (2.0 * self.length * distance);
            Cap { axis: (center - self.head) / distance, most_cos }
        };
        match obstacle {
            Obstacle::Solid(capsule) => around(capsule.nearest(tail), capsule.radius + margin),
            Obstacle::Hollow(Capsule { start, axis, radius }) if *axis == Vec3A::ZERO => {
                let outside = around(*start, (radius - margin).max(0.0));
                Cap { axis: -outside.axis, most_cos: -outside.most_cos }
            }
            // The plane that touches its wall there forbids nothing inside it, as one ball of its axis would.
            Obstacle::Hollow(capsule) => {
                let (center, outwards) = (capsule.nearest(tail), (tail - capsule.nearest(tail)).normalize_or(Vec3A::Y));
                self.behind(center + outwards * (capsule.radius - margin), -outwards)
            }
            Obstacle::Plane { point, normal } => self.behind(*point + *normal * margin, *normal),
        }
    }

    /// The cap of all that is behind a plane.
    fn behind(&self, point: Vec3A, normal: Vec3A) -> Cap {
        Cap { axis: -normal, most_cos: (self.head - point).dot(normal) / self.length }
    }

    /// Where there is no free place: VRM's own push, which eases the tail towards where it is least deep.
    fn least_buried(&self, direction: Vec3A) -> Vec3A {
        let colliders = self.colliders;
        let all =
            colliders.solids.iter().map(|&capsule| Obstacle::Solid(capsule)).chain(colliders.others.iter().copied());
        all.fold(direction, |direction, obstacle| {
            let tail = self.tail(direction);
            let outwards = match obstacle {
                Obstacle::Solid(capsule) => (tail - capsule.nearest(tail)).normalize_or_zero(),
                Obstacle::Hollow(capsule) => (capsule.nearest(tail) - tail).normalize_or_zero(),
                Obstacle::Plane { normal, .. } => normal,
            };
            (tail - self.head + outwards * (self.radius - obstacle.clearance(tail)).max(0.0)).normalize_or(direction)
        })
    }

    /// The side of the first collider that the tail struck on its way, as a wall where that collider is now.
    #[cold]
    fn first_wall(self, from: Vec3A, to: Vec3A) -> Option<Cap> {
        let colliders = self.colliders;
        let strikes =
            colliders.earlier.iter().zip(&colliders.solids).filter_map(|(then, now)| self.strike(then, now, from, to));
        strikes.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, wall)| Cap { most_cos: wall.most_cos.max(-1.0), ..wall })
    }

    /// Steps tail and collider along their paths together, never so far that they could meet unseen.
    fn strike(&self, then: &Capsule, now: &Capsule, from: Vec3A, to: Vec3A) -> Option<(f32, Cap)> {
        /// A tail that slides along a collider is not striking it.
        const STRUCK: f32 = 0.95;
        const MOST_STEPS: usize = 256;
        let reach = now.radius + self.radius;
        let [start, end] = end_moves(then, now).map(|moved| moved.distance_squared(to - from));
        let speed = Some(start.max(end).sqrt()).filter(|speed| *speed > SAFE_STEP * reach)?;
        let mut share = 0.0;
        for _ in 0..MOST_STEPS {
            let capsule =
                Capsule { start: then.start.lerp(now.start, share), axis: then.axis.lerp(now.axis, share), ..*now };
            let tail = from.lerp(to, share);
            let center = capsule.nearest(tail);
            let distance = tail.distance(center);
            if distance < STRUCK * reach {
                let normal = (tail - center).try_normalize().filter(|_| share > 0.0)?;
                let along = center.distance(capsule.start) / capsule.axis.length().max(f32::MIN_POSITIVE);
                return Some((share, self.behind(now.start + now.axis * along.min(1.0) + normal * reach, normal)));
            }
            share = Some(share + (distance - 0.85 * reach) / speed).filter(|share| *share <= 1.0)?;
        }
        None
    }
}
