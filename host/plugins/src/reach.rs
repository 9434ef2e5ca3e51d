//! What a tool can do by way of other tools: those that it calls, and those that share its store.

use scenegate_gate::Risk;

use crate::listing::ToolEntry;

/// Says of each of `tools` whether it can both read the project and send it somewhere, and which of the tools that it
/// calls it cannot have. `others` are other plugins' tools; of two with one name, that in `tools` counts.
pub fn annotate(tools: &mut [ToolEntry], others: &[ToolEntry]) {
    let known = Vec::from_iter(tools.iter().chain(others).filter(|tool| tool.sha256.is_some()));
    let notes = Vec::from_iter(tools.iter().map(|tool| (how_it_can_send(tool, &known), missing_tools(tool, &known))));
    for (tool, (how, missing)) in tools.iter_mut().zip(notes) {
        tool.needs.can_send_project = how;
        tool.needs.missing_grants.extend(missing);
    }
}

/// It goes by what is declared, since a grant can be added at any time.
fn how_it_can_send(tool: &ToolEntry, known: &[&ToolEntry]) -> Option<String> {
    let reached = within_reach(tool, known);
    let through = |name: &str| if name == tool.name { String::new() } else { format!(" through {name}") };
    let senders = reached.iter().filter(|other| !other.needs.hosts.is_empty());
    let targets =
        Vec::from_iter(senders.map(|other| format!("{}{}", other.needs.hosts.join(", "), through(&other.name))));
    let reads = |other: &&&ToolEntry| other.reads_project_files == Some(true) || !other.editor_tools().is_empty();
    // Nothing is known of a tool that is not installed.
    let absent = || reached.iter().flat_map(|other| &other.needs.plugin_tools).find(|name| find(name, known).is_none());
    let reader = reached.iter().find(reads).map(|reader| &reader.name).or_else(absent)?;
    (!targets.is_empty()).then(|| {
        format!("It can read the project{}, and send what it reads to {}.", through(reader), targets.join("; "))
    })
}

/// The tool itself comes first.
fn within_reach<'a>(tool: &'a ToolEntry, known: &[&'a ToolEntry]) -> Vec<&'a ToolEntry> {
    let (mut reached, mut next) = (vec![tool], 0);
    while let Some(from) = reached.get(next).copied() {
        let called = from.needs.plugin_tools.iter().filter_map(|name| find(name, known));
        let shares_store =
            |other: &&ToolEntry| from.needs.keeps_state && other.needs.keeps_state && other.sha256 == from.sha256;
        for other in called.chain(known.iter().copied().filter(shares_store)) {
            if !reached.iter().any(|seen| seen.name == other.name) {
                reached.push(other);
            }
        }
        next += 1;
    }
    reached
}

fn missing_tools(tool: &ToolEntry, known: &[&ToolEntry]) -> Vec<String> {
    let why_not = |name: &String| match find(name, known) {
        None => Some(format!("{name} is not here. The operator can install its plugin with `scenegate plugin add`.")),
        Some(other) if other.declared_access != Some(Risk::ReadOnly) => {
            Some(format!("{name} declares project-changing, so no tool can call it."))
        }
        Some(other) if other.risk != Risk::ReadOnly => {
            Some(format!("{name} is not on the allowlist. The operator can run `scenegate allow add {name}`."))
        }
        Some(_) => None,
    };
    tool.needs.plugin_tools.iter().filter_map(why_not).collect()
}

fn find<'a>(name: &str, known: &[&'a ToolEntry]) -> Option<&'a ToolEntry> {
    known.iter().copied().find(|tool| tool.is_named(name))
}
