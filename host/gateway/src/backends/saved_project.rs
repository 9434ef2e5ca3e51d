//! A project's saved files, while no Editor has it open.

use scenegate_gate::{Code, EditorCall, Failure};
use scenegate_project::{OfflineEditor, Project};

use super::{Backend, Delivery, Step};
use crate::clear::Cleared;
use crate::context::Context;
use crate::destination::{Destination, Source};

pub struct SavedProject {
    project: Project,
    destination: Destination,
}

impl SavedProject {
    pub fn new(project: Project) -> Self {
        let folder = Some(project.root().to_owned());
        Self { project, destination: Destination { source: Source::Offline, folder, ..Destination::default() } }
    }
}

impl Backend for SavedProject {
    fn destination(&self) -> &Destination {
        &self.destination
    }

    fn check(&self, call: &EditorCall) -> Result<(), Failure> {
        OfflineEditor::check(call)
    }

    fn deliver<'a>(&'a self, context: &'a Context<'_>, call: Cleared<EditorCall>, _: Option<Step>) -> Delivery<'a> {
        let (offline, project) = (context.services.offline.clone(), self.project.clone());
        Box::pin(async move {
            let answered = tokio::task::spawn_blocking(move || offline.answer(&project, call.work())).await;
            answered.map_err(|error| Failure::new(Code::ToolFailed, format!("The offline Editor failed: {error}")))?
        })
    }
}
