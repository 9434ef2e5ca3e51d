use scenegate_gate::{Code, Failure, Limits, PlannedCall, PlannedChange};
use serde_json::json;

/// The changes that a request has asked for while planning.
#[derive(Default)]
pub struct PlannedChanges {
    changes: Vec<PlannedChange>,
    bytes: usize,
    /// A tool may ignore the error and go on, which would leave half a plan.
    overflow: Option<Failure>,
}

impl PlannedChanges {
    pub fn add(&mut self, call: &PlannedCall, limits: &Limits) -> Result<(), Failure> {
        let changes = call.changes();
        self.bytes += json!(changes).to_string().len();
        let most = limits.changes_per_run().min(limits.batch_commands());
        if self.changes.len() + changes.len() > most || self.bytes > limits.body_bytes() {
            let message = format!("A plan holds at most {most} changes (max_changes_per_run), within max_body_mib.");
            return Err(self.overflow.insert(Failure::new(Code::LimitExceeded, message)).clone());
        }
        self.changes.extend(changes);
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<PlannedChange>, Failure> {
        self.overflow.map_or(Ok(self.changes), Err)
    }
}
