//! An Editor with either add-on. It runs whatever it is given, so that a second delivery shows as a second run.

use std::sync::atomic::Ordering;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use super::network::Link;
use super::{EDITORS, TIMEOUT, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Ours,
    Stock,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    CommandLost,
    PollAbandoned,
    ReloadBeforeRun,
    ReloadDuringRun,
    ReloadAfterRun,
    ResultLost,
    AcknowledgementLost,
    DuplicateResult,
    LateResult,
    Stall,
}

pub const FAULTS: [Fault; 10] = [
    Fault::DuplicateResult,
    Fault::AcknowledgementLost,
    Fault::LateResult,
    Fault::ResultLost,
    Fault::CommandLost,
    Fault::PollAbandoned,
    Fault::ReloadAfterRun,
    Fault::ReloadDuringRun,
    Fault::ReloadBeforeRun,
    Fault::Stall,
];

struct Editor<'a> {
    world: &'a World,
    index: usize,
    kind: Kind,
    rng: Rng,
    link: Link,
    /// The registration's reply.
    session: Option<Value>,
    /// Results that are not acknowledged: when each is due, and what will befall it.
    held: Vec<(Instant, Value, Option<Fault>)>,
    commands: usize,
}

pub fn run(world: &World, index: usize, rng: Rng) {
    let link = world.network.connect();
    let mut editor =
        Editor { world, index, kind: EDITORS[index], rng, link, session: None, held: Vec::new(), commands: 0 };
    while !world.is_over.load(Ordering::Relaxed) {
        if editor.step().is_none() {
            editor.lose_connection();
        }
    }
}

