//! A request, from its name to its reply.

use scenegate_bridge::Deliveries;
use scenegate_gate::{Allowed, Consent, Failure, Reason, catalogue};
use scenegate_home::audit::Outcome;

use crate::apply::apply_plan;
use crate::choose::Chooser;
use crate::context::{Context, ProgressSender};
use crate::destination::Source;
use crate::namesake;
use crate::obstacles;
use crate::planning::make_plan;
use crate::plugin_run::run_plugin;
use crate::record::Entry;
use crate::recording::Recording;
use crate::reply::{DryRun, Reply, Success};
use crate::request::{Intent, Request};
use crate::resolve::{Subject, resolve};
use crate::send::send;
use crate::services::Services;

pub async fn reply_to(
    services: &Services,
    request: &Request,
    deliveries: Deliveries,
    progress: ProgressSender,
) -> Reply {
    let rules = &*services.rules();
    let recording = request.record.then(|| Recording::within(rules.policy.limits.body_bytes()));
    let context = Context { deliveries, progress, recording, ..Context::new(services, rules, request) };
    let reached = Chooser::foresee(&context).await;
    let context = &context.reaching(reached);
    let mut entry = services.recorder.begin(request, rules, &context.policy);
    let mut elsewhere = None;
    let outcome = match (request.intent(), Chooser::new(context)) {
        (Ok(intent), Ok(mut chooser)) => {
            let outcome = follow(context, &mut chooser, &mut entry, intent).await;
            elsewhere = namesake::warning(context, &chooser.destination());
            outcome
        }
        (Err(failure), _) | (_, Err(failure)) => {
            entry.note_given(&request.parameters);
            Err(failure)
        }
    };
    match &outcome {
        Ok(Success::Done { answer, .. } | Success::Applied { answer, .. }) => {
            entry.end_as(Outcome::Done, Some(&answer.result))
        }
        Ok(Success::Planned { .. }) => entry.end_as(Outcome::Planned, None),
        Ok(Success::DryRun(_)) => entry.end_as(Outcome::DryRun, None),
        Err(failure) => entry.fail(failure),
    }
    let (editor_calls, cut) = context.recording.as_ref().map(Recording::take).unzip();
    let cannot_revert = context.cannot_revert.for_reply();
    let warnings = [cut.flatten(), elsewhere, cannot_revert.as_ref().map(|why| why.message.clone())];
    Reply { outcome, editor_calls, cannot_revert }.with_warnings(warnings.into_iter().flatten())
}

async fn follow(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    intent: Intent<'_>,
) -> Result<Success, Failure> {
    let subject = &resolve(context, chooser, entry).await;
    let mut outcome = match intent {
        Intent::Preview(consent) => Ok(dry_run(context, chooser, entry, subject, consent).await),
        Intent::Plan => make_plan(context, chooser, entry, subject).await,
        Intent::Apply { plan_id } => apply_plan(context, chooser, entry, subject, plan_id).await,
        Intent::Run(consent) => run(context, chooser, entry, subject, consent).await,
    };
    entry.note_destination(&chooser.destination());
    if let Err(failure) = &mut outcome {
        obstacles::name_all(failure, context, chooser, subject, intent.consent());
        failure.warnings.extend(obstacles::untrusted_plugin(context, chooser));
    }
    outcome
}

async fn run(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    subject: &Subject<'_>,
    consent: Consent,
) -> Result<Success, Failure> {
    let answer = match subject {
        Subject::Editor(tool) => send(context, chooser, entry, (tool, consent), None).await?,
        Subject::Plugin(loaded, _) => {
            let decision = subject.decide_in_place(context, chooser, entry, consent).await?;
            run_plugin(context, chooser, entry, (loaded, decision), None).await?.0
        }
        Subject::Unservable(why) => {
            let (decision, _) = subject.decide(context, chooser, consent);
            entry.note_decision(&decision);
            return Err(decision.failure().unwrap_or_else(|| why.clone()));
        }
    };
    let is_from_files = matches!(subject, Subject::Editor(tool) if catalogue::is_saved_tool(tool.name));
    Ok(Success::Done { answer, source: if is_from_files { Source::Offline } else { chooser.destination().source } })
}

async fn dry_run(
    context: &Context<'_>,
    chooser: &mut Chooser<'_>,
    entry: &mut Entry,
    subject: &Subject<'_>,
    consent: Consent,
) -> Success {
    if context.policy.has_profiles() {
        // With no Editor to be had, the rest of the gate's word is still worth giving.
        let _ = subject.settle_place(context, chooser).await;
    }
    let (decision, editor) = subject.decide(context, chooser, consent);
    entry.note_decision(&decision);
    let verdict = decision.verdict().clone();
    let (tool, parameters) = (decision.call().tool().to_owned(), decision.call().parameters().clone());
    let checked = decision.allow().and_then(|allowed| match (allowed, editor) {
        (Allowed::Editor(call), Some(editor))
            if tool == catalogue::WRITE_TEXT && !editor.offers(call.command().tool) =>
        {
            Ok(Vec::new())
        }
        (Allowed::Editor(call), Some(editor)) if !catalogue::is_saved_tool(&tool) => editor.check(&call),
        _ => Ok(Vec::new()),
    });
    let (mut warnings, mut failure) =
        checked.map_or_else(|failure| (Vec::new(), Some(failure)), |warnings| (warnings, None));
    if let Some(failure) = &mut failure {
        obstacles::name_all(failure, context, chooser, subject, consent);
        warnings.append(&mut failure.warnings);
    }
    if verdict.asks().is_some() || (verdict.reason == Reason::Confirmed && context.rules.asks_a_person()) {
        warnings.push("The call would wait for a person's approval.".into());
    }
    let allows_changes = context.rules.policy.allow_changes;
    Success::DryRun(DryRun { tool, parameters, verdict, allows_changes, failure, warnings })
}
