//! Each rule and limit of the sandbox, with a component that breaks it.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::component::Component;
use crate::support::*;

struct Probe {
    gateway: Gateway,
    scratch: Scratch,
}

impl Probe {
    fn with_config(config: &str) -> Self {
        let scratch = Scratch::with_probe().opted_in().config(config);
        Self { gateway: scratch.serve(&["--project", &scratch.project("game")]), scratch }
    }

    fn new() -> Self {
        Self::with_config("")
    }

    /// Also shows that the gateway answers the next call.
    fn run(&self, tool: &str, attempt: Value) -> Value {
        let reply = self.gateway.confirm(tool, attempt);
        let next = self.gateway.call("probe.echo", json!({"text": "alive", "count": "2"}));
        assert_eq!(result_of(next), json!({"text": "alive", "count": 2}));
        reply
    }

    fn attempt(&self, attempt: Value) -> Value {
        self.run("probe.attempt", attempt)
    }

    fn on_file(&self, action: &str, path: &str) -> Value {
        self.run("probe.files", json!({"do": action, "path": path}))
    }

    fn run_component(&self, component: Component) -> Value {
        self.scratch.write("home/plugins/raw.wasm", component.build());
        self.run("raw.get", json!({}))
    }
}

#[test]
fn an_endless_loop_and_an_endless_sleep_are_stopped() {
    let probe = Probe::with_config("[limits]\nguest_timeout_ms = 1000");
    for attempt in [json!({"do": "spin"}), json!({"do": "sleep", "ms": u32::MAX})] {
        assert_failure(&probe.attempt(attempt), "limit-exceeded", "guest_timeout_ms");
    }
    assert_eq!(result_of(probe.attempt(json!({"do": "sleep", "ms": 1}))), "awake");
}

#[cfg(target_os = "linux")]
#[test]
fn a_guest_stops_computing_when_its_caller_hangs_up() {
    let probe = Probe::with_config("[limits]\nguest_timeout_ms = 600000");
    let running_threads = || {
        let threads = std::fs::read_dir(format!("/proc/{}/task", probe.gateway.process.id())).unwrap();
        let states = threads.filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("stat")).ok());
        states.filter(|state| state.contains(") R ")).count()
    };
    let spin = || probe.gateway.start_droppable(json!({"tool": "probe.attempt", "parameters": {"do": "spin"}}));
    let callers: Vec<_> = std::iter::repeat_with(spin).take(20).collect();
    eventually(|| (running_threads() >= 16).then_some(()));
    result_of(probe.gateway.call("probe.echo", json!({"text": "not held up"})));
    drop(callers);
    eventually(|| (running_threads() == 0).then_some(()));
}

#[test]
fn a_call_that_never_gets_its_turn_is_busy() {
    let probe = Probe::with_config("[limits]\ncommand_timeout_ms = 500\nguest_timeout_ms = 600000");
    let sleep = || {
        probe.gateway.start_droppable(json!({"tool": "probe.attempt", "parameters": {"do": "sleep", "ms": 600_000}}))
    };
    let _sleepers: Vec<_> = std::iter::repeat_with(sleep).take(16).collect();
    eventually(|| (probe.attempt(json!({"do": "count"}))["code"] == "busy").then_some(()));
}

#[test]
fn memory_is_limited_across_all_memories_and_tables() {
    let probe = Probe::with_config("[limits]\nmemory_mib = 16");
    assert_eq!(result_of(probe.attempt(json!({"do": "allocate", "mib": 8}))), 8);
    assert_failure(&probe.attempt(json!({"do": "allocate", "mib": 20})), "limit-exceeded", "memory_mib");
    assert_eq!(result_of(probe.attempt(json!({"do": "tryAllocate", "mib": 20}))), false);

    let grow_both = "(drop (memory.grow 0 (i32.const 160)))
                     (if (i32.lt_s (memory.grow 1 (i32.const 160)) (i32.const 0)) (then unreachable))";
    let grow_table =
        "(if (i32.lt_s (table.grow (ref.null func) (i32.const 3000000)) (i32.const 0)) (then unreachable))";
    for (extra, before_run) in [("(memory 1)", grow_both), ("(table 1 funcref)", grow_table)] {
        let reply = probe.run_component(Component { extra: extra.into(), before_run, ..Component::new("raw", "1") });
        assert_failure(&reply, "limit-exceeded", "memory_mib");
    }
}

#[test]
fn a_stack_overflow_a_trap_an_exit_and_bad_json_fail_only_their_call() {
    let probe = Probe::new();
    assert_failure(&probe.attempt(json!({"do": "recurse"})), "limit-exceeded", "stack");
    assert_failure(&probe.attempt(json!({"do": "panic"})), "tool-failed", "the probe gave up");
    assert_failure(&probe.attempt(json!({"do": "exit"})), "tool-failed", "exited");
    assert_failure(&probe.attempt(json!({"do": "fail"})), "tool-failed", "the probe says no");
    for result in ["{oops".into(), "[".repeat(200) + &"]".repeat(200)] {
        assert_failure(&probe.run_component(Component::new("raw", &result)), "tool-failed", "not valid JSON");
    }
}

