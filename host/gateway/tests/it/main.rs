//! The path of a call as a library, with no entrance in front of it: typed requests in, typed replies out.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a test's helpers may panic")]

mod path;
mod rig;
