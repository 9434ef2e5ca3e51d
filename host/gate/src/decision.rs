//! The gate itself: one pure function for dry runs and real calls alike.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::call::{Member, Origin};
use crate::{Allowlist, Call, Code, Digest, Failure, Limits, names, refusal};

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    ReadOnly,
    ProjectChanging,
}

/// What the operator has set. No call can change it.
#[derive(Debug, Default)]
pub struct Policy {
    /// The operator's opt-in.
    pub allow_changes: bool,
    pub allowlist: Allowlist,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    ReadOnly,
    Confirmed,
    OperatorOptInMissing,
    ConfirmationMissing,
}

/// The `gate` object of a reply.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub allowed: bool,
    pub risk: Risk,
    pub reason: Reason,
    /// Whether the call holds a tool from outside the catalogue.
    pub custom: bool,
    /// The project-changing tools in the call.
    pub tools: Vec<String>,
}

/// Why a tool counts as project-changing.
#[derive(Debug)]
pub(crate) enum Cause {
    Catalogued,
    Declared,
    OpaqueBatch(String),
    NeverExempt(String),
    /// The digest is that of a plugin's tool.
    Unlisted(Option<Digest>),
    PinnedToOtherBytes(Option<Digest>),
}

#[derive(Debug)]
pub struct Decision {
    pub(crate) call: Call,
    pub(crate) verdict: Verdict,
    /// One for each of the verdict's tools.
    causes: Vec<Cause>,
    /// How many of the call's commands are project-changing, repeats included.
    pub(crate) change_count: usize,
}

pub fn decide(policy: &Policy, call: Call, confirmed: bool) -> Decision {
    let mut changing: Vec<(&Member, Cause)> =
        call.members.iter().filter_map(|member| Some((member, why_changing(member, &policy.allowlist)?))).collect();
    let change_count = changing.len();
    let mut seen = HashSet::new();
    changing.retain(|(member, _)| seen.insert(&member.name));
    let (tools, causes): (Vec<String>, Vec<Cause>) =
        changing.into_iter().map(|(member, cause)| (member.name.clone(), cause)).unzip();

    let (risk, reason) = match (tools.is_empty(), policy.allow_changes, confirmed) {
        (true, _, _) => (Risk::ReadOnly, Reason::ReadOnly),
        (false, false, _) => (Risk::ProjectChanging, Reason::OperatorOptInMissing),
        (false, true, false) => (Risk::ProjectChanging, Reason::ConfirmationMissing),
        (false, true, true) => (Risk::ProjectChanging, Reason::Confirmed),
    };
    let is_built_in =
        |member: &Member| matches!(member.origin, Origin::Catalogue(_) | Origin::Batch | Origin::OpaqueBatch(_));
    let verdict = Verdict {
        allowed: matches!(reason, Reason::ReadOnly | Reason::Confirmed),
        risk,
        reason,
        custom: !call.members.iter().all(is_built_in),
        tools,
    };
    Decision { call, verdict, causes, change_count }
}

fn why_changing(member: &Member, allowlist: &Allowlist) -> Option<Cause> {
    let digest = match &member.origin {
        Origin::Batch => return None,
        Origin::Catalogue(tool) => return (tool.risk == Risk::ProjectChanging).then_some(Cause::Catalogued),
        Origin::OpaqueBatch(why) => return Some(Cause::OpaqueBatch(why.clone())),
        Origin::Unusable => return Some(Cause::NeverExempt("it cannot be run".into())),
        Origin::Custom { has_twin: true } => {
            return Some(Cause::NeverExempt("another custom tool's name differs from it only by case".into()));
        }
        Origin::Custom { has_twin: false } => None,
        Origin::Plugin(tool) if tool.declared.access == Risk::ProjectChanging => return Some(Cause::Declared),
        Origin::Plugin(tool) => Some(tool.digest),
    };
    if let Some(why) = names::never_exempt(&member.name) {
        return Some(Cause::NeverExempt(why));
    }
    match allowlist.entries_for(&member.name) {
        [] => Some(Cause::Unlisted(digest)),
        entries if entries.iter().any(|entry| entry.sha256.is_none() || entry.sha256 == digest) => None,
        _ => Some(Cause::PinnedToOtherBytes(digest)),
    }
}

impl Decision {
    pub fn call(&self) -> &Call {
        &self.call
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// What stops the call: its arguments first, then the gate.
    pub fn obstacle(&self) -> Option<Failure> {
        // A malformed batch is a class of its own, project-changing, so the gate speaks first and names the fault.
        let is_opaque = self.causes.iter().any(|cause| matches!(cause, Cause::OpaqueBatch(_)));
        match &self.call.fault {
            Some(fault) if !is_opaque || fault.code != Code::InvalidArguments => Some(fault.clone()),
            fault => self.refusal().or_else(|| fault.clone()),
        }
    }

    fn refusal(&self) -> Option<Failure> {
        (!self.verdict.allowed).then(|| {
            let mut failure =
                Failure::new(Code::Refused, refusal::message(&self.call.tool, &self.verdict, &self.causes));
            failure.gate = Some(self.verdict.clone());
            failure
        })
    }
}
