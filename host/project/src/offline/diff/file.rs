//! Compares two versions of one file: by objects, by lines or by size.

use crate::diff::{DEFAULT_MAX_DIFFERENCES, FileDiff, Findings, Kind, Unit, Version, compare_lines};
use crate::offline::reader::Reader;

pub(in crate::offline) fn compare_bytes(_: &Reader<'_>, path: &str, bytes: [Option<&[u8]>; 2]) -> FileDiff {
    let [before, after] = bytes.map(|bytes| bytes.map(Version::of));
    let mut findings = Findings::new(DEFAULT_MAX_DIFFERENCES);
    let [old, new] = [before, after].map(|version| version.and_then(Version::text).unwrap_or_default());
    compare_lines(&old, &new, &mut findings);
    let (differences, left_out) = findings.finish();
    let change = Kind::of(&before, &after);
    FileDiff { path: path.to_owned(), change, from: None, compared: Unit::Lines, differences, left_out }
}
