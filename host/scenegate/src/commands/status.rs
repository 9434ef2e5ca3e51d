//! `scenegate status` and `scenegate sessions`

use anyhow::Result;
use scenegate_bridge::SessionStatus;
use scenegate_gate::names::word;
use scenegate_gateway::Status;
use scenegate_home::Home;
use serde_json::json;

use super::flags::Output;
use super::gateway_access::block_on_one_thread;
use crate::client::Client;
use crate::exit::Exit;
use crate::fields::merged;
use crate::remote::Remote;
use crate::terminal::{say_json, table, warn};

pub fn gateway(output: Output) -> Result<Exit> {
    let (mut status, client) = fetch(output)?;
    status.warnings.extend(super::studio_drift::warnings(&status));
    let process = client.address.as_ref().map(|_| format!(", {}", client.process())).unwrap_or_default();
    let address = merged(json!({"url": client.url}), json!(client.address));
    let or_none = |value: &Option<String>| value.clone().unwrap_or_else(|| "none".into());
    let rows = [
        ("Gateway", format!("{} (version {}{process})", client.url, status.version)),
        ("Project-changing tools", word(&status.bridge.destructive_operations)),
        ("Bridge authentication", word(&status.bridge.auth)),
        ("Approval by a person", word(&status.approval)),
        ("Config", or_none(&status.config)),
        ("Default project", or_none(&status.project)),
    ];
    let lines = [
        table(
            rows.into_iter()
                .chain(status.default_profile.clone().map(|name| ("Default profile", name)))
                .chain(
                    status
                        .baselines
                        .iter()
                        .map(|it| ("History", format!("keeping {}: {} of {} files", it.project, it.done, it.total))),
                )
                .map(|(label, value)| [label.into(), value]),
        ),
        String::new(),
        editors(&status.bridge.sessions),
    ];
    output.print(&merged(json!(status), address), &lines);
    if !output.json {
        status.warnings.iter().for_each(warn);
    }
    Ok(Exit::Done)
}

pub fn sessions(output: Output) -> Result<Exit> {
    let sessions = fetch(output)?.0.bridge.sessions;
    output.print(&json!({"sessions": sessions, "sessionCount": sessions.len()}), &[editors(&sessions)]);
    Ok(Exit::Done)
}

fn fetch(output: Output) -> Result<(Status, Client)> {
    let remote = Remote::from_environment()?;
    if output.json && remote.as_ref().is_none_or(Remote::is_beside_home) && Home::locate()?.running_gateway().is_none()
    {
        say_json(&json!({"running": false, "sessions": [], "sessionCount": 0}));
    }
    let client = match remote {
        Some(remote) => remote.client()?,
        None => Client::require(&Home::locate()?)?,
    };
    Ok((block_on_one_thread(client.status())??, client))
}

fn editors(sessions: &[SessionStatus]) -> String {
    if sessions.is_empty() {
        return "No Editor is connected.".into();
    }
    let heading = ["SESSION", "PROJECT", "UNITY", "ADD-ON", "FOLDER", "STATE"].map(str::to_owned);
    let row = |session: &SessionStatus| {
        let SessionStatus { session_id, project, version, addon, project_path, detail, .. } = session.clone();
        [session_id, project, version, addon, project_path.unwrap_or_default(), detail]
    };
    table([heading].into_iter().chain(sessions.iter().map(row)))
}
