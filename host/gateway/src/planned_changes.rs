use scenegate_gate::{Code, Failure, Limits, PlannedCall, PlannedChange, placeholder};
use serde_json::{Value, json};

/// The changes that a request has asked for while planning.
#[derive(Default)]
pub struct PlannedChanges {
    changes: Vec<PlannedChange>,
    bytes: usize,
    /// A tool may ignore the error and go on, which would leave half a plan.
    overflow: Option<Failure>,
}

impl PlannedChanges {
    /// Gives what the call answers in place of its result.
    pub fn add(&mut self, call: &PlannedCall, limits: &Limits) -> Result<Value, Failure> {
        let changes = call.changes();
        self.bytes += json!(changes).to_string().len();
        let most = limits.changes_per_run().min(limits.batch_commands());
        if self.changes.len() + changes.len() > most || self.bytes > limits.body_bytes() {
            let message = format!("A plan holds at most {most} changes (max_changes_per_run), within max_body_mib.");
            return Err(self.overflow.insert(Failure::new(Code::LimitExceeded, message)).clone());
        }
        let mut id = None;
        for change in changes {
            placeholder::check(&change, &self.changes)?;
            id = placeholder::of(&change, self.changes.len() + 1);
            self.changes.push(change);
        }
        Ok(id.map_or_else(|| json!({"planned": true}), |id| json!({"planned": true, "id": id})))
    }

    pub fn finish(self) -> Result<Vec<PlannedChange>, Failure> {
        self.overflow.map_or(Ok(self.changes), Err)
    }
}
