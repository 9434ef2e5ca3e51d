//! What the project-wide tools share: their scope, findings and warnings.

use scenegate_unity_files::{Guid, paths};
use serde::Serialize;
use serde_json::{Value, json};

use crate::offline::arguments::{Arguments, Page};
use crate::offline::outcome::{Outcome, failed};
use crate::offline::reader::Reader;
use crate::offline::saved_scene::id_text;

/// Fails where an empty answer would pass for a clean project, and notes what was left out.
pub fn begin(reader: &Reader<'_>) -> Outcome<()> {
    if let Some(why) = reader.refusals("Assets").next() {
        return Err(failed(why));
    }
    let unread = reader.own().listing.unread.iter().map(|(_, warning)| warning);
    reader.packages().warnings.iter().chain(unread).for_each(|warning| reader.warnings.add_detail(warning));
    Ok(())
}

/// The warnings go into the result, since that is all that a plugin sees of a reply.
pub fn finish<'a>(
    reader: &Reader<'_>,
    page: Page,
    key: &'a str,
    head: impl IntoIterator<Item = (&'a str, Value)>,
) -> Value {
    let mut result = page.after(head, key);
    let mut warnings = reader.warnings.take();
    // The folders that may not be reached are the operator's business, so they go with the reply itself.
    warnings.retain(|warning| reader.all_refusals().all(|why| why != warning));
    reader.warn_of_refused_folders();
    if let Some(fields) = result.as_object_mut().filter(|_| !warnings.is_empty()) {
        fields.insert("warnings".into(), warnings.into());
    }
    result
}

/// For a file that could not be checked. `scenegate check` must not pass over it, so there it is a finding.
pub fn unchecked(reader: &Reader<'_>, page: &mut Page, path: &str, sentence: String) {
    match reader.project.check() {
        Some(_) => page.add(|| json!(Finding::new("unchecked", path, sentence))),
        None => reader.warnings.add_detail(sentence),
    }
}

/// The same for what was not even listed, of which any caller has been warned already.
pub fn unchecked_folders(reader: &Reader<'_>, page: &mut Page, is_in_scope: impl Fn(&str) -> bool) {
    let left_out = reader.own().listing.unread.iter().chain(&reader.project.layout().refused);
    for (path, sentence) in left_out.filter(|(path, _)| reader.project.check().is_some() && is_in_scope(path)) {
        unchecked(reader, page, path, sentence.clone());
    }
}

/// The file or folder that a caller named, as it is spelled on disk.
pub fn locate(reader: &Reader<'_>, path: &str) -> Outcome<String> {
    reader.locate(path).ok_or_else(|| {
        failed(format!(
            "{path} does not exist. Give a path from the project's folder, such as Assets/Prefabs/Player.prefab."
        ))
    })
}

/// A test for what is below the `folder` argument.
pub fn scope(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome<impl Fn(&str) -> bool + use<>> {
    let scope = arguments.text("folder").map(|path| locate(reader, path)).transpose()?;
    Ok(move |path: &str| scope.as_ref().is_none_or(|scope| paths::below(path, scope).is_some()))
}

/// The finding for a GUID that no asset has. It names the asset that had it, if that is known.
pub fn missing(reader: &Reader<'_>, (kind, noun): (&'static str, &str), path: &str, guid: Guid) -> Finding {
    let message = match reader.project.check().and_then(|check| check.former_assets.get(&guid)?.as_ref()) {
        Some(former) => format!("The {noun} {guid} is missing. It was {former}."),
        None => format!("The {noun} {guid} is missing."),
    };
    Finding { guid: Some(guid.to_string()), ..Finding::new(kind, path, message) }
}

/// Where in a file something is. Any part may be unknown.
#[derive(Clone, Default, Serialize)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub component: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Place {
    pub fn on_line(line: usize) -> Self {
        Self { line: Some(line), ..Self::default() }
    }

    pub fn in_field(field: String) -> Self {
        Self { field: Some(field), ..Self::default() }
    }
}

#[derive(Serialize)]
pub struct Finding {
    pub kind: &'static str,
    pub severity: &'static str,
    pub path: String,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guid: Option<String>,
    /// Of the object, which keeps it when it is renamed or moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

impl Finding {
    pub fn new(kind: &'static str, path: &str, message: impl Into<String>) -> Self {
        let severity = match kind {
            "unused-asset" => "note",
            "orphaned-meta" | "unchecked" => "warning",
            _ => "error",
        };
        Self {
            kind,
            severity,
            path: path.to_owned(),
            place: Place::default(),
            message: message.into(),
            guid: None,
            id: None,
        }
    }

    pub fn on_object(self, file_id: Option<i64>) -> Self {
        Self { id: file_id.map(id_text), ..self }
    }

    pub fn at(self, place: Place) -> Value {
        json!(Self { place, ..self })
    }
}
