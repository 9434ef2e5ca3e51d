//! What a request's name stands for.

use std::borrow::Cow;
use std::sync::Arc;

use scenegate_bridge::Editor;
use scenegate_gate::{Call, Consent, Decision, Failure, PluginTool, catalogue, decide, names};
use scenegate_sandbox::{Loaded, Origin};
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
    /// The script plugin's command that this `script.execute` runs.
    pub script: Option<&'a str>,
    /// Whether it is the batch that applies a plan, which alone may hold placeholder ids.
    pub applies_plan: bool,
}

impl<'a> EditorTool<'a> {
    pub fn new(name: &'a str, parameters: &'a Value) -> Self {
        Self { name, parameters: Cow::Borrowed(parameters), script: None, applies_plan: false }
    }
}

/// The catalogue comes first, then WASM plugins, then script plugins, then the Editor's custom tools.
pub async fn resolve<'a>(context: &Context<'a>, chooser: &Chooser<'_>, entry: &mut Entry) -> Subject<'a> {
    let Context { services, rules, request: Request { tool, parameters, .. }, .. } = context;
    let for_editor = Subject::Editor(EditorTool::new(tool, parameters));
    let Some(name) = plugin_name(tool) else { return for_editor };
    let served = if let Some(origin) = chooser.find_plugin(&name) {
        plugin_tool(context, chooser, entry, (&name, origin), tool)
            .await
            .map(|(loaded, tool)| Subject::Plugin(loaded, tool))
    } else if let Some(script) = services.finder.search(rules, chooser.plugin_project().as_deref()).script(&name) {
        script.and_then(|script| script.execute_parameters(tool, parameters)).map(|parameters| {
            entry.note_script(tool);
            Subject::Editor(EditorTool {
                name: "script.execute",
                parameters: Cow::Owned(parameters),
                script: Some(tool),
                applies_plan: false,
            })
        })
    } else {
        Ok(for_editor)
    };
    served.unwrap_or_else(Subject::Unservable)
}

/// Loads the plugin that was found under this name, and gives its tool.
pub async fn plugin_tool(
    context: &Context<'_>,
    chooser: &Chooser<'_>,
    entry: &mut Entry,
    (name, origin): (&str, Origin),
    tool: &str,
) -> Result<(Arc<Loaded>, Arc<PluginTool>), Failure> {
    let Context { services, rules, .. } = context;
    let project = (!rules.studios.is_empty()).then(|| chooser.plugin_project()).flatten();
    let (loaded, signer) = services.load(services.finder.search(rules, project.as_deref()), name, origin).await?;
    let tool = loaded.plugin.tool(tool).map_err(Failure::invalid)?.signed_by(signer.as_ref());
    entry.note_plugin(tool.digest);
    Ok((loaded, tool))
}

/// The plugin that a tool would belong to.
pub fn plugin_name(tool: &str) -> Option<String> {
    names::family(tool).filter(|_| catalogue::find(tool).is_none())
}

impl<'a> Subject<'a> {
    /// The script plugin's command that it runs.
    pub fn script(&self) -> Option<&'a str> {
        match self {
            Self::Editor(tool) => tool.script,
            Self::Plugin(..) | Self::Unservable(_) => None,
        }
    }

    /// The gate's word, as well as it can be had without asking any Editor, and the Editor that would get the call.
    pub fn decide(&self, context: &Context<'_>, chooser: &Chooser<'_>, consent: Consent) -> (Decision, Option<Editor>) {
        let Request { tool: name, parameters: given, .. } = context.request;
        let (call, editor) = match self {
            Self::Editor(tool) => {
                let (call, editor) = chooser.preview(tool.name, &tool.parameters);
                (call.for_script(tool.script), editor)
            }
            Self::Plugin(_, tool) => (Call::to_plugin(tool, given).at(chooser.site()), None),
            Self::Unservable(why) => (Call::unservable(name, given, why.clone()), None),
        };
        (decide(&context.policy, call, consent), editor)
    }

    /// The gate's word once the project and the Editor are known, as far as the caller's profiles look at them.
    pub async fn decide_in_place(
        &self,
        context: &Context<'_>,
        chooser: &mut Chooser<'_>,
        entry: &mut Entry,
        consent: Consent,
    ) -> Result<Decision, Failure> {
        let (mut decision, _) = self.decide(context, chooser, consent);
        entry.note_decision(&decision);
        if context.policy.has_profiles() && decision.failure().is_none() {
            self.settle_place(context, chooser).await?;
            (decision, _) = self.decide(context, chooser, consent);
        }
        Ok(decision)
    }

    /// This may ask a stock add-on where its project is.
    pub async fn settle_place(&self, context: &Context<'_>, chooser: &mut Chooser<'_>) -> Result<(), Failure> {
        match self {
            Self::Editor(tool) => chooser.backend_for(tool.name, true).await.map(drop),
            Self::Plugin(_, tool) if context.policy.names_projects() => chooser.settle_project_of(tool).await,
            Self::Plugin(..) | Self::Unservable(_) => Ok(()),
        }
    }
}
