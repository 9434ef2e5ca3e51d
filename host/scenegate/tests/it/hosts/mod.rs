//! What happens when the gateway passes from one process to another, stops, or cannot answer.

mod broken_config;
mod displacing;
mod stopping;
#[cfg(unix)]
mod suspended;
mod takeovers;

use serde_json::{Value, json};

use crate::agents::client::Mcp;
use crate::console::{ASK, await_question, create};
use crate::support::*;

/// Kills the gateway, and waits for the `mcp` to take its place.
#[track_caller]
fn take_over(scratch: &Scratch, gateway: impl Sized, mcp: &mut Mcp) -> Endpoint {
    drop(gateway);
    scratch.await_host(mcp.process().id())
}

#[track_caller]
fn status(scratch: &Scratch) -> Value {
    crate::operators::json_of(scratch, &["status"])
}

#[derive(Debug, PartialEq)]
enum Changes {
    Blocked,
    Ask,
    Run,
}

/// What becomes of a real confirmed change. If a person is asked, they deny it.
#[track_caller]
fn changes(scratch: &Scratch, host: &Endpoint) -> Changes {
    let editor = host.stand_in("/a");
    let mut request = create();
    request["sessionId"] = json!(editor.session.id);
    let call = host.start(request);
    let is_asked = || status(scratch)["waitingForApproval"] == 1;
    let was_asked = eventually(|| if call.is_finished() { Some(false) } else { is_asked().then_some(true) });
    if was_asked {
        assert_eq!(scratch.run(&["approve", &await_question(scratch), "--deny"]).code, 0);
    }
    let reply = call.join().unwrap();
    match editor.take_tools().len() {
        1 if reply["success"] == true => Changes::Run,
        0 if was_asked => Changes::Ask,
        0 if reply["gate"]["reason"] == "operator-opt-in-missing" => Changes::Blocked,
        sent => panic!("{sent} calls were sent: {reply}"),
    }
}
