//! The window's end of the engine: it asks for a picture only when one is needed, and holds the latest.

use eframe::egui::{self, TextureHandle, TextureOptions};

use super::engine::{self, Engine, Picture, Pixels, Request};
use crate::diagnostic::Diagnostic;
use crate::render::Gpu;
use crate::scene::Shared;

pub struct Monitor {
    engine: Engine,
    asked: Option<Request>,
    /// The numbers of the last order, of the last that was answered, and of the last that freed everything.
    sent: u64,
    answered: u64,
    cleared: u64,
    pub picture: Option<Box<Picture>>,
    /// Why the last request has no picture.
    pub fault: Option<Diagnostic>,
    /// Of the picture's layers, and then of its outline.
    textures: Vec<(Shared<Pixels>, TextureHandle)>,
}

impl Monitor {
    pub fn new(window: &egui::Context, gpu: Gpu) -> Self {
        let (asked, sent, answered, cleared, picture, fault, textures) = Default::default();
        Self { engine: engine::start(window, gpu), asked, sent, answered, cleared, picture, fault, textures }
    }

    /// Says whether there is a new picture.
    pub fn receive(&mut self, window: &egui::Context) -> bool {
        let Some((number, answer)) = self.engine.news.try_iter().filter(|(number, _)| *number > self.cleared).last()
        else {
            return false;
        };
        (self.answered, self.fault) = (number, answer.as_ref().err().cloned());
        let Ok(picture) = answer else { return false };
        let mut old = std::mem::take(&mut self.textures).into_iter();
        for pixels in picture.drawing.layers.iter().chain(&picture.outline) {
            let texture = match old.next() {
                Some((same, texture)) if same == *pixels => texture,
                _ => window.load_texture("picture", pixels.shown.clone(), TextureOptions::LINEAR),
            };
            self.textures.push((pixels.clone(), texture));
        }
        self.picture = Some(picture);
        true
    }

    pub fn ask(&mut self, request: Request) {
        let is_moving = self.fault.is_none() && self.picture.as_ref().is_some_and(|own| own.is_moving);
        let runs_on = request.speed.is_some() && is_moving && self.answered == self.sent;
        if runs_on || self.asked.as_ref().is_none_or(|last| !last.is_continued_by(&request)) {
            self.sent += 1;
            self.engine.send((self.sent, Some(self.asked.insert(request).clone())));
        }
    }

    /// Frees all that the asset had on the GPU.
    pub fn clear(&mut self) {
        self.sent += 1;
        self.engine.send((self.sent, None));
        (self.answered, self.cleared) = (self.sent, self.sent);
        (self.asked, self.picture, self.fault, self.textures) = Default::default();
    }

    /// Whether the last request has its answer, and nothing is being dragged.
    pub fn is_settled(&self) -> bool {
        let plays_on = self
            .picture
            .as_ref()
            .zip(self.asked.as_ref())
            .is_some_and(|(own, asked)| asked.speed.is_some() && own.request.is_continued_by(asked));
        (self.answered == self.sent || plays_on) && self.asked.as_ref().is_none_or(|own| !own.is_steering)
    }

    pub fn texture(&self, pixels: &Shared<Pixels>) -> Option<egui::TextureId> {
        self.textures.iter().find(|(own, _)| own == pixels).map(|(_, texture)| texture.id())
    }
}
