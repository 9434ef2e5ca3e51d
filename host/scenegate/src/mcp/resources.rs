//! The `unity://` resources. Each is a read-only tool, whose arguments are the URI's query.

use rmcp::model::Resource;
use scenegate_gate::{Object, catalogue};
use scenegate_gateway::Request;
use serde_json::{Value, json};

use super::Server;
use crate::fields::{text, with_warnings};

pub const MIME_TYPE: &str = "application/json";

/// Each one's path, tool and preset query.
const RESOURCES: [(&str, &str, &str); 8] = [
    ("scene/hierarchy", "debug.hierarchy", "depth=3"),
    ("scene/active", "scene.getActive", ""),
    ("project/scripts", "script.list", ""),
    ("project/scenes", "scene.list", ""),
    ("project/assets", "asset.find", ""),
    ("editor/state", "app.getState", ""),
    ("console/logs", "console.getLogs", "count=50"),
    ("session/info", "session.getInfo", ""),
];

pub fn list() -> Vec<Resource> {
    let describe = |(path, tool, _): &(&str, &str, &str)| {
        let description = catalogue::find(tool).map(|tool| tool.description.as_str()).unwrap_or_default();
        Resource::new(format!("unity://{path}"), *path).with_description(description).with_mime_type(MIME_TYPE)
    };
    RESOURCES.iter().map(describe).collect()
}

impl Server {
    /// The tool's reply, or `None` for an unknown URI.
    pub(super) async fn read(&self, uri: &str) -> Option<Value> {
        let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
        let path = path.strip_prefix("unity://")?.trim_matches('/');
        let (_, tool, preset) = RESOURCES.iter().find(|(known, ..)| known.eq_ignore_ascii_case(path))?;
        let pairs = [preset, query].into_iter().flat_map(|query| form_urlencoded::parse(query.as_bytes()));
        let mut parameters: Object = pairs.map(|(key, value)| (key.into_owned(), json!(value))).collect();
        let session_id = parameters.remove("sessionId").and_then(|id| id.as_str().map(str::to_owned));

        let reply = self.execute(Request { session_id, ..Request::new(*tool, json!(parameters)) }, None).await;
        let (substitute, parameters) = match (*tool, text(&reply, "code")) {
            ("app.getState", "needs-live-editor") => ("session.getInfo", json!({})),
            ("console.getLogs", "needs-live-editor") => {
                ("console.getErrors", json!({"count": parameters.get("count"), "includeWarnings": true}))
            }
            _ => return Some(reply),
        };
        let warning = format!("No Editor has the project open, so {substitute} answered in place of {tool}.");
        Some(with_warnings(self.execute(Request::new(substitute, parameters), None).await, [warning]))
    }
}
