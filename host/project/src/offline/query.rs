//! `scene.query`

use std::cmp::Ordering;

use scenegate_gate::Failure;
use scenegate_unity_files::paths;
use scenegate_unity_files::scene::{Object, Part};
use serde_json::{Map, Value, json};
use wildmatch::WildMatch;

use super::arguments::{Arguments, Page};
use super::layers::Layers;
use super::outcome::{Outcome, failed, object};
use super::reader::Reader;
use super::saved_scene::{SavedScene, SceneCache, id_text};
use super::type_test::{self, TypeTest};
use super::{assets, field_changes, fields};

type Operator = fn(&Value, &Value) -> bool;

const OPERATORS: &[(&str, Operator)] = &[
    ("eq", equals),
    ("ne", |value, given| !equals(value, given)),
    ("lt", |value, given| order(value, given).is_some_and(Ordering::is_lt)),
    ("lte", |value, given| order(value, given).is_some_and(Ordering::is_le)),
    ("gt", |value, given| order(value, given).is_some_and(Ordering::is_gt)),
    ("gte", |value, given| order(value, given).is_some_and(Ordering::is_ge)),
    ("contains", contains),
];

/// Unity's own components save a boolean as 0 or 1, and models put numbers in quotes.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from)).or_else(|| value.as_str()?.parse().ok())
}

/// Unity's floats have 32 bits, so more digits than those hold make no difference.
fn order(value: &Value, given: &Value) -> Option<Ordering> {
    match (value.as_i64(), given.as_i64()) {
        (Some(value), Some(given)) => Some(value.cmp(&given)),
        _ => (number(value)? as f32).partial_cmp(&(number(given)? as f32)),
    }
}

/// A reference equals its name, its path and its GUID.
fn equals(value: &Value, given: &Value) -> bool {
    match (value, given) {
        (Value::String(value), Value::String(given)) => paths::fold(value) == paths::fold(given),
        (Value::Object(handle), Value::String(_)) => ["name", "path", "assetPath", "guid"]
            .iter()
            .filter_map(|key| handle.get(*key))
            .any(|own| equals(own, given)),
        _ => value == given || order(value, given).is_some_and(Ordering::is_eq),
    }
}

fn contains(value: &Value, given: &Value) -> bool {
    match (value, given) {
        (Value::Array(items), _) => items.iter().any(|item| equals(item, given)),
        (Value::String(value), Value::String(given)) => paths::fold(value).contains(&paths::fold(given)),
        _ => false,
    }
}

struct Test<'a> {
    field: &'a str,
    operator: Operator,
    given: &'a Value,
}

fn tests<'a>(arguments: Arguments<'a>) -> Outcome<Vec<Test<'a>>> {
    let mut tests = Vec::new();
    for (field, condition) in arguments.0.get("where").and_then(Value::as_object).into_iter().flatten() {
        let Some(operations) = condition.as_object() else {
            tests.push(Test { field, operator: equals, given: condition });
            continue;
        };
        for (name, given) in operations {
            let &(_, operator) = OPERATORS.iter().find(|(known, _)| known == name).ok_or_else(|| {
                let known: Vec<&str> = OPERATORS.iter().map(|&(known, _)| known).collect();
                let known = known.join(", ");
                Failure::invalid(format!(
                    "where has no operator {name:?}. Use one of {known}, or name a part as \"{field}.{name}\"."
                ))
            })?;
            tests.push(Test { field, operator, given });
        }
    }
    Ok(tests)
}

