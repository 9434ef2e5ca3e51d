//! A request, from its name to its reply.

use std::borrow::Cow;
use std::sync::Arc;

use scenegate_bridge::{Commitment, Editor};
use scenegate_gate::names::quote;
use scenegate_gate::{Answer, Approved, Call, Consent, Decision, Failure, PluginTool, catalogue, decide, names};
use scenegate_sandbox::{Loaded, Sources};
use serde_json::Value;

use super::request::Intent;
use super::route::Route;
use super::{Gateway, ProgressSender, Request, failed, reply};
use crate::audit::Entry;
use crate::plugins::{allowlist, scripts};
use crate::settings::PROJECT_PLUGINS;

/// What a request's name stands for.
pub enum Subject<'a> {
    Editor {
        tool: &'a str,
        parameters: Cow<'a, Value>,
    },
    Plugin(Arc<Loaded>, Arc<PluginTool>),
    /// A plugin reserves the name, and cannot serve it.
    Unservable(Failure),
}

impl Gateway {
    pub(super) async fn reply_to(&self, request: &Request, commitment: Commitment, progress: ProgressSender) -> Value {
        let rules = self.rules();
        let mut entry = self.audit.begin(request, &rules.policy.limits);
        let (intent, mut route) = match (request.intent(), Route::new(self, &rules, request, commitment, progress)) {
            (Ok(intent), Ok(route)) => (intent, route),
            (Err(failure), _) | (_, Err(failure)) => {
                entry.note_parameters(&request.parameters);
                entry.fail(&failure);
                return failed(&failure);
            }
        };
        let replied = route.reply(&mut entry, intent).await;
        route.note_editor(&mut entry);
        let reply = match replied {
            Ok(reply) => {
                let outcome = match intent {
                    Intent::Preview(_) => "dry-run",
                    Intent::Plan => "planned",
                    Intent::Run(_) | Intent::Apply { .. } => "done",
                };
                entry.end_as(outcome, reply.get("result"));
                reply
            }
            Err(mut failure) => {
                failure.warnings.extend(route.untrusted_plugin());
                if route.is_script && failure.gate.is_some() {
                    failure.warnings.push(format!(
                        "{} is a script plugin's command, which runs through script.execute.",
                        quote(&request.tool)
                    ));
                }
                entry.fail(&failure);
                failed(&failure)
            }
        };
        match route.recording {
            Some(recording) => recording.add_to(reply),
            None => reply,
        }
    }
}

impl<'a> Route<'a> {
    async fn reply(&mut self, entry: &mut Entry, intent: Intent<'_>) -> Result<Value, Failure> {
        let subject = self.resolve(entry).await;
        if let Subject::Plugin(_, tool) = &subject {
            entry.note_plugin(tool.digest);
        }
        match intent {
            Intent::Preview(consent) => {
                let (decision, editor) = self.decide(entry, &subject, consent);
                Ok(reply::dry_run(self.rules, decision, editor.as_ref()))
            }
            Intent::Plan => self.make_plan(entry, &subject).await,
            Intent::Apply { plan_id } => self.apply_plan(entry, &subject, plan_id).await,
            Intent::Run(consent) => Ok(reply::done(self.run(entry, &subject, consent).await?, self.source())),
        }
    }

