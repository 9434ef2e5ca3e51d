//! What `scenegate check` knows of a project's past, and an ordinary call does not.

use std::collections::HashMap;
use std::path::PathBuf;

use scenegate_unity_files::Guid;

/// One of the project's own assets.
pub struct OwnAsset {
    pub path: String,
    pub guid: Guid,
    /// Whether another file mentions its GUID.
    pub is_used: bool,
}

/// Marks a call as part of a check.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// The GUIDs that the project's own assets once had, with their paths where those are known.
    pub former_assets: HashMap<Guid, Option<String>>,
    /// A folder from `copy_revision`, which is read in place of the project's own folders.
    pub revision: Option<PathBuf>,
}
