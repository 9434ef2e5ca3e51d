//! The gate itself: one pure function for dry runs and real calls alike.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::call::{Member, Origin};
use crate::ruling::{self, Classified};
use crate::{
    Allowlist, Call, Code, Confinement, Digest, Failure, Grants, Lapse, Limits, Obstacle, Permission, Profile, Ruling,
    names, refusal,
};

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Risk {
    ReadOnly,
    #[default]
    ProjectChanging,
}

/// What the operator has set. No call can change it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Policy {
    /// The operator's opt-in.
    pub allow_changes: bool,
    pub allowlist: Allowlist,
    pub limits: Limits,
    pub grants: Grants,
    /// Those that bind the caller. Each can only take rights away.
    pub profiles: Vec<Arc<Profile>>,
}

impl Policy {
    /// Whether a call must be decided again once its Editor is known.
    pub fn has_profiles(&self) -> bool {
        !self.profiles.is_empty()
    }

    pub fn names_projects(&self) -> bool {
        self.profiles.iter().any(|profile| profile.projects.is_some())
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    ReadOnly,
    Confirmed,
    /// Its changes are recorded, not sent.
    Planned,
    OperatorOptInMissing,
    ConfirmationMissing,
    ProfileDenied,
}

/// What the caller has said about the call's changes.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Consent {
    Withheld,
    PlanOnly,
    Confirmed,
}

impl From<bool> for Consent {
    fn from(confirmed: bool) -> Self {
        if confirmed { Self::Confirmed } else { Self::Withheld }
    }
}

/// The `gate` object of a reply.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Verdict {
    pub allowed: bool,
    pub risk: Risk,
    pub reason: Reason,
    /// Whether the call holds a tool from outside the catalogue.
    pub custom: bool,
    /// The project-changing tools in the call.
    pub tools: Vec<String>,
    /// `None` for a caller without profiles.
    #[serde(flatten)]
    pub ruling: Option<Ruling>,
}

impl Verdict {
    /// The profile's rule that wants a person's answer, if the call is to run.
    pub fn asks(&self) -> Option<&Ruling> {
        self.ruling.as_ref().filter(|ruling| ruling.decision == Permission::Ask && self.reason == Reason::Confirmed)
    }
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
    Lapsed(Lapse, Option<Digest>),
}

#[derive(Debug)]
pub struct Decision {
    pub(crate) call: Call,
    pub(crate) verdict: Verdict,
    /// One for each of the verdict's tools.
    causes: Vec<Cause>,
    /// How many of the call's commands are project-changing, repeats included.
    pub(crate) change_count: usize,
    pub(crate) confinements: Vec<Confinement>,
    consent: Consent,
    lacks_opt_in: bool,
}

pub fn decide(policy: &Policy, call: Call, consent: impl Into<Consent>) -> Decision {
    let consent = consent.into();
    let causes: Vec<Option<Cause>> =
        call.members.iter().map(|member| why_changing(member, &policy.allowlist)).collect();
    let has_changes = causes.iter().any(Option::is_some);
    let is_change = |member: &Member, cause: &Option<Cause>| {
        cause.is_some() || (has_changes && matches!(member.origin, Origin::Batch))
    };
    let commands: Vec<Classified<'_>> =
        call.members.iter().zip(&causes).map(|(member, cause)| (member, is_change(member, cause))).collect();
    let ruling = ruling::rule_on(&policy.profiles, &commands, call.site.as_ref());
    let confinements = ruling::confinements(&policy.profiles, &commands);

    let mut changing: Vec<(&Member, Cause)> =
        call.members.iter().zip(causes).filter_map(|(member, cause)| Some((member, cause?))).collect();
    let change_count = changing.len();
    let mut seen = HashSet::new();
    changing.retain(|(member, _)| seen.insert(&member.name));
    let (tools, causes): (Vec<String>, Vec<Cause>) =
        changing.into_iter().map(|(member, cause)| (member.name.clone(), cause)).unzip();

    let risk = if tools.is_empty() { Risk::ReadOnly } else { Risk::ProjectChanging };
    let reason = match (risk, policy.allow_changes, consent) {
        _ if ruling.as_ref().is_some_and(|ruling| ruling.decision == Permission::Deny) => Reason::ProfileDenied,
        (Risk::ReadOnly, _, _) => Reason::ReadOnly,
        (_, false, _) => Reason::OperatorOptInMissing,
        (_, true, Consent::Withheld) => Reason::ConfirmationMissing,
        (_, true, Consent::PlanOnly) => Reason::Planned,
        (_, true, Consent::Confirmed) => Reason::Confirmed,
    };
    let is_built_in =
        |member: &Member| matches!(member.origin, Origin::Catalogue(_) | Origin::Batch | Origin::OpaqueBatch(_));
    let verdict = Verdict {
        allowed: matches!(reason, Reason::ReadOnly | Reason::Confirmed | Reason::Planned),
        risk,
        reason,
        custom: !call.members.iter().all(is_built_in),
        tools,
        ruling,
    };
    let lacks_opt_in = risk == Risk::ProjectChanging && !policy.allow_changes;
    Decision { call, verdict, causes, change_count, confinements, consent, lacks_opt_in }
}

