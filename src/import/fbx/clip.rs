//! Animation stacks, baked to linear keys.

use std::collections::HashMap;

use glam::Vec3;

use super::hierarchy::Turn;
use super::{bounded, mesh, rotation, vector};
use crate::diagnostic::{Code, Diagnostic, Diagnostics};
use crate::scene::{Animated, Clip, Interpolation, Track};

const CLIP_BYTES: usize = 512 << 20;

pub fn read_clips(
    fbx: &ufbx::Scene,
    index_of: &[Option<usize>],
    turns: &[Turn],
    diagnostics: &mut Diagnostics,
) -> Vec<Clip> {
    // The nodes and shape numbers that each blend channel drives.
    let mut shapes: HashMap<u32, Vec<(usize, usize)>> = HashMap::new();
    for node in &fbx.nodes {
        for (shape, channel) in node.mesh.iter().flat_map(|mesh| mesh::channels(mesh)).enumerate() {
            let driven = index_of[node.element.typed_id as usize].map(|node| (node, shape));
            shapes.entry(channel.element.element_id).or_default().extend(driven);
        }
    }
    let read = |stack: &ufbx::AnimStack| {
        let options = ufbx::BakeOpts {
            temp_allocator: bounded(CLIP_BYTES),
            result_allocator: bounded(CLIP_BYTES),
            trim_start_time: true,
            ..Default::default()
        };
        let baked = diagnostics.ok(ufbx::bake_anim(fbx, &stack.anim, options).map_err(|error| {
            let message = format!("cannot read clip `{}`: {}", stack.element.name, error.description);
            Diagnostic::warning(Code::BadModel, message, "export the model again")
        }))?;
        let mut tracks = Vec::new();
        for (keys, node) in baked.nodes.iter().filter_map(|keys| Some((keys, index_of[keys.typed_id as usize]?))) {
            let turn = turns[keys.typed_id as usize];
            let vectors = |keys: &[ufbx::BakedVec3], turned: fn(Turn, Vec3) -> Vec3| {
                keys.iter().map(|key| (key.time, turned(turn, vector(key.value)).to_array())).collect()
            };
            let rotations =
                keys.rotation_keys.iter().map(|key| (key.time, turn.rotation(rotation(key.value)).to_array()));
            tracks.extend(track(node, Animated::Translation, vectors(&keys.translation_keys, Turn::translation)));
            tracks.extend(track(node, Animated::Rotation, rotations.collect()));
            tracks.extend(track(node, Animated::Scale, vectors(&keys.scale_keys, Turn::scale)));
        }
        for element in &baked.elements {
            let percents =
                element.props.iter().find(|prop| prop.name == "DeformPercent").map_or(&[][..], |prop| &prop.keys);
            for &(node, first) in shapes.get(&element.element_id).into_iter().flatten() {
                let weights = percents.iter().map(|key| (key.time, [vector(key.value).x / 100.0]));
                tracks.extend(track(node, Animated::Shapes { first }, weights.collect()));
            }
        }
        (!tracks.is_empty()).then(|| Clip { name: stack.element.name.to_string(), tracks })
    };
    fbx.anim_stacks.iter().map(|stack| &**stack).filter_map(read).collect()
}

fn track<const N: usize>(node: usize, property: Animated, keys: Vec<(f64, [f32; N])>) -> Option<Track> {
    let (times_s, values) =
        (keys.iter().map(|(time, _)| *time as f32).collect(), keys.iter().flat_map(|(_, value)| *value).collect());
    (!keys.is_empty()).then_some(Track { node, property, interpolation: Interpolation::Linear, times_s, values })
}
