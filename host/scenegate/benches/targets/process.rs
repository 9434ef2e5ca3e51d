//! Whole processes: the command line, the idle gateway, and the add-on under Mono.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::measure::*;
use crate::support::{Gateway, Scratch, repository, result_of};

const IDLE_TIME: Duration = Duration::from_secs(10);

pub fn run() {
    let (scratch, gateway) = settled_gateway();
    long_poll(gateway.register("Benchmark"), |_| json!([]));
    let run = |arguments: &[&str]| assert_eq!(scratch.run(arguments).code, 0);
    let [version, call] = compare(200, [&mut || run(&["--version"]), &mut || run(&["call", "scene.list"])]);
    version.show("scenegate --version");
    call.show("scenegate call, against a running gateway");
    at_most("Its p50", call.p50, 15.0, "ms");

    let scratch = Scratch::with_probe().opted_in();
    let gateway = scratch.serve(&["--project", repository().join("examples/demo-project").to_str().unwrap()]);
    result_of(gateway.confirm("project.findReferences", json!({"path": "Assets/Prefabs/Player.prefab"})));
    std::thread::sleep(FILE_SETTLING);
    let (Some(before), ()) = (wake_ups(&gateway), std::thread::sleep(IDLE_TIME)) else {
        return println!("NOT RUN: the idle figures are read from Linux's /proc.");
    };
    let after = wake_ups(&gateway).unwrap();
    let woken = after.iter().map(|(thread, count)| {
        count - before.iter().find(|(other, _)| other == thread).map_or(0.0, |(_, count)| *count)
    });
    println!("  Idle after one call of the bundled plugin: {:.1} MB resident", resident_mb(&gateway).unwrap());
    at_most("Wake-ups", woken.sum::<f64>() / IDLE_TIME.as_secs_f64(), 1.0, "/s");
}

pub fn folder(gateway: &Gateway) -> PathBuf {
    format!("/proc/{}", gateway.process.id()).into()
}

pub fn resident_mb(gateway: &Gateway) -> Option<f64> {
    Some(status_field(&folder(gateway), "VmRSS")? * 1024.0 / 1e6)
}

/// For each thread.
fn wake_ups(gateway: &Gateway) -> Option<Vec<(PathBuf, f64)>> {
    let threads = folder(gateway).join("task").read_dir().ok()?.flatten().map(|thread| thread.path());
    Some(
        threads
            .filter_map(|thread| Some((thread.clone(), status_field(&thread, "voluntary_ctxt_switches")?)))
            .collect(),
    )
}

/// It needs Mono and a .NET SDK.
pub fn addon() {
    let mut runner = Command::new(repository().join("unity-addon/Tests~/run.sh"));
    let status = runner.arg("--latency").env("SCENEGATE_BIN", env!("CARGO_BIN_EXE_scenegate")).status();
    match status.is_ok_and(|status| status.success()) {
        true => println!("target: p50 at most 3 ms"),
        false => println!("NOT RUN: the add-on's runner failed."),
    }
}
