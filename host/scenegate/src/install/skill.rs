//! Composes the skill that teaches an agent the tools.

use std::path::PathBuf;

use anyhow::Result;
use scenegate_gate::names;
use serde_json::Value;

use super::openclaw;
use crate::fields::{is_true, list, text};
use crate::settings::environment::folder;

const TOOLS_HEADING: &str = "## Tools\n\nEach line is a tool with example parameters. The names and paths in them stand for the project's own.\n";

/// The second skill, which teaches writing plugins: its name and its text.
pub const AUTHORING: (&str, &str) = ("scenegate-plugins", include_str!("plugin_skill.md"));

/// A skill's files, for Claude Code and for OpenClaw.
pub fn files(name: &str) -> Result<[PathBuf; 2]> {
    let homes = [folder(&["CLAUDE_CONFIG_DIR"], ".claude")?, openclaw::state_folder()?];
    Ok(homes.map(|home| home.join("skills").join(name).join("SKILL.md")))
}

/// From a gateway's listing. An Editor's custom tools are left out: the skill serves every project.
pub fn compose(listing: &Value) -> String {
    let tools: Vec<&Value> = list(listing, "tools").iter().filter(|tool| text(tool, "source") != "editor").collect();
    let family = |tool: &Value| names::family(text(tool, "name")).unwrap_or_default();
    let mut skill = [include_str!("skill.md"), include_str!("workflow.md"), TOOLS_HEADING].join("\n");
    for members in tools.chunk_by(|left, right| family(left) == family(right)) {
        skill += &format!("\n### {}\n\n", members.first().map(|tool| family(tool)).unwrap_or_default());
        skill.extend(members.iter().map(|tool| line(tool)));
    }
    skill
}

fn line(tool: &Value) -> String {
    let marks = [
        (is_true(tool, "requiresConfirmation"), "needs confirm"),
        (is_true(tool, "worksOffline"), "offline"),
        (is_true(tool, "thirdParty"), "third-party"),
    ];
    let marks: String = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| format!(" *{mark}*")).collect();
    // A backtick would end the code span, and in Claude Code one after `!` starts a shell command.
    let example = tool.get("example").unwrap_or(&Value::Null).to_string().replace('`', r"\u0060");
    let description = text(tool, "description").replace('`', "'");
    format!("- `{} {example}`{marks} {description}\n", text(tool, "name"))
}
