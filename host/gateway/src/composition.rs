//! A run's call to another plugin's tool, as far as the gate's word.

use std::sync::Arc;

use scenegate_gate::{Answer, Call, Code, Failure, PluginRun, names};
use scenegate_sandbox::Loaded;
use serde_json::Value;

use crate::choose::Chooser;
use crate::context::Context;
use crate::record::Entry;
use crate::resolve::plugin_tool;

/// The other tool is found, and judged, as it would be for the run's own caller.
pub async fn allow(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    run: &PluginRun,
    (tool, parameters): (&str, &Value),
) -> Result<(Arc<Loaded>, PluginRun), Failure> {
    let name = names::family(tool).unwrap_or_default();
    let origin = chooser.find_plugin(&name).ok_or_else(|| {
        let remedy = "The operator can install it with `scenegate plugin add`.";
        Failure::new(
            Code::Refused,
            format!("{} needs the plugin {name}, which is not here. {remedy}", run.tool().name()),
        )
    })?;
    let (loaded, other) = plugin_tool(context, chooser, entry, (&name, origin), tool).await?;
    entry.note_call(&Call::to_plugin(&other, parameters));
    let mut allowed = run.allow_plugin_call(&context.policy, &other, parameters, chooser.site())?;
    if context.policy.names_projects() {
        chooser.settle_project_of(&other).await?;
        allowed = run.allow_plugin_call(&context.policy, &other, parameters, chooser.site())?;
    }
    entry.note_read();
    Ok((loaded, allowed))
}

/// In a test case no other plugin runs, so that the case means the same on every machine.
pub async fn replay(chooser: &mut Chooser<'_>, number: usize) -> Result<Answer, Failure> {
    let recorded = chooser.editor(false).await?.recorded_reply(number);
    recorded.unwrap_or_else(|| Err(Failure::new(Code::NoEditor, "The case has no answer to this call.")))
}
