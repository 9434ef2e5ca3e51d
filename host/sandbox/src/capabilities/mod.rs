//! The standard WASI interfaces that `scenegate:plugin@1.1.0` adds, as a guest meets them.

mod http;
mod settings;
mod state;

pub use http::Http;
pub use settings::Settings;
pub use state::State;
