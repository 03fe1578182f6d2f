//! The face: expressions that crossfade on their layers, composed once a frame into the weights of shapes.

use std::collections::{HashMap, VecDeque};

use super::ease;
use super::motion::Acting;
use crate::diagnostic::{Code, Diagnostic, Result, suggest};
use crate::scene::{BLINK, Expression, Layer, Override, Scene, find_expression};

/// One shape of one mesh.
#[derive(Clone, Copy, Debug)]
struct Channel {
    node: usize,
    shape: usize,
}

#[derive(Clone, Debug)]
pub struct Face {
    /// How long one expression takes to become another.
    pub crossfade_s: f32,
    expressions: Vec<Expression>,
    channels: Vec<Channel>,
    by_name: HashMap<String, Vec<usize>>,
    /// For each expression, the channels that it moves and how far.
    moves: Vec<Vec<(usize, f32)>>,
    /// The channel of each `X_mid`, and one of `X`.
    corrections: Vec<(usize, usize)>,
    /// By [`Layer`].
    layers: [Fade; 4],
    rest: Option<usize>,
    /// By start.
    cues: VecDeque<Cue>,
    mixed: Vec<f32>,
    pinned: Vec<(usize, f32)>,
}

#[derive(Clone, Copy, Debug)]
struct Cue {
    layer: Layer,
    /// With none, the rest face.
    expression: Option<usize>,
    start_s: f64,
    hold_s: Option<f64>,
}

/// A crossfade between two lists of weights: one for each expression, and then for each channel the share that it keeps
/// of its authored weight.
#[derive(Clone, Debug)]
struct Fade {
    from: Vec<f32>,
    to: Vec<f32>,
    start_s: f64,
    returns_s: Option<f64>,
}

impl Face {
    pub(super) fn new(scene: &Scene) -> Self {
        let (mut channels, mut by_name) = (Vec::new(), HashMap::<String, Vec<usize>>::new());
        for (node, mesh) in scene.meshes() {
            for (shape, own) in mesh.shapes.iter().enumerate() {
                by_name.entry(own.name.clone()).or_default().push(channels.len());
                channels.push(Channel { node, shape });
            }
        }
        let moves = |expression: &Expression| {
            let binds = expression.shapes.iter().flat_map(|bind| {
                let named = by_name.get(&bind.name).into_iter().flatten();
                let meant = named.filter(|&&channel| bind.mesh.is_none_or(|mesh| mesh == channels[channel].node));
                meant.map(|&channel| (channel, bind.weight))
            });
            binds.collect()
        };
        let mut corrections = Vec::new();
        for (mids, wholes) in
            by_name.iter().filter_map(|(name, own)| Some((own, by_name.get(name.strip_suffix("_mid")?)?)))
        {
            let beside = |mid: usize| wholes.iter().find(|&&whole| channels[whole].node == channels[mid].node);
            corrections.extend(mids.iter().map(|&mid| (mid, *beside(mid).unwrap_or(&wholes[0]))));
        }
        corrections.sort_unstable();

        let untouched = [vec![0.0; scene.expressions.len()], vec![1.0; channels.len()]].concat();
        let fade = Fade { from: untouched.clone(), to: untouched, start_s: f64::NEG_INFINITY, returns_s: None };
        let mut face = Self {
            crossfade_s: 0.2,
            expressions: scene.expressions.clone(),
            moves: scene.expressions.iter().map(moves).collect(),
            corrections,
            layers: std::array::from_fn(|_| fade.clone()),
            rest: scene.rest_expression.as_ref().and_then(|name| find_expression(&scene.expressions, &name.value)),
            cues: VecDeque::new(),
            mixed: vec![0.0; scene.expressions.len()],
            pinned: Vec::new(),
            channels,
            by_name,
        };
        face.start(Cue { layer: Layer::Mood, expression: None, start_s: f64::NEG_INFINITY, hold_s: None });
        face
    }

