//! `scenegate call`

use std::io;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_gate::{Caller, Code, Failure, Preview, Progress};
use scenegate_gateway::{PlanSummary, Request};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::flags::{GatewayFlags, Output};
use super::gateway_access::with_access;
use crate::exit::Exit;
use crate::fields::{failed, is_true, list, merged, text, with_warnings};
use crate::setup::{Edit, Place};
use crate::terminal::{self, ProgressBar, complain, outline, say};

#[derive(Args, Default)]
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
    /// Show the changes that the call would make, and make none
    #[arg(long, conflicts_with = "plan_id")]
    pub plan: bool,
    /// With --confirm, make exactly the changes that this plan showed
    // An unset shell variable must not turn "apply this plan" into "make any change".
    #[arg(long, value_name = "ID", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub plan_id: Option<String>,
    /// Save a plugin's result and Editor calls, as a case for `plugin test`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["dry_run", "plan"])]
    pub record: Option<PathBuf>,
    /// A name for the caller, in the audit log
    #[arg(long, value_name = "ID")]
    pub agent_id: Option<String>,
    /// Hold the call to this profile too
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Exit with 1 when the result lists findings
    #[arg(long)]
    pub fail_on_findings: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub flags: GatewayFlags,
}

pub fn run(call: &Call) -> Result<Exit> {
    Ok(conclude(call, &reply(call)))
}

/// A program that asked for JSON gets a reply, whatever went wrong.
pub fn reply(call: &Call) -> Value {
    execute(call)
        .unwrap_or_else(|error| failed(error.downcast().unwrap_or_else(|error| Failure::invalid(format!("{error:#}")))))
}

/// Prints the reply.
pub fn conclude(call: &Call, reply: &Value) -> Exit {
    if call.output.json {
        terminal::say_json(reply);
    } else {
        show(reply);
    }
    if !is_true(reply, "success") {
        return Code::deserialize(reply.get("code").unwrap_or(&Value::Null)).map_or(Exit::Failed, Exit::from);
    }
    judge(call, reply.get("result").unwrap_or(&Value::Null))
}

/// How a call that gave this result ends.
pub fn judge(call: &Call, result: &Value) -> Exit {
    if call.fail_on_findings && !list(result, "findings").is_empty() {
        complain("Failing, because the result lists findings.");
        return Exit::Failed;
    }
    Exit::Done
}

fn execute(call: &Call) -> Result<Value> {
    let parameters = parameters(call.parameters.as_deref())?;
    let case = call.record.as_ref().map(|file| (file, json!({"tool": call.tool, "parameters": parameters})));
    let request = Request {
        session_id: call.session.clone(),
        project: call.flags.project_folder()?,
        confirm: call.confirm.into(),
        dry_run: call.dry_run.into(),
        plan: call.plan.into(),
        plan_id: call.plan_id.clone(),
        record: case.is_some(),
        caller: Caller::Cli,
        agent_id: call.agent_id.clone(),
        profile: call.profile.clone(),
        ..Request::new(&call.tool, parameters)
    };
    let reply = with_access(&call.flags, async |access| {
        let mut bar = ProgressBar::default();
        let (sender, mut progress) = watch::channel(Progress::default());
        let mut reply = std::pin::pin!(access.execute(request, Some(sender)));
        loop {
            tokio::select! {
                reply = &mut reply => return Ok(reply),
                Ok(()) = progress.changed() => bar.show(&progress.borrow_and_update().clone()),
            }
        }
    })?;
    // The call has run, so its reply stands whatever becomes of the file.
    let unsaved = case.and_then(|(file, case)| save_recording(file, case, &reply).err());
    Ok(with_warnings(reply, unsaved.map(|error| format!("{error:#}"))))
}

fn save_recording(file: &Path, case: Value, reply: &Value) -> Result<()> {
    let has_run = reply.get("result").is_some() || reply.get("changes").is_some();
    ensure!(has_run, "Nothing ran, so {} was not written.", file.display());
    let recorded =
        ["editorCalls", "result", "error"].into_iter().filter_map(|key| Some((key, reply.get(key)?.clone())));
    let text = format!("{:#}\n", merged(case, recorded.collect()));
    Edit::whole(Place::of_user(&path::absolute(file)?), text).apply().map(drop)
}

fn parameters(given: Option<&str>) -> Result<Value> {
    let text = match given {
        None => return Ok(json!({})),
        Some("-") => &io::read_to_string(io::stdin()).context("Standard input cannot be read as UTF-8 text")?,
        Some(text) => text,
    };
    ensure!(!text.trim().is_empty(), "The parameters are empty. Give a JSON object, or leave them out.");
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
    if let Some(Ok(plan)) = reply.get("plan").filter(|_| !is_true(reply, "executed")).map(PlanSummary::deserialize) {
        return show_plan(&plan, &Preview::deserialize(reply.get("preview").unwrap_or_default()).unwrap_or_default());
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

fn show_plan(plan: &PlanSummary, preview: &Preview) {
    match plan.changes.as_slice() {
        [] => say("The call would change nothing."),
        changes => {
            say(&format!(
                "Nothing has changed yet. The call would make these changes:\n{}",
                terminal::plan(changes, preview)
            ));
            say(&format!("To make them, repeat the call with --confirm --plan-id {} in place of --plan.", plan.id));
        }
    }
}

fn show_dry_run(reply: &Value) {
    let would = if is_true(reply, "wouldRun") { "would" } else { "would not" };
    say(&format!("Dry run: {} is {}, and {would} run.", text(reply, "tool"), text(reply, "risk")));
    say(&format!("Parameters: {}", reply.get("parameters").unwrap_or(&Value::Null)));
    if let Some(message) = reply.pointer("/gate/message").or(reply.pointer("/gate/why")).and_then(Value::as_str) {
        say(message);
    }
}
