//! The tool catalogue, and the gate that every call passes.
//!
//! A caller's name and arguments become a [`Call`]; [`decide`] classifies it; only a [`Decision`] yields the
//! [`EditorCall`] or [`PluginRun`] that a back end accepts. A caller's [`Profile`]s narrow that decision. Nothing here does I/O.

mod allowed;
mod allowlist;
mod asks;
mod batch_report;
mod call;
mod cannot_revert;
pub mod catalogue;
mod decision;
mod digest;
mod effect;
pub mod file_kinds;
mod footprint;
mod json_size;
mod limits;
mod manifest;
pub mod names;
mod outcome;
mod parties;
mod paths;
pub mod pipeline;
pub mod plain_text;
mod plan;
mod preview;
mod profile;
mod progress;
mod refusal;
mod result_schema;
mod ruling;
mod signature;
pub mod stock;
mod surroundings;
mod tool_rule;
mod touches;
mod write_path;

pub use allowed::{Allowed, Command, EditorCall, PluginRun, RevertCall};
pub use allowlist::{Allowlist, AllowlistEntry, Build, Lapse};
pub use asks::{Asks, Signer, ToolAsks};
pub use batch_report::BatchReport;
pub use call::Call;
pub use cannot_revert::{CannotRevert, NotKept};
pub use decision::{Consent, Decision, Policy, Reason, Risk, Verdict, decide};
pub use digest::Digest;
pub use effect::{Effect, Reach};
pub use json_size::check_value_count;
pub use limits::Limits;
pub use manifest::{DeclaredTool, Manifest, Plugin, PluginTool};
pub use outcome::{Answer, Change, Code, Failure, Obstacle, warnings_of};
pub use parties::{Approver, Caller};
pub use paths::{is_add_on_config, writable_path};
pub use plan::{PlannedCall, PlannedChange};
pub use preview::{Caution, Preview, StepGroup, StepPreview, TextDiff, Users, ValueChange};
pub use profile::{BUILT_IN_PROFILES, Permission, Profile, ProfileSummary};
pub use progress::{Progress, Question};
pub use ruling::{Confinement, Ruling};
pub use signature::{Param, Signature};
pub use surroundings::{Addon, OnDisk, Site, Surroundings};
pub use tool_rule::ToolRule;
pub use touches::{NamedFile, Touches};
pub use write_path::WritePath;

/// A JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;
