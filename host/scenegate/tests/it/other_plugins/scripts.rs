use super::*;

/// As if the handler returned its own text and its `args`.
fn echo(command: &Value) -> Value {
    assert_eq!(command["tool"], "script.execute");
    let args: Value = serde_json::from_str(command["arguments"]["args"].as_str().unwrap()).unwrap();
    json!({"success": true, "result": {"code": command["arguments"]["code"], "args": args}})
}

#[test]
fn arguments_reach_the_handler_as_data_in_unityctls_order() {
    let scratch = Scratch::with_probe().opted_in();
    let project = scratch.project("Game");
    write_script(&scratch, "user/.unityctl/plugins/any-folder", "Notes", "the code");
    let gateway = scratch.serve(&[]);
    let _editor = editor(&gateway, &project, echo);

    let hostile = "\"); Evil(); //\n\\ é";
    let typed = scratch.run(&["notes", "show", "--format", hostile, "--dry-run", "-1", "--verbose", "--confirm"]);
    assert_eq!(
        typed.json(),
        json!({"code": "the code", "args": ["-1", "--verbose", "--format", hostile, "--dry-run"]})
    );
    let parameters = json!({"verbose": "false", "format": "", "detail": "b", "subject": "a"});
    assert_eq!(result_of(gateway.confirm("NOTES.Show", parameters))["result"]["args"], json!(["a", "b"]));

    assert_failure(&gateway.confirm("notes.show", json!({})), "invalid-arguments", "subject");
    assert_failure(&gateway.confirm("notes.show", json!({"subject": "a", "code": "x"})), "invalid-arguments", "code");
    assert_failure(&gateway.confirm("notes.shw", json!({})), "invalid-arguments", "Did you mean notes.show?");
    scratch.run(&["notes", "show"]).assert_stopped(2, "<SUBJECT>");
    assert_mentions(&scratch.run(&["notes", "show", "--help"]).stdout, "What to show");
    assert_mentions(&scratch.run(&["--help"]).stdout, "A script plugin, not sandboxed. Shows things");
    assert_mentions(&scratch.run(&["--dry-run", "notes", "show", "a", "--confirm"]).stdout, "Dry run:");
}

#[test]
fn a_script_is_project_changing_whatever_the_allowlist_says() {
    let scratch = Scratch::with_probe().opted_in().config("[[read_only]]\ntool = \"notes.show\"\n");
    write_script(&scratch, "home/plugins/notes", "notes", "the code");
    let gateway = scratch.serve(&[]);
    let _editor = editor(&gateway, &scratch.project("Game"), echo);
    assert_failure(&gateway.call("notes.show", json!({"subject": "a"})), "refused", "confirm");
    assert_eq!(find(&json_of(&scratch, &["tools"])["tools"], "name", "notes.show")["risk"], "project-changing");
    assert_eq!(find(&json_of(&scratch, &["allow", "list"])["entries"], "tool", "notes.show")["state"], "ignored");
    scratch.run(&["allow", "add", "notes.show"]).assert_stopped(2, "never exempt");
}

#[test]
fn the_stock_add_on_is_sent_no_script() {
    let scratch = Scratch::with_probe().opted_in();
    write_script(&scratch, "home/plugins/notes", "notes", "the code");
    let gateway = scratch.serve(&[]);
    let stock = gateway.stand_in("/work/Game");
    assert_mentions(
        &gateway.confirm("notes.show", json!({"subject": "a"}))["error"],
        "the stock add-on cannot compile",
    );
    stock.assert_only_asked_who();
}

#[test]
fn a_projects_script_needs_trust_that_covers_its_manifest_and_handlers() {
    let scratch = Scratch::with_probe().opted_in();
    let project = scratch.project("Game");
    write_script(&scratch, "home/plugins/notes", "notes", "the user's");
    write_script(&scratch, "Game/.unityctl/plugins/notes", "notes", "the project's");
    let gateway = scratch.serve(&[]);
    let _editor = editor(&gateway, &project, echo);
    let request = json!({"tool": "notes.show", "parameters": {"subject": "a"}, "project": project, "confirm": true});
    let sent = || result_of(gateway.execute(request.clone()))["result"]["code"].take();
    let trust = || assert_eq!(run_in(&scratch, &project, &["plugin", "trust", "notes"]).code, 0);

    assert_eq!(sent(), "the user's");
    assert_mentions(&run_in(&scratch, &project, &["notes", "show", "a", "--confirm"]).stderr, "plugin trust notes");
    trust();
    assert_eq!(sent(), "the project's");
    scratch.write("Game/.unityctl/plugins/notes/code/show.cs", "changed");
    assert_eq!(sent(), "the user's");
    trust();
    assert_eq!(sent(), "changed");
    let manifest = "Game/.unityctl/plugins/notes/plugin.json";
    scratch.write(manifest, scratch.read(manifest).replace("Shows", "Hides"));
    assert_eq!(sent(), "the user's");
}

#[test]
fn files_as_windows_saves_them_work_the_same() {
    let scratch = Scratch::with_probe().opted_in();
    write_script(&scratch, "home/plugins/notes", "notes", "\u{feff}the code");
    let manifest = scratch.read("home/plugins/notes/plugin.json").replace('\n', "\r\n").replace("code/", r"code\\");
    scratch.write("home/plugins/notes/plugin.json", format!("\u{feff}{manifest}"));
    let gateway = scratch.serve(&[]);
    let _editor = editor(&gateway, &scratch.project("Game"), echo);
    assert_eq!(scratch.run(&["notes", "show", "a", "--confirm"]).json()["code"], "the code");

    scratch.write("home/plugins/notes/code/show.cs", b"\xff\xfec\0l\0");
    scratch.run(&["notes", "show", "a", "--confirm"]).assert_stopped(1, "save it as UTF-8");
}

