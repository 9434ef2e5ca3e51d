//! How a recorded change left its files different.

use std::path::PathBuf;

use scenegate_home::Rules;
use scenegate_home::history::{Change, ChangedFile, Content, FileChange, History};
use scenegate_project::diff::{FileDiff, Kind};
use scenegate_project::{OfflineEditor, Project};

/// Of one version of a file that is compared.
const MAX_COMPARED_BYTES: u64 = 256 << 20;

/// One for each of its files. Blocks while it reads them.
pub fn diff_of(change: &Change, history: &History, offline: &OfflineEditor, rules: &Rules) -> Vec<FileDiff> {
    let folder = change.call.project.as_ref().map(PathBuf::from);
    let project = folder.and_then(|folder| Project::open(&folder, &rules.config.linked_folders).ok());
    let compare_file = |file: &ChangedFile| {
        let (path, from, change) = (file.path.clone(), file.from.clone(), kind(file.change));
        let plain = FileDiff { path, from, change, ..FileDiff::default() };
        let left_out = |why: &str| FileDiff { left_out: vec![why.into()], ..plain.clone() };
        if change == Kind::Moved {
            return plain;
        }
        let bytes = history.contents(file, MAX_COMPARED_BYTES).map(|content| match content {
            Content::Absent => Ok(None),
            Content::Bytes(bytes) => Ok(Some(bytes)),
            Content::Unavailable { bytes } => Err(bytes),
        });
        match (bytes, &project) {
            ([Err(size), _] | [_, Err(size)], _) => {
                left_out(&format!("A version of {size} bytes was not kept, or is too large to compare."))
            }
            ([Ok(None), Ok(None)], _) => plain,
            (_, None) => left_out("The project's folder is gone, and a comparison needs it."),
            ([Ok(before), Ok(after)], Some(project)) => {
                FileDiff { change, ..offline.compare(project, &file.path, before.as_deref(), after.as_deref()) }
            }
        }
    };
    change.files.iter().map(compare_file).collect()
}

fn kind(change: FileChange) -> Kind {
    match change {
        FileChange::Added => Kind::Added,
        FileChange::Removed => Kind::Removed,
        FileChange::Changed => Kind::Changed,
        FileChange::Moved => Kind::Moved,
    }
}
