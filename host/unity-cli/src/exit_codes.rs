//! What the CLI's exit codes and error codes mean.

use scenegate_gate::Code;

pub const NO_SUCH_COMMAND: i64 = 13;

const NO_EDITOR: &str = "no Editor with the Pipeline package answers. Open the project, after `unity pipeline install` \
                         if it lacks the package, and check with unity.status.";

const NOT_READY: [&str; 3] = ["STATUS_NOT_READY", "STATUS_PIPELINE_LOAD_PENDING", "EDITOR_NOT_READY"];

/// How a command failed.
pub struct Exit<'a> {
    pub code: i64,
    /// The first in its envelope.
    pub error_code: Option<&'a str>,
    /// The exit code is the Editor command's, not the CLI's.
    pub is_own: bool,
}

impl Exit<'_> {
    /// Early versions of the CLI have few exit codes, so the envelope's error code counts first.
    pub fn explain(&self) -> (Code, &'static str) {
        match (self.error_code, self.code) {
            (Some("AMBIGUOUS_EDITOR"), _) => (Code::AmbiguousEditor, "several Editors are running. Name the project."),
            (Some("STATUS_NO_INSTANCES" | "STATUS_ALL_UNREACHABLE" | "EDITOR_NOT_RUNNING"), _) => {
                (Code::NoEditor, NO_EDITOR)
            }
            _ if self.says_not_ready() => cli_code(10),
            (_, 102) => cli_code(17),
            (_, 106 | 130 | 141 | 143) => (Code::OutcomeUnknown, "it was cancelled."),
            _ if self.is_own => cli_code(6),
            _ => cli_code(self.code),
        }
    }

    /// Whether the Editor turned the command away. An install lock, a wait or a dialog can also come after the work
    /// has begun. So can a wait for the Editor in a raw command line, such as one that opens a project.
    pub fn proves_nothing_ran(&self, is_raw: bool) -> bool {
        matches!(self.code, 17 | 102) || (self.says_not_ready() && !is_raw)
    }

    fn says_not_ready(&self) -> bool {
        self.error_code.is_some_and(|code| NOT_READY.contains(&code))
    }
}

fn cli_code(exit_code: i64) -> (Code, &'static str) {
    match exit_code {
        2 => (Code::InvalidArguments, "the CLI does not accept these arguments."),
        3 => (Code::ToolFailed, "the CLI is not signed in. Run `unity auth login` in a terminal."),
        4 => (Code::ToolFailed, "something is not installed or set up. `unity doctor` says what."),
        7 => (Code::ToolFailed, "a network request failed."),
        8 => (Code::ToolFailed, "the tests ran, and some failed."),
        9 => (Code::Busy, "another install is under way. Wait until it ends."),
        10 => (Code::Busy, "the Editor is not ready. Wait until unity.status says that it is."),
        11 => (Code::ToolFailed, "what it names was not found."),
        12 => (Code::NoEditor, NO_EDITOR),
        NO_SUCH_COMMAND => (Code::InvalidArguments, "the Editor has no such command. unity.listCommands lists them."),
        14 => (Code::Timeout, "the CLI stopped waiting. Its timeout argument gives it more seconds."),
        15 => (Code::ToolFailed, "the build or job failed."),
        16 => (Code::ToolFailed, "the job is suspended."),
        17 => (Code::Busy, "the Editor is busy. Try again."),
        18 => (Code::Busy, "a dialog is open in the Editor. Ask the user to close it."),
        _ => (Code::ToolFailed, "the command failed."),
    }
}
