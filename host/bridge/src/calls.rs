//! A call's way to an Editor and back. A change is delivered at most once.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use scenegate_gate::{Answer, Code, EditorCall, Failure, catalogue, stock, warnings_of};
use scenegate_system::{Secret, new_id};
use serde::Serialize;
use serde_json::json;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};

use crate::registry::{Registry, STOPPING};
use crate::{Bridge, Deliveries, Editor, features};

/// The add-on is told to give up this much earlier, so that its word "never started" still arrives in time.
const EXPIRY_MARGIN: Duration = Duration::from_millis(250);

/// Tells our add-on that a change belongs to a plugin's run, whose changes are one Undo step.
#[derive(Clone, Serialize)]
pub struct RunMark {
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<usize>,
    pub ends: bool,
}

impl RunMark {
    pub fn new(name: &str) -> Self {
        Self { id: new_id("run"), name: name.into(), step: None, ends: false }
    }
}

pub(crate) struct Pending {
    pub session_id: String,
    pub nonce: Secret,
    pub tool: String,
    pub is_change: bool,
    pub delivered: bool,
    /// The poll's reply, without its closing brace.
    command: String,
    /// Checked for the stock add-on's parser, so that either add-on may get it.
    suits_stock: bool,
    /// The add-on can be replaced while a call waits.
    needs_features: Vec<String>,
    follows_guess: bool,
    deliveries: Deliveries,
    queued_at: Instant,
    deadline: Instant,
    reply: oneshot::Sender<Result<Answer, Failure>>,
}

/// Takes the call back when its caller stops waiting.
struct Withdrawal<'a> {
    bridge: &'a Bridge,
    id: &'a str,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        self.bridge.registry.lock().take(self.id);
    }
}

impl Editor {
    /// Fails if this Editor's add-on would misread the call; else gives the caller's warnings.
    pub fn check(&self, call: &EditorCall) -> Result<Vec<String>, Failure> {
        if catalogue::is_cli_tool(call.command().tool) {
            return Err(Failure::invalid("A tool of Unity's own CLI cannot be sent to an add-on."));
        }
        if let Some(command) = call.command().flatten().iter().find(|command| catalogue::is_saved_tool(command.tool)) {
            let tool = command.tool;
            return Err(Failure::invalid(format!(
                "{tool} reads the saved files, so it cannot be in a batch for Unity. Call it on its own."
            )));
        }
        features::check(call, &self.features)?;
        if self.is_stock { stock::check(call) } else { Ok(Vec::new()) }
    }

    /// Only our add-on lists features, and only since its first release.
    pub fn lists_features(&self) -> bool {
        !self.features.is_empty()
    }

    /// Whether its add-on holds a change to the paths that it is sent.
    pub fn confines_changes(&self) -> bool {
        self.offers(features::WRITE_PATHS)
    }

    /// Whether its add-on has announced this newer tool or feature.
    pub fn offers(&self, feature: &str) -> bool {
        self.features.iter().any(|own| own == feature)
    }
}

