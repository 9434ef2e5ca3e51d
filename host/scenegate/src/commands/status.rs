//! `scenegate status` and `scenegate sessions`

use anyhow::Result;
use serde_json::{Value, json};

use crate::Exit;
use crate::cli::Output;
use crate::client::Client;
use crate::fields::{list, merged, text};
use crate::settings::home::Home;
use crate::terminal::{self, complain, say, say_json, table};

pub fn gateway(output: Output) -> Result<Exit> {
    let Some(status) = fetch(output)? else { return Ok(Exit::NoAnswer) };
    if output.json {
        say_json(&status);
        return Ok(Exit::Done);
    }
    let or_none = |key| Some(text(&status, key)).filter(|value| !value.is_empty()).unwrap_or("none");
    let process = status.get("pid").unwrap_or(&Value::Null);
    let gateway = format!("{} (version {}, process {process})", text(&status, "url"), text(&status, "version"));
    let rows = [
        ["Gateway", &gateway],
        ["Project-changing tools", text(&status, "destructiveOperations")],
        ["Bridge authentication", text(&status, "auth")],
        ["Approval by a person", text(&status, "approval")],
        ["Config", or_none("config")],
        ["Default project", or_none("project")],
    ];
    say(&format!("{}\n\n{}", table(rows.map(|row| row.map(str::to_owned))), editors(&status)));
    terminal::warn_of(&status);
    Ok(Exit::Done)
}

pub fn sessions(output: Output) -> Result<Exit> {
    let Some(status) = fetch(output)? else { return Ok(Exit::NoAnswer) };
    let sessions = list(&status, "sessions");
    if output.json {
        say_json(&json!({"sessions": sessions, "sessionCount": sessions.len()}));
    } else {
        say(&editors(&status));
    }
    Ok(Exit::Done)
}

/// Says so itself when no gateway is running.
fn fetch(output: Output) -> Result<Option<Value>> {
    let Some(client) = Client::find(&Home::locate()?)? else {
        if output.json {
            say_json(&json!({"running": false, "sessions": [], "sessionCount": 0}));
        }
        complain("No gateway is running. Start one with `scenegate serve`.");
        return Ok(None);
    };
    let status = super::block_on_one_thread(client.get("/v1/status"))??;
    Ok(Some(merged(status, json!(client.address))))
}

fn editors(status: &Value) -> String {
    let sessions = list(status, "sessions");
    if sessions.is_empty() {
        return "No Editor is connected.".into();
    }
    let heading = ["SESSION", "PROJECT", "UNITY", "ADD-ON", "FOLDER", "STATE"].map(str::to_owned);
    let row = |session| {
        ["sessionId", "project", "version", "addon", "projectPath", "detail"].map(|key| text(session, key).to_owned())
    };
    table([heading].into_iter().chain(sessions.iter().map(row)))
}
