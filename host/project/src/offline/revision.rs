//! A project at another time, given as the files in which it differs from the disk.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use scenegate_unity_files::{Guid, ReadError, UnityFile, meta_guid, paths};

use crate::disk::Disk;
use crate::git::{ChangedFile, GitError, ObjectId, Repository};

/// The default is the disk itself.
#[derive(Default)]
pub(super) struct Revision<'a> {
    /// `None` for a file that the revision lacks.
    files: HashMap<String, Option<(&'a Repository, ObjectId)>>,
    /// The assets that the disk's metas do not tell of.
    assets: HashMap<Guid, String>,
    parsed: RefCell<HashMap<String, Arc<UnityFile>>>,
}

impl<'a> Revision<'a> {
    /// `changed` is what has changed since a commit.
    pub fn before(changed: &[ChangedFile], repository: &'a Repository, disk: &Disk) -> Result<Self, GitError> {
        let stored = |file: &ChangedFile| Some((repository, file.before.as_ref()?.file()?.clone()));
        let files: HashMap<_, _> = changed.iter().map(|file| (file.path.clone(), stored(file))).collect();

        let (owners, metas): (Vec<&str>, Vec<&ObjectId>) = changed
            .iter()
            .filter_map(|file| Some((paths::asset_of_meta(&file.path)?, file.before.as_ref()?.file()?)))
            .unzip();
        let with_stored_meta = repository.guids_in(&metas)?.into_iter().zip(owners);
        // An asset that was deleted without its meta.
        let with_meta_on_disk = changed.iter().filter(|file| disk.stamp(&file.path).is_none()).filter_map(|file| {
            let meta = Some(format!("{}.meta", file.path)).filter(|meta| !files.contains_key(meta))?;
            Some((meta_guid(disk, &meta).ok(), file.path.as_str()))
        });
        let assets = with_stored_meta
            .chain(with_meta_on_disk)
            .filter(|(_, path)| !matches!(files.get(*path), Some(None)) && !path.split('/').any(paths::is_hidden_name))
            .filter_map(|(guid, path)| Some((guid?, path.to_owned())))
            .collect();
        Ok(Self { files, assets, parsed: RefCell::default() })
    }

    /// The assets with this GUID, given those that have it on disk.
    pub fn paths_of(&self, guid: Guid, mut on_disk: Vec<String>) -> Vec<String> {
        on_disk.retain(|path| {
            !matches!(self.files.get(path), Some(None)) && !self.files.contains_key(&format!("{path}.meta"))
        });
        self.assets.get(&guid).cloned().into_iter().chain(on_disk).collect()
    }

    /// `None` for a file that is as on disk.
    pub fn read(&self, path: &str, limit: u64) -> Option<Result<Vec<u8>, ReadError>> {
        let Some((repository, id)) = self.files.get(path)? else { return Some(Err(ReadError::NotFound)) };
        Some(repository.read(id, limit).map_err(|error| ReadError::Io(error.to_string())))
    }

    /// `None` for a file that is as on disk.
    pub fn parse(&self, path: &str, limit: u64) -> Option<Result<Arc<UnityFile>, ReadError>> {
        let known = self.parsed.borrow().get(path).cloned();
        known.map(Ok).or_else(|| {
            let file = self.read(path, limit)?.and_then(UnityFile::parse).map(Arc::new);
            Some(file.inspect(|file| drop(self.parsed.borrow_mut().insert(path.to_owned(), Arc::clone(file)))))
        })
    }

    /// Runs `read` while `path` stands for this file.
    pub fn with_file<T>(&self, path: &str, file: UnityFile, read: impl FnOnce() -> T) -> T {
        self.parsed.borrow_mut().insert(path.to_owned(), Arc::new(file));
        let result = read();
        self.parsed.borrow_mut().remove(path);
        result
    }
}