fn why_changing(member: &Member, allowlist: &Allowlist) -> Option<Cause> {
    let plugin_tool = match &member.origin {
        Origin::Batch => return None,
        Origin::Catalogue(tool) => return (tool.risk == Risk::ProjectChanging).then_some(Cause::Catalogued),
        Origin::OpaqueBatch(why) => return Some(Cause::OpaqueBatch(why.clone())),
        Origin::Unusable => return Some(Cause::NeverExempt("it cannot be run".into())),
        Origin::Custom { announced: 2.. } => {
            return Some(Cause::NeverExempt("another custom tool's name differs from it only by case".into()));
        }
        Origin::Custom { .. } | Origin::Pipeline => None,
        Origin::Plugin(tool) if tool.declared.access == Risk::ProjectChanging => return Some(Cause::Declared),
        Origin::Plugin(tool) => Some(tool),
    };
    if let Some(why) = names::never_exempt(&member.name) {
        return Some(Cause::NeverExempt(why));
    }
    let digest = plugin_tool.map(|tool| tool.digest);
    let lapses =
        allowlist.entries_for(&member.name).iter().map(|entry| entry.lapse(plugin_tool.map(|tool| tool.build())));
    // One entry that holds is enough.
    let lapses: Vec<Lapse> = lapses.collect::<Option<_>>()?;
    Some(lapses.into_iter().next().map_or(Cause::Unlisted(digest), |lapse| Cause::Lapsed(lapse, digest)))
}

impl Decision {
    pub fn call(&self) -> &Call {
        &self.call
    }

    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// Why the call's first tool has its risk, in a sentence.
    pub fn explanation(&self) -> String {
        match self.verdict.tools.iter().zip(&self.causes).next() {
            Some((tool, cause)) => refusal::explain(tool, cause),
            None if self.verdict.custom => "The operator's allowlist names it.".into(),
            None => "It is a built-in tool that only reads.".into(),
        }
    }

    /// All that the gate has against the call, so that its caller can mend everything at once.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let is_change = self.verdict.risk == Risk::ProjectChanging;
        let obstacles = [
            (self.call.fault.is_some(), Obstacle::InvalidArguments),
            (self.verdict.reason == Reason::ProfileDenied, Obstacle::ProfileDenied),
            (self.lacks_opt_in, Obstacle::OperatorOptInMissing),
            (is_change && self.consent == Consent::Withheld, Obstacle::ConfirmationMissing),
        ];
        // A name that cannot be run counts as project-changing, but no opt-in would help it.
        let is_unusable = self.call.members.iter().all(|member| matches!(member.origin, Origin::Unusable));
        let found = obstacles.into_iter().filter_map(|(holds, obstacle)| holds.then_some(obstacle));
        found.take(if is_unusable { 1 } else { usize::MAX }).collect()
    }

    /// What stops the call: its arguments first, then the gate.
    pub fn failure(&self) -> Option<Failure> {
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
