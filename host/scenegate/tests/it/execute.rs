//! `POST /v1/execute`: its body, retries, and the choice of an Editor.

use serde_json::json;

use crate::support::*;

#[test]
fn a_body_that_is_not_well_formed_runs_nothing() {
    let scratch = Scratch::new().opted_in().config("[limits]\nmax_body_mib = 1");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let post = |body: &str| gateway.http.send("POST", "/v1/execute", &[("Authorization", &gateway.bearer())], body);
    let too_deep = format!(r#"{{"tool":"scene.list","parameters":{}}}"#, "[".repeat(100_000));
    let twice = r#"{"tool":"scene.save","confirm":true,"dryRun":true,"dryRun":false}"#;
    for body in
        [r#"{"tool":"scene.save","confirm":true,"dryrun":true}"#, twice, "", "{}", r#"["scene.list"]"#, &too_deep]
    {
        assert_eq!(post(body).status, 400, "{body:.80}");
    }
    assert_eq!(
        post(&json!({"tool": "debug.log", "parameters": {"message": "x".repeat(1 << 20)}}).to_string()).status,
        413
    );
    for dry_run in [json!("maybe"), json!(1), json!(null)] {
        let reply = gateway.execute(json!({"tool": "scene.save", "confirm": true, "dryRun": dry_run}));
        assert_failure(&reply, "invalid-arguments", "dryRun");
    }
    editor.assert_untouched();
    assert_eq!(post("\u{feff}{\r\n\"tool\": \"scene.list\"\r\n}\r\n").json()["success"], true);
}

#[test]
fn a_repeated_call_id_gets_the_first_reply_even_after_a_lost_connection() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let request = json!({"tool": "editor.pause", "confirm": true, "callId": "7"});
    let connection = gateway.start_droppable(request.clone());
    let command = editor.next_command();
    drop(connection);
    let retry = gateway.start(request.clone());
    assert_eq!(editor.finish(&command, json!({"result": "saved"})), 200);

    let first = json!({"success": true, "result": "saved", "source": "editor"});
    assert_eq!((retry.join().unwrap(), gateway.execute(request)), (first.clone(), first));
    let reused = gateway.execute(json!({"tool": "editor.stop", "confirm": true, "callId": "7"}));
    assert_eq!(reused["result"], "saved");
    assert_mentions(&reused["warnings"], "different request");
    editor.assert_idle();
}

#[test]
fn with_a_project_only_its_editor_or_its_files_answer() {
    let scratch = Scratch::new().opted_in();
    let (open, closed) = (scratch.project("open"), scratch.project("closed"));
    let gateway = scratch.serve(&[]);
    let (editor, other) = (gateway.stand_in(&open), gateway.stand_in("/elsewhere"));
    let read = |project: &str| {
        gateway.execute(json!({"tool": "script.read", "parameters": {"path": "Assets/Note.txt"}, "project": project}))
    };
    assert_eq!(read(&format!("{open}/../open/"))["source"], "editor");
    let offline = read(&closed);
    assert_eq!((&offline["source"], &offline["result"]["content"]), (&json!("offline"), &json!("closed")));
    let change = gateway.execute(json!({"tool": "scene.save", "confirm": true, "project": closed}));
    assert_eq!(change["code"], "needs-live-editor");
    let mismatch = gateway.execute(json!({"tool": "scene.list", "project": open, "sessionId": other.session.id}));
    assert_failure(&mismatch, "no-editor", "does not have");
    assert_failure(&read("open"), "invalid-arguments", "absolute");
    assert_eq!(read(&scratch.text_path("missing"))["code"], "invalid-arguments");

    assert_eq!(editor.take_tools(), ["session.getInfo", "script.read"]);
    assert_eq!(other.take_tools(), ["session.getInfo"]);
}

#[test]
fn the_gateways_own_project_answers_only_while_no_editor_is_connected() {
    let scratch = Scratch::new();
    assert_failure(&scratch.serve(&[]).call("session.getInfo", json!({})), "no-editor", "--project");
    let gateway = scratch.serve(&["--project", &scratch.project("saved")]);
    assert_eq!(gateway.call("session.getInfo", json!({}))["source"], "offline");
    assert_failure(
        &gateway.execute(json!({"tool": "session.getInfo", "sessionId": "x"})),
        "no-editor",
        "Connected: none",
    );
    let _editor = gateway.stand_in("/a");
    assert_eq!(gateway.call("session.getInfo", json!({}))["source"], "editor");
}

#[test]
fn a_stock_addon_gets_nothing_that_it_would_misread_and_the_caller_hears_what_it_ignores() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let smuggling = json!({"name": "a\\", "tag": ",tool:asset.delete,"});
    assert_failure(&gateway.call("gameobject.find", smuggling.clone()), "invalid-arguments", "misread");
    let preview = gateway.execute(json!({"tool": "gameobject.find", "parameters": smuggling, "dryRun": true}));
    assert_eq!(preview["wouldRun"], false);
    editor.assert_untouched();
    assert_mentions(&gateway.call("gameobject.find", json!({"includeInactive": true}))["warnings"], "includeInactive");
}

#[cfg(unix)]
#[test]
fn a_path_that_links_out_of_the_project_is_not_sent() {
    let scratch = Scratch::new().opted_in();
    let project = scratch.project("game");
    scratch.write("private/key.txt", "secret");
    std::os::unix::fs::symlink(scratch.path("private"), scratch.path("game/Assets/Door")).unwrap();
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in(&project);
    assert_eq!(gateway.call("script.read", json!({"path": "Assets/Door/key.txt"}))["code"], "invalid-arguments");
    assert_eq!(gateway.confirm("texture.create", json!({"path": "Assets/Door/new.png"}))["code"], "invalid-arguments");
    assert_eq!(editor.take_tools(), ["session.getInfo"]);
}
