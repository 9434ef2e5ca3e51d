//! Lines up two sequences.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

/// After this the rest counts as one changed run, which is coarser and still true.
const PATIENCE: Duration = Duration::from_secs(2);

/// Each run that differs, as its range in `before` and its range in `after`.
pub(super) fn changed_runs<T: Eq + Hash>(before: &[T], after: &[T]) -> Vec<[Range<usize>; 2]> {
    let steps = similar::capture_diff_slices_deadline(Algorithm::Myers, before, after, Some(Instant::now() + PATIENCE));
    let mut runs: Vec<[Range<usize>; 2]> = Vec::new();
    let (mut old_end, mut new_end) = (0, 0);
    for (tag, old, new) in steps.iter().map(|step| step.as_tag_tuple()) {
        let (old, new) = (old_end..old_end + old.len(), new_end..new_end + new.len());
        (old_end, new_end) = (old.end, new.end);
        match runs.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some([last_old, last_new]) if last_old.end == old.start => {
                (last_old.end, last_new.end) = (old.end, new.end)
            }
            _ => runs.push([old, new]),
        }
    }
    runs
}

/// The fewest items that must have moved. Those that one sequence lacks shift the others, and move none.
pub(crate) fn out_of_order<T: Copy + Eq + Hash>(before: &[T], after: &[T]) -> HashSet<T> {
    if before == after {
        return HashSet::new();
    }
    let shared = |own: &[T], other: &[T]| -> Vec<T> {
        let other: HashSet<&T> = other.iter().collect();
        own.iter().copied().filter(|item| other.contains(item)).collect()
    };
    let (before, after) = (shared(before, after), shared(after, before));
    changed_runs(&before, &after).into_iter().filter_map(|[_, new]| after.get(new)).flatten().copied().collect()
}

/// The positions of the items that differ. One with both was changed, and any other was removed or added.
pub(crate) fn changed_items<T: Eq + Hash>(before: &[T], after: &[T]) -> Vec<[Option<usize>; 2]> {
    let aligned: Vec<[Option<usize>; 2]> = changed_runs(before, after)
        .into_iter()
        .flat_map(|[mut old, mut new]| (0..old.len().max(new.len())).map(move |_| [old.next(), new.next()]))
        .collect();
    // In a list with many equal items, such as the layers, one change could also be read as a shift.
    let in_place: Vec<usize> = (0..after.len()).filter(|&at| before.get(at) != after.get(at)).collect();
    if before.len() == after.len() && in_place.len() <= aligned.len() {
        return in_place.into_iter().map(|at| [Some(at); 2]).collect();
    }
    aligned
}
