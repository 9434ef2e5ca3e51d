//! `script.findFieldUses`

use std::collections::BTreeSet;

use memchr::memmem;
use scenegate_unity_files::{Document, Files, ReadError, UnityFile, Value as Saved, known, paths};
use serde::Serialize;
use serde_json::{Value, json};

use super::places::Places;
use super::report::{self, Place};
use crate::csharp::{Type, property_name};
use crate::offline::arguments::{Arguments, Page};
use crate::offline::asset_type::AssetType;
use crate::offline::fields::{self, Fields, plain_name};
use crate::offline::handles::Home;
use crate::offline::outcome::Outcome;
use crate::offline::reader::{MAX_FILE_BYTES, Reader};
use crate::offline::saved_scene::SceneCache;
use crate::offline::script_class::ScriptClass;
use crate::offline::type_test::{self, built_in_is_a};
use crate::offline::{drift, field_changes, script_types, scripts};

/// Of a value in a result, as JSON. A longer one is left out.
const MAX_VALUE_BYTES: usize = 2_000;

#[derive(Serialize)]
struct Use<'a> {
    kind: &'static str,
    path: &'a str,
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
}

struct Search<'a> {
    reader: &'a Reader<'a>,
    scenes: &'a SceneCache,
    wanted: &'a str,
    /// The keys that the field is saved under, now and before a rename.
    keys: BTreeSet<String>,
    page: Page,
}

pub fn run(reader: &Reader<'_>, scenes: &SceneCache, arguments: Arguments<'_>) -> Outcome {
    report::begin(reader)?;
    let (wanted, field) = (arguments.required("type")?, arguments.required("field")?);
    let mut search =
        Search { reader, scenes, wanted, keys: keys_of(reader, wanted, field), page: arguments.empty_page()? };
    for path in reader.own().listing.files.iter().filter(|path| paths::is_serialised(path)) {
        match search.file(path) {
            Err(ReadError::NotYaml) | Ok(()) => {}
            Err(error) => reader.warnings.add_detail(format!("{path} was not searched: it {error}.")),
        }
    }
    Ok(report::finish(reader, search.page, "uses", []))
}

fn keys_of(reader: &Reader<'_>, wanted: &str, field: &str) -> BTreeSet<String> {
    let layouts: Vec<_> =
        script_types::named(reader, wanted).iter().filter_map(|kind| script_types::layout(reader, kind)).collect();
    let members = layouts.iter().filter_map(|layout| {
        layout
            .member(field)
            .or_else(|| layout.members.iter().find(|member| plain_name(&member.key) == plain_name(field)))
    });
    let mut keys: BTreeSet<String> =
        members.flat_map(|member| member.former_keys.iter().chain([&member.key])).cloned().collect();
    if layouts.is_empty() {
        type_test::warn_if_unknown(reader, wanted);
        let mut letters = field.chars();
        keys.insert(format!(
            "m_{}",
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        ));
    } else if keys.is_empty() && layouts.iter().all(|layout| layout.is_complete()) {
        reader.warnings.add(format!("{wanted} has no saved field {field:?}, so any use that is listed is a leftover."));
    }
    keys.insert(field.to_owned());
    keys
}

/// What holds some fields.
#[derive(Default)]
struct Owner {
    kind: Type,
    is_wanted: bool,
}

