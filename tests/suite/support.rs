//! Rendering through the library and through the binary, and assertions on what comes out.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use clap::Parser;
use glam::Vec4;
use image::{Rgba32FImage, RgbaImage};
use palletview::{Diagnostics, Input, OpenOptions, Renderer, Shot, Stage, Stager};
use tempfile::TempDir;

/// Looks down −Z at the plane z = 0, of which it shows x and y from −2 to 2, with no light and nothing behind.
pub const FRONT: &str =
    "--size 65x65 --eye 0,0,20 --target 0,0,0 --fov 11.4212 --sun none --env none --background transparent";

pub fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> = LazyLock::new(|| Mutex::new(Renderer::start()));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A shot from command-line options, of which later ones win.
pub fn shot(options: &str) -> Shot {
    #[derive(Parser)]
    #[command(args_override_self = true)]
    struct Options {
        #[command(flatten)]
        shot: Shot,
    }
    Options::try_parse_from(["test"].into_iter().chain(options.split_whitespace())).unwrap().shot
}

pub fn stage(path: &Path, shot: &Shot) -> Stage {
    Stager::default().stage(&Input::one(path, &OpenOptions::default()).unwrap(), shot).unwrap()
}

/// A picture's linear light, and what was reported on the way.
pub struct Light {
    pub image: Rgba32FImage,
    pub diagnostics: Diagnostics,
}

impl Light {
    /// Renders [`FRONT`] with `options` laid over it.
    pub fn of(path: &Path, options: &str) -> Self {
        let shot = shot(&format!("{FRONT} {options}"));
        let (stage, mut renderer) = (stage(path, &shot), renderer());
        let image = renderer.render_linear(&stage.frame(&shot).unwrap()).unwrap();
        Self { image, diagnostics: renderer.diagnostics(&stage) }
    }

    /// The pixel that shows a point of the plane z = 0.
    pub fn at(&self, x: f32, y: f32) -> Vec4 {
        let pixel = |along: f32, side: u32| ((0.5 + along / 4.0) * side as f32) as u32;
        self.image[(pixel(x, self.image.width()), pixel(-y, self.image.height()))].0.into()
    }

    pub fn middle(&self) -> Vec4 {
        self.at(0.0, 0.0)
    }
}

/// The picture as it is displayed, which must have no errors.
pub fn display(path: &Path, options: &str) -> RgbaImage {
    let shot = shot(options);
    let (stage, mut renderer) = (stage(path, &shot), renderer());
    let picture = renderer.render(&stage.frame(&shot).unwrap()).unwrap();
    let diagnostics = renderer.diagnostics(&stage);
    assert!(!diagnostics.has_errors(), "{diagnostics:#?}");
    picture
}

/// Within 1%, which covers half floats and 8-bit textures.
#[track_caller]
pub fn assert_near(got: f32, want: f32) {
    assert!((got - want).abs() <= 0.01 * want.abs() + 1e-3, "got {got}, want {want}");
}

#[track_caller]
pub fn assert_color(got: Vec4, want: impl Into<Vec4>) {
    let want = want.into();
    assert!((got - want).abs().cmple(0.01 * want.abs() + 1e-3).all(), "got {got}, want {want}");
}

/// The variable that picks a driver, and its value. `None` is the default one.
pub type Driver = Option<(&'static str, &'static str)>;

/// The default, OpenGL on Linux, and the Vulkan driver whose manifest `PALLETVIEW_SECOND_DRIVER` names.
pub fn drivers() -> Vec<Driver> {
    static SECOND: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("PALLETVIEW_SECOND_DRIVER").ok());
    let gl = cfg!(target_os = "linux").then_some(("WGPU_BACKEND", "gl"));
    let others = gl.into_iter().chain(SECOND.as_deref().map(|path| ("VK_DRIVER_FILES", path)));
    [None].into_iter().chain(others.map(Some)).collect()
}

pub struct Folder(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Writes files from pairs of a path and its text.
    pub fn write_all(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, text)| _ = self.write(name, text));
    }

    /// `info --json`, which must succeed.
    #[track_caller]
    pub fn info(&self, arguments: &str) -> serde_json::Value {
        self.run(&format!("info --json {arguments}")).expect(0, &[]).json()
    }

    /// Runs the binary in this folder.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments, &[])
    }

    pub fn command(
        &self,
        arguments: &str,
        environment: impl IntoIterator<Item = (&'static str, &'static str)>,
    ) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palletview"));
        command.args(arguments.split_whitespace()).envs(environment).current_dir(&self.0);
        command
    }

    pub fn run_with(&self, arguments: &str, environment: &[(&str, &str)]) -> Run {
        let output = self.command(arguments, None).envs(environment.iter().copied()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap_or_else(|| panic!("killed by a signal: {stderr}")), stdout, stderr }
    }
}

impl Run {
    /// Checks the exit code, and that standard error has each of `words`.
    #[track_caller]
    pub fn expect(self, code: i32, words: &[&str]) -> Self {
        assert_eq!(self.code, code, "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "`{word}` is not in: {}", self.stderr);
        }
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The world position of the node with this path in `info`'s output.
#[track_caller]
pub fn assert_at(info: &serde_json::Value, path: &str, want: [f32; 3]) {
    let nodes = info["nodes"].as_array().unwrap();
    let paths = || nodes.iter().map(|node| node["path"].to_string()).collect::<Vec<_>>();
    let node = nodes.iter().find(|node| node["path"] == path).unwrap_or_else(|| panic!("no {path} in {:?}", paths()));
    let got: [f32; 3] = serde_json::from_value(node["position"].clone()).unwrap();
    assert!(glam::Vec3::from(got).abs_diff_eq(want.into(), 1e-4), "{path} is at {got:?}, not {want:?}");
}
