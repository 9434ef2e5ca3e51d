//! What the CLI's exit codes and error codes mean.

use scenegate_gate::Code;

pub const NO_SUCH_COMMAND: i64 = 13;

const NO_EDITOR: &str = "no Editor with the Pipeline package answers. Open the project, after `unity pipeline install` \
                         if it lacks the package, and check with unity.status.";

/// Early versions of the CLI have few exit codes, so the envelope's error code counts first.
/// `is_own`: the exit code is the Editor command's, not the CLI's.
pub fn explain(exit_code: i64, error_code: Option<&str>, is_own: bool) -> (Code, &'static str) {
    match (error_code, exit_code) {
        (Some("AMBIGUOUS_EDITOR"), _) => (Code::AmbiguousEditor, "several Editors are running. Name the project."),
        (Some("STATUS_NO_INSTANCES" | "STATUS_ALL_UNREACHABLE" | "EDITOR_NOT_RUNNING"), _) => {
            (Code::NoEditor, NO_EDITOR)
        }
        (Some("STATUS_NOT_READY" | "STATUS_PIPELINE_LOAD_PENDING" | "EDITOR_NOT_READY"), _) => cli_code(10),
        (_, 102) => cli_code(17),
        (_, 106 | 130 | 141 | 143) => (Code::OutcomeUnknown, "it was cancelled."),
        _ if is_own => cli_code(6),
        _ => cli_code(exit_code),
    }
}

fn cli_code(exit_code: i64) -> (Code, &'static str) {
    match exit_code {
        2 => (Code::InvalidArguments, "the CLI does not accept these arguments."),
        3 => (Code::ToolFailed, "the CLI is not signed in. Run `unity auth login` in a terminal."),
        4 => (Code::ToolFailed, "something is not installed or set up. `unity doctor` says what."),
        7 => (Code::ToolFailed, "a network request failed."),
        8 => (Code::ToolFailed, "the tests ran, and some failed."),
        9 => (Code::Busy, "another install is under way. Try again when it ends."),
        10 => (Code::Busy, "the Editor is not ready. Try again when unity.status says that it is."),
        11 => (Code::ToolFailed, "what it names was not found."),
        12 => (Code::NoEditor, NO_EDITOR),
        NO_SUCH_COMMAND => (Code::InvalidArguments, "the Editor has no such command. unity.listCommands lists them."),
        14 => (Code::Timeout, "the CLI stopped waiting. Its timeout argument gives it more seconds."),
        15 => (Code::ToolFailed, "the build or job failed."),
        16 => (Code::ToolFailed, "the job is suspended."),
        17 => (Code::Busy, "the Editor is busy. Try again."),
        18 => (Code::Busy, "a dialog is open in the Editor. Close it, and try again."),
        _ => (Code::ToolFailed, "the command failed."),
    }
}
