//! A map's entities in motion. Instances that move alike share one performance, and each avatar has its own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{Affine3A, Mat3A};
use rayon::prelude::*;

use super::direction::{Named, choose_motion, retarget};
use super::layer::Batcher;
use super::posed::Crowd;
use super::poser::{Load, Poser, unplaced};
use super::{Layer, PlacedLight, Stance};
use crate::animate::{Animator, Head, Look, Motion, OfferedFace, Surroundings, offer_heads};
use crate::diagnostic::{Diagnostic, Diagnostics, Result};
use crate::limits;
use crate::scene::{Animation, BLINK, Bone, Entity, EntityKind, Map, Scene, Shared, find_expression, split_clip};
use crate::shot::Shot;
use crate::source::File;

/// Avatars choose what to look at from where heads were at the last multiple of this, so the frame rate changes nothing.
const GLANCE_S: f64 = 0.5;
/// No choice is remembered for this long.
const MEMORY_S: f64 = 120.0;

#[derive(Clone, Default)]
pub(super) struct Cast {
    pub performers: Vec<Performer>,
    /// For each entity: `None` if it is hidden, and else its performer if it is an instance.
    pub parts: Vec<Option<Option<usize>>>,
    pub crowd: Crowd,
    pub diagnostics: Diagnostics,
    pub motion_files: Vec<File>,
    /// Whether `--animation` moves any instance.
    pub takes_animation: bool,
    /// Why an avatar does not take it.
    pub refusal: Option<Diagnostic>,
    lamps: Vec<PlacedLight>,
    /// Of what has not moved, and of what has.
    copies: [Copies; 2],
    /// The time of the last glance, and the heads then.
    glance: Option<(f64, Vec<Head>)>,
    time_s: f64,
}

#[derive(Clone)]
pub(super) struct Performer {
    pub animator: Animator,
    pub object: usize,
    /// Where it performs, if it is one instance's own. If not, it performs at the origin and is copied.
    pub world_from_root: Option<Affine3A>,
    pub stance: Option<Shared<Stance>>,
    entities: Vec<usize>,
    poser: Poser,
}

/// The shared performers' layers, and the one that holds all their copies.
type Copies = (Vec<Shared<Layer>>, Option<Shared<Layer>>);

/// Instances with the same object, animation, hidden nodes and isolated nodes.
type Likeness<'a> = (usize, Option<&'a str>, &'a [usize], Option<&'a [usize]>);

