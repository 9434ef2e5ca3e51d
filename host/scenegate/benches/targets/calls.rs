//! One caller's round trips.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::measure::*;
use crate::support::{Gateway, Scratch, repository};

const SAMPLES: usize = 10_000;

/// The same client, server and guards, with no work behind them.
fn bare_exchange(gateway: &Gateway) -> impl FnMut() {
    let mut wire = callers_wire(gateway);
    move || assert_eq!(wire.exchange("GET /api/health", "").unwrap(), r#"{"ok":true}"#)
}

pub fn bridge() {
    let (_scratch, gateway) = settled_gateway();
    long_poll(gateway.register("Benchmark"), |_| json!({"x": 0, "y": 1, "z": 0}));
    let tool = json!({"tool": "probe.read", "parameters": {"calls": [{"tool": "scene.list"}]}});
    let works = (bare_exchange(&gateway), caller(&gateway, read()), caller(&gateway, tool));
    let [bare, bridged, sandboxed] = compare(SAMPLES, [&mut { works.0 }, &mut { works.1 }, &mut { works.2 }]);
    bare.show("Bare exchange");
    bridged.show("Gated read through the bridge");
    sandboxed.show("WASM tool that makes one such read");
    at_most("Read p50, over three bare exchanges", bridged.p50 / (3.0 * bare.p50), 1.5, "x");
    at_most("Read p99", bridged.p99, 2.0, "ms");

    let change = json!({"tool": "gameobject.create", "parameters": {"name": "A"}, "confirm": true});
    let mut file = tempfile::tempfile().unwrap();
    let mut sync = || file.write_all(&[b'x'; 300]).and_then(|()| file.sync_data()).unwrap();
    let [synced, changed] = compare(SAMPLES / 5, [&mut sync, &mut caller(&gateway, change)]);
    synced.show("Appending one line to a file, and syncing it");
    changed.show("Confirmed change, which waits for two such lines");
}

/// No rule matches, so each one is tried.
pub fn profiles() {
    let rules =
        (0..100).map(|number| ["plugin#.*", "*.verb#", "custom:tool#"][number % 3].replace('#', &number.to_string()));
    let ruled = format!(
        "default_profile = 'many'\n[profiles.many]\nchanges = 'allow'\ndeny = {}",
        json!(Vec::from_iter(rules))
    );
    let gateways = ["", &ruled].map(|config| {
        let scratch = Scratch::new().config(config);
        let gateway = scratch.serve(&[]);
        long_poll(gateway.register("Benchmark"), |_| json!({"x": 0, "y": 1, "z": 0}));
        (gateway, scratch)
    });
    std::thread::sleep(FILE_SETTLING);
    let [mut without, mut with] = [&gateways[0].0, &gateways[1].0].map(|gateway| caller(gateway, read()));
    let [without, with] = compare(SAMPLES * 4, [&mut without, &mut with]);
    without.show("Bridged read with no profile");
    with.show("The same under 100 rules");
    at_most("Its p50, over that with no profile", with.p50 / without.p50, 1.1, "x");
}

pub fn echo_over_http() {
    let (_scratch, gateway) = settled_gateway();
    let preview = json!({"tool": "probe.echo", "parameters": echo()["parameters"], "dryRun": true});
    let [bare, preview, echo] =
        compare(SAMPLES, [&mut bare_exchange(&gateway), &mut caller(&gateway, preview), &mut caller(&gateway, echo())]);
    bare.show("Bare exchange");
    preview.show("Dry run of the echo: the gate and the audit log alone");
    echo.show("WASM echo in a fresh instance");
}

pub fn grants() {
    let settings = "[plugins.ping]\nsettings = { locales = ['fr'] }";
    let scratch = Scratch::with_probe().env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", "probe.echo ping.plain ping.keep");
    scratch.write(
        "home/plugins/ping.wasm",
        std::fs::read(repository().join("guest-tools/built/grants-probe.wasm")).unwrap(),
    );
    let scratch = scratch.config(settings);
    let gateway = scratch.serve(&[]);
    std::thread::sleep(FILE_SETTLING);
    let step = |tool, action| {
        caller(&gateway, json!({"tool": tool, "parameters": {"steps": [{"do": action, "key": "a", "must": true}]}}))
    };
    let (mut plain, mut settings) = (caller(&gateway, echo()), step("ping.plain", "settings"));
    let [plain, settings, read, written] =
        compare(SAMPLES / 5, [&mut plain, &mut settings, &mut step("ping.keep", "get"), &mut step("ping.keep", "set")]);
    plain.show("WASM echo, which is given nothing");
    settings.show("A tool that reads its settings, one of them checked by a pattern");
    read.show("The same, reading its store");
    written.show("The same, writing its store, which is synced");
}

pub fn echo_over_mcp() {
    let scratch = Scratch::with_probe();
    let mut server =
        scratch.command(&["mcp", "--port", "0"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let pipes =
        std::cell::RefCell::new((server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()), 0));
    let ask = |method: &str, parameters: &str| {
        let (input, output, id) = &mut *pipes.borrow_mut();
        *id += 1;
        let request = format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"{method}\",\"params\":{parameters}}}\n");
        input.write_all(request.as_bytes()).unwrap();
        let mut line = String::new();
        output.read_line(&mut line).unwrap();
        assert!(line.contains(r#""result":"#) && !line.contains(r#""isError":true"#), "{line}");
    };
    let client =
        json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}});
    ask("initialize", &client.to_string());
    writeln!(pipes.borrow_mut().0, r#"{{"jsonrpc":"2.0","method":"notifications/initialized"}}"#).unwrap();
    std::thread::sleep(FILE_SETTLING);

    let call = json!({"name": "unity_read", "arguments": echo()}).to_string();
    let [ping, echo] = compare(SAMPLES, [&mut || ask("ping", "{}"), &mut || ask("tools/call", &call)]);
    ping.show("MCP ping over stdio");
    echo.show("WASM echo in a fresh instance");
    drop(pipes);
    server.wait().unwrap();
}
