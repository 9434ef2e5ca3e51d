//! The plugins' and the project's part of the agent's skill.

use std::path::Path;

use anyhow::Result;
use scenegate_plugins::executables::Executable;
use scenegate_plugins::scripts::Script;
use scenegate_plugins::{Bundle, Found, Kind, Scope, Search, ToolEntry, third_party_text};
use serde_json::Value;

use crate::fields::text;
use crate::terminal::{complain, inert, warn};

const EXTRA_FOLDERS: [&str; 2] = [".scenegate", ".unityctl"];
const EXTRA_FILE: &str = "skill-extra.md";

/// Markdown, to follow the list of tools. What cannot be read is left out with a warning.
pub fn sections(search: Search<'_>, project: Option<&Path>, is_built_in: fn(&str) -> bool) -> String {
    let only_there = project.map(|folder| format!("Only in the project {}.\n\n", folder.display())).unwrap_or_default();
    let mut plugins = String::new();
    let is_reachable = |found: &Found| found.kind != Kind::Executable || !is_built_in(&found.name);
    for found in search.in_use().into_iter().filter(is_reachable) {
        if let Some(section) = or_warn(section(&found, search)) {
            let place = if found.scope == Scope::Project { only_there.as_str() } else { "" };
            plugins += &format!("\n### {}\n\n{place}{}\n", found.name, section.trim());
        }
    }
    let mut skill = String::new();
    if !plugins.is_empty() {
        skill += &format!("\n## Plugin commands\n\nEach plugin's author wrote its section.\n{plugins}");
    }
    let folders = project.iter().flat_map(|project| EXTRA_FOLDERS.map(|folder| project.join(folder)));
    for extra in folders.filter_map(|folder| or_warn(read_if_there(&folder, project, EXTRA_FILE))) {
        skill += &format!("\n## The project's notes\n\n{only_there}{}\n", extra.trim());
    }
    without_commands(&inert(&skill))
}

fn or_warn(section: Result<Option<String>>) -> Option<String> {
    section.inspect_err(|error| warn(format!("left out of the skill: {error:#}"))).ok()?
}

fn section(found: &Found, search: Search<'_>) -> Result<Option<String>> {
    let is_trusted = |digest| search.trusts(found, digest);
    Ok(match found.kind {
        // The list of tools is its generated section.
        Kind::Wasm if found.scope == Scope::Bundled => None,
        Kind::Wasm => {
            let folder = found.path.parent().unwrap_or(&found.path);
            read_if_there(folder, found.project.as_deref(), &format!("{}.skill.md", found.name))?
        }
        Kind::Script => {
            let script = Some(Script::load(found)?).filter(|script| is_trusted(script.plugin.digest));
            script.map(|script| script.skill.clone().unwrap_or_else(|| usage(&script)))
        }
        Kind::Executable => {
            let generated =
                || format!("`scenegate {} [ARGUMENTS]` starts a program, from a terminal only.", found.name);
            let executable = Some(Executable::load(found)?).filter(|executable| is_trusted(executable.digest));
            executable.map(|executable| executable.skill.unwrap_or_else(generated))
        }
    })
}

fn usage(script: &Script) -> String {
    let line = |tool: &ToolEntry| {
        let word = |(key, schema): (&String, &Value)| match (tool.is_positional(key), text(schema, "type")) {
            (true, _) if tool.requires(key) => format!(" <{key}>"),
            (true, _) => format!(" [{key}]"),
            (false, "boolean") => format!(" [--{key}]"),
            (false, _) => format!(" [--{key} VALUE]"),
        };
        let words: String = tool.parameters().map(word).collect();
        format!("- `scenegate {} {}{words}` {}\n", script.plugin.name, tool.verb(), tool.description)
    };
    format!(
        "{}\n\n{}",
        third_party_text::prose(&script.plugin.description),
        script.tools().iter().map(line).collect::<String>()
    )
}

fn read_if_there(folder: &Path, project: Option<&Path>, file: &str) -> Result<Option<String>> {
    let path = folder.join(file);
    let text = path.symlink_metadata().is_ok().then(|| Bundle::open(folder, project)?.read_text(file));
    let text = text.transpose().map_err(|why| anyhow::anyhow!("{}: {why}", folder.display()))?;
    // No trust covers such a file.
    if text.is_some() && project.is_some() {
        complain(&format!("The skill includes {}, which agents will follow.", path.display()));
    }
    Ok(text)
}

/// Claude Code runs a skill's !`…` spans and ```! blocks in a shell as it loads the skill. A placeholder such as
/// `$ARGUMENTS` can vanish before that, and so must not stand inside either mark.
fn without_commands(text: &str) -> String {
    text.replace("!`", "&#33;`").replace("```!", "```text !").replace("!$", "&#33;$").replace("`$", "`&#36;")
}
