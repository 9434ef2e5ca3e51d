//! `serve` takes the place of an agent's `mcp`.

use super::*;
use crate::agents::client::reply_in;

#[test]
fn serve_allows_changes_by_its_flag_while_an_agent_is_open_and_the_agent_goes_on() {
    let scratch = Scratch::new();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let hosted = scratch.await_host(mcp.process().id());
    assert_eq!(changes(&scratch, &hosted), Changes::Blocked);

    // The stock add-on knows one port only.
    let port = hosted.http.url.rsplit(':').next().unwrap();
    let gateway = scratch.start_gateway(scratch.command(&["serve", "--allow-changes", "--port", port]));
    assert_eq!(gateway.http.url, hosted.http.url);
    assert_mentions(&scratch.read("gateway.log"), &format!("process {}", mcp.process().id()));
    let editor = gateway.stand_in("/a");
    result_of(mcp.call("unity_execute", create()));
    assert_eq!(editor.take_tools(), ["gameobject.create"]);
}

#[test]
fn the_changes_in_flight_end_first_and_no_new_one_starts() {
    let scratch = Scratch::new().opted_in();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let hosted = scratch.await_host(mcp.process().id());
    let editor = hosted.register("Game");
    let agents_change = mcp.start_call("unity_execute", create());
    let first = editor.next_command();
    let other_change = hosted.start(create());
    hosted.await_queued(1);

    let serve = scratch.start(&["serve", "--port", "0"]);
    serve.await_complaint("changes in flight: 2");
    assert_failure(&hosted.execute(create()), "busy", "making way");
    editor.finish(&first, stock_reply(&first));
    result_of(reply_in(&mcp.response(agents_change)));
    assert_eq!(scratch.published().unwrap()["pid"], mcp.process().id());
    let second = editor.next_command();
    editor.finish(&second, stock_reply(&second));
    result_of(other_change.join().unwrap());
    assert_eq!(changes(&scratch, &scratch.await_host(serve.process.id())), Changes::Run);
}

#[test]
fn no_other_agent_steps_in_between() {
    let scratch = Scratch::new();
    let mut agents = [(); 3].map(|()| Mcp::launch(&scratch, &[]));
    let gateway = scratch.serve(&[]);
    assert_eq!(scratch.read("gateway.log").matches("Taking over").count(), 1);
    let _editor = gateway.stand_in("/a");
    for agent in &mut agents {
        assert_eq!(agent.call("unity_read", json!({"tool": "scene.list"}))["source"], "editor");
    }
}

#[test]
fn another_serve_is_never_displaced() {
    let scratch = Scratch::new();
    let gateway = scratch.serve(&["--allow-changes"]);
    let second = scratch.run(&["serve", "--port", "0"]);
    second.assert_stopped(2, &format!("(process {})", gateway.process.id()));
    assert_mentions(&second.stderr, "scenegate stop");

    let operator = format!("Bearer {}", scratch.read("home/operator.token"));
    let asked =
        gateway.http.send("POST", "/v1/operator/stop", &[("Authorization", &operator)], r#"{"reason": "make-way"}"#);
    assert_eq!(asked.status, 400);
    assert_eq!(changes(&scratch, &gateway), Changes::Run);
}

#[test]
fn a_serve_that_cannot_start_leaves_the_agent_alone() {
    let scratch = Scratch::new().opted_in();
    let mut mcp = Mcp::launch(&scratch, &[]);
    let hosted = scratch.await_host(mcp.process().id());
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    scratch.write("typo.toml", "read_onli = []");
    scratch.run(&["serve", "--port", &port]).assert_stopped(2, "already in use");
    scratch.run(&["serve", "--port", "0", "--mcp-bridge", &port]).assert_stopped(2, "already in use");
    scratch.run(&["serve", "--port", "0", "--config", "typo.toml"]).assert_stopped(2, "read_onli");
    assert_eq!(changes(&scratch, &hosted), Changes::Run);
}