    /// Fades to an expression from `start_s` on the animator's clock, and back to the rest face `hold_s` after that.
    pub fn play(&mut self, name: &str, start_s: f64, hold_s: Option<f64>) -> Result<()> {
        let expression = self.find(name)?;
        self.cue(Cue { layer: self.expressions[expression].layer(), expression: Some(expression), start_s, hold_s });
        Ok(())
    }

    /// Shows an expression at once.
    pub fn snap(&mut self, name: &str) -> Result<()> {
        let expression = self.find(name)?;
        let layer = self.expressions[expression].layer();
        self.start(Cue { layer, expression: Some(expression), start_s: f64::NEG_INFINITY, hold_s: None });
        Ok(())
    }

    /// Changes the rest face, and fades to it from `start_s`. With none, it is the authored weights.
    pub fn set_rest(&mut self, name: Option<&str>, start_s: f64) -> Result<()> {
        self.rest = name.map(|name| self.find(name)).transpose()?;
        self.cue(Cue { layer: Layer::Mood, expression: None, start_s, hold_s: None });
        Ok(())
    }

    /// Fades every layer back to the rest face from `start_s`.
    pub fn release(&mut self, start_s: f64) {
        Layer::ALL.into_iter().for_each(|layer| self.cue(Cue { layer, expression: None, start_s, hold_s: None }));
    }

    /// Mixes an expression in over whatever plays, as a lip-sync or a face tracker does.
    pub fn mix(&mut self, name: &str, weight: f32) -> Result<()> {
        self.find(name).map(|expression| self.mixed[expression] = weight)
    }

    /// Holds a shape at a weight on every mesh that has it, whatever else would move it.
    pub fn pin_shape(&mut self, name: &str, weight: f32) -> Result<()> {
        let Some(channels) = self.by_name.get(name) else {
            let remedy = suggest(name, self.by_name.keys().collect::<std::collections::BTreeSet<_>>());
            return Err(Diagnostic::error(Code::Usage, format!("there is no blend shape `{name}`"), remedy));
        };
        self.pinned.retain(|(channel, _)| !channels.contains(channel));
        self.pinned.extend(channels.iter().map(|&channel| (channel, weight)));
        Ok(())
    }

    fn find(&self, name: &str) -> Result<usize> {
        find_expression(&self.expressions, name).ok_or_else(|| {
            let remedy = suggest(name, self.expressions.iter().map(|expression| &expression.name));
            Diagnostic::error(Code::Usage, format!("there is no expression `{name}`"), remedy)
        })
    }

    fn cue(&mut self, cue: Cue) {
        self.cues.insert(self.cues.partition_point(|other| other.start_s <= cue.start_s), cue);
    }

    pub(super) fn is_changing(&self, time_s: f64) -> bool {
        let is_fading = |fade: &Fade| fade.returns_s.is_some() || time_s < fade.start_s + f64::from(self.crossfade_s);
        !self.cues.is_empty() || self.layers.iter().any(is_fading)
    }

    /// Starts each cue and each return whose time has come.
    pub(super) fn run_to(&mut self, time_s: f64) {
        loop {
            let cue = self.cues.pop_front_if(|cue| cue.start_s <= time_s);
            for layer in Layer::ALL {
                let until_s = cue.map_or(time_s, |cue| cue.start_s);
                if let Some(start_s) = self.layers[layer as usize].returns_s.filter(|&start_s| start_s <= until_s) {
                    self.start(Cue { layer, expression: None, start_s, hold_s: None });
                }
            }
            let Some(cue) = cue else { return };
            self.start(cue);
        }
    }

