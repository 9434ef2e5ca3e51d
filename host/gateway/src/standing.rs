//! A person's approval of one tool, for one token and project, for some minutes. It ends with the gateway.

use std::time::Duration;

use parking_lot::Mutex;
use scenegate_gate::{Approver, Digest, Failure, Question};
use scenegate_system::new_id;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

const MAX_MINUTES: u32 = 24 * 60;

/// All that a call must share with the approved one.
#[derive(Clone, PartialEq)]
pub(crate) struct Scope {
    pub tool: String,
    /// Of the plugin, when the tool is a plugin's.
    pub plugin: Option<Digest>,
    pub token: Option<Digest>,
    /// The project's folder, or else the session of an Editor that does not say.
    pub place: Option<String>,
}

/// As it is shown and recorded.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StandingApproval {
    pub id: String,
    pub tool: String,
    /// The token's name. `None` is the home's own token.
    pub agent: Option<String>,
    pub project: Option<String>,
    pub approved_by: Approver,
    pub expires_in_ms: u64,
}

#[derive(Default)]
pub(crate) struct Standing(Mutex<Vec<(Scope, Instant, StandingApproval)>>);

impl Standing {
    pub fn grant(
        &self,
        scope: Scope,
        question: &Question,
        minutes: u32,
        by: Approver,
    ) -> Result<StandingApproval, Failure> {
        if by == Approver::Elicitation {
            return Err(Failure::invalid("Nothing was approved: elicitation approves one call at a time."));
        }
        if !(1..=MAX_MINUTES).contains(&minutes) {
            return Err(Failure::invalid(format!("Nothing was approved: give 1 to {MAX_MINUTES} minutes.")));
        }
        let length = Duration::from_mins(minutes.into());
        let approval = StandingApproval {
            id: new_id("standing"),
            tool: question.tool.clone(),
            agent: question.agent.clone(),
            project: question.project.clone(),
            approved_by: by,
            expires_in_ms: length.as_millis() as u64,
        };
        self.0.lock().push((scope, Instant::now() + length, approval.clone()));
        Ok(approval)
    }

    pub fn covering(&self, wanted: &Scope) -> Option<StandingApproval> {
        self.current().into_iter().find_map(|(scope, approval)| (scope == *wanted).then_some(approval))
    }

    pub fn list(&self) -> Vec<StandingApproval> {
        self.current().into_iter().map(|(_, approval)| approval).collect()
    }

    pub fn revoke(&self, id: &str) -> Result<StandingApproval, Failure> {
        let revoked = self.0.lock().extract_if(.., |(.., approval)| approval.id == id.trim()).next();
        let unknown = || Failure::invalid("There is no standing approval with that id. It may have run out.");
        revoked.map(|(.., approval)| approval).ok_or_else(unknown)
    }

    fn current(&self) -> Vec<(Scope, StandingApproval)> {
        let (mut all, now) = (self.0.lock(), Instant::now());
        all.retain(|(_, until, _)| *until > now);
        let as_of_now = |(scope, until, approval): &(Scope, Instant, StandingApproval)| {
            (scope.clone(), StandingApproval { expires_in_ms: (*until - now).as_millis() as u64, ..approval.clone() })
        };
        all.iter().map(as_of_now).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn it_ends_after_its_minutes() {
        let question = serde_json::json!({"id": "a", "tool": "t", "parameters": {}, "caller": "cli", "byElicitation": false, "expiresInMs": 1});
        let scope = Scope { tool: "t".into(), plugin: None, token: None, place: None };
        let standing = Standing::default();
        standing.grant(scope.clone(), &serde_json::from_value(question).unwrap(), 2, Approver::Terminal).unwrap();
        tokio::time::advance(Duration::from_secs(119)).await;
        assert_eq!(standing.covering(&scope).unwrap().expires_in_ms, 1_000);
        tokio::time::advance(Duration::from_secs(1)).await;
        assert!(standing.covering(&scope).is_none() && standing.list().is_empty());
    }
}
