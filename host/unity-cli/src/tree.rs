//! A process and all that it starts, which end when their owner lets go.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use scenegate_gate::{Code, Failure};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::runtime::Handle;

pub struct Tree {
    /// `None` once released.
    members: Option<Members>,
    grace: Duration,
}

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

/// Kills them when dropped, so that none outlives a gateway that stops during the grace period.
struct Members {
    child: Box<dyn ChildWrapper>,
    is_spared: bool,
}

impl Tree {
    pub fn spawn(mut command: Command, grace: Duration) -> Result<(Self, Pipes), Failure> {
        let program = command.as_std().get_program().to_owned();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self::try_spawn(command.into(), grace).map_err(|error| match error.kind() {
            io::ErrorKind::ArgumentListTooLong => {
                Failure::new(Code::LimitExceeded, "The arguments are too long for a command line, so nothing ran.")
            }
            _ => Failure::new(Code::NoEditor, format!("Unity's CLI, {}, did not start: {error}.", program.display())),
        })
    }

    fn try_spawn(mut command: CommandWrap, grace: Duration) -> io::Result<(Self, Pipes)> {
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn()?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let tree = Self { members: Some(Members { child, is_spared: false }), grace };
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        Ok((tree, Pipes { stdin, stdout, stderr }))
    }

    /// Waits for the first process alone.
    pub async fn exit(&mut self) -> Option<ExitStatus> {
        self.members.as_mut()?.child.inner_mut().wait().await.ok()
    }

    /// Leaves running what the program started, such as the Editor that `unity open` launches.
    pub fn release(mut self) {
        if let Some(mut members) = self.members.take() {
            members.is_spared = true;
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let (Some(members), Ok(runtime), grace) = (self.members.take(), Handle::try_current(), self.grace) else {
            return;
        };
        // Until it is waited for, the first process holds the group's id, so the later kill can reach no stranger.
        if members.child.id().is_some() && members.ask_to_stop() {
            runtime.spawn(async move {
                tokio::time::sleep(grace).await;
                drop(members);
            });
        }
    }
}

impl Members {
    #[cfg(unix)]
    fn ask_to_stop(&self) -> bool {
        const SIGTERM: i32 = 15;
        self.child.signal(SIGTERM).is_ok()
    }

    #[cfg(not(unix))]
    fn ask_to_stop(&self) -> bool {
        false
    }
}

impl Drop for Members {
    fn drop(&mut self) {
        if !self.is_spared {
            let _ = self.child.start_kill();
        }
    }
}
