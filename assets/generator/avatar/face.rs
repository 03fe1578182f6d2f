//! The face's poses, and the blend shapes made from them.

use glam::Vec3;

use super::eyelids::{self, Eyes};
use super::head::HEAD;
use super::mesh::Mesh;
use super::mouth::{self, Mouth};
use super::weights::Weights;

pub struct Pose {
    pub eyes: Eyes,
    pub mouth: Mouth,
}

const EYES: Eyes =
    Eyes { upper_m: 0.0365, lower_m: 0.028, arch_m: 0.0, droop_m: 0.0, brow_lift_m: 0.0, brow_worry_m: 0.004 };
const SHUT: Eyes = Eyes { upper_m: 0.0, lower_m: 0.0, ..EYES };
const MOUTH: Mouth = Mouth { half_width_m: 0.044, smile_m: 0.009, curl_m: 0.008, raise_m: 0.0, drop_m: 0.0 };
const REST: Pose = Pose { eyes: EYES, mouth: MOUTH };

const fn eyes(eyes: Eyes) -> Pose {
    Pose { eyes, ..REST }
}

const fn lips(half_width_m: f32, smile_m: f32, curl_m: f32, raise_m: f32, drop_m: f32) -> Pose {
    Pose { mouth: Mouth { half_width_m, smile_m, curl_m, raise_m, drop_m }, ..REST }
}

const SHAPES: [(&str, Pose); 11] = [
    ("blink", eyes(Eyes { arch_m: -0.014, brow_lift_m: -0.004, ..SHUT })),
    ("lookUp", eyes(Eyes { upper_m: 0.041, lower_m: 0.023, brow_lift_m: 0.004, ..EYES })),
    ("lookDown", eyes(Eyes { upper_m: 0.024, lower_m: 0.032, brow_lift_m: -0.003, ..EYES })),
    ("aa", lips(0.034, 0.004, 0.003, 0.002, 0.034)),
    ("ih", lips(0.038, 0.007, 0.003, 0.001, 0.015)),
    ("ou", lips(0.012, -0.007, 0.0, 0.007, 0.010)),
    ("ee", lips(0.047, 0.011, 0.003, 0.001, 0.018)),
    ("oh", lips(0.021, -0.010, 0.0, 0.010, 0.019)),
    ("Joy", Pose { eyes: Eyes { arch_m: 0.019, brow_lift_m: 0.005, ..SHUT }, ..lips(0.046, 0.011, 0.005, 0.0, 0.040) }),
    (
        "Surprise",
        Pose {
            eyes: Eyes { upper_m: 0.046, lower_m: 0.033, brow_lift_m: 0.016, brow_worry_m: 0.005, ..EYES },
            ..lips(0.017, -0.011, 0.0, 0.011, 0.016)
        },
    ),
    (
        "Sad",
        Pose {
            eyes: Eyes { upper_m: 0.030, lower_m: 0.027, droop_m: 0.014, brow_worry_m: 0.019, ..EYES },
            ..lips(0.027, -0.016, 0.0, 0.0, 0.0)
        },
    ),
];

/// Shapes that sweep the lids so far round the eyeballs that they need a correction halfway.
const SWEEPS: [&str; 2] = ["blink", "Joy"];

/// In the order of each vertex's `shapes`.
pub fn shape_names() -> Vec<String> {
    let corrections = sweeps().map(|(_, (name, _))| format!("{name}_mid"));
    SHAPES.iter().map(|(name, _)| (*name).to_owned()).chain(corrections).collect()
}

fn sweeps() -> impl Iterator<Item = (usize, &'static (&'static str, Pose))> {
    SHAPES.iter().enumerate().filter(|(_, (name, _))| SWEEPS.contains(name))
}

/// A feature at rest, with every blend shape. `build` must give the same topology for each pose.
pub fn animated(build: impl Fn(&Pose) -> Mesh) -> Mesh {
    let mut mesh = build(&REST);
    let full = SHAPES.iter().map(|(_, pose)| (build(pose), None));
    let halfway = sweeps().map(|(shape, (_, pose))| {
        (build(&Pose { eyes: EYES.halfway_to(&pose.eyes), mouth: MOUTH.halfway_to(&pose.mouth) }), Some(shape))
    });
    for (posed, corrected_shape) in full.chain(halfway) {
        for (vertex, posed) in mesh.vertices.iter_mut().zip(posed.vertices) {
            let [shift, turn] = corrected_shape.map_or([Vec3::ZERO; 2], |shape| vertex.shapes[shape].map(|v| v / 2.0));
            vertex.shapes.push([posed.position - vertex.position - shift, posed.normal - vertex.normal - turn]);
        }
    }
    mesh.vertices.iter_mut().for_each(|vertex| vertex.weights = Weights::rigid("Head"));
    mesh
}

/// The head with holes for the eyes and mouth, and the moving skin that surrounds them.
pub fn skin() -> Mesh {
    let mut head = HEAD.surface();
    let is_open = |p: Vec3| eyelids::covers(p) || mouth::covers(p);
    head.triangles.retain(|triangle| !triangle.iter().any(|&corner| is_open(head.vertices[corner as usize].position)));
    let surrounds = animated(|pose| Mesh::merged([eyelids::skin(&pose.eyes), mouth::skin(&pose.mouth)]));
    Mesh::merged([HEAD.simplify(&head), surrounds])
}
