//! The trial as Markdown, to paste into a bug report.

use std::env::consts::{ARCH, OS};
use std::path::Path;

use scenegate_bridge::SessionStatus;
use serde_json::json;

use super::trial::{Outcome, Row};

const MAX_REPLY_CHARS: usize = 4_000;

pub fn summary(rows: &[Row]) -> String {
    let count = |outcome| rows.iter().filter(|row| row.outcome == outcome).count();
    format!("{} passed, {} failed, {} skipped.", count(Outcome::Ok), count(Outcome::Fault), count(Outcome::Skipped))
}

/// Whatever the Editor or the project said is in an indented block, as JSON, where it cannot become markup.
pub fn markdown(session: &SessionStatus, project: &Path, rows: &[Row]) -> String {
    let versions = json!({
        "scenegate": env!("CARGO_PKG_VERSION"),
        "system": format!("{OS} {ARCH}"),
        "unity": session.version,
        "platform": session.platform,
        "addon": session.addon_version,
    });
    let mut lines = vec![
        "# scenegate doctor --editor\n".into(),
        format!(
            "{} Play mode, input, tests, builds, packages and the project's compile were not tried.\n",
            summary(rows)
        ),
        format!("    {versions}\n"),
    ];
    for row in rows {
        lines.push(format!("    {:<7}{}: {}", row.outcome.word(), json!(row.subject), json!(row.message)));
        if let Some(exchange) = &row.exchange {
            let reply = exchange.reply.to_string();
            let shown: String = reply.chars().take(MAX_REPLY_CHARS).collect();
            lines.push(format!("           sent {}", exchange.parameters));
            lines.push(format!("           got {shown}{}", if shown.len() < reply.len() { "… (cut)" } else { "" }));
        }
    }
    let text = hide(&(lines.join("\n") + "\n"), project, "<project>");
    std::env::home_dir().map_or(text.clone(), |home| hide(&text, &home, "~"))
}

/// Folders name their user. In JSON a Windows path has doubled backslashes, and Unity writes it with slashes.
fn hide(text: &str, folder: &Path, stand_in: &str) -> String {
    let name = folder.to_string_lossy();
    match folder.parent() {
        Some(_) => text.replace(&name.replace('\\', "\\\\"), stand_in).replace(&name.replace('\\', "/"), stand_in),
        None => text.into(),
    }
}
