//! Image references, recipes and sidecars into textures.

use super::definition::{Loose, Pack, Reference, TextureDefinition, TextureFilter, TextureSettings, TextureWrap};
use super::{Kind, Loader};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::scene::{Channel, Filter, Image, ImageData, Lane, Resize, Sampler, Sampling, Shared, Texture, Wrap};
use crate::source::{File, Located};

impl Loader<'_> {
    /// The texture that a reference names. One that cannot be had keeps the reason, which is reported if it is used.
    pub(super) fn texture(&mut self, reference: &Reference) -> Texture {
        let (path, channel) = split_channel(&reference.value);
        let file = self.resolve(&Located { value: path.to_owned(), place: reference.place.clone() });
        let texture = file.and_then(|file| self.read_texture(&file)).unwrap_or_else(|reason| {
            let reason = reason.at(&reference.place);
            self.diagnostics.extend(self.is_thorough.then(|| reason.clone()));
            let image = Image { name: path.to_owned(), data: ImageData::Unavailable(reason) };
            Texture::of(&Shared::new(image), Sampling::default())
        });
        channel.map(|channel| texture.only(channel)).unwrap_or(texture)
    }

    pub(super) fn read_texture(&mut self, file: &File) -> Result<Texture> {
        if !self.textures.contains_key(file) {
            let is_recipe = Kind::of(file.path()) == Some(Kind::Texture);
            let texture = if is_recipe {
                self.within(file, |loader| loader.follow_recipe(file))?
            } else {
                self.image_with_sidecar(file)
            };
            self.textures.insert(file.clone(), texture);
        }
        Ok(self.textures[file].clone())
    }

    fn image_with_sidecar(&mut self, file: &File) -> Texture {
        let mut texture = Texture::of(&self.context().image(file.clone()), Sampling::default());
        if let Some(sidecar) = self.companion(file, &format!("{}.dh-tex-settings", file.path())) {
            let settings = sidecar.read_json().and_then(|json| json.read(self.diagnostics));
            if let Some(TextureSettings { filter, wrap }) = self.diagnostics.ok(settings) {
                texture.sampling.sampler = sampler_of(Sampler::default(), filter, wrap);
            }
        }
        texture
    }

    fn follow_recipe(&mut self, file: &File) -> Result<Texture> {
        let json = self.inherited(file, Kind::Texture)?;
        let TextureDefinition { source, pack, size, filter, wrap, mipmaps, .. } = json.read(self.diagnostics)?;
        let mut texture = match (source, pack) {
            (Some(source), None) => self.texture(&source),
            (None, Some(pack)) => self.pack(pack),
            _ => {
                let error = Diagnostic::error(
                    Code::BadValue,
                    "a recipe has exactly one of `source` and `pack`",
                    "keep one of the two",
                );
                return Err(error.at(&json.place));
            }
        };
        texture.sampling.sampler = sampler_of(texture.sampling.sampler, filter, wrap);
        let mipmap = &mut texture.sampling.sampler.mipmap;
        *mipmap = mipmaps.map_or(*mipmap, |has| mipmap.or(Sampler::default().mipmap).filter(|_| has));
        if let Some(Located { value: size, place }) = size {
            limits::RECIPE_SIDE.check(size[0].max(size[1]).into()).map_err(|error| error.at(&place))?;
            let resize = Resize { size, filter: texture.sampling.sampler.magnify };
            texture.lanes.iter_mut().filter(|lane| lane.source.is_some()).for_each(|lane| lane.resize = Some(resize));
        }
        Ok(texture)
    }

    fn pack(&mut self, Pack { r, g, b, a }: Pack) -> Texture {
        let lanes = [(r, 0.0), (g, 0.0), (b, 0.0), (a, 1.0)].map(|(channel, absent)| match channel {
            None => Lane::constant(absent),
            Some(Located { value: Loose::Number(number @ 0.0..=1.0), .. }) => {
                Lane::constant((number * 255.0).round() / 255.0)
            }
            Some(Located { value: Loose::Text(value), place }) => {
                self.texture(&Located { value, place }).lane(Channel::Red)
            }
            Some(Located { place, .. }) => {
                let message = "a channel is an image reference or a number from 0 to 1";
                self.diagnostics.push(Diagnostic::error(Code::BadValue, message, "correct this value").at(&place));
                Lane::constant(absent)
            }
        });
        Texture { lanes, sampling: Sampling::default() }
    }
}

/// `base` with a definition's filter and wrap mode laid over it.
pub fn sampler_of(base: Sampler, filter: Option<TextureFilter>, wrap: Option<TextureWrap>) -> Sampler {
    let filtered = |within, between| Sampler { magnify: within, minify: within, mipmap: Some(between), ..base };
    let sampler = filter.map_or(base, |filter| match filter {
        TextureFilter::Point => filtered(Filter::Nearest, Filter::Nearest),
        TextureFilter::Bilinear => filtered(Filter::Linear, Filter::Nearest),
        TextureFilter::Trilinear => filtered(Filter::Linear, Filter::Linear),
    });
    let wrap = wrap.map_or(base.wrap, |wrap| match wrap {
        TextureWrap::Repeat => [Wrap::Repeat; 2],
        TextureWrap::Clamp => [Wrap::Clamp; 2],
        TextureWrap::Mirror => [Wrap::Mirror; 2],
    });
    Sampler { wrap, ..sampler }
}

/// Splits `mask.png@g` into the path and the channel.
fn split_channel(reference: &str) -> (&str, Option<Channel>) {
    let split = reference.rsplit_once('@').and_then(|(path, suffix)| {
        let channel =
            Channel::ALL.into_iter().find(|channel| suffix.eq_ignore_ascii_case(&channel.letter().to_string()))?;
        Some((path, Some(channel)))
    });
    split.unwrap_or((reference, None))
}
