//! A recorded change, for a terminal.

use scenegate_home::history::{Change, ChangedFile, ObjectChange, Version};
use scenegate_project::diff::{FileDiff, render};
use serde_json::{Value, json};

const MAX_VALUE_CHARS: usize = 200;

pub fn heading(change: &Change) -> String {
    change
        .call
        .project
        .as_deref()
        .map_or("In a project whose folder is not known".into(), |it| format!("In {}", one_line(it)))
}

/// With `diffs`, those take the place of the list of files.
pub fn change(change: &Change, diffs: Option<&[FileDiff]>) -> String {
    let call = &change.call;
    let mut title =
        vec![call.time.replace('T', " ").chars().take("2026-12-24 18:00:00".len()).collect(), call.id.clone()];
    title.push(call.tool.clone());
    title.extend(call.parent_tool.as_ref().filter(|tool| **tool != call.tool).map(|tool| format!("for {tool}")));
    title.extend(call.agent.as_ref().map(|name| format!("by {name}")));
    title.extend(call.agent_id.as_ref().filter(|_| call.agent.is_none()).map(|id| format!("by {id:?}")));
    title.extend(change.reverted_by.as_ref().map(|id| format!("(reverted by {id})")));

    let mut lines: Vec<String> = change.reverts.iter().map(|id| format!("reverts  {id}")).collect();
    match diffs {
        Some(diffs) => lines.extend(render(diffs).lines().map(str::to_owned)),
        None => lines.extend(change.files.iter().map(file)),
    }
    lines.extend(change.unsaved.iter().chain(&change.saved).map(object));
    lines
        .extend(change.cannot_revert.iter().map(|why| &why.message).chain(&change.warnings).map(|text| one_line(text)));
    [one_line(&title.join("  "))].into_iter().chain(lines).collect::<Vec<_>>().join("\n  ")
}

/// A path, or both ends of a move.
pub fn place(from: Option<&str>, path: &str) -> String {
    one_line(&from.map_or_else(|| path.into(), |from| format!("{from} → {path}")))
}

/// A name must not be able to start a line of its own.
pub fn one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}

fn file(file: &ChangedFile) -> String {
    let is_folder = file.before.iter().chain(&file.after).all(|version| *version == Version::Folder);
    let (slash, note) = (if is_folder { "/" } else { "" }, if file.kept { "" } else { "  (not kept)" });
    format!("{:8} {}{slash}{note}", scenegate_gate::names::word(&file.change), place(file.from.as_deref(), &file.path))
}

fn object(change: &ObjectChange) -> String {
    let value = |value: &Value| {
        let text = value.to_string();
        let rest = if text.chars().count() > MAX_VALUE_CHARS { "…" } else { "" };
        text.chars().take(MAX_VALUE_CHARS).chain(rest.chars()).collect::<String>()
    };
    let subject = change.object.as_ref().map(|object| format!(" {object}")).unwrap_or_default();
    let file = change.file.as_ref().map(|file| format!(" in {file}")).unwrap_or_default();
    let values = match change.before.as_ref().zip(change.after.as_ref()) {
        Some((before, after)) => {
            let field = change.parameters.get("field").and_then(Value::as_str).map(|field| format!("{field} "));
            format!("{}{} → {}", field.unwrap_or_default(), value(before), value(after))
        }
        None => value(&json!(change.parameters)),
    };
    let (state, saver) =
        change.saved_by.as_ref().map_or(("unsaved", String::new()), |id| ("saved", format!("  (by {id})")));
    one_line(&format!("{state:8} {}{subject}{file}: {values}{saver}", change.tool))
}
