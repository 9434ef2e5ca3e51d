//! Tells a caller everything that stands in its call's way, so that it need not find out one refusal at a time.

use scenegate_gate::catalogue::{self, BATCH};
use scenegate_gate::names::{self, quote};
use scenegate_gate::{Code, Consent, Decision, Failure, Obstacle};
use scenegate_plugins::Scope;

use crate::availability::Availability;
use crate::choose::Chooser;
use crate::context::Context;
use crate::resolve::{Subject, plugin_name};

/// Adds to the failure of a call that did not start. Any other is left as it is.
pub fn name_all(
    failure: &mut Failure,
    context: &Context<'_>,
    chooser: &Chooser<'_>,
    subject: &Subject<'_>,
    consent: Consent,
) {
    let lacks_editor = matches!(failure.code, Code::NoEditor | Code::NeedsLiveEditor);
    if failure.changes.is_some() || !(lacks_editor || matches!(failure.code, Code::Refused | Code::InvalidArguments)) {
        return;
    }
    let (decision, _) = subject.decide(context, chooser, consent);
    let (from_gate, missing) = (decision.obstacles(), missing_backend(context, chooser, subject, &decision, consent));
    if from_gate.is_empty() && !(lacks_editor && missing.is_some()) {
        return;
    }
    let is_unlisted = |name: &&str| decision.verdict().tools.iter().any(|tool| tool == name);
    let unknown = decision.call().unknown_tool().filter(is_unlisted);

    let mut lines = Vec::from_iter(unknown.map(unknown_tool));
    lines.push(failure.message.clone());
    // A refusal has said what the gate lacks.
    let unsaid = from_gate.iter().filter(|_| failure.gate.is_none()).chain(missing.iter().filter(|_| !lacks_editor));
    lines.extend(unsaid.filter_map(|obstacle| remedy(*obstacle)).map(str::to_owned));
    failure.message = lines.join("\n");
    failure.obstacles = unknown.map(|_| Obstacle::UnknownTool).into_iter().chain(from_gate).chain(missing).collect();
    if failure.gate.is_some() {
        failure.warnings.extend([&context.rules.fault, &context.rules.notice].into_iter().flatten().cloned());
        if subject.script().is_some() {
            let tool = quote(&context.request.tool);
            failure.warnings.push(format!("{tool} is a script plugin's command, which runs through script.execute."));
        }
    }
}

fn missing_backend(
    context: &Context<'_>,
    chooser: &Chooser<'_>,
    subject: &Subject<'_>,
    decision: &Decision,
    consent: Consent,
) -> Option<Obstacle> {
    // A plan can be made with Unity closed.
    if consent == Consent::PlanOnly {
        return None;
    }
    let availability = Availability::now(context.services, context.rules, chooser.named_project());
    match subject {
        Subject::Editor(_) if decision.call().tool() == BATCH => {
            decision.call().tools().find_map(|tool| availability.of_editor_tool(tool))
        }
        Subject::Editor(tool) => availability.of_editor_tool(tool.name),
        Subject::Plugin(_, tool) => availability.of_plugin_tool(&tool.declared),
        Subject::Unservable(_) => None,
    }
}

fn unknown_tool(name: &str) -> String {
    let advice = match catalogue::suggest(name).filter(|meant| names::is_near(name, meant)) {
        Some(meant) => format!("If you meant {meant}, call that."),
        None => "`scenegate tools` lists the tools.".into(),
    };
    format!(
        "{name} is an unknown tool: it is not built in, no plugin has it, and no connected Editor has announced it. {advice}"
    )
}

fn remedy(obstacle: Obstacle) -> Option<&'static str> {
    Some(match obstacle {
        Obstacle::OperatorOptInMissing => {
            "Also, changes are blocked until the operator starts the gateway with `scenegate serve --allow-changes`."
        }
        Obstacle::ConfirmationMissing => "Also, a change needs confirm: true (--confirm).",
        Obstacle::ProfileDenied => "Also, the caller's profile denies it. A dry run names the rule.",
        Obstacle::NeedsLiveEditor => {
            "Also, it needs a running Editor, and none is connected. Open the project in Unity while the gateway runs."
        }
        Obstacle::NeedsUnityCli => {
            "Also, it needs Unity's CLI. Install that, or set bin under [unity_cli] in the config."
        }
        Obstacle::UnknownTool | Obstacle::InvalidArguments | Obstacle::Other => return None,
    })
}

/// The name goes to the Editor, which is rarely what its caller meant.
pub fn untrusted_plugin(context: &Context<'_>, chooser: &Chooser<'_>) -> Option<String> {
    let (name, project) = (plugin_name(&context.request.tool)?, chooser.plugin_project()?);
    let mut components = context.services.finder.search(context.rules, Some(&project)).components();
    let is_there = components.any(|found| found.scope == Scope::Project && found.name == name);
    (is_there && chooser.find_plugin(&name).is_none()).then(|| {
        format!(
            "The project's plugin {name} is not loaded. Once they have checked it, the operator can run `scenegate \
             plugin trust {name}`."
        )
    })
}
