//! `asset.diff`

use std::cell::OnceCell;
use std::collections::HashSet;

use scenegate_gate::Failure;
use scenegate_unity_files::{PACKAGE_CACHE, paths};
use serde_json::{Value, json};

use super::changed_files::{Change, Contents};
use super::file::{self, Readers};
use crate::diff::{DEFAULT_MAX_DIFFERENCES, FileDiff, Kind};
use crate::git::{ChangedFile, Commit, GitError, Repository, Stored};
use crate::offline::arguments::Arguments;
use crate::offline::outcome::{Outcome, failed, object};
use crate::offline::reader::Reader;
use crate::offline::revision::Revision;

const DEFAULT_FILES: usize = 200;
const MAX_DIFFERENCES: usize = 10_000;
/// A page ends with the file that takes it past this.
const PAGE_BYTES: usize = 4 << 20;

pub(in crate::offline) fn run(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let wanted: Vec<&str> = arguments.texts("path")?.into_iter().filter(|path| !path.is_empty()).collect();
    let max_differences = arguments.count("maxDifferences")?.unwrap_or(DEFAULT_MAX_DIFFERENCES).min(MAX_DIFFERENCES);
    let (start, limit) = (arguments.cursor()?, arguments.limit(DEFAULT_FILES)?);

    let repository = &Repository::open(reader.project.root()).map_err(failure)?;
    let resolve = |revision| repository.resolve(revision).map_err(failure);
    let mut from = resolve(arguments.text("from").unwrap_or("HEAD"))?;
    let to = arguments.text("to").map(resolve).transpose()?;
    if arguments.flag("mergeBase", false) {
        from = repository.merge_base(&from, &to.clone().map_or_else(|| resolve("HEAD"), Ok)?).map_err(failure)?;
    }

    let listed =
        to.as_ref().map_or_else(|| repository.changed_since(&from), |to| repository.changed_between(&from, to));
    let listed = listed.map_err(failure)?;
    let contents = Contents { reader, repository };
    let mut changes = contents.changes(&listed, to.is_none()).map_err(failure)?;
    check_reach(&contents, &from, &wanted, &changes, to.is_none())?;
    changes.retain(|change| wanted.is_empty() || wanted.iter().any(|path| concerns(change, path)));
    changes.retain(|change| !contents.was_only_touched(change));

    let readers = OnceCell::new();
    let readers: Readers<'_> = &|| {
        let made = readers.get_or_init(|| in_revisions(&contents, to.as_ref(), &listed));
        made.as_ref().map_err(GitError::to_string)
    };
    let (mut files, mut resaved, mut bytes, mut next) = (Vec::new(), Vec::new(), 0, start);
    for change in changes.iter().skip(start) {
        if next - start >= limit || bytes > PAGE_BYTES {
            break;
        }
        next += 1;
        match compare(&contents, readers, change, max_differences) {
            file if file.is_same() => resaved.push(file.path),
            file => {
                let file = json!(file);
                bytes += file.to_string().len();
                files.push(file);
            }
        }
    }

    let to = to.map_or(Value::Null, |to| to.to_string().into());
    let result = [("from", from.to_string().into()), ("to", to), ("files", files.into()), ("resaved", resaved.into())];
    let cursor = (next < changes.len()).then(|| ("nextCursor", next.to_string().into()));
    Ok(object(result.into_iter().chain([("total", changes.len().into())]).chain(cursor)))
}

fn failure(error: GitError) -> Failure {
    match error {
        GitError::UnknownRevision(_) => Failure::invalid(error.to_string()),
        _ => failed(error.to_string()),
    }
}

/// An asset's path stands for its meta too.
fn concerns(change: &Change, wanted: &str) -> bool {
    [&change.path]
        .into_iter()
        .chain(&change.from)
        .any(|path| is_within(paths::asset_of_meta(path).unwrap_or(path), wanted) || is_within(path, wanted))
}

fn is_within(path: &str, folder: &str) -> bool {
    paths::below(&paths::fold(path), &paths::fold(folder)).is_some()
}

/// Says what git cannot tell of, since no difference would be reported there.
fn check_reach(
    contents: &Contents<'_>,
    from: &Commit,
    wanted: &[&str],
    changes: &[Change],
    ends_on_disk: bool,
) -> Outcome<()> {
    let Contents { reader, repository } = contents;
    let unmatched: Vec<&&str> =
        wanted.iter().filter(|path| !changes.iter().any(|change| concerns(change, path))).collect();
    if unmatched.is_empty() && !ends_on_disk && !changes.is_empty() {
        return Ok(());
    }
    let stored = repository.files(from).map_err(failure)?;
    if let Some(path) = unmatched.iter().find(|path| !stored.iter().any(|file| is_within(&file.path, path))) {
        return Err(failed(format!(
            "{path} is in neither version. Check its spelling, and that git tracks it in the project's own repository."
        )));
    }
    if stored.is_empty() && changes.is_empty() {
        return Err(failed("Git tracks no file of this project. Check that .gitignore does not name its folder."));
    }

    let is_wanted = |folder: &str| wanted.is_empty() || wanted.iter().any(|path| is_within(folder, path));
    let submodules = stored.iter().filter(|file| file.stored == Stored::Submodule).map(|file| &file.path);
    let roots = reader.project.layout().roots.iter();
    let linked =
        roots.filter(|root| root.path != PACKAGE_CACHE && root.folder != reader.project.root().join(&root.path));
    for folder in submodules.chain(linked.map(|root| &root.path)).filter(|folder| ends_on_disk && is_wanted(folder)) {
        reader
            .warnings
            .add_detail(format!("{folder} is a submodule or is kept elsewhere, so its files were not compared."));
    }
    Ok(())
}

fn in_revisions<'a>(
    &Contents { reader, repository }: &Contents<'a>,
    to: Option<&Commit>,
    listed: &[ChangedFile],
) -> Result<[Reader<'a>; 2], GitError> {
    let before = |changed: &[ChangedFile]| Revision::before(changed, repository, &reader.disk);
    let revisions = match to {
        Some(to) => {
            // The earlier commit differs from the disk as the later one does, except where the two differ.
            let since_to = repository.changed_since(to)?;
            let between: HashSet<&str> = listed.iter().map(|file| file.path.as_str()).collect();
            let shared = since_to.iter().filter(|file| !between.contains(file.path.as_str()));
            [before(&shared.chain(listed).cloned().collect::<Vec<_>>())?, before(&since_to)?]
        }
        None => [before(listed)?, Revision::default()],
    };
    Ok(revisions.map(|revision| reader.in_revision(revision)))
}

fn compare(contents: &Contents<'_>, readers: Readers<'_>, change: &Change, max_differences: usize) -> FileDiff {
    let Change { path, from, before, after } = change;
    let read = match contents.read(change) {
        Ok(read) => read,
        Err(why) => {
            let change = if from.is_some() { Kind::Moved } else { Kind::of(before, after) };
            let (path, from) = (path.clone(), from.clone());
            return FileDiff { path, change, from, left_out: vec![why], ..FileDiff::default() };
        }
    };
    let versions = read.each_ref().map(|content| Some(content.as_ref()?.version()));
    file::compare(readers, path, from.as_deref(), versions, max_differences)
}
