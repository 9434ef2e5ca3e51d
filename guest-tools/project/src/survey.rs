//! One run's knowledge of the project: its files, their GUIDs, and those that have been parsed.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use scenegate_sdk::{Context, Result};
use scenegate_unity_files::scene::{Prefabs, Scene, SceneError};
use scenegate_unity_files::{
    Absences, Asset, AssetIndex, Files, Guid, Hidden, Listing, PACKAGE_CACHE, Packages, ReadError, UnityFile, Warnings,
    meta_guid,
};

use crate::disk::Disk;

// These three keep a run within the sandbox's default 256 MiB.
const MAX_PARSED_BYTES: u64 = 40 << 20;
const MAX_CACHED_BYTES: usize = 32 << 20;
const MAX_EXPANSION: u64 = 400_000;

const FILES_PER_PROGRESS_LINE: usize = 512;

/// Reports progress through a list of files.
pub fn tracked<T>(context: &Context, all: impl ExactSizeIterator<Item = T>, text: &str) -> impl Iterator<Item = T> {
    let total = all.len();
    all.enumerate().map(move |(done, item)| {
        if done % FILES_PER_PROGRESS_LINE == 0 && total > FILES_PER_PROGRESS_LINE {
            context.progress(done, total, text);
        }
        item
    })
}

pub struct Survey<'a> {
    pub context: &'a Context,
    pub disk: Disk,
    pub packages: Packages,
    own: OnceCell<(Listing, AssetIndex)>,
    cached_packages: OnceCell<AssetIndex>,
    /// GUIDs that a scan has seen in passing, which spares indexing the project to look one up.
    seen: RefCell<HashMap<Guid, String>>,
    parsed: RefCell<HashMap<String, Arc<UnityFile>>>,
    parsed_weight: Cell<usize>,
    pub warnings: Warnings,
}

impl<'a> Survey<'a> {
    pub fn new(context: &'a Context) -> Result<Self> {
        let disk = Disk::new(context.project());
        disk.list("Assets").map_err(|error| format!("The project's Assets folder cannot be read: {error}."))?;
        let packages = Packages::read(&disk);
        let warnings = Warnings::default();
        packages.warnings.iter().for_each(|warning| warnings.add_detail(warning));
        Ok(Self {
            context,
            disk,
            warnings,
            packages,
            own: OnceCell::new(),
            cached_packages: OnceCell::new(),
            seen: RefCell::default(),
            parsed: RefCell::default(),
            parsed_weight: Cell::new(0),
        })
    }

    pub fn walk(&self, roots: &[impl AsRef<str>], hidden: Hidden) -> Listing {
        let listing = Listing::walk(&self.disk, roots, hidden);
        listing.unread.iter().for_each(|(_, warning)| self.warnings.add_detail(warning));
        listing
    }

    fn index_of(&self, listing: &Listing) -> AssetIndex {
        let mut progress = tracked(self.context, 0..listing.files.len() / 2, "Reading GUIDs");
        AssetIndex::new(listing, |meta| {
            progress.next();
            meta_guid(&self.disk, meta)
        })
    }

    fn own(&self) -> &(Listing, AssetIndex) {
        self.own.get_or_init(|| {
            let listing = self.walk(&self.packages.own_roots(), Hidden::Skip);
            let index = self.index_of(&listing);
            (listing, index)
        })
    }

    /// The project's own assets: all but those in the package cache.
    pub fn index(&self) -> &AssetIndex {
        &self.own().1
    }

    pub fn absences(&self) -> Absences {
        let (listing, index) = self.own();
        Absences::new(&self.disk, &self.packages, !listing.unread.is_empty(), index)
    }

    pub fn asset(&self, guid: Guid) -> Option<&Asset> {
        self.index().with_guid(guid).next().or_else(|| self.in_package_cache(guid))
    }

    fn in_package_cache(&self, guid: Guid) -> Option<&Asset> {
        let index = self.cached_packages.get_or_init(|| self.index_of(&self.walk(&[PACKAGE_CACHE], Hidden::Skip)));
        index.with_guid(guid).next()
    }

    /// Takes the GUIDs of all the project's own metas from a scan that has read them anyway.
    pub fn learn(&self, guids: HashMap<Guid, String>) {
        self.seen.replace(guids);
    }

    pub fn path_of(&self, guid: Guid) -> Option<String> {
        let seen = self.seen.borrow();
        match seen.get(&guid) {
            Some(path) => Some(path.clone()),
            None if seen.is_empty() => Some(self.asset(guid)?.path.clone()),
            None => Some(self.in_package_cache(guid)?.path.clone()),
        }
    }

    /// The file or folder that a caller named, as it is spelled on disk.
    pub fn locate(&self, path: &str) -> Result<String> {
        self.packages.locate(&self.disk, &path.trim().replace('\\', "/")).ok_or_else(|| {
            format!(
                "{path} does not exist. Give a path from the project's folder, such as Assets/Prefabs/Player.prefab."
            )
            .into()
        })
    }

    /// The folder or file that limits a report, if the caller named one.
    pub fn scope(&self, path: Option<&str>) -> Result<impl Fn(&str) -> bool + use<>> {
        let scope = path.filter(|path| !path.is_empty()).map(|path| self.locate(path)).transpose()?;
        Ok(move |path: &str| {
            scope.as_ref().is_none_or(|scope| scenegate_unity_files::paths::below(path, scope).is_some())
        })
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.disk.read(path, MAX_PARSED_BYTES)
    }

    pub fn parse(&self, path: &str) -> Result<Arc<UnityFile>, ReadError> {
        if let Some(file) = self.parsed.borrow().get(path) {
            return Ok(Arc::clone(file));
        }
        let file = Arc::new(UnityFile::parse(self.read(path)?)?);
        if file.weight() <= MAX_CACHED_BYTES / 4 {
            if self.parsed_weight.get() + file.weight() > MAX_CACHED_BYTES {
                self.parsed.take();
                self.parsed_weight.take();
            }
            self.parsed_weight.update(|weight| weight + file.weight());
            self.parsed.borrow_mut().insert(path.to_owned(), Arc::clone(&file));
        }
        Ok(file)
    }

    pub fn expand(&self, path: &str, file: &Arc<UnityFile>) -> Result<Scene, SceneError> {
        Scene::expand(path, Arc::clone(file), &mut Sources { survey: self, weight: file.weight() })
    }
}

struct Sources<'a> {
    survey: &'a Survey<'a>,
    /// Of the files that the expansion holds.
    weight: usize,
}

impl Prefabs for Sources<'_> {
    fn path_of(&mut self, guid: Guid) -> Option<String> {
        self.survey.path_of(guid)
    }

    fn parse(&mut self, path: &str) -> Result<Arc<UnityFile>, ReadError> {
        if self.weight as u64 > 2 * MAX_PARSED_BYTES {
            return Err(ReadError::TooLarge(MAX_PARSED_BYTES));
        }
        self.survey.parse(path).inspect(|file| self.weight += file.weight())
    }

    fn max_work(&self) -> u64 {
        MAX_EXPANSION
    }
}