impl Cast {
    /// `load` is what the map's own geometry draws.
    pub fn new(map: &Map, shot: &Shot, hidden: &Named, only: Option<&Named>, mut load: Load) -> Result<Self> {
        let (mut cast, mut actors) = (Self::default(), 0);
        let mut models: HashMap<Likeness<'_>, (Performer, Option<usize>)> = HashMap::new();
        let has_faces: Vec<_> = map.objects.iter().map(has_face).collect();
        for (index, Entity { world_from_entity: place, kind, .. }) in map.entities.iter().enumerate() {
            let is_shown = !hidden.holds(map, index);
            cast.parts.push(is_shown.then_some(None));
            if let (EntityKind::Light(light), true) = (kind, is_shown) {
                cast.lamps.push(PlacedLight::new(*light, *place));
            }
            let (&EntityKind::Instance { object, ref animation }, true) = (kind, is_shown) else { continue };
            let (unseen, only) =
                (hidden.within(index), only.filter(|own| !own.holds(map, index)).map(|own| own.within(index)));
            let likeness = (object, animation.as_ref().map(|own| own.name.value.as_str()), unseen, only);
            let (model, shared) = match models.entry(likeness) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let poser = Poser::new(&map.objects[object], shot, unseen, only)?;
                    new.insert((cast.performer(map, object, animation.as_deref(), shot, poser)?, None))
                }
            };
            load = load.plus(model.poser.load)?;
            let leans = place.matrix3.y_axis.normalize_or_zero().y < 0.9999;
            let is_its_own = has_faces[object] || leans && !map.objects[object].springs.is_empty();
            if is_its_own && place.matrix3 != Mat3A::ZERO {
                actors += 1;
                limits::ACTORS.check(actors)?;
                let animator = model.animator.with_own_brain(shot.seed.wrapping_add(actors << 32));
                let mut own =
                    Performer { animator, world_from_root: Some(*place), entities: vec![index], ..model.clone() };
                own.poser.entity = Some(index);
                cast.performers.push(own);
                cast.parts[index] = Some(Some(cast.performers.len() - 1));
                continue;
            }
            let shared = *shared.get_or_insert_with(|| {
                cast.performers.push(model.clone());
                cast.performers.len() - 1
            });
            cast.performers[shared].entities.push(index);
            cast.parts[index] = Some(Some(shared));
        }
        limits::SHADOWED_LAMPS.check(cast.lamps.iter().filter(|lamp| lamp.is_shadowed_lamp()).count() as u64)?;
        Ok(cast)
    }

    /// An instance with no animation of its own takes the shot's, if it can.
    fn performer(
        &mut self,
        map: &Map,
        object: usize,
        animation: Option<&Animation>,
        shot: &Shot,
        poser: Poser,
    ) -> Result<Performer> {
        let scene = &map.objects[object];
        let motion = match animation {
            Some(Animation { name, source }) => {
                self.refusal.get_or_insert_with(|| {
                    let message = "every instance that could play it has an `animation` of its own";
                    Diagnostic::error(crate::Code::Usage, message, "change or remove that in the map")
                });
                let motion = match (source, split_clip(&name.value)) {
                    (Some(source), Some((path, clip))) => retarget((source, path), clip, scene),
                    _ => Motion::named(scene, &name.value),
                };
                self.diagnostics.ok(motion.map_err(|error| {
                    Diagnostic::error(crate::Code::BadValue, error.message, error.remedy).at(&name.place)
                }))
            }
            None => match choose_motion(scene, shot) {
                Ok((motion, files)) => {
                    self.takes_animation = true;
                    self.motion_files.extend(files);
                    Some(motion)
                }
                Err(error) => {
                    self.refusal = scene.rig.as_ref().map(|_| error).or(self.refusal.take());
                    None
                }
            },
        };
        let animator = Animator::new(scene, motion.unwrap_or_default(), shot.seed)?;
        Ok(Performer { animator, object, world_from_root: None, stance: None, entities: Vec::new(), poser })
    }

    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    pub fn animators(&mut self) -> impl Iterator<Item = &mut Animator> {
        self.performers.iter_mut().map(|own| &mut own.animator)
    }

    pub fn is_moving(&self) -> bool {
        self.performers.iter().any(|own| own.animator.is_moving())
    }

    /// Runs on to `time_s`. Where `look` has the eyes wander, each avatar is offered the others' heads too.
    pub fn seek(&mut self, map: &Map, time_s: f64, look: &Look) {
        let is_due =
            |own: &Performer| own.world_from_root.is_some() || !own.animator.is_inert() || own.stance.is_none();
        let mut due: Vec<_> = self.performers.iter_mut().filter(|own| is_due(own)).collect();
        let mut now_s = self.time_s.max(time_s - MEMORY_S);
        loop {
            let glance_s = (now_s / GLANCE_S).floor() * GLANCE_S;
            now_s = (glance_s + GLANCE_S).min(time_s);
            self.glance.take_if(|(then_s, _)| *then_s != glance_s);
            let (_, heads) = self.glance.get_or_insert_with(|| (glance_s, heads_at(&due, glance_s)));
            due.par_iter_mut().for_each(|own| own.animator.seek(now_s, own.surroundings(look, heads)));
            if now_s >= time_s {
                break;
            }
        }
        let heads = heads_at(&due, time_s);
        due.par_iter_mut().for_each(|own| {
            own.animator.advance(0.0, own.surroundings(look, &heads));
            own.stance = Some(own.poser.flatten(&map.objects[own.object], own.animator.pose()));
        });
        self.time_s = time_s;
        self.gather(map);
    }

    fn gather(&mut self, map: &Map) {
        let stances = self.performers.iter().filter_map(|own| Some((own, own.stance.as_ref()?)));
        let (own, shared): (Vec<_>, Vec<_>) = stances.partition(|(performer, _)| performer.world_from_root.is_some());
        for (slot, (sources, copies)) in self.copies.iter_mut().enumerate() {
            if copies.is_some() && sources.iter().eq(shared.iter().map(|(_, stance)| &stance.layers[slot])) {
                continue;
            }
            let mut batcher = Batcher::default();
            for (performer, batch) in shared
                .iter()
                .flat_map(|(own, stance)| stance.layers[slot].batches.iter().map(move |batch| (own, batch)))
            {
                for (&index, own) in
                    performer.entities.iter().flat_map(|index| batch.placements.iter().map(move |own| (index, own)))
                {
                    let Entity { world_from_entity, name, .. } = &map.entities[index];
                    if !batcher.add(&batch.item, batch.bounds, own.for_entity(index, *world_from_entity)) {
                        self.diagnostics.push(unplaced(name));
                    }
                }
            }
            *sources = shared.iter().map(|(_, stance)| stance.layers[slot].clone()).collect();
            *copies = Some(batcher.finish(slot == 1));
        }
        let layers =
            self.copies.iter().flat_map(|(_, copies)| copies).chain(own.iter().flat_map(|(_, stance)| &stance.layers));
        self.crowd = Crowd { layers: layers.cloned().collect(), lights: self.lamps.clone() };
        for (performer, stance) in own.iter().chain(&shared) {
            self.diagnostics.extend(stance.diagnostics.iter().cloned());
            for light in &stance.lights {
                let places = performer.entities.iter().map(|&index| performer.world_from_pose(&map.entities[index]));
                self.crowd.lights.extend(places.map(|place| light.moved(place)));
            }
        }
    }
}

impl Performer {
    pub fn world_from_pose(&self, entity: &Entity) -> Affine3A {
        self.world_from_root.map_or(entity.world_from_entity, |_| Affine3A::IDENTITY)
    }

    fn surroundings(&self, look: &Look, heads: &[Head]) -> Surroundings {
        let Some(world_from_root) = self.world_from_root else { return Surroundings::default() };
        let own = heads.iter().find(|head| head.id == self.entities[0] as u64);
        let look = match (look, own) {
            (Look::Around(given), Some(own)) => {
                let is_near = |face: &&OfferedFace| {
                    face.position.distance(own.position) <= self.animator.eye_settings.face_range_m
                };
                Look::Around(
                    offer_heads(own, heads, &self.animator.eye_settings)
                        .into_iter()
                        .chain(given.iter().filter(is_near).copied())
                        .collect(),
                )
            }
            _ => look.clone(),
        };
        Surroundings { world_from_root, look }
    }
}

fn heads_at(performers: &[&mut Performer], time_s: f64) -> Vec<Head> {
    let head = |own: &&mut Performer| own.animator.head_at(time_s, own.world_from_root?, own.entities[0] as u64);
    performers.par_iter().filter_map(head).collect()
}

fn has_face(scene: &Scene) -> bool {
    let moves_eyes = [BLINK, "lookLeft"].into_iter().any(|name| find_expression(&scene.expressions, name).is_some());
    scene.bone(Bone::Head).is_some() && (moves_eyes || scene.bone(Bone::LeftEye).is_some())
}