    /// The catalogue comes first, then WASM plugins, then script plugins, then the Editor's custom tools.
    async fn resolve(&mut self, entry: &mut Entry) -> Subject<'a> {
        let Request { tool, parameters, .. } = self.request;
        let for_editor = Subject::Editor { tool, parameters: Cow::Borrowed(parameters) };
        let Some(name) = names::family(tool).filter(|_| catalogue::find(tool).is_none()) else { return for_editor };
        let Some(origin) = self.find_plugin(&name) else {
            return match scripts::resolve(&self.gateway.settings, self.plugin_project().as_deref(), tool, parameters) {
                Some(Ok(parameters)) => {
                    self.is_script = true;
                    entry.note_script(tool);
                    Subject::Editor { tool: "script.execute", parameters: Cow::Owned(parameters) }
                }
                Some(Err(why)) => Subject::Unservable(why),
                None => for_editor,
            };
        };
        let served = self.gateway.sandbox.plugin(&name, &origin, &self.rules.policy.limits).await.and_then(|loaded| {
            let tool = loaded.plugin.tool(tool).map_err(Failure::invalid)?.clone();
            Ok(Subject::Plugin(loaded, tool))
        });
        served.unwrap_or_else(Subject::Unservable)
    }

    /// The gate's word, as well as it can be had without asking any Editor, and the Editor that would get the call.
    pub fn decide(&self, entry: &mut Entry, subject: &Subject<'_>, consent: Consent) -> (Decision, Option<Editor>) {
        let Request { tool: name, parameters: given, .. } = self.request;
        let (call, editor) = match subject {
            Subject::Editor { tool, parameters } => self.preview(tool, parameters),
            Subject::Plugin(_, tool) => (Call::to_plugin(tool, given), None),
            Subject::Unservable(why) => (Call::unservable(name, given, why.clone()), None),
        };
        let decision = decide(&self.rules.policy, call, consent);
        entry.note_verdict(decision.verdict());
        entry.note_call(decision.call());
        (decision, editor)
    }

    async fn run(&mut self, entry: &mut Entry, subject: &Subject<'_>, consent: Consent) -> Result<Answer, Failure> {
        let policy = &self.rules.policy;
        if let Subject::Editor { tool, parameters } = subject {
            let approve = &mut |call| decide(policy, call, consent).approve();
            let mut call = self.prepare(entry, tool, parameters, approve).await?.into_editor_call()?;
            if call.is_change() && self.needs_approval() && self.can_deliver(call.command().tool) {
                self.await_approval(entry, call.command().tool, call.command().parameters, None).await?;
                // Links may have changed meanwhile.
                call = self.prepare(entry, tool, parameters, approve).await?.into_editor_call()?;
            }
            return self.send(entry, call).await;
        }
        let (decision, _) = self.decide(entry, subject, consent);
        let is_change = !decision.verdict().tools.is_empty();
        let (Approved::Plugin(run), Subject::Plugin(loaded, _)) = (decision.approve()?, subject) else {
            return Err(Failure::invalid("The name is a plugin's, but no plugin serves it."));
        };
        if is_change && consent == Consent::Confirmed {
            if self.needs_approval() {
                // The person approves a run in one Editor, not in whichever is connected afterwards.
                match run.tool().declared.editor_tools.as_slice() {
                    [] => {}
                    tools if tools.iter().all(|tool| catalogue::is_cli_tool(tool) || allowlist::is_pipeline(tool)) => {
                        self.aim_cli().await?
                    }
                    _ => drop(self.connect(false).await?),
                }
                self.await_approval(entry, run.tool().name(), run.arguments(), None).await?;
            }
            entry.announce(&self.commitment).await?;
        }
        self.run_plugin(entry, loaded, &run).await
    }

    pub async fn rehearse(&mut self, entry: &mut Entry, subject: &Subject<'_>) -> Result<Answer, Failure> {
        let Subject::Editor { tool, parameters } = subject else {
            return self.run(entry, subject, Consent::PlanOnly).await;
        };
        let policy = &self.rules.policy;
        let approve = &mut |call| decide(policy, call, Consent::PlanOnly).approve();
        if let Approved::Planned(call) = self.prepare(entry, tool, parameters, approve).await? {
            self.note_planned(&call)?;
        }
        Ok(Answer::default())
    }

    /// The name went to the Editor, which is rarely what its caller meant.
    fn untrusted_plugin(&self) -> Option<String> {
        let name = names::family(&self.request.tool).filter(|_| catalogue::find(&self.request.tool).is_none())?;
        let files = Sources::files_in(&self.plugin_project()?.join(PROJECT_PLUGINS));
        (files.iter().any(|(claimed, _)| *claimed == name) && self.find_plugin(&name).is_none()).then(|| {
            format!("The project's plugin {name} is not loaded. Once they have checked it, the operator can run `scenegate plugin trust {name}`.")
        })
    }
}
