//! The History page's routes: the changes, one change's diff, and a revert.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use scenegate_bridge::http::Received;
use scenegate_gate::{Approver, Command, StepPreview, ValueChange, names};
use scenegate_gateway::Gateway;
use scenegate_home::history::{Change, Changes, Filter, ObjectChange, RevertRequest};
use scenegate_project::diff::render;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::exchange::{Reply, bad_request, reply};
use super::shown;
use crate::fields::merged;

/// Of one change, in the list. Its diff has them all.
const LISTED_FILES: usize = 6;
/// A revert names each change that the person was shown.
const MAX_REVERT_BYTES: usize = 4 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    since: String,
    /// Empty for all.
    agent: String,
    /// How many of the newest to send.
    count: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    request: RevertRequest,
    confirm: bool,
}

pub async fn list(State(gateway): State<Arc<Gateway>>, Query(Choice { since, agent, count }): Query<Choice>) -> Reply {
    let filter = Filter { since: Some(since), ..Filter::default() };
    let Changes { mut changes, warnings } = block_in_place(|| gateway.changes(&filter)).map_err(bad_request)?;
    let name_of = |change: &Change| change.call.agent.clone().or_else(|| change.call.agent_id.clone());
    let agents: BTreeSet<String> = changes.iter().filter_map(name_of).collect();
    changes.retain(|change| {
        agent.is_empty() || name_of(change).is_some_and(|name| names::fold(&name) == names::fold(&agent))
    });
    let total = changes.len();
    let changes: Value = changes.into_iter().rev().take(count).map(listed).collect();
    reply(json!({"changes": changes, "total": total, "agents": agents, "warnings": warnings}))
}

pub async fn diff(State(gateway): State<Arc<Gateway>>, Path(id): Path<String>) -> Reply {
    block_in_place(|| {
        let listed = gateway.changes(&Filter { ids: vec![id.clone()], ..Filter::default() }).map_err(bad_request)?;
        let own = listed.changes.iter().filter(|change| change.call.id == id);
        reply(json!({"text": render(&own.flat_map(|change| gateway.diff_of(change)).collect::<Vec<_>>())}))
    })
}

pub async fn revert(State(gateway): State<Arc<Gateway>>, body: Body) -> Reply {
    let Order { request, confirm } = Received::read(body, MAX_REVERT_BYTES).await?.parse()?;
    let revert = match confirm {
        true => gateway.revert(request, Approver::Console).await,
        false => gateway.preview_revert(request).await,
    };
    reply(json!(revert.map_err(bad_request)?))
}

fn listed(mut change: Change) -> Value {
    let file_count = change.files.len();
    change.files.truncate(LISTED_FILES);
    let [unsaved, saved] =
        [&change.unsaved, &change.saved].map(|objects| Value::from_iter(objects.iter().map(as_step)));
    merged(json!(change), json!({"fileCount": file_count, "unsaved": unsaved, "saved": saved}))
}

/// In the form in which a card shows a step.
fn as_step(ObjectChange { tool, parameters, object, file, before, after, .. }: &ObjectChange) -> Value {
    let value = |(before, after)| ValueChange::new("", before, after);
    let step = StepPreview {
        subject: object.clone(),
        values: before.as_ref().zip(after.as_ref()).map(value).into_iter().collect(),
        notes: file.iter().map(|file| format!("In {file}")).collect(),
        ..StepPreview::default()
    };
    shown::step(Command { tool, parameters }, &step)
}
