//! Answers read-only Editor tools from a project's saved files, in the live Editor's shapes.
//!
//! Imports run one way: from `batch` and `tools`, through the files that hold the tools, to what describes scenes,
//! scripts and assets, and last to `reader`.

mod arguments;
mod asset_type;
mod assets;
mod batch;
mod checks;
mod choose;
mod components;
mod console;
mod describe;
mod diff;
mod drift;
mod events;
mod field_changes;
mod fields;
mod handles;
mod layers;
mod materials;
mod objects;
mod outcome;
mod overrides;
mod package_contents;
mod query;
mod reader;
mod revision;
mod saved_scene;
mod scalars;
mod script_class;
mod script_types;
mod scriptables;
mod scripts;
mod session;
mod shaders;
mod texture_meta;
mod textures;
mod tools;
mod type_test;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use lru::LruCache;
use parking_lot::Mutex;
use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Answer, EditorCall, Failure};

use crate::check::OwnAsset;
use crate::diff::FileDiff;
use crate::disk::{Listener, Root};
use crate::index::Store;
use crate::project::Project;
use reader::{FileCaches, Reader};
use saved_scene::SceneCache;

const MAX_PROJECTS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// What is remembered of one project.
struct Caches {
    files: FileCaches,
    scenes: SceneCache,
}

/// The Editor that answers when Unity is closed. It remembers what it has parsed, within a budget.
pub struct OfflineEditor {
    projects: Mutex<LruCache<Vec<Root>, Arc<Caches>>>,
    index_folder: Option<PathBuf>,
}

/// One that stores nothing on disk.
impl Default for OfflineEditor {
    fn default() -> Self {
        Self { projects: Mutex::new(LruCache::new(MAX_PROJECTS)), index_folder: None }
    }
}

impl OfflineEditor {
    /// One that keeps each project's index in this folder for the next process. The folder may be deleted at any time.
    pub fn storing_in(index_folder: PathBuf) -> Self {
        Self { index_folder: Some(index_folder), ..Self::default() }
    }

    /// Whether saved files can answer this catalogue tool.
    pub fn answers(tool: &str) -> bool {
        tool == BATCH || tools::find(tool).is_ok()
    }

    /// Fails unless saved files can answer the call, and every command in it.
    pub fn check(call: &EditorCall) -> Result<(), Failure> {
        let mut commands = call.command().flatten().into_iter().filter(|command| command.tool != BATCH);
        commands.try_for_each(|command| tools::find(command.tool).map(drop))
    }

    /// Blocks while it reads files. `listener` hears from it while it indexes many.
    pub fn answer(&self, project: &Project, call: &EditorCall, listener: Option<Listener>) -> Result<Answer, Failure> {
        Self::check(call)?;
        let caches = self.caches(project);
        let mut reader = Reader::new(project, &caches.files);
        reader.disk.listener = listener;
        let outcome = batch::run(&reader, &caches.scenes, call.command());
        let warnings = reader.warnings.take();
        match outcome {
            Ok(result) => Ok(Answer { result, warnings }),
            Err(mut failure) => {
                failure.warnings = warnings;
                Err(failure)
            }
        }
    }

    /// How two versions of a file differ, as `asset.diff` gives it. `None` stands for no file. References are named
    /// from the project as it is on disk. Blocks while it reads files.
    pub fn compare(&self, project: &Project, path: &str, before: Option<&[u8]>, after: Option<&[u8]>) -> FileDiff {
        let caches = self.caches(project);
        diff::compare_bytes(&Reader::new(project, &caches.files), path, [before, after])
    }

    /// Those that have a GUID, sorted by path.
    pub fn own_assets(&self, project: &Project) -> Result<Vec<OwnAsset>, Failure> {
        checks::inventory::list(&Reader::new(project, &self.caches(project).files))
    }

    fn caches(&self, project: &Project) -> Arc<Caches> {
        let roots = &project.layout().roots;
        // The copy of a revision is gone before another process could use its index.
        let folder = self.index_folder.as_deref().filter(|_| project.revision().is_none());
        let new = || {
            let files = FileCaches::new(&Store::new(folder, roots));
            Arc::new(Caches { files, scenes: SceneCache::default() })
        };
        Arc::clone(self.projects.lock().get_or_insert(roots.to_vec(), new))
    }
}
