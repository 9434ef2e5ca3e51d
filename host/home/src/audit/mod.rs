//! The audit log: one line of JSON for each call, refusal, nested Editor call and operator's edit.
//!
//! Every line goes to `audit.jsonl`, which rotates by size. Changes, denials and edits also go to a file for each day,
//! where no number of reads can push them out.

mod append;
mod kept;
mod line;
mod log;
mod parameters;
mod reader;
mod record;
mod rolling;

pub use line::{Line, Outcome};
pub use log::{AuditLog, Retention, Written};
pub use parameters::{Parameters, cut};
pub use reader::{AuditReader, Place};
pub use record::Record;