impl Editor<'_> {
    /// `None` when the connection has failed.
    fn step(&mut self) -> Option<()> {
        if self.session.is_none() {
            self.register()?;
        }
        self.post_results()?;
        self.send_poll()?;
        match self.link.receive()? {
            (200, command) => return self.take(&command),
            (204, _) => sleep(Duration::from_millis(if self.kind == Kind::Stock { 2 } else { 0 })),
            (401 | 404, _) => self.session = None,
            other => panic!("a poll got {other:?}"),
        }
        Some(())
    }

    fn lose_connection(&mut self) {
        self.link = self.world.network.connect();
        self.session.take_if(|_| self.kind == Kind::Ours);
    }

    /// The stock add-on keeps nothing across one.
    fn reload(&mut self) {
        self.held.retain(|_| self.kind == Kind::Ours);
        self.session = None;
        self.link = self.world.network.connect();
        sleep(Duration::from_millis(self.rng.u64(..20)));
    }

    fn register(&mut self) -> Option<()> {
        let mut body = json!({"project": format!("{:?}", self.kind), "version": "6000.0.1f1", "tools": 99});
        if self.kind == Kind::Ours {
            let held: Vec<&Value> = self.held.iter().map(|(_, result, _)| &result["toolCallId"]).collect();
            body["scenegate"] = json!({
                "protocol": 1, "processId": self.index, "projectPath": self.world.folders[self.index],
                "instanceId": format!("instance {}", self.index), "heldCalls": held,
            });
        }
        let token = self.link.bridge_token.clone();
        self.link.send("/unity/register", ("X-OpenClaw-Bridge-Token", &token), &body)?;
        // A gateway that is stopping turns Editors away.
        let (status, session) = self.link.receive().filter(|(status, _)| *status != 503)?;
        assert_eq!(status, 200, "{session}");
        self.world.sessions.lock()[self.index].push(session["sessionId"].as_str().unwrap().into());
        self.session = Some(session);
        Some(())
    }

    fn send(&mut self, route: &str, body: &Value) -> Option<()> {
        self.link.send(route, ("X-OpenClaw-Session", self.session.as_ref()?["sessionToken"].as_str()?), body)
    }

    fn send_poll(&mut self) -> Option<()> {
        let wait = if self.kind == Kind::Ours { "&wait=50" } else { "" };
        self.send(
            &format!("/unity/poll?sessionId={}{wait}", self.session.as_ref()?["sessionId"].as_str()?),
            &Value::Null,
        )
    }

    /// Each fault comes early, so that a short run has them all. After that, a stall is the rarest.
    fn draw_fault(&mut self) -> Option<Fault> {
        self.commands += 1;
        let early = FAULTS.get(self.commands / 3).filter(|_| self.commands % 3 == 2);
        let drawn = FAULTS.get(self.rng.usize(..200)).filter(|fault| **fault != Fault::Stall || self.rng.u8(..8) == 0);
        early.or(drawn).copied().inspect(|fault| self.world.count(format!("{:?}: {fault:?}", self.kind)))
    }

    fn take(&mut self, command: &Value) -> Option<()> {
        let (fault, arrival) = (self.draw_fault(), Instant::now());
        match fault {
            Some(Fault::CommandLost) => return None,
            Some(Fault::ReloadBeforeRun) => {
                self.reload();
                return Some(());
            }
            Some(Fault::Stall) => sleep(TIMEOUT.mul_f32(0.7 + self.rng.f32() / 2.0)),
            _ => {}
        }
        let has_expired = command["expiresInMs"].as_u64().is_some_and(|ms| arrival.elapsed().as_millis() > ms.into());
        let mut result = match has_expired {
            true => json!({"success": false, "error": "It expired.", "code": "timeout"}),
            false => json!({"success": true, "result": self.execute(command)}),
        };
        if fault == Some(Fault::ReloadDuringRun) && !has_expired {
            result = json!({"success": false, "error": "A reload cut it off.", "code": "outcome-unknown"});
        }
        (result["toolCallId"], result["nonce"]) = (command["toolCallId"].clone(), command["nonce"].clone());
        let delay =
            if fault == Some(Fault::LateResult) { TIMEOUT.mul_f32(self.rng.f32() * 2.0) } else { Duration::ZERO };
        self.held.push((arrival + delay, result, fault));
        match fault {
            Some(Fault::ReloadDuringRun | Fault::ReloadAfterRun) => self.reload(),
            Some(Fault::PollAbandoned) => return self.send_poll().and(None),
            _ => {}
        }
        Some(())
    }

    fn execute(&self, command: &Value) -> Value {
        let name = &command["arguments"]["name"];
        match command["tool"].as_str().unwrap() {
            "session.getInfo" => {
                return json!({"dataPath": format!("{}/Assets", self.world.folders[self.index]), "processId": self.index});
            }
            "gameobject.create" => {
                self.world.runs.lock().entry(name.as_str().unwrap().into()).or_default().push(self.index)
            }
            tool => assert_eq!(tool, "gameobject.find"),
        }
        json!({"name": name, "editor": self.index})
    }

    /// Our add-on posts a result until it is acknowledged, and the stock one posts it once.
    fn post_results(&mut self) -> Option<()> {
        while let Some(position) = self.held.iter().position(|(due, ..)| *due <= Instant::now()) {
            let (due, mut result, fault) = self.held.remove(position);
            result["sessionId"] = self.session.as_ref()?["sessionId"].clone();
            if self.post(&result, fault).is_none() {
                self.held.extend((self.kind == Kind::Ours).then_some((due, result, None)));
                return None;
            }
        }
        Some(())
    }

    fn post(&mut self, result: &Value, fault: Option<Fault>) -> Option<()> {
        (fault != Some(Fault::ResultLost)).then(|| self.send("/unity/result", result))??;
        (fault != Some(Fault::AcknowledgementLost)).then(|| self.link.receive())??;
        if fault == Some(Fault::DuplicateResult) {
            self.send("/unity/result", result)?;
            assert_ne!(self.link.receive()?.0, 200, "a result was accepted twice");
        }
        Some(())
    }
}
