//! The tool catalogue, and the gate that every call passes.
//!
//! A caller's name and arguments become a [`Call`]; [`decide`] classifies it; only a [`Decision`] yields the
//! [`EditorCall`] or [`PluginRun`] that a back end accepts. Nothing here does I/O.

mod allowed;
mod allowlist;
mod batch_report;
mod call;
pub mod catalogue;
mod decision;
mod digest;
mod json_size;
mod limits;
mod manifest;
pub mod names;
mod outcome;
mod parties;
mod paths;
pub mod pipeline;
mod plan;
mod progress;
mod refusal;
mod result_schema;
mod signature;
pub mod stock;

pub use allowed::{Allowed, Command, EditorCall, PluginRun};
pub use allowlist::{Allowlist, AllowlistEntry};
pub use batch_report::BatchReport;
pub use call::{Call, Surroundings};
pub use decision::{Consent, Decision, Policy, Reason, Risk, Verdict, decide};
pub use digest::Digest;
pub use json_size::check_value_count;
pub use limits::Limits;
pub use manifest::{DeclaredTool, Manifest, Plugin, PluginTool};
pub use outcome::{Answer, Change, Code, Failure, Obstacle, warnings_of};
pub use parties::{Approver, Caller};
pub use plan::{PlannedCall, PlannedChange};
pub use progress::{Progress, Question};
pub use signature::{Param, Signature};

/// A JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;
