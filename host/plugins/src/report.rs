//! What a plugin can do, for the person who decides whether to allow it.

use scenegate_gate::{Asks, catalogue, names};
use serde::Serialize;

use crate::listing::{PluginEntry, ToolEntry, WayOut};

/// Editor tools through which a plugin can get code to run with the Editor's rights.
const WAYS_OUT: [(&[&str], &str); 8] = [
    (&["script.execute", "unity.eval"], "runs any C# with the Editor's rights"),
    (&["script.write"], "writes code that the Editor compiles and runs"),
    (&["package.add", "asset.importPackage"], "installs code that the Editor compiles and runs"),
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

pub fn ways_out(tool: &ToolEntry) -> Vec<WayOut> {
    let way = |name: &String| Some(WayOut { tool: name.clone(), why: way_out(name)?.into() });
    tool.editor_tools().iter().filter_map(way).collect()
}

#[derive(Clone, Default, Serialize)]
pub struct Report {
    pub plugin: PluginEntry,
    pub tools: Vec<ToolEntry>,
}

impl Report {
    pub fn new(plugin: PluginEntry, mut tools: Vec<ToolEntry>) -> Self {
        for tool in &mut tools {
            tool.leaves_sandbox = Some(ways_out(tool));
        }
        Self { plugin, tools }
    }

    pub fn tool(&self, name: &str) -> Option<&ToolEntry> {
        self.tools.iter().find(|tool| tool.is_named(name))
    }

    pub fn to_text(&self) -> String {
        let plugin = &self.plugin;
        let title = format!("{} {}", plugin.name, plugin.version.as_deref().unwrap_or_default());
        let mut lines = vec![title.trim_end().to_owned()];
        let facts = [
            ("about", plugin.description.clone()),
            ("kind", Some(names::word(&plugin.kind))),
            ("sandbox", (plugin.sandboxed == Some(false)).then(|| "NONE: it runs with your rights".into())),
            ("state", Some(names::word(&plugin.state))),
            ("sha256", plugin.sha256.map(String::from)),
            ("place", plugin.origin.clone()),
            ("source", plugin.source.clone().flatten()),
            ("signed", plugin.signer.as_ref().map(|signer| format!("by {}", signer.publisher))),
            ("error", plugin.error.clone()),
        ];
        let known = facts.into_iter().filter_map(|(label, fact)| Some((label, fact.filter(|fact| !fact.is_empty())?)));
        lines.extend(known.map(|(label, fact)| line(label, &fact)));
        lines.extend(plugin.files.iter().flatten().map(|file| line("file", file)));
        lines.extend(plugin.warnings().iter().map(|warning| line("warning", warning)));
        for tool in &self.tools {
            lines.push(format!("\n{}", tool.name));
            lines.extend(tool_lines(tool));
        }
        lines.join("\n")
    }

    pub fn asks(&self) -> Asks {
        ToolEntry::asks_of(&self.tools)
    }

    /// One sentence for each thing that this asks for and `old` does not.
    pub fn newly_asked(&self, old: &Asks) -> Vec<String> {
        let (own, mut asked) = (self.asks(), Vec::new());
        for (tool, now) in self.tools.iter().filter_map(|tool| Some((tool, own.tool(&tool.name)?))) {
            let (name, before) = (&tool.name, old.tool(&tool.name));
            if before.is_none() {
                asked.push(format!("{name} is a new tool, and declares {}.", names::word(&tool.declared_access)));
            } else if now.changes && !before.is_some_and(|before| before.changes) {
                asked.push(format!("{name} now declares project-changing."));
            }
            if now.files && !before.is_some_and(|before| before.files) {
                asked.push(format!("{name} reads the project's files."));
            }
            for call in tool.editor_tools().iter().filter(|call| !before.is_some_and(|before| before.calls(call))) {
                let flag = way_out(call).map(|why| format!(", which LEAVES THE SANDBOX: it {why}")).unwrap_or_default();
                asked.push(format!("{name} calls {call}{flag}."));
            }
        }
        asked
    }
}

fn tool_lines(tool: &ToolEntry) -> Vec<String> {
    let calls = tool.editor_tools().join(", ");
    // The rest is a refusal's advice.
    let why = tool.why.as_deref().and_then(|why| why.split_inclusive(". ").next()).unwrap_or_default();
    let mut lines = vec![
        line("about", &tool.description),
        line("declares", &names::word(&tool.declared_access)),
        line("risk now", &format!("{}. {why}", names::word(&tool.risk))),
        line("calls", if calls.is_empty() { "no Editor tool" } else { &calls }),
    ];
    lines.extend(
        tool.reads_project_files.map(|reads| line("files", if reads { "reads the project's" } else { "none" })),
    );
    let ways_out = tool.leaves_sandbox.iter().flatten();
    lines.extend(ways_out.map(|WayOut { tool, why }| line("LEAVES THE SANDBOX", &format!("{tool} {why}"))));
    lines
}

/// One line, so that a plugin's words cannot pass for a line of ours.
fn line(label: &str, fact: &str) -> String {
    format!("  {:<9} {}", format!("{label}:"), fact.replace('\n', " ")).trim_end().into()
}
