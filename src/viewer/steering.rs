//! The pointer and the keys in the picture: orbit, pan, zoom, flight, shaking and picking.

use std::time::{Duration, Instant};

use eframe::egui::{self, Key, PointerButton, Pos2, Rect, Response};
use glam::{Vec2, Vec3};

use super::document::Loaded;
use super::engine::{Picture, place_of};
use super::orbit::Orbit;
use super::view::View;
use crate::shot::{self, Vector};
use crate::stage::Ray;

/// A wheel's clicks count as one movement while they come within this.
const SETTLING: Duration = Duration::from_millis(180);
/// How far ahead a first-person camera's target is put, so that the head's sway hardly turns it.
const FAR_AHEAD_M: f32 = 100.0;
const WALK_M_PER_S: f32 = 5.0;

#[derive(Default)]
pub struct Steering {
    moved_at: Option<Instant>,
    /// The point that a zoom keeps under the pointer, and where the pointer was.
    anchor: Option<(Pos2, Vec3)>,
    /// The S of Ctrl+S may be let go last.
    is_in_shortcut: bool,
}

/// Where the panels of a picture lie.
pub struct Screen<'a> {
    pub picture: &'a Picture,
    pub panels: Vec<Rect>,
}

impl Screen<'_> {
    fn ray(&self, at: Pos2) -> Ray {
        let panel = self.panels.iter().rfind(|own| own.left() <= at.x).unwrap_or(&self.panels[0]);
        let from_middle = 2.0 * (at - panel.center()) / panel.size();
        Ray::through(&self.picture.viewpoint, Vec2::new(from_middle.x, -from_middle.y))
    }
}

impl Steering {
    /// Whether anything in the window is being dragged, or the camera has just moved.
    pub fn is_active(&self, window: &egui::Context) -> bool {
        let rest = self.moved_at.and_then(|at| SETTLING.checked_sub(at.elapsed()));
        rest.into_iter().for_each(|rest| window.request_repaint_after(rest));
        rest.is_some() || window.dragged_id().is_some() && window.input(|input| input.pointer.is_decidedly_dragging())
    }

    pub fn steer(
        &mut self,
        view: &mut View,
        loaded: &Loaded,
        screen: &Screen<'_>,
        response: &Response,
        has_keys: bool,
    ) {
        let (picture, window) = (screen.picture, &response.ctx);
        let is_current = picture.request.asset == loaded.asset;
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            pick(view, loaded, screen, at);
            view.frames_row = response.double_clicked() && view.row.is_some();
        }
        let selected = view.row.map(|row| loaded.rows[row].target);
        if view.frames_row && is_current && picture.request.selection.first().copied() == selected {
            frame_selection(view, picture);
            window.request_repaint();
        }

