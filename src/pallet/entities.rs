//! A map's entities: read one by one, so that a bad one costs only itself, and then hung from their parents.

use std::cell::Cell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Vec3};

use super::definition::{Aim, EntityDefinition, LampKind, Placing, Reference, Scale};
use super::map::rgb;
use super::{Kind, Loader};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Result, suggest};
use crate::scene::{
    Animation, Camera, Entity, EntityKind, Light, LightKind, Map, Projection, Scene, Shared, split_clip, upright,
};
use crate::source::{File, Json, Located};
use crate::{avatar, limits};

struct Written {
    placing: Placing,
    definition: EntityDefinition,
}

/// Where an entity is in the world, or `None` if it is left out; and its parent.
type Hung = Option<(Affine3A, Option<usize>)>;

/// The entity with each name, or `None` where several have it.
struct Names<'a> {
    indices: HashMap<&'a str, Option<usize>>,
    /// Only the first few are worth a search for a near name.
    misses: Cell<u32>,
}

/// Each object's index in the map, by the file that names it and the reference, and then by its own file.
#[derive(Default)]
struct Objects {
    by_reference: HashMap<(usize, String), Option<(usize, File)>>,
    by_file: HashMap<File, usize>,
    /// The models whose clips instances play.
    sources: HashMap<File, Shared<Scene>>,
}

impl Loader<'_> {
    pub(super) fn add_entities(&mut self, map: &mut Map, items: &[Json]) -> Result<()> {
        limits::ENTITIES.check(items.len() as u64)?;
        let mut found = Diagnostics::default();
        let read = |json: &Json| {
            let read = json.read::<EntityDefinition>(&mut found);
            found.ok(read).map(|mut definition| Written { placing: definition.take_placing(), definition })
        };
        let written: Vec<_> = items.iter().filter_map(read).collect();
        let names = Names::of(&written);
        let hung = hang(&written, &names, &mut found)?;
        let aims: Vec<_> = written.iter().map(|own| aim(own, &names, &hung, &mut found)).collect();

        let mut indices = Vec::with_capacity(written.len());
        hung.iter().fold(0, |next, own| (indices.push(next), next + usize::from(own.is_some())).1);
        let mut objects = Objects::default();
        for ((Written { placing, definition }, hung), aim) in written.into_iter().zip(hung).zip(aims) {
            let Some((mut world_from_entity, parent)) = hung else { continue };
            let (mut kind, name) = self.entity_kind(definition, map, &mut objects)?;
            if let (EntityKind::Camera(camera), Some(target)) = (&mut kind, aim) {
                let back = Vec3::from(world_from_entity.translation) - target;
                world_from_entity.matrix3 = upright(back.normalize_or(Vec3::Z)).into();
                camera.focus_m = Some(back.length()).filter(|distance| distance.is_normal());
            }
            let parent =
                parent.zip(placing.parent).map(|(own, Located { place, .. })| Located { value: indices[own], place });
            map.cameras.extend(matches!(kind, EntityKind::Camera(_)).then_some(map.entities.len()));
            map.entities.push(Entity { name: placing.name.unwrap_or(name), parent, world_from_entity, kind });
        }
        self.diagnostics.extend(once_each(&found));
        Ok(())
    }

    /// Gives too the name that it has if none was written.
    fn entity_kind(
        &mut self,
        written: EntityDefinition,
        map: &mut Map,
        objects: &mut Objects,
    ) -> Result<(EntityKind, String)> {
        Ok(match written {
            EntityDefinition::Instance { object, animation, .. } => match self.placed_object(object, map, objects)? {
                Some((object, file)) => {
                    let animation = animation.and_then(|name| self.animation(name, objects)).map(Box::new);
                    (EntityKind::Instance { object, animation }, file.stem().to_owned())
                }
                None => (EntityKind::Empty, "Instance".to_owned()),
            },
            EntityDefinition::Light { kind, color, intensity, range, spot_angle, shadows, .. } => {
                let outer_rad = (self.clamped(spot_angle, 1.0..=179.0).unwrap_or(30.0) / 2.0).to_radians();
                let kind = match kind.unwrap_or(LampKind::Point) {
                    LampKind::Sun => LightKind::Sun,
                    LampKind::Point => LightKind::Point,
                    LampKind::Spot => LightKind::Spot { inner_rad: LightKind::usual_inner_rad(outer_rad), outer_rad },
                };
                let intensity = self.clamped(intensity, 0.0..=1e9).unwrap_or(1.0);
                let range_m = Some(self.clamped(range, 0.0..=1e9).unwrap_or(Light::usual_range_m(intensity)));
                let (color, casts_shadow) = (rgb(color, Vec3::ONE), shadows.unwrap_or(kind == LightKind::Sun));
                (EntityKind::Light(Light { kind, color, intensity, range_m, casts_shadow }), "Light".to_owned())
            }
            EntityDefinition::Camera { fov, .. } => {
                let vertical_fov_rad = self.clamped(fov, 0.01..=179.0).unwrap_or(60.0).to_radians();
                let projection = Projection::Perspective { vertical_fov_rad };
                let camera = Camera { name: None, projection, near_m: 0.0, far_m: None, focus_m: None };
                (EntityKind::Camera(camera), "Camera".to_owned())
            }
        })
    }

    fn animation(&mut self, name: Located<String>, objects: &mut Objects) -> Option<Animation> {
        let Some((path, _)) = split_clip(&name.value) else { return Some(Animation { name, source: None }) };
        let source = self.resolve(&Located { value: path.to_owned(), place: name.place.clone() }).and_then(|file| {
            if !objects.sources.contains_key(&file) {
                let mut scene = self.model(&file)?;
                avatar::complete(&mut scene, self.diagnostics);
                objects.sources.insert(file.clone(), Shared::new(scene));
            }
            Ok(objects.sources[&file].clone())
        });
        Some(Animation { source: Some(self.diagnostics.ok(source)?), name })
    }

    /// `None` if it cannot be loaded, which is reported at its first instance.
    fn placed_object(
        &mut self,
        reference: Reference,
        map: &mut Map,
        objects: &mut Objects,
    ) -> Result<Option<(usize, File)>> {
        let writer = std::sync::Arc::as_ptr(&reference.place.file) as usize;
        let slot = match objects.by_reference.entry((writer, reference.value.clone())) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(slot) => slot,
        };
        let loaded = self.resolve_kind(&reference, Kind::Object).and_then(|file| {
            if !objects.by_file.contains_key(&file) {
                map.objects.push(self.object(&file)?);
                objects.by_file.insert(file.clone(), map.objects.len() - 1);
            }
            Ok((objects.by_file[&file], file))
        });
        Ok(slot.insert(self.unless_fatal(loaded.map_err(|error| error.at(&reference.place)))?).clone())
    }
}

