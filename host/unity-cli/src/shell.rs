//! A warm `unity shell --protocol ndjson`: one line of JSON each way for each request.

use std::path::Path;

use scenegate_gate::Failure;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, sleep_until, timeout};

use crate::Settings;
use crate::once::{Budget, LAST_OUTPUT_WAIT};
use crate::reply::{Ending, Reply};
use crate::tail::Tail;
use crate::tree::Tree;

pub struct Shell {
    tree: Tree,
    lines: Lines,
    stderr: ChildStderr,
    settings: Settings,
}

struct Lines {
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    requests: u64,
}

/// A shell between calls. It closes when it has been idle for too long, or when this is dropped.
pub struct Parked {
    wake: oneshot::Sender<()>,
    task: JoinHandle<Option<Shell>>,
    settings: Settings,
}

impl Shell {
    pub fn start(settings: &Settings, project: Option<&Path>) -> Result<Self, Failure> {
        let mut command = settings.command(project)?;
        command.args(["shell", "--protocol", "ndjson", "--no-banner", "--quiet"]);
        let (tree, pipes) = Tree::spawn(command, settings.grace())?;
        let lines = Lines { stdin: pipes.stdin, stdout: BufReader::new(pipes.stdout), requests: 0 };
        Ok(Self { tree, lines, stderr: pipes.stderr, settings: settings.clone() })
    }

    /// A request cannot be cancelled alone, so the shell comes back only if it answered this one by its id.
    pub async fn ask(mut self, arguments: &[String], budget: &Budget<'_>) -> (Reply, Option<Parked>) {
        let mut errors = Tail::new(budget.limits.output_bytes());
        let mut reply = Reply::new(Ending::ShellEnded);
        let last_words = async {
            tokio::select! {
                _ = self.tree.exit() => {}
                () = async { errors.read_all(&mut self.stderr).await; std::future::pending().await } => {}
            }
            sleep(LAST_OUTPUT_WAIT).await;
        };
        let is_in_step = tokio::select! {
            is_in_step = self.lines.exchange(arguments, budget.limits.body_bytes(), &mut reply) => is_in_step,
            () = last_words => false,
            () = sleep_until(budget.deadline) => {
                reply.ending = Ending::TimedOut;
                false
            }
        };
        if matches!(reply.ending, Ending::ShellEnded | Ending::NotSent) {
            let _ = timeout(LAST_OUTPUT_WAIT, errors.read_all(&mut self.stderr)).await;
        }
        reply.keep_streams(&mut Tail::of(reply.stdout.as_bytes(), budget.limits.output_bytes()), &mut errors);
        (reply, is_in_step.then(|| self.park()))
    }

    fn park(mut self) -> Parked {
        let (wake, woken) = oneshot::channel();
        let settings = self.settings.clone();
        let task = tokio::spawn(async move {
            let is_wanted = tokio::select! {
                biased;
                _ = self.tree.exit() => false,
                woken = woken => woken.is_ok(),
                () = sleep(self.settings.shell_idle()) => false,
            };
            if is_wanted {
                return Some(self);
            }
            tokio::spawn(self.close());
            None
        });
        Parked { wake, task, settings }
    }

    /// The end of its input asks a shell to exit.
    async fn close(mut self) {
        drop(self.lines.stdin);
        let _ = timeout(self.settings.grace(), self.tree.exit()).await;
    }
}

impl Parked {
    /// False if it has ended, or was started with other settings.
    pub fn suits(&self, settings: &Settings) -> bool {
        !self.task.is_finished() && self.settings == *settings
    }

    pub async fn resume(self) -> Option<Shell> {
        self.wake.send(()).ok()?;
        self.task.await.ok()?
    }
}

impl Lines {
    /// Fills in the reply. True if the next line that the shell writes will belong to the next request.
    async fn exchange(&mut self, arguments: &[String], limit: usize, reply: &mut Reply) -> bool {
        self.requests += 1;
        let id = format!("scenegate-{}", self.requests);
        if self.stdin.write_all(format!("{}\n", json!({"id": id, "argv": arguments})).as_bytes()).await.is_err() {
            reply.ending = Ending::NotSent;
            return false;
        }
        let mut stdout = (&mut self.stdout).take(limit as u64);
        let mut line = Vec::new();
        while stdout.read_until(b'\n', &mut line).await.is_ok() && line.ends_with(b"\n") {
            let text = String::from_utf8_lossy(&line);
            match serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}')) {
                Ok(frame) if frame.get("exitCode").is_some() && frame.get("id").is_some_and(|given| *given == *id) => {
                    reply.take_frame(frame);
                    return true;
                }
                Ok(frame) if frame.get("exitCode").is_some() && frame.get("envelope").is_some() => {
                    // The shell answers a line that it cannot read with a frame that has no id.
                    if frame.get("id").is_none_or(Value::is_null) {
                        reply.take_frame(frame);
                        return false;
                    }
                    reply.skipped_lines += 1;
                }
                Ok(value) => reply.values.push(value),
                Err(_) if text.trim().is_empty() => {}
                Err(_) => {
                    reply.skipped_lines += 1;
                    reply.stdout += &text;
                }
            }
            line.clear();
        }
        if stdout.limit() == 0 {
            reply.ending = Ending::Flooded;
        }
        false
    }
}
