//! The plugins' and the project's part of the agent's skill.

use std::path::Path;

use anyhow::{Result, ensure};
use scenegate_gate::names::quote;
use scenegate_plugins::executables::Executable;
use scenegate_plugins::notes::{self, Notes};
use scenegate_plugins::scripts::Script;
use scenegate_plugins::{Bundle, Found, Kind, Scope, Search, ToolEntry, third_party_text};
use serde_json::Value;

use crate::fields::text;
use crate::terminal::{inert, warn};

/// Markdown, to follow the list of tools. What cannot be read is left out with a warning.
pub fn sections(search: Search<'_>, project: Option<&Path>, is_built_in: fn(&str) -> bool) -> String {
    let only_there = project.map(|folder| format!("Only in the project {}.\n\n", folder.display())).unwrap_or_default();
    let notes = project.and_then(|project| or_warn(trusted_notes(project, search)));
    let mut plugins = String::new();
    let is_reachable = |found: &Found| found.kind != Kind::Executable || !is_built_in(&found.name);
    for found in search.in_use().into_iter().filter(is_reachable) {
        if let Some(section) = or_warn(section(&found, search, notes.as_ref())) {
            let place = if found.scope == Scope::Project { only_there.as_str() } else { "" };
            plugins += &format!("\n### {}\n\n{place}{}\n", found.name, section.trim());
        }
    }
    let mut skill = String::new();
    if !plugins.is_empty() {
        skill += &format!("\n## Plugin commands\n\nEach plugin's author wrote its section.\n{plugins}");
    }
    for extra in notes.iter().flat_map(Notes::extras) {
        skill += &format!("\n## The project's notes\n\n{only_there}{}\n", extra.trim());
    }
    without_commands(&inert(&skill))
}

fn trusted_notes(project: &Path, search: Search<'_>) -> Result<Option<Notes>> {
    let notes = Notes::read(project)?;
    ensure!(
        notes.files().is_empty() || notes.are_trusted(search.rules()),
        "the project's notes, until you trust them. Read {}, then run `scenegate skill trust --sha256 {}`.",
        Vec::from_iter(notes.files().keys().map(|path| quote(path))).join(", "),
        notes.digest()
    );
    Ok(Some(notes))
}

fn or_warn<T>(section: Result<Option<T>>) -> Option<T> {
    section.inspect_err(|error| warn(format!("left out of the skill: {error:#}"))).ok()?
}

fn section(found: &Found, search: Search<'_>, notes: Option<&Notes>) -> Result<Option<String>> {
    let is_trusted = |digest| search.trusts(found, digest);
    Ok(match found.kind {
        // The list of tools is its generated section.
        Kind::Wasm if matches!(found.scope, Scope::Bundled | Scope::Studio) => None,
        Kind::Wasm if found.scope == Scope::Project => notes.and_then(|notes| notes.of_plugin(&found.name)).cloned(),
        Kind::Wasm => read_if_there(found.path.parent().unwrap_or(&found.path), &notes::skill_file(&found.name))?,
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

fn read_if_there(folder: &Path, file: &str) -> Result<Option<String>> {
    let text = folder.join(file).symlink_metadata().is_ok().then(|| Bundle::open(folder, None)?.read_text(file));
    text.transpose().map_err(|why| anyhow::anyhow!("{}: {why}", folder.display()))
}

/// Claude Code runs a skill's !`…` spans and ```! blocks in a shell as it loads the skill. A placeholder such as
/// `$ARGUMENTS` can vanish before that, and so must not stand inside either mark.
fn without_commands(text: &str) -> String {
    text.replace("!`", "&#33;`").replace("```!", "```text !").replace("!$", "&#33;$").replace("`$", "`&#36;")
}