    fn start(&mut self, Cue { layer, expression, start_s, hold_s }: Cue) {
        let from = self.weights(layer, start_s).collect();
        let fade = &mut self.layers[layer as usize];
        let (weights, authored_shares) = fade.to.split_at_mut(self.expressions.len());
        weights.fill(0.0);
        match expression.or(self.rest.filter(|_| layer == Layer::Mood)) {
            Some(expression) => {
                weights[expression] = 1.0;
                // A mood is absolute: what it or an earlier one has touched is 0 unless it says otherwise.
                let touched = self.moves[expression].iter().filter(|_| layer == Layer::Mood);
                touched.for_each(|&(channel, _)| authored_shares[channel] = 0.0);
            }
            None => authored_shares.fill(1.0),
        }
        (fade.from, fade.start_s, fade.returns_s) = (from, start_s, hold_s.map(|hold_s| start_s + hold_s));
    }

    fn weights(&self, layer: Layer, time_s: f64) -> impl Iterator<Item = f32> {
        let Fade { from, to, start_s, .. } = &self.layers[layer as usize];
        let share =
            if start_s.is_finite() { ease((time_s - start_s) as f32 / self.crossfade_s.max(1e-6)) } else { 1.0 };
        from.iter().zip(to).map(move |(from, to)| from * (1.0 - share) + to * share)
    }

    /// How strongly each expression shows, after VRM's rules for binary ones and for overrides.
    fn shown(&self, time_s: f64, acting: &Acting<'_>) -> Vec<f32> {
        if acting.is_shut {
            let blink = find_expression(&self.expressions, BLINK);
            return (0..self.expressions.len()).map(|index| f32::from(Some(index) == blink)).collect();
        }
        let mut shown = self.mixed.clone();
        for layer in Layer::ALL {
            shown.iter_mut().zip(self.weights(layer, time_s)).for_each(|(sum, weight)| *sum += weight);
        }
        for (name, weight) in acting.expressions.iter().filter(|(_, weight)| *weight != 0.0) {
            find_expression(&self.expressions, name).into_iter().for_each(|index| shown[index] += weight);
        }
        let mut overridden = [0.0; 3];
        for (expression, weight) in self.expressions.iter().zip(&mut shown).filter(|(_, weight)| **weight != 0.0) {
            *weight = if expression.is_binary { f32::from(*weight > 0.5) } else { weight.clamp(0.0, 1.0) };
            for layer in Layer::PROCEDURAL.into_iter().filter(|&layer| layer != expression.layer()) {
                overridden[layer as usize] += match expression.overrides[layer as usize] {
                    Override::None => 0.0,
                    Override::Blend => *weight,
                    Override::Block => f32::from(*weight > 0.0),
                };
            }
        }
        for (expression, weight) in self.expressions.iter().zip(&mut shown).filter(|(_, weight)| **weight != 0.0) {
            let by = overridden.get(expression.layer() as usize).copied().unwrap_or(0.0);
            *weight *= if expression.is_binary { f32::from(by == 0.0) } else { 1.0 - by.min(1.0) };
        }
        shown
    }

    /// Lays the face over the authored and animated `shape_weights`, and gives how strongly each expression shows.
    pub(super) fn compose(&self, time_s: f64, acting: &Acting<'_>, shape_weights: &mut [Vec<f32>]) -> Vec<f32> {
        let authored_shares = self.weights(Layer::Mood, time_s).skip(self.expressions.len());
        let mut values: Vec<f32> = self
            .channels
            .iter()
            .zip(authored_shares)
            .map(|(own, share)| shape_weights[own.node][own.shape] * share)
            .collect();
        let shown = self.shown(time_s, acting);
        for (index, &weight) in shown.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
            self.moves[index]
                .iter()
                .for_each(|&(channel, by)| values[channel] = (values[channel] + weight * by).min(1.0));
        }
        let pin = |values: &mut [f32]| self.pinned.iter().for_each(|&(channel, weight)| values[channel] = weight);
        pin(&mut values);
        for &(mid, whole) in &self.corrections {
            if values[whole] != 0.0 {
                values[mid] = (1.0 - (2.0 * values[whole] - 1.0).abs()).max(0.0);
            }
        }
        // A correction can be pinned too.
        pin(&mut values);
        self.channels.iter().zip(values).for_each(|(own, value)| shape_weights[own.node][own.shape] = value);
        shown
    }
}
