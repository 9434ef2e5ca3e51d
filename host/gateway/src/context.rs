//! What stays the same from the start of a request to its reply.

use std::path::Path;

use scenegate_bridge::Deliveries;
use scenegate_gate::{Failure, Progress};
use scenegate_home::{Plans, Rules};
use scenegate_project::Project;
use tokio::sync::watch;

use crate::recording::Recording;
use crate::request::Request;
use crate::services::Services;

pub type ProgressSender = Option<watch::Sender<Progress>>;

pub struct Context<'a> {
    pub services: &'a Services,
    pub rules: &'a Rules,
    pub request: &'a Request,
    pub deliveries: Deliveries,
    pub progress: ProgressSender,
    /// For a caller that asked for a plugin's Editor calls.
    pub recording: Option<Recording>,
}

impl Context<'_> {
    pub fn tell(&self, progress: Progress) {
        if let Some(listener) = &self.progress {
            listener.send_replace(progress);
        }
    }

    pub fn open_project(&self, folder: &Path) -> Result<Project, Failure> {
        Project::open(folder, &self.rules.config.linked_folders).map_err(|error| Failure::invalid(error.to_string()))
    }

    pub fn plans(&self) -> Plans {
        Plans::new(self.services.settings.home(), self.rules.policy.limits.plan_timeout())
    }
}
