//! The Editor's side of the bridge: `/unity/*`.

use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on, post};
use memchr::memmem;
use scenegate_gate::Code;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::time::{Instant, timeout, timeout_at};

use crate::Bridge;
use crate::http::{DRAIN_TIME, HttpError, Received, json_response, parse_object};
use crate::outcome::Posted;
use crate::registry::Registry;
use crate::repair::repair;
use crate::session::{Heartbeat, Session};

const BRIDGE_TOKEN_HEADER: &str = "X-OpenClaw-Bridge-Token";
const SESSION_TOKEN_HEADER: &str = "X-OpenClaw-Session";
const PROTOCOL: u32 = 1;
const MAX_WAIT: Duration = Duration::from_secs(60);
/// Enough to tell a stranger whether its session is unknown or its token is wrong.
const STRANGER_BODY_BYTES: usize = 64 << 10;

type Reply = Result<Response, HttpError>;

pub fn routes(bridge: Bridge) -> Router {
    // axum answers HEAD with the GET handler, which would take a call and drop it.
    let poll = get(poll).merge(on(MethodFilter::HEAD, async || StatusCode::METHOD_NOT_ALLOWED));
    Router::new()
        .route("/unity/register", post(register))
        .route("/unity/poll", poll)
        .route("/unity/heartbeat", post(heartbeat))
        .route("/unity/result", post(result))
        .route("/unity/status", get(status))
        .route("/api/health", get(async || ok()))
        .with_state(bridge)
}

fn ok() -> Response {
    json_response(r#"{"ok":true}"#)
}

async fn status(State(bridge): State<Bridge>, headers: HeaderMap) -> Reply {
    bridge.check_bridge_token(&headers)?;
    Ok(json_response(json!(bridge.status()).to_string()))
}

async fn register(State(bridge): State<Bridge>, headers: HeaderMap, body: Body) -> Reply {
    if let Err(error) = bridge.check_bridge_token(&headers) {
        return Err(error.after_draining(body).await);
    }
    let admitted = bridge.admit(parse_mending(&Received::read(body, bridge.limits().body_bytes()).await?)?)?;
    let reply = json!({
        "sessionId": admitted.session_id,
        "sessionToken": admitted.token,
        "sessionTokenHeader": SESSION_TOKEN_HEADER,
        "status": "connected",
        "protocol": PROTOCOL,
        "resumed": admitted.resumed,
        "destructiveOperations": bridge.destructive_operations(),
    });
    Ok(json_response(reply.to_string()))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PollQuery {
    #[serde(default)]
    session_id: String,
    #[serde(default)]
    wait: u64,
}

/// Counts a poll as open until it ends or its connection drops.
struct OpenPoll<'a> {
    bridge: &'a Bridge,
    session_id: &'a str,
}

impl Drop for OpenPoll<'_> {
    fn drop(&mut self) {
        if let Some(session) = self.bridge.registry.lock().get_mut(self.session_id) {
            session.open_polls -= 1;
        }
    }
}

async fn poll(
    State(bridge): State<Bridge>,
    headers: HeaderMap,
    query: Result<Query<PollQuery>, QueryRejection>,
) -> Reply {
    let Query(PollQuery { session_id, wait }) = query?;
    let deadline = Instant::now() + Duration::from_millis(wait).min(MAX_WAIT);
    let _open = {
        let mut registry = bridge.registry.lock();
        let session = bridge.authenticate(&mut registry, &headers, &session_id)?;
        session.open_polls += 1;
        bridge.open_claim(session);
        OpenPoll { bridge: &bridge, session_id: &session_id }
    };
    loop {
        let woken = {
            let mut registry = bridge.registry.lock();
            // Checked on each waking: a resumed session has a new token, and its old polls must get nothing.
            let woken = bridge.authenticate(&mut registry, &headers, &session_id)?.wake.clone().notified_owned();
            registry.touch(&session_id);
            if let Some(command) = registry.deliver(&session_id) {
                return Ok(json_response(command));
            }
            woken
        };
        if Instant::now() >= deadline {
            return Ok(StatusCode::NO_CONTENT.into_response());
        }
        let _ = timeout_at(deadline, woken).await;
    }
}

async fn heartbeat(State(bridge): State<Bridge>, headers: HeaderMap, body: Body) -> Reply {
    let heartbeat: Heartbeat = bridge.read_from_session(&headers, body).await?.parse()?;
    let session_id = heartbeat.session_id.clone();
    let is_quitting = heartbeat.state.as_deref() == Some("quitting");
    let mut registry = bridge.registry.lock();
    let session = bridge.authenticate(&mut registry, &headers, &session_id)?;
    let is_stock = session.addon().is_none();
    session.note(heartbeat);
    registry.touch(&session_id);
    if is_quitting {
        registry.remove(&session_id, "the Editor quit");
    }
    let with_gate_state = || json!({"ok": true, "destructiveOperations": bridge.destructive_operations()}).to_string();
    Ok(if is_stock { ok() } else { json_response(with_gate_state()) })
}

