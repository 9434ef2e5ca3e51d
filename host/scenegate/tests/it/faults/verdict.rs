//! Holds what the callers heard and what the audit log says against what the Editors ran.

use std::collections::HashMap;

use serde_json::Value;

use super::World;
use super::caller::{Made, outcome};

pub fn check(world: &World, made: &[Made], audit_log: &str) {
    let mut logged: HashMap<String, Vec<Value>> = HashMap::new();
    // A kill can cut a line short.
    for record in audit_log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        logged.entry(record["parameters"]["name"].as_str().unwrap_or_default().into()).or_default().push(record);
    }
    let (runs, sessions) = (world.runs.lock(), world.sessions.lock());
    let owners: HashMap<&str, usize> =
        sessions.iter().enumerate().flat_map(|(editor, ids)| ids.iter().map(move |id| (id.as_str(), editor))).collect();
    let mut problems = Vec::new();
    for call in made {
        let ran_in = runs.get(&call.name).map_or(&[][..], Vec::as_slice);
        let records = logged.get(&call.name).map_or(&[][..], Vec::as_slice);
        let problem = against_reply(call, ran_in)
            .or_else(|| against_rules(call, ran_in, world.approved.lock().contains(&call.name)))
            .or_else(|| against_log(call, ran_in, records, &owners));
        if let Some(problem) = problem {
            problems.push(format!("{problem}: {call:?}, run by {ran_in:?}, logged as {}", Value::from(records)));
        }
    }
    assert!(
        problems.is_empty(),
        "{} problems, among them:\n{}",
        problems.len(),
        problems[..problems.len().min(5)].join("\n\n")
    );
}

fn first_true<const N: usize>(problems: [(bool, &'static str); N]) -> Option<&'static str> {
    problems.into_iter().find_map(|(holds, problem)| holds.then_some(problem))
}

fn against_reply(call: &Made, ran_in: &[usize]) -> Option<&'static str> {
    let heard = call.reply.as_ref().map(outcome);
    let answer = call.reply.as_ref().filter(|reply| reply["source"] == "editor").map(|reply| &reply["result"]);
    let is_elsewhere = |editor: usize| call.editor.is_some_and(|wanted| wanted != editor);
    first_true([
        (ran_in.len() > 1, "it ran twice"),
        (ran_in.iter().copied().any(is_elsewhere), "it ran in the wrong Editor"),
        (answer.is_some_and(|answer| answer["name"] != call.name), "it got another call's result"),
        (
            answer.is_some_and(|answer| is_elsewhere(answer["editor"].as_u64().unwrap() as usize)),
            "the wrong Editor answered",
        ),
        (call.is_change && heard == Some("done") && ran_in.is_empty(), "it succeeded without running"),
        (!ran_in.is_empty() && !matches!(heard, None | Some("done" | "outcome-unknown")), "it ran, against the reply"),
    ])
}

fn against_rules(call: &Made, ran_in: &[usize], was_approved: bool) -> Option<&'static str> {
    let (has_run, open) = (!ran_in.is_empty(), || call.met.iter().filter(|rules| rules.allows_changes));
    let was_blocked = call.reply.as_ref().is_some_and(|reply| reply["gate"]["reason"] == "operator-opt-in-missing");
    first_true([
        (has_run && open().next().is_none(), "it ran while changes were blocked"),
        (has_run && !was_approved && open().all(|rules| rules.asks), "it ran without approval"),
        (was_blocked && call.met.last().unwrap().allows_changes, "it was blocked while changes were allowed"),
        (was_approved && !open().any(|rules| rules.asks), "a person was asked for nothing"),
    ])
}

fn against_log(
    call: &Made,
    ran_in: &[usize],
    records: &[Value],
    owners: &HashMap<&str, usize>,
) -> Option<&'static str> {
    let has_outcome = |wanted: &str| records.iter().any(|record| record["outcome"] == wanted);
    let may_have_run = |sent: &&Value| {
        let end = records.iter().rfind(|record| record["id"] == sent["id"]).unwrap();
        sent["outcome"] == "sending" && matches!(end["outcome"].as_str(), Some("sending" | "done" | "outcome-unknown"))
    };
    let sent = records.iter().find(may_have_run);
    // A call that named no Editor may pass to a presumed successor, and a kill can cut off a registration's reply.
    let logged_editor = sent.filter(|_| call.editor.is_some()).and_then(|sent| owners.get(sent["sessionId"].as_str()?));
    first_true([
        (!ran_in.is_empty() && sent.is_none(), "it ran, against the log"),
        (ran_in.first().zip(logged_editor).is_some_and(|(ran, logged)| ran != logged), "the log names another Editor"),
        (call.is_change && has_outcome("done") && ran_in.is_empty(), "the log says done, but it never ran"),
        (call.reply.as_ref().is_some_and(|reply| !has_outcome(outcome(reply))), "the log lacks what the caller heard"),
    ])
}
