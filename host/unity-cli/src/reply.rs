//! What the CLI printed and how it ended, as an answer or a failure.

use std::process::ExitStatus;

use scenegate_gate::{Answer, Code, Failure, names};
use serde_json::{Value, json};

use crate::exit_codes::{self, Exit};
use crate::tail::Tail;

const NO_SHELL: &str = "If this CLI has no `unity shell`, set warm_shell = false under [unity_cli].";

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Exited(i64),
    Killed,
    ShellEnded,
    /// The shell had ended before it could read the request.
    NotSent,
    TimedOut,
    Flooded,
}

pub struct Reply {
    pub ending: Ending,
    /// The JSON that it printed. An envelope is the last.
    pub values: Vec<Value>,
    pub skipped_lines: usize,
    pub stdout: String,
    stderr: String,
    is_cut: bool,
}

/// What a reply is the reply to.
pub struct Question<'a> {
    pub tool: &'a str,
    pub is_change: bool,
    /// The setting that gave it its time.
    pub time_limit: &'a str,
    /// Whether the caller chose the command line, and gets the streams as they are.
    pub is_raw: bool,
}

impl Ending {
    pub fn of(status: Option<ExitStatus>) -> Self {
        status.and_then(|status| status.code()).map_or(Self::Killed, |code| Self::Exited(code.into()))
    }
}

impl Reply {
    pub fn new(ending: Ending) -> Self {
        Self {
            ending,
            values: Vec::new(),
            skipped_lines: 0,
            stdout: String::new(),
            stderr: String::new(),
            is_cut: false,
        }
    }

    /// Reads JSON values that each end a line, be they on one line or many. Other lines are skipped.
    pub fn read(&mut self, mut text: &str) {
        while !text.trim_start().is_empty() {
            text = text.trim_start();
            let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
            let value = stream.next().and_then(Result::ok);
            let after = text.get(stream.byte_offset()..).unwrap_or_default();
            let (rest_of_line, rest) = after.split_once('\n').unwrap_or((after, ""));
            match value.filter(|_| rest_of_line.trim().is_empty()) {
                Some(value) => self.values.push(value),
                None => self.skipped_lines += 1,
            }
            text = rest;
        }
    }

    pub fn keep_streams(&mut self, stdout: &mut Tail, stderr: &mut Tail) {
        (self.stdout, self.stderr, self.is_cut) = (stdout.text(), stderr.text(), stdout.is_cut || stderr.is_cut);
    }

    pub fn take_frame(&mut self, mut frame: Value) {
        self.ending = frame.get("exitCode").and_then(Value::as_i64).map_or(Ending::ShellEnded, Ending::Exited);
        self.values.extend(frame.get_mut("envelope").map(Value::take).filter(|envelope| !envelope.is_null()));
    }

    pub fn names_no_command(&self) -> bool {
        self.ending == Ending::Exited(exit_codes::NO_SUCH_COMMAND) && !self.has_own_output()
    }

    /// A command that prints its own JSON has its own exit codes too.
    fn has_own_output(&self) -> bool {
        self.envelope().is_none() && !self.values.is_empty()
    }

    pub fn into_outcome(mut self, question: &Question) -> Result<Answer, Failure> {
        let problem = self.problem(question);
        let mut warnings: Vec<String> = self.listed("warnings").map(message_of).collect();
        if self.skipped_lines > 0 && !self.values.is_empty() && !question.is_raw {
            warnings.push(format!("Unity's CLI also printed {} lines that were not a reply.", self.skipped_lines));
        }
        let Some((code, message)) = problem else {
            let result = if question.is_raw { self.streams() } else { self.take_data() };
            return Ok(Answer { result, warnings });
        };
        let mut failure = Failure::new(code, message).with_details(self.streams());
        failure.warnings = warnings;
        Err(failure)
    }

    fn envelope(&self) -> Option<&Value> {
        let is_envelope = |value: &&Value| {
            value.get("success").is_some_and(Value::is_boolean)
                && ["command", "data", "errors"].iter().filter(|key| value.get(key).is_some()).count() > 1
        };
        self.values.last().filter(is_envelope)
    }

