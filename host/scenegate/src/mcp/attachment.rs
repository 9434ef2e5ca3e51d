use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use scenegate_gate::{Approver, Code, Digest, Failure, Limits};
use scenegate_gateway::Gateway;
use scenegate_home::Home;

use crate::access::Access;
use crate::client::Client;
use crate::remote::Remote;

/// Between two hosts there is a moment without one. Its end is a file that another process writes.
const HANDOVER_CHECKS: usize = 225;
const HANDOVER_INTERVAL: Duration = Duration::from_millis(20);

/// An MCP server's gateway: this process's own while it hosts one, and otherwise whichever is running.
pub struct Attachment {
    source: Source,
    /// What to compare another host's with, if anything.
    own_policy: Option<Digest>,
    hosted: Mutex<Option<Arc<Gateway>>>,
    /// Why no gateway is on its way, while that is so.
    absence: Mutex<Option<String>>,
}

/// Where the running gateway is found.
enum Source {
    Home(Home),
    Remote(Remote),
}

impl Attachment {
    pub fn new(home: Home, own_policy: Option<Digest>) -> Self {
        Self { source: Source::Home(home), own_policy, hosted: Mutex::default(), absence: Mutex::default() }
    }

    pub fn remote(remote: Remote) -> Self {
        Self { source: Source::Remote(remote), own_policy: None, hosted: Mutex::default(), absence: Mutex::default() }
    }

    /// Passing on a user's approval takes the operator's token, which is in the home.
    pub fn can_answer(&self) -> bool {
        !matches!(&self.source, Source::Remote(remote) if !remote.is_beside_home())
    }

    pub fn set_hosted(&self, gateway: Option<Arc<Gateway>>) {
        self.explain_absence(None);
        *self.hosted.lock() = gateway;
    }

    /// Gives the earlier explanation.
    pub fn explain_absence(&self, why: Option<String>) -> Option<String> {
        std::mem::replace(&mut self.absence.lock(), why)
    }

    pub async fn access(&self) -> Result<Access, Failure> {
        let absent = |why: &str| Failure::new(Code::NoEditor, format!("Nothing was sent. {why}"));
        let home = match &self.source {
            Source::Home(home) => home,
            Source::Remote(remote) => {
                return remote.client().map(Access::Remote).map_err(|failure| absent(&failure.message));
            }
        };
        for _ in 0..HANDOVER_CHECKS {
            if let Some(gateway) = self.hosted.lock().clone() {
                return Ok(Access::Own(gateway));
            }
            if let Some(client) = Client::find(home).map_err(|failure| absent(&failure.message))? {
                return Ok(Access::Remote(client));
            }
            if let Some(why) = &*self.absence.lock() {
                return Err(absent(why));
            }
            tokio::time::sleep(HANDOVER_INTERVAL).await;
        }
        Err(absent("No gateway has started. Run `scenegate doctor`."))
    }

    /// The host's, as it is now.
    pub async fn output_cap(&self) -> usize {
        let cap = async {
            match self.access().await.ok()? {
                Access::Own(gateway) => Some(gateway.rules().policy.limits.output_bytes()),
                remote => remote.status().await.ok()?.limits.get("output_max_bytes")?.as_u64()?.try_into().ok(),
            }
        };
        cap.await.unwrap_or_else(|| Limits::default().output_bytes())
    }

    /// An answer that comes too late is dropped: the call's own reply says what became of it.
    pub async fn answer(&self, id: &str, approve: bool) {
        match self.access().await {
            Ok(Access::Own(gateway)) => drop(gateway.approvals().answer(id, approve, Approver::Elicitation)),
            Ok(Access::Remote(client)) => drop(client.answer(id, approve, Approver::Elicitation).await),
            Err(_) => {}
        }
    }

    pub async fn policy_warning(&self) -> Option<String> {
        let own_policy = self.own_policy?;
        let Access::Remote(client) = self.access().await.ok()? else { return None };
        (client.status().await.ok()?.policy_digest != own_policy).then(|| {
            format!(
                "This `scenegate mcp` is attached to the gateway of {}, whose opt-in, allowlist, config or \
                 plugin folders differ. This process's own settings do not apply.",
                client.process()
            )
        })
    }
}
