//! The gateway with little memory, address space or descriptors.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::component::Component;
use crate::support::*;

/// `limits` are `ulimit`'s flags.
fn serve_within(scratch: &Scratch, limits: &str) -> Gateway {
    let plain = scratch.command(&[]);
    let mut command = Command::new("bash");
    command.args(["-c", &format!(r#"ulimit {limits} && exec "$0" serve --port 0"#)]).arg(plain.get_program());
    for (name, value) in plain.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    // glibc reserves address space for each thread that allocates.
    command.env("TOKIO_WORKER_THREADS", "2").env("RAYON_NUM_THREADS", "2").current_dir(scratch.path(""));
    scratch.start_gateway(command)
}

#[test]
fn it_compiles_and_runs_a_plugin_with_little_address_space_and_few_descriptors() {
    let scratch = Scratch::new().opted_in();
    let grow = "(if (i32.lt_s (memory.grow (i32.const 1600)) (i32.const 0)) (then unreachable))";
    scratch.write("home/plugins/tool.wasm", Component { before_run: grow, ..Component::new("tool", "1") }.build());
    let gateway = serve_within(&scratch, "-v 1500000 -n 48");
    assert_eq!(result_of(gateway.confirm("tool.get", json!({}))), 1);
}

#[test]
fn idle_and_slow_connections_cannot_starve_the_bridge() {
    let scratch = Scratch::new().opted_in();
    let gateway = serve_within(&scratch, "-n 64");
    let starts = [
        "",
        "GET /unity/po",
        "GET /api/health HTTP/1.1\r\nHost: localhost\r\n\r\n",
        "POST /unity/result HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{",
        "POST /v1/execute HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{",
    ];
    let _held: Vec<_> = starts.iter().cycle().take(200).map(|start| gateway.http.send_raw(start)).collect();
    let editor = gateway.stand_in("/a");
    result_of(gateway.call("scene.list", json!({})));
    result_of(gateway.confirm("editor.pause", json!({})));
    assert_eq!(editor.take_tools(), ["scene.list", "editor.pause"]);
}

#[test]
fn inputs_past_a_limit_are_refused_within_a_memory_cap() {
    let scratch = Scratch::new().opted_in();
    let gateway = serve_within(&scratch, "-v 1500000");
    let editor = gateway.stand_in("/a");
    let post =
        |body: String| gateway.http.send("POST", "/v1/execute", &[("Authorization", &gateway.bearer())], body).status;
    assert_eq!(post(json!({"tool": "a", "parameters": {"text": "x".repeat(33 << 20)}}).to_string()), 413);
    assert_eq!(post(format!(r#"{{"tool": "a", "parameters": {}}}"#, "[".repeat(1 << 20))), 400);
    assert_eq!(post(format!(r#"{{"tool": "a", "parameters": {{"list": [{}0]}}}}"#, "0,".repeat(15 << 20))), 413);

    let batch = |commands: Vec<Value>| json!({"tool": "batch.execute", "params": {"commands": commands}});
    let many = batch(vec![json!({"tool": "scene.list"}); 10_001]);
    assert_eq!(gateway.confirm("batch.execute", many["params"].clone())["code"], "limit-exceeded");
    let heavy = json!({"tool": "custom", "params": {"list": vec![0; 400_000]}});
    let deep = (0..34).fold(heavy, |inner, _| batch(vec![inner]));
    assert_failure(&gateway.confirm("batch.execute", deep["params"].clone()), "invalid-arguments", "nested more than");
    editor.assert_untouched();
}
