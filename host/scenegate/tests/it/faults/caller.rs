//! A caller that reads, changes, gives up and tries again.

use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use super::hosts::Rules;
use super::network::Link;
use super::{EDITORS, World};
use crate::support::eventually;

#[derive(Debug)]
pub struct Made {
    pub name: String,
    pub is_change: bool,
    /// `None` for a call that any Editor may answer.
    pub editor: Option<usize>,
    /// `None` if the caller left, or the gateway was killed.
    pub reply: Option<Value>,
    /// Of each gateway that it was sent to, in order.
    pub met: Vec<Rules>,
}

pub fn outcome(reply: &Value) -> &str {
    reply["code"].as_str().unwrap_or("done")
}

pub fn run(world: &World, mut rng: Rng) -> Vec<Made> {
    let mut link = world.network.connect();
    let numbers = std::iter::repeat_with(|| world.next_call.fetch_add(1, Ordering::Relaxed));
    numbers.take_while(|number| *number < world.calls).map(|number| call(world, &mut link, &mut rng, number)).collect()
}

fn call(world: &World, link: &mut Link, rng: &mut Rng, number: usize) -> Made {
    eventually(|| (number < world.calls_released.load(Ordering::Relaxed)).then_some(()));
    let (name, is_change, index) = (format!("n{number}"), rng.u8(..4) > 0, rng.usize(..EDITORS.len()));
    let tool = if is_change { "gameobject.create" } else { "gameobject.find" };
    let mut request = json!({"tool": tool, "parameters": {"name": name}, "confirm": is_change});
    let way = rng.u8(..50);
    match way {
        0 => {}
        // Sometimes a session from before a reload or a restart.
        1..10 => {
            let sessions = world.sessions.lock();
            request["sessionId"] =
                json!(sessions[index].iter().rev().take(1 + rng.usize(..2)).next_back().map_or("none", |id| id));
        }
        _ => request["project"] = json!(world.folders[index]),
    }
    let may_retry = rng.u8(..3) == 0;
    if may_retry {
        request["callId"] = json!(name);
    }

    let mut met = Vec::new();
    let reply = loop {
        let (bearer, launch) = (link.bearer.clone(), link.bridge_token.clone());
        met.push(link.rules);
        let sent = link.send("/v1/execute", ("Authorization", &bearer), &request);
        if rng.u8(..20) == 0 {
            sleep(Duration::from_micros(rng.u64(..10_000)));
            world.count("caller: left");
        } else if let Some((status, reply)) = sent.and_then(|()| link.receive()) {
            assert_eq!(status, 200, "{reply}");
            break Some(reply);
        }
        *link = world.network.connect();
        if !may_retry {
            break None;
        }
        world.count(if link.bridge_token == launch {
            "caller: retried"
        } else {
            "caller: retried at the next gateway"
        });
    };
    world.count(format!("reply: {}", reply.as_ref().map_or("none", outcome)));
    if reply.as_ref().is_some_and(|reply| outcome(reply) == "needs-live-editor") {
        sleep(Duration::from_millis(50));
    }
    Made { name, is_change, editor: (way > 0).then_some(index), reply, met }
}
