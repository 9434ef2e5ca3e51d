//! Confirmed changes that wait for a person.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use scenegate_gate::{Approver, Code, Failure, Question};
use serde::Serialize;
use serde_json::json;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, timeout_at};

use crate::record::Recorder;
use crate::standing::{Scope, Standing, StandingApproval};

/// More than a person would read.
const MAX_WAITING: usize = 100;

pub struct Approvals {
    /// `None` unless this is the running gateway, the only one that a person can reach. Oldest first.
    waiting: Mutex<Option<Vec<Waiting>>>,
    /// The latest questions that no longer wait, by id.
    ended: Mutex<VecDeque<(String, Ending)>>,
    pub(crate) standing: Standing,
    news: watch::Sender<()>,
    recorder: Arc<Recorder>,
}

/// Why a question no longer waits.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Approved,
    Denied,
    Expired,
    /// Its caller left, or the gateway is stopping.
    Withdrawn,
}

pub(crate) enum PersonsAnswer {
    Approved(Approver),
    Standing(StandingApproval),
    Denied(Approver),
}

struct Waiting {
    question: Question,
    /// That of its call in the audit log.
    call_id: String,
    /// `None` if no approval of it may stand.
    scope: Option<Scope>,
    deadline: Instant,
    answer: oneshot::Sender<PersonsAnswer>,
}

/// A question that has been put. Dropping it takes the question back.
pub(crate) struct Asked<'a> {
    approvals: &'a Approvals,
    id: String,
    limit: Duration,
    deadline: Instant,
    answered: oneshot::Receiver<PersonsAnswer>,
    ending: Ending,
}

impl Approvals {
    pub(crate) fn new(news: watch::Sender<()>, recorder: Arc<Recorder>) -> Self {
        Self { waiting: Mutex::default(), ended: Mutex::default(), standing: Standing::default(), news, recorder }
    }

    pub(crate) fn open(&self) {
        self.waiting.lock().get_or_insert_default();
    }

    pub(crate) fn close(&self) {
        self.waiting.lock().take();
    }

    pub fn count(&self) -> usize {
        self.waiting.lock().as_ref().map_or(0, Vec::len)
    }

    pub fn waiting(&self) -> Vec<Question> {
        let as_of_now = |waiting: &Waiting| {
            let left = waiting.deadline.saturating_duration_since(Instant::now());
            Question { expires_in_ms: left.as_millis() as u64, ..waiting.question.clone() }
        };
        self.waiting.lock().iter().flatten().map(as_of_now).collect()
    }

    /// The audit log's ids of the calls that wait.
    pub fn waiting_calls(&self) -> Vec<String> {
        self.waiting.lock().iter().flatten().map(|waiting| waiting.call_id.clone()).collect()
    }

    pub fn ended(&self) -> Vec<(String, Ending)> {
        self.ended.lock().iter().cloned().collect()
    }

    pub fn answer(&self, id: &str, approve: bool, by: Approver) -> Result<(), Failure> {
        let mut waiting = self.waiting.lock();
        let waiting = waiting.as_mut().ok_or_else(gone)?;
        let (index, call) =
            waiting.iter().enumerate().find(|(_, call)| call.question.id == id.trim()).ok_or_else(gone)?;
        if by == Approver::Elicitation && !call.question.by_elicitation {
            return Err(Failure::new(Code::Refused, "Elicitation counts only with approval_by_elicitation = true."));
        }
        let answer = if approve { PersonsAnswer::Approved(by) } else { PersonsAnswer::Denied(by) };
        waiting.remove(index).answer.send(answer).map_err(|_| gone())
    }

    /// Approves a waiting call, and for `minutes` every call of its tool by its token in its project.
    pub fn approve_for(&self, id: &str, minutes: u32, by: Approver) -> Result<StandingApproval, Failure> {
        let mut waiting = self.waiting.lock();
        let waiting = waiting.as_mut().ok_or_else(gone)?;
        let call = waiting.iter().find(|call| call.question.id == id.trim()).ok_or_else(gone)?;
        let never = "Nothing was approved: a batch, a plan and @code are approved one call at a time.";
        let scope = call.scope.clone().ok_or_else(|| Failure::invalid(never))?;
        let standing = self.standing.grant(scope.clone(), &call.question, minutes, by)?;
        self.recorder.log.record_edit(by, "standing.add", &json!(standing));
        for call in waiting.extract_if(.., |call| call.scope.as_ref() == Some(&scope)) {
            // Its caller may have left.
            let _ = call.answer.send(PersonsAnswer::Standing(standing.clone()));
        }
        Ok(standing)
    }

    pub fn standing(&self) -> Vec<StandingApproval> {
        self.standing.list()
    }

    pub fn revoke_standing(&self, id: &str, by: Approver) -> Result<StandingApproval, Failure> {
        let standing = self.standing.revoke(id)?;
        self.recorder.log.record_edit(by, "standing.revoke", &json!(standing));
        self.news.send_replace(());
        Ok(standing)
    }

    /// Fails if no question could be put now, which spares the work of its preview.
    pub(crate) fn check_room(&self) -> Result<(), Failure> {
        with_room(&mut self.waiting.lock()).map(drop)
    }

    pub(crate) fn ask(&self, question: Question, scope: Option<Scope>, call_id: &str) -> Result<Asked<'_>, Failure> {
        let (id, limit) = (question.id.clone(), Duration::from_millis(question.expires_in_ms));
        let ((answer, answered), deadline) = (oneshot::channel(), Instant::now() + limit);
        with_room(&mut self.waiting.lock())?.push(Waiting {
            question,
            call_id: call_id.into(),
            scope,
            deadline,
            answer,
        });
        self.news.send_replace(());
        Ok(Asked { approvals: self, id, limit, deadline, answered, ending: Ending::Withdrawn })
    }
}

fn with_room(waiting: &mut Option<Vec<Waiting>>) -> Result<&mut Vec<Waiting>, Failure> {
    match waiting {
        None => Err(refusal("it needs a person's approval, which only a running gateway can ask for")),
        Some(waiting) if waiting.len() >= MAX_WAITING => {
            Err(Failure::new(Code::Busy, "Nothing was run: too many calls already wait for approval."))
        }
        Some(waiting) => Ok(waiting),
    }
}

impl Asked<'_> {
    pub async fn answer(mut self) -> Result<PersonsAnswer, Failure> {
        match timeout_at(self.deadline, &mut self.answered).await {
            Ok(Ok(answer)) => {
                self.ending =
                    if matches!(answer, PersonsAnswer::Denied(_)) { Ending::Denied } else { Ending::Approved };
                Ok(answer)
            }
            Ok(Err(_)) => Err(refusal("the gateway shut down before anyone approved it")),
            Err(_) => {
                self.ending = Ending::Expired;
                Err(refusal(&format!(
                    "nobody approved it within {:?} (approval_timeout_ms). A person approves with `scenegate approve` or \
                     in `scenegate console`",
                    self.limit
                )))
            }
        }
    }
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        let Approvals { waiting, ended, news, .. } = self.approvals;
        waiting.lock().iter_mut().for_each(|waiting| waiting.retain(|other| other.question.id != self.id));
        let mut ended = ended.lock();
        ended.push_front((std::mem::take(&mut self.id), self.ending));
        ended.truncate(MAX_WAITING);
        news.send_replace(());
    }
}

fn gone() -> Failure {
    Failure::invalid("No call with that id is waiting. It may have expired, or been answered or cancelled.")
}

pub(crate) fn refusal(why: &str) -> Failure {
    Failure::new(Code::Refused, format!("The call was refused, and nothing was run: {why}."))
}