        let (modifiers, zoom) =
            window.input(|input| (input.modifiers, input.zoom_delta() * (input.smooth_scroll_delta.y / 400.0).exp()));
        let zoom = if response.hovered() { zoom } else { 1.0 };
        let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y) / screen.panels[0].height().max(1.0);
        let viewpoint = &picture.viewpoint;
        let drag_m = drag * 2.0 * viewpoint.half_extent(viewpoint.depth_of(picture.focus)).y;
        let is_primary = response.dragged_by(PointerButton::Primary) && !modifiers.shift;
        if is_primary && (modifiers.command || view.drags_asset) && loaded.asset.scene.map.is_none() {
            view.offset += viewpoint.world_from_view * Vec3::new(drag_m.x, -drag_m.y, 0.0);
            (view.is_playing, view.may_pause) = (true, false);
            return;
        }
        if view.offset != Vec3::ZERO {
            view.offset *= (-6.0 * window.input(|input| input.stable_dt).min(0.1)).exp();
            view.offset *= f32::from(view.offset.length() > 1e-3 * picture.posed.bounds.radius());
            window.request_repaint();
        }

        self.is_in_shortcut =
            modifiers.command || self.is_in_shortcut && window.input(|input| !input.keys_down.is_empty());
        let flight = if has_keys && !self.is_in_shortcut { flight(window) } else { Vec3::ZERO };
        if zoom == 1.0 && drag == Vec2::ZERO && flight == Vec3::ZERO {
            return;
        }
        self.moved_at = Some(Instant::now());
        let shot = &mut view.shot;
        let target = shot.target.map_or(picture.focus, |own| own.0);
        let mut orbit = Orbit::new(shot.eye.map_or(viewpoint.eye, |own| own.0), target);
        let look = drag * 2.0 * viewpoint.half_extent(1.0).y.atan();
        if shot.view == shot::View::FirstPerson && shot.eye.is_none() {
            orbit.look(look);
            shot.target = Some(Vector(orbit.eye() + (orbit.target - orbit.eye()).normalize_or(Vec3::Z) * FAR_AHEAD_M));
            return;
        }
        let (is_map, radius_m) = (loaded.asset.scene.map.is_some(), picture.posed.bounds.radius());
        match is_primary {
            true if is_map && !modifiers.alt => orbit.look(look),
            true => orbit.turn(drag),
            false => orbit.pan(drag_m),
        }
        orbit.fly(flight * if is_map { WALK_M_PER_S } else { 0.8 * radius_m });
        self.anchor.take_if(|(at, _)| Some(*at) != response.hover_pos() || zoom == 1.0);
        if let Some(at) = response.hover_pos().filter(|_| zoom != 1.0) {
            let ray = screen.ray(at);
            if is_map {
                orbit.target += ray.direction * 8.0 * zoom.ln();
            } else {
                let at_focus =
                    || (target - ray.origin).dot(viewpoint.forward()) / ray.direction.dot(viewpoint.forward());
                let under = || {
                    (
                        at,
                        ray.origin
                            + ray.direction
                                * ray.first_seen(&picture.posed).map_or_else(at_focus, |hit| hit.distance_m),
                    )
                };
                orbit.zoom(zoom, self.anchor.get_or_insert_with(under).1, radius_m);
            }
            // Nearness changes nothing in an orthographic camera.
            shot.fov = shot.fov.or(viewpoint.is_orthographic().then_some(35.0));
        }
        (shot.eye, shot.target) = (Some(Vector(orbit.eye())), Some(Vector(orbit.target)));
    }
}

fn pick(view: &mut View, loaded: &Loaded, screen: &Screen<'_>, at: Pos2) {
    let hit = screen.ray(at).first_seen(&screen.picture.posed);
    view.select(loaded, hit.as_ref().and_then(|hit| loaded.row_of(hit.placement)));
    view.material = hit.and_then(|hit| loaded.index_of(&hit.batch.item.material)).unwrap_or(view.material);
}

fn frame_selection(view: &mut View, Picture { request, viewpoint, posed, selected, .. }: &Picture) {
    view.frames_row = false;
    let Some(&target) = request.selection.first() else { return };
    let point = || {
        (
            place_of(target, &request.asset.scene, &posed.stance.pose).translation.into(),
            (0.2 * posed.bounds.radius()).min(2.0),
        )
    };
    let (center, radius_m) = selected.map_or_else(point, |own| (own.center(), own.radius()));
    let distance_m = radius_m.max(1e-4) / viewpoint.half_extent(1.0).min_element().atan().sin();
    (view.shot.eye, view.shot.target) = (Some(Vector(center - viewpoint.forward() * distance_m)), Some(Vector(center)));
}

/// For how many seconds the keys have moved the camera in this frame, along its own axes.
fn flight(window: &egui::Context) -> Vec3 {
    let held = |input: &egui::InputState| {
        let along = [(Key::D, Key::A), (Key::E, Key::Q), (Key::S, Key::W)];
        let along = along.map(|(more, less)| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
        Vec3::from(along) * input.stable_dt.min(0.25) * if input.modifiers.shift { 5.0 } else { 1.0 }
    };
    let flight = window.input(held);
    if flight != Vec3::ZERO {
        window.request_repaint();
    }
    flight
}
