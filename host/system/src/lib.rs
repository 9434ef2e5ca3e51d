//! What several crates need from the operating system. It knows nothing of Unity, tools or plugins.

pub mod acl;
pub mod credentials;
mod error;
mod lock;
mod path_map;
pub mod read;
pub mod relative_path;
mod secret;
mod stamp;
pub mod write;

pub use error::{FileContext, FileError};
pub use lock::Lock;
pub use path_map::{PathMap, is_absolute_anywhere};
pub use secret::{Secret, new_id};
pub use stamp::Stamp;