    fn listed(&self, key: &str) -> impl Iterator<Item = &Value> {
        self.envelope().and_then(|envelope| envelope.get(key)?.as_array()).into_iter().flatten()
    }

    fn take_data(&mut self) -> Value {
        let has_envelope = self.envelope().is_some();
        match self.values.as_mut_slice() {
            [] if self.stdout.is_empty() => Value::Null,
            [] => json!({"output": self.stdout, "truncated": self.is_cut}),
            [.., envelope] if has_envelope => envelope.get_mut("data").map(Value::take).unwrap_or_default(),
            [only] => only.take(),
            _ => Value::Array(std::mem::take(&mut self.values)),
        }
    }

    fn streams(&mut self) -> Value {
        let exit_code = if let Ending::Exited(code) = self.ending { Some(code) } else { None };
        let (key, output) = match self.envelope() {
            Some(_) => ("envelope", self.values.pop().unwrap_or_default()),
            None if self.stdout.is_empty() && exit_code.is_some() && !self.values.is_empty() => {
                ("data", self.take_data())
            }
            None => ("stdout", json!(self.stdout)),
        };
        let is_cut = self.is_cut && key == "stdout";
        json!({"exitCode": exit_code, key: output, "stderr": self.stderr, "truncated": is_cut})
    }

    fn problem(&self, question: &Question) -> Option<(Code, String)> {
        let (code, what) = match self.ending {
            Ending::Exited(0) => (Code::ToolFailed, self.inner_failure().map(|_| "failed.".to_owned())?),
            Ending::Exited(exit_code) => {
                let error_code = self.listed("errors").find_map(|error| error.get("code")?.as_str());
                let exit = Exit { code: exit_code, error_code, is_own: !question.is_raw && self.has_own_output() };
                let (code, meaning) = exit.explain();
                let may_have_run =
                    code == Code::Busy && question.is_change && !exit.proves_nothing_ran(question.is_raw);
                let code = if may_have_run { Code::OutcomeUnknown } else { code };
                (code, format!("failed with exit code {exit_code}: {meaning}"))
            }
            Ending::Killed => (Code::OutcomeUnknown, "was cut short: a signal ended Unity's CLI.".into()),
            Ending::ShellEnded => (
                Code::OutcomeUnknown,
                format!("got no answer: Unity's shell ended, and the next call starts another. {NO_SHELL}"),
            ),
            Ending::NotSent => (Code::NoEditor, format!("was not sent: Unity's shell ended at once. {NO_SHELL}")),
            Ending::TimedOut => {
                (Code::Timeout, format!("did not finish in time ({}), and was stopped.", question.time_limit))
            }
            Ending::Flooded => {
                (Code::LimitExceeded, "printed more than max_body_mib, and was stopped. Ask for less.".into())
            }
        };
        let was_cut_short = matches!(code, Code::OutcomeUnknown | Code::Timeout | Code::LimitExceeded);
        let (code, advice) = match code {
            _ if was_cut_short && question.is_change => {
                (Code::OutcomeUnknown, " It may have run: check its effect before calling it again.")
            }
            Code::OutcomeUnknown => (Code::ToolFailed, ""),
            code => (code, ""),
        };
        let said = self.complaint().map(|words| format!(" Unity said: {}", names::quote(&words))).unwrap_or_default();
        Some((code, format!("{} {what}{advice}{said}", question.tool)))
    }

    /// The CLI succeeds once the Editor has answered, even with code that does not compile.
    fn inner_failure(&self) -> Option<&Value> {
        let envelope = self.envelope()?;
        let levels = ["", "/data", "/data/result"].into_iter().filter_map(|level| envelope.pointer(level));
        levels.rev().find(|level| level.get("success") == Some(&Value::Bool(false)))
    }

    fn complaint(&self) -> Option<String> {
        let own = || self.inner_failure().or(self.values.last()).and_then(|value| value.get("error"));
        let last_line = || self.stderr.lines().next_back().map(str::to_owned);
        self.listed("errors").next().or_else(own).map(message_of).or_else(last_line)
    }
}

fn message_of(item: &Value) -> String {
    item.get("message").unwrap_or(item).as_str().map_or_else(|| item.to_string(), str::to_owned)
}
