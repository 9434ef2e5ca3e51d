//! Slips in a manifest that break no rule, but that its author would otherwise meet only when the tool runs.

use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::{Plugin, Risk, names, pipeline};

/// `is_plugin` tells whether another plugin has this name.
pub fn on_editor_tools(plugin: &Plugin, is_plugin: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut advice = Vec::new();
    for tool in &plugin.tools {
        for listed in &tool.declared.editor_tools {
            let why = match names::family(listed).filter(|_| catalogue::find(listed).is_none()) {
                Some(owner) if owner == plugin.name => Some("which is of this same plugin. Call its function".into()),
                Some(owner) if is_plugin(&owner) => Some("which is a plugin's tool. List it under `uses`".into()),
                _ => fault(listed, tool.declared.access),
            };
            advice.extend(why.map(|why| format!("{} lists the Editor tool {listed}, {why}.", tool.name())));
        }
    }
    advice
}

fn fault(listed: &str, access: Risk) -> Option<String> {
    let is_change = match catalogue::find(listed) {
        // These two take the risk of what they are given.
        Some(tool) => tool.risk == Risk::ProjectChanging && ![BATCH, pipeline::COMMAND].contains(&tool.name.as_str()),
        None if let Some(meant) = catalogue::suggest(listed) => {
            return Some(format!("which is not built in, and so counts as a custom tool. You may mean {meant}"));
        }
        None => names::never_exempt(listed).is_some(),
    };
    (is_change && access == Risk::ReadOnly)
        .then(|| "which is project-changing, so a read-only tool cannot call it".into())
}
