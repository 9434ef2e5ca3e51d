//! Attends a request while it runs: progress, cancellation, a person's approval, and the client's patience.

use std::convert::Infallible;
use std::future::{pending, ready};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ProgressNotificationParam};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use scenegate_gate::{Progress, Question};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use super::Server;
use super::elicitation::{self, Manner};
use super::handles::{CANCEL, Handles, WAIT};
use super::output::is_error;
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
    /// Set when the call runs by itself, and this only waits for it.
    pub handle: Option<String>,
}

/// Why a request is answered before its call has ended.
enum Interruption<'a> {
    Question(Box<Question>),
    OutOfPatience(&'a Handles),
}

impl Running {
    pub fn new(reply: BoxFuture<'static, Option<Value>>, progress: watch::Sender<Progress>) -> Self {
        Self { reply, progress, handle: None }
    }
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
        let manner = Manner::of(context).filter(|_| self.attachment.can_answer());
        let began = Instant::now();
        let interruption = async {
            // A plugin's run can be asked about more than once. While its user is asked, a request stays open.
            loop {
                let waiting = tokio::select! {
                    waiting = approval_in(running.progress.subscribe(), last_asked.take()), if manner.is_some() => waiting,
                    handles = self.out_of_patience(began) => return Interruption::OutOfPatience(handles),
                };
                if manner == Some(Manner::Result) {
                    return Interruption::Question(waiting.into());
                }
                self.ask(&waiting, context, &mut open_question).await;
                last_asked = Some(waiting.id);
            }
        };
        let reply = tokio::select! {
            reply = unless_cancelled(context, &mut running.reply) => reply,
            never = report(context, running.progress.subscribe()) => match never {},
            interruption = interruption => match interruption {
                Interruption::Question(waiting) => return Ok(self.parked.park(&request, running, &waiting)?.into()),
                Interruption::OutOfPatience(handles) => Ok(Some(handles.detach(running))),
            },
        };
        elicitation::withdraw(open_question, context).await;
        let reply = reply?.ok_or_else(|| ErrorData::invalid_params(super::tools::unknown(&request.name), None))?;
        let cap = self.output_cap(is_error(&reply));
        Ok(self.output.tool_result(reply, cap).await.into())
    }

    async fn out_of_patience(&self, began: Instant) -> &Handles {
        let Some(handles) = &self.handles else { return pending().await };
        sleep_until(began + handles.patience).await;
        handles
    }

    fn start(&self, request: &CallToolRequestParams) -> Running {
        let (server, name, arguments) = (self.clone(), request.name.clone(), request.arguments.clone());
        let progress = watch::Sender::new(Progress::default());
        if let Some(handles) = self.handles.as_ref().filter(|_| [WAIT, CANCEL].contains(&&*name)) {
            let refusal = |failure| Running::new(ready(Some(failed(failure))).boxed(), progress);
            return handles.rejoin(&name, arguments.unwrap_or_default()).unwrap_or_else(refusal);
        }
        let sender = Some(progress.clone());
        let reply = async move {
            let outcome = server.run_tool(&name, arguments.unwrap_or_default(), sender).await?;
            Some(outcome.unwrap_or_else(failed))
        };
        Running::new(reply.boxed(), progress)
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
