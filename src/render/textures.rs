//! Bakes and uploads material textures. Decoded pixels are dropped as soon as they are on the device.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::gpu::{Gpu, OpeningGpu, TextureShape, bytes_of};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::{decode_image, pixel_count};
use crate::limits;
use crate::scene::{Image, ImageData, Scene, Shared};
use crate::texels::{Decoded, Encoding, Level, Recipe, bake, bake_alone, bake_last};

#[derive(Default)]
pub struct Textures {
    uploaded: HashMap<Recipe, wgpu::TextureView>,
    /// The images that could not be decoded.
    faults: Vec<(Shared<Image>, Diagnostic)>,
}

/// Recipes that share images, and those images, so that each is decoded once.
#[derive(Default)]
struct Job<'a> {
    recipes: Vec<&'a Recipe>,
    images: Vec<&'a Shared<Image>>,
}

type Finished = (Vec<(Recipe, wgpu::TextureView)>, Vec<(Shared<Image>, Diagnostic)>);

impl Textures {
    /// Uploads those of `recipes` that are new, on all cores. Decoding starts before the device is open.
    pub fn prepare<'a>(&mut self, gpu: &OpeningGpu, recipes: impl Iterator<Item = &'a Recipe>) -> Result<()> {
        let mut seen = HashSet::new();
        let mut jobs = group(recipes.filter(|recipe| !self.uploaded.contains_key(recipe) && seen.insert(*recipe)));
        let images: Vec<_> = jobs.iter().flat_map(|job| &job.images).collect();
        // Headers are read only if there are enough images to pass the limit.
        if images.len() as u64 * limits::IMAGE_PIXELS.most > limits::TEXTURE_PIXELS.most {
            let pixels =
                images.par_iter().map(|image| pixel_count(image)).filter(|&own| own <= limits::IMAGE_PIXELS.most);
            limits::TEXTURE_PIXELS.check(pixels.sum())?;
        }
        // The largest go first, so that no core is left with one long job at the end.
        jobs.sort_by_key(|job| Reverse(job.images.iter().map(|image| encoded_size(image)).sum::<u64>()));
        let mut finished: Vec<_> =
            jobs.iter().enumerate().par_bridge().map(|(order, job)| (order, job.run(gpu))).collect();
        finished.sort_by_key(|(order, _)| *order);
        for (_, result) in finished {
            let (views, faults) = result?;
            self.uploaded.extend(views);
            self.faults.extend(faults);
        }
        Ok(())
    }

    /// Frees whatever is made from an image that `scene` does not use.
    pub fn keep_only(&mut self, scene: &Scene) {
        let used: HashSet<_> = scene.images().collect();
        self.uploaded
            .retain(|recipe, _| recipe.images().next().is_some() && recipe.images().all(|image| used.contains(image)));
        self.faults.retain(|(image, _)| used.contains(image));
    }

    pub fn bytes(&self) -> u64 {
        self.uploaded.values().map(bytes_of).sum()
    }

    pub fn faults(&self) -> impl Iterator<Item = Diagnostic> {
        self.faults.iter().map(|(_, fault)| fault.clone())
    }

    pub fn get(&self, recipe: &Recipe) -> &wgpu::TextureView {
        &self.uploaded[recipe]
    }
}

fn encoded_size(image: &Image) -> u64 {
    match &image.data {
        ImageData::Embedded { bytes, .. } => bytes.len() as u64,
        ImageData::File(file) => {
            file.disk_path().and_then(|path| path.metadata().ok()).map_or(0, |metadata| metadata.len())
        }
        ImageData::Unavailable(_) => 0,
    }
}

/// Groups the recipes that are connected by the images they share.
fn group<'a>(recipes: impl Iterator<Item = &'a Recipe>) -> Vec<Job<'a>> {
    let (mut jobs, mut job_of) = (Vec::<Job<'a>>::new(), HashMap::new());
    for recipe in recipes {
        let index = recipe.images().find_map(|image| job_of.get(image).copied()).unwrap_or(jobs.len());
        jobs.resize_with(jobs.len().max(index + 1), Job::default);
        jobs[index].recipes.push(recipe);
        for image in recipe.images() {
            let joined = match job_of.get(image) {
                Some(&other) if other == index => continue,
                Some(&other) => std::mem::take(&mut jobs[other]),
                None => Job { recipes: Vec::new(), images: vec![image] },
            };
            job_of.extend(joined.images.iter().map(|&image| (image, index)));
            jobs[index].recipes.extend(joined.recipes);
            jobs[index].images.extend(joined.images);
        }
    }
    jobs
}

impl Job<'_> {
    fn run(&self, gpu: &OpeningGpu) -> Result<Finished> {
        let (mut decoded, mut faults) = (Vec::new(), Vec::new());
        for &image in &self.images {
            match decode_image(image) {
                Ok(pixels) => decoded.push((image.clone(), Decoded::from(pixels))),
                Err(fault) => faults.push((image.clone(), fault)),
            }
        }
        let mut views = Vec::new();
        for (index, &recipe) in self.recipes.iter().enumerate() {
            let level = if index + 1 < self.recipes.len() {
                bake(recipe, &decoded)
            } else {
                bake_last(recipe, std::mem::take(&mut decoded))
            };
            views.push((recipe.clone(), upload(gpu.wait()?, level, recipe.has_mipmaps)?));
        }
        Ok((views, faults))
    }
}

/// Whether a map is black all over, as exporters' placeholders are. Those pack very small, so no large file is decoded.
pub fn is_black(recipe: &Recipe) -> bool {
    const MOST_BYTES: u64 = 24 << 10;
    recipe.images().all(|image| (1..MOST_BYTES).contains(&encoded_size(image))) && {
        let (level, faults) = bake_alone(recipe);
        faults.is_empty() && level.bytes.as_chunks::<4>().0.iter().all(|texel| texel[..3] == [0; 3])
    }
}

fn upload(gpu: &Gpu, mut level: Level, has_mipmaps: bool) -> Result<wgpu::TextureView> {
    let most = gpu.device.limits().max_texture_dimension_2d;
    while level.size.iter().any(|&side| side > most) {
        level = level.halved();
    }
    let Level { size, lanes, encoding, .. } = level;
    let format = match (lanes, encoding) {
        (1, _) => wgpu::TextureFormat::R8Unorm,
        (2, _) => wgpu::TextureFormat::Rg8Unorm,
        (_, Encoding::Linear) => wgpu::TextureFormat::Rgba8Unorm,
        (_, Encoding::Srgb) => wgpu::TextureFormat::Rgba8UnormSrgb,
    };
    let count = if has_mipmaps { size[0].max(size[1]).ilog2() + 1 } else { 1 };
    let view = gpu.texture(
        "map",
        TextureShape { levels: count, ..TextureShape::new(size, format) },
        wgpu::TextureUsages::COPY_DST,
    );
    for index in 0..count - 1 {
        let (written, half) = rayon::join(|| gpu.write_level(view.texture(), index, &level.bytes), || level.halved());
        level = written.map(|()| half)?;
    }
    gpu.write_level(view.texture(), count - 1, &level.bytes).map(|()| view)
}
