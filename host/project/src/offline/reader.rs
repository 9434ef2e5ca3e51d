//! One call's view of a project: its files through the caches, and the warnings that reading them raised.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use parking_lot::Mutex;
use scenegate_system::Stamp;
use scenegate_unity_files::paths::below;
use scenegate_unity_files::{
    Absences, Files, Guid, PACKAGE_CACHE, Packages, ReadError, SubAssets, UnityFile, Warnings, meta_guid,
};

use super::outcome::{Outcome, failed};
use super::revision::Revision;
use crate::cache::Cache;
use crate::csharp::{Declaration, Memo};
use crate::disk::Disk;
use crate::index::{Index, Listed, Stamps, Store};
use crate::project::Project;
use crate::scan::{Scan, Scanner};

pub(super) const MAX_FILE_BYTES: u64 = 256 << 20;

type Scanned = (Arc<Scan>, Arc<Stamps>);

/// What is remembered of one project's files.
pub(super) struct FileCaches {
    own: Mutex<Scanner>,
    cached_packages: Mutex<Scanner>,
    files: Cache<(Stamp, Arc<UnityFile>)>,
    pub sources: Cache<(Stamp, Arc<Vec<Arc<Declaration>>>)>,
    pub sub_assets: Cache<(Stamp, Arc<SubAssets>)>,
    pub index: Index,
}

impl FileCaches {
    pub fn new(store: &Store) -> Self {
        Self {
            own: Mutex::new(Scanner::new(store.table("guids"))),
            cached_packages: Mutex::new(Scanner::new(store.table("package-guids"))),
            files: Cache::new(64 << 20),
            sources: Cache::new(8 << 20),
            sub_assets: Cache::new(8 << 20),
            index: Index::new(store),
        }
    }
}

