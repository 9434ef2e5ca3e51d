//! `asset.diff`, and the comparison of any two versions of a file.
//!
//! Imports run one way: `tool` finds the changed files, `file` picks how to compare each, `objects` goes through what
//! `pairing` has matched, and `fields` and `overrides` compare the values.

mod changed_files;
mod fields;
mod file;
mod numbers;
mod objects;
mod order;
mod overrides;
mod pairing;
mod side;
mod tool;

pub(super) use file::compare_bytes;
pub(super) use tool::run;
