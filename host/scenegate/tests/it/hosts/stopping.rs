//! `scenegate stop`

use super::*;
use crate::operators::json_of;

#[test]
fn it_ends_serve_cleanly_and_says_which_process_that_was() {
    let scratch = Scratch::new();
    scratch.run(&["stop"]).assert_stopped(4, "No gateway is running");
    let mut gateway = scratch.serve(&[]);
    assert_eq!(
        json_of(&scratch, &["stop"]),
        json!({"stopped": {"url": gateway.http.url, "pid": gateway.process.id(), "host": "serve"}, "takenOver": false})
    );
    assert!(eventually(|| gateway.process.try_wait().unwrap()).success());
    assert!(scratch.published().is_none() && !scratch.path("home/operator.token").exists());
}

#[test]
fn a_change_in_flight_ends_first_and_one_that_waits_for_a_person_is_refused() {
    let scratch = Scratch::new().opted_in().config(ASK);
    let gateway = scratch.serve(&[]);
    let editor = gateway.register("Game");
    let approved = gateway.start(create());
    assert_eq!(scratch.run(&["approve", &await_question(&scratch)]).code, 0);
    let command = editor.next_command();
    let waiting = gateway.start(create());
    await_question(&scratch);

    let stop = scratch.start(&["stop"]);
    stop.await_complaint("changes in flight: 1");
    assert_failure(&waiting.join().unwrap(), "refused", "shut down before anyone approved");
    assert_failure(&gateway.execute(create()), "busy", "stopping");
    editor.finish(&command, stock_reply(&command));
    result_of(approved.join().unwrap());
    assert_mentions(&stop.finish().stdout, &format!("Stopped the gateway of process {}", gateway.process.id()));
}

#[test]
fn a_stopped_mcp_stays_open_and_says_why_it_has_no_gateway_until_serve_starts() {
    let scratch = Scratch::new();
    let mut mcp = Mcp::launch(&scratch, &[]);
    assert_eq!(json_of(&scratch, &["stop"])["takenOver"], false);
    assert_failure(&mcp.call("unity_read", json!({"tool": "scene.list"})), "no-editor", "operator stopped");

    let gateway = scratch.serve(&[]);
    let _editor = gateway.stand_in("/a");
    result_of(mcp.call("unity_read", json!({"tool": "scene.list"})));
}

#[test]
fn one_stop_for_each_agent_leaves_no_gateway() {
    let scratch = Scratch::new();
    let mut agents = [(); 2].map(|()| Mcp::launch(&scratch, &[]));
    for agent in &mut agents {
        scratch.await_host(agent.process().id());
        assert_eq!(json_of(&scratch, &["stop"])["stopped"]["pid"], agent.process().id());
    }
    for agent in &mut agents {
        assert_failure(&agent.call("unity_read", json!({"tool": "scene.list"})), "no-editor", "operator stopped");
    }
    assert_eq!(scratch.published(), None);
}

#[test]
fn stopping_and_displacing_need_the_operators_token() {
    let scratch = Scratch::new().opted_in();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let host = scratch.await_host(mcp.process().id());
    for bearer in [host.bearer(), format!("Bearer {}", host.bridge_token), "Bearer".into()] {
        for reason in ["stop", "make-way"] {
            let body = json!({"reason": reason}).to_string();
            assert_eq!(host.http.send("POST", "/v1/operator/stop", &[("Authorization", &bearer)], body).status, 401);
        }
    }
    let assert_both_fail = || {
        scratch.run(&["stop"]).assert_stopped(4, "operator.token");
        scratch.run(&["serve", "--port", "0"]).assert_stopped(4, "operator.token");
    };
    scratch.write("home/operator.token", &host.caller_token);
    assert_both_fail();
    std::fs::remove_file(scratch.path("home/operator.token")).unwrap();
    assert_both_fail();
    assert_eq!(changes(&scratch, &host), Changes::Run);
}