pub(super) struct Reader<'a> {
    pub project: &'a Project,
    pub disk: Disk,
    pub caches: &'a FileCaches,
    refused: &'a [(String, String)],
    /// What `look_up`, `parse` and `through` see in place of the disk.
    pub revision: Revision<'a>,
    own: Rc<OnceCell<Scanned>>,
    cached_packages: Rc<OnceCell<Scanned>>,
    packages: OnceCell<Packages>,
    absences: OnceCell<Absences>,
    paths: RefCell<HashMap<Guid, Vec<String>>>,
    pub types: Memo,
    pub warnings: Warnings,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a Project, caches: &'a FileCaches) -> Self {
        let layout = project.layout();
        Self {
            project,
            disk: Disk::open(&layout.roots),
            caches,
            refused: &layout.refused,
            revision: Revision::default(),
            own: Rc::default(),
            cached_packages: Rc::default(),
            packages: OnceCell::new(),
            absences: OnceCell::new(),
            paths: RefCell::default(),
            types: Memo::default(),
            warnings: Warnings::default(),
        }
    }

    /// The same project in a revision, with warnings of its own.
    pub fn in_revision(&self, revision: Revision<'a>) -> Self {
        let (own, cached_packages) = (Rc::clone(&self.own), Rc::clone(&self.cached_packages));
        Self { revision, own, cached_packages, ..Self::new(self.project, self.caches) }
    }

    /// For an answer that the folders which may not be reached could have changed.
    pub fn warn_of_refused_folders(&self) {
        self.all_refusals().for_each(|why| self.warnings.add(why));
    }

    pub fn all_refusals(&self) -> impl Iterator<Item = &String> {
        self.refused.iter().map(|(_, why)| why)
    }

    /// For an answer about one folder.
    pub fn warn_of_refused(&self, folder: &str) {
        self.refusals(folder).for_each(|why| self.warnings.add(why));
    }

    /// Why a folder, or folders below it, may not be reached.
    pub fn refusals(&self, folder: &str) -> impl Iterator<Item = &String> {
        let overlaps = move |path: &str| below(path, folder).is_some() || below(folder, path).is_some();
        self.refused.iter().filter(move |(path, _)| overlaps(path)).map(|(_, why)| why)
    }

    /// The project's own assets, as they are now.
    pub fn own(&self) -> &Arc<Scan> {
        &self.own_with_stamps().0
    }

    pub fn own_files(&self) -> Listed<'_> {
        let (scan, stamps) = self.own_with_stamps();
        (&scan.listing.files, stamps)
    }

    fn own_with_stamps(&self) -> &Scanned {
        self.own.get_or_init(|| {
            let roots = self.disk.roots().filter(|root| !["ProjectSettings", PACKAGE_CACHE].contains(root));
            self.caches.own.lock().current(&self.disk, &roots.collect::<Vec<_>>())
        })
    }

    /// The assets in the package cache, as they are now.
    pub fn cached_packages(&self) -> &Arc<Scan> {
        &self.cached_packages_with_stamps().0
    }

    pub fn cached_package_files(&self) -> Listed<'_> {
        let (scan, stamps) = self.cached_packages_with_stamps();
        (&scan.listing.files, stamps)
    }

    fn cached_packages_with_stamps(&self) -> &Scanned {
        self.cached_packages.get_or_init(|| {
            let roots = self.disk.roots().filter(|&root| root == PACKAGE_CACHE);
            self.caches.cached_packages.lock().current(&self.disk, &roots.collect::<Vec<_>>())
        })
    }

    pub fn packages(&self) -> &Packages {
        self.packages.get_or_init(|| Packages::read(&self.disk))
    }

    pub fn absences(&self) -> &Absences {
        self.absences.get_or_init(|| {
            let lacks_a_root = self.refused.iter().any(|(path, _)| !path.starts_with("Packages/"));
            let has_gaps = lacks_a_root || !self.own().listing.unread.is_empty();
            let former = self.project.check().into_iter().flat_map(|check| check.former_assets.keys().copied());
            Absences::new(&self.disk, self.packages(), has_gaps, &self.own().index).with_deleted(former)
        })
    }

    /// The asset with this GUID, and a warning if others have it too.
    pub fn look_up(&self, guid: Guid) -> Option<(String, Option<String>)> {
        let mut known = self.paths.borrow_mut();
        let on_disk = || self.remembered(guid).unwrap_or_else(|| self.search(guid));
        let paths = known.entry(guid).or_insert_with(|| self.revision.paths_of(guid, on_disk()));
        let (first, others) = paths.split_first()?;
        let warning = others.first().map(|other| {
            format!("{first} and {other} have the same GUID. The first was read, but Unity may keep either.")
        });
        Some((first.clone(), warning))
    }

    pub fn path_of(&self, guid: Guid) -> Option<String> {
        let (path, warning) = self.look_up(guid)?;
        warning.into_iter().for_each(|warning| self.warnings.add_detail(warning));
        Some(path)
    }

    /// Checking one remembered meta spares a walk of the whole project.
    fn remembered(&self, guid: Guid) -> Option<Vec<String>> {
        if self.own.get().is_some() {
            return None;
        }
        let mut scans =
            [&self.caches.own, &self.caches.cached_packages].into_iter().filter_map(|one| one.lock().last());
        let paths = scans.find_map(|scan| Some(paths_in(&scan, guid)).filter(|paths| !paths.is_empty()))?;
        let [path] = paths.as_slice() else { return None };
        let still_holds = self.disk.stamp(path).is_some() && meta_guid(&self.disk, &format!("{path}.meta")) == Ok(guid);
        still_holds.then_some(paths)
    }

    fn search(&self, guid: Guid) -> Vec<String> {
        let own = paths_in(self.own(), guid);
        if own.is_empty() { paths_in(self.cached_packages(), guid) } else { own }
    }

    /// The path as it is on disk, for one given in another letter case or as `Packages/<name>/…`.
    pub fn locate(&self, path: &str) -> Option<String> {
        self.packages().locate(&self.disk, path)
    }

    /// A file that the caller named.
    pub fn existing(&self, path: &str) -> Outcome<String> {
        let exact = self.disk.stamp(path).map(|_| path.to_owned());
        exact.or_else(|| self.locate(path)).ok_or_else(|| {
            self.warn_of_refused_folders();
            failed(format!("{path} does not exist. Use asset.find to search for it."))
        })
    }

    pub fn parse(&self, path: &str) -> Result<Arc<UnityFile>, ReadError> {
        let on_disk = || self.through(&self.caches.files, path, UnityFile::weight, UnityFile::parse);
        self.revision.parse(path, MAX_FILE_BYTES).unwrap_or_else(on_disk)
    }

    /// What an importer makes of a file. Nothing, if its meta cannot be read.
    pub fn sub_assets(&self, path: &str) -> Arc<SubAssets> {
        let read = |bytes| Ok(SubAssets::read(UnityFile::parse_headerless(bytes)?.first_body()));
        self.through(&self.caches.sub_assets, &format!("{path}.meta"), SubAssets::weight, read).unwrap_or_default()
    }

    /// What `make` makes of a file's bytes, from the cache while the file is unchanged.
    pub fn through<T>(
        &self,
        cache: &Cache<(Stamp, Arc<T>)>,
        path: &str,
        weight: fn(&T) -> usize,
        make: impl FnOnce(Vec<u8>) -> Result<T, ReadError>,
    ) -> Result<Arc<T>, ReadError> {
        if let Some(bytes) = self.revision.read(path, MAX_FILE_BYTES) {
            return Ok(Arc::new(make(bytes?)?));
        }
        cache.in_turn(path, || {
            let stamp = self.disk.stamp(path).filter(|stamp| stamp.is_settled());
            if let Some((_, value)) = cache.get(path).filter(|(earlier, _)| Some(*earlier) == stamp) {
                return Ok(value);
            }
            let value = Arc::new(make(self.disk.read(path, MAX_FILE_BYTES)?)?);
            if let Some(stamp) = stamp {
                cache.put(path, (stamp, Arc::clone(&value)), weight(&value));
            }
            Ok(value)
        })
    }
}

fn paths_in(scan: &Scan, guid: Guid) -> Vec<String> {
    scan.index.with_guid(guid).map(|asset| asset.path.clone()).collect()
}
