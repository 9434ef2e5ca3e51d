//! Many callers at once.

use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::*;
use crate::process::{folder, resident_mb};
use crate::support::{Gateway, result_of};

const EDITORS: usize = 32;
const CALLERS: usize = 256;

/// Each Editor answers with its own number and the call's argument, and each caller checks both. Gives calls a second.
fn crowd(gateway: &Gateway, sessions: &[String], calls_each: usize, sandboxed_every: usize) -> f64 {
    let start = Instant::now();
    std::thread::scope(|scope| {
        for caller in 0..CALLERS {
            let (mut wire, editor) = (callers_wire(gateway), caller % EDITORS);
            let mut send = move |request: Value| {
                result_of(
                    serde_json::from_str(&wire.exchange("POST /v1/execute", &request.to_string()).unwrap()).unwrap(),
                )
            };
            scope.spawn(move || {
                for call in 1..=calls_each {
                    let name = format!("{caller}/{call}");
                    if call.is_multiple_of(sandboxed_every) {
                        assert_eq!(send(json!({"tool": "probe.echo", "parameters": {"text": name}}))["text"], name);
                    } else {
                        let request = json!({"tool": "gameobject.find", "parameters": {"name": name}, "sessionId": sessions[editor]});
                        assert_eq!(send(request), json!([editor, name]));
                    }
                }
            });
        }
    });
    (CALLERS * calls_each) as f64 / start.elapsed().as_secs_f64()
}

fn editors(gateway: &Gateway) -> Vec<String> {
    let connect = |number: usize| {
        let session = gateway.register(&format!("Game {number}"));
        long_poll(session.clone(), move |command| json!([number, command["arguments"]["name"]]));
        session.id
    };
    (0..EDITORS).map(connect).collect()
}

pub fn throughput_and_spinning() {
    let (_scratch, gateway) = settled_gateway();
    let rate = crowd(&gateway, &editors(&gateway), 400, usize::MAX);
    at_least("32 Editors and 256 callers, none lost or crossed", rate, 5_000.0, "/s");

    let (_scratch, gateway) = settled_gateway();
    long_poll(gateway.register("Benchmark"), |_| json!({}));
    let [quiet] = compare(2_000, [&mut caller(&gateway, read())]);
    let spin = json!({"tool": "probe.attempt", "parameters": {"do": "spin"}});
    let _spinning: Vec<_> = (0..16).map(|_| gateway.start_droppable(spin.clone())).collect();
    std::thread::sleep(FILE_SETTLING);
    let [busy] = compare(2_000, [&mut caller(&gateway, read())]);
    quiet.show("Bridged read");
    busy.show("The same while 16 tools spin");
    at_most("Its p99", busy.p99, 25.0, "ms");
}

pub fn endurance() {
    let (_scratch, gateway) = settled_gateway();
    let sessions = editors(&gateway);
    for quarter in 1..=4 {
        crowd(&gateway, &sessions, 1_000, 4);
        std::thread::sleep(FILE_SETTLING);
        let (Some(resident), Ok(descriptors)) = (resident_mb(&gateway), folder(&gateway).join("fd").read_dir()) else {
            return println!("NOT RUN: these figures are read from Linux's /proc.");
        };
        let calls = quarter * CALLERS * 1_000;
        println!(
            "  After {calls:>7} calls, a quarter of them WASM: {resident:.1} MB resident, {} descriptors",
            descriptors.count()
        );
    }
}
