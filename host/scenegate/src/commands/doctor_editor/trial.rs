//! Calls to one Editor, and a row for each thing that they showed.

use std::time::Instant;

use scenegate_gate::Caller;
use scenegate_gateway::Request;
use scenegate_plugins::authoring::difference::Match;
use serde::Serialize;
use serde_json::Value;

use crate::access::Access;
use crate::fields::{is_true, text};
use crate::terminal::say;

pub struct Trial {
    gateway: Access,
    session_id: String,
    shows_rows: bool,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Fault,
    Skipped,
}

#[derive(Serialize)]
pub struct Row {
    pub outcome: Outcome,
    pub subject: String,
    pub message: String,
    /// The call that went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exchange: Option<Exchange>,
}

#[derive(Serialize)]
pub struct Exchange {
    pub parameters: Value,
    pub reply: Value,
}

/// A call, and what its reply must hold.
pub struct Step {
    tool: &'static str,
    parameters: Value,
    /// Values by their JSON pointers in the reply.
    expected: Vec<(&'static str, Value)>,
    must_fail: bool,
}

pub fn step(tool: &'static str, parameters: Value) -> Step {
    Step { tool, parameters, expected: Vec::new(), must_fail: false }
}

impl Step {
    pub fn giving(mut self, pointer: &'static str, value: impl Into<Value>) -> Self {
        self.expected.push((pointer, value.into()));
        self
    }

    pub fn failing(self) -> Self {
        Self { must_fail: true, ..self }
    }

    fn fault_in(&self, reply: &Value) -> Option<String> {
        match (is_true(reply, "success"), self.must_fail) {
            (false, false) => Some(text(reply, "error").into()),
            (true, true) => Some("It succeeded, and should have failed.".into()),
            _ => self.expected.iter().find_map(|(pointer, value)| {
                Match::Whole.first_difference(pointer, value, reply.pointer(pointer).unwrap_or(&Value::Null))
            }),
        }
    }
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Fault => "FAULT",
            Self::Skipped => "skip",
        }
    }
}

/// A result, or the words of the failure.
pub fn result_of(reply: Value) -> Result<Value, String> {
    match reply.get("result") {
        Some(result) if is_true(&reply, "success") => Ok(result.clone()),
        _ => Err(text(&reply, "error").into()),
    }
}

impl Trial {
    pub fn new(gateway: Access, session_id: &str, shows_rows: bool) -> Self {
        Self { gateway, session_id: session_id.into(), shows_rows, rows: Vec::new() }
    }

    /// Adds no row.
    pub async fn read(&self, tool: &str, parameters: Value) -> Result<Value, String> {
        result_of(self.send(tool, parameters).await)
    }

    /// Whether the step went as it should.
    pub async fn take(&mut self, step: Step) -> bool {
        let started = Instant::now();
        let reply = self.send(step.tool, step.parameters.clone()).await;
        let (outcome, message, exchange) = match step.fault_in(&reply) {
            None => (Outcome::Ok, format!("{} ms", started.elapsed().as_millis()), None),
            Some(fault) => (Outcome::Fault, fault, Some(Exchange { parameters: step.parameters, reply })),
        };
        self.add(Row { outcome, subject: step.tool.into(), message, exchange });
        outcome == Outcome::Ok
    }

    pub fn note(&mut self, outcome: Outcome, subject: &str, message: impl Into<String>) {
        self.add(Row { outcome, subject: subject.into(), message: message.into(), exchange: None });
    }

    fn add(&mut self, row: Row) {
        if self.shows_rows {
            say(&format!("{:<7}{}: {}", row.outcome.word(), row.subject, row.message));
        }
        self.rows.push(row);
    }

    async fn send(&self, tool: &str, parameters: Value) -> Value {
        let request = Request {
            session_id: Some(self.session_id.clone()),
            confirm: true.into(),
            caller: Caller::Cli,
            agent_id: Some("doctor".into()),
            ..Request::new(tool, parameters)
        };
        self.gateway.execute(request, None).await
    }
}
