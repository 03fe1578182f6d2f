//! The line around the selection: its meshes are drawn alone, and the edge of what they cover is traced.

use std::collections::HashSet;

use glam::IVec2;
use image::{Rgba, RgbaImage};

use super::Pixels;
use crate::diagnostic::Result;
use crate::profile::Profile;
use crate::render::{Gpu, Renderer};
use crate::scene::{Bounds, Material, Shading, Shared};
use crate::shot::{Antialiasing, Background, Profiles, Shot, Size, Sun, Switch, ToneMap, Vector};
use crate::stage::{Stage, Viewpoint};
use crate::viewer::document::Target;
use crate::viewer::theme;

/// It has a renderer of its own, so that the picture's targets and shadows are kept.
#[derive(Default)]
pub struct Outliner(Option<(Renderer, Shared<Material>, Shot)>);

impl Outliner {
    pub fn release(&mut self) {
        self.0.as_mut().map(|(renderer, ..)| renderer.release());
    }

    /// The line, and the box around the meshes. `None` if the selection draws nothing.
    pub fn trace(
        &mut self,
        gpu: &Gpu,
        stage: &mut Stage,
        viewpoint: Viewpoint,
        size: Size,
        selection: &[Target],
    ) -> Result<Option<(Shared<Pixels>, Bounds)>> {
        if selection.is_empty() {
            self.release();
            return Ok(None);
        }
        let (renderer, material, shot) = self.0.get_or_insert_with(|| {
            let material = Material { shading: Shading::Unlit, double_sided: true, ..Material::default() };
            let shot = Shot {
                profile: Some(Profiles::One(Profile::Gltf)),
                sun: Some(Sun::None),
                shadows: Switch::Off,
                background: Background::Transparent,
                tonemap: ToneMap::None,
                aa: Antialiasing::None,
                ..Shot::default()
            };
            (Renderer::on(gpu.clone()), Shared::new(material), shot)
        });
        let chosen = HashSet::<_>::from_iter(selection);
        let alone = stage.posed.extract(material, |own| chosen.contains(&Target::of(own)));
        let Some(bounds) = alone.layers.first().map(|own| own.bounds).filter(|own| !own.is_empty()) else {
            return Ok(None);
        };
        (shot.size, shot.eye) = (size, Some(Vector(viewpoint.eye)));
        let whole = std::mem::replace(&mut stage.posed, Shared::new(alone));
        let mask = stage.frame(shot).and_then(|frame| renderer.render(&crate::stage::Frame { viewpoint, ..frame }));
        stage.posed = whole;
        Ok(Some((Pixels::new(edge_of(&mask?)), bounds)))
    }
}

/// Stamps a soft dot, outside the mask, around each pixel on its edge.
fn edge_of(mask: &RgbaImage) -> RgbaImage {
    let radius = (mask.height() as f32 / 330.0).max(1.2);
    let (reach, [r, g, b, _]) = (radius.ceil() as i32, theme::SELECTED.to_array());
    let offsets = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
    let dot = Vec::from_iter(offsets.map(|at| (at, (255.0 * (radius + 0.7 - at.as_vec2().length())) as u8)));
    let is_outside = |at: IVec2| mask.get_pixel_checked(at.x as u32, at.y as u32).is_some_and(|own| own[3] == 0);
    let mut line = RgbaImage::new(mask.width(), mask.height());
    for (x, y, _) in mask.enumerate_pixels().filter(|(.., own)| own[3] > 0) {
        let at = IVec2::new(x as i32, y as i32);
        if [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().any(|step| is_outside(at + step)) {
            for (to, alpha) in dot.iter().map(|&(offset, alpha)| (at + offset, alpha)).filter(|(to, _)| is_outside(*to))
            {
                let pixel = &mut line[(to.x as u32, to.y as u32)];
                *pixel = Rgba([r, g, b, pixel[3].max(alpha)]);
            }
        }
    }
    line
}
