//! A secret goes to its own host, and nowhere else.

use super::*;

#[track_caller]
fn assert_hidden(text: &impl ToString) {
    assert!(!text.to_string().to_lowercase().contains("s3cr3t"), "{}", text.to_string());
}

#[test]
fn the_server_gets_it_and_no_echo_brings_it_back() {
    let server = Server::start();
    let scratch = machine().config(&(with_secret(&server) + &granted("pong", &server)));
    let gateway = scratch.serve(&[]);
    let headers = json!({"Authorization": "mine", "Range": "bytes=0-9", "Accept-Encoding": "gzip"});
    let echo = with(get(&server.url("/echo")), "headers", headers);
    let reply = gateway.execute(with(request("ping.sign", &[echo]), "record", true));
    let sent = server.take().concat();
    assert_mentions(&sent, &format!("authorization: Bearer {KEY}\r\n"));
    assert!(!sent.contains("mine") && !sent.contains("range") && !sent.contains("gzip"), "{sent}");

    let (response, masked) = (&reply["result"][0]["ok"], r#"Bearer [secret] [secret] "[secret]" [secret] [secret]"#);
    assert_eq!((&response["body"], &response["headers"]["x-echo"]), (&json!(masked), &json!("Bearer [secret]")));
    assert_eq!(reply["requests"][0]["response"]["body"], masked);
    // The server still has it, and shows it to whoever asks.
    for tool in ["ping.fetch", "pong.fetch"] {
        assert_eq!(gateway.step(tool, get(&server.url("/echo")))["body"], masked);
        assert!(!server.take().concat().contains("authorization"));
    }
    assert_failure(&gateway.steps("ping.sign", &[must(get(&server.url("/compressed")))]), "tool-failed", "compressed");

    assert_eq!(logged_requests(&scratch)[0]["parameters"]["secrets"], json!(["API_KEY"]));
    let shown = [run(&scratch, "plugin inspect ping --json"), run(&scratch, "tools --json"), reply.to_string()];
    shown
        .into_iter()
        .chain(["home/audit.jsonl", "gateway.log"].map(|file| scratch.read(file)))
        .for_each(|text| assert_hidden(&text));
}

#[test]
fn it_goes_only_to_the_host_that_both_the_tool_and_the_grant_name() {
    let (server, other) = (Server::start(), Server::start());
    let by_name = server.url("").replace("127.0.0.1", "localhost");
    let scratch = machine();
    let gateway = scratch.serve(&[]);
    run(&scratch, &format!("allow grant ping --host {} --host {} --host {by_name}", server.url(""), other.url("")));
    run(&scratch, &gateway.remedy("ping.sign", get(&server.url("/"))).replace("VARIABLE", "PING_KEY"));

    gateway.step("ping.sign", get(&format!("{by_name}/")));
    gateway.step("ping.sign", get(&server.url("/")));
    assert_eq!(Vec::from_iter(server.take().iter().map(|sent| sent.contains(KEY))), [false, true]);
    assert_mentions(&gateway.remedy("ping.sign", get(&other.url("/"))), "--secret API_KEY");
    assert_eq!(other.take().len(), 0);
}

#[test]
fn a_file_holds_it_however_it_was_saved_but_never_in_a_project() {
    let server = Server::start();
    let config = |place: &str| with_secret(&server).replace("env = 'PING_KEY'", place);
    let scratch = machine().config(&config("file = 'my këy.txt'"));
    let gateway = scratch.serve(&[]);
    let attempt = || gateway.steps("ping.sign", &[must(get(&server.url("/")))]);
    assert_failure(&attempt(), "refused", "my këy.txt");
    for text in [KEY.into(), format!("\u{feff}{KEY}\r\n")] {
        scratch.write("home/my këy.txt", text);
        result_of(attempt());
        assert_mentions(&server.take().concat(), &format!("Bearer {KEY}\r\n"));
    }
    let utf16 = Vec::from_iter(KEY.encode_utf16().flat_map(u16::to_le_bytes));
    for (bytes, words) in [(utf16, "UTF-16"), (format!("{KEY}\nmore").into(), "one line"), (b"\n".into(), "is empty")] {
        scratch.write("home/my këy.txt", bytes);
        assert_failure(&attempt(), "refused", words);
        assert_hidden(&attempt());
    }
    scratch.project("Game");
    for (place, words) in
        [("file = '../Game/Assets/Note.txt'", "inside the Unity project"), ("env = 'UNSET_KEY'", "is not set")]
    {
        scratch.write("home/config.toml", config(place));
        assert_failure(&attempt(), "refused", words);
    }
    assert_eq!(server.take().len(), 0);
}

#[test]
fn a_recorded_call_replays_with_no_server_grant_or_store() {
    let server = Server::start();
    let scratch = machine().config(&(granted("ping", &server) + "settings = { limit = 3 }"));
    let steps =
        [json!({"do": "settings"}), stored("a"), set("a", "new"), post(&server.url("/")), call("pong.keep", &[])];
    let parameters = json!({"steps": steps}).to_string();
    assert_eq!(
        scratch.run(&["call", "ping.keep", &json!({"steps": [set("a", "old"), set("b", "unseen")]}).to_string()]).code,
        0
    );
    assert_eq!(scratch.run(&["call", "ping.change", &parameters, "--confirm", "--record", "case.json"]).code, 0);
    let case: Value = serde_json::from_str(&scratch.read("case.json")).unwrap();
    assert_eq!((&case["settings"], &case["state"]), (&json!({"limit": 3}), &json!({"a": "old"})));
    assert_eq!((&case["requests"][0]["body"], server.take().len()), (&json!("sent"), 1));

    scratch.write("home/config.toml", "");
    run(&scratch, "plugin test home/plugins/ping.wasm case.json");
    scratch.write("case.json", case.to_string().replace(r#""body":"sent""#, r#""body":"other""#));
    let departed = scratch.run(&["plugin", "test", "home/plugins/ping.wasm", "case.json"]);
    assert_eq!((departed.code, server.take().len()), (1, 0));
    assert_mentions(&departed.stdout, "Request 1");
}

#[test]
fn it_is_hidden_whichever_bytes_a_server_escapes_and_wherever_it_lies_in_base64() {
    let server = Server::start();
    let scratch = machine().config(&with_secret(&server));
    let body = scratch.serve(&[]).step("ping.sign", get(&server.url("/escaped")))["body"].to_string();
    assert_hidden(&body);
    assert_eq!(body.matches("[secret]").count(), 4, "{body}");
}

#[test]
fn the_log_says_that_it_was_sent_even_if_no_response_came() {
    let server = Server::start();
    let scratch = machine().config(&with_secret(&server));
    assert_eq!(scratch.serve(&[]).steps("ping.sign", &[must(get(&server.url("/closed")))])["success"], false);
    assert_eq!(logged_requests(&scratch)[0]["parameters"]["secrets"], json!(["API_KEY"]));
}

#[test]
fn a_value_that_is_typed_in_place_of_its_variable_is_refused_and_not_repeated() {
    let scratch = machine().config("");
    let granted = scratch.run(&["allow", "grant", "ping", "--secret", "API_KEY", "--env", "s3cr3t/+="]);
    granted.assert_stopped(2, "not its value");
    assert_hidden(&(granted.stderr + &scratch.read("home/config.toml")));
    for mistake in [
        "[plugins.ping.secrets.API_KEY]\nvalue = 's3cr3t'",
        "[plugins.ping.secrets]\nAPI_KEY = 's3cr3t'",
        "[plugins.ping]\nsecrets = { API_KEY = s3cr3t }",
    ] {
        scratch.write("home/config.toml", mistake);
        let refused = scratch.run(&["tools"]);
        assert_mentions(&refused.stderr, "at line 2, a secret takes");
        assert_hidden(&refused.stderr);
    }
}
