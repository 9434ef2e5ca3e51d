//! The offline Editor at this crate's boundary. Every reply that a test gets is first held to its tool's result schema.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a test's helpers may panic")]

mod agreement;
mod diff;
mod freshness;
mod game;
mod missing;
mod packages;
mod questions;
mod saved;
mod schema_check;
mod searches;
mod shapes;
mod unitypackage;
mod uses;
mod values;
