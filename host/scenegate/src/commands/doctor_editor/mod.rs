//! `scenegate doctor --editor`: real calls against a connected Editor, and a report of how they went.

mod agreement;
mod report;
mod scratch;
mod steps;
mod trial;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use scenegate_bridge::{Changes, SessionStatus};
use scenegate_gate::{Code, Failure, names};
use scenegate_gateway::Status;
use scenegate_system::write::{self, Readers};
use serde_json::json;

use self::scratch::Scratch;
use self::trial::{Outcome, Trial};
use super::flags::{GatewayFlags, Output};
use super::gateway_access::with_own_gateway;
use crate::access::Access;
use crate::client::Client;
use crate::exit::Exit;
use crate::process::stop_signal;

const REPORT_FILE: &str = "editor-report.md";

#[derive(Args)]
pub struct EditorFlags {
    /// Try real calls against the connected Editor, in a scratch folder and scene, and write a report
    #[arg(long)]
    pub editor: bool,
    /// With --editor: agree to its changes, which it takes back
    #[arg(long, requires = "editor")]
    confirm: bool,
    /// With --editor: the Editor to use, when several are connected
    #[arg(long, value_name = "ID", requires = "editor")]
    session: Option<String>,
    /// With --editor: where to write the report [default: editor-report.md in SCENEGATE_HOME]
    #[arg(long, value_name = "FILE", requires = "editor")]
    report: Option<PathBuf>,
}

pub fn run(arguments: &EditorFlags, flags: &GatewayFlags, output: Output) -> Result<Exit> {
    ensure!(!flags.need_own_gateway(), "--editor uses the running gateway's rules. Leave out --config and --plugins.");
    let home = flags.launch()?.home;
    let client = Client::require(&home)?;
    let report_file = arguments.report.clone().unwrap_or_else(|| home.folder().join(REPORT_FILE));
    with_own_gateway(flags.settings()?, async |without_editor| {
        let status = client.status().await?;
        let session = choose(&status, arguments.session.as_deref(), flags.project_folder()?.as_deref())?;
        require_consent(&status, arguments.confirm)?;
        let project = PathBuf::from(session.project_path.as_deref().context("The Editor did not name its folder")?);
        let mut trial = Trial::new(Access::Remote(client), &session.session_id, !output.json);
        let scratch = Scratch::beside_open_scenes(&trial, &project).await?;

        let stop = stop_signal()?;
        let work = async {
            agreement::compare(&mut trial, &Access::Own(without_editor), &project).await;
            steps::take(&mut trial, &scratch).await;
        };
        let is_interrupted = tokio::select! { () = work => false, () = stop => true };
        if is_interrupted {
            trial.note(Outcome::Skipped, "the remaining calls", "The run was interrupted.");
        }
        scratch.remove(&mut trial).await;
        // Last, since the scratch folder would stay behind if the Editor did not come back.
        if !is_interrupted {
            steps::reload(&mut trial).await;
        }

        let text = report::markdown(session, &project, &trial.rows);
        write::replace(&report_file, text.as_bytes(), Readers::AsBeforeOrUsual)?;
        let closing = format!("{} The report is {}.", report::summary(&trial.rows), report_file.display());
        output.print(&json!({"checks": trial.rows, "report": report_file.to_string_lossy()}), &[closing]);
        Ok(if trial.rows.iter().all(|row| row.outcome == Outcome::Ok) { Exit::Done } else { Exit::Failed })
    })
}

fn choose<'a>(status: &'a Status, id: Option<&str>, project: Option<&Path>) -> Result<&'a SessionStatus, Failure> {
    let is_meant = |session: &&SessionStatus| id.map_or(session.may_have_open(project), |id| session.session_id == id);
    match Vec::from_iter(status.bridge.sessions.iter().filter(is_meant)).as_slice() {
        [] => Err(Failure::new(Code::NoEditor, "No such Editor is connected. `scenegate status` lists them.")),
        [session] if session.addon_version.is_none() => Err(Failure::invalid(format!(
            "{} has the stock add-on, which cannot make a scratch scene. Run `scenegate setup unity`.",
            names::quote(&session.project)
        ))),
        [session] => Ok(session),
        _ => Err(Failure::new(Code::AmbiguousEditor, "Several Editors are connected. Name one with --session.")),
    }
}

fn require_consent(status: &Status, is_confirmed: bool) -> Result<(), Failure> {
    let needs = [
        (status.bridge.destructive_operations == Changes::Blocked, "start the gateway with `serve --allow-changes`"),
        (!is_confirmed, "add --confirm"),
    ];
    let missing = Vec::from_iter(needs.into_iter().filter_map(|(is_missing, need)| is_missing.then_some(need)));
    if missing.is_empty() {
        return Ok(());
    }
    let effect = "This makes a scratch folder and scene, removes them again, and reloads the Editor's scripts.";
    Err(Failure::new(Code::Refused, format!("Nothing was run. {effect} To go on, {}.", missing.join(", and "))))
}
