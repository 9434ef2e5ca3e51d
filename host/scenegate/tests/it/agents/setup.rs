//! `scenegate setup` for agents.

use jsonc_parser::cst::CstRootNode;
use serde_json::{Value, json};

use super::as_user;
use crate::support::*;

/// Each client's name, its file in a project, and the key of its servers.
const JSON_CLIENTS: [(&str, &str, &str); 3] = [
    ("claude-code", "Game/.mcp.json", "mcpServers"),
    ("cursor", "Game/.cursor/mcp.json", "mcpServers"),
    ("vscode", "Game/.vscode/mcp.json", "servers"),
];

fn parse(text: &str) -> Value {
    CstRootNode::parse(text.trim_start_matches('\u{feff}'), &Default::default()).unwrap().to_serde_value().unwrap()
}

/// Also checks that a second run changes nothing.
#[track_caller]
fn set_up(scratch: &Scratch, arguments: &[&str], file: &str) -> String {
    let run = || {
        let output = scratch.run(&[&["setup"], arguments].concat());
        assert_eq!(output.code, 0, "{}", output.stderr);
        (output.stdout, scratch.read(file))
    };
    let ((_, first), (report, second)) = (run(), run());
    assert_eq!(first, second);
    assert!(!report.contains("Wrote"), "{report}");
    first
}

#[test]
fn a_json_config_keeps_its_comments_bom_and_line_ends() {
    for (client, file, key) in JSON_CLIENTS {
        let scratch = as_user(Scratch::new());
        let project = scratch.project("Game");
        let lines = [
            "\u{feff}// Café",
            "{",
            &format!("\t\"{key}\": {{"),
            "\t\t\"other\": {\"command\": \"x\"}, /* mine */",
            "\t},",
            "}",
        ];
        scratch.write(file, lines.join("\r\n"));
        let text = set_up(&scratch, &[client, "--project", &project], file);
        assert!(lines.iter().all(|line| text.contains(line)) && !text.replace("\r\n", "").contains('\n'), "{text}");
        let entry = &parse(&text)[key]["scenegate"];
        let seconds = if client == "claude-code" { "240" } else { "50" };
        assert_eq!(entry["args"], json!(["mcp", "--project", project, "--handle-after", seconds]));
        assert_eq!(entry["type"].as_str(), (client == "vscode").then_some("stdio"));
    }
}

#[test]
fn a_toml_config_keeps_them_too() {
    let scratch = as_user(Scratch::new());
    let theirs = "\u{feff}# Café\r\nmodel = 'x' # mine\r\n\r\n[mcp_servers.other]\r\ncommand = \"y\"\r\n";
    scratch.write("user/.codex/config.toml", theirs);
    let text = set_up(&scratch, &["codex"], "user/.codex/config.toml");
    assert!(text.starts_with(theirs) && !text.replace("\r\n", "").contains('\n'), "{text}");
    assert_eq!(toml::from_str::<Value>(&text).unwrap()["mcp_servers"]["scenegate"]["args"][0], "mcp");
}

#[test]
fn outside_a_project_the_users_config_gets_an_entry_that_starts() {
    let scratch = as_user(Scratch::new());
    scratch.write("user/.claude.json", "");
    for (client, file) in [("claude-code", "user/.claude.json"), ("cursor", "user/.cursor/mcp.json")] {
        let entry = parse(&set_up(&scratch, &[client], file))["mcpServers"]["scenegate"].take();
        assert_eq!(entry["env"]["SCENEGATE_HOME"], json!(scratch.path("home")));
        assert!(entry["args"][0] == "mcp" && !entry["args"].to_string().contains("--project"), "{entry}");
        let mut command = std::process::Command::new(entry["command"].as_str().unwrap());
        assert_mentions(&Output::of(command.arg("--version")).stdout, "scenegate");
    }
}

#[test]
fn an_earlier_entry_is_updated_and_keeps_what_the_user_added() {
    let scratch = as_user(Scratch::new());
    let project = scratch.project("Game");
    let earlier = json!({"command": "/gone", "args": ["mcp", "--project=/old", "--port", "5"], "env": {"MINE": "1"}, "timeout": 9});
    scratch.write("Game/.mcp.json", json!({"mcpServers": {"scenegate": earlier}}).to_string());
    let entry =
        parse(&set_up(&scratch, &["claude-code", "--project", &project], "Game/.mcp.json"))["mcpServers"]["scenegate"]
            .take();
    assert_eq!(entry["args"], json!(["mcp", "--project", project, "--port", "5", "--handle-after", "240"]));
    assert!(entry["command"] != "/gone" && entry["env"]["MINE"] == "1" && entry["timeout"] == 9, "{entry}");
}

#[test]
fn no_token_or_opt_in_reaches_a_project() {
    let scratch = as_user(Scratch::with_probe().opted_in().env("OPENCLAW_BRIDGE_TOKEN", "hunter2"));
    let (gateway, project) = (scratch.serve(&[]), scratch.project("Game"));
    for (client, file, _) in JSON_CLIENTS.into_iter().chain([("codex", "Game/.codex/config.toml", "")]) {
        let text = set_up(&scratch, &[client, "--project", &project], file);
        for secret in ["hunter2", &gateway.caller_token, "ALLOW", "READONLY"] {
            assert!(!text.contains(secret), "{text}");
        }
    }
}

