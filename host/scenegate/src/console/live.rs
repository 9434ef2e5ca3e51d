//! Sends an open page what changes, as lines of JSON. With no page open, nothing here runs.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::stream;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::fields::{list, text};
use crate::gateway::Gateway;
use crate::server::STREAM_TYPE;

/// A burst of calls becomes one update.
const PAUSE: Duration = Duration::from_millis(200);
/// An Editor that falls silent, and an edit of the config, raise no event.
const SECOND_LOOK: Duration = Duration::from_secs(3);

struct Feed {
    gateway: Arc<Gateway>,
    changes: watch::Receiver<()>,
    /// What the page has of each part.
    sent: HashMap<&'static str, Value>,
}

pub async fn stream(State(gateway): State<Arc<Gateway>>) -> impl IntoResponse {
    let feed = Feed { changes: gateway.changes(), gateway, sent: HashMap::new() };
    let lines = stream::unfold(feed, async |mut feed| Some((Ok::<_, Infallible>(feed.next_line().await), feed)));
    ([(header::CONTENT_TYPE, STREAM_TYPE)], Body::from_stream(lines))
}

impl Feed {
    async fn next_line(&mut self) -> String {
        loop {
            if !self.sent.is_empty() {
                sleep(PAUSE).await;
                let _ = timeout(SECOND_LOOK, self.changes.changed()).await;
            }
            let mut news = Vec::new();
            for (name, part) in self.parts() {
                let steady = without_clocks(part.clone());
                if self.sent.get(name) != Some(&steady) {
                    self.sent.insert(name, steady);
                    news.push((name, part));
                }
            }
            if !news.is_empty() {
                return format!("{}\n", Value::from_iter(news));
            }
        }
    }

    fn parts(&self) -> [(&'static str, Value); 4] {
        let status = self.gateway.status();
        let standing = json!({
            "allowsChanges": text(&status, "destructiveOperations") == "enabled",
            "asksForApproval": text(&status, "approval") == "ask",
            "fault": self.gateway.rules().fault.clone().or_else(|| self.gateway.audit.fault()),
        });
        [
            ("standing", standing),
            ("editors", without_clocks(list(&status, "sessions").into())),
            ("approvals", self.gateway.approvals.waiting().into()),
            ("calls", self.gateway.activity.recent().into()),
        ]
    }
}

/// These differ at every look.
fn without_clocks(mut part: Value) -> Value {
    for item in part.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
        item.retain(|key, _| !matches!(key.as_str(), "silentMs" | "expiresInMs"));
    }
    part
}
