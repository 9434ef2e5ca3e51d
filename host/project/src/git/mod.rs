//! Reads a project's revisions with the user's `git`. Every path is project-relative, wherever in the repository the
//! project is, and only `Assets`, `Packages` and `ProjectSettings` are seen.
//!
//! Git is asked for names and stored objects alone, and is started in one place: `command.rs`.

mod command;
mod error;
mod listing;
mod objects;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use scenegate_unity_files::{Guid, guid_in_meta, paths};

use command::Git;
pub use error::GitError;
pub use listing::{ChangedFile, ObjectId, Stored, StoredFile};
use objects::Objects;

const FOLDERS: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];
const MAX_REVISION_BYTES: usize = 1024;
const MAX_META_BYTES: u64 = 32 << 20;

/// A commit that the repository holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit(ObjectId);

impl std::fmt::Display for Commit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The repository that holds a project. Its `git` processes end when it is dropped.
pub struct Repository {
    git: Git,
    objects: Objects,
}

impl Repository {
    pub fn open(project_folder: &Path) -> Result<Self, GitError> {
        let git = Git::in_folder(project_folder);
        match git.output(["rev-parse", "--is-inside-work-tree"]) {
            Ok(answer) if answer.trim_ascii() == b"true" => Ok(Self { objects: Objects::new(git.clone()), git }),
            Err(GitError::Failed(why)) if !why.contains("not a git repository") => Err(GitError::Failed(why)),
            Ok(_) | Err(GitError::Failed(_)) => Err(GitError::NoRepository(project_folder.to_owned())),
            Err(error) => Err(error),
        }
    }

    /// The commit that a revision such as `HEAD~2` names. Git gets it on standard input, so it is never an option.
    pub fn resolve(&self, revision: &str) -> Result<Commit, GitError> {
        let unknown = || GitError::UnknownRevision(revision.chars().take(100).collect());
        if revision.is_empty() || revision.len() > MAX_REVISION_BYTES || revision.contains(char::is_control) {
            return Err(unknown());
        }
        // In two steps, because a suffix would become a part of a revision such as `:/fix the door`.
        let named = self.objects.header(revision)?.ok_or_else(unknown)?;
        let commit = self.objects.header(&format!("{}^{{commit}}", named.id))?.ok_or_else(unknown)?;
        Ok(Commit(commit.id))
    }

    /// The latest commit that both descend from.
    pub fn merge_base(&self, one: &Commit, other: &Commit) -> Result<Commit, GitError> {
        let found = self.git.output(["merge-base", &one.to_string(), &other.to_string()])?;
        ObjectId::parse(found.trim_ascii()).map(Commit).ok_or(GitError::NoMergeBase)
    }

    /// Everything that a commit holds, sorted by path. Git stores no folders.
    pub fn files(&self, commit: &Commit) -> Result<Vec<StoredFile>, GitError> {
        let arguments = ["ls-tree", "-r", "-z", &commit.to_string(), "--"];
        listing::stored_files(&self.git.output(arguments.into_iter().chain(FOLDERS))?)
    }

    /// What differs between two commits, sorted by path. A move is a removal and an addition.
    pub fn changed_between(&self, from: &Commit, to: &Commit) -> Result<Vec<ChangedFile>, GitError> {
        let (from, to) = (from.to_string(), to.to_string());
        let arguments = ["diff-tree", "-r"].into_iter().chain(RAW_LISTING).chain([&*from, &*to, "--"]).chain(FOLDERS);
        listing::changed_files(&self.git.output(arguments)?)
    }

    /// What may differ between a commit and the disk, sorted by path: new files too, unless git ignores them. A file
    /// that was merely touched is among them, so the caller compares the bytes. `after` is always `None`.
    pub fn changed_since(&self, from: &Commit) -> Result<Vec<ChangedFile>, GitError> {
        let (git, from) = (self.git.without_filters()?, from.to_string());
        let arguments = ["diff-index"].into_iter().chain(RAW_LISTING).chain([&*from, "--"]).chain(FOLDERS);
        let mut changed = listing::changed_files(&git.output(arguments)?)?;
        let arguments = ["ls-files", "-z", "--others", "--exclude-standard", "--"].into_iter().chain(FOLDERS);
        changed.extend(listing::new_files(&git.output(arguments)?));
        changed.iter_mut().for_each(|file| file.after = None);
        // A file in a merge conflict, or one that was only taken out of the index, is listed twice.
        changed.sort_by(|a, b| (&a.path, a.before.is_none()).cmp(&(&b.path, b.before.is_none())));
        changed.dedup_by(|a, b| a.path == b.path);
        Ok(changed)
    }

    /// The length of a stored file in bytes.
    pub fn size(&self, id: &ObjectId) -> Result<u64, GitError> {
        Ok(self.objects.header(&id.to_string())?.ok_or_else(|| GitError::Missing(id.to_string()))?.size)
    }

    /// A stored file as git holds it, with no filter applied, unless it is longer than `limit`.
    pub fn read(&self, id: &ObjectId, limit: u64) -> Result<Vec<u8>, GitError> {
        self.objects.read(id, limit)
    }

    /// The GUID in each of these stored metas, in their order. It is much quicker than reading them one by one.
    pub fn guids_in(&self, metas: &[&ObjectId]) -> Result<Vec<Option<Guid>>, GitError> {
        self.objects.read_each(metas, MAX_META_BYTES, |bytes| guid_in_meta(&bytes?).ok())
    }

    /// The GUIDs that resolved in a commit, each with its asset's path. A meta without its asset gives none.
    pub fn guids(&self, commit: &Commit) -> Result<HashMap<Guid, String>, GitError> {
        let files = self.files(commit)?;
        let present: HashSet<&str> = files.iter().flat_map(|file| with_folders(&file.path)).collect();
        let (assets, metas): (Vec<&str>, Vec<&ObjectId>) = files
            .iter()
            .filter_map(|file| Some((paths::asset_of_meta(&file.path)?, file.stored.file()?)))
            .filter(|(asset, _)| present.contains(asset) && !asset.split('/').any(paths::is_hidden_name))
            .unzip();
        let guids = self.guids_in(&metas)?.into_iter().zip(assets);
        Ok(guids.rev().filter_map(|(guid, asset)| Some((guid?, asset.to_owned()))).collect())
    }
}

/// Git would look into a submodule by running there, under that repository's config.
const RAW_LISTING: [&str; 6] =
    ["--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules=dirty"];

fn with_folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(paths::parent(path)).filter(|parent| !parent.is_empty()))
}
