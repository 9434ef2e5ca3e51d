//! `write_paths`, with real folders and each kind of add-on. The add-on's own half is tested under Mono.

use super::*;

fn confined(more: &str) -> (Scratch, String) {
    let scratch = Scratch::new()
        .opted_in()
        .config(&by_default(&format!("changes = 'allow'\nwrite_paths = ['Assets/Sandbox/**']\n{more}")));
    scratch.write("Game/Assets/Sandbox/a.mat", "");
    let project = scratch.project("Game");
    (scratch, project)
}

fn register_confining(gateway: &Gateway, project: &str, features: Value) -> Session {
    let addon = json!({"protocol": 1, "processId": 1, "projectPath": project, "instanceId": "one", "heldCalls": [], "features": features});
    gateway.register_with(json!({"project": "Game", "tools": [], "scenegate": addon}))
}

fn delete(path: &str) -> Value {
    confirmed("asset.delete", json!({"path": path}))
}

#[test]
fn the_stock_and_the_released_addon_get_only_what_the_gateway_can_check() {
    for is_stock in [true, false] {
        let (scratch, project) = confined("");
        let gateway = scratch.serve(&[]);
        let session = if is_stock { gateway.register("Game") } else { gateway.register_addon("one", &project, &[]) };
        let editor = session.answer_with(&project, stock_reply);
        assert_denied(&gateway.execute(delete("Assets/Note.txt")), "write_paths");
        let reply = gateway.execute(destroy());
        assert_denied(&reply, "write_paths");
        assert_mentions(&reply["error"], "this add-on cannot check that");
        result_of(gateway.execute(delete("assets/Sandbox/a.mat")));
        assert_eq!(
            editor.take_tools().into_iter().filter(|tool| tool != "session.getInfo").collect::<Vec<_>>(),
            ["asset.delete"]
        );
    }
}

#[test]
fn our_addon_is_sent_the_paths_and_its_refusal_reads_as_the_gates() {
    let (scratch, project) = confined("");
    let gateway = scratch.serve(&[]);
    let editor = register_confining(&gateway, &project, json!(["writePaths"]));
    let call = gateway.start(destroy());
    let command = editor.next_command();
    assert_eq!(command["confinement"], json!([{"paths": ["assets/sandbox/**"], "exempt": []}]));
    let refusal = json!({"success": false, "code": "refused", "error": "Main.unity is outside.", "result": {"outsideWritePaths": "Assets/Main.unity"}});
    editor.finish(&command, refusal);
    assert_denied(&call.join().unwrap(), "write_paths");
}

#[test]
fn a_confined_change_never_passes_to_an_addon_that_would_ignore_the_paths() {
    let (scratch, project) = confined("[limits]\ncommand_timeout_ms = 2000");
    let gateway = scratch.serve(&[]);
    register_confining(&gateway, &project, json!(["writePaths"]));
    let call = gateway.start(destroy());
    gateway.await_queued(1);
    let older = register_confining(&gateway, &project, json!([]));
    older.assert_idle();
    assert_failure(&call.join().unwrap(), "timeout", "will not run");
}

#[cfg(unix)]
#[test]
fn a_link_leads_nowhere_that_the_paths_do_not_even_if_it_is_made_during_approval() {
    let (scratch, project) = confined("ask = ['@delete']");
    scratch.write("Game/Assets/Scenes/Main.unity", "");
    let gateway = scratch.serve(&[]);
    let editor = gateway.register_addon("one", &project, &[]).answer_with(&project, stock_reply);
    let call = gateway.start(delete("Assets/Sandbox/Door/Main.unity"));
    await_question(&scratch);
    std::os::unix::fs::symlink("../Scenes", scratch.path("Game/Assets/Sandbox/Door")).unwrap();
    answer(&scratch, &[]);
    assert_failure(&call.join().unwrap(), "refused", "a link leads");
    assert_denied(&gateway.execute(delete("Assets/Sandbox/Door/Main.unity")), "write_paths");
    editor.assert_untouched();
}

#[test]
fn a_script_plugin_is_code_and_a_rule_can_name_it() {
    let (scratch, project) = confined("allow = ['notes.*']\ndeny = ['secret.show']");
    for name in ["notes", "secret", "other"] {
        crate::other_plugins::write_script(&scratch, &format!("home/plugins/{name}"), name, "code");
    }
    let gateway = scratch.serve(&[]);
    let _editor = gateway.register_addon("one", &project, &[]).answer_with(&project, stock_reply);
    let show = |tool: &str| gateway.confirm(tool, json!({"subject": "a"}));
    result_of(show("notes.show"));
    assert_denied(&show("secret.show"), "secret.show");
    assert_denied(&show("other.show"), "write_paths");
    assert_denied(&gateway.confirm("script.execute", json!({"code": "code"})), "write_paths");
}
