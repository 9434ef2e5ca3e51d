//! Studio files. A project's own has no effect: only the copy that `sync` has accepted into the home does.

mod accepted;
mod file;
mod in_force;
mod write;

pub use accepted::{Accepted, AcceptedPlugin, StudioStore};
pub use file::{STUDIO_FILE, StudioFile, StudioPlugin};
pub use in_force::{Reached, Studio, Studios};
