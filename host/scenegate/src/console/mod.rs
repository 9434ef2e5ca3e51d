//! The operator's console: a page, on a port of its own.

mod api;
mod exchange;
mod limits;
mod live;
mod port;

pub use exchange::{Reply, bad_request, read, reply};
pub use port::{ConsolePort, LINK_LIFETIME};
