//! A waiting call, as it is put to a person outside the console.

use axum::http::Method;
use scenegate_gate::Failure;
use serde_json::{Value, json};

use crate::client::Client;
use crate::fields::{list, text};
use crate::gateway::Approver;
use crate::settings::home::Home;
use crate::terminal;

/// Others' text is shown as JSON, where it cannot begin a line of its own.
pub fn describe(waiting: &Value) -> String {
    let field = |key| waiting.get(key).unwrap_or(&Value::Null);
    let mut lines = vec![format!("{} {}", text(waiting, "tool").escape_debug(), field("parameters"))];
    let facts = [
        ("Caller", "caller"),
        ("Agent", "agentId"),
        ("Project", "project"),
        ("Editor", "sessionId"),
        ("Plugin", "sha256"),
    ];
    let known = facts.iter().filter(|(_, key)| !field(key).is_null());
    lines.extend(known.map(|(label, key)| format!("  {label}: {}", field(key))));
    if field("changes").is_array() {
        lines.push(format!("  Its plan:\n{}", terminal::changes(list(waiting, "changes"))));
    } else if field("sha256").is_string() {
        lines.push("  It has no plan: once approved, the plugin chooses its changes.".into());
    }
    lines.join("\n")
}

/// Through a gateway in another process.
pub async fn answer_remotely(
    client: &Client,
    home: &Home,
    id: &str,
    approve: bool,
    by: Approver,
) -> Result<Value, Failure> {
    client
        .operator(home, Method::POST, "/v1/operator/approvals", &json!({"id": id, "approve": approve, "by": by}))
        .await
}
