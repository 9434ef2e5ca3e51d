//! Plans and waiting calls, as they are put to a person outside the console.
//!
//! Others' text is quoted or has a mark before each line, so that it cannot pass for a line of ours.

use scenegate_gate::catalogue::BATCH;
use scenegate_gate::{Caution, Command, PlannedChange, Preview, Question, StepGroup, StepPreview, Users, ValueChange};
use serde_json::{Value, json};

const UNDER_A_STEP: &str = "        ";

/// How much is listed below the summary of a big plan or batch.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Those that delete, or have to do with code.
    GraveSteps,
    EveryStep,
}

pub fn question(waiting: &Question, detail: Detail) -> String {
    let Question { tool, parameters, preview, .. } = waiting;
    let is_one_step = waiting.changes.is_none() && !waiting.is_run() && tool != BATCH;
    let only_step = preview.steps.first().filter(|_| is_one_step).cloned().unwrap_or_default();
    let call = Command { tool, parameters };
    let mut lines = vec![heading(call, &only_step)];
    let facts = [
        ("Caller", json!(waiting.caller)),
        ("Agent", json!(waiting.agent_id)),
        ("Token", json!(waiting.agent)),
        ("Project", json!(waiting.project.as_ref().or(preview.project.as_ref()))),
        ("Editor", json!(waiting.session_id)),
        ("In a run of", json!(waiting.part_of)),
        ("Plugin", json!(waiting.sha256)),
    ];
    lines.extend(fact_lines(&facts));
    let cannot_revert = waiting.cannot_revert.iter().map(|why| &why.message);
    lines.extend(
        waiting
            .why
            .iter()
            .chain(cannot_revert)
            .chain(&preview.warnings)
            .map(|sentence| format!("  {}", one_line(sentence))),
    );
    lines.extend(particulars(call, &only_step).iter().map(|line| format!("  {line}")));
    match &waiting.changes {
        Some(planned) if planned.is_empty() => {
            lines.push("  Its plan has no changes: once approved, it runs and gives its result.".into())
        }
        Some(_) => lines.push(format!("  Its plan:\n{}", steps(&waiting.steps(), preview, detail))),
        None if waiting.is_run() => {
            lines.push("  It has no plan: once approved, the plugin chooses its changes.".into());
        }
        None if is_one_step => {}
        None => lines.push(format!("  Its commands:\n{}", steps(&waiting.steps(), preview, detail))),
    }
    lines.join("\n")
}

pub fn plan(changes: &[PlannedChange], preview: &Preview) -> String {
    let commands: Vec<Command<'_>> = changes.iter().map(PlannedChange::command).collect();
    let mut lines = fact_lines(&[("Project", json!(preview.project)), ("Agent", json!(preview.agent))]);
    lines.extend(preview.warnings.iter().map(|sentence| format!("  {}", one_line(sentence))));
    lines.push(steps(&commands, preview, Detail::EveryStep));
    lines.join("\n")
}

fn fact_lines(facts: &[(&str, Value)]) -> Vec<String> {
    facts.iter().filter(|(_, fact)| !fact.is_null()).map(|(label, fact)| format!("  {label}: {fact}")).collect()
}

fn steps(commands: &[Command<'_>], preview: &Preview, detail: Detail) -> String {
    let mut lines: Vec<String> = preview.summary.iter().map(group_line).collect();
    lines.extend((!lines.is_empty()).then(String::new));
    // An older gateway sends no preview.
    let unknown = StepPreview::default();
    let previews = preview.steps.iter().chain(std::iter::repeat(&unknown));
    let mut left_out = 0;
    for (number, (command, step)) in (1..).zip(commands.iter().zip(previews)) {
        let is_grave = step.cautions.iter().any(|caution| *caution != Caution::NoUndo);
        if is_grave || preview.summary.is_empty() || detail == Detail::EveryStep {
            lines.push(format!("{number:>4}. {}", heading(*command, step)));
            lines.extend(particulars(*command, step).iter().map(|line| format!("{UNDER_A_STEP}{line}")));
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        let total = commands.len();
        lines.push(format!("  {left_out} of the {total} steps are not listed. `scenegate approve --all` lists them."));
    }
    lines.join("\n")
}

fn group_line(StepGroup { tool, cautions, steps, subjects, more_subjects }: &StepGroup) -> String {
    let mut names: Vec<String> = subjects.iter().map(|subject| json!(subject).to_string()).collect();
    names.extend((*more_subjects > 0).then(|| format!("and {more_subjects} more")));
    let call = format!("{:>4} × {} {}", steps.len(), tool.escape_debug(), names.join(", "));
    format!("{}{}", call.trim_end(), in_brackets(cautions))
}

/// The tool and its parameters, but for those that the lines below it give.
fn heading(command: Command<'_>, step: &StepPreview) -> String {
    let is_below = |name: &str| match name {
        "commands" => command.tool == BATCH,
        _ => step.has_in_diff(name) || text_block(command, name).is_some(),
    };
    let parameter = |(name, value): (&String, &Value)| {
        format!("{}:{}", json!(name), if is_below(name) { "…".into() } else { value.to_string() })
    };
    let parameters: Vec<String> = command.parameters.iter().map(parameter).collect();
    format!("{} {{{}}}{}", command.tool.escape_debug(), parameters.join(","), in_brackets(&step.cautions))
}

/// Code of several lines, which nobody can read as one string of JSON.
fn text_block<'a>(command: Command<'a>, name: &str) -> Option<&'a str> {
    let text = command.parameters.get(name)?.as_str()?;
    (matches!(name, "code" | "content") && text.contains('\n')).then_some(text)
}

fn in_brackets(cautions: &[Caution]) -> String {
    let words = cautions.iter().map(|caution| match caution {
        Caution::Deletes => "deletes or overwrites",
        Caution::Code => "code",
        Caution::NoUndo => "Undo cannot restore this",
    });
    if cautions.is_empty() { String::new() } else { format!("  ({})", words.collect::<Vec<_>>().join("; ")) }
}

fn particulars(command: Command<'_>, step: &StepPreview) -> Vec<String> {
    let is_given = |subject: &&String| command.parameters.values().any(|value| value == *subject);
    let subject = step.subject.iter().filter(|subject| !is_given(subject));
    let mut lines: Vec<String> = subject.map(|subject| format!("Object: {}", json!(subject))).collect();
    let value_line = |ValueChange { field, before, after }: &ValueChange| format!("{field}: {before} → {after}");
    lines.extend(step.values.iter().map(value_line));
    match &step.used_by {
        Some(Users { total: 0, .. }) => lines.push("No saved file uses it.".into()),
        Some(Users { files, total }) => {
            lines.extend(files.iter().map(|file| format!("Still used by {}", json!(file))));
            lines.extend((*total > files.len()).then(|| format!("Still used by {} more files", total - files.len())));
        }
        None => {}
    }
    lines.extend(step.notes.iter().cloned());
    let marked = |text: &str| text.lines().map(|line| format!("│ {line}")).collect::<Vec<_>>();
    lines.extend(step.diff.iter().flat_map(|diff| marked(&diff.text)));
    for name in command.parameters.keys().filter(|name| !step.has_in_diff(name)) {
        if let Some(text) = text_block(command, name) {
            lines.push(format!("Its {name}:"));
            lines.extend(marked(text));
        }
    }
    lines.iter().map(|line| one_line(line)).collect()
}

fn one_line(text: &str) -> String {
    text.replace('\n', r"\n")
}
