//! Asks the client's user to approve a change. The gateway decides whether such an answer counts.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use parking_lot::Mutex;
use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequestParams, CancelledNotificationParam, ElicitRequest, ElicitRequestParams, InputRequest,
    InputRequiredResult, ProtocolVersion, RequestId, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use scenegate_gate::{Digest, Question};
use scenegate_system::Secret;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::Server;
use super::call::{Context, Running};
use crate::fields::text;
use crate::terminal::{self, Detail};

const QUESTION_KEY: &str = "approval";
/// Nobody reads more in a dialog, and what is approved must have been shown.
const MAX_QUESTION_BYTES: usize = 16 << 10;
/// After its question has expired, a parked call keeps its reply for this long.
const REPLY_KEPT_FOR: Duration = Duration::from_secs(600);

/// How a client is asked.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// In 2025 the server sends a request of its own.
    Request,
    /// From 2026-07-28 the question is the call's result, and the client repeats the call with the answer.
    Result,
}

/// Calls whose client has gone to ask its user, by the digest of their `requestState`.
#[derive(Default)]
pub struct Parked(Mutex<HashMap<Digest, ParkedCall>>);

struct ParkedCall {
    request: Value,
    approval_id: String,
    running: Running,
    forgotten_at: Instant,
}

impl Manner {
    /// `None` for a client that cannot show a form.
    pub fn of(context: &Context) -> Option<Self> {
        context.client_capabilities()?.elicitation.filter(|modes| modes.form.is_some() || modes.url.is_none())?;
        let is_stateless = context.protocol_version()?.as_str() >= ProtocolVersion::V_2026_07_28.as_str();
        Some(if is_stateless { Self::Result } else { Self::Request })
    }
}

impl Server {
    /// If the client fails to ask, the call goes on waiting for the console or the terminal.
    pub(super) async fn ask(&self, waiting: &Question, context: &Context, open: &mut Option<RequestId>) -> Option<()> {
        let request = ServerRequest::ElicitRequest(question(waiting).ok()?);
        let sent = context.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
        *open = Some(sent.id.clone());
        let response = sent.await_response().await;
        *open = None;
        self.attachment.answer(&waiting.id, approves(&json!(response.ok()?))).await;
        Some(())
    }

    /// A state works once, and only with the call that it was made for. Also gives the id of the question.
    pub(super) async fn resume(
        &self,
        state: &str,
        request: &CallToolRequestParams,
    ) -> Result<(Running, String), ErrorData> {
        let parked = self.parked.0.lock().remove(&Digest::of(state.as_bytes()));
        let parked = parked.filter(|parked| parked.request == essence(request)).ok_or_else(|| {
            ErrorData::invalid_params(
                "That requestState is unknown, used, or another call's. It approved nothing.",
                None,
            )
        })?;
        let response = request.input_responses.as_ref().and_then(|responses| responses.get(QUESTION_KEY));
        self.attachment.answer(&parked.approval_id, response.is_some_and(approves)).await;
        Ok((parked.running, parked.approval_id))
    }
}

impl Parked {
    pub fn park(
        &self,
        request: &CallToolRequestParams,
        running: Running,
        waiting: &Question,
    ) -> Result<InputRequiredResult, ErrorData> {
        let requests = [(QUESTION_KEY.into(), InputRequest::Elicitation(question(waiting)?))];
        // The call goes on meanwhile, since it may expire or be answered elsewhere. Dropping the set ends it.
        let mut task = JoinSet::from_iter([running.reply]);
        let reply = async move { task.join_next().await?.ok()? }.boxed();
        let expires_in = Duration::from_millis(waiting.expires_in_ms);
        let call = ParkedCall {
            request: essence(request),
            approval_id: waiting.id.clone(),
            running: Running { reply, ..running },
            forgotten_at: Instant::now() + expires_in + REPLY_KEPT_FOR,
        };
        let state = Secret::generate();
        let mut calls = self.0.lock();
        calls.retain(|_, call| Instant::now() < call.forgotten_at);
        calls.insert(Digest::of(state.expose().as_bytes()), call);
        Ok(InputRequiredResult::new(Some(requests.into()), Some(state.expose().into())))
    }
}

/// Whether the client's user may answer for this waiting call.
pub fn can_put(waiting: &Question) -> bool {
    waiting.by_elicitation && terminal::question(waiting, Detail::EveryStep).len() <= MAX_QUESTION_BYTES
}

/// Closes the client's dialog, once the call has been answered elsewhere or has ended.
pub async fn withdraw(open: Option<RequestId>, context: &Context) {
    if open.is_some() {
        let _ = context.peer.notify_cancelled(CancelledNotificationParam::new(open, None)).await;
    }
}

fn essence(request: &CallToolRequestParams) -> Value {
    json!([request.name, request.arguments])
}

fn question(waiting: &Question) -> Result<ElicitRequest, ErrorData> {
    let approve = json!({"type": "boolean", "title": "Approve this change", "default": false});
    let parameters = ElicitRequestParams::deserialize(json!({
        "mode": "form",
        "message": format!("An agent wants to change the Unity project:\n{}", terminal::inert(&terminal::question(waiting, Detail::EveryStep))),
        "requestedSchema": {"type": "object", "properties": {"approve": approve}, "required": ["approve"]},
    }));
    parameters.map(ElicitRequest::new).map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

/// A client that accepts every form unread leaves the box unticked.
fn approves(response: &Value) -> bool {
    text(response, "action") == "accept" && response.pointer("/content/approve") == Some(&Value::Bool(true))
}
