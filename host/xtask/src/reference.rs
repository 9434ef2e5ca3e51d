//! Writes the tool reference from the catalogue.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use scenegate_gate::catalogue::{self, BATCH, Tool};
use scenegate_gate::{Risk, names};
use serde_json::{Value, json};

use crate::result_shapes::Shapes;
use crate::workspace;

const INTRODUCTION: &str = "\
# Tool reference

<!-- Generated from host/gate/catalogue.json and results.json by `cargo xtask reference`. -->

These are the built-in tools. `scenegate tools` also lists those of plugins and of the connected Editor.

- A **project-changing** tool needs the operator's opt-in and the caller's confirmation: see [Calling](calling.md).
- A change's effects and its reach are what a [profile](profiles.md) judges it by.
- † marks a tool or parameter that the stock OpenClaw add-on does not have.
- A default is what the Editor does when the parameter is left out.
- [Saved projects](saved-projects.md) lists the tools that answer with Unity closed.
- The block after each example is the reply's `result`. [Reading a result](#reading-a-result) explains the notation.
";

const READING_A_RESULT: &str = "
## Reading a result

A key with `?` may be absent, `|` separates alternatives, and `[]` marks an array. Later releases may add keys, so ignore
those that you do not know. `scenegate tools --json` gives each shape as a JSON Schema, under `outputSchema`.

The shapes hold for the scenegate add-on, for saved projects and for Unity's CLI. The stock OpenClaw add-on's results are
passed on as it sends them, and can lack keys or have others.

Several tools share these shapes:
";

fn file() -> PathBuf {
    workspace().join("docs/tools.md")
}

pub fn write() -> Result<()> {
    Ok(fs::write(file(), page())?)
}

fn page() -> String {
    let mut families: BTreeMap<&str, Vec<&Tool>> = BTreeMap::new();
    for tool in catalogue::tools() {
        families.entry(tool.name.split('.').next().unwrap_or_default()).or_default().push(tool);
    }
    let links: Vec<String> = families.keys().map(|family| format!("[{family}](#{family})")).collect();
    let mut page = format!("{INTRODUCTION}\n{}\n", links.join(" · "));
    let mut shapes = Shapes::default();
    for (family, tools) in families {
        page += &format!("\n## {family}\n");
        page.extend(tools.into_iter().map(|tool| section(tool) + &block(&shapes.show(&tool.output_schema()))));
    }
    page + READING_A_RESULT + &block(&shapes.definitions())
}

/// The notation is near enough to TypeScript for its colouring.
fn block(shape: &str) -> String {
    format!("\n```ts\n{shape}\n```\n")
}

fn section(tool: &Tool) -> String {
    let is_change = tool.risk == Risk::ProjectChanging && tool.name != BATCH;
    let risk = match tool.risk {
        _ if tool.name == BATCH => "",
        Risk::ReadOnly => "Read-only. ",
        Risk::ProjectChanging => "**Project-changing.** ",
    };
    let mut text =
        format!("\n### `{}`{}\n\n{risk}{}", tool.name, dagger(tool.stock || tool.saved), prose(&tool.description));
    text += &sentence("Also called", &tool.aliases);
    text += &sentence("Needs one of", &tool.signature.needs_one_of);
    let effects = tool.effects.iter().flatten().map(|effect| format!("@{}", names::word(effect)));
    text += &sentence("Effects:", &Vec::from_iter(effects));
    if let Some(reach) = tool.reach.filter(|_| is_change) {
        text += &format!(" Reach: {}.", names::word(&reach));
    }
    if tool.saved {
        text += " It reads the saved files, also while Unity is open, and needs no add-on.";
    }
    if tool.undoable {
        text += " Unity's Undo restores it.";
    }
    if tool.makes_object {
        text += " In a plan, it answers with a [placeholder id](calling.md#objects-that-a-plan-makes).";
    }
    if tool.job {
        text += " Its time limit is `job_timeout_ms`.";
    }
    if !tool.signature.params.is_empty() {
        text += &format!("\n\n| Parameter | Type | Meaning |\n|---|---|---|\n{}", parameter_rows(tool).join("\n"));
    }
    let example = format!(" '{}'", json!(tool.example).to_string().replace('\'', r"'\''"));
    let example = if tool.example.is_empty() { "" } else { &example };
    text + &format!(
        "\n\n```sh\nscenegate call {}{example}{}\n```\n",
        tool.name,
        if is_change { " --confirm" } else { "" }
    )
}

fn parameter_rows(tool: &Tool) -> Vec<String> {
    let schema = tool.signature.to_schema();
    let is_required =
        |name: &str| schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&json!(name)));
    let mut parameters: Vec<_> = tool.signature.params.iter().collect();
    parameters.sort_by_key(|(name, _)| !is_required(name));
    let rows = parameters.into_iter().map(|(name, parameter)| {
        let field = |key: &str| schema.pointer(&format!("/properties/{name}/{key}"));
        let values = field("enum").and_then(Value::as_array).into_iter().flatten();
        let meaning = [
            prose(field("description").and_then(Value::as_str).unwrap_or_default()),
            sentence("One of", &Vec::from_iter(values.filter_map(Value::as_str))),
            sentence("Default:", &Vec::from_iter(field("default").map(Value::to_string))),
            sentence("Also called", &parameter.aliases),
        ];
        let kind = field("type").and_then(Value::as_str).unwrap_or("any");
        let need = if is_required(name) { ", required" } else { "" };
        let mark = dagger(parameter.stock || !tool.stock);
        format!("| `{name}`{mark} | {kind}{need} | {} |", meaning.concat().replace('|', "\\|"))
    });
    rows.collect()
}

/// Nothing for no items.
fn sentence(opening: &str, items: &[impl AsRef<str>]) -> String {
    let items: Vec<String> = items.iter().map(|item| format!("`{}`", item.as_ref())).collect();
    if items.is_empty() { String::new() } else { format!(" {opening} {}.", items.join(", ")) }
}

fn dagger(is_stock: bool) -> &'static str {
    if is_stock { "" } else { " †" }
}

/// The catalogue's text is plain, and must not be read as Markdown.
fn prose(text: &str) -> String {
    text.replace('<', "\\<").replace('*', "\\*")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tool_reference_follows_the_catalogue() {
        let is_current = fs::read_to_string(file()).is_ok_and(|written| written == page());
        assert!(is_current, "docs/tools.md is stale: run `cargo xtask reference` and commit the result");
    }
}
