//! Turns what a comparison with the baseline has found into a change's edits, and moves the old bytes into the store.

use std::collections::HashMap;
use std::io;
use std::time::SystemTime;

use scenegate_gate::NotKept;

use super::baseline::{Baseline, Difference};
use super::baseline_files::{Entry, Packed};
use super::change::Version;
use super::edit::Edit;
use super::named::{MAX_RESULT_BYTES, keep_file, unread_version, version_of};
use super::store::{self, Store, on_disk};
use super::tree::{Seen, Tree};

/// Returns once the old bytes are on the disk, so that the baseline may forget them.
pub fn edits(
    differences: &[Difference<'_>],
    baseline: &Baseline,
    tree: &Tree,
    store: &Store,
    max_bytes: u64,
) -> io::Result<Vec<Edit>> {
    let unpack = |copy: Packed, max_bytes: u64| match store.holds(copy.digest) {
        true => Ok(()),
        false if !store.take_room(on_disk(copy.bytes), max_bytes) => Err(NotKept::StoreFull),
        false => {
            let put = baseline.files.unpack(copy).and_then(|mut content| store.put(copy.digest, &mut content));
            put.map_err(|_| NotKept::FileError)
        }
    };
    let arrivals: HashMap<_, _> =
        differences.iter().filter_map(|found| Some((identity(found.after?)?, (found.path, found.after?)))).collect();
    let before = |path: &str, entry: &Entry| {
        let unread = unread_version(&entry.seen, entry.packed().map(|copy| (copy.digest, copy.bytes)));
        let moved = identity(entry).and_then(|file| arrivals.get(&file)).filter(|(now_at, _)| *now_at != path);
        match (entry.copy, moved) {
            (None, _) => (unread, None),
            // The caller was told that this would be kept, so it may take the store past its bound.
            (Some(Ok(copy)), _) => (unread, unpack(copy, u64::MAX).err()),
            (Some(Err(_)), Some((now_at, arrived))) => {
                let version = version_of(tree, now_at, &arrived.seen);
                let lost = keep_file(tree, now_at, &version, store, max_bytes).err();
                (version, lost)
            }
            (Some(Err(why)), None) => (unread, Some(why)),
        }
    };
    let after = |path: &str, entry: &Entry| match entry.packed() {
        Some(copy) => {
            if copy.bytes <= MAX_RESULT_BYTES {
                let _ = unpack(copy, max_bytes);
            }
            unread_version(&entry.seen, Some((copy.digest, copy.bytes)))
        }
        None => version_of(tree, path, &entry.seen),
    };
    let edit = |found: &Difference<'_>| {
        let (old, lost) = found.before.map(|entry| before(found.path, entry)).unzip();
        Edit::new(found.path, old, found.after.map(|entry| after(found.path, entry)), lost.flatten())
    };
    let edits: Vec<Edit> = differences.iter().map(edit).filter(Edit::changes_something).collect();
    let kept = edits.iter().filter(|edit| edit.lost.is_none()).filter_map(|edit| edit.before.as_ref());
    store::sync(&kept.filter_map(Version::digest).map(|digest| store.path(digest)).collect::<Vec<_>>())?;
    Ok(edits)
}

/// What stays the same when a file is moved. It shows where the bytes of one that was not kept are now.
fn identity(entry: &Entry) -> Option<(u64, u64, SystemTime)> {
    let Seen::File(facts) = entry.seen else { return None };
    // Without a file's number, as on Windows, two files could pass for one.
    Some((facts.stamp.identity(), facts.bytes, facts.modified?)).filter(|(number, ..)| *number != 0)
}
