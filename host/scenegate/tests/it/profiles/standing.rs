use super::*;

fn asking() -> Scratch {
    Scratch::new().opted_in().config("approval = 'ask'\napproval_by_elicitation = true")
}

/// The call waits, and is denied.
#[track_caller]
fn assert_asks(scratch: &Scratch, call: JoinHandle<Value>) {
    answer(scratch, &["--deny"]);
    assert_failure(&call.join().unwrap(), "refused", "denied");
}

#[test]
fn it_covers_one_tool_token_and_project_until_it_is_revoked_or_the_gateway_ends() {
    let scratch = asking();
    let (bot, other) = (token(&scratch, "bot", "careful"), token(&scratch, "other", "careful"));
    let gateway = scratch.serve(&[]);
    let [here, there] =
        ["/a", "/bb"].map(|folder| gateway.register_addon(folder, folder, &[]).answer_with(folder, stock_reply));
    let at = |editor: &str, tool: &str| json!({"tool": tool, "parameters": {"name": "a"}, "confirm": true, "sessionId": editor});
    let usual = at(&here.session.id, "gameobject.destroy");
    let grant = || {
        let call = start_as(&gateway, &bot, usual.clone());
        answer(&scratch, &["--for", "5"]);
        result_of(call.join().unwrap());
        scratch.run(&["approve", "--json"]).json()["standing"][0].take()
    };
    let standing = grant();
    assert_eq!(
        json!([standing["tool"], standing["agent"], standing["project"]]),
        json!(["gameobject.destroy", "bot", "/a"])
    );
    result_of(execute_as(&gateway, &bot, usual.clone()));
    assert_eq!(audit(&scratch).pop().unwrap()["standingApproval"], standing["id"]);
    assert_asks(&scratch, start_as(&gateway, &other, usual.clone()));
    assert_asks(&scratch, gateway.start(usual.clone()));
    assert_asks(&scratch, start_as(&gateway, &bot, at(&there.session.id, "gameobject.destroy")));
    assert_asks(&scratch, start_as(&gateway, &bot, at(&here.session.id, "gameobject.create")));

    assert_eq!(scratch.run(&["approve", "--revoke", standing["id"].as_str().unwrap()]).code, 0);
    assert_asks(&scratch, start_as(&gateway, &bot, usual.clone()));
    let edits = scratch.run(&["audit", "--edits"]).stdout;
    assert!(edits.contains("standing.add") && edits.contains("standing.revoke"), "{edits}");

    grant();
    drop((here, there));
    drop(gateway);
    let _gateway = scratch.serve(&[]);
    assert_eq!(scratch.run(&["approve", "--json"]).json()["standing"], json!([]));
}

#[test]
fn it_never_covers_a_batch_a_plan_or_code_and_never_comes_from_elicitation() {
    let scratch = asking();
    let gateway = scratch.serve(&[]);
    let _editor = gateway.register_addon("one", &scratch.project("Game"), &[]).answer_with("", stock_reply);
    let write = |path: &str| confirmed("script.write", json!({"path": path, "content": ""}));
    let plan = gateway.execute(json!({"tool": "scene.save", "plan": true}))["plan"]["id"].take();
    for request in [
        write("Assets/a.cs"),
        confirmed("batch.execute", json!({"commands": [{"tool": "scene.save"}]})),
        json!({"tool": "scene.save", "confirm": true, "planId": plan}),
    ] {
        let call = gateway.start(request);
        let question = await_question(&scratch);
        scratch
            .run(&["approve", question["id"].as_str().unwrap(), "--for", "5"])
            .assert_stopped(2, "one call at a time");
        assert_asks(&scratch, call);
    }

    let call = gateway.start(write("Assets/a.txt"));
    let (id, bearer) =
        (await_question(&scratch)["id"].take(), format!("Bearer {}", scratch.read("home/operator.token")));
    for (by, minutes) in [("elicitation", 5), ("terminal", 0), ("terminal", 1441)] {
        let body = json!({"id": id, "approve": true, "by": by, "minutes": minutes}).to_string();
        assert_eq!(
            gateway.http.send("POST", "/v1/operator/approvals", &[("Authorization", &bearer)], body).status,
            400
        );
    }
    answer(&scratch, &["--for", "5"]);
    result_of(call.join().unwrap());
    result_of(gateway.execute(write("Assets/b.txt")));
    assert_asks(&scratch, gateway.start(write("Assets/b.cs")));
}

#[test]
fn a_run_that_it_lets_start_is_still_asked_about_code() {
    let scratch = Scratch::with_probe().opted_in().config("approval = 'ask'");
    let gateway = scratch.serve(&[]);
    let editor = gateway.stand_in("/a");
    let run = gateway.start(confirmed(
        "probe.change",
        json!({"calls": [{"tool": "gameobject.create"}, {"tool": "mygame.getScore"}]}),
    ));
    assert_eq!(answer(&scratch, &["--for", "5"])["tool"], "probe.change");
    assert_eq!(answer(&scratch, &["--deny"])["tool"], "mygame.getScore");
    result_of(run.join().unwrap());
    assert_eq!(editor.take_tools(), ["gameobject.create", "session.getInfo"]);
}
