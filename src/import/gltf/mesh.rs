//! Meshes: their parts, materials and blend shapes.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use gltf::json;
use rayon::prelude::*;
use serde::Deserialize;

use super::document::{describe, extension, lookup};
use super::extensions::{DRACO, VARIANTS};
use super::node::Visit;
use super::{Gltf, material, primitive};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::scene::{Geometry, Material, Mesh, Part, Shape, Shared, Variant};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MeshExtras {
    target_names: Vec<String>,
}

#[derive(Deserialize)]
struct VariantNames {
    variants: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Mappings {
    mappings: Vec<Mapping>,
}

#[derive(Deserialize)]
struct Mapping {
    material: usize,
    variants: Vec<usize>,
}

/// Reads the meshes that `visits` show. The list keeps the file's indices, with the others left empty.
pub fn read_meshes(gltf: &Gltf<'_>, visits: &[Visit], diagnostics: &mut Diagnostics) -> Result<Vec<Mesh>> {
    let document = &gltf.document;
    let shown = visits.iter().filter(|visit| visit.shown).filter_map(|visit| document.nodes[visit.source].mesh);
    let shown: BTreeSet<usize> = shown.map(|mesh| mesh.value()).filter(|&mesh| mesh < document.meshes.len()).collect();

    // Primitives that differ only in material share their geometry.
    let key = |primitive: &'_ json::mesh::Primitive| {
        let json::mesh::Primitive { attributes, indices, mode, targets, extensions, .. } = primitive;
        let draco = extensions.as_ref().and_then(|all| all.others.get(DRACO));
        format!("{attributes:?}{indices:?}{mode:?}{targets:?}{draco:?}")
    };
    let distinct: HashMap<_, _> =
        shown.iter().flat_map(|&mesh| &document.meshes[mesh].primitives).map(|p| (key(p), p)).collect();
    let elements = distinct.values().map(|own| {
        let [vertices, indices] = primitive::declared_size(gltf, own);
        vertices * own.attributes.len() as u64 + indices
    });
    limits::MODEL_ELEMENTS.check(elements.fold(0, u64::saturating_add))?;
    let geometries: HashMap<String, Result<Shared<Geometry>>> = distinct
        .into_par_iter()
        .map(|(key, primitive)| (key, primitive::read_geometry(gltf, primitive).map(Shared::new)))
        .collect();

    let materials = material::read_materials(gltf, diagnostics);
    let unbound = gltf.context.unbound.clone().unwrap_or_else(|| Shared::new(material::unbound()));
    let variant_names: Option<VariantNames> = diagnostics.ok(extension(Some(&document.extensions), VARIANTS)).flatten();
    let variant_names: Vec<Arc<str>> =
        variant_names.into_iter().flat_map(|own| own.variants).map(|own| own.name.into()).collect();
    let mut meshes = vec![Mesh::default(); document.meshes.len()];
    for index in shown {
        let (json, mesh) = (&document.meshes[index], &mut meshes[index]);
        for (slot, primitive) in json.primitives.iter().enumerate() {
            let place = |error: Diagnostic| {
                error.about(format_args!("{}, primitive {slot}", describe("mesh", index, json.name.as_ref())))
            };
            let material = primitive.material.map(|material| lookup(&materials, material.value(), "material"));
            let material = material.and_then(|material| diagnostics.ok(material.map_err(place))).unwrap_or(&unbound);
            // An unreadable primitive keeps its slot, so that the others keep their numbers.
            let geometry = diagnostics.ok(geometries[&key(primitive)].clone().map_err(place));
            let geometry = geometry.unwrap_or_else(|| Shared::new(Geometry::default()));
            mesh.parts.push(Part { geometry, material: material.clone() });
            let variants = read_variants(primitive, slot, &variant_names, &materials).map_err(place);
            mesh.variants.extend(diagnostics.ok(variants).into_iter().flatten());
        }
        let shape_count = mesh.parts.iter().map(|part| part.geometry.morph_targets.len()).max().unwrap_or(0);
        let names = target_names(json);
        if !names.is_empty() && names.len() != shape_count {
            let message = format!("it has {shape_count} morph targets but {} names for them", names.len());
            let remedy = "export it again; a shape with no name is called BlendShape_<n>";
            let warning = Diagnostic::warning(Code::BadModel, message, remedy);
            diagnostics.extend((shape_count > 0).then(|| warning.about(describe("mesh", index, json.name.as_ref()))));
        }
        mesh.shapes = read_shapes(json, &names, shape_count);
    }
    // A variant that changes nothing can still be chosen.
    let mapped: HashSet<_> = meshes.iter().flat_map(|mesh| &mesh.variants).map(|own| own.name.clone()).collect();
    if let Some(Mesh { parts, variants, .. }) = meshes.iter_mut().find(|mesh| !mesh.parts.is_empty()) {
        let unmapped = variant_names.into_iter().filter(|name| !mapped.contains(name));
        variants.extend(unmapped.map(|name| Variant { name, slot: 0, material: parts[0].material.clone() }));
    }
    Ok(meshes)
}

fn read_variants(
    primitive: &json::mesh::Primitive,
    slot: usize,
    names: &[Arc<str>],
    materials: &[Shared<Material>],
) -> Result<Vec<Variant>> {
    let own: Option<Mappings> = extension(primitive.extensions.as_ref().map(|all| &all.others), VARIANTS)?;
    let pairs =
        own.iter().flat_map(|own| &own.mappings).flat_map(|own| own.variants.iter().map(|&name| (name, own.material)));
    let variant = |(name, material)| {
        let material = lookup(materials, material, "material")?.clone();
        Ok(Variant { name: lookup(names, name, "variant")?.clone(), slot, material })
    };
    pairs.map(variant).collect()
}

/// VRM 0.x keeps the names on each primitive, and everyone else on the mesh.
fn target_names(json: &json::Mesh) -> Vec<String> {
    let extras = [&json.extras].into_iter().chain(json.primitives.iter().map(|primitive| &primitive.extras));
    // Extras are free-form, so any other shape of them simply gives no names.
    let lists = extras.flatten().filter_map(|extras| serde_json::from_str::<MeshExtras>(extras.get()).ok());
    lists.map(|extras| extras.target_names).find(|names| !names.is_empty()).unwrap_or_default()
}

fn read_shapes(json: &json::Mesh, names: &[String], count: usize) -> Vec<Shape> {
    // Shapes go by name, so a repeated one is as good as none.
    let mut taken = HashSet::new();
    let shape = |index| Shape {
        name: (names.get(index).filter(|name: &&String| !name.is_empty() && taken.insert(*name)).cloned())
            .unwrap_or_else(|| format!("BlendShape_{index}")),
        weight: json.weights.as_ref().and_then(|weights| weights.get(index)).copied().unwrap_or(0.0),
        is_set: false,
    };
    (0..count).map(shape).collect()
}
