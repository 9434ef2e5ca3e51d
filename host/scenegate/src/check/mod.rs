//! The parts of `scenegate check`: running the tools, telling new findings from known ones, and the reports.

mod baseline;
mod finding;
mod github;
mod junit;
mod matching;
mod print;
mod report;
mod revision;
mod runner;
mod sarif;

pub use baseline::Baseline;
pub use finding::Severity;
pub use matching::match_known;
pub use print::Format;
pub use report::Report;
pub use revision::Revision;
pub use runner::{Runner, Tool};
