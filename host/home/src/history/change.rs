//! A recorded change, as `scenegate changes` and the console show it.

use scenegate_gate::{CannotRevert, Digest, Object};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    #[serde(flatten)]
    pub call: CallFacts,
    /// Sorted by path. A folder is listed only if nothing in it is.
    pub files: Vec<ChangedFile>,
    /// What it did to objects in the Editor's memory, and no later change has saved. Unity's Undo takes these back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsaved: Vec<ObjectChange>,
    /// The same, where a later change wrote the scene or prefab. Reverting that change takes these back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub saved: Vec<ObjectChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cannot_revert: Option<CannotRevert>,
    /// In sentences, why `files` may hold someone else's edit: the call was cut off, or ran beside another.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Of a revert: the changes that it took back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reverts: Vec<String>,
    /// The revert that took it back, unless that was reverted in turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverted_by: Option<String>,
}

/// Which call made a change.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CallFacts {
    /// The audit log's.
    pub id: String,
    /// In the audit log's form, which sorts as text.
    pub time: String,
    /// The name of the caller's token.
    pub agent: Option<String>,
    /// What the caller called itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    /// `revert` for a revert.
    pub tool: String,
    /// The id of the plugin's run or the plan that made the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_tool: Option<String>,
    /// Its canonical folder. `None` if the Editor did not say.
    pub project: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChangedFile {
    /// With links resolved. Relative to the project, unless it lies in one of `linked_folders`.
    pub path: String,
    pub change: FileChange,
    /// Whether a revert can put back what was there.
    pub kept: bool,
    /// Where a moved file was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Version>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Version>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FileChange {
    Added,
    Removed,
    Changed,
    Moved,
}

/// What was at a path.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Version {
    File {
        bytes: u64,
        /// `None` if it was not read.
        sha256: Option<Digest>,
        /// Its Unix permissions.
        mode: Option<u32>,
    },
    Folder,
    Link {
        target: String,
    },
    /// A pipe or a device, a folder that cannot be listed, or a name that is not Unicode.
    Other,
}

/// One command's change to an object.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ObjectChange {
    pub tool: String,
    pub parameters: Object,
    /// The object's path in its hierarchy. This and the next three are there if the add-on gave them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// The scene or prefab that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
    /// The id of the change that wrote its file next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_by: Option<String>,
}

/// `null` is a value too: an empty reference.
fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(value).map(Some)
}

/// One side of a changed file.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// There was no file: nothing, a folder or a link.
    Absent,
    Bytes(Vec<u8>),
    /// The store lacks it, or it is larger than the caller would take.
    Unavailable {
        bytes: u64,
    },
}

/// Which changes to list or to revert. The default is all.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    /// The id of a run or a plan stands for all its changes. An id that matches nothing is an error.
    pub ids: Vec<String>,
    /// A token's name, or the agent id of a caller without a named token.
    pub agent: Option<String>,
    /// In the form of [`CallFacts::time`].
    pub since: Option<String>,
    pub until: Option<String>,
    /// A glob as in `write_paths`, or a folder. It picks whole changes, each with all its files.
    pub path: Option<String>,
    /// A canonical folder.
    pub project: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Changes {
    /// Oldest first.
    pub changes: Vec<Change>,
    /// What the list may lack, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RevertRequest {
    /// It must have `ids`, or `agent` and `since`. Without `ids`, changes that have been reverted are passed over.
    pub filter: Filter,
    /// Leave the files that were not kept as they are, and revert the rest.
    pub skip_unkept: bool,
}

/// What a revert would do, or has done.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Revert {
    /// Set once it has been done: its own id in the history.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub project: Option<String>,
    /// The ids of the changes that it takes back, newest first.
    pub changes: Vec<String>,
    /// What it does to each file.
    pub files: Vec<RevertedFile>,
    /// In sentences. With any, nothing is touched.
    pub obstacles: Vec<String>,
    /// Whether `skip_unkept` would lift some of them.
    pub can_skip_unkept: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct RevertedFile {
    pub path: String,
    /// `Added` for a file that comes back.
    pub change: FileChange,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

/// A baseline that is being taken.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct BaselineProgress {
    pub project: String,
    /// Files.
    pub done: u64,
    pub total: u64,
}
