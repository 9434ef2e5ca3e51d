//! Keeps a change's files before it is sent, and records what it did. Only `clear.rs` starts this.

use std::sync::Arc;
use std::time::{Duration, Instant};

use scenegate_bridge::{Deliveries, Target};
use scenegate_gate::{
    Answer, CannotRevert, Code, Command, EditorCall, Failure, NotKept, PlannedChange, Progress, Touches, catalogue,
    warnings_of,
};
use scenegate_home::Rules;
use scenegate_home::config::HistoryMode;
use scenegate_home::history::{CallFacts, History, Keeping, ObjectChange};
use scenegate_project::Project;
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;

use crate::context::Context;
use crate::destination::Destination;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// A change that the history follows. Dropping it treats the change as cut off, if it was delivered.
pub struct Followed {
    call: CallFacts,
    /// `None` for a change that touches no file, or whose files could not be kept at all.
    files: Option<Files>,
    /// Why they could not.
    fault: Option<CannotRevert>,
    history: Arc<History>,
    deliveries: (Deliveries, usize),
    session_id: Option<String>,
    /// The call's time limit cannot have run out before this.
    patient_until: Instant,
}

/// Ends a `Keeping` on a thread that may block, however its change ends.
struct Files {
    keeping: Option<Keeping>,
    deliveries: (Deliveries, usize),
}

pub fn touches_of_plan(changes: &[PlannedChange]) -> Touches {
    Touches::of(changes.iter().map(|change| Command { tool: &change.tool, parameters: &change.parameters }))
}

/// Why a change that touches these files could not be reverted. With `waits`, the baseline is taken if it is needed.
pub async fn foresee(context: &Context<'_>, touches: Touches, to: &Destination, waits: bool) -> Option<CannotRevert> {
    if touches.is_empty() {
        return None;
    }
    let project = match project_of(context, to) {
        Ok(project) => project,
        Err(why) => return Some(why),
    };
    let look = move |history: &History, rules: &Rules| {
        if waits && touches.has_unnamed {
            history.take_baseline(&project, &rules.config)?;
        }
        history.foresee(&project, &touches, &rules.config).map_or(Ok(()), Err)
    };
    with_progress(context, to, look).await.err()
}

