use std::sync::{Arc, OnceLock};
use std::time::Duration;

use scenegate_gate::{Code, Digest, Failure, Limits};
use serde::Deserialize;

use crate::access::Access;
use crate::client::Client;
use crate::console::answer_remotely;
use crate::fields::text;
use crate::gateway::{Approver, Gateway};
use crate::settings::home::Home;

/// Between two hosts there is a moment without one. Its end is a file that another process writes.
const HANDOVER_CHECKS: usize = 250;
const HANDOVER_INTERVAL: Duration = Duration::from_millis(20);

/// An MCP server's gateway: this process's own once it hosts one, and until then whichever is running.
pub struct Attachment {
    pub home: Home,
    /// What to compare another host's with, if anything.
    own_policy: Option<Digest>,
    hosted: OnceLock<Arc<Gateway>>,
}

impl Attachment {
    pub fn new(home: Home, own_policy: Option<Digest>) -> Self {
        Self { home, own_policy, hosted: OnceLock::new() }
    }

    pub fn host(&self, gateway: Arc<Gateway>) {
        self.hosted.get_or_init(|| gateway);
    }

    pub async fn access(&self) -> Result<Access, Failure> {
        for _ in 0..HANDOVER_CHECKS {
            if let Some(gateway) = self.hosted.get() {
                return Ok(Access::Own(gateway.clone()));
            }
            match Client::find(&self.home) {
                Ok(Some(client)) => return Ok(Access::Remote(client)),
                Ok(None) => tokio::time::sleep(HANDOVER_INTERVAL).await,
                Err(error) => return Err(Failure::new(Code::NoEditor, format!("{error:#}"))),
            }
        }
        Err(Failure::new(Code::NoEditor, "Nothing was sent: no gateway has started. Run `scenegate doctor`."))
    }

    /// The host's, as it is now.
    pub async fn output_cap(&self) -> usize {
        let limits = async {
            match self.access().await.ok()? {
                Access::Own(gateway) => Some(gateway.rules().policy.limits),
                remote => Limits::deserialize(remote.status().await.ok()?.get("limits")?).ok(),
            }
        };
        limits.await.unwrap_or_default().output_bytes()
    }

    /// An answer that comes too late is dropped: the call's own reply says what became of it.
    pub async fn answer(&self, id: &str, approve: bool) {
        match self.access().await {
            Ok(Access::Own(gateway)) => drop(gateway.approvals.answer(id, approve, Approver::Elicitation)),
            Ok(Access::Remote(client)) => {
                drop(answer_remotely(&client, &self.home, id, approve, Approver::Elicitation).await)
            }
            Err(_) => {}
        }
    }

    pub async fn policy_warning(&self) -> Option<String> {
        let Access::Remote(client) = self.access().await.ok()? else { return None };
        let status = client.get("/v1/status").await.ok()?;
        (text(&status, "policyDigest") != self.own_policy?.to_string()).then(|| {
            format!(
                "This `scenegate mcp` is attached to the gateway of process {}, whose opt-in, allowlist, config or \
                 plugin folders differ. This process's own settings do not apply.",
                client.address.pid
            )
        })
    }
}
