//! A person's approval, and the console's port.

mod approval;
mod elicitation;
mod guards;
mod plans;
mod policy;
mod previews;

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::*;

pub const ASK: &str = "approval = 'ask'\n";

pub fn create() -> Value {
    json!({"tool": "gameobject.create", "parameters": {"name": "Crate"}, "confirm": true})
}

fn waiting(scratch: &Scratch) -> Vec<Value> {
    serde_json::from_value(scratch.run(&["approve", "--json"]).json()["waiting"].take()).unwrap()
}

/// The id of the next call that waits.
pub fn await_question(scratch: &Scratch) -> String {
    eventually(|| waiting(scratch).pop())["id"].as_str().unwrap().into()
}

/// Does what the console's page does.
pub struct Page<'a> {
    gateway: &'a Gateway,
    origin: String,
    ticket: Value,
    bearer: String,
}

impl<'a> Page<'a> {
    fn at_link(scratch: &Scratch, gateway: &'a Gateway) -> Self {
        let link = scratch.run(&["console"]).stdout;
        let (origin, ticket) = link.trim().split_once("/#ticket=").unwrap();
        Self { gateway, origin: origin.into(), ticket: json!({"ticket": ticket}), bearer: String::new() }
    }

    pub fn open(scratch: &Scratch, gateway: &'a Gateway) -> Self {
        let page = Self::at_link(scratch, gateway);
        let credential = page.post("session", &page.ticket).json()["credential"].take();
        Self { bearer: format!("Bearer {}", credential.as_str().unwrap()), ..page }
    }

    fn send(&self, method: &str, route: &str, headers: &[(&str, &str)], body: &Value) -> Response {
        let mut http = self.gateway.http.clone();
        http.url.clone_from(&self.origin);
        http.send(method, route, headers, body.to_string())
    }

    fn get(&self, route: &str) -> Value {
        self.send("GET", &format!("/api/{route}"), &[("Authorization", &self.bearer)], &Value::Null).json()
    }

    pub fn post(&self, route: &str, body: &Value) -> Response {
        self.send("POST", &format!("/api/{route}"), &[("Authorization", &self.bearer), ("Origin", &self.origin)], body)
    }

    fn updates(&self) -> impl Iterator<Item = Value> + use<> {
        let (mut http, host) = (self.gateway.http.clone(), self.origin.replace("http://", ""));
        http.url.clone_from(&self.origin);
        let stream =
            http.send_raw(&format!("GET /api/live HTTP/1.0\r\nHost: {host}\r\nAuthorization: {}\r\n\r\n", self.bearer));
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        BufReader::new(stream).lines().filter_map(|line| serde_json::from_str(&line.unwrap()).ok())
    }
}
