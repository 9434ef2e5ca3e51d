//! Composes the skill that teaches an agent the tools.

use std::path::PathBuf;

use anyhow::Result;
use scenegate_home::environment::folder;
use scenegate_plugins::{Listing, ToolEntry, ToolSource};

use super::openclaw;

const TOOLS_HEADING: &str = "## Tools\n\nEach line is a tool with example parameters. The names and paths in them stand for the project's own.\n";

/// The second skill, which teaches writing plugins: its name and its text.
pub const AUTHORING: (&str, &str) = ("scenegate-plugins", include_str!("../../../integrations/skills/plugin_skill.md"));

pub const ASSET_STORE: (&str, &str) =
    ("scenegate-asset-store", include_str!("../../../integrations/skills/asset_store.md"));

/// A skill's files, for Claude Code and for OpenClaw.
pub fn files(name: &str) -> Result<[PathBuf; 2]> {
    let homes = [folder(&["CLAUDE_CONFIG_DIR"], ".claude")?, openclaw::state_folder()?];
    Ok(homes.map(|home| home.join("skills").join(name).join("SKILL.md")))
}

/// From a gateway's listing. An Editor's custom tools are left out: the skill serves every project.
pub fn compose(listing: &Listing) -> String {
    let tools: Vec<&ToolEntry> = listing.tools.iter().filter(|tool| tool.source != ToolSource::Editor).collect();
    let mut skill = [
        include_str!("../../../integrations/skills/skill.md"),
        include_str!("../../../integrations/skills/workflow.md"),
        TOOLS_HEADING,
    ]
    .join("\n");
    for members in tools.chunk_by(|left, right| left.family() == right.family()) {
        skill += &format!("\n### {}\n\n", members.first().map(|tool| tool.family()).unwrap_or_default());
        skill.extend(members.iter().map(|tool| line(tool)));
    }
    skill
}

fn line(tool: &ToolEntry) -> String {
    let marks = [
        (tool.requires_confirmation, "needs confirm"),
        (tool.works_offline == Some(true), "offline"),
        (tool.third_party == Some(true), "third-party"),
    ];
    let marks: String = marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| format!(" *{mark}*")).collect();
    // A backtick would end the code span, and in Claude Code one after `!` starts a shell command.
    let example = tool.example.clone().unwrap_or_default().to_string().replace('`', r"\u0060");
    let description = tool.description.replace('`', "'");
    format!("- `{} {example}`{marks} {description}\n", tool.name)
}
