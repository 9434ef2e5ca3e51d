//! `cargo bench --bench latency`: what a call costs through the real binary, beside a bare exchange with it.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a benchmark may panic")]

#[expect(dead_code, unused_imports, reason = "the tests' harness has more than a benchmark needs")]
#[path = "../tests/it/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use support::{Gateway, Scratch, stock_reply};

const WARM_UP: usize = 500;
const SAMPLES: usize = 5_000;
/// Until a plugin's file is this old, each call reads it again.
const FILE_SETTLING: Duration = Duration::from_millis(2_100);

fn main() {
    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&[]);
    answer_by_long_poll(&gateway);
    std::thread::sleep(FILE_SETTLING);

    println!("{:<44}{:>10}{:>10}", "", "p50", "p99");
    measure("Bare exchange (GET /api/health)", || {
        assert_eq!(gateway.http.send("GET", "/api/health", &[], "").status, 200)
    });
    let calls = [
        ("Bridged read", json!({"tool": "transform.getPosition", "parameters": {"objectName": "Player"}})),
        (
            "Bridged, confirmed change",
            json!({"tool": "gameobject.create", "parameters": {"name": "A"}, "confirm": true}),
        ),
        ("Sandboxed echo, in a fresh instance", json!({"tool": "probe.echo", "parameters": {"text": "hello"}})),
        (
            "Sandboxed tool with one bridged read",
            json!({"tool": "probe.read", "parameters": {"calls": [{"tool": "scene.list"}]}}),
        ),
    ];
    for (name, request) in &calls {
        measure(name, caller(&gateway, request));
    }
}

/// The thread ends with the process.
fn answer_by_long_poll(gateway: &Gateway) {
    let editor = gateway.register("Benchmark");
    std::thread::spawn(move || {
        while let Some(polled) = editor.try_poll(60_000) {
            if polled.status == 200 {
                let command = polled.json();
                editor.finish(&command, stock_reply(&command));
            }
        }
    });
}

fn caller(gateway: &Gateway, request: &Value) -> impl FnMut() {
    let (bearer, body) = (gateway.bearer(), request.to_string());
    move || {
        let response = gateway.http.send("POST", "/v1/execute", &[("Authorization", &bearer)], &body);
        assert!(response.text.starts_with(r#"{"success":true"#), "{}", response.text);
    }
}

fn measure(name: &str, mut work: impl FnMut()) {
    let mut time_once = || {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let mut samples: Vec<Duration> = (0..WARM_UP + SAMPLES).map(|_| time_once()).collect();
    let samples = &mut samples[WARM_UP..];
    samples.sort();
    let milliseconds = |percentile: usize| samples[SAMPLES * percentile / 100].as_secs_f64() * 1e3;
    println!("{name:<44}{:>7.3} ms{:>7.3} ms", milliseconds(50), milliseconds(99));
}
