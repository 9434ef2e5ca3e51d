//! Attends a request while it runs: progress, cancellation, and a person's approval.

use std::convert::Infallible;
use std::future::pending;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ProgressNotificationParam};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use scenegate_gate::{Progress, Question};
use serde_json::Value;
use tokio::sync::watch;

use super::Server;
use super::elicitation::{self, Manner};
use crate::fields::failed;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Clients give up on a silent request, and a compile or a test run reports nothing for minutes.
const KEEP_ALIVE_INTERVAL: Duration = Duration::from_secs(10);
/// The protocol wants each notification's number above the last.
const LEAST_PROGRESS: f64 = 0.001;

pub type Context = RequestContext<RoleServer>;

/// A tool's run. Dropping it reaches the sandbox and the queue.
pub struct Running {
    /// `None` for an unknown tool.
    pub reply: BoxFuture<'static, Option<Value>>,
    pub progress: watch::Sender<Progress>,
}

impl Server {
    pub(super) async fn attend(
        &self,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let (mut running, mut last_asked) = match &request.request_state {
            Some(state) => self.resume(state, &request).await.map(|(running, id)| (running, Some(id)))?,
            None => (self.start(&request), None),
        };
        let mut open_question = None;
        let question = async {
            let Some(manner) = Manner::of(context).filter(|_| self.attachment.can_answer()) else {
                return pending().await;
            };
            // A plugin's run can be asked about more than once.
            loop {
                let waiting = approval_in(running.progress.subscribe(), last_asked.take()).await;
                if manner == Manner::Result {
                    return waiting;
                }
                self.ask(&waiting, context, &mut open_question).await;
                last_asked = Some(waiting.id);
            }
        };
        let reply = tokio::select! {
            reply = unless_cancelled(context, &mut running.reply) => reply,
            never = report(context, running.progress.subscribe()) => match never {},
            waiting = question => return Ok(self.parked.park(&request, running, &waiting)?.into()),
        };
        elicitation::withdraw(open_question, context).await;
        let reply = reply?.ok_or_else(|| ErrorData::invalid_params(super::tools::unknown(&request.name), None))?;
        Ok(self.output.tool_result(reply, self.attachment.output_cap()).await.into())
    }

    fn start(&self, request: &CallToolRequestParams) -> Running {
        let (server, name, arguments) = (self.clone(), request.name.clone(), request.arguments.clone());
        let progress = watch::Sender::new(Progress::default());
        let sender = Some(progress.clone());
        let reply = async move {
            let outcome = server.run_tool(&name, arguments.unwrap_or_default(), sender).await?;
            Some(outcome.unwrap_or_else(failed))
        };
        Running { reply: reply.boxed(), progress }
    }
}

pub async fn unless_cancelled<T>(context: &Context, work: impl Future<Output = T>) -> Result<T, ErrorData> {
    let outcome = context.ct.run_until_cancelled(work).await;
    outcome.ok_or_else(|| ErrorData::internal_error("The request was cancelled.", None))
}

/// Until the call waits for an approval that the client's user may give.
async fn approval_in(mut progress: watch::Receiver<Progress>, last_asked: Option<String>) -> Question {
    let is_new = |question: &Question| Some(&question.id) != last_asked.as_ref() && elicitation::can_put(question);
    let is_open = |progress: &Progress| progress.approval.as_ref().is_some_and(is_new);
    let waiting = progress.wait_for(is_open).await.ok().and_then(|progress| progress.approval.clone());
    match waiting {
        Some(question) => question,
        None => pending().await,
    }
}

async fn report(context: &Context, mut progress: watch::Receiver<Progress>) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else { return pending().await };
    let mut reported = 0.0;
    loop {
        let _ = tokio::time::timeout(KEEP_ALIVE_INTERVAL, progress.changed()).await;
        let Progress { done, total, text, .. } = progress.borrow_and_update().clone();
        reported = f64::max(reported + LEAST_PROGRESS, done.unwrap_or_default() as f64);
        let mut notification = ProgressNotificationParam::new(token.clone(), reported);
        notification.total = total.map(|total| f64::max(total as f64, reported));
        notification.message = Some(if text.is_empty() { "Working".into() } else { text });
        // A client that has gone cancels the request anyway.
        let _ = context.peer.notify_progress(notification).await;
        tokio::time::sleep(PROGRESS_INTERVAL).await;
    }
}
