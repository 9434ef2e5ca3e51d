//! What the console's page can see and do. Nothing here reaches the opt-in, or calls a tool.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use scenegate_bridge::http::HttpError;
use scenegate_gate::{Digest, names};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Reply, bad_request, limits, live, read, reply};
use crate::audit;
use crate::fields::{list, merged, text};
use crate::gateway::{Approver, Gateway};
use crate::plugins::{allowlist, config_edit};
use crate::settings::environment;

const AUDIT_ENTRIES: usize = 300;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    approve: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice {
    tool: String,
    /// Of the plugin that the page showed.
    sha256: Option<Digest>,
}

pub fn routes(gateway: Arc<Gateway>) -> Router {
    Router::new()
        .route("/live", get(live::stream))
        .route("/pictures/{id}", get(picture))
        .route("/audit", get(audit_log))
        .route("/plugins", get(plugins))
        .route("/approvals/{id}", post(answer))
        .route("/allow", post(allow))
        .route("/revoke", post(revoke))
        .route("/limits", get(limits::show).post(limits::save))
        .with_state(gateway)
}

async fn picture(State(gateway): State<Arc<Gateway>>, Path(id): Path<String>) -> Reply {
    let picture = gateway.activity.picture(&id);
    let (kind, data) =
        picture.ok_or_else(|| HttpError::new(StatusCode::NOT_FOUND, "That picture is no longer kept."))?;
    reply(json!({"url": format!("data:{kind};base64,{data}")}))
}

async fn audit_log(State(gateway): State<Arc<Gateway>>) -> Reply {
    reply(on_disk(|| Ok(audit::latest(&gateway.settings.home, AUDIT_ENTRIES)))?.into())
}

async fn plugins(State(gateway): State<Arc<Gateway>>) -> Reply {
    let listing = listing(&gateway).await;
    let present = |tool: &Value| {
        let can_be_allowed =
            text(tool, "risk") != "read-only" && allowlist::entries_for(text(tool, "name"), &listing).is_ok();
        merged(tool.clone(), json!({"canBeAllowed": can_be_allowed}))
    };
    let tools: Value =
        list(&listing, "tools").iter().filter(|tool| text(tool, "source") != "catalogue").map(present).collect();
    let allowlist = allowlist::check(&gateway.status(), &listing);
    reply(json!({"plugins": listing.get("plugins"), "tools": tools, "allowlist": allowlist}))
}

async fn answer(State(gateway): State<Arc<Gateway>>, Path(id): Path<String>, body: Body) -> Reply {
    let Answer { approve } = read(body).await?;
    gateway.approvals.answer(&id, approve, Approver::Console).map_err(bad_request)?;
    reply(json!({}))
}

async fn allow(State(gateway): State<Arc<Gateway>>, body: Body) -> Reply {
    let Choice { tool, sha256 } = read(body).await?;
    let entries = allowlist::entries_for(&tool, &listing(&gateway).await).map_err(bad_request)?;
    if entries.iter().any(|entry| entry.sha256 != sha256) {
        return Err(bad_request(anyhow!(
            "Nothing was allowed: the plugin has changed since it was shown. Read it again."
        )));
    }
    on_disk(|| config_edit::allow(&gateway.settings.config_file, &entries))?;
    reply(json!({}))
}

async fn revoke(State(gateway): State<Arc<Gateway>>, body: Body) -> Reply {
    let Choice { tool, .. } = read(body).await?;
    on_disk(|| config_edit::revoke(&gateway.settings.config_file, &tool))?;
    let is_named = |name: &String| names::fold(name) == names::fold(&tool);
    if environment::read_only_tools().iter().any(is_named) {
        return Err(bad_request(anyhow!("READONLY_CUSTOM_TOOLS names it. Restart the gateway without that variable.")));
    }
    reply(json!({}))
}

/// With the plugins of the gateway's project, or else of the first Editor's.
async fn listing(gateway: &Gateway) -> Value {
    let status = gateway.bridge.status();
    let open = list(&status, "sessions").iter().find_map(|editor| editor.get("projectPath")?.as_str());
    gateway.tools(gateway.settings.project.as_deref().or(open.map(std::path::Path::new))).await
}

pub(super) fn on_disk<T>(work: impl FnOnce() -> Result<T>) -> Result<T, HttpError> {
    tokio::task::block_in_place(work).map_err(bad_request)
}
