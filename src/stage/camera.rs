//! Places the camera: where the shot says, where the scene's camera is, or fitted around the model.

use std::borrow::Cow;

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Asset, Frustum, HeadView, Posed};
use crate::diagnostic::{Code, Diagnostic, Result, suggest};
use crate::scene::{Bounds, Camera, EntityKind, Projection, Scene, upright};
use crate::shot::{Shot, Vector, View};

const DEFAULT_FOV_DEGREES: f32 = 35.0;
const FIRST_PERSON_FOV_DEGREES: f32 = 75.0;
/// How far ahead a camera in a map looks if it has no target.
const MAP_FOCUS_M: f32 = 8.0;
/// How much of the picture a fitted model spans.
const FILL: f32 = 0.88;

#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub eye: Vec3,
    /// The view's axes in the world. It looks along its −Z.
    pub world_from_view: Mat3,
    pub projection: Projection,
    /// Width over height.
    pub aspect: f32,
    pub near_m: f32,
    /// Infinite unless the scene's camera says otherwise.
    pub far_m: f32,
    /// How far away the point to orbit about is, if that is not the middle of the model.
    pub focus_m: Option<f32>,
}

impl Viewpoint {
    /// The view of each of `panels`. A fitted one holds all of `poses`, and any other is placed in the first.
    pub(super) fn new(asset: &Asset, poses: &[&Posed], shot: &Shot, panels: u32) -> Result<Self> {
        let is_first_person = shot.view == View::FirstPerson;
        let fov = shot.fov.unwrap_or(if is_first_person { FIRST_PERSON_FOV_DEGREES } else { DEFAULT_FOV_DEGREES });
        let mut viewpoint = Self {
            eye: Vec3::ZERO,
            world_from_view: Mat3::IDENTITY,
            projection: Projection::Perspective { vertical_fov_rad: fov.to_radians() },
            aspect: shot.size.width.div_ceil(panels) as f32 / shot.size.height as f32,
            near_m: 0.0,
            far_m: f32::INFINITY,
            focus_m: None,
        };
        let (target, bounds) = (shot.target.map(|Vector(target)| target), Posed::bounds_of(poses));
        let head = poses[0].head.filter(|_| matches!(shot.view, View::Face | View::FirstPerson));
        let back = match (&*view_of(&asset.scene, shot), head) {
            (View::Front, _) => Some(Vec3::Z),
            (View::Back, _) => Some(Vec3::NEG_Z),
            (View::Left, _) => Some(Vec3::NEG_X),
            (View::Right, _) => Some(Vec3::X),
            (View::Top, _) => Some(Vec3::Y),
            (View::ThreeQuarter | View::Auto, _) => Some(three_quarter(bounds)),
            (_, Some(head)) => {
                viewpoint.follow(head, is_first_person);
                None
            }
            (named, None) => {
                let adopted = viewpoint.adopt(&asset.scene, poses[0], named.name(), shot.fov.is_none());
                adopted.map_err(|error| error.in_file(&asset.input))?;
                None
            }
        };
        let middle = head.filter(|_| !is_first_person).map_or(bounds.center(), |head| head.center);
        match (shot.eye, back) {
            (Some(Vector(eye)), _) => viewpoint.aim(eye, target.unwrap_or(middle)),
            (None, None) => target.into_iter().for_each(|target| viewpoint.aim(viewpoint.eye, target)),
            (None, Some(back)) => viewpoint.fit(poses, back, target),
        }
        viewpoint.set_depth_range(bounds);
        Ok(viewpoint)
    }

    fn follow(&mut self, head: HeadView, is_first_person: bool) {
        /// How much of the picture the skull spans, which leaves room for hair and ears.
        const FACE_FILL: f32 = 0.56;
        let level = head.forward.with_y(0.0).normalize_or(Vec3::Z);
        let distance = head.radius_m / (FACE_FILL * self.half_extent(1.0).min_element());
        (self.eye, self.world_from_view) = if is_first_person {
            (head.view, upright(-head.forward))
        } else {
            (head.center + level * distance.max(2.0 * head.radius_m), upright(level))
        };
    }

    /// The shot's target, else the point on the axis that is level with the middle of the model or of its face.
    pub(super) fn focus(&self, poses: &[&Posed], shot: &Shot) -> Vec3 {
        let bounds = Posed::bounds_of(poses);
        let middle = poses[0].head.filter(|_| shot.view == View::Face).map_or(bounds.center(), |head| head.center);
        let depth = self.focus_m.unwrap_or(self.depth_of(middle).max(0.1 * bounds.radius())).max(self.near_m);
        shot.target.map_or(self.eye + self.forward() * depth, |target| target.0)
    }

