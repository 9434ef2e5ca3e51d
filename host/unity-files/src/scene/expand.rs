//! Makes a record of every document in every instance, applies the instances' changes, and links
//! components to objects and children to parents.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::sources::{self, Source, Sources};
use super::{Frame, Record, Scene, Slot};
use crate::{Document, Guid, UnityFile, Value, paths};

/// The ids that Unity's model importer gives a model's root object and its transform.
const MODEL_ROOT: i64 = 919_132_149_155_446_097;
const MODEL_ROOT_TRANSFORM: i64 = -8_679_921_383_154_817_045;

const MISSING_PREFAB: &str = "Missing Prefab";

pub(super) fn expand(path: &str, file: Arc<UnityFile>, sources: &Sources) -> Scene {
    let mut expander = Expander { sources, scene: Scene::default(), warnings: BTreeSet::new() };
    expander.add_frame(path, &file);
    Scene { warnings: expander.warnings.into_iter().collect(), ..expander.scene }
}

struct Expander<'a> {
    sources: &'a Sources,
    scene: Scene,
    warnings: BTreeSet<String>,
}

/// A frame in the making.
struct Draft<'a> {
    file: &'a UnityFile,
    frame: Frame,
    /// The records of the file's own documents.
    own: Vec<(usize, Document<'a>)>,
    /// Each instance's root transform, and the file id of its parent.
    placed: Vec<(usize, Option<i64>)>,
    /// The record and modification node of each override that the file makes.
    overrides: Vec<(usize, usize)>,
    /// Where instances list what was added to them, in order, each with its `insertIndex`.
    additions: Vec<(i64, Option<usize>)>,
    /// Whether it names a parent, child or component that it does not hold.
    is_damaged: bool,
}

impl Draft<'_> {
    fn record(&self, file_id: i64) -> Option<usize> {
        record_in(&self.frame, file_id)
    }
}

fn record_in(frame: &Frame, file_id: i64) -> Option<usize> {
    match frame.ids.get(&file_id)? {
        Slot::Record(record) => Some(*record),
        Slot::Inside(_) => None,
    }
}

