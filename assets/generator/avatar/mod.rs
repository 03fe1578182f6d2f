//! The demo's avatar: a young fox traveller, sculpted from distance fields, then meshed, unwrapped and painted.

mod atlas;
mod backpack;
mod bake;
mod boots;
mod dome;
mod ears;
mod export;
mod eyeballs;
mod eyelids;
mod face;
mod field;
mod head;
mod jacket;
mod legs;
mod mesh;
mod mouth;
mod palette;
mod part;
mod paws;
mod scarf;
mod skeleton;
mod tail;
mod weights;

use image::DynamicImage;

use mesh::Mesh;
use part::Part;

/// Parts that share a mesh, a material and its textures.
struct Group {
    node: &'static str,
    color_side: u32,
    occlusion_side: u32,
    parts: &'static [Part],
}

const FACE: Group = Group { node: "Face", color_side: 1024, occlusion_side: 512, parts: &[head::HEAD] };
const BODY: [Group; 3] = [
    Group { node: "Fur", color_side: 1024, occlusion_side: 320, parts: &[tail::TAIL, paws::PAW, legs::LEG] },
    Group {
        node: "Clothes",
        color_side: 1024,
        occlusion_side: 384,
        parts: &[jacket::JACKET, scarf::WRAP, scarf::END, legs::SHORTS, backpack::BAG, backpack::BEDROLL],
    },
    Group {
        node: "Gear",
        color_side: 512,
        occlusion_side: 256,
        parts: &[boots::BOOT, backpack::STRAP, jacket::BUTTONS, head::NOSE],
    },
];

pub struct Avatar {
    pub glb: Vec<u8>,
    /// Each with its file's stem.
    pub textures: Vec<(String, DynamicImage)>,
}

pub fn build() -> Avatar {
    let mut textures = vec![("eye-color".to_owned(), eyeballs::texture().into())];
    // One mesh holds all that has blend shapes, because Unity hosts blink only a single eyelid mesh.
    let face = vec![
        FACE.finish(&[face::skin()], &mut textures),
        face::animated(|pose| Mesh::merged([eyelids::lines(&pose.eyes), mouth::lines(&pose.mouth)])),
        face::animated(|pose| mouth::cavity(&pose.mouth)),
        face::animated(|pose| mouth::tongue(&pose.mouth)),
    ];
    let mut nodes = vec![(FACE.node, face), ("Eyes", vec![eyeballs::pair()])];
    for group in &BODY {
        let surfaces: Vec<_> = group.parts.iter().map(|part| part.simplify(&part.surface())).collect();
        nodes.push((group.node, vec![group.finish(&surfaces, &mut textures)]));
    }
    Avatar { glb: export::glb(&nodes), textures }
}

impl Group {
    /// Unwraps the parts' surfaces, bakes their textures and merges them.
    fn finish(&self, surfaces: &[Mesh], textures: &mut Vec<(String, DynamicImage)>) -> Mesh {
        let surfaces = atlas::unwrap(surfaces, self.color_side);
        let occluders: Vec<_> = BODY.iter().chain([&FACE]).flat_map(|group| group.parts).copied().collect();
        let stem = self.node.to_lowercase();
        textures.push((format!("{stem}-color"), bake::color(&surfaces, self.parts, self.color_side).into()));
        let occlusion = bake::occlusion(&surfaces, &occluders, self.occlusion_side);
        textures.push((format!("{stem}-occlusion"), occlusion.into()));
        let sides = surfaces.into_iter().zip(self.parts);
        Mesh::merged(sides.map(|(surface, part)| if part.is_paired { surface.paired() } else { surface }))
    }
}
