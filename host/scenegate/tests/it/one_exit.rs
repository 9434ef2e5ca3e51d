//! Seeded calls through every entrance, with every intent, to every back end: nothing is delivered without the gate's
//! decision, a person's approval where one is due, and a record that is already on disk.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::agents::client::{Mcp, WAYS};
use crate::agents::local_bridge::Script;
use crate::support::*;
use crate::unity_cli;

const CALLS: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Backend {
    Stock,
    Ours,
    Saved,
    UnityCli,
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
enum Subject {
    Change,
    Batch,
    Plugin,
    /// It changes nothing, and still counts as a change. Its result is what must not get out.
    UnlistedPlugin,
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
enum Intent {
    Run,
    Unconfirmed,
    DryRun,
    Plan,
    Apply,
}

/// The config's lines, whether they want a person, and whether they deny.
const SETTINGS: [(&str, bool, bool); 5] = [
    ("", false, false),
    ("approval = 'ask'", true, false),
    ("approval = 'ask'\ndefault_profile = 'careful'", true, false),
    ("default_profile = 'p'\nprofiles.p.changes = 'ask'", true, false),
    ("default_profile = 'read-only'", false, true),
];

fn call_with(mark: &str, subject: Subject, backend: Backend) -> Value {
    let create = json!({"tool": "gameobject.create", "params": {"name": mark}});
    let (tool, parameters) = match subject {
        Subject::Change if backend == Backend::UnityCli => ("unity.eval", json!({"code": mark})),
        Subject::Change => ("gameobject.create", create["params"].clone()),
        Subject::Batch => ("batch.execute", json!({"commands": [{"tool": "scene.list"}, create]})),
        Subject::Plugin => ("probe.change", json!({"calls": [{"tool": "scene.list"}, create]})),
        Subject::UnlistedPlugin => ("probe.listImports", json!({"text": mark})),
    };
    json!({"tool": tool, "parameters": parameters})
}

fn send(entrance: usize, request: &Value, scratch: &Scratch, script: &Script) -> Value {
    match entrance {
        0 => script.gateway.execute(request.clone()),
        1 => script.ask("POST", "/tool", request.clone()).json(),
        2 => {
            let parameters = request["parameters"].to_string();
            let mut words = vec!["call", "--json", request["tool"].as_str().unwrap(), &parameters];
            let switches = [("confirm", "--confirm"), ("dryRun", "--dry-run"), ("plan", "--plan")];
            words.extend(switches.iter().filter(|(key, _)| request[key] == true).map(|(_, flag)| *flag));
            words.extend(request["planId"].as_str().into_iter().flat_map(|id| ["--plan-id", id]));
            scratch.run(&words).json()
        }
        way => Mcp::connect(WAYS[way - 3], scratch, &script.gateway).call("unity_execute", request.clone()),
    }
}

/// Gives the call's reply, and whether anyone was asked.
fn attended(scratch: &Scratch, gateway: &Gateway, approve: bool, call: impl FnOnce() -> Value + Send) -> (Value, bool) {
    let bearer = format!("Bearer {}", scratch.read("home/operator.token"));
    let operator = |method, body: Value| {
        gateway.http.send(method, "/v1/operator/approvals", &[("Authorization", &bearer)], body.to_string())
    };
    std::thread::scope(|scope| {
        let (call, mut was_asked) = (scope.spawn(call), false);
        eventually(|| {
            for question in operator("GET", Value::Null).json()["waiting"].as_array().unwrap() {
                was_asked = true;
                operator("POST", json!({"id": question["id"], "approve": approve, "by": "terminal"}));
            }
            call.is_finished().then_some(())
        });
        (call.join().unwrap(), was_asked)
    })
}

/// The lines that announce a change, from the files that reads cannot push out.
fn announced(home: &Path) -> Vec<String> {
    let files = std::fs::read_dir(home.join("audit-changes")).into_iter().flatten();
    let text: String = files.filter_map(|file| std::fs::read_to_string(file.unwrap().path()).ok()).collect();
    text.lines().filter(|line| line.contains(r#""outcome":"sending""#)).map(str::to_owned).collect()
}

fn simulate(backend: Backend, is_opted_in: bool) -> HashSet<(Subject, Intent)> {
    let scratch =
        unity_cli::prepared(if is_opted_in { Scratch::with_probe().opted_in() } else { Scratch::with_probe() });
    let project = scratch.project("Game");
    let script = Script::start_with(&scratch, &["--project", &project]);
    // Each command that the Editor got, with the record as it was at that moment.
    let (home, received) = (scratch.path("home"), Arc::<Mutex<Vec<(String, Vec<String>)>>>::default());
    let log = received.clone();
    let session = match backend {
        Backend::Stock => Some(script.gateway.register("Game")),
        Backend::Ours => Some(script.gateway.register_addon("one", &project, &[])),
        Backend::Saved | Backend::UnityCli => None,
    };
    let _editor = session.map(|session| {
        session.answer_with(&project, move |command| {
            log.lock().push((command["arguments"].to_string(), announced(&home)));
            stock_reply(command)
        })
    });

    let mut delivered = HashSet::new();
    for seed in 0..if is_opted_in { CALLS } else { CALLS / 4 } {
        let rng = &mut Rng::with_seed(seed * 8 + backend as u64);
        let subject = rng.choice([Subject::Change, Subject::Batch, Subject::Plugin, Subject::UnlistedPlugin]).unwrap();
        let intents =
            [Intent::Run, Intent::Run, Intent::Apply, Intent::Apply, Intent::Unconfirmed, Intent::DryRun, Intent::Plan];
        let (intent, (settings, asks, denies)) = (rng.choice(intents).unwrap(), rng.choice(SETTINGS).unwrap());
        let (entrance, approve, mark) = (rng.usize(..3 + WAYS.len()), rng.u32(..3) > 0, format!("mark{seed}x"));
        let case = format!("{backend:?} {subject:?} {intent:?}, entrance {entrance}, {settings:?}, approve {approve}");

        let mut request = call_with(&mark, subject, backend);
        if intent == Intent::Apply {
            scratch.write("home/config.toml", unity_cli::config(""));
            let planning = json!({"tool": request["tool"], "parameters": request["parameters"], "plan": true});
            request["planId"] = json!(script.gateway.execute(planning)["plan"]["id"].as_str().unwrap_or("none"));
        }
        scratch.write("home/config.toml", format!("{settings}\n{}", unity_cli::config("")));
        request["confirm"] = json!(intent != Intent::Unconfirmed);
        (request["dryRun"], request["plan"]) = (json!(intent == Intent::DryRun), json!(intent == Intent::Plan));
        let (reply, was_asked) =
            attended(&scratch, &script.gateway, approve, || send(entrance, &request, &scratch, &script));

        let by_editor = received
            .lock()
            .iter()
            .filter(|(arguments, _)| arguments.contains(&mark))
            .map(|(_, record)| record.clone())
            .collect::<Vec<_>>();
        let elsewhere = scratch.read("stand-in/requests").contains(&mark)
            || (subject == Subject::UnlistedPlugin && reply["result"].to_string().contains(&mark));
        let records: Vec<Vec<String>> =
            by_editor.into_iter().chain(elsewhere.then(|| announced(&scratch.path("home")))).collect();
        let is_due = is_opted_in && !denies && matches!(intent, Intent::Run | Intent::Apply) && (approve || !asks);
        let can_arrive = match backend {
            Backend::Stock | Backend::Ours => true,
            Backend::UnityCli => matches!(subject, Subject::Change | Subject::UnlistedPlugin),
            Backend::Saved => subject == Subject::UnlistedPlugin,
        };
        assert_eq!(records.len(), usize::from(is_due && can_arrive), "{case}: {reply}");
        for record in records {
            assert_eq!(was_asked, asks, "{case}");
            assert!(record.iter().any(|line| line.contains(&mark) && line.contains("approvedBy") == asks), "{case}");
            delivered.insert((subject, intent));
        }
    }
    delivered
}

#[test]
fn nothing_reaches_a_back_end_without_the_decision_the_approval_and_the_record() {
    let backends = [Backend::Stock, Backend::Ours, Backend::Saved, Backend::UnityCli];
    let delivered: Vec<_> = std::thread::scope(|scope| {
        let runs = backends.map(|backend| scope.spawn(move || (simulate(backend, true), simulate(backend, false))));
        runs.into_iter().map(|run| run.join().unwrap().0).collect()
    });
    assert!(delivered.iter().all(|kinds| !kinds.is_empty()), "{delivered:?}");
    assert_eq!(delivered.iter().flatten().collect::<HashSet<_>>().len(), 8, "each subject is both run and applied");
}
