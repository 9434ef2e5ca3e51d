//! Reads the history: which changes a filter picks, and what their files held.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use scenegate_gate::names::{self, quote};
use scenegate_gate::{CannotRevert, Code, Failure, NotKept, WritePath};
use scenegate_system::FileError;

use super::History;
use super::change::{Change, ChangedFile, Changes, Content, Filter, Version};
use super::edit::{Edit, summarise};
use super::journal::Record;
use crate::config::{Config, HistoryMode};

/// The tools that write what the Editor holds in memory.
const SAVERS: [&str; 5] = ["scene.save", "scene.saveAll", "prefab.save", "prefab.close", "batch.execute"];

pub(super) struct Selection {
    /// Oldest first.
    pub records: Vec<Record>,
    /// The id of each reverted change, and its revert's.
    pub reverted_by: HashMap<String, String>,
    pub warnings: Vec<String>,
}

pub(super) fn failure(error: FileError) -> Failure {
    Failure::new(Code::ToolFailed, format!("The history cannot be used: {error}."))
}

impl History {
    /// Blocks.
    pub fn list(&self, filter: &Filter, config: &Config) -> Result<Changes, Failure> {
        let Selection { records, mut reverted_by, warnings } = self.select(filter, config)?;
        let describe = |record: Record| self.describe(reverted_by.remove(&record.call.id), record);
        Ok(Changes { changes: records.into_iter().map(describe).collect(), warnings })
    }

    /// A file's content before and after its change, each of at most `max_bytes`. Blocks.
    pub fn contents(&self, file: &ChangedFile, max_bytes: u64) -> [Content; 2] {
        [&file.before, &file.after].map(|version| {
            let Some(Version::File { bytes, sha256, .. }) = *version else { return Content::Absent };
            let mut content = Vec::new();
            match sha256.filter(|_| bytes <= max_bytes).map(|digest| self.shared.store.copy_out(digest, &mut content)) {
                Some(Ok(())) => Content::Bytes(content),
                _ => Content::Unavailable { bytes },
            }
        })
    }

    pub(super) fn select(&self, filter: &Filter, config: &Config) -> Result<Selection, Failure> {
        let glob = filter.path.as_deref().map(parse_glob).transpose()?;
        let open = self.settle(config).map_err(failure)?;
        let since = filter.since.as_deref().filter(|_| filter.ids.is_empty());
        let (mut records, damaged) = self.shared.journal.records(since).map_err(failure)?;
        let ended: HashSet<&str> = records.iter().map(|record| record.call.id.as_str()).collect();
        let unsettled = open.into_iter().filter(|(id, _)| !ended.contains(id.as_str())).map(|(_, warning)| warning);
        let off = r#"The config has history = "off", so new changes are not recorded."#;
        let off = (config.history == HistoryMode::Off).then(|| off.to_owned());
        let warnings = unsettled.chain(damaged).chain(off).collect();

        let ids: HashSet<&str> = filter.ids.iter().map(|id| id.trim()).collect();
        let known: HashSet<&str> = records.iter().flat_map(ids_of).collect();
        if let Some(unknown) = ids.iter().filter(|id| !known.contains(*id)).min() {
            return Err(Failure::invalid(format!(
                "The history has no change {}. `scenegate changes` lists those that it has.",
                quote(unknown)
            )));
        }
        if let Some(folder) = filter.project.as_ref().filter(|folder| !Path::new(folder).join("Assets").is_dir())
            && records.iter().all(|record| record.call.project.as_ref() != Some(folder))
        {
            return Err(Failure::invalid(format!("{folder} is no Unity project. Name the folder that holds Assets.")));
        }
        let reverted_by = reverts_in_force(&records);
        note_saves(&mut records);
        records.retain(|record| {
            let call = &record.call;
            let agent = call.agent.as_ref().or(call.agent_id.as_ref());
            let files = record.objects.iter().filter_map(|object| object.file.as_ref());
            let mut paths = record.edits.iter().map(|edit| &edit.path).chain(files);
            (ids.is_empty() || ids_of(record).any(|id| ids.contains(id)))
                && filter
                    .agent
                    .as_ref()
                    .is_none_or(|name| agent.is_some_and(|own| names::fold(own) == names::fold(name)))
                && filter.since.as_ref().is_none_or(|since| call.time >= *since)
                && filter.until.as_ref().is_none_or(|until| call.time < *until)
                && (filter.project.is_none() || filter.project == call.project)
                && glob.as_ref().is_none_or(|glob| paths.any(|path| glob.covers(path, false)))
        });
        let picked: HashSet<&str> = records.iter().flat_map(ids_of).collect();
        if let Some(left_out) = ids.iter().filter(|id| !picked.contains(*id)).min() {
            return Err(Failure::invalid(format!("The change {} does not fit the other options.", quote(left_out))));
        }
        Ok(Selection { records, reverted_by, warnings })
    }

