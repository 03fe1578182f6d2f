//! `cargo bench --bench targets -- [--peers FILE] [MODEL...]` prints the speed targets' table. FILE holds JSON lines of
//! other programs' figures, as `docs/performance.md` describes.

#[path = "../../assets/generator/gltf_writer.rs"]
mod gltf_writer;
mod process;
mod scaling;
#[path = "../spring_rig.rs"]
mod spring_rig;

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Parser;
use glam::Vec3;
use palletview::animate::TICK_S;
use palletview::math::median;
use palletview::shot::{Sun, Vector};
use palletview::{Input, OpenOptions, Shot, Stager};
use serde_json::{Value, json};

use self::process::Bench;

#[derive(Parser)]
struct Args {
    #[arg(default_value = "demo:avatar")]
    models: Vec<PathBuf>,
    #[arg(long)]
    peers: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Peers(Vec<Value>);

impl Peers {
    /// Prints a figure beside the best peer's `key` in `bench`.
    fn row(&self, work: &str, (own, unit): (f64, &str), [bench, key]: [&str; 2], model: Option<&str>, target: f64) {
        let lines =
            self.0.iter().filter(|line| line["bench"] == bench && model.is_none_or(|name| line["model"] == name));
        let best = lines
            .filter_map(|line| Some((line[key].as_f64()?, line["peer"].as_str()?)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let (peer, ratio) = best
            .map(|(theirs, name)| (format!("{name}: {theirs}"), format!("{:.2}", theirs / own)))
            .unwrap_or_default();
        let (decimals, model) =
            (if own < 10.0 { 2 } else { 0 }, model.map(|own| format!(", {own}")).unwrap_or_default());
        println!("| {work}{model} | {own:.decimals$} {unit} | {peer} | {ratio} | {target} |");
    }
}

fn own_row(work: &str, own: &str, target: &str) {
    println!("| {work} | {own} | | | {target} |");
}

fn main() {
    let Args { models, peers, .. } = Args::parse();
    let text = peers.map(|path| std::fs::read_to_string(path).unwrap()).unwrap_or_default();
    let (peers, bench) = (Peers(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()), Bench::new());
    println!("| Work | palletview | Best peer | Times better | Target |\n|---|---|---|---|---|");
    models.iter().for_each(|model| time_model(&bench, &peers, model));

    for profile in ["gltf", "urp"] {
        bench.run(&["render", "demo", "--size=1920x1080", "--profile", profile, "-o", &format!("{profile}.png")]);
    }
    let diff_ms = 1e3 * bench.typical(&["diff", "gltf.png", "urp.png"], 25).seconds;
    peers.row("`diff` of two 1080p PNGs", (diff_ms, "ms"), ["diff", "wall_ms"], None, 2.0);

    let mut animator = spring_rig::animator();
    let joint_step_ns = median((0..15).map(|_| {
        let started = Instant::now();
        (0..1000).for_each(|_| spring_rig::sway(&mut animator, TICK_S));
        started.elapsed().as_nanos() as f64 / (1000 * spring_rig::CHAINS * spring_rig::JOINTS) as f64
    }));
    peers.row("A spring joint-step", (joint_step_ns, "ns"), ["springs", "ns_per_joint_step"], None, 20.0);
    let [cpu_ms, frame_ms] = scaling::crowd_ms(&bench);
    own_row("CPU work in a frame of 100 walking demo avatars", &format!("{cpu_ms:.1} ms"), "under 4 ms");
    own_row("A 1080p frame of the demo map with them", &format!("{frame_ms:.1} ms"), "under 4 ms on a GPU");
    for (what, [time, memory]) in scaling::tenfold(&bench) {
        own_row(
            &format!("Ten times the {what}"),
            &format!("{time:.1} times the time, {memory:.1} the memory"),
            "at most 12",
        );
    }
}

/// The peers' camera and sun: a 40° view of the ball around the model.
fn peers_shot(model: &Path) -> Shot {
    let stage =
        Stager::default().stage(&Input::one(model, &OpenOptions::default()).unwrap(), &Shot::default()).unwrap();
    let bounds = stage.posed.bounds;
    let eye = bounds.center() + Vec3::new(0.5, 0.25, 1.0).normalize() * bounds.radius() / 20f32.to_radians().sin();
    let sun = Some(Sun::Toward(Vec3::new(0.6, 1.0, 0.35)));
    Shot { eye: Some(Vector(eye)), target: Some(Vector(bounds.center())), fov: Some(40.0), sun, ..Shot::default() }
}

fn time_model(bench: &Bench, peers: &Peers, model: &Path) {
    let (path, shot) = (model.canonicalize().unwrap_or_else(|_| model.to_owned()), peers_shot(model));
    let (input, name, view) = (path.to_str().unwrap(), model.file_name().unwrap().to_str(), shot.arguments());
    let line = |words: &[&'static str]| {
        Vec::from_iter(words.iter().copied().chain([input]).chain(view.iter().map(String::as_str)))
    };
    let render = line(&["render", "-o", "still.png"]);
    let (warm, cold_s) = (bench.typical(&render, 7), median((0..3).map(|_| Bench::new().run(&render).seconds)));
    peers.row("Start to PNG", (warm.seconds, "s"), ["still", "wall_s"], name, 4.0);
    peers.row("The same with empty caches", (cold_s, "s"), ["still", "first_wall_s"], name, 4.0);
    peers.row("Its peak memory", (warm.mebibytes, "MiB"), ["still", "peak_rss_mib"], name, 2.0);
    let frame_ms = bench.run(&line(&["bench", "--json"])).json()["frameMs"].as_f64().unwrap();
    peers.row("A steady frame", (frame_ms, "ms"), ["frames", "ms"], name, 2.0);

    let [one, many] = [1, 21].map(|count| {
        let suns = Vec::from_iter((0..count).map(|step| json!([0.6, 1.0, 0.35 + 0.01 * f64::from(step)])));
        let shots = json!([{ "name": "shot", "input": input, "matrix": { "sun": suns } }]);
        bench.write("shots.jsonc", json!({ "defaults": shot.given_options(), "shots": shots }).to_string());
        bench.run(&["test", "--bless"]);
        bench.typical(&["test"], 3).seconds
    });
    let frames = 1e3 * (many - one) / 20.0 / frame_ms;
    own_row(
        &format!("A further shot in `test`, {}", name.unwrap_or_default()),
        &format!("{frames:.2} frames"),
        "at most 1.3",
    );
}