    pub fn is_orthographic(&self) -> bool {
        matches!(self.projection, Projection::Orthographic { .. })
    }

    pub fn forward(&self) -> Vec3 {
        -self.world_from_view.z_axis
    }

    /// How far in front of the camera a point is.
    pub fn depth_of(&self, point: Vec3) -> f32 {
        (point - self.eye).dot(self.forward())
    }

    /// The least and greatest depth within `bounds`.
    pub fn depth_span(&self, bounds: Bounds) -> (f32, f32) {
        let (middle, reach) = (self.depth_of(bounds.center()), self.forward().abs().dot(bounds.size()) / 2.0);
        (middle - reach, middle + reach)
    }

    /// Half the width and height of what is seen at a depth.
    pub fn half_extent(&self, depth_m: f32) -> Vec2 {
        let half_height = match self.projection {
            Projection::Perspective { vertical_fov_rad } => depth_m * (vertical_fov_rad / 2.0).tan(),
            Projection::Orthographic { half_height_m } => half_height_m,
        };
        Vec2::new(self.aspect, 1.0) * half_height
    }

    /// From offsets from the eye, which keep their precision far from the origin, to clip space. Depth is reversed:
    /// 1 at the near plane and 0 at the far one.
    pub fn clip_from_relative(&self) -> Mat4 {
        let (near, far, scale) = (self.near_m, self.far_m, self.half_extent(1.0).recip());
        let (from_z, from_w) = match self.projection {
            Projection::Perspective { .. } => {
                let slope = near / (far - near);
                (Vec4::new(0.0, 0.0, slope, -1.0), Vec4::new(0.0, 0.0, near * (1.0 + slope), 0.0))
            }
            Projection::Orthographic { .. } => (Vec4::Z / (far - near), Vec4::new(0.0, 0.0, far / (far - near), 1.0)),
        };
        Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, from_z, from_w)
            * Mat4::from_mat3(self.world_from_view.transpose())
    }

    pub fn frustum(&self) -> Frustum {
        Frustum::new(self.eye, self.clip_from_relative())
    }

    /// As reflected in a level mirror at this height, and then flipped left to right so that faces keep their winding.
    #[must_use]
    pub fn mirrored(&self, level_y: f32) -> Self {
        let flip = |axis: Vec3| Mat3::from_diagonal(Vec3::ONE - 2.0 * axis);
        let world_from_view = flip(Vec3::Y) * self.world_from_view * flip(Vec3::X);
        Self { eye: self.eye.with_y(2.0 * level_y - self.eye.y), world_from_view, ..*self }
    }

    fn aim(&mut self, eye: Vec3, target: Vec3) {
        (self.eye, self.world_from_view) = (eye, upright((eye - target).normalize_or(Vec3::Z)));
    }

    /// Takes the place, and with `own_lens` the projection, of the scene's camera called `name`.
    fn adopt(&mut self, scene: &Scene, posed: &Posed, name: &str, own_lens: bool) -> Result<()> {
        let by_node = cameras(scene).find(|(own, ..)| *own == name);
        let Some((_, camera, place)) =
            by_node.or_else(|| cameras(scene).find(|(_, own, _)| own.name.as_deref() == Some(name)))
        else {
            if View::STANDARD.iter().any(|(standard, _)| *standard == name) {
                let (cause, remedy) = match scene.map {
                    Some(_) => ("this is a map", "open the avatar itself, or give --eye and --target"),
                    None => ("this has none", "name its Head in a .dh-rig, or give --eye and --target"),
                };
                let message = format!("--view: `{name}` needs a humanoid's head, and {cause}");
                return Err(Diagnostic::error(Code::NotHumanoid, message, remedy));
            }
            let names = cameras(scene).map(|(name, ..)| name).chain(View::STANDARD.map(|(name, _)| name));
            return Err(Diagnostic::error(
                Code::Usage,
                format!("--view: there is no view or camera `{name}`"),
                suggest(name, names),
            ));
        };
        // A camera ignores its node's scale.
        let Affine3A { matrix3, translation } = match place {
            Mount::Node(node) => posed.stance.pose.world_from_node[node],
            Mount::Fixed(place) => place,
        };
        self.focus_m = camera.focus_m.or(scene.map.as_ref().map(|_| MAP_FOCUS_M));
        let back = Vec3::from(matrix3.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(matrix3.y_axis).cross(back).try_normalize();
        self.world_from_view = right.map_or(upright(back), |right| Mat3::from_cols(right, back.cross(right), back));
        self.eye = translation.into();
        self.near_m = camera.near_m.max(0.0);
        self.far_m = camera.far_m.filter(|&far| far > self.near_m).unwrap_or(f32::INFINITY);
        if own_lens {
            self.projection = camera.projection;
        }
        let opening = self.half_extent(1.0).y;
        if !(opening.is_normal() && opening > 0.0) {
            return Err(Diagnostic::error(
                Code::BadModel,
                format!("camera `{name}` has no field of view"),
                "give --fov",
            ));
        }
        Ok(())
    }

    /// Moves the eye as close as it can be with the whole model in view, on the line through `target` if given.
    pub(super) fn fit(&mut self, poses: &[&Posed], back: Vec3, target: Option<Vec3>) {
        self.world_from_view = upright(back);
        let bounds = Posed::bounds_of(poses);
        let (origin, slope) = (target.unwrap_or(bounds.center()), self.half_extent(1.0) * FILL);
        let view_from_world = self.world_from_view.transpose();
        // Each side of the frustum is pushed in until it touches the model.
        let (mut upper, mut lower, mut nearest) = (Vec2::NEG_INFINITY, Vec2::NEG_INFINITY, f32::NEG_INFINITY);
        let mut touch = |point: Vec3| {
            let point = view_from_world * (point - origin);
            (upper, lower) = (upper.max(slope * point.z + point.xy()), lower.max(slope * point.z - point.xy()));
            nearest = nearest.max(point.z);
        };
        poses.iter().flat_map(|posed| &posed.layers).for_each(|layer| layer.outline(&mut touch));
        if poses.iter().all(|posed| posed.layers.is_empty()) {
            bounds.corners().into_iter().for_each(touch);
        }
        let shift = if target.is_some() { Vec2::ZERO } else { (upper - lower) / 2.0 };
        let distance = ((upper - shift).max(lower + shift) / slope).max_element();
        let clearance = if bounds.radius() > 0.0 { 0.1 * bounds.radius() } else { 1.0 };
        self.eye = origin + self.world_from_view * shift.extend(distance.max(nearest + clearance));
    }

    fn set_depth_range(&mut self, bounds: Bounds) {
        let (nearest, farthest) = self.depth_span(bounds);
        match self.projection {
            Projection::Perspective { .. } if self.near_m == 0.0 => {
                self.near_m = (0.05 * nearest).max((1e-3 * bounds.radius()).clamp(1e-9, 0.01));
            }
            Projection::Orthographic { .. } if self.far_m.is_infinite() => {
                self.far_m = 2.0 * farthest.max(self.near_m) + 1.0
            }
            _ => {}
        }
    }
}

