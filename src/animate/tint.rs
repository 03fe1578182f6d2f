//! What expressions do to materials.

use crate::scene::{Expression, Material, MaterialColor, MaterialTarget, UvTransform};

/// `base` with each value moved by the sum of weight × (target − base), or `None` if no expression that shows binds it.
pub fn with_binds(base: &Material, expressions: &[Expression], weights: &[f32]) -> Option<Material> {
    let shown = expressions.iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
    let binds = shown.flat_map(|(expression, &weight)| expression.materials.iter().map(move |bind| (bind, weight)));
    let mut binds = binds.filter(|(bind, _)| bind.material == base.name).peekable();
    binds.peek()?;
    let mut material = base.clone();
    for (bind, weight) in binds {
        match bind.target {
            MaterialTarget::Color(color, target) => {
                let (own, base) = match color {
                    MaterialColor::Base => {
                        material.base_color += weight * (target - base.base_color);
                        continue;
                    }
                    MaterialColor::Emission => (&mut material.emission, base.emission),
                    MaterialColor::Shade => (&mut material.toon.shade_color, base.toon.shade_color),
                    MaterialColor::Matcap => (&mut material.toon.matcap_color, base.toon.matcap_color),
                    MaterialColor::Rim => (&mut material.toon.rim_color, base.toon.rim_color),
                    MaterialColor::Outline => (&mut material.toon.outline_color, base.toon.outline_color),
                };
                *own += weight * (target.truncate() - base);
            }
            MaterialTarget::Uv { scale, offset } => {
                let shift = |own: &mut UvTransform, base: UvTransform| {
                    own.scale += weight * (scale - base.scale);
                    own.offset += weight * (offset - base.offset);
                };
                shift(&mut material.base_uv_transform, base.base_uv_transform);
                for ((_, own), (_, base)) in material.maps_mut().zip(base.maps()) {
                    shift(&mut own.sampling.transform, base.sampling.transform);
                }
            }
        }
    }
    Some(material)
}
