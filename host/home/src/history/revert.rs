//! Takes changes back: all of their files, or none.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use scenegate_gate::{Code, Failure};
use scenegate_project::Project;
use scenegate_system::{FileContext, FileError};

use super::change::{CallFacts, Revert, RevertRequest, RevertedFile, Version};
use super::cut_off::Over;
use super::edit::{Edit, summarise, why_lost};
use super::journal::Record;
use super::ledger::{Ledger, Place, Shared};
use super::listing::failure;
use super::named::{Named, keep_file};
use super::open_change::OpenChange;
use super::revert_plan::RevertPlan;
use super::tree::Tree;
use super::{History, LEASE_PATIENCE, restore, store};
use crate::config::Config;

const MAX_SENTENCES: usize = 100;

impl History {
    /// Blocks. With `as_id`, and nothing in the way, the revert is done and recorded under that id.
    pub fn revert(&self, request: &RevertRequest, config: &Config, as_id: Option<&str>) -> Result<Revert, Failure> {
        let filter = &request.filter;
        if filter.ids.is_empty() && (filter.agent.is_none() || filter.since.is_none()) {
            return Err(Failure::invalid(
                "Say what to revert: the ids of changes, or an agent and a time to start from.",
            ));
        }
        let selection = self.select(filter, config)?;
        let mut revert = Revert { warnings: selection.warnings, ..Revert::default() };
        let mut records = selection.records;
        records.retain(|record| !filter.ids.is_empty() || !selection.reverted_by.contains_key(&record.call.id));
        let unsaved = records.iter().filter(|record| record.edits.is_empty() && !record.objects.is_empty()).count();
        if unsaved > 0 {
            revert.warnings.push(format!(
                "Calls that changed objects and no file are left out: {unsaved}. Unity's Undo takes those back, and so \
                 does reverting the change that saved them."
            ));
        }
        records.retain(|record| !record.edits.is_empty() || record.fault.is_some());
        revert.changes = records.iter().rev().map(|record| record.call.id.clone()).collect();

        let with_files = records.iter().filter(|record| !record.edits.is_empty());
        let projects: BTreeSet<&String> = with_files.filter_map(|record| record.call.project.as_ref()).collect();
        match Vec::from_iter(projects).as_slice() {
            [] => revert.obstacles.extend(records.iter().filter_map(|record| Some(record.fault.clone()?.message))),
            [project] => {
                revert.project = Some((*project).clone());
                self.revert_in(project.as_ref(), &records, request, config, as_id, &mut revert)?;
            }
            several => {
                return Err(Failure::invalid(format!(
                    "The changes are in several projects, {several:?}. Revert those of one at a time (--project)."
                )));
            }
        }
        if !revert.obstacles.is_empty() {
            let repeats = revert.changes.iter().filter_map(|id| Some((id, selection.reverted_by.get(id)?)));
            let repeats = repeats.filter(|(_, by)| !revert.changes.contains(by));
            revert.obstacles.splice(..0, repeats.map(|(id, by)| format!("{id} has been reverted already, by {by}.")));
        }
        [&mut revert.obstacles, &mut revert.warnings].into_iter().for_each(shorten);
        Ok(revert)
    }

    fn revert_in(
        &self,
        folder: &Path,
        records: &[Record],
        request: &RevertRequest,
        config: &Config,
        as_id: Option<&str>,
        revert: &mut Revert,
    ) -> Result<(), Failure> {
        let refused = |why: String| Failure::new(Code::Refused, format!("Nothing was reverted. {why}"));
        let project = Project::open(folder, &config.linked_folders).map_err(|error| refused(error.to_string()))?;
        if project.root() != folder {
            return Err(refused(format!("{} now leads to {}.", folder.display(), project.root().display())));
        }
        let tree = &Tree::open(&project).cannot_be("opened", folder).map_err(failure)?;
        let busy =
            || Failure::new(Code::Busy, "Nothing was reverted, because the project is being changed. Try again.");
        let ledger = self.ledger(folder);
        let _lease = ledger.lease(LEASE_PATIENCE).map_err(failure)?.ok_or_else(busy)?;
        // Holding this keeps any change from starting.
        let mut open = ledger.open.lock();
        if as_id.is_some() && !open.is_empty() {
            return Err(busy());
        }
        let over = if as_id.is_some() { Over::All } else { Over::None };
        ledger.settle(&mut open, Place { tree, max_bytes: config.history_max_bytes() }, over).map_err(failure)?;

        let mut plan = RevertPlan::new(records, tree, &self.shared.store, request.skip_unkept);
        let edits: Vec<Edit> = plan.edits.into_values().collect();
        let files = summarise(&edits, |_| true).into_iter();
        revert.files =
            files.map(|file| RevertedFile { path: file.path, change: file.change, from: file.from }).collect();
        revert.can_skip_unkept = plan.meets_unkept;
        revert.obstacles.append(&mut plan.obstacles);
        revert.warnings.append(&mut plan.warnings);
        let Some(id) = as_id.filter(|_| revert.obstacles.is_empty() && !edits.is_empty()) else { return Ok(()) };

        // What a revert replaces is kept whatever the bounds, so that a revert never destroys anything.
        for Edit { path, before, .. } in &edits {
            if let Some(Err(why)) = before.as_ref().map(|now| keep_file(tree, path, now, &self.shared.store, u64::MAX))
            {
                return Err(refused(format!("What it replaces must be kept first, and {}.", why_lost(path, why))));
            }
        }
        let call = CallFacts { project: revert.project.clone(), ..CallFacts::now(id, "revert") };
        let record = Record { call, edits, reverts: revert.changes.clone(), ..Record::default() };
        carry_out(&ledger, tree, record)?;
        revert.id = Some(id.into());
        Ok(())
    }
}

/// The line in the journal is what makes it count. Until that is written, whoever finds the open file rolls it back.
fn carry_out(ledger: &Ledger, tree: &Tree, record: Record) -> Result<(), Failure> {
    let Shared { store, journal, .. } = &*ledger.shared;
    let change = OpenChange::new(record, Named::default(), SystemTime::now());
    let (edits, file) = (&change.record.edits, change.file(&ledger.folder));
    let run = || -> Result<_, FileError> {
        let replaced = edits.iter().filter_map(|edit| edit.before.as_ref()).filter_map(Version::digest);
        let mut unsynced: Vec<_> = replaced.map(|digest| store.path(digest)).collect();
        unsynced.push(change.create(&ledger.folder)?);
        store::sync(&unsynced).cannot_be("written", &file)?;
        restore::apply(edits, tree, store)?;
        journal.append(&change.record, store)
    };
    let error = match run() {
        Ok(day) => {
            if store::sync(&[day]).is_ok() {
                ledger.remove(&file);
            }
            return Ok(());
        }
        Err(error) => error,
    };
    Err(match restore::roll_back(edits, tree, store) {
        Ok(()) => {
            ledger.remove(&file);
            Failure::new(Code::Refused, format!("Nothing was reverted, because {error}."))
        }
        Err(second) => Failure::new(
            Code::ToolFailed,
            format!(
                "The revert stopped, because {error}. It is not yet rolled back, because {second}. Mend that, and run \
                 `scenegate changes` to finish rolling it back."
            ),
        ),
    })
}

fn shorten(sentences: &mut Vec<String>) {
    if let Some(more @ 1..) = sentences.len().checked_sub(MAX_SENTENCES) {
        sentences.truncate(MAX_SENTENCES);
        sentences.push(format!("{more} more are left out."));
    }
}
