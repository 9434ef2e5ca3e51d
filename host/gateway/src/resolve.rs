//! What a request's name stands for.

use std::borrow::Cow;
use std::sync::Arc;

use scenegate_bridge::Editor;
use scenegate_gate::{Call, Consent, Decision, Failure, PluginTool, catalogue, decide, names};
use scenegate_sandbox::Loaded;
use serde_json::Value;

use crate::choose::Chooser;
use crate::context::Context;
use crate::record::Entry;
use crate::request::Request;

pub enum Subject<'a> {
    Editor(EditorTool<'a>),
    Plugin(Arc<Loaded>, Arc<PluginTool>),
    /// A plugin reserves the name, and cannot serve it.
    Unservable(Failure),
}

/// A catalogue tool, a batch or a custom tool, as it was asked for.
pub struct EditorTool<'a> {
    pub name: &'a str,
    pub parameters: Cow<'a, Value>,
    /// It is the `script.execute` that runs a script plugin's command.
    pub is_script: bool,
}

impl<'a> EditorTool<'a> {
    pub fn new(name: &'a str, parameters: &'a Value) -> Self {
        Self { name, parameters: Cow::Borrowed(parameters), is_script: false }
    }
}

/// The catalogue comes first, then WASM plugins, then script plugins, then the Editor's custom tools.
pub async fn resolve<'a>(context: &Context<'a>, chooser: &Chooser<'_>, entry: &mut Entry) -> Subject<'a> {
    let Context { services, rules, request: Request { tool, parameters, .. }, .. } = context;
    let for_editor = Subject::Editor(EditorTool::new(tool, parameters));
    let Some(name) = plugin_name(tool) else { return for_editor };
    let served = if let Some(origin) = chooser.find_plugin(&name) {
        services.sandbox.plugin(&name, &origin, &rules.policy.limits).await.and_then(|loaded| {
            let tool = loaded.plugin.tool(tool).map_err(Failure::invalid)?.clone();
            entry.note_plugin(tool.digest);
            Ok(Subject::Plugin(loaded, tool))
        })
    } else if let Some(script) = services.finder.search(rules, chooser.plugin_project().as_deref()).script(&name) {
        script.and_then(|script| script.execute_parameters(tool, parameters)).map(|parameters| {
            entry.note_script(tool);
            Subject::Editor(EditorTool { name: "script.execute", parameters: Cow::Owned(parameters), is_script: true })
        })
    } else {
        Ok(for_editor)
    };
    served.unwrap_or_else(Subject::Unservable)
}

/// The plugin that a tool would belong to.
pub fn plugin_name(tool: &str) -> Option<String> {
    names::family(tool).filter(|_| catalogue::find(tool).is_none())
}

impl Subject<'_> {
    /// The gate's word, as well as it can be had without asking any Editor, and the Editor that would get the call.
    pub fn decide(&self, context: &Context<'_>, chooser: &Chooser<'_>, consent: Consent) -> (Decision, Option<Editor>) {
        let Request { tool: name, parameters: given, .. } = context.request;
        let (call, editor) = match self {
            Self::Editor(tool) => chooser.preview(tool.name, &tool.parameters),
            Self::Plugin(_, tool) => (Call::to_plugin(tool, given), None),
            Self::Unservable(why) => (Call::unservable(name, given, why.clone()), None),
        };
        (decide(&context.rules.policy, call, consent), editor)
    }
}
