//! Where plugins come from. The folders are looked at for each call.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use scenegate_gate::{Digest, names};

use crate::origin::Bundled;
use crate::{Origin, Stamp};

type Files = Arc<Vec<(String, PathBuf)>>;

/// In order of precedence: the named folders, a project's, the user's, the bundled plugins.
pub struct Sources {
    named_folders: Vec<PathBuf>,
    user_folder: PathBuf,
    bundled: &'static [(&'static str, &'static [u8])],
    listings: Remembered<Files>,
    digests: Remembered<Option<Digest>>,
}

/// A project's own plugins, which count only with the operator's trust.
pub struct ProjectPlugins<'a> {
    pub folder: PathBuf,
    /// Names and digests.
    pub trusted: Vec<(&'a str, Digest)>,
    pub max_bytes: usize,
}

/// What was made of each path, for as long as its stamp stays.
#[derive(Default)]
struct Remembered<T>(Mutex<HashMap<PathBuf, (Stamp, T)>>);

impl<T: Clone + Default> Remembered<T> {
    fn get(&self, path: &Path, make: impl FnOnce() -> T) -> T {
        let Some(stamp) = Stamp::of(path) else { return T::default() };
        if let Some((_, value)) = self.0.lock().get(path).filter(|(seen, _)| *seen == stamp) {
            return value.clone();
        }
        let is_settled = stamp.is_settled();
        let value = make();
        if is_settled {
            self.0.lock().insert(path.into(), (stamp, value.clone()));
        }
        value
    }
}

impl Sources {
    pub fn new(
        named_folders: Vec<PathBuf>,
        user_folder: PathBuf,
        bundled: &'static [(&'static str, &'static [u8])],
    ) -> Self {
        Self { named_folders, user_folder, bundled, listings: Remembered::default(), digests: Remembered::default() }
    }

    /// The first file of each name.
    pub fn all(&self, project: Option<&ProjectPlugins<'_>>) -> BTreeMap<String, Origin> {
        let folders =
            self.named_folders.iter().chain(project.map(|project| &project.folder)).chain([&self.user_folder]);
        let in_folders = folders.flat_map(|folder| Self::files_in(folder)).map(|(name, _)| name);
        let names = in_folders.chain(self.bundled.iter().map(|(name, _)| (*name).to_owned()));
        names.filter_map(|name| Some((self.find(&name, project)?, name))).map(|(origin, name)| (name, origin)).collect()
    }

    pub fn find(&self, name: &str, project: Option<&ProjectPlugins<'_>>) -> Option<Origin> {
        let bundled = || self.bundled.iter().find(|(bundled, _)| *bundled == name);
        (self.named_folders.iter().find_map(|folder| self.file_in(folder, name)).map(Origin::File))
            .or_else(|| self.trusted_file(project?, name))
            .or_else(|| self.file_in(&self.user_folder, name).map(Origin::File))
            .or_else(|| bundled().map(|(_, bytes)| Origin::Bundled(Bundled(bytes))))
    }

    fn trusted_file(&self, project: &ProjectPlugins<'_>, name: &str) -> Option<Origin> {
        let mut digests = project.trusted.iter().filter(|(trusted, _)| names::fold(trusted) == name).peekable();
        digests.peek()?;
        let file = self.file_in(&project.folder, name)?;
        let digest = self.digests.get(&file, || Some(Origin::File(file.clone()).read(project.max_bytes).ok()?.0))?;
        digests.any(|(_, trusted)| *trusted == digest).then_some(Origin::Project(file, digest))
    }

    fn file_in(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let files = self.listings.get(folder, || Arc::new(Self::files_in(folder)));
        files.iter().find(|(claimed, _)| claimed == name).map(|(_, file)| file.clone())
    }

    /// The plugin files in a folder, by the name that each claims. Names ignore case, as Windows and macOS do.
    pub fn files_in(folder: &Path) -> Vec<(String, PathBuf)> {
        let claimed_name = |entry: fs::DirEntry| {
            let name = names::fold(entry.file_name().to_string_lossy().to_lowercase().strip_suffix(".wasm")?);
            // Hidden files are the litter of editors and of macOS.
            (!name.starts_with('.')).then(|| (name, entry.path()))
        };
        let mut files: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(claimed_name).collect();
        // Descending, so that of two spellings the lower-case one comes first.
        files.sort_by(|left, right| right.cmp(left));
        files
    }
}
