//! One path's step from one version to the next. A change is a list of these.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use scenegate_gate::{CannotRevert, Digest, NotKept};
use serde::{Deserialize, Serialize};

use super::change::{ChangedFile, FileChange, Version};
use super::tree::{ancestors, file_name};

#[derive(Clone, Deserialize, Serialize)]
pub struct Edit {
    pub path: String,
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// Why it cannot be taken back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost: Option<NotKept>,
    /// When it was found, in microseconds. This orders the edits of changes that ran side by side.
    pub found: u64,
}

impl Version {
    pub(super) fn digest(&self) -> Option<Digest> {
        if let Self::File { sha256, .. } = self { *sha256 } else { None }
    }

    /// Whether a revert could make one, given a file's content.
    pub(super) fn can_be_made(&self) -> bool {
        match self {
            Self::File { .. } | Self::Folder => true,
            Self::Link { .. } => cfg!(unix),
            Self::Other => false,
        }
    }
}

/// Files are the same if their bytes are known to be.
pub fn is_same(left: Option<&Version>, right: Option<&Version>) -> bool {
    match (left, right) {
        (Some(Version::File { sha256: left, .. }), Some(Version::File { sha256: right, .. })) => {
            left.is_some() && left == right
        }
        _ => left == right,
    }
}

impl Edit {
    pub fn new(path: &str, before: Option<Version>, after: Option<Version>, lost: Option<NotKept>) -> Self {
        let found = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let is_odd = before.iter().chain(&after).any(|version| !version.can_be_made());
        Self { path: path.into(), before, after, lost: lost.or(is_odd.then_some(NotKept::FileError)), found }
    }

    pub fn changes_something(&self) -> bool {
        !is_same(self.before.as_ref(), self.after.as_ref())
    }
}

/// Adds later edits to a change's. One that carries on from an earlier one is joined to it.
pub fn extend(edits: &mut Vec<Edit>, later: Vec<Edit>) {
    let latest: HashMap<String, usize> = edits.iter().map(|edit| edit.path.clone()).zip(0..).collect();
    for edit in later {
        // After a kill, an edit can be found a second time.
        let joins = |earlier: &&mut Edit| {
            is_same(earlier.after.as_ref(), edit.before.as_ref()) || earlier.before == edit.before
        };
        match latest.get(&edit.path).and_then(|index| edits.get_mut(*index)).filter(joins) {
            Some(earlier) => earlier.after = edit.after,
            None => edits.push(edit),
        }
    }
    edits.retain(Edit::changes_something);
}

/// Names the first path that cannot be taken back.
pub fn cannot_revert<'a>(mut lost: impl Iterator<Item = (&'a str, NotKept)>) -> Option<CannotRevert> {
    let (path, reason) = lost.next()?;
    let others = match lost.count() {
        0 => String::new(),
        1 => ". One more file is not kept".into(),
        more => format!(". {more} more files are not kept"),
    };
    Some(CannotRevert::new(reason, format!("{}{others}", why_lost(path, reason))))
}

pub fn why_lost(path: &str, reason: NotKept) -> String {
    match reason {
        NotKept::StoreFull => format!("the history has no room for {path} (history_max_mib)"),
        NotKept::LargeBinary => format!("{path} is a large binary file that the call did not name"),
        NotKept::CutOff => format!("the call was cut off, and {path} may have been edited afterwards"),
        _ => format!("{path} could not be copied"),
    }
}

/// As a person would tell it: a removal and an addition of the same bytes are a move, and a folder goes without saying.
pub fn summarise(edits: &[Edit], is_kept: impl Fn(&Edit) -> bool) -> Vec<ChangedFile> {
    let holders: HashSet<&str> = edits.iter().flat_map(|edit| ancestors(&edit.path)).collect();
    let is_implied = |edit: &&Edit| {
        holders.contains(edit.path.as_str()) && edit.before.iter().chain(&edit.after).all(|at| *at == Version::Folder)
    };
    let describe = |edit: &Edit| ChangedFile {
        path: edit.path.clone(),
        change: match (&edit.before, &edit.after) {
            (None, _) => FileChange::Added,
            (_, None) => FileChange::Removed,
            _ => FileChange::Changed,
        },
        kept: is_kept(edit),
        from: None,
        before: edit.before.clone(),
        after: edit.after.clone(),
    };
    let mut files: Vec<ChangedFile> = edits.iter().filter(|edit| !is_implied(edit)).map(describe).collect();
    files.sort_by(|left, right| left.path.cmp(&right.path));
    // Of files with equal bytes, those with equal names pair up first.
    join_moves(join_moves(files, |path| file_name(path).into()), |_| String::new())
}

fn join_moves(files: Vec<ChangedFile>, name: impl Fn(&str) -> String) -> Vec<ChangedFile> {
    let key = |file: &ChangedFile, version: &Option<Version>| Some((version.as_ref()?.digest()?, name(&file.path)));
    let (mut removed, mut rest) = (HashMap::<_, Vec<ChangedFile>>::new(), Vec::new());
    for file in files.into_iter().rev() {
        match key(&file, &file.before).filter(|_| file.change == FileChange::Removed) {
            Some(key) => removed.entry(key).or_default().push(file),
            None => rest.push(file),
        }
    }
    for file in rest.iter_mut().rev().filter(|file| file.change == FileChange::Added) {
        if let Some(source) = key(file, &file.after).and_then(|key| removed.get_mut(&key)?.pop()) {
            (file.change, file.from, file.before) = (FileChange::Moved, Some(source.path), source.before);
            file.kept &= source.kept;
        }
    }
    rest.extend(removed.into_values().flatten());
    rest.sort_by(|left, right| left.path.cmp(&right.path));
    rest
}
