//! A person who approves most changes, and denies the rest.

use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use super::World;
use super::network::Link;

const ROUTE: &str = "/v1/operator/approvals";

pub fn run(world: &World, mut rng: Rng) {
    let mut link = world.network.connect();
    while !world.is_over.load(Ordering::Relaxed) {
        if answer_all(world, &mut link, &mut rng).is_none() {
            link = world.network.connect();
        }
        sleep(Duration::from_millis(10));
    }
}

/// `None` when the connection has failed.
fn answer_all(world: &World, link: &mut Link, rng: &mut Rng) -> Option<()> {
    let bearer = link.operators_bearer.clone();
    link.send(ROUTE, ("Authorization", &bearer), &Value::Null)?;
    for question in link.receive()?.1["waiting"].as_array().unwrap() {
        let approve = rng.u8(..4) > 0;
        if approve {
            world.approved.lock().insert(question["parameters"]["name"].as_str().unwrap().into());
        }
        world.count(if approve { "person: approved" } else { "person: denied" });
        link.send(
            ROUTE,
            ("Authorization", &bearer),
            &json!({"id": question["id"], "approve": approve, "by": "terminal"}),
        )?;
        link.receive()?;
    }
    Some(())
}