impl<'a> Names<'a> {
    fn of(written: &'a [Written]) -> Self {
        let mut names = HashMap::new();
        for (index, name) in
            written.iter().enumerate().filter_map(|(index, own)| Some((index, own.placing.name.as_deref()?)))
        {
            names.entry(name).and_modify(|own| *own = None).or_insert(Some(index));
        }
        Self { indices: names, misses: Cell::new(0) }
    }

    fn find(&self, name: &str) -> Result<usize> {
        let (message, remedy) = match self.indices.get(name) {
            Some(Some(index)) => return Ok(*index),
            Some(None) => {
                (format!("several entities are called `{name}`"), "give this one a name of its own".to_owned())
            }
            None if self.misses.replace(self.misses.get() + 1) >= 10 => {
                (format!("no entity is called `{name}`"), "correct the name".to_owned())
            }
            None => (
                format!("no entity is called `{name}`"),
                suggest(name, std::collections::BTreeSet::from_iter(self.indices.keys())),
            ),
        };
        Err(Diagnostic::error(Code::BadTarget, message, remedy))
    }
}

/// Places each entity under its parent, which may be written after it.
fn hang(written: &[Written], names: &Names<'_>, found: &mut Diagnostics) -> Result<Vec<Hung>> {
    let (mut hung, mut depths) = (vec![None; written.len()], vec![0; written.len()]);
    let (mut is_met, mut is_done) = (vec![false; written.len()], vec![false; written.len()]);
    for first in 0..written.len() {
        // Climbs to an entity that is done, to the top, or to a fault; then comes down again.
        let (mut waiting, mut next, mut is_sound) = (Vec::new(), Some(first), true);
        while let Some(index) = next.filter(|&index| !std::mem::replace(&mut is_met[index], true)) {
            waiting.push(index);
            let parent = written[index].placing.parent.as_ref();
            let parent = parent.map(|own| names.find(&own.value).map_err(|error| error.at(&own.place)));
            is_sound = parent.as_ref().is_none_or(Result::is_ok);
            next = parent.and_then(|parent| found.ok(parent));
        }
        if let Some(again) = next.filter(|&index| !is_done[index]) {
            let parents = waiting.iter().skip_while(|&&own| own != again).flat_map(|&own| &written[own].placing.parent);
            let listed: Vec<_> = parents.clone().take(20).map(|parent| parent.value.as_str()).collect();
            let message = format!("these entities are each other's parents: {}", listed.join(" -> "));
            let error = Diagnostic::error(Code::Cycle, message, "remove one `parent`");
            found.extend(parents.take(1).map(|parent| error.clone().at(&parent.place)));
        }
        for index in waiting.into_iter().rev() {
            let Placing { position, rotation, scale, enabled, .. } = &written[index].placing;
            let scale = scale.map_or(Vec3::ONE, |scale| match scale {
                Scale::Even(factor) => Vec3::splat(factor),
                Scale::Each(factors) => factors.into(),
            });
            let rotation = rotation.map(|rotation| rotation.0).unwrap_or_default();
            let local = Affine3A::from_scale_rotation_translation(scale, rotation, position.unwrap_or_default().into());
            let above = next.map_or(Some(Affine3A::IDENTITY), |parent| hung[parent].map(|(world, _)| world));
            hung[index] = above.filter(|_| is_sound && *enabled != Some(false)).map(|above| (above * local, next));
            depths[index] = next.map_or(0, |parent| depths[parent]) + 1;
            limits::NODE_DEPTH.check(depths[index])?;
            (is_done[index], next) = (true, Some(index));
        }
    }
    Ok(hung)
}

/// The point that a camera looks at.
fn aim(written: &Written, names: &Names<'_>, hung: &[Hung], found: &mut Diagnostics) -> Option<Vec3> {
    let EntityDefinition::Camera { target: Some(target), .. } = &written.definition else { return None };
    match &target.value {
        Aim::Point(point) => Some((*point).into()),
        Aim::Entity(name) => {
            let entity = names.find(name).map_err(|error| error.at(&target.place));
            hung[found.ok(entity)?].map(|(world, _)| world.translation.into())
        }
    }
}

/// A generated map repeats each slip thousands of times, so each is told once with its count.
fn once_each(found: &Diagnostics) -> impl Iterator<Item = Diagnostic> {
    let mut counts = BTreeMap::new();
    found.iter().for_each(|own| *counts.entry(&own.message).or_insert(0) += 1);
    found.iter().filter_map(move |own| {
        let message = match counts.remove(&own.message)? {
            1 => own.message.clone(),
            count => format!("{}, here and in {} more places", own.message, count - 1),
        };
        Some(Diagnostic { message, ..own.clone() })
    })
}