impl Bridge {
    /// Queues the call and waits for its result. Dropping the future withdraws a call that is still queued.
    pub async fn send(
        &self,
        editor: &Editor,
        call: &EditorCall,
        run: Option<&RunMark>,
        deliveries: &Deliveries,
    ) -> Result<Answer, Failure> {
        let stock_warnings = editor.check(call)?;
        let limits = self.limits();
        let (timeout, limit_name) = match call.is_job() {
            true => (limits.job_timeout(), "job_timeout_ms"),
            false => (limits.command_timeout(), "command_timeout_ms"),
        };
        let id = new_id("call");
        let (mut pending, mut reply) = Pending::new(&id, editor, call, deliveries, timeout);
        if let Some(run) = run {
            pending.command += &format!(r#","run":{}"#, json!(run));
        }
        if editor.confines_changes() && !call.confinements().is_empty() {
            pending.command += &format!(r#","confinement":{}"#, json!(call.confinements()));
            pending.needs_features.push(features::WRITE_PATHS.into());
        }
        let deadline = pending.deadline;
        self.registry.lock().enqueue(&id, pending, limits.queued_calls())?;
        let _withdrawal = Withdrawal { bridge: self, id: &id };

        let received = match timeout_at(deadline, &mut reply).await {
            Ok(received) => received,
            Err(_) => {
                self.registry.lock().time_out(&id, &format!("{timeout:?} ({limit_name})"));
                reply.await
            }
        };
        let mut outcome = received.unwrap_or_else(|_| Err(Failure::new(Code::OutcomeUnknown, "The call was lost.")));
        warnings_of(&mut outcome).extend(stock_warnings);
        outcome
    }
}

impl Pending {
    fn new(
        id: &str,
        editor: &Editor,
        call: &EditorCall,
        deliveries: &Deliveries,
        timeout: Duration,
    ) -> (Self, oneshot::Receiver<Result<Answer, Failure>>) {
        let nonce = Secret::generate();
        let command = call.command();
        let created_at = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let (reply, receiver) = oneshot::channel();
        let now = Instant::now();
        let pending = Self {
            command: format!(
                r#"{{"toolCallId":"{id}","tool":{},"arguments":{},"createdAt":{created_at},"nonce":"{}""#,
                json!(command.tool),
                json!(command.parameters),
                nonce.expose()
            ),
            session_id: editor.session_id.clone(),
            nonce,
            tool: command.tool.into(),
            is_change: call.is_change(),
            delivered: false,
            suits_stock: editor.is_stock,
            needs_features: features::needed_by(call),
            follows_guess: editor.was_the_only_one && !call.is_change(),
            deliveries: deliveries.clone(),
            queued_at: now,
            deadline: now + timeout,
            reply,
        };
        (pending, receiver)
    }

    pub fn finish(self, outcome: Result<Answer, Failure>) {
        // The caller may have stopped waiting.
        let _ = self.reply.send(outcome);
    }

    /// `code` holds unless this is a delivered change. `why` completes "… because".
    pub fn fail(self, code: Code, why: &str) {
        let tool = &self.tool;
        let failure = match (self.delivered, self.is_change) {
            (true, true) => Failure::new(
                Code::OutcomeUnknown,
                format!(
                    "{tool} was delivered, and may have run. Its result is not known, because {why}. Check the project before you repeat it."
                ),
            ),
            (true, false) => Failure::new(code, format!("{tool} got no result, because {why}. It is safe to repeat.")),
            (false, _) => Failure::new(code, format!("{tool} was not delivered and will not run, because {why}.")),
        };
        self.finish(Err(failure));
    }
}

impl Registry {
    fn enqueue(&mut self, id: &str, mut pending: Pending, max_queued: usize) -> Result<(), Failure> {
        let not_sent = |code, why: &str| Failure::new(code, format!("{} was not sent, because {why}.", pending.tool));
        let gone =
            if self.closed { STOPPING } else { "its Editor has gone. `scenegate sessions` lists those connected" };
        let session =
            self.follow(&pending.session_id).filter(|session| pending.suits_stock || session.addon().is_some());
        let session = session.ok_or_else(|| not_sent(Code::NoEditor, gone))?;
        if session.queue.len() >= max_queued {
            let why = format!("{max_queued} calls already wait for this Editor (max_queued_calls). Try again later");
            return Err(not_sent(Code::Busy, &why));
        }
        let session_id = session.id.clone();
        pending.session_id.clone_from(&session_id);
        self.calls.insert(id.into(), pending);
        if let Some(session) = self.get_mut(&session_id) {
            session.queue.push_back(id.into());
            session.wake.notify_waiters();
        }
        Ok(())
    }

    /// Marks the session's next call as delivered, and gives the poll's reply.
    pub fn deliver(&mut self, session_id: &str) -> Option<String> {
        let session = self.sessions.iter_mut().find(|session| session.id == session_id)?;
        let (now, offered) = (Instant::now(), session.features());
        while let Some(id) = session.queue.pop_front() {
            // An overdue or withdrawn call stays undelivered, as does one that the add-on would misread.
            let is_wanted = |pending: &&mut Pending| {
                let is_understood = pending.needs_features.iter().all(|feature| offered.contains(feature));
                is_understood && pending.deadline > now && pending.deliveries.try_add()
            };
            let Some(pending) = self.calls.get_mut(&id).filter(is_wanted) else { continue };
            pending.delivered = true;
            let remaining = pending.deadline - now;
            let expires_in = (remaining - EXPIRY_MARGIN.min(remaining / 4)).as_millis();
            return Some(match session.addon() {
                Some(_) => format!(r#"{},"expiresInMs":{expires_in}}}"#, pending.command),
                None => format!("{}}}", pending.command),
            });
        }
        None
    }

    pub fn take(&mut self, id: &str) -> Option<Pending> {
        let pending = self.calls.remove(id)?;
        if let Some(session) = self.get_mut(&pending.session_id).filter(|_| !pending.delivered) {
            session.queue.retain(|queued| queued != id);
        }
        Some(pending)
    }

    /// Oldest first.
    pub fn calls_of(&self, session_id: &str) -> Vec<String> {
        let mut calls: Vec<_> = self.calls.iter().filter(|(_, pending)| pending.session_id == session_id).collect();
        calls.sort_by_key(|(_, pending)| pending.queued_at);
        calls.into_iter().map(|(id, _)| id.clone()).collect()
    }

    pub fn has_call_in_flight(&self, session_id: &str) -> bool {
        self.calls.values().any(|pending| pending.delivered && pending.session_id == session_id)
    }

    pub fn abandon(&mut self, id: &str, why: &str) {
        if let Some(pending) = self.take(id) {
            pending.fail(Code::NoEditor, why);
        }
    }

    fn time_out(&mut self, id: &str, limit: &str) {
        if let Some(pending) = self.take(id) {
            let state = self.get(&pending.session_id).map_or("has gone".into(), |session| session.state().1);
            pending.fail(Code::Timeout, &format!("{limit} passed. The Editor {state}"));
        }
    }

    /// After our add-on resumes: a delivered call that its journal does not hold never started.
    pub fn requeue_unheld(&mut self, session_id: &str) {
        let held = self.get(session_id).and_then(|session| session.addon()).map(|addon| addon.held_calls.clone());
        let Some(held) = held else { return };
        for id in self.calls_of(session_id).into_iter().rev() {
            if self.calls.get(&id).is_some_and(|pending| pending.delivered) && !held.contains(&id) {
                self.put_first(id, session_id);
            }
        }
    }

    /// Moves to the new session each call that cannot run twice or in the wrong project, and fails the rest.
    pub fn hand_over(&mut self, old_id: &str, new_id: &str, is_proven: bool) {
        let heir = self.follow(new_id).map(|heir| (heir.id.clone(), heir.addon().is_some()));
        for id in self.calls_of(old_id).into_iter().rev() {
            let may_move = |(_, is_ours): &&(String, bool)| {
                self.calls.get(&id).is_some_and(|pending| {
                    let may_have_run = pending.delivered && pending.is_change;
                    !may_have_run && (is_proven || pending.follows_guess) && (pending.suits_stock || *is_ours)
                })
            };
            match heir.as_ref().filter(may_move) {
                Some((heir_id, _)) => self.put_first(id, heir_id),
                None => self.abandon(&id, &format!("the Editor reloaded, and seems to be the session {new_id} now")),
            }
        }
    }

    fn put_first(&mut self, id: String, session_id: &str) {
        let Some(pending) = self.take(&id) else { return };
        self.calls.insert(id.clone(), Pending { session_id: session_id.into(), delivered: false, ..pending });
        if let Some(session) = self.get_mut(session_id) {
            session.queue.push_front(id);
            session.wake.notify_waiters();
        }
    }
}