impl Expander<'_> {
    /// Frames are added innermost first, so a frame's number is known only once it is whole.
    fn add_frame(&mut self, path: &str, file: &Arc<UnityFile>) -> usize {
        let frame = Frame {
            file: Arc::clone(file),
            path: Some(path.to_owned()),
            instance_id: 0,
            ids: HashMap::with_capacity(file.documents().len()),
            instances: HashMap::new(),
            roots: Vec::new(),
            stand_in_name: None,
            stand_ins: Vec::new(),
        };
        let mut draft = Draft {
            file,
            frame,
            own: Vec::new(),
            placed: Vec::new(),
            overrides: Vec::new(),
            additions: Vec::new(),
            is_damaged: file.repeats_an_id(),
        };
        self.add_documents(&mut draft);
        for (instance, guid) in sources::instances(file) {
            self.add_instance(&mut draft, instance, guid);
        }
        self.resolve_stubs(&mut draft);

        let number = self.scene.frames.len();
        for &(record, _) in &draft.own {
            self.update(record, |record| record.frame = number);
        }
        for &(record, node) in &draft.overrides {
            self.update(record, |record| record.overrides.push((number, node)));
        }
        self.link_components(&mut draft);
        let families = self.families(&mut draft);
        let Draft { frame, additions, is_damaged, .. } = draft;
        let additions = additions.iter().enumerate();
        let additions = additions.filter_map(|(rank, &(id, index))| Some((record_in(&frame, id)?, (rank, index))));
        let additions = additions.collect();
        self.scene.frames.push(frame);
        let is_whole = self.link_children(number, families, &additions);

        if paths::has_extension(path, &["prefab"]) {
            let root = self.scene.frames.get(number).and_then(|frame| frame.roots.first());
            if let Some(object) = root.and_then(|&root| self.scene.records.get(root)?.owner) {
                self.update(object, |record| record.root_of = Some(number));
            }
        }
        if is_damaged || !is_whole {
            self.warnings.insert(format!(
                "{path} is damaged: it repeats a file id, or names a parent, child or component that it does not hold. \
                 Objects may be missing or misplaced."
            ));
        }
        number
    }

    fn update(&mut self, record: usize, change: impl FnOnce(&mut Record)) {
        if let Some(record) = self.scene.records.get_mut(record) {
            change(record);
        }
    }

    fn is(&self, record: usize, test: impl FnOnce(&Record) -> bool) -> bool {
        self.scene.records.get(record).is_some_and(test)
    }

    fn add_documents(&mut self, draft: &mut Draft<'_>) {
        for document in draft.file.documents() {
            let Document { class_id, file_id, stripped, body } = document;
            if stripped || class_id == Document::PREFAB_INSTANCE || draft.frame.ids.contains_key(&file_id) {
                continue;
            }
            let record = self.scene.records.len();
            self.scene.records.push(Record { id: file_id, class_id, body: body.node, ..Record::default() });
            draft.frame.ids.insert(file_id, Slot::Record(record));
            draft.own.push((record, document));
        }
    }

    fn add_instance(&mut self, draft: &mut Draft<'_>, instance: Document<'_>, guid: Option<Guid>) {
        let changes = instance.body.get("m_Modification");
        let first_record = self.scene.records.len();
        let number = match guid.and_then(|guid| self.sources.get(guid)) {
            Some(Source::Prefab { path, file }) => Some(self.add_frame(path, file)),
            Some(Source::Unread { path, warning }) => self.add_stand_in(path.as_deref(), warning, changes),
            None => self.add_stand_in(None, "A prefab instance names no prefab.", changes),
        };
        let Scene { frames, records, .. } = &mut self.scene;
        if let Some(inner) = number.and_then(|number| frames.get_mut(number)) {
            inner.instance_id = instance.file_id;
        }
        let Some((number, inner)) = number.and_then(|number| Some((number, frames.get(number)?))) else {
            return;
        };

        let outer_id = |inner_id: i64| (instance.file_id ^ inner_id) & i64::MAX;
        for record in records.iter_mut().skip(first_record) {
            (record.source_id, record.id) = (record.id, outer_id(record.id));
            record.instance = Some(number);
        }
        for (&id, &slot) in &inner.ids {
            draft.frame.ids.entry(outer_id(id)).or_insert(slot);
        }
        draft.frame.instances.insert(instance.file_id, number);
        draft.frame.stand_ins.extend(&inner.stand_ins);
        let parent = changes.get("m_TransformParent").local_id();
        draft.placed.extend(inner.roots.iter().map(|&root| (root, parent)));
        match inner.roots.first() {
            Some(&root) => drop(draft.frame.ids.insert(instance.file_id, Slot::Record(root))),
            None => draft.is_damaged = true,
        }

        // A target that the prefab no longer has is common, and Unity ignores it.
        let target = |value: Value<'_>| {
            let reference = value.reference().filter(|reference| reference.guid == guid)?;
            record_in(inner, reference.file_id)
        };
        let modifications = changes.get("m_Modifications").items();
        draft.overrides.extend(modifications.filter_map(|change| Some((target(change.get("target"))?, change.node))));
        let removed = changes.get("m_RemovedComponents").items().chain(changes.get("m_RemovedGameObjects").items());
        for record in removed.filter_map(target) {
            if let Some(record) = records.get_mut(record) {
                record.removed = true;
            }
        }
        let added = changes.get("m_AddedGameObjects").items().chain(changes.get("m_AddedComponents").items());
        draft.additions.extend(added.filter_map(|addition| {
            let index = addition.get("insertIndex").integer().and_then(|index| usize::try_from(index).ok());
            Some((addition.get("addedObject").local_id()?, index))
        }));
    }

    /// One object in place of a prefab that was not read, under the ids that the instance's overrides
    /// use for its root.
    fn add_stand_in(&mut self, path: Option<&str>, warning: &str, changes: Value<'_>) -> Option<usize> {
        let name = path.map_or(MISSING_PREFAB, paths::stem);
        let object = root_target(changes, MODEL_ROOT, &["m_Name"]);
        let transform = root_target(changes, MODEL_ROOT_TRANSFORM, &["m_RootOrder", "m_LocalPosition.x"]);
        let text = format!(
            "--- !u!1 &{object}\nGameObject: {{}}\n\
             --- !u!4 &{transform}\nTransform:\n  m_GameObject: {{fileID: {object}}}\n"
        );
        let number = self.add_frame(name, &Arc::new(UnityFile::parse(text.into_bytes()).ok()?));
        let frame = self.scene.frames.get_mut(number)?;
        frame.path = path.map(str::to_owned);
        frame.stand_in_name = Some(name.to_owned());
        frame.stand_ins = frame.roots.clone();
        if !self.warnings.contains(warning) {
            self.warnings.insert(warning.to_owned());
        }
        Some(number)
    }

    /// In a scene, a stub's id has nothing to do with that of its source.
    fn resolve_stubs(&mut self, draft: &mut Draft<'_>) {
        for stub in draft.file.documents().filter(|document| document.stripped) {
            let number = stub.instance_id().and_then(|instance| draft.frame.instances.get(&instance));
            let Some(inner) = number.and_then(|&number| self.scene.frames.get(number)) else {
                continue;
            };
            let known = stub.source_object().and_then(|source| inner.ids.get(&source.file_id)).copied();
            let around = match inner.stand_ins.as_slice() {
                [only] => Some(only),
                _ => inner.roots.first(),
            };
            let Some(slot) = known.or(around.copied().map(Slot::Inside)) else {
                continue;
            };
            draft.frame.ids.insert(stub.file_id, slot);
            if let Slot::Record(record) = slot {
                self.update(record, |record| record.id = stub.file_id);
            }
        }
    }

    fn link_components(&mut self, draft: &mut Draft<'_>) {
        let objects = draft.own.iter().filter(|(_, document)| document.class_id == Document::GAME_OBJECT);
        for &(object, document) in objects {
            // An entry is `component: {…}`, or in older files `<class id>: {…}`.
            let listed = document.body.get("m_Component").items().filter_map(|entry| entry.items().next()?.local_id());
            for id in listed {
                match draft.record(id) {
                    Some(component) => self.attach(component, object, None),
                    None => draft.is_damaged = true,
                }
            }
        }

        let added = draft.additions.iter().filter_map(|&(id, index)| Some((draft.file.document(id)?, index)));
        for (document, index) in added.chain(draft.own.iter().map(|&(_, document)| (document, None))) {
            let object = document.body.get("m_GameObject").local_id().and_then(|id| draft.record(id));
            if let (Some(component), Some(object)) = (draft.record(document.file_id), object) {
                self.attach(component, object, index);
            }
        }
    }

    fn attach(&mut self, component: usize, object: usize, index: Option<usize>) {
        let is_object = |record: &Record| record.class_id == Document::GAME_OBJECT;
        if self.is(object, is_object) && self.is(component, |record| record.owner.is_none() && !is_object(record)) {
            self.update(component, |record| record.owner = Some(object));
            self.update(object, |record| insert(&mut record.members, index, component));
        }
    }

    /// The transforms that the file places, by parent; `None` for roots.
    fn families(&mut self, draft: &mut Draft<'_>) -> BTreeMap<Option<usize>, Vec<usize>> {
        let own = draft.own.iter().filter(|&&(record, _)| self.is(record, Record::is_transform));
        let own = own.map(|&(record, document)| (record, document.body.get("m_Father").local_id()));
        let placed: Vec<_> = own.chain(draft.placed.iter().copied()).collect();

        let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (child, parent_id) in placed {
            let parent = match parent_id.and_then(|id| draft.frame.ids.get(&id)) {
                Some(&Slot::Record(parent)) if self.is(parent, Record::is_transform) => Some(parent),
                Some(&Slot::Inside(around)) => {
                    self.update(child, |record| record.adopted = true);
                    Some(around)
                }
                _ => None,
            };
            draft.is_damaged |= parent_id.is_some() && parent.is_none();
            families.entry(parent).or_default().push(child);
        }
        families
    }

    /// Puts children in Unity's order. False if a list names a child that the file lacks.
    fn link_children(
        &mut self,
        number: usize,
        families: BTreeMap<Option<usize>, Vec<usize>>,
        additions: &HashMap<usize, (usize, Option<usize>)>,
    ) -> bool {
        let Some(frame) = self.scene.frames.get(number) else {
            return true;
        };
        let file = Arc::clone(&frame.file);
        let scene_roots = file.documents().find(|document| document.class_id == Document::SCENE_ROOTS);
        let lists = file.documents().filter(|document| !document.stripped);
        let mut listed = lists.flat_map(|document| match document.type_name() {
            "Transform" | "RectTransform" => Some(document.body.get("m_Children").items()),
            "SceneRoots" => Some(document.body.get("m_Roots").items()),
            _ => None,
        });
        let is_whole = listed.all(|mut list| list.all(|id| id.local_id().is_none_or(|id| frame.ids.contains_key(&id))));

        for (parent, children) in families {
            let own_parent = parent.and_then(|parent| self.scene.records.get(parent)).filter(|r| r.frame == number);
            let list = match parent {
                None => scene_roots.map(|document| document.body.get("m_Roots")),
                Some(_) => own_parent.map(|record| file.value(record.body).get("m_Children")),
            };
            let ordered = self.order(number, list, children, additions);
            let siblings = match parent {
                None => self.scene.frames.get_mut(number).map(|frame| &mut frame.roots),
                Some(parent) => self.scene.records.get_mut(parent).map(|record| &mut record.members),
            };
            if let Some(siblings) = siblings {
                ordered.into_iter().for_each(|(child, index)| insert(siblings, index, child));
            }
        }
        is_whole
    }

    /// The children in the order to insert them, each with its index or `None` for the end.
    fn order(
        &self,
        number: usize,
        list: Option<Value<'_>>,
        children: Vec<usize>,
        additions: &HashMap<usize, (usize, Option<usize>)>,
    ) -> Vec<(usize, Option<usize>)> {
        let frame = self.scene.frames.get(number);
        let listed = list.into_iter().flat_map(Value::items).filter_map(|id| record_in(frame?, id.local_id()?));
        let ranks: HashMap<usize, usize> = listed.zip(0..).collect();
        let root_order = |child| usize::try_from(self.scene.view(child)?.scalar("m_RootOrder").integer()?).ok();

        let mut keyed: Vec<_> = children
            .into_iter()
            .map(|child| match (ranks.get(&child), additions.get(&child)) {
                (Some(&rank), _) => ((0, rank), child, None),
                (None, Some(&(rank, index))) => ((1, rank), child, index),
                // Unity 5 leaves prefab instances out of their parent's list.
                (None, None) => {
                    let index = root_order(child);
                    ((2, index.unwrap_or(usize::MAX)), child, index.filter(|_| !ranks.is_empty()))
                }
            })
            .collect();
        keyed.sort_unstable();
        keyed.into_iter().map(|(_, child, index)| (child, index)).collect()
    }
}

fn insert(members: &mut Vec<usize>, index: Option<usize>, member: usize) {
    members.insert(index.map_or(members.len(), |index| index.min(members.len())), member);
}

/// The id of an unread prefab's root: the importer's usual one if the instance uses it, else the one
/// target of a property that Unity always overrides on a root.
fn root_target(changes: Value<'_>, usual: i64, properties: &[&str]) -> i64 {
    let modifications = || changes.get("m_Modifications").items();
    let target = |change: Value<'_>| Some(change.get("target").reference()?.file_id);
    if modifications().any(|change| target(change) == Some(usual)) {
        return usual;
    }
    let sole_target = |property: &&str| {
        let mut targets = modifications().filter(|change| change.get("propertyPath").text() == *property).map(target);
        targets.next()?.filter(|_| targets.next().is_none())
    };
    properties.iter().find_map(sole_target).unwrap_or(usual)
}
