//! The index of a project: what each file mentions, which objects it holds, and which types each script declares.
//!
//! A table is built when a call first needs it. Later calls read only the files that have changed.

mod links;
mod mentions;
mod table;

use std::sync::{Arc, LazyLock};

use scenegate_unity_files::{Files, Guid, ReadError, paths};
use serde::{Deserialize, Serialize};

use crate::csharp::Headings;
use crate::disk::Disk;
pub(crate) use links::Target;
use mentions::BinarySearch;
pub(crate) use mentions::Mentions;
pub(crate) use table::{Rows, Store, Table, Version};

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

pub(crate) struct Index {
    objects: Table<Objects>,
    assets: Table<Mentions>,
    unwatched: Table<Mentions>,
    binary: Table<Vec<Guid>>,
    own_scripts: Table<Headings>,
    package_scripts: Table<Headings>,
}

/// Some files, and the generation of the scan that found them.
pub(crate) type Listed<'a> = (&'a [String], u64);

fn watched(generation: u64) -> Version {
    Version { generation: Some(generation), inputs: 0 }
}

impl Index {
    pub fn new(store: &Store) -> Self {
        Self {
            objects: store.table("objects"),
            assets: store.table("mentions"),
            unwatched: store.table("unwatched-mentions"),
            binary: store.table("binary-mentions"),
            own_scripts: store.table("scripts"),
            package_scripts: store.table("package-scripts"),
        }
    }

    pub fn mentions(&self, disk: &Disk, (files, generation): Listed<'_>) -> Arc<Rows<Mentions>> {
        let searched = || files.iter().filter(|path| Mentions::may_be_in(path)).collect();
        self.assets.current(disk, watched(generation), searched, |path| Mentions::read(disk, path))
    }

    pub fn objects(
        &self,
        disk: &Disk,
        (files, generation): Listed<'_>,
        read: fn(&Disk, &str) -> Result<Objects, ReadError>,
    ) -> Arc<Rows<Objects>> {
        let serialised = || files.iter().filter(|path| paths::is_serialised(path)).collect();
        self.objects.current(disk, watched(generation), serialised, |path| read(disk, path))
    }

    /// For files that no scan covers, so that each must be looked at.
    pub fn unwatched_mentions(&self, disk: &Disk, files: &[String]) -> Arc<Rows<Mentions>> {
        let searched = || files.iter().filter(|path| Mentions::may_be_in(path)).collect();
        self.unwatched.current(disk, Version::default(), searched, |path| Mentions::read(disk, path))
    }

    /// Any 16 bytes could be a GUID, so in binary files only the `known` ones are looked for.
    pub fn binary_mentions(&self, disk: &Disk, files: &[String], known: &[Guid]) -> Arc<Rows<Vec<Guid>>> {
        let version = Version { generation: None, inputs: table::fingerprint(known) };
        let search = LazyLock::new(|| BinarySearch::new(known));
        self.binary.current(disk, version, || files.iter().collect(), |path| search.run(disk, path))
    }

    pub fn own_scripts(&self, disk: &Disk, listed: Listed<'_>) -> Arc<Rows<Headings>> {
        scripts(&self.own_scripts, disk, listed)
    }

    pub fn package_scripts(&self, disk: &Disk, listed: Listed<'_>) -> Arc<Rows<Headings>> {
        scripts(&self.package_scripts, disk, listed)
    }
}

fn scripts(table: &Table<Headings>, disk: &Disk, (files, generation): Listed<'_>) -> Arc<Rows<Headings>> {
    let scripts = || files.iter().filter(|path| paths::has_extension(path, &["cs"])).collect();
    let read = |path: &str| -> Result<Headings, ReadError> {
        Ok(Headings::read(&encoding_rs::UTF_8.decode(&disk.read(path, MAX_SCRIPT_BYTES)?).0))
    };
    table.current(disk, watched(generation), scripts, read)
}
