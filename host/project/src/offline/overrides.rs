//! `prefab.getOverrides`

use std::collections::HashMap;
use std::sync::Arc;

use scenegate_unity_files::scene::Part;
use scenegate_unity_files::{Document, Reference, Value as Saved, paths};
use serde::Serialize;
use serde_json::{Value, json};

use super::arguments::{Arguments, Page};
use super::handles::Home;
use super::outcome::{Outcome, failed};
use super::reader::Reader;
use super::saved_scene::{SavedScene, SceneCache};
use super::{choose, drift, field_changes};
use crate::diff::{BOOKKEEPING, Difference, Kind};

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    difference: Difference,
    instance: String,
    source: Option<&'a str>,
}

pub(super) fn run(reader: &Reader<'_>, scenes: &SceneCache, arguments: Arguments<'_>) -> Outcome {
    let path = choose::scene(reader, Some(arguments.required("scene")?))?;
    let saved = &*scenes.load(reader, &path)?;
    let only = arguments.text("name").map(|name| instance_around(reader, saved, name)).transpose()?;
    let mut additions = additions(saved);
    let mut page = arguments.empty_page()?;
    let mut has_instances = false;
    let documents = saved.scene.file().into_iter().flat_map(|file| file.documents());
    for document in documents.filter(|one| one.source_prefab().is_some() && only.is_none_or(|only| only == one.file_id))
    {
        has_instances = true;
        let Some((root, instance)) = saved.scene.part(document.file_id).and_then(|root| Some((root, root.instance()?)))
        else {
            reader.warnings.add_detail(format!(
                "{path} writes some instances out in full, as old versions did. They were not compared."
            ));
            continue;
        };
        let prefab = instance.source.filter(|source| paths::has_extension(source, &["prefab"]));
        let mut comparison = Comparison {
            reader,
            saved,
            document,
            root,
            source_path: instance.source,
            source: prefab.and_then(|prefab| scenes.get(reader, prefab).ok()),
            values: HashMap::new(),
            page: &mut page,
        };
        comparison.changes();
        comparison.removals();
        for part in additions.remove(&document.file_id).unwrap_or_default() {
            comparison.add(describe(Kind::Added, saved, part));
        }
    }
    if !has_instances {
        reader.warnings.add(format!("{path} holds no prefab instance and is no variant."));
    }
    Ok(page.after([("scene", json!(path))], "differences"))
}

/// The file id of the instance that an object is in, or was added to.
fn instance_around(reader: &Reader<'_>, saved: &SavedScene, name: &str) -> Outcome<i64> {
    let object = choose::object(reader, saved, name)?;
    let instance = saved.scene.ancestry(object).find_map(|object| saved.scene.game_object(object)?.instance());
    let path = saved.scene.path(object);
    instance
        .map(|instance| instance.file_id)
        .ok_or_else(|| failed(format!("{path} is not a part of a prefab instance.")))
}

/// The objects and components that were added to each instance.
fn additions(saved: &SavedScene) -> HashMap<i64, Vec<Part<'_>>> {
    let scene = &saved.scene;
    let instance_of = |part: Part<'_>| Some(part.instance()?.file_id);
    let mut additions: HashMap<i64, Vec<Part<'_>>> = HashMap::new();
    for object in scene.objects() {
        let Some(instance) = scene.game_object(object).and_then(instance_of) else { continue };
        let parts = scene.components(object).chain(scene.children(object).filter_map(|child| scene.game_object(child)));
        additions.entry(instance).or_default().extend(parts.filter(|&part| instance_of(part) != Some(instance)));
    }
    additions
}

fn describe(kind: Kind, scene: &SavedScene, part: Part<'_>) -> Difference {
    let component = (!part.is_game_object()).then(|| scene.type_name(part).to_owned());
    Difference { kind, object: scene.path_of(part).unwrap_or_default(), component, ..Difference::default() }
}

