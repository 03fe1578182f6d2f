//! The picture, and the pointer's control of the camera.

use eframe::egui::{self, Color32, PointerButton};
use glam::{Vec2, Vec3};

use super::orbit::Orbit;
use crate::diagnostic::Result;
use crate::render::{Output, Renderer};
use crate::scene::Shared;
use crate::shot::{Background, Shot, Size, Vector};
use crate::stage::{HeldCamera, Player, Stage};

pub struct Viewport {
    pub shot: Shot,
    pub is_playing: bool,
    /// The shot that the stage last acted out.
    acted: Shot,
    /// A camera that holds a whole loop of the motion, and the shot that it was fitted for.
    held: Option<(Shot, Option<HeldCamera>)>,
    /// The eye and target that the window was opened with.
    home: (Option<Vector>, Option<Vector>),
    renderer: Renderer,
    stage: Stage,
    texture: Option<egui::TextureId>,
    /// The shot that `texture` shows, so that nothing is drawn until something changes.
    drawn: Option<Shot>,
}

impl Viewport {
    pub fn new(renderer: Renderer, stage: Stage, mut shot: Shot) -> Self {
        shot.profile = Some(stage.profiles);
        // A window has nothing behind it.
        if shot.background == Background::Transparent {
            shot.background = Shot::default().background;
        }
        Self {
            home: (shot.eye, shot.target),
            is_playing: true,
            acted: shot.clone(),
            held: None,
            shot,
            renderer,
            stage,
            texture: None,
            drawn: None,
        }
    }

    pub fn reset_view(&mut self) {
        (self.shot.eye, self.shot.target) = self.home;
    }

