//! `script.findEventCalls`

use scenegate_unity_files::{Document, paths};
use serde::Serialize;
use serde_json::json;

use super::report::{self, Place};
use super::usage::{Usage, is_ignored};
use crate::csharp::Type;
use crate::offline::arguments::Arguments;
use crate::offline::asset_type::AssetType;
use crate::offline::events::{self, Callee, Calls};
use crate::offline::outcome::Outcome;
use crate::offline::reader::Reader;
use crate::offline::saved_scene::{LoadError, SavedScene, SceneCache};
use crate::offline::{drift, type_test};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EventCall {
    path: String,
    #[serde(flatten)]
    pub place: Place,
    target: Option<String>,
    pub target_type: Option<String>,
    pub method: String,
    pub exists: Option<bool>,
    #[serde(skip)]
    callee: Callee,
    #[serde(skip)]
    pub object_id: Option<i64>,
}

pub fn run(reader: &Reader<'_>, scenes: &SceneCache, arguments: Arguments<'_>) -> Outcome {
    let mut page = arguments.empty_page()?;
    let usage = Usage::new(reader)?;
    let (method, wanted) = (arguments.text("method"), arguments.text("type"));
    let is_method = |name: &str| {
        method.is_none_or(|method| {
            [name, name.trim_start_matches("set_")].iter().any(|name| name.eq_ignore_ascii_case(method))
        })
    };
    let mut has_found = false;
    for (path, mentions) in usage.files().filter(|(path, _)| paths::is_serialised(path) && !is_ignored(path)) {
        let calls = match mentions {
            Ok(mentions) if mentions.has_events || mentions.is_binary => in_file(reader, scenes, path),
            Ok(_) => continue,
            Err(error) => Err(error.clone().into()),
        };
        let calls =
            calls.inspect_err(|error| reader.warnings.add_detail(format!("{path} was not searched: it {error}.")));
        for call in calls.into_iter().flatten() {
            if is_method(&call.method) && wanted.is_none_or(|wanted| call.callee.is_a(reader, wanted)) {
                has_found = true;
                page.add(|| json!(call));
            }
        }
    }
    wanted.filter(|_| !has_found).into_iter().for_each(|wanted| type_test::warn_if_unknown(reader, wanted));
    Ok(report::finish(reader, page, "events", []))
}

/// The calls that a file saves or overrides. Those in a field that its script no longer has are never made.
pub fn in_file(reader: &Reader<'_>, scenes: &SceneCache, path: &str) -> Result<Vec<EventCall>, LoadError> {
    let file = reader.parse(path)?;
    let mut found = Vec::new();
    let mut add = |calls: Calls<'_>, saved: Option<&SavedScene>, owner: &Type, place: Place, object_id: Option<i64>| {
        for (key, call) in calls.into_iter().filter(|((event, _), _)| !drift::is_stale_path(reader, owner, event)) {
            let callee = Callee::of(reader, &call, (path, &file), saved);
            found.push(EventCall {
                path: path.to_owned(),
                place: Place { field: Some(events::field_of(&key)), ..place.clone() },
                target: callee.path.clone(),
                target_type: callee.type_name().map(str::to_owned),
                exists: callee.has_method(reader, &call),
                method: call.method,
                callee,
                object_id,
            });
        }
    };
    let place = |object, component: &str| Place { object, component: Some(component.to_owned()), ..Place::default() };

    if paths::has_extension(path, &["unity", "prefab"]) {
        let saved = scenes.get(reader, path)?;
        if saved.scene.is_partial() && file.documents().any(overrides_a_call) {
            reader.warnings.add_detail(format!(
                "{path} holds a prefab that was not read, so calls that it overrides there are not seen."
            ));
        }
        for part in saved.scene.objects().iter().flat_map(|object| saved.scene.components(object)) {
            let Some((class, calls)) = saved.class(part).map(|class| (class, events::of_part(part))) else { continue };
            if !calls.is_empty() {
                let id = part.object().map(|object| object.id);
                add(calls, Some(&saved), &class.declared(reader), place(saved.path_of(part), &class.name), id);
            }
        }
    } else {
        for (document, calls) in file.documents().map(|document| (document, events::of_document(document))) {
            if let Some(AssetType::Script(class)) =
                (!calls.is_empty()).then(|| AssetType::of_document(reader, document))
            {
                let name = document.body.get("m_Name").text().into_owned();
                add(calls, None, &class.declared(reader), place(Some(name), &class.name), None);
            }
        }
    }
    Ok(found)
}

fn overrides_a_call(document: Document<'_>) -> bool {
    let mut changes = document.body.get("m_Modification").get("m_Modifications").items();
    changes.any(|change| change.get("propertyPath").text().ends_with(".m_MethodName"))
}
