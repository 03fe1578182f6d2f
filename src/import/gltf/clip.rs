//! Animations.

use std::collections::HashMap;

use serde::Deserialize;

use super::Gltf;
use super::accessor::Pick;
use super::document::{describe, lookup, malformed};
use super::node::Visit;
use crate::diagnostic::{Diagnostic, Diagnostics, Result, Severity};
use crate::scene::{Animated, Clip, Interpolation, Node, Track};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Animation {
    name: Option<String>,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
struct Channel {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
}

#[derive(Deserialize)]
struct Sampler {
    input: usize,
    output: usize,
    interpolation: Option<String>,
}

/// `is_turned` says that the top nodes were turned about Y, so their keys must be too.
pub fn read_clips(
    gltf: &Gltf<'_>,
    visits: &[Visit],
    nodes: &[Node],
    is_turned: bool,
    diagnostics: &mut Diagnostics,
) -> Vec<Clip> {
    let kept: HashMap<usize, usize> = visits.iter().enumerate().map(|(node, visit)| (visit.source, node)).collect();
    let read = |(index, animation): (usize, &Animation)| {
        let track = |channel: &Channel| {
            let node = *kept.get(&channel.target.node?)?;
            let track = read_track(gltf, animation, channel, node, is_turned && nodes[node].parent.is_none());
            // The stored pose is whole without it.
            let warn = |error: Diagnostic| {
                Diagnostic { severity: Severity::Warning, ..error }.about(describe(
                    "animation",
                    index,
                    animation.name.as_ref(),
                ))
            };
            diagnostics.ok(track.map_err(warn)).flatten()
        };
        let tracks = animation.channels.iter().filter_map(track).collect();
        Clip { name: animation.name.clone().unwrap_or_else(|| format!("Animation_{index}")), tracks }
    };
    gltf.document.animations.iter().enumerate().map(read).collect()
}

fn read_track(
    gltf: &Gltf<'_>,
    animation: &Animation,
    channel: &Channel,
    node: usize,
    is_turned: bool,
) -> Result<Option<Track>> {
    let sampler = lookup(&animation.samplers, channel.sampler, "sampler")?;
    let output = gltf.accessor(sampler.output)?;
    let vectors = |turn: bool| -> Result<Vec<f32>> {
        Ok(output
            .read(Pick::All)?
            .into_iter()
            .flat_map(|[x, y, z]: [f32; 3]| if turn { [-x, y, -z] } else { [x, y, z] })
            .collect())
    };
    let (property, values) = match channel.target.path.as_str() {
        "translation" => (Animated::Translation, vectors(is_turned)?),
        "scale" => (Animated::Scale, vectors(false)?),
        "rotation" => {
            let turned = |[x, y, z, w]: [f32; 4]| if is_turned { [z, w, -x, -y] } else { [x, y, z, w] };
            (Animated::Rotation, output.read(Pick::All)?.into_iter().flat_map(turned).collect())
        }
        "weights" => (Animated::Shapes { first: 0 }, output.read::<f32, 1>(Pick::All)?.into_flattened()),
        _ => return Ok(None),
    };
    let (interpolation, parts) = match sampler.interpolation.as_deref() {
        Some("STEP") => (Interpolation::Step, 1),
        Some("CUBICSPLINE") => (Interpolation::Cubic, 3),
        _ => (Interpolation::Linear, 1),
    };
    let times_s = gltf.accessor(sampler.input)?.read::<f32, 1>(Pick::All)?.into_flattened();
    let keys = parts * times_s.len();
    let fits = if matches!(property, Animated::Shapes { .. }) {
        output.count.is_multiple_of(keys)
    } else {
        output.count == keys
    };
    if keys == 0 || !fits || !times_s.is_sorted() || !times_s.iter().chain(&values).all(|number| number.is_finite()) {
        return Err(malformed(format!(
            "sampler {} has keys that are out of order, not finite or miscounted",
            channel.sampler
        )));
    }
    Ok(Some(Track { node, property, interpolation, times_s: times_s.into(), values: values.into() }))
}
