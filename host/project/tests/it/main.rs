//! The offline Editor at this crate's boundary. Every reply that a test gets is first held to its tool's result schema.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test's helpers may panic")]

mod agreement;
mod freshness;
mod game;
mod schema_check;
mod shapes;