    fn describe(&self, reverted_by: Option<String>, record: Record) -> Change {
        let has_copy = |version: &Version| match *version {
            Version::File { bytes, sha256: Some(digest), .. } => {
                fs::metadata(self.shared.store.path(digest)).is_ok_and(|copy| copy.len() == bytes)
            }
            _ => true,
        };
        let files = summarise(&record.edits, |edit: &Edit| edit.lost.is_none() && edit.before.iter().all(has_copy));
        let gone = || {
            let path = &files.iter().find(|file| !file.kept)?.path;
            Some(CannotRevert::new(NotKept::FileError, format!("the copy of {path} is gone or damaged")))
        };
        let (cannot_revert, warnings) = (record.cannot_revert().or_else(gone), record.warnings());
        let (saved, unsaved) = record.objects.into_iter().partition(|object| object.saved_by.is_some());
        Change {
            call: record.call,
            files,
            unsaved,
            saved,
            cannot_revert,
            warnings,
            reverts: record.reverts,
            reverted_by,
        }
    }
}

/// A glob without a folder, such as `*.cs`, holds at any depth.
fn parse_glob(text: &str) -> Result<WritePath, Failure> {
    let anywhere = |error| match text.contains(['/', '\\']) {
        true => Err(error),
        false => WritePath::try_from(format!("**/{text}")),
    };
    WritePath::try_from(text.to_owned())
        .or_else(anywhere)
        .map_err(|why| Failure::invalid(format!("Nothing was listed: {why}")))
}

fn ids_of(record: &Record) -> impl Iterator<Item = &str> {
    [&record.call.id].into_iter().chain(&record.call.parent).map(String::as_str)
}

fn reverts_in_force(records: &[Record]) -> HashMap<String, String> {
    let mut reverted_by = HashMap::new();
    for record in records.iter().rev() {
        if !reverted_by.contains_key(&record.call.id) {
            for id in &record.reverts {
                reverted_by.entry(id.clone()).or_insert_with(|| record.call.id.clone());
            }
        }
    }
    reverted_by
}

/// Gives each object's change the next change that wrote its file. Where the add-on named no file, any saved scene counts.
fn note_saves(records: &mut [Record]) {
    let mut next_save: HashMap<(Option<String>, Option<String>), String> = HashMap::new();
    for record in records.iter_mut().rev() {
        let (call, project) = (&record.call, &record.call.project);
        let is_scene = |path: &str| path.ends_with(".unity") || path.ends_with(".prefab");
        let rewritten = record.edits.iter().filter(|edit| edit.after.is_some() && record.reverts.is_empty());
        for Edit { path, .. } in rewritten.filter(|edit| is_scene(&edit.path)) {
            next_save.insert((project.clone(), Some(path.clone())), call.id.clone());
            if SAVERS.contains(&call.tool.as_str()) {
                // The stock add-on is not asked for its folder until a change needs it.
                next_save.extend([project.clone(), None].map(|project| ((project, None), call.id.clone())));
            }
        }
        for object in &mut record.objects {
            object.saved_by = next_save.get(&(project.clone(), object.file.clone())).cloned();
        }
    }
}
