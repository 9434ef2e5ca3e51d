//! `scenegate call`

use std::io;

use anyhow::{Context, Result};
use clap::Args;
use scenegate_gate::{Code, Failure};
use scenegate_sandbox::Progress;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::Exit;
use crate::cli::{Output, Setup};
use crate::fields::{is_true, list, text};
use crate::gateway::{Request, failed};
use crate::terminal::{self, ProgressBar, complain, outline, say};

#[derive(Args)]
pub struct Call {
    /// The tool's name, such as scene.list
    pub tool: String,
    /// Its parameters as a JSON object, or - to read them from standard input
    #[arg(value_name = "JSON")]
    pub parameters: Option<String>,
    /// The Editor to use, when several are connected
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// Confirm a project-changing call
    #[arg(long)]
    pub confirm: bool,
    /// Show how the call is classified, and run nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Exit with 1 when the result lists findings
    #[arg(long)]
    pub fail_on_findings: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub setup: Setup,
}

pub fn run(call: &Call) -> Result<Exit> {
    // A program that asked for JSON gets a reply, whatever went wrong.
    let reply = execute(call).unwrap_or_else(|error| failed(&Failure::invalid(format!("{error:#}"))));
    if call.output.json {
        terminal::say_json(&reply);
    } else {
        show(&reply);
    }
    if !is_true(&reply, "success") {
        return Ok(Code::deserialize(reply.get("code").unwrap_or(&Value::Null)).map_or(Exit::Failed, Exit::from));
    }
    let findings = reply.get("result").map_or(0, |result| list(result, "findings").len());
    if call.fail_on_findings && findings > 0 {
        complain("Failing, because the result lists findings.");
        return Ok(Exit::Failed);
    }
    Ok(Exit::Done)
}

fn execute(call: &Call) -> Result<Value> {
    let request = Request {
        tool: call.tool.clone(),
        parameters: parameters(call.parameters.as_deref())?,
        session_id: call.session.clone(),
        project: call.setup.project_folder()?,
        confirm: call.confirm.into(),
        dry_run: call.dry_run.into(),
        call_id: None,
    };
    super::with_access(&call.setup, async |access| {
        let mut bar = ProgressBar::default();
        let (sender, mut progress) = watch::channel(Progress::default());
        let mut reply = std::pin::pin!(access.execute(request, Some(sender)));
        loop {
            tokio::select! {
                reply = &mut reply => return Ok(reply),
                Ok(()) = progress.changed() => bar.show(&progress.borrow_and_update().clone()),
            }
        }
    })
}

fn parameters(given: Option<&str>) -> Result<Value> {
    let text = match given {
        None => return Ok(json!({})),
        Some("-") => &io::read_to_string(io::stdin()).context("Standard input cannot be read as UTF-8 text")?,
        Some(text) => text,
    };
    serde_json::from_str(text.trim_start_matches('\u{feff}')).context(
        "The parameters are not JSON. Write them like '{\"name\": \"Player\"}'. If your shell removes the quotes, \
         pipe them in and give - instead",
    )
}

fn show(reply: &Value) {
    terminal::warn_of(reply);
    if reply.get("dryRun").is_some() {
        return show_dry_run(reply);
    }
    if let Some(result) = reply.get("result") {
        terminal::warn_of(result);
        let mut result = result.clone();
        if let Some(fields) = result.as_object_mut().filter(|fields| fields.len() > 1) {
            fields.retain(|key, value| key != "success" && !(key == "warnings" && value.is_array()));
        }
        return say(&outline(&result));
    }
    complain(text(reply, "error"));
    if let Some(details) = reply.get("details") {
        complain(&outline(details));
    }
    if let changes @ [_, ..] = list(reply, "changes") {
        complain(&format!("Changes made before the failure:\n{}", outline(&json!(changes))));
    }
}

fn show_dry_run(reply: &Value) {
    let would = if is_true(reply, "wouldRun") { "would" } else { "would not" };
    say(&format!("Dry run: {} is {}, and {would} run.", text(reply, "tool"), text(reply, "risk")));
    say(&format!("Parameters: {}", reply.get("parameters").unwrap_or(&Value::Null)));
    if let Some(message) = reply.pointer("/gate/message").and_then(Value::as_str) {
        say(message);
    }
}
