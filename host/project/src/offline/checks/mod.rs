//! The tools that look at a whole project. The bundled `project` plugin offers each under its own name.

pub(super) mod dependencies;
pub(super) mod event_calls;
pub(super) mod field_uses;
pub(super) mod inventory;
mod leftovers;
pub(super) mod metas;
pub(super) mod missing;
mod places;
mod pointers;
mod report;
mod text_references;
pub(super) mod unused;
mod usage;
pub(super) mod users;
