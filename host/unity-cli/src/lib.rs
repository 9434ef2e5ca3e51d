//! Runs allowed calls through Unity's own command line.

mod exit_codes;
mod once;
mod reply;
mod settings;
mod shell;
mod tail;
mod tree;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use scenegate_gate::{Answer, Code, EditorCall, Failure, Limits, pipeline};
use tokio::time::{Instant, timeout_at};

use once::{Budget, Overflow};
use reply::{Ending, Question, Reply};
pub use settings::Settings;
use shell::{Parked, Shell};

/// Calls to one project's Editor wait here, one behind the other. It holds their shell, if one is warm.
type Queue = Arc<tokio::sync::Mutex<Option<Parked>>>;

#[derive(Default)]
pub struct UnityCli {
    queues: Mutex<HashMap<Option<PathBuf>, Queue>>,
}

impl UnityCli {
    /// Dropping the future ends the process that has the call, and all that it started.
    pub async fn run(
        &self,
        settings: &Settings,
        limits: &Limits,
        project: Option<&Path>,
        call: &EditorCall,
    ) -> Result<Answer, Failure> {
        let (tool, project) = (call.command().tool, project.or(settings.project_path()));
        let mut arguments = pipeline::arguments(tool, call.command().parameters).map_err(Failure::invalid)?;
        let is_raw = tool == pipeline::CLI;
        let (time, time_limit) = match is_raw {
            true => (settings.cli_timeout(), "cli_timeout_ms"),
            false => (limits.command_timeout(), "command_timeout_ms"),
        };
        let budget = Budget { limits, deadline: Instant::now() + time, grace: settings.grace() };
        let reply = if is_raw {
            let mut command = settings.command(project)?;
            command.args(arguments).current_dir(project.unwrap_or(Path::new(".")));
            once::run(command, &budget, Overflow::KeepTheEnd).await?
        } else {
            arguments.extend(target(project)?);
            let mut reply = self.ask_editor(settings, project, &arguments, &budget).await?;
            // Before 0.9, the Pipeline package had no groups.
            if tool == pipeline::EVAL && reply.names_no_command() {
                arguments.remove(1);
                reply = self.ask_editor(settings, project, &arguments, &budget).await?;
            }
            reply
        };
        reply.into_outcome(&Question { tool, is_change: call.is_change(), time_limit, is_raw })
    }

    /// Closes the idle shells.
    pub fn close(&self) {
        self.queues.lock().clear();
    }

    async fn ask_editor(
        &self,
        settings: &Settings,
        project: Option<&Path>,
        arguments: &[String],
        budget: &Budget<'_>,
    ) -> Result<Reply, Failure> {
        let queue = self.queue(settings, project, budget.limits)?;
        let parked = timeout_at(budget.deadline, queue.lock()).await.ok().filter(|_| Instant::now() < budget.deadline);
        let mut parked = parked.ok_or_else(|| {
            Failure::new(
                Code::Timeout,
                "Earlier calls kept Unity's CLI past command_timeout_ms. This one was not sent.",
            )
        })?;
        let warm = parked.take().filter(|shell| shell.suits(settings));
        if !settings.keeps_shell() {
            let mut command = settings.command(project)?;
            command.args(arguments);
            return once::run(command, budget, Overflow::Stop).await;
        }
        let arguments = [&["--non-interactive".into()], arguments].concat();
        let mut reply;
        if let Some(warm) = warm
            && let Some(shell) = warm.resume().await
        {
            (reply, *parked) = shell.ask(&arguments, budget).await;
            if reply.ending != Ending::NotSent {
                return Ok(reply);
            }
        }
        (reply, *parked) = Shell::start(settings, project)?.ask(&arguments, budget).await;
        Ok(reply)
    }

    /// Also closes the idle shells that were started with other settings.
    fn queue(&self, settings: &Settings, project: Option<&Path>, limits: &Limits) -> Result<Queue, Failure> {
        let mut queues = self.queues.lock();
        let is_warm = |queue: &Queue| {
            queue.try_lock().is_ok_and(|parked| parked.as_ref().is_some_and(|shell| shell.suits(settings)))
        };
        queues.retain(|_, queue| Arc::strong_count(queue) > 1 || is_warm(queue));
        let queue = queues.entry(project.map(Path::to_owned)).or_default();
        // The map and the running call hold it too.
        if Arc::strong_count(queue) > limits.queued_calls() + 1 {
            return Err(Failure::new(Code::Busy, "Too many calls wait for Unity's CLI (max_queued_calls). Try again."));
        }
        Ok(queue.clone())
    }
}

fn target(project: Option<&Path>) -> Result<Vec<String>, Failure> {
    let mut options = vec!["--format", "json"];
    if let Some(project) = project {
        let path =
            project.to_str().ok_or_else(|| Failure::invalid("Unity's CLI needs a project path that is UTF-8."))?;
        options.extend(["--project-path", path]);
    }
    Ok(options.into_iter().map(str::to_owned).collect())
}
