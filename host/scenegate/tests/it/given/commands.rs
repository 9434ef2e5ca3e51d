//! Granting and revoking, and what an operator is shown.

use super::*;
use crate::console::Page;

const HOST: &str = "http://127.0.0.1:8123";

#[test]
fn inspect_add_and_the_console_say_which_tools_can_send_the_project_out() {
    let scratch = machine();
    scratch.write("ping.wasm", build("ping"));
    let gateway = scratch.serve(&[]);
    let reports = [
        scratch.run(&["plugin", "inspect", "ping", "--json"]).json(),
        scratch.run(&["plugin", "add", "ping.wasm", "--json"]).json(),
        Page::open(&scratch, &gateway).get("plugins"),
    ];
    for report in reports {
        let tool =
            |name: &str| report["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap().clone();
        let sends = ["plain", "fetch", "sign", "keep", "relay", "change"]
            .map(|verb| tool(&format!("ping.{verb}"))["canSendProject"].is_string());
        assert_eq!(sends, [false, false, false, true, true, true]);
        assert_mentions(&tool("ping.relay")["canSendProject"], "127.0.0.1 through pong.fetch");
        assert_mentions(&tool("ping.keep")["canSendProject"], "read the project through ping.change");
        assert_mentions(&tool("ping.sign")["missingGrants"], "--secret API_KEY");
        assert_eq!(tool("ping.fetch")["effects"], json!(["network"]));
    }
    let listed = scratch.run(&["tools", "ping.fetch", "--json"]).json();
    assert_eq!(listed["tools"][0]["outputSchema"], json!({"type": "array"}));
    let text = run(&scratch, "plugin inspect ping");
    for words in [
        "setting:  limit = 10",
        "secret:   API_KEY for 127.0.0.1, as Authorization",
        "CAN SEND YOUR PROJECT OUT",
        "uses:     pong.plain",
    ] {
        assert_mentions(&text, words);
    }
}

#[test]
fn grant_and_revoke_edit_the_table_however_it_is_written_and_keep_its_comments() {
    let scratch = machine();
    let pin = digest("ping");
    for config in [
        "# mine\n".into(),
        format!(
            "\u{feff}[plugins.ping]\r\nsha256 = '{pin}'\r\nhosts = ['{HOST}/']\r\n\r\n[plugins.ping.secrets.API_KEY]\r\nenv = 'OLD' # mine\r\nhost = '127.0.0.1'\r\n"
        ),
        "plugins = { ping = { settings = { limit = 2 } } } # mine\n".into(),
        "# mine\nplugins.ping.settings.limit = 2\n[limits]\n".into(),
    ] {
        scratch.write("home/config.toml", &config);
        let flags = format!(
            "--host {HOST} --secret API_KEY --env PING_KEY --in-plans --setting label=12 --setting limit=5 --json"
        );
        let given: Value = serde_json::from_str(&run(&scratch, &format!("allow grant ping {flags}"))).unwrap();
        assert_eq!(
            given["granted"],
            json!([format!("{HOST}, the secret API_KEY for {HOST}, requests in plans")]),
            "{config}"
        );
        assert_eq!(given["settings"], json!({"label": "12", "limit": 5}));
        assert_mentions(&run(&scratch, "allow list"), &format!("ping is granted {HOST}"));

        let less = run(&scratch, "allow revoke ping --host 127.0.0.1 --in-plans --setting limit");
        assert_mentions(&less, &format!("granted: the secret API_KEY for {HOST}\n"));
        assert_mentions(&less, "limit = 10");
        run(&scratch, "allow revoke ping");
        let text = scratch.read("home/config.toml");
        assert!(text.contains("label") && !text.contains("sha256") && !text.contains("API_KEY"), "{text}");
        assert_mentions(&text, "# mine");
    }
    assert_mentions(&scratch.read("home/audit.jsonl"), r#""tool":"allow.grant""#);
}

#[test]
fn a_grant_that_could_not_hold_is_not_saved() {
    let scratch = machine().config("");
    for (command, words) in [
        ("allow grant ping --host undeclared.invalid", "declares the host"),
        ("allow grant ping --host *.invalid", "is not a host"),
        ("allow grant ping --secret OTHER --env X", "declares the secret"),
        ("allow grant ping --secret API_KEY --file absent.txt", "absent.txt"),
        ("allow grant ping --setting limit=0", "at least 1"),
        ("allow grant ping --publisher", "no known publisher"),
        ("allow grant ping", "Say what to grant"),
        ("allow grant absent --state", "There is no plugin"),
        ("allow revoke ping --secret API_KEY", "nothing was changed"),
    ] {
        let output = scratch.run(&Vec::from_iter(command.split(' ')));
        assert_ne!(output.code, 0, "{command}");
        assert_mentions(&output.stderr, words);
    }
    assert_eq!(scratch.read("home/config.toml"), "");
    scratch.write("home/config.toml", format!("[plugins.ping]\nhosts = ['{HOST}']"));
    assert_mentions(&scratch.run(&["tools"]).stderr, "needs the sha256");
}

#[test]
fn another_build_gets_the_hosts_only_when_the_operator_names_its_digest() {
    let server = Server::start();
    let stale = granted("ping", &server).replace(&digest("ping").to_string(), &digest("pong").to_string());
    let scratch = machine().config(&stale);
    let gateway = scratch.serve(&[]);
    run(&scratch, "allow grant ping --setting limit=2");
    assert_mentions(&scratch.run(&["allow", "grant", "ping", "--host", HOST]).stderr, "for another build");
    assert_mentions(&scratch.run(&["allow", "check"]).stdout, "The grant of ping does not hold");
    run(&scratch, &gateway.remedy("ping.fetch", get(&server.url("/"))));
    assert_eq!(gateway.step("ping.fetch", get(&server.url("/")))["status"], 200);

    assert_mentions(&run(&scratch, "plugin remove ping"), "no longer granted");
    assert!(!scratch.read("home/config.toml").contains("hosts"));
}

#[test]
fn switches_do_not_outlast_the_build_that_had_them() {
    for ending in ["allow revoke ping", "plugin remove ping"] {
        let scratch = machine().config("");
        run(&scratch, &format!("allow grant ping --host {HOST} --any-method --in-plans"));
        run(&scratch, &format!("allow revoke ping --host {HOST}"));
        run(&scratch, ending);
        let config = scratch.read("home/config.toml");
        assert!(!config.contains("any_method") && !config.contains("in_plans"), "{config}");
    }
}