async fn result(State(bridge): State<Bridge>, headers: HeaderMap, body: Body) -> Reply {
    let received = bridge.read_from_session(&headers, body).await?;
    let posted: Posted =
        parse_mending(&received).inspect_err(|error| bridge.fail_unreadable(&headers, &received, error))?;

    let pending = {
        let mut registry = bridge.registry.lock();
        bridge.authenticate(&mut registry, &headers, &posted.session_id)?;
        let is_in_flight = registry.calls.get(&posted.tool_call_id).is_some_and(|pending| {
            let has_nonce = posted.nonce.as_ref().is_some_and(|nonce| pending.nonce.matches(nonce.as_bytes()));
            pending.delivered && pending.session_id == posted.session_id && (has_nonce || bridge.is_legacy())
        });
        if is_in_flight { registry.take(&posted.tool_call_id) } else { None }
    };
    let pending = pending.ok_or_else(|| {
        HttpError::new(StatusCode::CONFLICT, "No such call is in flight for this session with that nonce.")
    })?;
    let outcome = posted.into_outcome(&pending.tool);
    pending.finish(outcome);
    Ok(ok())
}

fn parse_mending<T: DeserializeOwned>(received: &Received) -> Result<T, HttpError> {
    match received.parse() {
        Err(HttpError(StatusCode::BAD_REQUEST, _)) => parse_object(&repair(&received.bytes)),
        parsed => parsed,
    }
}

impl Bridge {
    fn is_legacy(&self) -> bool {
        self.token.is_none()
    }

    fn check_bridge_token(&self, headers: &HeaderMap) -> Result<(), HttpError> {
        let Some(token) = &self.token else { return Ok(()) };
        if headers.get(BRIDGE_TOKEN_HEADER).is_some_and(|given| token.matches(given.as_bytes())) {
            return Ok(());
        }
        let message =
            format!("Send the text of unity-bridge.token as {BRIDGE_TOKEN_HEADER}. It is new at each launch.");
        Err(HttpError::new(StatusCode::UNAUTHORIZED, message))
    }

    fn holds_token_of(&self, headers: &HeaderMap, session: &Session) -> bool {
        self.is_legacy()
            || headers.get(SESSION_TOKEN_HEADER).is_some_and(|given| session.token.matches(given.as_bytes()))
    }

    fn authenticate<'a>(
        &self,
        registry: &'a mut Registry,
        headers: &HeaderMap,
        session_id: &str,
    ) -> Result<&'a mut Session, HttpError> {
        match registry.get_mut(session_id) {
            Some(session) if self.holds_token_of(headers, session) => Ok(session),
            None if self.is_legacy() || headers.contains_key(SESSION_TOKEN_HEADER) => {
                Err(HttpError::new(StatusCode::NOT_FOUND, "There is no such session. Register again."))
            }
            _ => Err(wrong_session_token()),
        }
    }

    /// Only the holder of a session's token can make the gateway buffer a large body.
    async fn read_from_session(&self, headers: &HeaderMap, body: Body) -> Result<Received, HttpError> {
        let is_known = self.registry.lock().sessions.iter().any(|session| self.holds_token_of(headers, session));
        let received = match is_known {
            true => Received::read(body, self.limits().body_bytes()).await?,
            false => timeout(DRAIN_TIME, Received::read(body, STRANGER_BODY_BYTES))
                .await
                .map_err(|_| wrong_session_token())??,
        };
        let lacks_header = !self.is_legacy() && !headers.contains_key(SESSION_TOKEN_HEADER);
        if lacks_header || (!is_known && received.is_too_large()) {
            return Err(wrong_session_token());
        }
        Ok(received)
    }

    /// The stock add-on posts a result once, so its caller must not be left to wait for a readable one.
    fn fail_unreadable(&self, headers: &HeaderMap, received: &Received, error: &HttpError) {
        let mentions = |text: &str| memmem::find(&received.bytes, text.as_bytes()).is_some();
        let in_flight: Vec<(String, String)> = {
            let registry = self.registry.lock();
            let own = registry.calls.iter().filter(|(_, pending)| {
                let session = registry.get(&pending.session_id);
                pending.delivered && session.is_some_and(|session| self.holds_token_of(headers, session))
            });
            own.map(|(id, pending)| (id.clone(), pending.nonce.expose().to_owned())).collect()
        };
        let meant = in_flight.iter().find(|(id, nonce)| mentions(id) && (self.is_legacy() || mentions(nonce)));
        if let Some(pending) = meant.and_then(|(id, _)| self.registry.lock().take(id)) {
            let code = if error.0 == StatusCode::PAYLOAD_TOO_LARGE { Code::LimitExceeded } else { Code::ToolFailed };
            pending.fail(code, &format!("the Editor's reply was refused ({})", error.1.trim_end_matches('.')));
        }
    }
}

fn wrong_session_token() -> HttpError {
    HttpError::new(StatusCode::UNAUTHORIZED, format!("Send this session's token as {SESSION_TOKEN_HEADER}."))
}