#[test]
fn a_plugin_that_breaks_a_rule_is_refused_with_the_reason_and_the_others_load() {
    let scratch = Scratch::with_probe();
    let secret = scratch.text_path("home/plugins/secret.cs");
    scratch.write("home/plugins/secret.cs", "outside");
    write_script(&scratch, "home/plugins/sound", "sound", "");
    let command = |name: &str, file: &str| json!({"name": name, "handler": {"type": "script", "file": file}});
    let cases = [
        ("parent", json!([command("a", "../secret.cs")]), "inside the plugin's folder"),
        ("absolute", json!([command("a", &secret)]), "inside the plugin's folder"),
        ("missing", json!([command("a", "b.cs")]), "\"b.cs\" cannot be read"),
        ("large", json!([command("a", "large.cs")]), "limit of 1 MiB"),
        ("twice", json!([command("a", "a.cs"), command("A", "a.cs")]), "twice"),
        ("spaced", json!([command("a b", "a.cs")]), "<verb>"),
        ("handless", json!([{"name": "a"}]), "missing field `handler`"),
        ("scene", json!([]), "reserved"),
        #[cfg(unix)]
        ("linked", json!([command("a", "link.cs")]), "inside the plugin's folder"),
    ];
    for (name, commands, _) in &cases {
        scratch.write(
            &format!("home/plugins/{name}/plugin.json"),
            json!({"name": name, "commands": commands}).to_string(),
        );
        scratch.write(&format!("home/plugins/{name}/a.cs"), "");
    }
    scratch.write("home/plugins/large/large.cs", vec![b' '; (1 << 20) + 1]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../secret.cs", scratch.path("home/plugins/linked/link.cs")).unwrap();

    let listed = json_of(&scratch, &["plugin", "list"])["plugins"].take();
    for (name, _, why) in cases {
        assert_eq!(find(&listed, "name", name)["state"], "refused", "{name}");
        assert_mentions(&find(&listed, "name", name)["error"].as_str().unwrap(), why);
    }
    let sound = find(&listed, "name", "sound");
    assert_eq!(
        [&sound["state"], &sound["kind"], &sound["sandboxed"]],
        [&json!("loaded"), &json!("script"), &json!(false)]
    );
    scratch.run(&["call", "parent.a", "--confirm"]).assert_stopped(1, "inside the plugin's folder");
}

#[test]
fn a_command_with_another_kind_of_handler_is_left_out_with_a_warning() {
    let scratch = Scratch::with_probe();
    let commands = json!([{"name": "a", "handler": {"type": "python", "file": "a.py"}}]);
    scratch.write("home/plugins/mixed/plugin.json", json!({"name": "mixed", "commands": commands}).to_string());
    let report = json_of(&scratch, &["plugin", "inspect", "mixed"]);
    assert_eq!(report["tools"], json!([]));
    assert_mentions(&report["plugin"]["warnings"], "is left out");
}

#[cfg(unix)]
#[test]
fn a_projects_link_to_a_folder_outside_it_can_be_neither_trusted_nor_followed_by_remove() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    write_script(&scratch, "elsewhere/plugins/notes", "notes", "");
    std::os::unix::fs::symlink("../elsewhere", scratch.path("Game/.scenegate")).unwrap();
    run_in(&scratch, &project, &["plugin", "trust", "notes"]).assert_stopped(2, "cannot be opened");
    run_in(&scratch, &project, &["plugin", "remove", "notes"]).assert_stopped(2, "cannot be removed");
    assert!(scratch.path("elsewhere/plugins/notes/plugin.json").exists());
}

#[test]
fn a_created_script_is_listed_and_removing_it_keeps_its_files() {
    let scratch = Scratch::with_probe();
    let project = scratch.project("Game");
    let inside = |arguments: &[&str]| run_in(&scratch, &project, arguments);
    let states = || {
        let listed = inside(&["plugin", "list", "--json"]).json()["plugins"].take();
        let own = listed.as_array().unwrap().iter().filter(|plugin| plugin["name"] == "notes");
        own.map(|plugin| format!("{} {}", plugin["scope"], plugin["state"]).replace('"', "")).collect::<Vec<_>>()
    };
    let create = ["plugin", "create", "notes", "--lang", "csharp"];
    assert_eq!((inside(&create).code, inside(&[&create[..], &["-g"]].concat()).code), (0, 0));
    inside(&create).assert_stopped(2, "already exists");
    assert_eq!(states(), ["project untrusted", "user loaded"]);
    assert_eq!(inside(&["plugin", "trust", "notes"]).code, 0);
    assert_eq!(states(), ["project loaded", "user shadowed"]);

    let kept = inside(&["plugin", "remove", "notes", "-g", "--json"]).json()["keptIn"].take();
    assert!(std::path::Path::new(kept.as_str().unwrap()).join("notes/hello.cs").exists());
    assert_eq!(states(), ["project loaded"]);
    assert_eq!(inside(&["plugin", "remove", "notes"]).code, 0);
    assert!(states().is_empty() && !scratch.read("home/config.toml").contains("notes"));
}