pub enum Mount {
    Node(usize),
    Fixed(Affine3A),
}

/// A map's own, and then the scene's, each with the name of its entity or node.
pub fn cameras(scene: &Scene) -> impl Iterator<Item = (&str, &Camera, Mount)> {
    let entities = scene.map.iter().flat_map(|map| map.cameras.iter().map(|&index| &map.entities[index]));
    let placed = entities.filter_map(|own| match &own.kind {
        EntityKind::Camera(camera) => Some((own.name.as_str(), camera, Mount::Fixed(own.world_from_entity))),
        _ => None,
    });
    let nodes = scene.nodes.iter().enumerate();
    placed
        .chain(nodes.filter_map(|(index, node)| Some((node.name.as_str(), node.camera.as_ref()?, Mount::Node(index)))))
}

/// The shot's view, with `auto` as a map's first camera if it has one.
fn view_of<'a>(scene: &Scene, shot: &'a Shot) -> Cow<'a, View> {
    let first = (shot.view == View::Auto && scene.map.is_some()).then(|| cameras(scene).next()).flatten();
    first.map_or(Cow::Borrowed(&shot.view), |(name, ..)| Cow::Owned(View::Camera(name.to_owned())))
}

/// Whether the shot's camera is placed so as to hold the whole model.
pub(super) fn is_fitted(scene: &Scene, shot: &Shot) -> bool {
    !matches!(*view_of(scene, shot), View::Face | View::FirstPerson | View::Camera(_))
}

/// From the front right, and from higher up the flatter the model lies.
fn three_quarter(bounds: Bounds) -> Vec3 {
    let size = bounds.size();
    let tallness = size.y / size.x.min(size.z).max(f32::MIN_POSITIVE);
    let (around, up) = (30f32.to_radians(), (12.0 + 28.0 * (-0.9 * tallness).exp()).to_radians());
    Vec3::new(around.sin() * up.cos(), up.sin(), around.cos() * up.cos())
}
