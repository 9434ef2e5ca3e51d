//! What the real agents were seen to need. `.ci/suites/clients.sh` runs the agents themselves.

use serde_json::{Value, json};

use super::as_user;
use super::client::{Era, Mcp, reply_in};
use crate::support::*;
use crate::unity_cli;

/// What `doctor` notes about the agents.
fn notes(scratch: &Scratch, project: &str) -> Vec<Value> {
    let checks = scratch.run(&["doctor", "--json", "--port", "0", "--project", project]).json()["checks"].take();
    let is_note = |check: &&Value| check["subject"] == "agents" && check["note"] == true;
    checks.as_array().unwrap().iter().filter(is_note).cloned().collect()
}

#[test]
fn a_reply_fits_its_client_and_begins_with_the_note_of_what_was_cut() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.register("Game").answer_with("/a", |_| json!({"result": vec!["a scene"; 20_000]}));
    let rooms = [("claude-code", 48_000), ("codex-mcp-client", 30_000), ("dsh-mcp-client", 48_000), ("other", 60_000)];
    for ((client, room), era) in rooms.into_iter().zip([Era::Of2026, Era::Of2025].into_iter().cycle()) {
        let mut mcp = Mcp::launch_as(client, era, json!({}), &scratch, &[]);
        let call = mcp.request("tools/call", json!({"name": "unity_read", "arguments": {"tool": "scene.list"}}));
        let resource = mcp.request("resources/read", json!({"uri": "unity://project/scenes"}));
        for text in [&call["result"]["content"][0]["text"], &resource["result"]["contents"][0]["text"]] {
            let text = text.as_str().unwrap();
            assert!((room - 1_000..=room).contains(&text.len()), "{client}: {}", text.len());
            assert!(text.starts_with(r#"{"truncated":{"replyId":"#));
        }
    }
}

#[test]
fn a_long_error_shows_its_start_and_is_paged() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let error: String = (0..1_000).map(|line| format!("error CS1002 in line {line}; ")).collect();
    let answer = json!({"success": false, "error": error, "result": {"log": error}});
    let _editor = gateway.register("Game").answer_with("/a", move |_| answer.clone());
    let mut mcp = Mcp::launch_as("claude-code", Era::Of2025, json!({}), &scratch, &[]);
    let response = mcp.request("tools/call", json!({"name": "unity_read", "arguments": {"tool": "scene.list"}}));
    let reply = reply_in(&response);
    assert!(reply.to_string().len() <= 10_000);
    assert_failure(&reply, "tool-failed", "error CS1002 in line 0;");

    let cuts = reply["truncated"]["cuts"].as_array().unwrap();
    let cut = cuts.iter().find(|cut| cut["pointer"] == "/error").unwrap();
    let more = json!({"replyId": reply["truncated"]["replyId"], "pointer": "/error", "offset": cut["offset"]});
    let rest = result_of(mcp.call("unity_more", more));
    let whole = gateway.call("scene.list", json!({}))["error"].take();
    assert_eq!(format!("{}{}", reply["error"].as_str().unwrap(), rest.as_str().unwrap()), whole);
}

#[test]
fn a_call_names_its_project_within_what_its_profile_allows() {
    let scratch = Scratch::new();
    let [one, two, three] = ["One", "Two", "Three"].map(|name| {
        scratch.write(&format!("{name}/Assets/Scripts/{name}.cs"), "");
        scratch.project(name)
    });
    let profile = format!("[profiles.near]\nchanges = 'allow'\nprojects = {}", json!([one, two]));
    let scratch = unity_cli::prepared(scratch.config(&unity_cli::config(&profile)));
    let mut mcp = Mcp::launch(&scratch, &["--project", &one, "--profile", "near"]);
    let mut scripts = |project: &str| mcp.call("unity_read", json!({"tool": "script.list", "project": project}));
    assert_eq!(result_of(scripts("")), json!(["Assets/Scripts/One.cs"]));
    assert_eq!(result_of(scripts(&two)), json!(["Assets/Scripts/Two.cs"]));
    assert_eq!(scripts(&three)["gate"]["rule"], "projects");
    assert_eq!(scripts(&format!("{two}/../Three"))["gate"]["rule"], "projects");
    assert_failure(&scripts("Two"), "invalid-arguments", "absolute");

    let argv = result_of(mcp.call("unity_list_commands", json!({"project": two})))["argv"].take();
    assert!(argv.as_array().unwrap().contains(&json!(two)), "{argv}");
    assert_eq!(mcp.call("unity_list_commands", json!({"project": three}))["gate"]["rule"], "projects");
}

