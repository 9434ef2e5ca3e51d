//! `asset.diff`, and the comparison of any two versions of a file.

mod file;

pub(super) use file::compare_bytes;
