//! Composes the skill that teaches an agent the tools.

use anyhow::Result;
use scenegate_home::environment::folder;
use scenegate_plugins::third_party_text::spelled_out_json;
use scenegate_plugins::{Listing, ToolEntry, ToolSource};

use super::{Edit, openclaw};

const TOOLS_HEADING: &str = "## Tools\n\nEach line is a tool with example parameters. The names and paths in them stand for the project's own.\n";

/// The skills that are the same for every user: each one's name and text.
pub const FIXED: [(&str, &str); 2] = [
    ("scenegate-plugins", include_str!("../../../integrations/skills/plugin_skill.md")),
    ("scenegate-asset-store", include_str!("../../../integrations/skills/asset_store.md")),
];

/// Codex ignores `disable-model-invocation`, and reads this file beside the skill instead.
const CODEX_POLICY: (&str, &str) = ("agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");

/// A skill's files: for Claude Code, for OpenClaw, and in the folder that Codex and the DeepSeek Harness share.
pub fn edits(name: &str, text: &str) -> Result<Vec<Edit>> {
    let homes = [folder(&["CLAUDE_CONFIG_DIR"], ".claude")?, openclaw::state_folder()?, folder(&[], ".agents")?];
    let folders @ [.., shared] = &homes.map(|home| home.join("skills").join(name));
    let is_by_request = text.lines().any(|line| line == "disable-model-invocation: true");
    let policy = is_by_request.then(|| Edit::unshown(&shared.join(CODEX_POLICY.0), CODEX_POLICY.1));
    Ok(folders.iter().map(|folder| Edit::unshown(&folder.join("SKILL.md"), text)).chain(policy).collect())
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
    let example = spelled_out_json(&tool.example.clone().unwrap_or_default().to_string()).replace('`', r"\u0060");
    let description = tool.description.replace('`', "'");
    format!("- `{} {example}`{marks} {description}\n", tool.name)
}
