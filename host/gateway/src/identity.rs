use scenegate_gate::{Digest, Policy};
use scenegate_home::studio::Reached;
use scenegate_home::{Agent, Rules};

/// Who asks, as far as that bears on what may be done.
#[derive(Clone, Default)]
pub struct Identity {
    /// The holder of a named token.
    pub agent: Option<Agent>,
    /// One more profile that the caller wants to be held to.
    pub profile: Option<String>,
}

impl Identity {
    pub(crate) fn policy(&self, rules: &Rules, reached: &Reached) -> Policy {
        rules.policy_in(reached, self.agent.as_ref(), self.profile.as_deref())
    }

    /// What its plans, `callId`s and standing approvals belong to. `None` is the home's own token.
    pub(crate) fn token(&self) -> Option<Digest> {
        self.agent.as_ref().map(|agent| agent.sha256)
    }

    pub(crate) fn name(&self) -> Option<String> {
        self.agent.as_ref().map(|agent| agent.name.clone())
    }
}