impl Search<'_> {
    fn file(&mut self, path: &str) -> Result<(), ReadError> {
        let bytes = self.reader.disk.read(path, MAX_FILE_BYTES)?;
        let text = scenegate_unity_files::text_of(&bytes)?;
        // In a quoted path, Unity escapes what is not ASCII.
        if !self.keys.iter().any(|key| !key.is_ascii() || memmem::find(text, property_name(key).as_bytes()).is_some()) {
            return Ok(());
        }
        let file = self.reader.parse(path)?;
        let places = Places::new(self.reader, self.scenes, path, &file);
        for document in file.documents().filter(|document| !document.stripped) {
            match document.type_name() {
                _ if document.class_id == Document::PREFAB_INSTANCE => self.overrides(&places, document),
                "AnimationClip" => self.bindings(path, document),
                _ if scripts::has_add_on_config_fields(document.body) => {}
                _ => self.values(&places, &file, document),
            }
        }
        Ok(())
    }

    fn owner(&self, class: Option<&ScriptClass>, built_in: &str) -> Owner {
        let is_wanted =
            class.is_some_and(|class| class.is_a(self.reader, self.wanted)) || built_in_is_a(built_in, self.wanted);
        Owner { kind: class.map(|class| class.declared(self.reader)).unwrap_or_default(), is_wanted }
    }

    fn inner(&self, kind: &Type) -> Owner {
        let layout = drift::inline_layout(self.reader, kind.item());
        layout.map_or_else(Owner::default, |layout| Owner {
            kind: kind.item().clone(),
            is_wanted: layout.is_a(self.wanted),
        })
    }

    fn field_type(&self, owner: &Owner, key: &str) -> Type {
        fields::member(script_types::layout(self.reader, &owner.kind).as_deref(), key).1
    }

    fn add(&mut self, kind: &'static str, path: &str, found: impl FnOnce() -> (Place, Option<Value>)) {
        let warnings = &self.reader.warnings;
        self.page.add(|| {
            let (place, value) = found();
            let is_long = value.as_ref().is_some_and(|value| value.to_string().len() > MAX_VALUE_BYTES);
            if is_long {
                warnings.add("Some values are too long to list. component.get and scriptableobject.load give them.");
            }
            json!(Use { kind, path, place, value: value.filter(|_| !is_long) })
        });
    }

    fn values<'f>(&mut self, places: &Places<'_>, file: &UnityFile, document: Document<'f>) {
        let reader = self.reader;
        let owner = match AssetType::of_document(reader, document) {
            AssetType::Script(class) => self.owner(Some(&class), document.type_name()),
            AssetType::BuiltIn(name) => self.owner(None, &name),
        };
        let mut found = Vec::new();
        self.find_values(document.body, &owner, &mut Vec::new(), &mut found);
        for (trail, kind) in found {
            self.add("value", places.path, || {
                let part = places.scene().and_then(|saved| Some((saved, saved.scene.part(document.file_id)?)));
                let home =
                    part.map_or(Home::Asset(places.path, file), |(saved, part)| Home::Scene(saved, part.scope()));
                (
                    places.of(document, &trail),
                    trail.last().map(|&(_, value)| Fields::new(reader).value(value, &kind, home)),
                )
            });
        }
    }

    fn find_values<'f>(
        &self,
        saved: Saved<'f>,
        owner: &Owner,
        trail: &mut Vec<(usize, Saved<'f>)>,
        found: &mut Vec<(Vec<(usize, Saved<'f>)>, Type)>,
    ) {
        for (position, item) in saved.items().enumerate() {
            trail.push((position, item));
            if item.key().is_empty() {
                self.find_values(item, owner, trail, found);
            } else if owner.is_wanted && self.keys.contains(item.key()) {
                found.push((trail.clone(), self.field_type(owner, item.key())));
            } else if item.items().next().is_some() {
                let managed = (item.key() == "data").then(|| fields::managed_type(self.reader, saved)).flatten();
                self.find_values(
                    item,
                    &self.inner(&managed.unwrap_or_else(|| self.field_type(owner, item.key()))),
                    trail,
                    found,
                );
            }
            trail.pop();
        }
    }

    /// Whether a path such as `waves.Array.data[0].count` leads to the field, or through it.
    fn is_on_path(&self, mut owner: Owner, path: &str) -> bool {
        for key in drift::keys(path) {
            if owner.is_wanted && self.keys.contains(key) {
                return true;
            }
            owner = self.inner(&self.field_type(&owner, key));
        }
        false
    }

    fn may_be_on(&self, path: &str) -> bool {
        drift::keys(path).any(|key| self.keys.contains(key))
    }

    fn overrides(&mut self, places: &Places<'_>, instance: Document<'_>) {
        let reader = self.reader;
        for change in instance.body.get("m_Modification").get("m_Modifications").items() {
            let path = change.get("propertyPath").text();
            if !self.may_be_on(&path) {
                continue;
            }
            let Some((saved, target)) = places.scene().zip(places.target(instance, change)) else {
                if places.scene().is_none_or(|saved| saved.scene.is_partial()) {
                    let file = places.path;
                    reader.warnings.add_detail(format!(
                        "{file} overrides {path} in a prefab that was not read, so its type is not known."
                    ));
                }
                continue;
            };
            let values = || field_changes::of_part(reader, saved, target).map(|(values, _)| values).unwrap_or_default();
            let is_use = match path.strip_prefix("managedReferences[").and_then(|rest| rest.split_once("].")) {
                Some((id, rest)) => {
                    self.is_on_path(self.inner(&field_changes::managed_type(reader, &values(), id)), rest)
                }
                None => self.is_on_path(self.owner(saved.class(target), target.type_name()), &path),
            };
            if is_use {
                self.add("override", places.path, || {
                    let kind = saved.class(target).map(|class| class.declared(reader)).unwrap_or_default();
                    let value = field_changes::value_at(reader, &values(), &kind, &path);
                    (
                        places.of_override(instance, change),
                        Some(value.unwrap_or_else(|| change.get("value").text().into())),
                    )
                });
            }
        }
    }

    fn bindings(&mut self, path: &str, clip: Document<'_>) {
        let mut seen = BTreeSet::new();
        for curve in
            ["m_FloatCurves", "m_PPtrCurves", "m_EditorCurves"].into_iter().flat_map(|key| clip.body.get(key).items())
        {
            let (object, attribute) = (curve.get("path").text(), curve.get("attribute").text());
            if !self.may_be_on(&attribute) {
                continue;
            }
            let script = curve.get("script").reference().filter(|script| script.file_id != 0);
            let class = script.map(|script| ScriptClass::find(self.reader, script, curve));
            let built_in = curve.get("classID").integer().and_then(known::component).unwrap_or_default();
            let component = class.as_ref().map_or(built_in, |class| &class.name).to_owned();
            if self.is_on_path(self.owner(class.as_ref(), built_in), &attribute)
                && seen.insert((object.clone(), component.clone(), attribute.clone()))
            {
                let place = Place {
                    object: Some(object.into()),
                    component: Some(component),
                    ..Place::in_field(attribute.into())
                };
                self.add("animation", path, || (place, None));
            }
        }
    }
}
