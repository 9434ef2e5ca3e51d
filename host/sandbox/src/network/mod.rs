//! Sends the requests that the gate has allowed.

mod client;
mod resolver;
mod secrets;

pub use client::{Network, USER_AGENT, choose_cryptography, with_causes};
pub use resolver::Resolver;
pub use secrets::Secrets;
