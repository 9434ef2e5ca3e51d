//! `scenegate doctor` for a caller that has `SCENEGATE_URL` or `SCENEGATE_TOKEN`, and so checks no home.

use std::path::Path;

use anyhow::Result;
use scenegate_bridge::SessionState;
use scenegate_gate::Caller;
use scenegate_gateway::{Request, Status};
use serde_json::{Value, json};

use super::doctor::Report;
use super::flags::GatewayFlags;
use super::gateway_access::{block_on_one_thread, remote};
use crate::access::Access;
use crate::fields::{is_true, list, text};

const REACH_ADVICE: &str = "Check SCENEGATE_URL and SCENEGATE_TOKEN, and ask the operator whether the gateway runs.";

pub fn check(report: &mut Report, flags: &GatewayFlags, project: Option<&Path>) -> Result<()> {
    if let Err(error) = block_on_one_thread(check_gateway(report, flags, project))? {
        report.fault("gateway", format!("{error:#}"), REACH_ADVICE);
    }
    if let Some(project) = project.filter(|folder| folder.is_dir()) {
        report.addon(project)?;
    }
    super::doctor_agents::check(report, project)
}

async fn check_gateway(report: &mut Report, flags: &GatewayFlags, project: Option<&Path>) -> Result<()> {
    let Some(remote) = remote(flags)? else { return Ok(()) };
    let client = remote.client()?;
    let status = client.status().await?;
    report.pass("gateway", format!("It answers at {}. {}", client.url, Report::changes(&status)));
    report.pass("token", "The gateway accepts SCENEGATE_TOKEN. Its own files were not checked.");
    report.status(&status);
    report.editors(&status, None);
    let access = Access::Remote(client);
    if let Some(project) = project {
        check_project(report, &access, &status, project).await;
    }
    let listing = access.tools(project).await?;
    report.plugins(&listing);
    report.profiles(&status, &listing);
    report.allowlist(&status, &listing);
    Ok(())
}

/// Only the gateway knows which of its folders this is, so a real read is sent.
async fn check_project(report: &mut Report, access: &Access, status: &Status, project: &Path) {
    // A busy Editor would keep the report waiting.
    let is_busy = status.bridge.sessions.iter().any(|session| session.state != SessionState::Ready);
    let read = Request::new("session.getInfo", json!({}));
    let request = Request { project: Some(project.into()), dry_run: is_busy.into(), caller: Caller::Cli, ..read };
    let reply = access.execute(request, None).await;
    let warnings = Vec::from_iter(list(&reply, "warnings").iter().filter_map(Value::as_str)).join(" ");
    let folder = project.display();
    match text(&reply, "source") {
        _ if !is_true(&reply, "success") => {
            let fix =
                format!("Ask the operator to check that the gateway knows {folder}, and lets this token read it.");
            report.fault("project", text(&reply, "error"), fix);
        }
        "editor" => report.pass("project", format!("An Editor answers for {folder}.")),
        "offline" if warnings.contains("[path_map]") => {
            report.fault("project", warnings, "Ask the operator to add that entry.");
        }
        _ => report.pass("project", format!("The gateway knows {folder}. {warnings}").trim_end()),
    }
}
