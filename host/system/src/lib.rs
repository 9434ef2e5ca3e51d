//! What several crates need from the operating system. It knows nothing of Unity, tools or plugins.

mod error;
mod lock;
pub mod read;
mod secret;
mod stamp;
pub mod write;

pub use error::{FileContext, FileError};
pub use lock::Lock;
pub use secret::{Secret, new_id};
pub use stamp::Stamp;
