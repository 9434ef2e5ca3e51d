//! Reads Unity's saved files. The offline Editor and the bundled plugin share this one reader.
//!
//! It opens nothing itself: files come through [`Files`], by project-relative path with `/`.

mod absence;
mod error;
mod files;
mod guid;
mod index;
pub mod known;
mod packages;
pub mod paths;
pub mod scene;
pub mod settings;
mod warnings;
mod yaml;

pub use absence::{Absences, Wanted};
pub use error::ReadError;
pub use files::{Entry, EntryKind, Files, Hidden, Listing, locate};
pub use guid::{Guid, text_guids};
pub use index::{Asset, AssetIndex, meta_guid};
pub use packages::{Manifest, PACKAGE_CACHE, Package, Packages};
pub use warnings::Warnings;
pub use yaml::{Document, Reference, Shape, UnityFile, Value, is_lfs_pointer, text_of};
