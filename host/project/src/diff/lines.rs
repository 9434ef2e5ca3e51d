//! Compares text by lines. How the lines end is no difference.

use std::ops::Range;

use super::align::changed_runs;
use super::{Difference, Findings, Kind};

const CONTEXT_LINES: usize = 2;

pub(crate) fn compare_lines(before: &str, after: &str, findings: &mut Findings) {
    let (before, after): (Vec<&str>, Vec<&str>) = (before.lines().collect(), after.lines().collect());
    let joined = |lines: &[&str], run: &Range<usize>| {
        Some(lines.get(run.clone()).filter(|lines| !lines.is_empty())?.join("\n").into())
    };
    let context = |run: Range<usize>| after.get(run).unwrap_or_default().iter().map(|&line| line.to_owned()).collect();

    let runs = changed_runs(&before, &after);
    let mut shown_up_to = 0;
    for (position, [old, new]) in runs.iter().enumerate() {
        // The few lines between two close runs all go below the first, so that none is shown twice.
        let next_start = runs.get(position + 1).map(|[_, next]| next.start);
        let close_start = next_start.filter(|start| start - new.end <= 2 * CONTEXT_LINES);
        let end = close_start.unwrap_or(after.len().min(new.end + CONTEXT_LINES));
        findings.add_lines(|| {
            let (before, after) = (joined(&before, old), joined(&after, new));
            Difference {
                kind: Kind::of(&before, &after),
                object: format!("line {}", new.start + 1),
                before,
                after,
                above: context(new.start.saturating_sub(CONTEXT_LINES).max(shown_up_to)..new.start),
                below: context(new.end..end),
                ..Difference::default()
            }
        });
        shown_up_to = end;
    }
}
