//! Plans and waiting calls, as they are put to a person outside the console.

use scenegate_gate::{PlannedChange, Question};
use serde_json::json;

/// Others' text is shown as JSON, where it cannot begin a line of its own.
pub fn question(waiting: &Question) -> String {
    let mut lines = vec![format!("{} {}", waiting.tool.escape_debug(), json!(waiting.parameters))];
    let facts = [
        ("Caller", json!(waiting.caller)),
        ("Agent", json!(waiting.agent_id)),
        ("Token", json!(waiting.agent)),
        ("Project", json!(waiting.project)),
        ("Editor", json!(waiting.session_id)),
        ("In a run of", json!(waiting.part_of)),
        ("Plugin", json!(waiting.sha256)),
    ];
    lines.extend(facts.iter().filter(|(_, fact)| !fact.is_null()).map(|(label, fact)| format!("  {label}: {fact}")));
    lines.extend(waiting.why.iter().map(|why| format!("  {why}")));
    match &waiting.changes {
        Some(planned) if planned.is_empty() => {
            lines.push("  Its plan has no changes: once approved, it runs and gives its result.".into())
        }
        Some(planned) => lines.push(format!("  Its plan:\n{}", changes(planned))),
        None if waiting.sha256.is_some() && waiting.part_of.is_none() => {
            lines.push("  It has no plan: once approved, the plugin chooses its changes.".into());
        }
        None => {}
    }
    lines.join("\n")
}

/// Numbered, each with its parameters whole.
pub fn changes(changes: &[PlannedChange]) -> String {
    let line = |(number, change): (usize, &PlannedChange)| {
        let caution = if change.undoable { "" } else { "  (Undo cannot restore this)" };
        format!("{number:>4}. {} {}{caution}", change.tool, json!(change.parameters))
    };
    (1..).zip(changes).map(line).collect::<Vec<_>>().join("\n")
}
