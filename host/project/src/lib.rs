//! A saved Unity project: which of its folders may be reached, and the offline Editor that answers from them.
//!
//! Nothing here writes to a project. Every project file is opened through a `cap_std` handle on one of those folders.

mod cache;
mod check;
mod csharp;
pub mod diff;
mod disk;
pub mod git;
mod index;
mod offline;
mod project;
mod revision_copy;
mod scan;
pub mod unitypackage;
mod watch;

pub use check::{Check, OwnAsset};
pub use disk::Listener;
pub use offline::OfflineEditor;
pub use project::{Mounts, Project, ProjectError, enclosing_project};
pub use revision_copy::{CopyError, copy_revision};
pub use scenegate_unity_files::Guid;
pub use watch::Watch;
