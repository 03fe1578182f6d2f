//! What the user has asked to see of the open asset.

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::Vec3;

use super::document::Loaded;
use super::engine::{Compare, Request};
use super::settings::{RightTab, Settings};
use crate::scene::split_clip;
use crate::shot::{self, EnvironmentChoice, Shot};

pub struct View {
    pub shot: Shot,
    pub compare: Compare,
    /// Where the wipe's two edges are, as shares of the width.
    pub wipe: [f32; 2],
    pub is_playing: bool,
    /// Whether the user has not yet asked for motion, so that a slow scene may be paused.
    pub may_pause: bool,
    pub speed: f32,
    /// Whether a plain drag moves the asset and not the camera.
    pub drags_asset: bool,
    /// These three are as in a [`Request`].
    pub offset: Vec3,
    pub fitting: u64,
    pub edition: u64,
    /// These three index the lists of a [`Loaded`].
    pub row: Option<usize>,
    pub material: usize,
    pub springs: BTreeSet<usize>,
    /// The tree is to show the selection.
    pub reveals_row: bool,
    /// The camera is to frame the selection, once that has been drawn.
    pub frames_row: bool,
}

impl View {
    pub fn new(shot: Shot) -> Self {
        Self {
            is_playing: shot.time == 0.0,
            may_pause: shot.animation.is_none(),
            shot,
            compare: Compare::Off,
            wipe: [0.44, 0.56],
            speed: 1.0,
            drags_asset: false,
            offset: Vec3::ZERO,
            fitting: 0,
            edition: 0,
            row: None,
            material: 0,
            springs: BTreeSet::from([0]),
            reveals_row: false,
            frames_row: false,
        }
    }

    /// Keeps the look, and drops all that is about one asset.
    pub fn start_over(&mut self) {
        let Shot {
            view, eye, target, fov, animation, time, expression, shape, dead, role, variant, hide, only, ..
        } = Shot::default();
        let shot = Shot {
            view,
            eye,
            target,
            fov,
            animation,
            time,
            expression,
            shape,
            dead,
            role,
            variant,
            hide,
            only,
            ..self.shot.clone()
        };
        *self = Self { compare: self.compare, wipe: self.wipe, fitting: self.fitting + 1, ..Self::new(shot) };
    }

    /// Finds in a new reading what was selected in the old one.
    pub fn follow(&mut self, old: &Loaded, new: &Loaded) {
        let is_same = |row: usize, path: &str| new.rows.get(row).is_some_and(|own| own.path == path);
        self.row = self
            .row
            .and_then(|row| [row].into_iter().chain(0..new.rows.len()).find(|&own| is_same(own, &old.rows[row].path)));
        let find = |own| new.index_of(own).or_else(|| new.materials.iter().position(|other| other.name == own.name));
        self.material = old.materials.get(self.material).and_then(find).unwrap_or(0);
        new.prune(&mut self.shot);
    }

    pub fn select(&mut self, loaded: &Loaded, row: Option<usize>) {
        (self.row, self.reveals_row) = (row, true);
        if let Some(&material) = row.map(|row| loaded.materials_of(row)).unwrap_or_default().first() {
            self.choose_material(loaded, material);
        }
    }

    /// That material, or what the shot's variant draws in its place.
    pub fn choose_material(&mut self, loaded: &Loaded, material: usize) {
        self.material = loaded.in_variant(material, self.shot.variant.as_deref()).unwrap_or(material);
    }

    pub fn look_from(&mut self, view: shot::View) {
        (self.shot.view, self.shot.eye, self.shot.target) = (view, None, None);
        self.fitting += 1;
    }

    pub fn play_motion(&mut self, motion: Option<String>) {
        (self.shot.animation, self.shot.time, self.is_playing, self.may_pause) = (motion, 0.0, true, false);
    }

    pub fn toggle_hidden(&mut self, path: &str) {
        toggle(&mut self.shot.hide, path);
    }

    pub fn toggle_isolated(&mut self, path: &str) {
        self.shot.only.retain(|own| own == path);
        toggle(&mut self.shot.only, path);
    }

    /// The files that the shot names.
    pub fn companions(&self) -> Vec<PathBuf> {
        let environment = if let EnvironmentChoice::File(path) = &self.shot.env { Some(path.clone()) } else { None };
        let motion = self.shot.animation.as_deref().and_then(split_clip).map(|(path, _)| PathBuf::from(path));
        environment.into_iter().chain(motion).filter_map(|path| path.canonicalize().ok()).collect()
    }

    pub fn request(&self, loaded: &Loaded, settings: &Settings, is_steering: bool) -> Request {
        let shows = |tab| !settings.hides_panels && settings.right_tab == tab;
        let tuned = self.springs.iter().filter_map(|&own| loaded.springs.get(own)).filter(|_| shows(RightTab::Avatar));
        Request {
            asset: loaded.asset.clone(),
            shot: self.shot.clone(),
            compare: self.compare,
            speed: self.is_playing.then_some(self.speed),
            is_steering: is_steering || self.offset != Vec3::ZERO,
            offset: self.offset,
            fitting: self.fitting,
            edition: self.edition,
            selection: self
                .row
                .iter()
                .flat_map(|&row| &loaded.rows[row..loaded.rows[row].end])
                .map(|own| own.target)
                .collect(),
            gizmos: settings.gizmos.clone(),
            chains: tuned.flat_map(|group| group.chains.clone()).collect(),
            times_passes: shows(RightTab::Stats),
        }
    }
}

fn toggle(paths: &mut Vec<String>, path: &str) {
    if paths.extract_if(.., |own| own == path).count() == 0 {
        paths.push(path.to_owned());
    }
}