#[test]
fn a_flood_of_output_is_dropped_and_an_oversized_result_is_refused() {
    let probe = Probe::with_config("[limits]\nmax_body_mib = 2");
    assert_eq!(result_of(probe.attempt(json!({"do": "print", "mib": 3}))), "printed");
    assert!(!probe.scratch.read("gateway.log").contains("xxx"));
    assert_eq!(result_of(probe.attempt(json!({"do": "return", "mib": 1}))).as_str().unwrap().len(), 1 << 20);
    assert_failure(&probe.attempt(json!({"do": "return", "mib": 3})), "limit-exceeded", "max_body_mib");
}

#[test]
fn each_call_gets_a_fresh_instance_with_no_environment() {
    let probe = Probe::new();
    assert_eq!([(); 2].map(|()| result_of(probe.attempt(json!({"do": "count"})))), [1, 1]);
    assert_eq!(
        result_of(probe.attempt(json!({"do": "environment"}))),
        json!({"variables": 0, "arguments": 0, "stdin": ""})
    );
}

#[test]
fn no_socket_works() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let attempt = json!({"do": "connect", "port": listener.local_addr().unwrap().port()});
    assert_eq!(result_of(Probe::new().attempt(attempt)), json!([]));
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}

#[test]
fn only_the_four_folders_are_readable_and_only_on_request() {
    let probe = Probe::new();
    for readable in ["Assets/a", "Packages/a", "ProjectSettings/a", "Library/PackageCache/a"] {
        probe.scratch.write(&format!("game/{readable}"), "inside");
        assert_eq!(result_of(probe.on_file("read", &format!("/project/{readable}"))), "inside");
    }
    probe.scratch.write("game/Library/a", "outside");
    let token = probe.scratch.text_path("home/caller.token");
    for path in
        ["/project/Library/a", "/project/Library/PackageCache/../a", "/project/Assets/../../home/caller.token", &token]
    {
        assert_eq!(probe.on_file("read", path)["code"], "tool-failed", "{path}");
    }
    assert_eq!(probe.attempt(json!({"do": "read", "path": "/project/Assets/a"}))["code"], "tool-failed");
}

#[test]
fn no_file_can_be_changed_or_hoarded() {
    let probe = Probe::new();
    assert_eq!(result_of(probe.on_file("write", "/project/Assets/Note.txt")), json!([]));
    assert_eq!(probe.scratch.read("game/Assets/Note.txt"), "game");
    assert_eq!(result_of(probe.on_file("list", "/project/Assets")), json!(["Note.txt"]));
    assert_failure(&probe.on_file("hoard", "/project/Assets/Note.txt"), "limit-exceeded", "too many files");
}

#[cfg(unix)]
#[test]
fn a_link_leads_out_only_to_a_folder_that_the_operator_named() {
    use std::os::unix::fs::symlink;

    for (config, is_named) in [("", false), ("linked_folders = ['../shared']", true)] {
        let probe = Probe::with_config(config);
        let scratch = &probe.scratch;
        scratch.write("shared/a", "linked");
        symlink("../../home/caller.token", scratch.path("game/Assets/relative")).unwrap();
        symlink(scratch.path("home"), scratch.path("game/Assets/absolute")).unwrap();
        symlink(scratch.path("shared"), scratch.path("game/Packages")).unwrap();
        for path in ["/project/Assets/relative", "/project/Assets/absolute/caller.token"] {
            assert_eq!(probe.on_file("read", path)["code"], "tool-failed", "{path}");
        }
        let reply = probe.on_file("read", "/project/Packages/a");
        assert_eq!(reply["result"] == "linked", is_named, "{reply}");
        assert_eq!(reply["warnings"].to_string().contains("linked_folders"), !is_named, "{reply}");
    }
}

#[cfg(unix)]
#[test]
fn a_read_that_never_returns_still_ends_its_call() {
    let probe = Probe::with_config("[limits]\nguest_timeout_ms = 1000");
    assert!(
        std::process::Command::new("mkfifo").arg(probe.scratch.path("game/Assets/pipe")).status().unwrap().success()
    );
    assert_failure(&probe.on_file("read", "/project/Assets/pipe"), "limit-exceeded", "guest_timeout_ms");
}

#[test]
fn progress_lines_reach_a_caller_that_asks_for_them() {
    let probe = Probe::new();
    let request = json!({"tool": "probe.attempt", "parameters": {"do": "progress", "steps": 3}});
    let headers = [("Authorization", &*probe.gateway.bearer()), ("Accept", "application/x-ndjson")];
    let text = probe.gateway.http.send("POST", "/v1/execute", &headers, request.to_string()).text;
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let [.., progress, reply] = lines.as_slice() else { panic!("{text}") };
    assert_eq!(*progress, json!({"progress": {"done": 3, "total": 3, "text": "counting"}}));
    assert_eq!(reply["reply"]["result"], 3);
}

/// After a quick run, the next starts on one of the gateway's few shared threads.
#[test]
fn a_tool_that_was_quick_and_then_spins_or_sleeps_holds_up_nothing() {
    let scratch = Scratch::with_probe().config("[limits]\nguest_timeout_ms = 600000").env("TOKIO_WORKER_THREADS", "1");
    let gateway = scratch.serve(&[]);
    let mut callers = Vec::new();
    for attempt in [json!({"do": "spin"}), json!({"do": "sleep", "ms": 600_000})] {
        for _ in 0..50 {
            assert_eq!(result_of(gateway.call("probe.attempt", json!({"do": "count"}))), 1);
        }
        callers.push(gateway.start_droppable(json!({"tool": "probe.attempt", "parameters": attempt})));
    }
    result_of(gateway.call("probe.echo", json!({"text": "still here"})));
}