    pub fn show(&mut self, ui: &mut egui::Ui, window: &eframe::Frame) {
        use egui::emath::GuiRounding;
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), egui::Sense::drag());
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        let pixels = (rect.size() * ui.pixels_per_point()).round();
        self.shot.size = Size { width: (pixels.x as u32).max(3), height: (pixels.y as u32).max(1) };

        match self.steer(ui, &response).and_then(|()| self.act(ui)).and_then(|shot| self.redraw(window, shot)) {
            Ok(Some(texture)) => {
                let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
                ui.painter().image(texture, rect, whole, Color32::WHITE);
                self.label_panels(ui, rect);
            }
            Ok(None) => {}
            Err(error) => {
                _ = ui.put(
                    rect,
                    egui::Label::new(egui::RichText::new(error.to_string()).color(ui.visuals().error_fg_color)),
                )
            }
        }
    }

    fn steer(&mut self, ui: &egui::Ui, response: &egui::Response) -> Result<()> {
        let (scroll, pinch, shift) =
            ui.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta(), input.modifiers.shift));
        let zoom = if response.hovered() { pinch * (scroll / 600.0).exp() } else { 1.0 };
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y) / response.rect.height().max(1.0);
        // Until it is moved, the camera stays fitted to the window.
        let flight = flight(ui);
        if zoom == 1.0 && drag == Vec2::ZERO && flight == Vec3::ZERO {
            return Ok(());
        }
        let shot = self.steadied()?;
        let frame = self.stage.frame(&shot)?;
        let (viewpoint, focus) = (frame.viewpoint, frame.focus());
        let mut orbit = Orbit::new(viewpoint.eye, focus);
        let is_map = self.stage.asset.scene.map.is_some();
        if response.dragged_by(PointerButton::Primary) && !shift {
            if is_map { orbit.look(drag * 2.0 * viewpoint.half_extent(1.0).y.atan()) } else { orbit.turn(drag) }
        } else {
            orbit.pan(drag * 2.0 * viewpoint.half_extent(viewpoint.depth_of(focus)).y);
        }
        let radius_m = self.stage.posed.bounds.radius();
        orbit.fly(flight * if is_map { 5.0 } else { 0.5 * radius_m });
        if is_map {
            orbit.fly(Vec3::NEG_Z * 12.0 * zoom.ln());
        } else if zoom != 1.0 {
            orbit.zoom(zoom, radius_m);
        }
        (self.shot.eye, self.shot.target) = (Some(Vector(orbit.eye())), Some(Vector(orbit.target)));
        Ok(())
    }

    /// The shot, with a camera that does not chase the model as it moves.
    fn steadied(&mut self) -> Result<Shot> {
        if self.shot.eye.is_some() || self.stage.player.loop_s == 0.0 && self.stage.asset.scene.springs.is_empty() {
            return Ok(self.shot.clone());
        }
        let Shot { size, profile, animation, target, .. } = self.shot.clone();
        let framing =
            Shot { size, profile, animation, target, ..self.held.as_ref().map_or(&self.shot, |held| &held.0).clone() };
        let camera = match &self.held {
            Some((fitted_for, camera)) if *fitted_for == framing => *camera,
            _ => self.stage.hold_camera(&self.shot, 0.0..self.stage.player.loop_s.max(1.0).into())?,
        };
        self.held = Some((framing, camera));
        Ok(camera.map_or_else(|| self.shot.clone(), |camera| camera.shot(&self.shot, 0.0)))
    }

    /// Runs the stage on by one frame, and gives the shot to draw.
    fn act(&mut self, ui: &egui::Ui) -> Result<Shot> {
        let player = &mut self.stage.player;
        if self.shot.animation != self.acted.animation {
            *player = Player::new(self.stage.asset.clone(), &self.shot)?;
        } else if self.shot.expression != self.acted.expression {
            // A paused face has no time to fade in.
            let start_s = if self.is_playing { player.animator.time_s() } else { f64::NEG_INFINITY };
            player.animator.face.release(start_s);
            self.shot.expression.iter().try_for_each(|cue| player.animator.face.play(&cue.name, start_s, None))?;
        }
        let (shot, runs) = (self.steadied()?, self.is_playing && self.stage.is_moving());
        if runs || self.shot != self.acted {
            let elapsed_s = if runs { ui.input(|input| input.unstable_dt).min(0.25) } else { 0.0 };
            let posed = self.stage.player.advance(&shot, elapsed_s.into())?;
            if posed.stance != self.stage.posed.stance
                || posed.layers != self.stage.posed.layers
                || posed.has_moving_surfaces()
            {
                (self.stage.posed, self.drawn) = (Shared::new(posed), None);
            }
            self.acted = self.shot.clone();
            ui.request_repaint_after(std::time::Duration::from_millis(if self.drawn.is_none() { 0 } else { 30 }));
        }
        Ok(shot)
    }

    fn redraw(&mut self, window: &eframe::Frame, shot: Shot) -> Result<Option<egui::TextureId>> {
        let Some(state) = window.wgpu_render_state().filter(|_| self.drawn.as_ref() != Some(&shot)) else {
            return Ok(self.texture);
        };
        let picture = self.renderer.draw(&self.stage.frame(&shot)?, Output::Display)?;
        let (mut painter, filter) = (state.renderer.write(), wgpu::FilterMode::Nearest);
        match self.texture {
            Some(texture) => painter.update_egui_texture_from_wgpu_texture(&state.device, &picture, filter, texture),
            None => self.texture = Some(painter.register_native_texture(&state.device, &picture, filter)),
        }
        self.drawn = Some(shot);
        Ok(self.texture)
    }

    fn label_panels(&self, ui: &egui::Ui, rect: egui::Rect) {
        let profiles = self.shot.profile.as_ref().unwrap_or(&self.stage.profiles).list();
        let (painter, width) = (ui.painter(), rect.width() / profiles.len() as f32);
        for (index, profile) in profiles.iter().enumerate().filter(|_| profiles.len() > 1) {
            let left = rect.left() + width * index as f32;
            if index > 0 {
                painter.vline(left, rect.y_range(), (1.0, Color32::from_black_alpha(140)));
            }
            let text =
                painter.layout_no_wrap(profile.title().to_owned(), egui::FontId::proportional(14.0), Color32::WHITE);
            let place = egui::Rect::from_center_size(egui::pos2(left + width / 2.0, rect.top() + 22.0), text.size());
            painter.rect_filled(place.expand2(egui::vec2(9.0, 4.0)), 5.0, Color32::from_black_alpha(140));
            painter.galley(place.min, text, Color32::WHITE);
        }
    }
}

/// For how many seconds the keys have moved the camera in this frame, along its own axes.
fn flight(ui: &egui::Ui) -> Vec3 {
    use egui::Key::{A, D, E, Q, S, W};
    let held = |input: &egui::InputState| {
        let along = [(D, A), (E, Q), (S, W)]
            .map(|(more, less)| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
        Vec3::from(along) * input.stable_dt.min(0.25) * if input.modifiers.shift { 5.0 } else { 1.0 }
    };
    let flight = if ui.egui_wants_keyboard_input() { Vec3::ZERO } else { ui.input(held) };
    if flight != Vec3::ZERO {
        ui.request_repaint();
    }
    flight
}
