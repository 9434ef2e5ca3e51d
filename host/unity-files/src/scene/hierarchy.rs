//! Lays linked records out as the list of objects that the Hierarchy window shows.

use std::ops::Range;

use foldhash::{HashSet, HashSetExt};

use super::{Certainty, Part, Placement, Scene, SceneError};

const MAX_DEPTH: usize = 1_000;
const MAX_PATH_BYTES: usize = 128 << 20;
const SCREEN_SPACE_MODES: [i64; 2] = [0, 1];

/// A game object.
#[derive(Clone, Debug)]
pub struct Object {
    /// The same as its [`Part::id`].
    pub id: i64,
    pub name: String,
    pub tag: String,
    pub layer: i64,
    pub active_self: bool,
    pub active_in_hierarchy: bool,
    /// 0 for a root.
    pub depth: usize,
    pub placement: Placement,
    /// It stands for a model or prefab that was not read, so it lacks that one's children and components.
    pub is_stand_in: bool,
    path_bytes: usize,
    pub(super) record: usize,
    pub(super) parent: Option<usize>,
    pub(super) descendants: Range<usize>,
}

pub(super) fn arrange(scene: &mut Scene, path: &str) -> Result<Vec<Object>, SceneError> {
    make_ids_unique(scene);
    let mut objects: Vec<Object> = Vec::new();
    let mut reached = HashSet::new();
    let mut path_bytes = 0;
    let roots = scene.frames.last().into_iter().flat_map(|frame| frame.roots.iter().rev());
    let mut pending: Vec<(usize, Option<usize>, bool)> = roots.map(|&root| (root, None, false)).collect();

    while let Some((transform, parent, is_removed)) = pending.pop() {
        let Some(transform) = scene.view(transform) else { continue };
        let owner = transform.record.owner.filter(|&owner| reached.insert(owner));
        let Some((record, game_object)) = owner.and_then(|owner| Some((owner, scene.view(owner)?))) else {
            continue;
        };
        let is_removed = is_removed || game_object.record.removed;
        let position = objects.len();
        pending.extend(transform.record.members.iter().rev().map(|&child| (child, Some(position), is_removed)));
        if !is_removed {
            let object = describe(record, game_object, transform, parent.and_then(|parent| objects.get(parent)));
            path_bytes += object.path_bytes + object.tag.len();
            if path_bytes > MAX_PATH_BYTES {
                return Err(SceneError::NamesTooLong(MAX_PATH_BYTES));
            } else if object.depth > MAX_DEPTH {
                return Err(SceneError::HierarchyTooDeep(MAX_DEPTH));
            }
            objects.push(Object { parent, descendants: position + 1..position + 1, ..object });
        }
    }

    for position in (0..objects.len()).rev() {
        let Some(&Object { record, parent, descendants: Range { end, .. }, .. }) = objects.get(position) else {
            continue;
        };
        if let Some(parent) = parent.and_then(|parent| objects.get_mut(parent)) {
            parent.descendants.end = parent.descendants.end.max(end);
        }
        if let Some(record) = scene.records.get_mut(record) {
            record.object = Some(position);
        }
    }

    let all = scene.records.iter().filter(|record| record.class_id == crate::Document::GAME_OBJECT).count();
    if all > reached.len() {
        let lost = all - reached.len();
        scene.warnings.push(format!(
            "{path} has {lost} object(s) without a transform or in a loop of parents. They are left out."
        ));
    }
    mark_removed_subtrees(scene, &reached);
    Ok(objects)
}

/// What went with a removed object no longer resolves.
fn mark_removed_subtrees(scene: &mut Scene, reached: &HashSet<usize>) {
    let is_gone = |game_object: usize| {
        reached.contains(&game_object) && scene.records.get(game_object).is_some_and(|record| record.object.is_none())
    };
    let records = scene.records.iter().enumerate();
    let gone: Vec<bool> = records.map(|(position, record)| is_gone(record.owner.unwrap_or(position))).collect();
    for (record, gone) in scene.records.iter_mut().zip(gone) {
        record.removed |= gone;
    }
}

/// Ids made by combining an instance's with its source's can collide when both are small.
fn make_ids_unique(scene: &mut Scene) {
    let mut taken = HashSet::with_capacity(scene.records.len());
    let mut spare = i64::MIN;
    for record in &mut scene.records {
        while !taken.insert(record.id) {
            record.id = spare;
            spare += 1;
        }
    }
}

/// The name that a prefab's root takes from its file, unless an instance of that prefab renames it.
fn name_of_file(game_object: Part<'_>) -> Option<&str> {
    let frame = game_object.record.root_of?;
    let is_renamed = game_object.last_override("m_Name").is_some_and(|change| change.scope.frame > frame);
    game_object.scene.frames.get(frame)?.path.as_deref().filter(|_| !is_renamed).map(crate::paths::stem)
}

fn describe(record: usize, game_object: Part<'_>, transform: Part<'_>, parent: Option<&Object>) -> Object {
    let scene = game_object.scene;
    let stand_in_name = scene.frames.get(game_object.record.frame).and_then(|frame| frame.stand_in_name.as_ref());
    let name = game_object.scalar("m_Name");
    let name = stand_in_name.filter(|_| !name.exists()).cloned().unwrap_or_else(|| name.text().into_owned());
    let name = name_of_file(game_object).map_or(name, str::to_owned);
    let tag = game_object.scalar("m_TagString");
    let active_self = game_object.scalar("m_IsActive").integer() != Some(0);

    let fills_screen = |component: Part<'_>| {
        let mode = || component.scalar("m_RenderMode").integer().unwrap_or_default();
        component.type_name() == "Canvas" && SCREEN_SPACE_MODES.contains(&mode())
    };
    let certainty = if transform.record.adopted || parent.is_some_and(|parent| parent.is_stand_in) {
        Certainty::UnderUnread
    } else if transform.type_name() == "RectTransform" && scene.components_of(record).any(fills_screen) {
        Certainty::ScreenSpace
    } else {
        Certainty::Saved
    };

    Object {
        id: game_object.id(),
        path_bytes: parent.map_or(0, |parent| parent.path_bytes + 1) + name.len(),
        name,
        tag: if tag.exists() { tag.text().into_owned() } else { "Untagged".to_owned() },
        layer: game_object.scalar("m_Layer").integer().unwrap_or_default(),
        active_self,
        active_in_hierarchy: active_self && parent.is_none_or(|parent| parent.active_in_hierarchy),
        depth: parent.map_or(0, |parent| parent.depth + 1),
        placement: Placement::of(transform, parent.map(|parent| &parent.placement), certainty),
        is_stand_in: stand_in_name.is_some(),
        record,
        parent: None,
        descendants: 0..0,
    }
}