/// The scenes and prefabs that `in` names, or else all the project's own.
fn files(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome<Vec<String>> {
    let is_hierarchy = |path: &String| paths::has_extension(path, &["unity", "prefab"]);
    let given = arguments.texts("in")?;
    let mut files = Vec::new();
    if given.is_empty() {
        reader.warn_of_refused_folders();
        let listing = &reader.own().listing;
        listing.unread.iter().for_each(|(_, warning)| reader.warnings.add_detail(warning));
        files.extend(listing.files.iter().filter(|path| is_hierarchy(path)).cloned());
    }
    for path in given {
        let path = reader.locate(path).map_or_else(|| reader.existing(path), Ok)?;
        if is_hierarchy(&path) {
            files.push(path);
        } else if reader.disk.open_file(&path).is_ok() {
            return Err(failed(format!("{path} is not a scene, a prefab or a folder.")));
        } else {
            let inside = assets::in_folder(reader, &path).into_iter().filter(|asset| !asset.is_folder);
            files.extend(inside.map(|asset| &asset.path).filter(|path| is_hierarchy(path)).cloned());
        }
    }
    files.sort_unstable();
    files.dedup();
    Ok(files)
}

struct Query<'a> {
    reader: &'a Reader<'a>,
    component: Option<&'a str>,
    tests: Vec<Test<'a>>,
    /// Each field to return, and whether any object had it.
    fields: Vec<(&'a str, bool)>,
    candidates: usize,
    page: Page,
}

pub(super) fn run(reader: &Reader<'_>, scenes: &SceneCache, arguments: Arguments<'_>) -> Outcome {
    let tests = tests(arguments)?;
    let fields = arguments
        .texts("fields")?
        .into_iter()
        .chain(tests.iter().map(|test| test.field))
        .map(|field| (field, false))
        .collect();
    let mut query = Query {
        reader,
        component: arguments.text("component"),
        tests,
        fields,
        candidates: 0,
        page: arguments.empty_page()?,
    };

    let name = arguments.text("name").map(|name| WildMatch::new(&paths::fold(name)));
    let layers = Layers::read(reader);
    let layer = arguments.0.get("layer").filter(|layer| !layer.is_null() && *layer != "");
    let fits = |object: &&Object| {
        name.as_ref().is_none_or(|name| name.matches(&paths::fold(&object.name)))
            && arguments.text("tag").is_none_or(|tag| object.tag.eq_ignore_ascii_case(tag))
            && layer.is_none_or(|layer| {
                equals(&object.layer.into(), layer) || equals(&layers.name(object.layer).into(), layer)
            })
    };
    if let Some(name) = layer.and_then(Value::as_str).filter(|name| name.parse::<u8>().is_err())
        && layers.named().all(|(_, known)| paths::fold(known) != paths::fold(name))
    {
        reader.warnings.add(format!("The project has no layer named {name:?}."));
    }

    for path in files(reader, arguments)? {
        match scenes.get(reader, &path) {
            Ok(saved) => query.scene(&saved, saved.scene.objects().iter().filter(fits)),
            Err(error) => {
                // The details may be cut, and this must not be.
                reader.warnings.add("Some scenes or prefabs could not be read, so rows may be missing.");
                reader.warnings.add_detail(format!("{path} was not searched: it {error}."));
            }
        }
    }
    if let Some(wanted) = query.component.filter(|_| query.candidates == 0) {
        type_test::warn_if_unknown(reader, wanted);
    }
    for (field, _) in query.fields.iter().filter(|&&(_, was_seen)| !was_seen && query.candidates > 0) {
        reader
            .warnings
            .add(format!("None of the {} that fit otherwise has a saved field {field:?}.", query.candidates));
    }
    Ok(query.page.after([], "rows"))
}

impl Query<'_> {
    fn scene<'s>(&mut self, saved: &'s SavedScene, objects: impl Iterator<Item = &'s Object>) {
        saved.warnings().for_each(|warning| self.reader.warnings.add_detail(warning));
        let mut test = self.component.map(|wanted| TypeTest::new(self.reader, saved, wanted));
        for one in objects {
            let components = saved.scene.components(one);
            match &mut test {
                Some(test) => {
                    components.filter(|&part| test.passes(part)).for_each(|part| self.consider(saved, one, &[part]))
                }
                None => self.consider(saved, one, &components.chain(saved.scene.game_object(one)).collect::<Vec<_>>()),
            }
        }
    }

    /// Each field is read from the first of `parts` that has it.
    fn consider(&mut self, saved: &SavedScene, one: &Object, parts: &[Part<'_>]) {
        self.candidates += 1;
        let mut values = Map::new();
        for &part in parts.iter().filter(|_| !self.fields.is_empty()).collect::<Vec<_>>() {
            let all = field_changes::of_part(self.reader, saved, part).map(|(all, _)| all).unwrap_or_else(|failure| {
                self.reader.warnings.add_detail(format!(
                    "{} in {}: {}",
                    saved.scene.path(one),
                    saved.path,
                    failure.message
                ));
                Value::Null
            });
            for (field, was_seen) in &mut self.fields {
                if let Some(value) = fields::find(&all, field) {
                    *was_seen = true;
                    values.entry(*field).or_insert_with(|| value.clone());
                }
            }
        }
        if self.component.is_some() && self.tests.iter().any(|test| !values.contains_key(test.field)) {
            self.reader.warnings.add("Some components have no saved value for a field in where. They were left out.");
        }
        if self.tests.iter().all(|test| values.get(test.field).is_some_and(|value| (test.operator)(value, test.given)))
        {
            let component = self.component.and(parts.first()).map(|&part| ("component", saved.type_name(part).into()));
            self.page.add(|| {
                let place = [
                    ("file", json!(saved.path)),
                    ("object", saved.scene.path(one).into()),
                    ("id", id_text(one.id).into()),
                ];
                let rest = [("active", one.active_in_hierarchy.into()), ("values", values.into())];
                object(place.into_iter().chain(component).chain(rest))
            });
        }
    }
}