/// One instance beside its source.
struct Comparison<'a> {
    reader: &'a Reader<'a>,
    saved: &'a SavedScene,
    document: Document<'a>,
    root: Part<'a>,
    source_path: Option<&'a str>,
    /// `None` for a model, or a prefab that cannot be read.
    source: Option<Arc<SavedScene>>,
    /// The fields of each overridden part in the source and in the instance, by its id in the source.
    values: HashMap<i64, [Value; 2]>,
    page: &'a mut Page,
}

impl Comparison<'_> {
    fn root_path(&self) -> String {
        self.saved.path_of(self.root).unwrap_or_default()
    }

    fn add(&mut self, difference: Difference) {
        let (instance, source) = (self.root_path(), self.source_path);
        self.page.add(|| json!(Row { difference, instance, source }));
    }

    /// For a target that the source does not show. It is stale unless it may be in what was not read.
    fn without_target(&self, kind: Kind) -> Difference {
        let stale = self.source.as_ref().is_some_and(|source| !source.scene.is_partial());
        Difference { kind, object: self.root_path(), stale, ..Difference::default() }
    }

    fn changes(&mut self) {
        for change in self.document.body.get("m_Modification").get("m_Modifications").items() {
            let path = change.get("propertyPath").text();
            if let Some(target) =
                change.get("target").reference().filter(|_| !BOOKKEEPING.iter().any(|key| path.starts_with(key)))
            {
                let difference = self.change(target, &path, change);
                if difference.stale || difference.before != difference.after {
                    self.add(difference);
                }
            }
        }
    }

    fn change(&mut self, target: Reference, path: &str, change: Saved<'_>) -> Difference {
        let (reader, saved) = (self.reader, self.saved);
        let field = Some(field_changes::field_name(path));
        let home = saved.scene.own_scope().map(|scope| Home::Scene(saved, scope));
        let written = || home.map_or(Value::Null, |home| field_changes::written_value(reader, change, home));
        let Some(part) = saved.scene.override_target(self.document.file_id, target) else {
            return Difference { field, after: Some(written()), ..self.without_target(Kind::Changed) };
        };
        let original = self.source.as_deref().and_then(|source| Some((source, source.scene.part(target.file_id)?)));
        if path == "m_Name" && part.is_game_object() {
            let name = |part: Part<'_>| Some(json!(part.object()?.name));
            let before =
                original.map_or_else(|| self.source_path.map(|path| paths::stem(path).into()), |(_, part)| name(part));
            return Difference { before, after: name(part), ..describe(Kind::Renamed, saved, part) };
        }

        let fields =
            |(scene, part)| field_changes::of_part(reader, scene, part).map(|(values, _)| values).unwrap_or_default();
        let values = self
            .values
            .entry(target.file_id)
            .or_insert_with(|| [original.map(fields).unwrap_or_default(), fields((saved, part))]);
        let kind = saved.class(part).map(|class| class.declared(reader)).unwrap_or_default();
        let [before, after] = values.each_ref().map(|values| field_changes::value_at(reader, values, &kind, path));
        // An item beyond a list's end is not there after the overrides either.
        let stale = drift::is_stale_path(reader, &kind, path) || (after.is_none() && path.contains(".Array.data["));
        Difference {
            field,
            before,
            after: after.or_else(|| Some(written())),
            stale,
            ..describe(Kind::Changed, saved, part)
        }
    }

    fn removals(&mut self) {
        let changes = self.document.body.get("m_Modification");
        for removed in changes.get("m_RemovedGameObjects").items().chain(changes.get("m_RemovedComponents").items()) {
            let found = self.source.as_deref().zip(removed.reference()).and_then(|(source, target)| {
                let part = source.scene.part(target.file_id)?;
                let below_root = source.scene.ancestry(part.object()?).filter(|object| object.depth > 0);
                let object = below_root.fold(String::new(), |rest, object| format!("/{}{rest}", object.name));
                Some(Difference { object: self.root_path() + &object, ..describe(Kind::Removed, source, part) })
            });
            self.add(found.unwrap_or_else(|| self.without_target(Kind::Removed)));
        }
    }
}
