//! Runs a plugin's test case along the path of a real call, with a recording for its Editor.

use std::path::Path;
use std::sync::Arc;

use scenegate_gate::{Allowlist, AllowlistEntry, Call, Consent, Failure, PluginTool, Policy, decide};
use scenegate_home::Rules;
use scenegate_home::config::Config;
use scenegate_plugins::authoring::{Case, Ending, ExpectedCall, Trial, difference};
use scenegate_sandbox::Loaded;
use serde_json::json;

use crate::backends::Replay;
use crate::choose::Chooser;
use crate::context::Context;
use crate::plugin_run::run_plugin;
use crate::record::Entry;
use crate::recording::{RecordedCall, RecordedEnding, Recording};
use crate::request::Request;
use crate::services::Services;
use crate::staged::Staged;

const NAME_A_PROJECT: &str = "name a saved project with the case's \"project\" or with --project";

pub async fn run(services: &Services, loaded: &Loaded, case: &Case, project: Option<&Path>) -> Result<Trial, Failure> {
    let tool = loaded.plugin.tool(&case.tool).map_err(Failure::invalid)?;
    let rules = &most_willing(&services.rules(), tool);
    let request = &Request { plan: case.plan.into(), ..Request::new(&case.tool, case.parameters.clone()) };
    let recording = Some(Recording::within(usize::MAX));
    let staged = &Staged::new(case);
    let context = &Context { recording, staged: Some(staged), ..Context::new(services, rules, request) };
    let project = case.project.as_deref().or(project).map(|folder| context.open_project(folder)).transpose()?;
    if tool.declared.reads_project_files && project.is_none() {
        return Err(Failure::invalid(format!("The tool reads files: {NAME_A_PROJECT}.")));
    }
    let replay = Arc::new(Replay::new(case.editor_calls.clone().unwrap_or_default(), project));
    let mut chooser = Chooser::for_test(context, &loaded.plugin.name, replay.clone());

    let consent = if case.plan { Consent::PlanOnly } else { Consent::Confirmed };
    let decision = decide(&rules.policy, Call::to_plugin(tool, &case.parameters), consent);
    let outcome = run_plugin(context, &mut chooser, &mut Entry::unrecorded(&case.tool), (loaded, decision), None).await;
    let made = context.recording.iter().flat_map(|recording| recording.take().0).collect::<Vec<_>>();
    let derailed = |how: String| Ok(Trial { faults: vec![how], ending: None });
    // The tool may hide the error that it got for leaving the case. Whatever follows is only a consequence.
    for (number, call) in (1..).zip(&made) {
        let expected = case.editor_calls.as_ref().map(|calls| calls.get(number - 1));
        let unexpected = expected.and_then(|expected| compare(&chooser, case, expected, call));
        if let Some(how) = unexpected.or_else(|| unanswered(replay.has_answered(number), expected.flatten(), call)) {
            return derailed(format!("Editor call {number}: {how}"));
        }
    }
    if let Some(how) = staged.departure() {
        return derailed(how);
    }
    let missing = case.editor_calls.as_ref().and_then(|calls| calls.get(made.len()));
    let missing = missing.map(|call| format!("Editor call {}: expected {}, got no call", made.len() + 1, call.tool));
    let unmade = Vec::from_iter(missing.into_iter().chain(staged.unmade_request()));
    let (outcome, changes) = match outcome.and_then(|(answer, planned)| Ok((answer.result, planned.finish()?))) {
        Ok((result, changes)) => (Ok(result), changes),
        Err(failure) => (Err(failure), Vec::new()),
    };
    let ending = Ending { state: staged.state_after(outcome.is_ok() && !case.plan)?, outcome, changes };
    let faults = case.judge(&ending);
    Ok(Trial { ending: unmade.is_empty().then_some(ending), faults: [faults, unmade].concat() })
}

/// As under the most willing operator, so that a case means the same on every machine.
fn most_willing(rules: &Rules, tool: &PluginTool) -> Rules {
    let custom_tools = tool.declared.editor_tools.iter().map(|tool| AllowlistEntry::named(tool));
    Rules {
        policy: Policy { allow_changes: true, allowlist: Allowlist::new(custom_tools), ..rules.policy.clone() },
        config: Config { linked_folders: rules.config.linked_folders.clone(), ..Config::default() },
        ..Rules::default()
    }
}

/// Both are put in their normal form, so an alias or a number in quotes is no difference.
fn compare(chooser: &Chooser<'_>, case: &Case, expected: Option<&ExpectedCall>, made: &RecordedCall) -> Option<String> {
    let (actual, _) = chooser.normalise(&made.tool, &made.parameters, None);
    let parameters = json!(actual.parameters());
    let Some(expected) = expected else {
        return Some(format!("expected no more calls, got {} {}", actual.tool(), difference::show(Some(&parameters))));
    };
    let (expected, _) = chooser.normalise(&expected.tool, &expected.parameters, None);
    if expected.tool() != actual.tool() {
        return Some(format!("expected {}, got {}", expected.tool(), actual.tool()));
    }
    case.matching().first_difference(
        &format!("{}, parameters", actual.tool()),
        &json!(expected.parameters()),
        &parameters,
    )
}

fn unanswered(has_answered: Option<bool>, expected: Option<&ExpectedCall>, made: &RecordedCall) -> Option<String> {
    match (has_answered, expected.and_then(ExpectedCall::reply), &made.ending) {
        (None, Some(Ok(_)), RecordedEnding::Failed { error, .. }) => Some(format!("the gate stopped it. {error}")),
        (Some(false), ..) => {
            Some(format!("nothing answers {}. Give it a result in editorCalls, or {NAME_A_PROJECT}.", made.tool))
        }
        _ => None,
    }
}