#[test]
fn codex_gets_a_timeout_and_the_callers_variables_and_keeps_the_users_own() {
    let scratch = as_user(Scratch::new());
    let entry = || {
        assert_eq!(scratch.run(&["setup", "codex"]).code, 0);
        toml::from_str::<Value>(&scratch.read("user/.codex/config.toml")).unwrap()["mcp_servers"]["scenegate"].take()
    };
    assert_eq!(entry()["tool_timeout_sec"], 3600);

    let own = "args = ['mcp', '--handle-after=9']\ntool_timeout_sec = 12.5\nenv_vars = ['MINE', 'SCENEGATE_URL']";
    scratch.write("user/.codex/config.toml", format!("[mcp_servers.scenegate]\n{own}"));
    let entry = entry();
    assert_eq!((&entry["args"], &entry["tool_timeout_sec"]), (&json!(["mcp", "--handle-after=9"]), &json!(12.5)));
    assert_eq!(entry["env_vars"], json!(["MINE", "SCENEGATE_URL", "SCENEGATE_TOKEN"]));
}

#[test]
fn setup_and_doctor_name_the_step_of_trust_until_it_is_taken() {
    let scratch = as_user(Scratch::new());
    let project = scratch.project("Repository/Game");
    scratch.write("Repository/.git/HEAD", "");
    let repository = scratch.text_path("Repository");
    let claude =
        json!({"projects": {&project: {"hasTrustDialogAccepted": true, "enabledMcpjsonServers": ["scenegate"]}}});
    let codex = format!("[projects.{}]\ntrust_level = 'trusted'", json!(repository));
    for (agent, step, file, consent) in [
        ("claude-code", "Start `claude`", "user/.claude.json", claude.to_string()),
        ("codex", "Start `codex`", "user/.codex/config.toml", codex),
    ] {
        let set_up = || scratch.run(&["setup", agent, "--project", &project]).stdout;
        assert_mentions(&set_up(), step);
        let [note] = notes(&scratch, &project).try_into().unwrap();
        assert_eq!(note["ok"], false);
        assert_mentions(&note["fix"], step);

        scratch.write(file, format!("\u{feff}{consent}\r\n"));
        assert_eq!(notes(&scratch, &project), [] as [Value; 0]);
        assert!(!set_up().contains(step));
    }
}

#[test]
fn doctor_notes_an_entry_without_handles_and_an_opt_in_that_codex_strips() {
    let scratch = as_user(Scratch::new()).opted_in();
    let project = scratch.project("Game");
    scratch.write("user/.codex/config.toml", "[mcp_servers.scenegate]\ncommand = 'scenegate'\nargs = ['mcp']\n");
    let [handles, opt_in] = notes(&scratch, &project).try_into().unwrap();
    assert_mentions(&handles["fix"], "setup codex --user");
    assert_mentions(&opt_in["fix"], &format!("add {OPT_IN} to env_vars"));

    scratch.write("user/.codex/config.toml", format!("[mcp_servers.scenegate]\nenv_vars = ['{OPT_IN}']\n"));
    assert_eq!(scratch.run(&["setup", "codex"]).code, 0);
    assert_eq!(notes(&scratch, &project), [] as [Value; 0]);
}

#[test]
fn a_gateway_that_ends_with_its_agent_leaves_opening_an_editor_to_serve() {
    let scratch = unity_cli::prepared(Scratch::new().opted_in().config(&unity_cli::config("")));
    let mut mcp = Mcp::launch(&scratch, &["--never-open-editor"]);
    let mut cli = |args: Value| mcp.call("unity_cli", json!({"args": args, "confirm": true}));
    assert_failure(&cli(json!(["open", "."])), "refused", "scenegate serve");
    assert_eq!(scratch.read("stand-in/requests"), "");
    result_of(cli(json!(["editors"])));

    let _gateway = scratch.serve(&[]);
    result_of(cli(json!(["open", "."])));
}
