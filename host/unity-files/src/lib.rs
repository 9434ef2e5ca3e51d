//! Reads Unity's saved files. It builds for the host and for WebAssembly.
//!
//! It opens nothing itself: files come through [`Files`], by project-relative path with `/`.

mod absence;
mod components;
mod error;
mod files;
mod guid;
mod index;
pub mod known;
mod packages;
pub mod paths;
pub mod scene;
pub mod settings;
mod sub_assets;
mod warnings;
mod yaml;

pub use absence::{Absences, Wanted};
pub use error::ReadError;
pub use files::{Entry, EntryKind, Files, Hidden, Listing, locate};
pub use guid::{Guid, text_guids};
pub use index::{Asset, AssetIndex, claimed_guids, guid_in_meta, meta_guid};
pub use packages::{Manifest, PACKAGE_CACHE, Package, Packages};
pub use sub_assets::SubAssets;
pub use warnings::Warnings;
pub use yaml::{Document, Reference, Shape, UnityFile, Value, is_lfs_pointer, text_of};
