//! The user's own Asset Store purchases. Only the `store` command uses this: the gateway never holds the token.

mod api;
mod decrypt;
mod download;
mod on_disk;
mod token;

pub use api::{Product, Purchase, Purchases, Store};
pub use download::download;
pub use on_disk::{Listing, Package, list};
