//! What a plugin can do, for the person who decides whether to allow it. A report is `{plugin, tools}`.

use scenegate_gate::{catalogue, names};
use serde_json::{Value, json};

use super::allowlist::find_tool;
use crate::fields::{is_true, list, merged, text};

/// Editor tools through which a plugin can get code to run with the Editor's rights.
const WAYS_OUT: [(&[&str], &str); 8] = [
    (&["script.execute", "unity.eval"], "runs any C# with the Editor's rights"),
    (&["script.write"], "writes code that the Editor compiles and runs"),
    (&["package.add"], "installs code that the Editor compiles and runs"),
    (&["menu.execute"], "runs any menu item, the project's own included"),
    (&["asset.move", "asset.copy"], "can turn a file into a script or a library by its new name"),
    (&["asset.import", "asset.refresh", "editor.refresh", "editor.recompile"], "runs importers and newly saved code"),
    (&["app.play", "editor.play", "test.run", "build.player"], "runs the project's code, with what was changed"),
    (&["unity.cli", "unity.command"], "runs Unity's own command line"),
];

fn way_out(editor_tool: &str) -> Option<&'static str> {
    let Some(tool) = catalogue::find(editor_tool) else {
        return Some("is an Editor custom tool: project code that no sandbox covers");
    };
    WAYS_OUT.iter().find(|(tools, _)| tools.contains(&tool.name.as_str())).map(|(_, why)| *why)
}

fn editor_tools(tool: &Value) -> impl Iterator<Item = &str> {
    list(tool, "editorTools").iter().filter_map(Value::as_str)
}

/// Adds `leavesSandbox` to each tool.
pub fn with_ways_out(report: Value) -> Value {
    let flagged = |tool: &Value| {
        let ways = editor_tools(tool).filter_map(|name| Some(json!({"tool": name, "why": way_out(name)?})));
        merged(tool.clone(), json!({"leavesSandbox": Value::from_iter(ways)}))
    };
    let tools: Value = list(&report, "tools").iter().map(flagged).collect();
    merged(report, json!({"tools": tools}))
}

pub fn show(report: &Value) -> String {
    let plugin = report.get("plugin").unwrap_or(&Value::Null);
    let title = [text(plugin, "name"), text(plugin, "version")].join(" ");
    let mut lines = vec![title.trim_end().to_owned()];
    let facts = [
        ("about", text(plugin, "description")),
        ("kind", text(plugin, "kind")),
        ("sandbox", if plugin.get("sandboxed") == Some(&json!(false)) { "NONE: it runs with your rights" } else { "" }),
        ("state", text(plugin, "state")),
        ("sha256", text(plugin, "sha256")),
        ("place", text(plugin, "origin")),
        ("source", text(plugin, "source")),
    ];
    lines.extend(facts.iter().filter(|(_, fact)| !fact.is_empty()).map(|(label, fact)| line(label, fact)));
    lines.extend(list(plugin, "files").iter().filter_map(Value::as_str).map(|file| line("file", file)));
    lines.extend(list(plugin, "warnings").iter().filter_map(Value::as_str).map(|warning| line("warning", warning)));
    for tool in list(report, "tools") {
        lines.push(format!("\n{}", text(tool, "name")));
        lines.extend(tool_lines(tool));
    }
    lines.join("\n")
}

fn tool_lines(tool: &Value) -> Vec<String> {
    let calls = editor_tools(tool).collect::<Vec<_>>().join(", ");
    // The rest is a refusal's advice.
    let why = text(tool, "why").split_inclusive(". ").next().unwrap_or_default();
    let mut lines = vec![
        line("about", text(tool, "description")),
        line("declares", text(tool, "declaredAccess")),
        line("risk now", &format!("{}. {why}", text(tool, "risk"))),
        line("calls", if calls.is_empty() { "no Editor tool" } else { &calls }),
    ];
    if tool.get("readsProjectFiles").is_some() {
        lines.push(line("files", if is_true(tool, "readsProjectFiles") { "reads the project's" } else { "none" }));
    }
    lines.extend(
        editor_tools(tool).filter_map(|name| Some(line("LEAVES THE SANDBOX", &format!("{name} {}", way_out(name)?)))),
    );
    lines
}

/// One line, so that a plugin's words cannot pass for a line of ours.
fn line(label: &str, fact: &str) -> String {
    format!("  {:<9} {}", format!("{label}:"), fact.replace('\n', " ")).trim_end().into()
}

/// One sentence for each thing that `new` may do and `old` may not.
pub fn newly_asked(old: &Value, new: &Value) -> Vec<String> {
    let mut asked = Vec::new();
    for tool in list(new, "tools") {
        let (name, access) = (text(tool, "name"), text(tool, "declaredAccess"));
        let before = find_tool(name, old).unwrap_or(&Value::Null);
        if before.is_null() {
            asked.push(format!("{name} is a new tool, and declares {access}."));
        } else if access == "project-changing" && text(before, "declaredAccess") != access {
            asked.push(format!("{name} now declares project-changing."));
        }
        if is_true(tool, "readsProjectFiles") && !is_true(before, "readsProjectFiles") {
            asked.push(format!("{name} reads the project's files."));
        }
        let canonical = |name: &str| names::fold(catalogue::find(name).map_or(name, |tool| &tool.name));
        let known: Vec<String> = editor_tools(before).map(canonical).collect();
        for call in editor_tools(tool).filter(|call| !known.contains(&canonical(call))) {
            let flag = way_out(call).map(|why| format!(", which LEAVES THE SANDBOX: it {why}")).unwrap_or_default();
            asked.push(format!("{name} calls {call}{flag}."));
        }
    }
    asked
}
