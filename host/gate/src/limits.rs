use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The `[limits]` table of the config.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    guest_timeout_ms: Positive,
    run_timeout_ms: Positive,
    command_timeout_ms: Positive,
    job_timeout_ms: Positive,
    compile_timeout_ms: Positive,
    session_timeout_ms: Positive,
    approval_timeout_ms: Positive,
    plan_timeout_ms: Positive,
    memory_mib: Positive,
    max_component_mib: Positive,
    max_body_mib: Positive,
    max_audit_mib: Positive,
    max_changes_per_run: Positive,
    max_editor_calls_per_run: Positive,
    max_batch_commands: Positive,
    max_queued_calls: Positive,
    output_max_bytes: Positive,
    request_timeout_ms: Positive,
    max_requests_per_run: Positive,
    max_network_mib: Positive,
    max_state_mib: Positive,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            guest_timeout_ms: Positive(10_000),
            run_timeout_ms: Positive(1_800_000),
            command_timeout_ms: Positive(60_000),
            job_timeout_ms: Positive(600_000),
            // A Python component takes about 8 s on two cores; the rest is room for a loaded machine.
            compile_timeout_ms: Positive(120_000),
            session_timeout_ms: Positive(120_000),
            approval_timeout_ms: Positive(300_000),
            plan_timeout_ms: Positive(600_000),
            memory_mib: Positive(256),
            max_component_mib: Positive(64),
            max_body_mib: Positive(32),
            max_audit_mib: Positive(16),
            max_changes_per_run: Positive(10_000),
            max_editor_calls_per_run: Positive(10_000),
            max_batch_commands: Positive(10_000),
            max_queued_calls: Positive(1_000),
            // Under the 25,000 tokens at which Claude Code refuses a result.
            output_max_bytes: Positive(60_000),
            request_timeout_ms: Positive(30_000),
            max_requests_per_run: Positive(100),
            max_network_mib: Positive(32),
            max_state_mib: Positive(8),
        }
    }
}

impl Limits {
    /// The lower of each, except that the larger audit log is kept.
    #[must_use]
    pub fn stricter(self, other: Self) -> Self {
        Self {
            guest_timeout_ms: self.guest_timeout_ms.min(other.guest_timeout_ms),
            run_timeout_ms: self.run_timeout_ms.min(other.run_timeout_ms),
            command_timeout_ms: self.command_timeout_ms.min(other.command_timeout_ms),
            job_timeout_ms: self.job_timeout_ms.min(other.job_timeout_ms),
            compile_timeout_ms: self.compile_timeout_ms.min(other.compile_timeout_ms),
            session_timeout_ms: self.session_timeout_ms.min(other.session_timeout_ms),
            approval_timeout_ms: self.approval_timeout_ms.min(other.approval_timeout_ms),
            plan_timeout_ms: self.plan_timeout_ms.min(other.plan_timeout_ms),
            memory_mib: self.memory_mib.min(other.memory_mib),
            max_component_mib: self.max_component_mib.min(other.max_component_mib),
            max_body_mib: self.max_body_mib.min(other.max_body_mib),
            max_audit_mib: self.max_audit_mib.max(other.max_audit_mib),
            max_changes_per_run: self.max_changes_per_run.min(other.max_changes_per_run),
            max_editor_calls_per_run: self.max_editor_calls_per_run.min(other.max_editor_calls_per_run),
            max_batch_commands: self.max_batch_commands.min(other.max_batch_commands),
            max_queued_calls: self.max_queued_calls.min(other.max_queued_calls),
            output_max_bytes: self.output_max_bytes.min(other.output_max_bytes),
            request_timeout_ms: self.request_timeout_ms.min(other.request_timeout_ms),
            max_requests_per_run: self.max_requests_per_run.min(other.max_requests_per_run),
            max_network_mib: self.max_network_mib.min(other.max_network_mib),
            max_state_mib: self.max_state_mib.min(other.max_state_mib),
        }
    }

    /// A run's own time: sleeping counts, waiting for the Editor does not.
    pub fn guest_timeout(&self) -> Duration {
        self.guest_timeout_ms.millis()
    }

    pub fn run_timeout(&self) -> Duration {
        self.run_timeout_ms.millis()
    }

    pub fn command_timeout(&self) -> Duration {
        self.command_timeout_ms.millis()
    }

    pub fn job_timeout(&self) -> Duration {
        self.job_timeout_ms.millis()
    }

    pub fn compile_timeout(&self) -> Duration {
        self.compile_timeout_ms.millis()
    }

    /// How long an Editor may be silent before it counts as gone.
    pub fn session_timeout(&self) -> Duration {
        self.session_timeout_ms.millis()
    }

    /// How long a change waits for a person.
    pub fn approval_timeout(&self) -> Duration {
        self.approval_timeout_ms.millis()
    }

    /// How long a plan can be applied.
    pub fn plan_timeout(&self) -> Duration {
        self.plan_timeout_ms.millis()
    }

    /// The size at which the audit log starts a new file.
    pub fn audit_bytes(&self) -> usize {
        self.max_audit_mib.mebibytes()
    }

    pub fn memory_bytes(&self) -> usize {
        self.memory_mib.mebibytes()
    }

    pub fn component_bytes(&self) -> usize {
        self.max_component_mib.mebibytes()
    }

    pub fn body_bytes(&self) -> usize {
        self.max_body_mib.mebibytes()
    }

    pub fn changes_per_run(&self) -> usize {
        self.max_changes_per_run.count()
    }

    pub fn editor_calls_per_run(&self) -> usize {
        self.max_editor_calls_per_run.count()
    }

    pub fn batch_commands(&self) -> usize {
        self.max_batch_commands.count()
    }

    pub fn queued_calls(&self) -> usize {
        self.max_queued_calls.count()
    }

    /// One of a tool's HTTP requests, from looking up its host to the end of its response.
    pub fn request_timeout(&self) -> Duration {
        self.request_timeout_ms.millis()
    }

    pub fn requests_per_run(&self) -> usize {
        self.max_requests_per_run.count()
    }

    /// All that a run sends and receives.
    pub fn network_bytes(&self) -> usize {
        self.max_network_mib.mebibytes()
    }

    /// The keys and values of one plugin in one project.
    pub fn state_bytes(&self) -> usize {
        self.max_state_mib.mebibytes()
    }

    /// The text of one reply over MCP.
    pub fn output_bytes(&self) -> usize {
        self.output_max_bytes.count()
    }
}

/// 32 bits, so that no limit can overflow a clock or a size.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(try_from = "i64")]
struct Positive(u32);

impl TryFrom<i64> for Positive {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        match u32::try_from(value) {
            Ok(positive @ 1..) => Ok(Self(positive)),
            _ => Err(format!("a limit is a whole number from 1 to {}", u32::MAX)),
        }
    }
}

impl Positive {
    fn millis(self) -> Duration {
        Duration::from_millis(self.0.into())
    }

    fn count(self) -> usize {
        self.0 as usize
    }

    fn mebibytes(self) -> usize {
        self.count().saturating_mul(1 << 20)
    }
}