/// Fails under `history = "required"`.
pub fn check_required(context: &Context<'_>, why: Option<&CannotRevert>) -> Result<(), Failure> {
    let Some(why) = why.filter(|_| context.rules.config.history == HistoryMode::Required) else { return Ok(()) };
    let message = format!(r#"Nothing was sent, because the config has history = "required". {}"#, why.message);
    Err(Failure::new(Code::Refused, message))
}

impl Followed {
    /// Returns once the files are on the disk. `None` while the history is off.
    pub async fn begin(context: &Context<'_>, facts: CallFacts, call: &EditorCall, to: &Destination) -> Option<Self> {
        if context.rules.config.history == HistoryMode::Off {
            return None;
        }
        let (touches, limits) = (Touches::of([call.command()]), &context.rules.policy.limits);
        let deliveries = (context.deliveries.clone(), context.deliveries.count());
        let time_limit = if call.is_job() { limits.job_timeout() } else { limits.command_timeout() };
        let mut followed = Self {
            call: facts.clone(),
            files: None,
            fault: None,
            history: context.services.history.clone(),
            deliveries: deliveries.clone(),
            session_id: to.session_id().map(str::to_owned),
            patient_until: Instant::now() + time_limit,
        };
        if touches.is_empty() {
            return Some(followed);
        }
        let keep = async {
            let project = project_of(context, to)?;
            let facts = CallFacts { project: Some(project.root().to_string_lossy().into()), ..facts };
            let begin = move |history: &History, rules: &Rules| {
                let keeping = history.begin(&project, facts, &touches, time_limit, &rules.config)?;
                Ok(Files { keeping: Some(keeping), deliveries })
            };
            with_progress(context, to, begin).await
        };
        match keep.await {
            Ok(files) => followed.files = Some(files),
            Err(why) => followed.fault = Some(why),
        }
        Some(followed)
    }

    /// As far as that is known before the change is sent.
    pub fn cannot_revert(&self) -> Option<&CannotRevert> {
        self.fault.as_ref().or_else(|| self.files.as_ref()?.keeping.as_ref()?.cannot_revert())
    }

    pub async fn end(
        mut self,
        context: &Context<'_>,
        objects: Vec<ObjectChange>,
        outcome: &mut Result<Answer, Failure>,
    ) {
        if !was_delivered(&self.deliveries) {
            return;
        }
        let foreseen = self.cannot_revert().cloned();
        let is_unknown = outcome.as_ref().is_err_and(|failure| failure.code == Code::OutcomeUnknown);
        let may_still_act = is_unknown && !self.has_been_ended_by_a_reload(context);
        // The gateway may write text itself, and Unity's CLI has a queue of its own.
        let is_queued = self.call.tool != "asset.writeText" && !catalogue::is_cli_tool(&self.call.tool);
        let was_in_order = is_queued && !is_unknown;
        let found = match self.files.take().and_then(|mut files| files.keeping.take()) {
            None => {
                let noted = self.history.note(self.call.clone(), objects, self.fault.take());
                warnings_of(outcome)
                    .extend(noted.err().map(|error| format!("The history lacks this change: {error}.")));
                foreseen
            }
            Some(keeping) if may_still_act => {
                let _ = spawn_blocking(|| drop(keeping)).await;
                foreseen
            }
            Some(mut keeping) => {
                let (tell, told) = tokio::sync::oneshot::channel();
                // The reply does not wait for the drop.
                spawn_blocking(move || drop(tell.send(keeping.finish(objects, was_in_order))));
                told.await.unwrap_or(foreseen)
            }
        };
        found.into_iter().for_each(|why| context.cannot_revert.note(why));
    }

    /// For a call whose outcome is unknown. Leaving one open that is over would give it a person's next edits.
    fn has_been_ended_by_a_reload(&self, context: &Context<'_>) -> bool {
        let same = Target {
            session_id: self.session_id.as_deref(),
            folder: None,
            product_name: &|| None,
            needs_folder: false,
        };
        Instant::now() < self.patient_until && self.session_id.is_some() && context.services.bridge.peek(same).is_some()
    }
}

impl Drop for Followed {
    fn drop(&mut self) {
        if self.fault.is_some() && was_delivered(&self.deliveries) {
            // Its caller has left, so there is nobody to tell of an error.
            let _ = self.history.note(self.call.clone(), Vec::new(), self.fault.take());
        }
    }
}

impl Drop for Files {
    fn drop(&mut self) {
        let was_delivered = was_delivered(&self.deliveries);
        if let Some((keeping, runtime)) = self.keeping.take().zip(Handle::try_current().ok()) {
            runtime.spawn_blocking(move || if was_delivered { drop(keeping) } else { keeping.cancel() });
        }
    }
}

fn was_delivered((deliveries, before): &(Deliveries, usize)) -> bool {
    deliveries.count() > *before
}

fn project_of(context: &Context<'_>, destination: &Destination) -> Result<Project, CannotRevert> {
    if context.rules.config.history == HistoryMode::Off {
        return Err(CannotRevert::new(NotKept::HistoryOff, r#"the config has history = "off""#));
    }
    let unseen = |why: String| CannotRevert::new(NotKept::ProjectUnseen, why);
    let folder = destination.folder.as_deref().ok_or_else(|| unseen("it is not known where its project is".into()))?;
    let not_here = |_| unseen(format!("the gateway sees no Unity project at {} ([path_map])", folder.display()));
    Some(folder)
        .filter(|folder| folder.is_absolute())
        .ok_or(())
        .and_then(|folder| context.open_project(folder).map_err(drop))
        .map_err(not_here)
}

/// Runs blocking work, and meanwhile tells the caller how far the project's baseline is.
async fn with_progress<T: Send + 'static>(
    context: &Context<'_>,
    destination: &Destination,
    work: impl FnOnce(&History, &Rules) -> Result<T, CannotRevert> + Send + 'static,
) -> Result<T, CannotRevert> {
    let (history, rules) = (context.services.history.clone(), context.rules.clone());
    let mut work = spawn_blocking(move || work(&history, &rules));
    loop {
        if let Ok(ended) = tokio::time::timeout(PROGRESS_INTERVAL, &mut work).await {
            return ended.unwrap_or_else(|error| Err(CannotRevert::new(NotKept::FileError, error)));
        }
        let baselines = context.services.history.progress();
        if let Some(own) = baselines.iter().find(|baseline| Some(&baseline.project) == destination.project().as_ref()) {
            let (done, total) = (Some(own.done), Some(own.total));
            context.tell(Progress { done, total, ..Progress::saying("Keeping the project's files for the history") });
        }
    }
}
