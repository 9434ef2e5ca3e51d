//! Profiles, named tokens and standing approvals.

mod asking;
mod confinement;
mod rules;
mod standing;
mod tokens;

use std::thread::JoinHandle;

use serde_json::{Value, json};

use crate::support::*;

fn confirmed(tool: &str, parameters: Value) -> Value {
    json!({"tool": tool, "parameters": parameters, "confirm": true})
}

fn destroy() -> Value {
    confirmed("gameobject.destroy", json!({"name": "Crate"}))
}

/// A config whose default profile has these lines.
fn by_default(rules: &str) -> String {
    format!("default_profile = 'agent'\n[profiles.agent]\n{rules}\n")
}

#[track_caller]
fn token(scratch: &Scratch, name: &str, profile: &str) -> String {
    let created = scratch.run(&["token", "create", name, "--profile", profile]);
    assert_eq!((created.code, created.stdout.lines().count()), (0, 1), "{}", created.stderr);
    created.stdout.trim().into()
}

fn start_as(gateway: &Gateway, token: &str, request: Value) -> JoinHandle<Value> {
    let (http, bearer) = (gateway.http.clone(), format!("Bearer {token}"));
    std::thread::spawn(move || {
        http.send("POST", "/v1/execute", &[("Authorization", &bearer)], request.to_string()).json()
    })
}

fn execute_as(gateway: &Gateway, token: &str, request: Value) -> Value {
    start_as(gateway, token, request).join().unwrap()
}

fn await_question(scratch: &Scratch) -> Value {
    eventually(|| scratch.run(&["approve", "--json"]).json()["waiting"].as_array_mut().unwrap().pop())
}

/// Answers the next question with these flags, and gives it.
#[track_caller]
fn answer(scratch: &Scratch, flags: &[&str]) -> Value {
    let question = await_question(scratch);
    let answered = scratch.run(&[&["approve", question["id"].as_str().unwrap()], flags].concat());
    assert_eq!(answered.code, 0, "{}", answered.stderr);
    question
}

#[track_caller]
fn assert_denied(reply: &Value, rule: &str) {
    let gate = &reply["gate"];
    assert_eq!(
        (&reply["code"], &gate["reason"], &gate["rule"]),
        (&json!("refused"), &json!("profile-denied"), &json!(rule)),
        "{reply}"
    );
}

fn audit(scratch: &Scratch) -> Vec<Value> {
    scratch.read("home/audit.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
