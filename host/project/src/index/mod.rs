//! The index of a project: what each file mentions, which objects it holds, and which types each script declares.
//!
//! A table is built when a call first needs it. Later calls read only the files that have changed.

mod backlinks;
mod links;
mod mentions;
mod table;

use std::sync::{Arc, LazyLock, Weak};

use parking_lot::Mutex;
use scenegate_unity_files::{Files, Guid, ReadError, paths};
use serde::{Deserialize, Serialize};

use crate::csharp::Headings;
use crate::disk::Disk;
use backlinks::Backlinks;
pub(crate) use links::Target;
use mentions::BinarySearch;
pub(crate) use mentions::Mentions;
pub(crate) use table::{Listed, Rows, Stamps, Store, Table};

const MAX_SCRIPT_BYTES: u64 = 32 << 20;

/// The objects of a serialised file, and what they point at. Each list is sorted.
#[derive(Deserialize, Serialize)]
pub(crate) struct Objects {
    pub ids: Box<[i64]>,
    /// The GUID and file id of each object in another asset.
    pub targets: Box<[(Guid, i64)]>,
    /// Those that it has instances of.
    pub prefabs: Box<[Guid]>,
    /// Whether it points at an object of its own that it lacks, or has a component without a script.
    pub has_loose_ends: bool,
}

/// With the rows that it was made from.
type Derived<T> = (Weak<Rows<Mentions>>, Arc<T>);

pub(crate) struct Index {
    objects: Table<Objects>,
    assets: Table<Mentions>,
    backlinks: Mutex<Option<Derived<Backlinks>>>,
    unwatched: Table<Mentions>,
    binary: Table<Vec<Guid>>,
    own_scripts: Table<Headings>,
    package_scripts: Table<Headings>,
}

impl Index {
    pub fn new(store: &Store) -> Self {
        Self {
            objects: store.table("objects"),
            assets: store.table("mentions"),
            backlinks: Mutex::default(),
            unwatched: store.table("unwatched-mentions"),
            binary: store.table("binary-mentions"),
            own_scripts: store.table("scripts"),
            package_scripts: store.table("package-scripts"),
        }
    }

    pub fn mentions(&self, disk: &Disk, listed: Listed<'_>) -> Arc<Rows<Mentions>> {
        self.assets.current(disk, listed, Mentions::may_be_in, |path| Mentions::read(disk, path))
    }

    /// `rows` are those of [`Self::mentions`].
    pub fn backlinks(&self, rows: &Arc<Rows<Mentions>>) -> Arc<Backlinks> {
        let mut last = self.backlinks.lock();
        last.take_if(|(source, _)| source.as_ptr() != Arc::as_ptr(rows));
        Arc::clone(&last.get_or_insert_with(|| (Arc::downgrade(rows), Arc::new(Backlinks::of(rows)))).1)
    }

    pub fn objects(
        &self,
        disk: &Disk,
        listed: Listed<'_>,
        read: fn(&Disk, &str) -> Result<Objects, ReadError>,
    ) -> Arc<Rows<Objects>> {
        self.objects.current(disk, listed, paths::is_serialised, |path| read(disk, path))
    }

    /// For files that no scan covers, so that each must be looked at.
    pub fn unwatched_mentions(&self, disk: &Disk, files: &[String]) -> Arc<Rows<Mentions>> {
        let listed = (files, &Stamps::take(disk, files));
        self.unwatched.current(disk, listed, Mentions::may_be_in, |path| Mentions::read(disk, path))
    }

    /// Any 16 bytes could be a GUID, so in binary files only the `known` ones are looked for.
    pub fn binary_mentions(&self, disk: &Disk, files: &[String], known: &[Guid]) -> Arc<Rows<Vec<Guid>>> {
        let listed = (files, &Stamps::take(disk, files).with_inputs(known));
        let search = LazyLock::new(|| BinarySearch::new(known));
        self.binary.current(disk, listed, |_| true, |path| search.run(disk, path))
    }

    pub fn own_scripts(&self, disk: &Disk, listed: Listed<'_>) -> Arc<Rows<Headings>> {
        scripts(&self.own_scripts, disk, listed)
    }

    pub fn package_scripts(&self, disk: &Disk, listed: Listed<'_>) -> Arc<Rows<Headings>> {
        scripts(&self.package_scripts, disk, listed)
    }
}

fn scripts(table: &Table<Headings>, disk: &Disk, listed: Listed<'_>) -> Arc<Rows<Headings>> {
    let read = |path: &str| -> Result<Headings, ReadError> {
        Ok(Headings::read(&encoding_rs::UTF_8.decode(&disk.read(path, MAX_SCRIPT_BYTES)?).0))
    };
    table.current(disk, listed, |path| paths::has_extension(path, &["cs"]), read)
}
