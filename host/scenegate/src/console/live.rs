//! Sends an open page what changes, as lines of JSON. With no page open, nothing here runs.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use scenegate_bridge::http::STREAM_TYPE;
use scenegate_gateway::Gateway;
use scenegate_home::audit::Record;
use scenegate_home::{Agent, Rules};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::shown;
use crate::fields::merged;

/// A burst of calls becomes one update.
const PAUSE: Duration = Duration::from_millis(200);
/// An Editor that falls silent, and an edit of the config, raise no event. The page gets a line this often even if
/// nothing is new, and so can tell a quiet gateway from one that has hung.
const SECOND_LOOK: Duration = Duration::from_secs(3);

struct Feed {
    gateway: Arc<Gateway>,
    news: watch::Receiver<()>,
    /// What the page has of each part.
    sent: HashMap<&'static str, Value>,
}

pub fn stream(gateway: Arc<Gateway>, mut closing: watch::Receiver<()>) -> Response {
    let feed = Feed { news: gateway.news(), gateway, sent: HashMap::new() };
    let lines = stream::unfold(feed, async |mut feed| Some((Ok::<_, Infallible>(feed.next_line().await), feed)));
    let lines = lines.take_until(async move { closing.changed().await });
    // A stream that ends without this was cut.
    let lines = lines.chain(stream::iter([Ok(format!("{}\n", json!({"stopped": true})))]));
    ([(header::CONTENT_TYPE, STREAM_TYPE)], Body::from_stream(lines)).into_response()
}

impl Feed {
    async fn next_line(&mut self) -> String {
        if !self.sent.is_empty() {
            sleep(PAUSE).await;
            let _ = timeout(SECOND_LOOK, self.news.changed()).await;
        }
        let mut news = Vec::new();
        for (name, part) in self.parts() {
            let steady = without_clocks(part.clone());
            if self.sent.get(name) != Some(&steady) {
                self.sent.insert(name, steady);
                news.push((name, part));
            }
        }
        format!("{}\n", Value::from_iter(news))
    }

    fn parts(&self) -> [(&'static str, Value); 7] {
        let (gateway, rules) = (&self.gateway, self.gateway.rules());
        let in_force = json!({
            "allowsChanges": rules.policy.allow_changes,
            "asksForApproval": rules.asks_a_person(),
            "fault": rules.fault.clone().or_else(|| gateway.log().fault()).or_else(|| rules.notice.clone()),
        });
        let waiting = gateway.approvals().waiting_calls();
        let call = |(record, has_picture): (Record, bool)| {
            let is_waiting = waiting.iter().any(|id| id == record.text("id"));
            merged(shown::call(&record), json!({"hasPicture": has_picture, "isWaiting": is_waiting}))
        };
        let standing_approvals = gateway.approvals().standing().into_iter();
        let standing_approvals =
            standing_approvals.map(|approval| shown::with_deadline(json!(approval), approval.expires_in_ms));
        [
            ("standing", in_force),
            ("editors", without_clocks(json!(gateway.bridge().status().sessions))),
            ("approvals", gateway.approvals().waiting().iter().map(shown::question).collect()),
            ("endings", gateway.approvals().ended().into_iter().map(|(id, ending)| (id, json!(ending))).collect()),
            ("standingApprovals", standing_approvals.collect()),
            ("agents", agents(gateway, &rules)),
            ("calls", gateway.activity().recent().into_iter().map(call).collect()),
        ]
    }
}

/// The callers without a named token come first.
fn agents(gateway: &Gateway, rules: &Rules) -> Value {
    let describe = |agent: Option<&Agent>| {
        let profiles = Vec::from_iter(rules.policy_for(agent, None).profiles.iter().map(|profile| profile.summary()));
        json!({"name": agent.map(|agent| &agent.name), "profiles": profiles})
    };
    let named = match gateway.tokens().list() {
        Ok(agents) => agents.iter().map(Some).map(describe).collect(),
        Err(failure) => vec![json!({"name": "Named tokens", "profiles": [], "fault": failure.message})],
    };
    [describe(None)].into_iter().chain(named).collect()
}

/// These differ at every look.
fn without_clocks(mut part: Value) -> Value {
    for item in part.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        item.retain(|key, _| !matches!(key.as_str(), "silentMs" | "expiresInMs" | "expiresAt"));
    }
    part
}
