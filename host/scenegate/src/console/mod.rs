//! The operator's console: a page, on a port of its own.

mod answers;
mod api;
mod audit;
mod exchange;
mod history;
mod limits;
mod live;
mod port;
mod shown;

pub use answers::{answer_call, revoke_standing};
pub use exchange::{Reply, read, reply};
pub use port::{ConsolePort, LINK_LIFETIME};
