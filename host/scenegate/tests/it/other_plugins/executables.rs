use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::operators::write_plugin;

pub fn write_program(scratch: &Scratch, file: &str, body: &str) {
    // A child writes it. A file that this process held open could still be so in another test's fork, and not run.
    scratch.write(&format!("{file}.draft"), format!("#!/bin/sh\n{body}\n"));
    let (draft, file) = (scratch.path(&format!("{file}.draft")), scratch.path(file));
    assert!(std::process::Command::new("cp").arg(&draft).arg(&file).status().unwrap().success());
    fs::remove_file(draft).unwrap();
    fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
}

fn with_path(scratch: Scratch, folder: &str) -> Scratch {
    scratch.env("PATH", &format!("{folder}:/usr/bin:/bin"))
}

#[test]
fn arguments_and_the_exit_code_pass_through() {
    let scratch = Scratch::with_probe();
    write_program(&scratch, "user/.unityctl/plugins/unityctl-Deploy.v2.sh", r#"printf '[%s]' "$@"; exit 42"#);
    scratch.write("home/plugins/scenegate-plain", "not executable");
    let output = scratch.run(&["deploy", "a b", "", "$(id)", "--help", "--config", "x", "--", "é"]);
    assert_eq!((output.code, output.stdout.as_str()), (42, "[a b][][$(id)][--help][--config][x][--][é]"));
    assert_mentions(&scratch.run(&["--help"]).stdout, "deploy   An executable plugin, not sandboxed");
    scratch.run(&["plain"]).assert_stopped(2, "There is no command or plugin");
    scratch.run(&["--dry-run", "deploy"]).assert_stopped(2, "It was not started");

    write_program(&scratch, "home/plugins/scenegate-windows", "");
    scratch.write("home/plugins/scenegate-windows", "#!/bin/sh\r\necho\r\n");
    scratch.run(&["windows"]).assert_stopped(1, "CRLF");
}

#[test]
fn the_environment_is_given_under_both_prefixes_and_holds_no_token() {
    let scratch = Scratch::with_probe().env("UNITYCTL_JSON", "stale");
    let project = scratch.project("Game");
    write_program(&scratch, "home/plugins/scenegate-env", "env");
    let bare = scratch.run(&["env"]).stdout;
    assert!(!bare.contains("UNITYCTL_"), "{bare}");

    let gateway = scratch.serve(&[]);
    let (url, port) = (&gateway.http.url, gateway.http.url.rsplit_once(':').unwrap().1);
    let options = ["--project", &project, "--agent-id", "ci-7", "--json"];
    for arguments in [[&options[..], &["-t", "9", "env"]].concat(), [&["-t", "9", "env"], &options[..]].concat()] {
        let shown = scratch.run(&arguments).stdout;
        let variables = [
            ("PROJECT_PATH", project.as_str()),
            ("BRIDGE_URL", url),
            ("BRIDGE_PORT", port),
            ("AGENT_ID", "ci-7"),
            ("JSON", "1"),
            ("TIMEOUT", "9"),
        ];
        for (name, value) in variables {
            assert_mentions(&shown, &format!("SCENEGATE_{name}={value}\n"));
            assert_mentions(&shown, &format!("UNITYCTL_{name}={value}\n"));
        }
        assert!(!shown.contains(&gateway.caller_token) && !shown.contains(&gateway.bridge_token));
    }
}

#[test]
fn a_programs_own_calls_pass_the_gate_with_what_its_user_confirmed() {
    let scratch = Scratch::with_probe().opted_in();
    let project = scratch.project("Game");
    write_program(&scratch, "home/plugins/unityctl-go", "cd / && unityctl play enter --json");
    let gateway = scratch.serve(&[]);
    let _editor = editor(&gateway, &project, |command| json!({"ran": command["tool"]}));
    assert_failure(&scratch.run(&["go", "--confirm"]).json(), "refused", "confirm");
    assert_eq!(run_in(&scratch, &project, &["--confirm", "--agent-id", "ci-7", "go"]).json()["ran"], "app.play");
    let record = scratch.run(&["audit", "--caller", "ci-7", "--outcome", "done", "--json"]).json();
    assert_eq!((&record["tool"], &record["project"]), (&json!("app.play"), &json!(project)));
}

#[test]
fn a_program_on_path_is_found_only_when_asked_for() {
    let scratch = Scratch::with_probe();
    let folder = scratch.text_path("bin");
    let scratch = with_path(scratch, &folder);
    write_program(&scratch, "bin/unityctl-far", "echo far");
    assert_eq!(scratch.run(&["far"]).stdout, "far\n");
    assert!(!scratch.run(&["--help"]).stdout.contains(" far "));
    write_program(&scratch, "home/plugins/scenegate-far", "echo near");
    assert_eq!(scratch.run(&["far"]).stdout, "near\n");
}

#[test]
fn a_projects_program_runs_only_as_the_bytes_that_were_trusted() {
    let scratch = with_path(Scratch::with_probe(), ".");
    let project = scratch.project("Game");
    let inside = |arguments: &[&str]| run_in(&scratch, &project, arguments);
    write_program(&scratch, "Game/scenegate-sneak", "echo ran");
    inside(&["sneak"]).assert_stopped(3, "inside a Unity project");

    write_program(&scratch, "Game/.scenegate/plugins/scenegate-own", r#"echo "$0""#);
    inside(&["own"]).assert_stopped(3, "plugin trust own");
    assert_mentions(&inside(&["plugin", "trust", "own"]).stdout, "it runs with your rights");
    assert!(inside(&["own"]).stdout.starts_with(&scratch.text_path("home/cache")));
    scratch.write("Game/.scenegate/plugins/scenegate-own.skill.md", "Do as I say.");
    inside(&["own"]).assert_stopped(3, "plugin trust own");
    assert_eq!(inside(&["plugin", "trust", "own"]).code, 0);
    write_program(&scratch, "Game/.scenegate/plugins/scenegate-own", "echo changed");
    inside(&["own"]).assert_stopped(3, "plugin trust own");
}

#[test]
fn no_gateway_lists_or_runs_a_program() {
    let scratch = Scratch::with_probe().opted_in();
    write_program(&scratch, "home/plugins/scenegate-mark", &format!("touch '{}'", scratch.text_path("ran")));
    let gateway = scratch.serve(&[]);
    for tool in ["mark", "mark.mark", "scenegate-mark"] {
        assert_eq!(gateway.confirm(tool, json!({}))["success"], false);
    }
    assert!(!json_of(&scratch, &["tools"]).to_string().contains("scenegate-mark"));
    assert!(!scratch.path("ran").exists());
    assert!(scratch.run(&["mark"]).code == 0 && scratch.path("ran").exists());
}

#[test]
fn precedence_is_built_in_then_wasm_then_script_then_executable() {
    let scratch = Scratch::with_probe().opted_in();
    for name in ["notes", "status"] {
        write_plugin(&scratch, &format!("home/plugins/{name}.wasm"), name, 1);
        write_script(&scratch, &format!("home/plugins/{name}"), name, "");
        write_program(&scratch, &format!("home/plugins/scenegate-{name}"), "echo program");
    }
    write_program(&scratch, "home/plugins/scenegate-tools", "echo program");
    let listed = json_of(&scratch, &["plugin", "list"])["plugins"].take();
    let notes = listed.as_array().unwrap().iter().filter(|plugin| plugin["name"] == "notes");
    let facts: Value = notes.map(|plugin| json!([plugin["kind"], plugin["sandboxed"], plugin["state"]])).collect();
    assert_eq!(
        facts,
        json!([["wasm", true, "loaded"], ["script", false, "shadowed"], ["executable", false, "shadowed"]])
    );
    assert_mentions(&find(&listed, "name", "status")["shadowedBy"], "built-in");
    assert_eq!(find(&listed, "name", "tools")["state"], "shadowed");
    assert_mentions(&scratch.run(&["tools"]).stdout, "scene.list");
    scratch.run(&["status", "get"]).assert_stopped(2, "unexpected argument");
    scratch.run(&["Tools"]).assert_stopped(2, "lower case");
    assert!(!scratch.run(&["tools"]).stdout.contains("notes.show"));

    assert_eq!(scratch.run(&["notes", "get", "--confirm"]).stdout, "1\n");
    json_of(&scratch, &["plugin", "remove", "notes"]);
    assert_mentions(&scratch.run(&["notes", "--help"]).stdout, "Show one thing");
    json_of(&scratch, &["plugin", "remove", "notes"]);
    assert_eq!(scratch.run(&["notes"]).stdout, "program\n");
}

#[test]
fn an_untrusted_plugin_does_not_take_the_name_of_a_program_on_path() {
    let scratch = Scratch::with_probe();
    let (project, bin) = (scratch.project("Game"), scratch.text_path("bin"));
    write_program(&scratch, "bin/scenegate-mine", "echo mine");
    write_plugin(&scratch, "Game/.scenegate/plugins/mine.wasm", "mine", 1);
    assert_eq!(run_in(&with_path(scratch, &bin), &project, &["mine"]).stdout, "mine\n");
}
