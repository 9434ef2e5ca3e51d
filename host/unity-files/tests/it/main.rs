#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "test helpers")]

mod exercise;
mod expansion;
mod properties;
mod syntax;
