//! The commands, as a person or a script uses them.

use std::fs::File;
use std::net::TcpListener;

use serde_json::json;

use crate::support::component::Component;
use crate::support::*;

#[test]
fn the_readmes_command_finds_references_and_is_refused_without_its_config() {
    let scratch = Scratch::with_probe();
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let command =
        readme.replace("\\\n", "").lines().find_map(|line| Some(line.strip_prefix("cargo run -- ")?.to_owned()));
    let command = command.unwrap();
    let (before, rest) = command.split_once('\'').unwrap();
    let (parameters, after) = rest.split_once('\'').unwrap();
    let words: Vec<&str> = before.split_whitespace().chain([parameters]).chain(after.split_whitespace()).collect();
    let run = |words: &[&str]| Output::of(scratch.command(words).current_dir(repository()));

    let allowed = run(&words);
    assert_eq!(allowed.code, 0, "{}", allowed.stderr);
    assert_mentions(&allowed.stdout, "Assets/Scenes/Main.unity");
    let without_config = &words[..words.iter().position(|word| *word == "--config").unwrap()];
    run(without_config).assert_stopped(3, "[[read_only]]\n  tool = \"project.findReferences\"");
}

#[test]
fn exit_codes_and_json_follow_the_reply_with_and_without_a_gateway() {
    let scratch = Scratch::with_probe();
    let check = || {
        for (arguments, code) in [
            (&["probe.echo", r#"{"text": "hi"}"#][..], 0),
            (&["scene.save", "--dry-run"], 0),
            (&["probe.attempt", r#"{"do": "fail"}"#], 1),
            (&["probe.echo", "{text: hi}"], 2),
            (&["probe.echo", r#"{"txt": "hi"}"#], 2),
            (&["scene.list", "--project", "missing"], 2),
            (&["scene.save", "--confirm"], 3),
            (&["scene.list"], 4),
        ] {
            let output = scratch.run(&[&["call", "--json"], arguments].concat());
            assert_eq!((output.code, &output.json()["success"]), (code, &json!(code == 0)), "{arguments:?}");
        }
    };
    check();
    let _gateway = scratch.serve(&[]);
    check();
}

#[test]
fn call_uses_the_running_gateway_with_the_project_around_it_and_no_proxy() {
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy_url = format!("http://{}", proxy.local_addr().unwrap());
    let scratch =
        Scratch::new().opted_in().env("http_proxy", &proxy_url).env("ALL_PROXY", &proxy_url).env("no_proxy", "");
    let gateway = scratch.serve(&[]);
    let (editor, other) = (gateway.stand_in(&scratch.project("game")), gateway.stand_in(&scratch.project("other")));
    let inside = |arguments: &[&str]| Output::of(scratch.command(arguments).current_dir(scratch.path("game/Assets")));

    assert_eq!(inside(&["call", "scene.save", "--confirm"]).stdout, "ran: scene.save\n");
    scratch.run(&["call", "scene.list"]).assert_stopped(4, "--session");
    assert_eq!(scratch.run(&["call", "scene.list", "--session", &other.session.id]).code, 0);
    scratch.write("own.toml", "");
    assert_eq!(
        inside(&["call", "session.getInfo", "--json", "--config", "../../own.toml"]).json()["source"],
        "offline"
    );
    assert_eq!(editor.take_tools(), ["session.getInfo", "scene.save"]);
    assert_eq!(other.take_tools(), ["session.getInfo", "scene.list"]);
    proxy.set_nonblocking(true).unwrap();
    assert!(proxy.accept().is_err());
}

#[test]
fn a_callers_environment_cannot_opt_a_running_gateway_in() {
    let scratch = Scratch::new();
    let _gateway = scratch.serve(&[]);
    Output::of(scratch.command(&["call", "scene.save", "--confirm"]).env(OPT_IN, "1")).assert_stopped(3, OPT_IN);
}

#[test]
fn parameters_can_be_piped_in_and_results_cannot_drive_the_terminal() {
    let scratch = Scratch::with_probe();
    scratch.write("parameters.json", "\u{feff}{\"text\": \"red \\u001b[31m\\r\"}\r\n");
    let mut command = scratch.command(&["call", "probe.echo", "-"]);
    let output = Output::of(command.stdin(File::open(scratch.path("parameters.json")).unwrap()));
    assert_eq!(output.stdout, "text: red \\u{1b}[31m\\r\n");
}

#[test]
fn results_are_shown_as_an_outline() {
    let scratch = Scratch::new().opted_in();
    let result = json!({"objects": [{"name": "A", "position": {"x": 0, "y": 1.5}, "tags": ["t"]}], "none": [],
                        "image": {"mimeType": "image/png", "data": "AAAA"}, "warnings": ["Partial."]});
    scratch.write("home/plugins/tool.wasm", Component::new("tool", &result.to_string()).build());
    let output = scratch.run(&["call", "tool.get", "--confirm"]);
    let expected = "objects:\n  - name: A\n    position: {x: 0, y: 1.5}\n    tags:\n      - t\nnone: (none)\n\
                    image: (image/png picture; --json gives its data)\n";
    assert_eq!((output.stdout.as_str(), output.stderr.as_str()), (expected, "warning: Partial.\n"));
}

#[test]
fn findings_fail_the_command_only_on_request() {
    let scratch = Scratch::new().opted_in();
    for (findings, flags, code) in
        [("[1]", &[][..], 0), ("[1]", &["--fail-on-findings"], 1), ("[]", &["--fail-on-findings"], 0)]
    {
        scratch
            .write("home/plugins/tool.wasm", Component::new("tool", &format!(r#"{{"findings": {findings}}}"#)).build());
        assert_eq!(scratch.run(&[&["call", "tool.get", "--confirm"], flags].concat()).code, code);
    }
}

#[test]
fn status_sessions_and_tools_describe_the_gateway() {
    let scratch = Scratch::with_probe();
    let gateway = scratch.serve(&[]);
    assert_mentions(&scratch.run(&["sessions"]).stdout, "No Editor is connected");
    let editor = gateway.register("My Game");
    let status = scratch.run(&["status", "--json"]).json();
    assert_eq!(json!([status["url"], status["destructiveOperations"]]), json!([gateway.http.url, "blocked"]));
    assert_eq!(scratch.run(&["sessions", "--json"]).json()["sessions"][0]["sessionId"], editor.id);
    assert_mentions(&scratch.run(&["sessions"]).stdout, "My Game");

    for (name, source, risk) in [
        ("input.click", "catalogue", "project-changing"),
        ("PROBE.ECHO", "plugin", "read-only"),
        ("project.findReferences", "plugin", "project-changing"),
        ("mygame.getScore", "editor", "project-changing"),
    ] {
        let tools = scratch.run(&["tools", name, "--json"]).json()["tools"].take();
        assert_eq!(json!([tools[0]["source"], tools[0]["risk"], tools[1]]), json!([source, risk, null]), "{name}");
    }
    assert_mentions(&scratch.run(&["tools", "script.read"]).stdout, "path  string  required");
    assert_mentions(&scratch.run(&["tools", "world position"]).stdout, "transform.setPosition");
    scratch.run(&["tools", "zzz"]).assert_stopped(2, "No tool matches");
}
