//! What a shot asks of the scenes that it shows: their motion, their faces, and what is hidden.

use std::collections::{BTreeSet, HashMap};

use super::{Input, OpenOptions};
use crate::animate::{Animator, GameEvent, Motion};
use crate::avatar::Skeleton;
use crate::diagnostic::{Code, Diagnostic, Result, suggest};
use crate::scene::{Clip, EntityKind, Map, Scene, split_clip};
use crate::shot::{ExpressionCue, Shot};
use crate::source::File;

/// `--animation` for one scene, and the files that it came from.
pub fn choose_motion(scene: &Scene, shot: &Shot) -> Result<(Motion, Vec<File>)> {
    let is_own = |name: &str| scene.clips.iter().any(|clip| clip.name == name);
    let Some(name) = shot.animation.as_deref().filter(|name| *name != "none" || is_own(name)) else {
        return Ok(Default::default());
    };
    let Some((path, wanted)) = split_clip(name).filter(|_| !is_own(name)) else {
        return Ok((Motion::named(scene, name)?, Vec::new()));
    };
    let remedy = "name a clip, a built-in motion, or a .vrma, glTF or FBX file".to_owned();
    let source =
        Input::one(path.as_ref(), &OpenOptions::default()).map_err(|error| Diagnostic { remedy, ..error })?.load()?;
    Ok((retarget((&source.scene, path), wanted, scene)?, source.files))
}

/// The clip called `wanted` of the model at `path`, or else its first, played by `scene`.
pub fn retarget((source, path): (&Scene, &str), wanted: Option<&str>, scene: &Scene) -> Result<Motion> {
    let clips = &source.clips;
    let is_wanted = |clip: &&Clip| wanted.map_or(clip.duration_s() > 0.0, |name| clip.name == name);
    let clip = clips.iter().find(is_wanted).or(clips.first().filter(|_| wanted.is_none())).ok_or_else(|| {
        let message = wanted.map_or("it has no clip".to_owned(), |name| format!("it has no clip `{name}`"));
        let remedy = suggest(wanted.unwrap_or_default(), clips.iter().map(|clip| &clip.name));
        Diagnostic::error(Code::Usage, message, remedy).in_file(path)
    })?;
    // Whichever of the two is no humanoid is the file to name.
    let blame = |error: Diagnostic| if Skeleton::of(source).is_none() { error.in_file(path) } else { error };
    Motion::retargeted(source, clip, scene).map_err(blame)
}

/// Tunes the eyes, and gives `--expression` and `--shape` to each face that has them. At least one must.
pub fn direct_faces(animators: &mut [&mut Animator], shot: &Shot) -> Result<()> {
    for animator in animators.iter_mut() {
        shot.eye_setting.iter().try_for_each(|own| animator.eye_settings.set(&own.name, own.value))?;
        if shot.dead {
            animator.report(GameEvent::Died);
        }
    }
    let mut to_all = |option: &str, give: &dyn Fn(&mut Animator) -> Result<()>| {
        let given = animators.iter_mut().map(|animator| give(animator)).reduce(Result::or);
        given.unwrap_or(Ok(())).map_err(|error| error.about(option))
    };
    for ExpressionCue { name, start_s, hold_s } in &shot.expression {
        to_all("--expression", &|Animator { face, .. }| match start_s {
            Some(start_s) => face.play(name, *start_s, *hold_s),
            None => face.snap(name),
        })?;
    }
    shot.shape.iter().try_for_each(|shape| to_all("--shape", &|own| own.face.pin_shape(&shape.name, shape.weight)))
}

/// A warning if `--role` names one that no accessory has.
pub fn unknown_role(scene: &Scene, shot: &Shot) -> Option<Diagnostic> {
    let roles =
        || scene.with_objects().flat_map(|own| &own.nodes).filter_map(|node| node.role.as_deref()).chain(["default"]);
    let warn = || {
        Diagnostic::warning(
            Code::Usage,
            format!("--role: no accessory has the role `{}`", shot.role),
            suggest(&shot.role, BTreeSet::from_iter(roles())),
        )
    };
    roles().all(|role| role != shot.role).then(warn)
}

pub fn check_variant(scene: &Scene, shot: &Shot) -> Result<()> {
    let Some(name) = shot.variant.as_deref().filter(|name| scene.variants().all(|own| *own.name != **name)) else {
        return Ok(());
    };
    let remedy = suggest(name, scene.variant_names());
    Err(Diagnostic::error(Code::Usage, format!("--variant: there is no material variant `{name}`"), remedy))
}

/// What `--hide` or `--only` names.
#[derive(Default)]
pub struct Named {
    /// Of the asset's own scene.
    pub nodes: Vec<usize>,
    /// For each of a map's entities: whether it was named, itself.
    entities: Vec<bool>,
    /// The nodes of an instance's object, by its entity.
    within: HashMap<usize, Vec<usize>>,
}

impl Named {
    pub fn new(scene: &Scene, targets: &[String]) -> Result<Self> {
        let mut named =
            Self { entities: vec![false; scene.map.as_ref().map_or(0, |map| map.entities.len())], ..Self::default() };
        let paths = if targets.is_empty() { Vec::new() } else { scene.paths() };
        for target in targets {
            let mut twins = (0..paths.len()).filter(|&node| paths[node] == *target).peekable();
            match (scene.find(target), &scene.map) {
                (Ok(node), _) => named.nodes.push(node),
                // Nothing tells apart two nodes of one path.
                (Err(_), _) if twins.peek().is_some() => named.nodes.extend(twins),
                (Err(_), Some(map)) if named.add_in_map(map, target) => {}
                (Err(error), None) => return Err(error),
                (Err(error), Some(map)) => {
                    let names = map.entities.iter().map(|own| &own.name).chain(scene.nodes.iter().map(|own| &own.name));
                    return Err(Diagnostic { remedy: suggest(target, BTreeSet::from_iter(names)), ..error });
                }
            }
        }
        Ok(named)
    }

    /// Whether an entity or one of its ancestors was named.
    pub fn holds(&self, map: &Map, entity: usize) -> bool {
        map.lineage(entity).any(|own| self.entities[own])
    }

    pub fn within(&self, entity: usize) -> &[usize] {
        self.within.get(&entity).map_or(&[], Vec::as_slice)
    }

    /// Entities by name or path; else a node of one instance by its path, or of every instance by its name.
    fn add_in_map(&mut self, map: &Map, target: &str) -> bool {
        let everywhere: Vec<_> = map.objects.iter().map(|object| object.find(target).ok()).collect();
        let (mut is_entity, mut nodes) = (false, Vec::new());
        for (index, entity) in map.entities.iter().enumerate() {
            let path = target.contains('/').then(|| map.path(index));
            self.entities[index] |= entity.name == target || path.as_deref() == Some(target);
            is_entity |= entity.name == target || path.as_deref() == Some(target);
            if let EntityKind::Instance { object, .. } = entity.kind {
                let below =
                    path.and_then(|path| map.objects[object].find(target.strip_prefix(&path)?.strip_prefix('/')?).ok());
                nodes.extend(below.or(everywhere[object]).map(|node| (index, node)));
            }
        }
        nodes
            .iter()
            .filter(|_| !is_entity)
            .for_each(|&(entity, node)| self.within.entry(entity).or_default().push(node));
        is_entity || !nodes.is_empty()
    }
}
