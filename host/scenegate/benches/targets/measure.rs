//! Timing, and the lines of the report.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Gateway, Scratch, Session};
use crate::wire::Wire;

/// A file that has just changed is read again at each call, for up to two seconds on a coarse file system.
pub const FILE_SETTLING: Duration = Duration::from_millis(2_100);

/// In milliseconds.
#[derive(Clone, Copy)]
pub struct Times {
    pub p50: f64,
    pub p99: f64,
}

/// Takes turns between the works in short rounds, so that a figure and its baseline see the same machine.
pub fn compare<const N: usize>(samples: usize, mut works: [&mut dyn FnMut(); N]) -> [Times; N] {
    const ROUNDS: usize = 10;
    let mut times = [(); N].map(|()| Vec::new());
    for round in 0..=ROUNDS {
        for (work, times) in works.iter_mut().zip(&mut times) {
            let taken: Vec<f64> = (0..samples / ROUNDS).map(|_| milliseconds(work)).collect();
            // The first round warms up.
            times.extend(taken.into_iter().filter(|_| round > 0));
        }
    }
    times.map(Times::of)
}

pub fn milliseconds(work: &mut dyn FnMut()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

impl Times {
    pub fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        Self { p50: times[times.len() / 2], p99: times[times.len() * 99 / 100] }
    }

    pub fn show(self, name: &str) {
        println!("  {name:<58} p50 {:>8.3} ms   p99 {:>8.3} ms", self.p50, self.p99);
    }
}

pub fn at_most(name: &str, figure: f64, target: f64, unit: &str) {
    println!("{} {name:<53} {figure:>12.3} {unit:<4} target: at most {target}", verdict(figure <= target));
}

pub fn at_least(name: &str, figure: f64, target: f64, unit: &str) {
    println!("{} {name:<53} {figure:>12.0} {unit:<4} target: at least {target}", verdict(figure >= target));
}

fn verdict(holds: bool) -> &'static str {
    if holds { "holds " } else { "MISSED" }
}

pub fn settled_gateway() -> (Scratch, Gateway) {
    let scratch = Scratch::with_probe().opted_in().config("[limits]\nguest_timeout_ms = 600000");
    let gateway = scratch.serve(&[]);
    std::thread::sleep(FILE_SETTLING);
    (scratch, gateway)
}

/// An Editor that long-polls, and answers with what `result` makes of a command. Its thread ends with the gateway.
pub fn long_poll(editor: Session, result: impl Fn(&Value) -> Value + Send + 'static) {
    let mut wire = Wire::open(&editor.http, format!("X-OpenClaw-Session: {}", editor.token));
    let poll = format!("GET /unity/poll?sessionId={}&wait=60000", editor.id);
    std::thread::spawn(move || {
        while let Some(polled) = wire.exchange(&poll, "") {
            if let Ok(command) = serde_json::from_str(&polled) {
                let body = editor.envelope(&command, json!({"success": true, "result": result(&command)}));
                wire.exchange("POST /unity/result", &body.to_string());
            }
        }
    });
}

pub fn callers_wire(gateway: &Gateway) -> Wire {
    Wire::open(&gateway.http, format!("Authorization: {}", gateway.bearer()))
}

pub fn caller(gateway: &Gateway, request: Value) -> impl FnMut() + use<> {
    let (mut wire, body) = (callers_wire(gateway), request.to_string());
    move || {
        let reply = wire.exchange("POST /v1/execute", &body).unwrap();
        assert!(reply.starts_with(r#"{"success":true"#), "{reply}");
    }
}

pub fn echo() -> Value {
    json!({"tool": "probe.echo", "parameters": {"text": "hello"}})
}

pub fn read() -> Value {
    json!({"tool": "transform.getPosition", "parameters": {"objectName": "Player"}})
}

/// A number from `/proc`'s status of a process or thread.
pub fn status_field(folder: &std::path::Path, key: &str) -> Option<f64> {
    let status = std::fs::read_to_string(folder.join("status")).ok()?;
    status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':')?.split_whitespace().next()?.parse().ok())
}

/// All of it so far, and what a virtual machine's host has taken, which is what sets a p99 there. From Linux's `/proc`.
pub fn processor_time() -> Option<[f64; 2]> {
    let statistics = std::fs::read_to_string("/proc/stat").ok()?;
    let ticks: Vec<f64> = statistics.split_whitespace().skip(1).take(8).flat_map(str::parse).collect();
    Some([ticks.iter().sum(), *ticks.get(7)?])
}
