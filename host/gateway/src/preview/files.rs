//! What a step does to a file: its diff, or what still uses it.

use std::collections::HashMap;
use std::path::PathBuf;

use scenegate_gate::{Command, StepPreview, TextDiff, Users};
use scenegate_project::diff::{Unit, render};
use scenegate_project::{OfflineEditor, Project};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::facts::Facts;

const MAX_USERS: usize = 10;
/// A step that has no object is about the first of these that it is given.
const SUBJECTS: [&str; 5] = ["path", "source", "package", "menuPath", "name"];

pub struct Files<'a> {
    project: Option<&'a Project>,
    offline: &'a OfflineEditor,
    /// Those that the steps so far would have changed, by path in lower case, each with its spelling and text if known.
    changed: HashMap<String, Option<(String, String)>>,
}

impl<'a> Files<'a> {
    pub fn new(project: Option<&'a Project>, offline: &'a OfflineEditor) -> Self {
        Self { project, offline, changed: HashMap::new() }
    }

    pub fn describe(&mut self, command: Command<'_>, facts: &mut Facts, step: &mut StepPreview) {
        let text = |name: &str| command.parameters.get(name).and_then(Value::as_str);
        step.subject = step.subject.take().or_else(|| SUBJECTS.into_iter().find_map(text).map(str::to_owned));
        match (command.tool, text("path"), text("content")) {
            ("script.write" | "asset.writeText", Some(path), Some(content)) => {
                step.diff = self.text_before(path, facts, step).and_then(|before| self.diff(path, &before, content));
                self.changed.insert(path.to_lowercase(), Some((path.into(), content.into())));
            }
            ("asset.delete", Some(path), _) => {
                self.describe_delete(path, facts, step);
                self.changed.insert(path.to_lowercase(), None);
            }
            ("asset.move", ..) => self.note_changed([text("source"), text("destination")]),
            ("asset.copy", ..) => self.note_changed([text("destination")]),
            _ => {}
        }
    }

    fn note_changed<'p>(&mut self, paths: impl IntoIterator<Item = Option<&'p str>>) {
        self.changed.extend(paths.into_iter().flatten().map(|path| (path.to_lowercase(), None)));
    }

    /// By an earlier step, itself or with a folder that holds it.
    fn is_changed(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let mut holders = std::iter::successors(Some(path.as_str()), |path| Some(path.rsplit_once('/')?.0));
        holders.any(|holder| self.changed.contains_key(holder))
    }

    fn on_disk(&self, path: &str) -> Option<PathBuf> {
        self.project?.check_links(path, false).ok()
    }

    fn text_before(&self, path: &str, facts: &mut Facts, step: &mut StepPreview) -> Option<String> {
        if let Some(Some((spelling, text))) = self.changed.get(&path.to_lowercase()) {
            if spelling != path {
                step.notes.push(format!("There is no diff: this disk may or may not take it for {spelling}."));
            }
            return (spelling == path).then(|| text.clone());
        }
        if self.is_changed(path) {
            step.notes.push("There is no diff, because an earlier step moves, copies or deletes this file.".into());
            return None;
        }
        if self.on_disk(path).is_some_and(|file| !file.exists()) {
            step.notes.push("It is a new file.".into());
            return None;
        }
        let file = facts.for_step("script.read", json!({"path": path}), step)?;
        Some(file.get("content")?.as_str()?.into())
    }

    fn diff(&self, path: &str, before: &str, after: &str) -> Option<TextDiff> {
        let diff = self.offline.compare(self.project?, path, Some(before.as_bytes()), Some(after.as_bytes()));
        let is_whole = diff.compared == Unit::Lines && diff.left_out.is_empty();
        Some(TextDiff { text: render(&[diff]), is_whole })
    }

    fn describe_delete(&self, path: &str, facts: &mut Facts, step: &mut StepPreview) {
        if self.is_changed(path) {
            return step.notes.push("What uses it is not known, because an earlier step changes it.".into());
        }
        let found = match facts.get("asset.getUsers", json!({"path": path, "limit": MAX_USERS})) {
            Ok(found) => found,
            Err(why) => return step.notes.push(format!("What uses it is not known. {why}")),
        };
        let rows = found.result.get("references").and_then(Value::as_array).into_iter().flatten();
        let files: Vec<String> = rows.filter_map(|row| row.get("path")?.as_str()).map(str::to_owned).collect();
        let total = found.result.get("total").and_then(Value::as_u64).map_or(files.len(), |total| total as usize);
        step.used_by = Some(Users { files, total });
        if let Some(folder) = self.on_disk(path).filter(|target| target.is_dir()) {
            let is_asset = |entry: &walkdir::DirEntry| {
                !entry.file_type().is_dir() && entry.path().extension().is_none_or(|extension| extension != "meta")
            };
            step.notes.push(match WalkDir::new(folder).into_iter().flatten().filter(is_asset).count() {
                1 => "It is a folder that holds 1 file.".into(),
                count => format!("It is a folder that holds {count} files."),
            });
        }
        step.notes.extend(found.warnings.iter().cloned());
    }
}
