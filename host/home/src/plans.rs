//! Plans that wait to be applied. They are files, so that one made with Unity closed outlives its process.
//!
//! A plan grants nothing: applying it passes the gate like any other change.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use scenegate_gate::names::quote;
use scenegate_gate::{Code, Digest, Failure, Object, PlannedChange};
use scenegate_system::write::{self, Readers};
use scenegate_system::{FileContext, Lock};
use serde::{Deserialize, Serialize};

use crate::folder::Home;

/// Past either, the oldest are forgotten.
const MAX_PLANS: usize = 1_000;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub tool: String,
    pub parameters: Object,
    pub sha256: Option<Digest>,
    pub session_id: Option<String>,
    pub project: Option<String>,
    /// With the project, this tells the Editor to a later gateway, which knows nothing of the session.
    pub process_id: Option<u64>,
    pub changes: Vec<PlannedChange>,
    pub made_at: SystemTime,
}

pub struct Plans {
    folder: PathBuf,
    lifetime: Duration,
    owner: String,
}

impl Plans {
    /// Those of one named token, or else of the home's own. No other can find them.
    pub fn new(home: &Home, lifetime: Duration, token: Option<Digest>) -> Self {
        Self {
            folder: home.file("plans"),
            lifetime,
            owner: token.map(|digest| format!("{digest}-")).unwrap_or_default(),
        }
    }

    pub fn keep(&self, id: &str, plan: &Plan) -> Result<(), Failure> {
        self.forget_old();
        let text = serde_json::json!(plan).to_string();
        write::replace(&self.file(id), text.as_bytes(), Readers::OwnerOnly)
            .map_err(|error| Failure::new(Code::ToolFailed, format!("The plan cannot be kept: {error}.")))
    }

    /// The plan stays where it is, so that nothing short of applying it loses it.
    pub fn find(&self, id: &str) -> Result<Plan, Failure> {
        let plan: Option<Plan> = fs::read(self.file(id)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        plan.filter(|plan| self.is_fresh(plan.made_at)).ok_or_else(|| unknown(id))
    }

    /// Of two callers with one id, only one succeeds.
    pub fn spend(&self, id: &str) -> Result<(), Failure> {
        // On Windows, two removals of one file can both succeed.
        let lock = Lock::exclusive(&self.folder.with_added_extension("lock"));
        let file = self.file(id);
        match lock.and_then(|_lock| fs::remove_file(&file).cannot_be("removed", &file)) {
            Ok(()) => Ok(()),
            Err(error) if error.is_not_found() => Err(unknown(id)),
            Err(error) => Err(Failure::new(Code::Refused, format!("Nothing was sent, because {error}."))),
        }
    }

    /// Hashed, since an id is a caller's text.
    fn file(&self, id: &str) -> PathBuf {
        self.folder.join(format!("{}{}.json", self.owner, Digest::of(id.trim().as_bytes())))
    }

    fn is_fresh(&self, made_at: SystemTime) -> bool {
        made_at.elapsed().unwrap_or_default() < self.lifetime
    }

    fn forget_old(&self) {
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut files: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(describe).collect();
        files.sort_by(|left, right| right.cmp(left));
        let mut bytes = 0;
        for (newer, (written_at, length, file)) in files.into_iter().enumerate() {
            bytes += length;
            if newer >= MAX_PLANS || bytes > MAX_BYTES || !self.is_fresh(written_at) {
                let _ = fs::remove_file(file);
            }
        }
    }
}

fn unknown(id: &str) -> Failure {
    let message = format!(
        "Nothing was sent: the plan {} is unknown, has been applied or denied, or has expired (plan_timeout_ms). Plan again.",
        quote(id)
    );
    Failure::new(Code::Refused, message)
}
