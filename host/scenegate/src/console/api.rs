//! What the console's page can see and do. Nothing here reaches the opt-in, or calls a tool.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use scenegate_bridge::http::HttpError;
use scenegate_gate::{Approver, Digest, Risk, names};
use scenegate_gateway::{Gateway, Identity};
use scenegate_plugins::report::ways_out;
use scenegate_plugins::{Listing, PluginEntry, ToolEntry, ToolSource, allowlist};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::answers::{answer_call, revoke_standing};
use super::exchange::{Reply, bad_request, edit_config, read, reply};
use super::{audit, history, limits, live};
use crate::fields::merged;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    approve: bool,
    minutes: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Choice {
    tool: String,
    /// Of the plugin that the page showed.
    sha256: Option<Digest>,
}

pub fn routes(gateway: Arc<Gateway>, closing: watch::Receiver<()>) -> Router {
    Router::new()
        .route("/live", get(async |State(gateway)| live::stream(gateway, closing)))
        .route("/session/check", get(async || reply(json!({}))))
        .route("/pictures/{id}", get(picture))
        .route("/audit", get(audit::search))
        .route("/history", get(history::list))
        .route("/history/{id}/diff", get(history::diff))
        .route("/revert", post(history::revert))
        .route("/plugins", get(plugins))
        .route("/approvals/{id}", post(answer))
        .route("/standing/{id}/revoke", post(end_standing))
        .route("/allow", post(allow))
        .route("/revoke", post(revoke))
        .route("/limits", get(limits::show).post(limits::save))
        .with_state(gateway)
}

async fn picture(State(gateway): State<Arc<Gateway>>, Path(id): Path<String>) -> Reply {
    let picture = gateway.activity().picture(&id);
    let (kind, data) =
        picture.ok_or_else(|| HttpError::new(StatusCode::NOT_FOUND, "That picture is no longer kept."))?;
    reply(json!({"url": format!("data:{kind};base64,{data}")}))
}

async fn plugins(State(gateway): State<Arc<Gateway>>) -> Reply {
    let listing = listing(&gateway).await;
    let present = |tool: &ToolEntry| {
        let can_be_allowed = tool.risk != Risk::ReadOnly && allowlist::entries_for(&tool.name, &listing).is_ok();
        // The page shows no schema.
        let tool = &ToolEntry { input_schema: None, output_schema: None, example: None, ..tool.clone() };
        merged(json!(tool), json!({"canBeAllowed": can_be_allowed, "leavesSandbox": ways_out(tool)}))
    };
    let tools: Value = listing.tools.iter().filter(|tool| tool.source != ToolSource::Catalogue).map(present).collect();
    // As text, since a browser would round a large number in a setting.
    let with_facts = |plugin: &PluginEntry| merged(json!(plugin), json!({"given": plugin.given.facts()}));
    let plugins: Value = listing.plugins.iter().map(with_facts).collect();
    reply(json!({"plugins": plugins, "tools": tools, "allowlist": gateway.status().check_allowlist(&listing)}))
}

async fn answer(State(gateway): State<Arc<Gateway>>, Path(id): Path<String>, body: Body) -> Reply {
    let Answer { approve, minutes } = read(body).await?;
    answer_call(&gateway, &id, approve, minutes, Approver::Console)
}

async fn end_standing(State(gateway): State<Arc<Gateway>>, Path(id): Path<String>) -> Reply {
    revoke_standing(&gateway, &id, Approver::Console)
}

async fn allow(State(gateway): State<Arc<Gateway>>, body: Body) -> Reply {
    let Choice { tool, sha256 } = read(body).await?;
    let entries = allowlist::entries_for(&tool, &listing(&gateway).await).map_err(bad_request)?;
    if entries.iter().any(|entry| entry.sha256 != sha256) {
        return Err(bad_request("Nothing was allowed: the plugin has changed since it was shown. Read it again."));
    }
    edit_config(&gateway, |config| config.allow(&entries))?;
    reply(json!({}))
}

async fn revoke(State(gateway): State<Arc<Gateway>>, body: Body) -> Reply {
    let Choice { tool, .. } = read(body).await?;
    edit_config(&gateway, |config| config.revoke(&tool))?;
    let is_named = |name: &String| names::fold(name) == names::fold(&tool);
    if scenegate_home::environment::read_only_tools().iter().any(is_named) {
        return Err(bad_request("READONLY_CUSTOM_TOOLS names it. Restart the gateway without that variable."));
    }
    reply(json!({}))
}

/// With the plugins of the gateway's project, or else of the first Editor's.
async fn listing(gateway: &Gateway) -> Listing {
    let open = gateway.bridge().status().sessions.into_iter().find_map(|editor| editor.project_path);
    gateway
        .tools(gateway.settings().project().or(open.as_deref().map(std::path::Path::new)), &Identity::default())
        .await
}
