//! Groups the steps of a big plan or batch by tool, the gravest first.

use std::collections::HashSet;

use scenegate_gate::{Command, StepGroup, StepPreview};

/// Up to this many, the steps are their own summary.
const MAX_LISTED_STEPS: usize = 8;
const MAX_SUBJECTS: usize = 5;

pub fn of(commands: &[Command<'_>], steps: &[StepPreview]) -> Vec<StepGroup> {
    if steps.len() <= MAX_LISTED_STEPS {
        return Vec::new();
    }
    let mut numbered: Vec<_> = (1..).zip(commands.iter().map(|command| command.tool).zip(steps)).collect();
    numbered.sort_by_key(|(_, (tool, step))| (step.cautions.is_empty(), &step.cautions, *tool));
    let groups = numbered.chunk_by(|(_, left), (_, right)| (left.0, &left.1.cautions) == (right.0, &right.1.cautions));
    let group = |members: &[(usize, (&str, &StepPreview))]| {
        let (_, (tool, first)) = members.first()?;
        let mut seen = HashSet::new();
        let all = members.iter().filter_map(|(_, (_, step))| step.subject.as_ref());
        let subjects: Vec<&String> = all.filter(|subject| seen.insert(*subject)).collect();
        Some(StepGroup {
            tool: (*tool).into(),
            cautions: first.cautions.clone(),
            steps: members.iter().map(|(number, _)| *number).collect(),
            subjects: subjects.iter().take(MAX_SUBJECTS).copied().cloned().collect(),
            more_subjects: subjects.len().saturating_sub(MAX_SUBJECTS),
        })
    };
    groups.filter_map(group).collect()
}
