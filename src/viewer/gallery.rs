//! Small pictures of assets and of textures. Only those on screen are made, one at a time, on a thread of their own.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use eframe::egui::{self, TextureHandle, TextureOptions};
use image::{Rgba, RgbaImage, imageops};

use super::engine::Pixels;
use super::worker::{Outbox, Worker, next_order};
use crate::diagnostic::Result;
use crate::render::{Gpu, Renderer};
use crate::scene::{Lane, Shared};
use crate::shot::{Shot, Size};
use crate::stage::{Input, OpenOptions, Stager};
use crate::texels::{Encoding, Recipe, bake_alone};

const THUMBNAIL: Size = Size { width: 96, height: 96 };
const MOST_THUMBNAILS: usize = 500;
const TILE_SIDE: u32 = 256;
/// A texture's preview is these, side by side.
pub const TILES: [&str; 5] = ["RGB", "R", "G", "B", "A"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Spelled as INPUT.
    Asset(String),
    Texture([Lane; 4]),
}

#[derive(Default)]
struct Made {
    pixels: Option<Shared<Pixels>>,
    size: [u32; 2],
    files: Vec<PathBuf>,
}

pub struct Preview {
    /// `None` if its subject cannot be read.
    pub texture: Option<TextureHandle>,
    /// Of the whole texture.
    pub size: [u32; 2],
    files: Vec<PathBuf>,
    is_stale: bool,
}

pub struct Gallery {
    worker: Worker<(Subject, OpenOptions), Made>,
    previews: HashMap<Subject, Preview>,
    /// In this frame, in order.
    wanted: Vec<Subject>,
    making: Option<Subject>,
}

impl Gallery {
    pub fn new(window: &egui::Context, gpu: Gpu) -> Self {
        let worker = Worker::start(window, move |orders, outbox| work(&gpu, &orders, &outbox));
        Self { worker, previews: HashMap::new(), wanted: Vec::new(), making: None }
    }

    pub fn get(&mut self, subject: Subject) -> Option<&Preview> {
        self.wanted.push(subject.clone());
        self.previews.get(&subject)
    }

    pub fn is_idle(&self) -> bool {
        self.making.is_none()
    }

    pub fn forget(&mut self, changed: &[PathBuf]) {
        for preview in self.previews.values_mut().filter(|_| !changed.is_empty()) {
            preview.is_stale |= preview.texture.is_none()
                || preview.files.iter().any(|own| changed.iter().any(|path| own.starts_with(path)));
        }
    }

    /// Ends a frame. `may_start` is false while the main picture needs the machine.
    pub fn update(&mut self, window: &egui::Context, options: &OpenOptions, may_start: bool) {
        if let Some((Made { pixels, size, files }, subject)) =
            self.worker.news.try_recv().ok().and_then(|made| Some((made, self.making.take()?)))
        {
            let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
            let texture = pixels.map(|own| window.load_texture("preview", own.shown.clone(), options));
            self.previews.insert(subject, Preview { texture, size, files, is_stale: false });
            window.request_repaint();
        }
        let (wanted, has_room) = (std::mem::take(&mut self.wanted), self.previews.len() <= MOST_THUMBNAILS);
        // A texture's key holds its whole image.
        self.previews.retain(|subject, _| has_room && matches!(subject, Subject::Asset(_)) || wanted.contains(subject));
        if may_start && self.making.is_none() {
            let missing = wanted.into_iter().filter(|own| self.previews.get(own).is_none_or(|own| own.is_stale));
            self.making = missing.min_by_key(|own| matches!(own, Subject::Asset(_)));
            self.making.iter().for_each(|subject| self.worker.send((subject.clone(), options.clone())));
        }
    }
}

fn work(gpu: &Gpu, orders: &Receiver<(Subject, OpenOptions)>, outbox: &Outbox<Made>) {
    let mut renderer = Renderer::on(gpu.clone());
    while let Some((subject, options)) = next_order(orders) {
        let made = match subject {
            Subject::Asset(input) => thumbnail(&mut renderer, &input, &options),
            Subject::Texture(lanes) => channels(lanes),
        };
        outbox.send(made.unwrap_or_default());
    }
}

fn thumbnail(renderer: &mut Renderer, input: &str, options: &OpenOptions) -> Result<Made> {
    let shot = Shot { size: THUMBNAIL, ..Shot::default() };
    let stage = Stager::default().stage(&Input::one(input.as_ref(), options)?, &shot)?;
    let image = renderer.render(&stage.frame(&shot)?);
    renderer.release()?;
    Ok(Made { pixels: Some(Pixels::new(image?)), files: stage.files().collect(), ..Made::default() })
}

fn channels(lanes: [Lane; 4]) -> Result<Made> {
    let recipe = Recipe { lanes: lanes.into(), encoding: Encoding::Linear, stand_in: [u8::MAX; 4], has_mipmaps: false };
    let (level, faults) = bake_alone(&recipe);
    faults.first().cloned().map_or(Ok(()), Err)?;
    let size @ [width, height] = level.size;
    let whole = RgbaImage::from_raw(width, height, level.bytes).unwrap_or_default();
    let small = imageops::thumbnail(&whole, width.min(TILE_SIDE), height.min(TILE_SIDE));
    let strip = RgbaImage::from_fn(TILE_SIDE * TILES.len() as u32, TILE_SIDE, |x, y| {
        let Rgba(own @ [r, g, b, _]) =
            small[(x % TILE_SIDE * small.width() / TILE_SIDE, y * small.height() / TILE_SIDE)];
        let [r, g, b] = (x / TILE_SIDE).checked_sub(1).map_or([r, g, b], |channel| [own[channel as usize]; 3]);
        Rgba([r, g, b, u8::MAX])
    });
    Ok(Made { pixels: Some(Pixels::new(strip)), size, files: Vec::new() })
}
