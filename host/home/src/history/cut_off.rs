//! Changes that nobody saw end: their caller left, their time ran out, or the gateway was killed.
//!
//! The Editor may still be working on one. So what it has done is recorded, and it is followed further until its
//! deadline, a revert, or the Editor's answer to a later change.

use std::time::SystemTime;

use scenegate_system::{FileContext, FileError};

use super::change::CallFacts;
use super::journal::Record;
use super::ledger::{Ledger, Place, Shared};
use super::open_change::OpenChange;
use super::{restore, store};

/// Which changes the Editor is known to have finished with.
#[derive(Clone, Copy)]
pub enum Over<'a> {
    None,
    /// Those that began no later than this, because the Editor works in order.
    Before(&'a CallFacts),
    All,
}

impl Ledger {
    /// Deals with what has been left open: a revert is rolled back, and a change is recorded as far as it has come.
    pub fn settle(&self, open: &mut Vec<OpenChange>, place: Place<'_>, over: Over<'_>) -> Result<(), FileError> {
        let Shared { store, journal, .. } = &*self.shared;
        let mut left = self.read_abandoned()?;
        for revert in left.extract_if(.., |change| change.is_revert()) {
            restore::roll_back(&revert.record.edits, place.tree, store)?;
            self.remove(&revert.file(&self.folder));
        }
        let (first, count) = (open.len(), left.len());
        open.append(&mut left);
        let ended: Vec<OpenChange> = (0..count).map(|_| self.end(open, first, place)).collect();
        for mut change in ended {
            change.disown_later_edits(place.tree);
            let (file, has_acted) = (change.file(&self.folder), !change.record.is_empty());
            let may_act = SystemTime::now() <= change.deadline && !over.covers(&change.record.call);
            if has_acted {
                let day = journal.append(&change.record, store)?;
                store::sync(std::slice::from_ref(&day)).cannot_be("written", &day)?;
                if may_act {
                    self.follow_further(change, place)?;
                }
            }
            if has_acted || !may_act {
                self.remove(&file);
            }
        }
        Ok(())
    }

    /// Lets them run beside a new change, so that it is not given their files.
    pub fn take_in_cut_off(&self, open: &mut Vec<OpenChange>) -> Result<(), FileError> {
        for change in self.read_abandoned()? {
            self.claim(change.file(&self.folder));
            open.push(OpenChange { is_taken_in: true, ..change });
        }
        Ok(())
    }

    /// Leaves those that were taken in to [`Self::settle`] again. Gives whether there were any.
    pub fn let_go_of_cut_off(&self, open: &mut Vec<OpenChange>) -> bool {
        let taken_in = Vec::from_iter(open.extract_if(.., |change| change.is_taken_in));
        taken_in.iter().for_each(|change| self.abandon(&change.file(&self.folder)));
        !taken_in.is_empty()
    }

    /// Oldest first.
    fn read_abandoned(&self) -> Result<Vec<OpenChange>, FileError> {
        let mut left = Vec::new();
        for file in self.abandoned()? {
            match OpenChange::read(&file)? {
                Some(change) if !self.shared.journal.has(&change.record.call)? => left.push(change),
                _ => self.remove(&file),
            }
        }
        left.sort_by(|first, second| first.record.call.time.cmp(&second.record.call.time));
        Ok(left)
    }

    /// What the call does from now on is another change, `ID+2`, and after that `ID+3`.
    fn follow_further(&self, mut change: OpenChange, place: Place<'_>) -> Result<(), FileError> {
        let Record { mut call, edits, .. } = std::mem::take(&mut change.record);
        change.named.catch_up(&edits, place.tree, &self.shared.store, place.max_bytes);
        let (first_id, part) = call.id.split_once('+').unwrap_or((&call.id, "1"));
        call.id = format!("{first_id}+{}", part.parse::<u32>().unwrap_or_default() + 1);
        change.record.call = call;
        change.save(&self.folder)
    }
}

impl Over<'_> {
    fn covers(self, call: &CallFacts) -> bool {
        match self {
            Self::None => false,
            Self::Before(later) => call.time <= later.time,
            Self::All => true,
        }
    }
}