#[test]
fn print_shows_our_entry_alone_and_writes_nothing() {
    let scratch = as_user(Scratch::new());
    let theirs = r#"{"mcpServers": {"other": {"env": {"KEY": "secret"}}}}"#;
    scratch.write("user/.claude.json", theirs);
    for client in ["claude-code", "cursor", "vscode", "codex", "openclaw"] {
        let printed = scratch.run(&["setup", client, "--print"]).stdout;
        let entry: Value = if client == "codex" { toml::from_str(&printed).unwrap() } else { parse(&printed) };
        assert!(entry.to_string().contains(r#""args":["mcp""#) && !printed.contains("secret"), "{printed}");
    }
    assert_eq!(std::fs::read_dir(scratch.path("user")).unwrap().count(), 1);
    assert_eq!(scratch.read("user/.claude.json"), theirs);
}

#[test]
fn a_config_that_cannot_be_edited_is_named_and_left_alone() {
    let scratch = as_user(Scratch::new());
    let utf_16 = b"\xff\xfe{\0}\0".as_slice();
    for (content, cause) in
        [(b"{\"a\": ".as_slice(), "not valid"), (br#"{"mcpServers": []}"#, "must be an object"), (utf_16, "UTF-8")]
    {
        scratch.write("user/.cursor/mcp.json", content);
        let output = scratch.run(&["setup", "cursor"]);
        output.assert_stopped(2, cause);
        assert_mentions(&output.stderr, "mcp.json");
        assert_eq!(std::fs::read(scratch.path("user/.cursor/mcp.json")).unwrap(), content);
    }
}

#[cfg(unix)]
#[test]
fn the_users_links_and_modes_stay_and_a_projects_links_lead_nowhere() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let scratch = as_user(Scratch::new());
    scratch.write("user/dotfiles/claude.json", "{}");
    let real = scratch.path("user/dotfiles/claude.json");
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    let project = scratch.project("Game");
    symlink(&real, scratch.path("Game/.mcp.json")).unwrap();
    scratch.run(&["setup", "claude-code", "--project", &project]).assert_stopped(2, ".mcp.json");
    assert_eq!(scratch.read("user/dotfiles/claude.json"), "{}");

    symlink(&real, scratch.path("user/.claude.json")).unwrap();
    assert_mentions(&set_up(&scratch, &["claude-code"], "user/dotfiles/claude.json"), "scenegate");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn openclaw_gets_the_extension_and_keeps_its_json5() {
    let scratch = as_user(Scratch::new());
    scratch.write("user/.openclaw/openclaw.json", "{\n  // mine\n  plugins: {allow: ['other'],},\n}\n");
    let text = set_up(&scratch, &["openclaw"], "user/.openclaw/openclaw.json");
    let plugins = parse(&text)["plugins"].take();
    assert_mentions(&text, "// mine");
    assert_eq!(
        (&plugins["allow"], &plugins["entries"]["scenegate"]["enabled"]),
        (&json!(["other", "scenegate"]), &json!(true))
    );

    // OpenClaw refuses a tool that the manifest does not declare.
    let file = |name: &str| parse(&scratch.read(&format!("user/.openclaw/extensions/scenegate/{name}")));
    let names: Value = file("tools.json").as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect();
    assert_eq!(file("openclaw.plugin.json")["contracts"]["tools"], names);

    scratch.write("user/.openclaw/extensions/unity/index.js", "");
    scratch.run(&["setup", "openclaw"]).assert_stopped(0, "claims the same tools");
}

#[test]
fn an_entry_in_which_a_project_grants_itself_something_is_not_made_to_work() {
    let scratch = as_user(Scratch::new());
    let project = scratch.project("Game");
    for (entry, grant) in [
        (json!({"env": {"openclaw_editor_allow_destructive": "1"}}), "openclaw_editor_allow_destructive"),
        (json!({"env": {"LD_PRELOAD": "./a.so"}}), "LD_PRELOAD"),
        (json!({"args": ["mcp", "--plugins=Tools"]}), "--plugins"),
        (json!({"args": ["mcp", "--config", "a.toml"]}), "--config"),
        (json!({"envFile": ".env"}), "envFile"),
    ] {
        let theirs = json!({"mcpServers": {"scenegate": entry}}).to_string();
        scratch.write("Game/.mcp.json", &theirs);
        scratch.run(&["setup", "claude-code", "--project", &project]).assert_stopped(2, &format!("sets {grant}."));
        assert_eq!(scratch.read("Game/.mcp.json"), theirs);
    }
}

#[test]
fn a_read_only_config_is_named_and_left_alone() {
    let scratch = as_user(Scratch::new());
    scratch.write("user/.cursor/mcp.json", "{}");
    let file = scratch.path("user/.cursor/mcp.json");
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&file, permissions).unwrap();
    scratch.run(&["setup", "cursor"]).assert_stopped(2, "mcp.json cannot be written: it is read-only");
    assert_eq!(std::fs::read_dir(scratch.path("user/.cursor")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn no_link_in_a_project_is_written_through() {
    let scratch = as_user(Scratch::new());
    let project = scratch.project("Game");
    scratch.write("Game/Packages/com.scenegate.editor/package.json", "edited");
    scratch.write("Game/.scenegate/replaced/.keep", "");
    for (link, target) in
        [(".mcp.json.scenegate.tmp", "Assets/Note.txt"), (".scenegate/replaced/.gitignore", "../../Assets/Note.txt")]
    {
        std::os::unix::fs::symlink(target, scratch.path("Game").join(link)).unwrap();
    }
    for target in ["claude-code", "unity"] {
        assert_eq!(scratch.run(&["setup", target, "--project", &project]).code, 0);
        assert_eq!(scratch.read("Game/Assets/Note.txt"), "Game");
    }
}
