//! What stays the same from the start of a request to its reply.

use std::path::Path;

use scenegate_bridge::Deliveries;
use scenegate_gate::{Code, Failure, Policy, Progress};
use scenegate_home::{Plans, Rules};
use scenegate_project::Project;
use tokio::sync::watch;

use crate::identity::Identity;
use crate::recording::Recording;
use crate::request::Request;
use crate::services::Services;
use crate::unrevertible::Unrevertible;

pub type ProgressSender = Option<watch::Sender<Progress>>;

pub struct Context<'a> {
    pub services: &'a Services,
    pub rules: &'a Rules,
    pub request: &'a Request,
    pub identity: Identity,
    /// That of `rules`, with the caller's profiles.
    pub policy: Policy,
    pub waits_for_person: watch::Sender<bool>,
    pub deliveries: Deliveries,
    pub progress: ProgressSender,
    /// For a caller that asked for a plugin's Editor calls.
    pub recording: Option<Recording>,
    pub cannot_revert: Unrevertible,
}

impl<'a> Context<'a> {
    /// With nobody listening, and nothing recorded for the caller.
    pub fn new(services: &'a Services, rules: &'a Rules, request: &'a Request) -> Self {
        let identity = request.identity();
        let (policy, (waits_for_person, deliveries)) = (identity.policy(rules), Default::default());
        Self {
            services,
            rules,
            request,
            identity,
            policy,
            waits_for_person,
            deliveries,
            progress: None,
            recording: None,
            cannot_revert: Unrevertible::default(),
        }
    }

    /// A token can be revoked while its call waits for a person, or between the changes of a run.
    pub fn check_token(&self) -> Result<(), Failure> {
        let Some(token) = self.identity.token() else { return Ok(()) };
        let removed = || Failure::new(Code::Refused, "Nothing was sent: the caller's token has been removed.");
        self.services.tokens.holder(token)?.map(drop).ok_or_else(removed)
    }

    pub fn tell(&self, progress: Progress) {
        if let Some(listener) = &self.progress {
            listener.send_replace(progress);
        }
    }

    pub fn open_project(&self, folder: &Path) -> Result<Project, Failure> {
        let project = Project::open(folder, &self.rules.config.linked_folders);
        let project = project.map_err(|error| Failure::invalid(error.to_string()))?;
        Ok(project.with_package_folders(self.services.package_folders.clone()).for_check(self.request.check.clone()))
    }

    pub fn plans(&self) -> Plans {
        Plans::new(self.services.settings.home(), self.rules.policy.limits.plan_timeout(), self.identity.token())
    }
}
