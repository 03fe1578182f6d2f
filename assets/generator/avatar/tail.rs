//! The tail: a plume with sculpted locks and a pale tip.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{FloatExt, Vec3, vec3};

use super::field::{Strand, join, join_strands};
use super::palette::{CREAM, Color, FUR, FUR_DEEP};
use super::part::Part;
use super::weights::Weights;
use crate::paint::ease;

pub const JOINTS: [Vec3; 7] = [
    vec3(0.0, 0.485, -0.07),
    vec3(0.005, 0.435, -0.16),
    vec3(0.03, 0.405, -0.26),
    vec3(0.07, 0.44, -0.365),
    vec3(0.105, 0.545, -0.415),
    vec3(0.125, 0.655, -0.42),
    vec3(0.16, 0.765, -0.49),
];
const RADII_M: [f32; 7] = [0.026, 0.042, 0.078, 0.104, 0.096, 0.058, 0.005];

pub const TAIL: Part = Part { field, paint, weights, cell_m: 0.003, triangles: 2200, is_paired: false };

static CORE: LazyLock<Strand> =
    LazyLock::new(|| Strand::new(&[0, 1, 2, 3, 4, 5, 6].map(|i| JOINTS[i].extend(RADII_M[i]).to_array())));

/// Long locks sheathe the core, and end in a ring of points around the tip.
static COAT: LazyLock<[Strand; 7]> = LazyLock::new(|| {
    let ends = [4.5, 4.75, 4.4, 4.7, 4.45, 4.8, 4.55];
    std::array::from_fn(|i| {
        let turn = i as f32 / ends.len() as f32;
        let root = [(1.0, -0.032, 0.026), (2.0, -0.042, 0.052), (3.0, -0.048, 0.072), (3.8, -0.03, 0.056)];
        lock(turn, root.into_iter().chain([(ends[i], 0.006, 0.004)]))
    })
});

static TIP_LOCKS: LazyLock<[Strand; 2]> = LazyLock::new(|| {
    [(0.12, 5.45), (0.58, 5.55)]
        .map(|(turn, end)| lock(turn, [(4.0, -0.07, 0.062), (4.8, -0.022, 0.044), (end, 0.03, 0.004)]))
});

/// A lock at a fraction of a turn around the core, which twists a little. Each control is a place along the joints, a
/// height above the core and a radius.
fn lock(turn: f32, controls: impl IntoIterator<Item = (f32, f32, f32)>) -> Strand {
    let point = |(along, height_m, radius_m): (f32, f32, f32)| {
        let (from, t) = (along as usize, along.fract());
        let tangent_at = |joint: usize| (JOINTS[(joint + 1).min(6)] - JOINTS[joint - 1]).normalize();
        let axis = tangent_at(from).lerp(tangent_at(from + 1), t).normalize();
        let side = Vec3::X.reject_from(axis).normalize().rotate_axis(axis, TAU * turn + 0.12 * along);
        let girth_m = RADII_M[from].lerp(RADII_M[from + 1], t);
        (JOINTS[from].lerp(JOINTS[from + 1], t) + side * (girth_m + height_m)).extend(radius_m).to_array()
    };
    Strand::new(&controls.into_iter().map(point).collect::<Vec<_>>())
}

fn core(p: Vec3) -> f32 {
    join_strands(CORE.distance(p), &*TIP_LOCKS, p, 0.012)
}

fn coat(p: Vec3) -> f32 {
    join_strands(1.0, &*COAT, p, 0.012)
}

fn field(p: Vec3) -> f32 {
    join(core(p), coat(p), 0.008)
}

fn paint(p: Vec3) -> Color {
    let before_middle = (JOINTS[3] - p).dot(JOINTS[4] - JOINTS[2]);
    let tip = core(p) - coat(p) + 0.001;
    FUR.wash(FUR_DEEP, ease(-0.36, -0.1, p.z)).fill(CREAM, tip.max(before_middle))
}

fn weights(p: Vec3) -> Weights {
    let links = [("Tail1", 0.03), ("Tail2", 0.05), ("Tail3", 0.07), ("Tail4", 0.08), ("Tail5", 0.08), ("Tail6", 0.07)];
    Weights::chain(p, "Hips", &links)
}
